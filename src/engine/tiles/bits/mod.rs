//! Square tiles, for bounded grids and for rules with more than two states.
//!
//! The plane is cut into tiles of 48x48 cells, which exist only where cells do. A *visit* advances
//! all of them by up to eight generations, and skips those whose surroundings have not changed.
//!
//! Lengths in these files are in bits, which are cells under a rule of two states. With more states, a tile holds fewer
//! cells and a visit runs fewer generations, by the kernel's scale.
//!
//! Read `layout` first, for where tiles lie, and then `field`, for a visit.
//!
//! | File | Holds |
//! |---|---|
//! | `atlas` | The tiles that exist, and their links to each other |
//! | `zones`, `queue` | Which tiles a change wakes |
//! | `boundary` | The edges of a bounded grid |
//! | `cells` | Getting cells in and out |
//! | `tiling`, `stepper` | The field as a long run uses it, and as analysis does |

mod atlas;
mod boundary;
mod cells;
mod field;
mod layout;
mod queue;
mod stepper;
mod tiling;
mod zones;

pub(in crate::engine) use field::Field;
