//! The ways to paste.

use crate::error::{Error, Result};

/// How pasted cells are combined with those in their rectangle.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum PasteMode {
    /// The cells of either stay.
    #[default]
    Or,
    /// Only the pasted cells stay.
    Copy,
    /// The cells that differ stay.
    Xor,
    /// The cells of both stay.
    And,
}

impl std::str::FromStr for PasteMode {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        match &*name.to_ascii_lowercase() {
            "or" => Ok(Self::Or),
            "copy" => Ok(Self::Copy),
            "xor" => Ok(Self::Xor),
            "and" => Ok(Self::And),
            _ => Err(Error::Invalid("a way to paste is or, copy, xor or and".into())),
        }
    }
}
