//! A fast path for small patterns near the origin, which handles them as plain lists of leaves.
//!
//! A script that places two objects a million ways makes millions of such patterns. The big integers and hash
//! tables of the general tree code would take ten times as long as the work on the cells.

use super::assemble::leaf_area;
use super::overlay::Overlay;
use super::square::{EMPTY_QUAD, Id, LEAF_LEVEL, Level, Quad, Root, Squares};
use super::tree::Tree;
use crate::geometry::{Area, Point, plus};
use crate::kernel::Scale;
use crate::kernel::bits::Leaf;

/// The most leaves on the fast path: room for a handful of objects. Lists are searched linearly, so longer ones would
/// be slower than a tree.
const MAX_LEAVES: usize = 16;
/// The highest root level on the fast path. Together with [`MAX_LEAVES`], this bounds the list of nodes.
const MAX_ROOT_LEVEL: Level = 16;

/// The non-empty leaves of a small tree, each with its column and row.
pub(crate) struct FewLeaves<'a> {
    tree: &'a Tree,
    leaves: [(Point, Id); MAX_LEAVES],
    len: usize,
}

impl<'a> FewLeaves<'a> {
    /// Lists the leaves of a tree. Returns `None` if it has too many, or reaches too far from the origin.
    #[inline]
    pub fn of(tree: &'a Tree) -> Option<Self> {
        let Root { id, level } = tree.root;
        let mut few = Self { tree, leaves: Default::default(), len: 0 };
        (level <= MAX_ROOT_LEVEL && few.add_children(id, level, [-1, -1])).then_some(few)
    }

    /// Adds the leaves under `parent`, and returns whether all fitted. `first` is the position of its north-west child
    /// among the squares of that child's level.
    fn add_children(&mut self, parent: Id, level: Level, first: Point) -> bool {
        for (corner, child) in (0..).zip(self.tree.children(parent)).filter(|(_, child)| !child.is_empty()) {
            let place = plus(first, [corner % 2, corner / 2]);
            if level > LEAF_LEVEL + 1 {
                if !self.add_children(child, level - 1, place.map(|at| 2 * at)) {
                    return false;
                }
            } else if self.len == MAX_LEAVES {
                return false;
            } else {
                self.leaves[self.len] = (place, child);
                self.len += 1;
            }
        }
        true
    }

    pub fn iter(&self) -> impl Iterator<Item = (Point, &'a Leaf)> {
        self.leaves[..self.len].iter().map(|&(place, id)| (place, self.tree.cells(id)))
    }

    pub fn population(&self) -> u32 {
        self.iter().map(|(_, leaf)| leaf.population(self.tree.scale)).sum()
    }

    /// The smallest area that holds the live cells, if there are any.
    pub fn bounds(&self) -> Option<Area> {
        let scale = self.tree.scale;
        let around = |(place, leaf): (Point, &Leaf)| {
            Area::around_shadows(leaf.shadows().map(u64::from)).reduced(scale.0).moved(leaf_area(place, scale).start)
        };
        self.iter().map(around).reduce(Area::union)
    }

    pub fn shifted(&self, by: [i16; 2]) -> Tree {
        let by = by.map(|cells| i64::from(cells) << self.tree.scale.0);
        let mut moved = SmallTreeBuilder::default();
        for (place, leaf) in self.iter() {
            moved.paint(plus(place.map(|at| at * Leaf::SIDE), by), (0..32).map(|y| leaf.row(y).into()));
        }
        moved.into_tree(self.tree.scale)
    }

    /// Overlays two trees, which must have the same scale.
    pub fn combined(&self, other: &Self, overlay: Overlay) -> Tree {
        let scale = self.tree.scale;
        let mut both = SmallTreeBuilder::default();
        for (place, ours) in self.iter() {
            both.0.push((place, overlay.leaf(scale, ours, other.at(place).unwrap_or(&Leaf::EMPTY))));
        }
        for (place, theirs) in other.iter().filter(|&(place, _)| self.at(place).is_none()) {
            both.0.push((place, overlay.leaf(scale, &Leaf::EMPTY, theirs)));
        }
        both.0.retain(|(_, leaf)| !leaf.is_empty());
        both.into_tree(scale)
    }

