//! White-box tests, which check that garbage collection, work sharing and StreamLife's separation really happen.

use super::engine::HashLife;
use super::heap::Heap;
use super::streams::Streams;
use crate::engine::interface::Engine;
use crate::engine::thread_tuner::ThreadTuner;
use crate::format::{Document, ReadOptions};
use crate::{Backend, Limits, Pattern, Settings, Simulation};
use fastrand::Rng;
use std::time::{Duration, Instant};

fn settings(backend: Backend) -> Settings {
    Settings::default().with_backend(backend).with_memory(1 << 30)
}

/// Returns the pattern as another backend advances it.
fn reference(pattern: &Pattern, backend: Backend, generations: u32) -> Pattern {
    let mut simulation = Simulation::new(pattern, &settings(backend)).unwrap();
    simulation.advance(generations, &Limits::default()).unwrap();
    simulation.pattern().unwrap()
}

/// Advances with a pause every 2 ms, so that attempts are often interrupted.
fn advance(engine: &mut HashLife, generations: u32) {
    let target = engine.generation() + generations;
    while *engine.generation() < target {
        engine.advance(&target, &Limits::default(), Instant::now() + Duration::from_millis(2)).unwrap();
    }
}

fn holds(engine: &mut HashLife, expected: &Pattern) -> bool {
    engine.tree().unwrap().same_cells(expected.tree())
}

fn soup(side: u32, seed: u64, rule: &str) -> Pattern {
    let options = ReadOptions::default().with_rule(rule.parse().unwrap());
    Document::random(side.into(), side.into(), 0.35, seed, &options).unwrap().pattern().clone()
}

/// Starts an engine with exactly `threads` threads, however few the cores and however small the memory.
fn engine(pattern: &Pattern, backend: Backend, threads: usize, memory: u64) -> HashLife {
    let streams = (backend == Backend::StreamLife).then(|| Streams::new().unwrap());
    let mut engine =
        HashLife::in_heap(Heap::new(memory, threads, streams).unwrap(), pattern, &settings(backend)).unwrap();
    engine.thread_tuner = ThreadTuner::sure_of_helpers();
    engine
}

/// Returns how many threads have ever run the kernel.
fn threads_that_worked(engine: &HashLife) -> usize {
    engine.heap.threads.iter().filter(|thread| thread.kernel_results.capacity() > 0).count()
}

#[test]
fn constant_collections_and_more_threads_than_cores_equal_sparse() {
    let runs = [
        (Backend::HashLife, 1, 130_000),
        (Backend::HashLife, 2, 130_000),
        (Backend::HashLife, 9, 260_000),
        (Backend::StreamLife, 1, 400_000),
    ];
    let mut collections = runs.map(|_| 0);
    for seed in 0..6 {
        let soup = soup(180, seed, ["B3/S23", "B36/S23", "B3/S23"][seed as usize % 3]);
        let generations = Rng::with_seed(seed).u32(400..600);
        let expected = reference(&soup, Backend::Sparse, generations);
        for ((backend, threads, memory), collections) in runs.into_iter().zip(&mut collections) {
            if backend.supports(&soup) {
                let mut engine = engine(&soup, backend, threads, memory);
                advance(&mut engine, generations);
                assert!(holds(&mut engine, &expected), "seed {seed}, {backend}, {threads} threads");
                assert!(engine.bytes() <= memory, "seed {seed}, {backend}: {} bytes", engine.bytes());
                *collections += engine.heap.collections;
            }
        }
    }
    assert!(collections.iter().all(|&count| count > 10), "{collections:?}");
}

#[test]
fn a_run_goes_on_after_its_nodes_were_packed_to_make_room_for_a_copy() {
    let mut expected = soup(400, 7, "B3/S23");
    let mut engine = engine(&expected, Backend::HashLife, 2, 260_000);
    let mut packings = 0;
    for _ in 0..6 {
        advance(&mut engine, 200);
        expected = reference(&expected, Backend::Tiles, 200);
        let capacity = engine.heap.store.capacity().nodes;
        assert!(holds(&mut engine, &expected));
        packings += u32::from(engine.heap.store.capacity().nodes < capacity);
    }
    assert!(packings > 1, "{packings}");
}

#[test]
fn a_step_whose_leaves_cannot_fit_is_given_up_without_being_restarted_again_and_again() {
    let mut engine = engine(&soup(1500, 1, "B3/S23"), Backend::HashLife, 1, 700_000);
    let far = Instant::now() + Duration::from_secs(600);
    let outcome = engine.advance(&128u8.into(), &Limits::default(), far);
    assert_eq!(outcome.unwrap_err().kind(), crate::ErrorKind::Memory);
    assert!((1..100).contains(&engine.heap.collections), "{}", engine.heap.collections);
}

