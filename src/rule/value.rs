//! The `Rule` type and its queries: states, neighbourhood, background and symmetries.

use super::ranged::RangedRule;
use super::states::{Definition, StateRule, place};
use super::table::{self, ALL_ALIVE, CENTRE, Neighbourhood, TruthTable};
use super::transition::Transition;
use crate::geometry::{Area, Orientation, Point};
use std::hash::{Hash, Hasher};
use std::sync::Arc;

/// A rule on the 3x3 neighbourhood or on a wider one, with up to 256 states. The default is Conway's Life.
///
/// Two spellings of one 3x3 rule are equal, and so are those of a wider one that name its neighbourhood alike. They
/// display in the same form, but Larger than Life, HROT and hexagonal letters are kept: other programs read only some.
///
/// ```
/// let rule: life::Rule = "HighLife".parse()?;
/// assert_eq!(rule, "23/36".parse()?);
/// assert_eq!(rule.to_string(), "B36/S23");
/// # Ok::<(), life::Error>(())
/// ```
#[derive(Clone)]
pub struct Rule {
    /// The two-state 3x3 truth table. For Generations and marks, it is the rule that they extend. For a decision
    /// diagram, it is the diagram's effect on states 0 and 1. For a ranged rule, it is that rule's effect when all
    /// cells beyond the 3x3 square are dead.
    pub(super) table: TruthTable,
    /// The multi-state part of the rule. `None` for a two-state rule that is not from a rule file.
    pub(super) state_rule: Option<Arc<StateRule>>,
    /// The ranged definition, if the rule was written in a notation such as Larger than Life or HROT.
    pub(super) ranged: Option<Arc<RangedRule>>,
    /// The string to display, if the rule was given in a notation that it would not be displayed in by default.
    pub(super) spelling: Option<Arc<str>>,
    /// Whether the population and the box count History or Super marks. It changes no cell, so equality ignores it.
    pub(super) counts_marks: bool,
}

impl PartialEq for Rule {
    fn eq(&self, other: &Self) -> bool {
        (self.table, &self.state_rule, self.wide()) == (other.table, &other.state_rule, other.wide())
    }
}

impl Eq for Rule {}

impl Hash for Rule {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (self.table, &self.state_rule).hash(hasher);
    }
}

impl Default for Rule {
    fn default() -> Self {
        Self::PLAIN_LIFE
    }
}

impl Rule {
    pub(crate) const PLAIN_LIFE: Self = Self::of_table(TruthTable::LIFE);

    pub(super) const fn of_table(table: TruthTable) -> Self {
        Self { table, state_rule: None, ranged: None, spelling: None, counts_marks: false }
    }

    /// Returns whether this rule is Life and is also displayed as B3/S23. Equal rules may be displayed differently.
    pub(crate) fn is_plain_life(&self) -> bool {
        matches!(self, Self { table: TruthTable::LIFE, state_rule: None, ranged: None, spelling: None, .. })
    }

    /// Makes a two-state rule from a ranged rule, and derives its 3x3 table.
    pub(super) fn of_ranged(rule: RangedRule) -> Self {
        let rule = Arc::new(rule);
        let literal = Transition::Ranged(rule.clone(), rule.lives([false; 2]));
        let table = TruthTable::from_fn(|index| {
            let states = Area::within(1).points().zip((0..9).rev().map(|bit| (index >> bit & 1) as u8));
            literal.fate(states.map(|(offset, state)| literal.share([0, 0], offset, state)).sum()) == 1
        });
        Self { ranged: Some(rule), ..Self::of_table(table) }
    }

    pub(super) fn with_states(self, state_rule: StateRule) -> Self {
        Self { state_rule: Some(state_rule.into()), ..self }
    }

    /// Makes a rule from one that a decision diagram defines, and derives its two-state table.
    pub(crate) fn of_diagram(rule: StateRule) -> Self {
        let square_of = |index: usize| std::array::from_fn(|place| (index >> (8 - place) & 1) as u8);
        let table = TruthTable::from_fn(|index| rule.next_state(&TruthTable::LIFE, &square_of(index)) != 0);
        Self::of_table(table).with_states(rule)
    }

