//! The one code of a periodic object, whatever its phase and orientation.

use crate::format::apgcode::body;
use crate::geometry::{Area, Orientation, Point};
use crate::rule::Rule;

const MAX_AREA: i64 = 40_000;
const MAX_LENGTH: usize = 1280;

/// Keeps the shortest body among the phases that it is shown, and of those the first in ASCII.
pub(super) struct Canon {
    /// Only those in which the object behaves the same.
    orientations: Vec<Orientation>,
    best: Option<String>,
}

impl Canon {
    pub fn new(rule: &Rule) -> Self {
        let is_isotropic = rule.is_isotropic();
        Self {
            orientations: Orientation::all().filter(|&turn| is_isotropic || rule.is_symmetric_under(turn)).collect(),
            best: None,
        }
    }

    /// Shows it a phase, whose cells are asked for only if its box is small enough.
    pub fn consider(&mut self, bounds: Area, cells: impl FnOnce() -> Vec<Point>) {
        let [width, height] = bounds.grown(1).size();
        if width.saturating_mul(height) > MAX_AREA {
            return;
        }
        let cells = cells();
        // No character of a body stands for more than five cells.
        if cells.len() > 5 * self.best.as_ref().map_or(MAX_LENGTH, String::len) {
            return;
        }
        let bodies =
            self.orientations.iter().map(|turn| body(&cells.iter().map(|&cell| turn.apply(cell)).collect::<Vec<_>>()));
        let bodies = bodies.filter(|body| body.len() <= MAX_LENGTH).chain(self.best.take());
        self.best = bodies.min_by(|a, b| (a.len(), a).cmp(&(b.len(), b)));
    }

    pub fn code(self, population: u64, period: u64, moves: bool) -> String {
        let kind = match period {
            _ if moves => format!("q{period}"),
            1 => format!("s{population}"),
            _ => format!("p{period}"),
        };
        self.best.map_or_else(|| format!("ov_{kind}"), |body| format!("x{kind}_{body}"))
    }
}
