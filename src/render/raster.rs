//! Sampling a pattern's tree into a grid of densities.

use crate::error::{Error, Result};
use crate::geometry::Rect;
use crate::kernel::Scale;
use crate::kernel::bits::low_bits;
use crate::limits::MAX_LEVEL;
use crate::pattern::Pattern;
use crate::pattern::prominence::{Prominence, Ranking};
use crate::pattern::square::{Id, LATTICE_ORIGIN, Level, Squares};
use crate::pattern::tree::Tree;
use crate::rule::Rule;
use num_bigint::BigInt;
use num_traits::ToPrimitive;
use std::borrow::Cow;

const MAX_DOTS: u64 = 1 << 28;
/// Squares up to 2^`MAX_I64_LEVEL` dots wide are positioned with `i64`. Larger ones need big integers.
const MAX_I64_LEVEL: Level = 40;

/// The share of live cells in each dot of a rectangle, where a dot is a square of 2^`zoom` cells.
///
/// The dot in column c and row r starts at the cell (c * 2^`zoom`, r * 2^`zoom` + 1), since that is
/// where the squares of a pattern's tree lie.
#[derive(Clone, Debug)]
pub struct Raster {
    size: [i64; 2],
    zoom: Level,
    densities: Vec<f32>,
    /// The leading state of each dot. Empty unless the raster [shows states](shows_states).
    states: Vec<u8>,
    ranking: Ranking,
}

/// Returns whether dots of 2^`zoom` cells show states, and not only densities.
pub(super) fn shows_states(rule: &Rule, zoom: u32) -> bool {
    /// Beyond this zoom nearly every dot of a Generations pattern has a live cell, so its density says more.
    const FURTHEST_FOR_GENERATIONS: u32 = 2;
    rule.states() > 2 && (zoom <= FURTHEST_FOR_GENERATIONS || !rule.is_generations())
}

/// Returns the prominence of a pattern's states, unless the default ranking will do for all dots that show states.
pub(super) fn prominence(pattern: &Pattern) -> Option<Cow<'_, Prominence>> {
    (pattern.rule().states() > 2 && !pattern.rule().is_generations()).then(|| pattern.tree().prominence(pattern.rule()))
}

/// The squares that a raster samples.
#[derive(Clone, Copy)]
struct Source<'a> {
    tree: &'a Tree,
    prominence: Option<&'a Prominence>,
}

impl Raster {
    /// The column and row of the dot that holds the cell (`x`, `y`).
    pub fn dot_of(x: &BigInt, y: &BigInt, zoom: u32) -> (BigInt, BigInt) {
        ((x - LATTICE_ORIGIN[0]) >> zoom, (y - LATTICE_ORIGIN[1]) >> zoom)
    }

    /// All cells of the dot that holds the cell (`x`, `y`).
    pub(crate) fn dot_around(x: &BigInt, y: &BigInt, zoom: u32) -> Rect {
        let (column, row) = Self::dot_of(x, y, zoom);
        let beyond = Self::first_cell_of((&column + 1, &row + 1), zoom);
        Rect { min: Self::first_cell_of((column, row), zoom), max: beyond.map(|at| at - 1) }
    }

    /// The top-left cell of a dot.
    pub(crate) fn first_cell_of((column, row): (BigInt, BigInt), zoom: u32) -> [BigInt; 2] {
        [(column << zoom) + LATTICE_ORIGIN[0], (row << zoom) + LATTICE_ORIGIN[1]]
    }

    /// Samples `columns` by `rows` dots, of which `corner` is the top-left one.
    pub fn new(pattern: &Pattern, corner: &(BigInt, BigInt), zoom: u32, columns: u32, rows: u32) -> Result<Self> {
        if u64::from(columns) * u64::from(rows) > MAX_DOTS || zoom > 2 * MAX_LEVEL {
            return Err(Error::TooLarge("a raster can have at most 2^28 dots".into()));
        }
        let (tree, dots) = (pattern.tree(), columns as usize * rows as usize);
        let states = vec![0; if shows_states(pattern.rule(), zoom) { dots } else { 0 }];
        let prominence = (zoom > 0).then(|| prominence(pattern)).flatten();
        let ranking = prominence.as_ref().map_or_else(Ranking::default, |prominence| prominence.ranking);
        let mut raster =
            Self { size: [columns.into(), rows.into()], zoom, densities: vec![0.0; dots], states, ranking };
        // Levels are in cells here.
        let mut level = tree.root.level - tree.scale.0 - 1;
        // Each quarter of the root touches the origin, so one that is smaller than a dot lies within a single dot.
        let side = BigInt::from(1) << level.saturating_sub(zoom);
        let place = |corner: &BigInt, far: bool| if far { -corner } else { -corner - &side };
        let quarters = (0..).zip(tree.children(tree.root.id));
        let mut squares: Vec<_> =
            quarters.map(|(at, id)| (id, [place(&corner.0, at & 1 != 0), place(&corner.1, at & 2 != 0)])).collect();
        loop {
            let side = BigInt::from(1) << level.saturating_sub(zoom);
            squares.retain(|(id, at)| {
                !id.is_empty() && (0..2).all(|axis| at[axis] < raster.size[axis].into() && at[axis] > -&side)
            });
            if level <= zoom + MAX_I64_LEVEL {
                break;
            }
            let half = side >> 1u8;
            let child = |at: &[BigInt; 2], corner: usize| [0, 1].map(|axis| &at[axis] + &half * (corner >> axis & 1));
            squares = squares
                .iter()
                .flat_map(|(id, at)| (0..4).map(|corner| (tree.children(*id)[corner], child(at, corner))))
                .collect();
            level -= 1;
        }
        for (id, at) in squares {
            raster.add(
                Source { tree, prominence: prominence.as_deref() },
                id,
                level,
                at.map(|at| at.to_i64().unwrap_or_default()),
            );
        }
        Ok(raster)
    }

