//! Constructs the engine for a backend, or the stepper for a rule.

use super::backend::Backend;
#[cfg(feature = "gpu")]
use super::gpu::{Adapters, Gpu};
use super::hashlife::HashLife;
use super::interface::Engine;
use super::settings::Settings;
use super::sparse::Sparse;
use super::stepper::Stepper;
use super::tiles::{Field, RangedField, StripField, Tiled};
use crate::error::{Error, Result, Stop};
use crate::kernel::{Kernel, KernelKind};
use crate::pattern::Pattern;
use crate::pattern::measure::occupied_leaves;
use crate::rule::{Grid, Rule};

/// Starts `backend` on a pattern, or says why it cannot. For `Auto` it starts the backend that runs first: HashLife
/// wherever it can run, since only HashLife can finish most long runs. Under a wide rule and on a large soup HashLife is
/// too slow to start with, and runs first only if tiles cannot hold the pattern.
pub(super) fn start(backend: Backend, pattern: &Pattern, settings: &Settings) -> Result<Box<dyn Engine>> {
    fn boxed(engine: impl Engine + 'static) -> Box<dyn Engine> {
        Box::new(engine)
    }
    backend.check(pattern)?;
    let (rule, grid) = (pattern.rule(), pattern.grid());
    let engine = match backend {
        Backend::Auto if !Backend::HashLife.supports(pattern) => start(Backend::tiled(rule), pattern, settings),
        Backend::Auto if rule.is_wide() || is_large_soup(pattern) => {
            start(Backend::tiled(rule), pattern, settings).or_else(|_| start(Backend::HashLife, pattern, settings))
        }
        Backend::Auto => start(Backend::HashLife, pattern, settings),
        Backend::Sparse => Sparse::new(pattern, settings).map(boxed),
        Backend::HashLife | Backend::StreamLife => HashLife::new(pattern, backend, settings).map(boxed),
        Backend::Tiles if suits_strips(rule, grid) => {
            StripField::new(rule, settings).and_then(|it| Tiled::new(it, pattern, settings)).map(boxed)
        }
        Backend::Tiles => Field::new(rule, grid, settings).and_then(|it| Tiled::new(it, pattern, settings)).map(boxed),
        Backend::Ranged => Tiled::new(RangedField::new(rule, grid, settings)?, pattern, settings).map(boxed),
        #[cfg(feature = "gpu")]
        Backend::Gpu => {
            // A GPU emulated in software is never faster, so it is used only if the GPU backend was asked for by name.
            let adapters = if settings.backend == Backend::Gpu { Adapters::Any } else { Adapters::HardwareOnly };
            Gpu::new(pattern, settings, adapters).map(|gpu| boxed(super::guarded::Guarded::new(boxed(gpu), pattern)))
        }
        #[cfg(not(feature = "gpu"))]
        Backend::Gpu => Err(super::backend::built_without_gpu()),
    };
    engine.map_err(|error| match error {
        Error::Stopped(Stop::Memory) => {
            Error::beyond_memory(&format!("on the backend {backend}, the pattern"), settings.memory())
        }
        other => other,
    })
}

/// Returns whether a pattern is large and dense and has no repeats, under a rule whose kernel is bit-sliced.
fn is_large_soup(pattern: &Pattern) -> bool {
    /// HashLife loses less than a millisecond on a soup of fewer leaves.
    const LEAST_LEAVES: usize = 64;
    /// A soup has a live cell among every so many. Ash and circuitry are thinner.
    const MOST_CELLS_PER_LIVE_CELL: usize = 8;
    let tree = pattern.tree();
    let (distinct, cells_per_leaf) = (tree.leaves.len(), tree.scale.leaf_side().pow(2));
    distinct >= LEAST_LEAVES
        && Kernel::kind_for(pattern.rule()) != KernelKind::Cellwise
        && occupied_leaves(tree, tree.root) < (2 * distinct).into()
        && pattern.population() * MOST_CELLS_PER_LIVE_CELL > (distinct * cells_per_leaf).into()
}

/// Creates an empty stepper for a rule and a grid.
pub(crate) fn stepper(rule: &Rule, grid: Option<&Grid>, settings: &Settings) -> Result<Box<dyn Stepper>> {
    Ok(if rule.is_wide() {
        Box::new(RangedField::new(rule, grid, settings)?)
    } else if suits_strips(rule, grid) {
        Box::new(StripField::new(rule, settings)?)
    } else {
        Box::new(Field::new(rule, grid, settings)?)
    })
}

/// Returns whether a rule of the 3x3 square runs on strips, and not on square tiles.
fn suits_strips(rule: &Rule, grid: Option<&Grid>) -> bool {
    rule.states() == 2 && grid.is_none()
}
