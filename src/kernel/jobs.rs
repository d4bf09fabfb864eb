//! What the engines ask of the kernel: gather a block, step it, and cut out the part still valid.
#![allow(clippy::needless_range_loop)]

use super::Span;
use super::bits::{Block, Leaf, Tile};
use super::logic::Program;
use super::step::{Job, Registers, Vector};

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
    pub tiles: [&'a Tile; 4],
    pub in_north_west: bool,
}

impl Window<'_> {
    #[inline(always)]
    fn gather(self) -> Block {
        if self.in_north_west { self.block_from::<0>() } else { self.block_from::<4>() }
    }

    /// The block that starts `SKIP` times eight cells into the square, on both axes.
    #[inline(always)]
    fn block_from<const SKIP: usize>(self) -> Block {
        let mut block = Block::default();
        for k in 0..8 {
            let (mut west, mut east) = ([0; 8], [0; 8]);
            for lane in 0..8 {
                let (half, band) = ((lane + SKIP) / 6 * 2, (lane + SKIP) % 6);
                (west[lane], east[lane]) = (self.tiles[half].0[k][band], self.tiles[half + 1].0[k][band]);
            }
            for lane in 0..8 {
                block[k][lane] = west[lane] >> (8 * SKIP) | east[lane] << (48 - 8 * SKIP);
            }
        }
        block
    }
}

#[inline(always)]
fn centre_tile(block: &Block) -> Tile {
    let mut tile = Tile::EMPTY;
    for k in 0..8 {
        for lane in 0..6 {
            tile.0[k][lane] = block[k][lane + 1] >> 8 & Tile::ROW;
        }
    }
    tile
}

pub(super) struct StepLeaves<'a> {
    pub programs: &'a [Program; 2],
    pub quad: [&'a Leaf; 4],
    pub span: Span,
}

impl Job for StepLeaves<'_> {
    type Output = Leaf;

    #[inline(always)]
    fn run<V: Vector, const GROUPS: usize>(self) -> Leaf {
        centre_leaf(&Registers::<V, GROUPS>::load(&block_of(self.quad)).run(self.programs, self.span, None).store())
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
    fn run<V: Vector, const GROUPS: usize>(self) -> Block {
        Registers::<V, GROUPS>::load(self.block).run(self.programs, self.span, None).store()
    }
}

pub(super) struct StepWindow<'a> {
    pub programs: &'a [Program; 2],
    pub window: Window<'a>,
    pub span: Span,
    pub clip: Option<&'a Block>,
    pub tile: &'a mut Tile,
}

impl Job for StepWindow<'_> {
    type Output = [u64; 6];

    #[inline(always)]
    fn run<V: Vector, const GROUPS: usize>(self) -> [u64; 6] {
        let block =
            Registers::<V, GROUPS>::load(&self.window.gather()).run(self.programs, self.span, self.clip).store();
        let tile = centre_tile(&block);
        let difference = tile.difference(self.tile);
        *self.tile = tile;
        difference
    }
}

pub(super) struct TraceWindow<'a> {
    pub programs: &'a [Program; 2],
    pub window: Window<'a>,
    pub span: Span,
}

impl Job for TraceWindow<'_> {
    type Output = [Tile; 2];

    #[inline(always)]
    fn run<V: Vector, const GROUPS: usize>(self) -> [Tile; 2] {
        let start = self.window.gather();
        let (mut registers, mut union) = (Registers::<V, GROUPS>::load(&start), start);
        for generation in 0..self.span.generations {
            let from_odd = self.span.from_odd != (generation % 2 == 1);
            registers = registers.run(self.programs, Span { generations: 1, from_odd }, None);
            let block = registers.store();
            for (all, row) in union.as_flattened_mut().iter_mut().zip(block.as_flattened()) {
                *all |= row;
            }
        }
        [centre_tile(&start), centre_tile(&union)]
    }
}

pub(super) struct Plain<F>(pub F);

impl<T, F: FnOnce() -> T> Job for Plain<F> {
    type Output = T;

    #[inline(always)]
    fn run<V: Vector, const GROUPS: usize>(self) -> T {
        self.0()
    }
}
