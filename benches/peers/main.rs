//! `life` beside its peers, as the tables of `docs/performance.md`.
//!
//! Arguments name the tables to print, and may name workloads to keep to. Without any, it prints
//! all but `gpu` and `earlier`. The latter needs an earlier build of `life` in `LIFE_EARLIER`.
//! A wrong population from `life` ends the run.

#[path = "../../tests/common/mod.rs"]
mod common;
mod programs;

use common::{data_file, project, table};
use life::format::Format;
use programs::{Call, Timing, race};
use std::path::{Path, PathBuf};
use std::process::Command;

const TABLES: [&str; 11] =
    ["hashlife", "chaos", "grid", "streams", "auto", "cap", "load", "soup", "torus", "gpu", "earlier"];

struct Workload {
    group: String,
    name: String,
    file: PathBuf,
    generations: life::BigUint,
    population: Option<String>,
}

impl Workload {
    fn life(&self, name: &str, options: &str) -> Call {
        Call::life(name, "run", Some(&self.file), &format!("--gens {} {options}", self.generations))
    }

    fn bgolly(&self, options: &str) -> Call {
        let increment = if self.group == "grid" { String::new() } else { format!("-i {}", self.generations) };
        Call::bgolly(&self.file, &format!("{options} -m {} {increment}", self.generations))
    }

    /// For the peers that read nothing else.
    fn as_macrocell(&self, scratch: &Path) -> PathBuf {
        let (path, pattern) = (scratch.join(format!("{}.mc", self.name)), common::read_file(&self.file).unwrap());
        std::fs::write(
            &path,
            common::written(&pattern.pattern().clone().with_generation(0u8).unwrap(), Format::Macrocell),
        )
        .unwrap();
        path
    }
}

fn save_random(pattern: &str, options: &str, path: PathBuf) -> PathBuf {
    assert!(
        Command::new(env!("CARGO_BIN_EXE_life"))
            .args(["convert", pattern])
            .arg(&path)
            .args(options.split(' '))
            .status()
            .unwrap()
            .success()
    );
    path
}

fn workloads(scratch: &Path, names: &[String]) -> Vec<Workload> {
    let wanted = table(&project("benches/workloads.tsv"))
        .into_iter()
        .filter(|row| names.is_empty() || names.contains(&row["name"]));
    let workload = |row: std::collections::HashMap<String, String>| {
        let (name, pattern) = (row["name"].clone(), &row["pattern"]);
        let file = if pattern.starts_with("random:") {
            save_random(pattern, &row["options"], scratch.join(format!("{name}.rle")))
        } else {
            data_file(pattern)
        };
        if !file.exists() {
            eprintln!("left out {name}: there is no file {}", file.display());
            return None;
        }
        let population = Some(row["population"].clone()).filter(|population| population != "-");
        Some(Workload {
            group: row["group"].clone(),
            name,
            file,
            generations: life::parse_count(&row["generations"]).unwrap(),
            population,
        })
    };
    wanted.filter_map(workload).collect()
}

/// Near 1, the second decimal is the point.
fn bold_ratio(ratio: f64) -> String {
    format!("**{ratio:.*}x**", if ratio < 1.5 { 2 } else { 1 })
}

fn print_row(cells: impl IntoIterator<Item = String>) {
    println!("| {} |", cells.into_iter().collect::<Vec<_>>().join(" | "));
}

