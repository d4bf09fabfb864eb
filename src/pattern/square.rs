//! The universe as a quadtree in which equal squares are stored once.
//! ~~~text
//! +----+----+    A square of level k is 2^k cells wide and has four children
//! | nw | ne |    of level k-1. Level 5 is a leaf: a 32x32 bitmap.
//! +----+----+
//! | sw | se |    Invariant: within one store, squares of one level hold the
//! +----+----+    same cells exactly when their ids are equal.
//! ~~~
//! A root is centred on the lattice point just above and left of the cell (0, 1), as in a
//! macrocell file. *Lattice coordinates* count from there: they are (x, y - 1).
//!
//! Levels and leaves are measured in bits. With more than two states, a cell is a square of bits: see [`Scale`].

use crate::geometry::Point;
use crate::kernel::Scale;
use crate::kernel::bits::{Leaf, SALTS, fold_product};
use bytemuck::{Pod, Zeroable};
use num_bigint::BigInt;

/// The cell that is (0, 0) in lattice coordinates.
pub(crate) const LATTICE_ORIGIN: Point = [0, 1];

/// A square in a store. Zero is the empty square of every level; any other id fixes its level.
///
/// ~~~text
///  31   30                              0
/// +----+---------------------------------+    Leaves and nodes are in separate
/// |leaf| index among the leaves or nodes |    lists, and the top bit says which.
/// +----+---------------------------------+
/// ~~~
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Pod, Zeroable)]
#[repr(transparent)]
pub(crate) struct Id(pub u32);

impl Id {
    pub const EMPTY: Self = Self(0);
    const LEAF: u32 = 1 << 31;
    /// The most leaves, and the most nodes, that one store can hold. The margin leaves room for the few states that
    /// HashLife adds to an id without overflow.
    pub const LIMIT: usize = Self::LEAF as usize - 64;

    pub fn leaf(index: usize) -> Self {
        Self(index as u32 | Self::LEAF)
    }

    pub fn node(index: usize) -> Self {
        Self(index as u32)
    }

    pub fn is_empty(self) -> bool {
        self == Self::EMPTY
    }

    pub fn is_leaf(self) -> bool {
        self.0 & Self::LEAF != 0
    }

    pub fn index(self) -> usize {
        (self.0 & !Self::LEAF) as usize
    }
}

/// Four squares that make one: north-west, north-east, south-west, south-east.
pub(crate) type Quad = [Id; 4];
pub(crate) const EMPTY_QUAD: Quad = [Id::EMPTY; 4];

#[inline(always)]
pub(crate) fn hash_quad(quad: Quad) -> u64 {
    let [north, south]: [u64; 2] = bytemuck::cast(quad);
    fold_product(north ^ SALTS[0], south ^ SALTS[1]).wrapping_mul(SALTS[2])
}

/// The size of a square: level 6 is 64 cells wide.
pub(crate) type Level = u32;
pub(crate) const LEAF_LEVEL: Level = 5;

/// Returns the offset of a lattice coordinate within its leaf: its lowest five bits in two's complement.
pub(super) fn within_leaf(coordinate: &BigInt) -> u32 {
    (0..LEAF_LEVEL).map(|bit| u32::from(coordinate.bit(bit.into())) << bit).sum()
}

/// The top square of a quadtree, with its level, which is at least 6.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Root {
    pub id: Id,
    pub level: Level,
}

impl Root {
    pub const EMPTY: Self = Self { id: Id::EMPTY, level: LEAF_LEVEL + 1 };
}

/// The 4x4 grandchildren of a square, by row and column.
///
/// ~~~text
/// a a . .     . b b .            . . . .     Any 2x2 of them make a half-size
/// a a . .     . b b .    ...     . . . .     square. There are nine, which overlap:
/// . . . .     . . . .            . . i i     the four children, the four between
/// . . . .     . . . .            . . i i     those, and the centre.
/// ~~~
#[derive(Clone, Copy)]
pub(crate) struct Sixteen(pub [[Id; 4]; 4]);

