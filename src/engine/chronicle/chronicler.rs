//! Cutting a run into spans, and choosing the method for each.
//!
//! There are two methods: the *memo* (memoised HashLife recursion) and a stepper. The memo's time limit for a span is
//! the time that a stepper would take. While the memo meets that limit, its spans double in length. Once it has missed
//! it, the stepper runs, and a share of the stepper's time is credited towards the memo's next try. Results never
//! depend on the choice.

use super::memo::Memo;
use super::recorder::Recorder;
use crate::allowance::Allowance;
use crate::count::to_float;
use crate::engine::backend::Backend;
use crate::engine::settings::Settings;
use crate::engine::start::stepper;
use crate::error::{Error, ErrorKind, Result, Stop};
use crate::limits::Limits;
use crate::memory::{Capped, Claim};
use crate::pattern::{Pattern, measure};
use crate::platform::clock::Instant;
use num_bigint::BigUint;
use num_traits::ToPrimitive;
use std::time::Duration;

/// The memo's first span is 2^4 generations, the most that the kernel runs at once. A shorter span is hardly less work.
const FIRST_EXPONENT: u32 = 4;
/// The estimate of a stepper's time for one leaf and one generation, used until that has been measured.
const FIRST_SECONDS_PER_LEAF: f64 = 1e-7;
/// The cost of loading a stepper and reading it back, in generations of stepping.
const GENERATIONS_PER_LOAD: f64 = 32.0;
/// The memo's initial credit in seconds. Its cache starts cold, and this is enough to warm it on a gun.
const FIRST_CREDIT: f64 = 0.03;
/// The fraction of a stepper's time that is credited to the memo.
const SHARE_FOR_TRIES: f64 = 0.2;
/// A stepper that needs more spans than this can hardly finish, so all of its time is credited to the memo.
const SPANS_TO_BE_HOPELESS: u64 = 1 << 16;
/// The least time that a memo span gets before it is retried at a shorter length. A long span may run into chaos.
const LEAST_PATIENCE: Duration = Duration::from_millis(100);
/// A memo span may also take this many times as long as all earlier spans together before it is shortened.
const PATIENCE_PER_TIME_SPENT: u32 = 4;
/// The least duration of a stepper's span, so that the caller's work on each summary costs little in comparison.
const SHORTEST_STEPPING: Duration = Duration::from_millis(10);

/// The result of running some consecutive generations.
pub(crate) struct Span<A> {
    /// The pattern at the end of the span.
    pub end: Pattern,
    /// The recorder's summary of the generations in the span.
    pub summary: A,
}

/// Runs patterns of one rule and grid span by span, and summarises each span with the recorder `T`.
pub(crate) struct Chronicler<T: Recorder> {
    recorder: T,
    /// The memoised HashLife method, or `None` where HashLife cannot run.
    memo: Option<Memo<T>>,
    /// The share of the memory pool that the memo and the recorder hold.
    claim: Claim,
    settings: Settings,
    /// The base-2 logarithm of the length of the memo's next span, if the caller allows one that long.
    exponent: u32,
    /// False from when the memo misses its time limit until it next finishes a span.
    is_memo_winning: bool,
    /// The seconds that the memo may still spend beyond what a stepper would take.
    credit: f64,
    /// The latest estimate of a stepper's time for one leaf and one generation.
    seconds_per_leaf: f64,
    /// The total time of the spans that were finished.
    time_spent: Duration,
}

impl<T: Recorder> Chronicler<T> {
    pub fn new(recorder: T, pattern: &Pattern, settings: &Settings) -> Result<Self> {
        let settings = settings.pooled();
        Ok(Self {
            recorder,
            memo: Backend::HashLife.supports(pattern).then(|| Memo::new(pattern, &settings)).transpose()?,
            claim: settings.claim(),
            settings,
            exponent: FIRST_EXPONENT,
            is_memo_winning: true,
            credit: FIRST_CREDIT,
            seconds_per_leaf: FIRST_SECONDS_PER_LEAF,
            time_spent: Duration::ZERO,
        })
    }

    /// Gives the memo unlimited credit. Use this for a run that HashLife is known to be good at.
    pub fn trusting_the_memo(self) -> Self {
        Self { credit: f64::INFINITY, ..self }
    }

    /// Returns the recorder.
    pub fn recorder(&self) -> &T {
        &self.recorder
    }

