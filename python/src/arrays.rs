//! NumPy's arrays, in and out. `_arrays.py` makes them, so this needs only Python's buffers.

use crate::arguments::Value;
use crate::errors::{Outcome, bad_input};
use crate::work::{Work, is_small};
use life::{Rect, RuleString};
use pyo3::buffer::PyBuffer;
use pyo3::prelude::*;
use std::sync::Arc;

/// From this many cells on, an array is converted on a background thread. Fewer take some tens of milliseconds, which
/// even Ctrl-C can wait for.
const MANY_CELLS: usize = 1 << 26;

/// An array's bytes, row after row. The array stays where it is for as long as this lives.
struct States(PyBuffer<u8>);

impl States {
    /// Calls `function` of `_arrays.py`. Returns the array that it makes, and that array's buffer.
    fn made<'py>(
        py: Python<'py>,
        function: &str,
        argument: impl IntoPyObject<'py>,
    ) -> Outcome<(Value<'py>, Arc<Self>)> {
        let array = py.import("life._arrays")?.call_method1(function, (argument,))?;
        let buffer = PyBuffer::get(&array)?;
        if buffer.dimensions() != 2 || !buffer.is_c_contiguous() {
            return Err(bad_input("the array is not in rows"));
        }
        Ok((array, Arc::new(Self(buffer))))
    }

    fn bytes(&self) -> *mut [u8] {
        match self.0.len_bytes() {
            0 => &mut [],
            len => std::ptr::slice_from_raw_parts_mut(self.0.buf_ptr().cast(), len),
        }
    }

    /// Runs `job` on the array without the GIL, on a background thread if it may be slow. The caller's `Arc` usually
    /// outlives the job's, so that it is Python's thread that releases the array.
    fn work_on<T: Send + 'static>(
        self: &Arc<Self>,
        py: Python<'_>,
        is_long: bool,
        job: impl FnOnce(&Self) -> life::Result<T> + Send + 'static,
    ) -> Outcome<T> {
        if !is_long && self.0.len_bytes() < MANY_CELLS {
            return Ok(py.detach(|| job(self))?);
        }
        let states = Arc::clone(self);
        Work::default().run(py, move |_, _| job(&states))
    }
}

pub fn from_numpy(array: &Value<'_>, rule: RuleString) -> Outcome<life::Pattern> {
    let (_, states) = States::made(array.py(), "states_of", array)?;
    states.work_on(array.py(), false, move |states| {
        // SAFETY: the buffer is contiguous and is held. As with NumPy's own functions, the caller must not have another
        // thread write to it meanwhile.
        life::Pattern::from_array(&rule, states.0.shape()[1], unsafe { &*states.bytes() })
    })
}

/// Returns the states within `window` as a new array, which is empty if there is no window.
pub fn to_numpy<'py>(py: Python<'py>, pattern: &life::Pattern, window: Option<Rect>) -> Outcome<Value<'py>> {
    let shape = window.as_ref().map(|window| (window.height(), window.width())).unwrap_or_default();
    let (array, states) = States::made(py, "empty_space", shape)?;
    if let Some(window) = window {
        let pattern = pattern.clone();
        // SAFETY: the buffer is contiguous and is held. It is of a new array, which nothing else has seen.
        states.work_on(py, !is_small(&pattern), move |states| {
            pattern.fill_array(&window, unsafe { &mut *states.bytes() })
        })?;
    }
    Ok(array)
}
