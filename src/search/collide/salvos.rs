//! Slow salvos: ships from one direction, each of which hits what the one before has left, once that has settled.
//!
//! The search goes breadth first through *stages*, which are the ashes between two hits. A stage stays in the coordinates of
//! the target, and is visited once whatever its place and phase.

use super::collisions::{Collision, Collisions};
use super::lineup::{Lineup, Member};
use super::meetings::Meeting;
use super::runner::{Batch, Runner, Scene};
use super::track::{Track, cells_at, least};
use crate::analysis::census::ash::Ash;
use crate::analysis::census::settle::STRIDE;
use crate::analysis::objects::orbit::{Orbit, Phases};
use crate::collections::Set;
use crate::engine::Settings;
use crate::error::{Error, Result};
use crate::geometry::{CellList, Orientation};
use crate::limits::Limits;
use crate::memory::Capped;
use crate::search::wording::does_not_work;
use num_integer::Integer;
use std::sync::Arc;

/// The longest period of a stage. It takes in pulsars beside pentadecathlons, and each phase is another way to be hit.
const LONGEST_PERIOD: u64 = 120;

/// What is there for the next ship to hit.
struct Stage {
    orbit: Orbit,
    /// The hit that made it, and the generations from then until its first phase. The target itself has none.
    origin: Option<(Hit, u64)>,
}

/// A ship that first clashes with a stage at time 0, when the stage is in some phase.
#[derive(Clone)]
struct Hit {
    stage: Arc<Stage>,
    phase: i64,
    ship: Track,
}

pub(super) struct Salvos<'a> {
    scene: &'a Scene,
    ship: &'a Member,
    target: &'a Member,
    /// The symmetries of the rule that keep the ship's direction.
    mirrors: Vec<Orientation>,
    settings: &'a Settings,
}

