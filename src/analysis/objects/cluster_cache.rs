//! Running a cluster alone to see whether it is periodic, and remembering the answer. Nearly all
//! ash is the same few dozen objects.

use super::apgcode::ApgcodeBuilder;
use super::orbit::{Orbit, PeriodicCluster, list_phases, translation};
use super::split::split;
use crate::collections::Map;
use crate::engine::{Settings, Stepper, stepper};
use crate::error::{ErrorKind, Result};
use crate::geometry::{Area, CellList, Orientation, Point};
use crate::limits::Limits;
use crate::memory::Capped;
use crate::rule::Rule;
use std::sync::Arc;

/// The cache starts afresh beyond this many cells, which keeps a long search's memory flat.
const MAX_CACHED_CELLS: usize = 1 << 19;

/// The cached result of running a cluster alone.
enum Behaviour {
    Periodic(Arc<PeriodicCluster>),
    /// The cluster does not repeat within this many generations.
    NoPeriodUpTo(u64),
}

/// A cache of how clusters behave alone, keyed by their cells. The rule must not alternate between two tables.
pub(crate) struct ClusterCache {
    rule: Rule,
    orientations: Vec<Orientation>,
    stepper: Box<dyn Stepper>,
    behaviours: Capped<Map<CellList, Behaviour>>,
    /// The number of cells in the cache's keys and orbits.
    cached_cells: usize,
}

impl ClusterCache {
    pub fn new(rule: &Rule, settings: &Settings) -> Result<Self> {
        Ok(Self {
            rule: rule.clone(),
            orientations: rule.symmetries(),
            stepper: stepper(rule, None, settings)?,
            behaviours: Capped::new(settings.claim()),
            cached_cells: 0,
        })
    }

    pub fn rule(&self) -> &Rule {
        &self.rule
    }

    /// Returns a cluster's orbit and objects, if it repeats within `max_period` generations. The `cells` must be in
    /// reading order, with the anchor of the first at (0, 0).
    #[inline]
    pub fn periodic(
        &mut self,
        cells: &CellList,
        max_period: u64,
        limits: &Limits,
    ) -> Result<Option<Arc<PeriodicCluster>>> {
        match self.behaviours.get(cells) {
            Some(Behaviour::Periodic(cluster)) => Ok((cluster.orbit.period() <= max_period).then(|| cluster.clone())),
            Some(&Behaviour::NoPeriodUpTo(tried)) if tried >= max_period => Ok(None),
            _ => match self.examine(cells, max_period, limits) {
                // The cache may be holding the memory that the cluster needs.
                Err(error) if error.kind() == ErrorKind::Memory && !self.behaviours.is_empty() => {
                    self.clear();
                    self.examine(cells, max_period, limits)
                }
                outcome => outcome,
            },
        }
    }

    /// Returns the apgcode of `cells` as one object, if they repeat within `max_period` generations. They must be in
    /// reading order.
    pub fn apgcode_of_whole(&mut self, cells: &CellList, max_period: u64, limits: &Limits) -> Result<Option<String>> {
        Ok(self.find_orbit(cells, max_period, limits)?.map(|orbit| self.apgcode_of(&orbit)))
    }

    /// Handles a cache miss: runs the cluster, splits and names it if it is periodic, and caches the result.
    fn examine(&mut self, cells: &CellList, max_period: u64, limits: &Limits) -> Result<Option<Arc<PeriodicCluster>>> {
        let mut periodic = None;
        if let Some(orbit) = self.find_orbit(cells, max_period, limits)? {
            let swept_area = Area::around(
                (0..=orbit.period() as i64).flat_map(|time| orbit.cells_after(time)).map(|(cell, _)| cell),
            );
            let parts = self.parts_of(&orbit, limits)?;
            let objects = match &parts[..] {
                [] => vec![self.apgcode_of(&orbit).into()],
                _ => parts.iter().flat_map(|(_, part)| part.objects.iter().cloned()).collect(),
            };
            self.cached_cells += orbit.phases.iter().map(CellList::len).sum::<usize>();
            periodic = Some(Arc::new(PeriodicCluster { orbit, swept_area, objects, parts, turn: Default::default() }));
        }
        if cells.len() > MAX_CACHED_CELLS {
            return Ok(periodic);
        }
        self.cached_cells += cells.len();
        if self.cached_cells > MAX_CACHED_CELLS {
            self.clear();
        }
        let behaviour = periodic.clone().map_or(Behaviour::NoPeriodUpTo(max_period), Behaviour::Periodic);
        self.behaviours.claim_for_item(CellList::bytes_for(cells.len()) + size_of::<PeriodicCluster>())?;
        self.behaviours.with_room(1)?.insert(cells.clone(), behaviour);
        Ok(periodic)
    }

    fn clear(&mut self) {
        self.behaviours = Capped::new(self.behaviours.new_claim());
        self.cached_cells = 0;
    }

    /// Runs cells alone, and returns their orbit if they repeat within `max_period` generations.
    fn find_orbit(&mut self, cells: &CellList, max_period: u64, limits: &Limits) -> Result<Option<Orbit>> {
        self.stepper.load_cells(cells)?;
        for period in 1..=max_period {
            limits.check()?;
            self.stepper.advance(1, limits)?;
            let population = self.stepper.population();
            if population == 0 {
                break;
            }
            if population == cells.len() as u64
                && let Some(displacement) = translation(cells, &self.stepper.cells(), &self.rule)
            {
                // The phases take a second run, since most clusters have no period and listing cells is slow.
                self.stepper.load_cells(cells)?;
                let phases = list_phases(&mut *self.stepper, period, self.behaviours.new_claim(), limits)?;
                return Ok(Some(Orbit { phases, displacement }));
            }
        }
        Ok(None)
    }

    /// Returns the parts that an orbit splits into, each with its anchor. The list is empty for a single object.
    fn parts_of(&mut self, orbit: &Orbit, limits: &Limits) -> Result<Vec<(Point, Arc<PeriodicCluster>)>> {
        let parts = split(orbit, &self.rule, limits)?;
        if parts.len() == 1 {
            return Ok(Vec::new());
        }
        let examined = parts.into_iter().map(|part| {
            let anchor = self.rule.anchor(part.cells[0]);
            let periodic = self.periodic(&part.seen_from(anchor), orbit.period(), limits)?;
            Ok((anchor, periodic.expect("a part that stands alone has the period of the whole")))
        });
        examined.collect()
    }

    fn apgcode_of(&self, object: &Orbit) -> String {
        let mut apgcode = ApgcodeBuilder::new(&self.rule, &self.orientations);
        for phase in object.phases.iter() {
            apgcode.add_phase(Area::around(phase.cells.iter().copied()), || phase.clone());
        }
        apgcode.finish(object.phases[0].len() as u64, object.period(), object.moves())
    }
}
