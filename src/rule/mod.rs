//! Rules, and the bounded grids that a rule string can name.

mod foreign;
mod front;
mod grid;
mod hensel;
pub(crate) mod isotropic;
mod lattices;
mod marks;
mod names;
mod parse;
mod range;
mod ranged;
pub(crate) mod states;
mod string;
mod table;
mod transition;
mod value;
mod wolfram;
mod write;

pub(crate) use front::may_advance;
pub use grid::{Edges, Grid};
pub use isotropic::RuleRange;
pub(crate) use names::well_known_names;
pub(crate) use parse::{Meaning, parse_rule};
pub(crate) use range::Squares;
pub(crate) use ranged::{Counts, Mask, RangedRule};
pub use string::RuleString;
pub(crate) use string::{RULE_FILE_EXTENSIONS, RuleParts, is_rule_file_name};
pub use table::Neighbourhood;
pub(crate) use table::TruthTable;
pub(crate) use transition::{Share, Transition};
pub use value::Rule;
pub(crate) use value::check_state;
pub(crate) use write::map_string;
