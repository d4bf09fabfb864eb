//! Large tiles, for rules with a range.
//!
//! The plane is cut into tiles, which exist only where cells do. A *visit* advances them by one generation. It
//! steps only the boxes in each tile that are within reach of a change.
//!
//! | File | Holds |
//! |---|---|
//! | `field` | A visit: which boxes are due, and on which threads |
//! | `work` | Stepping the boxes of one tile |
//! | `boxes` | When two boxes become one |
//! | `atlas` | The tiles that exist |
//! | `layer` | The cells of one tile in one generation |
//! | `stepper` | Getting cells in and out, for a run and for analysis |

mod atlas;
mod boxes;
mod field;
mod layer;
mod stepper;
mod work;

pub(in crate::engine) use field::RangedField;
