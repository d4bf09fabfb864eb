//! Advances patterns, for `advanced`, `advance_all`, `run` and `compare`.

use crate::arguments::{Value, cells_of, count, one_or_many, parsed, path, plain, positive, seconds};
use crate::errors::{Outcome, bad_input, stopped, warn};
use crate::feeding::run_fed;
use crate::keywords::{Keywords, Options};
use crate::pattern::Pattern;
use crate::rect::window;
use crate::results::Fields;
use crate::work::{Work, is_light, on_caller_thread};
use life::analysis::Comparison;
use life::analysis::Condition;
use life::format::Destination;
use life::render::{Axes, PictureFormat};
use life::run::{Run, RunReport, Samples};
use life::{Advanced, Backend, BigUint, Stop, default_memory};
use pyo3::prelude::*;
use pyo3::types::{PyList, PyTuple};
use serde_json::json;
use std::ops::ControlFlow;

pub fn advanced(
    py: Python<'_>,
    start: &life::Pattern,
    generations: BigUint,
    options: Option<&Options<'_>>,
) -> Outcome<Pattern> {
    let work = Work::of(Keywords::new(options))?;
    let in_background = |work: Work, from: life::Pattern| {
        let left = start.generation() + &generations - from.generation();
        work.run(py, move |settings, limits| from.advanced_with(left, settings, limits))
    };
    let advanced = if is_light(start) && !work.wants_gpu {
        let (settings, limits) = (&work.settings, work.brief_limits());
        match py.detach(|| on_caller_thread(|| start.advanced_with(generations.clone(), settings, &limits)))? {
            ended @ Advanced { stop: None | Some(Stop::Memory), .. } => ended,
            begun => in_background(work.after_brief(), begun.pattern)?,
        }
    } else {
        in_background(work, start.clone())?
    };
    match advanced.stop {
        None => Ok(advanced.pattern.into()),
        Some(stop) => Err(stopped(stop, Some(advanced.pattern), None)),
    }
}

/// Advances each of the patterns by a number of generations, on every core, and returns them in a list.
///
/// Given a generator, it begins with the first patterns while the generator makes the rest. The options are those of
/// `Pattern.advanced`, and hold for all patterns together. `progress` counts the patterns. At a limit,
/// `Stopped.result` lists the patterns taken so far, each at the generation that it reached.
#[pyfunction]
#[pyo3(signature = (patterns, generations, **options))]
pub fn advance_all<'py>(
    patterns: &Value<'py>,
    generations: &Value<'py>,
    options: Option<&Options<'py>>,
) -> Outcome<Bound<'py, PyList>> {
    let (py, generations) = (patterns.py(), count(generations)?);

    let (all, stop_in_feeding) =
        run_fed(Work::of(Keywords::new(options))?, patterns, cells_of, move |patterns, settings, limits| {
            life::advance_all(patterns, generations, settings, limits)
        })?;
    let first_stop = all.iter().find_map(|advanced| Some((advanced.stop?, Some(advanced.pattern.clone()))));
    let list = PyList::new(py, all.into_iter().map(|advanced| Pattern::from(advanced.pattern)))?;
    match first_stop.or(stop_in_feeding.map(|stop| (stop, None))) {
        None => Ok(list),
        Some((stop, pattern)) => Err(stopped(stop, pattern, Some(list.into_any().unbind()))),
    }
}

fn plan(
    generations: Option<&Value<'_>>,
    keywords: &mut Keywords<'_, '_>,
    title: &str,
    rule: &life::Rule,
) -> Outcome<Run> {
    let load = |name: &str| {
        let options = life::format::ReadOptions::default().with_rule(rule.clone());
        Ok(life::source::Loader::new(options).load(name)?.document.pattern().clone())
    };
    let mut until = keywords.take("until", |value| match value.cast::<Pattern>() {
        Ok(needle) => Ok(Condition::Contains(needle.get().cells.clone())),
        Err(_) => Condition::parse_with(&plain::<String>(value)?, load),
    })?;
    let mut run = match (generations.map(count).transpose()?, keywords.take("to", count)?) {
        (Some(generations), None) => Run::by(generations),
        (None, Some(generation)) => Run::to(generation),
        (None, None) => Run::waiting_for(
            until.take().ok_or_else(|| bad_input("a run needs a number of generations, to= or until="))?,
        ),
        (Some(_), Some(_)) => return Err(bad_input("give either a number of generations or to=")),
    };
    run = until.into_iter().fold(run, Run::until);
    run = match (keywords.take("every", positive)?, keywords.take("samples", positive)?) {
        (Some(_), Some(_)) => return Err(bad_input("give either every= or samples=")),
        (Some(stride), None) => run.with_samples(Samples::Every(stride)).with_growth_estimate(),
        (None, Some(count)) => run.with_samples(Samples::LogSpaced(count)).with_growth_estimate(),
        (None, None) => run,
    };
    run = keywords.apply(run, "window", window, Run::with_window)?;
    let file = |value: &Value<'_>| Ok(Destination::file(path(value)?)?);
    let interval = keywords.take("checkpoint_every", seconds)?.unwrap_or(Destination::CHECKPOINT_INTERVAL);
    run = keywords.apply(run, "checkpoint", file, |run, file| run.with_checkpoint(file, interval))?;
    let axes = keywords.take("log", |value| Ok(if value.is_truthy()? { Axes::Log } else { Axes::Linear }))?;
    let theme = keywords.take("theme", parsed)?.unwrap_or_default();
    let png_file = |value: &Value<'_>| match PictureFormat::for_path(path(value)?) {
        Some(PictureFormat::Png) => file(value),
        _ => Err(bad_input("a plot needs a name that ends in .png")),
    };
    keywords.apply(run, "plot", png_file, |run, file| run.with_plot(file, title, axes, theme))
}

