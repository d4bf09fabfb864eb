//! The patterns that are compiled in.

use life::format::{Document, ReadOptions};

#[derive(Clone, Copy)]
pub struct Builtin {
    file: &'static str,
    text: &'static str,
}

macro_rules! builtins {
    ($($file:literal),* $(,)?) => {
        &[$(Builtin { file: $file, text: include_str!(concat!("../../../patterns/", $file)) }),*]
    };
}

#[rustfmt::skip]
pub const BUILTINS: &[Builtin] = builtins![
    "block.cells", "beehive.cells", "loaf.cells", "boat.cells", "eater.rle", "blinker.cells", "toad.cells",
    "beacon.cells", "pulsar.rle", "galaxy.rle", "tumbler.rle", "pentadecathlon.rle", "queen-bee-shuttle.rle",
    "glider.cells", "lwss.rle", "mwss.rle", "hwss.rle", "loafer.rle", "weekender.rle", "copperhead.rle",
    "sir-robin.rle", "gosper.rle", "simkin.rle", "puffer.rle", "space-rake.rle", "block-layer.rle",
    "r-pentomino.cells", "diehard.rle", "acorn.rle", "rabbits.rle", "lidka.rle", "max.rle",
];

impl Builtin {
    pub fn find(name: &str) -> Option<Self> {
        BUILTINS.iter().copied().find(|builtin| builtin.name().eq_ignore_ascii_case(name))
    }

    pub fn nearest(name: &str) -> Self {
        let likeness = |builtin: &Self| strsim::jaro_winkler(builtin.name(), &name.to_lowercase());
        BUILTINS.iter().copied().max_by(|a, b| likeness(a).total_cmp(&likeness(b))).unwrap_or(BUILTINS[0])
    }

    pub fn name(self) -> &'static str {
        self.file.split('.').next().unwrap_or(self.file)
    }

    pub fn read(self, options: &ReadOptions) -> life::Result<Document> {
        Document::read(self.text.as_bytes(), options)
    }

    /// As its file has it.
    pub fn document(self) -> Document {
        self.read(&ReadOptions::default().with_memory(u64::MAX)).expect("a test reads every built-in")
    }
}
