//! The analyses of patterns: identify, apgcode, census, formula, objects, find, envelope, diff, isolate and collide.

use crate::arguments::{count, narrow, one_or_more, parsed, positive};
use crate::errors::{Outcome, stopped, unless_stopped};
use crate::keywords::{Keywords, Options};
use crate::pattern::Pattern;
use crate::rect::window;
use crate::results::Fields;
use crate::work::{Work, is_light};
use life::analysis::{self, Census, Collider, Formula, Found, Identity, Isolation, Isolator, Search, UpTo};
use life::{BigUint, Limits, Settings, Stop};
use pyo3::prelude::*;
use serde::Serialize;
use std::num::NonZeroU64;
use std::time::Duration;

/// An analysis that has a default timeout, and whose report says whether a limit cut it short.
struct Analysis<T> {
    /// The name of the result's class in `_results.py`.
    result: &'static str,
    timeout: Duration,
    answer: fn(&life::Pattern, &Settings, &Limits) -> life::Result<T>,
    stop: fn(&T) -> Option<Stop>,
}

impl<T: Serialize + Send + 'static> Analysis<T> {
    fn ask(self, py: Python<'_>, pattern: &Pattern, options: Option<&Options<'_>>) -> Outcome<Py<PyAny>> {
        let work = Work::without_backend(Keywords::new(options))?.or_timeout(self.timeout);
        let report = work.ask(py, &pattern.cells, self.answer)?;
        unless_stopped(Fields::about(py, pattern)?.result(self.result, &report)?, (self.stop)(&report))
    }
}

pub fn identify(py: Python<'_>, pattern: &Pattern, options: Option<&Options<'_>>) -> Outcome<Py<PyAny>> {
    let mut keywords = Keywords::new(options);
    let period = keywords.take("period", positive::<u64>)?.and_then(NonZeroU64::new);
    let work = Work::without_backend(keywords)?.or_timeout(Identity::DEFAULT_TIMEOUT);
    let identity = work.ask(py, &pattern.cells, move |cells, settings, limits| match period {
        Some(period) => analysis::identify_with_period(cells, period, settings, limits),
        None => analysis::identify(cells, settings, limits),
    })?;
    unless_stopped(Fields::about(py, pattern)?.result("Identity", &identity)?, identity.stop)
}

pub fn apgcode(py: Python<'_>, pattern: &Pattern) -> Outcome<Option<String>> {
    Work::without_backend(Keywords::new(None))?.or_timeout(Identity::DEFAULT_TIMEOUT).ask(
        py,
        &pattern.cells,
        analysis::apgcode,
    )
}

pub fn census(py: Python<'_>, pattern: &Pattern, options: Option<&Options<'_>>) -> Outcome<Py<PyAny>> {
    Analysis { result: "Census", timeout: Census::DEFAULT_TIMEOUT, answer: analysis::census, stop: |it| it.stop }
        .ask(py, pattern, options)
}

pub fn formula(py: Python<'_>, pattern: &Pattern, options: Option<&Options<'_>>) -> Outcome<Py<PyAny>> {
    Analysis { result: "Formula", timeout: Formula::DEFAULT_TIMEOUT, answer: analysis::formula, stop: |it| it.stop }
        .ask(py, pattern, options)
}

pub fn objects(py: Python<'_>, pattern: &Pattern, options: Option<&Options<'_>>) -> Outcome<Py<PyAny>> {
    let mut keywords = Keywords::new(options);
    let generations = keywords.take("generations", count)?.unwrap_or_default();
    let window = keywords.take("window", window)?;
    let inventory = Work::of(keywords)?.ask(py, &pattern.cells, move |cells, settings, limits| {
        analysis::objects(cells, generations.clone(), window.as_ref(), settings, limits)
    })?;
    Fields::about(py, pattern)?.result("Inventory", &inventory)
}

/// Runs a search with the keywords that `find`, `count` and `replace` share, and rejects any that are left.
pub fn search(py: Python<'_>, pattern: &Pattern, mut search: Search, mut keywords: Keywords<'_, '_>) -> Outcome<Found> {
    search = keywords.apply(search, "generations", count, Search::after)?;
    search = keywords.apply(search, "window", window, Search::with_window)?;
    search = keywords.switch(search, "exact", Search::exact)?;
    search = keywords.switch(search, "touching", Search::touching)?;
    Work::of(keywords)?.ask(py, &pattern.cells, move |cells, settings, limits| search.run(cells, settings, limits))
}

