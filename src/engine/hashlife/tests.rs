//! Tests that look inside: that collections, threads and separated streams really happen.

use super::HashLife;
use crate::engine::{Backend, Engine, Settings, Simulation};
use crate::format::{Document, ReadOptions};
use crate::{Limits, Pattern};
use fastrand::Rng;
use std::time::{Duration, Instant};

fn settings(backend: Backend) -> Settings {
    Settings::default().with_backend(backend).with_memory(1 << 30)
}

fn reference(pattern: &Pattern, backend: Backend, generations: u32) -> Pattern {
    let mut simulation = Simulation::new(pattern, &settings(backend)).unwrap();
    simulation.advance(generations, &Limits::default()).unwrap();
    simulation.pattern().unwrap()
}

/// Advances with a pause, and so an unwinding, every few squares.
fn advance(engine: &mut HashLife, generations: u32) {
    let target = &engine.generation + generations;
    while engine.generation < target {
        engine.advance(&target, &Limits::default(), Instant::now() + Duration::from_millis(2)).unwrap();
    }
}

fn holds(engine: &mut HashLife, expected: &Pattern) -> bool {
    engine.tree().unwrap().same_cells(expected.tree())
}

#[test]
fn constant_collections_and_more_threads_than_cores_equal_sparse() {
    let mut collections = 0;
    for seed in 0..6 {
        let options =
            ReadOptions::default().with_rule(["B3/S23", "B36/S23", "B3/S23"][seed as usize % 3].parse().unwrap());
        let soup = Document::random(180, 180, 0.35, seed, &options).unwrap().pattern().clone();
        let generations = Rng::with_seed(seed).u32(400..600);
        let expected = reference(&soup, Backend::Sparse, generations);
        for (backend, threads) in
            [(Backend::HashLife, 1), (Backend::HashLife, 2), (Backend::HashLife, 9), (Backend::StreamLife, 1)]
        {
            if backend.supports(&soup) {
                let memory = if backend == Backend::StreamLife { 400_000 } else { 130_000 };
                let mut engine =
                    HashLife::new(&soup, backend, &settings(backend).with_threads(threads).with_memory(memory))
                        .unwrap();
                advance(&mut engine, generations);
                assert!(holds(&mut engine, &expected), "seed {seed}, {backend}, {threads} threads");
                assert!(engine.bytes() <= memory, "seed {seed}, {backend}: {} bytes", engine.bytes());
                collections += engine.collections;
            }
        }
    }
    assert!(collections > 100, "{collections}");
}

#[test]
fn threads_share_a_growing_store() {
    let soup = Document::random(700, 700, 0.4, 1, &ReadOptions::default()).unwrap().pattern().clone();
    let mut engine = HashLife::new(&soup, Backend::HashLife, &settings(Backend::HashLife).with_threads(4)).unwrap();
    advance(&mut engine, 1000);
    assert!(holds(&mut engine, &reference(&soup, Backend::Tiles, 1000)));
    assert!(engine.scratches[1..].iter().any(|helper| helper.claims.memo > 0), "no helper did any work");
}

/// Ships in any phase at irregular distances behind (0, 0), all with one heading.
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
        separations[usize::from(is_diagonal) + 2 * (turns as usize % 2)] += engine.streams.unwrap().separations;
    }
    assert!(separations.iter().all(|&count| count > 0), "{separations:?}");
}
