//! Compiles the transitions of a rule table, of which the first that matches wins, into a decision diagram.
//!
//! Inputs are read one at a time. A *tail* is the suffix of a transition: its conditions on the inputs that are still
//! unread, and its output. Equal tails are stored once, so a node of the diagram is identified by the list of the tails
//! that can still match.
//!
//! ~~~text
//! 0,1,a,2 -> 3      after the inputs 0,1:    a,2 -> 3
//! 0,b,a,2 -> 3                               (the same tail, dropped)
//! 0,2,2,2 -> 1                               (no match)
//! ~~~

use super::diagram::{Diagram, DiagramBuilder};
use crate::allowance::Allowance;
use crate::collections::Map;
use crate::error::{Error, Result};

/// The budget of work for compiling one table. A unit of work is a few nanoseconds and at most a few bytes.
const MAX_WORK: usize = 1 << 28;
/// The units of work for looking up a tail or a list of tails.
const WORK_TO_FIND: usize = 16;
/// The units of work for storing a tail or a list of tails, which usually misses the CPU's cache.
const WORK_TO_STORE: usize = 256;

/// A set of cell states, with a bit for each of the 256.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct StateSet([u64; 4]);

impl StateSet {
    fn is_empty(self) -> bool {
        self == Self::default()
    }

    /// Returns the states of this set that are in `other`, and those that are not.
    fn split(self, other: Self) -> [Self; 2] {
        [0, u64::MAX].map(|flip| Self(std::array::from_fn(|word| self.0[word] & (other.0[word] ^ flip))))
    }

    fn states(self) -> impl Iterator<Item = usize> {
        let bits = |word: u64| {
            std::iter::successors(Some(word), |bits| Some(bits & bits.wrapping_sub(1))).take_while(|&bits| bits != 0)
        };
        (0..4).flat_map(move |word| bits(self.0[word]).map(move |bits| 64 * word + bits.trailing_zeros() as usize))
    }
}

impl FromIterator<u8> for StateSet {
    fn from_iter<I: IntoIterator<Item = u8>>(states: I) -> Self {
        let mut set = Self::default();
        states.into_iter().for_each(|state| set.0[usize::from(state / 64)] |= 1 << (state % 64));
        set
    }
}

/// An index into `Transitions::tails`.
type TailId = u32;

/// The conditions of a transition on the unread inputs, and its output.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Tail {
    /// The ways to match the next input: the states that match, and the tail that then remains. There are none after
    /// the last input, and more than one only under the symmetry `permute`.
    branches: Vec<(StateSet, TailId)>,
    output: u8,
    /// Whether the tail is sure to match, whatever the remaining inputs are.
    matches_anything: bool,
}

/// Collects a table's transitions and compiles them, within a budget of work and memory.
pub(crate) struct Transitions {
    last_state: u8,
    /// The index in the 3x3 square of each input of a transition, the centre first.
    inputs: Vec<usize>,
    tails: Vec<Tail>,
    /// The id of each tail, so that equal tails are stored once.
    ids: Map<Tail, TailId>,
    /// The cache of `in_any_order`: the tail for a sorted list of inputs that may come in any order, and an output.
    unordered: Map<(Vec<StateSet>, u8), TailId>,
    /// The whole transitions, in the table's order.
    list: Vec<TailId>,
    builder: DiagramBuilder,
    /// The cache of `build_entry`: the diagram's node for each list of tails.
    nodes: Map<Vec<TailId>, u32>,
    /// The units of work that have been used, out of [`MAX_WORK`].
    work: usize,
    /// An estimate of the bytes that have been stored.
    bytes: usize,
    allowance: Allowance,
}

impl Transitions {
    pub fn new(last_state: u8, inputs: Vec<usize>, allowance: &Allowance) -> Self {
        let (tails, ids, unordered, list, builder, nodes) = Default::default();
        let allowance = allowance.clone();
        Self { last_state, inputs, tails, ids, unordered, list, builder, nodes, work: 0, bytes: 0, allowance }
    }

    /// Adds a transition. `inputs` holds, for each input, the set of states that match.
    pub fn add(&mut self, inputs: &[StateSet], output: u8) -> Result<()> {
        let mut tail = self.tail(Vec::new(), output)?;
        for &states in inputs.iter().rev() {
            tail = self.tail(vec![(states, tail)], output)?;
        }
        self.list.push(tail);
        Ok(())
    }

    /// Adds a transition whose neighbours may match in any order, as under the symmetry `permute`.
    pub fn add_permuted(&mut self, inputs: &[StateSet], output: u8) -> Result<()> {
        let mut neighbours = inputs[1..].to_vec();
        neighbours.sort_unstable();
        let rest = self.in_any_order(neighbours, output)?;
        let tail = self.tail(vec![(inputs[0], rest)], output)?;
        self.list.push(tail);
        Ok(())
    }

    /// Fails early if adding this many more `transitions` would be sure to exceed the budget of work.
    pub fn expect(&self, transitions: usize) -> Result<()> {
        let least_work = WORK_TO_STORE + self.inputs.len() * WORK_TO_FIND;
        if transitions.saturating_mul(least_work) > MAX_WORK - self.work { Err(too_large()) } else { Ok(()) }
    }

    pub fn finish(mut self) -> Result<Diagram> {
        // With no match, a cell keeps its state.
        for state in 0..=self.last_state {
            let mut inputs = vec![self.any_state(); self.inputs.len()];
            inputs[0] = [state].into_iter().collect();
            self.add(&inputs, state)?;
        }
        let whole = std::mem::take(&mut self.list);
        let root = self.build_entry(&whole)?;
        Ok(self.builder.finish(self.inputs, root))
    }

