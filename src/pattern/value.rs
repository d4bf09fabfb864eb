//! A pattern, and the edits that make another from it.

use super::fingerprint::fingerprint;
use super::measure;
use super::scatter::Scatter;
use super::tree::Tree;
use crate::allowance::Allowance;
use crate::error::{Error, Result};
use crate::geometry::{Orientation, Rect};
use crate::limits::{MAX_COORDINATE, check_generation};
use crate::rule::{Grid, Rule, RuleString};
use num_bigint::{BigInt, BigUint};
use num_traits::Zero;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

/// The most cells that [`Pattern::cells`] lists: 4 GiB of coordinates.
const MAX_LISTED_CELLS: u32 = 1 << 28;

/// Live cells with their rule, grid and generation. It is immutable and cheap to clone.
///
/// The cells are a tree in which equal squares are stored once, so 10^100 of them can be counted,
/// compared, cut and saved without being listed. Under a B0 rule they are the cells that differ
/// from the background. An edit that would take more than [`default_memory`](crate::default_memory) is refused.
/// The default is empty, under Life, on the unbounded plane, at generation 0.
///
/// ```
/// let blinker = life::Pattern::from_cells([(0, 0), (1, 0), (2, 0)])?;
/// assert_eq!(blinker.shifted(10, 0)?.cells()?, [(10, 0), (11, 0), (12, 0)]);
/// # Ok::<(), life::Error>(())
/// ```
#[derive(Clone, Default)]
pub struct Pattern {
    pub(super) tree: Arc<Tree>,
    rule: Rule,
    grid: Option<Grid>,
    generation: BigUint,
}

impl Pattern {
    /// A pattern of the given (x, y) cells, each at most 2^62 from the origin on either axis.
    pub fn from_cells(cells: impl IntoIterator<Item = (i64, i64)>) -> Result<Self> {
        let mut scatter = Scatter::within(&Allowance::default());
        for (x, y) in cells {
            if x.unsigned_abs().max(y.unsigned_abs()) > MAX_COORDINATE as u64 {
                return Err(Error::TooLarge("a listed cell can be at most 2^62 from the origin".into()));
            }
            scatter.add([x, y])?;
        }
        Ok(scatter.finish()?.into())
    }

    /// The live cells as (x, y), in reading order. More than 2^28 of them are refused.
    pub fn cells(&self) -> Result<Vec<(i64, i64)>> {
        if self.population() > MAX_LISTED_CELLS.into() {
            return Err(Error::TooLarge("more than 2^28 cells cannot be listed; crop the pattern first".into()));
        }
        let mut cells = Vec::new();
        self.tree.for_each_run(|[x, y], length| {
            cells.extend((x..x + length).map(|x| (x, y)));
            Ok(())
        })?;
        Ok(cells)
    }

    /// Whether the cell (`x`, `y`) lives.
    pub fn get(&self, x: impl Into<BigInt>, y: impl Into<BigInt>) -> bool {
        measure::contains(&*self.tree, self.tree.root, [x.into(), y.into()])
    }

    /// The number of live cells.
    pub fn population(&self) -> BigUint {
        measure::population(&*self.tree, self.tree.root)
    }

    /// The smallest rectangle that holds the live cells, if there are any.
    pub fn bounding_box(&self) -> Option<Rect> {
        measure::bounding_box(&*self.tree, self.tree.root)
    }

    /// What shows all of it: its grid if that is finite, and else its bounding box.
    pub fn extent(&self) -> Option<Rect> {
        self.grid.and_then(|grid| grid.rect()).or_else(|| self.bounding_box())
    }

    /// Whether no cell lives.
    pub fn is_empty(&self) -> bool {
        self.tree.root.id.is_empty()
    }

    /// The rule that it runs under.
    pub fn rule(&self) -> &Rule {
        &self.rule
    }

    /// The bounded grid that it lies on, or `None` on the unbounded plane.
    pub fn grid(&self) -> Option<&Grid> {
        self.grid.as_ref()
    }