    /// Computes and caches the densities of a pattern's squares, so that the drawing thread need not.
    pub(crate) fn prepare_for(pattern: &Pattern) {
        pattern.tree().density(Id::EMPTY);
    }

    /// Returns a dot's density, from 0 to 1. It is above 0 wherever a cell lives, however far out the zoom.
    pub fn density(&self, column: u32, row: u32) -> f32 {
        self.index([column.into(), row.into()]).map_or(0.0, |at| self.densities[at])
    }

    /// Returns whether no dot has a cell.
    pub fn is_blank(&self) -> bool {
        self.densities.iter().all(|&density| density == 0.0)
    }

    /// Returns the state that a mark for several dots should show, or 0 if they have no cell.
    pub fn leading_state(&self, dots: impl IntoIterator<Item = (u32, u32)>) -> u8 {
        dots.into_iter().fold(0, |leader, (column, row)| self.ranking.leader(leader, self.state(column, row)))
    }

    /// Returns the state of a dot. Of the states in a dot of many cells, one that changes by itself wins, and then a rare
    /// one. Far out under a Generations rule, this is 1 wherever there is a cell.
    pub fn state(&self, column: u32, row: u32) -> u8 {
        let known = self.index([column.into(), row.into()]).and_then(|at| self.states.get(at));
        known.copied().unwrap_or((self.density(column, row) > 0.0).into())
    }

    /// Returns the states of all dots in reading order. Empty if only the densities are known.
    pub(crate) fn states(&self) -> &[u8] {
        &self.states
    }

    /// Returns the densities of all dots, in reading order.
    pub(crate) fn densities(&self) -> &[f32] {
        &self.densities
    }

    fn index(&self, [x, y]: [i64; 2]) -> Option<usize> {
        ((0..self.size[0]).contains(&x) && (0..self.size[1]).contains(&y)).then(|| (y * self.size[0] + x) as usize)
    }

    /// Adds to a dot's density, if the dot is in the raster. The amount is kept above 0 even if it has underflowed.
    fn add_to_dot(&mut self, dot: [i64; 2], density: f32) {
        self.index(dot).into_iter().for_each(|at| self.densities[at] += density.max(f32::MIN_POSITIVE));
    }

    /// Gives a dot a state, unless it has a more prominent one.
    fn offer_state(&mut self, dot: [i64; 2], state: u8) {
        if let Some(known) = self.index(dot).and_then(|at| self.states.get_mut(at)) {
            *known = self.ranking.leader(*known, state);
        }
    }

    /// Adds the cells of the square `id`, which is 2^`level` cells wide and starts in the dot (`x`, `y`).
    fn add(&mut self, source: Source<'_>, id: Id, level: Level, [x, y]: [i64; 2]) {
        let (tree, side) = (source.tree, 1 << level.saturating_sub(self.zoom));
        if id.is_empty() || x >= self.size[0] || y >= self.size[1] || x + side <= 0 || y + side <= 0 {
            return;
        } else if level <= self.zoom {
            source.prominence.into_iter().for_each(|prominence| self.offer_state([x, y], prominence.leader_of(id)));
            return self.add_to_dot([x, y], tree.density(id) * 0.25f32.powi((self.zoom - level) as i32));
        } else if !id.is_leaf() {
            return (0..).zip(tree.children(id)).for_each(|(at, child)| {
                self.add(source, child, level - 1, [x + at % 2 * side / 2, y + at / 2 * side / 2])
            });
        } else if tree.scale != Scale::BIT {
            for ([column, row], state) in tree.cells(id).cells(tree.scale) {
                let dot = [x + (column as i64 >> self.zoom), y + (row as i64 >> self.zoom)];
                self.add_to_dot(dot, 0.25f32.powi(self.zoom as i32));
                self.offer_state(dot, state);
            }
            return;
        }
        let (zoom, dot) = (self.zoom, low_bits(1 << self.zoom) as u32);
        for row in 0..32 {
            let mut cells = tree.cells(id).row(row);
            while cells != 0 {
                let column = cells.trailing_zeros() >> zoom;
                let within = dot << (column << zoom);
                self.add_to_dot(
                    [x + i64::from(column), y + (row as i64 >> zoom)],
                    (cells & within).count_ones() as f32 / (1 << (2 * zoom)) as f32,
                );
                cells &= !within;
            }
        }
    }
}
