//! What bounds a piece of work.
//!
//! | File | Holds |
//! |---|---|
//! | `fixed` | The stated limits on input, which no option raises |
//! | `value` | [`Limits`]: a caller's deadline and cancel flag, and who is told of progress |
//! | `stream` | A reader or a writer that obeys those |
//! | `time_bar` | Progress for work of unknown length |

mod fixed;
mod stream;
mod time_bar;
mod value;

pub(crate) use fixed::{MAX_COORDINATE, MAX_DIGITS, MAX_GENERATION_DIGITS, MAX_LEVEL, check_generation};
pub(crate) use time_bar::TimeBar;
pub(crate) use value::PROGRESS_INTERVAL;
pub use value::{Limits, Notice, Progress};
