//! HashLife's recursion, a level at a time.
//!
//! The result of a square is its centre half, up to a quarter of its side in generations later.
//! Above the base case that takes the results of nine overlapping half-size squares, and then of
//! the four squares that those make. HashLife waits on memory, so each call handles a whole batch
//! of squares and lets their cache misses overlap.

use super::crew::Crew;
use super::intern::{Claims, Full, Interner};
use super::memo::{self, Lookup, Place, Stamp, Tag};
use crate::kernel::bits::Leaf;
use crate::kernel::{Kernel, Span};
use crate::pattern::square::{EMPTY_QUAD, Id, Intern, LEAF_LEVEL, Level, Quad, Squares, deeper, four_of_nine};
use std::time::Instant;

/// The level that the kernel solves: four leaves.
pub(super) const BASE_LEVEL: Level = LEAF_LEVEL + 1;
/// How many misses recurse together: enough to hide latency, few enough to stay in the L2 cache.
pub(super) const BATCH: usize = 128;
/// How many lookups ahead to prefetch.
const LOOKAHEAD: usize = 24;
/// How many squares to solve between looks at the clock: about a tenth of a millisecond.
const SQUARES_PER_POLL: usize = 512;

/// A step of 2^`exponent` generations.
#[derive(Clone, Copy)]
pub(super) struct Step {
    pub exponent: u32,
    pub from_odd: bool,
    /// For the levels that could take a longer step.
    pub tag: Tag,
}

impl Step {
    #[inline(always)]
    pub fn is_full_at(self, level: Level) -> bool {
        self.exponent + 2 >= level
    }

    #[inline(always)]
    pub fn tag_at(self, level: Level) -> Tag {
        if self.is_full_at(level) { Tag::FULL } else { self.tag }
    }

    pub fn base_span(self) -> Span {
        Span { generations: 1 << self.exponent.min(BASE_LEVEL - 2), from_odd: self.from_odd }
    }
}

/// Work was broken off. The memo holds what was done, and the worker says why.
pub(super) struct Halted;

/// A square whose memo entry this thread has to solve.
#[derive(Clone, Copy, Default)]
pub(super) struct Miss {
    quad: Quad,
    place: Place,
}

/// The lists of one level of the recursion, kept for their allocations.
#[derive(Default)]
struct Frame {
    /// The positions and hashes of the squares that are not empty.
    lookups: Vec<(u32, u32)>,
    misses: Vec<Miss>,
    /// The positions whose results are not there yet, and where those will appear.
    awaited: Vec<(u32, Place)>,
    nines: Vec<Quad>,
    fours: Vec<Quad>,
    results: Vec<Id>,
}

/// What a thread keeps from one attempt at a step to the next.
#[derive(Default)]
#[repr(align(128))]
pub(super) struct Scratch {
    pub claims: Claims,
    #[allow(clippy::vec_box, reason = "frames are moved in and out at every call")]
    frames: Vec<Box<Frame>>,
    leaves: Vec<Leaf>,
    /// The batches that the last attempt broke off, whose results a collection must keep.
    pub in_flight: Vec<(Quad, Tag)>,
    pub found_store_full: bool,
    /// The lookups and the misses at the base level, with older ones fading.
    pub base_cases: [usize; 2],
    /// The memo entries that the last attempt could not reserve room for.
    pub memo_wanted: usize,
    /// An estimate of how much of the last attempt's step was done.
    pub share: f64,
}

impl Scratch {
    pub fn begin_attempt(&mut self) {
        self.in_flight.clear();
        (self.found_store_full, self.memo_wanted, self.share) = (false, 0, 0.0);
    }
}

/// What all threads of one attempt have in common.
#[derive(Clone, Copy)]
pub(super) struct Attempt<'a> {
    pub store: &'a super::store::Store,
    pub kernel: &'a Kernel,
    pub crew: &'a Crew,
    pub step: Step,
    pub batch: usize,
    pub shared: bool,
    pub pause: Instant,
}

pub(super) struct Worker<'a> {
    pub attempt: Attempt<'a>,
    pub scratch: &'a mut Scratch,
    thread: usize,
    stamp: Stamp,
    since_poll: usize,
}

impl<'a> Worker<'a> {
    pub fn new(attempt: Attempt<'a>, thread: usize, scratch: &'a mut Scratch) -> Self {
        Self { attempt, scratch, thread, stamp: attempt.store.stamp(), since_poll: 0 }
    }

