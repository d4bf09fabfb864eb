//! The field of strips and its *visit*: one pass of up to four generations, which steps only what can change.
//!
//! If a visit has changed no cell within four cells of some place, the same visit again will not change that place.
//! So one copy of the cells is enough, and anything whose period divides four costs nothing.
//!
//! ~~~text
//! wake      the groups near the last visit's changes        may add strips, and so is the one part that can fail
//! gather    their windows into batches, and step those      only reads the strips
//! scatter   the batches back, and note what has changed     writes each strip from one batch
//! ~~~

use super::atlas::Atlas;
use crate::engine::settings::Settings;
use crate::error::{Result, Stop};
use crate::kernel::strip::Strip;
use crate::kernel::{Around, Batch, Job, Kernel, Span, StripId};
use crate::rule::Rule;
use rayon::prelude::*;

/// The most generations in a visit.
pub(super) const LONGEST_VISIT: u32 = Strip::RIM as u32;
/// The number of batches in one thread's task: enough to dwarf the cost of scheduling it.
const BATCHES_PER_TASK: usize = 4;
pub(super) const JOBS_PER_TASK: usize = BATCHES_PER_TASK * Batch::JOBS;
/// Empty strips are removed whenever the number of all strips has grown by half plus this many. That amortises the cost
/// of scanning them all over the strips added.
const SWEEP_SLACK: usize = 64;

/// The cells of the unbounded plane under a two-state rule, in strips.
pub(in crate::engine) struct StripField {
    pub(super) atlas: Atlas,
    pub(super) kernel: Kernel,
    /// The strips that the last visit stepped, with what it changed in them.
    pub(super) jobs: Vec<Job>,

    /// The length of the last visit in generations, or `None` if the next one has to step everything.
    pub(super) last_visit: Option<u32>,
    /// Whether the rule steps even and odd generations by different tables.
    alternates: bool,
    /// Whether the current generation is odd.
    is_odd: bool,
    /// The count of strips at which the empty ones are next removed.
    next_sweep: usize,
    /// Whether visits run on the current thread pool.
    pub(super) is_parallel: bool,
    /// Scratch space with a strip for each id, for the cells that have lived in some generations.
    pub(super) envelope: Vec<Strip>,
    /// Scratch space for the kernel, and for the envelope of one batch.
    pub(super) spare_batches: Box<[Batch; 2]>,
}

impl StripField {
    pub fn new(rule: &Rule, settings: &Settings) -> Result<Self> {
        Ok(Self {
            atlas: Atlas::new(settings.claim())?,
            kernel: Kernel::new(rule, settings.simd)?,
            jobs: Vec::new(),
            last_visit: None,
            alternates: rule.alternates(),
            is_odd: false,
            next_sweep: SWEEP_SLACK,
            is_parallel: false,
            envelope: Vec::new(),
            spare_batches: Box::default(),
        })
    }

    /// Removes all cells, and sets whether the current generation is odd.
    pub(super) fn clear(&mut self, is_odd: bool) {
        self.atlas.clear();
        self.jobs.clear();
        self.last_visit = None;
        self.is_odd = is_odd;
        self.next_sweep = SWEEP_SLACK;
    }

    /// Returns the kernel's description of some `generations` that start `later` generations from now.
    pub(super) fn span(&self, later: u32, generations: u32) -> Span {
        Span { generations, from_odd: self.alternates && self.is_odd != (later % 2 == 1) }
    }

    /// Runs from 1 to [`LONGEST_VISIT`] generations. If memory is short, the cells stay as they were, and the visit can
    /// be tried again.
    #[inline]
    pub(super) fn visit(&mut self, generations: u32) -> Result<(), Stop> {
        self.wake(generations)?;
        if self.atlas.len() >= self.next_sweep {
            self.atlas.remove_empty();
            self.next_sweep = self.atlas.len() + self.atlas.len() / 2 + SWEEP_SLACK;
        }
        self.atlas.take_jobs(&self.kernel, &mut self.jobs);
        let span = self.span(0, generations);
        if self.is_parallel && self.jobs.len() > JOBS_PER_TASK {
            self.step_in_parallel(span);
        } else {
            let Atlas { strips, batches, around, .. } = &mut self.atlas;
            step(&self.kernel, strips, around, &self.jobs, batches, &mut self.spare_batches[0], span);
            scatter(&self.kernel, strips, 0, &mut self.jobs, batches);
        }
        self.note_visit(generations);
        Ok(())
    }

