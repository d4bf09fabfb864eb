//! The `auto` backend, which chooses among the others by measuring their speed.
//!
//! One engine is the *leader*, and holds the pattern. At doubling intervals there is a *review*, which may hand the
//! pattern to another backend at once, or give a *challenger* a *trial* on a copy for a small share of the time. A
//! challenger that is clearly faster becomes the leader.
//!
//! HashLife leads first, or tiles on a bounded grid. Under a wide rule, `ranged` takes the place of tiles, and leads
//! first.
//!
//! `timed` measures, `decide` chooses, and `driver` carries the choice out.

mod decide;
mod driver;
#[cfg(test)]
mod tests;
mod timed;

pub(super) use driver::Auto;
