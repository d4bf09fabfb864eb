//! The progress bar, which shows only on a terminal and only after half a second.

use crate::memory;
use crate::report::abridged;
use bytesize::ByteSize;
use indicatif::{ProgressBar, ProgressStyle};
use std::io::IsTerminal;
use std::sync::Mutex;
use std::time::{Duration, Instant};

const DELAY: Duration = Duration::from_millis(500);
const STEPS: u64 = 1000;

static SHOWN: Mutex<Option<ProgressBar>> = Mutex::new(None);

/// Runs code that prints, with the bar out of its way.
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

#[derive(Clone)]
pub struct Bar {
    unit: String,
    began: Instant,
}

impl Bar {
    /// `unit` names what is counted, as in "generation".
    pub fn new(unit: &str) -> Self {
        Self { unit: unit.into(), began: Instant::now() }
    }

    /// Adds itself to the limits of a call that does the work from one share of the whole to another.
    pub fn watching(&self, limits: life::Limits, shares: [f64; 2]) -> life::Limits {
        if !std::io::stderr().is_terminal() {
            return limits;
        }
        let bar = self.clone();
        limits.with_progress(move |progress| {
            bar.show(&progress.reached, shares[0] + progress.share * (shares[1] - shares[0]))
        })
    }

    fn show(&self, reached: &life::BigUint, share: f64) {
        let Some(mut shown) = SHOWN.lock().ok().filter(|_| self.began.elapsed() > DELAY) else {
            return;
        };
        let bar = shown.get_or_insert_with(|| {
            let style = ProgressStyle::with_template("{spinner} [{bar:20}] {percent:>3}% {elapsed:>3}  {wide_msg}");
            let bar = ProgressBar::new(STEPS).with_style(style.expect("the template is valid").progress_chars("=> "));
            let bar = bar.with_elapsed(self.began.elapsed());
            bar.enable_steady_tick(Duration::from_millis(100));
            bar
        });
        let memory = memory::resident().map(|bytes| format!(", {}", ByteSize(bytes))).unwrap_or_default();
        bar.set_message(format!("{} {}{memory}", self.unit, abridged(reached)));
        bar.set_position(bar.position().max((share * STEPS as f64) as u64));
    }
}
