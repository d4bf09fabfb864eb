//! Catagolue's soups: 256 cells from the SHA-256 of a seed, with their mirror images.

use super::bits::{Density, hashed_cells};
use crate::error::{Error, Result, quoted};
use crate::geometry::{Area, Motion, Orientation, Point};
use crate::rule::Rule;
use std::fmt;
use std::str::FromStr;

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
    /// The motion that is then applied to all of that.
    placed_by: Motion,
    /// The copies that are added last.
    copies: Copies,
}

#[derive(Clone, Copy, PartialEq)]
enum Copies {
    None,
    /// A mirror image beyond an empty row, moved along it by so many cells.
    AcrossGutter {
        skew: i64,
    },
    /// The images under the repeats of a turn of hexagons. Such a soup is placed as apgsearch runs it, and is never mirrored.
    Turned(Orientation),
}

const THIRD_OF_A_TURN: Orientation = Orientation { sixths: 2, ..Orientation::SAME };
/// Where apgsearch puts a square before it turns it. That leaves a diagonal mirror off the centre, so its soups `D6_1` and `D12`
/// have only the turns.
const OFF_CENTRE: Motion = motion(Orientation::FLIP_X, [8, 8]);
/// The most doublings of a soup's cells, which make it 1,024 wide.
const MOST_INFLATIONS: usize = 6;

impl Definition {
    const fn asymmetric(name: &'static str, width: i64) -> Self {
        Self { width, ..Self::square(name, &[]) }
    }

    const fn square(name: &'static str, generators: &'static [Motion]) -> Self {
        Self {
            name,
            width: 16,
            generators,
            lower_half_to: None,
            placed_by: motion(Orientation::SAME, [0, 0]),
            copies: Copies::None,
        }
    }

    const fn gutter(name: &'static str, skew: i64) -> Self {
        Self { copies: Copies::AcrossGutter { skew }, ..Self::square(name, &[]) }
    }

    const fn hexagonal(
        name: &'static str,
        generators: &'static [Motion],
        placed_by: Motion,
        turn: Orientation,
    ) -> Self {
        Self { placed_by, copies: Copies::Turned(turn), ..Self::square(name, generators) }
    }
}

const DEFINITIONS: [Definition; 29] = [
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
    Definition { placed_by: FLIP_Y_1, ..Definition::square("D2_xo", &[DIAGONAL]) },
    Definition::gutter("D2_+1_gO1s0", 0),
    Definition::gutter("D2_+1_gO1s1", 1),
    Definition::gutter("D2_+1_gO1s2", 2),
    Definition::hexagonal("C3_1", &[], OFF_CENTRE, THIRD_OF_A_TURN),
    Definition::hexagonal("C6", &[HALF_TURN_1], FLIP_X_1, THIRD_OF_A_TURN),
    Definition::hexagonal("D6_1", &[DIAGONAL], OFF_CENTRE, THIRD_OF_A_TURN),
    Definition::hexagonal("D6_1o", &[DIAGONAL], HALF_TURN_1, THIRD_OF_A_TURN),
    Definition::hexagonal("D12", &[DIAGONAL], OFF_CENTRE, Orientation::ROT_60),
];

/// The shape and symmetry of a soup, by Catagolue's name for it. The default is `C1`.
///
/// Each `i` before a name, as in `iC1`, turns every cell into a square of four.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Symmetry {
    /// The index of its definition.
    number: usize,
    inflations: usize,
}

impl Symmetry {
    /// Returns whether the soup of a seed, or of any seed with this prefix, has the older layout of `C2_2`.
    pub(super) fn has_halves_side_by_side(self, seed: &str) -> bool {
        DEFINITIONS[self.number].generators == [HALF_TURN_2] && seed.starts_with("l_")
    }

    /// The live (x, y) cells of the soup with this seed. Some may be listed twice.
    pub fn soup(self, seed: &str) -> Vec<(i64, i64)> {
        self.cells(seed, Density::HALF, false).into_iter().map(Into::into).collect()
    }

    /// Returns the soup that a search runs under `rule`. apgsearch runs each soup mirrored left to right, which is done
    /// here only where it changes the ash: under a rule without that symmetry.
    pub(crate) fn soup_under(self, rule: &Rule, seed: &str, density: Density) -> Vec<(i64, i64)> {
        self.cells(seed, density, tells_mirror_images_apart(rule)).into_iter().map(Into::into).collect()
    }

    /// Returns the symmetry's group, with the identity first. Returns `None` unless the name is just a symmetry of the square.
    pub(crate) fn group(self) -> Option<Vec<Motion>> {
        let Definition { width, generators, placed_by, copies, .. } = DEFINITIONS[self.number];
        let is_plain = (placed_by, copies, self.inflations) == (Motion::default(), Copies::None, 0);
        (is_plain && width == DEFINITIONS[0].width).then(|| generated_group(generators))
    }

