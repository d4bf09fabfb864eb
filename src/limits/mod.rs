//! Limits on work: fixed limits on input, deadlines and cancellation, with progress reporting.
//!
//! | File | Holds |
//! |---|---|
//! | `fixed` | The fixed limits on input, which no option raises |
//! | `value` | [`Limits`]: a caller's deadline and cancel flag, and callbacks for progress and notices |
//! | `stream` | A reader or a writer that stops at the deadline or the cancel flag |
//! | `time_bar` | Progress for work of unknown length |

mod fixed;
mod stream;
mod time_bar;
mod value;

pub(crate) use fixed::{MAX_COORDINATE, MAX_DIGITS, MAX_GENERATION_DIGITS, MAX_LEVEL, check_generation};
pub(crate) use time_bar::TimeBar;
pub(crate) use value::PROGRESS_INTERVAL;
pub use value::{Limits, Notice, Progress};
