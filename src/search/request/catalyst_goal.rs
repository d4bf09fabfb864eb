//! The options of a search for catalysts, with their checks and their words.

use super::partial::KnownCells;
use crate::error::{Error, Result};
use crate::geometry::{Area, Point};
use crate::rule::Rule;
use crate::search::wording::{counted, refuse};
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
pub(in crate::search) const MOST_CATALYSTS: u32 = 8;
/// The longest side of a pattern that is searched around, or of what it is to make.
const LONGEST_SIDE: i64 = 256;

/// The longest side of a catalyst over all its phases. A row of its halo has to fit a word of 32 bits.
const LONGEST_CATALYST: i64 = 22;
/// A catalyst is *back* once its halo has been right for this many generations in a row. With fewer, many results are of a
/// catalyst that is about to be destroyed.
pub(in crate::search) const REST: u32 = 8;

/// The generations after its hit within which a loss shows that a catalyst needs help. With 14, the search would miss results
/// that CatForce finds. With 5, four catalysts would take four times as long, for one more result in a hundred.
pub(in crate::search) const SOON: u32 = 10;

pub(in crate::search) fn check_size(area: Area) -> Result<()> {
    match area.size().iter().all(|&side| side <= LONGEST_CATALYST) {
        true => Ok(()),
        false => Err(Error::TooLarge("a catalyst can take at most 22x22 cells, over all its phases".into())),
    }
}

/// What a reaction has to make.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(in crate::search) enum Wish {
    /// The input again, where it was.
    Itself,
    /// These cells, in any place, orientation and phase.
    Cells(KnownCells),
}

/// The options of a `CatalystSearch`, as a checkpoint holds them.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(in crate::search) struct CatalystGoal {
    pub input: KnownCells,
    /// The apgcodes of the catalysts, or none for the usual ones.
    pub with: Vec<String>,
    pub most: u32,
    pub generations: u32,
    pub recovery: u32,
    pub transparent: u32,
    pub first_contact: Option<u32>,
    /// The top-left cell of the area, and the cell beyond its bottom-right one.
    pub area: Option<[Point; 2]>,
    pub makes: Option<Wish>,
    pub is_clean: bool,
    pub is_thorough: bool,
}

pub(in crate::search) fn not_periodic(rule: &Rule) -> Error {
    Error::Invalid(format!(
        "a catalyst has to be a still life or an oscillator under {rule}, and this is not periodic in place"
    ))
}

impl CatalystGoal {
    /// Returns the apgcodes of the catalysts, and whether the user has chosen them.
    pub fn codes(&self) -> (Vec<&str>, bool) {
        match self.with.is_empty() {
            true => (USUAL.into(), false),
            false => (self.with.iter().map(String::as_str).collect(), true),
        }
    }

    pub fn area(&self) -> Option<Area> {
        self.area.map(|[start, end]| Area { start, end })
    }

    pub fn check_extent(area: Area) -> Result<()> {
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

        let is_too_short = self.generations < REST;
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
            words += &format!(" unless it is one of up to {} that are transparent", self.transparent);
        }
        words += &format!(", back by generation {}", self.generations);
        if self.most > 2 && !self.is_thorough {
            words += &format!(", with no two in a row that need a later one within {} generations", SOON);
        }
        words += match self.makes {
            Some(Wish::Itself) => ", that make the pattern again",
            Some(Wish::Cells(_)) => ", that make what is asked",
            None => "",
        };
        words + if self.is_clean { ", cleanly" } else { "" }
    }
}
