use crate::exit::{Exit, Failure, Outcome, early_stop, say};
use crate::options::{PATTERN_HELP, PatternOptions, Resources, Timeout};
use crate::printer::Style;
use crate::progress::{self, Bar};
use crate::report::{self, BOX_COLUMNS, Measures, Report, abridged, grouped};
use crate::source::{Loaded, Sources};
use crate::{signals, values};
use life::{Backend, BigUint, Limits, Pattern, Rect, Simulation};
use num_traits::ToPrimitive;
use serde_json::Value;
use std::path::PathBuf;
use std::time::{Duration, Instant};

/// Run a pattern on several backends, and check that they hold the same cells
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  life compare gosper --gens 1e9 --budget 1s
  life compare random:100x100 --edges klein --gens 500 --backends sparse,tiles")]
pub struct Compare {
    #[arg(value_name = "PATTERN", help = PATTERN_HELP)]
    source: PathBuf,
    /// Advance this many generations
    #[arg(long, value_name = "N", value_parser = values::count, allow_negative_numbers = true)]
    gens: BigUint,
    /// The backends, with commas between [default: all that apply]
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    backends: Vec<Backend>,
    /// The time that each backend gets; one that runs out is checked where it stands
    #[arg(long, value_name = "TIME", default_value = "3s", value_parser = values::duration)]
    budget: Duration,
    #[command(flatten)]
    pattern: PatternOptions,
    #[command(flatten)]
    resources: Resources,
    #[command(flatten)]
    timeout: Timeout,
    #[command(flatten)]
    style: Style,
}

/// How far one backend came.
struct Finish {
    backend: Backend,
    pattern: Pattern,
    taken: Duration,
    is_checked: bool,
}

/// Advances the loaded pattern on a backend to a generation, unless a limit stops it.
type Rerun<'a> = dyn FnMut(Backend, &BigUint) -> Option<Pattern> + 'a;

impl Compare {
    pub fn execute(self) -> Outcome {
        let loaded = Sources::load_one(&self.source, &self.pattern, &self.resources.memory)?;
        let (start, limits) = (loaded.document.pattern(), self.timeout.start());
        let target = start.clone().with_generation(start.generation() + &self.gens)?.generation().clone();
        let mut backends: Vec<Backend> = Vec::new();
        let applicable = Backend::all().filter(|backend| self.backends.is_empty() && backend.supports(start));
        self.backends
            .iter()
            .copied()
            .chain(applicable)
            .for_each(|backend| backends.extend(Some(backend).filter(|new| !backends.contains(new))));

        let (mut finishes, mut skipped) = (Vec::new(), Vec::new());
        for backend in backends {
            match self.run(backend, start, &target, &limits.clone().with_timeout(self.budget)) {
                Ok(finish) => finishes.push(finish),
                Err(usage @ Failure::Usage(_)) => return Err(usage),
                Err(failure) => skipped.push((backend, failure.message())),
            }
        }
        let mut rerun = |backend: Backend, generation: &BigUint| {
            let finish = self.run(
                backend,
                start,
                generation,
                &limits.clone().with_timeout(self.budget.saturating_mul(10).max(Duration::from_secs(1))),
            );
            finish.ok().map(|finish| finish.pattern).filter(|pattern| pattern.generation() == generation)
        };
        let difference = check(&mut finishes, start, &mut rerun)?;
        progress::clear();

        let agree = finishes.iter().any(|finish| finish.is_checked).then_some(difference.is_none());
        let columns = format!(
            "pattern rule backend generation population complete seconds {BOX_COLUMNS} generations_per_second checked_generation skipped"
        );
        let columns: String =
            columns.split(' ').map(|column| format!("backends.{column} ")).chain(["agree".into()]).collect();
        self.style
            .printer(&columns)
            .with_a_row_for_each("backends")
            .print(&self.report(&loaded, &finishes, &skipped, agree)?)?;
        Ok(match (difference, signals::received()) {
            (Some(difference), _) => {
                say("error", difference);
                Exit::Difference
            }
            (_, Some(number)) => Exit::Signal(number),
            _ if finishes.iter().any(|finish| *finish.pattern.generation() == target) => Exit::Complete,
            _ if finishes.is_empty() => Exit::Limit,
            _ => {
                say(
                    "note",
                    format_args!("no backend reached generation {}; --budget allows more time", abridged(&target)),
                );
                Exit::Limit
            }
        })
    }

    fn run(&self, backend: Backend, start: &Pattern, target: &BigUint, limits: &Limits) -> Outcome<Finish> {
        progress::clear();
        let (settings, began) = (self.resources.settings()?.with_backend(backend), Instant::now());
        let mut simulation = Simulation::new(start, &settings)?;
        early_stop(
            simulation
                .advance_to(target, &Bar::new(&format!("{backend}: generation")).watching(limits.clone(), [0.0, 1.0])),
        )?;
        Ok(Finish { backend, taken: began.elapsed(), pattern: simulation.pattern()?, is_checked: false })
    }

