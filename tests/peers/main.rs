//! Against Golly, lifelib, apgsearch and public pattern collections. A missing peer or file is a failure.

mod apgsearch;
mod catalysts;
#[path = "../common/mod.rs"]
mod common;
mod gnu_parallel;
mod ranged;
#[allow(dead_code, reason = "the tests of the binary use the rest")]
#[path = "../cli/sandbox.rs"]
mod sandbox;
mod states;
mod toolkit;

use common::*;
use fastrand::Rng;
use life::format::Format;
use life::{Backend, Limits, Pattern};
use sandbox::Sandbox;
use std::path::{Path, PathBuf};
use std::process::Command;

fn bgolly(options: &str, file: &Path) -> String {
    let output = Command::new("bgolly").args(options.split(' ')).arg(file).output().expect("bgolly is installed");
    String::from_utf8_lossy(&output.stdout).into()
}

/// The generation and the population that it printed last.
fn last_count(output: &str) -> Option<(String, String)> {
    output
        .lines()
        .rev()
        .find_map(|line| line.split_once(": ").filter(|count| count.0.starts_with(|c: char| c.is_ascii_digit())))
        .map(|(a, b)| (a.replace(',', ""), b.replace(',', "")))
}

fn lifewiki() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.shell(&format!("tar xf '{}'", data_file("data/lifewiki.tar.xz").display())).exits(0);
    sandbox
}

fn files_in(folder: &Path) -> Vec<PathBuf> {
    let entries = folder.read_dir().expect("the folder is there").map(|entry| entry.unwrap().path());
    entries.flat_map(|path| if path.is_dir() { files_in(&path) } else { vec![path] }).collect()
}

#[test]
#[ignore = "needs the public data"]
fn every_lifewiki_file_has_gollys_populations() {
    let folder = lifewiki();
    for row in table(&data_file("data/lifewiki.tsv")) {
        let document = read_file(&folder.path("lifewiki").join(&row["file"]))
            .unwrap_or_else(|error| panic!("{}: {error}", row["file"]));
        assert_eq!(document.pattern().population().to_string(), row["population"], "{}", row["file"]);
        for backend in
            [Backend::HashLife, Backend::Tiles].into_iter().filter(|backend| backend.supports(document.pattern()))
        {
            assert_eq!(
                run(document.pattern(), &on(backend), 30u8).population().to_string(),
                row["population_30"],
                "{} on {backend}",
                row["file"]
            );
        }
    }
}

#[test]
#[ignore = "needs Golly"]
fn every_two_state_pattern_of_golly_is_read_as_golly_reads_it_or_is_listed() {
    let (root, unsupported) = (data_file("golly/"), table(&project("tests/peers/unsupported.tsv")));
    let tested_elsewhere = [states::gollys_files(), ranged::gollys_files()].concat();
    let mut compared = 0;
    for file in files_in(&root) {
        let name = file.strip_prefix(&root).unwrap().to_str().unwrap();
        if tested_elsewhere.iter().any(|row| row["file"] == name) {
            continue;
        }
        let listed = unsupported.iter().find(|row| row["file"] == name);
        let document = match (read_file(&file), listed) {
            (Ok(document), None) => document,
            (Err(error), Some(row)) if error.to_string().contains(&row["reason"]) => continue,
            (outcome, _) => panic!("{name}: {:?}", outcome.map(|_| "is read, but listed")),
        };
        let (pattern, text) =
            (document.pattern(), Command::new("gzip").arg("-cdf").arg(&file).output().unwrap().stdout);
        if text.windows(11).any(|word| word.eq_ignore_ascii_case(b"LifeHistory")) {
            continue;
        }
        let algorithm = if document.format() == Some(Format::Macrocell) { "HashLife" } else { "QuickLife" };
        let generations = if pattern.grid().is_some() { 20u8 } else { 0 };
        let counted = last_count(&bgolly(&format!("-a {algorithm} -m {}", pattern.generation() + generations), &file));
        assert_eq!(
            counted.map(|count| count.1),
            Some(run(pattern, &on(Backend::Auto), generations).population().to_string()),
            "{name}"
        );
        compared += 1;
    }
    assert!(compared > 150, "{compared}");
}

/// Golly's state of a file after some generations, with its position.
fn through_golly(sandbox: &Sandbox, pattern: &Pattern, format: Format, generations: u32) -> Pattern {
    std::fs::write(sandbox.path("in"), written(pattern, format)).unwrap();
    let start =
        if matches!(format, Format::Rle | Format::Macrocell) { pattern.generation().clone() } else { 0u8.into() };
    let _ = std::fs::remove_file(sandbox.path("out.mc"));
    let output = bgolly(
        &format!("-a HashLife -m {} -o {}", start + generations, sandbox.path("out.mc").display()),
        &sandbox.path("in"),
    );
    assert!(sandbox.path("out.mc").exists(), "{}: {output}", pattern.rule_string());
    sandbox.pattern("out.mc")
}

