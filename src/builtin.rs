//! The patterns that are compiled in.

use crate::error::Result;
use crate::format::{Document, ReadOptions};

/// A well-known pattern that needs no file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Builtin {
    file_name: &'static str,
    group: &'static str,
    text: &'static str,
}

macro_rules! builtins {
    ($($group:literal: $($file:literal),+;)*) => {
        &[$($(Builtin { file_name: $file, group: $group, text: include_str!(concat!("../patterns/", $file)) },)+)*]
    };
}

#[rustfmt::skip]
const BUILTINS: &[Builtin] = builtins![
    "Still lifes": "block.cells", "beehive.cells", "loaf.cells", "boat.cells", "eater.rle";
    "Oscillators": "blinker.cells", "toad.cells", "beacon.cells", "pulsar.rle", "galaxy.rle", "tumbler.rle",
        "pentadecathlon.rle", "queen-bee-shuttle.rle";
    "Spaceships": "glider.cells", "lwss.rle", "mwss.rle", "hwss.rle", "loafer.rle", "weekender.rle", "copperhead.rle",
        "sir-robin.rle";
    "Guns and puffers": "gosper.rle", "simkin.rle", "puffer.rle", "space-rake.rle", "block-layer.rle";
    "Methuselahs": "r-pentomino.cells", "diehard.rle", "acorn.rle", "rabbits.rle", "lidka.rle";
    "Showpieces": "breeder.rle", "primer.rle", "replicator.rle", "max.rle";
    "Active objects": "herschel.rle", "b-heptomino.rle", "pi-heptomino.rle", "century.rle", "queen-bee.rle",
        "switch-engine.rle";
    "Circuits": "snark.rle", "r64.rle", "b60.rle", "fx77.rle", "l112.rle", "f116.rle", "f117.rle", "fx119.rle",
        "bx125.rle", "l156.rle", "fx158.rle", "r190.rle", "rx202.rle";
    "Other rules": "brians-brain.rle", "star-wars.rle", "wireworld.rle", "bosco.rle", "bug.rle";
];

/// Returns a pattern's name without what does not tell two names apart: case, spaces, hyphens and apostrophes.
pub(crate) fn name_key(name: &str) -> String {
    name.to_lowercase().replace([' ', '-', '_', '\''], "")
}

impl Builtin {
    /// Returns all built-in patterns, grouped by kind.
    pub fn all() -> &'static [Self] {
        BUILTINS
    }

    /// Returns the built-in pattern with this short or full name, ignoring case, spaces and hyphens.
    pub fn named(name: &str) -> Option<Self> {
        let wanted = name_key(name);
        BUILTINS.iter().copied().find(|builtin| [builtin.name(), builtin.full_name()].map(name_key).contains(&wanted))
    }

    /// Returns the short name that selects this pattern, such as `r-pentomino`.
    pub fn name(self) -> &'static str {
        self.file_name.split_once('.').map_or(self.file_name, |(name, _extension)| name)
    }

    /// Returns the heading that the pattern is listed under, such as `Spaceships`.
    pub fn group(self) -> &'static str {
        self.group
    }

    /// Returns the display name from the first line of the pattern's file, such as `R-pentomino`.
    pub(crate) fn full_name(self) -> &'static str {
        let first_line = self.text.lines().next().unwrap_or_default();
        first_line.trim_start_matches("#N").trim_start_matches("!Name:").trim()
    }

    /// Returns the pattern, with its full name and one comment that describes it.
    pub fn document(self) -> Document {
        self.read(&ReadOptions::default().with_memory(u64::MAX)).expect("a test reads every built-in")
    }

    pub(crate) fn read(self, options: &ReadOptions) -> Result<Document> {
        let mut options = options.clone();
        options.is_for_builtin = true;
        Document::read(self.text.as_bytes(), &options)
    }
}
