//! The tree in which each choice is the next row of a ship, with a lookahead of a whole period.
//!
//! Choosing a row fixes the *domain* of one row further on: the values that the row below its predecessor can have.
//! These rows are successive generations of one line, so each has to be a possible next row of the one before:
//!
//! ~~~text
//! generation      t - 3     t - 2     t - 1     t
//! line y          known     known     known --> the row that is chosen
//! line y + 1      known --> domain -> domain
//! ~~~
//!
//! So a new domain keeps only the values that some value in the last one leads to. That is one union of sets for each
//! node, and leaves a tenth of the nodes. A lookahead over three lines leaves a third of those, but takes as long.

use super::space::RowSpace;
use super::tables::{RowSet, RowTables, intersect};
use crate::error::Stop;
use crate::memory::Claim;
use crate::search::tree::walk::{Candidate, Choice, Node, Tree, TreeMaker};
use std::sync::Arc;

/// Makes the tables for a space, and returns a function that makes a tree on them for each thread.
pub(in crate::search) fn trees(space: &RowSpace, claim: &mut Claim) -> Result<TreeMaker, Stop> {
    match space.columns {
        ..=6 => RowTree::<1>::maker(space, claim),
        7 => RowTree::<2>::maker(space, claim),
        8 => RowTree::<4>::maker(space, claim),
        9 => RowTree::<8>::maker(space, claim),
        10 => RowTree::<16>::maker(space, claim),
        11 => RowTree::<32>::maker(space, claim),
        _ => RowTree::<64>::maker(space, claim),
    }
}

/// What the search keeps for one position in the sequence of rows.
#[repr(C, align(32))]
struct Level<const WORDS: usize> {
    /// The values that this row can have, given the rows before the one that fixed it.
    domain: RowSet<WORDS>,
    /// The values that the row below this one's predecessor can have, whatever this row is.
    lookahead: RowSet<WORDS>,
    /// The values that can follow this row's predecessor, once that is chosen.
    successors: RowSet<WORDS>,
    /// The position of the same line a generation later.
    successor: usize,
    /// The positions of the same line one and two generations earlier.
    predecessors: [usize; 2],
    /// The index in `tables` for the step that leads to this row. The step before it has the other.
    table: usize,
    /// The position of the last live row up to this one.
    last_live: usize,
    /// Whether all rows up to this one are their own mirror images, so that the search may choose one side.
    is_symmetric: bool,
}

struct RowTree<const WORDS: usize> {
    space: RowSpace,
    tables: [Arc<RowTables<WORDS>>; 2],
    /// The rows that have been chosen, after enough empty ones for the first to look back at.
    rows: Vec<Choice>,
    /// A level for each row, and for at least a period beyond them.
    levels: Vec<Level<WORDS>>,
    /// The position of the first live row.
    start: usize,
    /// The last position that may have live cells.
    last_position: usize,
}

impl<const WORDS: usize> RowTree<WORDS> {
    fn maker(space: &RowSpace, claim: &mut Claim) -> Result<TreeMaker, Stop> {
        claim.raise_to(RowTables::<WORDS>::BYTES * (1 + usize::from(space.alternates())))?;
        let even = Arc::new(RowTables::new(space.tables[0], space)?);
        let odd = if space.alternates() { Arc::new(RowTables::new(space.tables[1], space)?) } else { even.clone() };
        let space = space.clone();
        Ok(Box::new(move || Box::new(Self::new(&space, [even.clone(), odd.clone()]))))
    }

    fn new(space: &RowSpace, tables: [Arc<RowTables<WORDS>>; 2]) -> Self {
        // A row looks back by two generations and a line, each of which is at most a period of positions.
        let start = 3 * space.period;
        let last_position = space.last_position().map_or(usize::MAX, |last| start + last);
        let mut tree =
            Self { space: space.clone(), tables, rows: vec![0; start], levels: Vec::new(), start, last_position };
        tree.add_levels();
        tree
    }

    /// Adds levels up to two periods beyond the last row. Their domains are those below empty rows.
    #[cold]
    fn add_levels(&mut self) {
        let (space, period) = (&self.space, self.space.period);
        for position in self.levels.len()..self.rows.len() + 2 * period {
            let is_here = |&generation: &usize| space.position(generation) % period == position % period;
            let generation = (2 * period..).find(is_here).expect("each position is in some generation");
            let back = |steps: usize| space.position(generation) - space.position(generation - steps);
            let parity = (generation + usize::from(space.starts_odd)) % 2;
            let mut successors = [0; WORDS];
            self.tables[1 - parity].add_next_rows(0, 0, &mut successors);
            self.levels.push(Level {
                successors,
                successor: position + space.position(generation + 1) - space.position(generation),
                domain: self.tables[parity].rows_below(0, 0, 0),
                lookahead: [0; WORDS],
                predecessors: [1, 2].map(|steps| position.saturating_sub(back(steps))),
                table: 1 - parity,
                last_live: 0,
                is_symmetric: space.has_mirror_twins(),
            });
        }
    }