    /// The rule with its grid suffix, as files name it: `B3/S23:T30,20`.
    pub fn rule_string(&self) -> String {
        self.grid.map_or_else(|| self.rule.to_string(), |grid| format!("{}:{grid}", self.rule))
    }

    /// The generation that it stands at.
    pub fn generation(&self) -> &BigUint {
        &self.generation
    }

    /// Whether a B0 rule has made the background alive, so that the pattern's cells are dead ones.
    pub fn background_is_alive(&self) -> bool {
        self.rule.background_is_alive(self.generation.bit(0))
    }

    /// Whether both have the same cells in the same places, whatever their rule, grid and generation.
    pub fn same_cells(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.tree, &other.tree) || self.tree.same_cells(&other.tree)
    }

    /// The same cells under another rule.
    #[must_use]
    pub fn with_rule(self, rule: Rule) -> Self {
        Self { rule, ..self }
    }

    /// The same cells under another rule, and on the grid that its suffix names, if it has one.
    pub fn with_rule_string(self, string: &RuleString) -> Result<Self> {
        let grid = if string.has_suffix { string.grid } else { self.grid };
        self.with_rule(string.rule.clone()).with_grid(grid)
    }

    /// With one cell set or cleared. It copies the tree, so add many cells with
    /// [`from_cells`](Self::from_cells) and [`union`](Self::union).
    pub fn with_cell(&self, x: impl Into<BigInt>, y: impl Into<BigInt>, is_alive: bool) -> Result<Self> {
        let cell = Self::from_cells([(0, 0)])?.shifted(x, y)?;
        if is_alive { self.union(&cell) } else { self.difference(&cell) }
    }

    /// The same cells at another generation, which may have up to 10,001 digits.
    pub fn with_generation(self, generation: impl Into<BigUint>) -> Result<Self> {
        let generation = generation.into();
        check_generation(&generation)?;
        Ok(Self { generation, ..self })
    }

    /// The same cells, where they are, on another grid. A cell outside it is an error.
    pub fn with_grid(self, grid: Option<Grid>) -> Result<Self> {
        if let Some(grid) = grid
            && let Some(bounds) = self.bounding_box().filter(|bounds| !grid.holds(bounds))
        {
            let [x, y] = grid.corner();
            let Rect { min, max } = &bounds;
            return Err(Error::Invalid(format!(
                "the cells from ({}, {}) to ({}, {}) do not fit the grid {grid}, whose top-left cell is ({x}, {y}); use a larger grid",
                min[0], min[1], max[0], max[1]
            )));
        }
        Ok(Self { grid, ..self })
    }

    /// Moved right by `dx` and down by `dy`. Leaving the grid is an error.
    pub fn shifted(&self, dx: impl Into<BigInt>, dy: impl Into<BigInt>) -> Result<Self> {
        let by = [dx.into(), dy.into()];
        if by.iter().all(Zero::is_zero) {
            return Ok(self.clone());
        }
        self.edited(self.tree.shifted(&by, &Allowance::default())?)
    }

    /// Only the cells inside `window`.
    pub fn cropped(&self, window: &Rect) -> Result<Self> {
        self.within(Some(window), &Allowance::default())
    }

    /// Turned a quarter clockwise. The bounding box keeps its top-left corner.
    pub fn rotated(&self) -> Result<Self> {
        self.oriented(Orientation::ROT_90)
    }

    /// Reflected left to right within its bounding box.
    pub fn flipped(&self) -> Result<Self> {
        self.oriented(Orientation::FLIP_X)
    }

    /// With the cells of `other` added.
    pub fn union(&self, other: &Self) -> Result<Self> {
        self.combined(other, |ours, theirs| ours | theirs, &Allowance::default())
    }

    /// With the cells of `other` toggled, which leaves those where the two differ.
    pub fn xor(&self, other: &Self) -> Result<Self> {
        self.combined(other, |ours, theirs| ours ^ theirs, &Allowance::default())
    }

    /// Only the cells that `other` has too.
    pub fn intersection(&self, other: &Self) -> Result<Self> {
        self.combined(other, |ours, theirs| ours & theirs, &Allowance::default())
    }

    /// Only the cells that `other` lacks.
    pub fn difference(&self, other: &Self) -> Result<Self> {
        self.combined(other, |ours, theirs| ours & !theirs, &Allowance::default())
    }

    /// Rotated or reflected. The bounding box keeps its top-left corner.
    pub fn oriented(&self, orientation: Orientation) -> Result<Self> {
        let turned = Self::from(self.tree.turned(orientation, &Allowance::default())?);
        let Some((from, to)) = turned.bounding_box().zip(self.bounding_box()) else {
            return Ok(self.clone());
        };
        let back_to_corner = [0, 1].map(|axis| &to.min[axis] - &from.min[axis]);
        self.edited(turned.tree.shifted(&back_to_corner, &Allowance::default())?)
    }

    /// Only the cells inside `window`, or all of them without one.
    pub(crate) fn within(&self, window: Option<&Rect>, allowance: &Allowance) -> Result<Self> {
        let cuts = |window: &&Rect| self.bounding_box().is_some_and(|bounds| window.union(&bounds) != **window);
        match window.filter(cuts) {
            Some(window) => self.edited(self.tree.cropped(window, allowance)?),
            None => Ok(self.clone()),
        }
    }

    /// `operation` takes 32 of our cells and the same of `other`, and must leave dead what is dead in both.
    pub(crate) fn combined(&self, other: &Self, operation: fn(u32, u32) -> u32, allowance: &Allowance) -> Result<Self> {
        self.edited(self.tree.combined(&other.tree, operation, allowance)?)
    }

    /// The move that turns its cells into those of `other`, if there is one.
    pub(crate) fn offset_to(&self, other: &Self) -> Result<Option<[BigInt; 2]>> {
        let (Some(from), Some(to)) = (self.bounding_box(), other.bounding_box()) else {
            return Ok((self.is_empty() && other.is_empty()).then(Default::default));
        };
        if from.width() != to.width() || from.height() != to.height() {
            return Ok(None);
        }
        let [dx, dy] = [0, 1].map(|axis| &to.min[axis] - &from.min[axis]);
        let moved = self.clone().with_grid(None)?.shifted(dx.clone(), dy.clone())?;
        Ok(moved.same_cells(other).then_some([dx, dy]))
    }

    /// Just the rule and the grid: no cells, at generation 0.
    pub(crate) fn blank(&self) -> Self {
        self.evolved(Tree::default(), BigUint::ZERO)
    }

    fn edited(&self, tree: Tree) -> Result<Self> {
        self.evolved(tree, self.generation.clone()).with_grid(self.grid)
    }

    /// Other cells at another generation, under the same rule and on the same grid.
    pub(crate) fn evolved(&self, tree: Tree, generation: BigUint) -> Self {
        Self { tree: Arc::new(tree), rule: self.rule.clone(), grid: self.grid, generation }
    }

    pub(crate) fn tree(&self) -> &Tree {
        &self.tree
    }
}

#[doc(hidden)]
impl From<Tree> for Pattern {
    fn from(tree: Tree) -> Self {
        Self { tree: Arc::new(tree), ..Self::default() }
    }
}

/// Patterns are equal when their cells, rule, grid and generation are.
impl PartialEq for Pattern {
    fn eq(&self, other: &Self) -> bool {
        (&self.rule, self.grid, &self.generation) == (&other.rule, other.grid, &other.generation)
            && self.same_cells(other)
    }
}

impl Eq for Pattern {}

impl Hash for Pattern {
    fn hash<H: Hasher>(&self, state: &mut H) {
        let cells = fingerprint(&*self.tree, self.tree.root);
        (&self.rule, self.grid, &self.generation, cells.shape, cells.bounding_box).hash(state);
    }
}

impl fmt::Debug for Pattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Pattern")
            .field("rule", &self.rule_string())
            .field("generation", &self.generation)
            .field("population", &self.population())
            .field("bounding_box", &self.bounding_box())
            .finish()
    }
}
