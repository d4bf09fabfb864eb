//! A rule as two functions on rows, each of which gives a set of rows.
//!
//! ~~~text
//! above
//! middle  -->  next        rows_below(above, middle, next): every row below that gives `next`
//! below                    next_rows(above, middle): every `next` that some row below gives
//! ~~~
//!
//! Both are put together from small tables for a few columns each, since lists for all triples of rows would take
//! gigabytes. A set of rows is a bitmap of
//! `WORDS` words: a row's low six columns choose the bit, and its high columns choose the word.

use super::space::{LeftSide, MOST_COLUMNS, RowSpace};
use crate::error::Stop;
use crate::platform::pages::Pages;
use crate::rule::TruthTable;
use std::ops::Range;

/// A set of rows, as a bitmap.
pub(super) type RowSet<const WORDS: usize> = [u64; WORDS];

/// The columns that choose a bit within a word of a set.
const LOW_COLUMNS: usize = 6;
/// The columns of `next` that one table of `rows_below` covers. Its index has 5 + 5 + 3 bits.
const GROUP_COLUMNS: usize = 3;
const GROUP_ENTRIES: usize = 1 << 13;
/// The columns of `above` and `middle` on which either half of `next` depends.
const HALF_COLUMNS: usize = LOW_COLUMNS + 1;

/// The values that half of the next row can have, for each value of the two cells of the row below that both halves
/// depend on.
type HalfSets = [u64; 4];

pub(super) struct RowTables<const WORDS: usize> {
    /// For each group of columns and each index, the set of rows below that give the right cells there.
    groups: Pages<u64>,
    /// The low and the high half of `next_rows`, indexed by seven columns of `above` and of `middle`.
    halves: [Box<[HalfSets; 1 << (2 * HALF_COLUMNS)]>; 2],
    /// For narrow rows, `next_rows` indexed by all of `above` and `middle`.
    whole_rows: Pages<u64>,
}

impl<const WORDS: usize> RowTables<WORDS> {
    /// The most columns of a row.
    const COLUMNS: usize = LOW_COLUMNS + WORDS.ilog2() as usize;
    const GROUPS: usize = Self::COLUMNS.div_ceil(GROUP_COLUMNS);
    /// Whether `next_rows` has a table over whole rows. One more column would take it from 16 MiB to 128.
    const HAS_WHOLE_ROWS: bool = Self::COLUMNS <= 9;
    const WHOLE_ROW_ENTRIES: usize = if Self::HAS_WHOLE_ROWS { 1 << (2 * Self::COLUMNS) } else { 0 };
    pub const BYTES: usize = (Self::GROUPS * GROUP_ENTRIES + Self::WHOLE_ROW_ENTRIES) * size_of::<RowSet<WORDS>>()
        + (2 << (2 * HALF_COLUMNS)) * size_of::<HalfSets>();

    pub fn new(table: TruthTable, space: &RowSpace) -> Result<Self, Stop> {
        let rule = RowRule { table, columns: space.columns, left_side: space.left_side };
        let mut groups = Pages::new(Self::GROUPS * GROUP_ENTRIES * WORDS).ok_or(Stop::Memory)?;
        for (group, entries) in groups.as_chunks_mut::<WORDS>().0.chunks_mut(GROUP_ENTRIES).enumerate() {
            rule.fill_group(group, group + 1 == Self::GROUPS, entries);
        }
        let halves = [rule.half_table(0, RowRule::low_half), rule.half_table(LOW_COLUMNS - 1, RowRule::high_half)];
        let mut tables =
            Self { groups, halves, whole_rows: Pages::new(Self::WHOLE_ROW_ENTRIES * WORDS).ok_or(Stop::Memory)? };
        for index in 0..Self::WHOLE_ROW_ENTRIES {
            let mut rows = [0; WORDS];
            tables.add_from_halves(index >> Self::COLUMNS, index % (1 << Self::COLUMNS), &mut rows);
            tables.whole_rows.as_chunks_mut().0[index] = rows;
        }
        Ok(tables)
    }