    /// Works out the lookahead of the level at `position`.
    #[inline(always)]
    fn look_ahead(&mut self, position: usize) {
        let Level { predecessors: [predecessor, earlier], table, .. } = self.levels[position];
        let (tables, above) = (&*self.tables[!table & 1], self.rows[earlier].into());
        let (last_position, mut lookahead) = (earlier + self.space.period, [0; WORDS]);
        if let Some(&row) = self.rows.get(last_position) {
            tables.add_next_rows(above, row.into(), &mut lookahead);
        } else {
            let last = &self.levels[last_position];
            let mut rows = last.domain;
            if last.predecessors[0] < position {
                intersect(&mut rows, &last.successors);
            }
            for_each_row(
                &rows,
                #[inline(always)]
                |row| tables.add_next_rows(above, row, &mut lookahead),
            );
        }
        if predecessor + self.space.period > self.last_position {
            intersect(&mut lookahead, &std::array::from_fn(|word| u64::from(word == 0)));
        }
        self.levels[position].lookahead = lookahead;
    }
}

#[inline(always)]
fn for_each_row<const WORDS: usize>(rows: &RowSet<WORDS>, mut each: impl FnMut(usize)) {
    // One loop over the occupied words mispredicts less than a test of each word does.
    let mut occupied =
        rows.iter().enumerate().fold(0u64, |mask, (number, &word)| mask | u64::from(word != 0) << number);
    while occupied != 0 {
        let number = occupied.trailing_zeros() as usize % WORDS;
        let mut word = rows[number];
        while word != 0 {
            each(64 * number + word.trailing_zeros() as usize);
            word &= word - 1;
        }
        occupied &= occupied - 1;
    }
}

#[inline(always)]
fn is_empty<const WORDS: usize>(rows: &RowSet<WORDS>) -> bool {
    rows.iter().fold(0, |all, word| all | word) == 0
}

impl<const WORDS: usize> Tree for RowTree<WORDS> {
    #[inline(always)]
    fn list_choices(&mut self, choices: &mut Vec<Choice>) {
        let (position, period) = (self.rows.len(), self.space.period);
        if self.levels.len() <= position + period {
            self.add_levels();
        }
        let Level { predecessors: [_, earlier], domain: mut rows, ref successors, .. } = self.levels[position];
        intersect(&mut rows, successors);
        if position == self.start {
            rows[0] &= !1;
        }
        for_each_row(
            &rows,
            #[inline(always)]
            |row| choices.push(row as Choice),
        );
        if earlier + period != position {
            self.look_ahead(position);
        }
    }

    #[inline(always)]
    fn enter(&mut self, row: Choice) -> Node {
        let (position, period) = (self.rows.len(), self.space.period);
        self.rows.push(row);
        // At c/2, the last domain is that of this very row.
        if self.levels[position].predecessors[1] + period == position {
            self.look_ahead(position);
        }
        let Level { predecessors: [predecessor, _], successor, table, ref lookahead, .. } = self.levels[position];
        let [above, middle] = [predecessor - period, predecessor].map(|position| self.rows[position].into());
        let mut domain = self.tables[table & 1].rows_below(above, middle, row.into());
        intersect(&mut domain, lookahead);
        if is_empty(&domain) {
            return Node::Dead;
        }
        self.levels[predecessor + period].domain = domain;
        let mut successors = [0; WORDS];
        self.tables[!table & 1].add_next_rows(self.rows[position - period].into(), row.into(), &mut successors);
        self.levels[successor].successors = successors;
        // The successor's domain is fixed by the row above its own successor, which above c/2 comes later.
        if self.levels[successor].successor <= position + period {
            intersect(&mut successors, &self.levels[successor].domain);
            if is_empty(&successors) {
                return Node::Dead;
            }
        }
        let Level { last_live, mut is_symmetric, .. } = self.levels[position - 1];
        if is_symmetric {
            match self.space.reflected(row) {
                image if image < row => return Node::Dead,
                image => is_symmetric = image == row,
            }
        }
        let level = &mut self.levels[position];
        level.is_symmetric = is_symmetric;
        level.last_live = if row == 0 { last_live } else { position };
        if position - level.last_live == 2 * period { Node::Solved } else { Node::Open }
    }

    #[inline(always)]
    fn leave(&mut self) {
        self.rows.pop();
    }

    fn candidate(&self) -> Candidate {
        self.space.cells(&self.rows[self.start..]).into()
    }
}
