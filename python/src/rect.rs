//! The class `Rect`, and the conversion of window arguments.

use crate::arguments::{Value, integer, items, parsed, plain};
use crate::errors::{Outcome, bad_input};
use crate::numbers::{int, natural};
use life::{BigInt, BigUint};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyIterator, PyString, PyType};

/// A rectangle of at least one cell, given by its top-left cell and its size. Its bounds are inclusive.
///
/// Wherever one is needed, a tuple (x, y, width, height) will do. A Rect also unpacks as such a tuple.
#[pyclass(module = "life", frozen, eq, hash)]
#[derive(PartialEq, Hash)]
pub struct Rect(pub life::Rect);

/// Extracts a rectangle from a `Rect`, four numbers, or the command line's `X,Y,WxH`.
pub fn window(value: &Value<'_>) -> Outcome<life::Rect> {
    if value.is_instance_of::<Rect>() {
        return Ok(plain::<Bound<'_, Rect>>(value)?.get().0.clone());
    } else if value.is_instance_of::<PyString>() {
        return parsed(value);
    }
    let [x, y, width, height] = items(value, "x, y, a width and a height")?;
    Ok(Rect::new(&x, &y, &width, &height)?.0)
}

#[pymethods]
impl Rect {
    #[new]
    fn new(x_min: &Value<'_>, y_min: &Value<'_>, width: &Value<'_>, height: &Value<'_>) -> Outcome<Self> {
        let side = |value| integer(value).map(|side| BigUint::try_from(side).unwrap_or_default());
        let rect = life::Rect::new(integer(x_min)?, integer(y_min)?, side(width)?, side(height)?);
        rect.map(Self).ok_or_else(|| bad_input("a rectangle's width and height must be 1 or more"))
    }

    /// The leftmost column.
    #[getter]
    fn x_min(&self, py: Python<'_>) -> PyResult<Py<PyAny>> {
        int(py, self.0.x_min())
    }

    /// The top row.
    #[getter]
    fn y_min(&self, py: Python<'_>) -> PyResult<Py<PyAny>> {
        int(py, self.0.y_min())
    }

    /// The rightmost column.
    #[getter]
    fn x_max(&self, py: Python<'_>) -> PyResult<Py<PyAny>> {
        int(py, self.0.x_max())
    }

    /// The bottom row.
    #[getter]
    fn y_max(&self, py: Python<'_>) -> PyResult<Py<PyAny>> {
        int(py, self.0.y_max())
    }

    /// The number of columns.
    #[getter]
    fn width(&self, py: Python<'_>) -> PyResult<Py<PyAny>> {
        natural(py, &self.0.width())
    }

    /// The number of rows.
    #[getter]
    fn height(&self, py: Python<'_>) -> PyResult<Py<PyAny>> {
        natural(py, &self.0.height())
    }

    /// Returns the smallest rectangle that holds both this one and `other`.
    fn union(&self, other: &Value<'_>) -> Outcome<Self> {
        Ok(Self(self.0.union(&window(other)?)))
    }

    /// Returns a dict of x_min, y_min, x_max, y_max, width and height.
    fn to_dict<'py>(this: &Bound<'py, Self>) -> PyResult<Bound<'py, PyDict>> {
        let dict = PyDict::new(this.py());
        for name in ["x_min", "y_min", "x_max", "y_max", "width", "height"] {
            dict.set_item(name, this.getattr(name)?)?;
        }
        Ok(dict)
    }

    fn __iter__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyIterator>> {
        let sides = [self.0.width(), self.0.height()].map(BigInt::from);
        let [x, y, width, height] = [self.0.x_min(), self.0.y_min(), &sides[0], &sides[1]].map(|it| int(py, it));
        (x?, y?, width?, height?).into_pyobject(py)?.try_iter()
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> (Bound<'py, PyType>, (&BigInt, &BigInt, BigUint, BigUint)) {
        (py.get_type::<Self>(), (self.0.x_min(), self.0.y_min(), self.0.width(), self.0.height()))
    }

    fn __repr__(&self) -> String {
        format!(
            "Rect(x_min={}, y_min={}, width={}, height={})",
            self.0.x_min(),
            self.0.y_min(),
            self.0.width(),
            self.0.height()
        )
    }
}
