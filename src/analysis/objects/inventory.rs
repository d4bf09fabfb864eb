//! Taking a pattern apart as it stands, whether or not it has settled.
//!
//! Clusters are first linked through a short window. One that is not periodic alone may be a part of something that
//! is, as a queen bee is. So ever longer windows are tried on the pieces around it, and a larger cluster that is
//! periodic takes the place of its pieces.

use super::cluster_cache::ClusterCache;
use super::clusters::{Cluster, ClusterFinder, first_window};
use super::orbit::{PERIODS_ALWAYS_TRIED, PeriodicCluster};
use crate::allowance::Allowance;
use crate::collections::{Map, Set};
use crate::engine::{Settings, Stepper, stepper};
use crate::error::{Error, Result};
use crate::geometry::{Area, CellList, Point, Rect, plus};
use crate::limits::Limits;
use crate::pattern::Pattern;
use num_bigint::BigInt;
use std::sync::Arc;

/// They take some gigabytes, and minutes.
const MAX_CELLS: u32 = 1 << 26;
/// Each window is this many times as long as the last.
const WINDOW_RATIO: u64 = 4;
/// A window beyond the periods that are always tried may take so many tiles times generations: about a second.
const MAX_WORK: u64 = 1 << 21;
/// The pieces around one are those in the same square of 2^this cells a side, or in one beside it. No known oscillator
/// has a wider gap without a ship in it.
const SURROUNDINGS: u32 = 7;

enum Body {
    Periodic(Arc<PeriodicCluster>),
    Active(CellList),
}

/// One object, or a cluster that is not periodic.
pub(crate) struct Piece {
    /// The anchor of its first cell.
    origin: Point,
    body: Body,
    /// Whether something that is not periodic comes near it in a longer window.
    pub is_disturbed: bool,
}

impl Piece {
    pub fn periodic(&self) -> Option<&Arc<PeriodicCluster>> {
        match &self.body {
            Body::Periodic(cluster) => Some(cluster),
            Body::Active(_) => None,
        }
    }

    /// As seen from its origin.
    pub fn cells(&self) -> &CellList {
        match &self.body {
            Body::Periodic(cluster) => &cluster.orbit.phases[0],
            Body::Active(cells) => cells,
        }
    }

    fn places(&self) -> impl Iterator<Item = Point> {
        self.cells().cells.iter().map(|&cell| plus(cell, self.origin))
    }

    #[cfg(feature = "pictures")]
    pub fn moves(&self) -> bool {
        self.periodic().is_some_and(|periodic| periodic.orbit.moves())
    }

    /// Whether a longer window may show it to be a part of something else.
    fn is_doubtful(&self, window: u64) -> bool {
        self.periodic().is_none_or(|periodic| periodic.orbit.period() > window)
    }

    fn add_objects_to(self, objects: &mut Vec<Self>) {
        let Some(whole) = self.periodic().filter(|periodic| !periodic.parts.is_empty()) else {
            return objects.push(self);
        };
        for (offset, part) in &whole.parts {
            let body = Body::Periodic(part.clone());
            Self { origin: plus(self.origin, *offset), body, is_disturbed: self.is_disturbed }.add_objects_to(objects);
        }
    }
}

/// The pieces in one part of the plane.
pub(crate) struct Region {
    /// Where their cell (0, 0) is.
    pub offset: [BigInt; 2],
    pub pieces: Vec<Piece>,
}

impl Region {
    pub fn bounds_of(&self, piece: &Piece) -> Rect {
        Area::around(piece.places()).to_rect().expect("a piece has cells").moved(&self.offset)
    }
}

/// Refuses a rule or a grid under which nothing can be taken apart. `work` is as in "a census".
pub(crate) fn check_separable(pattern: &Pattern, work: &str) -> Result<()> {
    let need = if pattern.grid().is_some() {
        "the unbounded plane; leave out the grid, or drop that of a file with a rule that ends in a colon"
    } else if pattern.rule().alternates() {
        "a background that does not flash"
    } else {
        return Ok(());
    };
    Err(Error::Unsupported(format!("{work} needs {need}")))
}

/// With windows of up to `longest_window`, and so with periods up to that.
pub(crate) fn take_apart(
    pattern: &Pattern,
    longest_window: u64,
    settings: &Settings,
    limits: &Limits,
) -> Result<Vec<Region>> {
    check_separable(pattern, "telling objects apart")?;
    let population = pattern.population();
    if population > MAX_CELLS.into() {
        let advice = "at most 2^26 can be taken apart; give a window";
        return Err(Error::TooLarge(format!("there are {population} cells, and {advice}")));
    }
    let settings = settings.pooled();
    let rule = pattern.rule();
    let mut tools = Tools {
        stepper: stepper(rule, None, &settings)?,
        finder: ClusterFinder::new(rule, &settings),
        cache: ClusterCache::new(rule, &settings)?,
    };
    let mut regions = Vec::new();
    let mut pending = vec![pattern.clone()];
    while let Some(part) = pending.pop() {
        if let Some(halves) = cut_if_too_wide(&part, &settings.allowance(limits))? {
            pending.extend(halves);
            continue;
        }
        let (near, offset) = part.moved_to_origin()?;
        regions.push(Region { offset, pieces: tools.pieces(&near, longest_window, &settings, limits)? });
    }
    Ok(regions)
}

