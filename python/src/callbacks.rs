//! Runs the user's Python code: a generator, or a `progress` function.
//!
//! Up to Python 3.13, a daemon thread that wants the GIL while the interpreter is ending is ended by unwinding its
//! stack, and the process aborts when that reaches a Rust frame. These calls park such a thread instead, as Python 3.14
//! does.

use crate::arguments::Value;
use pyo3::ffi::{self, PyObject};
use pyo3::prelude::*;
use pyo3::types::PyIterator;

/// Parks its thread for good if it is dropped, which only happens while the stack unwinds.
struct ParkOnUnwind;

impl Drop for ParkOnUnwind {
    fn drop(&mut self) {
        loop {
            std::thread::park();
        }
    }
}

/// Calls a function of Python's C API that returns a new reference, or null.
fn call_c<'py>(
    function: unsafe extern "C" fn(*mut PyObject) -> *mut PyObject,
    argument: &Value<'py>,
) -> Option<Value<'py>> {
    // SAFETY: the two ABIs differ only in that this one may unwind. `black_box` hides that the function is declared not to.
    let function: unsafe extern "C-unwind" fn(*mut PyObject) -> *mut PyObject =
        unsafe { std::mem::transmute(std::hint::black_box(function)) };
    let guard = ParkOnUnwind;
    // SAFETY: the GIL is held, and the callers pass an argument of the type that the function takes.
    let result = unsafe { function(argument.as_ptr()) };
    std::mem::forget(guard);
    // SAFETY: the result is null or a new reference.
    unsafe { Bound::from_owned_ptr_or_opt(argument.py(), result) }
}

/// Yields the items of a Python iterable.
pub fn items<'py>(iterable: &Value<'py>) -> PyResult<impl Iterator<Item = PyResult<Value<'py>>> + use<'py>> {
    let iterator: Bound<'py, PyIterator> = iterable.try_iter()?;
    Ok(std::iter::from_fn(move || {
        call_c(ffi::PyIter_Next, &iterator).map(Ok).or_else(|| PyErr::take(iterator.py()).map(Err))
    }))
}

/// Calls `function` with one argument.
pub fn call<'py>(function: &Value<'py>, argument: Value<'py>) -> PyResult<()> {
    let py = function.py();
    let one_call = py.import("builtins")?.call_method1("map", (function, (argument,)))?;
    items(&one_call)?.try_for_each(|result| result.map(drop))
}
