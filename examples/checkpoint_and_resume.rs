//! Takes a long run a short time at a go, each from the checkpoint of the one before.
//!
//! `cargo run --release --example checkpoint_and_resume`

use life::format::{Destination, Document, ReadOptions};
use life::run::Run;
use life::source::Loader;
use life::{Limits, Settings};
use std::time::Duration;

fn main() -> life::Result<()> {
    let folder = tempfile::tempdir()?;
    let path = folder.path().join("soup.mc");
    Loader::default().with_seed(1).load("random:1000x1000")?.document.save(&path)?;

    let mut run = Run::to(20_000u32).with_checkpoint(Destination::file(&path)?, Duration::from_secs(60));
    let mut time = Duration::from_millis(20);
    loop {
        let saved = Document::open(&path, &ReadOptions::default())?;
        let stop = match run.execute(saved, &Settings::default(), &Limits::default().with_timeout(time)) {
            Ok(report) => {
                println!("generation {}, population {}", report.summary.generation, report.summary.population);
                report.stop
            }
            // The time can run out while it still reads the checkpoint.
            Err(error) => Some(error.stop().ok_or(error)?),
        };
        match stop {
            None => return Ok(()),
            Some(life::Stop::Timeout) => time *= 2,
            Some(stop) => return Err(stop.into()),
        }
    }
}