/// A stepper has 64-bit coordinates. So few cells leave wide gaps in what is too wide for those.
fn cut_if_too_wide(pattern: &Pattern, allowance: &Allowance) -> Result<Option<[Pattern; 2]>> {
    const WIDEST: u64 = 1 << 54;
    /// More than any rule reaches in the longest window, from both sides.
    const GAP: u32 = 1 << 22;
    let Some(bounds) = pattern.bounding_box() else {
        return Ok(None);
    };
    let Some(axis) = (0..2).find(|&axis| bounds.side(axis) > WIDEST.into()) else {
        return Ok(None);
    };
    let strip = |first: &BigInt, last: &BigInt| {
        let mut strip = bounds.clone();
        strip.min[axis].clone_from(first);
        strip.max[axis].clone_from(last);
        pattern.within(Some(&strip), allowance)
    };
    let mut cut: BigInt = (&bounds.min[axis] + &bounds.max[axis]) >> 1;
    while !strip(&cut, &(&cut + GAP))?.is_empty() {
        allowance.limits().check()?;
        cut += GAP;
    }
    Ok(Some([strip(&bounds.min[axis], &cut)?, strip(&cut, &bounds.max[axis])?]))
}

struct Tools {
    stepper: Box<dyn Stepper>,
    finder: ClusterFinder,
    cache: ClusterCache,
}

impl Tools {
    fn pieces(&mut self, pattern: &Pattern, longest: u64, settings: &Settings, limits: &Limits) -> Result<Vec<Piece>> {
        /// In a piece, in the list that is loaded, and in the set of squares.
        const BYTES_PER_CELL: usize = 64;
        let mut claim = settings.claim();
        let mut window = first_window(pattern.rule());
        let (mut pieces, mut objects) = (Vec::new(), Vec::new());
        self.stepper.load(pattern)?;
        loop {
            limits.report(pattern.generation().clone(), window as f64 / longest as f64);
            let cell_bytes = self.stepper.population() as usize * BYTES_PER_CELL;
            self.finder.find(&mut *self.stepper, window, limits)?;
            // There are three lists of them, which double as they grow, and a map.
            claim.raise_to(cell_bytes + 8 * self.finder.clusters().len() * size_of::<Piece>())?;
            pieces = self.regrouped(pieces, window, limits)?;
            let square_of = |cell: Point| cell.map(|at| at >> SURROUNDINGS);
            let doubtful = pieces.iter().filter(|piece| piece.is_doubtful(window));
            let in_doubt: Set<Point> = doubtful.flat_map(Piece::places).map(square_of).collect();
            if in_doubt.is_empty() || window * WINDOW_RATIO > longest {
                break;
            } else if window >= PERIODS_ALWAYS_TRIED && window * WINDOW_RATIO * self.stepper.size() as u64 > MAX_WORK {
                limits.note(format!("so much is active that periods above {window} were not sought"));
                break;
            }
            let around: Set<Point> = in_doubt.into_iter().flat_map(|it| Area::within(1).moved(it).points()).collect();
            let far = pieces.extract_if(.., |piece| !piece.places().any(|cell| around.contains(&square_of(cell))));
            far.for_each(|piece| piece.add_objects_to(&mut objects));
            let mut cells = CellList::default();
            pieces.iter().for_each(|piece| cells.append(piece.cells().mapped(|cell| plus(cell, piece.origin))));
            self.stepper.load_cells(&cells)?;
            window *= WINDOW_RATIO;
        }
        pieces.into_iter().for_each(|piece| piece.add_objects_to(&mut objects));
        Ok(objects)
    }

    /// From the pieces of the last window, if there was one, and the clusters of this.
    fn regrouped(&mut self, earlier: Vec<Piece>, window: u64, limits: &Limits) -> Result<Vec<Piece>> {
        let mut by_first_cell: Map<Point, Piece> =
            earlier.into_iter().map(|piece| (plus(piece.cells().cells[0], piece.origin), piece)).collect();
        let mut pieces = Vec::new();
        for Cluster { origin, cells } in self.finder.clusters() {
            let first_member = pieces.len();
            pieces.extend(cells.cells.iter().filter_map(|&cell| by_first_cell.remove(&plus(cell, *origin))));
            let members = &mut pieces[first_member..];
            if !members.is_empty() && !members.iter().any(|piece| piece.is_doubtful(window / WINDOW_RATIO)) {
                continue;
            }
            let periodic = self.cache.periodic(cells, window.max(PERIODS_ALWAYS_TRIED), limits)?;
            if periodic.is_some() || members.is_empty() {
                pieces.truncate(first_member);
                let body = periodic.map_or_else(|| Body::Active(cells.clone()), Body::Periodic);
                pieces.push(Piece { origin: *origin, body, is_disturbed: false });
            } else {
                members.iter_mut().for_each(|piece| piece.is_disturbed = true);
            }
        }
        Ok(pieces)
    }
}
