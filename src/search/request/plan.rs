//! `Search`, which says what to find, where to look and how many are wanted.

use super::partial::{KnownCells, PartialPattern};
use super::speed::Speed;
use super::symmetry::SearchSymmetry;
use crate::analysis::Shard;
use crate::error::{Error, Result};
use crate::pattern::Pattern;
use crate::rule::{Rule, RuleString};
use crate::search::request::catalyst_goal::CatalystGoal;
use crate::search::request::rule_goal::RuleGoal;
use serde::{Deserialize, Serialize};
use serde_with::{DisplayFromStr, serde_as};

/// What kind of pattern is sought.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(in crate::search) enum Goal {
    Ship(Speed),
    Oscillator(u32),
    StillLife,
    PseudoStillLife,
    Parent {
        target: KnownCells,
        generations: u32,
        /// Whether the parent is in an odd generation. It is false unless the rule's background flashes.
        is_odd: bool,
    },
    Completion {
        drawing: KnownCells,
        period: u32,
        speed: Option<Speed>,
    },
    Catalysts(Box<CatalystGoal>),
    Rules(Box<RuleGoal>),
}

/// Which of the solutions a search is to give.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Wanted {
    /// The first that is found.
    #[default]
    First,
    /// All of them.
    All,
    /// Only their number.
    Count,
    /// One with the least population.
    Smallest,
}

/// The method for a search in a box. Tests hold the methods to each other with it.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Method {
    Best,
    Backtracking,
    Sat,
}

/// A search for patterns that do what is asked. It is under Life unless a rule or a pattern says otherwise. Options that do
/// not go together are refused when it is [`run`](Self::run).
#[serde_as]
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[must_use]
pub struct Search {
    pub(in crate::search) goal: Goal,
    #[serde_as(as = "DisplayFromStr")]
    pub(in crate::search) rule: Rule,
    pub(in crate::search) size: Option<[u32; 2]>,
    pub(in crate::search) width: Option<u32>,
    pub(in crate::search) cells: Option<u32>,
    pub(in crate::search) margin: Option<u32>,
    pub(in crate::search) symmetry: Option<SearchSymmetry>,
    pub(in crate::search) glide: bool,
    pub(in crate::search) max_population: Option<u32>,
    pub(in crate::search) wanted: Wanted,
    #[serde_as(as = "Option<DisplayFromStr>")]
    pub(in crate::search) seed: Option<u64>,
    pub(in crate::search) method: Method,
    #[serde(skip)]
    pub(in crate::search) shard: Shard,
}

impl Search {
    pub(in crate::search) fn new(goal: Goal) -> Self {
        // A SAT solver divides a search into other shards, so a build without one must not mix its shards with others.
        let lacks_solver = !cfg!(feature = "sat") && matches!(goal, Goal::Parent { .. } | Goal::Completion { .. });
        Self {
            goal,
            rule: Rule::default(),
            size: None,
            width: None,
            cells: None,
            margin: None,
            symmetry: None,
            glide: false,
            max_population: None,
            wanted: Wanted::default(),
            seed: None,
            method: if lacks_solver { Method::Backtracking } else { Method::Best },
            shard: Shard::WHOLE,
        }
    }

    /// A search for ships of exactly this speed and period.
    pub fn ship(speed: Speed) -> Self {
        Self::new(Goal::Ship(speed))
    }

    /// A search for oscillators of exactly this period.
    pub fn oscillator(period: u32) -> Self {
        Self::new(Goal::Oscillator(period))
    }

    /// A search for strict still lifes.
    pub fn still_life() -> Self {
        Self::new(Goal::StillLife)
    }

    /// A search for pseudo still lifes: those that split into stable parts, which touch the same dead cells.
    pub fn pseudo_still_life() -> Self {
        Self::new(Goal::PseudoStillLife)
    }

    /// A search for patterns that become exactly the live cells of `pattern` after some `generations`, under its rule.
    pub fn parent(pattern: &Pattern, generations: u32) -> Result<Self> {
        let pattern = pattern.without_marks()?;
        let is_odd = pattern.rule().alternates() && (pattern.generation() + generations).bit(0);
        let search = Self::new(Goal::Parent { target: KnownCells::of(&pattern)?, generations, is_odd });
        Ok(Self { rule: pattern.rule().clone(), ..search })
    }

    /// A search for values of a drawing's unknown cells that make it still, under its rule.
    pub fn completion(drawing: &PartialPattern) -> Self {
        Self::new(Goal::Completion { drawing: drawing.cells.clone(), period: 1, speed: None })
            .with_rule(drawing.rule.clone())
    }

    /// Gives a completion exactly this period, or gives a ship this period at the same speed. With a `speed`, a completion
    /// has to move too. Other searches are refused.
    pub fn with_motion(mut self, period: Option<u32>, speed: Option<Speed>) -> Result<Self> {
        let with_period = |speed: Speed| period.map_or(Ok(speed), |period| speed.with_period(period));
        match &mut self.goal {
            Goal::Ship(own) => *own = with_period(speed.unwrap_or(*own))?,
            Goal::Completion { period: own_period, speed: own_speed, .. } => {
                *own_speed = speed.map(with_period).transpose()?;
                *own_period = own_speed.map_or(period.unwrap_or(1), |speed| speed.period);
            }
            _ => return Err(Error::Invalid("only a ship or a completion can be given another period or speed".into())),
        }
        Ok(self)
    }

    /// Sets the rule. A History or Super rule counts as its two-state rule.
    pub fn with_rule(self, rule: Rule) -> Self {
        Self { rule: rule.without_marks(), ..self }
    }

