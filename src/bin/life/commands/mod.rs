//! The commands. Each parses its arguments, calls the library and prints. The doc comments on their argument structs
//! are the text of `--help`.

pub mod census;
pub mod collide;
pub mod combine;
pub mod compare;
pub mod convert;
pub mod diff;
pub mod envelope;
mod examine;
pub mod find;
pub mod formula;
pub mod identify;
pub mod info;
pub mod isolate;
pub mod manual;
pub mod merge;
pub mod objects;
pub mod patterns;
mod product;
pub mod render;
pub mod rule;
pub mod run;
pub mod search;
pub mod soup;
mod soup_report;
pub mod view;
