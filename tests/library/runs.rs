//! Whole runs, with their samples and files, and comparisons of the backends.

use crate::common::*;
use life::analysis::Comparison;
use life::format::{Destination, Format};
use life::run::{Run, Samples};
use life::{Backend, ErrorKind, Limits, Rect, Stop};
use std::ops::ControlFlow;
use std::time::Duration;

fn sampled_generations(mut run: Run) -> Vec<String> {
    let mut generations = Vec::new();
    let block = builtin("block.cells").with_generation(5u8).unwrap();
    run.execute_with(block.into(), &on(Backend::HashLife), &Limits::default(), |report| {
        generations.push((&report.summary.generation - 5u8).to_string());
        ControlFlow::Continue(())
    })
    .unwrap();
    generations
}

#[test]
fn samples_count_from_the_start_and_take_in_the_end() {
    let sampled = |length: u32, samples: Samples| sampled_generations(Run::by(length).with_samples(samples));
    assert_eq!(sampled(25, Samples::Every(10u8.into())), ["0", "10", "20", "25"]);
    assert_eq!(sampled(0, Samples::Every(10u8.into())), ["0"]);
    assert_eq!(sampled(1000, Samples::LogSpaced(4)), ["1", "10", "100", "1000"]);
    assert_eq!(sampled(3, Samples::LogSpaced(9)), ["1", "2", "3"]);
    assert_eq!(sampled(0, Samples::LogSpaced(9)), ["0"]);
    assert_eq!(sampled_generations(Run::to(12u8)), ["7"]);
}

#[test]
fn a_run_that_is_broken_off_goes_on_from_its_checkpoint() {
    let folder = tempfile::tempdir().unwrap();
    let [checkpoint, part] = ["c.mc", "part.rle"].map(|name| folder.path().join(name));
    let window = Rect::new(-5, -5, 20u8, 20u8).unwrap();
    let mut to_900 = Run::to(900u32)
        .with_samples(Samples::Every(300u32.into()))
        .with_window(window.clone())
        .with_checkpoint(Destination::file(&checkpoint).unwrap(), Duration::ZERO)
        .with_output(Destination::file(&part).unwrap(), Format::Rle);
    let acorn = builtin("acorn.rle");
    let (settings, limits) = (on(Backend::Auto), Limits::default());

    let broken_off = to_900.execute_with(acorn.clone().into(), &settings, &limits, |report| {
        if report.summary.generation < 600u32.into() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    });
    assert_eq!(broken_off.unwrap().stop, Some(Stop::Cancelled));
    let saved = read_file(&checkpoint).unwrap();
    assert_eq!(*saved.pattern(), by_definition(&acorn, 600u32));

    let report = to_900.execute(saved, &settings, &limits).unwrap();
    let expected = by_definition(&acorn, 900u32).cropped(&window).unwrap();
    assert_eq!((report.stop, report.summary), (None, expected.summary()));
    assert_eq!(*read_file(&part).unwrap().pattern(), expected);
}

#[test]
fn the_answer_is_reported_and_stored_elsewhere_if_a_save_fails() {
    let folder = tempfile::tempdir().unwrap();
    let mut run = Run::by(4u8).with_output(Destination::file(folder.path().join("a.rle")).unwrap(), Format::Rle);
    drop(folder);
    let mut last = None;
    let failed = run.execute_with(builtin("glider.cells").into(), &on(Backend::Auto), &Limits::default(), |report| {
        last = Some((report.is_last, report.summary.population.clone()));
        ControlFlow::Continue(())
    });
    let failure = failed.unwrap_err();
    assert_eq!(failure.kind(), ErrorKind::Io(std::io::ErrorKind::NotFound));
    let life::Error::Rescued { path, .. } = failure else { panic!("{failure}") };
    let rescued = read_file(&path);
    std::fs::remove_file(path).unwrap();
    assert!(rescued.unwrap().pattern().same_cells(&builtin("glider.cells").shifted(1, 1).unwrap()));
    assert_eq!(last, Some((true, 5u8.into())));
}

#[test]
fn a_comparison_says_what_it_has_compared() {
    let on_torus = builtin("glider.cells").with_grid(Some("T9".parse().unwrap())).unwrap();
    let compare = |backends: &[Backend], budget: Duration| {
        let comparison = Comparison::new(50u8).with_backends(backends.iter().copied()).with_budget(budget);
        comparison.run(&on_torus, &on(Backend::Auto), &Limits::default()).unwrap()
    };
    let ample = Duration::from_secs(60);
    let both = compare(&[Backend::Sparse, Backend::HashLife, Backend::Tiles, Backend::Sparse], ample);
    assert_eq!((both.agree(), both.is_complete(), both.runs.len()), (Some(true), true, 2));
    assert_eq!((both.skipped[0].backend, both.skipped[0].reason.kind()), (Backend::HashLife, ErrorKind::Unsupported));
    assert_eq!(compare(&[Backend::Tiles], ample).agree(), None);
    assert_eq!(compare(&[Backend::Sparse, Backend::Tiles], Duration::ZERO).agree(), None);
}

#[test]
fn the_growth_estimate_is_of_the_late_samples_and_says_when_they_disagree() {
    let series_of = |population: fn(f64) -> f64| {
        let mut series = life::Series::default();
        for generation in (0..=12).map(|half_decades| 10f64.powf(f64::from(half_decades) / 2.0).round()) {
            series.push(&(generation as u64).into(), &(population(generation) as u64).into(), None);
        }
        series
    };
    // Like a breeder, whose own cells outweigh its guns' for thousands of generations.
    let breeder = series_of(|generation| 4000.0 + generation * generation / 400.0);
    assert!((breeder.growth_exponent().unwrap() - 2.0).abs() < 0.005 && breeder.growth_range().is_none());
    let range = series_of(|generation| generation.min(1e5)).growth_range().unwrap();
    assert!(range.start().abs() < 1e-9 && (range.end() - 1.0).abs() < 1e-9, "{range:?}");
    let dying = series_of(|generation| if generation < 1e5 { generation } else { 0.0 });
    assert_eq!(dying.growth_exponent(), None);
}
