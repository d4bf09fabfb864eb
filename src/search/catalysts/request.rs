//! `CatalystSearch`, which says what to place around which pattern.

use crate::analysis::apgcode;
use crate::analysis::census::short_cycle::orbit_of;
use crate::error::{Error, Result};
use crate::geometry::{Area, Point, Rect};
use crate::pattern::Pattern;
use crate::rule::Rule;
use crate::search::request::partial::KnownCells;
use crate::search::request::plan::{Goal, Search, Wanted};
use crate::search::stages::check::refuse;
use crate::search::stages::words::counted;
use serde::{Deserialize, Serialize};

/// The block, eater 1, tub, boat, beehive, eater 2, tub with tail, hook with tail and eater 5: the still lifes of most known
/// conduits and hasslers.
const USUAL: [&str; 9] = [
    "xs4_33",
    "xs7_178c",
    "xs4_252",
    "xs5_253",
    "xs6_696",
    "xs19_4aar0rbzx121",
    "xs8_178k8",
    "xs8_32qk",
    "xs12_08ka23zcc",
];
/// The most catalysts in a result. Each more takes a hundred times as long, unless the area is small.
pub(super) const MOST_CATALYSTS: u32 = 8;
/// The longest side of a pattern that is searched around, or of what it is to make.
const LONGEST_SIDE: i64 = 256;

/// What a reaction has to make.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Wish {
    /// The input again, where it was.
    Itself,
    /// These cells, in any place, orientation and phase.
    Cells(KnownCells),
}

/// The options of a [`CatalystSearch`], as a checkpoint holds them.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(in crate::search) struct CatalystGoal {
    pub input: KnownCells,
    /// The apgcodes of the catalysts, or none for the usual ones.
    pub(super) with: Vec<String>,
    pub(super) most: u32,
    pub generations: u32,
    pub(super) recovery: u32,
    pub(super) transparent: u32,
    pub(super) first_contact: Option<u32>,
    /// The top-left cell of the area, and the cell beyond its bottom-right one.
    pub(super) area: Option<[Point; 2]>,
    pub(super) makes: Option<Wish>,
    pub(super) is_clean: bool,
    pub(super) is_thorough: bool,
}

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
        crate::search::stages::check::check_isotropic(&self.rule, "catalysts")?;
        let catalyst = catalyst.without_marks()?.without_grid().with_rule(self.rule.clone()).moved_to_origin()?.0;
        super::stock::check_size(KnownCells::of(&catalyst)?.area())?;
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

    /// Keeps all cells of the catalysts within a rectangle.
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
    /// would be lost within 5 generations. Such results have three catalysts or more, and take ten times as long to find.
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

pub(super) fn not_periodic(rule: &Rule) -> Error {
    Error::Invalid(format!(
        "a catalyst has to be a still life or an oscillator under {rule}, and this is not periodic in place"
    ))
}

impl CatalystGoal {
    /// Returns the apgcodes of the catalysts, and whether the user has chosen them.
    pub(super) fn codes(&self) -> (Vec<&str>, bool) {
        match self.with.is_empty() {
            true => (USUAL.into(), false),
            false => (self.with.iter().map(String::as_str).collect(), true),
        }
    }

    pub(super) fn area(&self) -> Option<Area> {
        self.area.map(|[start, end]| Area { start, end })
    }

    pub(super) fn check_extent(area: Area) -> Result<()> {
        let is_too_large = area.size().into_iter().any(|side| side > LONGEST_SIDE);
        refuse(
            is_too_large,
            Error::TooLarge,
            "a search for catalysts takes patterns of up to 256x256 cells, with their images",
        )
    }

    pub fn check(&self) -> Result<()> {
        self.input.check()?;
        refuse(self.input.area().is_empty(), Error::Invalid, "the pattern is empty, so it hits no catalyst")?;
        let is_in_range = (1..=MOST_CATALYSTS).contains(&self.most);
        refuse(!is_in_range, Error::Invalid, "a result can have from 1 to 8 catalysts")?;
        Self::check_extent(self.input.area())?;
        if let Some(Wish::Cells(cells)) = &self.makes {
            cells.check()?;
            refuse(
                cells.area().is_empty(),
                Error::Invalid,
                "what is to be made is empty; ask for a clean result instead",
            )?;
            Self::check_extent(cells.area())?;
        }

        let is_too_short = self.generations < super::watch::REST;
        refuse(
            is_too_short,
            Error::Invalid,
            "a catalyst is back once it has rested for 8 generations, so give at least 8",
        )
    }

    /// Describes the results, as in "placings of up to 2 catalysts (block) that are back by generation 100".
    pub fn words(&self, rule: &Rule) -> String {
        let names = self.with.iter().map(|code| crate::analysis::objects::names::name(code, rule).unwrap_or(code));
        let kinds = if self.with.is_empty() { "the usual ones".into() } else { names.collect::<Vec<_>>().join(", ") };
        let mut words = format!("placings of up to {} ({kinds})", counted(self.most, "catalyst"));
        if let Some(area) = self.area().and_then(Area::to_rect) {
            words += &format!(" within {area}");
        }
        if let Some(generation) = self.first_contact {
            words += &format!(", first hit by generation {generation}");
        }
        words += &format!(", damaged for up to {}", counted(self.recovery, "generation"));
        if self.transparent > 0 {
            words += &format!(" or, for {}, transparent", self.transparent);
        }
        words += &format!(", back by generation {}", self.generations);
        if self.most > 2 && !self.is_thorough {
            words += &format!(", with no two in a row that need a later one within {} generations", super::tree::SOON);
        }
        words += match self.makes {
            Some(Wish::Itself) => ", that make the pattern again",
            Some(Wish::Cells(_)) => ", that make what is asked",
            None => "",
        };
        words + if self.is_clean { ", cleanly" } else { "" }
    }
}
