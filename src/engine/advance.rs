//! Advancing patterns in one call: one of them, or many on all cores.

use super::settings::Settings;
use super::short::head_start;
use super::simulation::Simulation;
use crate::error::{Result, Stop, early_stop};
use crate::limits::{Limits, PROGRESS_INTERVAL, check_generation};
use crate::pattern::Pattern;
use crate::platform::clock::Instant;
use crate::platform::threads::on_each;
use num_bigint::BigUint;
use num_traits::Zero;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

/// The result of advancing a pattern, which may have stopped early.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Advanced {
    /// The pattern at the last generation that was completed.
    pub pattern: Pattern,
    /// The reason for stopping before the requested generation, or `None` if it was reached.
    pub stop: Option<Stop>,
}

impl Pattern {
    /// The pattern some generations later, with default settings and no limits.
    ///
    /// ```
    /// let glider: life::Pattern = "bo$2bo$3o!".parse()?;
    /// assert!(glider.advanced(4u32)?.same_cells(&glider.shifted(1, 1)?));
    /// # Ok::<(), life::Error>(())
    /// ```
    pub fn advanced(&self, generations: impl Into<BigUint>) -> Result<Self> {
        self.advanced_within(&generations.into(), &Settings::default(), &Limits::default())
    }

    /// Advances the pattern by some generations, with the given settings and limits. An early stop is not an error: it
    /// is reported in [`Advanced::stop`].
    ///
    /// On the backend [`Auto`](super::Backend::Auto), a short run of a small pattern starts no [`Simulation`] and takes
    /// microseconds. Each thread keeps a few megabytes of caches for such runs.
    pub fn advanced_with(
        &self,
        generations: impl Into<BigUint>,
        settings: &Settings,
        limits: &Limits,
    ) -> Result<Advanced> {
        self.advance(&generations.into(), settings, limits, early_stop)
    }

    /// Returns the pattern some generations later. An early stop is an error, which saves copying the pattern reached.
    pub(crate) fn advanced_within(&self, generations: &BigUint, settings: &Settings, limits: &Limits) -> Result<Self> {
        Ok(self.advance(generations, settings, limits, |outcome| outcome.map(|()| None))?.pattern)
    }

    /// Advances the pattern, first as a short run and then with a [`Simulation`]. `classify_stop` decides whether an
    /// early stop is an error or part of the result.
    fn advance(
        &self,
        generations: &BigUint,
        settings: &Settings,
        limits: &Limits,
        classify_stop: fn(Result<()>) -> Result<Option<Stop>>,
    ) -> Result<Advanced> {
        if generations.is_zero() {
            return Ok(Advanced { pattern: self.clone(), stop: None });
        } else if let Err(stop) = limits.check() {
            return Ok(Advanced { pattern: self.clone(), stop: classify_stop(Err(stop.into()))? });
        }
        let (start, left) = match head_start(self, generations, settings)? {
            Some((pattern, 0)) => {
                check_generation(pattern.generation())?;
                return Ok(Advanced { pattern, stop: None });
            }
            Some((pattern, left)) => (pattern, left.into()),
            None => (self.clone(), generations.clone()),
        };
        let mut simulation = Simulation::new(&start, settings)?;
        let stop = classify_stop(simulation.advance(left, limits))?;
        Ok(Advanced { pattern: simulation.pattern()?, stop })
    }
}

