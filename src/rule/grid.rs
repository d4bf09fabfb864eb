//! Bounded grids: the suffixes of a rule string that name them, and what lies beyond their edges.

use crate::error::{Error, Result, quoted};
use crate::geometry::{Area, Motion, Orientation, Point, Rect, minus};
use std::fmt;
use std::str::FromStr;

/// The longest side of a grid, which keeps sums of coordinates far from overflow.
const MAX_SIDE: u64 = 1 << 48;
/// Half the length that stands for an infinite axis in arithmetic. No cell with `i64` coordinates gets near it.
const FAR: i64 = 1 << 61;

/// The topology of a grid, which decides the neighbours of the cells at its edges.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Edges {
    /// Nothing lives outside.
    Dead,
    /// Opposite edges are joined.
    Torus,
    /// Each edge reflects the grid, so a cell just outside equals the edge cell beside it.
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

/// The letter that starts the suffix for each kind of edge.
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
/// A grid is read from and displayed as the suffix of a rule string, without the colon.
///
/// ```
/// use life::{Edges, Grid};
/// assert_eq!("t30,20".parse::<Grid>()?, Grid::new(Edges::Torus, 30, 20)?);
/// # Ok::<(), life::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Grid {
    edges: Edges,
    /// The width and the height. 0 means infinite.
    size: [i64; 2],
    /// Whether x is reversed on crossing the top or bottom edge, and whether y is on crossing a side edge.
    twist: [bool; 2],
    /// The distance by which x slides on crossing the top or bottom edge, and that by which y does at a side edge.
    shift: [i64; 2],
}

impl Grid {
    /// Makes a grid without shifts. A side of 0 is infinite, which only dead edges and tori allow.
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

    /// Returns the cell of the grid that (`x`, `y`) stands for: itself if it is inside, and `None` beyond a dead edge.
    pub fn resolve(&self, x: i64, y: i64) -> Option<(i64, i64)> {
        self.map_to_grid([x, y]).map(|(cell, _)| cell.into())
    }

    /// Maps any cell of the plane to the grid. Unless the edges are dead, copies of the grid cover the plane. Returns
    /// the grid's cell of which `cell` is a copy, and the rotation or reflection that takes that copy to the grid.
    /// Returns `None` beyond a dead edge.
    fn map_to_grid(&self, cell: Point) -> Option<(Point, Orientation)> {
        let mut turn = Orientation::SAME;
        if self.area().contains(cell) {
            return Some((cell, turn));
        }
        let (corner, size) = (self.corner().map(i128::from), self.size.map(i128::from));
        let mut cell = [0, 1].map(|axis| i128::from(cell[axis]) - corner[axis]);
        let crossings = |cell: [i128; 2], axis: usize| cell[axis].checked_div_euclid(size[axis]).unwrap_or(0);
        let crosses_oddly = [0, 1].map(|axis| crossings(cell, axis) % 2 != 0);
        match self.edges {
            Edges::Dead => return None,
            Edges::Mirror => turn.negate = crosses_oddly,
            // Four copies lie around the top-left corner, each a quarter turn from the next.
            Edges::Sphere => {
                let [x, y] = crosses_oddly;
                turn = Orientation::of_square(x != y, [y, x]);
            }
            Edges::Torus | Edges::Klein | Edges::Cross => {
                turn.negate = [0, 1].map(|along| self.twist[along] && crosses_oddly[1 - along]);
                let slides = |along: usize| {
                    if self.twist[along] { turn.negate[along].into() } else { crossings(cell, 1 - along) }
                };
                cell = [0, 1].map(|along| cell[along] + slides(along) * i128::from(self.shift[along]));
            }
        }
        if turn.swap {
            cell.reverse();
        }
        cell = [0, 1].map(|axis| if turn.negate[axis] { -1 - cell[axis] } else { cell[axis] });
        Some(([0, 1].map(|axis| (cell[axis] - crossings(cell, axis) * size[axis] + corner[axis]) as i64), turn))
    }

