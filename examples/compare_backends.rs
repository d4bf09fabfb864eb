//! Runs a pattern on every backend, and checks that they hold the same cells.
//!
//! `cargo run --release --example compare_backends -- acorn 5000`

use life::analysis::Comparison;
use life::source::Loader;
use life::{Limits, Settings, parse_count};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut arguments = std::env::args().skip(1);
    let name = arguments.next().unwrap_or("acorn".into());
    let generations = parse_count(&arguments.next().unwrap_or("1000".into()))?;

    let loaded = Loader::default().load(name)?;
    let report =
        Comparison::new(generations).run(loaded.document.pattern(), &Settings::default(), &Limits::default())?;
    for run in &report.runs {
        let summary = &run.summary;
        println!(
            "{:10} generation {}, population {}, {:.1?}",
            run.backend, summary.generation, summary.population, run.time
        );
    }
    if let Some(difference) = &report.difference {
        return Err(format!("{difference:?}").into());
    }
    report.agree().ok_or("nothing was compared")?;
    println!("they agree, cell for cell");
    Ok(())
}
