//! Stepping a ranged rule, with a byte for each cell.
//!
//! A cell's total is that of the cell above it, plus what the mask gains in moving down a row and less what it loses.
//! Those cells mostly lie in a few straight lines, and the sum of a line is the difference of two prefix sums. So a cell
//! costs the same at any range of a shape with straight sides, and in proportion to the range for a round one.
//!
//! ~~~text
//! step    the kernel of one rule
//! sheet   the cells that it steps, which `transfer` gets in and out
//! plan    the lines of a mask
//! count   from cells to totals, in `rings` of `lanes`
//! fates   from totals to cells
//! ~~~
//!
//! The loops are plain code of a fixed length, which the compiler vectorises for each instruction set.
#![allow(clippy::needless_range_loop)]

mod count;
mod fates;
mod lanes;
mod plan;
mod rings;
mod sheet;
mod step;
mod transfer;

pub(crate) use sheet::Sheet;
pub(crate) use step::{Parity, RangedKernel};
pub(crate) use transfer::Strip;
