//! Runs collisions on all cores, and describes those that leave what is wanted.

use super::collisions::{Collision, Collisions};
use super::lineup::Lineup;
use super::track::Physics;
use crate::analysis::census::ash::Ash;
use crate::analysis::census::lifespan::Replay;
use crate::analysis::census::settle::Settler;
use crate::analysis::census::short_cycle::short_cycle;
use crate::analysis::objects::object::{Tally, ranked_tally};
use crate::engine::{Settings, Stepper, map_on_all_cores, stepper};
use crate::error::{Error, Result, Stop, early_stop};
use crate::format::rle_body;
use crate::geometry::placing::Pose;
use crate::geometry::{CellList, Point, plus};
use crate::limits::Limits;
use crate::pattern::Pattern;
use crate::search::wording::does_not_work;
use crate::toolkit::find::Lookout;
use num_bigint::{BigInt, BigUint};
use std::cell::Cell;

/// A collision is given up if it has not settled after this many generations, or after [`MAX_WORK`]. That takes about a
/// third of a second, and unlike a timeout gives the same result on every machine.
const MAX_GENERATIONS: u64 = 1 << 17;
/// The most work, in the settler's units, that one collision may take.
const MAX_WORK: u64 = 1 << 21;
/// The offset that puts a collision in the middle of a strip, so that it stays within one for a while.
const START_OFFSET: [i64; 2] = [12, 0];

/// What a collision has to leave.
#[derive(Default)]
pub(super) struct Wanted {
    /// The objects of all products.
    objects: Tally,
    /// A lookout for each product of several objects, whose arrangement matters too.
    constellations: Vec<Lookout>,
    is_clean: bool,
}

/// What all threads share.
pub(super) struct Scene {
    pub physics: Physics,
    pub blank: Pattern,
    /// The position of a lineup's cell (0, 0) in the caller's coordinates.
    pub origin: [BigInt; 2],
    /// The filter, unless every collision is wanted.
    pub wanted: Option<Wanted>,
}

/// The engines that one thread reuses from one collision to the next.
pub(super) struct Runner<'a> {
    scene: &'a Scene,
    settler: Settler,
    replay: Replay,
    stepper: Box<dyn Stepper>,
    settings: Settings,
    pub limits: Limits,
}

/// What came of some collisions. `T` is what a search keeps of them beside those that are wanted.
pub(super) struct Batch<T> {
    pub tried: u64,
    pub unsettled: u64,
    pub collisions: Vec<Collision>,
    pub kept: Vec<T>,
    /// The memory that `kept` owns.
    pub kept_bytes: u64,
    stop: Option<Stop>,
}

impl Wanted {
    /// Runs each product until it settles, and returns what they leave.
    pub fn new(products: &[Pattern], is_clean: bool, runner: &mut Runner) -> Result<Self> {
        let (mut wanted, blank) = (Self { is_clean, ..Self::default() }, &runner.scene.blank);
        for product in products {
            let product = product.clone().with_rule(blank.rule().clone());
            runner.settler.load(&product)?;
            let ash = runner.finish()?.ok_or_else(|| Error::Invalid("what is to be made does not settle".into()))?;
            let tally = ash.tally();
            if tally.is_empty() && !product.is_empty() {
                return Err(Error::Invalid("what is to be made dies out under this rule".into()));
            } else if ash.flies_apart() {
                return Err(Error::Invalid(
                    "what is to be made flies apart as it runs; give the objects that it leaves as several products, such as block+glider".into(),
                ));
            } else if tally.values().sum::<u64>() > 1 {
                let cells = runner.settler.pattern(blank)?;
                wanted.constellations.push(Lookout::new(&cells, &cells, &runner.settings, &runner.limits)?);
            }
            let cycle = short_cycle(&product, &runner.settings, &runner.limits)?;
            if !product.is_empty() && !cycle.is_some_and(|cycle| cycle.starts_with(&product)) {
                runner.limits.note("what is to be made is not periodic, so what it settles into is sought".into());
            }
            tally.into_iter().for_each(|(code, count)| *wanted.objects.entry(code).or_default() += count);
        }
        Ok(wanted)
    }

