//! What a chronicle can be about.

use crate::allowance::Allowance;
use crate::engine::stepper::Stepper;
use crate::error::Result;
use crate::kernel::Scale;
use crate::kernel::bits::Leaf;
use crate::pattern::square::Level;
use crate::pattern::tree::Builder;

/// Something that is known of a piece of space and time once it is known of the piece's parts. A span covers the
/// generations after its start, up to and including its end.
pub(crate) trait Topic {
    /// Of one square through a span. The default is that of empty space.
    type Record: Copy + Default;
    /// What a stepper has shown so far.
    type Notes: Default;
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
    fn bytes(&self) -> usize;

    /// Drops all records.
    fn forget(&mut self);

    /// Looks at one more generation, and returns the memory that the notes take.
    fn note(notes: &mut Self::Notes, stepper: &mut dyn Stepper) -> Result<usize>;

    fn account_of_notes(
        &self,
        notes: Self::Notes,
        first_population: u64,
        scale: Scale,
        allowance: &Allowance,
    ) -> Result<Self::Account>;
}
