//! Converts between patterns and Python iterables of cells.

use crate::arguments::{Value, integer, narrow};
use crate::callbacks;
use crate::errors::{Outcome, bad_input};
use crate::work::Work;
use life::RuleString;
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::{PyMemoryError, PyTypeError};
use pyo3::prelude::*;
use pyo3::types::PyDict;

/// Above this many cells, a pattern is built on a background thread. Fewer are sorted and stored in milliseconds.
const MANY_CELLS: usize = 1 << 15;

/// A lazy iterator over a pattern's cells.
#[pyclass(module = "life")]
pub struct Cells {
    places: Box<dyn Iterator<Item = (i64, i64)> + Send + Sync>,
    /// The pattern to look up each cell's state in, if states are wanted.
    states: Option<life::Pattern>,
}

impl Cells {
    pub fn of(pattern: &life::Pattern, with_states: bool) -> life::Result<Self> {
        Ok(Self { places: Box::new(pattern.iter_cells()?), states: with_states.then(|| pattern.clone()) })
    }
}

#[pymethods]
impl Cells {
    fn __iter__(this: Py<Self>) -> Py<Self> {
        this
    }

    fn __next__(&mut self, py: Python<'_>) -> PyResult<Option<Py<PyAny>>> {
        // `list()` never checks for Ctrl-C, and there may be 10^18 cells.
        py.check_signals()?;
        let tuple = |(x, y)| match &self.states {
            Some(pattern) => (x, y, pattern.state(x, y)).into_py_any(py),
            None => (x, y).into_py_any(py),
        };
        self.places.next().map(tuple).transpose()
    }
}

fn cell(value: &Value<'_>) -> Outcome<(i64, i64, u8)> {
    // A coordinate beyond `i64` becomes `i64::MAX`, which the library refuses with a message that gives the limit.
    let coordinate = |value| integer(value).map(|at| i64::try_from(at).unwrap_or(i64::MAX));
    match &*value.try_iter()?.take(4).collect::<PyResult<Vec<_>>>()? {
        [x, y] => Ok((coordinate(x)?, coordinate(y)?, 1)),
        [x, y, state] => Ok((coordinate(x)?, coordinate(y)?, narrow(state)?)),
        _ => Err(bad_input("a cell is (x, y) or (x, y, state)")),
    }
}

pub fn from_cells(values: &Value<'_>, rule: RuleString) -> Outcome<life::Pattern> {
    if values.is_instance_of::<PyDict>() {
        return Err(PyTypeError::new_err("a dict's states would be lost; give (x, y, state) for each cell").into());
    }
    let mut cells = Vec::new();
    for value in callbacks::items(values)? {
        values.py().check_signals()?;
        cells.try_reserve(1).map_err(|_| PyMemoryError::new_err("there are too many cells"))?;
        cells.push(cell(&value?)?);
    }
    let is_many = cells.len() > MANY_CELLS;
    let make = move || life::Pattern::from_states(rule.rule, cells)?.with_grid(rule.grid);
    if is_many { Work::default().run(values.py(), |_, _| make()) } else { Ok(make()?) }
}