    /// Wakes the groups that a visit of `generations` has to step.
    #[inline(always)]
    pub(super) fn wake(&mut self, generations: u32) -> Result<(), Stop> {
        // What the last visit left as it was has a period that divides that visit's length.
        if self.last_visit.is_some_and(|last| last == generations || generations.is_multiple_of(last)) {
            for job in &self.jobs {
                self.atlas.wake_around(job.id, job.changed)?;
            }
            return Ok(());
        }
        self.wake_everything()
    }

    /// Wakes every group that is near a live cell.
    #[inline(never)]
    fn wake_everything(&mut self) -> Result<(), Stop> {
        for id in 1..self.atlas.end() {
            let live_cells = self.kernel.extent(&self.atlas.strips[id]);
            self.atlas.wake_around(id as StripId, live_cells)?;
        }
        Ok(())
    }

    /// Notes that the strips have been advanced by `generations`, and that `jobs` has the changes.
    #[inline(always)]
    pub(super) fn note_visit(&mut self, generations: u32) {
        let is_odd = generations % 2 == 1;
        // After an odd visit the next one has other tables, so the same cells need not give the same result.
        self.last_visit = (!(self.alternates && is_odd)).then_some(generations);
        self.is_odd ^= is_odd;
    }

    #[inline(never)]
    fn step_in_parallel(&mut self, span: Span) {
        let Self { kernel, atlas: Atlas { strips, batches, around, .. }, jobs, .. } = self;
        let tasks = jobs.par_chunks(JOBS_PER_TASK).zip(batches.par_chunks_mut(BATCHES_PER_TASK));
        tasks.for_each_init(Batch::default, |spare, (jobs, batches)| {
            step(kernel, strips, around, jobs, batches, spare, span)
        });

        // The ids rise, so each task can have a slice of the strips to itself.
        let (mut strips, mut end_id) = (&mut strips[..], 0);
        let mut tasks = Vec::new();
        for (jobs, batches) in jobs.chunks_mut(JOBS_PER_TASK).zip(batches.chunks(BATCHES_PER_TASK)) {
            let first_id = std::mem::replace(&mut end_id, jobs[jobs.len() - 1].id as usize + 1);
            let own = strips.split_off_mut(..end_id - first_id).expect("every id has a strip");
            tasks.push((own, first_id, jobs, batches));
        }
        tasks
            .into_par_iter()
            .for_each(|(strips, first_id, jobs, batches)| scatter(kernel, strips, first_id, jobs, batches));
    }
}

/// Gathers the windows of some jobs into batches, and steps those.
#[inline(always)]
fn step(
    kernel: &Kernel,
    strips: &[Strip],
    around: &[Around],
    jobs: &[Job],
    batches: &mut [Batch],
    spare: &mut Batch,
    span: Span,
) {
    for (jobs, batch) in jobs.chunks(Batch::JOBS).zip(batches) {
        kernel.gather(batch, jobs, strips, around);
        kernel.step_batch(batch, spare, span);
    }
}

/// Writes stepped batches back to the `strips`, which start at the id `first_id`.
#[inline(always)]
pub(super) fn scatter(kernel: &Kernel, strips: &mut [Strip], first_id: usize, jobs: &mut [Job], batches: &[Batch]) {
    for (jobs, batch) in jobs.chunks_mut(Batch::JOBS).zip(batches) {
        kernel.scatter::<false>(batch, jobs, strips, first_id);
    }
}