    fn any_state(&self) -> StateSet {
        StateSet(std::array::from_fn(|word| {
            let states_in_word = (usize::from(self.last_state) + 1).saturating_sub(64 * word).min(64);
            ((1u128 << states_in_word) - 1) as u64
        }))
    }

    /// Records work and memory as used. Fails if the budget of work or the allowance is exceeded.
    fn charge(&mut self, work: usize, bytes: usize) -> Result<()> {
        self.work += work;
        self.bytes += bytes;
        if self.work > MAX_WORK {
            return Err(too_large());
        }
        self.allowance.step()?;
        // Lists and maps may be half empty.
        let is_within_memory = self.allowance.check_memory(2 * self.bytes as u64).is_ok();
        if is_within_memory { Ok(()) } else { Err(Error::beyond_memory("the rule table", self.allowance.memory())) }
    }

    /// Returns the id of the tail with these branches and this output, which is stored unless it already exists.
    fn tail(&mut self, branches: Vec<(StateSet, TailId)>, output: u8) -> Result<TailId> {
        let is_open = |&(states, rest): &(StateSet, TailId)| {
            states == self.any_state() && self.tails[rest as usize].matches_anything
        };
        let tail = Tail { matches_anything: branches.iter().all(is_open), branches, output };
        if let Some(&id) = self.ids.get(&tail) {
            return self.charge(WORK_TO_FIND, size_of::<TailId>()).map(|()| id);
        }
        self.charge(WORK_TO_STORE, 2 * (size_of::<Tail>() + size_of_val(&*tail.branches)))?;
        let id = self.tails.len() as TailId;
        self.ids.insert(tail.clone(), id);
        self.tails.push(tail);
        Ok(id)
    }

    /// Returns the tail that matches the `sorted` sets of states in any order.
    fn in_any_order(&mut self, sorted: Vec<StateSet>, output: u8) -> Result<TailId> {
        let key = (sorted, output);
        if let Some(&id) = self.unordered.get(&key) {
            return self.charge(4 * WORK_TO_FIND, 0).map(|()| id);
        }
        let mut branches = Vec::new();
        for at in (0..key.0.len()).filter(|&at| at == 0 || key.0[at - 1] != key.0[at]) {
            let mut rest = key.0.clone();
            branches.push((rest.remove(at), self.in_any_order(rest, output)?));
        }
        let id = self.tail(branches, output)?;
        self.charge(WORK_TO_STORE, size_of_val(&key) + size_of_val(&*key.0))?;
        self.unordered.insert(key, id);
        Ok(id)
    }

    /// Returns the diagram's entry for a list of tails, of which one is sure to match: the output if no input remains,
    /// and otherwise a node, which is built unless it already exists.
    fn build_entry(&mut self, tails: &[TailId]) -> Result<u32> {
        let first = &self.tails[tails[0] as usize];
        if first.branches.is_empty() {
            return Ok(first.output.into());
        } else if let Some(&node) = self.nodes.get(tails) {
            return Ok(node);
        }
        let mut entries = vec![0; usize::from(self.last_state) + 1];
        let branches: usize = tails.iter().map(|&id| self.tails[id as usize].branches.len()).sum();
        for class in self.equivalence_classes(tails) {
            self.charge(2 * branches + WORK_TO_FIND, 0)?;
            let entry = self.build_entry(&self.tails_after(tails, class))?;
            class.states().for_each(|state| entries[state] = entry);
        }
        self.charge(entries.len(), 0)?;
        self.charge(WORK_TO_STORE, size_of::<Vec<u32>>() + size_of_val(tails) + 2 * size_of_val(&*entries))?;
        let node = self.builder.node(&entries);
        self.nodes.insert(tails.to_vec(), node);
        Ok(node)
    }

    /// Partitions all states into classes whose members match the same branches of `tails` as the next input.
    fn equivalence_classes(&self, tails: &[TailId]) -> Vec<StateSet> {
        let mut sets = vec![self.any_state()];
        for &(matching, _) in tails.iter().flat_map(|&id| &self.tails[id as usize].branches) {
            for at in 0..sets.len() {
                let [inside, outside] = sets[at].split(matching);
                if !inside.is_empty() && !outside.is_empty() {
                    sets[at] = inside;
                    sets.push(outside);
                }
            }
        }
        sets
    }

    /// Returns the tails that remain of `tails` after reading a state from `class`. The list is normalised, so that
    /// equivalent lists are likely to be equal.
    fn tails_after(&self, tails: &[TailId], class: StateSet) -> Vec<TailId> {
        let tail = |id: TailId| &self.tails[id as usize];
        let branches = tails.iter().flat_map(|&id| &tail(id).branches);
        let mut left: Vec<TailId> = Vec::new();
        for &(_, rest) in branches.filter(|(states, _)| !class.split(*states)[0].is_empty()) {
            if tail(rest).matches_anything {
                // No later tail can be reached, and those just before this one are redundant if they have its output.
                while left.pop_if(|last| tail(*last).output == tail(rest).output).is_some() {}
                left.push(rest);
                break;
            }
            left.push(rest);
        }
        // Among tails with one output, the order does not matter.
        left.chunk_by_mut(|a, b| tail(*a).output == tail(*b).output).for_each(<[TailId]>::sort_unstable);
        left.dedup();
        left
    }
}

fn too_large() -> Error {
    Error::TooLarge("the table expands to too many cases; use fewer bound variables, or make it a @TREE".into())
}