    /// Returns whether an ash has the objects, wherever they lie.
    fn has_objects(&self, ash: &Ash) -> bool {
        let left = || ash.clusters.iter().flat_map(|placed| &placed.cluster.objects);
        let has_nothing_else = left().count() as u64 == self.objects.values().sum::<u64>();
        self.objects.iter().all(|(code, &count)| left().filter(|&other| other == code).count() as u64 >= count)
            && (has_nothing_else || !self.is_clean && !self.objects.is_empty())
    }
}

impl<'a> Runner<'a> {
    pub fn new(scene: &'a Scene, settings: &Settings, limits: &Limits) -> Result<Self> {
        let rule = &scene.physics.rule;
        let (settler, replay) = (Settler::new(rule, settings)?, Replay::new(rule, settings)?);
        let (stepper, limits) = (stepper(rule, None, settings)?, limits.without_progress());
        Ok(Self { scene, settler, replay, stepper, settings: settings.clone(), limits })
    }

    /// Runs some cells. Returns their ash, or `None` if they are given up before they settle.
    pub fn settle(&mut self, cells: &CellList) -> Result<Option<&Ash>> {
        self.settler.load_cells(cells)?;
        self.finish()
    }

    fn finish(&mut self) -> Result<Option<&Ash>> {
        /// The work between looks at the clock: about a millisecond.
        const WORK_PER_POLL: u64 = 10_000;
        let mut next_poll = 0;
        while self.settler.generation() < MAX_GENERATIONS && self.settler.work() < MAX_WORK {
            if self.settler.work() >= next_poll {
                self.limits.check()?;
                next_poll = self.settler.work() + WORK_PER_POLL;
            }
            if self.settler.step(&self.limits)? {
                return Ok(Some(self.settler.ash()));
            }
        }
        Ok(None)
    }

    /// Returns the ash of the cells that last settled.
    pub fn ash(&self) -> &Ash {
        self.settler.ash()
    }

    /// Returns whether the cells that last settled have left what is wanted.
    pub fn is_wanted(&self) -> Result<bool> {
        let Some(wanted) = &self.scene.wanted else { return Ok(true) };
        if !wanted.has_objects(self.ash()) {
            return Ok(false);
        }
        if wanted.constellations.is_empty() {
            return Ok(true);
        }
        let (left, allowance) = (self.settler.pattern(&self.scene.blank)?, self.settings.allowance(&self.limits));
        let placed = |(pose, cells): (Pose, &CellList)| {
            let corner = [pose.x, pose.y].map(|at| i64::try_from(at).expect("a collision stays near the origin"));
            cells.cells.iter().map(|&cell| plus(cell, corner)).collect()
        };
        let copies = |lookout: &Lookout| Ok(lookout.all_copies(&left, &allowance)?.into_iter().map(placed).collect());
        Ok(has_one_of_each(&wanted.constellations.iter().map(copies).collect::<Result<Vec<_>>>()?, &[]))
    }

    /// Runs a collision, and adds it to a batch if it is wanted.
    pub fn try_out<T>(&mut self, lineup: &Lineup, batch: &mut Batch<T>) -> Result<()> {
        let cells = lineup.cells(0).mapped(|cell| plus(cell, START_OFFSET));
        let is_settled = self.settle(&cells)?.is_some();
        if if is_settled { self.is_wanted()? } else { self.scene.wanted.is_none() } {
            batch.collisions.push(self.describe(lineup, is_settled.then_some(&cells))?);
        }
        batch.tried += 1;
        batch.unsettled += u64::from(!is_settled);
        Ok(())
    }

    /// Returns whether the objects of a lineup get to their places when they are run from beyond each other's reach.
    pub fn comes_from_infinity(&mut self, lineup: &Lineup) -> Result<bool> {
        let (generations, cells) = (lineup.generations_to_infinity(&self.scene.physics), lineup.cells(0));
        self.stepper.load_cells(&lineup.cells(generations))?;
        self.stepper.advance(generations, &self.limits)?;
        let has_all = cells.iter().all(|(cell, state)| self.stepper.state(cell) == state);
        Ok(has_all && self.stepper.population() == cells.len() as u64)
    }

