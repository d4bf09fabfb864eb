//! What each thread keeps for its short runs.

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

/// A few objects go this far in about the time that HashLife takes to start.
const MOST_GENERATIONS: u32 = 1 << 13;
/// In tiles that are stepped: a few milliseconds, beside which the start of an engine no longer shows.
const MOST_WORK: usize = 1 << 14;
/// Room for hundreds of tiles.
const MEMORY_OF_TILES: u64 = 1 << 20;
/// What a runner keeps is outside the memory limit, so that has to be many times as much.
const LEAST_MEMORY: u64 = 8 * (islands::MOST_BYTES as u64 + MEMORY_OF_TILES);

struct Runner {
    rule: Rule,
    grid: Option<Grid>,
    simd: Option<Simd>,
    /// `None` where they cannot run.
    islands: Option<Islands>,
    /// Made when it is first needed.
    tiles: Option<Box<dyn Stepper>>,
}

thread_local! {
    /// It is taken out for each run, so a panic leaves none behind that is half changed.
    static KEPT: Cell<Option<Box<Runner>>> = const { Cell::new(None) };
}

/// The pattern after as many of the generations as a short run gets through, with the number of those that are left.
/// `None` if this is not a short run.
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
    let kept = KEPT.try_with(Cell::take).ok().flatten().filter(|runner| runner.suits(pattern, settings));
    let mut runner = kept.map_or_else(|| Runner::new(pattern, settings).map(Box::new), Ok)?;
    let (mut reached, mut left) = runner.on_islands(pattern, &leaves, generations);
    // Tiles that run out of their memory have only lost some time.
    if left > 0
        && let Ok(further) = runner.on_tiles(&reached, left, settings)
    {
        (reached, left) = further;
    }
    let _ = KEPT.try_with(|kept| kept.set(Some(runner)));
    Ok(Some((reached, left)))
}

impl Runner {
    fn new(pattern: &Pattern, settings: &Settings) -> Result<Self> {
        let (rule, grid) = (pattern.rule().clone(), pattern.grid().copied());
        let has_islands = rule.states() == 2 && !rule.alternates() && grid.is_none();
        let islands = has_islands.then(|| Kernel::new(&rule, settings.simd)).transpose()?.map(Islands::new);
        Ok(Self { rule, grid, simd: settings.simd, islands, tiles: None })
    }

    fn suits(&self, pattern: &Pattern, settings: &Settings) -> bool {
        (&self.rule, self.grid.as_ref(), self.simd) == (pattern.rule(), pattern.grid(), settings.simd)
    }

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
