//! Timing jobs, and printing them as Markdown.

use crate::programs::{Call, Timing, race};
use std::sync::Mutex;

/// What has been printed since the last call of [`take_printed`].
static PRINTED: Mutex<String> = Mutex::new(String::new());

fn print_line(line: &str) {
    println!("{line}");
    *PRINTED.lock().unwrap() += &format!("{line}\n");
}

pub fn take_printed() -> String {
    std::mem::take(&mut PRINTED.lock().unwrap())
}

/// A row of a table.
pub struct Job {
    pub name: String,
    pub is_held_out: bool,
    /// If none is known, that of the first call counts.
    pub answer: Option<String>,
    pub calls: Vec<Call>,
}

impl Job {
    pub fn new(name: &str, calls: Vec<Call>) -> Self {
        Self { name: name.into(), is_held_out: false, answer: None, calls }
    }

    /// `None` for a call that failed, and for a peer with a wrong answer.
    fn time(&self, has_one_answer: bool) -> Vec<Option<Timing>> {
        let mut answer = self.answer.clone();
        let mut timings = race(&self.calls);
        for (call, timing) in self.calls.iter().zip(&mut timings).filter(|_| has_one_answer) {
            let found = timing.as_ref().and_then(|timing| timing.answer.clone());
            if found.is_some_and(|found| *answer.get_or_insert(found.clone()) != found) {
                assert!(call.is_peer(), "{} has a wrong answer for {}", call.name, self.name);
                eprintln!("left out {} on {}, since its answer differs", call.name, self.name);
                *timing = None;
            }
        }
        timings
    }
}

/// How many times as fast as the first column another one is, and its share of that one's memory.
type Ratios = (f64, f64);

struct Row {
    is_held_out: bool,
    timings: Vec<Option<Timing>>,
}

impl Row {
    fn ratios(&self, column: usize) -> Option<Ratios> {
        let (first, timing) = (self.timings[0].as_ref()?, self.timings[column].as_ref()?);
        let ratios = (first.seconds / timing.seconds, timing.peak_bytes as f64 / first.peak_bytes as f64);
        (column > 0 && !timing.is_cut_short).then_some(ratios)
    }

    fn cell(&self, column: usize, has_ratios: bool) -> String {
        let Some(Timing { seconds, peak_bytes, is_cut_short, .. }) = self.timings[column] else {
            return "failed".into();
        };
        if is_cut_short {
            return "slower".into();
        }
        let ratio = self.ratios(column).filter(|_| has_ratios).map(|(speed, _)| format!(", {}", bold_ratio(speed)));
        let decimals = if seconds < 0.1 { 3 } else { 2 };
        format!("{seconds:.decimals$} s, {} MiB{}", peak_bytes >> 20, ratio.unwrap_or_default())
    }
}

/// Near 1, the second decimal is the point.
fn bold_ratio(ratio: f64) -> String {
    format!("**{ratio:.*}x**", if ratio < 1.5 { 2 } else { 1 })
}

pub fn print_row(cells: impl IntoIterator<Item = String>) {
    print_line(&format!("| {} |", cells.into_iter().collect::<Vec<_>>().join(" | ")));
}

pub fn print_head(title: &str, columns: Vec<String>) {
    print_line(&format!("\n{title}\n"));
    print_row(columns.clone());
    print_row(columns.iter().map(|_| "---".into()));
}

pub fn geometric_mean(values: impl ExactSizeIterator<Item = f64>) -> f64 {
    let count = values.len() as f64;
    (values.map(f64::ln).sum::<f64>() / count).exp()
}

/// Times each job's calls. With `has_ratios`, the first call is the peer that the others are held against.
pub fn print_table(title: &str, has_ratios: bool, jobs: impl IntoIterator<Item = Job>) {
    let mut rows: Vec<Row> = Vec::new();
    for mut job in jobs {
        let missing: Vec<Call> = job.calls.extract_if(.., |call| !call.can_run()).collect();
        if rows.is_empty() {
            missing.iter().for_each(|call| eprintln!("left out {}, which cannot run here", call.name));
            print_head(
                title,
                ["workload".into()].into_iter().chain(job.calls.iter().map(|call| call.name.clone())).collect(),
            );
        }
        let row = Row { is_held_out: job.is_held_out, timings: job.time(has_ratios) };
        let name = if job.is_held_out { format!("{} \\*", job.name) } else { job.name };
        print_row([name].into_iter().chain((0..row.timings.len()).map(|column| row.cell(column, has_ratios))));
        rows.push(row);
    }
    if has_ratios && rows.len() > 1 {
        print_summary(&rows);
    }
}

fn print_summary(rows: &[Row]) {
    let print = |name: &str, rows: Vec<&Row>, sum_up: fn(&[Ratios]) -> Ratios| {
        let cell = |column: usize| {
            let (speed, memory) = sum_up(&rows.iter().filter_map(|row| row.ratios(column)).collect::<Vec<_>>());
            format!("{memory:.2} of the memory, {}", bold_ratio(speed))
        };
        print_row([name.into(), String::new()].into_iter().chain((1..rows[0].timings.len()).map(cell)));
    };
    let means = |ratios: &[Ratios]| {
        (geometric_mean(ratios.iter().map(|ratio| ratio.0)), geometric_mean(ratios.iter().map(|ratio| ratio.1)))
    };
    let worst = |ratios: &[Ratios]| {
        ratios.iter().fold((f64::INFINITY, 0.0f64), |worst, ratio| (worst.0.min(ratio.0), worst.1.max(ratio.1)))
    };
    print("geometric mean", rows.iter().collect(), means);
    if rows.iter().any(|row| row.is_held_out) {
        print("of the held-out \\*", rows.iter().filter(|row| row.is_held_out).collect(), means);
    }
    print("worst of each", rows.iter().collect(), worst);
}
