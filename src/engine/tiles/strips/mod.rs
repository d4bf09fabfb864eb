//! Strips, for two-state rules on the plane: soups, censuses, short runs and large chaos.
//!
//! Even in a soup few cells change, so this field follows the changes closely. The plane is cut into strips of 24x128
//! cells, which exist only where cells do. A *visit* runs up to four generations, and steps only the groups of four
//! rows that lie within four cells of a change. `kernel/strip.rs` shows the layout, and `kernel/batch.rs` how the groups
//! of many strips share the registers.
//!
//! | File | Holds |
//! |---|---|
//! | `atlas` | The strips that exist, their links to each other, and their groups that are awake |
//! | `field` | A visit. Read this first |
//! | `cells` | Getting cells in and out |
//! | `envelope` | The cells that live at any time in some generations |
//! | `leaders` | Removing gliders that have escaped |
//! | `traits` | The field as a long run uses it, and as analysis does |

mod atlas;
mod cells;
mod envelope;
mod field;
mod leaders;
mod traits;

pub(in crate::engine) use field::StripField;
