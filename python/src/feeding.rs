//! Feeds the items of a Python iterable to work that is already running, so that a generator is never listed whole.

use crate::arguments::Value;
use crate::callbacks;
use crate::errors::Outcome;
use crate::work::{BRIEF, Work};
use life::{Limits, Settings, Stop};
use pyo3::prelude::*;
use pyo3::types::{PyList, PyTuple};
use std::sync::mpsc::{SyncSender, TrySendError, sync_channel};
use std::time::Instant;

/// The items as the work gets them.
pub type Items<Item> = Box<dyn Iterator<Item = Item> + Send>;

/// Runs `job` in the background on the items that `convert` makes of `values`. Returns its result, and the limit that
/// ended the feeding early, if one did.
pub fn run_fed<Item: Send + 'static, T: Send + 'static>(
    work: Work,
    values: &Value<'_>,
    convert: impl Fn(&Value<'_>) -> Outcome<Item>,
    job: impl FnOnce(Items<Item>, &Settings, &Limits) -> life::Result<T> + Send + 'static,
) -> Outcome<(T, Option<Stop>)> {
    /// The bundles that may wait for a thread, so that a quick generator cannot fill the memory.
    const WAITING_BUNDLES: usize = 16;
    let (sender, bundles) = sync_channel::<Vec<Item>>(WAITING_BUNDLES);
    let is_listed = values.is_exact_instance_of::<PyList>() || values.is_exact_instance_of::<PyTuple>();
    let items = bundles.into_iter().flatten();
    // If the count is known, a few items can get several threads each.
    let items: Items<Item> = if is_listed { Box::new(items.take(values.len()?)) } else { Box::new(items) };
    let running = work.start(move |settings, limits| job(items, settings, limits))?;
    // A generator may never end.
    let stops = if is_listed { Limits::default() } else { running.stops.clone() };
    match feed(values, convert, sender, &stops) {
        Ok(stop) => Ok((running.wait(values.py())?, stop)),
        Err(failure) => running.cancel(values.py()).map_err(Into::into).and(Err(failure)),
    }
}

/// Sends the items in bundles of doubling size, so that work starts at once but threads are seldom woken. Returns
/// the limit that stopped it early, if one did.
fn feed<Item>(
    values: &Value<'_>,
    convert: impl Fn(&Value<'_>) -> Outcome<Item>,
    sender: SyncSender<Vec<Item>>,
    stops: &Limits,
) -> Outcome<Option<Stop>> {
    /// The largest bundle: a few hundred microseconds of work for the smallest runs.
    const LARGEST_BUNDLE: usize = 256;
    let (py, mut values, mut size) = (values.py(), callbacks::items(values)?, 1);
    loop {
        let (mut bundle, began) = (Vec::with_capacity(size), Instant::now());
        let mut has_ended = false;
        // A slow generator gets smaller bundles, so that its items start soon and the limits are checked often.
        while !has_ended && bundle.len() < size && (bundle.len() % 16 != 1 || began.elapsed() < BRIEF) {
            match values.next() {
                Some(value) => bundle.push(convert(&value?)?),
                None => has_ended = true,
            }
        }
        loop {
            py.check_signals()?;
            match sender.try_send(bundle) {
                Ok(()) => break,
                // An item has failed, or a limit has been reached.
                Err(TrySendError::Disconnected(_)) => return Ok(None),
                Err(TrySendError::Full(again)) => bundle = again,
            }
            py.detach(|| std::thread::sleep(BRIEF / 25));
        }
        if has_ended || stops.check().is_err() {
            return Ok(stops.check().err().filter(|_| !has_ended));
        }
        size = LARGEST_BUNDLE.min(2 * size);
    }
}