    /// How many states a cell can have, from 2 to 256. State 0 is empty space.
    pub fn states(&self) -> u32 {
        self.state_rule.as_ref().map_or(2, |rule| rule.states)
    }

    /// Returns the multi-state part of the rule, if any. A two-state rule from a rule file has one too.
    pub(crate) fn state_rule(&self) -> Option<&Arc<StateRule>> {
        self.state_rule.as_ref()
    }

    /// Returns what a state is called: by the rule's `@NAMES`, or by custom. Many states have only a number.
    pub fn state_name(&self, state: u8) -> Option<&str> {
        const MARKS: [&str; 7] = ["dead", "alive", "trail", "marked alive", "marked dead", "start", "boundary"];
        match self.state_rule()?.names.get(&state) {
            Some(name) => Some(name),
            None if self.has_marks() => MARKS.get(usize::from(state)).copied(),
            None if self.is_generations() => Some(["dead", "alive", "dying"][usize::from(state.min(2))]),
            None => None,
        }
    }

    pub(crate) fn is_generations(&self) -> bool {
        self.state_rule.as_ref().is_some_and(|rule| rule.definition == Definition::Generations)
    }

    /// Returns the multi-state part if it is a decision diagram of more than two states. `table` then says little about
    /// the rule.
    fn multi_state_diagram(&self) -> Option<&StateRule> {
        self.state_rule.as_deref().filter(|rule| rule.states > 2 && matches!(rule.definition, Definition::Diagram(_)))
    }

    /// Returns a rule table with one more state, for the cells that have become empty. Returns `None` for other rules.
    pub(crate) fn with_trail(&self) -> Option<Self> {
        Some(self.clone().with_states(self.multi_state_diagram()?.with_trail()?))
    }

    /// Returns the ranged definition if the rule was written as a ranged rule, even one of range 1.
    pub(crate) fn ranged(&self) -> Option<&RangedRule> {
        self.ranged.as_deref()
    }

    /// Returns the ranged definition, unless the 3x3 table is equivalent to it.
    fn wide(&self) -> Option<&Arc<RangedRule>> {
        self.ranged.as_ref().filter(|rule| !rule.fits_a_table())
    }

    /// Returns whether this is a ranged rule that no 3x3 table can express, so that the 3x3 kernels cannot step it.
    pub(crate) fn is_wide(&self) -> bool {
        self.wide().is_some()
    }

    /// Returns the greatest distance from a cell to a neighbour along either axis.
    pub(crate) fn reach(&self) -> i64 {
        self.ranged().map_or(1, RangedRule::reach)
    }

    /// Returns the offset [0, 0] and every offset that one of the `turns` maps to a neighbour. A 3x3 rule has all nine.
    pub(crate) fn offsets(&self, turns: &[Orientation]) -> Vec<Point> {
        let is_seen = |offset: Point| self.wide().is_none_or(|rule| turns.iter().any(|it| rule.sees(it.apply(offset))));
        Area::within(self.reach()).points().filter(|&offset| offset == [0, 0] || is_seen(offset)).collect()
    }

    /// Returns whether the cells are triangles that point up and down in turn. A pattern then evolves as before only
    /// after a move with an even x+y.
    pub(crate) fn is_triangular(&self) -> bool {
        self.ranged().is_some_and(RangedRule::is_triangular)
    }

    /// Returns the given cell or the one west of it, whichever points the same way as (0, 0). Unless the rule is
    /// triangular, that is always the given cell.
    pub(crate) fn anchor(&self, [x, y]: Point) -> Point {
        [x - ((x ^ y) & i64::from(self.is_triangular())), y]
    }

    /// Returns the transition functions for a step from an even generation and from an odd one.
    pub(crate) fn transitions(&self) -> [Transition; 2] {
        match self.wide() {
            Some(rule) => [false, true].map(|odd| Transition::Ranged(rule.clone(), rule.lives(self.backgrounds(odd)))),
            None => self.tables().map(|table| Transition::Square(table, self.state_rule.clone())),
        }
    }

