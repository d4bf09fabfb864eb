//! The [`SimdRoutine`]s behind `Kernel`'s methods. Each gathers a block, steps it, and cuts out the part that is still
//! valid.
#![allow(clippy::needless_range_loop)]

use super::bits::{Block, Leaf, Tile, TileDifference};
use super::program::Program;
use super::step::{BitSliced, Conway, Registers, Span};
use super::vector::{SimdRoutine, Vector};

/// Joins four leaves into a block.
#[inline(always)]
pub(crate) fn block_of([nw, ne, sw, se]: [&Leaf; 4]) -> Block {
    let mut block = Block::default();
    for k in 0..8 {
        for lane in 0..4 {
            block[k][lane] = u64::from(nw.0[k][lane]) | u64::from(ne.0[k][lane]) << 32;
            block[k][lane + 4] = u64::from(sw.0[k][lane]) | u64::from(se.0[k][lane]) << 32;
        }
    }
    block
}

/// Cuts the central 32x32 cells out of a block.
#[inline(always)]
pub(crate) fn centre_leaf(block: &Block) -> Leaf {
    let mut leaf = Leaf::EMPTY;
    for k in 0..8 {
        for lane in 0..4 {
            leaf.0[k][lane] = (block[k][lane + 2] >> 16) as u32;
        }
    }
    leaf
}

/// A view of the 64x64 block in the north-west or the south-east corner of the 96x96 square of four tiles.
#[derive(Clone, Copy)]
pub(crate) struct Window<'a> {
    /// The tiles in the order north-west, north-east, south-west, south-east.
    pub tiles: [&'a Tile; 4],
    /// Whether the block is in the north-west corner. If not, it is in the south-east one.
    pub in_north_west: bool,
}

impl Window<'_> {
    /// Loads the window's block into registers.
    #[inline(always)]
    fn gather<V: Vector, const GROUPS: usize>(self) -> Registers<V, GROUPS> {
        if self.in_north_west { self.block_from::<V, GROUPS, 0>() } else { self.block_from::<V, GROUPS, 4>() }
    }

    /// Loads the block that starts `8 * SKIP` cells into the square of tiles, on both axes.
    #[inline(always)]
    fn block_from<V: Vector, const GROUPS: usize, const SKIP: usize>(self) -> Registers<V, GROUPS> {
        let mut groups = [[V::splat(0); 8]; GROUPS];
        for k in 0..8 {
            for group in 0..GROUPS {
                groups[group][k] = self.register::<V, SKIP>(k, group);
            }
        }
        Registers(groups)
    }

    /// Loads register `k` of one group of lanes of the block that `block_from` loads.
    #[inline(always)]
    fn register<V: Vector, const SKIP: usize>(self, k: usize, group: usize) -> V {
        let [nw, ne, sw, se] = self.tiles;
        let west = stacked::<V>(&nw.0[k], &sw.0[k], SKIP + group * V::LANES).shift_right(8 * SKIP as u32);
        let east = stacked::<V>(&ne.0[k], &se.0[k], SKIP + group * V::LANES).shift_left(48 - 8 * SKIP as u32);
        west.or(east)
    }

    /// Returns the first row of each of the block's bands.
    #[inline(always)]
    pub(super) fn first_rows(self) -> [u64; 8] {
        match self.in_north_west {
            true => std::array::from_fn(|band| self.register::<u64, 0>(0, band)),
            false => std::array::from_fn(|band| self.register::<u64, 4>(0, band)),
        }
    }
}

/// Loads a vector from the twelve rows that two tiles, one above the other, have for one register. Its first lane is
/// row `first` of the twelve.
#[inline(always)]
fn stacked<V: Vector>(north: &[u64; 6], south: &[u64; 6], first: usize) -> V {
    let mut lanes = [0; 8];
    for lane in 0..V::LANES {
        lanes[lane] = if first + lane < 6 { north[first + lane] } else { south[first + lane - 6] };
    }
    V::load(&lanes)
}

/// Cuts the central 48x48 cells out of a block.
#[inline(always)]
fn centre_tile<V: Vector, const GROUPS: usize>(mut block: Registers<V, GROUPS>) -> Tile {
    for rows in block.0.as_flattened_mut() {
        *rows = rows.shift_right(8).and(V::splat(Tile::ROW));
    }
    let (block, mut tile) = (block.store(), Tile::EMPTY);
    for k in 0..8 {
        tile.0[k].copy_from_slice(&block[k][1..7]);
    }
    tile
}

/// The routine behind `Kernel::step_leaves`.
pub(super) struct StepLeaves<'a, R> {
    pub rule: &'a R,
    pub quad: [&'a Leaf; 4],
    pub span: Span,
}

impl<R: BitSliced> SimdRoutine for StepLeaves<'_, R> {
    type Output = Leaf;

    #[inline(always)]
    fn run<V: Vector, const GROUPS: usize, const HALF: usize>(self) -> Leaf {
        centre_leaf(&self.rule.run(Registers::<V, GROUPS>::load(&block_of(self.quad)), self.span, None).store())
    }
}

/// The routine behind `Kernel::step_block`.
pub(super) struct StepBlock<'a> {
    pub programs: &'a [Program; 2],
    pub block: &'a Block,
    pub span: Span,
}

impl SimdRoutine for StepBlock<'_> {
    type Output = Block;

    #[inline(always)]
    fn run<V: Vector, const GROUPS: usize, const HALF: usize>(self) -> Block {
        self.programs.run(Registers::<V, GROUPS>::load(self.block), self.span, None).store()
    }
}

