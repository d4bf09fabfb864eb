//! Golly's rule files: `Name.rule`, and the older `Name.table` and `Name.tree`.

mod colours;
mod find;
mod last_read;
mod lines;
mod sections;
mod table;
mod tree;

pub(crate) use find::{Found, RuleFile, RuleSearchPath};
pub(crate) use sections::{embedded_text, section_start};
