//! Running a cluster alone to see whether it is periodic, and remembering the answer. Nearly all
//! ash is the same few dozen objects.

use super::apgcode::ApgcodeBuilder;
use super::orbit::{Orbit, PeriodicCluster, translation};
use super::split::split;
use crate::collections::Map;
use crate::engine::{Claim, Settings, Stepper, stepper};
use crate::error::Result;
use crate::geometry::{Area, CellList, LatticeMap, Point};
use crate::limits::Limits;
use crate::rule::Rule;
use std::sync::Arc;

/// The cache starts afresh beyond this many cells, which keeps a long search's memory flat.
const MAX_CACHED_CELLS: usize = 1 << 19;
/// A cell of an orbit, with what splitting the orbit takes for it.
const BYTES_PER_PHASE_CELL: usize = 48;

enum Behaviour {
    Periodic(Arc<PeriodicCluster>),
    /// It does not return to itself within so many generations.
    NoPeriodUpTo(u64),
}

/// For rules that do not alternate.
pub(crate) struct ClusterCache {
    rule: Rule,
    orientations: Vec<LatticeMap>,
    stepper: Box<dyn Stepper>,
    behaviours: Map<CellList, Behaviour>,
    /// In its keys and its orbits.
    cached_cells: usize,
    claim: Claim,
}

impl ClusterCache {
    pub fn new(rule: &Rule, settings: &Settings) -> Result<Self> {
        Ok(Self {
            rule: rule.clone(),
            orientations: rule.symmetries(),
            stepper: stepper(rule, None, settings)?,
            behaviours: Map::default(),
            cached_cells: 0,
            claim: settings.claim(),
        })
    }

    pub fn rule(&self) -> &Rule {
        &self.rule
    }

    /// What is known of a cluster, if it returns to itself within `max_period` generations. Its cells
    /// are in reading order, and the anchor of the first is (0, 0).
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
            _ => self.examine(cells, max_period, limits),
        }
    }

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
            periodic = Some(Arc::new(PeriodicCluster { orbit, swept_area, objects, parts }));
        }
        self.cached_cells += cells.len();
        if self.cached_cells > MAX_CACHED_CELLS
            || self.claim.raise_to(self.cached_cells * BYTES_PER_PHASE_CELL).is_err()
        {
            self.forget();
        }
        let behaviour = periodic.clone().map_or(Behaviour::NoPeriodUpTo(max_period), Behaviour::Periodic);
        self.behaviours.insert(cells.clone(), behaviour);
        Ok(periodic)
    }

    fn forget(&mut self) {
        self.behaviours = Map::default();
        self.cached_cells = 0;
        self.claim.set(0);
    }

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
                return Ok(Some(Orbit { phases: self.list_phases(cells, period, limits)?, displacement }));
            }
        }
        Ok(None)
    }

    /// A second run, since most clusters turn out to have no period and listing cells is slow.
    fn list_phases(&mut self, cells: &CellList, period: u64, limits: &Limits) -> Result<Vec<CellList>> {
        self.stepper.load_cells(cells)?;
        let mut phases = vec![cells.clone()];
        let mut bytes = 0;
        for _ in 1..period {
            limits.check()?;
            self.stepper.advance(1, limits)?;
            let phase = self.stepper.cells();
            bytes += phase.len() * BYTES_PER_PHASE_CELL;
            if self.claim.raise_to(self.cached_cells * BYTES_PER_PHASE_CELL + bytes).is_err() {
                self.forget();
                self.claim.raise_to(bytes)?;
            }
            phases.push(phase);
        }
        Ok(phases)
    }

    /// Each with its anchor. One object has none.
    fn parts_of(&mut self, orbit: &Orbit, limits: &Limits) -> Result<Vec<(Point, Arc<PeriodicCluster>)>> {
        let mut may_hold = |bytes: usize| self.claim.raise_to(self.cached_cells * BYTES_PER_PHASE_CELL + bytes);
        let parts = split(orbit, &self.rule, limits, &mut may_hold)?;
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
        for phase in &object.phases {
            apgcode.add_phase(Area::around(phase.cells.iter().copied()), || phase.clone());
        }
        apgcode.finish(object.phases[0].len() as u64, object.period(), object.moves())
    }
}
