//! Separates a pattern into objects at its current generation, whether or not it has settled.
//!
//! Clusters are first linked through a short window. One that is not periodic alone may be a part of something that
//! is, as a queen bee is. So ever longer windows are tried on the pieces around it, and a larger cluster that is
//! periodic takes the place of its pieces.

use super::clusterer::{Clusterer, WIDEST};
use super::clusters::{Cluster, first_window};
use super::orbit::{PERIODS_ALWAYS_TRIED, PeriodicCluster, has_outgrown_any_cycle};
use crate::allowance::Allowance;
use crate::collections::{Map, Set};
use crate::engine::{Kept, Settings};
use crate::error::{Error, Result, Stop};
use crate::geometry::{Area, CellList, Point, Rect, plus};
use crate::limits::Limits;
use crate::memory::Capped;
use crate::pattern::Pattern;
use num_bigint::BigInt;
use std::sync::Arc;

/// The largest population that is separated. This many cells take some gigabytes, and minutes.
const MAX_CELLS: u32 = 1 << 26;
/// Each window is this many times as long as the last.
const WINDOW_RATIO: u64 = 4;
/// The most work, in tiles times generations, for a window longer than `PERIODS_ALWAYS_TRIED`: about a second.
const MAX_WORK: u64 = 1 << 21;
/// The base-2 logarithm of the side of the squares that define nearness: a piece is near another if they have cells in
/// the same or adjacent squares. No known oscillator has a wider gap without a ship in it.
const NEARBY_SQUARE_LOG2: u32 = 7;

/// The contents of a piece: a periodic cluster, or cells for which no period was found.
enum Body {
    Periodic(Arc<PeriodicCluster>),
    Active(CellList),
}

/// One object, or a cluster that is not periodic.
pub(crate) struct Piece {
    /// The position of the piece: the rule's anchor for its first cell.
    pub origin: Point,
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

    /// Returns the piece's cells, relative to its origin.
    pub fn cells(&self) -> &CellList {
        match &self.body {
            Body::Periodic(cluster) => &cluster.orbit.phases[0],
            Body::Active(cells) => cells,
        }
    }

    /// Returns the positions of the piece's cells in its region.
    fn places(&self) -> impl Iterator<Item = Point> {
        self.cells().cells.iter().map(|&cell| plus(cell, self.origin))
    }

    /// Returns whether a window longer than `window` may show that the piece is part of a larger object.
    fn is_doubtful(&self, window: u64) -> bool {
        self.periodic().is_none_or(|periodic| periodic.orbit.period() > window)
    }

    /// Adds the piece to `objects`, or its parts if it splits.
    fn add_objects_to(self, objects: &mut Pieces) -> Result<(), Stop> {
        let Some(whole) = self.periodic().filter(|periodic| !periodic.parts.is_empty()) else {
            return self.add_to(objects);
        };
        for (offset, part) in &whole.parts {
            let body = Body::Periodic(part.clone());
            Self { origin: plus(self.origin, *offset), body, is_disturbed: self.is_disturbed }
                .add_objects_to(objects)?;
        }
        Ok(())
    }

    /// Appends the piece to `pieces`, and charges its cells to their memory limit.
    fn add_to(self, pieces: &mut Pieces) -> Result<(), Stop> {
        if let Body::Active(cells) = &self.body {
            pieces.claim_for_item(CellList::bytes_for(cells.len()))?;
        }
        pieces.push(self)
    }
}

type Pieces = Capped<Vec<Piece>>;

/// The pieces in one part of the plane.
pub(crate) struct Region {
    /// The position in the whole pattern of the pieces' cell (0, 0).
    pub offset: [BigInt; 2],
    pub pieces: Pieces,
}

impl Region {
    pub fn bounds_of(&self, piece: &Piece) -> Rect {
        Area::around(piece.places()).to_rect().expect("a piece has cells").moved(&self.offset)
    }
}

/// Fails if the pattern's rule or grid does not allow separating it into objects. `work` names the operation in the
/// error message, as in "a census".
pub(crate) fn check_separable(pattern: &Pattern, work: &str) -> Result<()> {
    let need = if pattern.grid().is_some() {
        "the unbounded plane; leave out the grid, or drop that of a file with a rule that ends in a colon"
    } else if pattern.rule().alternates() {
        "a background that does not flash"
    } else if pattern.rule().has_marks() {
        "a pattern without the boundary, state 6, which kills its neighbours; name the two-state rule to leave that out"
    } else {
        return Ok(());
    };
    Err(Error::Unsupported(format!("{work} needs {need}")))
}

/// Separates a pattern into pieces, using windows of up to `longest_window` generations, which also limits the periods
/// found. Returns several regions only if the pattern is too wide for one stepper.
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
    thread_local! {
        static CLUSTERER: Kept<Clusterer> = const { Kept::new() };
    }
    /// The largest population that is tried on a kept clusterer, whose memory is small.
    const FEW_CELLS: u32 = 1 << 10;
    let settings = settings.pooled();
    let make = |own_settings: Settings| Clusterer::new(pattern.rule(), &own_settings);
    let job = |clusterer: &mut Clusterer| regions(clusterer, pattern, longest_window, &settings, limits);
    if population <= FEW_CELLS.into()
        && let Some(regions) = Kept::with(&CLUSTERER, pattern, &settings, make, job)?
    {
        return Ok(regions);
    }
    job(&mut make(settings.clone())?)
}

