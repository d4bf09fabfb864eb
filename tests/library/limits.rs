//! Early stops leave an exact state, from which a run can go on.

use crate::common::*;
use life::{Backend, Error, Limits, Simulation, Stop};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

const BACKENDS: [Backend; 5] = [Backend::Sparse, Backend::HashLife, Backend::Tiles, Backend::StreamLife, Backend::Auto];

#[test]
fn a_run_cut_by_timeouts_equals_an_unbroken_one() {
    let acorn = builtin("acorn.rle");
    let expected = by_definition(&acorn, 1500u32);
    for backend in BACKENDS {
        let (mut simulation, mut timeout) =
            (Simulation::new(&acorn, &on(backend).with_threads(2)).unwrap(), Duration::from_micros(20));
        while let Err(error) = simulation.advance_to(&1500u32.into(), &Limits::default().with_timeout(timeout)) {
            assert!(matches!(error, Error::Stopped(Stop::Timeout)));
            assert_eq!(
                simulation.pattern().unwrap(),
                run(&acorn, &on(Backend::Tiles), simulation.generation().clone()),
                "{backend}"
            );
            timeout = timeout * 5 / 4;
        }
        assert_eq!(simulation.pattern().unwrap(), expected, "{backend}");
    }
}

#[test]
fn a_pattern_that_outgrows_its_memory_stops_at_an_exact_generation() {
    let explosion = builtin("r-pentomino.cells")
        .with_rule("B34/S34".parse().unwrap())
        .union(&random_cells(&mut fastrand::Rng::with_seed(1), [0, 0], [60, 60]))
        .unwrap();
    for backend in BACKENDS.into_iter().filter(|backend| backend.supports(&explosion)) {
        let mut simulation = Simulation::new(&explosion, &on(backend).with_memory(1 << 20)).unwrap();
        assert!(
            matches!(simulation.advance(1u64 << 40, &Limits::default()), Err(Error::Stopped(Stop::Memory))),
            "{backend}"
        );
        assert!(*simulation.generation() > 0u8.into(), "{backend}");
        let other = if backend == Backend::HashLife { Backend::Tiles } else { Backend::HashLife };
        assert_eq!(
            simulation.pattern().unwrap(),
            run(&explosion, &on(other), simulation.generation().clone()),
            "{backend}"
        );
    }
}

#[test]
fn progress_is_reported_and_the_cancel_flag_stops_the_run() {
    let (cancel, seen) = (Arc::new(AtomicBool::new(false)), Arc::new(Mutex::new(Vec::new())));
    let (flag, shares) = (cancel.clone(), seen.clone());
    let limits = Limits::default().with_cancel(cancel).with_progress(move |progress| {
        shares.lock().unwrap().push(progress.share);
        flag.store(true, Ordering::Relaxed);
    });
    let mut simulation = Simulation::new(&builtin("gosper.rle"), &on(Backend::Tiles)).unwrap();
    assert!(matches!(simulation.advance(1u64 << 40, &limits), Err(Error::Stopped(Stop::Cancelled))));
    assert!(matches!(seen.lock().unwrap()[..], [share] if share > 0.0 && share < 1.0));
}
