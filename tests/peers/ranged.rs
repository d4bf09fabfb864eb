//! Wider neighbourhoods, cell for cell against Golly and lifelib.

use crate::common::states::with_random_states;
use crate::common::*;
use crate::sandbox::Sandbox;
use fastrand::Rng;
use life::format::Format;
use life::{Backend, Pattern};
use std::collections::HashMap;
use std::path::Path;

pub fn gollys_files() -> Vec<HashMap<String, String>> {
    table(&data_file("known/golly-patterns.tsv")).into_iter().filter(|row| row["family"] == "ltl").collect()
}

/// Golly saves these only as RLE, without their position.
fn in_golly(sandbox: &Sandbox, file: &Path, generations: u32) -> Pattern {
    let end = sandbox.path("end.rle");
    sandbox.shell(&format!(
        "bgolly -q -a 'Larger than Life' -m {generations} -o '{}' '{}'",
        end.display(),
        file.display()
    ));
    read_file(&end).unwrap_or_else(|error| panic!("{}: {error}", file.display())).pattern().clone()
}

fn shape(pattern: &Pattern) -> Vec<(i64, i64, u8)> {
    let cells = pattern.states().unwrap();
    let (left, top) = (cells.iter().map(|cell| cell.0).min(), cells.first().map(|cell| cell.1));
    cells.iter().map(|&(x, y, state)| (x - left.unwrap(), y - top.unwrap(), state)).collect()
}

#[test]
#[ignore = "needs Golly and the public data"]
fn gollys_larger_than_life_folder_runs_to_gollys_cells() {
    assert_eq!(gollys_files().len(), 18);
    for row in gollys_files() {
        let (name, file) = (&row["file"], data_file(&format!("golly/{}", row["file"])));
        let start = read_file(&file).unwrap_or_else(|error| panic!("{error}")).pattern().clone();
        assert_eq!(start.rule_string(), row["rule"]);
        let expected = in_golly(&Sandbox::new(), &file, 64);
        assert_eq!(expected.population().to_string(), row["population_64"], "{name}");
        for backend in [Backend::Ranged, Backend::HashLife].into_iter().filter(|backend| backend.supports(&start)) {
            assert!(shape(&run(&start, &on(backend), 64u8)) == shape(&expected), "{name} on {backend}");
        }
    }
}

#[test]
#[ignore = "needs Golly"]
fn random_rules_of_every_size_run_as_in_golly() {
    let mut alive = 0;
    for seed in 0..150 {
        let (rng, sandbox) = (&mut Rng::with_seed(seed), Sandbox::new());
        let range = [rng.i64(1..=7), rng.i64(8..=20), rng.i64(21..=140)][seed as usize % 3];
        let letter = rng.choice(['M', 'N', 'C']).unwrap();
        // Golly 3.3 is slow on a wide circle.
        let range = if letter == 'C' { range.min(70) } else { range };
        let states = [0, 0, 3, 30][rng.usize(..4)];
        let mut interval = || {
            let first = rng.i64(1..=range * range / 2 + 1);
            format!("{first}..{}", first + rng.i64(0..=range * range))
        };
        let rule = format!("R{range},C{states},M{},S{},B{},N{letter}", seed / 3 % 2, interval(), interval());
        let side = 2 * range + rng.i64(8..150);
        let grid = [None, Some('T'), Some('P')][rng.usize(..3)].map(|letter| format!("{letter}{side},{side}"));
        let cells = random_cells(rng, [-side / 2; 2], [side, side]).with_grid(grid.map(|grid| grid.parse().unwrap()));
        let (start, generations) = (with_random_states(rng, &cells.unwrap(), rule.parse().unwrap()), rng.u32(1..6));
        std::fs::write(sandbox.path("start.rle"), written(&start, Format::Rle)).unwrap();
        let expected = shape(&in_golly(&sandbox, &sandbox.path("start.rle"), generations));
        for backend in [Backend::Ranged, Backend::HashLife].into_iter().filter(|backend| backend.supports(&start)) {
            assert!(shape(&run(&start, &on(backend), generations)) == expected, "seed {seed}, {rule}, {backend}");
        }
        alive += usize::from(!expected.is_empty());
    }
    assert!(alive > 120, "{alive}");
}

#[test]
#[ignore = "needs lifelib"]
fn hrot_and_hexagonal_soups_run_as_in_lifelib() {
    // Ours, and lifelib's spelling. Its HROT digits have a bit for each count, from 1 up.
    let rules = [
        ("R2,C2,S4-6,9,B5-6", "r2b000030s000138"),
        ("R3,C2,S0,8-11,20,B9-10,13", "r3b000000001300s000000080780z"),
        ("B2o/S2m34H", "b2os2m34h"),
        ("B2-m3p4o/S2-o3-o4mp5H", "b2-m3p4os2-o3-o4-o5h"),
    ];
    let (sandbox, rng) = (Sandbox::new(), &mut Rng::with_seed(1));
    let mut lines = String::new();
    let mut ends = Vec::new();
    for (ours, theirs) in rules.into_iter().flat_map(|rule| [rule; 5]) {
        let soup = random_cells(rng, [0, 0], [40, 40]).with_rule(ours.parse().unwrap());
        let cells = soup.cells().unwrap().into_iter().map(|(x, y)| format!(" {x},{y}"));
        lines += &format!("{theirs} 16{}\n", cells.collect::<String>());
        ends.push(run(&soup, &on(Backend::Auto), 16u8));
    }
    sandbox.write("soups", &lines);
    let script = project("tests/peers/lifelib_cells.py");
    let output = sandbox.shell(&format!("python3 '{}' < soups", script.display())).exits(0).stdout;
    let theirs: Vec<&str> = output.lines().filter_map(|line| line.strip_prefix("cells")).collect();
    assert_eq!(theirs.len(), ends.len());
    for (end, theirs) in ends.iter().zip(theirs) {
        let ours: String = end.cells().unwrap().into_iter().map(|(x, y)| format!(" {x},{y}")).collect();
        assert!(!ours.is_empty() && ours == theirs, "{}", end.rule());
    }
}
