//! `try_placings`, which places, runs and asks for many placings in one call.

use crate::arguments::{Value, count, parsed, placing};
use crate::errors::{Outcome, stopped};
use crate::feeding::run_fed;
use crate::keywords::{Keywords, Options};
use crate::numbers::natural;
use crate::pattern::Pattern;
use crate::rect::Rect;
use crate::results::Fields;
use crate::work::Work;
use life::analysis::{self, Answer};
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyList, PyString};

/// For each placing, puts `moving` there beside `fixed`, advances the two, and asks about the result. Runs on every
/// core, and returns a list of the answers in the order of the placings.
///
/// A placing is what `Pattern.placed` takes: the (x, y) of the top-left corner, or steps such as "gen2,rot90,10,-3". So
/// each answer is about `(fixed | moving.placed(placing))[generations]`.
///
/// Options:
///     ask: "population", which is the default, "bounding_box", "key", "symmetric_key", "apgcode", "census" or "pattern".
///     backend, threads, memory, timeout, progress: as for `Pattern.advanced`, for all placings together.
///
/// Without a timeout, an apgcode or a census gets 60 seconds for each placing. If one is stopped, no answer is returned.
#[pyfunction]
#[pyo3(signature = (fixed, moving, placings, generations=None, **options))]
pub fn try_placings<'py>(
    fixed: &Pattern,
    moving: &Pattern,
    placings: &Value<'py>,
    generations: Option<&Value<'py>>,
    options: Option<&Options<'py>>,
) -> Outcome<Bound<'py, PyList>> {
    let (py, mut keywords) = (placings.py(), Keywords::new(options));
    let generations = generations.map(count).transpose()?.unwrap_or_default();
    let ask = keywords.take("ask", parsed)?.unwrap_or_default();
    let work = Work::of(keywords)?;
    if placings.is_instance_of::<PyString>() {
        return Err(PyTypeError::new_err("a list of placings is needed, not one").into());
    }
    let [staying, placed] = [fixed.cells.clone(), moving.cells.clone()];
    let (answers, stop_in_feeding) = run_fed(work, placings, placing, move |placings, settings, limits| {
        analysis::try_placings(&staying, &placed, placings, generations, ask, settings, limits)
    })?;
    if let Some(stop) = stop_in_feeding {
        return Err(stopped(stop, None, None));
    }
    // A census is about the union of the two, which has their rule but no source.
    let about = Fields::about(py, &fixed.derived(fixed.cells.clone()))?;
    let to_python = |answer: Answer| -> Outcome<Py<PyAny>> {
        py.check_signals()?;
        Ok(match answer {
            Answer::Population(population) => natural(py, &population)?,
            Answer::BoundingBox(bounds) => bounds.map(|bounds| Rect(*bounds)).into_py_any(py)?,
            Answer::Key(key) => key.into_py_any(py)?,
            Answer::Apgcode(apgcode) => apgcode.into_py_any(py)?,
            Answer::Census(census) => about.result("Census", &census)?,
            Answer::Pattern(cells) => fixed.derived_with(moving, cells).into_py_any(py)?,
        })
    };
    Ok(PyList::new(py, answers.into_iter().map(to_python).collect::<Outcome<Vec<_>>>()?)?)
}
