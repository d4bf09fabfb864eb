//! The list of backends, their names, and which rules and grids each can run.

use crate::error::{Error, Result, quoted};
use crate::kernel::Scale;
use crate::pattern::Pattern;
use crate::rule::{Edges, Rule};
use serde_with::SerializeDisplay;
use std::fmt;
use std::str::FromStr;

/// A way to advance a pattern. All give the same cells.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, SerializeDisplay)]
#[non_exhaustive]
pub enum Backend {
    /// Picks among the others, and changes during a run by what it measures.
    #[default]
    Auto,
    /// A hash table of live cells, which is the simplest backend and the slowest.
    Sparse,
    /// A memoised quadtree, for patterns that repeat in space or time. Unbounded plane only.
    HashLife,
    /// Bit tiles that sleep when settled, for chaos and for bounded grids.
    Tiles,
    /// HashLife for opposed streams of ships. B3/S23 on the unbounded plane only.
    StreamLife,
    /// Shaders, for huge tori and dead-edged grids. Needs the Cargo feature `gpu`.
    Gpu,
    /// Large tiles, for Larger than Life and HROT rules only.
    Ranged,
}

/// The longest range of a rule, in bits, that HashLife accepts. Its base squares are four or eight times as wide as the
/// range, and beyond this size they hardly ever repeat.
const HASHLIFE_REACH: i64 = 128;

impl Backend {
    /// Returns every backend but [`Auto`](Self::Auto).
    pub fn all() -> impl Iterator<Item = Self> {
        [Self::Sparse, Self::HashLife, Self::Tiles, Self::StreamLife, Self::Gpu, Self::Ranged].into_iter()
    }

    /// Returns whether this build has the backend, and the backend can run the pattern's rule and grid.
    pub fn supports(self, pattern: &Pattern) -> bool {
        self.restriction(pattern).is_none() && (self != Self::Gpu || cfg!(feature = "gpu"))
    }

    /// Returns the quicker of the two tile-based backends for `rule`.
    pub(super) fn tiled(rule: &Rule) -> Self {
        if rule.is_wide() { Self::Ranged } else { Self::Tiles }
    }

    /// Returns the backend for very long steps: HashLife, or `Auto` if HashLife cannot run the pattern.
    pub(crate) fn for_long_steps(pattern: &Pattern) -> Self {
        if Self::HashLife.supports(pattern) { Self::HashLife } else { Self::Auto }
    }

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Auto => "auto",
            Self::Sparse => "sparse",
            Self::HashLife => "hashlife",
            Self::Tiles => "tiles",
            Self::StreamLife => "streamlife",
            Self::Gpu => "gpu",
            Self::Ranged => "ranged",
        }
    }

    /// Returns the restriction of this backend that the pattern breaks, worded to follow "runs only". Returns `None` if
    /// the backend can run the pattern.
    fn restriction(self, pattern: &Pattern) -> Option<&'static str> {
        let suits_gpu = pattern.grid().is_some_and(|grid| {
            matches!(grid.edges(), Edges::Dead | Edges::Torus) && grid.rect().is_some() && !grid.has_shift()
        });
        let rule = pattern.rule();
        match self {
            Self::Ranged if rule.ranged().is_none() => Some("Larger than Life and HROT rules"),
            Self::Tiles | Self::Gpu if rule.is_wide() => Some("rules of the 3x3 square"),
            Self::HashLife if rule.reach() << Scale::of(rule).0 > HASHLIFE_REACH => {
                Some("ranges up to 128, or 64 with more states, or 32 with more than 16, and half as far on triangles")
            }
            Self::HashLife | Self::StreamLife if pattern.grid().is_some() => Some("on the unbounded plane"),
            Self::StreamLife if !rule.is_life() => Some("B3/S23"),
            Self::Gpu if rule.states() > 2 => Some("rules of two states"),
            Self::Gpu if !suits_gpu => Some("on finite grids with dead edges and on tori without a shift"),
            _ => None,
        }
    }

    /// Returns an error if the backend cannot run the pattern. The message names the backends that can.
    pub(super) fn check(self, pattern: &Pattern) -> Result<()> {
        #[cfg(not(feature = "gpu"))]
        if self == Self::Gpu {
            return Err(built_without_gpu());
        }
        let Some(restriction) = self.restriction(pattern) else {
            return Ok(());
        };
        let able: Vec<_> = Self::all().filter(|other| other.supports(pattern)).map(Self::name).collect();
        /// The longest rule that the message quotes: room for a MAP rule, but not for the weights of a wide one.
        const LONGEST_RULE: usize = 120;
        let rule = Some(pattern.rule_string()).filter(|rule| rule.len() <= LONGEST_RULE).unwrap_or("this rule".into());
        Err(Error::Unsupported(format!(
            "the backend {self} runs only {restriction}; for {rule}, use auto, {}",
            able.join(", ")
        )))
    }
}

#[cfg(not(feature = "gpu"))]
pub(super) fn built_without_gpu() -> Error {
    Error::Unsupported("this build has no GPU backend; use tiles, or build with `--features gpu`".into())
}

impl fmt::Display for Backend {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Backend {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let unknown = || {
            Error::Invalid(format!("{} is not auto, sparse, hashlife, tiles, ranged, streamlife or gpu", quoted(name)))
        };
        Self::all().chain([Self::Auto]).find(|backend| backend.name().eq_ignore_ascii_case(name)).ok_or_else(unknown)
    }
}
