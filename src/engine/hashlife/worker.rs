//! HashLife's recursion, a level at a time.
//!
//! Above the base case, a square's result comes in two halves:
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
//! The overlapping squares are only keys of the memo, and are never stored as nodes. HashLife waits
//! on memory, so each call handles a whole batch of squares and lets their cache misses overlap.

use super::exchange::Exchange;
use super::index::Sharing;
use super::intern::{Interner, StoreFull};
use super::memo::{Label, Lookup, MemoKey, Miss, Stamp};
use super::step::{BASE_LEVEL, Step};
use super::store::Store;
use super::thread_state::{Awaited, Frame, Query, ThreadState};
use crate::kernel::Kernel;
use crate::kernel::bits::Leaf;
use crate::pattern::square::{EMPTY_QUAD, Id, Intern, Level, Quad, Squares, four_of_nine};
use crate::platform::clock::Instant;
use crate::platform::stack::deeper;
use std::ops::Range;

/// How many lookups ahead to prefetch: about the latency of memory over the cost of a lookup.
const LOOKAHEAD: usize = 24;
/// How many squares to solve between looks at the clock: about a tenth of a millisecond.
const SQUARES_PER_POLL: usize = 512;

/// Of the recursion in a full step. Each counts as half of its work.
pub(super) const FIRST_HALF: Range<usize> = 0..1;
pub(super) const SECOND_HALF: Range<usize> = 1..2;

/// The attempt was broken off. The memo holds what was done. If a thread found the store full, its state says so.
pub(super) struct Halted;

/// What all threads of one attempt have in common.
#[derive(Clone, Copy)]
pub(super) struct Attempt<'a> {
    pub store: &'a Store,
    pub kernel: &'a Kernel,
    pub exchange: &'a Exchange,
    pub step: Step,
    /// How many misses recurse together.
    pub batch_size: usize,
    pub sharing: Sharing,
    /// When to halt.
    pub pause: Instant,
}

/// One thread's part in an attempt.
pub(super) struct Worker<'a> {
    pub attempt: Attempt<'a>,
    state: &'a mut ThreadState,
    /// Its number at the exchange.
    thread: usize,
    /// The store's stamp as of the last poll.
    stamp: Stamp,
    solved_since_poll: usize,
}

impl<'a> Worker<'a> {
    pub fn new(attempt: Attempt<'a>, thread: usize, state: &'a mut ThreadState) -> Self {
        Self { attempt, state, thread, stamp: attempt.store.stamp(), solved_since_poll: 0 }
    }

    /// Finds the result of each square of `level`. `results` must start as empty squares.
    pub fn evaluate(&mut self, level: Level, squares: &[Quad], results: &mut [Id]) -> Result<(), Halted> {
        let outcome = self.with_frame(|worker, frame| {
            worker.look_up(level, squares, results, frame)?;
            if !frame.misses.is_empty() {
                deeper(|| worker.solve_misses(level, frame))?;
            }
            worker.await_results(level, &frame.awaited, results)
        });
        outcome.inspect_err(|_| self.keep_in_flight(level, squares))
    }

    /// The results of the same square in two layers, each of which is stepped alone.
    pub fn evaluate_layers(&mut self, level: Level, quads: [Quad; 2]) -> Result<[Id; 2], Halted> {
        let mut results = [Id::EMPTY; 2];
        self.evaluate(level, &quads, &mut results)?;
        Ok(results)
    }

    /// Takes work of any level from other threads, until the attempt ends.
    pub fn help(&mut self) {
        // With no wait to be over, a halt is the only way out.
        let _ = self.help_until(Level::MAX, || false);
    }