/// The routine behind `Kernel::step_in_place`, for Life.
pub(super) struct StepLife<'a>(pub &'a mut Block);

impl SimdRoutine for StepLife<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector, const GROUPS: usize, const HALF: usize>(self) {
        let mut registers = Registers::<V, GROUPS>::load(self.0);
        registers.step_by_sums(&Conway);
        *self.0 = registers.store();
    }
}

/// The routine behind `Kernel::step_window`.
pub(super) struct StepWindow<'a, R> {
    pub rule: &'a R,
    pub window: Window<'a>,
    pub span: Span,
    pub clip: Option<&'a Block>,
    pub tile: &'a mut Tile,
}

impl<R: BitSliced> SimdRoutine for StepWindow<'_, R> {
    type Output = TileDifference;

    #[inline(always)]
    fn run<V: Vector, const GROUPS: usize, const HALF: usize>(self) -> TileDifference {
        let tile = centre_tile(self.rule.run(self.window.gather::<V, GROUPS>(), self.span, self.clip));
        let changes = tile.changes_from(self.tile);
        *self.tile = tile;
        changes
    }
}

/// One side of a window.
#[derive(Clone, Copy)]
pub(crate) enum Side {
    North,
    South,
    West,
    East,
}

impl Side {
    /// Returns a mask, for each band of a tile, of the third of the tile that this side's half of the window
    /// determines.
    #[inline(always)]
    fn third(self) -> [u64; 6] {
        const ALL: u64 = Tile::ROW;
        [[ALL, ALL, 0, 0, 0, 0], [0, 0, 0, 0, ALL, ALL], [0xffff; 6], [0xffff << 32; 6]][self as usize]
    }
}

/// The routine behind `Kernel::step_side`. The layout of half a block is shown at [`Registers`].
pub(super) struct StepSide<'a> {
    pub programs: &'a [Program; 2],
    pub window: Window<'a>,
    pub span: Span,
    pub side: Side,
    pub tile: &'a mut Tile,
}

impl SimdRoutine for StepSide<'_> {
    type Output = TileDifference;

    #[inline(always)]
    fn run<V: Vector, const GROUPS: usize, const HALF: usize>(self) -> TileDifference {
        let west_half = V::splat(u32::MAX.into());
        let Registers(mut whole) = self.window.gather::<V, GROUPS>();
        let mut half = [whole[0]; HALF];
        for group in 0..HALF {
            let (upper, lower) = (whole[group], whole[GROUPS - HALF + group]);
            for k in 0..8 {
                half[group][k] = match self.side {
                    Side::North => upper[k],
                    Side::South => lower[k],
                    Side::West => upper[k].and(west_half).or(lower[k].shift_left(32)),
                    Side::East => upper[k].shift_right(32).or(lower[k].and_not(west_half)),
                };
            }
        }
        let Registers(half) = self.programs.run(Registers(half), self.span, None);
        // Unfold the half into a whole block. Only the side's third is used, so the rest may hold anything.
        let lower_shift = if let Side::West = self.side { 32 } else { 0 };
        let upper_shift = if let Side::East = self.side { 32 } else { 0 };
        for group in 0..HALF {
            for k in 0..8 {
                whole[group][k] = half[group][k].shift_left(upper_shift);
                whole[GROUPS - HALF + group][k] = half[group][k].shift_right(lower_shift);
            }
        }
        let (stepped, third) = (centre_tile(Registers(whole)), self.side.third());
        let mut changes = TileDifference::NONE;
        for k in 0..8 {
            for band in 0..6 {
                let change = (stepped.0[k][band] ^ self.tile.0[k][band]) & third[band];
                self.tile.0[k][band] ^= change;
                changes.0[band] |= change;
            }
        }
        changes
    }
}

/// A record of the centre of a window through a span of generations.
pub(crate) struct Trace {
    /// The cells that are alive at the start of the span.
    pub now: Tile,
    /// The cells that are alive at any time in the span.
    pub ever: Tile,
}

/// The routine behind `Kernel::trace_window`.
pub(super) struct TraceWindow<'a, R> {
    pub rule: &'a R,
    pub window: Window<'a>,
    pub span: Span,
}

impl<R: BitSliced> SimdRoutine for TraceWindow<'_, R> {
    type Output = Trace;

    #[inline(always)]
    fn run<V: Vector, const GROUPS: usize, const HALF: usize>(self) -> Trace {
        let mut block = self.window.gather::<V, GROUPS>();
        let now = centre_tile(block);
        let mut union = block;
        for generation in 0..self.span.generations {
            let from_odd = self.span.from_odd != (generation % 2 == 1);
            block = self.rule.run(block, Span { generations: 1, from_odd }, None);
            for (all, rows) in union.0.as_flattened_mut().iter_mut().zip(block.0.as_flattened()) {
                *all = all.or(*rows);
            }
        }
        Trace { now, ever: centre_tile(union) }
    }
}

/// The routine behind `Kernel::vectorised`, which only calls a closure.
pub(super) struct RunClosure<F>(pub F);

impl<T, F: FnOnce() -> T> SimdRoutine for RunClosure<F> {
    type Output = T;

    #[inline(always)]
    fn run<V: Vector, const GROUPS: usize, const HALF: usize>(self) -> T {
        self.0()
    }
}