pub fn run(
    py: Python<'_>,
    start: &Pattern,
    generations: Option<&Value<'_>>,
    options: Option<&Options<'_>>,
) -> Outcome<Py<PyAny>> {
    let (mut keywords, document) = (Keywords::new(options), start.document());
    let title = document.name().or(start.source()).unwrap_or("pattern");
    let mut run = plan(generations, &mut keywords, title, document.pattern().rule())?.keeping_pattern();
    let work = Work::of(keywords)?.saving();
    let (mut report, samples) = work.run(py, move |settings, limits| {
        /// The memory limit needed for each sample. One takes about a kilobyte on its way into Python, and the samples
        /// may use a quarter of the memory.
        const MEMORY_PER_SAMPLE: u64 = 4 << 10;
        let (mut samples, most) =
            (Vec::new(), (settings.given_memory().unwrap_or_else(default_memory) / MEMORY_PER_SAMPLE) as usize);
        let mut report = run.execute_with(document, settings, limits, |sample: &RunReport| {
            if samples.len() >= most && !sample.is_last {
                return ControlFlow::Break(());
            }
            samples.push(sample.summary.clone());
            ControlFlow::Continue(())
        })?;
        if report.stop == Some(Stop::Cancelled) && samples.len() > most {
            report.stop = Some(Stop::Memory);
        }
        Ok((report, samples))
    })?;
    warn(py, &report.warnings)?;
    let (reached, no_fields) = (report.pattern.take(), Fields::new(py));
    let samples = samples.into_iter().map(|sample| no_fields.result("Sample", &sample)).collect::<Outcome<Vec<_>>>()?;
    let fields = Fields::about(py, start)?.with("pattern", reached.clone().map(|cells| start.derived(cells)))?;
    let fields = fields.with("samples", PyTuple::new(py, samples)?)?.with("growth_exponent", report.growth_exponent)?;
    let result = fields.result("Run", &report)?;
    match report.stop {
        None => Ok(result),
        Some(stop) => Err(stopped(stop, reached, Some(result))),
    }
}

pub fn compare(
    py: Python<'_>,
    start: &Pattern,
    generations: BigUint,
    options: Option<&Options<'_>>,
) -> Outcome<Py<PyAny>> {
    let backends = |value: &Value<'_>| one_or_many(value)?.iter().map(parsed).collect::<Outcome<Vec<Backend>>>();
    let mut keywords = Keywords::new(options);
    let mut comparison =
        keywords.apply(Comparison::new(generations), "backends", backends, Comparison::with_backends)?;
    comparison = keywords.apply(comparison, "budget", seconds, Comparison::with_budget)?;
    comparison = keywords.apply(comparison, "window", window, Comparison::with_window)?;
    let cells = start.cells.clone();
    let report =
        Work::without_backend(keywords)?.run(py, move |settings, limits| comparison.run(&cells, settings, limits))?;
    let reports = report.runs.iter().map(|run| json!(run)).chain(report.skipped.iter().map(|skipped| json!(skipped)));
    let about = Fields::about(py, start)?;
    let backends = PyTuple::new(py, reports.map(|run| about.result("BackendRun", &run)).collect::<Outcome<Vec<_>>>()?)?;
    let difference = report.difference.as_ref().map(|difference| {
        let ([first, second], (x, y)) = (difference.backends, &difference.cell);
        format!("{first} and {second} differ in the cell ({x}, {y}) at generation {}", difference.generation)
    });
    let fields = Fields::new(py).with("backends", backends)?.with("difference", difference)?;
    fields.result("Comparison", &json!({"agree": report.agree()}))
}
