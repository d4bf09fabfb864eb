//! The WebAssembly bindings through which the web page calls the library. Large numbers cross as text, and records as
//! JSON.
//!
//! | File | Runs on | Holds |
//! |---|---|---|
//! | `viewport.rs`, `pace.rs` | The page's main thread | The camera, cursor and speed, which must respond at once |
//! | `session.rs` | A worker | The editor and its rendering |
//! | `snapshot.rs`, `gallery.rs` | A worker that is terminated to cancel them | Analysis, export and thumbnails |

mod buffer;
mod failure;
mod gallery;
mod pace;
mod reader;
mod report;
mod session;
mod settings;
mod snapshot;
mod view_state;
mod viewport;
