//! Reusing a reading of the system that takes longer than a small job does.

use super::clock::Instant;
use std::cell::Cell;
use std::thread::LocalKey;
use std::time::Duration;

/// How long a reading is reused. Taking one opens up to 15 files, which is then about a hundredth of a thread's time.
/// In this long a thread can fill only a few dozen MiB, which the spare quarter of the memory covers.
const READING_LASTS: Duration = Duration::from_millis(10);

/// A thread's last reading, with its time. Each thread has its own, since a lock could be left held in the child of a
/// `fork`.
pub(super) type LastReading<T> = Cell<Option<(Instant, T)>>;

/// Returns the `last` reading if it is recent, and otherwise takes a new one with `read`.
pub(super) fn recent<T: Copy>(last: &'static LocalKey<LastReading<T>>, read: impl FnOnce() -> T) -> T {
    let reading = last.get().filter(|(time, _)| time.elapsed() < READING_LASTS);
    let reading = reading.unwrap_or_else(|| (Instant::now(), read()));
    last.set(Some(reading));
    reading.1
}
