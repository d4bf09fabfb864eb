//! Moving, turning, cropping and combining trees, in time proportional to the number of distinct squares.

use super::assemble::Mosaic;
use super::measure::{bounding_box, population, root_corner};
use super::overlay::Overlay;
use super::patchwork::FewLeaves;
use super::square::{EMPTY_QUAD, Id, Intern, LATTICE_ORIGIN, LEAF_LEVEL, Level, Quad, Root, Squares, within_leaf};
use super::tree::{Builder, Tree};
use crate::allowance::Allowance;
use crate::collections::{Container, Map};
use crate::error::{Error, Result};
use crate::geometry::{Orientation, Rect};
use crate::kernel::Scale;
use crate::kernel::bits::{Leaf, low_bits};
use crate::platform::stack::deeper;
use num_bigint::BigInt;
use std::hash::Hash;

/// A recursive description of a new tree, from which a [`Rebuilder`] builds it.
pub(super) trait Transform {
    /// Identifies a square of the new tree. Results are cached by key, so a key must determine its level.
    type Key: Copy + Eq + Hash;
    /// Returns the scale of the new tree.
    fn scale(&self) -> Scale;
    fn is_empty(&self, key: Self::Key) -> bool;
    fn leaf(&self, key: Self::Key) -> Leaf;
    /// Returns the keys of the four children of the square `key`, which has `level`.
    fn children(&self, key: Self::Key, level: Level) -> [Self::Key; 4];
}

/// Builds the tree that a transform describes, each distinct square once.
pub(super) struct Rebuilder<R: Transform> {
    transform: R,
    builder: Builder,
    /// The cache of nodes that have been built.
    cache: Map<R::Key, Id>,
}

impl<R: Transform> Rebuilder<R> {
    pub fn new(transform: R, allowance: &Allowance) -> Self {
        Self { builder: Builder::within(allowance, transform.scale()), transform, cache: Map::default() }
    }

    /// Builds the square for `key`, or finds it in the cache, and returns its id.
    fn make(&mut self, key: R::Key, level: Level) -> Result<Id> {
        if self.transform.is_empty(key) {
            return Ok(Id::EMPTY);
        } else if level == LEAF_LEVEL {
            return self.builder.leaf(&self.transform.leaf(key));
        } else if let Some(&id) = self.cache.get(&key) {
            return Ok(id);
        }
        let mut children = EMPTY_QUAD;
        for (child, key) in children.iter_mut().zip(self.transform.children(key, level)) {
            *child = deeper(|| self.make(key, level - 1))?;
        }
        let id = self.builder.node(children)?;
        self.cache.insert(key, id);
        self.builder.check(self.cache.peak_bytes())?;
        Ok(id)
    }

    pub fn make_tree(mut self, key: R::Key, level: Level) -> Result<Tree> {
        let id = self.make(key, level)?;
        self.builder.finish(Root { id, level })
    }
}

/// The transform that moves a tree. Each new square is cut from a 2x2 group of old squares of its own size, at `offset`
/// modulo its side.
struct Shift<'a> {
    tree: &'a Tree,
    offset: [BigInt; 2],
    leaf_offset: [u32; 2],
}

impl Transform for Shift<'_> {
    type Key = Quad;

    fn scale(&self) -> Scale {
        self.tree.scale
    }

    fn is_empty(&self, quad: Quad) -> bool {
        quad == EMPTY_QUAD
    }

    fn leaf(&self, quad: Quad) -> Leaf {
        Leaf::within(quad.map(|leaf| self.tree.cells(leaf)), self.leaf_offset[0], self.leaf_offset[1] as usize)
    }

    fn children(&self, quad: Quad, level: Level) -> [Quad; 4] {
        let [column, row] = [0, 1].map(|axis| usize::from(self.offset[axis].bit((level - 1).into())));
        let sixteen = self.tree.sixteen(quad);
        [0, 1, 2, 3].map(|corner| sixteen.quad(column + corner % 2, row + corner / 2))
    }
}