/// Does the work of [`take_apart`] on a given clusterer.
fn regions(
    clusterer: &mut Clusterer,
    pattern: &Pattern,
    longest_window: u64,
    settings: &Settings,
    limits: &Limits,
) -> Result<Vec<Region>> {
    let mut regions = Vec::new();
    let mut pending = vec![pattern.clone()];
    while let Some(part) = pending.pop() {
        if let Some(halves) = cut_if_too_wide(&part, &settings.allowance(limits))? {
            pending.extend(halves);
            continue;
        }
        clusterer.load(&part)?;
        let offset = clusterer.origin.clone();
        regions.push(Region { offset, pieces: pieces(clusterer, &part, longest_window, settings, limits)? });
    }
    Ok(regions)
}

/// Cuts a pattern in two at a wide empty gap if it is too wide for a stepper's 64-bit coordinates, and otherwise
/// returns `None`. A pattern that wide with at most `MAX_CELLS` cells always has such a gap.
fn cut_if_too_wide(pattern: &Pattern, allowance: &Allowance) -> Result<Option<[Pattern; 2]>> {
    /// The width of the gap: more than any rule can cross from both sides in the longest window.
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

/// Takes apart the `pattern` that the clusterer holds, with windows of up to `longest` generations.
fn pieces(
    clusterer: &mut Clusterer,
    pattern: &Pattern,
    longest: u64,
    settings: &Settings,
    limits: &Limits,
) -> Result<Pieces> {
    let mut window = first_window(pattern.rule());
    let (mut pieces, mut objects) = (Pieces::new(settings.claim()), Pieces::new(settings.claim()));
    loop {
        limits.report(pattern.generation().clone(), window as f64 / longest as f64);
        let first_population = clusterer.stepper.population();
        clusterer.find(window, limits)?;
        pieces = regrouped(clusterer, pieces, window, limits)?;
        let square_of = |cell: Point| cell.map(|at| at >> NEARBY_SQUARE_LOG2);
        let mut in_doubt = Capped::<Set<Point>>::new(settings.claim());
        for cell in pieces.iter().filter(|piece| piece.is_doubtful(window)).flat_map(Piece::places) {
            in_doubt.with_room(1)?.insert(square_of(cell));
        }
        if in_doubt.is_empty() || window * WINDOW_RATIO > longest {
            break;
        }
        // The work of a pattern that explodes grows with the cube of the window.
        let explodes = has_outgrown_any_cycle(&first_population.into(), &clusterer.stepper.population().into());
        let is_too_large = window * WINDOW_RATIO * clusterer.stepper.size() as u64 > MAX_WORK;
        if window >= PERIODS_ALWAYS_TRIED && (explodes || is_too_large) {
            limits.note(format!("so much is active that periods above {window} were not sought"));
            break;
        }
        let is_near_doubt =
            |cell: Point| Area::within(1).moved(square_of(cell)).points().any(|it| in_doubt.contains(&it));
        let mut far = pieces.with_room(0)?.extract_if(.., |piece| !piece.places().any(is_near_doubt));
        far.try_for_each(|piece| piece.add_objects_to(&mut objects))?;
        drop(far);
        let (mut cells, mut claim) = (CellList::default(), settings.claim());
        claim.raise_to(CellList::bytes_for(pieces.iter().map(|piece| piece.cells().len()).sum()))?;
        for piece in pieces.iter() {
            cells.cells.extend(piece.places());
            cells.states.extend(&piece.cells().states);
        }
        clusterer.load_cells(&cells)?;
        window *= WINDOW_RATIO;
    }
    pieces.with_room(0)?.drain(..).try_for_each(|piece| piece.add_objects_to(&mut objects))?;
    Ok(objects)
}

/// Makes the pieces for this `window` from the clusters just found, and from the `earlier` pieces of a shorter window.
fn regrouped(clusterer: &mut Clusterer, mut earlier: Pieces, window: u64, limits: &Limits) -> Result<Pieces> {
    let mut claimed_map = Capped::<Map<Point, Piece>>::new(earlier.new_claim());
    let by_first_cell = claimed_map.with_room(earlier.len())?;
    let keyed = |piece: Piece| (plus(piece.cells().cells[0], piece.origin), piece);
    by_first_cell.extend(earlier.with_room(0)?.drain(..).map(keyed));
    let mut pieces = Pieces::new(earlier.new_claim());
    for Cluster { origin, cells } in clusterer.finder.clusters() {
        let first_member = pieces.len();
        let mut members = cells.cells.iter().filter_map(|&cell| by_first_cell.remove(&plus(cell, *origin)));
        members.try_for_each(|member| member.add_to(&mut pieces))?;
        let members = &mut pieces.as_mut_slice()[first_member..];
        if !members.is_empty() && !members.iter().any(|piece| piece.is_doubtful(window / WINDOW_RATIO)) {
            continue;
        }
        let periodic = clusterer.cache.periodic(cells, window.max(PERIODS_ALWAYS_TRIED), limits)?;
        if periodic.is_some() || members.is_empty() {
            pieces.with_room(0)?.truncate(first_member);
            let body = periodic.map_or_else(|| Body::Active(cells.clone()), Body::Periodic);
            Piece { origin: *origin, body, is_disturbed: false }.add_to(&mut pieces)?;
        } else {
            members.iter_mut().for_each(|piece| piece.is_disturbed = true);
        }
    }
    Ok(pieces)
}
