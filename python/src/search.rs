//! Searches for ships, oscillators, still lifes, parents, completions, catalysts and rules.

use crate::arguments::{Value, narrow, one_or_more, parsed, path, picture_size, plain, positive, seconds};
use crate::errors::{Outcome, bad_input, unless_stopped, warn};
use crate::keywords::{Keywords, Options};
use crate::pattern::Pattern;
use crate::rect::window;
use crate::results::Fields;
use crate::rule::{Rule, rule_range, rule_string};
use crate::work::Work;
use life::format::Destination;
use life::search::{CatalystSearch, Findings, PartialPattern, RuleSearch, Search, Solution, Wanted};
use pyo3::prelude::*;
use pyo3::types::PyTuple;

fn result(py: Python<'_>, findings: Findings) -> Outcome<Py<PyAny>> {
    let (json, stamps, findings) = Work::default()
        .run(py, move |settings, _| Ok((findings.to_json(), findings.stamp_collection(settings)?, findings)))?;
    let one = |solution: &Solution| {
        Fields::new(py).with("pattern", Pattern::from(solution.pattern.clone()))?.result("Solution", solution)
    };
    let results = PyTuple::new(py, findings.solutions().into_iter().map(one).collect::<Outcome<Vec<_>>>()?)?;
    let blank = life::Pattern::default().with_rule(findings.rule().clone());
    let fields = Fields::new(py).with("rule", Rule::of(&blank))?.with("results", results)?.with("_json", json)?;
    fields.with("stamp_collection", Pattern::from(stamps.unwrap_or(blank)))?.result("Findings", &findings)
}

/// Consumes the keywords that every search has, and runs it.
fn run(py: Python<'_>, mut search: Search, mut keywords: Keywords<'_, '_>) -> Outcome<Py<PyAny>> {
    search = keywords.take("rule", rule_string)?.into_iter().try_fold(search, Search::with_rule_string)?;
    run_under_own_rule(py, search, keywords)
}

/// Does what `run` does, for a search that takes no keyword `rule`.
fn run_under_own_rule(py: Python<'_>, mut search: Search, mut keywords: Keywords<'_, '_>) -> Outcome<Py<PyAny>> {
    search = keywords.apply(search, "max_population", positive, Search::with_max_population)?;
    let mut wanted = Vec::new();
    for (name, choice) in
        [("first", Wanted::First), ("all", Wanted::All), ("count", Wanted::Count), ("smallest", Wanted::Smallest)]
    {
        wanted.extend(keywords.flag(name)?.then_some(choice));
    }
    if wanted.len() > 1 {
        return Err(bad_input("give only one of first, all, count and smallest"));
    }
    search = wanted.into_iter().fold(search, Search::wanting);
    search = keywords.apply(search, "seed", narrow, Search::with_seed)?;
    search = keywords.apply(search, "shard", parsed, Search::with_shard)?;
    let checkpoint = keywords.take("checkpoint", path)?;
    let interval = keywords.take("checkpoint_every", seconds)?.unwrap_or(Destination::CHECKPOINT_INTERVAL);
    let findings = Work::without_backend(keywords)?.saving().run(py, move |settings, limits| match checkpoint {
        Some(path) => search.run_with_checkpoint(Destination::file(path)?, interval, settings, limits),
        None => search.run(settings, limits),
    })?;
    let stop = findings.stop();
    unless_stopped(result(py, findings)?, stop)
}

/// Consumes the keywords `size` and `symmetry`.
fn with_shape(search: Search, keywords: &mut Keywords<'_, '_>) -> Outcome<Search> {
    let search =
        keywords.apply(search, "size", picture_size, |search, (width, height)| search.with_size(width, height))?;
    keywords.apply(search, "symmetry", parsed, Search::with_symmetry)
}

/// Finds a ship of a speed such as "c/3", "2c/4", "c/4d" or "(2,1)c/6", or proves that there is none. Returns `Findings`.
///
/// Without a width or a size, the search widens until it finds one.
///
/// Options:
///     width: finds an orthogonal ship of any length, whose full width over all phases is at most this.
///     size: the (width, height) of a box that holds every generation of a period. The ship moves along its height.
///     period: the period, if it is not the one that the speed names.
///     symmetry: "asymmetric", "odd", "even", "gutter", or a name of Catagolue's, such as "D2_x".
///     glide: finds only patterns that are their own mirror image after half a period.
///     rule: a two-state rule of the 3x3 square or, in a box, a Generations rule.
///     max_population: leaves out results that have more cells in their smallest phase.
///     all, count, smallest: one of these gives all results, only their number, or one with the fewest cells.
///     seed: an int that changes the order of the choices, and so which result comes first.
///     shard, checkpoint, checkpoint_every: as for `soup_search`.
///     threads, memory, timeout, progress: as for `Pattern.advanced`.
#[pyfunction]
#[pyo3(signature = (speed, **options))]
pub fn search_ship(py: Python<'_>, speed: &Value<'_>, options: Option<&Options<'_>>) -> Outcome<Py<PyAny>> {
    let mut keywords = Keywords::new(options);
    let mut search = Search::ship(parsed(speed)?).with_motion(keywords.take("period", positive)?, None)?;
    search = keywords.apply(search, "width", positive, Search::with_width)?;
    search = keywords.switch(search, "glide", Search::with_glide)?;
    run(py, with_shape(search, &mut keywords)?, keywords)
}

