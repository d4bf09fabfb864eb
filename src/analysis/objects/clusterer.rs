//! A stepper with the tools that cut its cells into clusters and find their periods.

use super::cluster_cache::ClusterCache;
use super::clusters::{Cluster, ClusterFinder};
use super::orbit::PeriodicCluster;
use crate::engine::{Settings, Stepper, stepper};
use crate::error::{Error, Result, Stop};
use crate::geometry::CellList;
use crate::limits::Limits;
use crate::pattern::Pattern;
use crate::rule::Rule;
use num_bigint::BigInt;
use std::sync::Arc;

/// The widest pattern that can be loaded. The stepper has 64-bit coordinates, and the rest is room to grow.
pub(crate) const WIDEST: u64 = 1 << 56;

/// A cluster, with its orbit if it is periodic.
pub(crate) type TriedCluster<'a> = (&'a Cluster, Option<Arc<PeriodicCluster>>);

/// Runs cells on the unbounded plane, under a rule whose background does not flash, and takes them apart.
pub(crate) struct Clusterer {
    pub stepper: Box<dyn Stepper>,
    pub finder: ClusterFinder,
    pub cache: ClusterCache,
    /// Where the stepper's cell (0, 0) is in the pattern that was loaded.
    pub origin: [BigInt; 2],
}

impl Clusterer {
    pub fn new(rule: &Rule, settings: &Settings) -> Result<Self> {
        let settings = settings.pooled();
        Ok(Self {
            stepper: stepper(rule, None, &settings)?,
            finder: ClusterFinder::new(rule, &settings),
            cache: ClusterCache::new(rule, &settings)?,
            origin: Default::default(),
        })
    }

    /// Loads a pattern from anywhere on the plane, moved near the stepper's origin.
    pub fn load(&mut self, pattern: &Pattern) -> Result<()> {
        if pattern.occupied_box().is_some_and(|bounds| bounds.width().max(bounds.height()) > WIDEST.into()) {
            let reason = "its parts are more than 2^56 cells apart, too far to be run together; give a window";
            return Err(Error::TooLarge(reason.into()));
        }
        /// The gap between the origin and the pattern. A small pattern that keeps this far from the origin lies within a single
        /// strip or square tile.
        const INSET: [u8; 2] = [8, 12];
        self.origin = pattern.origin();
        self.origin.iter_mut().zip(INSET).for_each(|(at, inset)| *at -= inset);
        self.stepper.load(&pattern.seen_from(&self.origin)?)
    }

    /// Loads cells at their own coordinates, without moving them to the origin.
    pub fn load_cells(&mut self, cells: &CellList) -> Result<(), Stop> {
        self.origin = Default::default();
        self.stepper.load_cells(cells)
    }

    /// Finds the clusters that do not interact for `window` generations, and leaves them in the finder. A long window
    /// advances the stepper. Returns the number of generations that it advanced.
    pub fn find(&mut self, window: u64, limits: &Limits) -> Result<u64, Stop> {
        self.finder.find(&mut *self.stepper, window, limits)
    }

    /// Runs each cluster from the last [`find`](Self::find) alone, and yields it with its orbit if it has a period of
    /// up to `max_period`.
    pub fn try_each(&mut self, max_period: u64, limits: &Limits) -> impl Iterator<Item = Result<TriedCluster<'_>>> {
        let (clusters, cache) = (self.finder.clusters().iter(), &mut self.cache);
        clusters.map(move |cluster| Ok((cluster, cache.periodic(&cluster.cells, max_period, limits)?)))
    }
}
