//! The real binary, as a user calls it.

mod commands;
#[path = "../common/mod.rs"]
mod common;
#[cfg(unix)]
mod interruptions;
#[cfg(unix)]
mod manual;
#[cfg(unix)]
mod release;
mod sandbox;
#[cfg(unix)]
mod viewer;
