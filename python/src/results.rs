//! From the library's reports to the classes in `_results.py`, by way of the JSON that the command line prints.

use crate::errors::{Error, Outcome};
use crate::pattern::Pattern;
use life::BigUint;
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::PyDict;
use serde::Serialize;

/// Returns the class of this name in `_results.py`.
pub fn class<'py>(py: Python<'py>, name: &str) -> PyResult<Bound<'py, PyAny>> {
    py.import("life._results")?.getattr(name)
}

/// Converts a number to a Python int. One that fits a `u64` skips the several Python calls that a big number takes.
pub fn natural(py: Python<'_>, number: &BigUint) -> PyResult<Py<PyAny>> {
    u64::try_from(number).map_or_else(|_| number.into_py_any(py), |small| small.into_py_any(py))
}

/// The fields of a result that its JSON lacks.
pub struct Fields<'py>(Bound<'py, PyDict>);

impl<'py> Fields<'py> {
    pub fn new(py: Python<'py>) -> Self {
        Self(PyDict::new(py))
    }

    /// Returns the fields that say which pattern a result is about: its source, rule and seed.
    pub fn about(py: Python<'py>, pattern: &Pattern) -> PyResult<Self> {
        Self::new(py).with("source", pattern.source())?.with("rule", pattern.rule())?.with("seed", pattern.seed())
    }

    pub fn with(self, name: &str, value: impl IntoPyObject<'py>) -> PyResult<Self> {
        self.0.set_item(name, value)?;
        Ok(self)
    }

    /// Builds an instance of the result class `name` from the JSON of `report` and these fields.
    pub fn result(&self, name: &str, report: &impl Serialize) -> Outcome<Py<PyAny>> {
        let json = serde_json::to_string(report).map_err(|error| Error::new_err(error.to_string()))?;
        Ok(class(self.0.py(), name)?.call_method("_from_json", (json,), Some(&self.0))?.unbind())
    }
}
