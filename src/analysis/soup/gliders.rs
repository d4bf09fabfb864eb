//! The test for when a glider has escaped from a soup, so that it can be removed.
//!
//! In B3/S23 no pattern's front moves along a diagonal faster than a glider does: x+y gains at
//! most 1 in two generations. So a glider that leads everything else in its own direction is free.

use crate::engine::Lead;
use crate::geometry::{Orientation, Point, minus, plus};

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

pub(super) fn glider_leads() -> GliderLeads {
    let mut leads = [None; 512];
    for phase in PHASES {
        for turn in Orientation::all() {
            let cells = phase.map(|cell| plus(CENTRE, turn.apply(minus(cell, CENTRE))));
            let shape: usize = cells.iter().map(|[x, y]| 1 << (3 * y + x)).sum();
            leads[shape] = Some(Lead { heading: turn.apply(SOUTH_EAST), distance: LEAD });
        }
    }
    leads
}

#[test]
fn every_phase_of_a_glider_is_removed_only_when_it_leads() {
    let leads = glider_leads();
    let mut stepper = crate::engine::stepper(&crate::Rule::default(), None, &crate::Settings::default()).unwrap();
    for (turn, generations) in Orientation::all().flat_map(|turn| (1..=4).map(move |generations| (turn, generations))) {
        for (block_at, is_free) in [([-100, -100], true), ([100, 100], false), ([200, -204], false)] {
            let block = [[0, 0], [1, 0], [0, 1], [1, 1]].map(|cell| plus(cell, block_at));
            let cells: Vec<Point> =
                PHASES[0].iter().chain(&block).map(|&cell| plus(turn.apply(cell), [30, 30])).collect();
            stepper.load_cells(&cells.clone().into()).unwrap();
            stepper.advance(generations, &crate::Limits::default()).unwrap();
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
