//! Three ways to learn a pattern's future, sharing the time until one has the answer.

use super::ash::{Ash, Lull};
use super::cycle::{Cycle, CycleSearch};
use super::growth::{FIRST_SPAN, Law, record};
use super::settle::Settler;
use crate::engine::tiles::Field;
use crate::engine::{Backend, Settings, Simulation};
use crate::error::{Error, Result, Stop};
use crate::limits::{Limits, Progress, check_memory};
use crate::pattern::Pattern;
use num_bigint::BigUint;
use std::time::{Duration, Instant};

/// A wait for two clusters to meet that is longer than this is left to HashLife.
const LONG_WAIT: u64 = 1 << 14;

/// Generations and coordinates are 64-bit numbers while a pattern settles.
const LAST_MEETING: u64 = 1 << 60;

pub(super) enum Finding {
    Cycle(Cycle, Box<CycleSearch>),
    Ash(Ash, Vec<Lull>),
    Growth(Box<Growth>),
}

pub(super) struct Growth {
    pub law: Law,
    /// The populations from where the law starts to hold, which is `since` generations in.
    pub series: Vec<i64>,
    pub since: usize,
    pub checked_to: BigUint,
    /// The pattern at the end of the series.
    pub field: Field,
}

/// Which question is asked.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Question {
    WhatIsIt,
    WhatDoesItBecome,
}

/// The populations of every generation so far.
struct Recorder {
    field: Field,
    series: Vec<i64>,
    span: usize,
    /// How long checking a law may take. It doubles with the span.
    allowance: Duration,
}

pub(super) struct Race<'a> {
    pattern: &'a Pattern,
    question: Question,
    settings: Settings,
    cycles: Option<Box<CycleSearch>>,
    settler: Option<Settler>,
    lulls: Vec<Lull>,
    recorder: Option<Recorder>,
    /// The furthest generation that any of them has looked at.
    pub checked_to: BigUint,
}

impl<'a> Race<'a> {
    pub fn new(pattern: &'a Pattern, question: Question, settings: &Settings) -> Result<Self> {
        let settings = settings.clone().with_memory(settings.memory() / 4);
        let cycles =
            (question == Question::WhatIsIt).then(|| CycleSearch::new(pattern, &settings).map(Box::new)).transpose()?;
        let mut race = Self {
            pattern,
            question,
            settings,
            cycles,
            settler: None,
            lulls: Vec::new(),
            recorder: None,
            checked_to: pattern.generation().clone(),
        };
        match race.start_fields() {
            Err(error) if question == Question::WhatDoesItBecome => Err(error),
            _ => Ok(race),
        }
    }

    fn start_fields(&mut self) -> Result<()> {
        let (pattern, settings) = (self.pattern, &self.settings);
        if pattern.grid().is_some() || pattern.rule().alternates() {
            let reason =
                "a census needs the unbounded plane and a background that does not flash; identify gives the period";
            return Err(Error::Unsupported(reason.into()));
        }
        let mut settler = Settler::new(pattern.rule(), settings)?;
        let mut field = Field::new(pattern.rule(), None, settings.simd, settings.memory())?;
        settler.field.load(pattern).and_then(|()| field.load(pattern))?;
        self.settler = Some(settler);
        self.recorder =
            Some(Recorder { field, series: Vec::new(), span: FIRST_SPAN, allowance: Duration::from_secs(2) });
        Ok(())
    }

    pub fn run(&mut self, limits: &Limits) -> Result<Finding> {
        // Growth can never be proved, and takes thousands of generations to show, so it gets less.
        const SHARES: [u32; 3] = [4, 2, 1];
        let (quiet, began) = (limits.without_progress(), Instant::now());
        let (mut spent, mut reported) = ([Duration::ZERO; 3], began);
        loop {
            limits.check()?;
            let running = [self.cycles.is_some(), self.settler.is_some(), self.recorder.is_some()];
            let runner =
                (0..3).filter(|&at| running[at]).min_by_key(|&at| spent[at] / SHARES[at]).ok_or(Stop::Memory)?;
            let turn = Instant::now();
            match [Self::seek_cycle, Self::seek_ash, Self::seek_growth][runner](self, &quiet) {
                Ok(Some(finding)) => return Ok(finding),
                Ok(None) => spent[runner] += turn.elapsed(),
                // Only the settler can give a census, and without it no growth is left to find.
                Err(error)
                    if self.question == Question::WhatDoesItBecome
                        && runner == 1
                        && matches!(error, Error::TooLarge(_)) =>
                {
                    return Err(error);
                }
                Err(Error::Stopped(Stop::Memory) | Error::TooLarge(_)) => {}
                Err(error) => return Err(error),
            }
            if let Some(observer) = limits.observer().filter(|_| turn > reported + Duration::from_millis(100)) {
                let taken = began.elapsed();
                observer(Progress {
                    reached: self.checked_to.clone(),
                    share: taken.div_duration_f64(taken.saturating_add(limits.time_left())),
                });
                reported = turn;
            }
        }
    }

