//! A plain list of cells with their states, for small patterns.

use super::area::{Point, minus};
use std::hash::{Hash, Hasher};

/// Cells and their states as two parallel lists, so that two-state patterns pay nothing for the states.
#[derive(Clone, Default)]
pub(crate) struct CellList {
    pub cells: Vec<Point>,
    /// The state of each cell. The list is empty under a two-state rule, where every cell is in state 1.
    pub states: Vec<u8>,
}

impl CellList {
    /// The heap memory that a list of so many cells can take, if it was grown by doubling.
    pub fn bytes_for(cells: usize) -> usize {
        cells.next_power_of_two() * (size_of::<Point>() + size_of::<u8>())
    }

    pub fn len(&self) -> usize {
        self.cells.len()
    }

    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = (Point, u8)> + Clone {
        self.cells.iter().enumerate().map(|(number, &cell)| (cell, self.states.get(number).copied().unwrap_or(1)))
    }

    /// Returns whether both lists have the same states. It compares by iterator, since the call that `==` makes on two
    /// empty slices costs a soup search over 1%.
    #[inline]
    pub fn has_states_of(&self, other: &Self) -> bool {
        self.states.iter().eq(&other.states)
    }

    /// Returns a copy in which each cell is moved by `place` and keeps its state.
    pub fn mapped(&self, place: impl Fn(Point) -> Point) -> Self {
        Self { cells: self.cells.iter().copied().map(place).collect(), states: self.states.clone() }
    }

    /// Returns a copy in coordinates relative to `origin`.
    pub fn seen_from(&self, origin: Point) -> Self {
        self.mapped(|cell| minus(cell, origin))
    }

    pub fn in_reading_order(&self) -> Self {
        let mut numbers: Vec<usize> = (0..self.len()).collect();
        numbers.sort_unstable_by_key(|&number| [self.cells[number][1], self.cells[number][0]]);
        let mut sorted = Self::default();
        numbers.into_iter().for_each(|number| sorted.push_from(self, number));
        sorted
    }

    pub fn append(&mut self, mut other: Self) {
        self.cells.append(&mut other.cells);
        self.states.append(&mut other.states);
    }

    /// Appends the cell at index `number` of another list, with its state.
    pub fn push_from(&mut self, other: &Self, number: usize) {
        self.cells.push(other.cells[number]);
        self.states.extend(other.states.get(number));
    }
}

impl PartialEq for CellList {
    fn eq(&self, other: &Self) -> bool {
        self.cells == other.cells && self.has_states_of(other)
    }
}

impl Eq for CellList {}

impl Hash for CellList {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.cells.hash(hasher);
        self.states.iter().for_each(|state| state.hash(hasher));
    }
}

/// Makes a list whose cells are all in state 1.
impl From<Vec<Point>> for CellList {
    fn from(cells: Vec<Point>) -> Self {
        Self { cells, states: Vec::new() }
    }
}
