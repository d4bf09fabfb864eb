//! Running one pattern on several backends, and checking that they hold the same cells.

use crate::allowance::Allowance;
use crate::collections::Set;
use crate::engine::{Backend, Settings, Simulation};
use crate::error::{Error, Result, early_stop};
use crate::geometry::Rect;
use crate::limits::{Limits, check_generation};
use crate::pattern::overlay::Overlay;
use crate::pattern::{Pattern, Summary};
use crate::platform::clock::Instant;
use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;
use serde::{Serialize, Serializer};
use serde_with::{DisplayFromStr, serde_as};
use std::cmp::Reverse;
use std::time::Duration;

/// The time limit for rerunning a backend to a generation that it has already passed: this many budgets, and at least
/// `LEAST_TIME_PER_RERUN`. A shorter run can take longer, since HashLife's time depends on the binary digits of the
/// number of generations.
const BUDGETS_PER_RERUN: u32 = 10;
const LEAST_TIME_PER_RERUN: Duration = Duration::from_secs(1);

/// A check of the backends against each other. A backend that runs out of time is checked at the generation that it
/// reached.
///
/// ```
/// use life::analysis::Comparison;
///
/// let acorn = "bo$3bo$2o2b3o!".parse()?;
/// let report = Comparison::new(500u32).run(&acorn, &Default::default(), &Default::default())?;
/// assert_eq!(report.agree(), Some(true));
/// # Ok::<(), life::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Comparison {
    generations: BigUint,
    backends: Vec<Backend>,
    budget: Duration,
    window: Option<Rect>,
}

/// What a [`Comparison`] found.
#[derive(Debug)]
#[non_exhaustive]
pub struct ComparisonReport {
    /// The generation that was asked for.
    pub target: BigUint,
    /// The backends that ran, in order.
    pub runs: Vec<BackendRun>,
    /// The backends that could not run the pattern.
    pub skipped: Vec<SkippedBackend>,
    /// The first difference that was found. It is a fault in this library.
    pub difference: Option<Difference>,
}

/// The result of running one backend.
#[serde_as]
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct BackendRun {
    /// The backend that this entry describes.
    pub backend: Backend,
    /// A summary of the pattern at the generation where the backend stopped.
    #[serde(flatten)]
    pub summary: Summary,
    /// Whether the backend reached the target generation.
    pub complete: bool,
    /// How long the run took.
    #[serde(rename = "seconds")]
    #[serde_as(as = "serde_with::DurationSecondsWithFrac<f64>")]
    pub time: Duration,
    /// The mean speed of the run.
    #[serde(serialize_with = "as_float")]
    pub generations_per_second: BigUint,
    /// The generation where the backend stopped, if its cells were compared with another backend's there.
    #[serde_as(as = "Option<DisplayFromStr>")]
    pub checked_generation: Option<BigUint>,
}

fn as_float<S: Serializer>(number: &BigUint, serializer: S) -> Result<S::Ok, S::Error> {
    number.to_f64().serialize(serializer)
}

/// A backend that could not run the pattern.
#[serde_as]
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct SkippedBackend {
    /// The backend that this entry describes.
    pub backend: Backend,
    /// The error that kept the backend from running.
    #[serde(rename = "skipped")]
    #[serde_as(as = "DisplayFromStr")]
    pub reason: Error,
}

/// A generation and a cell at which two backends disagree.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Difference {
    /// The two backends that disagree.
    pub backends: [Backend; 2],
    /// The earliest generation at which the backends are known to differ.
    pub generation: BigUint,
    /// Whether the backends are known to agree in the generation before. False if the time ran out before the first
    /// difference was found.
    pub is_first: bool,
    /// The first cell, in reading order, in which the two backends differ.
    pub cell: (BigInt, BigInt),
}

impl ComparisonReport {
    /// Returns whether the backends agree, or `None` if nothing was compared.
    pub fn agree(&self) -> Option<bool> {
        let has_compared = self.runs.iter().any(|run| run.checked_generation.is_some());
        has_compared.then_some(self.difference.is_none())
    }

    /// Whether some backend reached the target.
    pub fn is_complete(&self) -> bool {
        self.runs.iter().any(|run| run.complete)
    }
}

/// The state in which one backend ended its run.
struct Finish {
    backend: Backend,
    pattern: Pattern,
    time: Duration,
    is_complete: bool,
    is_checked: bool,
}

