//! HashLife's recursion, which evaluates a batch of squares one level at a time.
//!
//! Above the base case, a square's result is computed in two halves:
//!
//! ~~~text
//! +---+---+---+---+
//! |   |   |   |   |      +---+---+---+                     1. Nine overlapping half-size squares
//! +---+---+---+---+      |   |   |   |      +---+---+         give a result each. In a short step
//! |   |   |   |   |  1.  +---+---+---+  2.  |   |   |         they give their centres as they are.
//! +---+---+---+---+ ---> |   |   |   | ---> +---+---+
//! |   |   |   |   |      +---+---+---+      |   |   |      2. Those make four overlapping squares,
//! +---+---+---+---+      |   |   |   |      +---+---+         whose results are the children of
//! |   |   |   |   |      +---+---+---+                        the result.
//! +---+---+---+---+
//! ~~~
//!
//! Four of the nine are the square's own children, and the other five are looked up. A *miss* is a node whose result is
//! not known. HashLife is bound by memory latency, so each call handles a whole batch of misses and lets their reads
//! overlap.

use super::base::{Base, BaseKernel};
use super::exchange::{Exchange, IDLE};
use super::intern::{Interner, StoreFull};
use super::lookups::Lookups;
use super::node::Stamp;
use super::ranged::ranged_result;
use super::step::{BASE_LEVEL, Step};
use super::store::Store;
use super::thread_state::{Frame, ThreadState};
use crate::collections::at_least;
use crate::kernel::bits::Leaf;
use crate::kernel::{Kernel, RangedKernel};
use crate::pattern::square::{EMPTY_QUAD, Id, Intern, Level, Quad, Sixteen, Squares, four_of_nine};
use crate::platform::clock::Instant;
use crate::platform::stack::deeper;
use std::ops::Range;

/// How many squares are solved between checks of the clock: about a tenth of a millisecond's worth.
const SQUARES_PER_POLL: usize = 512;

/// The cost of a base case in units of work: the kernel takes about as long as this many misses of higher levels.
const WORK_PER_BASE_CASE: usize = 3;

/// The two halves of the recursion in a full step, as arguments for [`Worker::record_progress`]. Each counts as half of
/// the work.
pub(super) const FIRST_HALF: Range<usize> = 0..1;
pub(super) const SECOND_HALF: Range<usize> = 1..2;

/// The error with which an interrupted attempt unwinds. The results so far stay in the nodes. A thread that found the
/// store full records that in its [`ThreadState`].
pub(super) struct Halted;

/// The data that all threads of one attempt share.
#[derive(Clone, Copy)]
pub(super) struct Attempt<'a> {
    pub store: &'a Store,
    pub base: &'a Base,
    pub exchange: &'a Exchange,
    pub step: Step,
    /// How many misses recurse together.
    pub batch_size: usize,
    /// Whether misses are given to other threads. If not, those only prepare pages.
    pub shares_work: bool,
    /// The time at which the attempt halts.
    pub pause: Instant,
}

/// One thread's view of an attempt, on which the recursion runs.
pub(super) struct Worker<'a> {
    pub attempt: Attempt<'a>,
    state: &'a mut ThreadState,
    /// The thread's number, which is the index of its mailbox in the exchange.
    thread: usize,
    /// The time on the store's clock at the last poll.
    stamp: Stamp,
    solved_since_poll: usize,
}

impl<'a> Worker<'a> {
    pub fn new(attempt: Attempt<'a>, thread: usize, state: &'a mut ThreadState) -> Self {
        Self { attempt, state, thread, stamp: attempt.store.stamp(), solved_since_poll: 0 }
    }

    /// Returns the results of one square in two layers, each of which is stepped independently.
    pub fn evaluate_layers(&mut self, level: Level, quads: [Quad; 2]) -> Result<[Id; 2], Halted> {
        self.with_frame(|worker, frame| {
            let lookups = &mut frame.halves[0];
            at_least(&mut worker.state.quads, quads.len()).copy_from_slice(&quads);
            worker.evaluate(level, quads.len(), &[], lookups)?;
            Ok([lookups.results()[0], lookups.results()[1]])
        })
    }

    /// The main loop of a helper thread: takes work of any level from other threads, until the attempt ends. While
    /// it has none, it prepares the fresh pages that they will need.
    pub fn help(&mut self) {
        let store = self.attempt.store;
        while self.help_until(IDLE, || store.is_due_to_populate()).is_ok() {
            store.populate_ahead();
        }
    }

