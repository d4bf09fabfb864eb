//! The gun or puffer behind linear growth: what is left when its output is taken away.

use crate::analysis::objects::clusterer::Clusterer;
use crate::analysis::objects::orbit::translation;
use crate::analysis::period::pace::Pace;
use crate::engine::Settings;
use crate::error::Result;
use crate::geometry::{CellList, Point};
use crate::limits::Limits;
use crate::memory::Capped;
use crate::pattern::Pattern;

/// What returns to itself within this many generations is output: common ships and ash all do.
const MAX_OUTPUT_PERIOD: u64 = 30;
/// An emitter may take turns among mirror images, so its period can be several of the population's.
const MAX_PERIODS_OF_POPULATION: usize = 8;
/// The population can have a very short period, as that of a gun whose cells are as many in every phase.
const PERIODS_ALWAYS_TRIED: usize = 256;
/// The generations before a second try.
const LATER: u64 = 4800;

pub(crate) struct Emitter {
    pub period: u64,
    pub displacement: Point,
}

/// For a pattern whose law of growth is under way. `None` if what is left does not repeat.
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
    search.clusterer.stepper.advance(LATER, limits)?;
    search.find_period(max_period, limits)
}

struct EmitterSearch {
    clusterer: Clusterer,
    /// For each generation so far, the cells that are not output.
    cores: Capped<Vec<CellList>>,
    /// It mostly takes two periods of the population.
    pace: Pace,
}

impl EmitterSearch {
    /// The least period that holds for a whole period, from the stepper's generation on.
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
