//! Records the *envelope* of a span: the cells that are non-empty in any of its generations. They all get state 1.

use super::recorder::Recorder;
use crate::allowance::Allowance;
use crate::collections::{Container, Map};
use crate::engine::stepper::Stepper;
use crate::error::{Result, Stop};
use crate::geometry::{Point, plus};
use crate::kernel::Scale;
use crate::kernel::bits::{Leaf, set_bits};
use crate::memory::Capped;
use crate::pattern::overlay::Overlay;
use crate::pattern::scatter::UnorderedBuilder;
use crate::pattern::square::{Id, Intern, Level, Root, Squares};
use crate::pattern::tree::{Builder, Tree};

/// The recorder of envelopes. A square's record is another square, which holds its envelope.
#[derive(Default)]
pub(crate) struct Envelope {
    /// A cache of the union of each pair of squares merged so far.
    unions: Map<[Id; 2], Id>,
}

impl Recorder for Envelope {
    type Record = Id;
    /// The union over time of each of the stepper's bitmaps, keyed by its top-left cell.
    type Accumulator = Map<Point, Vec<u64>>;
    type Summary = Tree;

    fn record_from_frames(&mut self, store: &mut Builder, frames: &[Leaf]) -> Result<Id> {
        let scale = store.scale();
        let all = frames[1..].iter().fold(Leaf::EMPTY, |all, frame| all.merged(frame, |a, b| a | b));
        // State 1 is the first bit of a cell's first row.
        let first_row = |y: usize| all.occupied(scale, y >> scale.0) as u32;
        store.leaf(&Leaf::from_rows(|y| if y % scale.side() == 0 { first_row(y) } else { 0 }))
    }

    fn merge_quarters(&mut self, store: &mut Builder, quarters: [Id; 4], _: &Allowance) -> Result<Id> {
        store.node(quarters)
    }

    fn merge_halves(&mut self, store: &mut Builder, halves: [Id; 2], allowance: &Allowance) -> Result<Id> {
        let check = |store: &Builder, unions: &Map<_, _>| {
            allowance.step()?;
            allowance.check_memory(store.bytes() + unions.peak_bytes())
        };
        Overlay::Union.squares(store, halves, &mut self.unions, &check)
    }

    fn summarise(&mut self, store: &mut Builder, id: Id, level: Level, _: u32) -> Result<Tree> {
        let root = store.shrunk(Root { id, level })?;
        Ok(Tree::copied(store, root))
    }

    fn bytes(&self) -> u64 {
        self.unions.peak_bytes()
    }

    fn clear(&mut self) {
        *self = Self::default();
    }

    fn accumulate(accumulator: &mut Capped<Self::Accumulator>, stepper: &mut dyn Stepper) -> Result<(), Stop> {
        stepper.for_each_bitmap(&mut |corner, bitmap| {
            let union = accumulator.list_at(corner, bitmap.len(), 0)?;
            union.iter_mut().zip(bitmap).for_each(|(row, more)| *row |= more);
            Ok(())
        })
    }

    fn summarise_accumulated(
        &self,
        accumulator: Self::Accumulator,
        _: u64,
        scale: Scale,
        allowance: &Allowance,
    ) -> Result<Tree> {
        let mut cells = UnorderedBuilder::within(allowance);
        for (corner, bitmap) in accumulator {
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
