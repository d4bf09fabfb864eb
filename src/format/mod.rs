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
mod bundle;
mod decode;
mod destination;
mod detect;
mod document;
mod draft;
mod gzip;
mod json;
mod kind;
mod life10x;
mod listing;
mod macrocell;
mod mcell;
mod numpy;
mod options;
#[cfg(feature = "pictures")]
mod picture;
mod pieces;
mod plaintext;
mod read;
mod rle;
mod rule_file;
mod short_runs;
mod table;
mod temporary;
mod text;
mod write;

pub(crate) use bundle::split_at_archive;
pub use destination::Destination;
pub use document::Document;
pub use kind::Format;
pub(crate) use kind::{extension, has_pattern_extension};
pub(crate) use listing::check_states;
pub use options::ReadOptions;
pub(crate) use read::read_text;