#[test]
#[ignore = "needs Golly"]
fn golly_reads_what_we_write() {
    let sandbox = Sandbox::new();
    for seed in 0..60 {
        let rng = &mut Rng::with_seed(seed);
        let (corner, rule) = ([(); 2].map(|()| rng.i64(-900_000..900_000)), random_rule(rng));
        let pattern =
            random_cells(rng, corner, [70, 40]).with_rule(rule).with_generation(2 * rng.u64(..1 << 40) + 1).unwrap();
        if pattern.background_is_alive() {
            // Golly's HashLife takes few B0 rules, and only that one saves positions.
            std::fs::write(sandbox.path("b0.rle"), written(&pattern, Format::Rle)).unwrap();
            let end = run(&pattern, &on(Backend::Tiles), 9u8);
            let counted =
                last_count(&bgolly(&format!("-a QuickLife -m {}", end.generation()), &sandbox.path("b0.rle")));
            assert_eq!(
                counted,
                Some((end.generation().to_string(), end.population().to_string())),
                "seed {seed}, {}",
                pattern.rule()
            );
            continue;
        }
        // Golly 3.3 runs a lopsided MAP rule differently from a macrocell file, even from one of its own.
        let is_lopsided = pattern.rule_string().starts_with("MAP");
        for (format, generations) in [(Format::Rle, 9), (Format::Macrocell, if is_lopsided { 0 } else { 9 })] {
            assert_eq!(
                through_golly(&sandbox, &pattern, format, generations),
                run(&pattern, &on(Backend::Tiles), generations),
                "seed {seed}, {format}"
            );
        }
        for format in [Format::Life105, Format::Life106] {
            assert_eq!(
                through_golly(&sandbox, &pattern, format, 0),
                pattern.clone().with_generation(0u8).unwrap(),
                "seed {seed}, {format}"
            );
        }
        let bounds = pattern.bounding_box().unwrap();
        assert!(
            through_golly(&sandbox, &pattern, Format::Plaintext, 0)
                .same_cells(&pattern.shifted(-bounds.x_min(), -bounds.y_min()).unwrap()),
            "seed {seed}"
        );
    }
}

#[test]
#[ignore = "needs Golly"]
fn a_hexagonal_map_rule_runs_as_in_golly() {
    let sandbox = Sandbox::new();
    for seed in 0..20 {
        let rng = &mut Rng::with_seed(seed);
        // The first letter leaves out B0.
        let table: String = std::iter::repeat_with(|| rng.alphanumeric()).take(20).collect();
        let with_rule = |rule: String| format!("x = 5, y = 3, rule = {rule}\nb2obo$2o$bo!\n");
        std::fs::write(sandbox.path("hex.rle"), with_rule(format!("MAPO{table}A/2"))).unwrap();
        let theirs = last_count(&bgolly("-a Generations -m 20", &sandbox.path("hex.rle")));
        let ours = run(&with_rule(format!("MAPO{table}A/2")).parse().unwrap(), &on(Backend::Auto), 20u8);
        assert_eq!(theirs.unwrap().1, ours.population().to_string(), "seed {seed}");
        let two_states = with_rule(format!("MAPO{table}A"));
        std::fs::write(sandbox.path("hex.rle"), &two_states).unwrap();
        let theirs = last_count(&bgolly("-a QuickLife -m 20", &sandbox.path("hex.rle")));
        let ours = run(&two_states.parse().unwrap(), &on(Backend::Auto), 20u8);
        assert_eq!(theirs.unwrap().1, ours.population().to_string(), "seed {seed}");
    }
}

#[test]
#[ignore = "needs Golly"]
fn every_kind_of_edge_equals_gollys() {
    let sandbox = Sandbox::new();
    for seed in 0..300 {
        let rng = &mut Rng::with_seed(seed);
        let grid = random_grid(rng, "TTPKKCS");
        let pattern = random_on_grid(rng, grid).with_rule(random_rule(rng));
        if !pattern.clone().with_generation(1u8).unwrap().background_is_alive() {
            let (theirs, ours) =
                (through_golly(&sandbox, &pattern, Format::Rle, 11), run(&pattern, &on(Backend::Tiles), 11u8));
            assert!(theirs.same_cells(&ours), "seed {seed}, {}", pattern.rule_string());
        }
    }
}

/// A periodic pattern with our code for it.
struct Coded {
    /// As lifelib spells it.
    rule: &'static str,
    pattern: Pattern,
    code: String,
}

