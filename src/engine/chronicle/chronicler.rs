//! Cutting a run into spans, and choosing the method for each.
//!
//! The memo gets as long for a span as a stepper would take. While it wins, its spans double. Once it has lost, the
//! stepper works until it has earned the memo another try. Results never depend on the choice.

use super::memo::Memo;
use super::topic::Topic;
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

/// The kernel's longest span. A shorter one is hardly less work for the memo.
const FIRST_EXPONENT: u32 = 4;
/// A stepper's time for one leaf and one generation, until that has been measured.
const FIRST_SECONDS_PER_LEAF: f64 = 1e-7;
/// Loading a stepper and reading it take about as long as so many generations.
const GENERATIONS_PER_LOAD: f64 = 32.0;
/// The memo starts cold, so it may fall behind by this many seconds in all. That covers a gun.
const HEAD_START: f64 = 0.03;
/// The share of a stepper's time that the memo earns. It earns as much as the stepper has had if that would need so many
/// more spans that it can hardly finish.
const SHARE_FOR_TRIES: f64 = 0.2;
const SPANS_TO_BE_HOPELESS: u64 = 1 << 16;
/// A span may lead into chaos. It is shortened if it takes longer than this, and than all earlier ones several times over.
const LEAST_PATIENCE: Duration = Duration::from_millis(100);
const PATIENCE_PER_TIME_SPENT: u32 = 4;
/// A stepper's span takes at least this long, so that its caller's work on the account costs little.
const SHORTEST_STEPPING: Duration = Duration::from_millis(10);

/// Some generations of a run.
pub(crate) struct Span<A> {
    pub end: Pattern,
    pub account: A,
}

/// For patterns of one rule and grid.
pub(crate) struct Chronicler<T: Topic> {
    topic: T,
    /// `None` where HashLife cannot run.
    memo: Option<Memo<T>>,
    /// For the memo and the topic.
    claim: Claim,
    settings: Settings,
    /// The memo's next span is 2^this generations, if the caller allows that.
    exponent: u32,
    is_memo_winning: bool,
    /// The seconds that the memo may still waste.
    credit: f64,
    seconds_per_leaf: f64,
    /// On spans that were finished.
    time_spent: Duration,
}

impl<T: Topic> Chronicler<T> {
    pub fn new(topic: T, pattern: &Pattern, settings: &Settings) -> Result<Self> {
        let settings = settings.pooled();
        Ok(Self {
            topic,
            memo: Backend::HashLife.supports(pattern).then(|| Memo::new(pattern, &settings)).transpose()?,
            claim: settings.claim(),
            settings,
            exponent: FIRST_EXPONENT,
            is_memo_winning: true,
            credit: HEAD_START,
            seconds_per_leaf: FIRST_SECONDS_PER_LEAF,
            time_spent: Duration::ZERO,
        })
    }

    /// For a run that HashLife is known to be good at.
    pub fn trusting_the_memo(self) -> Self {
        Self { credit: f64::INFINITY, ..self }
    }

    pub fn topic(&self) -> &T {
        &self.topic
    }

    /// Runs a pattern for at least one generation, and for at most `most`.
    pub fn span(&mut self, from: &Pattern, most: &BigUint, limits: &Limits) -> Result<Span<T::Account>> {
        limits.check()?;
        if self.memo.is_none() {
            return self.step(from, most, 1.0, limits);
        }
        let leaves = to_float(&measure::occupied_leaves(from.tree(), from.tree().root)).max(1.0);
        if let Some(span) = self.race(from, most, self.seconds_per_leaf * leaves, limits)? {
            return Ok(span);
        }
        match self.step(from, most, leaves, limits) {
            Err(error) if matches!(error.kind(), ErrorKind::Memory | ErrorKind::TooLarge) => {
                Ok(self.race(from, most, f64::INFINITY, limits)?.ok_or(Stop::Memory)?)
            }
            outcome => outcome,
        }
    }