/// Finds an oscillator of exactly this period, or proves that there is none. Returns `Findings`.
///
/// The options are those of `search_ship`, without `width` and `period`.
#[pyfunction]
#[pyo3(signature = (period, **options))]
pub fn search_oscillator(py: Python<'_>, period: &Value<'_>, options: Option<&Options<'_>>) -> Outcome<Py<PyAny>> {
    let mut keywords = Keywords::new(options);
    let search = keywords.switch(Search::oscillator(positive(period)?), "glide", Search::with_glide)?;
    run(py, with_shape(search, &mut keywords)?, keywords)
}

/// Finds strict still lifes, of exactly so many `cells` if that is given. Returns `Findings`.
///
/// Options:
///     pseudo: finds pseudo still lifes instead, which split into stable parts.
///     The others are those of `search_oscillator`, without `glide`.
#[pyfunction]
#[pyo3(signature = (cells=None, **options))]
pub fn search_still_life(
    py: Python<'_>,
    cells: Option<&Value<'_>>,
    options: Option<&Options<'_>>,
) -> Outcome<Py<PyAny>> {
    let mut keywords = Keywords::new(options);
    let search = if keywords.flag("pseudo")? { Search::pseudo_still_life() } else { Search::still_life() };
    let search = cells.map(positive).transpose()?.into_iter().fold(search, Search::with_cells);
    run(py, with_shape(search, &mut keywords)?, keywords)
}

/// Finds a pattern that becomes exactly `pattern` after some generations, by default 1. Returns `Findings`, whose `proved`
/// is true if there is none of any size.
///
/// Options:
///     margin: how far beyond the pattern's rectangle a parent may reach. The default is 2 more than the generations.
///     The others are those of `search_still_life`, without `pseudo`, `size` and `symmetry`.
#[pyfunction]
#[pyo3(signature = (pattern, generations=None, **options))]
pub fn search_parent(
    py: Python<'_>,
    pattern: &Pattern,
    generations: Option<&Value<'_>>,
    options: Option<&Options<'_>>,
) -> Outcome<Py<PyAny>> {
    let mut keywords = Keywords::new(options);
    let search = Search::parent(&pattern.cells, generations.map(positive).transpose()?.unwrap_or(1))?;
    run(py, keywords.apply(search, "margin", narrow, Search::with_margin)?, keywords)
}

/// Fills in the unknown cells of a drawing so that it is still, oscillates or moves. Returns `Findings`.
///
/// The drawing is plaintext or RLE with ? for each unknown cell, or a Pattern. All cells outside it are dead.
///
/// Options:
///     unknown: a Pattern whose cells are the unknown ones. Under a History rule, those in state 2 are unknown too.
///     period, speed: the exact period, by default 1 or that of the speed, and the speed in any direction.
///     margin: how far beyond the drawing the other phases may reach. The default is 2 more than it moves.
///     The others are those of `search_parent`.
#[pyfunction]
#[pyo3(signature = (drawing, **options))]
pub fn search_complete(py: Python<'_>, drawing: &Value<'_>, options: Option<&Options<'_>>) -> Outcome<Py<PyAny>> {
    let mut keywords = Keywords::new(options);
    let mut drawing = match drawing.cast::<Pattern>() {
        Ok(pattern) => PartialPattern::new(&pattern.get().cells)?,
        Err(_) => PartialPattern::read(plain::<String>(drawing)?.as_bytes(), &Default::default())?,
    };
    warn(py, drawing.warnings())?;
    if let Some(unknown) = keywords.take("unknown", cells)? {
        drawing = drawing.with_unknown(&unknown)?;
    }
    let search = Search::completion(&drawing)
        .with_motion(keywords.take("period", positive)?, keywords.take("speed", parsed)?)?;
    run(py, keywords.apply(search, "margin", narrow, Search::with_margin)?, keywords)
}

