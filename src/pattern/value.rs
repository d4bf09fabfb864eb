//! A pattern, and the edits that make another from it.

use super::fingerprint::fingerprint;
use super::measure::{self, live_count};
use super::overlay::Overlay;
use super::patchwork::FewLeaves;
use super::scatter::UnorderedBuilder;
use super::tree::Tree;
use super::universe::Universe;
use crate::allowance::Allowance;
use crate::error::{Error, Result};
use crate::geometry::{Area, Rect};
use crate::kernel::Scale;
use crate::limits::{MAX_COORDINATE, check_generation};
use crate::rule::{Grid, Rule, RuleString};
use num_bigint::{BigInt, BigUint};
use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

/// The `expect` message for a change of scale or of rule under an unlimited allowance, which cannot fail.
const NEVER_REFUSED: &str = "nothing limits the work, and the cells are as far out as before";

/// The most cells that [`Pattern::cells`] lists: 4 GiB of coordinates.
const MAX_LISTED_CELLS: u32 = 1 << 28;

/// Live cells with their rule, grid and generation. A pattern is immutable and cheap to clone.
///
/// The cells are a tree in which equal squares are stored once, so 10^100 of them can be counted,
/// compared, cut and saved without being listed. Under a B0 rule they are the cells that differ
/// from the background. Under a rule with more states, every cell that is not in state 0 counts as
/// live, except for the [marks](Self::without_marks) of a History or Super rule. An edit that would take more
/// than [`default_memory`](crate::default_memory) is refused.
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
    universe: Universe,
    generation: BigUint,
}

impl Pattern {
    /// A pattern of the given (x, y) cells, each at most 2^62 from the origin on either axis.
    pub fn from_cells(cells: impl IntoIterator<Item = (i64, i64)>) -> Result<Self> {
        let mut scatter = UnorderedBuilder::within(&Allowance::default());
        for (x, y) in cells {
            Self::check_listed(x, y)?;
            scatter.add([x, y])?;
        }
        Ok(scatter.finish()?.into())
    }

    /// Fails if the cell (`x`, `y`) is more than 2^62 from the origin on either axis.
    pub(super) fn check_listed(x: i64, y: i64) -> Result<()> {
        if x.unsigned_abs().max(y.unsigned_abs()) > MAX_COORDINATE as u64 {
            return Err(Error::TooLarge("a listed cell can be at most 2^62 from the origin".into()));
        }
        Ok(())
    }

    /// The live cells as (x, y), in reading order. More than 2^28 of them are refused.
    pub fn cells(&self) -> Result<Vec<(i64, i64)>> {
        self.counted_cells()?.listed(|x, y, _| (x, y))
    }

    /// Lists the non-empty cells in reading order, making each item with `entry(x, y, state)`.
    pub(super) fn listed<T>(&self, entry: impl Fn(i64, i64, u8) -> T) -> Result<Vec<T>> {
        if self.occupied_count() > MAX_LISTED_CELLS.into() {
            return Err(Error::TooLarge("more than 2^28 cells cannot be listed; crop the pattern first".into()));
        }
        let mut cells = Vec::new();
        self.tree.for_each_run(|[x, y], length, state| {
            cells.extend((x..x + length).map(|x| entry(x, y, state)));
            Ok(())
        })?;
        Ok(cells)
    }

    /// Whether the cell (`x`, `y`) lives.
    pub fn get(&self, x: impl Into<BigInt>, y: impl Into<BigInt>) -> bool {
        let state = self.state(x, y);
        if self.rule().hides_marks() { state % 2 == 1 } else { state != 0 }
    }

    /// The number of live cells.
    pub fn population(&self) -> BigUint {
        if self.rule().hides_marks() { live_count(&self.state_counts()) } else { self.occupied_count() }
    }

    /// The number of cells that are not empty, marks included.
    pub(crate) fn occupied_count(&self) -> BigUint {
        match FewLeaves::of(&self.tree) {
            Some(few) => few.population().into(),
            None => measure::population(&*self.tree, self.tree.root),
        }
    }

    /// Returns whether the pattern has at most so many cells that are not empty. A large tree is not counted.
    pub(crate) fn has_at_most(&self, cells: u32) -> bool {
        self.tree.leaves.len() <= cells as usize + 1 && self.occupied_count() <= cells.into()
    }

