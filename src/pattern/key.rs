//! Keys: byte strings that are equal exactly when two patterns have the same shape. A key holds all the cells, so unlike
//! a hash it cannot make two shapes seem alike.
//!
//! ~~~text
//! up to 64x64, two states   | flags | width | height | each row, in as many bytes as the width needs |
//! any other                 | flags | level of the root | count of leaves | the leaves | the nodes |
//! ~~~

use super::assemble::leaf_area;
use super::patchwork::FewLeaves;
use super::tree::Tree;
use super::value::Pattern;
use crate::allowance::Allowance;
use crate::error::Result;
use crate::geometry::{Orientation, minus};
use crate::kernel::Scale;
use crate::kernel::bits::{Leaf, set_bits};

/// The flag of a key that holds a tree.
const IS_TREE: u8 = 1;
/// The flag of a tree with states above 1.
const HAS_STATES: u8 = 2;
const BACKGROUND_IS_ALIVE: u8 = 4;
/// The flag of cells whose triangles point the other way than at the place where the key has them.
const IS_UPSIDE_DOWN: u8 = 8;

impl Pattern {
    /// Returns bytes that two patterns share exactly if they have the same cells, marks included, wherever they lie.
    /// The key ignores the rule and the generation, except that it records whether the background is alive (under B0) and
    /// which way the cells point (under a triangular rule).
    /// The bytes may change between releases, so do not save them.
    ///
    /// ```
    /// let glider: life::Pattern = "bo$2bo$3o!".parse()?;
    /// assert_eq!(glider.key()?, glider.advanced(400u32)?.key()?);
    /// assert_ne!(glider.key()?, glider.advanced(2u32)?.key()?);
    /// assert_eq!(glider.symmetric_key()?, glider.advanced(2u32)?.symmetric_key()?);
    /// # Ok::<(), life::Error>(())
    /// ```
    pub fn key(&self) -> Result<Vec<u8>> {
        self.least_key(&[Orientation::SAME], &Allowance::default)
    }

    /// Returns a [`key`](Self::key) that also ignores the rotations and reflections that are
    /// [symmetries](crate::Rule::symmetries) of the pattern's rule. Among triangles, those are only the ones that keep
    /// each pointing up or down.
    pub fn symmetric_key(&self) -> Result<Vec<u8>> {
        self.least_key(&self.rule().symmetries(), &Allowance::default)
    }

    /// Returns the least of the keys that the pattern has in the orientations `turns`. A small pattern needs no
    /// `allowance`, so that is made only on demand.
    pub(crate) fn least_key(&self, turns: &[Orientation], allowance: &dyn Fn() -> Allowance) -> Result<Vec<u8>> {
        let background = BACKGROUND_IS_ALIVE * u8::from(self.background_is_alive());
        let bitmap = Bitmap::of(&self.tree).filter(|_| !self.rule().is_triangular());
        let mut least: Option<Vec<u8>> = None;
        for &turn in turns {
            let key = match &bitmap {
                Some(bitmap) if turn == Orientation::SAME => bitmap.key(background),
                Some(bitmap) if turn.sixths == 0 => bitmap.turned(turn).key(background),
                _ => self.key_by_tree(turn, background, &allowance())?,
            };
            if least.as_ref().is_none_or(|least| key < *least) {
                least = Some(key);
            }
        }
        Ok(least.expect("every rule has at least one symmetry"))
    }

    /// Returns the key of a pattern of any size, in one orientation.
    fn key_by_tree(&self, turn: Orientation, flags: u8, allowance: &Allowance) -> Result<Vec<u8>> {
        let origin = &Default::default();
        let flags = flags | (IS_UPSIDE_DOWN * u8::from(self.placing_changes_triangles(turn, origin)?));
        let near = self.without_grid().counting_marks().placed(turn, origin, allowance)?;
        let tree = near.tree_for_any_rule(allowance)?;
        if let Some(bitmap) = Bitmap::of(&tree) {
            return Ok(bitmap.key(flags));
        }
        allowance.check_memory(3 * tree.bytes())?;
        // A copy lists its squares in the order of a walk from the root, however the original was built.
        let tree = Tree::copied(&*tree, tree.root);
        let flags = flags | IS_TREE | (HAS_STATES * u8::from(tree.scale != Scale::BIT));
        let (level, leaves) = (tree.root.level.to_le_bytes(), (tree.leaves.len() as u64).to_le_bytes());
        Ok([&[flags], &level[..], &leaves, bytemuck::cast_slice(&tree.leaves), bytemuck::cast_slice(&tree.nodes)]
            .concat())
    }
}

/// The cells of a small two-state pattern, with the top-left corner of their bounding box as bit 0 of the first row.
struct Bitmap {
    /// The width and the height.
    size: [usize; 2],
    rows: [u64; 64],
}

impl Bitmap {
    /// Returns `None` unless the tree has two states, lies near the origin and fits 64x64 cells.
    fn of(tree: &Tree) -> Option<Self> {
        let leaves = FewLeaves::of(tree).filter(|_| tree.scale == Scale::BIT)?;
        let Some(bounds) = leaves.bounds() else {
            return Some(Self { size: [0, 0], rows: [0; 64] });
        };
        let size = Some(bounds.size().map(|side| side as usize)).filter(|size| size.iter().all(|&side| side <= 64))?;
        let mut rows = [0; 64];
        for (place, leaf) in leaves.iter() {
            let [left, top] = minus(leaf_area(place, Scale::BIT).start, bounds.start);
            for y in top.max(0)..(top + Leaf::SIDE).min(size[1] as i64) {
                let row = u64::from(leaf.row((y - top) as usize));
                rows[y as usize] |= if left < 0 { row >> -left } else { row << left };
            }
        }
        Some(Self { size, rows })
    }

    /// Returns the cells after a rotation or reflection of the square.
    fn turned(&self, turn: Orientation) -> Self {
        let Self { size: [mut width, mut height], mut rows } = *self;
        if turn.swap {
            rows = [0; 64];
            for (y, &row) in self.rows[..height].iter().enumerate() {
                set_bits(row).for_each(|x| rows[x as usize] |= 1 << y);
            }
            (width, height) = (height, width);
        }
        if turn.negate[0] {
            rows[..height].iter_mut().for_each(|row| *row = row.reverse_bits() >> (64 - width));
        }
        if turn.negate[1] {
            rows[..height].reverse();
        }
        Self { size: [width, height], rows }
    }

    fn key(&self, flags: u8) -> Vec<u8> {
        let [width, height] = self.size;
        let mut key = Vec::with_capacity(3 + height * width.div_ceil(8));
        key.extend([flags, width as u8, height as u8]);
        for row in &self.rows[..height] {
            key.extend(row.to_le_bytes().into_iter().take(width.div_ceil(8)));
        }
        key
    }
}
