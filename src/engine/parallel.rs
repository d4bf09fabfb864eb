//! Runs many independent jobs of any size on all cores, within one limit on memory.

use super::settings::Settings;
use crate::error::Result;
use crate::limits::{Limits, PROGRESS_INTERVAL};
use crate::platform::clock::Instant;
use crate::platform::threads::on_each;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

/// The chunk size doubles after a chunk that took less than this, since such a chunk is hardly worth the lock.
const QUICK_CHUNK: Duration = Duration::from_micros(100);
/// The largest chunk: small enough that all threads finish at about the same time.
const MAX_CHUNK_SIZE: usize = 64;
/// The copies of a result that exist at the end: two in lists here, and a front end's object of about twice the size.
const COPIES_OF_RESULT: usize = 4;

/// Runs a job on each item, and returns the results in the order of the items. Progress counts the items.
///
/// Each thread gets a job of its own from `make_job`, so that threads share no reference counts.
/// A job gets an item's index, the item, its own settings and limits, and whether the results so far have filled the
/// memory. `heap_bytes` measures the memory that a result owns. After an error no more items are begun. After an early
/// stop, an iterator of unknown length is not read further.
pub(crate) fn map_on_all_cores<Item, T: Send, Job: Fn(usize, Item, &Settings, &Limits, bool) -> Result<T>>(
    items: impl Iterator<Item = Item> + Send,
    make_job: impl Fn() -> Job + Sync,
    heap_bytes: impl Fn(&T) -> u64 + Sync,
    settings: &Settings,
    limits: &Limits,
) -> Result<Vec<T>> {
    let shared = settings.pooled();
    let total = items.size_hint().1;
    let threads = shared.threads().min(total.unwrap_or(usize::MAX)).max(1);
    let waiting = Mutex::new(items.fuse().enumerate());
    // The first error sets this flag, which cancels the other threads' jobs.
    let has_failed = Arc::new(AtomicBool::new(false));
    let first_error = Mutex::new(None);
    let each_settings = shared.clone().with_threads(shared.threads() / threads);
    let (results_claim, is_full) = (Mutex::new(shared.claim()), AtomicBool::new(false));
    let claim_for = |results: &[T]| {
        let bytes = results.iter().map(&heap_bytes).sum::<u64>() + (COPIES_OF_RESULT * size_of_val(results)) as u64;
        let mut claim = results_claim.lock().unwrap_or_else(PoisonError::into_inner);
        let total = claim.bytes() + bytes;
        if claim.raise_to(total as usize).is_err() {
            is_full.store(true, Relaxed);
        }
    };
    let (finished, last_report) = (AtomicUsize::new(0), Mutex::new(Instant::now()));
    let count_finished = |more: usize| {
        let finished = finished.fetch_add(more, Relaxed) + more;
        if let Some(mut last_report) = last_report.try_lock().ok().filter(|last| last.elapsed() > PROGRESS_INTERVAL) {
            limits.report(finished.into(), total.map_or(0.0, |total| finished as f64 / total as f64));
            *last_report = Instant::now();
        }
    };
    // Each thread takes chunks until none are left, and returns their results with the index of their first item.
    let work = |_| {
        let (job, each_limits) = (make_job(), limits.without_progress().abandoned_by(has_failed.clone()));
        let (mut done, mut chunk, mut size) = (Vec::new(), Vec::new(), 1);
        while !has_failed.load(Relaxed) {
            chunk.extend(waiting.lock().unwrap_or_else(PoisonError::into_inner).by_ref().take(size));
            let Some(&(first, _)) = chunk.first() else { break };
            let (began, taken) = (Instant::now(), chunk.len());
            let is_last = total.is_none() && (is_full.load(Relaxed) || limits.check().is_err());
            let run = |(index, item)| job(index, item, &each_settings, &each_limits, is_full.load(Relaxed));
            match chunk.drain(..).map(run).collect::<Result<Vec<_>>>() {
                Ok(results) => {
                    claim_for(&results);
                    done.push((first, results));
                }
                Err(error) => {
                    first_error.lock().unwrap_or_else(PoisonError::into_inner).get_or_insert(error);
                    has_failed.store(true, Relaxed);
                }
            }
            if is_last {
                break;
            }
            size = if began.elapsed() < QUICK_CHUNK { MAX_CHUNK_SIZE.min(2 * size) } else { size.div_ceil(2) };
            count_finished(taken);
        }
        done
    };
    let mut chunks: Vec<_> = on_each(threads, work).into_iter().flatten().collect();
    if let Some(error) = first_error.into_inner().unwrap_or_else(PoisonError::into_inner) {
        return Err(error);
    }
    chunks.sort_unstable_by_key(|&(first, _)| first);
    let mut all = Vec::with_capacity(chunks.iter().map(|(_, chunk)| chunk.len()).sum());
    chunks.into_iter().for_each(|(_, chunk)| all.extend(chunk));
    Ok(all)
}
