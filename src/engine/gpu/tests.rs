//! Tests that compare the real shaders with tiles. They need an adapter, which may be a software one.

use super::device::Adapters;
use super::engine::Gpu;
use crate::engine::interface::Engine;
use crate::engine::{Backend, Settings, Simulation};
use crate::format::{Document, ReadOptions};
use crate::{Edges, Error, Limits, Pattern};
use std::time::{Duration, Instant};

fn later() -> Instant {
    Instant::now() + Duration::from_secs(3600)
}

#[test]
#[ignore = "needs a GPU or lavapipe"]
fn the_shaders_equal_tiles() {
    let lopsided = format!("MAP{}", "AXbYcZ1d".repeat(11).split_at(86).0);
    let rules = ["B3/S23", "B3678/S34678", "B0123478/S0123467", "B2-a/S12", "B013/S23H", &lopsided, "B3/S23"];
    let sizes = [(1, 1), (5, 3), (17, 131), (32, 64), (33, 7), (257, 65), (4099, 19), (96, 150), (27, 49)];
    let edges_and_paths = [Edges::Torus, Edges::Dead]
        .into_iter()
        .flat_map(|edges| [Adapters::Any, Adapters::AnyWithoutSubgroups].map(|path| (edges, path)));
    let cases = edges_and_paths.flat_map(|(edges, path)| sizes.map(|size| (edges, path, size)));
    for ((edges, adapters, (width, height)), (seed, rule)) in cases.zip((0..).zip(rules.iter().cycle())) {
        let options = ReadOptions::default().with_edges(edges).with_rule(rule.parse().unwrap());
        let pattern = Document::random(width, height, 0.4, seed, &options)
            .unwrap()
            .pattern()
            .clone()
            .with_generation(seed % 2)
            .unwrap();
        let mut gpu = Gpu::new(&pattern, &Settings::default(), adapters).unwrap();
        assert_eq!(gpu.layout.subgroup.is_some(), adapters == Adapters::Any && gpu.device.subgroup.is_some());
        let mut tiles = Simulation::new(&pattern, &Settings::default().with_backend(Backend::Tiles)).unwrap();
        for generations in [0u8, 1, 8, 13, 75] {
            tiles.advance(generations, &Limits::default()).unwrap();
            gpu.advance(tiles.generation(), &Limits::default(), later()).unwrap();
            let case = format!("{} after {}, seed {seed}", pattern.rule_string(), tiles.generation());
            assert!(gpu.tree().unwrap().same_cells(tiles.pattern().unwrap().tree()), "{case}");
            assert_eq!(
                (gpu.population().unwrap(), gpu.bounding_box().unwrap()),
                (tiles.population().unwrap(), tiles.bounding_box().unwrap()),
                "{case}"
            );
        }
    }
}

#[test]
#[ignore = "needs a GPU or lavapipe"]
fn a_grid_too_large_and_a_lost_device_are_errors() {
    let on = |grid: &str| "3o!".parse::<Pattern>().unwrap().with_grid(Some(grid.parse().unwrap())).unwrap();
    assert!(matches!(Gpu::new(&on("T9000000"), &Settings::default(), Adapters::Any), Err(Error::TooLarge(_))));
    let mut gpu = Gpu::new(&on("T50"), &Settings::default(), Adapters::Any).unwrap();
    gpu.device.device.destroy();
    assert!(matches!(gpu.advance(&9u8.into(), &Limits::default(), later()), Err(Error::Device(_))));
    assert!(matches!(gpu.population(), Err(Error::Device(_))));
}
