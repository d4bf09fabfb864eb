//! A pattern, and the edits that make another from it.

use super::fingerprint::fingerprint;
use super::measure;
use super::overlay::Overlay;
use super::patchwork::FewLeaves;
use super::scatter::Scatter;
use super::tree::Tree;
use super::universe::Universe;
use crate::allowance::Allowance;
use crate::error::{Error, Result};
use crate::geometry::{Area, Orientation, Rect};
use crate::kernel::Scale;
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
/// from the background. Under a rule with more states, every cell that is not in state 0 counts as
/// live. An edit that would take more than [`default_memory`](crate::default_memory) is refused.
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
        let mut scatter = Scatter::within(&Allowance::default());
        for (x, y) in cells {
            Self::check_listed(x, y)?;
            scatter.add([x, y])?;
        }
        Ok(scatter.finish()?.into())
    }

    pub(super) fn check_listed(x: i64, y: i64) -> Result<()> {
        if x.unsigned_abs().max(y.unsigned_abs()) > MAX_COORDINATE as u64 {
            return Err(Error::TooLarge("a listed cell can be at most 2^62 from the origin".into()));
        }
        Ok(())
    }

    /// The live cells as (x, y), in reading order. More than 2^28 of them are refused.
    pub fn cells(&self) -> Result<Vec<(i64, i64)>> {
        self.listed(|x, y, _| (x, y))
    }

    pub(super) fn listed<T>(&self, entry: impl Fn(i64, i64, u8) -> T) -> Result<Vec<T>> {
        if self.population() > MAX_LISTED_CELLS.into() {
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
        measure::state_at(&*self.tree, self.tree.root, [x.into(), y.into()]) != 0
    }

    /// The number of live cells.
    pub fn population(&self) -> BigUint {
        match FewLeaves::of(&self.tree) {
            Some(few) => few.population().into(),
            None => measure::population(&*self.tree, self.tree.root),
        }
    }

    /// The smallest rectangle that holds the live cells, if there are any.
    pub fn bounding_box(&self) -> Option<Rect> {
        match FewLeaves::of(&self.tree) {
            Some(few) => few.bounds().and_then(Area::to_rect),
            None => measure::bounding_box(&*self.tree, self.tree.root),
        }
    }

    /// What shows all of it: its grid if that is finite, and else its bounding box.
    pub fn extent(&self) -> Option<Rect> {
        self.grid().and_then(|grid| grid.rect()).or_else(|| self.bounding_box())
    }

    /// Whether no cell lives.
    pub fn is_empty(&self) -> bool {
        self.tree.root.id.is_empty()
    }

    /// The rule that it runs under.
    pub fn rule(&self) -> &Rule {
        self.universe.rule()
    }

    /// The bounded grid that it lies on, or `None` on the unbounded plane.
    pub fn grid(&self) -> Option<&Grid> {
        self.universe.grid()
    }

    /// The rule with its grid suffix, as files name it: `B3/S23:T30,20`.
    pub fn rule_string(&self) -> String {
        self.grid().map_or_else(|| self.rule().to_string(), |grid| format!("{}:{grid}", self.rule()))
    }

    /// The generation that it stands at.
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
        let widened = narrower.tree_under(wider.rule(), &Allowance::unlimited());
        let widened = widened.expect("nothing limits it, and the cells are as far out as before");
        Arc::ptr_eq(&widened, &wider.tree) || widened.same_cells(&wider.tree)
    }

    /// Hashes the cells alone, so that patterns with the [same cells](Self::same_cells) hash alike.
    pub fn hash_cells(&self, hasher: &mut impl Hasher) {
        // Rules hold the same states at different scales. This is the least that has room for all 256.
        let scale = if self.tree.highest_state() > 1 { Scale(2) } else { Scale::BIT };
        let rescaled =
            (scale != self.tree.scale).then(|| self.tree.mapped(scale, |state| state, &Allowance::unlimited()));
        let rescaled = rescaled.transpose().expect("nothing limits it, and the cells are as far out as before");
        let tree = rescaled.as_ref().unwrap_or(&self.tree);
        let cells = fingerprint(tree, tree.root);
        (cells.shape, cells.bounding_box).hash(hasher);
    }

    /// The memory that its cells take. Its clones share that.
    pub fn bytes(&self) -> u64 {
        self.tree.bytes()
    }

    /// The same cells under another rule. Those in a state that it lacks get state 1. But from History or Super to two
    /// states, the marks of dead cells are dropped.
    #[must_use]
    pub fn with_rule(self, rule: Rule) -> Self {
        let allowance = Allowance::unlimited();
        let changed = if self.rule().has_passive_marks() && rule.states() == 2 {
            let unmarked = self.unmarked_tree(2, Scale::BIT, &allowance);
            unmarked.map(|tree| Self { tree: tree.into(), universe: self.universe.with_rule(rule), ..self })
        } else {
            self.under(rule, &allowance)
        };
        changed.expect("nothing limits it, and the cells are as far out as before")
    }

    /// Without the History or Super marks that `rule` lacks. A mark that became state 1 would come alive.
    pub(crate) fn without_marks_for(&self, rule: &Rule, allowance: &Allowance) -> Result<Self> {
        if !self.rule().has_passive_marks() || rule.states() >= self.rule().states() && rule.has_passive_marks() {
            return Ok(self.clone());
        }
        let states = if rule.has_passive_marks() { rule.states() } else { 2 };
        Ok(self.evolved(self.unmarked_tree(states, self.tree.scale, allowance)?, self.generation.clone()))
    }

    /// Its tree with only the first `states`. A cell with a higher mark is just alive or dead.
    fn unmarked_tree(&self, states: u32, scale: Scale, allowance: &Allowance) -> Result<Tree> {
        self.tree.mapped(scale, |state| if u32::from(state) < states { state } else { state % 2 }, allowance)
    }

    /// The tree is at the rule's scale, or has two states.
    pub(crate) fn of_tree(tree: Tree, rule: Rule, allowance: &Allowance) -> Result<Self> {
        if tree.scale == Scale::of(&rule) {
            return Ok(Self { tree: tree.into(), universe: Universe::new(rule, None), generation: BigUint::ZERO });
        }
        Self::from(tree).under(rule, allowance)
    }

    pub(crate) fn under(self, rule: Rule, allowance: &Allowance) -> Result<Self> {
        Ok(Self { tree: self.tree_under(&rule, allowance)?, universe: self.universe.with_rule(rule), ..self })
    }

    /// Its cells as another rule holds them. Those in a state that the rule lacks get state 1.
    fn tree_under(&self, rule: &Rule, allowance: &Allowance) -> Result<Arc<Tree>> {
        let (scale, states) = (Scale::of(rule), rule.states());
        let loses_states = states < self.rule().states() && u32::from(self.tree.highest_state()) >= states;
        if scale == self.tree.scale && !loses_states {
            return Ok(self.tree.clone());
        }
        Ok(self.tree.mapped(scale, |state| if u32::from(state) < states { state } else { 1 }, allowance)?.into())
    }

    /// Its tree with one bit for each cell that is not empty.
    pub(crate) fn silhouette(&self) -> Result<Arc<Tree>> {
        self.tree_under(&Rule::default(), &Allowance::default())
    }

    /// The same cells under another rule, and on the grid that its suffix names, if it has one.
    pub fn with_rule_string(self, string: &RuleString) -> Result<Self> {
        let grid = if string.has_suffix { string.grid } else { self.grid().copied() };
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
        Ok(Self { universe: self.universe.with_grid(grid), ..self })
    }

    /// Moved right by `dx` and down by `dy`. Leaving the grid is an error.
    pub fn shifted(&self, dx: impl Into<BigInt>, dy: impl Into<BigInt>) -> Result<Self> {
        self.moved(&[dx.into(), dy.into()], &Allowance::default())
    }

    pub(crate) fn moved(&self, by: &[BigInt; 2], allowance: &Allowance) -> Result<Self> {
        if by.iter().all(Zero::is_zero) {
            return Ok(self.clone());
        }
        self.edited(self.tree.shifted(by, allowance)?)
    }

    /// The top-left corner of its bounding box, or (0, 0) if it is empty.
    pub(crate) fn corner(&self) -> [BigInt; 2] {
        self.bounding_box().map(|bounds| bounds.min).unwrap_or_default()
    }

    /// Turned, and with the top-left corner of its bounding box at `corner`.
    pub(crate) fn placed(&self, orientation: Orientation, corner: &[BigInt; 2], allowance: &Allowance) -> Result<Self> {
        let mut turned = self.off_grid();
        if orientation != Orientation::SAME {
            turned.tree = self.tree.turned(orientation, allowance)?.into();
        }
        let from = turned.corner();
        turned.moved(&[0, 1].map(|axis| &corner[axis] - &from[axis]), allowance)?.with_grid(self.grid().copied())
    }

    /// Whether it has more cells than its tree has bits, so that it is far smaller than any list of them.
    pub(crate) fn is_mostly_repeats(&self) -> bool {
        self.population() > (8 * self.tree.bytes()).into()
    }

    /// The same cells on the unbounded plane.
    pub(crate) fn off_grid(&self) -> Self {
        Self { universe: self.universe.clone().with_grid(None), ..self.clone() }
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

    /// With the cells of `other` added, in the states that they have there.
    pub fn union(&self, other: &Self) -> Result<Self> {
        self.combined(other, Overlay::Union, &Allowance::default())
    }

    /// With the cells of `other` toggled, which leaves those where the two differ.
    pub fn xor(&self, other: &Self) -> Result<Self> {
        self.combined(other, Overlay::Xor, &Allowance::default())
    }

    /// Only the cells that `other` has too.
    pub fn intersection(&self, other: &Self) -> Result<Self> {
        self.combined(other, Overlay::Intersection, &Allowance::default())
    }

    /// Only the cells that `other` lacks.
    pub fn difference(&self, other: &Self) -> Result<Self> {
        self.combined(other, Overlay::Difference, &Allowance::default())
    }

    /// Rotated or reflected. The bounding box keeps its top-left corner.
    pub fn oriented(&self, orientation: Orientation) -> Result<Self> {
        self.placed(orientation, &self.corner(), &Allowance::default())
    }

    /// Only the cells inside `window`, or all of them without one.
    pub(crate) fn within(&self, window: Option<&Rect>, allowance: &Allowance) -> Result<Self> {
        let cuts = |window: &&Rect| self.bounding_box().is_some_and(|bounds| window.union(&bounds) != **window);
        match window.filter(cuts) {
            Some(window) => self.edited(self.tree.cropped(window, allowance)?),
            None => Ok(self.clone()),
        }
    }

    pub(crate) fn combined(&self, other: &Self, overlay: Overlay, allowance: &Allowance) -> Result<Self> {
        let other = other.tree_under(self.rule(), allowance)?;
        self.edited(self.tree.combined(&other, overlay, allowance)?)
    }

    /// With its box at (0, 0), or beside it if the rule tells the two apart, and the move that takes it back.
    pub(crate) fn moved_to_origin(&self) -> Result<(Self, [BigInt; 2])> {
        let [mut x, y] = self.corner();
        x -= u8::from(self.rule().is_triangular() && (&x + &y).bit(0));
        Ok((self.shifted(-&x, -&y)?, [x, y]))
    }

    /// The move that turns its cells into those of `other`, if there is one after which they evolve as before.
    pub(crate) fn offset_to(&self, other: &Self) -> Result<Option<[BigInt; 2]>> {
        let (Some(from), Some(to)) = (self.bounding_box(), other.bounding_box()) else {
            return Ok((self.is_empty() && other.is_empty()).then(Default::default));
        };
        if from.width() != to.width() || from.height() != to.height() {
            return Ok(None);
        }
        let [dx, dy] = [0, 1].map(|axis| &to.min[axis] - &from.min[axis]);
        if self.rule().is_triangular() && (&dx + &dy).bit(0) {
            return Ok(None);
        }
        let moved = self.off_grid().shifted(dx.clone(), dy.clone())?;
        Ok(moved.same_cells(other).then_some([dx, dy]))
    }

    /// Just the rule and the grid: no cells, at generation 0.
    pub(crate) fn blank(&self) -> Self {
        self.evolved(Tree::empty(self.tree.scale), BigUint::ZERO)
    }

    fn edited(&self, tree: Tree) -> Result<Self> {
        self.evolved(tree, self.generation.clone()).with_grid(self.grid().copied())
    }

    /// Other cells at another generation, under the same rule and on the same grid.
    pub(crate) fn evolved(&self, tree: Tree, generation: BigUint) -> Self {
        assert_eq!(tree.scale, self.tree.scale);
        Self { tree: Arc::new(tree), universe: self.universe.clone(), generation }
    }

    pub(crate) fn tree(&self) -> &Tree {
        &self.tree
    }
}

/// For a tree of two states.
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
