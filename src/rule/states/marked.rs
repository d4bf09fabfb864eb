//! History, Super and Investigator: a two-state rule with states that mark cells, or act on their neighbours.

use super::colours::{Colours, Rgb};
use super::diagram::{Square, place};
use crate::rule::table::{Neighbourhood, TruthTable};

/// A set of states below 32, as a bit mask.
#[derive(Clone, Copy, PartialEq, Eq)]
struct States(u32);

impl States {
    const fn of(states: &[u8]) -> Self {
        let (mut bits, mut at) = (0, 0);
        while at < states.len() {
            bits |= 1 << states[at];
            at += 1;
        }
        Self(bits)
    }

    fn contains(self, state: u8) -> bool {
        self.0 >> state & 1 != 0
    }

    fn intersection(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    fn intersects(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    fn highest(self) -> u8 {
        self.0.checked_ilog2().unwrap_or(0) as u8
    }
}

/// The odd states, which are the live ones under History and Super.
const ODD: States = States(0xaaaa_aaaa);
/// The boundary state. A boundary cell never changes, and live cells beside it die.
pub(crate) const BOUNDARY: u8 = 6;
/// From this state on, Super's cells leave no trail.
const FIRST_WITHOUT_TRAIL: u8 = 13;

/// The settings of a History, Super or Investigator rule, apart from the two-state table.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Marking {
    pub family: Family,
    /// The neighbourhood of the two-state rule.
    pub neighbourhood: Neighbourhood,
    /// Whether dying cells leave marks. If not, History and Super have only dead cells, live cells and the boundary.
    pub leaves_trails: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Family {
    /// The first seven states of Super.
    History,
    Super,
    Investigator,
}

impl Family {
    pub const ALL: [Self; 3] = [Self::History, Self::Super, Self::Investigator];

    /// Returns the suffix that follows the two-state rule in the rule's name.
    pub fn ending(self) -> &'static str {
        match self {
            Self::History => "History",
            Self::Super => "Super",
            Self::Investigator => "Investigator",
        }
    }

    pub fn states(self) -> u32 {
        match self {
            Self::History => 7,
            Self::Super => 26,
            Self::Investigator => 21,
        }
    }

    /// Returns the customary colours: green cells with blue trails, and white and yellow cells that leave red marks.
    pub fn colours(self) -> Colours {
        const HISTORY: [Rgb; 6] = [
            [0x30, 0xe0, 0x50],
            [0x1c, 0x2c, 0x90],
            [0xe8, 0xff, 0xe8],
            [0xe0, 0x30, 0x30],
            [0xf0, 0xe0, 0x30],
            [0x70; 3],
        ];
        if self == Self::Investigator { Colours::new() } else { (1..).zip(HISTORY).collect() }
    }
}

impl Marking {
    #[inline]
    pub fn next_state(self, base: &TruthTable, square: &Square) -> u8 {
        let neighbours = place::RING.into_iter().filter(|&place| self.neighbourhood.has(place));
        let around = States(neighbours.fold(0, |states, place| states | 1 << square[place]));
        match self.family {
            Family::History | Family::Super if self.leaves_trails => super_state(base, square, around),
            Family::History | Family::Super => unmarked(super_state(base, square, around)),
            Family::Investigator => investigator_state(base, square, around),
        }
    }
}

/// Removes the mark from a History or Super state. Returns 0, 1 or the boundary.
pub(crate) fn unmarked(state: u8) -> u8 {
    if state == BOUNDARY { state } else { state % 2 }
}

/// Whether a dead cell with this mark cannot be born beside the boundary, though one without it could.
pub(crate) fn blocks_birth_beside_boundary(state: u8) -> bool {
    state.is_multiple_of(2) && matches!(state, 8 | FIRST_WITHOUT_TRAIL..)
}

/// Returns a cell's next state under History or Super. `around` is the set of its neighbours' states.
fn super_state(base: &TruthTable, square: &Square, around: States) -> u8 {
    let state = square[place::CENTRE];
    let is_beside_boundary = around.contains(BOUNDARY);
    let lives = base.lives(square, |state| ODD.contains(state));
    match state {
        BOUNDARY => BOUNDARY,
        7 | 8 | FIRST_WITHOUT_TRAIL.. if is_beside_boundary => 0,
        _ if ODD.contains(state) && lives && !is_beside_boundary => state,
        _ if ODD.contains(state) => after_death(state),
        _ if lives => after_birth(state, around.intersection(ODD)),
        _ => while_dead(state, around),
    }
}

/// Returns the state that a live cell in `state` leaves when it dies.
fn after_death(state: u8) -> u8 {
    match state {
        5 => 4,
        FIRST_WITHOUT_TRAIL.. => 0,
        _ => state + 1,
    }
}

/// Returns the state of a cell that is born on the dead `state`. `parents` is the set of its live neighbours' states.
fn after_birth(state: u8, parents: States) -> u8 {
    const WITHOUT_TRAIL: States = States(1 << 7 | u32::MAX << FIRST_WITHOUT_TRAIL);
    let highest = parents.highest();
    let are = |states: &[u8]| parents == States::of(states);
    match (state, highest) {
        (4 | 8, _) => state - 1,
        (_, 9..) if are(&[highest]) => highest,
        (_, FIRST_WITHOUT_TRAIL..) if are(&[3, highest]) => highest,
        (_, 9 | 11) if are(&[7, highest]) => highest,
        (_, 7..) if parents.intersection(WITHOUT_TRAIL) == parents => FIRST_WITHOUT_TRAIL,
        _ => 1,
    }
}

/// Returns the next state of a cell that stays dead. Only Super's labels change: they vanish when something comes near.
fn while_dead(state: u8, around: States) -> u8 {
    let is_disturbed = around.intersects(ODD) || around.contains(14);
    match state {
        14 => 0,
        16 if is_disturbed => 14,
        24 if is_disturbed || around.contains(18) => 18,
        18 if around.contains(22) => 22,
        20 if around.contains(18) => 18,
        22 if around.contains(20) => 20,
        _ => state,
    }
}

/// Returns a cell's next state under Investigator. `around` is the set of its neighbours' states.
fn investigator_state(base: &TruthTable, square: &Square, around: States) -> u8 {
    const ALIVE: States = States::of(&[1, 2, 4, 6, 8, 10, 12, 15, 16]);
    const ALIVE_FOR_SURVIVAL: States = States(ALIVE.0 | States::of(&[18, 20]).0);
    const ALIVE_FOR_BIRTH: States = States(ALIVE.0 | States::of(&[17, 19]).0);
    const KILLING: States = States::of(&[2, 3, 6, 7, 14, 16]);
    const GIVING_BIRTH: States = States::of(&[8, 9, 12, 13, 14]);
    const NEEDING_A_LIVE_CELL: States = States::of(&[15, 16]);
    match square[place::CENTRE] {
        0 if around.intersects(GIVING_BIRTH) => 1,
        0 if around.intersects(NEEDING_A_LIVE_CELL) && !around.contains(1) => 0,
        0 => base.lives(square, |state| ALIVE_FOR_BIRTH.contains(state)).into(),
        1 if around.intersects(KILLING) => 0,
        1 => base.lives(square, |state| ALIVE_FOR_SURVIVAL.contains(state)).into(),
        first_of_pair @ (6 | 10 | 12 | 19) => first_of_pair + 1,
        second_of_pair @ (7 | 11 | 13 | 20) => second_of_pair - 1,
        fixed => fixed,
    }
}
