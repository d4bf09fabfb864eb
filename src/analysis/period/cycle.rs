//! Finding the period of a whole pattern, in about twice its square root of steps.
//!
//! A round stores the signatures of B generations in a row, and then takes B more that are B apart.
//! Each is looked up among those stored, and a hit gives a multiple of the period. The next round starts
//! from the last one, with B doubled.
//!
//! ~~~text
//! B = 4:   s s s s . . . l . . . l . . . l . . . l . . . n     s: stored   l: only looked up   n: next round
//! ~~~

use crate::allowance::Allowance;
use crate::collections::Map;
use crate::engine::{Backend, Settings, Simulation};
use crate::error::Result;
use crate::geometry::Orientation;
use crate::limits::Limits;
use crate::memory::{Capped, Claim};
use crate::pattern::Pattern;
use num_bigint::{BigInt, BigUint};
use num_traits::Zero;

/// The first round then finds every common oscillator and ship among its stored generations.
const FIRST_STRIDE: u64 = 16;

/// How far something moves right and down.
type Offset = [BigInt; 2];

/// A pattern's least period.
pub(crate) struct Cycle {
    /// The first state that repeats.
    pub first: Pattern,
    pub period: u64,
    pub displacement: Offset,
}

impl Cycle {
    /// Whether the pattern that was asked about is one of its phases, and does not only lead to them.
    pub fn starts_with(&self, pattern: &Pattern) -> bool {
        self.first.generation() == pattern.generation()
    }

    pub fn moves(&self) -> bool {
        !self.displacement.iter().all(Zero::is_zero)
    }
}

/// What a state must share with its repeat. Two that share it are then compared cell by cell.
#[derive(PartialEq, Eq, Hash)]
struct Signature {
    /// A hash of the cells that does not depend on where they are.
    shape: u64,
    /// Only under a rule that alternates.
    is_odd_generation: bool,
    /// Only on triangles: whether its least x and y add up to an odd number.
    is_odd_corner: bool,
    /// Its least x and y, on each axis that is bounded.
    place: [Option<BigInt>; 2],
}

struct Round {
    /// The state that it began with.
    start: Pattern,
    /// B in the picture.
    stride: u64,
    steps_taken: u64,
    /// The generations since `start`.
    age: u64,
    /// The age at which each stored signature was seen.
    ages: Capped<Map<Signature, u64>>,
}

impl Round {
    fn new(start: Pattern, stride: u64, claim: Claim) -> Self {
        Self { start, stride, steps_taken: 0, age: 0, ages: Capped::new(claim) }
    }

    fn is_storing(&self) -> bool {
        self.steps_taken < self.stride
    }

    fn is_over(&self) -> bool {
        self.steps_taken == 2 * self.stride
    }
}

pub(crate) struct CycleSearch {
    simulation: Simulation,
    /// The pattern that was asked about.
    original: Pattern,
    round: Round,
}

impl CycleSearch {
    pub fn new(pattern: &Pattern, settings: &Settings) -> Result<Self> {
        // Single steps would tempt `auto` to tiles, which cannot take the long ones.
        let backend =
            if settings.backend == Backend::Auto { Backend::for_long_steps(pattern) } else { settings.backend };
        Ok(Self {
            simulation: Simulation::new(pattern, &settings.clone().with_backend(backend))?,
            original: pattern.clone(),
            round: Round::new(pattern.clone(), FIRST_STRIDE, settings.claim()),
        })
    }

    pub fn generation(&self) -> &BigUint {
        self.simulation.generation()
    }

    /// Looks at one more generation.
    pub fn step(&mut self, limits: &Limits) -> Result<Option<Cycle>> {
        let signature = self.signature()?;
        if let Some(&earlier_age) = self.round.ages.get(&signature) {
            let now = self.simulation.pattern()?;
            let earlier = self.advanced(&self.round.start.clone(), earlier_age, limits)?;
            if earlier.offset_of_repeat(&now)?.is_some() {
                return self.least_cycle(earlier, self.round.age - earlier_age, limits).map(Some);
            }
            // Only the hashes were equal.
            self.simulation.load(&now)?;
        }
        if self.round.is_over() {
            self.round = Round::new(self.simulation.pattern()?, 2 * self.round.stride, self.round.ages.new_claim());
        }
        if self.round.is_storing() {
            self.round.ages.with_room(1)?.insert(signature, self.round.age);
        }
        self.round.steps_taken += 1;
        let generations = if self.round.is_storing() { 1 } else { self.round.stride };
        self.round.age += generations;
        self.simulation.advance(generations, limits)?;
        Ok(None)
    }

