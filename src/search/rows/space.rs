//! What a search by rows looks for, and the order of its rows.

use crate::analysis::period::cycle::prime_factors;
use crate::geometry::{CellList, Orientation};
use crate::kernel::bits::set_bits;
use crate::rule::TruthTable;
use crate::search::tree::frontier::Bottomless;
use crate::search::tree::walk::Choice;
use num_integer::Integer;

/// The most columns that are chosen freely. Each more doubles the sets of rows, which have 4,096 bits at this width.
pub(in crate::search) const MOST_COLUMNS: usize = 12;

/// What lies to the left of a row's first column, which is its bit 0.
///
/// ~~~text
/// Empty   . . . a b c      Odd   c b a b c      Even   c b a a b c      Gutter   c b a . a b c
/// ~~~
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::search) enum LeftSide {
    Empty,
    Odd,
    Even,
    Gutter,
}

impl LeftSide {
    /// Returns the most free columns of a ship whose full width is at most `width`.
    pub fn columns_within(self, width: u32) -> u32 {
        match self {
            Self::Empty => width,
            Self::Odd => width.div_ceil(2),
            Self::Even => width / 2,
            Self::Gutter => width.saturating_sub(1) / 2,
        }
    }

    pub fn full_width(self, columns: u32) -> u32 {
        self.mirrored(i64::from(columns) - 1).map_or(columns, |left| columns + left.unsigned_abs() as u32)
    }

    /// Returns the column that is the mirror image of column `x`, if there is a mirror.
    pub(super) fn mirrored(self, x: i64) -> Option<i64> {
        match self {
            Self::Empty => None,
            Self::Odd => Some(-x),
            Self::Even => Some(-1 - x),
            Self::Gutter => Some(-2 - x),
        }
    }
}

/// The ships of one speed, width and symmetry that move up.
#[derive(Clone, PartialEq, Eq)]
pub(in crate::search) struct RowSpace {
    /// The tables for the steps from an even and from an odd generation.
    pub tables: [TruthTable; 2],
    /// Whether the ship's first live row is in an odd generation. That matters only if the tables differ.
    pub starts_odd: bool,
    pub period: usize,
    /// How many rows the ship moves in a period: at least 1, and less than the period.
    pub shift: usize,
    pub columns: usize,
    pub left_side: LeftSide,
    /// The height of a box that holds all generations of a period. The tree also has some ships that are a little taller.
    pub height: Option<usize>,
}

impl RowSpace {
    /// Returns how many generations share each value of P·y + K·t.
    fn ties(&self) -> usize {
        self.period.gcd(&self.shift)
    }

    /// Returns the position in the sequence of row 0 of a generation. Ties go to the earlier generation of a period.
    pub(super) fn position(&self, generation: usize) -> usize {
        self.shift * generation + generation % self.period / (self.period / self.ties())
    }

    /// Returns the last position that may have live cells, if the first one that has them is 0.
    pub(super) fn last_position(&self) -> Option<usize> {
        self.height.map(|height| self.period * (height - 1) + self.position(self.period - 1))
    }

    pub(super) fn alternates(&self) -> bool {
        self.tables[0] != self.tables[1]
    }

    /// Returns whether the mirror image of each ship is another one in the space.
    pub(super) fn has_mirror_twins(&self) -> bool {
        self.left_side == LeftSide::Empty && self.tables.iter().all(|table| table.turned(Orientation::FLIP_X) == *table)
    }

    #[inline(always)]
    pub(super) fn reflected(&self, row: Choice) -> Choice {
        row.reverse_bits() >> (Choice::BITS as usize - self.columns)
    }

    /// Returns the cells of the first even generation in a sequence of rows.
    pub fn cells(&self, rows: &[Choice]) -> CellList {
        let first = self.position(usize::from(self.starts_odd));
        let mut cells = Vec::new();
        for (position, &row) in rows.iter().enumerate().skip(first % self.period).step_by(self.period) {
            for x in set_bits(row.into()) {
                let columns = [Some(x), self.left_side.mirrored(x).filter(|&image| image != x)];
                cells.extend(columns.into_iter().flatten().map(|x| [x, (position / self.period) as i64]));
            }
        }
        cells.into()
    }
}

impl Bottomless for RowSpace {
    fn depth_step(&self) -> usize {
        /// The lines of a step. With fewer, going down each task's path again takes much of the time.
        const LINES: usize = 3;
        LINES * self.period
    }

    /// The state is the last 2·P rows, and all else that decides what is wanted below them.
    fn state(&self, path: &[Choice]) -> Vec<Choice> {
        let ties = self.ties();
        let mut state = path[path.len().saturating_sub(2 * self.period)..].to_vec();
        state.push((path.len() % if self.alternates() { self.period } else { ties }) as Choice);
        state.push((path.iter().all(|&row| self.reflected(row) == row) && self.has_mirror_twins()).into());
        // Rows that have a shorter period so far must not stand for the same rows behind a front that has the full one.
        for prime in prime_factors(ties as u64) {
            let lag = ties / prime as usize;
            state
                .push(path.chunks(ties).all(|tied| tied.iter().zip(tied.iter().skip(lag)).all(|(a, b)| a == b)).into());
        }
        state
    }
}
