//! The WebAssembly bindings through which the web page calls the library. Large numbers cross as text, and records as
//! JSON. The crate is built twice, so that the first load of the page is small:
//!
//! | Module | Runs on | Holds |
//! |---|---|---|
//! | `player`, by default | The page's main thread | The camera, cursor and speed, which must respond at once |
//! | | A worker | The editor and its rendering |
//! | | A worker for each job | Files and links |
//! | `tasks`, with that feature | A worker for each job | Analysis, searches and pictures |

mod buffer;
mod failure;
#[cfg(not(feature = "tasks"))]
mod player;
mod reader;
mod settings;
#[cfg(feature = "tasks")]
mod tasks;
