//! PNG and JPEG images as patterns: dark pixels are alive. In a picture that this library has drawn, those that stand
//! out from its ground are.

use super::reading::builder::DocumentBuilder;
use super::reading::options::Conversion;
use crate::error::{Error, Result};
use crate::geometry::Area;
use crate::pattern::tree::Tree;
use image::imageops::{self, BiLevel, FilterType};
use image::{DynamicImage, GrayImage, ImageDecoder, ImageError, ImageReader, Luma};
use std::io::Cursor;

/// The keyword of the PNG text chunk that holds the colour of empty space, in hex.
pub(crate) const GROUND_KEYWORD: &str = "life ground";

const MAX_PIXELS: u64 = 1 << 28;
/// The memory needed for each pixel: the decoded pixel, and the copies that rotating and scaling make.
const BYTES_PER_PIXEL: u64 = 16;

pub(super) fn read(bytes: &[u8], builder: &mut DocumentBuilder<'_>) -> Result<()> {
    let Conversion { threshold, dither, size } = builder.options.picture;
    let check_size = |width: u32, height: u32| match u64::from(width) * u64::from(height) {
        0 => Err(Error::Invalid("a picture needs a width and a height above 0".into())),
        pixels if pixels > MAX_PIXELS => Err(Error::TooLarge("a picture can have at most 2^28 pixels".into())),
        pixels => builder.allowance.check_memory(pixels * BYTES_PER_PIXEL + bytes.len() as u64),
    };
    let damaged = |error: ImageError| {
        Error::Invalid(format!("the picture cannot be read: {}", crate::error::printable(&error.to_string())))
    };
    let mut decoder = ImageReader::new(Cursor::new(bytes)).with_guessed_format()?.into_decoder().map_err(damaged)?;
    check_size(decoder.dimensions().0, decoder.dimensions().1)?;
    // The decoder fills in what a JPEG lacks. Its last scan must be followed by the end marker.
    let last = |marker: u8| bytes.windows(2).rposition(|pair| pair == [0xff, marker]);
    if bytes[0] == 0xff && last(0xd9) <= last(0xda) {
        builder.warnings.push("the JPEG has no end marker, so part of it may be missing".into());
    }
    let orientation = decoder.orientation().map_err(damaged)?;
    let mut image = DynamicImage::from_decoder(decoder).map_err(damaged)?;
    image.apply_orientation(orientation);

    let mut grey = match ground_of(bytes) {
        Some(ground) => against(image, ground),
        None => over_white(image),
    };
    if let Some([width, height]) = size {
        check_size(width, height)?;
        check_size(grey.width(), height)?;
        grey = DynamicImage::from(grey).resize(width, height, FilterType::Triangle).into_luma8();
    }
    // The dithering of `image` needs a pixel to the right of and below the first.
    if dither && grey.width().min(grey.height()) > 1 {
        imageops::dither(&mut grey, &BiLevel);
    }
    let threshold = 255.0 * threshold.filter(|_| !dither).unwrap_or(0.5);
    let is_dark = |x: u64, y: u64| {
        grey.get_pixel_checked(x as u32, y as u32).is_some_and(|pixel| f64::from(pixel[0]) < threshold)
    };
    let area = Area::sized([0, 0], [grey.width().into(), grey.height().into()]);
    builder.tree = Tree::from_bitmap(area, &builder.allowance, |y, n| {
        (0..64).map(|bit| u64::from(is_dark(64 * n + bit, y)) << bit).sum()
    })?;
    builder.layout.rectangle = area.to_rect();
    Ok(())
}

/// Converts an image to greyscale, compositing transparent pixels over a white background.
fn over_white(image: DynamicImage) -> GrayImage {
    let image = image.into_luma_alpha8();
    GrayImage::from_fn(image.width(), image.height(), |x, y| {
        let [grey, alpha] = image[(x, y)].0.map(u32::from);
        Luma([(255 - (255 - grey) * alpha / 255) as u8])
    })
}

/// Returns the colour of empty space, if the file is a PNG that says it.
fn ground_of(bytes: &[u8]) -> Option<[u8; 3]> {
    let reader = png::Decoder::new(Cursor::new(bytes)).read_info().ok()?;
    let chunk = reader.info().uncompressed_latin1_text.iter().find(|chunk| chunk.keyword == GROUND_KEYWORD)?;
    let [_, colour @ ..] = u32::from_str_radix(&chunk.text, 16).ok()?.to_be_bytes();
    Some(colour)
}

/// Converts an image to greyscale, with each pixel as dark as it differs from `ground`. The difference is doubled, so
/// that every colour of a cell is darker than mid-grey and a grid line is not.
fn against(image: DynamicImage, ground: [u8; 3]) -> GrayImage {
    let image = image.into_rgb8();
    GrayImage::from_fn(image.width(), image.height(), |x, y| {
        let difference = image[(x, y)].0.into_iter().zip(ground).map(|(a, b)| a.abs_diff(b)).fold(0, u8::max);
        Luma([255 - difference.saturating_mul(2)])
    })
}