    /// Fails if `rule` lacks this symmetry, so that a soup would lose it in its first generations.
    pub(super) fn check_kept_by(self, rule: &Rule, is_mirrored: bool) -> Result<()> {
        let Definition { generators, placed_by, copies, .. } = DEFINITIONS[self.number];
        let is_mirrored = is_mirrored && !matches!(copies, Copies::Turned(_));
        let placed = if is_mirrored { FLIP_X_1.after(placed_by) } else { placed_by };
        let is_kept =
            |&generator: &Motion| rule.is_symmetric_under(placed.after(generator).after(placed.inverse()).orientation);
        let are_copies_kept = match copies {
            Copies::None => true,
            Copies::AcrossGutter { skew } => keeps_gutter(rule, skew),
            Copies::Turned(turn) => rule.has_hexagonal_cells() && rule.is_symmetric_under(turn),
        };
        if are_copies_kept && generators.iter().all(is_kept) {
            return Ok(());
        }
        Err(Error::Invalid(format!("the rule {rule} breaks the symmetry {self}; choose one that it keeps, such as C1")))
    }

    pub(super) fn cells(self, seed: &str, density: Density, is_mirrored: bool) -> Vec<Point> {
        let Definition { width, placed_by, copies, .. } = DEFINITIONS[self.number];
        let mut cells = self.symmetric_square(seed, density);
        if placed_by != Motion::default() {
            cells.iter_mut().for_each(|cell| *cell = placed_by.apply(*cell));
        }
        cells = match copies {
            Copies::None => cells,
            Copies::AcrossGutter { skew } => {
                images(&cells, &[Motion::default(), motion(Orientation::FLIP_Y, [-skew, -2])])
            }
            Copies::Turned(turn) => images(&cells, &generated_group(&[motion(turn, [0, 0])])),
        };
        if is_mirrored && !matches!(copies, Copies::Turned(_)) {
            cells.iter_mut().for_each(|cell| cell[0] = width - 1 - cell[0]);
        }
        let inflated = |cell: Point| Area::sized(cell, [1, 1]).magnified(self.inflations as u32).points();
        if self.inflations == 0 { cells } else { cells.into_iter().flat_map(inflated).collect() }
    }

    /// Returns the cells of the hash with their images under the generators.
    fn symmetric_square(self, seed: &str, density: Density) -> Vec<Point> {
        let Definition { width, generators, lower_half_to, .. } = DEFINITIONS[self.number];
        let generators = if self.has_halves_side_by_side(seed) { &[OLDER_HALF_TURN_2] } else { generators };
        let mut cells = hashed_cells(seed, density, width);
        if generators.contains(&DIAGONAL) {
            let lower_half: Vec<Point> = cells.iter().copied().filter(|[x, y]| x <= y).collect();
            cells.retain(|[x, y]| x >= y);
            if let Some(motion) = lower_half_to {
                cells.extend(lower_half.into_iter().map(|cell| motion.apply(cell)));
            }
        }
        if generators.is_empty() { cells } else { images(&cells, &generated_group(generators)) }
    }
}

fn images(cells: &[Point], motions: &[Motion]) -> Vec<Point> {
    let mut images = Vec::with_capacity(motions.len() * cells.len());
    motions.iter().for_each(|motion| images.extend(cells.iter().map(|&cell| motion.apply(cell))));
    images
}

/// Returns whether no cell is ever born in an empty row, if the row above it is the one below, moved by `skew`.
fn keeps_gutter(rule: &Rule, skew: i64) -> bool {
    let row = |bits: u8| [0, 1, 2].map(|place| bits >> place & 1 != 0);
    let gives_birth = |bits: u8| rule.next_state([row(bits >> skew), [false; 3], row(bits)]);
    !rule.is_wide() && rule.is_symmetric_under(Orientation::FLIP_Y) && !(0..8 << skew).any(gives_birth)
}

/// Returns whether a pattern and its mirror image can evolve differently under `rule`.
pub(super) fn tells_mirror_images_apart(rule: &Rule) -> bool {
    !rule.is_life() && !rule.is_symmetric_under(Orientation::FLIP_X)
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
        f.pad(&("i".repeat(self.inflations) + DEFINITIONS[self.number].name))
    }
}

impl FromStr for Symmetry {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let names = DEFINITIONS.map(|definition| definition.name);
        let plain = name.trim_start_matches(['i', 'I']);
        let inflations = name.len() - plain.len();
        // Catagolue files the soups that were searched on a GPU under G and H, in place of C and D.
        let plain = plain.replacen('G', "C", usize::from(plain.starts_with('G'))).replacen(
            'H',
            "D",
            usize::from(plain.starts_with('H')),
        );
        match names
            .iter()
            .position(|known| known.eq_ignore_ascii_case(&plain))
            .filter(|_| inflations <= MOST_INFLATIONS)
        {
            Some(number) => Ok(Self { number, inflations }),
            None => Err(Error::Invalid(format!(
                "{} is not one of the symmetries {}; up to six times `i` before one inflates it",
                quoted(name),
                names.join(", ")
            ))),
        }
    }
}
