//! Golly's rule files: `Name.rule`, and the older `Name.table` and `Name.tree`.

mod colours;
mod find;
mod lines;
mod sections;
mod table;
mod tree;

pub(super) use find::{Found, RuleFile, RulePlaces, is_rule_file_name};
pub(super) use sections::{embedded_text, section_start};
