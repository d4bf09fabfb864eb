//! From the transitions of a rule table, of which the first that matches wins, to a decision diagram.
//!
//! Inputs are read one at a time. A *tail* is what a transition still asks of those that are left, with its output.
//! Equal tails are stored once, so a node of the diagram is just the list of the tails that can still match.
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

/// The most steps that a table may take, each of which is a few nanoseconds and at most a few bytes.
const MAX_WORK: usize = 1 << 28;
/// What it takes to look up a tail or a list of them, in such steps.
const WORK_TO_FIND: usize = 16;
/// And to store one, which mostly misses the cache.
const WORK_TO_STORE: usize = 256;

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct StateSet([u64; 4]);

impl StateSet {
    fn is_empty(self) -> bool {
        self == Self::default()
    }

    /// Its states that `other` has too, and the rest.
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

type TailId = u32;

#[derive(Clone, PartialEq, Eq, Hash)]
struct Tail {
    /// For each way to match the next input, what is left then. Only `permute` gives more than one.
    ways: Vec<(StateSet, TailId)>,
    output: u8,
    matches_anything: bool,
}

pub(crate) struct Transitions {
    last_state: u8,
    /// The places that a transition lists, the centre first.
    inputs: Vec<usize>,
    tails: Vec<Tail>,
    ids: Map<Tail, TailId>,
    /// The tails for sorted inputs that may come in any order, and an output.
    unordered: Map<(Vec<StateSet>, u8), TailId>,
    /// Whole transitions, in their order.
    list: Vec<TailId>,
    builder: DiagramBuilder,
    nodes: Map<Vec<TailId>, u32>,
    work: usize,
    bytes: usize,
    allowance: Allowance,
}

impl Transitions {
    pub fn new(last_state: u8, inputs: Vec<usize>, allowance: &Allowance) -> Self {
        let (tails, ids, unordered, list, builder, nodes) = Default::default();
        let allowance = allowance.clone();
        Self { last_state, inputs, tails, ids, unordered, list, builder, nodes, work: 0, bytes: 0, allowance }
    }

    /// `inputs` has the states that each input may have.
    pub fn add(&mut self, inputs: &[StateSet], output: u8) -> Result<()> {
        let mut tail = self.tail(Vec::new(), output)?;
        for &states in inputs.iter().rev() {
            tail = self.tail(vec![(states, tail)], output)?;
        }
        self.list.push(tail);
        Ok(())
    }

    /// The same for neighbours in any order.
    pub fn add_permuted(&mut self, inputs: &[StateSet], output: u8) -> Result<()> {
        let mut neighbours = inputs[1..].to_vec();
        neighbours.sort_unstable();
        let rest = self.in_any_order(neighbours, output)?;
        let tail = self.tail(vec![(inputs[0], rest)], output)?;
        self.list.push(tail);
        Ok(())
    }

    /// Refuses at once if so many more transitions would be too many.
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
        let root = self.entry(&whole)?;
        Ok(self.builder.finish(self.inputs, root))
    }

    fn any_state(&self) -> StateSet {
        StateSet(std::array::from_fn(|word| {
            let states_in_word = (usize::from(self.last_state) + 1).saturating_sub(64 * word).min(64);
            ((1u128 << states_in_word) - 1) as u64
        }))
    }

    fn spend(&mut self, work: usize, bytes: usize) -> Result<()> {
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

    fn tail(&mut self, ways: Vec<(StateSet, TailId)>, output: u8) -> Result<TailId> {
        let is_open = |&(states, rest): &(StateSet, TailId)| {
            states == self.any_state() && self.tails[rest as usize].matches_anything
        };
        let tail = Tail { matches_anything: ways.iter().all(is_open), ways, output };
        if let Some(&id) = self.ids.get(&tail) {
            return self.spend(WORK_TO_FIND, size_of::<TailId>()).map(|()| id);
        }
        self.spend(WORK_TO_STORE, 2 * (size_of::<Tail>() + size_of_val(&*tail.ways)))?;
        let id = self.tails.len() as TailId;
        self.ids.insert(tail.clone(), id);
        self.tails.push(tail);
        Ok(id)
    }

    fn in_any_order(&mut self, sorted: Vec<StateSet>, output: u8) -> Result<TailId> {
        let key = (sorted, output);
        if let Some(&id) = self.unordered.get(&key) {
            return self.spend(4 * WORK_TO_FIND, 0).map(|()| id);
        }
        let mut ways = Vec::new();
        for at in (0..key.0.len()).filter(|&at| at == 0 || key.0[at - 1] != key.0[at]) {
            let mut rest = key.0.clone();
            ways.push((rest.remove(at), self.in_any_order(rest, output)?));
        }
        let id = self.tail(ways, output)?;
        self.spend(WORK_TO_STORE, size_of_val(&key) + size_of_val(&*key.0))?;
        self.unordered.insert(key, id);
        Ok(id)
    }

    /// The diagram's entry for some tails, of which one is sure to match.
    fn entry(&mut self, tails: &[TailId]) -> Result<u32> {
        let first = &self.tails[tails[0] as usize];
        if first.ways.is_empty() {
            return Ok(first.output.into());
        } else if let Some(&node) = self.nodes.get(tails) {
            return Ok(node);
        }
        let mut entries = vec![0; usize::from(self.last_state) + 1];
        let ways: usize = tails.iter().map(|&id| self.tails[id as usize].ways.len()).sum();
        for alike in self.states_alike(tails) {
            self.spend(2 * ways + WORK_TO_FIND, 0)?;
            let entry = self.entry(&self.after(tails, alike))?;
            alike.states().for_each(|state| entries[state] = entry);
        }
        self.spend(entries.len(), 0)?;
        self.spend(WORK_TO_STORE, size_of::<Vec<u32>>() + size_of_val(tails) + 2 * size_of_val(&*entries))?;
        let node = self.builder.node(&entries);
        self.nodes.insert(tails.to_vec(), node);
        Ok(node)
    }

    /// All states, in sets that the tails do not tell apart as their next input.
    fn states_alike(&self, tails: &[TailId]) -> Vec<StateSet> {
        let mut sets = vec![self.any_state()];
        for &(matching, _) in tails.iter().flat_map(|&id| &self.tails[id as usize].ways) {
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

    /// What is left of some tails after one more input from among states that are `alike`, in a form that makes equal lists likely.
    fn after(&self, tails: &[TailId], alike: StateSet) -> Vec<TailId> {
        let tail = |id: TailId| &self.tails[id as usize];
        let ways = tails.iter().flat_map(|&id| &tail(id).ways);
        let mut left: Vec<TailId> = Vec::new();
        for &(_, rest) in ways.filter(|(states, _)| !alike.split(*states)[0].is_empty()) {
            if tail(rest).matches_anything {
                // Those just before it make no difference if they have its output.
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
