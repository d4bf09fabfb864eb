//! Which rotations and reflections leave a decision diagram's rule as it is.
//!
//! A tree, or a table with `symmetries:none`, does not say. A turned rule is the same diagram with its inputs renamed.
//! Two diagrams that read their inputs in one order, and store equal nodes once, are equal only if their roots are. So
//! the diagram is rebuilt to read the turned inputs in the old order, and the roots are compared.

use super::diagram::Diagram;
use crate::collections::Map;
use crate::geometry::Orientation;

/// The most entries that are made for one orientation, which takes some hundredths of a second. A symmetric rule keeps
/// the size of its diagram in every orientation, so one that needs more is taken to lack that symmetry.
const MAX_ENTRIES: usize = 1 << 22;

/// Returns the symmetries of a rule of so many `states`, among those of the square and of the hexagon.
pub(super) fn symmetries(diagram: &Diagram, states: u32) -> Vec<Orientation> {
    let used: Vec<usize> = diagram.inputs.iter().copied().filter(|&place| diagram.depends_on(place, states)).collect();
    let is_symmetric = |turn: &Orientation| {
        let turned = |place: usize| {
            let [x, y] = turn.apply([place as i64 % 3 - 1, place as i64 / 3 - 1]);
            used.iter().copied().find(|&other| [other as i64 % 3 - 1, other as i64 / 3 - 1] == [x, y])
        };
        let mut store = Store { diagram, states: states as usize, nodes: Vec::new(), ids: Map::default(), work: 0 };
        let order: Option<Vec<usize>> = used.iter().map(|&place| turned(place)).collect();
        order.and_then(|order| Some(store.in_order(&order)? == store.in_order(&used)?)) == Some(true)
    };
    Orientation::all().chain(Orientation::all_hexagonal().filter(|turn| turn.sixths > 0)).filter(is_symmetric).collect()
}

/// The nodes of the rebuilt diagrams. An id indexes `nodes`, except below the last input, where it is a state.
struct Store<'a> {
    diagram: &'a Diagram,
    states: usize,
    nodes: Vec<Vec<u32>>,
    ids: Map<Vec<u32>, u32>,
    /// How many entries have been made, which is held to [`MAX_ENTRIES`].
    work: usize,
}

/// The memoised results of one pass through a diagram: the new id of each node, keyed by its depth and its old id.
type Memo = Map<(usize, u32), u32>;

impl Store<'_> {
    /// Rebuilds the diagram to read its inputs in `order`. Returns the root, or `None` if that takes too much work.
    fn in_order(&mut self, order: &[usize]) -> Option<u32> {
        let root = self.copied(self.diagram.root, 0, &mut Memo::default())?;
        self.reordered(root, &self.diagram.inputs.clone(), order, &mut Memo::default())
    }

    /// Copies a node of the original diagram into the store.
    fn copied(&mut self, node: u32, depth: usize, memo: &mut Memo) -> Option<u32> {
        if depth == self.diagram.inputs.len() {
            return Some(node);
        }
        self.build((depth, node), memo, |store, state, memo| {
            store.copied(store.diagram.entries[node as usize + state], depth + 1, memo)
        })
    }

    /// Rebuilds a node that reads `inputs`, so that it reads those in `order`. The others make no difference.
    fn reordered(&mut self, node: u32, inputs: &[usize], order: &[usize], memo: &mut Memo) -> Option<u32> {
        let Some((first, later)) = order.split_first() else {
            return Some(inputs.iter().fold(node, |node, _| self.nodes[node as usize][0]));
        };
        let depth = inputs.iter().position(|input| input == first)?;
        let others = [&inputs[..depth], &inputs[depth + 1..]].concat();
        self.build((order.len(), node), memo, |store, state, memo| {
            let rest = store.restricted(node, depth, state, &mut Memo::default())?;
            store.reordered(rest, &others, later, memo)
        })
    }

    /// Returns the node that is left when the input at `depth` below `node` is fixed to `state`.
    fn restricted(&mut self, node: u32, depth: usize, state: usize, memo: &mut Memo) -> Option<u32> {
        if depth == 0 {
            return Some(self.nodes[node as usize][state]);
        }
        self.build((depth, node), memo, |store, own, memo| {
            store.restricted(store.nodes[node as usize][own], depth - 1, state, memo)
        })
    }

    /// Interns the node whose entry for each state is given by `entry`, and returns its id. The result is memoised
    /// under `key`. Returns `None` once the work passes [`MAX_ENTRIES`].
    fn build(
        &mut self,
        key: (usize, u32),
        memo: &mut Memo,
        mut entry: impl FnMut(&mut Self, usize, &mut Memo) -> Option<u32>,
    ) -> Option<u32> {
        if let Some(&id) = memo.get(&key) {
            return Some(id);
        }
        self.work = Some(self.work + self.states).filter(|&work| work <= MAX_ENTRIES)?;
        let entries: Vec<u32> = (0..self.states).map(|state| entry(self, state, memo)).collect::<Option<_>>()?;
        let id = *self.ids.entry(entries).or_insert_with_key(|entries| {
            self.nodes.push(entries.clone());
            self.nodes.len() as u32 - 1
        });
        memo.insert(key, id);
        Some(id)
    }
}
