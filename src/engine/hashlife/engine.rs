//! The HashLife and StreamLife backends: cutting a run into steps, and making attempts at each until it is done.

use super::base::Base;
use super::exchange::{Exchange, HaltOnExit};
use super::heap::Heap;
use super::schedule::Schedule;
use super::sizes::Sizes;
use super::step::Step;
use super::streams::{Layers, Streams, merge_layers};
use super::thread_state::HitRate;
use super::worker::{Attempt, Halted, Worker};
use crate::count::ratio;
use crate::engine::backend::Backend;
use crate::engine::interface::Engine;
use crate::engine::settings::Settings;
use crate::engine::thread_tuner::ThreadTuner;
use crate::error::{Result, Stop};
use crate::geometry::Rect;
use crate::limits::{Limits, MAX_LEVEL};
use crate::pattern::fingerprint::{Fingerprint, fingerprint};
use crate::pattern::square::{Id, Intern, Level, Quad, Root, Squares};
use crate::pattern::tree::{Tree, too_deep};
use crate::pattern::{Pattern, measure};
use crate::platform::clock::Instant;
use crate::platform::threads::cores;
use num_bigint::BigUint;
use num_traits::One;
use std::collections::BTreeMap;
use std::time::Duration;

/// The least time that an attempt gets for each level of a deep tree. An attempt descends through all levels before it
/// solves anything, which takes about a tenth of this for each. If it were interrupted sooner, it would do little else.
const LEAST_TIME_PER_LEVEL: Duration = Duration::from_micros(10);
/// Descending through this many levels costs next to nothing, so only those beyond count for that least time.
const SHALLOW_LEVELS: Level = 128;
/// How many misses recurse together: enough to hide latency, few enough to stay in the L2 cache.
const BATCH_SIZE: usize = 128;
/// The bytes of a store whose fresh pages are worth a thread.
const LARGE_STORE: usize = 16 << 20;
/// A step that has to forget results more often than this mostly recomputes what it forgot, so it is shortened.
const MOST_TIMES_FORGOTTEN: u32 = 256;

pub(in crate::engine) struct HashLife {
    pub(super) heap: Heap,
    /// The level of the heap's roots.
    level: Level,
    generation: BigUint,
    base: Base,
    /// Whether the rule differs between even and odd generations, as one with B0 does.
    alternates: bool,
    schedule: Schedule,
    pub(super) thread_tuner: ThreadTuner,
    /// The recent hit rate of lookups at the base level, which `auto` reads as `reuse`.
    base_hits: HitRate,
    /// How many misses recurse together: [`BATCH_SIZE`], or fewer once memory has been too short for that.
    batch_size: usize,
    current_step: CurrentStep,
}

/// The step that is under way, which may take many attempts.
#[derive(Default)]
struct CurrentStep {
    /// The step takes 2^`exponent` generations.
    exponent: u32,
    /// How often results have been forgotten to make room during the step.
    times_forgotten: u32,
}

/// Returns how many of the requested threads are worth using, given the cores and the memory.
fn useful_threads(settings: &Settings) -> usize {
    /// The number of threads that is always granted: they cost little, and asking for the number of cores is slow.
    const FEW: usize = 4;
    /// More threads than this on a core only get in each other's way.
    const THREADS_PER_CORE: usize = 2;
    /// Each thread has scratch buffers of its own, which must fit the part of the memory that is outside the budget.
    const MEMORY_PER_THREAD: u64 = 16 << 20;
    let asked = settings.threads();
    if asked <= FEW {
        return asked;
    }
    let affordable = (settings.memory() / MEMORY_PER_THREAD) as usize;
    asked.min(THREADS_PER_CORE * cores()).min(affordable).max(FEW)
}

impl HashLife {
    /// Starts an engine on `pattern`. `backend` is HashLife, or else StreamLife, which runs on one thread.
    pub fn new(pattern: &Pattern, backend: Backend, settings: &Settings) -> Result<Self> {
        let heap = if backend == Backend::StreamLife {
            Heap::new(settings.memory(), 1, Some(Streams::new().ok_or(Stop::Memory)?))?
        } else {
            Heap::new(settings.memory(), useful_threads(settings), None)?
        };
        Self::in_heap(heap, pattern, settings)
    }

    /// Starts an engine in a given heap, which lets tests choose the exact threads and memory.
    pub(super) fn in_heap(mut heap: Heap, pattern: &Pattern, settings: &Settings) -> Result<Self> {
        heap.store.scale = pattern.tree().scale;
        let mut engine = Self {
            thread_tuner: ThreadTuner::new(heap.threads.len()),
            heap,
            level: Root::EMPTY.level,
            generation: BigUint::ZERO,
            base: Base::new(pattern.rule(), settings.simd)?,
            alternates: pattern.rule().alternates(),
            schedule: Schedule::default(),
            base_hits: HitRate::default(),
            batch_size: BATCH_SIZE,
            current_step: CurrentStep::default(),
        };
        engine.load(pattern)?;
        Ok(engine)
    }

