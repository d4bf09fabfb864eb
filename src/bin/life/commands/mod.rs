//! The commands. Each parses its arguments, calls the library and prints.

pub mod census;
pub mod compare;
pub mod convert;
mod examine;
pub mod identify;
pub mod info;
pub mod manual;
pub mod merge;
pub mod patterns;
pub mod render;
pub mod run;
pub mod soup;
mod soup_report;
pub mod view;