    /// Adds squares to the store, and halts the attempt if they do not fit.
    #[inline(always)]
    pub fn intern<T>(&mut self, add: impl FnOnce(&mut Interner<'_>) -> Result<T, StoreFull>) -> Result<T, Halted> {
        let Attempt { store, sharing, .. } = self.attempt;
        let added = add(&mut Interner { squares: &store.squares, allotments: &mut self.state.allotments, sharing });
        added.map_err(|StoreFull| self.halt_for_room())
    }

    /// Counts solved squares, and says whether to go on.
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

    /// Fills in the results that the memo has, and lists the others in the frame.
    fn look_up(&mut self, level: Level, squares: &[Quad], results: &mut [Id], frame: &mut Frame) -> Result<(), Halted> {
        let Attempt { store, sharing, step, .. } = self.attempt;
        let Frame { queries, misses, awaited, .. } = frame;
        let tag = step.tag_at(level);
        let label = Label::new(tag, self.stamp);
        misses.clear();
        awaited.clear();

        // Empty squares are left out without a branch: the next query overwrites theirs.
        if queries.len() < squares.len() {
            queries.resize(squares.len(), Query::default());
        }
        let mut count = 0;
        for (position, &quad) in squares.iter().enumerate() {
            queries[count] = Query { position: position as u32, hash: MemoKey { quad, tag }.hash() };
            count += usize::from(quad != EMPTY_QUAD);
        }
        let queries = &queries[..count];
        queries.iter().take(LOOKAHEAD).for_each(|query| store.memo.prefetch(query.hash));
        self.reserve_memo_room(queries.len())?;

        for (number, &Query { position, hash }) in queries.iter().enumerate() {
            if let Some(ahead) = queries.get(number + LOOKAHEAD) {
                store.memo.prefetch(ahead.hash);
            }
            let quad = squares[position as usize];
            match store.memo.look_up(quad, label, hash, sharing) {
                Lookup::Solved(result) => results[position as usize] = result,
                Lookup::Pending(slot) => awaited.push(Awaited { position, slot }),
                Lookup::Claimed(slot) => {
                    if level > BASE_LEVEL {
                        quad.iter().for_each(|child| store.squares.nodes.prefetch(child.index()));
                    }
                    misses.push(Miss { quad, slot });
                    awaited.push(Awaited { position, slot });
                }
            }
        }
        self.state.memo_room -= misses.len();
        if level == BASE_LEVEL {
            self.state.base_hits.record(queries.len(), misses.len());
        }
        Ok(())
    }

    /// Makes sure that so many lookups could all miss.
    #[inline(always)]
    fn reserve_memo_room(&mut self, lookups: usize) -> Result<(), Halted> {
        /// A thread reserves ahead of need, so that it seldom touches the shared counter. It takes this
        /// small a part of the memo, so that many threads cannot fill it with reservations alone.
        const SPARE_DIVISOR: usize = 1024;
        /// With this many spare, the counter already costs nothing.
        const MOST_SPARE: usize = 4096;
        if self.state.memo_room >= lookups {
            return Ok(());
        }
        let memo = &self.attempt.store.memo;
        let wanted = lookups + (memo.capacity() / SPARE_DIVISOR).min(MOST_SPARE);
        if !memo.reserve(wanted) {
            self.state.unfinished.memo_wanted = wanted;
            return Err(self.halt_for_room());
        }
        self.state.memo_room += wanted;
        Ok(())
    }

    /// Solves the frame's misses a batch at a time, or gives them away. If halted, it abandons those
    /// that it still holds.
    fn solve_misses(&mut self, level: Level, frame: &mut Frame) -> Result<(), Halted> {
        let misses = std::mem::take(&mut frame.misses);
        let mut left = &misses[..];
        let mut solved = 0;
        let mut outcome = Ok(());
        while !left.is_empty() {
            left = self.give_away(level, left);
            let (batch, rest) = left.split_at(left.len().min(self.attempt.batch_size));
            outcome = if level == BASE_LEVEL { self.run_kernel(batch) } else { self.recurse(level, batch, frame) };
            outcome = outcome.and_then(|()| self.poll(batch.len()));
            if outcome.is_err() {
                self.unwind_from(solved..solved + batch.len(), solved + left.len());
                left.iter().for_each(|miss| self.attempt.store.memo.abandon(miss));
                break;
            }
            solved += batch.len();
            left = rest;
        }
        frame.misses = misses;
        outcome
    }

    /// Gives the later half of the misses to each thread that offers to help. Returns the rest.
    #[inline(always)]
    fn give_away<'m>(&self, level: Level, mut misses: &'m [Miss]) -> &'m [Miss] {
        /// Handing work over costs about as much as half this many base cases.
        const LEAST_BASE_CASES_TO_SHARE: usize = 16;
        let least_to_share = if level == BASE_LEVEL { LEAST_BASE_CASES_TO_SHARE } else { 2 };
        while self.attempt.sharing == Sharing::Shared && misses.len() >= least_to_share {
            let (kept, given) = misses.split_at(misses.len() / 2);
            if !self.attempt.exchange.give(level, given) {
                break;
            }
            misses = kept;
        }
        misses
    }

    /// The base case.
    fn run_kernel(&mut self, misses: &[Miss]) -> Result<(), Halted> {
        /// The kernel takes about a third as long as a fetch from memory.
        const PREFETCH_AHEAD: usize = 3;
        let Attempt { store, kernel, step, .. } = self.attempt;
        let prefetch = |miss: &Miss| miss.quad.iter().for_each(|leaf| store.squares.leaves.prefetch(leaf.index()));
        misses.iter().take(PREFETCH_AHEAD).for_each(prefetch);
        let mut results: Vec<Leaf> = std::mem::take(&mut self.state.kernel_results);
        results.clear();
        for (number, miss) in misses.iter().enumerate() {
            if let Some(ahead) = misses.get(number + PREFETCH_AHEAD) {
                prefetch(ahead);
            }
            results.push(kernel.step_leaves(store.squares.leaves(miss.quad), step.base_span()));
        }
        let solve = |number: usize, result: Id| store.memo.solve(&misses[number], result);
        let outcome = self.intern(|interner| interner.intern_all(&results, solve));
        self.state.kernel_results = results;
        outcome
    }

    /// Solves a batch above the base level, in the two halves of the picture above.
    fn recurse(&mut self, level: Level, misses: &[Miss], frame: &mut Frame) -> Result<(), Halted> {
        let Frame { nines, fours, results, .. } = frame;
        let squares = &self.attempt.store.squares;
        let is_full_step = self.attempt.step.is_full_at(level);

        nines.clear();
        misses.iter().for_each(|miss| nines.extend_from_slice(&squares.sixteen(miss.quad).nine()));
        results.clear();
        results.resize(nines.len(), Id::EMPTY);
        if is_full_step {
            self.evaluate(level - 1, nines, results).inspect_err(|_| self.unwind_from(FIRST_HALF, 2))?;
        } else {
            self.take_centres(level - 1, nines, results, fours)?;
        }

        fours.clear();
        results.as_chunks().0.iter().for_each(|nine| fours.extend_from_slice(&four_of_nine(nine)));
        results.clear();
        results.resize(fours.len(), Id::EMPTY);
        let outcome = self.finish_second_half(level, misses, fours, results);
        if outcome.is_err() && is_full_step {
            self.unwind_from(SECOND_HALF, 2);
            self.keep_in_flight(level - 1, nines);
        }
        outcome
    }

    /// Evaluates the four squares of each miss, and solves it with the node that their results make.
    #[inline(always)]
    fn finish_second_half(
        &mut self,
        level: Level,
        misses: &[Miss],
        fours: &[Quad],
        results: &mut [Id],
    ) -> Result<(), Halted> {
        self.evaluate(level - 1, fours, results)?;
        let memo = &self.attempt.store.memo;
        let nodes: &[Quad] = results.as_chunks().0;
        let solve = |number: usize, result: Id| memo.solve(&misses[number], result);
        let outcome = self.intern(|interner| interner.intern_all(nodes, solve));
        outcome.inspect_err(|_| self.keep_in_flight(level - 1, fours))
    }

    /// The first half of a short step, in which no time passes. `scratch` is any list to work in.
    fn take_centres(
        &mut self,
        level: Level,
        squares: &[Quad],
        centres: &mut [Id],
        scratch: &mut Vec<Quad>,
    ) -> Result<(), Halted> {
        self.intern(|interner| {
            if level > BASE_LEVEL {
                scratch.clear();
                scratch.extend(squares.iter().map(|&quad| interner.sixteen(quad).quad(1, 1)));
                return interner.intern_all(scratch, |position, centre| centres[position] = centre);
            }
            for (&quad, centre) in squares.iter().zip(centres) {
                if quad != EMPTY_QUAD {
                    *centre = interner.centre(quad, level)?;
                }
            }
            Ok(())
        })
    }

    /// Fills in the results that were still to come. While another thread works on one, it helps.
    #[inline(always)]
    fn await_results(&mut self, level: Level, awaited: &[Awaited], results: &mut [Id]) -> Result<(), Halted> {
        let memo = &self.attempt.store.memo;
        for &Awaited { position, slot } in awaited {
            if memo.result(slot).is_none() {
                self.help_until(level, || memo.result(slot).is_some())?;
            }
            results[position as usize] = memo.result(slot).ok_or(Halted)?;
        }
        Ok(())
    }

    /// Solves other threads' misses of up to `highest` level, until the wait `is_over`.
    fn help_until(&mut self, highest: Level, is_over: impl Fn() -> bool) -> Result<(), Halted> {
        self.with_frame(|worker, frame| {
            while !is_over() {
                worker.poll(0)?;
                let exchange = worker.attempt.exchange;
                if let Some(level) = exchange.offer(worker.thread, highest, &mut frame.misses, &is_over) {
                    worker.solve_misses(level, frame)?;
                }
            }
            Ok(())
        })
    }

    #[inline(always)]
    fn with_frame(&mut self, work: impl FnOnce(&mut Self, &mut Frame) -> Result<(), Halted>) -> Result<(), Halted> {
        let mut frame = self.state.spare_frames.pop().unwrap_or_default();
        let outcome = work(self, &mut frame);
        self.state.spare_frames.push(frame);
        outcome
    }

    /// Notes, while unwinding, which of a call's equal `parts` of work were under way. That turns the share
    /// done of those into a share of the whole call.
    pub fn unwind_from(&mut self, under_way: Range<usize>, parts: usize) {
        let share = &mut self.state.unfinished.share_done;
        *share = (under_way.start as f64 + *share * under_way.len() as f64) / parts as f64;
    }

    fn halt_for_room(&mut self) -> Halted {
        self.state.unfinished.found_store_full = true;
        self.attempt.exchange.halt();
        Halted
    }

    /// Notes, while unwinding, squares whose results the next attempt will ask for again.
    fn keep_in_flight(&mut self, level: Level, squares: &[Quad]) {
        let tag = self.attempt.step.tag_at(level);
        let occupied = squares.iter().filter(|&&quad| quad != EMPTY_QUAD);
        self.state.unfinished.in_flight.extend(occupied.map(|&quad| MemoKey { quad, tag }));
    }
}
