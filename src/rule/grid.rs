//! Bounded grids: their suffixes, and what lies just beyond their edges.

use crate::error::{Error, Result, quoted};
use crate::geometry::{Area, Motion, Orientation, Point, Rect};
use std::fmt;
use std::str::FromStr;

/// The longest side of a grid, which keeps sums of coordinates far from overflow.
const MAX_SIDE: u64 = 1 << 48;
/// Half the length of an infinite axis, for arithmetic. No listed cell gets near it.
const FAR: i64 = 1 << 61;

/// What a cell at the edge of a grid has for neighbours.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Edges {
    /// Nothing lives outside.
    Dead,
    /// Opposite edges are joined.
    Torus,
    /// A cell just outside equals the edge cell beside it.
    Mirror,
    /// Opposite edges are joined, one pair with a twist.
    Klein,
    /// Opposite edges are joined, both pairs with a twist.
    Cross,
    /// The top edge is joined to the left, and the bottom to the right.
    Sphere,
}

impl FromStr for Edges {
    type Err = Error;

    /// Reads `dead`, `torus`, `mirror`, `klein`, `cross` or `sphere`.
    fn from_str(name: &str) -> Result<Self> {
        let mut all = LETTERS.into_iter().map(|(_, edges)| edges);
        let named = all.find(|edges| format!("{edges:?}").eq_ignore_ascii_case(name));
        named.ok_or_else(|| Error::Invalid("write dead, torus, mirror, klein, cross or sphere".into()))
    }
}

/// The letter that starts each kind's suffix.
const LETTERS: [(char, Edges); 6] = [
    ('P', Edges::Dead),
    ('T', Edges::Torus),
    ('M', Edges::Mirror),
    ('K', Edges::Klein),
    ('C', Edges::Cross),
    ('S', Edges::Sphere),
];

/// A bounded universe. A w by h grid has its top-left cell at (-floor(w/2), -floor(h/2)).
///
/// It is read from and displayed as the suffix of a rule string, without the colon.
///
/// ```
/// use life::{Edges, Grid};
/// assert_eq!("t30,20".parse::<Grid>()?, Grid::new(Edges::Torus, 30, 20)?);
/// # Ok::<(), life::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Grid {
    edges: Edges,
    /// 0 is infinite.
    size: [i64; 2],
    /// Whether x is reversed, and how far it slides, on crossing the top or bottom; then the
    /// same for y at the sides.
    twist: [bool; 2],
    shift: [i64; 2],
}

impl Grid {
    /// A grid without shifts. A side of 0 is infinite, which only dead edges and tori allow.
    pub fn new(edges: Edges, width: u64, height: u64) -> Result<Self> {
        let invalid = |reason: &str| Err(Error::Invalid(reason.into()));
        if width.max(height) > MAX_SIDE {
            return Err(Error::TooLarge("a grid's side can be at most 2^48 cells".into()));
        } else if width.max(height) == 0 {
            return invalid("a grid needs at least one side above 0");
        } else if width.min(height) == 0 && !matches!(edges, Edges::Dead | Edges::Torus) {
            return invalid("only dead edges and tori can have a side of 0, which means infinite");
        } else if edges == Edges::Sphere && width != height {
            return invalid(&format!("a sphere must be square, not {width}x{height}"));
        }
        let twist = [edges == Edges::Cross, matches!(edges, Edges::Cross | Edges::Klein)];
        Ok(Self { edges, size: [width as i64, height as i64], twist, shift: [0, 0] })
    }

    /// The kind of edge.
    pub fn edges(&self) -> Edges {
        self.edges
    }

    /// The number of columns, or 0 for infinitely many.
    pub fn width(&self) -> u64 {
        self.size[0] as u64
    }

    /// The number of rows, or 0 for infinitely many.
    pub fn height(&self) -> u64 {
        self.size[1] as u64
    }

    /// The cells of the grid, or `None` if a side is infinite.
    pub fn rect(&self) -> Option<Rect> {
        self.area().to_rect().filter(|_| !self.size.contains(&0))
    }

