//! The fields of the result classes and their types, as `_record.py` reads them from the annotations.

use crate::arguments::Value;
use crate::rect::Rect;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyInt, PyString, PyTuple};
use std::sync::{Mutex, PoisonError};

/// The Python type that a value of a report becomes. Any of them may also be `None`.
pub enum Shape {
    /// A bool, a float or a str.
    Plain,
    /// An int, which a report may spell as text.
    Integer,
    /// An instance of this class, `Fraction`, which a report spells as in `1/6`.
    Fraction(Py<PyAny>),
    /// A dict from ints to ints.
    Counts,
    Tuple(Box<Shape>),
    /// A `Rect`, which is made from the fields of this layout.
    Rect(Layout),
    Record(Layout),
}

pub struct Field {
    /// The field's name in the report.
    pub key: String,
    /// The field's name in Python.
    pub name: Py<PyString>,
    pub shape: Shape,
}

/// A class and its fields.
pub struct Layout {
    pub class: Py<PyAny>,
    pub fields: Vec<Field>,
}

impl Layout {
    /// Returns the layout of the class of this name in `_results.py`, which is read only once.
    pub fn of_result(py: Python<'_>, name: &'static str) -> PyResult<&'static Self> {
        // The lock is held only together with the GIL, so a `fork` cannot leave it locked.
        static KNOWN: Mutex<Vec<(&str, &Layout)>> = Mutex::new(Vec::new());
        let known = || KNOWN.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(&(_, layout)) = known().iter().find(|(its_name, _)| *its_name == name) {
            return Ok(layout);
        }
        let layout = Box::leak(Box::new(Self::of_record(py.import("life._results")?.getattr(name)?)?));
        known().push((name, layout));
        Ok(layout)
    }

    fn of_record(class: Value<'_>) -> PyResult<Self> {
        let fields: Vec<(String, Py<PyString>, Value<'_>)> = class.call_method0("_layout")?.extract()?;
        let fields = fields.into_iter().map(|(key, name, shape)| Ok(Field { key, name, shape: Shape::of(shape)? }));
        Ok(Self { fields: fields.collect::<PyResult<_>>()?, class: class.unbind() })
    }

    /// Returns the layout of a `Rect`, whose fields are the arguments of its constructor.
    fn of_rect(class: Value<'_>) -> Self {
        let field = |key: &str| Field {
            key: key.into(),
            name: PyString::intern(class.py(), key).unbind(),
            shape: Shape::Integer,
        };
        Self { fields: ["x_min", "y_min", "width", "height"].map(field).into(), class: class.unbind() }
    }
}

impl Shape {
    /// Reads what `_shape` of `_record.py` returns.
    fn of(shape: Value<'_>) -> PyResult<Self> {
        let py = shape.py();
        Ok(match shape {
            _ if shape.is_none() => Self::Plain,
            _ if shape.is(py.get_type::<PyInt>()) => Self::Integer,
            _ if shape.is(py.get_type::<PyDict>()) => Self::Counts,
            _ if shape.is(py.get_type::<Rect>()) => Self::Rect(Layout::of_rect(shape)),
            _ if shape.is(py.import("fractions")?.getattr("Fraction")?) => Self::Fraction(shape.unbind()),
            _ if shape.is_instance_of::<PyTuple>() => Self::Tuple(Box::new(Self::of(shape.get_item(0)?)?)),
            _ => Self::Record(Layout::of_record(shape)?),
        })
    }
}
