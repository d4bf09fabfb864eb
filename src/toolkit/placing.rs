//! Steps that advance, turn and move a pattern, as they are written after `@`.

use crate::allowance::Allowance;
use crate::count::parse_count;
use crate::engine::Settings;
use crate::error::{Error, Result, quoted};
use crate::geometry::{Orientation, parse_coordinate};
use crate::limits::Limits;
use crate::pattern::Pattern;
use crate::rule::{Grid, Rule};
use crate::serialize::{self, serialize_as_text};
use num_bigint::{BigInt, BigUint};
use num_traits::Zero;
use serde::Serialize;
use std::fmt;
use std::str::FromStr;

/// Steps with commas between them, which are applied from left to right.
///
/// | Step | Does |
/// |---|---|
/// | `genN` | Advances N generations |
/// | An [`Orientation`] | Turns it. The bounding box keeps its top-left corner |
/// | `X,Y` | Puts that corner at (X, Y) |
///
/// ```
/// let placing: life::analysis::Placing = "gen1,10,-3".parse()?;
/// let blinker = placing.apply(&"3o!".parse()?, &Default::default(), &Default::default())?;
/// assert_eq!(blinker.cells()?, [(10, -3), (10, -2), (10, -1)]);
/// # Ok::<(), life::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Placing(Vec<Step>);

#[derive(Clone, Debug, PartialEq, Eq)]
enum Step {
    Advance(BigUint),
    Turn(Orientation),
    MoveTo([BigInt; 2]),
}

impl Placing {
    /// The placing that changes nothing.
    pub(crate) fn same() -> Self {
        Self(vec![Step::Turn(Orientation::SAME)])
    }

    /// On a grid, cells that are put beyond a joined edge wrap around. Any other edge is an error to pass.
    pub fn apply(&self, pattern: &Pattern, settings: &Settings, limits: &Limits) -> Result<Pattern> {
        let (grid, allowance) = (pattern.grid().copied(), settings.allowance(limits));
        let mut placed = pattern.off_grid();
        for step in &self.0 {
            placed = match step {
                Step::Advance(generations) => {
                    on_grid(placed, grid)?.advanced_within(generations, settings, limits)?.off_grid()
                }
                Step::Turn(orientation) => placed.placed(*orientation, &placed.corner(), &allowance)?,
                Step::MoveTo(corner) => placed.placed(Orientation::SAME, corner, &allowance)?,
            };
        }
        on_grid(placed, grid)
    }
}

fn on_grid(pattern: Pattern, grid: Option<Grid>) -> Result<Pattern> {
    let sticks_out = |grid: &Grid| pattern.bounding_box().is_some_and(|bounds| !grid.holds(&bounds));
    let Some(joined) = grid.filter(|grid| grid.has_joined_edges() && sticks_out(grid)) else {
        return pattern.with_grid(grid);
    };
    let wrap = |(x, y, state)| joined.resolve(x, y).map(|(x, y)| (x, y, state));
    let wrapped = Pattern::from_states(pattern.rule().clone(), pattern.states()?.into_iter().filter_map(wrap))?;
    wrapped.with_generation(pattern.generation().clone())?.with_grid(grid)
}

impl FromStr for Placing {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let mut words = text.split(',').map(str::trim);
        let mut steps = Vec::new();
        while let Some(word) = words.next() {
            let lower = word.to_ascii_lowercase();
            steps.push(if let Some(count) = lower.strip_prefix("gen") {
                Step::Advance(parse_count(count)?)
            } else if is_number(word) {
                let lone = || Error::Invalid(format!("{} needs a second number: write a place as X,Y", quoted(word)));
                let y = words.next().filter(|y| is_number(y)).ok_or_else(lone)?;
                Step::MoveTo([coordinate(word)?, coordinate(y)?])
            } else {
                Step::Turn(word.parse().map_err(|_| {
                    let steps = "genN, X,Y, same, rot90, rot180, rot270, flipx, flipy, swap or antiswap";
                    let fault = if word.is_empty() { "a step is missing".into() } else { quoted(word) + " is no step" };
                    Error::Invalid(format!("{fault}; after `@` write {steps}"))
                })?)
            });
        }
        Ok(Self(steps))
    }
}

