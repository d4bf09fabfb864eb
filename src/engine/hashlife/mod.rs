//! Gosper's HashLife: a quadtree in which the future of each distinct square is computed once.

mod arena;
mod cache;
mod collect;
mod crew;
mod evaluate;
mod intern;
mod memo;
mod room;
mod schedule;
mod store;
mod streams;
mod table;
#[cfg(test)]
mod tests;
mod traffic;

use super::{Backend, Engine, Settings};
use crate::collections::Map;
use crate::count::ratio;
use crate::error::{Result, Stop};
use crate::geometry::Rect;
use crate::kernel::Kernel;
use crate::limits::{Limits, MAX_LEVEL};
use crate::pattern::fingerprint::{Fingerprint, fingerprint};
use crate::pattern::square::{Id, Intern, Level, Root, Squares};
use crate::pattern::tree::{Tree, too_deep};
use crate::pattern::{Pattern, measure};
use crew::{Crew, HaltOnExit};
use evaluate::{Attempt, BATCH, Scratch, Step, Worker};
use num_bigint::BigUint;
use num_traits::One;
use schedule::Schedule;
use std::time::{Duration, Instant};
use store::Store;
use streams::{Pair, Streams};

/// A step gets more threads once it has taken this long, which is several times what they cost.
const ALONE: Duration = Duration::from_micros(500);

pub(super) struct HashLife {
    store: Store,
    kernel: Kernel,
    alternates: bool,
    /// Plain HashLife leaves the second layer empty.
    roots: Pair,
    level: Level,
    streams: Option<Streams>,
    generation: BigUint,
    schedule: Schedule,
    /// One for each thread.
    scratches: Vec<Scratch>,
    /// The bytes that the engine may take, with a copy of the pattern.
    memory: usize,
    batch: usize,
    collections: u64,
    step: StepInFlight,
}

#[derive(Default)]
struct StepInFlight {
    exponent: u32,
    collections: u32,
    has_helpers: bool,
}

/// Threads far beyond the cores only get in each other's way, and each has lists of its own.
fn useful_threads(settings: &Settings) -> usize {
    const BYTES_PER_THREAD: u64 = 16 << 20;
    match settings.threads() {
        few @ ..=4 => few,
        many => many.min(2 * Settings::default().threads()).min((settings.memory() / BYTES_PER_THREAD) as usize).max(4),
    }
}

impl HashLife {
    /// `backend` is HashLife or StreamLife.
    pub fn new(pattern: &Pattern, backend: Backend, settings: &Settings) -> Result<Self> {
        let streams = (backend == Backend::StreamLife).then(|| Streams::new().ok_or(Stop::Memory)).transpose()?;
        let mut engine = Self {
            store: Store::new(settings.memory(), useful_threads(settings))?,
            kernel: Kernel::new(pattern.rule(), settings.simd)?,
            alternates: pattern.rule().alternates(),
            roots: [Id::EMPTY; 2],
            level: Root::EMPTY.level,
            generation: BigUint::ZERO,
            schedule: Schedule::default(),
            scratches: (0..if streams.is_some() { 1 } else { useful_threads(settings) })
                .map(|_| Scratch::default())
                .collect(),
            streams,
            memory: 0,
            batch: BATCH,
            collections: 0,
            step: StepInFlight::default(),
        };
        engine.set_memory(settings.memory());
        engine.load(pattern)?;
        Ok(engine)
    }

    /// Works on one step until it is done, the store is full or `pause` comes.
    fn attempt_step(&mut self, exponent: u32, pause: Instant) -> Result<()> {
        let began = Instant::now();
        if self.step.exponent != exponent {
            self.step = StepInFlight { exponent, ..StepInFlight::default() };
        }
        let from_odd = self.alternates && self.generation.bit(0);
        let step = Step { exponent, from_odd, tag: self.tag(exponent, from_odd) };
        // Light must not get from the pattern, in the central quarter, out of the central half.
        let (roots, from, level) = (self.roots, self.level, (self.level + 2).max(exponent + 3));
        if level > MAX_LEVEL {
            return Err(too_deep());
        }
        let quads = self.with_room([0, 10 * (level - from) as usize], |interner| {
            let mut pad =
                |id: Id| interner.padded(Root { id, level: from }, level).map(|root| interner.children(root.id));
            Ok([pad(roots[0])?, pad(roots[1])?])
        })?;

        let threads = if self.step.has_helpers { self.scratches.len() } else { 1 };
        let pause = if threads < self.scratches.len() { pause.min(began + ALONE) } else { pause };
        self.scratches.iter_mut().for_each(Scratch::begin_attempt);
        let crew = Crew::new(threads);
        let attempt = Attempt {
            store: &self.store,
            kernel: &self.kernel,
            crew: &crew,
            step,
            batch: self.batch,
            shared: threads > 1,
            pause,
        };
        let (first, others) = self.scratches[..threads].split_first_mut().expect("there is a thread");
        let outcome = std::thread::scope(|scope| {
            let spawn = |(thread, scratch)| {
                let help = move || {
                    let _halt = HaltOnExit(attempt.crew);
                    Worker::new(attempt, thread, scratch).help();
                };
                // The step goes on without a helper that the system refuses.
                std::thread::Builder::new().spawn_scoped(scope, help).ok()
            };
            let helpers: Vec<_> = (1..).zip(others).filter_map(spawn).collect();
            let (halt, mut worker, mut results) = (HaltOnExit(&crew), Worker::new(attempt, 0, first), [Id::EMPTY; 2]);
            let outcome = match &mut self.streams {
                Some(streams) => streams.step_root(&mut worker, level, quads),
                None => worker.evaluate(level, &quads, &mut results).map(|()| results),
            };
            drop(halt);
            // ThreadSanitizer sees this join, but not the scope's own.
            helpers
                .into_iter()
                .try_for_each(|helper| helper.join())
                .unwrap_or_else(|panic| std::panic::resume_unwind(panic));
            outcome
        });
        self.schedule.spend(began.elapsed());
        match outcome {
            Ok(results) => self.finish_step(results, level - 1),
            Err(_) => {
                self.step.has_helpers |= Instant::now() >= pause;
                self.make_room_for_step()
            }
        }
    }

