//! Patterns by name: a file, a built-in, a code, a random fill or a soup.
//!
//! ```
//! use life::source::Loader;
//!
//! for name in ["glider", "xq4_153", "bo$2bo$3o!"] {
//!     let loaded = Loader::default().load(name)?;
//!     assert_eq!(loaded.document.pattern().population(), 5u8.into());
//! }
//! # Ok::<(), life::Error>(())
//! ```

mod folder;
mod loader;

pub use crate::analysis::objects::names::named_objects;
pub use crate::builtin::Builtin;
pub use folder::Folder;
pub use loader::{Loaded, Loader, Origin};