    /// Sets the rule like [`with_rule`](Self::with_rule), from a rule string as a user typed it. A string that names a
    /// grid is refused.
    pub fn with_rule_string(self, string: RuleString) -> Result<Self> {
        match string.grid {
            Some(_) => {
                Err(Error::Invalid("a search needs the unbounded plane; leave out the rule's grid suffix".into()))
            }
            None => Ok(self.with_rule(string.rule)),
        }
    }

    /// Sets the box that holds all generations of one period. A ship moves along its height. Without a size, a width or a
    /// number of cells, the search widens until it finds something.
    pub fn with_size(self, width: u32, height: u32) -> Self {
        Self { size: Some([width, height]), ..self }
    }

    /// Searches for orthogonal ships of any length, whose full width over all phases is at most this.
    pub fn with_width(self, width: u32) -> Self {
        Self { width: Some(width), ..self }
    }

    /// Searches for still lifes of exactly so many cells.
    pub fn with_cells(self, cells: u32) -> Self {
        Self { cells: Some(cells), ..self }
    }

    /// Sets how far beyond the given pattern's rectangle a parent may reach, or the later generations of a completion.
    /// The default is 2, plus a parent's generations or a ship's distance.
    pub fn with_margin(self, margin: u32) -> Self {
        Self { margin: Some(margin), ..self }
    }

    /// Demands a symmetry of every generation.
    pub fn with_symmetry(self, symmetry: SearchSymmetry) -> Self {
        Self { symmetry: Some(symmetry), ..self }
    }

    /// Demands that the pattern is its own mirror image after half of its period.
    pub fn with_glide(self) -> Self {
        Self { glide: true, ..self }
    }

    /// Leaves out solutions with more cells. Those of a ship or an oscillator are counted in its smallest phase, and those
    /// of a completion as it is drawn.
    pub fn with_max_population(self, cells: u32) -> Self {
        Self { max_population: Some(cells), ..self }
    }

    /// Chooses which solutions to give. The default is the first.
    pub fn wanting(self, wanted: Wanted) -> Self {
        Self { wanted, ..self }
    }

    /// Tries the choices in another order, so that another solution may come first.
    pub fn with_seed(self, seed: u64) -> Self {
        Self { seed: Some(seed), ..self }
    }

    /// Limits the search to one shard. [`Findings::merge`](crate::search::Findings::merge) adds them up.
    pub fn with_shard(self, shard: Shard) -> Self {
        Self { shard, ..self }
    }

    #[doc(hidden)]
    pub fn with_method(self, method: Method) -> Self {
        Self { method, ..self }
    }

    /// Returns the search without its shard, so that all shards of a search compare equal.
    pub(in crate::search) fn whole(&self) -> Self {
        self.clone().with_shard(Shard::WHOLE)
    }

    /// Returns the period of the solutions, or `None` unless they all have the same.
    pub(in crate::search) fn period(&self) -> Option<u32> {
        match self.goal {
            Goal::Ship(Speed { period, .. }) | Goal::Oscillator(period) | Goal::Completion { period, .. } => {
                Some(period)
            }
            Goal::StillLife | Goal::PseudoStillLife => Some(1),
            Goal::Parent { .. } | Goal::Catalysts(_) | Goal::Rules(_) => None,
        }
    }

    pub(in crate::search) fn speed(&self) -> Option<Speed> {
        match self.goal {
            Goal::Ship(speed) => Some(speed),
            Goal::Completion { speed, .. } => speed,
            _ => None,
        }
    }

    /// Returns the cells that the search starts from. Its solutions then have a place, and are not moved or turned.
    pub(in crate::search) fn given_cells(&self) -> Option<&KnownCells> {
        match &self.goal {
            Goal::Parent { target: cells, .. } | Goal::Completion { drawing: cells, .. } => Some(cells),
            _ => None,
        }
    }

    /// Returns whether the search is for catalysts or for rules, which it finds by running the pattern.
    pub(in crate::search) fn is_by_trial(&self) -> bool {
        matches!(self.goal, Goal::Catalysts(_) | Goal::Rules(_))
    }

    pub(in crate::search) fn seeks_still_lifes(&self) -> bool {
        matches!(self.goal, Goal::StillLife | Goal::PseudoStillLife)
    }

    /// Returns whether the search is of still lifes by their number of cells, with no box.
    pub(in crate::search) fn is_by_cells(&self) -> bool {
        self.seeks_still_lifes()
            && self.size.is_none()
            && self.symmetry.is_none_or(|it| it == SearchSymmetry::default())
    }

    /// Returns whether the search has no bound on size, so that it can never end in none.
    pub(in crate::search) fn widens(&self) -> bool {
        let has_few_cells = self.is_by_cells() && self.cells.or(self.max_population).is_some();
        self.size.is_none()
            && self.width.is_none()
            && !has_few_cells
            && self.given_cells().is_none()
            && !self.is_by_trial()
    }

    /// Returns whether the search is of ships of any length.
    pub(in crate::search) fn is_by_width(&self) -> bool {
        let suits_rows = |speed: Speed| speed.across == 0 && speed.along < speed.period;
        let could_be = self.rule.states() == 2 && !self.glide && self.max_population.is_none() && self.size.is_none();
        self.width.is_some() || could_be && matches!(self.goal, Goal::Ship(speed) if suits_rows(speed))
    }

    pub(in crate::search) fn margin(&self) -> u32 {
        /// The cells that most parents and rotors need beyond what the generations or the motion take.
        const USUAL: u32 = 2;
        self.margin.unwrap_or(match self.goal {
            Goal::Parent { generations, .. } => USUAL.saturating_add(generations),
            _ => USUAL.saturating_add(self.speed().map_or(0, |speed| speed.along)),
        })
    }
}