impl Coded {
    /// Of what a pattern becomes, if that is periodic and found within a time.
    fn new(rule: &'static str, pattern: &Pattern, milliseconds: u64) -> Option<Self> {
        let limits = Limits::default().with_timeout(std::time::Duration::from_millis(milliseconds));
        let found = life::analysis::identify(pattern, &on(Backend::Auto), &limits).unwrap();
        let code = found.apgcode.filter(|code| code.starts_with('x') && code != "xs0_0")?;
        Some(Self { rule, code, pattern: run(pattern, &on(Backend::Auto), found.since? - pattern.generation()) })
    }
}

#[test]
#[ignore = "needs lifelib and the public data"]
fn apgcodes_of_lifewikis_patterns_and_of_generations_objects_equal_lifelibs() {
    let folder = lifewiki();
    let files = files_in(&folder.path("lifewiki"));
    let rles = files.iter().filter(|file| file.extension().is_some_and(|extension| extension == "rle"));
    let patterns = rles.filter_map(|file| read_file(file).ok()).map(|document| document.pattern().clone());
    let small = patterns.filter(|pattern| pattern.rule_string() == "B3/S23" && pattern.population() < 5000u32.into());
    let mut all: Vec<Coded> = small.filter_map(|pattern| Coded::new("b3s23", &pattern, 150)).collect();
    assert!(all.len() > 700, "{}", all.len());
    for rule in ["g3b2s", "g4b2s345", "g8b2s345"] {
        let (rng, before) = (&mut Rng::with_seed(1), all.len());
        for _ in 0..400 {
            let cells = random_cells(rng, [0, 0], [4, 4]);
            all.extend(Coded::new(rule, &common::states::with_random_states(rng, &cells, rule.parse().unwrap()), 10));
        }
        assert!(all.len() > before + 10, "{rule}: {}", all.len() - before);
    }
    let line = |coded: &Coded| {
        let rle = String::from_utf8(written(&coded.pattern, Format::Rle)).unwrap();
        format!("{} {}\n", coded.rule, rle.lines().skip(2).collect::<String>())
    };
    folder.write("rles", &all.iter().map(line).collect::<String>());
    let ran =
        folder.shell(&format!("python3 '{}' < rles", project("tests/peers/lifelib_apgcodes.py").display())).exits(0);
    let theirs: Vec<&str> = ran.stdout.lines().filter_map(|line| line.strip_prefix("code ")).collect();
    assert_eq!(theirs.len(), all.len());
    all.iter().zip(theirs).for_each(|(ours, theirs)| assert_eq!(ours.code, theirs, "{}", line(ours)));
}

#[test]
#[ignore = "needs the public data"]
fn giant_ships_are_identified() {
    for (name, period, speed, distance) in
        [("caterpillar", "270", "17c/45 orthogonal", "102"), ("waterbear", "158", "(23,5)c/79", "46")]
    {
        let found = Sandbox::new()
            .life(&format!("identify {} --timeout 1m --json", data_file(&format!("data/{name}.mc.gz")).display()))
            .exits(0)
            .json();
        assert_eq!([&found["period"], &found["speed"]], [period, speed]);
        assert_eq!(found["dy"].as_str().unwrap().trim_start_matches('-'), distance);
    }
}

#[test]
#[ignore = "needs Golly and the public data"]
fn the_workloads_have_their_populations() {
    for row in table(&project("benches/workloads.tsv")).into_iter().filter(|row| row["population"] != "-") {
        let ran = Sandbox::new().life(&format!(
            "run {} --gens {} --json",
            data_file(&row["pattern"]).display(),
            row["generations"]
        ));
        assert_eq!(ran.exits(0).json()["population"], row["population"], "{}", row["name"]);
    }
}

#[test]
#[ignore = "needs Golly and GNU time"]
fn the_memory_cap_holds_for_the_whole_process() {
    let metacatacryst =
        format!("{} --gens 2^34 --memory 100MiB", data_file("golly/HashLife/metacatacryst.mc").display());
    let explosion = |backend: &str| {
        format!("random:999x999 --seed 1 --rule B34/S34 --gens 1e9 --memory 100MiB --timeout 20s --backend {backend}")
    };
    // What one thread has freed must not stay with it while another allocates.
    let on_many_threads = explosion("tiles --threads 8");
    for (arguments, code) in [(metacatacryst, 0), (explosion("hashlife"), 3), (on_many_threads, 3)] {
        let sandbox = Sandbox::new();
        sandbox.shell(&format!("env time -q -f %M -o peak life run {arguments} --checkpoint c.mc")).exits(code);
        let kibibytes: u64 = std::fs::read_to_string(sandbox.path("peak")).unwrap().trim().parse().unwrap();
        assert!(kibibytes < 110 << 10, "{arguments}: {kibibytes} KiB");
    }
}
