//! A generation's number below a picture, in rectangles, so that every format shows it alike.

use num_bigint::BigUint;

const CHARACTERS: &str = "0123456789.e";
/// Five by seven dots for each, and a column between them.
const GLYPHS: [&str; 7] = [
    ".###. ..#.. .###. ####. ...#. ##### ..##. ##### .###. .###. ..... .....",
    "#...# .##.. #...# ....# ..##. #.... .#... ....# #...# #...# ..... .###.",
    "#...# ..#.. ....# ....# .#.#. ####. #.... ...#. #...# #...# ..... #...#",
    "#...# ..#.. ...#. .###. #..#. ....# ####. ..#.. .###. .#### ..... #####",
    "#...# ..#.. ..#.. ....# ##### ....# #...# .#... #...# ....# ..... #....",
    "#...# ..#.. .#... ....# ...#. #...# #...# .#... #...# ...#. .##.. #...#",
    ".###. .###. ##### ####. ...#. .###. .###. .#... .###. .##.. .##.. .###.",
];
/// In dots, from one character to the next.
const ADVANCE: u32 = 6;
/// Large enough to read in a forum post.
const PIXELS_PER_DOT: u32 = 2;
const MARGIN: u32 = 6;
/// More would be wider than most pictures.
const MOST_DIGITS: usize = 32;

#[derive(Clone, Debug)]
pub(crate) struct Counter {
    text: String,
    /// That of the widest one in the same animation.
    pub(super) width: u32,
}

fn spelt(generation: &BigUint) -> String {
    let digits = generation.to_string();
    match digits.len() {
        ..=MOST_DIGITS => digits,
        length => format!("{}.{}e{}", &digits[..1], &digits[1..MOST_DIGITS / 2], length - 1),
    }
}

impl Counter {
    pub(super) const HEIGHT: u32 = GLYPHS.len() as u32 * PIXELS_PER_DOT + 2 * MARGIN;

    /// With room for all generations up to the `last`.
    pub fn new(generation: &BigUint, last: &BigUint) -> Self {
        let characters = last.to_string().len().min(MOST_DIGITS) as u32;
        Self { text: spelt(generation), width: characters * ADVANCE * PIXELS_PER_DOT + 2 * MARGIN }
    }

    /// The left, top, width and height of each dot, in pixels from its corner.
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
