//! `RuleSearch`, which says what a pattern is to do, and which rules to try.

use crate::error::{Error, Result, quoted};
use crate::pattern::Pattern;
use crate::rule::RuleRange;
use crate::search::request::partial::KnownCells;
use crate::search::request::plan::{Goal, Search, Wanted};
use crate::search::request::speed::Speed;
use crate::search::stages::check::refuse;
use crate::search::stages::words::counted;
use serde::{Deserialize, Serialize};
use std::str::FromStr;

/// The most rules that a search tries in full unless it is told to. So many take hours at worst.
const MOST_RULES_BY_DEFAULT: u128 = 1 << 32;

/// What a pattern is to be under the rules that are sought. It is parsed from `spaceship`, `oscillator`, `still-life` or `gun`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Behaviour {
    /// It returns in another place.
    Spaceship,
    /// It returns in its place, after two generations or more.
    Oscillator,
    /// It does not change.
    StillLife,
    /// It returns in its place again and again, and each time adds ships. This rests on evidence, not on proof.
    Gun,
}

impl FromStr for Behaviour {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        match &*crate::builtin::name_key(name) {
            "spaceship" | "ship" => Ok(Self::Spaceship),
            "oscillator" => Ok(Self::Oscillator),
            "stilllife" => Ok(Self::StillLife),
            "gun" => Ok(Self::Gun),
            _ => Err(Error::Invalid(format!("{} is not spaceship, oscillator, still-life or gun", quoted(name)))),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Fate {
    Is(Behaviour),
    /// The pattern turns into exactly these cells, in any place and orientation.
    Becomes(KnownCells),
}

/// The options of a [`RuleSearch`], as a checkpoint holds them.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(in crate::search) struct RuleGoal {
    pub seed: KnownCells,
    pub(super) fate: Fate,
    pub range: RuleRange,
    generations: u32,
    pub(super) period: Option<u32>,
    pub(super) speed: Option<Speed>,
}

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

impl RuleGoal {
    /// Returns whether there are too many rules to try them all, unless the population is bounded.
    pub fn is_vast(&self) -> bool {
        self.range.count() > MOST_RULES_BY_DEFAULT && self.generations() > 2
    }

    /// Returns the last generation at which the pattern may return, or become the target.
    pub fn generations(&self) -> u32 {
        if self.fate == Fate::Is(Behaviour::StillLife) { 1 } else { self.period.unwrap_or(self.generations) }
    }

    /// Returns whether the pattern is to be a ship, an oscillator or a still life.
    pub fn is_periodic(&self) -> bool {
        matches!(self.fate, Fate::Is(behaviour) if behaviour != Behaviour::Gun)
    }

    pub fn check(&self) -> Result<()> {
        self.seed.check()?;
        refuse(self.seed.area().is_empty(), Error::Invalid, "the pattern is empty, and stays so under every rule")?;
        let has_b0 = self.range.bounds()?[1] & crate::rule::isotropic::transition_of(0) != 0;
        refuse(has_b0, Error::Unsupported, "a search for rules takes none with B0; leave it out of the maximum rule")?;
        let is_ship = self.fate == Fate::Is(Behaviour::Spaceship);
        refuse(self.speed.is_some() && !is_ship, Error::Invalid, "only a spaceship has a speed")?;
        if let (Some(speed), Some(period)) = (self.speed, self.period) {
            speed.with_period(period)?;
        }
        match (&self.fate, self.period) {
            (Fate::Becomes(target), _) => target.check(),
            (Fate::Is(Behaviour::Oscillator), Some(1)) | (Fate::Is(Behaviour::StillLife), Some(2..)) => {
                Err(Error::Invalid("a still life has period 1, and an oscillator 2 or more".into()))
            }
            _ => Ok(()),
        }
    }

    /// Describes the results, as in "ranges of the totalistic rules from … in which the pattern is a gun with a period of up to 50".
    pub fn words(&self) -> String {
        let what = match self.fate {
            Fate::Is(Behaviour::Spaceship) => {
                self.speed.map_or("is a spaceship".into(), |it| format!("is a {it} spaceship"))
            }
            Fate::Is(Behaviour::Oscillator) => "is an oscillator".into(),
            Fate::Is(Behaviour::StillLife) => "is a still life".into(),
            Fate::Is(Behaviour::Gun) => "is a gun".into(),
            Fate::Becomes(_) => "becomes the target".into(),
        };
        let when = match (&self.fate, self.period) {
            (Fate::Is(Behaviour::StillLife), _) => String::new(),
            (Fate::Is(_), Some(period)) => format!(" of period {period}"),
            (Fate::Is(_), None) => format!(" with a period of up to {}", self.generations),
            (Fate::Becomes(_), Some(generation)) => format!(" at generation {generation}"),
            (Fate::Becomes(_), None) => format!(" within {}", counted(self.generations, "generation")),
        };
        format!("ranges of {} in which the pattern {what}{when}", self.range.words())
    }
}
