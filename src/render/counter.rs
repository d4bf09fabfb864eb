//! The generation counter below a picture. Its digits are drawn as rectangles, so that every format shows them alike.

use num_bigint::BigUint;

const CHARACTERS: &str = "0123456789.e";
/// A bitmap font: five by seven dots for each of [`CHARACTERS`], with a blank column between glyphs.
const GLYPHS: [&str; 7] = [
    ".###. ..#.. .###. ####. ...#. ##### ..##. ##### .###. .###. ..... .....",
    "#...# .##.. #...# ....# ..##. #.... .#... ....# #...# #...# ..... .###.",
    "#...# ..#.. ....# ....# .#.#. ####. #.... ...#. #...# #...# ..... #...#",
    "#...# ..#.. ...#. .###. #..#. ....# ####. ..#.. .###. .#### ..... #####",
    "#...# ..#.. ..#.. ....# ##### ....# #...# .#... #...# ....# ..... #....",
    "#...# ..#.. .#... ....# ...#. #...# #...# .#... #...# ...#. .##.. #...#",
    ".###. .###. ##### ####. ...#. .###. .###. .#... .###. .##.. .##.. .###.",
];
/// The distance from one character to the next, in dots.
const ADVANCE: u32 = 6;
/// The width of a font dot in pixels: large enough to read in a forum post.
const PIXELS_PER_DOT: u32 = 2;
const MARGIN: u32 = 6;
/// The most digits shown in full. More would be wider than most pictures.
const MAX_DIGITS: usize = 32;

/// The generation number of one frame, ready to be drawn.
#[derive(Clone, Debug)]
pub(crate) struct Counter {
    text: String,
    /// The width in pixels of the widest counter in the same animation.
    pub(super) width: u32,
}

/// Formats a generation in full, or in scientific notation if it has too many digits.
fn format_generation(generation: &BigUint) -> String {
    let digits = generation.to_string();
    match digits.len() {
        ..=MAX_DIGITS => digits,
        length => format!("{}.{}e{}", &digits[..1], &digits[1..MAX_DIGITS / 2], length - 1),
    }
}

impl Counter {
    pub(super) const HEIGHT: u32 = GLYPHS.len() as u32 * PIXELS_PER_DOT + 2 * MARGIN;

    /// Creates the counter for `generation`, with room for all generations up to `last`.
    pub fn new(generation: &BigUint, last: &BigUint) -> Self {
        let characters = last.to_string().len().min(MAX_DIGITS) as u32;
        Self { text: format_generation(generation), width: characters * ADVANCE * PIXELS_PER_DOT + 2 * MARGIN }
    }

    /// Returns the left, top, width and height of each font dot, in pixels from the counter's top-left corner.
    pub(super) fn patches(&self) -> impl Iterator<Item = [u32; 4]> {
        let glyphs = (0..).zip(self.text.chars()).filter_map(|(place, it)| Some((place, CHARACTERS.find(it)?)));
        glyphs.flat_map(|(place, glyph): (u32, usize)| {
            let dots = (0..GLYPHS.len() as u32).flat_map(|y| (0..ADVANCE - 1).map(move |x| [x, y]));
            dots.filter(move |&[x, y]| GLYPHS[y as usize].as_bytes()[glyph * ADVANCE as usize + x as usize] == b'#')
                .map(move |[x, y]| [place * ADVANCE + x, y].map(|at| MARGIN + at * PIXELS_PER_DOT))
                .map(|[left, top]| [left, top, PIXELS_PER_DOT, PIXELS_PER_DOT])
        })
    }
}
