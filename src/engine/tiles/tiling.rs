//! The interface between the tile engine and its kinds of field.

use crate::engine::backend::Backend;
use crate::engine::interface::check_reach;
use crate::engine::stepper::Stepper;
use crate::error::{Result, Stop};
use crate::geometry::Point;
use crate::limits::Limits;
use crate::memory::Claim;
use crate::pattern::Pattern;
use crate::pattern::measure::occupied_leaves;
use crate::pattern::patchwork::FewLeaves;
use crate::platform::pages::Blank;

/// A field of tiles that can be used for a long run. A *visit* is one pass that advances all tiles by a few
/// generations.
pub(in crate::engine) trait Tiling: Stepper {
    const BACKEND: Backend;
    /// A small square of cells, by which the field is compared with its past. The default is empty.
    type Piece: Blank + Copy + Default + PartialEq + Send;

    /// The most generations that one visit can run.
    fn longest_visit(&self) -> u32;

    /// Runs one visit of `generations`. After an early stop the cells are unchanged, and the same visit can be tried
    /// again.
    fn visit_within(&mut self, generations: u32, limits: &Limits) -> Result<(), Stop>;

    /// Runs any number of `generations`, in visits that are as long as possible.
    #[inline]
    fn advance_by_visits(&mut self, mut generations: u64, limits: &Limits) -> Result<(), Stop> {
        while generations > 0 {
            let in_visit = generations.min(self.longest_visit().into());
            self.visit_within(in_visit as u32, limits)?;
            generations -= in_visit;
        }
        Ok(())
    }

    /// Returns whether the next visit is large enough to be split among threads.
    fn is_worth_threads(&self) -> bool;

    /// Sets whether visits run on the current thread pool.
    fn set_parallel(&mut self, is_parallel: bool);

    /// Returns the fraction of the field that a visit skips because nothing near it has changed.
    fn fraction_skipped(&self) -> f64;

    fn bytes(&self) -> u64;

    fn set_claim(&mut self, claim: Claim);

    /// Returns whether the field takes more than half of the memory that it may use.
    fn is_over_half_full(&self) -> bool;

    /// Returns an estimate of the number of non-empty leaves that the cells would take as a tree.
    fn occupied_leaves(&self) -> usize;

    /// Returns which of two lattices the pieces lie on now. Only pieces on the same lattice can be compared.
    fn is_shifted(&self) -> bool {
        false
    }

    /// Returns the non-empty pieces, each with its position.
    fn pieces(&self) -> impl Iterator<Item = (Point, Self::Piece)>;

    fn piece_at(&self, position: Point) -> Self::Piece;
}

/// Fails if a pattern lies too far out for tiles, or has more than `most_leaves` non-empty leaves. That is far quicker than
/// loading it until the memory runs out.
pub(super) fn check_loadable(pattern: &Pattern, most_leaves: u64) -> Result<()> {
    check_reach(pattern, Backend::Tiles)?;
    let tree = pattern.tree();
    let is_too_large = FewLeaves::of(tree).is_none() && occupied_leaves(tree, tree.root) > most_leaves.into();
    if is_too_large { Err(Stop::Memory.into()) } else { Ok(()) }
}
