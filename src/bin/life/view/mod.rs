//! The terminal viewer, on top of `life::edit`.
//!
//! ~~~text
//! keys, mouse --> controls --requests--> worker (the editor, on another thread)
//!                   |   ^------replies-------'
//!                   v
//!                screen, field, panel               `session` is the loop that joins them.
//! ~~~

mod controls;
mod field;
mod keys;
mod mode;
mod panel;
mod scale;
mod screen;
mod session;
#[cfg(test)]
mod tests;
mod worker;

pub use session::{StartOptions, interact};
