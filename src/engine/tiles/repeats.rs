//! Noticing that the whole field repeats, by Brent's method: it is compared with a snapshot that
//! is taken afresh at doubling intervals. The comparison is of cells, so a match is a proof.

use super::field::Field;
use super::layout::Phase;
use crate::collections::Set;
use crate::geometry::Point;
use crate::kernel::bits::Tile;

/// The age of the first snapshot. Shorter runs would only pay for it.
const FIRST_SNAPSHOT: u64 = 512;

struct Snapshot {
    age: u64,
    phase: Phase,
    /// Every position that held cells, and some that did not.
    tiles: Vec<(Point, Tile)>,
    /// The index of the tile that differed last time. It will most likely differ again, so a
    /// comparison that starts there mostly ends at once.
    witness: usize,
}

#[derive(Default)]
pub(super) struct RepeatFinder {
    /// The generations run since loading.
    age: u64,
    snapshot: Option<Snapshot>,
    /// An even multiple of the period, so that a jump keeps the parity that B0 rules need.
    pub period: Option<u64>,
}

impl RepeatFinder {
    /// Looks at the field after a visit of `generations`, with `remaining` still to run.
    pub fn observe(&mut self, field: &Field, generations: u32, remaining: u64) {
        self.age += u64::from(generations);
        if self.period.is_some() {
            return;
        }
        if let Some(snapshot) = &mut self.snapshot
            && snapshot.phase == field.phase
            && snapshot.age % 2 == self.age % 2
            && snapshot.matches(field)
        {
            self.period = Some(self.age - snapshot.age);
            self.snapshot = None;
            return;
        }
        let due = self.snapshot.as_ref().map_or(FIRST_SNAPSHOT, |snapshot| 2 * snapshot.age);
        let could_pay = remaining >= self.age;
        if self.age >= due && could_pay {
            // The old one goes first, to make room.
            self.forget_snapshot();
            let tiles = field.occupied().collect();
            self.snapshot = Some(Snapshot { age: self.age, phase: field.phase, tiles, witness: 0 });
        }
    }

    pub fn bytes(&self) -> u64 {
        self.snapshot.as_ref().map_or(0, |snapshot| size_of_val(&*snapshot.tiles) as u64)
    }

    /// The snapshot borrows the memory that is set aside for handing the pattern back.
    pub fn forget_snapshot(&mut self) {
        self.snapshot = None;
    }
}

impl Snapshot {
    fn matches(&mut self, field: &Field) -> bool {
        let differs = |&index: &usize| {
            let (position, then) = &self.tiles[index];
            field.tile_at(*position) != *then
        };
        let mut from_witness = (self.witness..self.tiles.len()).chain(0..self.witness);
        if let Some(witness) = from_witness.find(differs) {
            self.witness = witness;
            return false;
        }
        // All old cells are back. Cells at a position that was empty then make a witness too.
        let known: Set<Point> = self.tiles.iter().map(|&(position, _)| position).collect();
        let Some((newcomer, _)) = field.occupied().find(|(position, _)| !known.contains(position)) else {
            return true;
        };
        self.witness = self.tiles.len();
        self.tiles.push((newcomer, Tile::EMPTY));
        false
    }
}
