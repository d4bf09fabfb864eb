//! Writing pictures as PNG and SVG.

use super::picture::Picture;
use super::theme::Paint;
use crate::error::Result;
use crate::format::picture::GROUND_KEYWORD;
use crate::limits::Limits;
use std::collections::BTreeSet;
use std::io::{self, BufWriter, Write};

/// The pixels of a PNG that are encoded between checks of the limits: a few milliseconds of compression.
const PIXELS_PER_BAND: u32 = 1 << 17;

impl Picture {
    /// Writes the picture as a PNG.
    pub fn write_png(&self, output: impl Write) -> Result<()> {
        self.write_png_within(output, &Limits::default())
    }

    pub(crate) fn write_png_within(&self, output: impl Write, limits: &Limits) -> Result<()> {
        let ([width, height], palette) = (self.size, &self.palette);
        let rows_per_band = PIXELS_PER_BAND / width;
        write_png(self.size, Some(palette[usize::from(Paint::Background.index())]), output, |stream| {
            for top in (0..height).step_by(rows_per_band as usize) {
                limits.check()?;
                let paints = self.pixels(top..height.min(top + rows_per_band));
                let colours: Vec<_> = paints.into_iter().map(|paint| palette[usize::from(paint)]).collect();
                stream.write_all(colours.as_flattened())?;
            }
            Ok(())
        })
    }

    /// Writes the picture as an SVG, with one path for each colour.
    pub fn write_svg(&self, output: impl Write) -> Result<()> {
        let ([width, height], palette) = (self.size, &self.palette);
        let mut output = BufWriter::new(output);
        writeln!(
            output,
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" shape-rendering="crispEdges">"#
        )?;
        let mut paths = BTreeSet::new();
        self.for_each_patch(&(0..height), |layer, paint, _| paths.extend([(layer, paint)]));
        // A pass for each path, since the text can be many times as large as the picture.
        for path in paths {
            let [red, green, blue] = palette[usize::from(path.1)];
            let mut written = write!(output, r##"<path fill="#{red:02x}{green:02x}{blue:02x}" d=""##);
            self.for_each_patch(&(0..height), |layer, paint, [left, top, width, height]| {
                if (layer, paint) == path && written.is_ok() {
                    written = write!(output, "M{left} {top}h{width}v{height}h-{width}z");
                }
            });
            written?;
            writeln!(output, r#""/>"#)?;
        }
        writeln!(output, "</svg>")?;
        Ok(output.flush()?)
    }
}

/// Writes an RGB PNG of the given size. `fill` must write the red, green and blue of each pixel, in reading order.
/// `ground` is the colour of empty space, which is noted so that the picture reads back as its cells.
pub(super) fn write_png(
    [width, height]: [u32; 2],
    ground: Option<[u8; 3]>,
    output: impl Write,
    fill: impl FnOnce(&mut dyn Write) -> Result<()>,
) -> Result<()> {
    let mut output = FirstFailure { output, failure: None };
    let mut encoder = png::Encoder::new(&mut output, width, height);
    encoder.set_color(png::ColorType::Rgb);
    if let Some([red, green, blue]) = ground {
        encoder
            .add_text_chunk(GROUND_KEYWORD.into(), format!("{red:02x}{green:02x}{blue:02x}"))
            .map_err(io::Error::from)?;
    }
    let encode = || -> Result<()> {
        let mut writer = encoder.write_header().map_err(io::Error::from)?;
        let mut stream = writer.stream_writer().map_err(io::Error::from)?;
        fill(&mut stream)?;
        stream.finish().map_err(io::Error::from)?;
        Ok(writer.finish().map_err(io::Error::from)?)
    };
    let encoded = encode();
    output.failure.map_or(encoded, |failure| Err(failure.into()))
}

/// A writer that keeps its first I/O error. The PNG encoder turns such errors into text, and loses them when it writes
/// its last chunk on drop.
struct FirstFailure<W> {
    output: W,
    failure: Option<io::Error>,
}

impl<W: Write> Write for FirstFailure<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.output
            .write_all(bytes)
            .map(|()| bytes.len())
            .map_err(|error| self.failure.get_or_insert(error).kind().into())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.output.flush()
    }
}
