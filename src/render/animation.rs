//! Writing pictures as a GIF, in which each frame stores only the pixels that have changed.

use super::dots::check_memory;
use super::lzw::compress;
use super::picture::Picture;
use super::theme::Paint;
use crate::allowance::Allowance;
use crate::error::{Error, Result};
use crate::rule::states::Rgb;
use std::io::{self, Write};
use std::time::Duration;

/// Writes pictures of one size as a GIF that loops, showing each for `delay`.
///
/// A GIF counts in hundredths of a second. The delay is rounded to those, and is at least two, since browsers play
/// anything shorter slowly.
pub(crate) fn write_gif(
    frames: impl IntoIterator<Item = Result<Picture>>,
    delay: Duration,
    output: impl Write,
    allowance: &Allowance,
) -> Result<()> {
    let mut frames = frames.into_iter().peekable();
    let first = frames.next().ok_or_else(|| Error::Invalid("a GIF needs at least one frame".into()))??;
    let size = first.size;
    // The pixels, the dots, and their compressed form, which at worst takes twice as much as the dots do. Later frames
    // also need the pixels that are shown, and those that change.
    let copies_of_pixels = if frames.peek().is_some() { 3 } else { 1 };
    check_memory(
        copies_of_pixels * u64::from(size[0]) * u64::from(size[1]) + 3 * first.paints.len() as u64,
        allowance,
    )?;
    let [width, height] = size.map(|side| side as u16);
    let delay = (delay.as_secs_f64() * 100.0).round().max(2.0) as u16;
    let whole = gif::Frame { width, height, delay, dispose: gif::DisposalMethod::Keep, ..Default::default() };
    let first_palette = with_spare_colour(&first.palette);
    let mut encoder = gif::Encoder::new(output, width, height, first_palette.as_flattened()).map_err(gif_failure)?;
    encoder.set_repeat(gif::Repeat::Infinite).map_err(gif_failure)?;
    let mut shown: Option<(Vec<u8>, Vec<Rgb>)> = None;
    for picture in std::iter::once(Ok(first)).chain(frames) {
        let picture = picture?;
        if picture.size != size {
            return Err(Error::Invalid("the frames of a GIF need one size; draw them with one window".into()));
        }
        let (pixels, palette) = (picture.pixels(0..size[1]), with_spare_colour(&picture.palette));
        let spare = u8::try_from(picture.palette.len()).ok();
        let mut frame = whole.clone();
        frame.buffer = match shown.filter(|(_, its_palette)| *its_palette == palette).zip(spare) {
            Some(((before, _), spare)) => {
                compress(&keep_changes(&mut frame, &before, &pixels, spare), palette.len(), spare)
            }
            None => compress(&pixels, palette.len(), Paint::Background.index()),
        }
        .into();
        frame.palette = (palette != first_palette).then(|| palette.concat());
        encoder.write_lzw_pre_encoded_frame(&frame).map_err(gif_failure)?;
        shown = Some((pixels, palette));
    }
    encoder.into_inner().map(drop).map_err(gif_failure)
}

/// Returns a palette with one more colour, which stands for transparency, unless it has all 256 already.
fn with_spare_colour(palette: &[Rgb]) -> Vec<Rgb> {
    palette.iter().copied().chain([palette[0]]).take(256).collect()
}

/// Crops a whole `frame` to the box of the pixels that differ between `before` and `after`. Returns the pixels of that
/// box, in which the unchanged ones are `transparent`.
fn keep_changes(frame: &mut gif::Frame<'_>, before: &[u8], after: &[u8], transparent: u8) -> Vec<u8> {
    let width = usize::from(frame.width);
    let rows = || before.chunks(width).zip(after.chunks(width));
    let mut changed_columns = vec![0; width];
    let mut changed_rows = None;
    for (y, (before, after)) in rows().enumerate().filter(|(_, (before, after))| before != after) {
        changed_columns.iter_mut().zip(before.iter().zip(after)).for_each(|(any, (old, new))| *any |= old ^ new);
        changed_rows = Some((changed_rows.map_or(y, |(top, _)| top), y));
    }
    // A frame cannot be empty, so one without a change keeps a single pixel.
    let (top, bottom) = changed_rows.unwrap_or_default();
    let left = changed_columns.iter().position(|&any| any != 0).unwrap_or(0);
    let right = changed_columns.iter().rposition(|&any| any != 0).unwrap_or(0);
    [frame.left, frame.top, frame.width, frame.height] =
        [left, top, right - left + 1, bottom - top + 1].map(|it| it as u16);
    frame.transparent = Some(transparent);
    let mut changes = Vec::with_capacity((right - left + 1) * (bottom - top + 1));
    for (before, after) in rows().take(bottom + 1).skip(top) {
        let pairs = before[left..=right].iter().zip(&after[left..=right]);
        changes.extend(pairs.map(|(old, &new)| if *old == new { transparent } else { new }));
    }
    changes
}

fn gif_failure(error: gif::EncodingError) -> Error {
    match error {
        gif::EncodingError::Io(error) => error.into(),
        other => io::Error::other(other).into(),
    }
}
