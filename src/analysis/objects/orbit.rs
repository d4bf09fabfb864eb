//! Orbits: the phases and displacement of a periodic group of cells. Lists of cells are in reading order.

use crate::engine::{Settings, Stepper, stepper};
use crate::error::{Result, Stop};
use crate::format::apgcode::body;
use crate::geometry::{Area, CellList, Orientation, Point, minus, plus};
use crate::limits::Limits;
use crate::memory::{Capped, Claim};
use crate::pattern::Pattern;
use crate::rule::Rule;
use num_bigint::BigUint;
use num_integer::Integer;
use std::sync::{Arc, OnceLock};

/// Every cluster gets at least this long to return to itself, which covers the common oscillators. A
/// longer period shows only once the window has grown to it.
pub(crate) const PERIODS_ALWAYS_TRIED: u64 = 64;

/// Returns whether a population has grown from `first` to `now` by more than that of any known oscillator or ship does.
pub(crate) fn has_outgrown_any_cycle(first: &BigUint, now: &BigUint) -> bool {
    const MOST_GROWTH: u32 = 16;
    /// The cells that a pattern may gain on top of `MOST_GROWTH`, since a small one can grow by a larger factor.
    const FEW_CELLS: u32 = 4096;
    *now > first * MOST_GROWTH + FEW_CELLS
}

/// The cells of a pattern in successive generations.
pub(crate) type Phases = Capped<Vec<CellList>>;

/// One period of a still life, an oscillator or a ship.
pub(crate) struct Orbit {
    /// The cells in each generation of the period.
    pub phases: Phases,
    /// How far the cells move in one period.
    pub displacement: Point,
}

impl Orbit {
    pub fn period(&self) -> u64 {
        self.phases.len() as u64
    }

    pub fn moves(&self) -> bool {
        self.displacement != [0, 0]
    }

    /// Returns how far the cells move in a number of periods.
    pub fn displacement_after(&self, periods: i64) -> Point {
        self.displacement.map(|distance| distance * periods)
    }

    /// Returns the phase that the cells are in after `generations`, which may be negative, without its displacement.
    pub fn phase_after(&self, generations: i64) -> &CellList {
        &self.phases[generations.rem_euclid(self.period() as i64) as usize]
    }

    /// Returns the cells and their states after `generations`, which may be negative.
    pub fn cells_after(&self, generations: i64) -> impl Iterator<Item = (Point, u8)> {
        let offset = self.displacement_after(generations.div_euclid(self.period() as i64));
        self.phase_after(generations).iter().map(move |(cell, state)| (plus(cell, offset), state))
    }

    pub fn velocity(&self) -> Velocity {
        let [dx, dy] = self.displacement;
        let period = self.period() as i64;
        let divisor = dx.gcd(&dy).gcd(&period);
        Velocity { displacement: [dx / divisor, dy / divisor], generations: period / divisor }
    }
}

/// Lists the cells of a pattern near the origin in `count` generations, starting with its own.
pub(crate) fn first_phases(pattern: &Pattern, count: u64, settings: &Settings, limits: &Limits) -> Result<Phases> {
    let settings = settings.pooled();
    let mut stepper = stepper(pattern.rule(), None, &settings)?;
    stepper.load(&pattern.without_grid())?;
    Ok(list_phases(&mut *stepper, count, settings.claim(), limits)?)
}

/// Lists the cells that a stepper holds in `count` generations, starting with the present one.
pub(crate) fn list_phases(
    stepper: &mut dyn Stepper,
    count: u64,
    claim: Claim,
    limits: &Limits,
) -> Result<Phases, Stop> {
    let mut phases = Phases::new(claim);
    for phase in 0..count {
        limits.check()?;
        stepper.advance(phase.min(1), limits)?;
        phases.push_owning(CellList::bytes_for(stepper.population() as usize), || stepper.cells())?;
    }
    Ok(phases)
}

/// A displacement per number of generations, in lowest terms so that equal velocities compare equal.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Velocity {
    displacement: Point,
    generations: i64,
}

/// What is known of a cluster that is periodic when it runs alone. The anchor of its first cell is (0, 0).
pub(crate) struct PeriodicCluster {
    pub orbit: Orbit,
    /// The box of all the cluster's cells from the start of a period to its end.
    pub swept_area: Area,
    /// The apgcodes of the objects that the cluster splits into.
    pub objects: Vec<Arc<str>>,
    /// The cluster's parts, each with its anchor, or nothing if it is a single object. A part may split further.
    pub parts: Vec<(Point, Arc<Self>)>,
    /// The result of [`turn_from_apgcode`](Self::turn_from_apgcode), once it has been asked for.
    pub turn: OnceLock<Option<(Orientation, u64)>>,
}

impl PeriodicCluster {
    /// Returns the orientation and the phase that make a single object from the cells of its apgcode. Returns `None` if the
    /// code encodes no cells, or on a triangular grid.
    pub fn turn_from_apgcode(&self, rule: &Rule) -> Option<(Orientation, u64)> {
        *self.turn.get_or_init(|| {
            let (_, encoded) = self.objects[0].strip_prefix('x')?.split_once('_').filter(|_| !rule.is_triangular())?;
            let (period, turns) = (self.orbit.period(), rule.symmetries().into_iter());
            turns.flat_map(|turn| (0..period).map(move |phase| (turn, phase))).find(|&(turn, phase)| {
                let before = &self.orbit.phases[((period - phase) % period) as usize];
                body(&before.mapped(|cell| turn.inverse().apply(cell)), rule) == encoded
            })
        })
    }
}

/// Returns the offset that moves `from` onto `to`. Returns `None` if there is none, if the lists are empty, or if the
/// rule is not invariant under that offset.
pub(crate) fn translation(from: &CellList, to: &CellList, rule: &Rule) -> Option<Point> {
    let offset = rule.anchor(minus(*to.cells.first()?, *from.cells.first()?));
    let moved = from.cells.iter().map(|&cell| plus(cell, offset));
    (moved.eq(to.cells.iter().copied()) && from.has_states_of(to)).then_some(offset)
}
