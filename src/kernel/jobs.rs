//! What the engines ask of the kernel: gather a block, step it, and cut out the part still valid.
#![allow(clippy::needless_range_loop)]

use super::bits::{Block, Leaf, Tile, TileDifference};
use super::program::Program;
use super::step::{BitSliced, Registers, Span};
use super::vector::{Job, Vector};

/// The block that four leaves make.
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

/// A block in the north-west or the south-east corner of the square that four tiles make.
#[derive(Clone, Copy)]
pub(crate) struct Window<'a> {
    /// North-west, north-east, south-west, south-east.
    pub tiles: [&'a Tile; 4],
    pub in_north_west: bool,
}

impl Window<'_> {
    #[inline(always)]
    fn gather<V: Vector, const GROUPS: usize>(self) -> Registers<V, GROUPS> {
        if self.in_north_west { self.block_from::<V, GROUPS, 0>() } else { self.block_from::<V, GROUPS, 4>() }
    }

    /// The block that starts `SKIP` times eight cells into the square, on both axes.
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

    #[inline(always)]
    fn register<V: Vector, const SKIP: usize>(self, k: usize, group: usize) -> V {
        let [nw, ne, sw, se] = self.tiles;
        let west = stacked::<V>(&nw.0[k], &sw.0[k], SKIP + group * V::LANES).shift_right(8 * SKIP as u32);
        let east = stacked::<V>(&ne.0[k], &se.0[k], SKIP + group * V::LANES).shift_left(48 - 8 * SKIP as u32);
        west.or(east)
    }

    /// The first row of each band.
    #[inline(always)]
    pub(super) fn first_rows(self) -> [u64; 8] {
        match self.in_north_west {
            true => std::array::from_fn(|band| self.register::<u64, 0>(0, band)),
            false => std::array::from_fn(|band| self.register::<u64, 4>(0, band)),
        }
    }
}

/// A vector from `first` on, of the twelve rows that two tiles have for one register.
#[inline(always)]
fn stacked<V: Vector>(north: &[u64; 6], south: &[u64; 6], first: usize) -> V {
    let mut lanes = [0; 8];
    for lane in 0..V::LANES {
        lanes[lane] = if first + lane < 6 { north[first + lane] } else { south[first + lane - 6] };
    }
    V::load(&lanes)
}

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

pub(super) struct StepLeaves<'a, R> {
    pub rule: &'a R,
    pub quad: [&'a Leaf; 4],
    pub span: Span,
}

impl<R: BitSliced> Job for StepLeaves<'_, R> {
    type Output = Leaf;

    #[inline(always)]
    fn run<V: Vector, const GROUPS: usize, const HALF: usize>(self) -> Leaf {
        centre_leaf(&self.rule.run(Registers::<V, GROUPS>::load(&block_of(self.quad)), self.span, None).store())
    }
}

pub(super) struct StepBlock<'a> {
    pub programs: &'a [Program; 2],
    pub block: &'a Block,
    pub span: Span,
}

impl Job for StepBlock<'_> {
    type Output = Block;

    #[inline(always)]
    fn run<V: Vector, const GROUPS: usize, const HALF: usize>(self) -> Block {
        self.programs.run(Registers::<V, GROUPS>::load(self.block), self.span, None).store()
    }
}

pub(super) struct StepWindow<'a, R> {
    pub rule: &'a R,
    pub window: Window<'a>,
    pub span: Span,
    pub clip: Option<&'a Block>,
    pub tile: &'a mut Tile,
}

impl<R: BitSliced> Job for StepWindow<'_, R> {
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
    /// The cells of a tile that come from the half of the window on this side: a third of them.
    #[inline(always)]
    fn third(self) -> [u64; 6] {
        const ALL: u64 = Tile::ROW;
        [[ALL, ALL, 0, 0, 0, 0], [0, 0, 0, 0, ALL, ALL], [0xffff; 6], [0xffff << 32; 6]][self as usize]
    }
}

pub(super) struct StepSide<'a> {
    pub programs: &'a [Program; 2],
    pub window: Window<'a>,
    pub span: Span,
    pub side: Side,
    pub tile: &'a mut Tile,
}

impl Job for StepSide<'_> {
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
        // Outside the side's third, anything will do.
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

/// The centre of a window through a span.
pub(crate) struct Trace {
    /// The cells that live at its start.
    pub now: Tile,
    /// The cells that live at any time in it.
    pub ever: Tile,
}

pub(super) struct TraceWindow<'a, R> {
    pub rule: &'a R,
    pub window: Window<'a>,
    pub span: Span,
}

impl<R: BitSliced> Job for TraceWindow<'_, R> {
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

pub(super) struct Plain<F>(pub F);

impl<T, F: FnOnce() -> T> Job for Plain<F> {
    type Output = T;

    #[inline(always)]
    fn run<V: Vector, const GROUPS: usize, const HALF: usize>(self) -> T {
        self.0()
    }
}
