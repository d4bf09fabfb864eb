//! Which state a pixel shows when it holds many cells. The states that change and the rare ones win, so that signals
//! stand out from their wires.

use super::square::{Id, Quad};
use crate::kernel::Scale;
use crate::kernel::bits::Leaf;
use crate::rule::Rule;
use crate::rule::states::{Definition, place};

/// A number for each state.
type ByState = [u8; 256];

/// An order of the states, from the most prominent to state 0.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Ranking {
    places: ByState,
}

/// Puts lower states first.
impl Default for Ranking {
    fn default() -> Self {
        Self { places: std::array::from_fn(|state| (state as u8).wrapping_sub(1)) }
    }
}

impl Ranking {
    /// Returns the more prominent of two states.
    #[inline]
    pub fn leader(&self, first: u8, second: u8) -> u8 {
        std::cmp::min_by_key(first, second, |&state| self.places[usize::from(state)])
    }
}

/// The ranking of a pattern's states, and the leading state of each of its squares.
#[derive(Clone, Debug)]
pub(crate) struct Prominence {
    /// The [`tiers`] that this was made for. Patterns under different rules can share one tree.
    pub(super) tiers: ByState,
    pub ranking: Ranking,
    leaves: Vec<u8>,
    nodes: Vec<u8>,
}

impl Prominence {
    /// Ranks the states of a tree, given its two arenas.
    pub(super) fn new(leaves: &[Leaf], nodes: &[Quad], scale: Scale, tiers: ByState) -> Self {
        let states_of = |leaf: usize| leaves[leaf].cells(scale).map(|(_, state)| state);
        let mut counts = [0u64; 256];
        (0..leaves.len()).flat_map(states_of).for_each(|state| counts[usize::from(state)] += 1);
        let mut order: Vec<usize> = (1..256).collect();
        // Counts within a factor of four are a tie, so that the order seldom changes from one generation to the next.
        order.sort_by_key(|&state| (tiers[state], counts[state].checked_ilog(4)));
        let mut ranking = Ranking::default();
        order.into_iter().enumerate().for_each(|(place, state)| ranking.places[state] = place as u8);
        let leader = |first: u8, second: u8| ranking.leader(first, second);
        let leaves = (0..leaves.len()).map(|leaf| states_of(leaf).fold(0, leader)).collect();
        let mut prominence = Self { tiers, ranking, leaves, nodes: vec![0] };
        for children in &nodes[1..] {
            prominence.nodes.push(children.iter().map(|&child| prominence.leader_of(child)).fold(0, leader));
        }
        prominence
    }

    pub fn leader_of(&self, square: Id) -> u8 {
        if square.is_leaf() { self.leaves[square.index()] } else { self.nodes[square.index()] }
    }
}

/// Returns the class of each state. A lower class wins, however common it is.
pub(super) fn tiers(rule: &Rule) -> ByState {
    /// The state of a History or Super rule that a live cell leaves behind.
    const TRAIL: u8 = 2;
    let tier = |state: u8| match rule.state_rule().map(|rule| &rule.definition) {
        Some(Definition::Diagram(diagram)) => {
            let mut alone = [0; 9];
            alone[place::CENTRE] = state;
            u8::from(diagram.next_state(&alone) == state)
        }
        _ if rule.has_marks() => u8::from(state.is_multiple_of(2)) + u8::from(state == TRAIL),
        _ => state,
    };
    std::array::from_fn(|state| if (state as u32) < rule.states() { tier(state as u8) } else { u8::MAX })
}
