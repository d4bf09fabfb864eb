//! Noticing that the whole field repeats, by Brent's method: it is compared with a snapshot that
//! is taken afresh at doubling intervals. The comparison is of cells, so a match is a proof.

use super::field::Field;
use crate::geometry::Point;
use crate::kernel::bits::Tile;

/// Short runs would only pay for a snapshot.
const FIRST_SNAPSHOT: u64 = 512;

struct Snapshot {
    age: u64,
    phase: usize,
    tiles: Vec<(Point, Tile)>,
    /// The tile that differed last time, and will most likely differ again.
    witness: usize,
}

#[derive(Default)]
pub(super) struct Cycle {
    /// The generations run since loading.
    age: u64,
    snapshot: Option<Snapshot>,
    /// An even multiple of the period, so that a jump keeps the parity that B0 rules need.
    pub period: Option<u64>,
}

impl Cycle {
    /// Looks at the field after a visit of `generations`, with `remaining` still to run.
    pub fn observe(&mut self, field: &Field, generations: u32, remaining: u64) {
        self.age += u64::from(generations);
        if self.period.is_some() {
            return;
        }
        let age = self.age;
        if let Some(snapshot) =
            self.snapshot.as_mut().filter(|then| then.phase == field.phase && then.age % 2 == age % 2)
            && snapshot.matches(field)
        {
            (self.period, self.snapshot) = (Some(age - snapshot.age), None);
        } else if age >= self.snapshot.as_ref().map_or(FIRST_SNAPSHOT, |snapshot| 2 * snapshot.age) && remaining >= age
        {
            self.forget_snapshot();
            self.snapshot = Some(Snapshot { age, phase: field.phase, tiles: field.occupied().collect(), witness: 0 });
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
        let differs = |&at: &usize| field.tile(field.atlas.find(self.tiles[at].0)) != self.tiles[at].1;
        if let Some(witness) = (self.witness..self.tiles.len()).chain(0..self.witness).find(differs) {
            self.witness = witness;
            return false;
        }
        // A tile that was empty then makes a witness too.
        let known: crate::collections::Set<Point> = self.tiles.iter().map(|tile| tile.0).collect();
        let new = field.occupied().find(|tile| !known.contains(&tile.0));
        self.witness = if new.is_some() { self.tiles.len() } else { 0 };
        self.tiles.extend(new.map(|tile| (tile.0, Tile::EMPTY)));
        new.is_none()
    }
}
