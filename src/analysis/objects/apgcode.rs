//! Computes the canonical apgcode of a periodic object, which is the same for every phase and orientation.

use crate::format::apgcode::body;
use crate::geometry::{Area, CellList, Orientation};
use crate::rule::Rule;

/// The apgcode of a pattern with no cells.
pub(crate) const EMPTY_APGCODE: &str = "xs0_0";
/// Catagolue does not encode a phase whose box, with a margin of one cell, has a larger area than this.
const MAX_AREA: i64 = 40_000;
/// Catagolue does not use an encoding longer than this. An object with no phase within both limits is *oversized*, and
/// gets a code such as `ov_p30`.
const MAX_LENGTH: usize = 1280;
/// A character of a body is a column of five cells.
const CELLS_PER_CHARACTER: usize = 5;

/// Builds an apgcode from an object's phases. The *body* is the part after the underscore, which encodes the cells. The
/// shortest body wins, and ties go to the first in ASCII order.
pub(crate) struct ApgcodeBuilder<'a> {
    rule: &'a Rule,
    /// The orientations to try: only those in which the object behaves the same under the rule.
    orientations: &'a [Orientation],
    best_body: Option<String>,
}

impl<'a> ApgcodeBuilder<'a> {
    pub fn new(rule: &'a Rule, orientations: &'a [Orientation]) -> Self {
        Self { rule, orientations, best_body: None }
    }

    /// Considers one phase in every orientation. Calls `cells` only if the phase's box is small enough to encode.
    pub fn add_phase(&mut self, bounds: Area, cells: impl FnOnce() -> CellList) {
        let [width, height] = bounds.grown(1).size();
        if width.saturating_mul(height) > MAX_AREA {
            return;
        }
        let cells = cells();
        let length_to_beat = self.best_body.as_ref().map_or(MAX_LENGTH, String::len);
        if cells.len() > CELLS_PER_CHARACTER * length_to_beat {
            return;
        }
        for turn in self.orientations {
            let body = body(&cells.mapped(|cell| turn.apply(cell)), self.rule);
            let is_best = self.best_body.as_ref().is_none_or(|best| (body.len(), &body) < (best.len(), best));
            if is_best && body.len() <= MAX_LENGTH {
                self.best_body = Some(body);
            }
        }
    }

    /// Returns the apgcode: the prefix for a still life, an oscillator or a ship, and the best body.
    pub fn finish(self, population: u64, period: u64, moves: bool) -> String {
        let kind = match period {
            _ if moves => format!("q{period}"),
            1 => format!("s{population}"),
            _ => format!("p{period}"),
        };
        match self.best_body {
            Some(body) => format!("x{kind}_{body}"),
            None => format!("ov_{kind}"),
        }
    }
}
