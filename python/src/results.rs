//! From the library's reports to the classes in `_results.py`, which have the keys of the command line's JSON.

use crate::errors::Outcome;
use crate::layout::Layout;
use crate::pattern::Pattern;
use crate::serializer::to_instance;
use pyo3::prelude::*;
use pyo3::types::PyDict;
use serde::Serialize;

/// The fields of a result that its report lacks.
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

    /// Builds an instance of the result class `name` from `report` and these fields.
    pub fn result(&self, name: &'static str, report: &impl Serialize) -> Outcome<Py<PyAny>> {
        Ok(to_instance(Layout::of_result(self.0.py(), name)?, report, &self.0)?.unbind())
    }
}