    fn note(&mut self, generation: BigUint) {
        self.checked_to = generation.max(std::mem::take(&mut self.checked_to));
    }

    // Each takes its state out, and puts it back only if it is to go on.

    fn seek_cycle(&mut self, limits: &Limits) -> Result<Option<Finding>> {
        let mut search = self.cycles.take().ok_or(Stop::Memory)?;
        self.note(search.generation().clone());
        if let Some(cycle) = search.step(limits)? {
            return Ok(Some(Finding::Cycle(cycle, search)));
        }
        self.cycles = Some(search);
        Ok(None)
    }

    fn seek_ash(&mut self, limits: &Limits) -> Result<Option<Finding>> {
        let mut settler = self.settler.take().ok_or(Stop::Memory)?;
        if settler.quiet_until > LAST_MEETING {
            return Err(Error::TooLarge(
                "its parts may meet after more than 2^60 generations, which is beyond a census".into(),
            ));
        } else if settler.quiet_until > settler.generation + LONG_WAIT {
            self.lulls.push(Lull { ash: settler.ash.clone(), until: settler.quiet_until });
            let mut simulation = Simulation::new(self.pattern, &self.settings.clone().with_backend(Backend::HashLife))?;
            simulation.advance(settler.quiet_until, limits)?;
            settler.field.load(&simulation.pattern()?)?;
            settler.restart(settler.quiet_until);
        }
        let has_settled = settler.step(limits)?;
        self.note(self.pattern.generation() + settler.generation);
        if !has_settled {
            self.settler = Some(settler);
        } else if self.question == Question::WhatDoesItBecome || settler.ash.flies_apart() {
            return Ok(Some(Finding::Ash(settler.ash, std::mem::take(&mut self.lulls))));
        } else {
            // The whole repeats, and the search for its cycle can have all the time.
            self.recorder = None;
        }
        Ok(None)
    }

    fn seek_growth(&mut self, limits: &Limits) -> Result<Option<Finding>> {
        let mut recorder = self.recorder.take().ok_or(Stop::Memory)?;
        let Recorder { field, series, span, allowance } = &mut recorder;
        check_memory(2 * size_of_val(&**series), self.settings.memory())?;
        record(field, series, 8)?;
        if series.len() == 4 * *span {
            let degrees = 1..=if self.question == Question::WhatIsIt { 1 } else { 2 };
            if let Some(law) = degrees.into_iter().find_map(|degree| Law::fit(&series[*span..], degree)) {
                let since = (0..*span).rfind(|&at| !law.holds_at(&series[at..])).map_or(0, |last| last + 1);
                let now = self.pattern.evolved(field.tree()?, self.pattern.generation() + series.len());
                let confirmed = law.confirm(
                    &series[since..],
                    &now,
                    series.len() - since,
                    &self.settings,
                    &limits.clone().with_timeout(*allowance),
                );
                match confirmed {
                    Ok(Some(checked_to)) => {
                        let series = series.split_off(since);
                        return Ok(Some(Finding::Growth(Box::new(Growth {
                            law,
                            series,
                            since,
                            checked_to,
                            field: recorder.field,
                        }))));
                    }
                    Ok(None) | Err(Error::Stopped(_)) => limits.check()?,
                    Err(error) => return Err(error),
                }
            }
            (*span, *allowance) = (2 * *span, 2 * *allowance);
        }
        self.recorder = Some(recorder);
        Ok(None)
    }
}
