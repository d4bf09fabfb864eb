//! Drawing patterns as PNG and GIF files, and reading pictures as patterns.

use crate::buffer::{Buffer, Saved};
use crate::failure::Outcome;
use crate::reader::{self, ReadRequest, read_snapshot};
use crate::settings::{settings, theme};
use life::format::{Destination, Format};
use life::render::{Canvas, PictureFormat};
use life::run::Drawing;
use life::source::Loader;
use life::{Limits, Notice, Pattern, Rect, parse_count};
use std::sync::mpsc;
use wasm_bindgen::prelude::*;

fn canvas(is_dark: bool) -> Canvas {
    Canvas::default().with_theme(theme(is_dark)).with_icons()
}

#[wasm_bindgen]
pub fn png(macrocell: &[u8], memory: f64, is_dark: bool) -> Outcome<Saved> {
    draw(macrocell, memory, Drawing::new(canvas(is_dark)), PictureFormat::Png)
}

/// Draws an animation with `generations` between frames. If `frames` is not given, it covers one period.
#[wasm_bindgen]
pub fn gif(macrocell: &[u8], memory: f64, is_dark: bool, frames: Option<u32>, generations: &str) -> Outcome<Saved> {
    let drawing = Drawing::new(canvas(is_dark)).every(parse_count(generations)?);
    draw(macrocell, memory, frames.into_iter().fold(drawing, Drawing::with_frames), PictureFormat::Gif)
}

/// Renders a picture or an animation into memory. The library's notices, and any early stop, become warnings.
fn draw(macrocell: &[u8], memory: f64, drawing: Drawing, format: PictureFormat) -> Outcome<Saved> {
    let buffer = Buffer::default();
    let mut destination = Destination::stream("the picture", buffer.clone());
    let (sender, notices) = mpsc::channel();
    let limits = Limits::default().with_notices(move |notice| {
        if let Notice::Note(text) | Notice::Warning(text) = notice {
            sender.send(text).ok();
        }
    });
    let document = read_snapshot(macrocell)?;
    let drawn = drawing.write(document.pattern(), format, &mut destination, &settings(memory as u64), &limits)?;
    let ending = drawn.stop.map(|stop| format!("it ends at generation {}, since {stop}", drawn.generation));
    Ok(Saved { bytes: buffer.take(), warnings: notices.try_iter().chain(ending).collect() })
}

/// Draws the pattern of a name, and returns the picture as a PNG file.
#[wasm_bindgen(js_name = thumbnailOfName)]
pub fn thumbnail_of_name(name: &str, width: u32, height: u32, is_dark: bool) -> Outcome<Vec<u8>> {
    thumbnail(Loader::default().load(name)?.document.pattern(), width, height, is_dark)
}

/// Draws the pattern of a macrocell file, and returns the picture as a PNG file.
#[wasm_bindgen(js_name = thumbnailOfFile)]
pub fn thumbnail_of_file(macrocell: &[u8], width: u32, height: u32, is_dark: bool) -> Outcome<Vec<u8>> {
    thumbnail(read_snapshot(macrocell)?.pattern(), width, height, is_dark)
}

fn thumbnail(pattern: &Pattern, width: u32, height: u32, is_dark: bool) -> Outcome<Vec<u8>> {
    /// The empty cells shown on each side, so that a block does not fill the whole picture.
    const MARGIN: u8 = 2;
    let window = pattern.extent().and_then(|bounds| {
        Rect::new(
            bounds.x_min() - MARGIN,
            bounds.y_min() - MARGIN,
            bounds.width() + 2 * MARGIN,
            bounds.height() + 2 * MARGIN,
        )
    });
    let mut png = Vec::new();
    window
        .into_iter()
        .fold(canvas(is_dark).with_size(width, height), Canvas::with_window)
        .draw(pattern)?
        .write_png(&mut png)?;
    Ok(png)
}

/// Reads a picture as a `ReadRequest` in JSON says, and returns its cells as a macrocell file. Returns nothing for a file
/// that is no picture. The picture is scaled down to any `longest_side`, in cells.
#[wasm_bindgen(js_name = readPicture)]
pub fn read_picture(
    request: &str,
    bytes: &[u8],
    memory: f64,
    longest_side: Option<u32>,
    dithers: bool,
) -> Outcome<Option<Saved>> {
    let mut options = reader::options(memory as u64);
    if let Some(side) = longest_side {
        options = options.with_picture_size(side, side);
    }
    if dithers {
        options = options.with_dithering();
    }
    let document = serde_json::from_str::<ReadRequest>(request)?.read(bytes, &options)?;
    let saved =
        (document.format() == Some(Format::Picture)).then(|| Saved::of(&document, Format::Macrocell)).transpose()?;
    Ok(saved.map(|saved| Saved { warnings: document.warnings().into(), ..saved }))
}
