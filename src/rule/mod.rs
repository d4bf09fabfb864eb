//! Rules, and the bounded grids that a rule string can name.

mod grid;
mod hensel;
mod parse;
mod table;
mod write;

pub use grid::{Edges, Grid};
pub(crate) use parse::{States, parse_with_states};
pub(crate) use table::{CENTRE, Table, neighbour_offset};

use crate::geometry::Orientation;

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
    table: Table,
}

impl Default for Rule {
    fn default() -> Self {
        Self { table: Table::LIFE }
    }
}

impl Rule {
    pub(crate) fn is_life(&self) -> bool {
        self.table == Table::LIFE
    }

    /// Whether empty space comes alive.
    pub(crate) fn has_b0(&self) -> bool {
        self.table.get(0)
    }

    /// Whether the background is alive at even generations and dead at odd ones, or the reverse.
    pub(crate) fn alternates(&self) -> bool {
        self.has_b0() && !self.table.get(511)
    }

    pub(crate) fn background_is_alive(&self, odd: bool) -> bool {
        self.has_b0() && (odd || !self.alternates())
    }

    /// The tables that step the cells that differ from the background, from an even and from an
    /// odd generation. Neither has B0.
    pub(crate) fn tables(&self) -> [Table; 2] {
        if !self.has_b0() {
            return [self.table; 2];
        }
        [false, true].map(|odd| {
            let (before, after) = (self.background_is_alive(odd), self.background_is_alive(!odd));
            Table::from_fn(|index| self.table.get(if before { 511 - index } else { index }) != after)
        })
    }

    pub(crate) fn is_symmetric_under(&self, orientation: Orientation) -> bool {
        (0..512).all(|index| self.table.get(index) == self.table.get(table::oriented(index, orientation)))
    }

    /// Whether every rotation and reflection of a pattern evolves as the pattern does.
    pub(crate) fn is_isotropic(&self) -> bool {
        self.is_life()
            || [Orientation::FLIP_X, Orientation::CLOCKWISE].iter().all(|&turn| self.is_symmetric_under(turn))
    }

    /// The least number of live neighbours that can give birth, or 9.
    pub(crate) fn least_birth_count(&self) -> u32 {
        let table = self.tables()[0];
        let births = (0..512).filter(|&index| index & CENTRE == 0 && table.get(index));
        births.map(usize::count_ones).min().unwrap_or(9)
    }
}

impl std::fmt::Debug for Rule {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Rule({self})")
    }
}