/// A function that reruns a backend from the start to a generation. Returns `None` if a limit stops it first.
type Rerun<'a> = dyn Fn(Backend, &BigUint) -> Option<Pattern> + 'a;

impl Comparison {
    /// The time that each backend gets by default: enough for the slowest to show its pace.
    pub const DEFAULT_BUDGET: Duration = Duration::from_secs(3);

    /// Creates a comparison that advances by `generations` on every backend that applies, with three seconds for each.
    pub fn new(generations: impl Into<BigUint>) -> Self {
        Self { generations: generations.into(), backends: Vec::new(), budget: Self::DEFAULT_BUDGET, window: None }
    }

    /// Runs only these backends. An empty list means all that apply.
    #[must_use]
    pub fn with_backends(self, backends: impl IntoIterator<Item = Backend>) -> Self {
        Self { backends: backends.into_iter().collect(), ..self }
    }

    /// Sets the time that each backend gets.
    #[must_use]
    pub fn with_budget(self, budget: Duration) -> Self {
        Self { budget, ..self }
    }

    /// Limits the summaries in the report to this window. All cells are still compared.
    #[must_use]
    pub fn with_window(self, window: Rect) -> Self {
        Self { window: Some(window), ..self }
    }

    /// Runs the backends one after another. The backend of the settings is ignored.
    pub fn run(&self, pattern: &Pattern, settings: &Settings, limits: &Limits) -> Result<ComparisonReport> {
        let pattern = &pattern.as_counted()?;
        let target = pattern.generation() + &self.generations;
        check_generation(&target)?;
        let mut settings = settings.resolved();
        let mut finishes = Vec::new();
        let mut skipped = Vec::new();
        for backend in self.backends_for(pattern) {
            match run_backend(backend, pattern, &target, &settings, &limits.clone().with_timeout(self.budget)) {
                Ok(finish) => {
                    settings = settings.with_memory_less(finish.pattern.tree().bytes());
                    finishes.push(finish);
                }
                Err(reason) => skipped.push(SkippedBackend { backend, reason }),
            }
        }
        let time_per_rerun = self.budget.saturating_mul(BUDGETS_PER_RERUN).max(LEAST_TIME_PER_RERUN);
        let rerun = |backend: Backend, generation: &BigUint| {
            let limits = limits.clone().with_timeout(time_per_rerun);
            let finish = run_backend(backend, pattern, generation, &settings, &limits).ok()?;
            finish.is_complete.then_some(finish.pattern)
        };
        let difference = cross_check(&mut finishes, pattern.generation(), &rerun)?;
        let runs = finishes.iter().map(|finish| self.describe(finish, pattern.generation())).collect::<Result<_>>()?;
        Ok(ComparisonReport { target, runs, skipped, difference })
    }

    /// Returns the chosen backends without duplicates, or all that support the pattern if none were chosen.
    fn backends_for(&self, pattern: &Pattern) -> Vec<Backend> {
        if self.backends.is_empty() {
            return Backend::all().filter(|backend| backend.supports(pattern)).collect();
        }
        let mut seen = Set::default();
        self.backends.iter().copied().filter(|&backend| seen.insert(backend)).collect()
    }

    fn describe(&self, finish: &Finish, start: &BigUint) -> Result<BackendRun> {
        let generation = finish.pattern.generation();
        let advanced = generation - start;
        Ok(BackendRun {
            backend: finish.backend,
            summary: finish.pattern.within(self.window.as_ref(), &Allowance::unlimited())?.summary(),
            complete: finish.is_complete,
            time: finish.time,
            generations_per_second: advanced * Duration::from_secs(1).as_nanos() / finish.time.as_nanos().max(1),
            checked_generation: finish.is_checked.then(|| generation.clone()),
        })
    }
}

/// Runs one backend until it reaches `target` or a limit.
fn run_backend(
    backend: Backend,
    start: &Pattern,
    target: &BigUint,
    settings: &Settings,
    limits: &Limits,
) -> Result<Finish> {
    let began = Instant::now();
    let mut simulation = Simulation::new(start, &settings.clone().with_backend(backend))?;
    early_stop(simulation.advance_to(target, &limits.for_part(0.0..1.0, Some(backend.name()))))?;
    let time = began.elapsed();
    let is_complete = simulation.generation() == target;
    Ok(Finish { backend, time, pattern: simulation.pattern()?, is_complete, is_checked: false })
}

