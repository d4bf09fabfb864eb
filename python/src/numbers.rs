//! Converts the library's numbers to Python ints. One that fits 64 bits skips the several Python calls that a big number
//! takes.

use life::{BigInt, BigUint};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;

pub fn natural(py: Python<'_>, number: &BigUint) -> PyResult<Py<PyAny>> {
    u64::try_from(number).map_or_else(|_| number.into_py_any(py), |small| small.into_py_any(py))
}

pub fn int(py: Python<'_>, number: &BigInt) -> PyResult<Py<PyAny>> {
    i64::try_from(number).map_or_else(|_| number.into_py_any(py), |small| small.into_py_any(py))
}
