//! `Collider`, which says what is to collide and what it is to leave.

use super::collisions::Collisions;
use super::lineup::{Lineup, Member};
use super::meetings::{Enumeration, Meeting};
use super::runner::{Batch, Runner, Scene, Wanted};
use super::salvos::Salvos;
use super::track::Physics;
use crate::analysis::Shard;
use crate::analysis::objects::inventory::check_separable;
use crate::engine::Settings;
use crate::error::{Error, Result, early_stop};
use crate::limits::Limits;
use crate::pattern::Pattern;
use crate::search::wording::refuse;
use crate::toolkit::combine::{Operation, combine};
use crate::toolkit::listing::check_listable;

/// The most objects that meet at once. Six gliders have too many ways even without a delay.
const MOST_OBJECTS: usize = 8;
/// The longest delay. A reaction is followed by the rule's plain definition for so long.
const LONGEST_DELAY: u32 = 1 << 10;

/// Finds every distinct way in which periodic objects meet, in all lanes, timings and orientations, and what each leaves.
/// Collisions that the rule's symmetries turn into each other count once.
///
/// ```
/// let [glider, block] = ["xq4_153", "xs4_33"].map(|code| code.parse::<life::Pattern>().unwrap());
/// let found = life::analysis::Collider::new(&glider, &block).run(&Default::default(), &Default::default())?;
/// assert_eq!(found.collisions.len(), 6);
/// # Ok::<(), life::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Collider {
    objects: Vec<Pattern>,
    products: Vec<Pattern>,
    is_clean: bool,
    delay: Option<u32>,
    /// The most ships of a slow salvo, if those are sought.
    slow_ships: Option<u32>,
    shard: Shard,
}

impl Collider {
    /// The generations by which the last of three or more objects may arrive after the first meeting, unless another number is
    /// set. Three gliders then make nearly all that they are known to make.
    pub const DEFAULT_DELAY: u32 = 16;

    /// Creates a search for the collisions of two objects. They must have the same rule and periods of up to 2^14, and
    /// at least one must move.
    pub fn new(first: &Pattern, second: &Pattern) -> Self {
        let objects = vec![first.clone(), second.clone()];
        Self { objects, products: Vec::new(), is_clean: false, delay: None, slow_ships: None, shard: Shard::WHOLE }
    }

    /// Adds another object, up to 8 in all. Any two or three of them meet first. Each of the others then meets the reaction of
    /// those before it, and none meets anything earlier on its way from infinity.
    pub fn and(mut self, object: &Pattern) -> Self {
        self.objects.push(object.clone());
        self
    }

    /// Sets the most generations, up to 1,024, by which the last object arrives after the first meeting.
    pub fn with_delay(self, generations: u32) -> Self {
        Self { delay: Some(generations), ..self }
    }

    /// Seeks instead the shortest slow salvos of up to so many `ships` that make the product. They are copies of the first
    /// object, which all go its way, and hit the second and then what each hit leaves. That has to settle without ships.
    pub fn slowly(self, ships: u32) -> Self {
        Self { slow_ships: Some(ships), ..self }
    }

    /// Keeps only the collisions that leave `product`: those very cells, in any place, orientation and phase. Call it
    /// again for each further product, which may lie anywhere. For an empty one, they must leave nothing. One that is not
    /// periodic stands for what it settles into.
    pub fn making(mut self, product: &Pattern) -> Self {
        self.products.push(product.without_grid());
        self
    }

    /// Keeps only the collisions that leave the product given to [`making`](Self::making) and nothing else.
    pub fn cleanly(self) -> Self {
        Self { is_clean: true, ..self }
    }

    /// Runs only one shard of the collisions. Its counts are of that part.
    pub fn with_shard(self, shard: Shard) -> Self {
        Self { shard, ..self }
    }

