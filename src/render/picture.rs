//! A drawn picture, which the encoders read as coloured rectangles or as rows of pixels.

use super::counter::Counter;
use super::lzw::run_length;
use super::theme::Paint;
use crate::format::extension;
use crate::rule::states::Rgb;
use std::ops::Range;
use std::path::Path;

/// A kind of picture file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum PictureFormat {
    /// A PNG bitmap.
    Png,
    /// An SVG of shapes, which stay sharp at any size.
    Svg,
    /// A GIF bitmap, the only format that can be animated.
    Gif,
}

impl std::str::FromStr for PictureFormat {
    type Err = crate::error::Error;

    fn from_str(name: &str) -> crate::error::Result<Self> {
        match &*name.to_ascii_lowercase() {
            "png" => Ok(Self::Png),
            "svg" => Ok(Self::Svg),
            "gif" => Ok(Self::Gif),
            _ => Err(crate::error::Error::Invalid("a picture's format is png, svg or gif".into())),
        }
    }
}

impl PictureFormat {
    /// The format that a file of this name has. A final `.gz` makes no difference.
    pub fn for_path(path: impl AsRef<Path>) -> Option<Self> {
        extension(path.as_ref()).parse().ok()
    }
}

/// A picture that a [`Canvas`](super::Canvas) has drawn, ready to be written to a file.
#[derive(Clone, Debug)]
pub struct Picture {
    pub(super) size: [u32; 2],
    /// The columns and the rows of dots. The dots are centred in the picture.
    pub(super) dots: [u32; 2],
    /// The palette index of each dot, in reading order.
    pub(super) paints: Vec<u8>,
    /// The width of a dot in pixels.
    pub(super) scale: u32,
    /// The paint of the margin around the dots.
    pub(super) surround: Paint,
    /// The pixels from one grid line to the next, if there are any.
    pub(super) line_spacing: Option<u32>,
    pub(super) palette: Vec<Rgb>,
    /// The generation counter and the palette index of its text. The counter has the bottom rows to itself.
    pub(super) counter: Option<(Counter, u8)>,
}

/// A rectangle: left, top, width and height in pixels.
type Patch = [u32; 4];

impl Picture {
    /// The width and the height in pixels.
    pub fn size(&self) -> (u32, u32) {
        self.size.into()
    }

    /// Calls `fill` with the layer, the palette index and the position of each rectangle that may touch the given pixel
    /// `rows`, from back to front. The rectangles of cells never overlap.
    pub(super) fn for_each_patch(&self, rows: &Range<u32>, mut fill: impl FnMut(u8, u8, Patch)) {
        let [width, height] = self.dots.map(|side| side * self.scale);
        let above_counter = self.size[1] - self.counter.as_ref().map_or(0, |_| Counter::HEIGHT);
        let (left, top, scale) = ((self.size[0] - width) / 2, (above_counter - height) / 2, self.scale);
        let [first_row, last_row] = [rows.start, rows.end].map(|y| (y.saturating_sub(top) / scale).min(self.dots[1]));
        let (background, line) = (Paint::Background.index(), Paint::Line.index());
        fill(0, self.surround.index(), [0, 0, self.size[0], self.size[1]]);
        fill(1, background, [left, top, width, height]);
        for (row, paints) in
            (first_row..=last_row).zip(self.paints.chunks(self.dots[0] as usize).skip(first_row as usize))
        {
            // Most of a row is empty, and is skipped many dots at a time.
            let mut column = run_length(paints, background);
            while let Some(&paint) = paints.get(column) {
                let length = run_length(&paints[column..], paint);
                fill(2, paint, [left + column as u32 * scale, top + row * scale, length as u32 * scale, scale]);
                column += length;
                column += run_length(&paints[column..], background);
            }
        }
        if let Some(spacing) = self.line_spacing {
            let [right, bottom] = self.size.map(|side| side - 1);
            for x in (left..=left + width).step_by(spacing as usize) {
                fill(3, line, [x.min(right), top, 1, height]);
            }
            for row in first_row * scale / spacing..=last_row * scale / spacing {
                fill(3, line, [left, (top + row * spacing).min(bottom), (width + 1).min(self.size[0] - left), 1]);
            }
        }
        if let Some((counter, paint)) = &self.counter {
            counter.patches().for_each(|[x, y, width, height]| fill(4, *paint, [x, above_counter + y, width, height]));
        }
    }

    /// Returns the palette index of each pixel in `rows`.
    pub(super) fn pixels(&self, rows: Range<u32>) -> Vec<u8> {
        let row_length = self.size[0] as usize;
        let mut pixels = vec![0; row_length * rows.len()];
        self.for_each_patch(&rows, |_, paint, [left, top, width, height]| {
            for y in top.max(rows.start)..(top + height).min(rows.end) {
                pixels[(y - rows.start) as usize * row_length + left as usize..][..width as usize].fill(paint);
            }
        });
        pixels
    }
}
