//! A two-state rule as a truth table of 512 bits, one for each state of the 3x3 square.
//!
//! ~~~text
//! 8 7 6     Each cell is this bit of the index,
//! 5 4 3     so an index in binary reads like the
//! 2 1 0     square: 0b010_000_111.
//! ~~~

use crate::geometry::{Orientation, Point};

/// The bit of an index that is the cell itself.
pub(super) const CENTRE: usize = 0b000_010_000;
/// The highest index.
pub(super) const ALL_ALIVE: usize = 0b111_111_111;

/// The cells around a cell that a totalistic rule counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Neighbourhood {
    /// All eight neighbours.
    Moore,
    /// The four neighbours that share an edge with the cell.
    VonNeumann,
    /// All neighbours but the north-east and the south-west one, which makes the lattice hexagonal.
    Hexagonal,
}

impl Neighbourhood {
    /// All neighbourhoods, in order of preference: a rule that fits several is spelled with the first.
    pub(super) const ALL: [Self; 3] = [Self::Moore, Self::VonNeumann, Self::Hexagonal];

    /// Returns the bits of a table index that are in the neighbourhood.
    pub(super) const fn mask(self) -> usize {
        match self {
            Self::Moore => 0b111_101_111,
            Self::VonNeumann => 0b010_101_010,
            Self::Hexagonal => 0b110_101_011,
        }
    }

    /// Returns whether the neighbourhood includes cell number `place` of the 3x3 square, counted in reading order.
    pub(crate) fn has(self, place: usize) -> bool {
        self.mask() >> (8 - place) & 1 != 0
    }

    /// Returns the suffix that names the neighbourhood in a rule string.
    pub(super) fn ending(self) -> &'static str {
        match self {
            Self::Moore => "",
            Self::VonNeumann => "V",
            Self::Hexagonal => "H",
        }
    }
}

/// A table that says, for each state of the 3x3 square, whether the centre cell is alive in the next generation.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct TruthTable([u64; 8]);

impl TruthTable {
    pub const LIFE: Self = {
        let (mut words, mut index) = ([0; 8], 0usize);
        while index < 512 {
            let total = index.count_ones();
            words[index / 64] |= ((total == 3 || total == 4 && index & CENTRE != 0) as u64) << (index % 64);
            index += 1;
        }
        Self(words)
    };

    pub fn from_fn(mut lives: impl FnMut(usize) -> bool) -> Self {
        Self(std::array::from_fn(|word| (0..64).fold(0, |bits, bit| bits | u64::from(lives(64 * word + bit)) << bit)))
    }

    pub fn get(&self, index: usize) -> bool {
        self.0[index / 64] >> (index % 64) & 1 != 0
    }

    /// Returns whether the centre lives next, for a square of states in reading order of which `is_alive` picks the
    /// live.
    #[inline]
    pub fn lives(&self, square: &[u8; 9], is_alive: impl Fn(u8) -> bool) -> bool {
        self.get(square.iter().fold(0, |index, &state| index << 1 | usize::from(is_alive(state))))
    }

    /// Returns the table whose outcome for a square is this table's for that square after `turn`.
    pub fn turned(&self, turn: Orientation) -> Self {
        // Each cell moves by itself, so the image of a square is the union of the images of its three rows.
        let rows: [[usize; 8]; 3] = std::array::from_fn(|row| {
            std::array::from_fn(|cells| oriented(cells << (3 * row), |cell| turn.apply(cell)))
        });
        Self::from_fn(|index| self.get(rows[0][index % 8] | rows[1][index / 8 % 8] | rows[2][index / 64]))
    }

    /// Returns the smallest neighbourhood that includes every neighbour on which the table depends.
    pub(super) fn reach(&self) -> Neighbourhood {
        let sees_only = |neighbours: &Neighbourhood| {
            (0..=ALL_ALIVE).all(|index| self.get(index) == self.get(index & (neighbours.mask() | CENTRE)))
        };
        [Neighbourhood::VonNeumann, Neighbourhood::Hexagonal]
            .into_iter()
            .find(sees_only)
            .unwrap_or(Neighbourhood::Moore)
    }

    /// Returns the outcomes indexed by the centre cell and then by its number of live Moore neighbours, or `None` if
    /// the rule depends on more than those.
    pub fn by_count(&self) -> Option<[[bool; 9]; 2]> {
        self.by_count_of(Neighbourhood::Moore)
    }

    /// Does what `by_count` does, for any neighbourhood.
    pub fn by_count_of(&self, neighbours: Neighbourhood) -> Option<[[bool; 9]; 2]> {
        let mut outcomes = [[None; 9]; 2];
        let consistent = (0..512).all(|index| {
            let count = (index & neighbours.mask()).count_ones() as usize;
            *outcomes[usize::from(index & CENTRE != 0)][count].get_or_insert(self.get(index)) == self.get(index)
        });
        consistent.then(|| outcomes.map(|side| side.map(|outcome| outcome == Some(true))))
    }

    /// Returns the table of Wolfram's one-dimensional rule `number`, which adds a row below in each generation.
    pub(super) fn wolfram(number: u8) -> Self {
        Self::from_fn(|index| index & CENTRE != 0 || number >> (index >> 6) & 1 != 0)
    }
}

/// Returns the offset from the centre to the cell that is bit `bit` of a table index.
fn neighbour_offset(bit: usize) -> Point {
    [1 - bit as i64 % 3, 1 - bit as i64 / 3]
}

/// Returns the table index of a square after `turn` rotates or reflects it. Cells that leave the square are dropped.
pub(super) fn oriented(index: usize, turn: impl Fn(Point) -> Point) -> usize {
    let moved = |bit: usize| match turn(neighbour_offset(bit)) {
        [x @ -1..=1, y @ -1..=1] => (index >> bit & 1) << (4 - 3 * y - x),
        _ => 0,
    };
    (0..9).map(moved).sum()
}
