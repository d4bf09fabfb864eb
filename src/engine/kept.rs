//! Engines and caches that a thread keeps from one small job to the next. A script asks for millions of such jobs, and
//! each takes less time than an engine takes to start.

use super::settings::Settings;
use crate::error::{ErrorKind, Result};
use crate::kernel::Simd;
use crate::pattern::Pattern;
use crate::rule::{Grid, Rule};
use std::cell::Cell;
use std::thread::LocalKey;

/// The memory limit of one kept tool: room for thousands of tiles, most of which stay in the processor's caches.
pub(super) const MEMORY_OF_TOOL: u64 = 4 << 20;
/// The lowest memory limit under which tools are kept. A thread keeps up to five, and they do not count towards the
/// limit, so they have to be a small part of it.
const LEAST_MEMORY: u64 = 16 * MEMORY_OF_TOOL;
/// The largest tree, in bytes, that a kept tool is given. Beside the work on a larger one, a fresh start costs little.
const LARGEST_TREE: u64 = 256 << 10;

/// A thread-local slot for one tool, which is valid for one rule, grid and instruction set.
pub(crate) struct Kept<T>(Cell<Option<Box<Entry<T>>>>);

struct Entry<T> {
    rule: Rule,
    grid: Option<Grid>,
    simd: Option<Simd>,
    tool: T,
}

impl<T> Kept<T> {
    pub const fn new() -> Self {
        Self(Cell::new(None))
    }

    /// Runs `job` with this thread's tool for the pattern's rule and grid. If there is none, `make` builds one from
    /// settings of its own. Returns `None` if the pattern is too large or the memory limit too low.
    ///
    /// The tool is out of its slot during the job, and goes back only if the job succeeds, so that neither an error nor
    /// a panic can leave a half-changed one behind.
    pub fn with<R>(
        slot: &'static LocalKey<Self>,
        pattern: &Pattern,
        settings: &Settings,
        make: impl FnOnce(Settings) -> Result<T>,
        job: impl FnOnce(&mut T) -> Result<R>,
    ) -> Result<Option<R>> {
        if pattern.bytes() > LARGEST_TREE || pattern.rule().is_wide() || !settings.allows(LEAST_MEMORY) {
            return Ok(None);
        }
        let (rule, grid, simd) = (pattern.rule(), pattern.grid().copied(), settings.simd);
        let kept = slot.try_with(|slot| slot.0.take()).ok().flatten();
        let entry = match kept.filter(|entry| (&entry.rule, entry.grid, entry.simd) == (rule, grid, simd)) {
            Some(entry) => Ok(entry),
            None => {
                let own_settings = simd.into_iter().fold(Settings::default(), Settings::with_simd);
                let tool = make(own_settings.with_threads(1).with_memory(MEMORY_OF_TOOL));
                tool.map(|tool| Box::new(Entry { rule: rule.clone(), grid, simd, tool }))
            }
        };
        let outcome = entry.and_then(|mut entry| {
            let result = job(&mut entry.tool)?;
            let _ = slot.try_with(|slot| slot.0.set(Some(entry)));
            Ok(result)
        });
        match outcome {
            // The tool's own memory limit is far below the caller's, who now does the job the ordinary way.
            Err(error) if matches!(error.kind(), ErrorKind::Memory | ErrorKind::TooLarge) => Ok(None),
            outcome => outcome.map(Some),
        }
    }
}
