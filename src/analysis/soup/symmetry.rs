//! Catagolue's soups: 256 cells from the SHA-256 of a seed, with their mirror images.

use crate::error::{Error, Result, quoted};
use crate::geometry::{Motion, Orientation, Point};
use crate::kernel::bits::set_bits;
use crate::rule::Rule;
use sha2::{Digest, Sha256};
use std::fmt;
use std::str::FromStr;

/// The bits of a SHA-256.
const CELLS: usize = 256;

/// Builds a motion: an orientation, and then an optional shift of one cell left, up or both. Without the shift a mirror
/// or a centre of rotation lies on cells, and with it between them. The digit in Catagolue's names, and in the
/// constants below, is the number of cells that it touches.
const fn motion(orientation: Orientation, offset: Point) -> Motion {
    Motion { orientation, offset }
}

const DIAGONAL: Motion = motion(Orientation::SWAP_XY, [0, 0]);
const HALF_TURN_1: Motion = motion(Orientation::ROT_180, [0, 0]);
const HALF_TURN_2: Motion = motion(Orientation::ROT_180, [0, -1]);
/// The half turn that Catagolue uses for `C2_2` seeds that start with `l_`, which an earlier apgsearch generated.
const OLDER_HALF_TURN_2: Motion = motion(Orientation::ROT_180, [-1, 0]);
const HALF_TURN_4: Motion = motion(Orientation::ROT_180, [-1, -1]);
const QUARTER_TURN_1: Motion = motion(Orientation::ROT_270, [0, 0]);
const QUARTER_TURN_4: Motion = motion(Orientation::ROT_270, [0, -1]);
const FLIP_Y_1: Motion = motion(Orientation::FLIP_Y, [0, 0]);
const FLIP_Y_2: Motion = motion(Orientation::FLIP_Y, [0, -1]);
const FLIP_X_1: Motion = motion(Orientation::FLIP_X, [0, 0]);
const FLIP_X_2: Motion = motion(Orientation::FLIP_X, [-1, 0]);

/// How the soups of one symmetry are built from the bits of a hash.
struct Definition {
    name: &'static str,
    /// The width of the rectangle that the bits fill, row by row. It is a power of two.
    width: i64,
    /// The generators of the symmetry group. The soup is the union of the rectangle's images under that group.
    generators: &'static [Motion],
    /// The motion that places the cells on and below the diagonal, if they are used. A diagonal mirror otherwise keeps
    /// only the cells on and above it.
    lower_half_to: Option<Motion>,
}

impl Definition {
    const fn asymmetric(name: &'static str, width: i64) -> Self {
        Self { name, width, generators: &[], lower_half_to: None }
    }

    const fn square(name: &'static str, generators: &'static [Motion]) -> Self {
        Self { name, width: 16, generators, lower_half_to: None }
    }
}

const DEFINITIONS: [Definition; 20] = [
    Definition::asymmetric("C1", 16),
    Definition::asymmetric("8x32", 32),
    Definition::asymmetric("4x64", 64),
    Definition::asymmetric("2x128", 128),
    Definition::asymmetric("1x256", 256),
    Definition::square("C2_1", &[HALF_TURN_1]),
    Definition::square("C2_2", &[HALF_TURN_2]),
    Definition::square("C2_4", &[HALF_TURN_4]),
    Definition::square("C4_1", &[QUARTER_TURN_1]),
    Definition::square("C4_4", &[QUARTER_TURN_4]),
    Definition::square("D2_x", &[DIAGONAL]),
    Definition::square("D2_+1", &[FLIP_Y_1]),
    Definition::square("D2_+2", &[FLIP_Y_2]),
    Definition::square("D4_+1", &[FLIP_Y_1, FLIP_X_1]),
    Definition::square("D4_+2", &[FLIP_Y_1, FLIP_X_2]),
    Definition::square("D4_+4", &[FLIP_Y_2, FLIP_X_2]),
    Definition { lower_half_to: Some(QUARTER_TURN_1), ..Definition::square("D4_x1", &[DIAGONAL, HALF_TURN_1]) },
    Definition { lower_half_to: Some(QUARTER_TURN_4), ..Definition::square("D4_x4", &[DIAGONAL, HALF_TURN_4]) },
    Definition::square("D8_1", &[DIAGONAL, QUARTER_TURN_1]),
    Definition::square("D8_4", &[DIAGONAL, QUARTER_TURN_4]),
];

/// The shape and symmetry of a soup, by Catagolue's name for it. The default is `C1`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Symmetry(usize);

