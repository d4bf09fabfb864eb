//! The cells that are not empty at some time in a span. They all get state 1.

use super::topic::Topic;
use crate::allowance::Allowance;
use crate::collections::Map;
use crate::engine::stepper::Stepper;
use crate::error::Result;
use crate::geometry::{Point, plus};
use crate::kernel::Scale;
use crate::kernel::bits::{Leaf, set_bits};
use crate::pattern::scatter::Scatter;
use crate::pattern::square::{Id, Intern, Level, Root, Squares};
use crate::pattern::tree::{Builder, Tree};
use crate::platform::stack::deeper;

#[derive(Default)]
pub(crate) struct Envelope {
    /// By two squares, the lower id first.
    unions: Map<[Id; 2], Id>,
}

impl Envelope {
    fn union(&mut self, store: &mut Builder, [a, b]: [Id; 2], allowance: &Allowance) -> Result<Id> {
        let pair = [a.min(b), a.max(b)];
        if pair[0].is_empty() || a == b {
            return Ok(pair[1]);
        } else if a.is_leaf() {
            return store.leaf(&store.cells(a).merged(store.cells(b), |a, b| a | b));
        } else if let Some(&union) = self.unions.get(&pair) {
            return Ok(union);
        }
        allowance.step()?;
        allowance.check_memory(store.bytes() + self.bytes() as u64)?;
        let mut children = store.children(a);
        for (child, other) in children.iter_mut().zip(store.children(b)) {
            *child = deeper(|| self.union(store, [*child, other], allowance))?;
        }
        let union = store.node(children)?;
        self.unions.insert(pair, union);
        Ok(union)
    }
}

impl Topic for Envelope {
    type Record = Id;
    /// The union of each of the stepper's bitmaps, by its corner.
    type Notes = Map<Point, Vec<u64>>;
    type Account = Tree;

    fn of_frames(&mut self, store: &mut Builder, frames: &[Leaf]) -> Result<Id> {
        let scale = store.scale();
        let all = frames[1..].iter().fold(Leaf::EMPTY, |all, frame| all.merged(frame, |a, b| a | b));
        // State 1 is the first bit of a cell's first row.
        let first_row = |y: usize| all.occupied(scale, y >> scale.0) as u32;
        store.leaf(&Leaf::from_rows(|y| if y % scale.side() == 0 { first_row(y) } else { 0 }))
    }

    fn beside(&mut self, store: &mut Builder, quarters: [Id; 4], _: &Allowance) -> Result<Id> {
        store.node(quarters)
    }

    fn then(&mut self, store: &mut Builder, halves: [Id; 2], allowance: &Allowance) -> Result<Id> {
        self.union(store, halves, allowance)
    }

    fn account(&mut self, store: &mut Builder, id: Id, level: Level, _: u32) -> Result<Tree> {
        let root = store.shrunk(Root { id, level })?;
        Ok(Tree::copied(store, root))
    }

    fn bytes(&self) -> usize {
        // While a map grows, it holds its old table beside one of twice the size.
        3 * self.unions.allocation_size()
    }

    fn forget(&mut self) {
        *self = Self::default();
    }

    fn note(notes: &mut Self::Notes, stepper: &mut dyn Stepper) -> Result<usize> {
        /// The rows of a tile, and an entry in a map that may be half empty.
        const BYTES_PER_BITMAP: usize = 512;
        stepper.for_each_bitmap(&mut |corner, bitmap| {
            let union = notes.entry(corner).or_insert_with(|| vec![0; bitmap.len()]);
            union.iter_mut().zip(bitmap).for_each(|(row, more)| *row |= more);
        })?;
        Ok(notes.len() * BYTES_PER_BITMAP)
    }

    fn account_of_notes(&self, notes: Self::Notes, _: u64, scale: Scale, allowance: &Allowance) -> Result<Tree> {
        let mut cells = Scatter::within(allowance);
        for (corner, bitmap) in notes {
            for y in 0..bitmap.len() >> scale.0 {
                for bit in set_bits(scale.occupied(|y| bitmap[y], y)) {
                    cells.add(plus(corner, [bit >> scale.0, y as i64]))?;
                }
            }
        }
        let tree = cells.finish()?;
        if scale == Scale::BIT { Ok(tree) } else { tree.mapped(scale, |_| 1, allowance) }
    }
}
