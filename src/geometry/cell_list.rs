//! A few cells with their states.

use super::area::{Point, minus};

/// Two lists side by side, so that cells of two states pay nothing for the second.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(crate) struct CellList {
    pub cells: Vec<Point>,
    /// Empty under a rule of two states.
    pub states: Vec<u8>,
}

impl CellList {
    pub fn len(&self) -> usize {
        self.cells.len()
    }

    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = (Point, u8)> + Clone {
        self.cells.iter().enumerate().map(|(number, &cell)| (cell, self.states.get(number).copied().unwrap_or(1)))
    }

    /// The same states in other places.
    pub fn mapped(&self, place: impl Fn(Point) -> Point) -> Self {
        Self { cells: self.cells.iter().copied().map(place).collect(), states: self.states.clone() }
    }

    pub fn seen_from(&self, origin: Point) -> Self {
        self.mapped(|cell| minus(cell, origin))
    }

    pub fn append(&mut self, mut other: Self) {
        self.cells.append(&mut other.cells);
        self.states.append(&mut other.states);
    }

    /// Adds the cell that has this number in another list.
    pub fn push_from(&mut self, other: &Self, number: usize) {
        self.cells.push(other.cells[number]);
        self.states.extend(other.states.get(number));
    }
}

/// All in state 1.
impl From<Vec<Point>> for CellList {
    fn from(cells: Vec<Point>) -> Self {
        Self { cells, states: Vec::new() }
    }
}
