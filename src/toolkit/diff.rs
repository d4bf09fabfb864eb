//! Compares two patterns, and finds the cells in which they differ.

use crate::analysis::census::future::{Future, FutureSearch, Question};
use crate::engine::{Settings, Simulation};
use crate::error::{Error, Result, quoted};
use crate::format::ReadOptions;
use crate::geometry::Orientation;
use crate::geometry::placing::{Placing, Pose};
use crate::limits::Limits;
use crate::pattern::Pattern;
use crate::pattern::overlay::Overlay;
use num_bigint::BigUint;
use serde::Serialize;
use serde_with::{DisplayFromStr, serde_as};
use std::str::FromStr;
use std::sync::Arc;
use std::time::Duration;

/// The differences that [`diff`] ignores. Each variant includes those before it. Parsed from `nothing`, `shift`,
/// `symmetry` or `phase`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum UpTo {
    /// The cells have to be in the same places.
    #[default]
    Nothing,
    /// The patterns may differ by a translation.
    Shift,
    /// The patterns may differ by a rotation or reflection that is a symmetry of the first pattern's rule.
    Symmetry,
    /// The second pattern may be another phase of the first, if the first is periodic.
    Phase,
}

impl UpTo {
    /// Returns the timeout that the front ends give [`diff`] by default. Only a search for phases needs one, since a
    /// pattern may never show whether it is periodic.
    pub fn default_timeout(self) -> Duration {
        if self == Self::Phase { Duration::from_secs(60) } else { Duration::MAX }
    }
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

/// The result of [`diff`]. Patterns that differ are compared in place, or with their top-left corners aligned if a
/// shift is allowed, or with their live cells aligned if only marks differ. A cell that has a different state in each pattern counts on both sides.
#[serde_as]
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Diff {
    /// Whether the patterns have the same cells, apart from the differences that [`UpTo`] allows.
    pub same: bool,
    /// How many cells only the first has.
    #[serde_as(as = "DisplayFromStr")]
    pub only_in_first: BigUint,
    /// How many cells only the second has.
    #[serde_as(as = "DisplayFromStr")]
    pub only_in_second: BigUint,
    /// The steps that turn the first pattern into the second, if they are the same.
    pub placing: Option<Placing>,
    /// Whether the patterns have the same live cells, and differ only in History or Super marks.
    pub only_marks_differ: bool,
    /// The cells in which the patterns differ, in the coordinates of the second.
    #[serde(skip)]
    pub difference: Pattern,
    /// The two patterns, aligned as they were compared.
    #[serde(skip)]
    sides: [Pattern; 2],
}

/// Compares the cells of two patterns and their states, marks included. Different rules, grids or generations do not
/// count as a difference.
///
/// [`UpTo::Phase`] may have to find out whether the first pattern is periodic. Some patterns never show that, so set a
/// timeout.
pub fn diff(first: &Pattern, second: &Pattern, up_to: UpTo, settings: &Settings, limits: &Limits) -> Result<Diff> {
    let allowance = settings.allowance(limits);
    if first.rule().without_marks() != second.rule().without_marks() {
        limits.warn("the patterns have different rules; only their cells are compared".into());
    }
    let has_marks = first.rule().has_marks() || second.rule().has_marks();
    // Trails keep a pattern with marks from repeating, so phases are sought only among the live cells, below.
    let as_given_up_to = if has_marks { up_to.min(UpTo::Symmetry) } else { up_to };
    let mut placing = find_placing(first, second, as_given_up_to, settings, limits)?;
    // The first pattern with its live cells on those of the second, if the marks then differ.
    let mut aligned = None;
    if placing.is_none() && has_marks {
        let [live_first, live_second] = [first.live_cells(&allowance)?, second.live_cells(&allowance)?];
        if let Some(of_live_cells) = find_placing(&live_first, &live_second, up_to, settings, limits)? {
            // The trail that the first leaves on its way to the other phase is no difference between the two.
            if [first, second].iter().any(|side| side.tree().highest_state() > 1) {
                let placed = of_live_cells.apply(&first.without_grid(), settings, limits)?;
                aligned = Some(placed).filter(|placed| !placed.is_same_state(second));
            }
            placing = aligned.is_none().then_some(of_live_cells);
        }
    }
    let only_marks_differ = aligned.is_some();
    let first = match (aligned, up_to) {
        (Some(aligned), _) => aligned,
        _ if placing.is_some() => second.without_grid(),
        (_, UpTo::Nothing) => first.without_grid(),
        _ => first.without_grid().placed(Orientation::SAME, &second.corner(), &allowance)?,
    };
    if first.background_is_alive() != second.background_is_alive() {
        limits
            .warn("only one has a live background; the counts are of the cells that differ from each one's own".into());
    }
    let wider = if first.rule().states() > second.rule().states() { &first } else { second };
    // Each side keeps the numbers of its states, whatever they mean under the other's rule.
    let blank = wider.without_grid().blank().counting_marks();
    let widened = |side: &Pattern| -> Result<Pattern> {
        let tree = side.tree_at(blank.tree().scale, &allowance)?;
        Ok(blank.evolved(Arc::unwrap_or_clone(tree), side.generation().clone()))
    };
    let sides = [widened(&first)?, widened(second)?];
    let difference = sides[1].combined(&sides[0], Overlay::Xor, &allowance)?;
    let count = |side: &Pattern| difference.combined(side, Overlay::Intersection, &allowance).map(|it| it.population());
    let (only_in_first, only_in_second) = (count(&sides[0])?, count(&sides[1])?);
    Ok(Diff { same: placing.is_some(), only_in_first, only_in_second, placing, only_marks_differ, difference, sides })
}

/// Looks for a placing that turns `first` into `second`, among those that `up_to` allows.
fn find_placing(
    first: &Pattern,
    second: &Pattern,
    up_to: UpTo,
    settings: &Settings,
    limits: &Limits,
) -> Result<Option<Placing>> {
    let turns = match up_to {
        _ if first.is_same_state(second) => return Ok(Some(Placing::same())),
        UpTo::Nothing => return Ok(None),
        UpTo::Shift => vec![Orientation::SAME],
        _ => first.rule().symmetries(),
    };
    let allowance = settings.allowance(limits);
    let placing_of = |state: &Pattern, phase: u64| -> Result<Option<Placing>> {
        let turn = state.orientation_to(second, turns.iter().copied(), &allowance)?;
        Ok(turn.map(|turn| Pose::new(second.corner(), turn, phase).placing()))
    };
    let placing = placing_of(first, 0)?;
    if placing.is_some() || up_to < UpTo::Phase {
        return Ok(placing);
    }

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
            && let Some(placing) = placing_of(&simulation.pattern()?, phase)?
        {
            return Ok(Some(placing));
        }
        limits.report(simulation.generation().clone(), phase as f64 / period as f64);
    }
    Ok(None)
}

/// A rule file that only supplies the colours of a drawn difference. States 1 to 4 are grey, orange, blue and green,
/// which the colour-blind can tell apart.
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
    /// Returns a pattern that shows the comparison when drawn: grey where the two agree, orange where only the first
    /// has a cell, blue where only the second has one, and green where their states differ. Grey cells are cropped or
    /// left out if they would make the differences too small to see.
    pub fn for_drawing(&self, settings: &Settings, limits: &Limits) -> Result<Pattern> {
        /// The most cells a side that a picture of the default size shows in their own colours.
        const WIDEST: u32 = 700;
        /// The margin of cells kept around the differences: enough to recognise the place.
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
