//! The test for when a glider has escaped from a soup, so that it can be removed.
//!
//! In Life and many rules near it, no pattern's front moves along a diagonal faster than a glider does: x+y gains at
//! most 1 in two generations. So a glider that leads everything else in its own direction is free.

use crate::engine::Lead;
use crate::geometry::{Area, Orientation, Point, minus, plus};
use crate::rule::{Rule, may_advance};

/// How far, in x+y, a glider's centre must be ahead of all other cells so that no cell has neighbours in both.
///
/// Two cells with a common neighbour differ by at most 4, so the gap takes 5. The glider's own cells lie up to 2 behind
/// its centre. Neither the glider nor the front behind it moves evenly through the phases, which takes up to 3 more.
/// That leaves 2 spare.
const LEAD: i64 = 12;
/// Two phases of the glider that heads south-east. The other two are their mirror images.
const PHASES: [[Point; 5]; 2] = [[[1, 0], [2, 1], [0, 2], [1, 2], [2, 2]], [[0, 0], [2, 0], [1, 1], [2, 1], [1, 2]]];
const SOUTH_EAST: Point = [1, 1];
const CENTRE: Point = [1, 1];

pub(super) const GLIDER_APGCODE: &str = "xq4_153";

/// A lookup table from a 3x3 bitmap to the heading and lead with which it escapes, or `None` if it is not a glider. The
/// cell (x, y) is bit `3 * y + x` of the index.
pub(super) type GliderLeads = [Option<Lead>; 512];

/// Returns `None` unless the rule is isotropic, has two states, no B0 and Life's glider, and has nothing that is faster
/// along a diagonal.
pub(super) fn glider_leads(rule: &Rule) -> Option<Box<GliderLeads>> {
    let is_near_life = rule.states() == 2 && !rule.is_wide() && !rule.has_b0() && rule.is_isotropic();
    if !is_near_life || rule.is_triangular() || !has_glider(rule) || !has_speed_limit(rule) {
        return None;
    }
    let mut leads = [None; 512];
    for phase in PHASES {
        for turn in Orientation::all() {
            let cells = phase.map(|cell| plus(CENTRE, turn.apply(minus(cell, CENTRE))));
            let shape: usize = cells.iter().map(|[x, y]| 1 << (3 * y + x)).sum();
            leads[shape] = Some(Lead { heading: turn.apply(SOUTH_EAST), distance: LEAD });
        }
    }
    Some(leads.into())
}

/// Returns the generation after some `cells`, which lie near the origin, in reading order.
fn next_generation(cells: &[Point], rule: &Rule) -> Vec<Point> {
    /// No cell here gets further from the origin than this.
    const REACH: i64 = 4;
    let square = |[x, y]: Point| [y - 1, y, y + 1].map(|y| [x - 1, x, x + 1].map(|x| cells.contains(&[x, y])));
    Area::within(REACH).points().filter(|&cell| rule.next_state(square(cell))).collect()
}

/// Returns whether both phases step as in Life. Under an isotropic rule, the other two then do so too.
fn has_glider(rule: &Rule) -> bool {
    PHASES.iter().all(|phase| next_generation(phase, rule) == next_generation(phase, &Rule::default()))
}

/// Returns whether x+y gains at most 1 in two generations, and in the first of them.
fn has_speed_limit(rule: &Rule) -> bool {
    (1..=2).all(|generations| !may_advance(&rule.tables()[..generations], SOUTH_EAST, 2))
}

#[test]
fn gliders_are_removed_only_under_rules_that_have_them_and_nothing_faster() {
    let removes = |rule: &str| glider_leads(&rule.parse().unwrap()).is_some();
    assert!(["B3/S23", "B36/S23", "B38/S238", "B37/S23"].into_iter().all(removes));
    // With S4 or S5 a front can gain 2 in two generations, B34 has no glider, and the others are not two-state rules of the square.
    assert!(!["B3/S234", "B3/S235", "B34/S23", "B3/S23H", "23/3/3", "B3/S23V"].into_iter().any(removes));
}

#[test]
fn every_phase_of_a_glider_is_removed_only_when_it_leads() {
    let leads = glider_leads(&Rule::default()).unwrap();
    let mut stepper = crate::engine::stepper(&Rule::default(), None, &crate::Settings::default()).unwrap();
    for (turn, generations) in Orientation::all().flat_map(|turn| (1..=4).map(move |generations| (turn, generations))) {
        for (block_at, is_free) in [([-100, -100], true), ([100, 100], false), ([200, -204], false)] {
            let block = [[0, 0], [1, 0], [0, 1], [1, 1]].map(|cell| plus(cell, block_at));
            let cells: Vec<Point> =
                PHASES[0].iter().chain(&block).map(|&cell| plus(turn.apply(cell), [30, 30])).collect();
            stepper.load_cells(&cells.clone().into()).unwrap();
            stepper.advance(generations, &crate::Limits::default()).unwrap();
            // Only what has changed in a whole visit is looked at.
            stepper.advance(4, &crate::Limits::default()).unwrap();
            assert_eq!(
                stepper.remove_leader(&|shape| leads[shape]),
                is_free.then_some(5),
                "{turn:?} {generations} {block_at:?}"
            );
            stepper.advance(32, &crate::Limits::default()).unwrap();
            assert_eq!(stepper.population(), if is_free { 4 } else { 9 });
        }
    }
}
