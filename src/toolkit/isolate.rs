//! Finds the part of a run that makes an object, which is where a synthesis starts.
//!
//! The object's first appearance is found by waiting for it. In each of the generations before, the cells fall into *islands*
//! that share no neighbour. Islands are left out, the farthest first, for as long as the rest still make the object in its place.

use super::condition::Condition;
use super::find::Lookout;
use super::find::matcher::{halo_offsets, outline};
use super::wait::Wait;
use crate::analysis::objects::clusterer::Clusterer;
use crate::analysis::objects::inventory::check_separable;
use crate::engine::Settings;
use crate::error::{Error, Result};
use crate::format::rle_body;
use crate::geometry::placing::Pose;
use crate::geometry::{Area, CellList, Point, plus};
use crate::limits::Limits;
use crate::pattern::Pattern;
use num_bigint::{BigInt, BigUint};
use serde::Serialize;
use serde_with::{DisplayFromStr, serde_as};

/// The generations that are tried, up to the lead. Further back, nearly the whole soup is needed.
const GENERATIONS_TRIED: u32 = 128;
/// The longest lead. The cells that can matter then fill a square of 8,000 on a side.
const LONGEST_LEAD: u32 = 1 << 12;

/// A search for the smallest part of a run that still makes an object, where and when the whole run first does.
///
/// ```
/// let [acorn, mango] = ["bo$3bo$2o2b3o!", "xs8_69ic"].map(|text| text.parse::<life::Pattern>().unwrap());
/// let part = life::analysis::Isolator::new(&mango).run(&acorn, &Default::default(), &Default::default())?.unwrap();
/// assert!(part.pattern.population() < acorn.advanced(part.generation)?.population());
/// # Ok::<(), life::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Isolator {
    object: Pattern,
    lead: u32,
    generations: BigUint,
}

/// What an [`Isolator`] found.
#[serde_as]
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Isolation {
    /// The generation that the part is taken from.
    #[serde_as(as = "DisplayFromStr")]
    pub generation: BigUint,
    /// The number of cells in the part.
    #[serde_as(as = "DisplayFromStr")]
    pub population: usize,
    /// The part as one line of RLE, without a header.
    pub rle: String,
    /// The first generation in which the object is there, untouched.
    #[serde_as(as = "DisplayFromStr")]
    pub appears: BigUint,
    /// Where and how the object lies then.
    #[serde(rename = "placing", with = "crate::geometry::placing::as_placing")]
    pub pose: Pose,
    /// The part where it lies in the run, at its generation.
    #[serde(skip)]
    pub pattern: Pattern,
}

impl Isolator {
    /// The fewest generations by which the part comes before the object, unless another number is set. Any later, it is
    /// mostly the object itself with a spark.
    pub const DEFAULT_LEAD: u32 = 10;
    /// The generations for which the object is awaited, unless another number is set. No known soup takes so long to settle.
    pub const DEFAULT_GENERATIONS: u32 = 1 << 17;

    /// Creates a search for the part that makes `object`, in any phase and orientation.
    pub fn new(object: &Pattern) -> Self {
        Self { object: object.clone(), lead: Self::DEFAULT_LEAD, generations: Self::DEFAULT_GENERATIONS.into() }
    }

    /// Sets the fewest generations, up to 4,096, by which the part comes before the object. The 128 before those are tried.
    pub fn with_lead(self, generations: u32) -> Self {
        Self { lead: generations, ..self }
    }

    /// Sets for how many generations the object is awaited.
    pub fn within(self, generations: impl Into<BigUint>) -> Self {
        Self { generations: generations.into(), ..self }
    }