/// Compares each backend's result with that of the leader, which is the quickest of those that got furthest. The leader
/// is rerun to match a backend that stopped earlier. Returns the first difference found.
fn cross_check(finishes: &mut [Finish], start: &BigUint, rerun: &Rerun<'_>) -> Result<Option<Difference>> {
    let rank = |&number: &usize| (Reverse(finishes[number].pattern.generation()), finishes[number].time);
    let Some(leader) = (0..finishes.len()).min_by_key(rank) else {
        return Ok(None);
    };
    for number in (0..finishes.len()).filter(|&number| number != leader) {
        let pattern = finishes[number].pattern.clone();
        let is_level_with_leader = pattern.generation() == finishes[leader].pattern.generation();
        let has_advanced = pattern.generation() > start;
        let reference = if is_level_with_leader && (has_advanced || finishes[number].is_complete) {
            Some(finishes[leader].pattern.clone())
        } else if has_advanced {
            rerun(finishes[leader].backend, pattern.generation())
        } else {
            None
        };
        let Some(reference) = reference else {
            continue;
        };
        finishes[number].is_checked = true;
        finishes[leader].is_checked |= is_level_with_leader;
        if !pattern.same_cells(&reference) {
            let backends = [finishes[number].backend, finishes[leader].backend];
            return trace_difference(backends, [pattern, reference], start.clone(), rerun).map(Some);
        }
    }
    Ok(None)
}

/// Bisects between a generation at which two backends `agree`, and their `differing` states at a later one.
fn trace_difference(
    backends: [Backend; 2],
    mut differing: [Pattern; 2],
    mut agree: BigUint,
    rerun: &Rerun<'_>,
) -> Result<Difference> {
    while *differing[0].generation() > &agree + 1u8 {
        let middle = (differing[0].generation() + &agree) / 2u8;
        match backends.map(|backend| rerun(backend, &middle)) {
            [Some(a), Some(b)] if a.same_cells(&b) => agree = middle,
            [Some(a), Some(b)] => differing = [a, b],
            _ => break,
        }
    }
    let generation = differing[0].generation().clone();
    let cell =
        first_cell(&differing[0].counting_marks().combined(&differing[1], Overlay::Xor, &Allowance::default())?)?
            .expect("the patterns differ");
    Ok(Difference { backends, is_first: generation <= agree + 1u8, generation, cell })
}

/// Returns the first live cell of a pattern in reading order, however far it is from the origin.
fn first_cell(pattern: &Pattern) -> Result<Option<(BigInt, BigInt)>> {
    let Some(mut top_row) = pattern.bounding_box() else {
        return Ok(None);
    };
    top_row.max[1] = top_row.min[1].clone();
    Ok(pattern.cropped(&top_row)?.bounding_box().map(|cells| cells.min.into()))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Simulates a faulty backend: returns a block, plus two stray cells for `Tiles` from generation 37 on.
    fn faulty(backend: Backend, generation: &BigUint) -> Option<Pattern> {
        let is_wrong = backend == Backend::Tiles && *generation >= 37u8.into();
        let strays = [(9, -4), (7, 5)].into_iter().filter(|_| is_wrong);
        let cells = [(0, 0), (1, 0), (0, 1), (1, 1)].into_iter().chain(strays);
        Pattern::from_cells(cells).unwrap().with_generation(generation.clone()).ok()
    }

    fn finish(backend: Backend, generation: u32) -> Finish {
        let pattern = faulty(backend, &generation.into()).unwrap();
        Finish { backend, pattern, time: Duration::ZERO, is_complete: generation == 1000, is_checked: false }
    }

    #[test]
    fn a_difference_is_traced_to_its_first_generation_and_a_cell() {
        let mut finishes = [finish(Backend::Tiles, 100), finish(Backend::HashLife, 1000)];
        let expected = Difference {
            backends: [Backend::Tiles, Backend::HashLife],
            generation: 37u8.into(),
            is_first: true,
            cell: (9.into(), (-4).into()),
        };
        assert_eq!(cross_check(&mut finishes, &BigUint::ZERO, &faulty).unwrap(), Some(expected));
    }

    #[test]
    fn backends_that_never_left_the_start_have_not_been_checked() {
        let mut finishes = [finish(Backend::Tiles, 0), finish(Backend::HashLife, 0)];
        assert_eq!(cross_check(&mut finishes, &BigUint::ZERO, &faulty).unwrap(), None);
        assert!(finishes.iter().all(|finish| !finish.is_checked));
    }
}
