//! Enforces --timeout on reads that cannot check the clock, such as one that is blocked on a pipe.

use life::Result;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

/// Extra time after the timeout. A read that is not blocked usually stops by itself within this time, and a small
/// pattern is still read.
const GRACE_PERIOD: Duration = Duration::from_millis(500);

/// Runs `read`, on another thread if there is a timeout. Returns `None`, and abandons that thread, if the read outlasts
/// `timeout`.
pub fn read_within<T: Send + 'static>(
    timeout: Option<Duration>,
    read: impl FnOnce() -> Result<T> + Clone + Send + 'static,
) -> Option<Result<T>> {
    let Some(timeout) = timeout else {
        return Some(read());
    };
    let (sender, receiver) = mpsc::channel();
    let read_there = read.clone();
    let Ok(reader) = std::thread::Builder::new().spawn(move || drop(sender.send(read_there()))) else {
        return Some(read());
    };
    match receiver.recv_timeout(timeout.saturating_add(GRACE_PERIOD)) {
        Ok(outcome) => Some(outcome),
        Err(RecvTimeoutError::Timeout) => None,
        Err(RecvTimeoutError::Disconnected) => std::panic::resume_unwind(reader.join().expect_err("it sent nothing")),
    }
}
