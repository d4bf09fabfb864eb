//! Rules, and the bounded grids that a rule string can name.

mod grid;
mod hensel;
mod parse;
mod string;
mod table;
mod value;
mod write;

pub use grid::{Edges, Grid};
pub(crate) use parse::{States, parse_with_states};
pub(crate) use string::RuleParts;
pub use string::RuleString;
pub use table::Neighbourhood;
pub(crate) use table::{TruthTable, neighbour_offset};
pub use value::Rule;