    /// Makes one attempt at a step, until the step is done, the store is full, the tuner's turn ends or `pause` comes.
    fn attempt_step(&mut self, step: Step, pause: Instant) -> Result<()> {
        let began = Instant::now();
        if self.current_step.exponent != step.exponent {
            self.current_step = CurrentStep { exponent: step.exponent, ..CurrentStep::default() };
        }
        // From here on the step is in the recursion's units of time, in which a signal moves at most one bit.
        let step = Step { exponent: step.exponent + self.base.doublings, ..step };
        // The pattern has to lie in the central quarter of the root, and no signal may get from there out of the
        // central half, which is all that the result shows. That gap is an eighth of the side.
        let level = (self.level + 2).max(step.exponent + 3);
        let quads = self.padded_roots(level)?;

        let deadline = self.thread_tuner.time_left().map_or(pause, |left| pause.min(began + left));
        let deadline = deadline.max(began + LEAST_TIME_PER_LEVEL * level.saturating_sub(SHALLOW_LEVELS));
        let outcome = self.run_threads(step, level, quads, deadline);
        let taken = began.elapsed();
        self.schedule.record_attempt(taken);
        self.thread_tuner
            .record(self.heap.threads.iter_mut().map(|thread| std::mem::take(&mut thread.work)).sum(), taken);
        self.base_hits.add_attempt(self.heap.threads.iter_mut().map(|thread| std::mem::take(&mut thread.base_hits)));
        match outcome {
            Ok(results) => self.finish_step(results, level - 1),
            Err(Halted) => self.prepare_next_attempt(),
        }
    }

    /// Pads each layer's root with an empty border up to `level`, and returns the children of the padded roots.
    fn padded_roots(&mut self, level: Level) -> Result<Layers<Quad>> {
        /// Each level adds a root and its four children, in each of two layers.
        const NODES_PER_LEVEL: usize = 10;
        if level > MAX_LEVEL + self.heap.store.scale.0 {
            return Err(too_deep());
        }
        let expected = Sizes { leaves: 0, nodes: NODES_PER_LEVEL * (level - self.level) as usize };
        Ok(self.heap.with_room(expected, |interner, roots| {
            let [first, second] = roots.map(|id| Root { id, level: self.level });
            let padded = [interner.padded(first, level)?, interner.padded(second, level)?];
            Ok(padded.map(|root| interner.children(root.id)))
        })?)
    }

    /// Runs the threads of one attempt: this thread evaluates the roots, and the others take work from it. Returns the
    /// results of the roots.
    fn run_threads(
        &mut self,
        step: Step,
        level: Level,
        quads: Layers<Quad>,
        pause: Instant,
    ) -> Result<Layers<Id>, Halted> {
        self.heap.forget_step_in_flight();
        let shares_work = self.thread_tuner.is_helped();
        // Even where sharing the work does not pay, a second thread can prepare the pages of a large store. Waking
        // it takes longer than a short step does.
        let prepares_pages = self.heap.bytes() > LARGE_STORE && self.schedule.is_in_long_step();
        let wanted = if shares_work { usize::MAX } else { 1 + usize::from(prepares_pages) };
        let threads = wanted.min(self.heap.threads.len());
        let exchange = &Exchange::new(threads);
        let attempt = Attempt {
            store: &self.heap.store,
            base: &self.base,
            exchange,
            step,
            batch_size: self.batch_size,
            shares_work,
            pause,
        };
        let (own_state, helper_states) = self.heap.threads[..threads].split_first_mut().expect("there is a thread");
        let help = |(thread, state)| {
            let _halt = HaltOnExit(exchange);
            Worker::new(attempt, thread, state).help();
        };
        self.heap.pool.beside((1..).zip(helper_states), help, || {
            let _halt = HaltOnExit(exchange);
            let mut worker = Worker::new(attempt, 0, own_state);
            match &mut self.heap.streams {
                Some(streams) => streams.step(&mut worker, level, quads),
                None => worker.evaluate_layers(level, quads),
            }
        })
    }

    /// Makes room if the last attempt lacked it. If that fails, makes the next attempt need less memory, by a smaller
    /// batch or a shorter step, both of which have fewer nodes in flight.
    fn prepare_next_attempt(&mut self) -> Result<()> {
        let room = self.heap.make_room_for_step();
        self.current_step.times_forgotten += room.times_forgotten;
        if room.is_enough && self.current_step.times_forgotten <= MOST_TIMES_FORGOTTEN {
            return Ok(());
        }
        self.heap.forget_step_in_flight();
        self.current_step.times_forgotten = 0;
        if !room.is_enough && self.batch_size > 1 {
            // Shrink by a large factor, since each size that fails costs a collection.
            self.batch_size = self.batch_size.div_ceil(4);
            return Ok(());
        }
        if self.schedule.shorten(self.current_step.exponent) { Ok(()) } else { Err(Stop::Memory.into()) }
    }

