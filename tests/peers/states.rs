//! Rules with more than two states, cell for cell against Golly.

use crate::common::states::{generations_rule, rule_of, table as random_table, with_marks, with_random_states};
use crate::common::*;
use crate::sandbox::Sandbox;
use fastrand::Rng;
use life::format::{Document, Format, ReadOptions};
use life::{Backend, Pattern};
use std::collections::HashMap;
use std::path::Path;
use std::process::Command;

/// The rows for the files of Golly's that have more states and a 3x3 rule.
pub fn gollys_files() -> Vec<HashMap<String, String>> {
    let rows = table(&data_file("known/golly-patterns.tsv")).into_iter();
    rows.filter(|row| !["ltl", "script"].contains(&&*row["family"])).collect()
}

/// With Golly's rules, and with every state.
fn options() -> ReadOptions {
    ReadOptions::default().with_all_states().with_rule_folder(gollys_rules())
}

/// What Golly makes of a file. The sandbox has the rule's file, unless that is one of Golly's.
fn in_golly(sandbox: &Sandbox, file: &Path, start: &Pattern, algorithm: &str, generations: u32) -> Pattern {
    let has_rule = sandbox.path(&format!("{}.rule", start.rule())).exists();
    let (rules, end) = (if has_rule { sandbox.path(".") } else { gollys_rules() }, sandbox.path("end.mc"));
    let _ = std::fs::remove_file(&end);
    let mut bgolly = Command::new("bgolly");
    bgolly.args(["-q", "-a", algorithm, "-s", &format!("{}/", rules.display())]);
    bgolly.args(["-m", &(start.generation() + generations).to_string()]);
    if start.grid().is_none() && generations > 0 {
        bgolly.args(["-i", &generations.to_string()]);
    }
    let output = bgolly.arg("-o").arg(&end).arg(file).output().expect("bgolly is installed");
    let saved =
        Document::open(&end, &options()).unwrap_or_else(|error| panic!("{}: {error}, {output:?}", file.display()));
    saved.pattern().clone()
}

#[test]
#[ignore = "needs Golly and the public data"]
fn every_pattern_of_golly_with_more_states_runs_to_gollys_cells() {
    let files = gollys_files();
    assert!(files.len() > 120, "{}", files.len());
    for row in files {
        let (sandbox, name, member) = (Sandbox::new(), &row["file"], &row["zip_member"]);
        let file = data_file(&format!("golly/{name}"));
        // `bgolly` opens no zip file.
        let [ours, theirs] = if member == "-" {
            [file.clone(), file]
        } else {
            let unpack = "python3 -m zipfile -e \"$zip\" in; find in -name '*.rule' -exec cp {} . ';'";
            sandbox.shell(&format!("zip='{}'; {unpack}", file.display())).exits(0);
            [file.join(member), sandbox.path("in").join(member)]
        };
        let document = Document::open(ours, &options()).unwrap_or_else(|error| panic!("{error}"));
        let start = document.pattern();
        let expected = in_golly(&sandbox, &theirs, start, &row["algorithm"], 64);
        if row["population_64"] != "-" {
            assert_eq!(expected.population().to_string(), row["population_64"], "{name}");
        }
        let is_small = start.population() < 300_000u32.into();
        for backend in [Backend::Auto, Backend::Tiles].into_iter().take(1 + usize::from(is_small)) {
            assert!(run(start, &on(backend), 64u8).same_cells(&expected), "{name} on {backend}");
        }
    }
}

/// Golly reads what we write, in both formats, and gets the cells that the sparse engine does.
fn check_soup(seed: u64, rng: &mut Rng, sandbox: &Sandbox, rule: life::Rule, algorithm: &str) {
    let grid = random_grid(rng, "TPKCS");
    let is_bounded = seed.is_multiple_of(4) && grid.width().max(grid.height()) < 70;
    let corner = [(); 2].map(|()| rng.i64(-900..900));
    let cells = if is_bounded { random_on_grid(rng, grid) } else { random_cells(rng, corner, [40, 30]) };
    let (start, generations) = (with_random_states(rng, &cells, rule), rng.u32(1..12));
    let expected = by_definition(&start, generations);
    // Golly 3.3 runs a lopsided MAP rule differently from a macrocell file, even from one of its own.
    let formats = if start.rule_string().starts_with("MAP") { 1 } else { 2 };
    for format in [Format::Rle, Format::Macrocell].into_iter().take(formats) {
        std::fs::write(sandbox.path("start"), written(&start, format)).unwrap();
        let theirs = in_golly(sandbox, &sandbox.path("start"), &start, algorithm, generations);
        assert!(theirs.same_cells(&expected), "seed {seed}, {}, {format}", start.rule_string());
    }
}

#[test]
#[ignore = "needs Golly"]
fn random_generations_rules_run_as_in_golly() {
    for seed in 0..150 {
        let rng = &mut Rng::with_seed(seed);
        let rule = generations_rule(rng);
        check_soup(seed, rng, &Sandbox::new(), rule, "Generations");
    }
}

#[test]
#[ignore = "needs Golly"]
fn random_tables_run_as_in_golly() {
    let mut too_large = Vec::new();
    for seed in 0..400 {
        let (rng, sandbox) = (&mut Rng::with_seed(seed), Sandbox::new());
        let file = random_table(rng);
        sandbox.write("Random.rule", &file);
        match rule_of(&file) {
            Err(error) if error.to_string().contains("expands to too many cases") => too_large.push(seed),
            rule => check_soup(seed, rng, &sandbox, rule.unwrap(), "RuleLoader"),
        }
    }
    // The table of this seed names several wide variables twice, and passes the stated limit on a table's expansion.
    assert_eq!(too_large, [81]);
}

#[test]
#[ignore = "needs Golly"]
fn the_built_in_rules_run_soups_as_in_golly() {
    let rules = ["JvN29", "Nobili32", "Hutton32", "WireWorld", "LifeHistory"];
    for seed in 0..200 {
        let name = rules[seed as usize % rules.len()];
        let algorithm = if name.ends_with(|c: char| c.is_ascii_digit()) { "JvN" } else { "RuleLoader" };
        check_soup(seed, &mut Rng::with_seed(seed), &Sandbox::new(), with_marks(name), algorithm);
    }
}

#[test]
#[ignore = "needs Golly"]
fn every_rule_file_of_golly_runs_a_soup_as_in_golly() {
    let mut compared = 0;
    for (seed, file) in (1..).step_by(2).zip(crate::files_in(&gollys_rules())) {
        if file.extension().is_none_or(|extension| extension != "rule")
            || file.ancestors().nth(1) != Some(&gollys_rules())
        {
            continue;
        }
        let text = String::from_utf8_lossy(&std::fs::read(&file).unwrap()).into_owned();
        if text.contains("\n@TABLE") || text.contains("\n@TREE") {
            let rule = options().find_rule(file.to_str().unwrap()).unwrap_or_else(|error| panic!("{error}")).rule;
            check_soup(seed, &mut Rng::with_seed(seed), &Sandbox::new(), rule, "RuleLoader");
            compared += 1;
        }
    }
    assert!(compared > 50, "{compared}");
}
