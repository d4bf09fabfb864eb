//! The simplest engine: a hash table of the coordinates of the non-empty cells. Read `engine` first.
//!
//! | File | Holds |
//! |---|---|
//! | `engine` | The cells, and the textbook loop that steps any rule |
//! | `chunks` | A quicker loop for two-state rules of the 3x3 square |
//! | `universe` | The plane or a bounded grid, with the copies of cells that lie beyond its edges |

mod chunks;
mod engine;
mod universe;

pub(super) use engine::Sparse;
