//! `RuleSearch`, which says what a pattern is to do, and which rules to try.

use super::partial::KnownCells;
use super::plan::{Goal, Search, Wanted};
use super::rule_goal::{Behaviour, Fate, RuleGoal};
use super::speed::Speed;
use crate::error::{Error, Result};
use crate::pattern::Pattern;
use crate::rule::RuleRange;
use crate::search::wording::refuse;

/// A search for the rules under which the live cells of a pattern do what is asked. Each result is a whole range of rules,
/// under all of which the pattern goes through the same phases.
///
/// It runs as a [`Search`], whose greatest population then applies to every generation. That lists all results if there are at
/// most 2^32 rules to try, and otherwise seeks only the first unless it is told to list all.
///
/// ```
/// use life::search::{RuleSearch, Search};
///
/// let totalistic = life::RuleRange::new(None, None, true)?;
/// let search = RuleSearch::of(&"bo$2bo$3o!".parse()?)?.among(totalistic).with_period(4).with_speed("c/4d".parse()?);
/// let found = Search::from(search).run(&Default::default(), &Default::default())?;
/// let ranges: Vec<_> = found.solutions().iter().map(|solution| &solution.fit.as_ref().unwrap().range).collect();
/// assert!(ranges.iter().any(|range| range.min_rule().to_string() == "B3/S23" && range.count() == 256));
/// # Ok::<(), life::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct RuleSearch(RuleGoal);

/// Returns the cells in state 1 or above of a pattern, as two-state cells at the origin.
fn cells_of(pattern: &Pattern) -> Result<KnownCells> {
    let pattern = pattern.without_marks()?.without_grid().moved_to_origin()?.0;
    refuse(pattern.tree().highest_state() > 1, Error::Unsupported, "a search for rules takes patterns of two states")?;
    KnownCells::of(&pattern)
}

impl RuleSearch {
    /// A search of all isotropic rules without B0, for those under which `pattern` is a spaceship within 50 generations.
    pub fn of(pattern: &Pattern) -> Result<Self> {
        let (fate, range) = (Fate::Is(Behaviour::Spaceship), RuleRange::new(None, None, false)?);
        Ok(Self(RuleGoal { seed: cells_of(pattern)?, fate, range, generations: 50, period: None, speed: None }))
    }

    /// Sets the rules that are tried. None of them may have B0.
    pub fn among(self, range: RuleRange) -> Self {
        Self(RuleGoal { range, ..self.0 })
    }

    /// Sets what the pattern is to be.
    pub fn being(self, behaviour: Behaviour) -> Self {
        Self(RuleGoal { fate: Fate::Is(behaviour), ..self.0 })
    }

    /// Asks instead that the pattern turns into exactly the cells of `target`, in any place and orientation.
    pub fn becoming(self, target: &Pattern) -> Result<Self> {
        Ok(Self(RuleGoal { fate: Fate::Becomes(cells_of(target)?), ..self.0 }))
    }

    /// Sets the longest period, or the last generation at which the pattern may become the target.
    pub fn with_generations(self, generations: u32) -> Self {
        Self(RuleGoal { generations, ..self.0 })
    }

    /// Demands exactly this period, or that the pattern first becomes the target at this generation.
    pub fn with_period(self, period: u32) -> Self {
        Self(RuleGoal { period: Some(period), ..self.0 })
    }

    /// Demands that a ship has this speed, with any period: `c/2` takes `2c/4` too.
    pub fn with_speed(self, speed: Speed) -> Self {
        Self(RuleGoal { speed: Some(speed), ..self.0 })
    }
}

impl From<RuleSearch> for Search {
    fn from(RuleSearch(goal): RuleSearch) -> Self {
        let wanted = if goal.is_vast() { Wanted::First } else { Wanted::All };
        Self::new(Goal::Rules(goal.into())).wanting(wanted)
    }
}
