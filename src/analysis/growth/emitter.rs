//! Finds the *emitter* behind linear growth: the gun or puffer that remains when its output is removed.

use crate::analysis::objects::clusterer::Clusterer;
use crate::analysis::objects::orbit::translation;
use crate::analysis::period::pace::Pace;
use crate::engine::Settings;
use crate::error::Result;
use crate::geometry::{CellList, Point};
use crate::limits::Limits;
use crate::memory::Capped;
use crate::pattern::Pattern;

/// A cluster that repeats within this many generations counts as output. Common ships and ash all do.
const MAX_OUTPUT_PERIOD: u64 = 30;
/// The longest period tried, as a multiple of the population's period. An emitter may alternate between mirror images,
/// so its period can be several times the population's.
const MAX_PERIODS_OF_POPULATION: usize = 8;
/// Periods up to this are always tried, because the population's period can be very short, as for a gun with the same
/// number of cells in every phase.
const PERIODS_ALWAYS_TRIED: usize = 256;
/// How many generations to advance before the second try, so that nearby debris can burn out.
const GENERATIONS_BEFORE_RETRY: u64 = 4800;

/// The period of a gun or puffer, and how far it moves in one period.
pub(crate) struct Emitter {
    pub period: u64,
    pub displacement: Point,
}

/// Finds the emitter of a pattern that already follows its growth law. Returns `None` if the cells that remain without
/// the output do not repeat.
pub(crate) fn find_emitter(
    pattern: &Pattern,
    population_period: usize,
    settings: &Settings,
    limits: &Limits,
) -> Result<Option<Emitter>> {
    let settings = settings.pooled();
    let mut search = EmitterSearch {
        clusterer: Clusterer::new(pattern.rule(), &settings)?,
        cores: Capped::new(settings.claim()),
        pace: Pace::new(2 * population_period as u64),
    };
    search.clusterer.load(pattern)?;
    let max_period = (MAX_PERIODS_OF_POPULATION * population_period).max(PERIODS_ALWAYS_TRIED);
    if let Some(emitter) = search.find_period(max_period, limits)? {
        return Ok(Some(emitter));
    }
    // Debris may still be burning near it, though the population does not show that. Try once more, later.
    search.clusterer.stepper.advance(GENERATIONS_BEFORE_RETRY, limits)?;
    search.find_period(max_period, limits)
}

/// The state of a search for an emitter's period.
struct EmitterSearch {
    clusterer: Clusterer,
    /// The cells that are not output, for each generation recorded so far.
    cores: Capped<Vec<CellList>>,
    /// Ends the search early if it is too slow. It expects two periods of the population, which is the usual cost.
    pace: Pace,
}

impl EmitterSearch {
    /// Finds the least period with which the cores repeat throughout one whole period, starting at the stepper's
    /// current generation.
    fn find_period(&mut self, max_period: usize, limits: &Limits) -> Result<Option<Emitter>> {
        self.cores.clear();
        for period in 1..=max_period {
            self.record_up_to(period, limits)?;
            let Some(displacement) = translation(&self.cores[0], &self.cores[period], self.clusterer.cache.rule())
            else {
                continue;
            };
            self.record_up_to(2 * period, limits)?;
            let repeats_at = |time: usize| {
                translation(&self.cores[time], &self.cores[time + period], self.clusterer.cache.rule())
                    == Some(displacement)
            };
            if (1..=period).all(repeats_at) {
                return Ok(Some(Emitter { period: period as u64, displacement }));
            }
        }
        Ok(None)
    }

    /// Advances the stepper and records cores until `cores[last]` exists.
    fn record_up_to(&mut self, last: usize, limits: &Limits) -> Result<()> {
        while self.cores.len() <= last {
            self.clusterer.find(0, limits)?;
            let mut core = CellList::default();
            for tried in self.clusterer.try_each(MAX_OUTPUT_PERIOD, limits) {
                if let (cluster, None) = tried? {
                    core.append(cluster.in_place());
                }
            }
            self.cores.push_owning(CellList::bytes_for(core.len()), || core)?;
            self.clusterer.stepper.advance(1, limits)?;
            self.pace.step(limits)?;
        }
        Ok(())
    }
}