    /// The cell of the grid that (`x`, `y`) stands for: itself if inside, `None` beyond a dead
    /// edge. It is exact anywhere on a torus, and one cell beyond the other kinds of edge.
    pub fn resolve(&self, x: i64, y: i64) -> Option<(i64, i64)> {
        if self.area().contains([x, y]) {
            return Some((x, y));
        }
        let corner = self.corner().map(i128::from);
        let mut cell = [i128::from(x) - corner[0], i128::from(y) - corner[1]];
        let size = self.size.map(i128::from);
        let crossings = |cell: [i128; 2], axis: usize| cell[axis].checked_div_euclid(size[axis]).unwrap_or(0);
        let clamped = |cell: [i128; 2]| [0, 1].map(|axis| cell[axis].clamp(0, size[axis] - 1));
        match self.edges {
            Edges::Dead => return None,
            Edges::Mirror => cell = clamped(cell),
            Edges::Cross | Edges::Sphere if crossings(cell, 0) != 0 && crossings(cell, 1) != 0 => cell = clamped(cell),
            Edges::Sphere => cell = clamped([cell[1], cell[0]]),
            Edges::Torus | Edges::Klein | Edges::Cross => {
                for along in [0, 1] {
                    let (crossed, shift) = (crossings(cell, 1 - along), i128::from(self.shift[along]));
                    cell[along] = match self.twist[along] {
                        true if crossed != 0 => size[along] - 1 - shift - cell[along],
                        _ => cell[along] + crossed * shift,
                    };
                }
                cell = [0, 1].map(|axis| cell[axis] - crossings(cell, axis) * size[axis]);
            }
        }
        Some(((cell[0] + corner[0]) as i64, (cell[1] + corner[1]) as i64))
    }

    /// The same kind of grid, with its twist and shift, in another size.
    pub(crate) fn resized(&self, width: u64, height: u64) -> Result<Self> {
        Self { twist: self.twist, ..Self::new(self.edges, width, height)? }.shifted(self.shift)
    }

    fn shifted(self, shift: [i64; 2]) -> Result<Self> {
        let invalid = |reason: &str| Err(Error::Invalid(reason.into()));
        let shift = match self.edges {
            _ if shift == [0, 0] => shift,
            _ if !shift.contains(&0) => return invalid("only one side can have a shift"),
            _ if self.size.contains(&0) => return invalid("a grid with an infinite side cannot have a shift"),
            Edges::Torus => [0, 1].map(|axis| shift[axis] % self.size[axis]),
            Edges::Klein if shift[usize::from(self.twist[1])] == 0 => {
                return invalid("the shift must be on the twisted side");
            }
            Edges::Klein => [0, 1].map(|axis| i64::from(shift[axis] != 0 && self.size[axis] % 2 == 0)),
            _ => return invalid("only a torus or a Klein bottle can have a shift"),
        };
        Ok(Self { shift, ..self })
    }

    pub(crate) fn has_shift(&self) -> bool {
        self.shift != [0, 0]
    }

    /// The top-left cell, with 0 on an infinite axis.
    pub(crate) fn corner(&self) -> Point {
        self.size.map(|side| -(side / 2))
    }

    pub(crate) fn area(&self) -> Area {
        let start = self.size.map(|side| if side == 0 { -FAR } else { -(side / 2) });
        Area::sized(start, self.size.map(|side| if side == 0 { 2 * FAR } else { side }))
    }

    pub(crate) fn holds(&self, rect: &Rect) -> bool {
        self.part_of(rect).as_ref() == Some(rect)
    }

    /// The cells of a rectangle that lie on the grid, if any do.
    pub(crate) fn part_of(&self, rect: &Rect) -> Option<Rect> {
        let Area { start, end } = self.area();
        let Rect { mut min, mut max } = rect.clone();
        for axis in (0..2).filter(|&axis| self.size[axis] != 0) {
            min[axis] = min[axis].clone().max(start[axis].into());
            max[axis] = max[axis].clone().min((end[axis] - 1).into());
        }
        (0..2).all(|axis| min[axis] <= max[axis]).then_some(Rect { min, max })
    }

