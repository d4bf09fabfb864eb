//! Analysis and export of a snapshot of the pattern. These calls can take long, so each runs in a worker of its own.

use crate::buffer::Buffer;
use crate::failure::Outcome;
use crate::reader;
use crate::settings::{canvas, settings};
use base64::prelude::*;
use flate2::{Compression, write::GzEncoder};
use life::format::{Destination, Document, Format};
use life::render::PictureFormat;
use life::run::Drawing;
use life::source::Builtin;
use life::{Limits, Notice, analysis, parse_count};
use std::sync::mpsc;
use std::time::Duration;
use wasm_bindgen::prelude::*;

/// The most characters of pattern data in a link. Browsers accept URLs of 2 MB, and most places that one would be
/// pasted into accept far less.
const LONGEST_LINK: usize = 1 << 20;

/// A copy of the pattern, independent of the editor that it came from.
#[wasm_bindgen]
pub struct Snapshot {
    document: Document,
    /// The memory limit for work on the pattern, in bytes.
    memory: u64,
}

/// An exported file, and the warnings from writing it.
#[wasm_bindgen(getter_with_clone)]
pub struct Saved {
    pub bytes: Vec<u8>,
    pub warnings: Vec<String>,
}

#[wasm_bindgen]
impl Snapshot {
    /// Reads a macrocell file from `Session::snapshot`.
    #[wasm_bindgen(constructor)]
    pub fn new(macrocell: &[u8], memory: f64) -> Outcome<Self> {
        Ok(Self { document: reader::read_snapshot(macrocell)?, memory: memory as u64 })
    }

    /// Identifies the pattern within a time limit, and returns the result as JSON.
    pub fn identify(&self, seconds: u32) -> Outcome<String> {
        Ok(serde_json::to_string(&analysis::identify(
            self.document.pattern(),
            &settings(self.memory),
            &time_limit(seconds),
        )?)?)
    }

    /// Takes a census of the pattern within a time limit, and returns the result as JSON.
    pub fn census(&self, seconds: u32) -> Outcome<String> {
        Ok(serde_json::to_string(&analysis::census(
            self.document.pattern(),
            &settings(self.memory),
            &time_limit(seconds),
        )?)?)
    }

    /// Writes the pattern in the named format. The default is RLE, or macrocell if the RLE would be huge.
    pub fn write(&self, format: Option<String>) -> Outcome<Saved> {
        let format = format.map_or(Ok(Format::suited_to(self.document.pattern())), |name| name.parse())?;
        let buffer = Buffer::default();
        let warnings = self.document.write(buffer.clone(), format)?;
        Ok(Saved { bytes: buffer.take(), warnings })
    }

    pub fn png(&self, is_dark: bool) -> Outcome<Saved> {
        self.draw(Drawing::new(canvas(is_dark)), PictureFormat::Png)
    }

    /// Draws an animation with `generations` between frames. If `frames` is not given, it covers one period.
    pub fn gif(&self, is_dark: bool, frames: Option<u32>, generations: &str) -> Outcome<Saved> {
        let drawing = Drawing::new(canvas(is_dark)).every(parse_count(generations)?);
        self.draw(frames.into_iter().fold(drawing, Drawing::with_frames), PictureFormat::Gif)
    }

    /// Encodes the pattern for a link, and returns a key and its value: `pattern` and a name for a built-in, or else
    /// `data` and a gzipped file in base64.
    pub fn link(&self) -> Outcome<Vec<String>> {
        let pattern = self.document.pattern();
        let is_same = |builtin: Document| builtin.pattern() == pattern && builtin.name() == self.document.name();
        if let Some(builtin) = Builtin::all().iter().find(|builtin| is_same(builtin.document())) {
            return Ok(vec!["pattern".into(), builtin.name().into()]);
        }
        let overflow_message = "the pattern is too large for a link; save it as a file";
        let buffer = Buffer::with_limit(LONGEST_LINK / 4 * 3, overflow_message);
        let mut packer = GzEncoder::new(buffer.clone(), Compression::best());
        self.document.write(&mut packer, Format::suited_to(pattern))?;
        packer.finish().map_err(life::Error::from)?;
        Ok(vec!["data".into(), BASE64_URL_SAFE_NO_PAD.encode(buffer.take())])
    }

    /// Renders a picture or an animation into memory. The library's notices, and any early stop, become warnings.
    fn draw(&self, drawing: Drawing, format: PictureFormat) -> Outcome<Saved> {
        let buffer = Buffer::default();
        let mut destination = Destination::stream("the picture", buffer.clone());
        let (sender, notices) = mpsc::channel();
        let limits = Limits::default().with_notices(move |notice| {
            if let Notice::Note(text) | Notice::Warning(text) = notice {
                sender.send(text).ok();
            }
        });
        let drawn =
            drawing.write(self.document.pattern(), format, &mut destination, &settings(self.memory), &limits)?;
        let ending = drawn.stop.map(|stop| format!("it ends at generation {}, since {stop}", drawn.generation));
        Ok(Saved { bytes: buffer.take(), warnings: notices.try_iter().chain(ending).collect() })
    }
}

fn time_limit(seconds: u32) -> Limits {
    Limits::default().with_timeout(Duration::from_secs(seconds.into()))
}
