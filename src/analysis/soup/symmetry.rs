//! Catagolue's soups: 256 cells from the SHA-256 of a seed, with their mirror images.

use crate::error::{Error, Result, quoted};
use crate::geometry::{Motion, Orientation, Point};
use crate::kernel::bits::set_bits;
use sha2::{Digest, Sha256};
use std::fmt;
use std::str::FromStr;

/// The map that takes (x, y), swapped if `swap`, and multiplies by `signs`, less `less`.
const fn map(swap: bool, signs: Point, less: Point) -> Motion {
    Motion { orientation: Orientation { swap, negate: [signs[0] < 0, signs[1] < 0] }, offset: [-less[0], -less[1]] }
}

const DIAGONAL: Motion = map(true, [1, 1], [0, 0]);
const HALF_TURN_1: Motion = map(false, [-1, -1], [0, 0]);
const HALF_TURN_4: Motion = map(false, [-1, -1], [1, 1]);
const QUARTER_TURN_1: Motion = map(true, [1, -1], [0, 0]);
const QUARTER_TURN_4: Motion = map(true, [1, -1], [0, 1]);
const FLIP_Y_1: Motion = map(false, [1, -1], [0, 0]);
const FLIP_Y_2: Motion = map(false, [1, -1], [0, 1]);
const FLIP_X_1: Motion = map(false, [-1, 1], [0, 0]);
const FLIP_X_2: Motion = map(false, [-1, 1], [1, 0]);

/// The name, the width of the 256 cells, the maps that generate the images, and where the cells
/// below the diagonal go if a diagonal mirror would otherwise drop them.
type Definition = (&'static str, i64, &'static [Motion], Option<Motion>);

const DEFINITIONS: [Definition; 20] = [
    ("C1", 16, &[], None),
    ("8x32", 32, &[], None),
    ("4x64", 64, &[], None),
    ("2x128", 128, &[], None),
    ("1x256", 256, &[], None),
    ("C2_1", 16, &[HALF_TURN_1], None),
    ("C2_2", 16, &[map(false, [-1, -1], [0, 1])], None),
    ("C2_4", 16, &[HALF_TURN_4], None),
    ("C4_1", 16, &[QUARTER_TURN_1], None),
    ("C4_4", 16, &[QUARTER_TURN_4], None),
    ("D2_x", 16, &[DIAGONAL], None),
    ("D2_+1", 16, &[FLIP_Y_1], None),
    ("D2_+2", 16, &[FLIP_Y_2], None),
    ("D4_+1", 16, &[FLIP_Y_1, FLIP_X_1], None),
    ("D4_+2", 16, &[FLIP_Y_1, FLIP_X_2], None),
    ("D4_+4", 16, &[FLIP_Y_2, FLIP_X_2], None),
    ("D4_x1", 16, &[DIAGONAL, HALF_TURN_1], Some(QUARTER_TURN_1)),
    ("D4_x4", 16, &[DIAGONAL, HALF_TURN_4], Some(QUARTER_TURN_4)),
    ("D8_1", 16, &[DIAGONAL, QUARTER_TURN_1], None),
    ("D8_4", 16, &[DIAGONAL, QUARTER_TURN_4], None),
];

/// The shape and symmetry of a soup, by Catagolue's name for it. The default is `C1`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Symmetry(usize);

impl Symmetry {
    /// The live (x, y) cells of the soup with this seed. Some may be listed twice.
    pub fn soup(self, seed: &str) -> Vec<(i64, i64)> {
        let (_, width, generators, for_lower_half) = DEFINITIONS[self.0];
        let mut cells: Vec<Point> = Vec::with_capacity(256);
        for (word, bytes) in (0..).zip(Sha256::digest(seed).as_chunks().0) {
            let bits = set_bits(u64::from_be_bytes(*bytes).reverse_bits()).map(|bit| 64 * word + bit);
            cells.extend(bits.map(|bit| [bit & (width - 1), bit >> width.ilog2()]));
        }
        if generators.contains(&DIAGONAL) {
            let lower: Vec<Point> =
                cells.iter().filter(|[x, y]| x <= y).filter_map(|&cell| Some(for_lower_half?.apply(cell))).collect();
            cells.retain(|[x, y]| x >= y);
            cells.extend(lower);
        }
        let (mut group, mut next) = (vec![Motion::default()], 0);
        while let Some(&known) = group.get(next) {
            let new: Vec<Motion> =
                generators.iter().map(|map| map.after(known)).filter(|map| !group.contains(map)).collect();
            group.extend(new);
            next += 1;
        }
        let mut images = Vec::with_capacity(group.len() * cells.len());
        group.iter().for_each(|map| images.extend(cells.iter().map(|&cell| <(i64, i64)>::from(map.apply(cell)))));
        images
    }
}

impl fmt::Display for Symmetry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(DEFINITIONS[self.0].0)
    }
}

impl FromStr for Symmetry {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let names = DEFINITIONS.map(|definition| definition.0);
        let unknown = || Error::Invalid(format!("{} is not one of the symmetries {}", quoted(name), names.join(", ")));
        names.iter().position(|known| known.eq_ignore_ascii_case(name)).map(Self).ok_or_else(unknown)
    }
}
