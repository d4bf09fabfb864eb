//! The options of a search for rules, with their checks and their words.

use crate::error::{Error, Result, quoted};
use crate::rule::RuleRange;
use crate::search::request::partial::KnownCells;
use crate::search::request::speed::Speed;
use crate::search::wording::counted;
use crate::search::wording::refuse;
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
pub(in crate::search) enum Fate {
    Is(Behaviour),
    /// The pattern turns into exactly these cells, in any place and orientation.
    Becomes(KnownCells),
}

/// The options of a `RuleSearch`, as a checkpoint holds them.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(in crate::search) struct RuleGoal {
    pub seed: KnownCells,
    pub fate: Fate,
    pub range: RuleRange,
    pub(super) generations: u32,
    pub period: Option<u32>,
    pub speed: Option<Speed>,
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