impl Symmetry {
    /// Returns whether the soup of a seed, or of any seed with this prefix, has the older layout of `C2_2`.
    pub(super) fn has_halves_side_by_side(self, seed: &str) -> bool {
        DEFINITIONS[self.0].generators == [HALF_TURN_2] && seed.starts_with("l_")
    }

    /// The live (x, y) cells of the soup with this seed. Some may be listed twice.
    pub fn soup(self, seed: &str) -> Vec<(i64, i64)> {
        self.cells(seed, false).into_iter().map(Into::into).collect()
    }

    /// Returns the soup that a search runs under `rule`. apgsearch runs each soup mirrored left to right, which is done
    /// here only where it changes the ash: under a rule without that symmetry.
    pub(crate) fn soup_under(self, rule: &Rule, seed: &str) -> Vec<(i64, i64)> {
        self.cells(seed, tells_mirror_images_apart(rule)).into_iter().map(Into::into).collect()
    }

    /// Returns the symmetry's group, with the identity first. Returns `None` for a name such as `8x32`, which is a shape.
    pub(crate) fn group(self) -> Option<Vec<Motion>> {
        let Definition { width, generators, .. } = DEFINITIONS[self.0];
        (width == DEFINITIONS[0].width).then(|| generated_group(generators))
    }

    /// Fails if `rule` lacks this symmetry, so that a soup would lose it in its first generations.
    pub(super) fn check_kept_by(self, rule: &Rule, is_mirrored: bool) -> Result<()> {
        let mirror = motion(if is_mirrored { Orientation::FLIP_X } else { Orientation::SAME }, [0, 0]);
        let is_kept = |&generator: &Motion| rule.is_symmetric_under(mirror.after(generator).after(mirror).orientation);
        if DEFINITIONS[self.0].generators.iter().all(is_kept) {
            return Ok(());
        }
        Err(Error::Invalid(format!("the rule {rule} breaks the symmetry {self}; choose one that it keeps, such as C1")))
    }

    pub(super) fn cells(self, seed: &str, is_mirrored: bool) -> Vec<Point> {
        let Definition { width, generators, lower_half_to, .. } = DEFINITIONS[self.0];
        let generators = if self.has_halves_side_by_side(seed) { &[OLDER_HALF_TURN_2] } else { generators };
        let mut cells = hashed_cells(seed, width);
        if generators.contains(&DIAGONAL) {
            let lower_half: Vec<Point> = cells.iter().copied().filter(|[x, y]| x <= y).collect();
            cells.retain(|[x, y]| x >= y);
            if let Some(motion) = lower_half_to {
                cells.extend(lower_half.into_iter().map(|cell| motion.apply(cell)));
            }
        }
        let group = generated_group(generators);
        let mut images = Vec::with_capacity(group.len() * cells.len());
        for motion in group {
            images.extend(cells.iter().map(|&cell| motion.apply(cell)));
        }
        if is_mirrored {
            images.iter_mut().for_each(|cell| cell[0] = width - 1 - cell[0]);
        }
        images
    }
}

/// Returns whether a pattern and its mirror image can evolve differently under `rule`.
pub(super) fn tells_mirror_images_apart(rule: &Rule) -> bool {
    !rule.is_life() && !rule.is_symmetric_under(Orientation::FLIP_X)
}

/// Returns a cell for each set bit of the seed's SHA-256, laid out in rows of `width`, starting with the highest bit of
/// the first byte.
fn hashed_cells(seed: &str, width: i64) -> Vec<Point> {
    let mut cells = Vec::with_capacity(CELLS);
    for (word, bytes) in (0..).zip(Sha256::digest(seed).as_chunks().0) {
        let numbers = set_bits(u64::from_be_bytes(*bytes).reverse_bits()).map(|bit| 64 * word + bit);
        cells.extend(numbers.map(|number| [number & (width - 1), number >> width.ilog2()]));
    }
    cells
}

/// Returns the group that the generators generate: every composition of them, and the identity.
fn generated_group(generators: &[Motion]) -> Vec<Motion> {
    let mut group = vec![Motion::default()];
    let mut next = 0;
    while let Some(&known) = group.get(next) {
        for product in generators.iter().map(|generator| generator.after(known)) {
            if !group.contains(&product) {
                group.push(product);
            }
        }
        next += 1;
    }
    group
}

impl fmt::Display for Symmetry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(DEFINITIONS[self.0].name)
    }
}

impl FromStr for Symmetry {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let names = DEFINITIONS.map(|definition| definition.name);
        let unknown = || Error::Invalid(format!("{} is not one of the symmetries {}", quoted(name), names.join(", ")));
        names.iter().position(|known| known.eq_ignore_ascii_case(name)).map(Self).ok_or_else(unknown)
    }
}