pub fn envelope(
    py: Python<'_>,
    pattern: &Pattern,
    generations: BigUint,
    options: Option<&Options<'_>>,
) -> Outcome<Pattern> {
    let envelope =
        Work::without_backend(Keywords::new(options))?.ask(py, &pattern.cells, move |cells, settings, limits| {
            analysis::envelope(cells, generations.clone(), settings, limits)
        })?;
    match envelope.stop {
        None => Ok(envelope.pattern.into()),
        Some(stop) => {
            let so_far = Pattern::from(envelope.pattern.with_generation(envelope.last_generation)?);
            Err(stopped(stop, None, Some(Py::new(py, so_far)?.into_any())))
        }
    }
}

pub fn diff(py: Python<'_>, first: &Pattern, second: &Pattern, options: Option<&Options<'_>>) -> Outcome<Py<PyAny>> {
    let (mut keywords, cells) = (Keywords::new(options), [first, second].map(|pattern| pattern.cells.clone()));
    let (up_to, is_coloured) = (keywords.take("up_to", parsed)?.unwrap_or_default(), keywords.flag("coloured")?);
    let work = Work::without_backend(keywords)?.or_timeout(UpTo::default_timeout(up_to));
    let (diff, difference) = work.try_briefly(py, cells.iter().all(is_light), move |settings, limits| {
        let diff = analysis::diff(&cells[0], &cells[1], up_to, settings, limits)?;
        let difference = if is_coloured { diff.for_drawing(settings, limits)? } else { diff.difference.clone() };
        Ok((diff, difference))
    })?;
    let fields = Fields::new(py).with("first", first.source())?.with("second", second.source())?;
    fields.with("difference", Pattern::from(difference))?.result("Diff", &diff)
}

pub fn isolate(
    py: Python<'_>,
    pattern: &Pattern,
    object: &Pattern,
    options: Option<&Options<'_>>,
) -> Outcome<Option<Py<PyAny>>> {
    let mut keywords = Keywords::new(options);
    let isolator = keywords.apply(Isolator::new(&object.cells), "lead", narrow, Isolator::with_lead)?;
    let (isolator, cells) = (keywords.apply(isolator, "generations", count, Isolator::within)?, pattern.cells.clone());
    let found =
        Work::without_backend(keywords)?.run(py, move |settings, limits| isolator.run(&cells, settings, limits))?;
    let result = |part: Isolation| {
        Fields::about(py, pattern)?.with("pattern", Pattern::from(part.pattern.clone()))?.result("Isolation", &part)
    };
    found.map(result).transpose()
}

/// Finds every distinct way in which a ship can meet other objects, and what each leaves. Returns `Collisions`.
///
/// Options:
///     makes: keeps only collisions that leave the very cells of this Pattern, or of each in a list, or nothing if it is empty.
///     delay: with three objects or more, the most generations by which the last arrives after the first meeting, 16 by default.
///     slow: sends up to so many copies of the ship one way, each once the last has settled, and gives the shortest salvos
///         for `makes`.
///     shard: "2/4" runs every fourth collision from the second on.
///     clean: with `makes`, keeps only collisions that leave nothing else.
///     threads, memory, timeout, progress: as for `Pattern.advanced`.
#[pyfunction]
#[pyo3(signature = (ship, other, *more, **options))]
pub fn collide(
    py: Python<'_>,
    ship: &Pattern,
    other: &Pattern,
    more: Vec<Bound<'_, Pattern>>,
    options: Option<&Options<'_>>,
) -> Outcome<Py<PyAny>> {
    let mut keywords = Keywords::new(options);
    let mut collider = Collider::new(&ship.cells, &other.cells);
    collider = more.iter().fold(collider, |collider, object| collider.and(&object.get().cells));
    collider = keywords.apply(collider, "delay", narrow, Collider::with_delay)?;
    collider = keywords.apply(collider, "slow", positive, Collider::slowly)?;
    collider = keywords.apply(collider, "shard", parsed, Collider::with_shard)?;

    collider =
        keywords.apply(collider, "makes", one_or_more, |it, all: Vec<_>| all.iter().fold(it, Collider::making))?;
    collider = keywords.switch(collider, "clean", Collider::cleanly)?;
    let (stamps, found) = Work::without_backend(keywords)?.run(py, move |settings, limits| {
        let found = collider.run(settings, limits)?;
        Ok((found.stamp_collection(settings)?, found))
    })?;
    let one = |way: &analysis::Collision| {
        Fields::new(py).with("pattern", Pattern::from(way.pattern.clone()))?.result("Collision", way)
    };
    let collisions = pyo3::types::PyTuple::new(py, found.collisions.iter().map(one).collect::<Outcome<Vec<_>>>()?)?;
    let fields = Fields::about(py, ship)?.with("other", other.source())?.with("collisions", collisions)?;
    unless_stopped(fields.with("stamp_collection", Pattern::from(stamps))?.result("Collisions", &found)?, found.stop)
}
