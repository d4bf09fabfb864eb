//! Running a pattern until it can be proved to have settled.
//!
//! The proof costs as much as a thousand generations. So it is normally tried only once samples of the population have
//! begun to repeat.

use super::ash::{Ash, Verdict};
use crate::analysis::objects::clusterer::{Clusterer, TriedCluster};
use crate::analysis::objects::clusters::first_window;
use crate::engine::{Lead, Settings, Stepper};
use crate::error::Result;
use crate::geometry::CellList;
use crate::limits::Limits;
use crate::pattern::Pattern;
use crate::rule::Rule;

/// The generations between two samples of the population: a multiple of the commonest periods.
pub(crate) const STRIDE: u64 = 32;
/// A unit of work is one unit of a stepper's activity for this many generations: about 0.2 µs in Life. A soup's
/// budget is in these units, so a change here changes results.
const GENERATIONS_PER_WORK: u64 = 8;
/// After this many generations, and then at doubling generations, the proof is tried even if the population does not
/// repeat.
const FIRST_FORCED_TRY: u64 = 1 << 14;
/// The longest period, in samples, that is looked for in the population. Longer ones are left to the forced tries.
const LONGEST_LAG: usize = 64;

/// Runs a pattern on a stepper, and tries from time to time to prove that it has settled.
pub(crate) struct Settler {
    clusterer: Clusterer,
    /// The clusters of the latest attempt at the proof. Valid once [`step`](Self::step) has returned true, or
    /// [`quiet_until`](Self::quiet_until) has changed.
    ash: Ash,
    run: RunState,
    /// The latest samples of the population, `STRIDE` generations apart.
    populations: Vec<u64>,
}

/// The part of a settler's state that is reset for each pattern.
struct RunState {
    generation: u64,
    work: u64,
    quiet_until: u64,
    /// The number of cells in the escaping ships that were removed. The samples of the population still count them.
    removed_cells: u64,
    /// The generations through which clusters are linked. It doubles while some cluster is active.
    window: u64,
    /// The generation before which a repeating population does not trigger the proof.
    next_try: u64,
    /// The generation at which the proof is next tried whatever the population does.
    next_forced_try: u64,
}

impl RunState {
    fn at(generation: u64, rule: &Rule) -> Self {
        Self {
            generation,
            work: 0,
            quiet_until: 0,
            removed_cells: 0,
            window: first_window(rule),
            next_try: 0,
            next_forced_try: generation + FIRST_FORCED_TRY,
        }
    }
}

impl Settler {
    /// Creates a settler. The rule must not alternate between two tables.
    pub fn new(rule: &Rule, settings: &Settings) -> Result<Self> {
        Ok(Self {
            clusterer: Clusterer::new(rule, settings)?,
            ash: Ash::default(),
            run: RunState::at(0, rule),
            populations: Vec::new(),
        })
    }

    /// Starts on a pattern, and counts its generations from 0.
    pub fn load(&mut self, pattern: &Pattern) -> Result<()> {
        self.restart(0);
        self.clusterer.load(pattern)
    }

    /// Goes on from `later`, which is the loaded pattern advanced by so many `generations` on another engine.
    pub fn skip_to(&mut self, later: &Pattern, generations: u64) -> Result<()> {
        self.restart(generations);
        self.clusterer.stepper.load(&later.seen_from(&self.clusterer.origin)?)
    }

    /// Returns the current state, in the coordinates of `start`, which is the pattern that was loaded.
    pub fn pattern(&self, start: &Pattern) -> Result<Pattern> {
        let near = start.evolved(self.clusterer.stepper.tree()?, start.generation() + self.generation());
        near.moved(&self.clusterer.origin, &Default::default())
    }

    /// Starts on some cells, at generation 0.
    pub fn load_cells(&mut self, cells: &CellList) -> Result<()> {
        self.restart(0);
        Ok(self.clusterer.load_cells(cells)?)
    }

    fn restart(&mut self, generation: u64) {
        self.run = RunState::at(generation, self.clusterer.cache.rule());
        self.populations.clear();
    }

    pub fn generation(&self) -> u64 {
        self.run.generation
    }

    /// Returns the work done since loading: a measure of time that is the same on every machine.
    pub fn work(&self) -> u64 {
        self.run.work
    }

    pub fn ash(&self) -> &Ash {
        &self.ash
    }

    /// Returns the generation up to which the clusters of the ash are known not to interact.
    pub fn quiet_until(&self) -> u64 {
        self.run.quiet_until
    }

    pub fn stepper(&self) -> &dyn Stepper {
        &*self.clusterer.stepper
    }

    /// Returns the apgcode of the current cells as one object, if they repeat within `max_period` generations.
    pub fn apgcode_if_periodic(&mut self, max_period: u64, limits: &Limits) -> Result<Option<String>> {
        self.clusterer.cache.apgcode_of_whole(&self.clusterer.stepper.cells(), max_period, limits)
    }

    /// Returns the latest sample of the population.
    pub fn population(&self) -> u64 {
        self.populations.last().copied().unwrap_or_default()
    }

    /// Removes the small ships that nothing can catch any more, so that they cost no more steps. They are then not part
    /// of the ash. Returns how many were removed. See [`Stepper::remove_leader`] for `lead_of`.
    pub fn remove_escaped_ships(&mut self, lead_of: &dyn Fn(usize) -> Option<Lead>) -> usize {
        let removals = std::iter::from_fn(|| self.clusterer.stepper.remove_leader(lead_of));
        removals.map(|cells| self.run.removed_cells += cells).count()
    }