/// Puts still lifes or oscillators around an active pattern, so that each is hit and comes back. Returns `Findings`.
///
/// Options:
///     catalysts: a Pattern or a list of them. By default they are the usual ones, such as the block and the eater.
///     most: the most catalysts in a result, 2 by default.
///     generations: the generation by which all are back and have rested for 8, 100 by default.
///     recovery: for how many generations in a row a catalyst may be damaged, 20 by default.
///     transparent: how many may vanish, or come back later than that.
///     first_contact: the last generation at which the first may be hit.
///     area: the Rect that holds the catalysts. Their images under a symmetry may lie outside it.
///     symmetry: the symmetry of the whole, as for `search_ship`.
///     makes: keeps only results in which this Pattern appears untouched. "self" is the input, where it was.
///     clean: keeps only results that leave nothing else but ships.
///     thorough: also finds results in which two catalysts in a row need the help of later ones at once.
///     first, count: one of these gives only the first result, or only their number.
///     seed, shard, checkpoint, checkpoint_every, threads, memory, timeout, progress: as for `search_ship`.
#[pyfunction]
#[pyo3(signature = (pattern, **options))]
pub fn search_catalysts(py: Python<'_>, pattern: &Pattern, options: Option<&Options<'_>>) -> Outcome<Py<PyAny>> {
    let (mut keywords, mut search) = (Keywords::new(options), CatalystSearch::around(&pattern.cells)?);
    search = keywords.take("catalysts", one_or_more)?.iter().flatten().try_fold(search, CatalystSearch::with)?;
    search = keywords.apply(search, "most", positive, CatalystSearch::with_most)?;
    search = keywords.apply(search, "generations", positive, CatalystSearch::with_generations)?;
    search = keywords.apply(search, "recovery", narrow, CatalystSearch::with_recovery)?;
    search = keywords.apply(search, "transparent", narrow, CatalystSearch::with_transparent)?;
    search = keywords.apply(search, "first_contact", positive, CatalystSearch::with_first_contact)?;
    search = keywords.take("area", window)?.iter().try_fold(search, CatalystSearch::within)?;
    let product = |value: &Value<'_>| if value.eq("self")? { Ok(None) } else { cells(value).map(Some) };
    search = match keywords.take("makes", product)? {
        Some(Some(product)) => search.making(&product)?,
        Some(None) => search.making_itself(),
        None => search,
    };
    search = keywords.switch(search, "thorough", CatalystSearch::thoroughly)?;
    let search = keywords.switch(search, "clean", CatalystSearch::cleanly)?.into();
    run_under_own_rule(py, keywords.apply(search, "symmetry", parsed, Search::with_symmetry)?, keywords)
}

fn cells(value: &Value<'_>) -> Outcome<life::Pattern> {
    Ok(plain::<Bound<'_, Pattern>>(value)?.get().cells.clone())
}

/// Finds the ranges of rules under which a pattern is a spaceship, an oscillator or a gun. Returns `Findings`.
///
/// Options:
///     kind: "spaceship", which is the default, "oscillator", "still_life" or "gun".
///     becomes: asks instead that the pattern turns into exactly this Pattern, in any place and orientation.
///     generations: the longest period, or the last generation for `becomes`. The default is 50.
///     period, speed: the exact period, and a ship's speed with any period.
///     min_rule, max_rule, totalistic: the rules that are tried, as for `sample_rules`.
///     max_population: gives a rule up once the pattern has more cells than this.
///     first, all, count: one of these gives the first result, all, or their number. The default is all, up to 2**32 rules.
///     seed, shard, checkpoint, checkpoint_every, threads, memory, timeout, progress: as for `search_ship`.
#[pyfunction]
#[pyo3(signature = (pattern, **options))]
pub fn search_rules(py: Python<'_>, pattern: &Pattern, options: Option<&Options<'_>>) -> Outcome<Py<PyAny>> {
    let mut keywords = Keywords::new(options);
    let mut search = RuleSearch::of(&pattern.cells)?.among(rule_range(&mut keywords)?);
    search = keywords.apply(search, "kind", parsed, RuleSearch::being)?;
    search = keywords.take("becomes", cells)?.iter().try_fold(search, RuleSearch::becoming)?;
    search = keywords.apply(search, "generations", positive, RuleSearch::with_generations)?;
    search = keywords.apply(search, "period", positive, RuleSearch::with_period)?;
    run_under_own_rule(py, keywords.apply(search, "speed", parsed, RuleSearch::with_speed)?.into(), keywords)
}

/// Reads findings as `to_json` writes them, and merges several in a row.
#[pyfunction(name = "_read_findings")]
pub fn read_findings(py: Python<'_>, json: Vec<u8>) -> Outcome<Py<PyAny>> {
    result(py, Work::default().run(py, move |_, _| Findings::from_json(&*json))?)
}

/// Adds up several findings, each given as the JSON that `to_json` writes.
#[pyfunction(name = "_merge_findings")]
pub fn merge_findings(py: Python<'_>, texts: Vec<String>) -> Outcome<Py<PyAny>> {
    let findings = Work::default().run(py, move |_, _| {
        Findings::merge(
            texts.iter().map(|text| Findings::from_json(text.as_bytes())).collect::<life::Result<Vec<_>>>()?,
        )
    })?;
    result(py, findings)
}