    /// Gives the memo its try against a stepper of this pace, if one is due. `None` if the stepper is to go on.
    fn race(
        &mut self,
        from: &Pattern,
        most: &BigUint,
        seconds_per_generation: f64,
        limits: &Limits,
    ) -> Result<Option<Span<T::Account>>> {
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
                    self.forget();
                    match exponent {
                        _ if !was_blank => {}
                        0 => return Ok(None),
                        _ => self.exponent = exponent - 1,
                    }
                }
                Err(Error::Stopped(Stop::Timeout)) => {
                    limits.check()?;
                    if patience >= allowed {
                        self.lose(exponent);
                        return Ok(None);
                    }
                    self.exponent = exponent - 2;
                }
                Err(error) => return Err(error),
            }
        }
    }

    /// The memo's next try is a longer one, since it gains on a stepper with the length of the span.
    fn lose(&mut self, exponent: u32) {
        /// What it has learned of chaos is of no use, so no more than this is kept.
        const MOST_BYTES_KEPT: u64 = 512 << 20;
        self.is_memo_winning = false;
        self.credit = 0.0;
        self.exponent = exponent + 1;
        if self.claim.bytes() > MOST_BYTES_KEPT.min(self.claim.most() / 4) {
            self.forget();
        }
    }

    fn forget(&mut self) {
        self.memo.iter_mut().for_each(Memo::forget);
        self.topic.forget();
        self.claim.set(0);
    }

    fn memoise(&mut self, from: &Pattern, exponent: u32, limits: &Limits) -> Result<Span<T::Account>> {
        let memo = self.memo.as_mut().expect("only a memo races");
        // The rest is room for the pattern at both ends, and for the account.
        let memory = self.claim.most() / 4 * 3;
        let outcome = memo.span(&mut self.topic, from, exponent, memory, limits);
        self.claim.set(memo.bytes() + self.topic.bytes());
        outcome.map(|(end, account)| Span { end, account })
    }

    /// For a pattern that occupies so many `leaves`.
    fn step(&mut self, from: &Pattern, most: &BigUint, leaves: f64, limits: &Limits) -> Result<Span<T::Account>> {
        /// Loading is then a small part of the work.
        const TIME_PER_LOAD: u32 = 16;
        /// In this many generations the clock is hardly seen.
        const GENERATIONS_PER_LOOK: u64 = 8;
        let began = Instant::now();
        let mut stepper = stepper(from.rule(), from.grid(), &self.settings)?;
        stepper.load(from)?;
        let enough = SHORTEST_STEPPING.max(TIME_PER_LOAD * began.elapsed());
        let (first_population, most) = (stepper.population(), most.to_u64().unwrap_or(u64::MAX));
        let mut notes = Capped::new(self.settings.claim());
        let stepping_began = Instant::now();
        let mut generations = 0;
        while generations < most {
            stepper.advance(1, limits)?;
            T::note(&mut notes, &mut *stepper)?;
            generations += 1;
            // Spans of a power of two are the likeliest to show a cycle.
            let may_end = generations.is_power_of_two() && began.elapsed() > enough;
            if may_end || generations % GENERATIONS_PER_LOOK == 0 && limits.check().is_err() {
                break;
            }
        }
        self.seconds_per_leaf = stepping_began.elapsed().as_secs_f64() / generations as f64 / leaves;
        let end = from.evolved(stepper.tree()?, from.generation() + generations);
        drop(stepper);
        let allowance = Allowance::new(Some(self.settings.memory()), &Limits::default(), None);
        let (notes, _claim) = notes.into_parts();
        let account = self.topic.account_of_notes(notes, first_population, from.tree().scale, &allowance)?;
        let share = if most / generations > SPANS_TO_BE_HOPELESS { 1.0 } else { SHARE_FOR_TRIES };
        self.credit += share * began.elapsed().as_secs_f64();
        self.time_spent += began.elapsed();
        Ok(Span { end, account })
    }
}

#[test]
fn each_method_alone_agrees_with_the_sparse_engine() {
    use super::{Envelope, Populations};
    use crate::engine::Simulation;
    fn only<T: Topic>(topic: T, pattern: &Pattern, is_memo: bool) -> Chronicler<T> {
        let chronicler = Chronicler::new(topic, pattern, &Settings::default()).unwrap();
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
                let Span { end, account: gains } = populations.span(&from, &most.into(), limits).unwrap();
                let mut later = Vec::new();
                for gain in gains.list {
                    sparse.advance(1u8, limits).unwrap();
                    later.push(sparse.pattern().unwrap());
                    assert_eq!(sparse.population().unwrap().to_i64(), from.population().to_i64().map(|it| it + gain));
                }
                assert_eq!(later.last(), Some(&end), "{rule}");
                let Span { end, account } = envelopes.span(&from, &later.len().into(), limits).unwrap();
                later.retain(|state| state.generation() <= end.generation());
                let ever = later.iter().fold(Pattern::default(), |ever, state| ever.union(state).unwrap());
                assert!(ever.same_cells(&from.evolved(account, BigUint::ZERO)), "{rule}");
            }
        }
    }
}
