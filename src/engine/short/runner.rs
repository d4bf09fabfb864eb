//! The entry point for short runs, and the state that each thread reuses from one run to the next.

use super::islands::{self, Islands};
use crate::engine::backend::Backend;
use crate::engine::settings::Settings;
use crate::engine::start::stepper;
use crate::engine::stepper::Stepper;
use crate::error::Result;
use crate::kernel::bits::Tile;
use crate::kernel::{Kernel, Simd};
use crate::limits::Limits;
use crate::pattern::Pattern;
use crate::pattern::patchwork::FewLeaves;
use crate::rule::{Grid, Rule};
use num_bigint::BigUint;
use num_traits::ToPrimitive;
use std::cell::Cell;

/// The longest run that counts as short. A few objects go this far in about the time that HashLife takes to start.
const MOST_GENERATIONS: u32 = 1 << 13;
/// The most tile steps in a short run: a few milliseconds, beside which the time to start an engine is negligible.
const MOST_WORK: usize = 1 << 14;
/// The memory limit of a runner's tiles, which is room for hundreds of them.
const MEMORY_OF_TILES: u64 = 1 << 20;
/// The lowest memory limit under which short runs are used. A runner's memory does not count towards the limit, so it
/// has to be a small part of it.
const LEAST_MEMORY: u64 = 8 * (islands::MOST_BYTES as u64 + MEMORY_OF_TILES);

/// The islands and the tiles that one thread keeps for one rule, grid and instruction set.
struct Runner {
    rule: Rule,
    grid: Option<Grid>,
    simd: Option<Simd>,
    /// The islands, or `None` if they cannot run this rule or grid.
    islands: Option<Islands>,
    /// The stepper of tiles, which is made when it is first needed.
    tiles: Option<Box<dyn Stepper>>,
}

thread_local! {
    /// This thread's runner. It is taken out during each run, so that a panic cannot leave a half-changed one behind.
    static RUNNER: Cell<Option<Box<Runner>>> = const { Cell::new(None) };
}

/// Advances a pattern by as many of `generations` as a short run gets through. Returns the pattern reached and the
/// number of generations left, or `None` if the pattern, the settings or the length rule out a short run.
pub(in crate::engine) fn head_start(
    pattern: &Pattern,
    generations: &BigUint,
    settings: &Settings,
) -> Result<Option<(Pattern, u32)>> {
    let is_allowed = settings.backend == Backend::Auto && settings.allows(LEAST_MEMORY) && !pattern.rule().is_wide();
    let generations = generations.to_u32().filter(|&generations| generations <= MOST_GENERATIONS && is_allowed);
    let (Some(generations), Some(leaves)) = (generations, FewLeaves::of(pattern.tree())) else {
        return Ok(None);
    };
    let kept = RUNNER.try_with(Cell::take).ok().flatten().filter(|runner| runner.suits(pattern, settings));
    let mut runner = kept.map_or_else(|| Runner::new(pattern, settings).map(Box::new), Ok)?;
    let (mut reached, mut left) = runner.on_islands(pattern, &leaves, generations);
    // If the tiles run out of memory, only some time is lost: the caller goes on from `reached`.
    if left > 0
        && let Ok(further) = runner.on_tiles(&reached, left, settings)
    {
        (reached, left) = further;
    }
    let _ = RUNNER.try_with(|kept| kept.set(Some(runner)));
    Ok(Some((reached, left)))
}

impl Runner {
    fn new(pattern: &Pattern, settings: &Settings) -> Result<Self> {
        let (rule, grid) = (pattern.rule().clone(), pattern.grid().copied());
        let has_islands = rule.states() == 2 && !rule.alternates() && grid.is_none();
        let islands = has_islands.then(|| Kernel::new(&rule, settings.simd)).transpose()?.map(Islands::new);
        Ok(Self { rule, grid, simd: settings.simd, islands, tiles: None })
    }

    /// Returns whether this runner was made for the same rule, grid and instruction set.
    fn suits(&self, pattern: &Pattern, settings: &Settings) -> bool {
        (&self.rule, self.grid.as_ref(), self.simd) == (pattern.rule(), pattern.grid(), settings.simd)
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
    fn on_tiles(&mut self, pattern: &Pattern, generations: u32, settings: &Settings) -> Result<(Pattern, u32)> {
        let tiles = match &mut self.tiles {
            Some(tiles) => tiles,
            none => {
                none.insert(stepper(&self.rule, self.grid.as_ref(), &settings.clone().with_memory(MEMORY_OF_TILES))?)
            }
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
}
