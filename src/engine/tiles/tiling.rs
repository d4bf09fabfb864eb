//! What a long run needs of a field of tiles.

use crate::engine::backend::Backend;
use crate::engine::stepper::Stepper;
use crate::error::Stop;
use crate::geometry::Point;
use crate::limits::Limits;
use crate::memory::Claim;
use crate::platform::pages::Blank;

/// A *visit* advances all of its tiles by a few generations.
pub(in crate::engine) trait Tiling: Stepper {
    const BACKEND: Backend;
    /// A small square of cells, by which the field is compared with its past. The default is empty.
    type Piece: Blank + Copy + Default + PartialEq + Send;

    /// The most generations that one visit can run.
    fn longest_visit(&self) -> u32;

    /// If it is stopped, the cells stay as they were, and the same visit can be tried again.
    fn visit_within(&mut self, generations: u32, limits: &Limits) -> Result<(), Stop>;

    /// Whether the next visit is large enough to be shared.
    fn is_worth_threads(&self) -> bool;

    /// Says whether visits run on the current thread pool.
    fn set_parallel(&mut self, is_parallel: bool);

    /// The share of its cells that a visit leaves alone.
    fn share_asleep(&self) -> f64;

    fn bytes(&self) -> u64;

    fn set_claim(&mut self, claim: Claim);

    /// Of the memory that it may have.
    fn is_over_half_full(&self) -> bool;

    /// About how many leaves its tree would have.
    fn occupied_leaves(&self) -> usize;

    /// Pieces can lie on two lattices. Only those on the same one can be compared.
    fn is_shifted(&self) -> bool;

    /// Those that hold cells, each with its position.
    fn pieces(&self) -> impl Iterator<Item = (Point, Self::Piece)>;

    fn piece_at(&self, position: Point) -> Self::Piece;
}