    /// The smallest rectangle that holds the live cells, if there are any.
    pub fn bounding_box(&self) -> Option<Rect> {
        if !self.rule().hides_marks() {
            return self.occupied_box();
        }
        self.live_cells(&Allowance::unlimited()).expect(NEVER_REFUSED).occupied_box()
    }

    /// The smallest rectangle that holds the cells that are not empty, marks included.
    pub(crate) fn occupied_box(&self) -> Option<Rect> {
        match FewLeaves::of(&self.tree) {
            Some(few) => few.bounds().and_then(Area::to_rect),
            None => measure::bounding_box(&*self.tree, self.tree.root),
        }
    }

    /// The rectangle that shows the whole pattern: its grid if that is finite, and else the box of its cells and marks.
    pub fn extent(&self) -> Option<Rect> {
        self.grid().and_then(|grid| grid.rect()).or_else(|| self.occupied_box())
    }

    /// Whether every cell is in state 0.
    pub fn is_empty(&self) -> bool {
        self.tree.root.id.is_empty()
    }

    /// The rule that the pattern runs under.
    pub fn rule(&self) -> &Rule {
        self.universe.rule()
    }

    /// The bounded grid that the pattern lies on, or `None` on the unbounded plane.
    pub fn grid(&self) -> Option<&Grid> {
        self.universe.grid()
    }

    /// The rule with its grid suffix, as files name it: `B3/S23:T30,20`.
    pub fn rule_string(&self) -> String {
        self.grid().map_or_else(|| self.rule().to_string(), |grid| format!("{}:{grid}", self.rule()))
    }

    /// The pattern's generation number.
    pub fn generation(&self) -> &BigUint {
        &self.generation
    }

    /// Whether a B0 rule has made the background alive, so that the pattern's cells are dead ones.
    pub fn background_is_alive(&self) -> bool {
        self.rule().background_is_alive(self.generation.bit(0))
    }

    /// Whether both have the same cells in the same places and states, whatever their rule, grid and generation.
    pub fn same_cells(&self, other: &Self) -> bool {
        let [narrower, wider] =
            if self.rule().states() < other.rule().states() { [self, other] } else { [other, self] };
        let widened = narrower.tree_at(wider.tree.scale, &Allowance::unlimited()).expect(NEVER_REFUSED);
        Arc::ptr_eq(&widened, &wider.tree) || widened.same_cells(&wider.tree)
    }

    /// Returns a clone that shares no reference count with a small original. Threads that clone one pattern millions of
    /// times would spend more on the count than on its cells.
    pub(crate) fn for_another_thread(&self) -> Self {
        /// Any use of a tree of more bytes takes far longer than counting a reference.
        const SMALL_TREE: u64 = 16 << 10;
        let tree = if self.bytes() <= SMALL_TREE { Arc::new(self.tree().clone()) } else { self.tree.clone() };
        Self { tree, universe: self.universe.with_rule(self.rule().clone()), generation: self.generation.clone() }
    }