    /// Returns whether a cell lives next, given the rows of the 3x3 square around it from the top down. Under a rule
    /// with more states, the square is taken to hold states 0 and 1. Under a wider neighbourhood, all cells outside the
    /// square are taken to be dead.
    ///
    /// ```
    /// let life = life::Rule::default();
    /// assert!(life.next_state([[true; 3], [false; 3], [false; 3]]));
    /// ```
    pub fn next_state(&self, square: [[bool; 3]; 3]) -> bool {
        let index = square.as_flattened().iter().fold(0, |index, &is_alive| index << 1 | usize::from(is_alive));
        self.table.get(index)
    }

    /// Returns the offsets of the cells that a cell's next state depends on, and a function that gives that state. The
    /// function takes the cell's position, counted from the corner of any grid, and the states at those offsets. The
    /// states are the true ones, even under B0. The tests build their plain definition of a generation on this.
    #[doc(hidden)]
    #[expect(clippy::type_complexity, reason = "a closure's type cannot have an alias")]
    pub fn local_function(&self) -> (Vec<[i64; 2]>, impl Fn([i64; 2], &[u8]) -> u8 + use<>) {
        let offsets = self.offsets(&Orientation::all().collect::<Vec<_>>());
        let transition = match self.wide() {
            Some(rule) => Transition::Ranged(rule.clone(), rule.lives([false; 2])),
            None => Transition::Square(self.table, self.state_rule.clone()),
        };
        let next_state = {
            let offsets = offsets.clone();
            move |cell, states: &[u8]| {
                transition.fate(offsets.iter().zip(states).map(|(&at, &state)| transition.share(cell, at, state)).sum())
            }
        };
        (offsets, next_state)
    }

    /// The neighbours whose count decides a cell's fate, or `None` if their places matter too, or more cells do.
    pub fn neighbourhood(&self) -> Option<Neighbourhood> {
        let decides = |&neighbourhood: &Neighbourhood| self.table.by_count_of(neighbourhood).is_some();
        Neighbourhood::ALL.into_iter().find(decides).filter(|_| self.multi_state_diagram().is_none() && !self.is_wide())
    }

    /// The counts of live neighbours at which a dead cell is born, if counts are all that matters.
    pub fn births(&self) -> Option<Vec<u32>> {
        self.living_counts(false)
    }

    /// The counts of live neighbours at which a live cell survives, if counts are all that matters.
    pub fn survivals(&self) -> Option<Vec<u32>> {
        self.living_counts(true)
    }

    fn living_counts(&self, is_alive: bool) -> Option<Vec<u32>> {
        let outcomes = self.table.by_count_of(self.neighbourhood()?)?[usize::from(is_alive)];
        Some((0..=8).filter(|&count| outcomes[count as usize]).collect())
    }

    pub(crate) fn is_life(&self) -> bool {
        self.table == TruthTable::LIFE && self.state_rule.is_none() && !self.is_wide()
    }

    /// Whether empty space comes alive.
    pub fn has_b0(&self) -> bool {
        self.table.get(0)
    }

    /// Whether the background is alive at even generations and dead at odd ones, or the reverse.
    pub(crate) fn alternates(&self) -> bool {
        self.has_b0() && !self.ranged().map_or(self.table.get(ALL_ALIVE), RangedRule::keeps_full_plane)
    }

    /// Returns whether empty space is alive in an odd generation, or in an even one if `odd` is false.
    pub(crate) fn background_is_alive(&self, odd: bool) -> bool {
        self.has_b0() && (odd || !self.alternates())
    }

    /// Whether the background is alive in an even or an odd generation, and in the next.
    pub(crate) fn backgrounds(&self, odd: bool) -> [bool; 2] {
        [odd, !odd].map(|odd| self.background_is_alive(odd))
    }

    /// The tables that step the cells that differ from the background, from an even and from an
    /// odd generation. Neither has B0.
    pub(crate) fn tables(&self) -> [TruthTable; 2] {
        if !self.has_b0() {
            return [self.table; 2];
        }
        [false, true].map(|odd| {
            let [before, after] = self.backgrounds(odd);
            TruthTable::from_fn(|index| self.table.get(if before { ALL_ALIVE - index } else { index }) != after)
        })
    }

