//! A drawn picture, and writing it as PNG, SVG or a frame of a GIF.

use super::theme::{Paint, Theme};
use crate::error::{Error, Result};
use crate::format::extension;
use image::codecs::gif::{GifEncoder, Repeat};
use image::codecs::png::PngEncoder;
use image::{Delay, DynamicImage, Frame, ImageError, RgbImage};
use std::collections::BTreeMap;
use std::fmt::Write as _;
use std::io::Write;
use std::path::Path;
use std::time::Duration;

/// A kind of picture file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum PictureFormat {
    /// Pixels.
    Png,
    /// Shapes, which stay sharp at any size.
    Svg,
    /// Pixels, and the only one that can move.
    Gif,
}

impl PictureFormat {
    /// The format that a file of this name has. A final `.gz` makes no difference.
    pub fn for_path(path: impl AsRef<Path>) -> Option<Self> {
        match &*extension(path.as_ref()) {
            "png" => Some(Self::Png),
            "svg" => Some(Self::Svg),
            "gif" => Some(Self::Gif),
            _ => None,
        }
    }
}

/// What a [`Canvas`](super::Canvas) has drawn.
#[derive(Clone, Debug)]
pub struct Picture {
    pub(super) size: [u32; 2],
    /// The columns and rows of `paints`, which lie in the middle, each `scale` pixels wide.
    pub(super) dots: [u32; 2],
    pub(super) paints: Vec<Paint>,
    pub(super) scale: u32,
    pub(super) surround: Paint,
    pub(super) has_lines: bool,
    pub(super) theme: Theme,
}

/// Left, top, width and height in pixels.
type Patch = [u32; 4];

impl Picture {
    /// The width and the height in pixels.
    pub fn size(&self) -> (u32, u32) {
        self.size.into()
    }

    /// Calls `fill` with each rectangle, from the back to the front. Those of cells never overlap.
    fn for_each_patch(&self, mut fill: impl FnMut(u8, Paint, Patch)) {
        let [width, height] = self.dots.map(|side| side * self.scale);
        let (left, top, scale) = ((self.size[0] - width) / 2, (self.size[1] - height) / 2, self.scale);
        fill(0, self.surround, [0, 0, self.size[0], self.size[1]]);
        fill(1, Paint::Background, [left, top, width, height]);
        for (row, paints) in (0..).zip(self.paints.chunks(self.dots[0] as usize)) {
            let mut x = left;
            for run in paints.chunk_by(PartialEq::eq) {
                let length = run.len() as u32 * scale;
                if run[0] != Paint::Background {
                    fill(2, run[0], [x, top + row * scale, length, scale]);
                }
                x += length;
            }
        }
        if self.has_lines {
            (0..=self.dots[0]).for_each(|column| {
                fill(3, Paint::Line, [(left + column * scale).min(self.size[0] - 1), top, 1, height])
            });
            (0..=self.dots[1]).for_each(|row| {
                fill(
                    3,
                    Paint::Line,
                    [left, (top + row * scale).min(self.size[1] - 1), (width + 1).min(self.size[0] - left), 1],
                )
            });
        }
    }

    fn pixels(&self) -> RgbImage {
        let mut image = RgbImage::new(self.size[0], self.size[1]);
        self.for_each_patch(|_, paint, [left, top, width, height]| {
            let colour = self.theme.colour(paint).into();
            (top..top + height).for_each(|y| (left..left + width).for_each(|x| image.put_pixel(x, y, colour)));
        });
        image
    }

    /// Writes it as a PNG.
    pub fn write_png(&self, output: impl Write) -> Result<()> {
        write_png(&self.pixels(), output)
    }

    /// Writes it as an SVG, with one path for each colour.
    pub fn write_svg(&self, mut output: impl Write) -> Result<()> {
        let mut paths = BTreeMap::<_, String>::new();
        self.for_each_patch(|layer, paint, [left, top, width, height]| {
            let _ = write!(paths.entry((layer, paint)).or_default(), "M{left} {top}h{width}v{height}h-{width}z");
        });
        let [width, height] = self.size;
        writeln!(
            output,
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" shape-rendering="crispEdges">"#
        )?;
        for ((_, paint), path) in paths {
            let [red, green, blue] = self.theme.colour(paint);
            writeln!(output, r##"<path fill="#{red:02x}{green:02x}{blue:02x}" d="{path}"/>"##)?;
        }
        Ok(writeln!(output, "</svg>")?)
    }
}

pub(super) fn write_png(image: &RgbImage, mut output: impl Write) -> Result<()> {
    // Through memory, since the encoder writes its end when dropped, and cannot report a failure.
    let mut bytes = Vec::new();
    image
        .write_with_encoder(PngEncoder::new_with_quality(
            &mut bytes,
            image::codecs::png::CompressionType::Default,
            Default::default(),
        ))
        .map_err(failed)?;
    Ok(output.write_all(&bytes)?)
}

fn failed(error: ImageError) -> Error {
    Error::Io(std::io::Error::other(error))
}

/// Writes pictures of one size as a GIF that loops, showing each for `delay`.
pub fn write_gif(
    frames: impl IntoIterator<Item = Result<Picture>>,
    delay: Duration,
    mut output: impl Write,
) -> Result<()> {
    let (mut bytes, mut size) = (Vec::new(), None);
    let mut encoder = GifEncoder::new(&mut bytes);
    encoder.set_repeat(Repeat::Infinite).map_err(failed)?;
    for picture in frames {
        let picture = picture?;
        if *size.get_or_insert(picture.size) != picture.size {
            return Err(Error::Invalid("the frames of a GIF need one size; draw them with one window".into()));
        }
        let pixels = DynamicImage::from(picture.pixels()).into_rgba8();
        encoder
            .encode_frame(Frame::from_parts(pixels, 0, 0, Delay::from_saturating_duration(delay)))
            .map_err(failed)?;
    }
    drop(encoder);
    size.ok_or_else(|| Error::Invalid("a GIF needs at least one frame".into()))?;
    Ok(output.write_all(&bytes)?)
}