    fn at(&self, place: Point) -> Option<&Leaf> {
        self.iter().find_map(|(its_place, leaf)| (its_place == place).then_some(leaf))
    }
}

/// A builder for a small tree: a list of non-empty leaves, each with its column and row.
#[derive(Default)]
pub(crate) struct SmallTreeBuilder(Vec<(Point, Leaf)>);

impl SmallTreeBuilder {
    /// Adds rows of bits, whose top-left bit is at `corner` in lattice coordinates.
    #[inline]
    pub fn paint(&mut self, [left, top]: Point, rows: impl Iterator<Item = u64>) {
        for (y, row) in (top..).zip(rows).filter(|&(_, row)| row != 0) {
            let in_leaves = u128::from(row) << left.rem_euclid(Leaf::SIDE);
            for east in 0..3 {
                let bits = (in_leaves >> (Leaf::SIDE * east)) as u32;
                if bits != 0 {
                    let leaf = self.at([(left >> LEAF_LEVEL) + east, y >> LEAF_LEVEL]);
                    *leaf.row_mut(y.rem_euclid(Leaf::SIDE) as usize) |= bits;
                }
            }
        }
    }

    /// Returns the leaf at `place`, adding an empty one if there is none.
    #[inline]
    fn at(&mut self, place: Point) -> &mut Leaf {
        let index = self.0.iter().rposition(|(its_place, _)| *its_place == place).unwrap_or_else(|| {
            self.0.push((place, Leaf::EMPTY));
            self.0.len() - 1
        });
        &mut self.0[index].1
    }

    pub fn into_tree(mut self, scale: Scale) -> Tree {
        // Column -1 is as near the origin as column 0.
        let furthest = self.0.iter().flat_map(|(place, _)| place.map(|at| at.max(!at))).max().unwrap_or(0);
        let doublings = i64::BITS - furthest.leading_zeros();
        for (place, _) in &mut self.0 {
            *place = place.map(|at| at + (1 << doublings));
        }
        let level = LEAF_LEVEL + 1 + doublings;
        let mut tree = Tree::with_room(scale, self.0.len(), 1 + self.0.len() * doublings as usize);
        tree.root = Root { id: join(&mut self.0, level, &mut tree), level };
        tree
    }
}

/// Adds to `tree` the square of `level` that holds `leaves`, and returns its id. The leaves' positions count from the
/// root's corner.
fn join(leaves: &mut [(Point, Leaf)], level: Level, tree: &mut Tree) -> Id {
    if level == LEAF_LEVEL {
        return Id::leaf(find_or_push(&mut tree.leaves, &leaves[0].1, Leaf::eq));
    }
    let corner_of = |([x, y], _): &(Point, Leaf)| {
        let bit = level - 1 - LEAF_LEVEL;
        ((x >> bit & 1) + 2 * (y >> bit & 1)) as usize
    };
    leaves.sort_unstable_by_key(corner_of);
    let mut children = EMPTY_QUAD;
    for within in leaves.chunk_by_mut(|a, b| corner_of(a) == corner_of(b)) {
        let corner = corner_of(&within[0]);
        children[corner] = join(within, level - 1, tree);
    }
    // Comparing quads as one integer avoids a call to `memcmp`.
    let is_same = |a: &Quad, b: &Quad| bytemuck::cast::<_, u128>(*a) == bytemuck::cast(*b);
    Id::node(find_or_push(&mut tree.nodes, &children, is_same))
}

/// Returns the index of `square` in `list`, appending it if it is not there.
fn find_or_push<T: Copy>(list: &mut Vec<T>, square: &T, is_same: impl Fn(&T, &T) -> bool) -> usize {
    list.iter().position(|known| is_same(known, square)).unwrap_or_else(|| {
        list.push(*square);
        list.len() - 1
    })
}
