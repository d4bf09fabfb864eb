//! Running a pattern until it can be proved to have settled.
//!
//! The proof costs as much as a thousand generations. So it is tried on a *cue*: that samples of the
//! population have begun to repeat.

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
/// A unit of work is one unit of a stepper's activity for this many generations: one visit to one tile. A soup's
/// budget is in these units, so a change here changes results.
const GENERATIONS_PER_WORK: u64 = 8;
/// After this long, and then at doubling generations, the proof is tried without a cue.
const FIRST_BLIND_TRY: u64 = 1 << 14;
/// The longest period of the samples that is a cue. Longer ones are left to the blind tries.
const LONGEST_LAG: usize = 64;

pub(crate) struct Settler {
    clusterer: Clusterer,
    /// Valid once [`step`](Self::step) has returned true, or [`quiet_until`](Self::quiet_until) has moved.
    ash: Ash,
    run: RunState,
    populations: Vec<u64>,
}

/// What starts afresh with each pattern.
struct RunState {
    generation: u64,
    work: u64,
    quiet_until: u64,
    /// The cells of the escaping ships that were taken away. The samples of the population still count them.
    removed_cells: u64,
    /// The generations through which clusters are linked. It doubles while some cluster is active.
    window: u64,
    /// Before this generation, a cue is ignored.
    next_try: u64,
    next_blind_try: u64,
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
            next_blind_try: generation + FIRST_BLIND_TRY,
        }
    }
}

impl Settler {
    /// For a rule that does not alternate.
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

    /// The cells as they stand, in the coordinates of the `start` that was loaded.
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

    /// A measure of the time spent since loading, which is the same on every machine.
    pub fn work(&self) -> u64 {
        self.run.work
    }

    pub fn ash(&self) -> &Ash {
        &self.ash
    }

    /// Up to this generation the clusters of the ash are known to keep apart.
    pub fn quiet_until(&self) -> u64 {
        self.run.quiet_until
    }

    pub fn stepper(&self) -> &dyn Stepper {
        &*self.clusterer.stepper
    }

    /// The last sample of the population.
    pub fn population(&self) -> u64 {
        self.populations.last().copied().unwrap_or_default()
    }

    /// Takes away the small ships that nothing can catch any more, so that they cost no more steps. They are then no part
    /// of the ash. Returns how many there were. See [`Stepper::remove_leader`] for `lead_of`.
    pub fn remove_escaped_ships(&mut self, lead_of: &dyn Fn(usize) -> Option<Lead>) -> usize {
        let removals = std::iter::from_fn(|| self.clusterer.stepper.remove_leader(lead_of));
        removals.map(|cells| self.run.removed_cells += cells).count()
    }

    /// Cuts the pattern as it stands into clusters that keep apart for `window` generations, and advances through those.
    pub fn clusters(&mut self, window: u64, limits: &Limits) -> Result<Vec<TriedCluster<'_>>> {
        self.find_clusters(window, limits)?;
        self.clusterer.try_each(window, limits).collect()
    }

    fn find_clusters(&mut self, window: u64, limits: &Limits) -> Result<()> {
        /// A long window is traced and then stepped, and neither spares the quiet tiles.
        const PASSES: u64 = 2;
        let advanced = self.clusterer.find(window, limits)?;
        self.run.generation += advanced;
        self.run.work += PASSES * advanced / GENERATIONS_PER_WORK * self.clusterer.stepper.size() as u64;
        Ok(())
    }

    /// Advances a little, and says whether the pattern has settled.
    #[inline]
    pub fn step(&mut self, limits: &Limits) -> Result<bool> {
        self.clusterer.stepper.advance(STRIDE, limits)?;
        self.run.generation += STRIDE;
        self.run.work += STRIDE / GENERATIONS_PER_WORK * self.clusterer.stepper.activity() as u64;
        self.sample_population();
        if self.run.generation >= self.run.next_blind_try {
            self.run.next_blind_try = self.run.generation.saturating_mul(2);
            // Ships that part slowly are linked by every window that has kept up with the pattern's age.
            let first_window = first_window(self.clusterer.cache.rule());
            if self.run.window > first_window && matches!(self.judge(first_window, limits)?, Verdict::Settled) {
                return Ok(true);
            }
            return self.try_proof(limits);
        }
        if self.run.generation >= self.run.next_try && self.has_cue() {
            return self.try_proof(limits);
        }
        Ok(false)
    }

    fn sample_population(&mut self) {
        /// Well over what a cue looks at, so that old samples are seldom moved out.
        const KEPT: usize = 4 * LONGEST_LAG;
        if self.populations.len() == 2 * KEPT {
            self.populations.drain(..KEPT);
        }
        self.populations.push(self.clusterer.stepper.population() + self.run.removed_cells);
    }

    #[inline]
    fn has_cue(&self) -> bool {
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

    /// With this window, or with a longer one if the clusters need that.
    fn judge(&mut self, mut window: u64, limits: &Limits) -> Result<Verdict> {
        loop {
            self.ash.generation = self.run.generation;
            self.ash.origin.clone_from(&self.clusterer.origin);
            self.find_clusters(window, limits)?;
            match self.ash.judge(self.clusterer.finder.clusters(), window, &mut self.clusterer.cache, limits)? {
                Verdict::NeedsWindow(needed) => window = needed,
                verdict => return Ok(verdict),
            }
        }
    }

    /// If it fails, it sets when to try again.
    fn try_proof(&mut self, limits: &Limits) -> Result<bool> {
        /// Ships need time to get further from all else than a long window reaches.
        const WAIT_PER_WINDOW: u64 = 8;
        /// Boxes can overlap for long after the cells have met, or passed each other.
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
