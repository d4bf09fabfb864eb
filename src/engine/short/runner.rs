//! The entry point for short runs, and the engines that each thread reuses from one run to the next.

use super::islands::Islands;
use crate::engine::backend::Backend;
use crate::engine::kept::Kept;
use crate::engine::settings::Settings;
use crate::engine::simulation::Simulation;
use crate::engine::start::stepper;
use crate::engine::stepper::Stepper;
use crate::error::{Result, early_stop};
use crate::kernel::Kernel;
use crate::kernel::bits::Tile;
use crate::limits::Limits;
use crate::pattern::Pattern;
use crate::pattern::patchwork::FewLeaves;
use num_bigint::BigUint;
use num_traits::ToPrimitive;
use std::time::Duration;

/// The longest run that counts as short. A few objects go this far in about the time that HashLife takes to start.
const MOST_GENERATIONS: u32 = 1 << 13;
/// The most tile steps in a short run: a few milliseconds, beside which the time to start an engine is negligible.
const MOST_WORK: usize = 1 << 14;
/// The longest time that a short run spends in a simulation. Beside this, the time to start an engine is negligible.
const LONGEST_TIME: Duration = Duration::from_millis(2);

/// The engines that one thread keeps for one rule, grid and instruction set. Those but the islands are made when they
/// are first needed.
struct Runner {
    settings: Settings,
    /// The islands, or `None` if they cannot run this rule or grid.
    islands: Option<Islands>,
    tiles: Option<Box<dyn Stepper>>,
    simulation: Option<Simulation>,
    /// The pattern that `simulation` stands at. A loop that advances its last result then loads nothing.
    in_simulation: Option<Pattern>,
}

thread_local! {
    static RUNNER: Kept<Runner> = const { Kept::new() };
}

/// Advances a pattern by as many of `generations` as a short run gets through. Returns the pattern reached and the
/// number of generations left, or `None` if the pattern, the settings or the length rule out a short run.
pub(in crate::engine) fn head_start(
    pattern: &Pattern,
    generations: &BigUint,
    settings: &Settings,
) -> Result<Option<(Pattern, u32)>> {
    let is_short = |&generations: &u32| generations <= MOST_GENERATIONS && settings.backend == Backend::Auto;
    let Some(generations) = generations.to_u32().filter(is_short) else {
        return Ok(None);
    };
    let make = |own_settings| Runner::new(pattern, own_settings);
    Kept::with(&RUNNER, pattern, settings, make, |runner| runner.advance(pattern, generations))
}

impl Runner {
    fn new(pattern: &Pattern, settings: Settings) -> Result<Self> {
        let rule = pattern.rule();
        let has_islands = rule.states() == 2 && !rule.alternates() && pattern.grid().is_none();
        let islands = has_islands.then(|| Kernel::new(rule, settings.simd)).transpose()?.map(Islands::new);
        Ok(Self { settings, islands, tiles: None, simulation: None, in_simulation: None })
    }

    /// Advances on the engines that suit the pattern's size. Returns the pattern reached and the generations left.
    fn advance(&mut self, pattern: &Pattern, generations: u32) -> Result<(Pattern, u32)> {
        let Some(leaves) = FewLeaves::of(pattern.tree()) else {
            return self.in_simulation(pattern, generations);
        };
        match self.on_islands(pattern, &leaves, generations) {
            (reached, 0) => Ok((reached, 0)),
            // If the tiles run out of memory, only some time is lost: the caller goes on from `reached`.
            (reached, left) => Ok(self.on_tiles(&reached, left).unwrap_or((reached, left))),
        }
    }

    /// Advances as far as islands can. Returns the pattern reached and the generations left.
    fn on_islands(&mut self, pattern: &Pattern, leaves: &FewLeaves<'_>, generations: u32) -> (Pattern, u32) {
        let Some(islands) = &mut self.islands else {
            return (pattern.clone(), generations);
        };
        islands.load(leaves);
        match islands.advance(generations) {
            0 => (pattern.clone(), generations),
            done => (pattern.evolved(islands.tree(), pattern.generation() + done), generations - done),
        }
    }

    /// Advances on tiles, for at most [`MOST_WORK`]. Returns the pattern reached and the generations left.
    fn on_tiles(&mut self, pattern: &Pattern, generations: u32) -> Result<(Pattern, u32)> {
        let tiles = match &mut self.tiles {
            Some(tiles) => tiles,
            none => none.insert(stepper(pattern.rule(), pattern.grid(), &self.settings)?),
        };
        tiles.load(pattern)?;
        let (mut done, mut work, no_limits) = (0, 0, Limits::default());
        while done < generations && work < MOST_WORK {
            let stride = (generations - done).min(Tile::HALO as u32);
            tiles.advance(stride.into(), &no_limits)?;
            done += stride;
            work += tiles.activity();
        }
        Ok((pattern.evolved(tiles.tree()?, pattern.generation() + done), generations - done))
    }

    /// Advances in a simulation, for at most [`LONGEST_TIME`]. Returns the pattern reached and the generations left.
    fn in_simulation(&mut self, pattern: &Pattern, generations: u32) -> Result<(Pattern, u32)> {
        let is_loaded = self.in_simulation.take().is_some_and(|last| last.is_clone_of(pattern));
        let simulation = match &mut self.simulation {
            Some(simulation) if is_loaded => simulation,
            Some(simulation) => simulation.load(pattern).map(|()| simulation)?,
            none => none.insert(Simulation::new(pattern, &self.settings)?),
        };
        let target = pattern.generation() + generations;
        early_stop(simulation.advance_to(&target, &Limits::default().with_timeout(LONGEST_TIME)))?;
        let reached = self.in_simulation.insert(simulation.pattern()?).clone();
        let left = (target - reached.generation()).to_u32().expect("it is at most the generations asked for");
        Ok((reached, left))
    }
}
