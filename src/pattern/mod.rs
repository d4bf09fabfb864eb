//! The value that formats, engines, analysis and pictures exchange.

mod array;
pub(crate) mod assemble;
mod bitmap;
mod cells;
mod digest;
pub(crate) mod fingerprint;
mod marks;
pub(crate) mod measure;
pub(crate) mod overlay;
pub(crate) mod patchwork;
pub(crate) mod placement;
pub(crate) mod random;
mod recode;
pub(crate) mod scan;
pub(crate) mod scatter;
pub(crate) mod square;
mod states;
mod summary;
mod transform;
pub(crate) mod tree;
mod universe;
mod value;

pub use summary::{Background, Summary};
pub use value::Pattern;