/// Advances each pattern, several at once, and returns them in their order. The threads and the memory of the
/// settings are for all of them together. After an early stop, those that were not begun come back as they are,
/// but an iterator of unknown length is not read further. The results count as memory.
/// Progress counts the patterns.
///
/// ```
/// use life::{Limits, Pattern, Settings, advance_all};
///
/// let rows = (1..=4).map(|length| Pattern::from_cells((0..length).map(|x| (x, 0))).unwrap());
/// let later = advance_all(rows, 100u8, &Settings::default(), &Limits::default())?;
/// let populations: Vec<String> = later.iter().map(|row| row.pattern.population().to_string()).collect();
/// assert_eq!(populations, ["0", "0", "3", "6"]);
/// # Ok::<(), life::Error>(())
/// ```
pub fn advance_all(
    patterns: impl IntoIterator<Item = Pattern, IntoIter: Send>,
    generations: impl Into<BigUint>,
    settings: &Settings,
    limits: &Limits,
) -> Result<Vec<Advanced>> {
    /// The chunk size doubles after a chunk that took less than this, since such a chunk is hardly worth the lock.
    const QUICK_CHUNK: Duration = Duration::from_micros(100);
    /// The largest chunk: small enough that all threads finish at about the same time.
    const MAX_CHUNK_SIZE: usize = 64;
    /// The memory of a result beside its cells: its two copies in lists here, and the object that a front end makes.
    const BYTES_PER_RESULT: u64 = 4 * size_of::<Advanced>() as u64;
    let shared = settings.pooled();
    let patterns = patterns.into_iter();
    let total = patterns.size_hint().1;
    let threads = shared.threads().min(total.unwrap_or(usize::MAX)).max(1);
    // Set on the first error, so that the other threads stop.
    let has_failed = Arc::new(AtomicBool::new(false));
    let waiting = Mutex::new(patterns.fuse().enumerate());
    let generations = generations.into();
    let each_settings = shared.clone().with_threads(shared.threads() / threads);
    let each_limits = limits.without_progress().abandoned_by(has_failed.clone());
    // The results take from the pool until it is empty. From then on `is_full` is set, and no pattern is advanced.
    let (results_claim, is_full) = (Mutex::new(shared.claim()), AtomicBool::new(false));
    let claim_for = |results: &[Advanced]| {
        let bytes: u64 = results.iter().map(|result| result.pattern.bytes() + BYTES_PER_RESULT).sum();
        let mut claim = results_claim.lock().unwrap_or_else(PoisonError::into_inner);
        let total = claim.bytes() + bytes;
        is_full.fetch_or(claim.raise_to(total as usize).is_err(), Relaxed);
    };
    let advance = |(number, pattern): (usize, Pattern)| {
        if is_full.load(Relaxed) {
            return Ok(Advanced { pattern, stop: Some(Stop::Memory) });
        }
        pattern.advance(&generations, &each_settings, &each_limits, early_stop).map_err(|error| {
            has_failed.store(true, Relaxed);
            error.about(format_args!("the pattern at index {number}"))
        })
    };
    let (finished, last_report) = (AtomicUsize::new(0), Mutex::new(Instant::now()));
    let count_finished = |more: usize| {
        let finished = finished.fetch_add(more, Relaxed) + more;
        if let Some(mut last_report) = last_report.try_lock().ok().filter(|last| last.elapsed() > PROGRESS_INTERVAL) {
            limits.report(finished.into(), total.map_or(0.0, |total| finished as f64 / total as f64));
            *last_report = Instant::now();
        }
    };
    // Each thread takes chunks until none are left, and returns their results with the index of their first pattern.
    let work = |_| {
        let (mut done, mut chunk, mut size) = (Vec::new(), Vec::new(), 1);
        while !has_failed.load(Relaxed) {
            chunk.extend(waiting.lock().unwrap_or_else(PoisonError::into_inner).by_ref().take(size));
            let Some(&(first, _)) = chunk.first() else { break };
            let (began, taken) = (Instant::now(), chunk.len());
            let is_last = total.is_none() && (is_full.load(Relaxed) || limits.check().is_err());
            let results = chunk.drain(..).map(advance).collect::<Result<Vec<_>>>();
            claim_for(results.as_deref().unwrap_or_default());
            done.push((first, results));
            if is_last {
                break;
            }
            size = if began.elapsed() < QUICK_CHUNK { MAX_CHUNK_SIZE.min(2 * size) } else { size.div_ceil(2) };
            count_finished(taken);
        }
        done
    };
    let mut chunks: Vec<_> = on_each(threads, work).into_iter().flatten().collect();
    chunks.sort_unstable_by_key(|&(first, _)| first);
    let mut all = Vec::with_capacity(chunks.iter().flat_map(|(_, chunk)| chunk).map(Vec::len).sum());
    for (_, chunk) in chunks {
        all.extend(chunk?);
    }
    Ok(all)
}
