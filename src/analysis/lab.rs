//! Running a small group of cells alone.

use super::apgcode::Canon;
use super::split::split;
use crate::collections::Map;
use crate::engine::Settings;
use crate::engine::tiles::Field;
use crate::error::Result;
use crate::geometry::{Area, Point};
use crate::limits::{Limits, check_memory};
use crate::rule::Rule;
use std::sync::Arc;

/// The cache starts afresh beyond this many cells, which keeps a long search's memory flat.
const MAX_CACHED_CELLS: usize = 1 << 19;

/// A cell of an orbit, with what splitting the orbit takes for it.
const BYTES_PER_PHASE_CELL: usize = 48;

pub(super) fn moved([x, y]: Point, [dx, dy]: Point) -> Point {
    [x + dx, y + dy]
}

pub(super) fn difference([x, y]: Point, [from_x, from_y]: Point) -> Point {
    [x - from_x, y - from_y]
}

/// Cells that return to themselves. Lists of cells are in reading order.
pub(super) struct Orbit {
    /// One for each generation of the period.
    pub phases: Vec<Vec<Point>>,
    pub displacement: Point,
}

impl Orbit {
    pub fn period(&self) -> u64 {
        self.phases.len() as u64
    }

    pub fn moves(&self) -> bool {
        self.displacement != [0, 0]
    }

    /// Its cells any number of generations later, or earlier.
    pub fn at(&self, time: i64) -> impl Iterator<Item = Point> {
        let (laps, phase) = (time.div_euclid(self.period() as i64), time.rem_euclid(self.period() as i64));
        self.phases[phase as usize].iter().map(move |&cell| moved(cell, self.displacement.map(|at| at * laps)))
    }
}

/// A periodic cluster, with its first cell at (0, 0).
pub(super) struct Specimen {
    pub orbit: Orbit,
    /// The box of all that it touches from the start of a period to the end.
    pub sweep: Area,
    /// The codes of the objects that it splits into.
    pub objects: Vec<Arc<str>>,
}

enum Finding {
    Periodic(Arc<Specimen>),
    NotWithin(u64),
}

/// For rules that do not alternate.
pub(super) struct Lab {
    pub rule: Rule,
    field: Field,
    findings: Map<Box<[Point]>, Finding>,
    cached_cells: usize,
}

impl Lab {
    pub fn new(rule: &Rule, settings: &Settings) -> Result<Self> {
        let field = Field::new(rule, None, settings.simd, settings.memory())?;
        Ok(Self { rule: rule.clone(), field, findings: Map::default(), cached_cells: 0 })
    }

    /// The cluster that starts at (0, 0), if it returns to itself within `patience` generations.
    #[inline]
    pub fn examine(&mut self, cells: &[Point], patience: u64, limits: &Limits) -> Result<Option<Arc<Specimen>>> {
        match self.findings.get(cells) {
            Some(Finding::Periodic(specimen)) => Ok((specimen.orbit.period() <= patience).then(|| specimen.clone())),
            Some(&Finding::NotWithin(tried)) if tried >= patience => Ok(None),
            _ => self.examine_anew(cells, patience, limits),
        }
    }

    fn examine_anew(&mut self, cells: &[Point], patience: u64, limits: &Limits) -> Result<Option<Arc<Specimen>>> {
        let mut specimen = None;
        if let Some(orbit) = self.orbit(cells, patience, limits)? {
            let sweep = Area::around((0..=orbit.period() as i64).flat_map(|time| orbit.at(time)));
            let objects = self.objects(&orbit, limits)?;
            self.cached_cells += orbit.phases.iter().map(Vec::len).sum::<usize>();
            specimen = Some(Arc::new(Specimen { orbit, sweep, objects }));
        }
        self.cached_cells += cells.len();
        if self.cached_cells > MAX_CACHED_CELLS.min(self.field.memory() as usize / BYTES_PER_PHASE_CELL) {
            (self.findings, self.cached_cells) = (Map::default(), 0);
        }
        self.findings.insert(cells.into(), specimen.clone().map_or(Finding::NotWithin(patience), Finding::Periodic));
        Ok(specimen)
    }

    fn orbit(&mut self, cells: &[Point], patience: u64, limits: &Limits) -> Result<Option<Orbit>> {
        self.field.load_cells(cells.iter().copied())?;
        for period in 1..=patience {
            limits.check()?;
            self.field.visit(1)?;
            match self.field.population() {
                0 => break,
                population if population != cells.len() as u64 => continue,
                _ => {}
            }
            let now = self.field.cells();
            let displacement = difference(now[0], cells[0]);
            if now.iter().zip(cells).all(|(&now, &then)| now == moved(then, displacement)) {
                self.field.load_cells(cells.iter().copied())?;
                let (mut phases, mut bytes) = (vec![cells.to_vec()], 0);
                for _ in 1..period {
                    limits.check()?;
                    self.field.visit(1)?;
                    phases.push(self.field.cells());
                    bytes += self.field.population() as usize * BYTES_PER_PHASE_CELL;
                    check_memory(bytes, self.field.memory())?;
                }
                return Ok(Some(Orbit { phases, displacement }));
            }
        }
        Ok(None)
    }

    fn objects(&mut self, orbit: &Orbit, limits: &Limits) -> Result<Vec<Arc<str>>> {
        let parts = split(orbit, &self.rule, limits)?;
        if parts.len() == 1 {
            let mut canon = Canon::new(&self.rule);
            orbit.phases.iter().for_each(|phase| canon.consider(Area::around(phase.iter().copied()), || phase.clone()));
            return Ok(vec![canon.code(orbit.phases[0].len() as u64, orbit.period(), orbit.moves()).into()]);
        }
        let mut objects = Vec::new();
        for part in parts {
            let cells: Vec<Point> = part.iter().map(|&cell| difference(cell, part[0])).collect();
            let specimen = self
                .examine(&cells, orbit.period(), limits)?
                .expect("a part that stands alone has the period of the whole");
            objects.extend_from_slice(&specimen.objects);
        }
        Ok(objects)
    }
}
