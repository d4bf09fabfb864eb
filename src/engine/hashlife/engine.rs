//! HashLife as a backend: a run as steps, and a step as attempts.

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
use crate::engine::teamwork::Teamwork;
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

/// Each attempt goes down through all levels before it solves anything, which takes about a tenth of this for
/// each. If it were broken off sooner, it would do little else.
const LEAST_TIME_PER_LEVEL: Duration = Duration::from_micros(10);
/// So many cost next to nothing.
const SHALLOW_LEVELS: Level = 128;
/// How many misses recurse together: enough to hide latency, few enough to stay in the L2 cache.
const BATCH_SIZE: usize = 128;
/// A step that has to forget results more often than this mostly recomputes what it forgot.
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
    pub(super) teamwork: Teamwork,
    base_hits: HitRate,
    /// Under [`BATCH_SIZE`] once memory has been too short for that.
    batch_size: usize,
    current_step: CurrentStep,
}

/// What the attempts at one step have shown.
#[derive(Default)]
struct CurrentStep {
    exponent: u32,
    times_forgotten: u32,
}

/// How many of the threads that were asked for can pay.
fn useful_threads(settings: &Settings) -> usize {
    /// So few are always granted: they cost little, and asking for the number of cores is slow.
    const FEW: usize = 4;
    /// Any more only get in each other's way.
    const THREADS_PER_CORE: usize = 2;
    /// Each thread has lists of its own, which the part of the memory that is left free must hold.
    const MEMORY_PER_THREAD: u64 = 16 << 20;
    let asked = settings.threads();
    if asked <= FEW {
        return asked;
    }
    let affordable = (settings.memory() / MEMORY_PER_THREAD) as usize;
    asked.min(THREADS_PER_CORE * cores()).min(affordable).max(FEW)
}

impl HashLife {
    /// `backend` is HashLife, or StreamLife, which runs on one thread.
    pub fn new(pattern: &Pattern, backend: Backend, settings: &Settings) -> Result<Self> {
        let heap = if backend == Backend::StreamLife {
            Heap::new(settings.memory(), 1, Some(Streams::new().ok_or(Stop::Memory)?))?
        } else {
            Heap::new(settings.memory(), useful_threads(settings), None)?
        };
        Self::in_heap(heap, pattern, settings)
    }

    pub(super) fn in_heap(mut heap: Heap, pattern: &Pattern, settings: &Settings) -> Result<Self> {
        heap.store.scale = pattern.tree().scale;
        let mut engine = Self {
            teamwork: Teamwork::new(heap.threads.len()),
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

    /// Works on one step until it is done, the store is full or `pause` comes.
    fn attempt_step(&mut self, step: Step, pause: Instant) -> Result<()> {
        let began = Instant::now();
        if self.current_step.exponent != step.exponent {
            self.current_step = CurrentStep { exponent: step.exponent, ..CurrentStep::default() };
        }
        // From here on time is measured as the squares are: light crosses a bit in one unit.
        let step = Step { exponent: step.exponent + self.base.doublings, ..step };
        // The pattern has to lie in the central quarter of the root, and light must not get from there out of
        // the central half, which is all that the result shows. That gap is an eighth of the side.
        let level = (self.level + 2).max(step.exponent + 3);
        let quads = self.padded_roots(level)?;

        let threads = if self.teamwork.is_helped() { self.heap.threads.len() } else { 1 };
        let deadline = self.teamwork.time_left().map_or(pause, |left| pause.min(began + left));
        let deadline = deadline.max(began + LEAST_TIME_PER_LEVEL * level.saturating_sub(SHALLOW_LEVELS));
        let outcome = self.run_threads(threads, step, level, quads, deadline);
        let taken = began.elapsed();
        self.schedule.record_attempt(taken);
        self.teamwork.record(self.heap.threads.iter_mut().map(|thread| std::mem::take(&mut thread.work)).sum(), taken);
        self.base_hits.follow(self.heap.threads.iter_mut().map(|thread| std::mem::take(&mut thread.base_hits)));
        match outcome {
            Ok(results) => self.finish_step(results, level - 1),
            Err(Halted) => self.prepare_next_attempt(),
        }
    }

    /// The children of each root, once it has an empty border up to `level`.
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

    /// One attempt: this thread evaluates the roots, and the others take work from it.
    fn run_threads(
        &mut self,
        threads: usize,
        step: Step,
        level: Level,
        quads: Layers<Quad>,
        pause: Instant,
    ) -> Result<Layers<Id>, Halted> {
        self.heap.forget_step_in_flight();
        let exchange = &Exchange::new(threads);
        let attempt = Attempt {
            store: &self.heap.store,
            base: &self.base,
            exchange,
            step,
            batch_size: self.batch_size,
            has_helpers: threads > 1,
            pause,
        };
        let (own_state, helper_states) = self.heap.threads[..threads].split_first_mut().expect("there is a thread");
        let help = |(thread, state)| {
            let _halt = HaltOnExit(exchange);
            Worker::new(attempt, thread, state).help();
        };
        self.heap.crew.beside((1..).zip(helper_states), help, || {
            let _halt = HaltOnExit(exchange);
            let mut worker = Worker::new(attempt, 0, own_state);
            match &mut self.heap.streams {
                Some(streams) => streams.step(&mut worker, level, quads),
                None => worker.evaluate_layers(level, quads),
            }
        })
    }

    /// Makes room if the last attempt lacked it. If that fails, it makes the next one need less: narrower
    /// batches and shorter steps both have less in flight.
    fn prepare_next_attempt(&mut self) -> Result<()> {
        let room = self.heap.make_room_for_step();
        self.current_step.times_forgotten += room.times_forgotten;
        if room.is_enough && self.current_step.times_forgotten <= MOST_TIMES_FORGOTTEN {
            return Ok(());
        }
        self.heap.forget_step_in_flight();
        self.current_step.times_forgotten = 0;
        if !room.is_enough && self.batch_size > 1 {
            // By a large factor, since each size that fails costs a collection.
            self.batch_size = self.batch_size.div_ceil(4);
            return Ok(());
        }
        if self.schedule.shorten(self.current_step.exponent) { Ok(()) } else { Err(Stop::Memory.into()) }
    }

    fn finish_step(&mut self, roots: Layers<Id>, level: Level) -> Result<()> {
        // A generation that could not be handed back is worth less than the one before it.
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

    /// The pattern as one tree, with room beside the store to walk or copy it.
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
