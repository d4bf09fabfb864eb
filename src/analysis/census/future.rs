//! Finds a pattern's long-term behaviour by time-slicing three searches (for a cycle, for settling and for growth)
//! until one has the answer.

use super::ash::{Ash, QuietSpan};
use super::settle::Settler;
use crate::analysis::growth::search::{Growth, GrowthSearch};
use crate::analysis::objects::inventory::check_separable;
use crate::analysis::period::cycle::{Cycle, CycleSearch};
use crate::analysis::period::parts::cycle_of_parts;
use crate::engine::{Backend, Settings, Simulation};
use crate::error::{Error, ErrorKind, Result, Stop, unless_cut_short};
use crate::limits::{Limits, TimeBar};
use crate::pattern::Pattern;
use crate::platform::clock::Instant;
use num_bigint::BigUint;
use std::time::Duration;

/// A wait for two clusters to meet that is longer than this is left to HashLife.
const LONG_WAIT: u64 = 1 << 14;
/// The latest collision that is waited for, since the settler's generations and coordinates are 64-bit numbers.
const LAST_MEETING: u64 = 1 << 60;

/// Once periods up to this are ruled out, the pattern may be many oscillators side by side, whose common period no search
/// would reach.
const LONG_PERIOD: u64 = 1 << 14;

/// The long-term behaviour that a search found.
pub(crate) enum Future {
    /// The whole pattern repeats. The search is returned too, since it can find the cycle's mod.
    Repeats(Cycle, Box<CycleSearch>),
    /// The pattern settles into this ash. The spans are the long waits that HashLife skipped on the way.
    Settles(Ash, Vec<QuietSpan>),
    Grows(Box<Growth>),
}

/// The caller's purpose, which decides which searches run and what counts as an answer.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Question {
    /// Classify the pattern as one object. Ash is an answer only if it never repeats as a whole.
    Identify,
    /// List the objects that the pattern leaves. Only the settler finds those, so no cycle is sought.
    Census,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Method {
    Cycle,
    Settling,
    Growth,
}

impl Method {
    /// Returns the method's share of the time. A cycle is the commonest answer, so it gets the most. Growth can never
    /// be proved and takes thousands of generations to show, so it gets the least. The two swap shares while the
    /// population keeps growing.
    fn weight(self, keeps_growing: bool) -> u32 {
        match (self, keeps_growing) {
            (Self::Cycle, false) | (Self::Growth, true) => 4,
            (Self::Settling, _) => 2,
            (Self::Growth, false) | (Self::Cycle, true) => 1,
        }
    }
}

/// The scheduler of the three searches. A search's field is `None` if it does not apply, or has dropped out.
pub(crate) struct FutureSearch<'a> {
    pattern: &'a Pattern,
    question: Question,
    /// The settings, with one pool of memory that the searches share.
    settings: Settings,
    cycle_search: Option<Box<CycleSearch>>,
    settler: Option<Settler>,
    growth_search: Option<GrowthSearch>,
    quiet_spans: Vec<QuietSpan>,
    checked_to: BigUint,
    /// The pattern has no period up to this one.
    pub longest_ruled_out: u64,
    /// Whether the common period of the pattern's parts has been tried as its period.
    has_tried_parts: bool,
}

impl<'a> FutureSearch<'a> {
    pub fn new(pattern: &'a Pattern, question: Question, settings: &Settings) -> Result<Self> {
        let mut search = Self {
            pattern,
            question,
            settings: settings.pooled(),
            cycle_search: None,
            settler: None,
            growth_search: None,
            quiet_spans: Vec::new(),
            checked_to: pattern.generation().clone(),
            longest_ruled_out: 0,
            has_tried_parts: false,
        };
        match question {
            Question::Census => {
                check_separable(pattern, "a census")?;
                match search.start_settling() {
                    // Growth can show in a pattern of any size, if its tree is small.
                    Err(error) if error.kind() == ErrorKind::Memory && pattern.is_mostly_repeats() => {}
                    started => started?,
                }
            }
            Question::Identify => {
                search.cycle_search = Some(Box::new(CycleSearch::new(pattern, &search.settings)?));
                // A cycle can be found where nothing can settle.
                let _ = check_separable(pattern, "settling").and_then(|()| search.start_settling());
            }
        }
        // Nothing on the plane grows faster than an area does, and nothing on a finite grid grows for ever.
        if pattern.grid().is_none_or(|grid| grid.rect().is_none()) {
            search.growth_search = Some(GrowthSearch::new(pattern, 1..=2, &search.settings)?);
        }
        Ok(search)
    }

    fn start_settling(&mut self) -> Result<()> {
        let mut settler = Settler::new(self.pattern.rule(), &self.settings)?;
        settler.load(self.pattern)?;
        self.settler = Some(settler);
        self.quiet_spans.clear();
        Ok(())
    }

    /// Returns the furthest generation that the search for a cycle or the settler has reached.
    pub fn checked_to(&self) -> &BigUint {
        &self.checked_to
    }

    /// Returns the settler's current pattern, if the settler is still running.
    pub fn latest_state(&self) -> Result<Option<Pattern>> {
        self.settler.as_ref().map(|settler| settler.pattern(self.pattern)).transpose()
    }

    /// Runs the searches until one has the answer. Fails at a limit, or when every search has run out of memory.
    pub fn run(&mut self, limits: &Limits) -> Result<Future> {
        self.run_reserving(Duration::ZERO, limits)
    }