impl Sixteen {
    /// Arranges the children of four squares into rows and columns.
    #[inline(always)]
    pub fn of([a, b, c, d]: [Quad; 4]) -> Self {
        Self([[a[0], a[1], b[0], b[1]], [a[2], a[3], b[2], b[3]], [c[0], c[1], d[0], d[1]], [c[2], c[3], d[2], d[3]]])
    }

    /// The half-size square whose north-west child is at `column` and `row`, each from 0 to 2.
    #[inline(always)]
    pub fn quad(&self, column: usize, row: usize) -> Quad {
        let [north, south] = [self.0[row], self.0[row + 1]];
        [north[column], north[column + 1], south[column], south[column + 1]]
    }

    /// The nine overlapping half-size squares, row by row.
    #[inline(always)]
    pub fn nine(&self) -> [Quad; 9] {
        let q = |column, row| self.quad(column, row);
        [q(0, 0), q(1, 0), q(2, 0), q(0, 1), q(1, 1), q(2, 1), q(0, 2), q(1, 2), q(2, 2)]
    }

    /// Returns whether the twelve outer grandchildren are all empty.
    pub fn has_empty_rim(&self) -> bool {
        let [top, upper, lower, bottom] = self.0;
        [top, bottom, [upper[0], upper[3], lower[0], lower[3]]] == [EMPTY_QUAD; 3]
    }
}

/// Returns the four overlapping 2x2 groups in a 3x3 group.
#[inline(always)]
pub(crate) fn four_of_nine<T: Copy>(nine: &[T; 9]) -> [[T; 4]; 4] {
    let group = |at: usize| [nine[at], nine[at + 1], nine[at + 3], nine[at + 4]];
    [group(0), group(1), group(3), group(4)]
}

/// A store that squares can be read from. The empty id has empty children and empty cells.
pub(crate) trait Squares {
    fn children(&self, node: Id) -> Quad;
    fn cells(&self, leaf: Id) -> &Leaf;
    fn scale(&self) -> Scale;

    #[inline(always)]
    fn sixteen(&self, quad: Quad) -> Sixteen {
        Sixteen::of([self.children(quad[0]), self.children(quad[1]), self.children(quad[2]), self.children(quad[3])])
    }

    #[inline(always)]
    fn leaves(&self, quad: Quad) -> [&Leaf; 4] {
        [self.cells(quad[0]), self.cells(quad[1]), self.cells(quad[2]), self.cells(quad[3])]
    }
}

/// A store that interns squares (hash-consing): adding a square that it already has returns the existing id.
pub(crate) trait Intern: Squares {
    /// The error for when the store cannot take another square.
    type Full;

    fn leaf(&mut self, cells: &Leaf) -> Result<Id, Self::Full>;
    fn node(&mut self, children: Quad) -> Result<Id, Self::Full>;

    fn all_leaves(&mut self, leaves: &[Leaf]) -> Result<Vec<Id>, Self::Full> {
        leaves.iter().map(|leaf| self.leaf(leaf)).collect()
    }

    /// Returns the half-size square in the middle of the square of `level` whose children are `quad`.
    fn centre(&mut self, quad: Quad, level: Level) -> Result<Id, Self::Full> {
        if level == LEAF_LEVEL + 1 {
            self.leaf(&Leaf::within(self.leaves(quad), 16, 16))
        } else {
            self.node(self.sixteen(quad).quad(1, 1))
        }
    }

    /// Adds empty borders around a root until it has at least `level`, and returns the new root.
    fn padded(&mut self, mut root: Root, level: Level) -> Result<Root, Self::Full> {
        while root.level < level {
            let mut children = self.children(root.id);
            for (corner, child) in children.iter_mut().enumerate() {
                let mut quad = EMPTY_QUAD;
                quad[3 - corner] = *child;
                *child = self.node(quad)?;
            }
            root = Root { id: self.node(children)?, level: root.level + 1 };
        }
        Ok(root)
    }

    /// Strips empty borders, and returns the smallest root that holds the same cells.
    fn shrunk(&mut self, mut root: Root) -> Result<Root, Self::Full> {
        while root.level > LEAF_LEVEL + 1 && self.sixteen(self.children(root.id)).has_empty_rim() {
            root = Root { id: self.centre(self.children(root.id), root.level)?, level: root.level - 1 };
        }
        Ok(root)
    }
}
