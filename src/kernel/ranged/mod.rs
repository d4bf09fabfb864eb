//! The kernel for ranged rules (Larger than Life and HROT), which uses a byte for each cell.
//!
//! A cell's total is the total of the cell above it, plus the cells that the mask gains in moving down a row, minus
//! those that it loses. These cells mostly lie in a few straight lines, and the sum of a line is the difference of two
//! prefix sums. So the cost of a cell is independent of the range for a shape with straight sides, and proportional to
//! the range for a round one.
//!
//! ~~~text
//! step    the kernel of one rule
//! sheet   the cells that are stepped; `transfer` converts them from and to bits
//! plan    a mask, cut into lines
//! count   from cells to totals, in ring buffers (`rings`) of integers (`lanes`)
//! fates   from totals to next states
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