    /// The motions that lay copies of the grid over everything within `depth` cells of it.
    pub(crate) fn images(&self, depth: i64) -> Vec<Motion> {
        let to_corner = Motion::translation(self.corner());
        let steps = self.copies_next_door().into_iter().map(|step| to_corner.after(step).after(to_corner.inverse()));
        let steps: Vec<Motion> = steps.flat_map(|step| [step, step.inverse()]).collect();
        let (area, mut images, mut next) = (self.area(), vec![Motion::default()], 0);
        while let Some(&from) = images.get(next) {
            for image in steps.iter().map(|&step| from.after(step)) {
                if !image.apply_to_area(area).intersection(area.grown(depth)).is_empty() && !images.contains(&image) {
                    images.push(image);
                }
            }
            next += 1;
        }
        images.split_off(1)
    }

    /// With their inverses, the motions to the adjoining copies, counted from the top-left cell.
    fn copies_next_door(&self) -> Vec<Motion> {
        let flips = [Orientation::FLIP_X, Orientation::FLIP_Y];
        let on_axis = |axis: usize, along: i64, across: i64| if axis == 0 { [along, across] } else { [across, along] };
        match self.edges {
            Edges::Dead => Vec::new(),
            Edges::Sphere => {
                [-1, 2 * self.size[0] - 1].map(|x| Motion { orientation: Orientation::ROT_90, offset: [x, 0] }).into()
            }
            Edges::Mirror => (0..2)
                .flat_map(|axis| {
                    [-1, 2 * self.size[axis] - 1]
                        .map(|at| Motion { orientation: flips[axis], offset: on_axis(axis, at, 0) })
                })
                .collect(),
            Edges::Torus | Edges::Klein | Edges::Cross => (0..2)
                .filter(|&axis| self.size[1 - axis] != 0)
                .map(|axis| match (self.twist[axis], self.shift[axis], -self.size[1 - axis]) {
                    (true, shift, across) => {
                        Motion { orientation: flips[axis], offset: on_axis(axis, self.size[axis] - 1 - shift, across) }
                    }
                    (false, shift, across) => Motion::translation(on_axis(axis, shift, across)),
                })
                .collect(),
        }
    }
}

impl FromStr for Grid {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let compact = text.split_whitespace().collect::<String>().to_ascii_uppercase();
        parse(&compact).map_err(|reason| Error::Invalid(format!("{} is not a valid grid: {reason}", quoted(text))))
    }
}

fn parse(text: &str) -> Result<Grid> {
    let malformed = || Error::Invalid("write one of P, T, K, C, S or M and a size, as in T30,20".into());
    let (edges, sides) =
        LETTERS.iter().find_map(|&(letter, edges)| Some((edges, text.strip_prefix(letter)?))).ok_or_else(malformed)?;
    let side = |text: &str| -> Option<(u64, bool, i64)> {
        let (size, marks) = text.split_at(text.find(['*', '+', '-']).unwrap_or(text.len()));
        let untwisted = marks.strip_prefix('*').or(marks.strip_suffix('*'));
        let shift = match untwisted.unwrap_or(marks) {
            "" => 0,
            shift if shift.starts_with(['+', '-']) => shift.parse().ok()?,
            _ => return None,
        };
        Some((size.parse().ok()?, untwisted.is_some(), shift))
    };
    let (across, down) = match sides.split_once(',') {
        Some((across, down)) => side(across).zip(side(down)),
        None => side(sides).map(|across| (across, (across.0, false, 0))),
    }
    .ok_or_else(malformed)?;
    let mut grid = Grid::new(edges, across.0, down.0)?;
    match (across.1, down.1) {
        (false, false) => {}
        twist @ ((true, false) | (false, true)) if edges == Edges::Klein => grid.twist = twist.into(),
        _ => return Err(Error::Invalid("only one side of a Klein bottle can have a `*`".into())),
    }
    grid.shifted([across.2, down.2])
}

impl fmt::Display for Grid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let letter = LETTERS.iter().find(|known| known.1 == self.edges).map_or('P', |known| known.0);
        let side = |axis: usize| {
            let twist = if self.edges == Edges::Klein && self.twist[axis] { "*" } else { "" };
            match self.shift[axis] {
                0 => format!("{}{twist}", self.size[axis]),
                shift => format!("{}{twist}{shift:+}", self.size[axis]),
            }
        };
        match self.edges {
            Edges::Sphere => write!(f, "{letter}{}", side(0)),
            _ => write!(f, "{letter}{},{}", side(0), side(1)),
        }
    }
}