/// The transform that removes all cells outside a window.
struct Crop<'a> {
    tree: &'a Tree,
    /// The window's left, top, right and bottom bits, counted from the root's corner.
    edges: [BigInt; 4],
}

impl Transform for Crop<'_> {
    /// A square, and which of the window's edges run through it.
    type Key = (Id, [bool; 4]);

    fn scale(&self) -> Scale {
        self.tree.scale
    }

    fn is_empty(&self, key: Self::Key) -> bool {
        key.0.is_empty()
    }

    fn leaf(&self, (id, cuts): Self::Key) -> Leaf {
        let edge = |edge: usize, uncut: u32| i64::from(if cuts[edge] { within_leaf(&self.edges[edge]) } else { uncut });
        let [columns, rows] = [0, 1].map(|axis| (low_bits(edge(axis + 2, 31) + 1) & !low_bits(edge(axis, 0))) as u32);
        Leaf::from_rows(|y| if rows >> y & 1 != 0 { self.tree.cells(id).row(y) & columns } else { 0 })
    }

    fn children(&self, (id, cuts): Self::Key, level: Level) -> [Self::Key; 4] {
        [0, 1, 2, 3].map(|corner| {
            let mut key = (self.tree.children(id)[corner], cuts);
            for edge in (0..4).filter(|&edge| cuts[edge]) {
                let far_half = corner >> (edge % 2) & 1 != 0;
                key.1[edge] = far_half == self.edges[edge].bit((level - 1).into());
                if !key.1[edge] && far_half == (edge >= 2) {
                    key.0 = Id::EMPTY;
                }
            }
            key
        })
    }
}

/// The transform that rotates or reflects each square about its own centre.
struct Turn<'a> {
    tree: &'a Tree,
    orientation: Orientation,
}

impl Transform for Turn<'_> {
    type Key = Id;

    fn scale(&self) -> Scale {
        self.tree.scale
    }

    fn is_empty(&self, id: Id) -> bool {
        id.is_empty()
    }

    fn leaf(&self, id: Id) -> Leaf {
        let Orientation { swap, negate, .. } = self.orientation;
        if self.scale() != Scale::BIT {
            // The bits within a cell must not turn.
            let last = self.scale().leaf_side() - 1;
            let turned = |[x, y]: [usize; 2]| {
                let swapped = if swap { [y, x] } else { [x, y] };
                [0, 1].map(|axis| if negate[axis] { last - swapped[axis] } else { swapped[axis] })
            };
            let cells = self.tree.cells(id).cells(self.scale());
            return Leaf::from_cells(self.scale(), cells.map(|(cell, state)| (turned(cell), state)));
        }
        let leaf = if swap { self.tree.cells(id).transposed() } else { *self.tree.cells(id) };
        let row = |y: usize| leaf.row(if negate[1] { 31 - y } else { y });
        Leaf::from_rows(|y| if negate[0] { row(y).reverse_bits() } else { row(y) })
    }

    fn children(&self, id: Id, _: Level) -> Quad {
        let mut turned = EMPTY_QUAD;
        for (corner, child) in (0..).zip(self.tree.children(id)) {
            let [x, y] = self.orientation.apply([corner % 2 * 2 - 1, corner / 2 * 2 - 1]);
            turned[usize::from(x > 0) + 2 * usize::from(y > 0)] = child;
        }
        turned
    }
}

impl Tree {
    pub fn shifted(&self, by: &[BigInt; 2], allowance: &Allowance) -> Result<Self> {
        if let ([Ok(dx), Ok(dy)], Some(few)) = (by.each_ref().map(i16::try_from), FewLeaves::of(self)) {
            return Ok(few.shifted([dx, dy]));
        }
        let level = self.root.level;
        // The moved root straddles four aligned squares of its own size.
        let corner = [0, 1].map(|axis| root_corner(level, axis) - LATTICE_ORIGIN[axis] + (&by[axis] << self.scale.0));
        let offset = [0, 1].map(|axis| -&corner[axis]);
        let mut rebuilder =
            Rebuilder::new(Shift { tree: self, leaf_offset: offset.each_ref().map(within_leaf), offset }, allowance);
        let mut mosaic = Mosaic::default();
        for place in 0..4 {
            let mut quad = EMPTY_QUAD;
            quad[3 - place] = self.root.id;
            mosaic.place([place as i64 % 2, place as i64 / 2], rebuilder.make(quad, level)?);
        }
        mosaic.into_tree(rebuilder.builder, level, corner.map(|at| (at - 1) >> level))
    }

