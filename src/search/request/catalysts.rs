//! `CatalystSearch`, which says what is to be put around a pattern, and what that is to make.

use super::catalyst_goal::{CatalystGoal, Wish, check_size, not_periodic};
use super::partial::KnownCells;
use super::plan::{Goal, Search, Wanted};
use crate::analysis::apgcode;
use crate::analysis::census::short_cycle::orbit_of;
use crate::error::{Error, Result};
use crate::geometry::{Area, Rect};
use crate::pattern::Pattern;
use crate::rule::Rule;

/// A search for still lifes and oscillators to put around an active pattern, so that each is hit and comes back. It runs
/// as a [`Search`], which lists all results unless it is told otherwise.
///
/// ```
/// use life::search::{CatalystSearch, Search};
///
/// let [bee, block] = ["queen-bee", "block"].map(|name| life::source::Builtin::named(name).unwrap().document());
/// let shuttles = CatalystSearch::around(bee.pattern())?.with(block.pattern())?.with_generations(50).making_itself().cleanly();
/// let found = Search::from(shuttles).run(&Default::default(), &Default::default())?;
/// assert_eq!(found.solutions()[0].reaction.as_ref().unwrap().output.as_ref().unwrap().generation, 30);
/// # Ok::<(), life::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct CatalystSearch {
    goal: CatalystGoal,
    rule: Rule,
}

impl CatalystSearch {
    /// A search for up to 2 of the usual catalysts around `pattern`, under its rule, that are back within 100 generations.
    pub fn around(pattern: &Pattern) -> Result<Self> {
        let pattern = pattern.without_marks()?;
        let goal = CatalystGoal {
            input: KnownCells::of(&pattern)?,
            with: Vec::new(),
            most: 2,
            generations: 100,
            recovery: 20,
            transparent: 0,
            first_contact: None,
            area: None,
            makes: None,
            is_clean: false,
            is_thorough: false,
        };
        Ok(Self { goal, rule: pattern.rule().clone() })
    }

    /// Adds a kind of catalyst, and so leaves out the usual ones. Fails unless it is a still life or an oscillator under the
    /// search's rule.
    pub fn with(mut self, catalyst: &Pattern) -> Result<Self> {
        crate::search::wording::check_isotropic(&self.rule, "catalysts")?;
        let catalyst = catalyst.without_marks()?.without_grid().with_rule(self.rule.clone()).moved_to_origin()?.0;
        check_size(KnownCells::of(&catalyst)?.area())?;
        let (settings, limits) = (&Default::default(), &Default::default());
        if orbit_of(&catalyst, settings, limits)?.is_none_or(|orbit| orbit.moves()) {
            return Err(not_periodic(&self.rule));
        }
        let code = apgcode(&catalyst, settings, limits)?.ok_or_else(|| not_periodic(&self.rule))?;
        if !self.goal.with.contains(&code) {
            self.goal.with.push(code);
        }
        Ok(self)
    }

    /// Sets the most catalysts in a result, up to 8. Under a symmetry, a catalyst and its images count as one.
    pub fn with_most(mut self, catalysts: u32) -> Self {
        self.goal.most = catalysts;
        self
    }

    /// Sets the generation by which all catalysts have to be back, and by which anything wanted has to be made.
    pub fn with_generations(mut self, generations: u32) -> Self {
        self.goal.generations = generations;
        self
    }

    /// Sets for how many generations in a row a catalyst may be damaged. The default is 20.
    pub fn with_recovery(mut self, generations: u32) -> Self {
        self.goal.recovery = generations;
        self
    }

    /// Lets so many catalysts vanish, or stay damaged for longer. Only a symmetric one of up to 8 cells can.
    pub fn with_transparent(mut self, catalysts: u32) -> Self {
        self.goal.transparent = catalysts;
        self
    }

    /// Sets the last generation at which the first catalyst may be hit.
    pub fn with_first_contact(mut self, generation: u32) -> Self {
        self.goal.first_contact = Some(generation);
        self
    }

    /// Keeps all cells of the catalysts within a rectangle. Their images under a symmetry may lie outside it.
    pub fn within(mut self, area: &Rect) -> Result<Self> {
        let area = Area::of_rect(area).ok_or_else(|| Error::TooLarge("the area is too far from the origin".into()))?;
        self.goal.area = Some([area.start, area.end]);
        Ok(self)
    }

    /// Keeps only results in which the cells of `product` appear, in any place, orientation and phase, and stay untouched.
    pub fn making(mut self, product: &Pattern) -> Result<Self> {
        let cells = KnownCells::of(&product.without_marks()?.without_grid().moved_to_origin()?.0)?;
        self.goal.makes = Some(Wish::Cells(cells));
        Ok(self)
    }

    /// Keeps only results in which the pattern appears again where it was.
    pub fn making_itself(mut self) -> Self {
        self.goal.makes = Some(Wish::Itself);
        self
    }

    /// Keeps only results that leave nothing but the catalysts, what they are to make, and ships that fly away.
    pub fn cleanly(mut self) -> Self {
        self.goal.is_clean = true;
        self
    }

    /// Also finds the results in which two catalysts in a row *need help*: without those that are hit later, some catalyst
    /// would be lost within 10 generations. Such results have three catalysts or more, and can take several times as long to find.
    pub fn thoroughly(mut self) -> Self {
        self.goal.is_thorough = true;
        self
    }
}

impl From<CatalystSearch> for Search {
    fn from(search: CatalystSearch) -> Self {
        Self::new(Goal::Catalysts(search.goal.into())).with_rule(search.rule).wanting(Wanted::All)
    }
}
