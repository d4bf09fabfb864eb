//! A wrapper for an engine whose device can fail and lose the cells. It keeps a recent copy of them in main memory.

use super::backend::Backend;
use super::interface::Engine;
use super::parked::Parked;
use crate::error::{Error, ErrorKind, Result};
use crate::geometry::Rect;
use crate::limits::Limits;
use crate::pattern::Pattern;
use crate::pattern::tree::Tree;
use crate::platform::clock::Instant;
use num_bigint::BigUint;
use std::time::Duration;

/// The least time between copies, which is how much work a failure may lose.
const COPY_INTERVAL: Duration = Duration::from_secs(10);
/// The time between copies is also at least this many times what one takes, so that they cost 2% at most.
const TIME_PER_COPY: u32 = 50;

/// An engine with a backup copy of its pattern. After a device failure it is at the generation of the copy, which it
/// can return but not advance.
pub(super) struct Guarded {
    engine: Box<dyn Engine>,
    copy: Pattern,
    next_copy: Instant,
    failure: Option<String>,
}

impl Guarded {
    /// Wraps `engine`, which must currently hold `pattern`.
    pub fn new(engine: Box<dyn Engine>, pattern: &Pattern) -> Self {
        Self { engine, copy: pattern.clone(), next_copy: Instant::now() + COPY_INTERVAL, failure: None }
    }

    /// Calls the engine. If its device fails, replaces the engine with the backup copy and remembers the failure.
    fn guard<T>(&mut self, call: impl FnOnce(&mut dyn Engine) -> Result<T>) -> Result<T> {
        let outcome = call(&mut *self.engine);
        if let Err(Error::Device(failure)) = &outcome {
            self.engine = Box::new(Parked { pattern: self.copy.clone(), backend: self.engine.backend() });
            self.failure = Some(failure.clone());
        }
        outcome
    }

    /// Returns an error if the device has failed earlier.
    fn check(&self) -> Result<()> {
        self.failure.clone().map_or(Ok(()), |failure| Err(Error::Device(failure)))
    }

    /// Takes a new backup copy, and schedules the next. If memory is too short for one, the old copy stays.
    fn renew_copy(&mut self) -> Result<()> {
        let began = Instant::now();
        match self.tree() {
            Ok(tree) => self.copy = self.copy.evolved(tree, self.generation().clone()),
            Err(error) if error.kind() == ErrorKind::Memory => {}
            Err(error) => return Err(error),
        }
        self.next_copy = Instant::now() + COPY_INTERVAL.max(TIME_PER_COPY * began.elapsed());
        Ok(())
    }
}

impl Engine for Guarded {
    fn backend(&self) -> Backend {
        self.engine.backend()
    }

    fn load(&mut self, pattern: &Pattern) -> Result<()> {
        self.check()?;
        self.copy = pattern.clone();
        self.guard(|engine| engine.load(pattern))
    }

    fn generation(&self) -> &BigUint {
        self.engine.generation()
    }

    fn advance(&mut self, target: &BigUint, limits: &Limits, pause: Instant) -> Result<()> {
        self.check()?;
        if Instant::now() >= self.next_copy {
            self.renew_copy()?;
        }
        self.guard(|engine| engine.advance(target, limits, pause))
    }

    fn bytes(&self) -> u64 {
        self.engine.bytes()
    }

    fn set_memory(&mut self, bytes: u64) {
        self.engine.set_memory(bytes);
    }

    fn tree(&mut self) -> Result<Tree> {
        self.guard(|engine| engine.tree())
    }

    fn population(&mut self) -> Result<BigUint> {
        self.guard(|engine| engine.population())
    }

    fn bounding_box(&mut self) -> Result<Option<Rect>> {
        self.guard(|engine| engine.bounding_box())
    }

    fn occupied_leaves(&mut self) -> Result<BigUint> {
        self.guard(|engine| engine.occupied_leaves())
    }
}

#[test]
fn after_a_failure_it_hands_back_its_last_copy() {
    use super::{Settings, start::start};
    let glider: Pattern = "bo$2bo$3o!".parse().unwrap();
    let mut engine = Guarded::new(start(Backend::Sparse, &glider, &Settings::default()).unwrap(), &glider);
    let advance_to = |engine: &mut Guarded, target: u8| {
        engine.advance(&target.into(), &Limits::default(), Instant::now() + Duration::from_secs(3600))
    };
    advance_to(&mut engine, 4).unwrap();
    engine.next_copy = Instant::now();
    advance_to(&mut engine, 9).unwrap();
    assert!(engine.guard(|_| Err::<(), _>(Error::Device("lost".into()))).is_err());
    assert_eq!(*engine.generation(), 4u8.into());
    assert!(engine.tree().unwrap().same_cells(glider.shifted(1, 1).unwrap().tree()));
    assert_eq!(advance_to(&mut engine, 9).unwrap_err().kind(), ErrorKind::Device);
}
