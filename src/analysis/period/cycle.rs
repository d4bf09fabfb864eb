//! Finds the period P of a whole pattern in about 2 * sqrt(P) steps, by the baby-step giant-step method.
//!
//! A round stores the signatures of B generations in a row, and then takes B more that are B apart.
//! Each is looked up among those stored, and a hit gives a multiple of the period. The next round starts
//! from the last one, with B doubled.
//!
//! ~~~text
//! B = 4:   s s s s . . . l . . . l . . . l . . . l . . . n     s: stored   l: only looked up   n: next round
//! ~~~

use crate::allowance::Allowance;
use crate::analysis::objects::orbit::has_outgrown_any_cycle;
use crate::collections::Map;
use crate::engine::{Backend, Settings, Simulation};
use crate::error::Result;
use crate::geometry::Orientation;
use crate::limits::Limits;
use crate::memory::{Capped, Claim};
use crate::pattern::Pattern;
use num_bigint::{BigInt, BigUint};
use num_traits::Zero;

/// B for the first round. At this size, every common oscillator and ship repeats within the stored generations.
const FIRST_STRIDE: u64 = 16;

/// How far something moves right and down.
type Offset = [BigInt; 2];

/// The cycle that a pattern enters, with its least period.
pub(crate) struct Cycle {
    /// The first state that repeats.
    pub first: Pattern,
    pub period: u64,
    pub displacement: Offset,
}

impl Cycle {
    /// Returns whether `pattern`, the one that the search began with, is itself a phase of the cycle, rather than a
    /// predecessor.
    pub fn starts_with(&self, pattern: &Pattern) -> bool {
        self.first.generation() == pattern.generation()
    }

    pub fn moves(&self) -> bool {
        !self.displacement.iter().all(Zero::is_zero)
    }

    /// Returns the cycle's mod: the fewest generations after which it reappears in any orientation. That is the period,
    /// or a half or a quarter of it, since a rotation or reflection of a square has order 2 or 4. The `search` that
    /// found the cycle, if there was one, has the caches to advance it quickly.
    pub fn modulus(&self, mut search: Option<&mut CycleSearch>, settings: &Settings, limits: &Limits) -> Result<u64> {
        for times in [4, 2].into_iter().filter(|&times| self.period.is_multiple_of(times)) {
            let later = match &mut search {
                Some(search) => search.advanced(&self.first, self.period / times, limits),
                None => self.first.advanced_within(&(self.period / times).into(), settings, limits),
            }?;
            if later.orientation_to(&self.first, Orientation::all(), &Allowance::new(None, limits, None))?.is_some() {
                return Ok(self.period / times);
            }
        }
        Ok(self.period)
    }
}

/// A hash key that is equal for a state and its repeat. States with equal signatures are then compared cell by cell.
#[derive(PartialEq, Eq, Hash)]
struct Signature {
    /// A hash of the cells that does not depend on where they are.
    shape: u64,
    /// Whether the generation is odd. Always false unless the rule alternates between two tables.
    is_odd_generation: bool,
    /// Whether the least x and y add up to an odd number. Always false unless the cells are triangles.
    is_odd_corner: bool,
    /// The state's least x and y, for each axis on which the grid is bounded.
    place: [Option<BigInt>; 2],
}

/// One round of the search: B single steps whose signatures are stored, and then B long steps.
struct Round {
    /// The state at the start of the round.
    start: Pattern,
    /// The length of a long step, and the number of steps of each kind: B in the module's diagram.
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

/// An incremental search for a cycle. The caller repeats [`step`](Self::step) until it finds one.
pub(crate) struct CycleSearch {
    simulation: Simulation,
    /// The pattern that the search began with.
    original: Pattern,
    round: Round,
    /// The original pattern has no period up to this one.
    pub longest_ruled_out: u64,
}

impl CycleSearch {
    pub fn new(pattern: &Pattern, settings: &Settings) -> Result<Self> {
        // The single steps would make `auto` switch to tiles, which is too slow for the long steps.
        let backend =
            if settings.backend == Backend::Auto { Backend::for_long_steps(pattern) } else { settings.backend };
        Ok(Self {
            simulation: Simulation::new(pattern, &settings.clone().with_backend(backend))?,
            original: pattern.clone(),
            round: Round::new(pattern.clone(), FIRST_STRIDE, settings.claim()),
            longest_ruled_out: 0,
        })
    }

    pub fn generation(&self) -> &BigUint {
        self.simulation.generation()
    }

    /// Returns the pattern at the generation that the search has reached.
    pub fn state(&mut self) -> Result<Pattern> {
        self.simulation.pattern()
    }

    /// Looks up the current state, and returns the cycle if it is a repeat. Otherwise advances to the next sample.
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
        // A pattern with a period of up to the round's age would have repeated a stored state by now.
        self.longest_ruled_out = self.longest_ruled_out.max(self.round.age);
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

    /// Searches for periods of up to `longest`, and gives up sooner on a pattern that grows.
    pub fn run_up_to(&mut self, longest: u64, limits: &Limits) -> Result<Option<Cycle>> {
        let population = self.original.population();
        // A round finds periods up to the square of its stride.
        while self.round.stride <= longest.isqrt()
            && !has_outgrown_any_cycle(&population, &self.simulation.population()?)
        {
            if let Some(cycle) = self.step(limits)? {
                return Ok(Some(cycle));
            }
        }
        Ok(None)
    }

    /// Returns the cycle if `state`, a later generation of the original pattern, repeats after `period` generations.
    /// The search cannot go on afterwards.
    pub fn test(&mut self, state: &Pattern, period: u64, limits: &Limits) -> Result<Option<Cycle>> {
        let repeats = self.displacement(state, period, limits)?.is_some();
        repeats.then(|| self.least_cycle(state.clone(), period, limits)).transpose()
    }

    fn signature(&mut self) -> Result<Signature> {
        let fingerprint = self.simulation.fingerprint()?;
        let place = |axis: usize| {
            let (bounds, grid) = (fingerprint.bounding_box.as_ref()?, self.original.grid()?);
            ([grid.width(), grid.height()][axis] != 0).then(|| bounds.min[axis].clone())
        };
        Ok(Signature {
            shape: fingerprint.shape,
            is_odd_generation: self.original.rule().alternates() && self.generation().bit(0),
            is_odd_corner: self.original.rule().is_triangular()
                && fingerprint.bounding_box.as_ref().is_some_and(|bounds| (bounds.x_min() + bounds.y_min()).bit(0)),
            place: [place(0), place(1)],
        })
    }

    /// Returns `pattern` advanced by `generations`, and leaves the simulation in that state.
    fn advanced(&mut self, pattern: &Pattern, generations: impl Into<BigUint>, limits: &Limits) -> Result<Pattern> {
        self.simulation.load(pattern)?;
        self.simulation.advance(generations, limits)?;
        self.simulation.pattern()
    }

    /// Returns how far `state` moves in `period` generations, or `None` if it does not repeat after them.
    fn displacement(&mut self, state: &Pattern, period: u64, limits: &Limits) -> Result<Option<Offset>> {
        let later = self.advanced(state, period, limits)?;
        state.offset_of_repeat(&later)
    }

    /// Finds the least period and the first generation that repeats, given a periodic state and a multiple of its
    /// period.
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
}

/// Returns the prime factors of a number in ascending order, each as often as it divides the number.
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
