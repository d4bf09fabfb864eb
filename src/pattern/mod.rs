//! [`Pattern`], the immutable quadtree that formats, engines, analysis and pictures exchange.
//!
//! - `square` and `tree` define the quadtree and its arena. `value` adds the rule, the grid and the generation.
//! - `assemble`, `scatter` and `random` build trees. `transform`, `overlay` and `recode` make new trees from old.
//! - `measure`, `scan`, `fingerprint`, `digest` and `key` count, list, hash and encode cells.
//! - `patchwork` is a fast path for small patterns. Most other files add methods to `Pattern`.

mod array;
pub(crate) mod assemble;
mod background;
mod bitmap;
mod cells;
mod digest;
pub(crate) mod fingerprint;
mod key;
mod marks;
pub(crate) mod measure;
pub(crate) mod overlay;
pub(crate) mod patchwork;
pub(crate) mod placement;
pub(crate) mod prominence;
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