    #[inline(always)]
    pub fn interner(&mut self) -> Interner<'_> {
        Interner { store: self.attempt.store, claims: &mut self.scratch.claims, shared: self.attempt.shared }
    }

    pub fn store_is_full(&mut self, _: Full) -> Halted {
        self.scratch.found_store_full = true;
        self.attempt.crew.halt();
        Halted
    }

    /// Counts solved squares, and says whether to go on.
    #[inline]
    pub fn poll(&mut self, solved: usize) -> Result<(), Halted> {
        self.since_poll += solved;
        if self.since_poll >= SQUARES_PER_POLL {
            (self.since_poll, self.stamp) = (0, self.attempt.store.stamp());
            if Instant::now() >= self.attempt.pause {
                self.attempt.crew.halt();
            }
        }
        if self.attempt.crew.is_halted() { Err(Halted) } else { Ok(()) }
    }

    /// Takes work from other threads until the crew halts.
    pub fn help(&mut self) {
        let _ = self.help_until(Level::MAX, || false);
    }

    fn help_until(&mut self, level: Level, is_over: impl Fn() -> bool) -> Result<(), Halted> {
        self.with_frame(|worker, frame| {
            while !is_over() {
                worker.poll(0)?;
                if let Some(level) = worker.attempt.crew.offer(worker.thread, level, &mut frame.misses, &is_over) {
                    worker.solve(level, frame)?;
                }
            }
            Ok(())
        })
    }

    #[inline(always)]
    fn with_frame(&mut self, work: impl FnOnce(&mut Self, &mut Frame) -> Result<(), Halted>) -> Result<(), Halted> {
        let mut frame = self.scratch.frames.pop().unwrap_or_default();
        let outcome = work(self, &mut frame);
        self.scratch.frames.push(frame);
        outcome
    }

    /// Finds the result of each square of `level`. `results` must start as empty squares.
    pub fn evaluate(&mut self, level: Level, squares: &[Quad], results: &mut [Id]) -> Result<(), Halted> {
        let outcome = self.with_frame(|worker, frame| {
            worker.look_up(level, squares, results, frame)?;
            if !frame.misses.is_empty() {
                deeper(|| worker.solve(level, frame))?;
            }
            for &(position, place) in &frame.awaited {
                let slot = worker.attempt.store.memo.slot(place);
                if slot.result().is_none() {
                    worker.help_until(level, || slot.result().is_some())?;
                }
                results[position as usize] = slot.result().ok_or(Halted)?;
            }
            Ok(())
        });
        outcome.inspect_err(|_| self.keep_in_flight(level, squares))
    }

    pub fn keep_in_flight(&mut self, level: Level, squares: &[Quad]) {
        let tag = self.attempt.step.tag_at(level);
        self.scratch.in_flight.extend(squares.iter().filter(|&&quad| quad != EMPTY_QUAD).map(|&quad| (quad, tag)));
    }

    /// Fills in the known results, and lists the others in the frame.
    fn look_up(&mut self, level: Level, squares: &[Quad], results: &mut [Id], frame: &mut Frame) -> Result<(), Halted> {
        let Attempt { store, shared, step, .. } = self.attempt;
        let (memo, tag, stamp) = (&store.memo, step.tag_at(level), self.stamp);
        let Frame { lookups, misses, awaited, .. } = frame;
        misses.clear();
        awaited.clear();
        if lookups.len() < squares.len() {
            lookups.resize(squares.len(), (0, 0));
        }
        let mut count = 0;
        for (position, &quad) in squares.iter().enumerate() {
            lookups[count] = (position as u32, memo::hash(quad, tag));
            count += usize::from(quad != EMPTY_QUAD);
        }
        let lookups = &lookups[..count];
        lookups.iter().take(LOOKAHEAD).for_each(|lookup| memo.prefetch(lookup.1));
        if self.scratch.claims.memo < count {
            // Ahead of need, so that threads seldom touch the shared counter.
            let more = count + (memo.capacity() / 1024).min(4096);
            if !memo.reserve(more) {
                self.scratch.memo_wanted = more;
                return Err(self.store_is_full(Full));
            }
            self.scratch.claims.memo += more;
        }
        for (at, &(position, hash)) in lookups.iter().enumerate() {
            if let Some(ahead) = lookups.get(at + LOOKAHEAD) {
                memo.prefetch(ahead.1);
            }
            let quad = squares[position as usize];
            match memo.look_up(quad, hash, tag, stamp, shared) {
                Lookup::Solved(result) => results[position as usize] = result,
                Lookup::Pending(place) => awaited.push((position, place)),
                Lookup::Claimed(place) => {
                    if level > BASE_LEVEL {
                        quad.iter().for_each(|&child| store.prefetch::<Quad>(child));
                    }
                    misses.push(Miss { quad, place });
                    awaited.push((position, place));
                }
            }
        }
        self.scratch.claims.memo -= misses.len();
        if level == BASE_LEVEL {
            let [lookups, missed] = self.scratch.base_cases;
            self.scratch.base_cases =
                [lookups + count, missed + misses.len()].map(|sum| sum >> usize::from(lookups > 1 << 17));
        }
        Ok(())
    }

    /// Solves the frame's misses or gives them away. If halted, it abandons those that are left.
    fn solve(&mut self, level: Level, frame: &mut Frame) -> Result<(), Halted> {
        // A handover costs about as much as this many base cases.
        let least_shared = if level == BASE_LEVEL { 16 } else { 2 };
        let all = std::mem::take(&mut frame.misses);
        let (mut done, mut end, mut outcome) = (0, all.len(), Ok(()));
        while done < end && outcome.is_ok() {
            while self.attempt.shared
                && end - done >= least_shared
                && self.attempt.crew.give(level, &all[done.midpoint(end)..end])
            {
                end = done.midpoint(end);
            }
            let misses = &all[done..end.min(done + self.attempt.batch)];
            outcome = if level == BASE_LEVEL { self.run_kernel(misses) } else { self.recurse(level, misses, frame) };
            outcome = outcome.and_then(|()| self.poll(misses.len()));
            if outcome.is_err() {
                self.scratch.share = (done as f64 + self.scratch.share * misses.len() as f64) / end as f64;
                all[done..end].iter().for_each(|miss| self.attempt.store.memo.slot(miss.place).abandon());
            }
            done += misses.len();
        }
        frame.misses = all;
        outcome
    }

    fn run_kernel(&mut self, misses: &[Miss]) -> Result<(), Halted> {
        const AHEAD: usize = 3;
        let Attempt { store, kernel, step, .. } = self.attempt;
        let fetch = |miss: &Miss| miss.quad.iter().for_each(|&leaf| store.prefetch::<Leaf>(leaf));
        misses.iter().take(AHEAD).for_each(fetch);
        let mut leaves = std::mem::take(&mut self.scratch.leaves);
        leaves.clear();
        for (at, miss) in misses.iter().enumerate() {
            misses.get(at + AHEAD).map(fetch);
            leaves.push(kernel.step_leaves(store.leaves(miss.quad), step.base_span()));
        }
        let outcome = self.interner().intern_all(&leaves, |at, id| store.memo.slot(misses[at].place).solve(id));
        self.scratch.leaves = leaves;
        outcome.map_err(|full| self.store_is_full(full))
    }

    fn recurse(&mut self, level: Level, misses: &[Miss], frame: &mut Frame) -> Result<(), Halted> {
        let (store, is_full) = (self.attempt.store, self.attempt.step.is_full_at(level));
        let Frame { nines, fours, results, .. } = frame;
        nines.clear();
        misses.iter().for_each(|miss| nines.extend_from_slice(&store.sixteen(miss.quad).nine()));
        results.clear();
        results.resize(nines.len(), Id::EMPTY);
        if is_full {
            self.evaluate(level - 1, nines, results).inspect_err(|_| self.scratch.share /= 2.0)?;
        } else {
            self.take_centres(level - 1, nines, results, fours).map_err(|full| self.store_is_full(full))?;
        }
        fours.clear();
        results.as_chunks().0.iter().for_each(|nine| fours.extend_from_slice(&four_of_nine(nine)));
        results.clear();
        results.resize(fours.len(), Id::EMPTY);
        let outcome = self.evaluate(level - 1, fours, results).and_then(|()| {
            let solve = |at: usize, id: Id| store.memo.slot(misses[at].place).solve(id);
            let interned = self.interner().intern_all::<Quad>(results.as_chunks().0, solve);
            interned.map_err(|full| self.store_is_full(full)).inspect_err(|_| self.keep_in_flight(level - 1, fours))
        });
        if outcome.is_err() && is_full {
            self.scratch.share = self.scratch.share.midpoint(1.0);
            self.keep_in_flight(level - 1, nines);
        }
        outcome
    }

    /// The first half of a short step, in which no time passes.
    fn take_centres(
        &mut self,
        level: Level,
        squares: &[Quad],
        results: &mut [Id],
        centres: &mut Vec<Quad>,
    ) -> Result<(), Full> {
        let store = self.attempt.store;
        if level == BASE_LEVEL {
            return squares
                .iter()
                .zip(results)
                .filter(|pair| *pair.0 != EMPTY_QUAD)
                .try_for_each(|(&quad, result)| self.interner().centre(quad, level).map(|centre| *result = centre));
        }
        centres.clear();
        centres.extend(squares.iter().map(|&quad| store.sixteen(quad).quad(1, 1)));
        self.interner().intern_all(centres, |at, id| results[at] = id)
    }
}