    #[inline(always)]
    pub fn rows_below(&self, above: usize, middle: usize, next: usize) -> RowSet<WORDS> {
        let entries = &self.groups.as_chunks().0[..Self::GROUPS * GROUP_ENTRIES];
        let mut rows = [u64::MAX; WORDS];
        for group in 0..Self::GROUPS {
            intersect(&mut rows, &entries[group * GROUP_ENTRIES + group_index(group, above, middle, next)]);
        }
        rows
    }

    /// Adds `next_rows(above, middle)` to a set.
    #[inline(always)]
    pub fn add_next_rows(&self, above: usize, middle: usize, rows: &mut RowSet<WORDS>) {
        if Self::HAS_WHOLE_ROWS {
            let whole = &self.whole_rows.as_chunks::<WORDS>().0[above << Self::COLUMNS | middle];
            rows.iter_mut().zip(whole).for_each(|(word, more)| *word |= more);
        } else {
            self.add_from_halves(above, middle, rows);
        }
    }

    #[inline(always)]
    fn add_from_halves(&self, above: usize, middle: usize, rows: &mut RowSet<WORDS>) {
        let low = self.halves[0][half_index(0, above, middle)];
        let high = self.halves[1][half_index(LOW_COLUMNS - 1, above, middle)];
        for (number, word) in rows.iter_mut().enumerate() {
            // In this form the compiler steps four words at a time, without a branch.
            let part = |shared: usize| low[shared] & (high[shared] >> number & 1).wrapping_neg();
            *word |= part(0) | part(1) | part(2) | part(3);
        }
    }
}

#[inline(always)]
pub(super) fn intersect<const WORDS: usize>(rows: &mut RowSet<WORDS>, other: &RowSet<WORDS>) {
    for (word, other) in rows.iter_mut().zip(other) {
        *word &= other;
    }
}

#[inline(always)]
fn group_index(group: usize, above: usize, middle: usize, next: usize) -> usize {
    let first = GROUP_COLUMNS * group;
    (above << 1 >> first & 31) << 8 | (middle << 1 >> first & 31) << 3 | next >> first & 7
}

#[inline(always)]
fn half_index(first_column: usize, above: usize, middle: usize) -> usize {
    const MASK: usize = (1 << HALF_COLUMNS) - 1;
    (above >> first_column & MASK) << HALF_COLUMNS | middle >> first_column & MASK
}

/// The rule's definition on rows of one width, from which the tables are made.
struct RowRule {
    table: TruthTable,
    columns: usize,
    left_side: LeftSide,
}

impl RowRule {
    /// Returns the three cells of a row around column `x`, as the bits of a truth table's row.
    fn window(&self, row: usize, x: i64) -> usize {
        let cell = |x: i64| {
            let source = if x < 0 { self.left_side.mirrored(x).filter(|&source| source >= 0) } else { Some(x) };
            source.map_or(0, |x| row >> x & 1)
        };
        cell(x - 1) << 2 | cell(x) << 1 | cell(x + 1)
    }

    fn next_cell(&self, [above, middle, below]: [usize; 3]) -> bool {
        self.table.get(above << 6 | middle << 3 | below)
    }

    /// Returns the first column that the rule is checked in. Column -1 has to stay empty, unless it is a mirror image.
    fn first_checked(&self) -> i64 {
        -i64::from(matches!(self.left_side, LeftSide::Empty | LeftSide::Gutter))
    }

    /// Returns every row that has cells only in some `columns`.
    fn rows_within(&self, columns: Range<usize>) -> impl Iterator<Item = usize> + use<> {
        let count = columns.end.min(self.columns).saturating_sub(columns.start);
        (0..1 << count).map(move |cells| cells << columns.start)
    }