    fn check(&self) -> Result<()> {
        let (is_slow, is_pair) = (self.slow_ships.is_some(), self.objects.len() == 2);
        refuse(self.is_clean && self.products.is_empty(), Error::Invalid, "a clean collision needs something to make")?;
        refuse(is_slow && self.products.is_empty(), Error::Invalid, "a slow salvo needs something to make")?;
        refuse(is_slow && !is_pair, Error::Invalid, "a slow salvo has one kind of ship and one target")?;
        refuse(is_slow && self.shard != Shard::WHOLE, Error::Unsupported, "a search for slow salvos has no shards")?;
        refuse(self.delay.is_some() && is_pair, Error::Invalid, "a delay needs a third object, which arrives late")?;
        refuse(self.objects.len() > MOST_OBJECTS, Error::TooLarge, "at most 8 objects can collide")?;
        refuse(self.delay > Some(LONGEST_DELAY), Error::TooLarge, "a delay can be at most 1,024 generations")
    }

    /// Enumerates the collisions and runs each. Once the enumeration is complete, an early stop is not an error: the
    /// result holds the collisions run so far.
    pub fn run(&self, settings: &Settings, limits: &Limits) -> Result<Collisions> {
        self.check()?;
        let settings = &settings.pooled();
        let objects = self.objects.iter().map(Pattern::without_marks).collect::<Result<Vec<_>>>()?;
        let blank = combine(&objects, Operation::Or, settings, limits)?.blank();
        check_separable(&blank, "a collision")?;
        let physics = Physics::new(blank.rule());
        let member = |(number, object)| Member::new(object, number, &physics, settings, limits);
        let members = objects.iter().enumerate().map(member).collect::<Result<Vec<_>>>()?;
        let is_still = members.iter().all(|member| member.courses[0].displacement == [0, 0]);
        refuse(is_still, Error::Invalid, "no pattern moves, so they never meet")?;
        let mut scene = Scene { physics, blank: blank.clone(), origin: objects[0].moved_to_origin()?.1, wanted: None };
        if !self.products.is_empty() {
            let wanted = Wanted::new(&self.products, self.is_clean, &mut Runner::new(&scene, settings, limits)?)?;
            scene.wanted = Some(wanted);
        }
        let delay = (members.len() > 2).then(|| self.delay.unwrap_or(Self::DEFAULT_DELAY));
        let mut found =
            Collisions { ways: 0, tried: 0, unsettled: 0, stop: None, delay, collisions: Vec::new(), blank };
        match self.slow_ships {
            Some(ships) => {
                let salvos = Salvos::new([&members[0], &members[1]], &scene, settings)?;
                found.stop = early_stop(salvos.search(ships, &mut found, limits))?.or(found.stop);
            }
            None => self.run_meetings(&members, &scene, &mut found, settings, limits)?,
        }
        found.sort();
        Ok(found)
    }

    fn run_meetings(
        &self,
        members: &[Member],
        scene: &Scene,
        found: &mut Collisions,
        settings: &Settings,
        limits: &Limits,
    ) -> Result<()> {
        let enumeration = Enumeration { members, physics: &scene.physics, delay: found.delay.unwrap_or(0) };
        let while_listing = |error: Error| match error.stop().and(found.delay) {
            Some(_) => error.about("the ways were still being listed, and a shorter delay has fewer"),
            None => error,
        };
        let (mut meetings, _claim) = enumeration.all(settings, limits).map_err(while_listing)?;
        let mut numbers = 0..;
        meetings.retain(|_| numbers.next().is_some_and(|number| self.shard.sibling_with(number) == self.shard));
        found.ways = meetings.len() as u64;
        if scene.wanted.is_none() {
            check_listable(&found.ways.into(), "collisions", &settings.allowance(limits))?;
        }
        let job = |meeting: &Meeting, runner: &mut Runner, batch: &mut Batch<()>| {
            runner.try_out(&Lineup::new(meeting.tracks(), members.iter().collect(), &scene.physics), batch)
        };
        scene.run_all(&meetings, job, found, settings, limits).map(drop)
    }
}
