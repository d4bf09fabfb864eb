//! The engines that cut the plane into tiles and step only those near a change.
//!
//! | File | Holds |
//! |---|---|
//! | `strips/` | Strips of 24x128 cells, for two-state rules of the 3x3 square on the plane |
//! | `bits/` | Tiles of 48x48 bits, for rules of the 3x3 square with more states or on bounded grids |
//! | `ranged/` | Larger tiles, for rules with a range |
//! | `tiling` | The trait that all three implement |
//! | `engine` | A long run of any of them: its threads, and its jump ahead once everything repeats |
//! | `repeats` | Finding that period |

mod bits;
mod engine;
mod ranged;
mod repeats;
mod strips;
mod tiling;

pub(super) use bits::Field;
pub(super) use engine::Tiled;
pub(super) use ranged::RangedField;
pub(super) use strips::StripField;
