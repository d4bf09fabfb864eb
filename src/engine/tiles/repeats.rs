//! Noticing that the whole field repeats, by Brent's method: it is compared with a snapshot that
//! is taken afresh at doubling intervals. The comparison is of cells, so a match is a proof.

use super::tiling::Tiling;
use crate::collections::Set;
use crate::geometry::Point;
use crate::platform::pages::{Blank, Pages};

/// The age of the first snapshot. Shorter runs would only pay for it.
const FIRST_SNAPSHOT: u64 = 512;

#[derive(Clone, Copy, Blank)]
struct Saved<Piece> {
    position: Point,
    cells: Piece,
}

struct Snapshot<F: Tiling> {
    age: u64,
    is_shifted: bool,
    /// Every position that held cells. They are not in a `Vec`: the allocator would keep a dropped one for the
    /// thread that made it, beyond the memory limit.
    pieces: Pages<Saved<F::Piece>>,
    /// The index of the piece that differed last time. It will most likely differ again, so a
    /// comparison that starts there mostly ends at once.
    witness: usize,
    /// The same, of the positions that were empty.
    newcomer: Option<Point>,
}

pub(super) struct RepeatFinder<F: Tiling> {
    /// The generations run since loading.
    age: u64,
    snapshot: Option<Snapshot<F>>,
    /// An even multiple of the period, so that a jump keeps the parity that B0 rules need.
    pub period: Option<u64>,
}

impl<F: Tiling> RepeatFinder<F> {
    pub fn new() -> Self {
        Self { age: 0, snapshot: None, period: None }
    }

    /// Looks at the field after a visit of `generations`, with `remaining` still to run.
    pub fn observe(&mut self, field: &F, generations: u32, remaining: u64) {
        self.age += u64::from(generations);
        if self.period.is_some() {
            return;
        }
        if let Some(snapshot) = &mut self.snapshot
            && snapshot.is_shifted == field.is_shifted()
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
            self.snapshot = Snapshot::of(field, self.age);
        }
    }

    pub fn bytes(&self) -> u64 {
        self.snapshot.as_ref().map_or(0, |snapshot| size_of_val(&*snapshot.pieces) as u64)
    }

    /// The snapshot borrows the memory that is set aside for handing the pattern back.
    pub fn forget_snapshot(&mut self) {
        self.snapshot = None;
    }
}

impl<F: Tiling> Snapshot<F> {
    /// `None` if the system has no memory.
    fn of(field: &F, age: u64) -> Option<Self> {
        let mut pieces = Pages::new(field.pieces().count())?;
        for (saved, (position, cells)) in pieces.iter_mut().zip(field.pieces()) {
            *saved = Saved { position, cells };
        }
        Some(Self { age, is_shifted: field.is_shifted(), pieces, witness: 0, newcomer: None })
    }

    fn matches(&mut self, field: &F) -> bool {
        if self.newcomer.is_some_and(|position| field.piece_at(position) != F::Piece::default()) {
            return false;
        }
        let differs = |&index: &usize| field.piece_at(self.pieces[index].position) != self.pieces[index].cells;
        let mut from_witness = (self.witness..self.pieces.len()).chain(0..self.witness);
        if let Some(witness) = from_witness.find(differs) {
            self.witness = witness;
            return false;
        }
        // All old cells are back.
        let known: Set<Point> = self.pieces.iter().map(|saved| saved.position).collect();
        self.newcomer = field.pieces().map(|(position, _)| position).find(|position| !known.contains(position));
        self.newcomer.is_none()
    }
}
