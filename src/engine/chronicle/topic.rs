//! What a chronicle can be about.

use crate::allowance::Allowance;
use crate::collections::Container;
use crate::engine::stepper::Stepper;
use crate::error::{Result, Stop};
use crate::kernel::Scale;
use crate::kernel::bits::Leaf;
use crate::memory::Capped;
use crate::pattern::square::Level;
use crate::pattern::tree::Builder;

/// Something that is known of a piece of space and time once it is known of the piece's parts. A span covers the
/// generations after its start, up to and including its end.
pub(crate) trait Topic {
    /// Of one square through a span. The default is that of empty space.
    type Record: Copy + Default;
    /// What a stepper has shown so far.
    type Notes: Container;
    /// Of the whole pattern through a span.
    type Account;

    /// From the cells of a leaf's place at the start, and in each generation after it.
    fn of_frames(&mut self, store: &mut Builder, frames: &[Leaf]) -> Result<Self::Record>;

    /// From the four quarters of a square.
    fn beside(
        &mut self,
        store: &mut Builder,
        quarters: [Self::Record; 4],
        allowance: &Allowance,
    ) -> Result<Self::Record>;

    /// From the two halves of a span.
    fn then(&mut self, store: &mut Builder, halves: [Self::Record; 2], allowance: &Allowance) -> Result<Self::Record>;

    /// From the record of a root of `level`, through 2^`exponent` generations.
    fn account(
        &mut self,
        store: &mut Builder,
        record: Self::Record,
        level: Level,
        exponent: u32,
    ) -> Result<Self::Account>;

    /// The memory that its records take.
    fn bytes(&self) -> u64;

    /// Drops all records.
    fn forget(&mut self);

    /// Adds the generation that the stepper holds to the notes.
    fn note(notes: &mut Capped<Self::Notes>, stepper: &mut dyn Stepper) -> Result<(), Stop>;

    fn account_of_notes(
        &self,
        notes: Self::Notes,
        first_population: u64,
        scale: Scale,
        allowance: &Allowance,
    ) -> Result<Self::Account>;
}
