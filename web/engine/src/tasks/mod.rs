//! The work that needs no editor and much code. Each call runs in a worker of its own, which is terminated to cancel it.

mod pictures;
mod questions;
