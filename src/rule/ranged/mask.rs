//! A neighbourhood as a square of weights.
//!
//! ~~~text
//! . . 1 . .
//! . 1 1 1 .     The von Neumann neighbourhood of range 2. An *offset* is
//! 1 1 1 1 1     [x, y] as seen from the cell in the middle, which is the
//! . 1 1 1 .     one whose fate is decided.
//! . . 1 . .
//! ~~~

use crate::geometry::{Area, Point};

#[derive(PartialEq, Eq)]
pub(crate) struct Mask {
    /// The greatest distance of an offset from 0, on either axis.
    pub reach: i64,
    /// The weight at each offset, in reading order.
    weights: Vec<i16>,
}

impl Mask {
    /// Makes a mask by calling `weight` for each offset, in reading order.
    pub fn from_fn(reach: i64, weight: impl FnMut(Point) -> i16) -> Self {
        Self { reach, weights: Area::within(reach).points().map(weight).collect() }
    }

    /// Returns the weight at an offset, which is 0 beyond the reach.
    #[inline]
    pub fn weight(&self, [x, y]: Point) -> i64 {
        if x.abs().max(y.abs()) > self.reach {
            return 0;
        }
        self.weights[self.index([x, y])].into()
    }

    #[inline]
    fn index(&self, [x, y]: Point) -> usize {
        ((y + self.reach) * (2 * self.reach + 1) + x + self.reach) as usize
    }

    pub fn erase(&mut self, offset: Point) {
        let index = self.index(offset);
        self.weights[index] = 0;
    }

    /// Lists the offsets whose weight is not 0, each with its weight.
    pub fn neighbours(&self) -> impl Iterator<Item = (Point, i64)> {
        let reach = self.reach;
        self.weights.chunks(2 * reach as usize + 1).zip(-reach..).flat_map(move |(row, y)| {
            row.iter()
                .zip(-reach..)
                .filter(|(weight, _)| **weight != 0)
                .map(move |(&weight, x)| ([x, y], weight.into()))
        })
    }

    /// Returns the sum of the negative weights and the sum of the positive ones.
    pub fn sums(&self) -> [i64; 2] {
        let sum = |part: fn(i16, i16) -> i16| self.weights.iter().map(|&weight| i64::from(part(weight, 0))).sum();
        [sum(Ord::min), sum(Ord::max)]
    }

    pub fn upside_down(&self) -> Self {
        let rows = self.weights.rchunks(2 * self.reach as usize + 1);
        Self { reach: self.reach, weights: rows.flatten().copied().collect() }
    }
}
