//! [`Rect`], a rectangle with coordinates of unlimited size.

use crate::count::{parse_count, parse_size};
use crate::error::{Error, Result};
use num_bigint::{BigInt, BigUint};
use num_traits::Zero;
use serde::ser::{Serialize, SerializeStruct, Serializer};
use std::fmt;
use std::str::FromStr;

/// A rectangle of at least one cell, anywhere on the plane. Its bounds are inclusive.
///
/// A rectangle is read from and displayed as `X,Y,WxH`.
///
/// ```
/// let window: life::Rect = "-50,-20,100x40".parse()?;
/// assert_eq!(*window.x_max(), 49.into());
/// # Ok::<(), life::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Rect {
    pub(crate) min: [BigInt; 2],
    pub(crate) max: [BigInt; 2],
}

impl Rect {
    /// Returns the rectangle whose top-left cell is (`x`, `y`), or `None` if it would hold no cell.
    pub fn new(
        x: impl Into<BigInt>,
        y: impl Into<BigInt>,
        width: impl Into<BigUint>,
        height: impl Into<BigUint>,
    ) -> Option<Self> {
        let (min, size) = ([x.into(), y.into()], [width.into(), height.into()]);
        let max = [0, 1].map(|axis| &min[axis] + BigInt::from(size[axis].clone()) - 1);
        (!size.iter().any(Zero::is_zero)).then_some(Self { min, max })
    }

    /// The leftmost column.
    pub fn x_min(&self) -> &BigInt {
        &self.min[0]
    }

    /// The top row.
    pub fn y_min(&self) -> &BigInt {
        &self.min[1]
    }

    /// The rightmost column.
    pub fn x_max(&self) -> &BigInt {
        &self.max[0]
    }

    /// The bottom row.
    pub fn y_max(&self) -> &BigInt {
        &self.max[1]
    }

    /// The number of columns.
    pub fn width(&self) -> BigUint {
        self.side(0)
    }

    /// The number of rows.
    pub fn height(&self) -> BigUint {
        self.side(1)
    }

    /// Returns the smallest rectangle that contains both rectangles.
    #[must_use]
    pub fn union(&self, other: &Self) -> Self {
        Self {
            min: [0, 1].map(|axis| (&self.min[axis]).min(&other.min[axis]).clone()),
            max: [0, 1].map(|axis| (&self.max[axis]).max(&other.max[axis]).clone()),
        }
    }

    /// Returns the rectangle of just the cell (0, 0), which serves as the frame of an empty pattern.
    pub(crate) fn origin() -> Self {
        Self { min: Default::default(), max: Default::default() }
    }

    /// Returns the middle cell, or the one above and left of the middle.
    pub(crate) fn middle(&self) -> [BigInt; 2] {
        [0, 1].map(|axis| (&self.min[axis] + &self.max[axis]) >> 1u8)
    }

    /// Returns the corner cells, clockwise from the top left.
    pub(crate) fn corners(&self) -> [[BigInt; 2]; 4] {
        let ([left, top], [right, bottom]) = (&self.min, &self.max);
        [[left, top], [right, top], [right, bottom], [left, bottom]].map(|corner| corner.map(BigInt::clone))
    }

    pub(crate) fn grown(&self, margin: i64) -> Self {
        Self { min: self.min.each_ref().map(|at| at - margin), max: self.max.each_ref().map(|at| at + margin) }
    }

    pub(crate) fn moved(&self, by: &[BigInt; 2]) -> Self {
        let moved = |corner: &[BigInt; 2]| [0, 1].map(|axis| &corner[axis] + &by[axis]);
        Self { min: moved(&self.min), max: moved(&self.max) }
    }

    pub(crate) fn side(&self, axis: usize) -> BigUint {
        (&self.max[axis] - &self.min[axis] + 1u8).into_parts().1
    }
}

impl fmt::Display for Rect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{},{},{}x{}", self.x_min(), self.y_min(), self.width(), self.height())
    }
}

impl FromStr for Rect {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let [x, y, size] = text.split(',').collect::<Vec<_>>()[..] else {
            return Err(Error::Invalid("write a window as X,Y,WxH, like -50,-50,100x100".into()));
        };
        let (width, height) = parse_size(size)?;
        let rect = Self::new(parse_coordinate(x)?, parse_coordinate(y)?, width, height);
        rect.ok_or_else(|| Error::Invalid("a window's width and height must be 1 or more".into()))
    }
}

/// Parses a coordinate: a count as `parse_count` reads it, with an optional minus sign.
pub(crate) fn parse_coordinate(text: &str) -> Result<BigInt> {
    match text.trim().strip_prefix('-') {
        Some(distance) => Ok(-BigInt::from(parse_count(distance)?)),
        None => Ok(parse_count(text)?.into()),
    }
}

/// Serialises as the fields `x_min`, `y_min`, `x_max`, `y_max`, `width` and `height`, each a decimal string.
impl Serialize for Rect {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut rect = serializer.serialize_struct("Rect", 6)?;
        rect.serialize_field("x_min", &self.x_min().to_string())?;
        rect.serialize_field("y_min", &self.y_min().to_string())?;
        rect.serialize_field("x_max", &self.x_max().to_string())?;
        rect.serialize_field("y_max", &self.y_max().to_string())?;
        rect.serialize_field("width", &self.width().to_string())?;
        rect.serialize_field("height", &self.height().to_string())?;
        rect.end()
    }
}
