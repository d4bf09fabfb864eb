//! What takes a look at every phase of a cycle: heat, volatility and the apgcode.

use super::apgcode::ApgcodeBuilder;
use super::cycle::Cycle;
use crate::collections::Map;
use crate::engine::{Settings, stepper};
use crate::error::{Result, Stop};
use crate::geometry::Point;
use crate::kernel::Scale;
use crate::limits::Limits;
use crate::pattern::Pattern;
use crate::platform::clock::Instant;
use std::time::Duration;

/// After this long, the pace so far tells whether the rest will fit the time that is left.
const TIME_TO_JUDGE_PACE: Duration = Duration::from_millis(200);

pub(super) struct PhaseSurvey {
    pub heat: f64,
    pub volatility: f64,
    pub apgcode: String,
}

/// One of the stepper's bitmaps through the period. It is not seen in generations in which it is empty.
struct History {
    words: Vec<WordHistory>,
    last_seen: u64,
    times_seen: u64,
}

#[derive(Clone, Copy)]
struct WordHistory {
    latest: u64,
    ever_alive: u64,
    /// In all the generations in which the bitmap was seen.
    always_alive: u64,
}

impl History {
    fn new(words: usize) -> Self {
        let unseen = WordHistory { latest: 0, ever_alive: 0, always_alive: u64::MAX };
        Self { words: vec![unseen; words], last_seen: 0, times_seen: 0 }
    }

    /// Returns twice how many of the cells were empty in the generation before, and once how many had another state.
    /// Over a period as many cells vanish as appear, so that adds up to all changes.
    fn record(&mut self, bitmap: &[u64], time: u64, scale: Scale) -> u64 {
        let was_empty = self.last_seen + 1 != time;
        let before = |y: usize| if was_empty { 0 } else { self.words[y].latest };
        let mut changes = 0;
        for y in 0..bitmap.len() >> scale.0 {
            let changed = scale.occupied(|y| bitmap[y], y) & scale.occupied(|y| bitmap[y] ^ before(y), y);
            changes += changed.count_ones() + (changed & !scale.occupied(before, y)).count_ones();
        }
        for (word, &cells) in self.words.iter_mut().zip(bitmap) {
            word.latest = cells;
            word.ever_alive |= cells;
            word.always_alive &= cells;
        }
        self.last_seen = time;
        self.times_seen += 1;
        changes.into()
    }

    /// Of the cells in which some of these bits are set.
    fn count(&self, scale: Scale, bits: fn(&WordHistory) -> u64) -> u64 {
        scale.population(|y| bits(&self.words[y]), self.words.len() as i64).into()
    }
}

/// Gives up early with a timeout if it would not finish within the limits.
pub(super) fn survey_phases(cycle: &Cycle, settings: &Settings, limits: &Limits) -> Result<PhaseSurvey> {
    let Cycle { first, period, .. } = cycle;
    /// Three bitmaps of a tile, and an entry in a map that may be half empty.
    const BYTES_PER_HISTORY: usize = 1300;
    let settings = settings.pooled();
    let mut claim = settings.claim();
    let mut stepper = stepper(first.rule(), first.grid(), &settings)?;
    stepper.load(&near_origin(first)?)?;
    let mut histories: Map<Point, History> = Map::default();
    let orientations = first.rule().symmetries();
    let mut apgcode = ApgcodeBuilder::new(first.rule(), &orientations);
    let scale = Scale::of(first.rule());
    let mut changes = 0u128;
    let began = Instant::now();
    // The first phase is seen twice, so that the changes into it are counted.
    for time in 0..=*period {
        claim.raise_to(histories.len().max(stepper.size()) * BYTES_PER_HISTORY)?;
        stepper.for_each_bitmap(&mut |key, bitmap| {
            let changed =
                histories.entry(key).or_insert_with(|| History::new(bitmap.len())).record(bitmap, time, scale);
            if time > 0 {
                changes += u128::from(changed);
            }
        })?;
        if let Some(bounds) = stepper.bounds() {
            apgcode.add_phase(bounds, || stepper.cells());
        }
        stepper.advance(1, limits)?;
        limits.check()?;
        let taken = began.elapsed();
        let seconds_to_come = taken.as_secs_f64() / (time + 1) as f64 * (period - time) as f64;
        if taken > TIME_TO_JUDGE_PACE && seconds_to_come > limits.time_left().as_secs_f64() {
            return Err(Stop::Timeout.into());
        }
    }
    let ever_alive = |history: &History| history.count(scale, |word| word.ever_alive);
    let changing = |history: &History| match history.times_seen > *period {
        true => history.count(scale, |word| word.ever_alive ^ word.always_alive),
        false => ever_alive(history),
    };
    Ok(PhaseSurvey {
        heat: changes as f64 / *period as f64,
        volatility: histories.values().map(changing).sum::<u64>() as f64
            / histories.values().map(ever_alive).sum::<u64>() as f64,
        apgcode: apgcode.finish(stepper.population(), *period, cycle.moves()),
    })
}

/// A stepper has 64-bit coordinates, and off a grid the place makes no difference.
fn near_origin(pattern: &Pattern) -> Result<Pattern> {
    Ok(if pattern.grid().is_none() { pattern.moved_to_origin()?.0 } else { pattern.clone() })
}
