//! Reading and writing pattern files.
//!
//! ```
//! use life::format::{Document, Format, ReadOptions};
//!
//! let glider = Document::read(&b".O.\n..O\nOOO\n"[..], &ReadOptions::default())?;
//! assert_eq!(glider.format(), Some(Format::Plaintext));
//! let mut rle = Vec::new();
//! glider.write(&mut rle, Format::Rle)?;
//! assert!(rle.ends_with(b"bo$2bo$3o!\n"));
//! # Ok::<(), life::Error>(())
//! ```

pub(crate) mod apgcode;
mod board;
mod detect;
mod disk;
mod document;
mod json;
mod kind;
mod life10x;
mod macrocell;
mod mcell;
mod numpy;
#[cfg(feature = "pictures")]
pub(crate) mod picture;
mod plaintext;
mod read;
mod reading;
mod rle;
mod several;
mod table;
mod write;
mod writing;

pub use disk::destination::Destination;
pub use document::Document;
pub use kind::Format;
pub(crate) use kind::{extension, has_pattern_extension};
#[doc(hidden)]
pub use read::read_text;
pub(crate) use reading::bundle::split_at_archive;
pub use reading::options::ReadOptions;
pub(crate) use reading::rule_file::embedded_text;
pub use reading::rule_file::rule_file_name;
pub use several::read_several;
pub(crate) use write::rle_body;
pub(crate) use writing::listing::check_states;