    /// Runs the searches like [`run`](Self::run), but fails with a timeout once less than `time` remains, which leaves
    /// that time to the caller.
    pub fn run_reserving(&mut self, time: Duration, limits: &Limits) -> Result<Future> {
        let unobserved = limits.without_progress();
        let mut bar = TimeBar::start(limits);
        // The time that each method has used, divided by its weight.
        let mut time_spent = [Duration::ZERO; 3];
        loop {
            limits.check()?;
            if limits.time_left() < time {
                return Err(Stop::Timeout.into());
            }
            let running = [
                self.cycle_search.as_ref().map(|_| Method::Cycle),
                self.settler.as_ref().map(|_| Method::Settling),
                self.growth_search.as_ref().map(|_| Method::Growth),
            ];
            let most_behind = running.into_iter().flatten().min_by_key(|&method| time_spent[method as usize]);
            let method = most_behind.ok_or(Stop::Memory)?;
            let turn_began = Instant::now();
            if let Some(future) = self.take_turn(method, &unobserved)? {
                return Ok(future);
            }
            let keeps_growing = self.growth_search.as_ref().is_some_and(GrowthSearch::keeps_growing);
            time_spent[method as usize] += turn_began.elapsed() / method.weight(keeps_growing);
            bar.report(&self.checked_to);
        }
    }

    /// Runs one step of a method, and returns the answer if it found one. A method that finds the pattern too large
    /// drops out, and leaves the time to the others.
    fn take_turn(&mut self, method: Method, limits: &Limits) -> Result<Option<Future>> {
        let outcome = match method {
            Method::Cycle => self.seek_cycle(limits),
            Method::Settling => self.seek_ash(limits),
            Method::Growth => self.seek_growth(limits),
        };
        // In a census, `TooLarge` from the settler means a meeting past `LAST_MEETING`. The pattern is then periodic
        // clusters for all the time that could be searched, so no growth is left to find.
        let is_indispensable = self.question == Question::Census && method == Method::Settling;
        match outcome.as_ref().map_err(Error::kind) {
            Err(ErrorKind::TooLarge) if is_indispensable => outcome,
            // With no sign of growth, the memory that its search holds is better spent on the settler.
            Err(ErrorKind::Memory)
                if is_indispensable && self.growth_search.as_ref().is_some_and(|search| !search.has_doubled()) =>
            {
                self.growth_search = None;
                self.start_settling().map(|()| None)
            }
            Err(ErrorKind::TooLarge | ErrorKind::Memory) => Ok(None),
            _ => outcome,
        }
    }

    fn note_reached(&mut self, generation: BigUint) {
        if generation > self.checked_to {
            self.checked_to = generation;
        }
    }

    // Each `seek_` function takes its search out of `self`, and puts it back only if the search is to continue.

    fn seek_cycle(&mut self, limits: &Limits) -> Result<Option<Future>> {
        let mut search = self.cycle_search.take().expect("it is running");
        self.note_reached(search.generation().clone());
        let found = search.step(limits);
        self.longest_ruled_out = search.longest_ruled_out;
        if let Some(cycle) = found? {
            return Ok(Some(Future::Repeats(cycle, search)));
        }
        if self.longest_ruled_out > LONG_PERIOD && !std::mem::replace(&mut self.has_tried_parts, true) {
            let of_parts = cycle_of_parts(self.pattern, search.state()?, &self.settings, limits);
            if let Some(cycle) = unless_cut_short(of_parts)?.flatten() {
                return Ok(Some(Future::Repeats(cycle, search)));
            }
        }
        self.cycle_search = Some(search);
        Ok(None)
    }

    fn seek_ash(&mut self, limits: &Limits) -> Result<Option<Future>> {
        let mut settler = self.settler.take().expect("it is running");
        if settler.quiet_until() > settler.generation() + LONG_WAIT {
            self.skip_quiet_span(&mut settler, limits)?;
        }
        let has_settled = settler.step(limits)?;
        self.note_reached(self.pattern.generation() + settler.generation());
        if !has_settled {
            self.settler = Some(settler);
            return Ok(None);
        }
        if self.question == Question::Census || settler.ash().flies_apart() {
            return Ok(Some(Future::Settles(settler.ash().clone(), std::mem::take(&mut self.quiet_spans))));
        }
        // The whole repeats, so the search for its cycle can have all the time.
        self.growth_search = None;
        Ok(None)
    }

    fn seek_growth(&mut self, limits: &Limits) -> Result<Option<Future>> {
        let mut search = self.growth_search.take().expect("it is running");
        if let Some(growth) = search.step(limits)? {
            return Ok(Some(Future::Grows(Box::new(growth))));
        }
        self.growth_search = Some(search).filter(|search| !search.is_exhausted());
        Ok(None)
    }

    /// Uses HashLife to advance the settler to just before its clusters may collide.
    fn skip_quiet_span(&mut self, settler: &mut Settler, limits: &Limits) -> Result<()> {
        let until = settler.quiet_until();
        if until > LAST_MEETING {
            let reason = "its parts may meet after more than 2^60 generations, which is beyond a census";
            return Err(Error::TooLarge(reason.into()));
        }
        self.quiet_spans.push(QuietSpan { ash: settler.ash().clone(), until });
        let settings = self.settings.clone().with_backend(Backend::for_long_steps(self.pattern));
        let mut simulation = Simulation::new(self.pattern, &settings)?;
        simulation.advance(until, limits)?;
        settler.skip_to(&simulation.pattern()?, until)
    }
}