    /// Returns a grid of another size with the same edges, twist and shift.
    pub(crate) fn resized(&self, width: u64, height: u64) -> Result<Self> {
        Self { twist: self.twist, ..Self::new(self.edges, width, height)? }.shifted(self.shift)
    }

    /// Returns the grid with this shift, normalised, or an error if the grid cannot have it.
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

    /// Returns whether the edges are joined to other edges, as they are in all but dead and mirror grids.
    pub(crate) fn has_joined_edges(&self) -> bool {
        !matches!(self.edges, Edges::Dead | Edges::Mirror)
    }

    pub(crate) fn has_shift(&self) -> bool {
        self.shift != [0, 0]
    }

    /// Returns the top-left cell, with 0 on an infinite axis.
    pub(crate) fn corner(&self) -> Point {
        self.size.map(|side| -(side / 2))
    }

    /// Returns the grid's cells as an area, which on an infinite axis runs from `-FAR` to `FAR`.
    pub(crate) fn area(&self) -> Area {
        let start = self.size.map(|side| if side == 0 { -FAR } else { -(side / 2) });
        Area::sized(start, self.size.map(|side| if side == 0 { 2 * FAR } else { side }))
    }

    pub(crate) fn holds(&self, rect: &Rect) -> bool {
        self.part_of(rect).as_ref() == Some(rect)
    }

    /// Returns the part of a rectangle that lies on the grid, or `None` if none does.
    pub(crate) fn part_of(&self, rect: &Rect) -> Option<Rect> {
        let Area { start, end } = self.area();
        let Rect { mut min, mut max } = rect.clone();
        for axis in (0..2).filter(|&axis| self.size[axis] != 0) {
            min[axis] = min[axis].clone().max(start[axis].into());
            max[axis] = max[axis].clone().min((end[axis] - 1).into());
        }
        (0..2).all(|axis| min[axis] <= max[axis]).then_some(Rect { min, max })
    }

    /// Cuts `area` into parts that each lie in the grid or in one copy of it. Calls `each` with every part and the
    /// motion that takes it to the grid. Whatever lies beyond a dead edge is left out.
    pub(crate) fn for_each_copy(&self, area: Area, mut each: impl FnMut(Area, Motion)) {
        let (mut next, mut later) = (Some(area), Vec::new());
        while let Some(mut area) = next.take().or_else(|| later.pop()) {
            for axis in (0..2).filter(|&axis| self.edges == Edges::Dead || self.size[axis] == 0) {
                area.start[axis] = area.start[axis].max(self.area().start[axis]);
                area.end[axis] = area.end[axis].min(self.area().end[axis]);
            }
            let Some((cell, orientation)) = self.map_to_grid(area.start).filter(|_| !area.is_empty()) else {
                continue;
            };
            let motion = Motion { orientation, offset: minus(cell, orientation.apply(area.start)) };
            let part = motion.inverse().apply_to_area(self.area()).intersection(area);
            each(part, motion);
            let beside = Area { start: [part.end[0], part.start[1]], end: [area.end[0], part.end[1]] };
            let below = Area { start: [area.start[0], part.end[1]], end: area.end };
            later.extend([below, beside].into_iter().filter(|rest| !rest.is_empty()));
        }
    }

    /// Returns the motions that take the grid to those of its copies that come within `depth` cells of it.
    pub(crate) fn images(&self, depth: i64) -> Vec<Motion> {
        let mut images = Vec::new();
        self.for_each_copy(self.area().grown(depth), |_, motion| {
            if motion != Motion::default() && !images.contains(&motion.inverse()) {
                images.push(motion.inverse());
            }
        });
        images
    }
}

impl FromStr for Grid {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let compact = text.split_whitespace().collect::<String>().to_ascii_uppercase();
        parse(&compact).map_err(|reason| Error::Invalid(format!("{} is not a valid grid: {reason}", quoted(text))))
    }
}

/// Parses a grid's suffix, which is in upper case and has no spaces.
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