    /// Returns whether the rule is unchanged by the rotation or reflection `turn`.
    pub(crate) fn is_symmetric_under(&self, turn: Orientation) -> bool {
        if turn == Orientation::SAME {
            return true;
        } else if let Some(rule) = self.wide() {
            return rule.is_symmetric_under(|cell| turn.apply(cell));
        } else if let Some(rule) = self.multi_state_diagram() {
            return rule.diagram_symmetries().contains(&turn);
        }
        // Marks act on all the neighbours that the rule's name has, even on those that its table ignores.
        let marks_allow_it = self.marking().is_none_or(|marking| {
            let neighbours = marking.neighbourhood.mask();
            table::oriented(neighbours, |cell| turn.apply(cell)) == neighbours
        });
        marks_allow_it && self.table.turned(turn) == self.table
    }

    /// Returns whether this is a 3x3 rule that ignores the north-east and south-west neighbours, and no other corner.
    pub(crate) fn is_hexagonal(&self) -> bool {
        self.table.reach() == Neighbourhood::Hexagonal && self.multi_state_diagram().is_none() && !self.is_wide()
    }

    /// Returns whether this is a hexagonal rule of any family, whose cells are best drawn as hexagons.
    pub fn has_hexagonal_cells(&self) -> bool {
        if let Some(Definition::Diagram(diagram)) = self.multi_state_diagram().map(|rule| &rule.definition) {
            let reads = |place: usize| diagram.depends_on(place, self.states());
            return !reads(place::NE) && !reads(place::SW) && (reads(place::NW) || reads(place::SE));
        }
        let third_of_a_turn = Orientation { sixths: 2, ..Orientation::SAME };
        self.is_hexagonal() || self.is_wide() && self.is_symmetric_under(third_of_a_turn)
    }

    /// Returns the rotations and reflections under which a pattern evolves as before, in the order in which reports
    /// prefer them. They are among the hexagon's under a hexagonal rule, and otherwise among the square's.
    pub fn symmetries(&self) -> Vec<Orientation> {
        let holds = |&turn: &Orientation| self.is_symmetric_under(turn);
        let of_square = || {
            let is_isotropic = self.is_isotropic();
            Orientation::all().filter(|turn| is_isotropic || holds(turn)).collect::<Vec<_>>()
        };
        let of_hexagon = || Orientation::all_hexagonal().filter(holds).collect::<Vec<_>>();
        match !self.is_life() && self.has_hexagonal_cells() {
            true if self.is_wide() => std::cmp::max_by_key(of_hexagon(), of_square(), Vec::len),
            true => of_hexagon(),
            false => of_square(),
        }
    }

    /// Whether every rotation and reflection of a pattern evolves as the pattern does.
    pub fn is_isotropic(&self) -> bool {
        // A reflection and a quarter turn generate all eight.
        self.is_life() || [Orientation::FLIP_X, Orientation::ROT_90].iter().all(|&turn| self.is_symmetric_under(turn))
    }

    /// Returns the least number of live neighbours that can give birth, or 9 if none can. With more states or a wider
    /// neighbourhood, the result is only a lower bound.
    pub(crate) fn least_birth_count(&self) -> u32 {
        if self.is_wide() || self.states() > 2 && !self.is_generations() {
            return 1;
        }
        let table = self.tables()[0];
        let births = (0..=ALL_ALIVE).filter(|&index| index & CENTRE == 0 && table.get(index));
        births.map(usize::count_ones).min().unwrap_or(9)
    }
}

/// Returns `state` as a byte, or an error message if a rule with `states` states lacks it.
#[inline]
pub(crate) fn check_state(state: u64, states: u32) -> Result<u8, String> {
    if state < states.into() {
        return Ok(state as u8);
    }
    Err(format!("a cell has state {state}, but the rule has only 0 to {}; check the rule", states - 1))
}
