//! A rule as 512 bits, one for each state of the 3x3 square.
//!
//! ~~~text
//! 8 7 6     Each cell is this bit of the index,
//! 5 4 3     so an index in binary reads like the
//! 2 1 0     square: 0b010_000_111.
//! ~~~

use crate::geometry::Point;

/// The bit of an index that is the cell itself.
pub(super) const CENTRE: usize = 0b000_010_000;
/// The highest index.
pub(super) const ALL_ALIVE: usize = 0b111_111_111;

/// The cells around a cell that a totalistic rule counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Neighbourhood {
    /// All eight.
    Moore,
    /// The four that share an edge with it.
    VonNeumann,
    /// All but the north-east and the south-west one, which makes the lattice hexagonal.
    Hexagonal,
}

impl Neighbourhood {
    /// A rule that fits several is spelled with the first.
    pub(super) const ALL: [Self; 3] = [Self::Moore, Self::VonNeumann, Self::Hexagonal];

    /// The bits of an index that count.
    pub(super) const fn mask(self) -> usize {
        match self {
            Self::Moore => 0b111_101_111,
            Self::VonNeumann => 0b010_101_010,
            Self::Hexagonal => 0b110_101_011,
        }
    }

    /// Whether it counts a place of the square, in reading order.
    pub(crate) fn has(self, place: usize) -> bool {
        self.mask() >> (8 - place) & 1 != 0
    }

    /// What ends the rule's string.
    pub(super) fn ending(self) -> &'static str {
        match self {
            Self::Moore => "",
            Self::VonNeumann => "V",
            Self::Hexagonal => "H",
        }
    }
}

/// Whether the centre cell lives next, for each state of the 3x3 square.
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
        let mut words = [0; 8];
        for index in 0..512 {
            words[index / 64] |= u64::from(lives(index)) << (index % 64);
        }
        Self(words)
    }

    pub fn get(&self, index: usize) -> bool {
        self.0[index / 64] >> (index % 64) & 1 != 0
    }

    /// The outcome for a square of states, in reading order.
    #[inline]
    pub fn lives(&self, square: &[u8; 9], is_alive: impl Fn(u8) -> bool) -> bool {
        self.get(square.iter().fold(0, |index, &state| index << 1 | usize::from(is_alive(state))))
    }

    /// The fewest neighbours that decide a cell's fate.
    pub(super) fn reach(&self) -> Neighbourhood {
        let sees_only = |neighbours: &Neighbourhood| {
            (0..=ALL_ALIVE).all(|index| self.get(index) == self.get(index & (neighbours.mask() | CENTRE)))
        };
        [Neighbourhood::VonNeumann, Neighbourhood::Hexagonal]
            .into_iter()
            .find(sees_only)
            .unwrap_or(Neighbourhood::Moore)
    }

    /// The outcome for a dead and for a live cell by its number of live neighbours, if nothing
    /// else matters.
    pub fn by_count(&self) -> Option<[[bool; 9]; 2]> {
        self.by_count_of(Neighbourhood::Moore)
    }

    pub fn by_count_of(&self, neighbours: Neighbourhood) -> Option<[[bool; 9]; 2]> {
        let mut outcomes = [[None; 9]; 2];
        let consistent = (0..512).all(|index| {
            let count = (index & neighbours.mask()).count_ones() as usize;
            *outcomes[usize::from(index & CENTRE != 0)][count].get_or_insert(self.get(index)) == self.get(index)
        });
        consistent.then(|| outcomes.map(|side| side.map(|outcome| outcome == Some(true))))
    }

    /// Wolfram's one-dimensional rule `number`, which adds a row below in each generation.
    pub(super) fn wolfram(number: u8) -> Self {
        Self::from_fn(|index| index & CENTRE != 0 || number >> (index >> 6) & 1 != 0)
    }
}

/// Where bit `bit` of an index lies, seen from the centre.
fn neighbour_offset(bit: usize) -> Point {
    [1 - bit as i64 % 3, 1 - bit as i64 / 3]
}

/// The index of the same square, rotated or reflected. Cells that leave the square are dropped.
pub(super) fn oriented(index: usize, turn: impl Fn(Point) -> Point) -> usize {
    let moved = |bit: usize| match turn(neighbour_offset(bit)) {
        [x @ -1..=1, y @ -1..=1] => (index >> bit & 1) << (4 - 3 * y - x),
        _ => 0,
    };
    (0..9).map(moved).sum()
}