#[test]
fn nine_threads_share_a_growing_store() {
    // This soup never settles, so there is always work to share.
    let soup = soup(400, 1, "B34/S34");
    let mut engine = engine(&soup, Backend::HashLife, 9, 1 << 30);
    let mut generations = 0;
    // A busy machine can keep a thread waiting through a whole run.
    while generations < 256 || threads_that_worked(&engine) < 9 {
        assert!(generations < 8192, "only {} threads did any work", threads_that_worked(&engine));
        advance(&mut engine, 64);
        generations += 64;
    }
    assert!(holds(&mut engine, &reference(&soup, Backend::Tiles, generations)));
}

#[test]
fn pauses_and_threads_are_not_taken_for_repeats() {
    let soup = soup(512, 1, "B34/S34");
    let reuse = |threads: usize, slice: Duration| {
        let mut engine = engine(&soup, Backend::HashLife, threads, 1 << 30);
        while *engine.generation() < 256u32.into() {
            engine.advance(&256u32.into(), &Limits::default(), Instant::now() + slice).unwrap();
        }
        engine.reuse()
    };
    // Of the 13 subsquares that each square looks up, 5 are shared with its neighbours.
    for (threads, slice) in [(1, Duration::from_secs(600)), (1, Duration::ZERO), (2, Duration::from_millis(1))] {
        let reuse = reuse(threads, slice);
        assert!((reuse - 5.0 / 13.0).abs() < 0.05, "{reuse} on {threads} threads in slices of {slice:?}");
    }
}

#[test]
fn small_run() {
    // Small enough for Miri. The R-pentomino has 121 cells at generation 100, as Golly says.
    let r_pentomino = Pattern::from_cells([(1, 0), (2, 0), (0, 1), (1, 1), (1, 2)]).unwrap();
    let mut engine = engine(&r_pentomino, Backend::HashLife, 1, 100_000);
    advance(&mut engine, 100);
    assert_eq!(engine.population().unwrap(), 121u32.into());
}

/// Returns eight ships in random phases at irregular distances behind (0, 0), all with one heading.
fn stream(rng: &mut Rng, is_diagonal: bool, quarter_turns: u32) -> Pattern {
    let (ship, heading) = if is_diagonal { ("bo$2bo$3o!", [1, 1]) } else { ("o2bo$4bo$o3bo$b4o!", [1, 0]) };
    let (mut cells, mut distance) = (Vec::new(), 20);
    for _ in 0..8 {
        distance += rng.i64(12..40);
        let phase = reference(&ship.parse().unwrap(), Backend::Sparse, rng.u32(..4)).cells().unwrap();
        cells.extend(phase.into_iter().map(|(x, y)| (x - distance * heading[0], y - distance * heading[1])));
    }
    Pattern::from_cells(cells.into_iter().map(|cell| (0..quarter_turns).fold(cell, |(x, y), _| (-y, x)))).unwrap()
}

#[test]
fn streamlife_equals_hashlife_and_sparse_on_opposed_crossing_and_colliding_streams() {
    let mut separations = [0; 4];
    for seed in 0..240 {
        let rng = &mut Rng::with_seed(seed);
        let (is_diagonal, turns, gap) = (seed % 2 == 0, (seed / 2 % 4) as u32, (seed / 8 * 3) as i64 % 70);
        let (ours, crossing) = (stream(rng, is_diagonal, turns), seed % 5 == 0);
        let aside = if is_diagonal || turns % 2 == 1 { (gap, 0) } else { (0, gap) };
        let theirs = stream(rng, is_diagonal, turns + if crossing { 1 } else { 2 }).shifted(aside.0, aside.1).unwrap();
        let debris = Pattern::from_cells([(0, 0), (1, 0), (2, 0)].into_iter().filter(|_| seed % 7 == 0))
            .unwrap()
            .shifted(rng.i64(-60..60), rng.i64(-60..60))
            .unwrap();
        let pattern = ours
            .union(&theirs)
            .unwrap()
            .union(&debris)
            .unwrap()
            .shifted(rng.i64(..64) % 64, rng.i64(..64) % 64)
            .unwrap();

        let mut engine = HashLife::new(&pattern, Backend::StreamLife, &settings(Backend::StreamLife)).unwrap();
        let steps = [rng.u32(1..40), rng.u32(1..8), 64, rng.u32(100..400), 512];
        steps.into_iter().for_each(|generations| advance(&mut engine, generations));
        let other = if seed % 6 == 0 { Backend::Sparse } else { Backend::HashLife };
        assert!(holds(&mut engine, &reference(&pattern, other, steps.iter().sum())), "seed {seed}");
        separations[usize::from(is_diagonal) + 2 * (turns as usize % 2)] += engine.heap.streams.unwrap().separations;
    }
    assert!(separations.iter().all(|&count| count > 0), "{separations:?}");
}