    /// Returns the clusters of the current state that do not interact for `window` generations, each with its orbit if
    /// it is periodic. A long window advances the pattern.
    pub fn clusters(&mut self, window: u64, limits: &Limits) -> Result<Vec<TriedCluster<'_>>> {
        self.find_clusters(window, limits)?;
        self.clusterer.try_each(window, limits).collect()
    }

    fn find_clusters(&mut self, window: u64, limits: &Limits) -> Result<()> {
        /// A long window counts as two passes over everything, which square tiles take: it is traced and then stepped.
        const PASSES: u64 = 2;
        let advanced = self.clusterer.find(window, limits)?;
        self.run.generation += advanced;
        self.run.work += PASSES * advanced / GENERATIONS_PER_WORK * self.clusterer.stepper.size() as u64;
        Ok(())
    }

    /// Advances by `STRIDE` generations, and tries the proof if that is due. Returns whether the pattern has settled.
    #[inline]
    pub fn step(&mut self, limits: &Limits) -> Result<bool> {
        self.clusterer.stepper.advance(STRIDE, limits)?;
        self.run.generation += STRIDE;
        self.run.work += STRIDE / GENERATIONS_PER_WORK * self.clusterer.stepper.activity() as u64;
        self.sample_population();
        if self.run.generation >= self.run.next_forced_try {
            self.run.next_forced_try = self.run.generation.saturating_mul(2);
            // Try the shortest window too: ships that separate slowly stay linked in any window that grows with the
            // pattern's age.
            let first_window = first_window(self.clusterer.cache.rule());
            if self.run.window > first_window && matches!(self.judge(first_window, limits)?, Verdict::Settled) {
                return Ok(true);
            }
            return self.try_proof(limits);
        }
        if self.run.generation >= self.run.next_try && self.population_repeats() {
            return self.try_proof(limits);
        }
        Ok(false)
    }

    fn sample_population(&mut self) {
        /// The samples kept when old ones are dropped: well over what the test for repeats reads, so drops are rare.
        const KEPT: usize = 4 * LONGEST_LAG;
        if self.populations.len() == 2 * KEPT {
            self.populations.drain(..KEPT);
        }
        self.populations.push(self.clusterer.stepper.population() + self.run.removed_cells);
    }

    /// Returns whether the latest samples of the population repeat, which suggests that the pattern has settled.
    #[inline]
    fn population_repeats(&self) -> bool {
        /// Looking at every lag costs as much as a step, so it is done once in this many samples.
        const SAMPLES_PER_FULL_LOOK: usize = 16;
        let samples = &self.populations;
        let count = samples.len();
        // Whether each of the latest few samples equals the one `lag` before it. The more lags are tried,
        // the more samples it takes to rule out chance.
        let repeats = |lag: usize, latest: usize| {
            count >= lag + latest && (count - latest..count).all(|sample| samples[sample] == samples[sample - lag])
        };
        // Still lifes, blinkers and gliders repeat at once, and a pulsar after three samples.
        let has_common_period = repeats(1, 2) || repeats(3, 4);
        has_common_period
            || (count.is_multiple_of(SAMPLES_PER_FULL_LOOK) && (2..=LONGEST_LAG).any(|lag| repeats(lag, 8)))
    }

    /// Attempts the proof with `window`, or with a longer window if the clusters need one, and returns the verdict.
    fn judge(&mut self, mut window: u64, limits: &Limits) -> Result<Verdict> {
        loop {
            self.ash.generation = self.run.generation;
            self.ash.origin.clone_from(&self.clusterer.origin);
            self.find_clusters(window, limits)?;
            match self.ash.judge(self.clusterer.finder.clusters(), window, &mut self.clusterer.cache, limits)? {
                Verdict::NeedsWindow(needed) => window = needed,
                Verdict::Settled => {
                    self.ash.last_seen_active = self.last_sample_unlike_ash();
                    return Ok(Verdict::Settled);
                }
                verdict => return Ok(verdict),
            }
        }
    }

    /// Returns about the last generation at which a sample of the population differed from that of the ash.
    fn last_sample_unlike_ash(&self) -> u64 {
        let generations = (1..=self.ash.generation).rev().step_by(STRIDE as usize);
        let is_like_ash =
            |&(generation, population): &(u64, &u64)| self.ash.listed_cells_at(generation) as u64 == *population;
        let alike = generations.zip(self.populations.iter().rev()).take_while(is_like_ash).count() as u64;
        self.ash.generation.saturating_sub(alike * STRIDE)
    }

    /// Attempts the proof, and returns whether the pattern has settled. On failure it schedules the next attempt.
    fn try_proof(&mut self, limits: &Limits) -> Result<bool> {
        /// The wait after finding an active cluster, in windows. Ships need time to get further from everything else
        /// than a long window reaches.
        const WAIT_PER_WINDOW: u64 = 8;
        /// The longest wait after a possible collision begins. Boxes can overlap for long after the cells have met, or
        /// passed each other.
        const LONGEST_WAIT_INTO_MEETING: u64 = 8 * STRIDE;
        let wait = match self.judge(self.run.window, limits)? {
            Verdict::Settled => return Ok(true),
            Verdict::MayMeet(meeting) => {
                self.run.quiet_until = self.ash.generation.saturating_add(*meeting.start());
                meeting.start().saturating_add(LONGEST_WAIT_INTO_MEETING).min(*meeting.end())
            }
            Verdict::Active | Verdict::NeedsWindow(_) => {
                self.run.window *= 2;
                self.run.window.saturating_mul(WAIT_PER_WINDOW)
            }
        };
        self.run.next_try = self.ash.generation.saturating_add(wait);
        Ok(false)
    }
}