/// Times each job's calls. With `has_ratios`, the first call is the peer that the others are held against.
fn print_table<'a>(title: &str, has_ratios: bool, jobs: impl Iterator<Item = (&'a str, Option<String>, Vec<Call>)>) {
    println!("\n{title}\n");
    let mut rows: Vec<Vec<Option<Timing>>> = Vec::new();
    for (name, mut population, mut calls) in jobs {
        let missing: Vec<Call> = calls.extract_if(.., |call| !call.is_installed()).collect();
        if rows.is_empty() {
            missing.iter().for_each(|call| eprintln!("left out {}, which is not installed", call.name));
            print_row(["workload".into()].into_iter().chain(calls.iter().map(|call| call.name.clone())));
            print_row((0..=calls.len()).map(|_| "---".into()));
        }
        let mut timings = race(&calls);
        for (call, timing) in calls.iter().zip(&mut timings) {
            let found = timing.as_ref().and_then(|timing| timing.population.clone());
            if found.is_some_and(|found| has_ratios && *population.get_or_insert(found.clone()) != found) {
                assert!(
                    ["bgolly", "lifelib", "gol_engines"].contains(&&*call.name),
                    "{} has a wrong population for {name}",
                    call.name
                );
                eprintln!("left out {} on {name}, since its population differs", call.name);
                *timing = None;
            }
        }
        let cell = |(at, timing): (usize, &Option<Timing>)| match (timing, &timings[0]) {
            (None, _) => "failed".into(),
            (Some(timing), _) if timing.is_cut_short => format!("over {:.0} s", timing.seconds),
            (Some(timing), first) => {
                let ratio = first
                    .as_ref()
                    .filter(|_| has_ratios && at > 0)
                    .map(|first| format!(", {}", bold_ratio(first.seconds / timing.seconds)));
                format!(
                    "{:.*} s, {} MiB{}",
                    if timing.seconds < 0.1 { 3 } else { 2 },
                    timing.seconds,
                    timing.peak_bytes >> 20,
                    ratio.unwrap_or_default()
                )
            }
        };
        print_row([name.into()].into_iter().chain(timings.iter().enumerate().map(cell)));
        rows.push(timings);
    }
    if has_ratios && rows.len() > 1 {
        let mean = |column: usize, value: fn(&Timing) -> f64| {
            let pairs = rows
                .iter()
                .filter_map(|row| row[0].as_ref().zip(row[column].as_ref().filter(|timing| !timing.is_cut_short)));
            let logs: Vec<f64> = pairs.map(|(first, timing)| (value(first) / value(timing)).ln()).collect();
            (logs.iter().sum::<f64>() / logs.len() as f64).exp()
        };
        let cell = |column: usize| {
            format!(
                "{:.2} of the memory, {}",
                1.0 / mean(column, |timing| timing.peak_bytes as f64),
                bold_ratio(mean(column, |timing| timing.seconds))
            )
        };
        print_row(["geometric mean".into(), String::new()].into_iter().chain((1..rows[0].len()).map(cell)));
    }
}

/// Every job of the other tables but `auto` and `gpu`, and the main one.
fn print_beside_earlier_build(all: &[Workload], scratch: &Path) {
    let earlier = std::env::var("LIFE_EARLIER").expect("LIFE_EARLIER names an earlier build of life");
    let job = |name, population, now: Call| (name, population, vec![now.by_other_build("earlier", &earlier), now]);
    for threads in [1, 2] {
        let each_workload = all.iter().filter(|workload| threads == 1 || workload.group != "streams").map(|workload| {
            let backend = match &*workload.group {
                "hashlife" => "auto",
                "streams" => "streamlife",
                _ => "tiles",
            };
            let now = workload.life("now", &format!("--threads {threads} --backend {backend}"));
            job(&*workload.name, workload.population.clone(), now)
        });
        print_table(&format!("The workloads beside an earlier build, with --threads {threads}"), true, each_workload);
    }
    let large_rle = save_random("random:8100x8100", "--seed 1", scratch.join("load.rle"));
    let metacatacryst = data_file("golly/HashLife/metacatacryst.mc");
    let others = [
        ("gosper", "run", None, "gosper --gens 1e9"),
        ("cap", "run", Some(&*metacatacryst), "--gens 2^34 --memory 100MiB --threads 1"),
        ("load", "info", Some(&*large_rle), ""),
        ("soup", "soup", None, "--count 60000 --seed k_bench --threads 1"),
        ("torus", "run", None, "random:16384x16384 --seed 1 --edges torus --gens 256 --threads 1"),
    ];
    let others =
        others.map(|(name, command, file, options)| job(name, None, Call::life("now", command, file, options)));
    print_table("Other jobs beside an earlier build", true, others.into_iter());
}

