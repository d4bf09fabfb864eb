//! What the readers of all formats share.
//!
//! | File | Holds |
//! |---|---|
//! | `bundle`, `gzip`, `decode` | From a file's bytes to its text |
//! | `text`, `pieces`, `short_runs` | Scanning that text, whole or in pieces, with errors that show their place |
//! | `options`, `rule_file/` | What the caller asks for, and the rules that are defined by files |
//! | `builder`, `layout` | Collecting what a reader finds, and making a document of it |

pub(super) mod builder;
pub(super) mod bundle;
pub(super) mod decode;
pub(super) mod gzip;
pub(super) mod layout;
pub(super) mod options;
pub(super) mod pieces;
pub(super) mod rule_file;
pub(super) mod short_runs;
pub(super) mod text;