    /// Runs a pattern for at least one generation and at most `most`. Returns the pattern reached and a summary.
    pub fn span(&mut self, from: &Pattern, most: &BigUint, limits: &Limits) -> Result<Span<T::Summary>> {
        limits.check()?;
        if self.memo.is_none() {
            return self.step(from, most, 1.0, limits);
        }
        let leaves = to_float(&measure::occupied_leaves(from.tree(), from.tree().root)).max(1.0);
        if let Some(span) = self.try_memo(from, most, self.seconds_per_leaf * leaves, limits)? {
            return Ok(span);
        }
        match self.step(from, most, leaves, limits) {
            Err(error) if matches!(error.kind(), ErrorKind::Memory | ErrorKind::TooLarge) => {
                Ok(self.try_memo(from, most, f64::INFINITY, limits)?.ok_or(Stop::Memory)?)
            }
            outcome => outcome,
        }
    }

    /// Tries a span with the memo, if it is winning or has enough credit, against a stepper that would take
    /// `seconds_per_generation`. Returns `None` if the stepper should run instead.
    fn try_memo(
        &mut self,
        from: &Pattern,
        most: &BigUint,
        seconds_per_generation: f64,
        limits: &Limits,
    ) -> Result<Option<Span<T::Summary>>> {
        let is_odd = from.rule().alternates() && from.generation().bit(0);
        loop {
            let exponent = if is_odd { 0 } else { self.exponent.min((most.bits() - 1) as u32) };
            let stepping = seconds_per_generation * (f64::from(exponent).exp2() + GENERATIONS_PER_LOAD);
            if !self.is_memo_winning && stepping.is_finite() && stepping > self.credit {
                return Ok(None);
            }
            let allowed = if self.is_memo_winning { stepping + self.credit } else { stepping.max(self.credit) };
            let allowed = Duration::try_from_secs_f64(allowed).unwrap_or(Duration::MAX);
            let patience = match exponent {
                ..=FIRST_EXPONENT => Duration::MAX,
                _ => LEAST_PATIENCE.max(PATIENCE_PER_TIME_SPENT * self.time_spent),
            };
            let was_blank = self.claim.bytes() == 0;
            let began = Instant::now();
            match self.memoise(from, exponent, &limits.clone().with_timeout(allowed.min(patience))) {
                Ok(span) => {
                    self.time_spent += began.elapsed();
                    self.credit = (self.credit - (began.elapsed().as_secs_f64() - stepping).max(0.0)).max(0.0);
                    self.is_memo_winning = true;
                    self.exponent = self.exponent.max(exponent + 1);
                    return Ok(Some(span));
                }
                Err(error) if error.kind() == ErrorKind::Memory => {
                    self.clear();
                    match exponent {
                        _ if !was_blank => {}
                        0 => return Ok(None),
                        _ => self.exponent = exponent - 1,
                    }
                }
                Err(Error::Stopped(Stop::Timeout)) => {
                    limits.check()?;
                    if patience >= allowed {
                        self.record_timeout(exponent);
                        return Ok(None);
                    }
                    self.exponent = exponent - 2;
                }
                Err(error) => return Err(error),
            }
        }
    }

    /// Notes that the memo missed its time limit on 2^`exponent` generations. Its next try is twice as long, since its
    /// advantage over a stepper grows with the length of the span.
    fn record_timeout(&mut self, exponent: u32) {
        /// The largest cache that is kept after a timeout. Results cached from chaos are of no further use.
        const MOST_BYTES_KEPT: u64 = 512 << 20;
        self.is_memo_winning = false;
        self.credit = 0.0;
        self.exponent = exponent + 1;
        if self.claim.bytes() > MOST_BYTES_KEPT.min(self.claim.most() / 4) {
            self.clear();
        }
    }

    /// Clears the caches of the memo and the recorder, and releases their memory.
    fn clear(&mut self) {
        self.memo.iter_mut().for_each(Memo::clear);
        self.recorder.clear();
        self.claim.set(0);
    }

    /// Runs 2^`exponent` generations with the memo.
    fn memoise(&mut self, from: &Pattern, exponent: u32, limits: &Limits) -> Result<Span<T::Summary>> {
        let memo = self.memo.as_mut().expect("only a memo races");
        // The last quarter is room for the pattern at both ends of the span, and for the summary.
        let memory = self.claim.most() / 4 * 3;
        let outcome = memo.span(&mut self.recorder, from, exponent, memory, limits);
        self.claim.set(memo.bytes() + self.recorder.bytes());
        outcome.map(|(end, summary)| Span { end, summary })
    }

