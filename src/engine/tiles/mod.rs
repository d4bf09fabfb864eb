//! The engines that cut the plane into tiles and step only those near a change.
//!
//! | File | Holds |
//! |---|---|
//! | `bits/` | Tiles of 48x48 cells, for rules of the 3x3 square |
//! | `ranged/` | Larger tiles, for rules with a range |
//! | `tiling` | The trait that both implement |
//! | `engine` | A long run of either: its threads, and its jump ahead once everything repeats |
//! | `repeats` | Finding that period |

mod bits;
mod engine;
mod ranged;
mod repeats;
mod tiling;

pub(super) use bits::Field;
pub(super) use engine::Tiled;
pub(super) use ranged::RangedField;
