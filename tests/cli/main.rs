//! The real binary, as a user calls it.

mod commands;
#[path = "../common/mod.rs"]
mod common;
#[cfg(unix)]
mod interruptions;
#[cfg(unix)]
mod manual;
mod sandbox;
#[cfg(unix)]
mod viewer;
