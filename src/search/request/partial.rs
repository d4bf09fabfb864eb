//! Patterns of which some cells are unknown.

use crate::error::{Error, Result};
use crate::format::{Document, ReadOptions, read_text};
use crate::geometry::{Area, Point};
use crate::pattern::Pattern;
use crate::rule::Rule;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// The state in which people draw unknown cells under a History rule.
const UNKNOWN_MARK: u8 = 2;
/// The most cells in the rectangle of a pattern that a search starts from. No method would solve a larger one.
const MOST_CELLS: u32 = 1 << 20;
/// The furthest from the origin that such a pattern may lie, which leaves room for any margin in 64 bits.
const FURTHEST: u64 = 1 << 60;

/// The cells that are not known to be empty, each with its state, or `None` if it is unknown.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "Vec<(Point, Option<u8>)>", into = "Vec<(Point, Option<u8>)>")]
pub(in crate::search) struct KnownCells(BTreeMap<Point, Option<u8>>);

impl From<Vec<(Point, Option<u8>)>> for KnownCells {
    fn from(cells: Vec<(Point, Option<u8>)>) -> Self {
        Self(cells.into_iter().collect())
    }
}

impl From<KnownCells> for Vec<(Point, Option<u8>)> {
    fn from(cells: KnownCells) -> Self {
        cells.0.into_iter().collect()
    }
}

impl KnownCells {
    /// Lists the cells of a pattern, with their marks if it has any.
    pub fn of(pattern: &Pattern) -> Result<Self> {
        if pattern.grid().is_some() {
            return Err(Error::Unsupported("a search needs the unbounded plane; leave out the pattern's grid".into()));
        }
        let pattern = pattern.counting_marks();
        if pattern.bounding_box().is_some_and(|bounds| bounds.width() * bounds.height() > MOST_CELLS.into()) {
            return Err(Error::TooLarge("a search can start from a rectangle of at most 2^20 cells".into()));
        }
        let cells = Self(pattern.states()?.into_iter().map(|(x, y, state)| ([x, y], Some(state))).collect());
        cells.check().map(|()| cells)
    }

    /// Fails if a cell is too far out to compute with.
    pub fn check(&self) -> Result<()> {
        match self.0.keys().flatten().all(|at| at.unsigned_abs() <= FURTHEST) {
            true => Ok(()),
            false => Err(Error::TooLarge("a search can start only from cells within 2^60 of the origin".into())),
        }
    }

    pub fn state_at(&self, cell: Point) -> Option<u8> {
        self.0.get(&cell).copied().unwrap_or(Some(0))
    }

    pub fn area(&self) -> Area {
        Area::around(self.0.keys().copied())
    }

    /// Returns the known cells that are not empty.
    pub fn known(&self) -> impl Iterator<Item = (Point, u8)> {
        self.0.iter().filter_map(|(&cell, &state)| Some((cell, state?)))
    }

    pub fn unknown_count(&self) -> usize {
        self.0.values().filter(|state| state.is_none()).count()
    }
}

/// A drawing of which some cells are unknown, for [`Search::completion`](crate::search::Search::completion). All cells
/// outside it are dead.
#[derive(Clone, Debug)]
pub struct PartialPattern {
    pub(in crate::search) cells: KnownCells,
    pub(in crate::search) rule: Rule,
    warnings: Vec<String>,
}

impl PartialPattern {
    /// Makes the live cells of `unknown` unknown, whatever they were.
    pub fn with_unknown(mut self, unknown: &Pattern) -> Result<Self> {
        self.cells.0.extend(KnownCells::of(&unknown.without_marks()?)?.0.into_keys().map(|cell| (cell, None)));
        Ok(self)
    }

    /// Takes a pattern's cells as they are, except that under a History or Super rule state 2 is unknown and the other
    /// marks are left out.
    pub fn new(pattern: &Pattern) -> Result<Self> {
        let mut cells = KnownCells::of(pattern)?;
        if pattern.rule().has_marks() {
            cells.0.retain(|_, state| state.is_some_and(|state| state % 2 == 1 || state == UNKNOWN_MARK));
            cells.0.values_mut().for_each(|state| *state = (*state != Some(UNKNOWN_MARK)).then_some(1));
        }
        Ok(Self { cells, rule: pattern.rule().without_marks(), warnings: Vec::new() })
    }

    /// Reads plaintext or RLE in which `?` is an unknown cell, or any file that [`new`](Self::new) takes.
    ///
    /// ```
    /// use life::search::{PartialPattern, Search, Wanted};
    ///
    /// let drawing = PartialPattern::read(".O.\nO.?\n.??".as_bytes(), &Default::default())?;
    /// let found = Search::completion(&drawing).wanting(Wanted::Smallest).run(&Default::default(), &Default::default())?;
    /// assert_eq!(found.solutions()[0].name, Some("tub"));
    /// # Ok::<(), life::Error>(())
    /// ```
    pub fn read(input: impl std::io::Read, options: &ReadOptions) -> Result<Self> {
        let text = read_text(input)?;
        // The text is read with the unknown cells dead and with them alive. They are where the two differ.
        let with_dead = |line: &str| line.replace('?', if line.contains(['$', '!']) { "b" } else { "." });
        let texts = [text.split_inclusive('\n').map(with_dead).collect(), text.replace('?', "o")];
        let [if_dead, if_alive] = texts.map(|text: String| Document::read(text.as_bytes(), options));
        let if_dead = if_dead?;
        let mut partial = Self::new(if_dead.pattern())?;
        for (cell, state) in Self::new(if_alive?.pattern())?.cells.0 {
            if partial.cells.state_at(cell) != state {
                partial.cells.0.insert(cell, None);
            }
        }
        Ok(Self { warnings: if_dead.warnings().to_vec(), ..partial })
    }

    /// What was odd about the file that this was read from.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }
}