    fn report(
        &self,
        loaded: &Loaded,
        finishes: &[Finish],
        skipped: &[(Backend, String)],
        agree: Option<bool>,
    ) -> Outcome<Report> {
        let (mut rows, mut objects, start) = (Vec::new(), Vec::new(), loaded.document.pattern());
        for Finish { backend, pattern, taken, is_checked } in finishes {
            let (measures, done) =
                (Measures::of(&self.pattern.windowed(pattern.clone())?), pattern.generation() - start.generation());
            let speed = &done * 1_000_000_000u32 / taken.as_nanos().max(1);
            let mut object = Report::on(loaded);
            object
                .key("backend", backend.to_string())
                .measures(&measures, pattern)
                .key("complete", done == self.gens)
                .key("seconds", report::seconds(*taken));
            object
                .key("generations_per_second", speed.to_f64())
                .key("checked_generation", is_checked.then(|| pattern.generation().to_string()));
            objects.push(Value::from(object.json));
            let checked = if *is_checked { "yes" } else { "no" };
            rows.push(
                [
                    backend.to_string(),
                    abridged(&measures.generation),
                    abridged(&measures.population),
                    report::time(*taken),
                    abridged(speed),
                    checked.into(),
                ]
                .into(),
            );
        }
        let mut report = Report { lines: Report::on(loaded).lines, ..Report::default() };
        report.table(&["backend", "generation", "population", "time", "generations/s", "checked"], rows).line("", "");
        for (backend, reason) in skipped {
            report.line("skipped", format_args!("{backend}: {reason}"));
            objects.push(
                Report::on(loaded).key("backend", backend.to_string()).key("skipped", &**reason).json.clone().into(),
            );
        }
        let verdict = agree.map_or("nothing was compared", |agree| {
            if agree { "the backends agree, cell for cell" } else { "the backends DIFFER" }
        });
        report.line("result", verdict).key("agree", agree).key("backends", objects);
        Ok(report)
    }
}

/// Checks each finish against the quickest one that came at least as far, and describes the first
/// difference that it finds.
fn check(finishes: &mut [Finish], start: &Pattern, rerun: &mut Rerun<'_>) -> Outcome<Option<String>> {
    let Some(best) = (0..finishes.len())
        .min_by_key(|&at| (std::cmp::Reverse(finishes[at].pattern.generation()), finishes[at].taken))
    else {
        return Ok(None);
    };
    for at in (0..finishes.len()).filter(|&at| at != best) {
        let (ours, theirs) = (&finishes[at], &finishes[best]);
        let (generation, backends) = (ours.pattern.generation(), [ours.backend, theirs.backend]);
        let is_level = generation == theirs.pattern.generation();
        let reference = match is_level {
            true => Some(theirs.pattern.clone()),
            false if generation == start.generation() => None,
            false => rerun(theirs.backend, generation),
        };
        let Some(reference) = reference else {
            continue;
        };
        let pair = [ours.pattern.clone(), reference];
        (finishes[at].is_checked, finishes[best].is_checked) = (true, finishes[best].is_checked || is_level);
        if !pair[0].same_cells(&pair[1]) {
            return first_difference(backends, pair, start.generation().clone(), rerun).map(Some);
        }
    }
    Ok(None)
}

fn first_difference(
    backends: [Backend; 2],
    mut differing: [Pattern; 2],
    mut agreed: BigUint,
    rerun: &mut Rerun<'_>,
) -> Outcome<String> {
    while *differing[0].generation() > &agreed + 1u8 {
        let middle = (differing[0].generation() + &agreed) / 2u8;
        match backends.map(|backend| rerun(backend, &middle)) {
            [Some(a), Some(b)] if a.same_cells(&b) => agreed = middle,
            [Some(a), Some(b)] => differing = [a, b],
            _ => break,
        }
    }
    let cells = differing[0].xor(&differing[1])?;
    let top_row = cells
        .bounding_box()
        .and_then(|bounds| Rect::new(bounds.x_min().clone(), bounds.y_min().clone(), bounds.width(), 1u8));
    let cell = top_row
        .map(|row| cells.cropped(&row))
        .transpose()?
        .and_then(|row| row.bounding_box())
        .expect("the patterns differ");
    let ([a, b], generation) = (backends, differing[0].generation());
    let first = if *generation > agreed + 1u8 { "by" } else { "first at" };
    Ok(format!(
        "{a} and {b} differ {first} generation {}, in the cell ({}, {})",
        grouped(generation),
        cell.x_min(),
        cell.y_min()
    ))
}

#[test]
fn a_difference_is_traced_to_its_first_generation_and_a_cell() {
    let block: Pattern = "2o$2o!".parse().unwrap();
    let mut rerun = |backend: Backend, generation: &BigUint| {
        let is_faulty = backend == Backend::Tiles && *generation >= 37u8.into();
        let strays = Pattern::from_cells([(9, -4), (7, 5)].into_iter().filter(|_| is_faulty)).unwrap();
        block.union(&strays).unwrap().with_generation(generation.clone()).ok()
    };
    let mut finishes = [(Backend::Tiles, 100u32), (Backend::HashLife, 1000)].map(|(backend, generation)| Finish {
        backend,
        pattern: rerun(backend, &generation.into()).unwrap(),
        taken: Duration::ZERO,
        is_checked: false,
    });
    let difference = check(&mut finishes, &block, &mut rerun).unwrap();
    assert_eq!(difference.unwrap(), "tiles and hashlife differ first at generation 37, in the cell (9, -4)");
}
