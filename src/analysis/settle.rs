//! Running a pattern until it can be proved to have settled.
//!
//! A periodic population is the cue to try the proof, which costs as much as a thousand generations.

use super::ash::{Ash, Verdict};
use super::clusters::Clusters;
use super::lab::Lab;
use crate::engine::Settings;
use crate::engine::tiles::Field;
use crate::error::Result;
use crate::limits::Limits;
use crate::rule::Rule;

/// The generations between two samples of the population.
const STRIDE: u64 = 32;
/// The period of a glider, which covers nearly all of Life's ash.
const FIRST_WINDOW: u64 = 4;
/// From here on, at doubling generations, the proof is tried without a cue.
const FIRST_BLIND_TRY: u64 = 1 << 14;
/// The longest period of the population that is a cue, in samples.
const LONGEST_LAG: usize = 64;

pub(super) struct Settler {
    pub field: Field,
    pub lab: Lab,
    /// Counted from the loading of the field.
    pub generation: u64,
    /// The tiles stepped so far: a measure of time that is the same on every machine.
    pub work: u64,
    /// Valid once [`step`](Self::step) has said so.
    pub ash: Ash,
    /// Up to this generation the clusters are known to keep apart.
    pub quiet_until: u64,
    clusters: Clusters,
    populations: Vec<u64>,
    /// The cells that were taken off the field, which the samples still count.
    removed: u64,
    window: u64,
    next_try: u64,
    next_blind_try: u64,
}

impl Settler {
    /// For a rule that does not alternate. Load the field, and then call [`restart`](Self::restart).
    pub fn new(rule: &Rule, settings: &Settings) -> Result<Self> {
        // The lists of cells take more than the tiles that they come from.
        let share = settings.clone().with_memory(settings.memory() / 4);
        Ok(Self {
            field: Field::new(rule, None, settings.simd, share.memory())?,
            lab: Lab::new(rule, &share)?,
            generation: 0,
            work: 0,
            ash: Ash::default(),
            quiet_until: 0,
            clusters: Clusters::default(),
            populations: Vec::new(),
            removed: 0,
            window: FIRST_WINDOW,
            next_try: 0,
            next_blind_try: FIRST_BLIND_TRY,
        })
    }

    /// Takes the field to be at `generation`, and forgets what came before.
    pub fn restart(&mut self, generation: u64) {
        self.populations.clear();
        (self.generation, self.work, self.quiet_until) = (generation, 0, 0);
        (self.window, self.next_try, self.next_blind_try) = (FIRST_WINDOW, 0, generation + FIRST_BLIND_TRY);
    }

    /// Keeps cells that were taken off the field from spoiling the cue.
    pub fn note_removed(&mut self, cells: u64) {
        self.removed += cells;
    }

    /// Advances a little, and says whether the field has settled.
    #[inline]
    pub fn step(&mut self, limits: &Limits) -> Result<bool> {
        self.field.advance(STRIDE)?;
        self.generation += STRIDE;
        self.work += STRIDE / 8 * self.field.activity() as u64;
        if self.populations.len() == 8 * LONGEST_LAG {
            self.populations.drain(..4 * LONGEST_LAG);
        }
        self.populations.push(self.field.population() + self.removed);
        if self.generation >= self.next_blind_try {
            self.next_blind_try = self.generation.saturating_mul(2);
        } else if self.generation < self.next_try || !self.has_cue() {
            return Ok(false);
        }
        self.try_proof(limits)
    }

    #[inline]
    fn has_cue(&self) -> bool {
        let (samples, count) = (&self.populations, self.populations.len());
        let repeats = |lag: usize, times: usize| {
            count >= lag + times && (count - times..count).all(|at| samples[at] == samples[at - lag])
        };
        repeats(1, 2) || repeats(3, 4) || count % 16 == 0 && (2..=LONGEST_LAG).any(|lag| repeats(lag, 8))
    }

    fn try_proof(&mut self, limits: &Limits) -> Result<bool> {
        let mut window = self.window;
        let wait = loop {
            self.ash.generation = self.generation;
            self.generation += self.clusters.find(&mut self.field, window, limits)?;
            match self.ash.judge(&self.clusters, window, &mut self.lab, limits)? {
                Verdict::Settled => return Ok(true),
                Verdict::NeedsWindow(needed) => window = needed,
                Verdict::Active => {
                    self.window *= 2;
                    // Ships need time to get further from all else than a long window reaches.
                    break self.window.saturating_mul(8);
                }
                Verdict::Meeting(meeting) => {
                    self.quiet_until = self.ash.generation.saturating_add(*meeting.start());
                    break *meeting.end().min(&meeting.start().saturating_add(8 * STRIDE));
                }
            }
        };
        self.next_try = self.ash.generation.saturating_add(wait);
        Ok(false)
    }
}
