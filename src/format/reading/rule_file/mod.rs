//! Golly's rule files: `Name.rule`, and the older `Name.table` and `Name.tree`.

mod colours;
mod find;
mod last_read;
mod legend;
mod lines;
mod sections;
mod table;
mod tree;

pub use find::rule_file_name;
pub(crate) use find::{Found, RuleFile, RuleSearchPath};
pub(crate) use sections::{embedded_text, rle_header, section_start};
