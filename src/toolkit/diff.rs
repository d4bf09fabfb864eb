//! Whether two patterns are the same, and where they are not.

use super::placing::{Placing, Pose, is_same, note_unlike_copies, pose_of};
use crate::analysis::census::future::{Future, FutureSearch, Question};
use crate::engine::{Settings, Simulation};
use crate::error::{Error, Result, quoted};
use crate::format::ReadOptions;
use crate::geometry::Orientation;
use crate::limits::Limits;
use crate::pattern::Pattern;
use crate::pattern::overlay::Overlay;
use crate::serialize;
use num_bigint::BigUint;
use serde::Serialize;
use std::str::FromStr;

/// What [`diff`] overlooks. Each allows those before it. It is read from `nothing`, `shift`, `symmetry` or `phase`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum UpTo {
    /// The cells have to be in the same places.
    #[default]
    Nothing,
    /// A move.
    Shift,
    /// A rotation or a reflection.
    Symmetry,
    /// Advancing the first pattern, if it is periodic.
    Phase,
}

impl FromStr for UpTo {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        match &*name.to_ascii_lowercase() {
            "nothing" => Ok(Self::Nothing),
            "shift" => Ok(Self::Shift),
            "symmetry" => Ok(Self::Symmetry),
            "phase" => Ok(Self::Phase),
            _ => Err(Error::Invalid(format!("{} is not nothing, shift, symmetry or phase", quoted(name)))),
        }
    }
}

/// What [`diff`] found. Patterns that differ are compared as they lie, or with their top-left corners together if a move
/// is allowed. A cell that has two different states counts on both sides.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Diff {
    /// Whether they have the same cells, up to what was allowed.
    pub same: bool,
    /// How many cells only the first has.
    #[serde(serialize_with = "serialize::text")]
    pub only_in_first: BigUint,
    /// How many cells only the second has.
    #[serde(serialize_with = "serialize::text")]
    pub only_in_second: BigUint,
    /// What turns the first into the second, if they are the same.
    pub placing: Option<Placing>,
    /// The cells in which they differ, in the coordinates of the second.
    #[serde(skip)]
    pub difference: Pattern,
    /// Both, as they were compared.
    #[serde(skip)]
    sides: [Pattern; 2],
}

/// Compares the cells and their states. It is no difference that the rules, grids or generations are not the same.
///
/// For [`UpTo::Phase`] it may have to learn whether the first is periodic. Some patterns never show that, so set a timeout.
pub fn diff(first: &Pattern, second: &Pattern, up_to: UpTo, settings: &Settings, limits: &Limits) -> Result<Diff> {
    let allowance = settings.allowance(limits);
    if first.rule() != second.rule() {
        limits.warn("the patterns have different rules; only their cells are compared".into());
    }
    if up_to >= if first.rule().is_triangular() { UpTo::Shift } else { UpTo::Symmetry } {
        note_unlike_copies(first.rule(), limits);
    }
    let mut placing = match up_to {
        _ if is_same(first, second) => Some(Placing::same()),
        UpTo::Nothing => None,
        UpTo::Shift => pose_of(first, second, [Orientation::SAME], &allowance)?.map(|pose| pose.placing()),
        _ => pose_of(first, second, Orientation::by_preference(), &allowance)?.map(|pose| pose.placing()),
    };
    if placing.is_none() && up_to == UpTo::Phase {
        placing = pose_in_later_phase(first, second, settings, limits)?.map(|pose| pose.placing());
    }
    let first = match up_to {
        _ if placing.is_some() => second.off_grid(),
        UpTo::Nothing => first.off_grid(),
        _ => first.off_grid().placed(Orientation::SAME, &second.corner(), &allowance)?,
    };
    if first.background_is_alive() != second.background_is_alive() {
        limits
            .warn("only one has a live background; the counts are of the cells that differ from each one's own".into());
    }
    let rule = if first.rule().states() > second.rule().states() { first.rule() } else { second.rule() }.clone();
    let sides = [first.under(rule.clone(), &allowance)?, second.off_grid().under(rule, &allowance)?];
    let difference = sides[1].combined(&sides[0], Overlay::Xor, &allowance)?;
    let count = |side: &Pattern| difference.combined(side, Overlay::Intersection, &allowance).map(|it| it.population());
    let (only_in_first, only_in_second) = (count(&sides[0])?, count(&sides[1])?);
    Ok(Diff { same: placing.is_some(), only_in_first, only_in_second, placing, difference, sides })
}

fn pose_in_later_phase(
    first: &Pattern,
    second: &Pattern,
    settings: &Settings,
    limits: &Limits,
) -> Result<Option<Pose>> {
    let period = match FutureSearch::new(first, Question::Identify, &settings.resolved())?.run(limits)? {
        Future::Repeats(cycle, _) if cycle.starts_with(first) => cycle.period,
        _ => {
            limits.note("the first pattern is not periodic, so it has no other phases".into());
            return Ok(None);
        }
    };
    let mut simulation = Simulation::new(first, settings)?;
    let (population, unobserved) = (second.population(), limits.without_progress());
    for phase in 1..period {
        simulation.advance(1u8, &unobserved)?;
        if simulation.population()? == population
            && let Some(pose) =
                pose_of(&simulation.pattern()?, second, Orientation::by_preference(), &settings.allowance(limits))?
        {
            return Ok(Some(Pose { phase, ..pose }));
        }
        limits.report(simulation.generation().clone(), phase as f64 / period as f64);
    }
    Ok(None)
}

/// States 1 to 4 are grey, orange, blue and green, which the colour-blind can tell apart.
const COLOURS: &str = "@RULE Difference
@TABLE
n_states:5
neighborhood:vonNeumann
symmetries:none
@COLORS
1 150 150 150
2 213 94 0
3 0 114 178
4 0 158 115
";

impl Diff {
    /// A pattern to be drawn: grey where the two agree, orange where only the first has a cell, blue where only the
    /// second has, and green where their states differ. Of what they agree on it has as much as leaves the differences in sight.
    pub fn for_drawing(&self, settings: &Settings, limits: &Limits) -> Result<Pattern> {
        /// A picture of the default size shows so many cells a side in their colours.
        const WIDEST: u32 = 700;
        /// Enough to recognise the place.
        const SURROUNDINGS: i64 = 40;
        let allowance = settings.allowance(limits);
        let rule = ReadOptions::default().with_rule_file("Difference.rule", COLOURS)?.find_rule("Difference")?.rule;
        let blank = Pattern::default().with_rule(rule);
        let [first, second] = &self.sides;
        let is_narrow =
            |part: &Pattern| part.bounding_box().is_none_or(|it| it.width().max(it.height()) <= WIDEST.into());
        let mut shown = first.combined(second, Overlay::Union, &allowance)?;
        if let Some(bounds) = self.difference.bounding_box().filter(|_| !is_narrow(&shown)) {
            shown = shown.within(Some(&bounds.grown(SURROUNDINGS)), &allowance)?;
            if !is_narrow(&shown) {
                shown = self.difference.clone();
            }
        }
        let in_second = self.difference.combined(second, Overlay::Intersection, &allowance)?;
        let in_both = in_second.combined(first, Overlay::Intersection, &allowance)?;
        let mut drawn = blank.clone();
        for (state, layer) in (1..).zip([&shown, &self.difference, &in_second, &in_both]) {
            let tree = layer.tree().mapped(blank.tree().scale, |_| state, &allowance)?;
            drawn = drawn.combined(&blank.evolved(tree, BigUint::ZERO), Overlay::Union, &allowance)?;
        }
        Ok(drawn)
    }
}
