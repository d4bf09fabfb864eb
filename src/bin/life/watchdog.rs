//! Holding --timeout where a read cannot look at the clock, as while it waits for a pipe.

use life::Result;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

/// A read that gets its bytes mostly stops by itself within this, and a small pattern is read all the same.
const PATIENCE: Duration = Duration::from_millis(500);

/// Reads on another thread, which is left behind if it outlasts `timeout`. `None` stands for that.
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
    match receiver.recv_timeout(timeout.saturating_add(PATIENCE)) {
        Ok(outcome) => Some(outcome),
        Err(RecvTimeoutError::Timeout) => None,
        Err(RecvTimeoutError::Disconnected) => std::panic::resume_unwind(reader.join().expect_err("it sent nothing")),
    }
}