impl<'a> Salvos<'a> {
    pub fn new([ship, target]: [&'a Member; 2], scene: &'a Scene, settings: &'a Settings) -> Result<Self> {
        let heading = ship.courses[0].displacement;
        if heading == [0, 0] || target.courses[0].displacement != [0, 0] {
            return Err(Error::Invalid("a slow salvo needs a ship first, and then a target that does not move".into()));
        }
        let mirrors = scene.physics.symmetries.iter().copied().filter(|turn| turn.apply(heading) == heading).collect();
        Ok(Self { scene, ship, target, mirrors, settings })
    }

    /// Adds the shortest salvos of up to `most_ships` that leave what is wanted to what is `found`.
    pub fn search(&self, most_ships: u32, found: &mut Collisions, limits: &Limits) -> Result<()> {
        let orbit = self.orbit(self.target.courses[0].phases.iter().map(|phase| phase.cells.clone()))?;
        let mut seen = Capped::<Set<CellList>>::new(self.settings.claim());
        let mut new_stages = vec![(self.key(&orbit), Stage { orbit, origin: None })];
        for ships in 1..=most_ships {
            let mut stages = Vec::new();
            for (key, stage) in new_stages {
                if !seen.contains(&key) {
                    seen.claim_for_item(CellList::bytes_for(key.len()))?;
                    seen.with_room(1)?.insert(key);
                    stages.push(Arc::new(stage));
                }
            }
            let seen = (ships < most_ships).then_some(&*seen);
            let job =
                |stage: &Arc<Stage>, runner: &mut Runner, batch: &mut Batch<_>| self.hit(stage, seen, runner, batch);
            new_stages = self.scene.run_all(&stages, job, found, self.settings, limits)?;
            found.ways = found.tried;
            if found.stop.is_some() || !found.collisions.is_empty() {
                break;
            }
        }
        Ok(())
    }

    fn orbit(&self, all: impl Iterator<Item = CellList>) -> Result<Orbit> {
        let mut phases = Phases::new(self.settings.claim());
        all.into_iter().try_for_each(|cells| phases.push_owning(CellList::bytes_for(cells.len()), || cells))?;
        Ok(Orbit { phases, displacement: [0, 0] })
    }

    fn key(&self, orbit: &Orbit) -> CellList {
        least(orbit.phases.iter().flat_map(|phase| self.scene.physics.shapes(phase, &self.mirrors)))
    }

    /// Tries every hit on a stage. If there may be more ships, the stages that it makes are kept, unless they have been `seen`.
    fn hit(
        &self,
        stage: &Arc<Stage>,
        seen: Option<&Set<CellList>>,
        runner: &mut Runner,
        batch: &mut Batch<(CellList, Stage)>,
    ) -> Result<()> {
        let physics = &self.scene.physics;
        let course = physics.course(&stage.orbit, Orientation::SAME, self.settings)?;
        let is_from_there = |it: &&Arc<_>| self.ship.courses[0].has_velocity_of(it);
        let ships: Vec<_> = self.ship.courses.iter().filter(is_from_there).map(|course| (0, 0, course)).collect();
        let mut tried = Set::default();
        for phase in 0..course.period() {
            let alone = Arc::new(Meeting::of(Track::of(&course, phase), 1));
            for meeting in alone.with_arrivals(&ships, 0, false, physics, &runner.limits)? {
                let mut tracks = meeting.tracks();
                let cells = cells_at(&tracks, 0);
                if !tried.insert(least(physics.shapes(&cells, &self.mirrors))) {
                    continue;
                }
                let hit = Hit { stage: stage.clone(), phase, ship: tracks.swap_remove(0) };
                let is_settled = runner.settle(&cells)?.is_some();
                batch.tried += 1;
                batch.unsettled += u64::from(!is_settled);
                if is_settled && runner.is_wanted()? {
                    batch.collisions.push(self.salvo(&hit, runner)?);
                } else if let Some(seen) = seen.filter(|_| is_settled)
                    && let Some(next) = self.stage_of(runner.ash(), hit)?
                    && let key = self.key(&next.orbit)
                    && !seen.contains(&key)
                {
                    batch.kept_bytes += (size_of::<Stage>() + CellList::bytes_for(key.len())) as u64;
                    batch.kept.push((key, next));
                }
            }
        }
        Ok(())
    }

    /// Returns the stage that a hit has left, unless its ash is empty, has ships or has too long a period.
    fn stage_of(&self, ash: &Ash, hit: Hit) -> Result<Option<Stage>> {
        let period = ash.clusters.iter().try_fold(1, |all, placed| {
            Some(placed.cluster.orbit.period().lcm(&all)).filter(|&all| all <= LONGEST_PERIOD && !placed.moves())
        });
        let Some(period) = period.filter(|_| !ash.clusters.is_empty()) else { return Ok(None) };
        let quiet = ash.generation.min(ash.last_seen_active + STRIDE);
        let orbit = self.orbit((quiet..quiet + period).map(|time| ash.phase_at(time, &self.scene.physics.rule)))?;
        Ok(Some(Stage { orbit, origin: Some((hit, quiet)) }))
    }

    /// Builds the whole salvo that ends in a hit which the runner has just settled. The ships are spaced ever wider until a run
    /// of the whole leaves the same.
    fn salvo(&self, last: &Hit, runner: &mut Runner) -> Result<Collision> {
        /// The generations that a ship may wait beyond those that the hit before it takes to settle. In the last of them, a
        /// glider keeps 16,000 cells away.
        const WAITS: [u64; 7] = [16, 64, 256, 1 << 10, 1 << 12, 1 << 14, 1 << 16];
        let mut hits = vec![(last, 0)];
        while let Some((hit, quiet)) = &hits[hits.len() - 1].0.stage.origin {
            hits.push((hit, *quiet));
        }
        let expected = runner.ash().tally();
        for wait in WAITS {
            // `clock` is the time at which the stage that is hit next is in its first phase.
            let (mut tracks, mut clock) = (Vec::new(), 0);
            for (hit, quiet) in hits.iter().rev() {
                let wait = if tracks.is_empty() { 0 } else { wait.next_multiple_of(hit.stage.orbit.period()) };
                clock += wait as i64 + hit.phase;
                tracks.push(hit.ship.seen_from(-clock));
                clock += *quiet as i64;
            }
            tracks.insert(1, Track::of(&self.target.courses[0], 0));
            let members = (0..tracks.len()).map(|number| if number == 1 { self.target } else { self.ship }).collect();
            let lineup = Lineup::new(tracks, members, &self.scene.physics);
            let cells = lineup.cells(0);
            if runner.settle(&cells)?.is_some_and(|ash| ash.tally() == expected)
                && runner.is_wanted()?
                && runner.comes_from_infinity(&lineup)?
            {
                return runner.describe(&lineup, Some(&cells));
            }
        }
        Err(does_not_work())
    }
}
