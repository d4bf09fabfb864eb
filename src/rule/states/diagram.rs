//! A multi-state rule as a decision diagram, which finds a cell's next state with one lookup for each cell that it
//! reads.
//!
//! ~~~text
//!            state 0   1   2
//! node at 0      | 0 | 2 | 0 |    A node has an entry for each state of one input. For the last input
//! node at 3      | 1 | 2 | 0 |    that is the cell's next state, and for any other it is where the
//! node at 6      | 0 | 3 | 0 |    next node starts. Equal nodes are stored once.
//! ~~~

use crate::collections::{Map, Set};

/// The states of a 3x3 square, in reading order.
pub(crate) type Square = [u8; 9];

/// The indices of a [`Square`].
pub(crate) mod place {
    pub const NW: usize = 0;
    pub const N: usize = 1;
    pub const NE: usize = 2;
    pub const W: usize = 3;
    pub const CENTRE: usize = 4;
    pub const E: usize = 5;
    pub const SW: usize = 6;
    pub const S: usize = 7;
    pub const SE: usize = 8;
    /// The indices of the eight neighbours, clockwise from north.
    pub const RING: [usize; 8] = [N, NE, E, SE, S, SW, W, NW];
}

#[derive(PartialEq, Eq)]
pub(crate) struct Diagram {
    /// The indices of the cells of a [`Square`] that the diagram reads, in the order in which it reads them.
    pub inputs: Vec<usize>,
    /// The entries of all nodes. The list is padded to a power of two, so that a mask can replace a bounds check.
    pub entries: Vec<u32>,
    /// The index in `entries` at which the first input's node starts.
    pub root: u32,
}

impl Diagram {
    pub fn next_state(&self, square: &Square) -> u8 {
        self.inputs.iter().fold(self.root, |node, &place| self.entries[node as usize + usize::from(square[place])])
            as u8
    }

    /// Returns whether the state of the cell at `place` ever affects the result. `states` is the rule's number of
    /// states.
    pub fn depends_on(&self, place: usize, states: u32) -> bool {
        let entries = |node: u32| &self.entries[node as usize..][..states as usize];
        let mut nodes = Set::from_iter([self.root]);
        for &input in &self.inputs {
            if input == place {
                return nodes.iter().any(|&node| entries(node).iter().any(|&entry| entry != entries(node)[0]));
            }
            nodes = nodes.iter().flat_map(|&node| entries(node)).copied().collect();
        }
        false
    }

    /// Builds the diagram of the function `next`, which reads the centre and the given `neighbours`.
    ///
    /// `class_of(centre, place, state)` puts a neighbour's states into equivalence classes, given the centre's state
    /// and the neighbour's place. States of one class must have the same effect, and only one of them is tried.
    pub(in crate::rule) fn from_fn<Class: PartialEq>(
        states: u8,
        neighbours: &[usize],
        class_of: impl Fn(u8, usize, u8) -> Class,
        next: impl Fn(&Square) -> u8,
    ) -> Self {
        let mut builder = DiagramBuilder::default();
        let mut by_centre = Vec::new();
        for centre in 0..states {
            let first_alike = |place: usize, state: u8| {
                (0..state)
                    .find(|&other| class_of(centre, place, other) == class_of(centre, place, state))
                    .unwrap_or(state)
            };
            let input = |&place: &usize| Input {
                place,
                representatives: (0..states).map(|it| first_alike(place, it)).collect(),
            };
            let inputs: Vec<Input> = neighbours.iter().map(input).collect();
            by_centre.push(builder.tabulate(&inputs, &mut [centre; 9], &next));
        }
        let root = builder.node(&by_centre);
        builder.finish([&[place::CENTRE], neighbours].concat(), root)
    }
}

/// A neighbour that the diagram reads, once the centre's state is known.
struct Input {
    place: usize,
    /// The representative of each state: the lowest state that has the same effect.
    representatives: Vec<u8>,
}

/// Builds a diagram node by node, and stores equal nodes once.
#[derive(Default)]
pub(crate) struct DiagramBuilder {
    entries: Vec<u32>,
    /// The index in `entries` at which each distinct node starts.
    starts: Map<Vec<u32>, u32>,
}

impl DiagramBuilder {
    /// Returns the index at which the node with these entries starts. The node is added unless it already exists.
    pub fn node(&mut self, entries: &[u32]) -> u32 {
        *self.starts.entry_ref(entries).or_insert_with(|| {
            self.entries.extend(entries);
            (self.entries.len() - entries.len()) as u32
        })
    }

    pub fn finish(mut self, inputs: Vec<usize>, root: u32) -> Diagram {
        self.entries.resize(self.entries.len().next_power_of_two(), 0);
        Diagram { inputs, entries: self.entries, root }
    }

    /// Builds the nodes for the remaining `inputs`, with the earlier ones fixed in `square`. Returns the entry that
    /// leads to them, which is the next state if no input remains.
    fn tabulate(&mut self, inputs: &[Input], square: &mut Square, next: &impl Fn(&Square) -> u8) -> u32 {
        let Some((input, later)) = inputs.split_first() else {
            return next(square).into();
        };
        let mut entries = Vec::with_capacity(input.representatives.len());
        for &representative in &input.representatives {
            square[input.place] = representative;
            let known = entries.get(usize::from(representative)).copied();
            entries.push(known.unwrap_or_else(|| self.tabulate(later, square, next)));
        }
        self.node(&entries)
    }
}
