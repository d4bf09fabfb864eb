//! Steps through every phase of a cycle once, to measure its heat, rotor, sizes and apgcode.

use crate::analysis::objects::apgcode::ApgcodeBuilder;
use crate::analysis::period::cycle::Cycle;
use crate::analysis::period::pace::Pace;
use crate::collections::Map;
use crate::engine::{Settings, Stepper, stepper};
use crate::error::Result;
use crate::geometry::{Area, Point, Rect};
use crate::kernel::Scale;
use crate::limits::Limits;
use crate::memory::Capped;
use crate::pattern::Pattern;
use std::ops::RangeInclusive;

/// The figures that one pass through a cycle's phases gives.
pub(crate) struct PhaseSurvey {
    /// The mean number of cells that change in a generation.
    pub heat: f64,
    /// The number of cells that are alive in at least one phase.
    pub ever_alive: u64,
    /// The number of cells that change during the period.
    pub rotor: u64,
    pub populations: RangeInclusive<u64>,
    /// The box of all phases. For a ship it is the widest phase by the tallest, from the corner of the first.
    pub bounding_box: Option<Rect>,
    pub apgcode: String,
}

/// What one of the stepper's bitmaps has held so far in the period. The stepper does not report a bitmap in generations
/// in which it is empty, so those are inferred from `last_seen` and `times_seen`.
struct History {
    words: Vec<WordHistory>,
    last_seen: u64,
    times_seen: u64,
}

/// What one 64-bit row of a bitmap has held so far.
#[derive(Clone, Copy)]
struct WordHistory {
    latest: u64,
    ever_alive: u64,
    /// The bits that were set in every generation in which the bitmap was reported.
    always_alive: u64,
}

impl History {
    fn new(words: usize) -> Self {
        let unseen = WordHistory { latest: 0, ever_alive: 0, always_alive: u64::MAX };
        Self { words: vec![unseen; words], last_seen: 0, times_seen: 0 }
    }

    /// Records the bitmap's contents at `time`, and returns its contribution to the count of changed cells.
    ///
    /// A cell that was born counts twice, and one that went from one live state to another counts once. Deaths are not
    /// counted: over a period there are as many as births, so the total is still the number of all changes.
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

    /// Counts the cells that have at least one bit set in the words that `bits` selects.
    fn count(&self, scale: Scale, bits: fn(&WordHistory) -> u64) -> u64 {
        scale.population(|y| bits(&self.words[y]), self.words.len() as i64).into()
    }
}

/// Measures all phases of a cycle. Fails early with a timeout if it would not finish within the limits.
pub(crate) fn survey_phases(cycle: &Cycle, settings: &Settings, limits: &Limits) -> Result<PhaseSurvey> {
    let Cycle { first, period, .. } = cycle;

    let settings = settings.pooled();
    let mut stepper = stepper_at(first, first, &settings)?;
    let mut histories = Capped::<Map<Point, History>>::new(settings.claim());
    let orientations = first.rule().symmetries();
    let mut apgcode = ApgcodeBuilder::new(first.rule(), &orientations);
    let scale = Scale::of(first.rule());
    let mut changes = 0u128;
    let (mut least_population, mut most_population) = (u64::MAX, 0);
    let first_area = stepper.bounds().unwrap_or(Area::EMPTY);
    let mut area = first_area;
    let mut pace = Pace::new(period + 1);
    // The first phase is seen twice, so that the changes into it are counted.
    for time in 0..=*period {
        stepper.for_each_bitmap(&mut |key, bitmap| {
            if !histories.contains_key(&key) {
                histories.claim_for_item(bitmap.len() * size_of::<WordHistory>())?;
            }
            let history = histories.with_room(1)?.entry(key).or_insert_with(|| History::new(bitmap.len()));
            let changed = history.record(bitmap, time, scale);
            if time > 0 {
                changes += u128::from(changed);
            }
            Ok(())
        })?;
        if let Some(bounds) = stepper.bounds() {
            apgcode.add_phase(bounds, || stepper.cells());
            area = area.union(if cycle.moves() { Area::sized(first_area.start, bounds.size()) } else { bounds });
        }
        let population = stepper.population();
        least_population = least_population.min(population);
        most_population = most_population.max(population);
        stepper.advance(1, limits)?;
        pace.step(limits)?;
    }
    let ever_alive = |history: &History| history.count(scale, |word| word.ever_alive);
    let changing = |history: &History| match history.times_seen > *period {
        true => history.count(scale, |word| word.ever_alive ^ word.always_alive),
        false => ever_alive(history),
    };
    Ok(PhaseSurvey {
        heat: changes as f64 / *period as f64,
        ever_alive: histories.values().map(ever_alive).sum(),
        rotor: histories.values().map(changing).sum(),
        populations: least_population..=most_population,
        bounding_box: area.seen_from(first_area.start).to_rect().map(|bounds| bounds.moved(&first.corner())),
        apgcode: apgcode.finish(stepper.population(), *period, cycle.moves()),
    })
}

/// Returns a stepper loaded with `phase`. A stepper has 64-bit coordinates, so on the unbounded plane the cells are
/// placed relative to the corner of `first`, the cycle's first phase.
pub(crate) fn stepper_at(phase: &Pattern, first: &Pattern, settings: &Settings) -> Result<Box<dyn Stepper>> {
    let origin = if first.grid().is_none() { first.origin() } else { Default::default() };
    let mut stepper = stepper(first.rule(), first.grid(), settings)?;
    stepper.load(&phase.seen_from(&origin)?)?;
    Ok(stepper)
}