    /// Makes the results of a finished step, which are of `level`, the current pattern.
    fn finish_step(&mut self, roots: Layers<Id>, level: Level) -> Result<()> {
        // Stay at the last generation if the new one is too large to copy out, since the caller could never get it.
        if !self.heap.could_copy(roots) {
            return Err(Stop::Memory.into());
        }
        let exponent = std::mem::take(&mut self.current_step).exponent;
        self.heap.roots = roots;
        self.level = level;
        self.generation += BigUint::one() << exponent;
        self.schedule.record_finished_step(exponent);
        self.heap.forget_step_in_flight();
        self.trim_roots()
    }

    /// Takes the empty border off the roots.
    fn trim_roots(&mut self) -> Result<()> {
        while self.level > Root::EMPTY.level {
            let store = &self.heap.store;
            if !self.heap.roots.iter().all(|&root| store.sixteen(store.children(root)).has_empty_rim()) {
                break;
            }
            self.heap.roots = self.heap.with_room(Sizes { leaves: 0, nodes: 2 }, |interner, roots| {
                let [first, second] = roots.map(|root| interner.children(root));
                Ok([interner.centre(first, self.level)?, interner.centre(second, self.level)?])
            })?;
            self.level -= 1;
        }
        Ok(())
    }

    /// Merges the layers into one tree and returns its root, after leaving room beside the store to walk or copy it.
    fn whole_root(&mut self) -> Result<Root> {
        let root = self.heap.with_room(Sizes::default(), |interner, layers| {
            let id = merge_layers(interner, layers)?;
            interner.shrunk(Root { id, level: self.level })
        })?;
        Ok(Root { id: self.heap.leave_room_to_copy(root.id), ..root })
    }
}

impl Engine for HashLife {
    fn backend(&self) -> Backend {
        if self.heap.streams.is_some() { Backend::StreamLife } else { Backend::HashLife }
    }

    fn load(&mut self, pattern: &Pattern) -> Result<()> {
        self.heap.forget_step_in_flight();
        let tree = pattern.tree();
        let expected = Sizes { leaves: tree.leaves.len(), nodes: tree.nodes.len() };
        let root = self.heap.with_room(expected, |interner, _| tree.add_to(interner))?;
        self.heap.roots = [root.id, Id::EMPTY];
        self.level = root.level;
        self.batch_size = BATCH_SIZE;
        self.generation = pattern.generation().clone();
        Ok(())
    }

    fn generation(&self) -> &BigUint {
        &self.generation
    }

    fn advance(&mut self, target: &BigUint, limits: &Limits, pause: Instant) -> Result<()> {
        while self.generation < *target {
            if self.heap.roots == [Id::EMPTY; 2] {
                self.generation.clone_from(target);
                break;
            }
            limits.check()?;
            let step = self.schedule.next_step(&self.generation, target, self.alternates);
            self.attempt_step(step, pause)?;
            if Instant::now() >= pause {
                break;
            }
        }
        Ok(())
    }

    fn work_in_flight(&self, unit: &BigUint) -> f64 {
        let step_length = BigUint::one() << self.current_step.exponent;
        self.heap.threads[0].unfinished.share_done * ratio(&step_length, unit)
    }

    fn reuse(&self) -> f64 {
        self.base_hits.share()
    }

    fn bytes(&self) -> u64 {
        self.heap.bytes() as u64
    }

    fn set_memory(&mut self, bytes: u64) {
        self.heap.set_memory(bytes);
        self.batch_size = BATCH_SIZE;
    }

    fn tree(&mut self) -> Result<Tree> {
        let root = self.whole_root()?;
        Ok(Tree::copied(&self.heap.store, root))
    }

    fn population(&mut self) -> Result<BigUint> {
        let root = self.whole_root()?;
        Ok(measure::population(&self.heap.store, root))
    }

    fn state_counts(&mut self) -> Result<BTreeMap<u8, BigUint>> {
        let root = self.whole_root()?;
        Ok(measure::state_counts(&self.heap.store, root))
    }

    fn bounding_box(&mut self) -> Result<Option<Rect>> {
        let root = self.whole_root()?;
        Ok(measure::bounding_box(&self.heap.store, root))
    }

    fn fingerprint(&mut self) -> Result<Fingerprint> {
        let root = self.whole_root()?;
        Ok(fingerprint(&self.heap.store, root))
    }

    fn occupied_leaves(&mut self) -> Result<BigUint> {
        let root = self.whole_root()?;
        Ok(measure::occupied_leaves(&self.heap.store, root))
    }
}
