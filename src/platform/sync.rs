//! The synchronisation primitives of HashLife's threads. Under `--cfg life_loom` they are those of the loom model
//! checker, which tries every order in which the threads could see each other's work.

#[cfg(life_loom)]
use loom as provider;
#[cfg(not(life_loom))]
use std as provider;

pub(crate) use provider::hint::spin_loop;
pub(crate) use provider::sync::atomic::{AtomicBool, AtomicU32, AtomicU64, AtomicUsize};
pub(crate) use provider::sync::{Condvar, Mutex, MutexGuard};

/// A counter that many threads write, padded to avoid false sharing with data that they only read. It takes two cache
/// lines, since processors fetch them in pairs.
#[derive(Default)]
#[repr(align(128))]
pub(crate) struct SharedCounter(pub AtomicUsize);
