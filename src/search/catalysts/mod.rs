//! The search for catalysts: still lifes and oscillators that a reaction hits, and that come back.
//!
//! | File | Holds |
//! |---|---|
//! | `stock` | The catalysts in every orientation and phase, with what must stay of each |
//! | `contacts` | The placings that a generation is the first to touch |
//! | `watch` | Following one placed catalyst through its damage and recovery |
//! | `sieve` | Short runs of many placings at once, which drop those that soon fail |
//! | `level` | The run with some catalysts, and the contacts that are worth one more |
//! | `tree` | The search, which branches wherever the reaction first touches a new catalyst |
//! | `setup` | What its threads share |
//! | `product` | Spotting what the reaction is to make |
//! | `confirm` | The run of a result on an ordinary engine |

pub(super) mod confirm;
mod contacts;
mod level;
mod product;
mod setup;
mod sieve;
mod stock;
pub(super) mod tree;
mod watch;