    pub fn cropped(&self, window: &Rect, allowance: &Allowance) -> Result<Self> {
        let Root { id, level } = self.root;
        let last: BigInt = (BigInt::from(1) << level) - 1;
        let first_bit = |cell: &BigInt, axis: usize| (cell - root_corner(level - self.scale.0, axis)) << self.scale.0;
        let [left, top] = [0, 1].map(|axis| first_bit(&window.min[axis], axis).max(BigInt::ZERO));
        let [right, bottom] =
            [0, 1].map(|axis| (first_bit(&window.max[axis], axis) + (self.scale.side() - 1)).min(last.clone()));
        let id = if left > right || top > bottom { Id::EMPTY } else { id };
        Rebuilder::new(Crop { tree: self, edges: [left, top, right, bottom] }, allowance)
            .make_tree((id, [true; 4]), level)
    }

    /// Returns the tree rotated or reflected. The position of the result is unspecified.
    pub fn turned(&self, orientation: Orientation, allowance: &Allowance) -> Result<Self> {
        if orientation.sixths > 0 {
            return self.turned_cell_by_cell(orientation, allowance);
        }
        Rebuilder::new(Turn { tree: self, orientation }, allowance).make_tree(self.root.id, self.root.level)
    }

    /// Applies an orientation that includes sixths of a turn. Those map no square to a square, so the cells are moved
    /// one by one.
    fn turned_cell_by_cell(&self, orientation: Orientation, allowance: &Allowance) -> Result<Self> {
        /// The most cells that are turned. Listing this many takes a few seconds.
        const MAX_CELLS: u32 = 1 << 26;
        /// The longest side, so that the sum of two coordinates stays within the limit for listed cells.
        const MAX_SIDE: u64 = 1 << 60;
        let Some(bounds) = bounding_box(self, self.root) else {
            return Ok(self.clone());
        };
        if population(self, self.root) > MAX_CELLS.into() || bounds.width().max(bounds.height()) > MAX_SIDE.into() {
            return Err(Error::TooLarge("a turn on hexagons takes at most 2^26 cells, at most 2^60 apart".into()));
        }
        let mut cells = Vec::new();
        self.shifted(&bounds.min.map(|at| -at), allowance)?.for_each_run(|[x, y], length, state| {
            cells.extend((x..x + length).map(|x| (orientation.apply([x, y]), state)));
            allowance.check_memory(cells.peak_bytes())
        })?;
        Self::from_states(self.scale, cells, allowance)
    }

    /// Overlays another tree of the same scale.
    pub fn combined(&self, other: &Self, overlay: Overlay, allowance: &Allowance) -> Result<Self> {
        if let (Some(ours), Some(theirs)) = (FewLeaves::of(self), FewLeaves::of(other)) {
            return Ok(ours.combined(&theirs, overlay));
        }
        let level = self.root.level.max(other.root.level);
        let mut both = Builder::within(allowance, self.scale);
        let mut add = |tree: &Self| tree.add_to(&mut both).and_then(|root| both.padded(root, level));
        let roots = [add(self)?.id, add(other)?.id];
        let mut known = Map::default();
        let check = |both: &Builder, known: &Map<_, _>| both.check(known.peak_bytes());
        let id = overlay.squares(&mut both, roots, &mut known, &check)?;
        let root = both.shrunk(Root { id, level })?;
        // The copy, which leaves out the squares that only the inputs have, is no larger than their store.
        drop(known);
        both.check(both.bytes())?;
        Ok(Self::copied(&both, root))
    }
}
