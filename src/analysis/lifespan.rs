//! The generation from which a pattern is just its final objects.

use super::ash::{Ash, QuietSpan};
use crate::collections::Set;
use crate::engine::{Settings, Simulation, Stepper, stepper};
use crate::error::Result;
use crate::geometry::Point;
use crate::limits::Limits;
use crate::pattern::Pattern;

/// Most patterns are proved to have settled within this many generations of doing so.
const FIRST_REPLAY_LENGTH: u64 = 256;

/// One more than the last generation at which the pattern differs from its ash run backwards.
///
/// Objects that are run backwards can pass through each other, so the two can agree and then differ
/// again. That rules out bisection: this replays ever longer stretches, going back from the end.
pub(super) fn lifespan(
    pattern: &Pattern,
    ash: &Ash,
    quiet_spans: &[QuietSpan],
    settings: &Settings,
    limits: &Limits,
) -> Result<u64> {
    /// A cell in a set that may be half empty.
    const BYTES_PER_CELL: usize = 40;
    let settings = settings.pooled();
    let mut claim = settings.claim();
    claim.raise_to(ash.cells_at(ash.generation).count() * BYTES_PER_CELL)?;
    let mut simulation = Simulation::new(pattern, &settings)?;
    let mut stepper = stepper(pattern.rule(), None, &settings)?;
    let mut end = ash.generation;
    let mut length = FIRST_REPLAY_LENGTH;
    while end > 0 {
        let start = end.saturating_sub(length);
        simulation.load(pattern)?;
        simulation.advance(start, limits)?;
        stepper.load(&simulation.pattern()?)?;
        let mut last_mismatch = None;
        for generation in start..end {
            limits.check()?;
            if !equals_ash(&*stepper, ash, generation) {
                last_mismatch = Some(generation);
            }
            stepper.advance(1, limits)?;
        }
        if let Some(generation) = last_mismatch {
            return Ok(generation + 1);
        }
        // Through a quiet span on the final courses the two agree, however long it is.
        let covers_start = |span: &&QuietSpan| (span.ash.generation..=span.until).contains(&start);
        if let Some(span) = quiet_spans.iter().filter(covers_start).find(|span| span.ash.has_courses_of(ash)) {
            end = span.ash.generation;
            length = FIRST_REPLAY_LENGTH;
        } else {
            end = start;
            length *= 2;
        }
    }
    Ok(0)
}

fn equals_ash(stepper: &dyn Stepper, ash: &Ash, generation: u64) -> bool {
    let population = stepper.population() as usize;
    // The quick tests come first. The ash lists a cell twice where objects overlap, which takes two velocities.
    ash.cells_at(generation).count() >= population
        && ash.cells_at(generation).all(|(cell, state)| stepper.state(cell) == state)
        && (!ash.flies_apart() || ash.cells_at(generation).collect::<Set<(Point, u8)>>().len() == population)
}
