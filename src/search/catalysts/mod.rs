//! The search for catalysts: still lifes and oscillators that a reaction hits, and that come back.
//!
//! | File | Holds |
//! |---|---|
//! | `request` | What the user asks |
//! | `stock` | The catalysts in every orientation and phase, with what must stay of each |
//! | `contacts` | The placings that a generation is the first to touch |
//! | `watch` | Following one placed catalyst through its damage and recovery |
//! | `tree` | The search, which branches wherever the reaction first touches a new catalyst |
//! | `setup` | What its threads share |
//! | `product` | Spotting what the reaction is to make |
//! | `reaction`, `confirm` | A result, and its run on an ordinary engine |

pub(super) mod confirm;
mod contacts;
mod product;
pub(super) mod reaction;
pub(super) mod request;
pub(super) mod setup;
mod stock;
mod tree;
mod watch;
