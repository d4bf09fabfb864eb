//! Cells that return to themselves. Lists of cells are in reading order.

use crate::engine::{Settings, Stepper, stepper};
use crate::error::{Result, Stop};
use crate::geometry::{Area, CellList, Point, minus, plus};
use crate::limits::Limits;
use crate::memory::{Capped, Claim};
use crate::pattern::Pattern;
use crate::rule::Rule;
use num_integer::Integer;
use std::sync::Arc;

/// Every cluster gets at least this long to return to itself, which covers the common oscillators. A
/// longer period shows only once the window has grown to it.
pub(crate) const PERIODS_ALWAYS_TRIED: u64 = 64;

/// The cells of a pattern in successive generations.
pub(crate) type Phases = Capped<Vec<CellList>>;

/// Cells that return to themselves, perhaps in another place.
pub(crate) struct Orbit {
    /// The cells in each generation of the period.
    pub phases: Phases,
    /// How far they move in a period.
    pub displacement: Point,
}

impl Orbit {
    pub fn period(&self) -> u64 {
        self.phases.len() as u64
    }

    pub fn moves(&self) -> bool {
        self.displacement != [0, 0]
    }

    /// How far it moves in a number of periods.
    pub fn displacement_after(&self, periods: i64) -> Point {
        self.displacement.map(|distance| distance * periods)
    }

    /// Its cells with their states, any number of generations later, or earlier.
    pub fn cells_after(&self, generations: i64) -> impl Iterator<Item = (Point, u8)> {
        let period = self.period() as i64;
        let offset = self.displacement_after(generations.div_euclid(period));
        let phase = &self.phases[generations.rem_euclid(period) as usize];
        phase.iter().map(move |(cell, state)| (plus(cell, offset), state))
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
    stepper.load(&pattern.off_grid())?;
    Ok(list_phases(&mut *stepper, count, settings.claim(), limits)?)
}

/// Lists the cells that a stepper holds in `count` generations, starting with the present one.
pub(super) fn list_phases(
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

/// In lowest terms, so that equal velocities compare equal.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Velocity {
    displacement: Point,
    generations: i64,
}

/// What is known of a cluster that is periodic when it runs alone. The anchor of its first cell is (0, 0).
pub(crate) struct PeriodicCluster {
    pub orbit: Orbit,
    /// The box of all its cells from the start of a period to the end.
    pub swept_area: Area,
    /// The apgcodes of the objects that it splits into.
    pub objects: Vec<Arc<str>>,
    /// If there are several, its parts, each with its anchor. A part may split further.
    pub parts: Vec<(Point, Arc<Self>)>,
}

/// The move that turns one list of cells into the other, if they are not empty, and the rule is the same after it.
pub(crate) fn translation(from: &CellList, to: &CellList, rule: &Rule) -> Option<Point> {
    let offset = rule.anchor(minus(*to.cells.first()?, *from.cells.first()?));
    let moved = from.cells.iter().map(|&cell| plus(cell, offset));
    (moved.eq(to.cells.iter().copied()) && from.has_states_of(to)).then_some(offset)
}