fn print(name: &str, all: &[Workload], scratch: &Path) {
    let of = |groups: &'static [&str]| all.iter().filter(move |workload| groups.contains(&&*workload.group));
    let print_each =
        |title: &str, workloads: &mut dyn Iterator<Item = &Workload>, calls: &dyn Fn(&Workload) -> Vec<Call>| {
            print_table(
                title,
                true,
                workloads.map(|workload| (&*workload.name, workload.population.clone(), calls(workload))),
            );
        };
    let ours = |workload: &Workload, options: &str| {
        [("life, 1 thread", 1), ("life, 2 threads", 2)]
            .map(|(name, threads)| workload.life(name, &format!("--threads {threads} {options}")))
    };
    let metacatacryst = || all.iter().filter(|workload| workload.name == "metacatacryst");
    let torus = |side: u32, options: &str| {
        Call::life(
            &format!("{side}x{side}"),
            "run",
            None,
            &format!("random:{side}x{side} --seed 1 --edges torus {options}"),
        )
    };
    match name {
        "hashlife" => print_each("HashLife workloads, on the default backend", &mut of(&["hashlife"]), &|workload| {
            let file = workload.as_macrocell(scratch);
            let others = [
                Call::lifelib(&file, &workload.generations.to_string(), 1),
                Call::gol_engines(&file, workload.generations.bits() - 1, scratch),
            ];
            [workload.bgolly("-a HashLife -M 8000")].into_iter().chain(ours(workload, "")).chain(others).collect()
        }),
        "chaos" | "grid" => print_each(
            "Tiles beside QuickLife",
            &mut all.iter().filter(|workload| workload.group == name),
            &|workload| {
                [workload.bgolly("-a QuickLife")].into_iter().chain(ours(workload, "--backend tiles")).collect()
            },
        ),
        "streams" => print_each("StreamLife", &mut of(&["streams"]), &|workload| {
            vec![
                Call::lifelib(&workload.as_macrocell(scratch), &workload.generations.to_string(), -1),
                workload.life("life", "--backend streamlife"),
            ]
        }),
        "auto" => print_each("Each backend beside auto", &mut of(&["hashlife", "chaos", "grid"]), &|workload| {
            let limited = ["hashlife", "tiles"]
                .map(|backend| workload.life(backend, &format!("--backend {backend} --timeout 4s")));
            [workload.life("auto", "")].into_iter().chain(limited).collect()
        }),
        "cap" => print_each("Within 100 MiB", &mut metacatacryst(), &|workload| {
            [workload.bgolly("-a HashLife -M 100")].into_iter().chain(ours(workload, "--memory 100MiB")).collect()
        }),
        "load" => print_table(
            "Loading RLE",
            true,
            [("5 MB", 2550), ("50 MB", 8100)].into_iter().map(|(name, side)| {
                let file = save_random(&format!("random:{side}x{side}"), "--seed 1", scratch.join("load.rle"));
                (
                    name,
                    None,
                    vec![Call::bgolly(&file, "-a QuickLife -m 0"), Call::life("life", "info", Some(&file), "")],
                )
            }),
        ),
        "soup" => print_each(
            "60,000 soups on one thread, beside bgolly on metacatacryst",
            &mut metacatacryst(),
            &|workload| {
                vec![
                    workload.bgolly("-a HashLife -M 8000"),
                    Call::life("life soup", "soup", None, "--count 60000 --seed k_bench --threads 1"),
                ]
            },
        ),
        "torus" => print_table(
            "A random torus on one thread",
            false,
            [("0 generations", 0), ("256 generations", 256)].into_iter().map(|(name, generations)| {
                (name, None, [2048, 16384].map(|side| torus(side, &format!("--gens {generations} --threads 1"))).into())
            }),
        ),
        "earlier" => print_beside_earlier_build(all, scratch),
        _ => print_table(
            "A random torus on the GPU",
            false,
            [("0 generations", 0), ("20,000 generations", 20_000)].into_iter().map(|(name, generations)| {
                (name, None, vec![torus(65536, &format!("--gens {generations} --backend gpu"))])
            }),
        ),
    }
}

fn main() {
    // `cargo test --all-targets` runs this without the flag.
    if !std::env::args().any(|argument| argument == "--bench") {
        return;
    }
    let (tables, names): (Vec<String>, _) = std::env::args()
        .skip(1)
        .filter(|argument| !argument.starts_with("--"))
        .partition(|name| TABLES.contains(&&**name));
    let scratch = tempfile::tempdir().unwrap();
    let all = workloads(scratch.path(), &names);
    for name in TABLES.into_iter().filter(|&name| {
        if tables.is_empty() { !["gpu", "earlier"].contains(&name) } else { tables.iter().any(|wanted| wanted == name) }
    }) {
        print(name, &all, scratch.path());
    }
}
