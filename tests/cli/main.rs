//! The real binary, as a user calls it.

mod checkpoints;
mod commands;
#[path = "../common/mod.rs"]
mod common;
#[cfg(unix)]
mod interruptions;
#[cfg(target_os = "linux")]
mod limits;
#[cfg(unix)]
mod manual;
mod ranged;
#[cfg(unix)]
mod release;
mod reports;
mod sandbox;
#[cfg(target_os = "linux")]
mod saving;
mod search;
mod soups;
mod states;
mod toolkit;
#[cfg(unix)]
mod viewer;