    /// Fills the table of one group of columns. The outermost groups also check the column beyond the row.
    fn fill_group<const WORDS: usize>(&self, group: usize, is_last: bool, entries: &mut [RowSet<WORDS>]) {
        let first = GROUP_COLUMNS * group;
        let checked = if group == 0 { self.first_checked() } else { first as i64 };
        let checked = checked..(first + GROUP_COLUMNS + usize::from(is_last)) as i64;
        let by_column: Vec<(i64, Vec<RowSet<WORDS>>)> = checked.map(|x| (x, self.column_table(x))).collect();
        let seen = first.saturating_sub(1)..first + GROUP_COLUMNS + 1;
        for (above, middle) in
            self.rows_within(seen.clone()).flat_map(|a| self.rows_within(seen.clone()).map(move |b| (a, b)))
        {
            for next in self.rows_within(first..first + GROUP_COLUMNS) {
                let entry = &mut entries[group_index(group, above, middle, next)];
                *entry = [u64::MAX; WORDS];
                for &(x, ref sets) in &by_column {
                    let next_cell = next << 1 >> (x + 1) & 1;
                    intersect(entry, &sets[self.window(above, x) << 4 | self.window(middle, x) << 1 | next_cell]);
                }
            }
        }
    }

    /// Returns the rows below that give a cell in column `x`, indexed by the windows above and in the middle and then
    /// by that cell.
    fn column_table<const WORDS: usize>(&self, x: i64) -> Vec<RowSet<WORDS>> {
        let mut by_window = [[0; WORDS]; 8];
        for below in self.rows_within(0..MOST_COLUMNS) {
            by_window[self.window(below, x)][below / 64] |= 1 << (below % 64);
        }
        let mut sets = vec![[0; WORDS]; 128];
        for square in 0..512 {
            let set = &mut sets[square >> 3 << 1 | usize::from(self.table.get(square))];
            set.iter_mut().zip(by_window[square & 7]).for_each(|(word, more)| *word |= more);
        }
        sets
    }

    fn half_table(
        &self,
        first_column: usize,
        half: fn(&Self, usize, usize) -> HalfSets,
    ) -> Box<[HalfSets; 1 << (2 * HALF_COLUMNS)]> {
        let mut table: Box<[HalfSets; _]> = bytemuck::zeroed_box();
        let rows = || self.rows_within(first_column..first_column + HALF_COLUMNS);
        for (above, middle) in rows().flat_map(|above| rows().map(move |middle| (above, middle))) {
            table[half_index(first_column, above, middle)] = half(self, above, middle);
        }
        table
    }

    fn low_half(&self, above: usize, middle: usize) -> HalfSets {
        let mut sets = [0; 4];
        for below in self.rows_within(0..2) {
            let next_cell = |x: i64| self.next_cell([above, middle, below].map(|row| self.window(row, x)));
            if self.first_checked() == 0 || !next_cell(-1) {
                sets[self.window(below, 0) & 3] |= 1 << u8::from(next_cell(0));
            }
        }
        self.extended(sets, above, middle, 1..LOW_COLUMNS)
    }

    fn high_half(&self, above: usize, middle: usize) -> HalfSets {
        std::array::from_fn(|shared| {
            let start = std::array::from_fn(|cells| u64::from(cells == shared));
            self.extended(start, above, middle, LOW_COLUMNS..MOST_COLUMNS + 1).into_iter().fold(0, |all, set| all | set)
        })
    }

    /// Extends the possible values of the next row through some `columns`. The sets are indexed by the last two cells
    /// of the row below.
    fn extended(&self, mut sets: HalfSets, above: usize, middle: usize, columns: Range<usize>) -> HalfSets {
        for x in columns {
            let upper_rows = [above, middle].map(|row| self.window(row, x as i64));
            let mut longer = [0; 4];
            for below in (0..8).filter(|below| below & 1 == 0 || x + 1 < self.columns) {
                if !self.next_cell([upper_rows[0], upper_rows[1], below]) {
                    longer[below & 3] |= sets[below >> 1];
                } else if x < self.columns {
                    longer[below & 3] |= sets[below >> 1] << (1 << (x % LOW_COLUMNS));
                }
            }
            sets = longer;
        }
        sets
    }
}
