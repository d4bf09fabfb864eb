//! The trait for what a chronicle records: the envelope of a run, or its populations.

use crate::allowance::Allowance;
use crate::collections::Container;
use crate::engine::stepper::Stepper;
use crate::error::{Result, Stop};
use crate::kernel::Scale;
use crate::kernel::bits::Leaf;
use crate::memory::Capped;
use crate::pattern::square::Level;
use crate::pattern::tree::Builder;

/// Computes a property of a region over a span of generations by divide and conquer, from the same property of the
/// region's quarters and of the span's halves. A span covers the generations after its start, up to and including its
/// end.
pub(crate) trait Recorder {
    /// The property of one square over a span. The default value is the record of empty space.
    type Record: Copy + Default;
    /// The data collected so far from a stepper, which runs one generation at a time.
    type Accumulator: Container;
    /// The property of the whole pattern over a span, as the caller receives it.
    type Summary;

    /// Returns the record of a leaf-sized square. `frames` holds its cells at the start of the span and in each
    /// generation after that.
    fn record_from_frames(&mut self, store: &mut Builder, frames: &[Leaf]) -> Result<Self::Record>;

    /// Combines the records of a square's four quarters into the record of the square.
    fn merge_quarters(
        &mut self,
        store: &mut Builder,
        quarters: [Self::Record; 4],
        allowance: &Allowance,
    ) -> Result<Self::Record>;

    /// Combines the records of the first and second half of a span into the record of the span.
    fn merge_halves(
        &mut self,
        store: &mut Builder,
        halves: [Self::Record; 2],
        allowance: &Allowance,
    ) -> Result<Self::Record>;

    /// Converts the record of a root square of `level`, over 2^`exponent` generations, into the summary of the span.
    fn summarise(
        &mut self,
        store: &mut Builder,
        record: Self::Record,
        level: Level,
        exponent: u32,
    ) -> Result<Self::Summary>;

    /// Returns the memory that the records take.
    fn bytes(&self) -> u64;

    /// Drops all records.
    fn clear(&mut self);

    /// Adds the stepper's current generation to `accumulator`.
    fn accumulate(accumulator: &mut Capped<Self::Accumulator>, stepper: &mut dyn Stepper) -> Result<(), Stop>;

    /// Converts the data collected from a stepper into the summary of the span. `first_population` is the population at
    /// the start of the span.
    fn summarise_accumulated(
        &self,
        accumulator: Self::Accumulator,
        first_population: u64,
        scale: Scale,
        allowance: &Allowance,
    ) -> Result<Self::Summary>;
}