    fn signature(&mut self) -> Result<Signature> {
        let fingerprint = self.simulation.fingerprint()?;
        let place = |axis: usize| {
            let bounds = fingerprint.bounding_box.as_ref()?;
            self.is_bounded(axis).then(|| bounds.min[axis].clone())
        };
        Ok(Signature {
            shape: fingerprint.shape,
            is_odd_generation: self.original.rule().alternates() && self.generation().bit(0),
            is_odd_corner: self.original.rule().is_triangular()
                && fingerprint.bounding_box.as_ref().is_some_and(|bounds| (bounds.x_min() + bounds.y_min()).bit(0)),
            place: [place(0), place(1)],
        })
    }

    fn is_bounded(&self, axis: usize) -> bool {
        self.original.grid().is_some_and(|grid| [grid.width(), grid.height()][axis] != 0)
    }

    /// It leaves the simulation there.
    fn advanced(&mut self, pattern: &Pattern, generations: impl Into<BigUint>, limits: &Limits) -> Result<Pattern> {
        self.simulation.load(pattern)?;
        self.simulation.advance(generations, limits)?;
        self.simulation.pattern()
    }

    /// How far a state moves in a period, if it has that period.
    fn displacement(&mut self, state: &Pattern, period: u64, limits: &Limits) -> Result<Option<Offset>> {
        let later = self.advanced(state, period, limits)?;
        state.offset_of_repeat(&later)
    }

    /// From a state and a multiple of its period, finds the period and where it first holds.
    fn least_cycle(&mut self, state: Pattern, multiple: u64, limits: &Limits) -> Result<Cycle> {
        let mut period = multiple;
        for prime in prime_factors(multiple) {
            if self.displacement(&state, period / prime, limits)?.is_some() {
                period /= prime;
            }
        }
        let original = self.original.clone();
        if let Some(displacement) = self.displacement(&original, period, limits)? {
            return Ok(Cycle { first: original, period, displacement });
        }
        let displacement = self.displacement(&state, period, limits)?.expect("the period was confirmed on this state");
        // Bisection, between a state that does not repeat and a later one that does.
        let mut transient = original;
        let mut repeating = state;
        while *repeating.generation() > transient.generation() + 1u8 {
            let half = (repeating.generation() - transient.generation()) / 2u8;
            let middle = self.advanced(&transient, half, limits)?;
            if self.displacement(&middle, period, limits)?.is_some() {
                repeating = middle;
            } else {
                transient = middle;
            }
        }
        Ok(Cycle { first: repeating, period, displacement })
    }

    /// The least time after which the cycle is itself again in any orientation. It is the period, or a half
    /// or a quarter of it: a symmetry of a square undoes itself in two or four times.
    pub fn modulus(&mut self, cycle: &Cycle, limits: &Limits) -> Result<u64> {
        for times in [4, 2].into_iter().filter(|&times| cycle.period.is_multiple_of(times)) {
            let later = self.advanced(&cycle.first, cycle.period / times, limits)?;

            if later.orientation_to(&cycle.first, Orientation::all(), &Allowance::new(None, limits, None))?.is_some() {
                return Ok(cycle.period / times);
            }
        }
        Ok(cycle.period)
    }
}

/// The cycle of a pattern that has one now or soon, with a period of up to 2^14. The answer does not
/// depend on the machine, and a pattern that grows is soon given up.
pub(crate) fn short_cycle(pattern: &Pattern, settings: &Settings, limits: &Limits) -> Result<Option<Cycle>> {
    /// A round finds periods up to the square of its stride.
    const LAST_STRIDE: u64 = 128;
    /// No known oscillator or ship varies by so large a factor, or else by so many cells.
    const MOST_GROWTH: u32 = 16;
    const FEW_CELLS: u32 = 4096;
    let most_cells = pattern.population() * MOST_GROWTH + FEW_CELLS;
    let limits = limits.without_progress();
    let mut search = CycleSearch::new(pattern, &settings.pooled())?;
    while search.round.stride <= LAST_STRIDE && search.simulation.population()? <= most_cells {
        if let Some(cycle) = search.step(&limits)? {
            return Ok(Some(cycle));
        }
    }
    Ok(None)
}

/// With repeats.
pub(crate) fn prime_factors(mut number: u64) -> Vec<u64> {
    let mut factors = Vec::new();
    let mut divisor = 2;
    while divisor <= number / divisor {
        if number.is_multiple_of(divisor) {
            factors.push(divisor);
            number /= divisor;
        } else {
            divisor += 1;
        }
    }
    if number > 1 {
        factors.push(number);
    }
    factors
}
