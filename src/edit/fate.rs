//! Noticing, at little cost, that the pattern has stopped doing anything new.

use crate::analysis::Kind;
use crate::analysis::identify;
use crate::engine::Settings;
use crate::limits::Limits;
use crate::pattern::Pattern;
use crate::platform::clock::Instant;
use num_bigint::BigUint;
use num_traits::One;
use std::fmt;
use std::time::Duration;

/// How long to look for a period: about a frame, which hardly shows.
const LOOK: Duration = Duration::from_millis(40);
/// This keeps looking to under a tenth of the time.
const FIRST_GAP: Duration = Duration::from_millis(600);
/// Each look makes play stutter, so the gaps grow to this while they find nothing.
const LONGEST_GAP: Duration = Duration::from_secs(5);

/// What a pattern is known to do from now on.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Fate {
    /// It never had a cell.
    Empty,
    /// It has lost its last cell.
    Died,
    /// It no longer changes.
    Still,
    /// It repeats in place, with this period.
    Oscillates(BigUint),
    /// It repeats in another place, with this period.
    Moves(BigUint),
    /// It repeats in place, with a period that divides this.
    RepeatsWithin(BigUint),
}

/// As in `has died` or `repeats, period 3`.
impl fmt::Display for Fate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Empty => f.write_str("empty"),
            Self::Died => f.write_str("has died"),
            Self::Still => f.write_str("is still"),
            Self::Oscillates(period) => write!(f, "repeats, period {period}"),
            Self::Moves(period) => write!(f, "moves, period {period}"),
            Self::RepeatsWithin(_) => f.write_str("repeats"),
        }
    }
}

pub(super) struct FateWatch {
    next_look: Instant,
    gap: Duration,
}

impl FateWatch {
    /// The first look at a pattern of many cells would seldom find anything, and would hold up its first frame.
    pub fn new(population: &BigUint) -> Self {
        const FEW_CELLS: u32 = 1000;
        let wait = if *population <= FEW_CELLS.into() { Duration::ZERO } else { FIRST_GAP };
        Self { next_look: Instant::now() + wait, gap: FIRST_GAP }
    }

    /// The fate of a pattern that has cells, given some `earlier` generations of it, oldest first. Only one
    /// that `is_small` is run ahead.
    pub fn examine<'a>(
        &mut self,
        pattern: &Pattern,
        mut earlier: impl DoubleEndedIterator<Item = &'a Pattern>,
        is_small: bool,
    ) -> Option<Fate> {
        let is_same_state = |other: &&Pattern| {
            other.generation() < pattern.generation()
                && other.offset_of_repeat(pattern).is_ok_and(|offset| offset == Some(Default::default()))
        };
        let repeats_after = earlier.rfind(is_same_state).map(|other| pattern.generation() - other.generation());
        if is_small && (repeats_after.is_some() || Instant::now() >= self.next_look) {
            let fate = look_ahead(pattern);
            self.next_look = Instant::now() + self.gap;
            self.gap = (self.gap + FIRST_GAP).min(LONGEST_GAP);
            if fate.is_some() {
                return fate;
            }
        }
        repeats_after
            .map(|generations| if generations.is_one() { Fate::Still } else { Fate::RepeatsWithin(generations) })
    }
}

/// A cycle that the pattern has yet to enter is no fate: it would give the ending away.
fn look_ahead(pattern: &Pattern) -> Option<Fate> {
    let identity =
        identify(pattern, &Settings::default().with_threads(1), &Limits::default().with_timeout(LOOK)).ok()?;
    match identity.kind {
        _ if identity.since.as_ref() != Some(pattern.generation()) => None,
        Kind::StillLife => Some(Fate::Still),
        Kind::Oscillator => identity.period.map(Fate::Oscillates),
        Kind::Spaceship => identity.period.map(Fate::Moves),
        _ => None,
    }
}
