//! The generation from which a pattern is just its final objects.

use super::ash::{Ash, Lull};
use crate::engine::tiles::Field;
use crate::engine::{Settings, Simulation};
use crate::error::Result;
use crate::geometry::Point;
use crate::limits::Limits;
use crate::pattern::Pattern;

const FIRST_STRETCH: u64 = 256;

/// One more than the last generation at which the pattern differs from its ash run backwards.
///
/// Objects that are run backwards can pass through each other, so the two can agree and then differ
/// again. That rules out bisection: this replays ever longer stretches from the end.
pub(super) fn lifespan(
    pattern: &Pattern,
    ash: &Ash,
    lulls: &[Lull],
    settings: &Settings,
    limits: &Limits,
) -> Result<u64> {
    let settings = settings.clone().with_memory(settings.memory() / 4);
    let mut simulation = Simulation::new(pattern, &settings)?;
    let mut field = Field::new(pattern.rule(), None, settings.simd, settings.memory())?;
    let (mut end, mut length) = (ash.generation, FIRST_STRETCH);
    while end > 0 {
        let start = end.saturating_sub(length);
        simulation.load(pattern)?;
        simulation.advance(start, limits)?;
        field.load(&simulation.pattern()?)?;
        let mut last_mismatch = None;
        for generation in start..end {
            limits.check()?;
            if !holds_exactly(&field, || ash.cells_at(generation, |_| true)) {
                last_mismatch = Some(generation);
            }
            field.visit(1)?;
        }
        if let Some(generation) = last_mismatch {
            return Ok(generation + 1);
        }
        // Through a lull on the final courses the two agree, however long it is.
        let lull = lulls
            .iter()
            .find(|lull| (lull.ash.generation..=lull.until).contains(&start) && lull.ash.has_courses_of(ash));
        (end, length) = lull.map_or((start, 2 * length), |lull| (lull.ash.generation, FIRST_STRETCH));
    }
    Ok(0)
}

/// The cells may hold repeats, where objects overlap.
fn holds_exactly<I: Iterator<Item = Point>>(field: &Field, cells: impl Fn() -> I) -> bool {
    if (cells().count() as u64) < field.population() || !cells().all(|cell| field.contains(cell)) {
        return false;
    }
    cells().collect::<crate::collections::Set<Point>>().len() as u64 == field.population()
}