    /// Returns the part with the fewest cells, and the latest of those. Returns `None` if the object does not appear in time.
    pub fn run(&self, pattern: &Pattern, settings: &Settings, limits: &Limits) -> Result<Option<Isolation>> {
        let (start, settings) = (pattern.without_marks()?, &settings.pooled());
        check_separable(&start, "isolating")?;
        if self.lead > LONGEST_LEAD {
            return Err(Error::TooLarge("a lead can be at most 4,096 generations".into()));
        }
        if self.object.is_empty() {
            return Err(Error::Invalid("the object to isolate has no cells".into()));
        }
        let condition = Condition::Contains(self.object.clone());
        let Some(last) = Wait::first_meeting(&condition, &start, &self.generations, settings, limits)? else {
            return Ok(None);
        };
        let age = last.generation() - start.generation();
        if age == BigUint::ZERO {
            return Err(Error::Invalid(
                "the object is there from the start, so nothing in the run makes it first".into(),
            ));
        }
        if age < self.lead.into() {
            limits.note(format!("the object appears after {age} generations, so the lead is no longer than that"));
        }
        let (limits, allowance) = (&limits.without_progress(), settings.allowance(limits));
        let lookout = Lookout::new(&self.object, &start, settings, limits)?;
        let (pose, cells) = lookout.all_copies(&last, &allowance)?.swap_remove(0);
        // On a triangular grid, only a move by an even x + y keeps the triangles the same way up.
        let inset = i64::from(start.changes_triangles(&[pose.x.clone(), pose.y.clone()]));
        let origin = [&pose.x - inset, pose.y.clone()];
        let cells = cells.mapped(|cell| plus(cell, [inset, 0]));
        let mut goal = Goal::new(&cells, &start, settings)?;
        let longest = u32::try_from(&age).unwrap_or(u32::MAX).min(self.lead + GENERATIONS_TRIED - 1);
        let mut state = start.advanced_within(&(age - longest), settings, limits)?.seen_from(&origin)?;
        let mut best: Option<(CellList, BigUint)> = None;
        for lead in (self.lead.min(longest)..=longest).rev() {
            state =
                state.within(goal.area.grown(start.rule().reach() * i64::from(lead)).to_rect().as_ref(), &allowance)?;
            let part = goal.smallest_part(&state.to_list()?, lead, limits)?;
            if best.as_ref().is_none_or(|(cells, _)| part.len() <= cells.len()) {
                best = Some((part, state.generation().clone()));
            }
            state = state.advanced_within(&1u8.into(), settings, limits)?;
        }
        let (part, generation) = best.expect("a generation was tried");
        Isolation::new(
            Pattern::of_list(&part, start.rule())?.with_generation(generation)?,
            origin,
            last.generation(),
            pose,
        )
        .map(Some)
    }
}

impl Isolation {
    fn new(near: Pattern, [x, y]: [BigInt; 2], appears: &BigUint, pose: Pose) -> Result<Self> {
        let (generation, population) = (near.generation().clone(), near.to_list()?.len());
        let rle = rle_body(&near.moved_to_origin()?.0)?;
        Ok(Self { generation, population, rle, appears: appears.clone(), pose, pattern: near.shifted(x, y)? })
    }
}

/// The object in its place, and the engine on which parts are tried.
struct Goal {
    /// The object's cells with their states, and the empty cells around them.
    outline: Vec<(Point, u8)>,
    area: Area,
    clusterer: Clusterer,
}

impl Goal {
    fn new(cells: &CellList, pattern: &Pattern, settings: &Settings) -> Result<Self> {
        let outline = outline(cells, &halo_offsets(pattern.rule()));
        let area = Area::around(outline.iter().map(|&(cell, _)| cell));
        Ok(Self { outline, area, clusterer: Clusterer::new(pattern.rule(), settings)? })
    }

    fn is_made_by(&mut self, islands: &[CellList], generations: u32, limits: &Limits) -> Result<bool> {
        limits.check()?;
        let stepper = &mut self.clusterer.stepper;
        stepper.load_cells(&joined(islands))?;
        stepper.advance(generations.into(), limits)?;
        Ok(self.outline.iter().all(|&(cell, state)| stepper.state(cell) == state))
    }

    /// Returns some of the islands of `cells` that make the object after so many `generations`, and of which none can be left out.
    fn smallest_part(&mut self, cells: &CellList, generations: u32, limits: &Limits) -> Result<CellList> {
        self.clusterer.load_cells(cells)?;
        self.clusterer.find(0, limits)?;
        let mut islands: Vec<CellList> = self.clusterer.finder.clusters().iter().map(|it| it.in_place()).collect();
        let Area { start, end } = self.area;
        let distance =
            |cell: &Point| (0..2).map(|axis| (start[axis] - cell[axis]).max(cell[axis] + 1 - end[axis])).max();
        islands.sort_by_cached_key(|island| island.cells.iter().map(distance).min());
        let mut nearest = 1;
        while nearest < islands.len() && !self.is_made_by(&islands[..nearest], generations, limits)? {
            nearest *= 2;
        }
        islands.truncate(nearest);
        loop {
            let count = islands.len();
            for number in (0..count).rev() {
                let island = islands.remove(number);
                if !self.is_made_by(&islands, generations, limits)? {
                    islands.insert(number, island);
                }
            }
            if islands.len() == count {
                return Ok(joined(&islands));
            }
        }
    }
}

fn joined(islands: &[CellList]) -> CellList {
    let mut cells = CellList::default();
    islands.iter().for_each(|island| cells.append(island.clone()));
    cells
}
