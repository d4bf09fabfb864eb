//! The list of file formats, with their names and extensions.

use crate::error::{Error, Result};
use serde_with::SerializeDisplay;
use std::fmt;
use std::path::Path;
use std::str::FromStr;

/// A kind of pattern file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, SerializeDisplay)]
#[non_exhaustive]
pub enum Format {
    /// Run-length encoding. Keeps the position, generation, rule, grid and states.
    Rle,
    /// Rows of `.` and `O`, or of `0` and `1`. Keeps only the shape.
    Plaintext,
    /// A tree of any size. Keeps the position, generation, rule, grid and states.
    Macrocell,
    /// Blocks of `.` and `*`. Keeps all but the generation.
    Life105,
    /// A list of coordinates. Keeps all but the generation.
    Life106,
    /// An array of rows of 0 and 1. Keeps only the shape.
    Json,
    /// A code such as `xq4_153`. Read only.
    Apgcode,
    /// A PNG or JPEG image, whose dark pixels are alive. Read only.
    Picture,
    /// An array of 0 and 1 as NumPy prints it, or as `numpy.save` writes it. Read only.
    NumPy,
    /// A file of Mirek's Cellebration. Read only.
    MCell,
}

/// The extensions that mark a file as a pattern, whatever its content is.
const PATTERN_EXTENSIONS: [&str; 8] = ["rle", "cells", "mc", "lif", "life", "life105", "life106", "mcl"];

impl Format {
    const WRITABLE: [Self; 6] = [Self::Rle, Self::Plaintext, Self::Macrocell, Self::Life105, Self::Life106, Self::Json];

    /// Whether the format holds cells of more than two states.
    pub(crate) fn has_states(self) -> bool {
        matches!(self, Self::Rle | Self::Macrocell)
    }

    /// Returns the format that a file of this name is saved in. A final `.gz` makes no difference.
    pub fn for_path(path: impl AsRef<Path>) -> Option<Self> {
        match &*extension(path.as_ref()) {
            "lif" | "life" => Some(Self::Life106),
            "txt" => Some(Self::Plaintext),
            other => other.parse().ok(),
        }
    }
}

/// Returns a path's extension in lower case, ignoring a final `.gz`.
pub(crate) fn extension(path: &Path) -> String {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let unzipped = name.strip_suffix(".gz").unwrap_or(&name);
    unzipped.rsplit_once('.').map_or("", |(_, extension)| extension).into()
}

pub(crate) fn has_pattern_extension(path: &Path) -> bool {
    PATTERN_EXTENSIONS.contains(&&*extension(path))
}

impl FromStr for Format {
    type Err = Error;

    /// Reads the name of a format that can be written, as it is displayed.
    fn from_str(name: &str) -> Result<Self> {
        let named = Self::WRITABLE.into_iter().find(|format| format.to_string().eq_ignore_ascii_case(name));
        named.ok_or_else(|| Error::Invalid("write rle, cells, mc, life105, life106 or json".into()))
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Rle => "rle",
            Self::Plaintext => "cells",
            Self::Macrocell => "mc",
            Self::Life105 => "life105",
            Self::Life106 => "life106",
            Self::Json => "json",
            Self::Apgcode => "apgcode",
            Self::Picture => "picture",
            Self::NumPy => "numpy",
            Self::MCell => "mcell",
        })
    }
}

impl Format {
    /// Returns whether the format is a plain array of cells, which has no rule. On a finite grid it holds the true cells,
    /// and not those that differ from the background.
    pub(super) fn is_board(self) -> bool {
        matches!(self, Self::Plaintext | Self::Json | Self::NumPy | Self::Picture)
    }
}
