//! Noticing that the whole field repeats, by Brent's method: it is compared with a snapshot that
//! is taken afresh at doubling intervals. The comparison is of cells, so a match is a proof.

use super::tiling::Tiling;
use crate::collections::Set;
use crate::geometry::Point;
use crate::platform::pages::{Blank, Pages};

/// The number of generations before the first snapshot. A shorter run would pay for it and gain nothing.
const FIRST_SNAPSHOT: u64 = 512;

/// One non-empty piece of a snapshot.
#[derive(Clone, Copy, Blank)]
struct SavedPiece<Piece> {
    position: Point,
    cells: Piece,
}

/// A copy of the field's cells, to compare later generations with.
struct Snapshot<F: Tiling> {
    /// The number of generations from loading to the snapshot.
    age: u64,
    /// The lattice that the pieces lie on: see [`Tiling::is_shifted`].
    is_shifted: bool,
    /// The pieces that held cells. They are not in a `Vec`, since the allocator would keep a dropped one for the thread
    /// that made it, beyond the memory limit.
    pieces: Pages<SavedPiece<F::Piece>>,
    /// The index of the piece that differed last time. It will most likely differ again, so a
    /// comparison that starts there mostly ends at once.
    last_mismatch: usize,
    /// A position that is empty in the snapshot but held cells when last compared. It is checked first, for the same
    /// reason as `last_mismatch`.
    extra_position: Option<Point>,
}

/// Detects that the whole field has returned to an earlier state.
pub(super) struct RepeatFinder<F: Tiling> {
    /// The generations run since loading.
    age: u64,
    snapshot: Option<Snapshot<F>>,
    /// An even multiple of the period, once one is found. It is even so that a jump keeps the parity that B0 rules
    /// need.
    pub period: Option<u64>,
}

impl<F: Tiling> RepeatFinder<F> {
    pub fn new() -> Self {
        Self { age: 0, snapshot: None, period: None }
    }

    /// Compares the field with the snapshot after a visit of `generations`, and takes a new snapshot if one is due.
    /// `remaining` is the number of generations still to run.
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
            // The old snapshot is dropped first, to make room.
            self.forget_snapshot();
            self.snapshot = Snapshot::of(field, self.age);
        }
    }

    pub fn bytes(&self) -> u64 {
        self.snapshot.as_ref().map_or(0, |snapshot| size_of_val(&*snapshot.pieces) as u64)
    }

    /// Drops the snapshot. It uses the memory that is reserved for exporting the pattern, so an export may need this.
    pub fn forget_snapshot(&mut self) {
        self.snapshot = None;
    }
}

impl<F: Tiling> Snapshot<F> {
    /// Takes a snapshot of the field. Returns `None` if the system has no memory for it.
    fn of(field: &F, age: u64) -> Option<Self> {
        let mut pieces = Pages::new(field.pieces().count())?;
        for (saved, (position, cells)) in pieces.iter_mut().zip(field.pieces()) {
            *saved = SavedPiece { position, cells };
        }
        Some(Self { age, is_shifted: field.is_shifted(), pieces, last_mismatch: 0, extra_position: None })
    }

    /// Returns whether the field holds exactly the snapshot's cells.
    fn matches(&mut self, field: &F) -> bool {
        if self.extra_position.is_some_and(|position| field.piece_at(position) != F::Piece::default()) {
            return false;
        }
        let differs = |&index: &usize| field.piece_at(self.pieces[index].position) != self.pieces[index].cells;
        let mut from_last_mismatch = (self.last_mismatch..self.pieces.len()).chain(0..self.last_mismatch);
        if let Some(last_mismatch) = from_last_mismatch.find(differs) {
            self.last_mismatch = last_mismatch;
            return false;
        }
        // Every saved piece matches. It remains to check that there are no cells elsewhere.
        let known: Set<Point> = self.pieces.iter().map(|saved| saved.position).collect();
        self.extra_position = field.pieces().map(|(position, _)| position).find(|position| !known.contains(position));
        self.extra_position.is_none()
    }
}