    fn finish_step(&mut self, roots: Pair, level: Level) -> Result<()> {
        if !self.can_copy(roots) {
            return Err(Stop::Memory.into());
        }
        (self.roots, self.level) = (roots, level);
        self.generation += BigUint::one() << self.step.exponent;
        self.schedule.finish(self.step.exponent);
        self.step = StepInFlight::default();
        self.forget_step();
        let has_empty_rim = |store: &Store, root: Id| store.sixteen(store.children(root)).has_empty_rim();
        while self.level > Root::EMPTY.level && self.roots.iter().all(|&root| has_empty_rim(&self.store, root)) {
            let (quads, level) = (self.roots.map(|root| self.store.children(root)), self.level);
            self.roots = self.with_room([0, 2], |interner| {
                Ok([interner.centre(quads[0], level)?, interner.centre(quads[1], level)?])
            })?;
            self.level -= 1;
        }
        Ok(())
    }

    /// The pattern as one tree, with room beside the store to walk or copy it.
    fn whole_root(&mut self) -> Result<Root> {
        let (roots, level) = (self.roots, self.level);
        let merged = self.with_room([0, 0], |interner| {
            let id = streams::merge(interner, level, roots, &mut Map::default())?;
            interner.shrunk(Root { id, level })
        })?;
        self.leave_room_to_copy(merged);
        Ok(merged)
    }
}

impl Engine for HashLife {
    fn backend(&self) -> Backend {
        if self.streams.is_some() { Backend::StreamLife } else { Backend::HashLife }
    }

    fn load(&mut self, pattern: &Pattern) -> Result<()> {
        self.forget_step();
        let tree = pattern.tree();
        let root = self.with_room([tree.leaves.len(), tree.nodes.len()], |interner| tree.add_to(interner))?;
        (self.roots, self.level, self.generation) = ([root.id, Id::EMPTY], root.level, pattern.generation().clone());
        Ok(())
    }

    fn generation(&self) -> &BigUint {
        &self.generation
    }

    fn advance(&mut self, target: &BigUint, limits: &Limits, pause: Instant) -> Result<()> {
        while self.generation < *target {
            if self.roots == [Id::EMPTY; 2] {
                self.generation.clone_from(target);
                break;
            }
            limits.check()?;
            let exponent =
                self.schedule.exponent(&(target - &self.generation), self.alternates, self.generation.bit(0));
            self.attempt_step(exponent, pause)?;
            if Instant::now() >= pause {
                break;
            }
        }
        Ok(())
    }

    fn lead(&self, unit: &BigUint) -> f64 {
        self.scratches[0].share * ratio(&(BigUint::one() << self.step.exponent), unit)
    }

    fn reuse(&self) -> f64 {
        let [lookups, misses] = self.scratches[0].base_cases;
        1.0 - misses as f64 / lookups.max(1) as f64
    }

    fn bytes(&self) -> u64 {
        (self.store.bytes() + self.streams.as_ref().map_or(0, Streams::bytes)) as u64
    }

    fn set_memory(&mut self, bytes: u64) {
        self.divide_memory(usize::try_from(bytes).unwrap_or(usize::MAX));
    }

    fn tree(&mut self) -> Result<Tree> {
        let root = self.whole_root()?;
        Ok(Tree::copied(&self.store, root))
    }

    fn population(&mut self) -> Result<BigUint> {
        let root = self.whole_root()?;
        Ok(measure::population(&self.store, root))
    }

    fn bounding_box(&mut self) -> Result<Option<Rect>> {
        let root = self.whole_root()?;
        Ok(measure::bounding_box(&self.store, root))
    }

    fn fingerprint(&mut self) -> Result<Fingerprint> {
        let root = self.whole_root()?;
        Ok(fingerprint(&self.store, root))
    }

    fn occupied_leaves(&mut self) -> Result<BigUint> {
        let root = self.whole_root()?;
        Ok(measure::occupied_leaves(&self.store, root))
    }
}
