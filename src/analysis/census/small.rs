//! Settles a small pattern on the tools that its thread has kept. That answers most questions about it in
//! microseconds, since the tools already know the rule's common objects.

use super::ash::Ash;
use super::lifespan::Replay;
use super::settle::Settler;
use crate::analysis::objects::inventory::check_separable;
use crate::analysis::objects::orbit::PERIODS_ALWAYS_TRIED;
use crate::engine::{Kept, Settings};
use crate::error::Result;
use crate::limits::Limits;
use crate::pattern::Pattern;

/// The most work, in the settler's units, before a pattern is left to the general search: about a millisecond, which is
/// enough for most small soups.
const MOST_WORK: u64 = 1 << 14;
/// The largest population that is tried. A larger pattern uses up that work before a proof is due.
const MOST_CELLS: u32 = 1 << 12;

/// A pattern that is proved to have settled.
pub(crate) struct Settled {
    pub ash: Ash,
    /// The number of generations after which the pattern is just its ash.
    pub lifespan: u64,
}

thread_local! {
    static TOOLS: Kept<(Settler, Replay)> = const { Kept::new() };
}

/// Runs a pattern until it settles. Returns `None` if it is not small, takes long, or cannot be taken apart.
pub(crate) fn settle_small(pattern: &Pattern, settings: &Settings, limits: &Limits) -> Result<Option<Settled>> {
    with_loaded_tools(pattern, settings, |(settler, replay)| {
        // Tiles that sleep count as no work, but their generations take some time too.
        while settler.work().max(settler.generation()) < MOST_WORK {
            limits.check()?;
            if settler.step(limits)? {
                let ash = settler.ash().clone();
                return Ok(Some(Settled { lifespan: replay.lifespan(pattern, &ash, &[], limits)?, ash }));
            }
        }
        Ok(None)
    })
}

/// Returns the apgcode of a small pattern that is periodic as it stands, with a common period. That is quicker than
/// settling it.
pub(crate) fn apgcode_if_periodic(pattern: &Pattern, settings: &Settings, limits: &Limits) -> Result<Option<String>> {
    with_loaded_tools(pattern, settings, |(settler, _)| settler.apgcode_if_periodic(PERIODS_ALWAYS_TRIED, limits))
}

/// Runs `job` on this thread's tools, with the pattern in the settler. Returns `None` if they do not suit the pattern.
fn with_loaded_tools<T>(
    pattern: &Pattern,
    settings: &Settings,
    job: impl FnOnce(&mut (Settler, Replay)) -> Result<Option<T>>,
) -> Result<Option<T>> {
    if !pattern.has_at_most(MOST_CELLS) || check_separable(pattern, "settling").is_err() {
        return Ok(None);
    }
    let make = |own: Settings| {
        let own = own.pooled();
        Ok((Settler::new(pattern.rule(), &own)?, Replay::new(pattern.rule(), &own)?))
    };
    let load_and_run = |tools: &mut (Settler, Replay)| tools.0.load(pattern).and_then(|()| job(tools));
    Ok(Kept::with(&TOOLS, pattern, settings, make, load_and_run)?.flatten())
}