    /// Returns whether the two share their cells, rule and grid in memory, and are at the same generation.
    pub(crate) fn is_clone_of(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.tree, &other.tree)
            && std::ptr::eq(self.rule(), other.rule())
            && self.generation == other.generation
    }

    /// Returns the cells at a scale that depends only on their states, and not on the rule.
    pub(super) fn tree_for_any_rule(&self, allowance: &Allowance) -> Result<Arc<Tree>> {
        // `Scale(2)` is the smallest with room for all 256 states.
        self.tree_at(if self.tree.highest_state() > 1 { Scale(2) } else { Scale::BIT }, allowance)
    }

    /// Hashes the cells alone, so that patterns with the [same cells](Self::same_cells) hash alike.
    pub fn hash_cells(&self, hasher: &mut impl Hasher) {
        let tree = &*self.tree_for_any_rule(&Allowance::unlimited()).expect(NEVER_REFUSED);
        let cells = fingerprint(tree, tree.root);
        (cells.shape, cells.bounding_box).hash(hasher);
    }

    /// The memory that the pattern's cells take, in bytes. Clones share that memory.
    pub fn bytes(&self) -> u64 {
        self.tree.bytes()
    }

    /// Returns the pattern under another rule. Cells in a state that the rule lacks become empty: see
    /// [`cells_lost_under`](Self::cells_lost_under). History or Super marks that it has no place for are dropped.
    #[must_use]
    pub fn with_rule(self, rule: Rule) -> Self {
        self.under(rule, &Allowance::unlimited()).expect(NEVER_REFUSED)
    }

    /// Returns how many cells [`with_rule`](Self::with_rule) would empty, because `rule` lacks their states. Marks do not count.
    pub fn cells_lost_under(&self, rule: &Rule) -> BigUint {
        if rule.states() >= self.rule().states() {
            return BigUint::ZERO;
        }
        self.state_counts()
            .into_iter()
            .filter(|&(state, _)| self.rule().state_under(rule, state).is_none())
            .map(|it| it.1)
            .sum()
    }

    /// Returns the warning that a front end gives before a change to `rule`, if that empties any cells.
    #[doc(hidden)]
    pub fn warning_of_losses_under(&self, rule: &Rule) -> Option<String> {
        let lost = Some(self.cells_lost_under(rule)).filter(|lost| *lost > BigUint::ZERO)?;
        Some(format!("{lost} of the cells were in states that {rule} lacks, and are now empty"))
    }

    /// Makes a pattern on the plane at generation 0. The tree must be at the rule's scale, or have two states.
    pub(crate) fn of_tree(tree: Tree, rule: Rule, allowance: &Allowance) -> Result<Self> {
        if tree.scale == Scale::of(&rule) {
            return Ok(Self { tree: tree.into(), universe: Universe::new(rule, None), generation: BigUint::ZERO });
        }
        Self::from(tree).under(rule, allowance)
    }

    /// Changes the rule as [`with_rule`](Self::with_rule) does, within an allowance.
    pub(crate) fn under(self, rule: Rule, allowance: &Allowance) -> Result<Self> {
        Ok(Self { tree: self.tree_under(&rule, 0, allowance)?, universe: self.universe.with_rule(rule), ..self })
    }

    /// Returns the tree converted to the states and the scale of `rule`: see [`with_rule`](Self::with_rule).
    /// A state that `rule` lacks becomes `if_lacking`.
    fn tree_under(&self, rule: &Rule, if_lacking: u8, allowance: &Allowance) -> Result<Arc<Tree>> {
        let loses_states =
            rule.states() < self.rule().states() && u32::from(self.tree.highest_state()) >= rule.states();
        if !loses_states && !self.rule().loses_marks_under(rule) {
            return self.tree_at(Scale::of(rule), allowance);
        }
        Ok(self
            .tree
            .mapped(Scale::of(rule), |state| self.rule().state_under(rule, state).unwrap_or(if_lacking), allowance)?
            .into())
    }

    /// Returns the tree at another `scale`, which must have room for all states that occur.
    pub(crate) fn tree_at(&self, scale: Scale, allowance: &Allowance) -> Result<Arc<Tree>> {
        Ok(if scale == self.tree.scale {
            self.tree.clone()
        } else {
            self.tree.mapped(scale, |state| state, allowance)?.into()
        })
    }

    /// Returns a two-state tree with one bit for each live cell.
    pub(crate) fn silhouette(&self) -> Result<Arc<Tree>> {
        match self.tree.scale {
            Scale::BIT => Ok(self.tree.clone()),
            _ => Ok(self.counted_cells()?.tree.mapped(Scale::BIT, |_| 1, &Allowance::default())?.into()),
        }
    }

    /// Returns the pattern under another rule, and on the grid that the rule's suffix names, if it has one.
    pub fn with_rule_string(self, string: &RuleString) -> Result<Self> {
        let grid = if string.has_suffix { string.grid } else { self.grid().copied() };
        self.with_rule(string.rule.clone()).with_grid(grid)
    }

    /// Returns a copy with one cell set or cleared. Each call copies the tree, so add many cells with
    /// [`from_cells`](Self::from_cells) and [`union`](Self::union).
    pub fn with_cell(&self, x: impl Into<BigInt>, y: impl Into<BigInt>, is_alive: bool) -> Result<Self> {
        self.with_state(x, y, is_alive.into())
    }

    /// Returns the pattern with another generation number, which may have up to 10,001 digits.
    pub fn with_generation(self, generation: impl Into<BigUint>) -> Result<Self> {
        let generation = generation.into();
        check_generation(&generation)?;
        Ok(Self { generation, ..self })
    }

    /// Returns the pattern on another grid, without moving its cells. A cell outside the grid is an error.
    pub fn with_grid(self, grid: Option<Grid>) -> Result<Self> {
        if let Some(grid) = grid
            && let Some(bounds) = self.occupied_box().filter(|bounds| !grid.holds(bounds))
        {
            let [x, y] = grid.corner();
            let Rect { min, max } = &bounds;
            return Err(Error::Invalid(format!(
                "the cells from ({}, {}) to ({}, {}) do not fit the grid {grid}, whose top-left cell is ({x}, {y}); use a larger grid",
                min[0], min[1], max[0], max[1]
            )));
        }
        Ok(Self { universe: self.universe.with_grid(grid), ..self })
    }

    /// Returns whether the pattern has more cells than its tree has bits, so that the tree is far smaller than any list
    /// of the cells.
    pub(crate) fn is_mostly_repeats(&self) -> bool {
        self.occupied_count() > (8 * self.tree.bytes()).into()
    }

    /// Returns a copy on the unbounded plane.
    pub(crate) fn without_grid(&self) -> Self {
        Self { universe: self.universe.clone().with_grid(None), ..self.clone() }
    }

    /// Returns only the cells inside `window`.
    pub fn cropped(&self, window: &Rect) -> Result<Self> {
        self.within(Some(window), &Allowance::default())
    }

    /// Returns the pattern with the cells of `other` added, in the states that they have in `other`.
    pub fn union(&self, other: &Self) -> Result<Self> {
        self.overlaid(other, Overlay::Union, &Allowance::default())
    }

    /// Returns the pattern with the cells of `other` toggled, which leaves the cells where the two differ.
    pub fn xor(&self, other: &Self) -> Result<Self> {
        self.overlaid(other, Overlay::Xor, &Allowance::default())
    }

    /// Returns only the cells that `other` has too.
    pub fn intersection(&self, other: &Self) -> Result<Self> {
        self.overlaid(other, Overlay::Intersection, &Allowance::default())
    }

    /// Returns only the cells that `other` lacks.
    pub fn difference(&self, other: &Self) -> Result<Self> {
        self.overlaid(other, Overlay::Difference, &Allowance::default())
    }

    /// Returns only the cells inside `window`, or all cells if there is no window.
    pub(crate) fn within(&self, window: Option<&Rect>, allowance: &Allowance) -> Result<Self> {
        let cuts = |window: &&Rect| self.occupied_box().is_some_and(|bounds| window.union(&bounds) != **window);
        match window.filter(cuts) {
            Some(window) => self.edited(self.tree.cropped(window, allowance)?),
            None => Ok(self.clone()),
        }
    }

    /// Converts `other` to this pattern's rule, and combines the two cell by cell. Marks count as ordinary cells,
    /// and a state that the rule lacks as state 1.
    pub(crate) fn combined(&self, other: &Self, overlay: Overlay, allowance: &Allowance) -> Result<Self> {
        let other = other.tree_under(self.rule(), 1, allowance)?;
        self.edited(self.tree.combined(&other, overlay, allowance)?)
    }

    /// Returns an empty pattern at generation 0, with this one's rule and grid.
    pub(crate) fn blank(&self) -> Self {
        self.evolved(Tree::empty(self.tree.scale), BigUint::ZERO)
    }

    /// Returns a copy with its cells replaced by `tree`. Fails if they do not fit the grid.
    pub(super) fn edited(&self, tree: Tree) -> Result<Self> {
        self.evolved(tree, self.generation.clone()).with_grid(self.grid().copied())
    }

    /// Returns a copy with the given cells and generation. The cells are not checked against the grid.
    pub(crate) fn evolved(&self, tree: Tree, generation: BigUint) -> Self {
        assert_eq!(tree.scale, self.tree.scale);
        Self { tree: Arc::new(tree), universe: self.universe.clone(), generation }
    }

    pub(crate) fn tree(&self) -> &Tree {
        &self.tree
    }
}

/// Makes a Life pattern on the plane at generation 0. The tree must have two states.
#[doc(hidden)]
impl From<Tree> for Pattern {
    fn from(tree: Tree) -> Self {
        assert_eq!(tree.scale, Scale::BIT);
        Self { tree: Arc::new(tree), ..Self::default() }
    }
}

/// Patterns are equal when their cells, rule, grid and generation are.
impl PartialEq for Pattern {
    fn eq(&self, other: &Self) -> bool {
        (self.rule(), self.grid(), &self.generation) == (other.rule(), other.grid(), &other.generation)
            && self.same_cells(other)
    }
}

impl Eq for Pattern {}

impl Hash for Pattern {
    fn hash<H: Hasher>(&self, state: &mut H) {
        let cells = fingerprint(&*self.tree, self.tree.root);
        (self.rule(), self.grid(), &self.generation, cells.shape, cells.bounding_box).hash(state);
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
