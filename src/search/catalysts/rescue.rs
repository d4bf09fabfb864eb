//! Proves that no further catalysts can save a run in which one is lost. Nearly all runs are like that.
//!
//! ~~~text
//! generation  start   \ . . . . . . /     Whatever saves the catalyst has to touch the run within the light cone of its loss.
//!                       \ . . . . /       So only those few sites are tried, each in a run of its own. If that run loses a
//!                         \ . . /         catalyst too, the same holds for it, with one catalyst fewer to spare.
//!             failure       x x
//! ~~~
//!
//! Whatever is in doubt counts as a rescue, which only means that the tree searches on.

use super::contacts::{Grid, Marks, Slot, frontier};
use super::setup::Setup;
use super::watch::{Failure, Watch, observe};
use crate::kernel::bits::Block;
use crate::search::frame::{Frame, within};

/// The generation before which none of the further catalysts is touched.
#[derive(Clone, Copy)]
pub(super) struct Start<'a> {
    pub frame: &'a Frame,
    pub generation: u32,
    pub watches: &'a [Watch],
    /// The cells of the home block that have been alive or next to a live one.
    pub reached: Block,
}

/// A run that loses a catalyst.
#[derive(Clone, Copy)]
pub(super) struct Doomed<'a> {
    /// The generations from the start until before the failure.
    pub frames: &'a [Frame],
    pub failure: Failure,
    /// How many catalysts may still be added.
    pub spare: u32,
}

/// The memory for trying one more catalyst.
#[derive(Default)]
struct Attempt {
    slots: Vec<Slot>,
    ruled_out: Vec<Marks>,
    frames: Vec<Frame>,
    first_watches: Vec<Watch>,
    watches: Vec<Watch>,
}

pub(super) struct Rescuer {
    /// An attempt for each number of catalysts to spare.
    attempts: Vec<Attempt>,
    /// The generations that have been stepped or scanned.
    pub effort: u64,
}

impl Rescuer {
    pub fn new(most_catalysts: u32) -> Self {
        Self { attempts: (0..=most_catalysts).map(|_| Attempt::default()).collect(), effort: 0 }
    }

    /// Returns false if every run with more catalysts fails too. The sites that are marked in `grid` are not tried.
    pub fn may_rescue(&mut self, setup: &Setup, grid: &mut Grid, start: Start, doomed: Doomed) -> bool {
        // The images of a site would each need a cone of their own.
        if doomed.failure.leaves_time_after(start.generation) || setup.is_symmetric() {
            return true;
        }
        let mut attempt = std::mem::take(&mut self.attempts[doomed.spare as usize]);
        let may_rescue = setup.kernel.vectorised(
            #[inline(always)]
            || self.try_each(setup, grid, start, doomed, &mut attempt),
        );
        self.attempts[doomed.spare as usize] = attempt;
        may_rescue
    }

    #[inline(always)]
    fn try_each(
        &mut self,
        setup: &Setup,
        grid: &mut Grid,
        start: Start,
        doomed: Doomed,
        attempt: &mut Attempt,
    ) -> bool {
        let (Setup { stock, patches, .. }, mut reached) = (setup, start.reached);
        attempt.slots.clear();
        for (generation, frame) in (start.generation..).zip(doomed.frames) {
            let wanted = within(frontier(&mut reached, frame), doomed.failure.cone(generation));
            grid.scan((frame, generation), &wanted, stock, patches, |slot| attempt.slots.push(slot));
            self.effort += 2;
        }
        attempt.slots.iter().for_each(|&slot| grid.toggle(slot));
        let (mut tried, mut is_rescued) = (0, false);
        while !is_rescued && let Some(&slot) = attempt.slots.get(tried) {
            // A site that has been tried need not be tried again beside a later one.
            grid.toggle(slot);
            tried += 1;
            let site = patches.site(slot);
            if !setup.is_inside(site) {
                continue;
            }
            let mut frame = start.frame.clone();
            setup.place(site, &mut frame, start.generation);
            attempt.watches.clear();
            attempt.watches.push(Watch::new(site, start.generation));
            attempt.watches.extend_from_slice(start.watches);
            let spare = doomed.spare - 1;
            if spare > 0 {
                attempt.first_watches.clone_from(&attempt.watches);
            }
            is_rescued = match self.run(setup, &mut frame, start.generation, spare > 0, attempt) {
                Ok(are_back) => are_back || spare > 0,
                Err(_) if spare == 0 => false,
                Err(failure) => {
                    attempt.ruled_out.clear();
                    grid.rule_out_around(site, stock, patches, &mut attempt.ruled_out);
                    let start = Start { frame: &attempt.frames[0], watches: &attempt.first_watches, ..start };
                    let is_rescued =
                        self.may_rescue(setup, grid, start, Doomed { frames: &attempt.frames, failure, spare });
                    attempt.ruled_out.iter().for_each(|&marks| grid.clear(marks));
                    is_rescued
                }
            };
        }
        attempt.slots[..tried].iter().for_each(|&slot| grid.toggle(slot));
        is_rescued
    }

    /// Runs a frame with the attempt's watches. Returns whether all catalysts are back in time, unless one is lost first.
    #[inline(always)]
    fn run(
        &mut self,
        setup: &Setup,
        frame: &mut Frame,
        start: u32,
        keeps_frames: bool,
        attempt: &mut Attempt,
    ) -> Result<bool, Failure> {
        attempt.frames.clear();
        for generation in start + 1..=setup.goal.generations {
            if keeps_frames {
                attempt.frames.push(frame.clone());
            }
            frame.step(&setup.kernel);
            self.effort += 1;
            if observe(&mut attempt.watches, (frame, generation), &setup.stock, &setup.goal)? {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
