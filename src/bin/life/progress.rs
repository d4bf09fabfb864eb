//! The progress bar, which shows only on a terminal and only after half a second.

use crate::formatting::abridged;
use crate::memory;
use bytesize::ByteSize;
use indicatif::{ProgressBar, ProgressStyle};
use life::{Limits, Progress};
use std::io::IsTerminal;
use std::sync::Mutex;
use std::time::{Duration, Instant};

/// How long work runs before the bar appears. Shorter work is over before a bar could be read.
const DELAY: Duration = Duration::from_millis(500);
/// The bar's resolution, which is finer than the bar and its percentage can show.
const STEPS: u64 = 1000;

static SHOWN: Mutex<Option<ProgressBar>> = Mutex::new(None);

/// Hides the bar while `print` runs, so that their output does not mix.
pub fn hidden<T>(print: impl FnOnce() -> T) -> T {
    match SHOWN.lock().ok().and_then(|bar| bar.clone()) {
        Some(bar) => bar.suspend(print),
        None => print(),
    }
}

pub fn clear() {
    if let Some(bar) = SHOWN.lock().ok().and_then(|mut bar| bar.take()) {
        bar.finish_and_clear();
    }
}

/// Adds a bar to the limits of some work. `unit` names what is counted, as in "generation".
pub fn with_bar(limits: Limits, unit: &'static str) -> Limits {
    if !std::io::stderr().is_terminal() {
        return limits;
    }
    let began = Instant::now();
    limits.with_progress(move |progress| {
        if began.elapsed() > DELAY {
            show(&progress, unit, began);
        }
    })
}

fn show(progress: &Progress, unit: &str, began: Instant) {
    let Ok(mut shown) = SHOWN.lock() else {
        return;
    };
    let bar = shown.get_or_insert_with(|| new_bar(began));
    let stage = progress.stage.map(|stage| format!("{stage}: ")).unwrap_or_default();
    // Within a stage an estimate can fall, and a bar that goes back looks broken.
    let least = if bar.prefix() == stage { bar.position() } else { 0 };
    bar.set_position(least.max((progress.share * STEPS as f64) as u64));
    bar.set_prefix(stage);
    let memory = memory::resident().map(|bytes| format!(", {}", ByteSize(bytes))).unwrap_or_default();
    bar.set_message(format!("{unit} {}{memory}", abridged(&progress.reached)));
    bar.tick();
}

fn new_bar(began: Instant) -> ProgressBar {
    let template = "{spinner} [{bar:20}] {percent:>3}% {elapsed:>3}  {prefix}{wide_msg}";
    let style = ProgressStyle::with_template(template).expect("the template is valid").progress_chars("=> ");
    ProgressBar::new(STEPS).with_style(style).with_elapsed(began.elapsed())
}
