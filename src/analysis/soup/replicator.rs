//! Recognises a soup from which a replicator has broken free.
//!
//! A replicator's copies cancel where they meet, so they thin out and come back in ever longer cycles, and the soup never
//! follows a law of growth. But its foremost copies can be cut off and run alone, and no ash lies in their way. That is
//! evidence and no proof, since a faster ship could still overtake them.
//!
//! ~~~text
//! oo  oo        oo  oo    .:ash:.    oo  oo        oo  oo
//!                                                  [front]
//! ~~~

use crate::analysis::census::settle::Settler;
use crate::analysis::objects::clusters::first_window;
use crate::collections::Set;
use crate::engine::{Settings, Stepper, stepper};
use crate::error::Result;
use crate::geometry::{Area, CellList, Point, minus, plus};
use crate::limits::Limits;
use crate::rule::Rule;

/// Catagolue's code for a soup with a replicator.
pub(super) const REPLICATOR_APGCODE: &str = "zz_REPLICATOR";

/// A soup is examined only once it is this wide or high, which is more than nearly any ash is.
const LEAST_SPAN: i64 = 512;
/// A soup with less activity than this is wide only because of a few ships, or its replicator is at a thin stage.
const LEAST_ACTIVITY: usize = 12;
/// A front ends where this many lines are empty. Whatever a replicator drags along, as a bomber does its blinker, is nearer.
const WIDE_GAP: i64 = 48;
/// A front of this many lines already includes whatever its replicator drags along, so it ends at a `NARROW_GAP`.
const DEEP_FRONT: i64 = 96;
/// The empty lines that end a deep front: just too many to lie within one copy of a replicator.
const NARROW_GAP: i64 = 6;
/// The deepest front that is tried. A deeper one takes longer to part from its copy.
const DEEPEST_FRONT: i64 = 256;
/// The generations in which a front has to become two copies of itself. That is enough for the deepest one, if the copies
/// move apart at c/8.
const LATEST_COPY: u64 = 1 << 11;
/// The generations between looks for two copies of the front. A replicator is two copies again whenever its age doubles,
/// so it is at some multiple of this interval too.
const LOOK_EVERY: u64 = 32;
/// How many times a front that has become two copies is checked again at twice its age, when the copies must be twice as
/// far apart. These checks rule out a pattern that splits only once.
const DOUBLINGS: usize = 2;

/// Returns whether a replicator leads all of the settler's cells but the ships, in some direction. It may advance the
/// settler.
pub(super) fn has_free_replicator(
    settler: &mut Settler,
    rule: &Rule,
    settings: &Settings,
    limits: &Limits,
) -> Result<bool> {
    let is_wide = |bounds: Area| bounds.size().into_iter().any(|side| side >= LEAST_SPAN);
    if settler.stepper().activity() < LEAST_ACTIVITY || !settler.stepper().bounds().is_some_and(is_wide) {
        return Ok(false);
    }
    // Each cluster that is no ship, with its box and whether it is active.
    let mut clusters = Vec::new();
    for (cluster, periodic) in settler.clusters(first_window(rule), limits)? {
        if periodic.as_ref().is_none_or(|periodic| !periodic.orbit.moves()) {
            let bounds = Area::around(cluster.cells.cells.iter().copied()).moved(cluster.origin);
            clusters.push((cluster, bounds, periodic.is_none()));
        }
    }
    if !clusters.iter().map(|&(_, bounds, _)| bounds).reduce(Area::union).is_some_and(is_wide) {
        return Ok(false);
    }
    for (axis, is_forward) in [(0, false), (0, true), (1, false), (1, true)] {
        // How far a box's nearest and its furthest line lie behind the line 0, for one who looks along the axis.
        let depths =
            |Area { start, end }: Area| if is_forward { [-end[axis], -start[axis]] } else { [start[axis], end[axis]] };
        clusters.sort_by_key(|&(_, bounds, _)| depths(bounds));
        let (_, mut bounds, _) = clusters[0];
        let mut front = CellList::default();
        let (mut is_active, mut has_gap) = (false, false);
        for &(cluster, its_bounds, is_changing) in &clusters {
            let least_gap = if bounds.size()[axis] < DEEP_FRONT { WIDE_GAP } else { NARROW_GAP };
            has_gap = depths(its_bounds)[0] >= depths(bounds)[1] + least_gap;
            if has_gap {
                break;
            }
            (bounds, is_active) = (bounds.union(its_bounds), is_active || is_changing);
            front.append(cluster.in_place());
        }
        if has_gap
            && is_active
            && bounds.size()[axis] <= DEEPEST_FRONT
            && replicates(&front.in_reading_order(), &mut *stepper(rule, None, settings)?, limits)?
        {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Returns whether some cells, in reading order, become two copies of themselves, and go on doing so as a replicator does.
fn replicates(cells: &CellList, stepper: &mut dyn Stepper, limits: &Limits) -> Result<bool> {
    stepper.load_cells(cells)?;
    for mut generation in (LOOK_EVERY..=LATEST_COPY).step_by(LOOK_EVERY as usize) {
        limits.check()?;
        stepper.advance(LOOK_EVERY, limits)?;
        let Some(mut offsets) = offsets_of_two_copies(cells, stepper) else { continue };
        for _ in 0..DOUBLINGS {
            stepper.advance(generation, limits)?;
            (generation, offsets) = (2 * generation, offsets.map(|offset| plus(offset, offset)));
            if offsets_of_two_copies(cells, stepper) != Some(offsets) {
                return Ok(false);
            }
        }
        return Ok(true);
    }
    Ok(false)
}

/// Returns how far each copy has moved, if the stepper holds two copies of `cells` and nothing else.
fn offsets_of_two_copies(cells: &CellList, stepper: &dyn Stepper) -> Option<[Point; 2]> {
    if stepper.population() != 2 * cells.len() as u64 {
        return None;
    }
    // The first cell in reading order is the first of one copy, and the last cell is the last of the other.
    let now = stepper.cells();
    let offsets = [minus(now.cells[0], cells.cells[0]), minus(*now.cells.last()?, *cells.cells.last()?)];
    let copy = |offset: Point| cells.iter().map(move |(cell, state)| (plus(cell, offset), state));
    let copies: Set<(Point, u8)> = offsets.into_iter().flat_map(copy).collect();
    now.iter().all(|cell| copies.contains(&cell)).then_some(offsets)
}

#[test]
fn a_replicator_is_told_from_a_bomber_and_from_chaos() {
    let (rule, settings, limits): (Rule, _, _) = ("B36/S23".parse().unwrap(), Settings::default(), Limits::default());
    let is_recognised = |cells: &str| {
        let mut settler = Settler::new(&rule, &settings).unwrap();
        // The block makes the pattern wide, and is the ash behind the front.
        let pattern = format!("{cells}$600b2o$600b2o!").parse::<crate::Pattern>().unwrap().with_rule(rule.clone());
        settler.load(&pattern).unwrap();
        (0..100).any(|_| {
            !settler.step(&limits).unwrap() && has_free_replicator(&mut settler, &rule, &settings, &limits).unwrap()
        })
    };
    assert!(is_recognised("2b3o$bo2bo$o3bo$o2bo$3o"));
    assert!(!is_recognised("b3o$o$o$o8bo$9bo$9bo"));
    assert!(!is_recognised("b2o$2o$bo"));
}
