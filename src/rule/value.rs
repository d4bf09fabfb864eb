//! A rule, and what can be asked of it.

use super::table::{self, ALL_ALIVE, CENTRE, Neighbourhood, TruthTable};
use crate::geometry::{LatticeMap, Orientation, Point};

/// A two-state rule on the 3x3 neighbourhood. The default is Conway's Life.
///
/// Two spellings of one rule are equal, and display in the same form.
///
/// ```
/// let rule: life::Rule = "HighLife".parse()?;
/// assert_eq!(rule, "23/36".parse()?);
/// assert_eq!(rule.to_string(), "B36/S23");
/// # Ok::<(), life::Error>(())
/// ```
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Rule {
    pub(super) table: TruthTable,
}

impl Default for Rule {
    fn default() -> Self {
        Self { table: TruthTable::LIFE }
    }
}

impl Rule {
    /// Whether a cell lives next, given the rows of the 3x3 square around it from the top down.
    ///
    /// ```
    /// let life = life::Rule::default();
    /// assert!(life.next_state([[true; 3], [false; 3], [false; 3]]));
    /// ```
    pub fn next_state(&self, square: [[bool; 3]; 3]) -> bool {
        let index = square.as_flattened().iter().fold(0, |index, &is_alive| index << 1 | usize::from(is_alive));
        self.table.get(index)
    }

    /// The neighbours whose count decides a cell's fate, or `None` if their places matter too.
    pub fn neighbourhood(&self) -> Option<Neighbourhood> {
        Neighbourhood::ALL.into_iter().find(|&neighbourhood| self.table.by_count_of(neighbourhood).is_some())
    }

    /// The counts of live neighbours at which a dead cell is born, if counts are all that matters.
    pub fn births(&self) -> Option<Vec<u32>> {
        self.living_counts(false)
    }

    /// The counts of live neighbours at which a live cell survives, if counts are all that matters.
    pub fn survivals(&self) -> Option<Vec<u32>> {
        self.living_counts(true)
    }

    fn living_counts(&self, is_alive: bool) -> Option<Vec<u32>> {
        let outcomes = self.table.by_count_of(self.neighbourhood()?)?[usize::from(is_alive)];
        Some((0..=8).filter(|&count| outcomes[count as usize]).collect())
    }

    pub(crate) fn is_life(&self) -> bool {
        self.table == TruthTable::LIFE
    }

    /// Whether empty space comes alive.
    pub fn has_b0(&self) -> bool {
        self.table.get(0)
    }

    /// Whether the background is alive at even generations and dead at odd ones, or the reverse.
    pub(crate) fn alternates(&self) -> bool {
        self.has_b0() && !self.table.get(ALL_ALIVE)
    }

    pub(crate) fn background_is_alive(&self, odd: bool) -> bool {
        self.has_b0() && (odd || !self.alternates())
    }

    /// The tables that step the cells that differ from the background, from an even and from an
    /// odd generation. Neither has B0.
    pub(crate) fn tables(&self) -> [TruthTable; 2] {
        if !self.has_b0() {
            return [self.table; 2];
        }
        [false, true].map(|odd| {
            let before = self.background_is_alive(odd);
            let after = self.background_is_alive(!odd);
            TruthTable::from_fn(|index| self.table.get(if before { ALL_ALIVE - index } else { index }) != after)
        })
    }

    pub(crate) fn is_symmetric_under(&self, turn: impl Fn(Point) -> Point) -> bool {
        (0..=ALL_ALIVE).all(|index| self.table.get(index) == self.table.get(table::oriented(index, &turn)))
    }

    /// Whether it leaves out the north-east and the south-west neighbour, and no other corner.
    pub(crate) fn is_hexagonal(&self) -> bool {
        let sees_only = |neighbours: Neighbourhood| {
            (0..=ALL_ALIVE).all(|index| self.table.get(index) == self.table.get(index & (neighbours.mask() | CENTRE)))
        };
        sees_only(Neighbourhood::Hexagonal) && !sees_only(Neighbourhood::VonNeumann)
    }

    /// The rotations and reflections of its lattice under which a pattern evolves as before.
    pub(crate) fn symmetries(&self) -> Vec<LatticeMap> {
        let holds = |map: &LatticeMap| self.is_life() || self.is_symmetric_under(|cell| map.apply(cell));
        if self.is_hexagonal() {
            LatticeMap::of_hexagon().filter(holds).collect()
        } else {
            LatticeMap::of_square().filter(holds).collect()
        }
    }

    /// Whether every rotation and reflection of a pattern evolves as the pattern does.
    pub fn is_isotropic(&self) -> bool {
        // A reflection and a quarter turn generate all eight.
        self.is_life()
            || [Orientation::FLIP_X, Orientation::ROT_90]
                .iter()
                .all(|&turn| self.is_symmetric_under(|cell| turn.apply(cell)))
    }

    /// The least number of live neighbours that can give birth, or 9.
    pub(crate) fn least_birth_count(&self) -> u32 {
        let table = self.tables()[0];
        let births = (0..=ALL_ALIVE).filter(|&index| index & CENTRE == 0 && table.get(index));
        births.map(usize::count_ones).min().unwrap_or(9)
    }
}
