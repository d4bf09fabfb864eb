//! The library as the web page calls it. Large numbers cross as text, and records as JSON.
//!
//! | File | Runs on | Holds |
//! |---|---|---|
//! | `viewport.rs`, `pace.rs` | The page | What must answer at once |
//! | `session.rs` | A worker | The editor and its picture |
//! | `jobs.rs`, `gallery.rs` | A worker that is ended to stop them | Work on a copy of the pattern |

mod buffer;
mod choices;
mod failure;
mod gallery;
mod jobs;
mod pace;
mod reader;
mod report;
mod session;
mod sight;
mod viewport;
