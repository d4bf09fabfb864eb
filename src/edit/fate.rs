//! Cheap detection that the pattern in an editor has died, become still or begun to repeat.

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

/// The time limit of one search for a period: about a frame, which is hardly noticeable.
const SEARCH_TIMEOUT: Duration = Duration::from_millis(40);
/// The first pause between searches, which keeps searching to under a tenth of the time.
const FIRST_GAP: Duration = Duration::from_millis(600);
/// The longest pause between searches. Each search makes play stutter, so the pauses grow while nothing is found.
const LONGEST_GAP: Duration = Duration::from_secs(5);

/// What a pattern is known to do from now on.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Fate {
    /// The pattern had no live cell to begin with.
    Empty,
    /// The pattern has lost its last live cell.
    Died,
    /// The pattern no longer changes.
    Still,
    /// The pattern repeats in place, with this period.
    Oscillates(BigUint),
    /// The pattern repeats in another place, with this period.
    Moves(BigUint),
    /// The pattern repeats in place, with a period that divides this number.
    RepeatsWithin(BigUint),
}

/// Formats the fate like `has died` or `repeats, period 3`.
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

/// Finds a pattern's fate during play, and limits how often it searches for a period.
pub(super) struct FateDetector {
    next_search: Instant,
    gap: Duration,
}

impl FateDetector {
    /// Creates a detector. For a pattern of many cells the first search is delayed, since it would seldom find anything
    /// and would hold up the first frame.
    pub fn new(population: &BigUint) -> Self {
        const FEW_CELLS: u32 = 1000;
        let wait = if *population <= FEW_CELLS.into() { Duration::ZERO } else { FIRST_GAP };
        Self { next_search: Instant::now() + wait, gap: FIRST_GAP }
    }

    /// Returns the fate of a non-empty pattern, if it can be found, given some `earlier` generations, oldest first. The
    /// pattern is run ahead to search for a period only if it `is_small`.
    pub fn examine<'a>(
        &mut self,
        pattern: &Pattern,
        mut earlier: impl DoubleEndedIterator<Item = &'a Pattern>,
        is_small: bool,
    ) -> Option<Fate> {
        let is_same_state =
            |other: &&Pattern| other.generation() < pattern.generation() && other.is_same_state(pattern);
        let repeats_after = earlier.rfind(is_same_state).map(|other| pattern.generation() - other.generation());
        if is_small && (repeats_after.is_some() || Instant::now() >= self.next_search) {
            let fate = look_ahead(pattern);
            self.next_search = Instant::now() + self.gap;
            self.gap = (self.gap + FIRST_GAP).min(LONGEST_GAP);
            if fate.is_some() {
                return fate;
            }
        }
        repeats_after
            .map(|generations| if generations.is_one() { Fate::Still } else { Fate::RepeatsWithin(generations) })
    }
}

/// Runs the pattern ahead briefly, and returns its fate if it is already in a cycle. A cycle that starts later is not
/// reported, since that would give the ending away.
fn look_ahead(pattern: &Pattern) -> Option<Fate> {
    let identity =
        identify(pattern, &Settings::default().with_threads(1), &Limits::default().with_timeout(SEARCH_TIMEOUT))
            .ok()?;
    match identity.kind {
        _ if identity.since.as_ref() != Some(pattern.generation()) => None,
        Kind::StillLife => Some(Fate::Still),
        Kind::Oscillator => identity.period.map(Fate::Oscillates),
        Kind::Spaceship => identity.period.map(Fate::Moves),
        _ => None,
    }
}
