//! Finding the period of a whole pattern, in about twice its square root of steps.
//!
//! A round stores the fingerprints of B generations in a row, and then looks up B more that are B
//! apart. A hit gives a multiple of the period. The next round goes on from there with B doubled.

use crate::collections::Map;
use crate::engine::{Backend, Settings, Simulation};
use crate::error::Result;
use crate::geometry::Rect;
use crate::limits::{Limits, check_memory};
use crate::pattern::Pattern;
use num_bigint::{BigInt, BigUint};

const FIRST_STRIDE: u64 = 16;

/// A pattern's least period, with the state from which it holds.
pub(super) struct Cycle {
    pub first: Pattern,
    pub period: u64,
    pub displacement: [BigInt; 2],
}

/// A state's shape, and what else it must share with its repeat: its parity under a rule that
/// alternates, and its place along each bounded axis.
type Likeness = (u64, bool, [Option<BigInt>; 2]);

pub(super) struct CycleSearch {
    simulation: Simulation,
    origin: Pattern,
    /// The state that this round began with.
    base: Pattern,
    seen: Map<Likeness, u64>,
    stride: u64,
    steps: u64,
    /// Generations since `base`.
    age: u64,
    memory: u64,
}

impl CycleSearch {
    pub fn new(pattern: &Pattern, settings: &Settings) -> Result<Self> {
        // Single steps would tempt `auto` to tiles, which cannot take the long ones.
        let wants_tree = settings.backend == Backend::Auto && Backend::HashLife.supports(pattern);
        let settings = settings.clone().with_backend(if wants_tree { Backend::HashLife } else { settings.backend });
        let (simulation, origin, base) = (Simulation::new(pattern, &settings)?, pattern.clone(), pattern.clone());
        Ok(Self {
            simulation,
            origin,
            base,
            seen: Map::default(),
            stride: FIRST_STRIDE,
            steps: 0,
            age: 0,
            memory: settings.memory(),
        })
    }

    pub fn generation(&self) -> &BigUint {
        self.simulation.generation()
    }

    /// Looks at one more generation.
    pub fn step(&mut self, limits: &Limits) -> Result<Option<Cycle>> {
        let likeness = self.likeness()?;
        if let Some(&earlier) = self.seen.get(&likeness) {
            let (now, base) = (self.simulation.pattern()?, self.base.clone());
            let then = self.after(&base, earlier, limits)?;
            if self.shift(&then, &now)?.is_some() {
                return self.refine(then, self.age - earlier, limits).map(Some);
            }
            self.simulation.load(&now)?;
        }
        if self.steps == 2 * self.stride {
            self.seen.clear();
            (self.base, self.stride, self.steps, self.age) = (self.simulation.pattern()?, 2 * self.stride, 0, 0);
        }
        if self.steps < self.stride {
            check_memory(3 * self.seen.allocation_size(), self.memory)?;
            self.seen.insert(likeness, self.age);
        }
        self.steps += 1;
        let generations = if self.steps < self.stride { 1 } else { self.stride };
        self.age += generations;
        self.simulation.advance(generations, limits).map(|()| None)
    }

    fn likeness(&mut self) -> Result<Likeness> {
        let fingerprint = self.simulation.fingerprint()?;
        let place = |axis: usize| {
            fingerprint.bounding_box.as_ref().filter(|_| self.is_bounded(axis)).map(|bounds| bounds.min[axis].clone())
        };
        Ok((fingerprint.shape, self.origin.rule().alternates() && self.generation().bit(0), [place(0), place(1)]))
    }

    fn is_bounded(&self, axis: usize) -> bool {
        self.origin.grid().is_some_and(|grid| [grid.width(), grid.height()][axis] != 0)
    }

    fn after(&mut self, pattern: &Pattern, generations: impl Into<BigUint>, limits: &Limits) -> Result<Pattern> {
        self.simulation.load(pattern)?;
        self.simulation.advance(generations, limits)?;
        self.simulation.pattern()
    }

    /// The move that turns one state into the other, cell for cell.
    fn shift(&self, from: &Pattern, to: &Pattern) -> Result<Option<[BigInt; 2]>> {
        let same_background = from.background_is_alive() == to.background_is_alive();
        let by =
            shift_between(from, to)?.filter(|by| (0..2).all(|axis| !self.is_bounded(axis) || by[axis] == BigInt::ZERO));
        Ok(by.filter(|_| same_background || from.is_empty()))
    }

    fn repeat(&mut self, pattern: &Pattern, period: u64, limits: &Limits) -> Result<Option<[BigInt; 2]>> {
        let later = self.after(pattern, period, limits)?;
        self.shift(pattern, &later)
    }

    /// From a state and a multiple of its period, finds the period and where it first holds.
    fn refine(&mut self, state: Pattern, multiple: u64, limits: &Limits) -> Result<Cycle> {
        let mut period = multiple;
        for prime in prime_factors(multiple) {
            if self.repeat(&state, period / prime, limits)?.is_some() {
                period /= prime;
            }
        }
        let mut early = self.origin.clone();
        if let Some(displacement) = self.repeat(&early, period, limits)? {
            return Ok(Cycle { first: early, period, displacement });
        }
        let displacement = self.repeat(&state, period, limits)?.expect("the period was confirmed on this state");
        let mut first = state;
        while first.generation() - early.generation() > BigUint::from(1u8) {
            let middle = self.after(&early, (first.generation() - early.generation()) / 2u8, limits)?;
            if self.repeat(&middle, period, limits)?.is_some() { first = middle } else { early = middle }
        }
        Ok(Cycle { first, period, displacement })
    }

    /// The least time after which the cycle is itself again in any orientation. It divides the
    /// period, and no symmetry of a square takes more than four times to undo itself.
    pub fn modulus(&mut self, cycle: &Cycle, limits: &Limits) -> Result<u64> {
        for time in [4, 2].into_iter().filter(|&part| cycle.period.is_multiple_of(part)).map(|part| cycle.period / part)
        {
            let later = self.after(&cycle.first, time, limits)?;
            if later.population() == cycle.first.population() {
                for turn in crate::geometry::Orientation::all() {
                    limits.check()?;
                    if shift_between(&cycle.first, &later.oriented(turn)?)?.is_some() {
                        return Ok(time);
                    }
                }
            }
        }
        Ok(cycle.period)
    }
}

fn shift_between(from: &Pattern, to: &Pattern) -> Result<Option<[BigInt; 2]>> {
    let size = |bounds: &Rect| (bounds.width(), bounds.height());
    match (from.bounding_box(), to.bounding_box()) {
        (Some(a), Some(b)) if size(&a) == size(&b) => {
            let by = [0, 1].map(|axis| &b.min[axis] - &a.min[axis]);
            Ok(from.clone().with_grid(None)?.shifted(by[0].clone(), by[1].clone())?.same_cells(to).then_some(by))
        }
        (a, b) => Ok((a.is_none() && b.is_none()).then(Default::default)),
    }
}

/// With repeats.
fn prime_factors(mut number: u64) -> Vec<u64> {
    let (mut factors, mut divisor) = (Vec::new(), 2);
    while divisor <= number / divisor {
        if number.is_multiple_of(divisor) {
            factors.push(divisor);
            number /= divisor;
        } else {
            divisor += 1;
        }
    }
    factors.extend(Some(number).filter(|&rest| rest > 1));
    factors
}