    /// Describes a collision, and checks it on the way. `settled` is its cells as they have just been settled, if they were.
    pub fn describe(&mut self, lineup: &Lineup, settled: Option<&CellList>) -> Result<Collision> {
        if !self.comes_from_infinity(lineup)? {
            return Err(does_not_work());
        }
        let (Scene { physics, origin: [dx, dy], .. }, ash) = (self.scene, self.settler.ash());
        let rule = &physics.rule;
        let lifespan =
            settled.map(|cells| self.replay.lifespan(&Pattern::of_list(cells, rule)?, ash, &[], &self.limits));
        let near = Pattern::of_list(&lineup.cells(0), rule)?;
        let mut placings = lineup.poses(physics).map(|pose| Pose { x: pose.x + dx, y: pose.y + dy, ..pose }.placing());
        Ok(Collision {
            rle: rle_body(&near)?,
            placing: placings.next().expect("a collision has two objects or more"),
            further_placings: placings.collect(),
            lifespan: lifespan.transpose()?.map(BigUint::from),
            objects: settled.map(|_| ranked_tally(&ash.tally(), rule)).unwrap_or_default(),
            pattern: near.shifted(dx.clone(), dy.clone())?,
        })
    }
}

/// Returns whether one of each list of `copies` can be chosen so that no two share a cell, and none has one that is `taken`.
fn has_one_of_each(copies: &[Vec<Vec<Point>>], taken: &[Point]) -> bool {
    let Some((first, others)) = copies.split_first() else { return true };
    let mut free = first.iter().filter(|copy| !copy.iter().any(|cell| taken.contains(cell)));
    free.any(|copy| has_one_of_each(others, &[taken, copy].concat()))
}

impl Scene {
    /// Runs `job` on each item on all cores, and adds the batches to what is `found`. Returns what they keep, in order. After
    /// an early stop the other items are left out.
    pub fn run_all<Item: Sync, T: Send>(
        &self,
        items: &[Item],
        job: impl Fn(&Item, &mut Runner, &mut Batch<T>) -> Result<()> + Sync,
        found: &mut Collisions,
        settings: &Settings,
        limits: &Limits,
    ) -> Result<Vec<T>> {
        /// The most items in a batch, which take some milliseconds, and the fewest batches, which keep all cores busy.
        const BATCH: usize = 64;
        let make_job = || {
            let (spare_runner, job) = (Cell::new(None), &job);
            move |_, items: &[Item], settings: &Settings, limits: &Limits, is_full: bool| {
                let (collisions, kept) = (Vec::new(), Vec::new());
                let mut batch = Batch { tried: 0, unsettled: 0, collisions, kept, kept_bytes: 0, stop: None };
                let mut run = || {
                    if is_full { Err(Stop::Memory) } else { limits.check() }?;
                    let mut runner = spare_runner.take().map_or_else(|| Runner::new(self, settings, limits), Ok)?;
                    items.iter().try_for_each(|item| job(item, &mut runner, &mut batch))?;
                    spare_runner.set(Some(runner));
                    Ok(())
                };
                batch.stop = early_stop(run())?;
                Ok(batch)
            }
        };
        let size = (items.len() / BATCH).clamp(1, BATCH);
        let (done, outer) = (found.tried, limits.clone());
        let limits = match limits.is_observed() {
            true => limits.clone().with_progress(move |it| outer.report(it.reached * size + done, it.share)),
            false => outer,
        };
        let bytes =
            |batch: &Batch<T>| batch.collisions.iter().map(Collision::heap_bytes).sum::<u64>() + batch.kept_bytes;
        let mut kept = Vec::new();
        for batch in map_on_all_cores(items.chunks(size), make_job, bytes, settings, &limits)? {
            found.tried += batch.tried;
            found.unsettled += batch.unsettled;
            found.stop = found.stop.or(batch.stop);
            found.collisions.extend(batch.collisions);
            kept.extend(batch.kept);
        }
        Ok(kept)
    }
}
