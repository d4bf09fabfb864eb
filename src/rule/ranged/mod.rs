//! Rules that count the cells within a range: Larger than Life and HROT.
//!
//! ~~~text
//! value   the rule: a cell's total, and the totals at which it lives
//! mask    how much each neighbour weighs
//! counts  a set of totals
//! shapes  from a neighbourhood's letter or digits to its mask
//! parse   the five notations
//! ~~~

mod counts;
mod mask;
mod parse;
mod shapes;
mod value;

pub(crate) use counts::Counts;
pub(crate) use mask::Mask;
pub(super) use parse::{is_ranged, parse};
pub(crate) use value::RangedRule;
