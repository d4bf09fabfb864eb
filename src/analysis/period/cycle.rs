//! Finds the period P of a whole pattern in about 2 * sqrt(P) steps, by the baby-step giant-step method.
//!
//! A round has the signatures of B generations in a row, from its *anchor* on, and then takes steps of B up to the age
//! of B squared. Each signature is looked up among those stored, and a hit gives a multiple of the period. The next round
//! doubles B.
//!
//! ~~~text
//! B = 4:   b b b b g . . . g . . . g . . . g                      b: baby step   g: giant step
//! B = 8:           b b b b                 . . . . . . . . g ...  if the anchor stays
//! B = 8:                                   b b b b b b b b g ...  if it moves
//! ~~~
//!
//! An anchor that moves leaves any transient behind. One that stays has run no generation in vain, which halves the
//! time for a huge ship.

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
/// The greatest B for which the anchor stays. It bounds the steps that are wasted if the anchor is in a transient.
const LONGEST_ANCHORED_STRIDE: u64 = 1 << 10;
/// The anchor stays only while the population is within one part in this many of the original's, as a sign that the
/// original is in the cycle.
const STEADY_POPULATION_DIVISOR: u8 = 8;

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
    /// Whether the generation is odd. Always false unless the rule alternates between two tables and there are cells.
    is_odd_generation: bool,
    /// Whether the least x and y add up to an odd number. Always false unless the cells are triangles.
    is_odd_corner: bool,
    /// The state's least x and y, for each axis on which the grid is bounded.
    place: [Option<BigInt>; 2],
}

/// The current round of the search, with the signatures of all rounds that had the same anchor.
struct Round {
    anchor: Pattern,
    /// The length of a giant step: B in the module's diagram.
    stride: u64,
    /// The generations from the anchor to the simulation's state.
    age: u64,
    /// The age at which each signature was first seen.
    ages: Capped<Map<Signature, u64>>,
    /// While the anchor may stay: the state at which the kind of step that is not being taken goes on.
    suspended: Option<Pattern>,
}

impl Round {
    fn new(anchor: Pattern, stride: u64, claim: Claim) -> Self {
        Self { anchor, stride, age: 0, ages: Capped::new(claim), suspended: None }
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
        if let Some(&other_age) = self.round.ages.get(&signature).filter(|&&age| age != self.round.age) {
            let now = self.simulation.pattern()?;
            let other = self.advanced(&self.round.anchor.clone(), other_age, limits)?;
            if other.offset_of_repeat(&now)?.is_some() {
                return self.least_cycle(other, self.round.age.abs_diff(other_age), limits).map(Some);
            }
            // Only the hashes were equal.
            self.simulation.load(&now)?;
        }
        // A pattern with a period of up to the round's age would have repeated a stored state by now.
        self.longest_ruled_out = self.longest_ruled_out.max(self.round.age);
        if self.round.age == self.round.stride.saturating_pow(2) {
            return self.start_next_round().map(|()| None);
        }
        // Giant steps are stored too, so that a short period shows even if the anchor is in a transient.
        self.round.ages.with_room(1)?.entry(signature).or_insert(self.round.age);
        let stride = self.round.stride;
        self.advance(if self.round.age < stride { 1 } else { stride }, limits)?;
        if self.round.age == stride && self.may_keep_anchor() && self.swap_with_suspended()? {
            self.advance(stride, limits)?;
        }
        Ok(None)
    }

    fn advance(&mut self, generations: u64, limits: &Limits) -> Result<()> {
        self.round.age += generations;
        self.simulation.advance(generations, limits)
    }

    fn may_keep_anchor(&self) -> bool {
        self.round.stride <= LONGEST_ANCHORED_STRIDE && self.round.anchor.generation() == self.original.generation()
    }

    /// Suspends the simulation's state, and goes on from the one that was suspended. Returns false if there was none.
    fn swap_with_suspended(&mut self) -> Result<bool> {
        let Some(resumed) = self.round.suspended.replace(self.simulation.pattern()?) else {
            return Ok(false);
        };
        let age = resumed.generation() - self.round.anchor.generation();
        self.round.age = age.try_into().expect("the age was a 64-bit number");
        self.simulation.load(&resumed).map(|()| true)
    }

    fn start_next_round(&mut self) -> Result<()> {
        self.round.stride *= 2;
        if !(self.may_keep_anchor() && self.is_population_steady()? && self.swap_with_suspended()?) {
            self.round = Round::new(self.simulation.pattern()?, self.round.stride, self.round.ages.new_claim());
        }
        Ok(())
    }

    fn is_population_steady(&mut self) -> Result<bool> {
        let (first, now) = (self.original.population(), self.simulation.population()?);
        let margin = &first / STEADY_POPULATION_DIVISOR;
        Ok((&first - &margin..=first + margin).contains(&now))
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
            is_odd_generation: self.original.rule().alternates()
                && fingerprint.bounding_box.is_some()
                && self.generation().bit(0),
            is_odd_corner: self.original.rule().is_triangular()
                && fingerprint.bounding_box.as_ref().is_some_and(|bounds| (bounds.x_min() + bounds.y_min()).bit(0)),
            place: [place(0), place(1)],
        })
    }

    /// Returns `pattern` advanced by `generations`, and leaves the simulation in that state.
    fn advanced(&mut self, pattern: &Pattern, generations: impl Into<BigUint>, limits: &Limits) -> Result<Pattern> {
        let generations = generations.into();
        let target = pattern.generation() + &generations;
        self.simulation.load(pattern)?;
        // HashLife still has the results of the search's own giant steps, which steps of other lengths would miss.
        if pattern.generation() == self.round.anchor.generation() && generations <= self.round.age.into() {
            while self.generation() + self.round.stride <= target {
                self.simulation.advance(self.round.stride, limits)?;
            }
        }
        self.simulation.advance_to(&target, limits)?;
        self.simulation.pattern()
    }

    /// Returns how far `state` moves in `period` generations, or `None` if it does not repeat after them.
    fn displacement(&mut self, state: &Pattern, period: u64, limits: &Limits) -> Result<Option<Offset>> {
        let later = self.advanced(state, period, limits)?;
        state.offset_of_repeat(&later)
    }

    /// Returns the least period of `state`, given a multiple of it, and that it is above `ruled_out`.
    fn least_period(&mut self, state: &Pattern, multiple: u64, ruled_out: u64, limits: &Limits) -> Result<u64> {
        let mut period = multiple;
        for prime in prime_factors(multiple) {
            if period / prime > ruled_out && self.displacement(state, period / prime, limits)?.is_some() {
                period /= prime;
            }
        }
        Ok(period)
    }

    /// Finds the least period and the first generation that repeats, given a periodic state and a multiple of its
    /// period.
    fn least_cycle(&mut self, state: Pattern, multiple: u64, limits: &Limits) -> Result<Cycle> {
        let original = self.original.clone();
        if let Some(displacement) = self.displacement(&original, multiple, limits)? {
            let period = self.least_period(&original, multiple, self.longest_ruled_out, limits)?;
            return Ok(Cycle {
                first: original,
                period,
                displacement: displacement.map(|it| it / (multiple / period)),
            });
        }
        let period = self.least_period(&state, multiple, 0, limits)?;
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