    /// Runs `add`, which adds squares to the store, and halts the attempt if they do not fit.
    #[inline(always)]
    pub fn intern<T>(&mut self, add: impl FnOnce(&mut Interner<'_>) -> Result<T, StoreFull>) -> Result<T, Halted> {
        let Attempt { store, exchange, .. } = self.attempt;
        let added = add(&mut Interner {
            store,
            intern_state: &mut self.state.intern_state,
            sharing: exchange.sharing(),
            stamp: self.stamp,
        });
        added.map_err(|StoreFull| self.halt_for_room())
    }

    /// Counts `solved` more squares, and now and then checks the clock. Returns `Halted` if the attempt is to stop.
    #[inline]
    pub fn poll(&mut self, solved: usize) -> Result<(), Halted> {
        self.solved_since_poll += solved;
        if self.solved_since_poll >= SQUARES_PER_POLL {
            self.solved_since_poll = 0;
            self.stamp = self.attempt.store.stamp();
            if Instant::now() >= self.attempt.pause {
                self.attempt.exchange.halt();
            }
        }
        if self.attempt.exchange.is_halted() { Err(Halted) } else { Ok(()) }
    }

    /// Computes the results of the first `count` squares in `state.quads`, and then of the `given` nodes, and leaves
    /// them in `lookups`. All the squares are of `level`.
    fn evaluate(&mut self, level: Level, count: usize, given: &[Id], lookups: &mut Lookups) -> Result<(), Halted> {
        let Attempt { store, base, exchange, step, .. } = self.attempt;
        let ThreadState { intern_state, quads, base_hits, .. } = &mut *self.state;
        let interner = &mut Interner { store, intern_state, sharing: exchange.sharing(), stamp: self.stamp };
        let outcome = lookups.run(interner, &quads[..count], given, step.tag_at(level));
        if level == base.level {
            base_hits.lookups += lookups.nodes().iter().filter(|id| !id.is_empty()).count();
        }
        let mut outcome = outcome.map_err(|StoreFull| self.halt_for_room());
        if !lookups.misses().is_empty() {
            outcome = deeper(|| self.solve_misses(level, lookups.misses()));
        }
        outcome = outcome.and_then(|()| lookups.finish(store.nodes.view(), |node| self.await_result(level, node)));
        outcome.inspect_err(|_| self.keep_in_flight(lookups.nodes()))
    }

    /// Solves claimed misses a batch at a time, or gives them to other threads. On a halt it abandons those that it
    /// still holds.
    fn solve_misses(&mut self, level: Level, mut left: &[Id]) -> Result<(), Halted> {
        let base = self.attempt.base;
        let mut solved = 0;
        while !left.is_empty() {
            if self.attempt.shares_work {
                left = self.give_away(level, left);
            }
            let (batch, rest) = left.split_at(left.len().min(self.attempt.batch_size));
            let earlier_lookups = self.state.base_hits.lookups;
            let outcome = match &base.kernel {
                _ if level > base.level => self.with_frame(|worker, frame| worker.recurse(level, batch, frame)),
                BaseKernel::Bits(kernel) => self.run_kernel(kernel, batch),
                BaseKernel::Ranged(kernel) => self.run_ranged_kernel(kernel, batch),
            };
            if outcome.is_err() && level == base.level + 1 {
                // The next attempt repeats these lookups, which must not count as hits: they are no sign that the
                // pattern repeats.
                self.state.base_hits.lookups = earlier_lookups;
            }
            if outcome.and_then(|()| self.poll(batch.len())).is_err() {
                self.record_progress(solved..solved + batch.len(), solved + left.len());
                left.iter().for_each(|&miss| self.attempt.store.nodes.get(miss).abandon());
                return Err(Halted);
            }
            self.state.work += batch.len() * if level == base.level { WORK_PER_BASE_CASE } else { 1 };
            solved += batch.len();
            left = rest;
        }
        Ok(())
    }

    /// Gives the later half of the remaining misses to each thread that offers to help. Returns the misses that it
    /// keeps.
    #[inline(always)]
    fn give_away<'m>(&self, level: Level, mut misses: &'m [Id]) -> &'m [Id] {
        /// The fewest misses worth giving away. Fewer would share so many subsquares with the rest that the two threads
        /// would wait for each other.
        const LEAST_TASK: usize = 4;
        while misses.len() >= 2 * LEAST_TASK {
            let (kept, given) = misses.split_at(misses.len() / 2);
            if !self.attempt.exchange.give(level, given) {
                break;
            }
            misses = kept;
        }
        misses
    }

    /// The base case: solves each miss by stepping its four leaves in the kernel.
    fn run_kernel(&mut self, kernel: &Kernel, misses: &[Id]) -> Result<(), Halted> {
        /// How many misses ahead the leaves are prefetched. The kernel takes about a third as long as a fetch from
        /// memory.
        const PREFETCH_AHEAD: usize = 3;
        let Attempt { store, base, step, .. } = self.attempt;
        let span = base.span(step);
        let prefetch = |&miss: &Id| store.children(miss).into_iter().for_each(|leaf| store.leaves.prefetch(leaf));
        misses.iter().take(PREFETCH_AHEAD).for_each(prefetch);
        store.leaves.load_early(misses.iter().flat_map(|&miss| store.children(miss)));
        let mut results: Vec<Leaf> = std::mem::take(&mut self.state.kernel_results);
        results.clear();
        for (number, &miss) in misses.iter().enumerate() {
            if let Some(ahead) = misses.get(number + PREFETCH_AHEAD) {
                prefetch(ahead);
            }
            results.push(kernel.step_leaves(store.leaves(store.children(miss)), span));
        }
        let solve = |number: usize, result: Id| store.nodes.get(misses[number]).solve(result);
        let outcome = self.intern(|interner| interner.each_leaf(&results, solve));
        self.state.kernel_results = results;
        self.state.base_hits.misses += misses.len();
        outcome
    }

    /// The base case under a wide rule. A single miss can take long, so the clock is checked after each.
    #[inline(never)]
    fn run_ranged_kernel(&mut self, kernel: &RangedKernel, misses: &[Id]) -> Result<(), Halted> {
        let Attempt { store, base, step, .. } = self.attempt;
        let mut sheet = std::mem::take(&mut self.state.sheet);
        let outcome = misses.iter().try_for_each(|&miss| {
            let square = (miss, base.level);
            let result =
                self.intern(|interner| ranged_result(kernel, &mut sheet, interner, square, base.span(step)))?;
            store.nodes.get(miss).solve(result);
            self.state.base_hits.misses += 1;
            self.poll(SQUARES_PER_POLL)
        });
        self.state.sheet = sheet;
        outcome
    }

    /// Solves a batch above the base level, in the two halves that the picture at the top of this file shows.
    #[inline(always)]
    fn recurse(&mut self, level: Level, misses: &[Id], frame: &mut Frame) -> Result<(), Halted> {
        let Frame { halves: [nines, fours], ids } = frame;
        if !self.attempt.step.is_full_at(level) {
            self.take_centres(level, misses, ids)?;
            return self.second_half(level, misses, fours, ids);
        }
        self.first_half(level, misses, nines, ids).inspect_err(|_| self.record_progress(FIRST_HALF, 2))?;
        self.second_half(level, misses, fours, ids).inspect_err(|_| {
            self.record_progress(SECOND_HALF, 2);
            self.keep_in_flight(nines.nodes());
        })
    }

    /// The first half of a full step: evaluates the nine subsquares of each miss, and leaves the four squares that
    /// their results make in `state.quads`.
    #[inline(always)]
    fn first_half(
        &mut self,
        level: Level,
        misses: &[Id],
        nines: &mut Lookups,
        ids: &mut Vec<Id>,
    ) -> Result<(), Halted> {
        /// How many of the nine subsquares are not children of the miss.
        const BETWEEN: usize = 5;
        let nodes = self.attempt.store.nodes.view();
        let children = at_least(ids, 4 * misses.len());
        for (&miss, children) in misses.iter().zip(children.as_chunks_mut().0) {
            *children = nodes.get(miss).children();
            children.iter().for_each(|&child| nodes.prefetch(child));
        }
        nodes.load_early(children);
        let quads = at_least(&mut self.state.quads, BETWEEN * misses.len());
        for (children, between) in children.as_chunks::<4>().0.iter().zip(quads.as_chunks_mut().0) {
            let sixteen = Sixteen::of(children.map(|child| nodes.get(child).children()));
            let [_, north, _, west, centre, east, _, south, _] = sixteen.nine();
            *between = [north, west, centre, east, south];
        }
        self.evaluate(level - 1, BETWEEN * misses.len(), children, nines)?;

        let (between, corners) = nines.results().split_at(BETWEEN * misses.len());
        let results = between.as_chunks().0.iter().zip(corners.as_chunks().0);
        for ((&[north, west, centre, east, south], &[nw, ne, sw, se]), four) in
            results.zip(self.state.quads.as_chunks_mut().0)
        {
            *four = four_of_nine(&[nw, north, ne, west, centre, east, sw, south, se]);
        }
        Ok(())
    }

    /// The first half of a short step, in which no time passes: takes the centres of the nine subsquares of each miss,
    /// and leaves the four squares that they make in `state.quads`.
    fn take_centres(&mut self, level: Level, misses: &[Id], centres: &mut Vec<Id>) -> Result<(), Halted> {
        let store = self.attempt.store;
        let mut quads = std::mem::take(&mut self.state.quads);
        let nines = at_least(&mut quads, 9 * misses.len());
        for (&miss, nine) in misses.iter().zip(nines.as_chunks_mut().0) {
            *nine = store.sixteen(store.children(miss)).nine();
        }
        let centres = at_least(centres, nines.len());
        self.intern(|interner| {
            if level - 1 > BASE_LEVEL {
                nines.iter_mut().for_each(|quad| *quad = store.sixteen(*quad).quad(1, 1));
                return interner.all_nodes(nines, centres);
            }
            for (&quad, centre) in nines.iter().zip(&mut *centres) {
                *centre = if quad == EMPTY_QUAD { Id::EMPTY } else { interner.centre(quad, BASE_LEVEL)? };
            }
            Ok(())
        })?;
        for (nine, four) in centres.as_chunks().0.iter().zip(quads.as_chunks_mut().0) {
            *four = four_of_nine(nine);
        }
        self.state.quads = quads;
        Ok(())
    }

    /// The second half: evaluates the four squares of each miss, which are in `state.quads`, and solves the miss with
    /// the node that their results make.
    #[inline(always)]
    fn second_half(
        &mut self,
        level: Level,
        misses: &[Id],
        fours: &mut Lookups,
        ids: &mut Vec<Id>,
    ) -> Result<(), Halted> {
        self.evaluate(level - 1, 4 * misses.len(), &[], fours)?;
        let results = at_least(ids, misses.len());
        let outcome = self.intern(|interner| interner.all_nodes(fours.results().as_chunks().0, results));
        outcome.inspect_err(|_| self.keep_in_flight(fours.nodes()))?;
        let nodes = self.attempt.store.nodes.view();
        misses.iter().zip(results).for_each(|(&miss, result)| nodes.get(miss).solve(*result));
        Ok(())
    }

    /// Waits for the result of a node that another thread has claimed, and takes on other threads' work meanwhile.
    #[cold]
    fn await_result(&mut self, level: Level, node: Id) -> Result<Id, Halted> {
        let node = self.attempt.store.nodes.get(node);
        self.help_until(level, || node.result().is_some())?;
        node.result().ok_or(Halted)
    }

    /// Solves other threads' misses of levels up to `highest`, until `is_over` returns true.
    fn help_until(&mut self, highest: Level, is_over: impl Fn() -> bool) -> Result<(), Halted> {
        let exchange = self.attempt.exchange;
        self.with_frame(|worker, frame| {
            while !is_over() {
                worker.poll(0)?;
                if let Some(level) = exchange.offer(worker.thread, highest, &mut frame.ids, &is_over) {
                    let outcome = worker.solve_misses(level, &frame.ids);
                    exchange.finish_task();
                    outcome?;
                }
            }
            Ok(())
        })
    }

    /// Runs `work` with a frame of scratch buffers from the thread's pool.
    #[inline(always)]
    fn with_frame<T>(&mut self, work: impl FnOnce(&mut Self, &mut Frame) -> T) -> T {
        let mut frame = self.state.spare_frames.pop().unwrap_or_default();
        let outcome = work(self, &mut frame);
        self.state.spare_frames.push(frame);
        outcome
    }

    /// Updates the estimate of progress while unwinding. The calling function's work has this many equal `parts`, of
    /// which those in `under_way` were interrupted. The fraction done of those becomes a fraction of the whole call.
    pub fn record_progress(&mut self, under_way: Range<usize>, parts: usize) {
        let share = &mut self.state.unfinished.share_done;
        *share = (under_way.start as f64 + *share * under_way.len() as f64) / parts as f64;
    }

    /// Records that the store is full, and tells all threads to unwind.
    fn halt_for_room(&mut self) -> Halted {
        self.state.unfinished.found_store_full = true;
        self.attempt.exchange.halt();
        Halted
    }

    /// Records, while unwinding, nodes whose results the next attempt will ask for again, so that a collection keeps
    /// them.
    #[cold]
    fn keep_in_flight(&mut self, nodes: &[Id]) {
        self.state.unfinished.in_flight.extend(nodes.iter().filter(|id| !id.is_empty()));
    }
}