    /// Runs a span of at most `most` generations with a stepper, and credits the memo. `leaves` is the number of leaves
    /// that the pattern occupies, for the estimate of the stepper's speed.
    fn step(&mut self, from: &Pattern, most: &BigUint, leaves: f64, limits: &Limits) -> Result<Span<T::Summary>> {
        /// A span lasts at least this many times as long as loading took, so that loading is a small part of the work.
        const TIME_PER_LOAD: u32 = 16;
        /// The generations between checks of the limits: enough to make the cost of reading the clock negligible.
        const GENERATIONS_PER_POLL: u64 = 8;
        let began = Instant::now();
        let mut stepper = stepper(from.rule(), from.grid(), &self.settings)?;
        stepper.load(from)?;
        let enough = SHORTEST_STEPPING.max(TIME_PER_LOAD * began.elapsed());
        let (first_population, most) = (stepper.population(), most.to_u64().unwrap_or(u64::MAX));
        let mut accumulator = Capped::new(self.settings.claim());
        let stepping_began = Instant::now();
        let mut generations = 0;
        while generations < most {
            stepper.advance(1, limits)?;
            T::accumulate(&mut accumulator, &mut *stepper)?;
            generations += 1;
            // Spans of a power of two are the likeliest to show a cycle.
            let may_end = generations.is_power_of_two() && began.elapsed() > enough;
            if may_end || generations % GENERATIONS_PER_POLL == 0 && limits.check().is_err() {
                break;
            }
        }
        self.seconds_per_leaf = stepping_began.elapsed().as_secs_f64() / generations as f64 / leaves;
        let end = from.evolved(stepper.tree()?, from.generation() + generations);
        drop(stepper);
        let allowance = Allowance::new(Some(self.settings.memory()), &Limits::default(), None);
        let (accumulator, _claim) = accumulator.into_parts();
        let summary =
            self.recorder.summarise_accumulated(accumulator, first_population, from.tree().scale, &allowance)?;
        let share = if most / generations > SPANS_TO_BE_HOPELESS { 1.0 } else { SHARE_FOR_TRIES };
        self.credit += share * began.elapsed().as_secs_f64();
        self.time_spent += began.elapsed();
        Ok(Span { end, summary })
    }
}

#[test]
fn each_method_alone_agrees_with_the_sparse_engine() {
    use super::{Envelope, Populations};
    use crate::engine::Simulation;
    fn only<T: Recorder>(recorder: T, pattern: &Pattern, is_memo: bool) -> Chronicler<T> {
        let chronicler = Chronicler::new(recorder, pattern, &Settings::default()).unwrap();
        Chronicler { seconds_per_leaf: f64::INFINITY, memo: chronicler.memo.filter(|_| is_memo), ..chronicler }
    }
    let limits = &Limits::default();
    for rule in ["B3/S23", "B02a8/S012ae4", "345/2/4", "23/3/40", "WireWorld", "R2,C2,S6-9,B7-8", "R20,C2,S0-9,B900"] {
        let start = "2b2o$o2b2o$2o2bo$b3o$40bo!".parse::<Pattern>().unwrap().with_rule(rule.parse().unwrap());
        for is_memo in [false, true] {
            let mut populations = only(Populations::listed(), &start, is_memo);
            let mut envelopes = only(Envelope::default(), &start, is_memo);
            let mut sparse = Simulation::new(&start, &Settings::default().with_backend(Backend::Sparse)).unwrap();
            for most in [1u8, 3, 1, 16, 32] {
                let from = sparse.pattern().unwrap();
                let Span { end, summary: gains } = populations.span(&from, &most.into(), limits).unwrap();
                let mut later = Vec::new();
                for gain in gains.list {
                    sparse.advance(1u8, limits).unwrap();
                    later.push(sparse.pattern().unwrap());
                    assert_eq!(sparse.population().unwrap().to_i64(), from.population().to_i64().map(|it| it + gain));
                }
                assert_eq!(later.last(), Some(&end), "{rule}");
                let Span { end, summary } = envelopes.span(&from, &later.len().into(), limits).unwrap();
                later.retain(|state| state.generation() <= end.generation());
                let ever = later.iter().fold(Pattern::default(), |ever, state| ever.union(state).unwrap());
                assert!(ever.same_cells(&from.evolved(summary, BigUint::ZERO)), "{rule}");
            }
        }
    }
}