fn is_number(word: &str) -> bool {
    word.trim_start_matches(['-', '+']).starts_with(|c: char| c.is_ascii_digit())
}

fn coordinate(word: &str) -> Result<BigInt> {
    // `gen1,000,000` must not be read as one generation and the place (0, 0).
    if word.len() == 3 && word.starts_with('0') {
        return Err(Error::Invalid("commas separate the steps after `@`; write 1000000, 1_000_000 or 1e6".into()));
    }
    parse_coordinate(word.strip_prefix('+').unwrap_or(word))
}

impl fmt::Display for Placing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let spell = |step: &Step| match step {
            Step::Advance(generations) => format!("gen{generations}"),
            Step::Turn(orientation) => orientation.to_string(),
            Step::MoveTo([x, y]) => format!("{x},{y}"),
        };
        f.pad(&self.0.iter().map(spell).collect::<Vec<_>>().join(","))
    }
}

serialize_as_text!(Placing);

/// A placing only moves cells about on the square lattice, whatever the rule makes of that.
pub(crate) fn note_unlike_copies(rule: &Rule, limits: &Limits) {
    let caveat = if rule.is_triangular() {
        "on triangles, a copy that is turned or moved by an odd x+y is another shape"
    } else if rule.symmetries().len() > Orientation::all().count() {
        "on hexagons, turns by a sixth are not tried, and only rot180, swap and antiswap keep a shape"
    } else if !rule.is_isotropic() {
        "under this rule, a copy that is turned may evolve otherwise"
    } else {
        return;
    };
    limits.warn(format!("cells are compared as on the square lattice; {caveat}"));
}

/// Where and how a copy of a pattern lies: it is `PATTERN@genPHASE,ORIENTATION,X,Y`.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
#[non_exhaustive]
pub struct Pose {
    /// The leftmost column of the copy.
    #[serde(serialize_with = "serialize::text")]
    pub x: BigInt,
    /// Its top row.
    #[serde(serialize_with = "serialize::text")]
    pub y: BigInt,
    /// How the pattern is turned, once it has been advanced.
    pub orientation: Orientation,
    /// By how many generations it is advanced.
    #[serde(serialize_with = "serialize::text")]
    pub phase: u64,
}

impl Pose {
    pub(crate) fn new([x, y]: [impl Into<BigInt>; 2], orientation: Orientation, phase: u64) -> Self {
        Self { x: x.into(), y: y.into(), orientation, phase }
    }

    /// The steps that make the copy, without any that would do nothing.
    pub fn placing(&self) -> Placing {
        let steps = [
            (!self.phase.is_zero()).then(|| Step::Advance(self.phase.into())),
            (self.orientation != Orientation::SAME).then_some(Step::Turn(self.orientation)),
            Some(Step::MoveTo([self.x.clone(), self.y.clone()])),
        ];
        Placing(steps.into_iter().flatten().collect())
    }
}

pub(crate) fn is_same(first: &Pattern, second: &Pattern) -> bool {
    first.background_is_alive() == second.background_is_alive() && first.same_cells(second)
}

/// The pose in phase 0 that turns one pattern into another, with the first of the `turns` that can.
pub(crate) fn pose_of(
    first: &Pattern,
    second: &Pattern,
    turns: impl IntoIterator<Item = Orientation>,
    allowance: &Allowance,
) -> Result<Option<Pose>> {
    let (Some(ours), Some(theirs)) = (first.bounding_box(), second.bounding_box()) else {
        return Ok(None);
    };
    let fits = |turn: &Orientation| (0..2).all(|axis| ours.side(axis ^ usize::from(turn.swap)) == theirs.side(axis));
    let mut turns = turns.into_iter().filter(fits).peekable();
    if turns.peek().is_none() || first.population() != second.population() {
        return Ok(None);
    }
    for turn in turns {
        if is_same(&first.off_grid().placed(turn, &theirs.min, allowance)?, second) {
            return Ok(Some(Pose::new(theirs.min, turn, 0)));
        }
    }
    Ok(None)
}
