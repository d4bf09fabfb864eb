//! `life` beside its peers, as the tables in `benches/results`.
//!
//! Arguments name the tables to print, and may name workloads to keep to. Without any, it prints
//! all but `others`, `gpu`, `threads` and `earlier`. The last needs an earlier build of `life` in `LIFE_EARLIER`.
//! A usual table that ran in full replaces its file. A wrong answer from `life` ends the run.

mod census;
#[path = "../../tests/common/mod.rs"]
mod common;
mod machine;
mod programs;
mod reactions;
mod search;
mod tables;
mod textbook;
mod toolkit;
mod workloads;

use common::{data_file, gollys_rules};
use life::format::Format;
use life::{Pattern, Simd};
use programs::{Call, race};
use std::path::Path;
use tables::{Job, geometric_mean, print_head, print_row, print_table, take_printed};
use workloads::{Workload, save_random};

const USUAL_TABLES: [&str; 24] = [
    "hashlife",
    "gol-engines",
    "cap",
    "life",
    "totalistic",
    "isotropic",
    "map",
    "puffer",
    "grid",
    "tables",
    "generations",
    "generations-torus",
    "ranged",
    "ranged-far",
    "bugs",
    "auto",
    "census",
    "toolkit",
    "streams",
    "load",
    "torus",
    "sparse",
    "search",
    "reactions",
];
const OTHER_TABLES: [&str; 4] = ["others", "gpu", "threads", "earlier"];
/// The groups of workloads that Golly runs with QuickLife.
const SOUPS: [&str; 4] = ["life", "totalistic", "isotropic", "map"];

struct Benchmark<'a> {
    /// The workloads to keep to, unless there are none.
    names: Vec<String>,
    scratch: &'a Path,
}

/// On one thread and on two with AVX2, and on one with AVX-512.
fn ours(workload: &Workload, options: &str) -> [Call; 3] {
    let columns = [("AVX2", Simd::Avx2, 1), ("AVX2, 2 threads", Simd::Avx2, 2), ("AVX-512", Simd::Avx512, 1)];
    columns.map(|(name, simd, threads)| workload.life(name, &format!("--threads {threads} {options}")).with(simd))
}

fn torus(side: u32, options: &str) -> Call {
    Call::life(
        &format!("{side}x{side}"),
        "run",
        None,
        &format!("random:{side}x{side} --seed 1 --edges torus {options}"),
    )
}

impl Benchmark<'_> {
    fn workloads(&self, groups: &[&str]) -> Vec<Workload> {
        Workload::all(groups, &self.names, self.scratch)
    }

    fn print_each(&self, title: &str, groups: &[&str], calls: impl Fn(&Workload) -> Vec<Call>) {
        print_table(title, true, self.workloads(groups).iter().map(|workload| workload.job(calls(workload))));
    }

    fn print_beside_golly(&self, group: &str, algorithm: &str) {
        self.print_each(&format!("The workloads `{group}`, on the default backend"), &[group], |workload| {
            [workload.bgolly(algorithm)].into_iter().chain(ours(workload, "")).collect()
        });
    }

    fn print(&self, table: &str) {
        let scratch = self.scratch;
        match table {
            "hashlife" => self.print_beside_golly(table, "-a HashLife -M 8000"),
            "tables" => self.print_each("Tables, trees and von Neumann's rules", &[table, "jvn"], |workload| {
                let algorithm = if workload.group == "jvn" { "JvN" } else { "RuleLoader" };
                let options = format!("-a {algorithm} -M 8000 -s {}/", gollys_rules().display());
                [workload.bgolly(&options)].into_iter().chain(ours(workload, "")).collect()
            }),
            "generations" | "generations-torus" => self.print_beside_golly(table, "-a Generations -M 8000"),
            // These rules use AVX2 under AVX-512 too.
            "ranged" | "ranged-far" => self.print_each("Larger than Life", &[table], |workload| {
                [workload.bgolly("-a Larger than Life")]
                    .into_iter()
                    .chain(ours(workload, "").into_iter().take(2))
                    .collect()
            }),
            "bugs" => self.print_bugs(),
            "cap" => self.print_capped(),
            "auto" => self.print_auto(),
            "census" => census::print(scratch),
            "sparse" => textbook::print(scratch),
            "reactions" => reactions::print(scratch),
            "search" => search::print(scratch),
            "toolkit" => toolkit::print(scratch),
            "earlier" => self.print_beside_earlier_build(),
            "others" => self.print_each("Other HashLife programs", &["hashlife"], |workload| {
                let file = workload.as_macrocell(scratch);
                let lifelib = Call::lifelib(&file, &workload.generations.to_string(), 1);
                let gol_engines = Call::gol_engines(&file, workload.generations.bits() - 1, 2, scratch);
                vec![workload.life("life, 2 threads", "--threads 2"), lifelib, gol_engines]
            }),
            "gol-engines" => self.print_each("HashLife beside gol_engines, on one thread", &["hashlife"], |workload| {
                let peer =
                    Call::gol_engines(&workload.as_macrocell(scratch), workload.generations.bits() - 1, 1, scratch);
                vec![peer, workload.life("life", "--backend hashlife --threads 1").with(Simd::Avx2)]
            }),
            "streams" => self.print_each("StreamLife", &[table], |workload| {
                let lifelib = Call::lifelib(&workload.as_macrocell(scratch), &workload.generations.to_string(), -1);
                vec![lifelib, workload.life("life", "--backend streamlife")]
            }),
            "load" => {
                let job = |(name, side)| {
                    let file = save_random(&format!("random:{side}x{side}"), "--seed 1", scratch.join("load.rle"));
                    Job::new(
                        name,
                        vec![Call::bgolly(&file, "-a QuickLife -m 0"), Call::life("life", "info", Some(&file), "")],
                    )
                };
                print_table("Loading RLE", true, [("5 MB", 2550), ("50 MB", 8100)].into_iter().map(job));
            }
            "torus" => {
                let job = |generations| {
                    let calls = [2048, 16384].map(|side| torus(side, &format!("--gens {generations} --threads 1")));
                    Job::new(&format!("{generations} generations"), calls.into())
                };
                print_table("A random torus on one thread", false, [0, 256].map(job));
            }
            "gpu" => machine::print_gpu(),
            "threads" => machine::print_threads(scratch),
            _ => self.print_beside_golly(table, "-a QuickLife"),
        }
    }

    /// Bugs in a column, which fly side by side.
    fn print_bugs(&self) {
        let bug = common::builtin("bug.rle");
        let call = |gap: u32| {
            let place = |flock: Pattern, number: u32| flock.union(&bug.shifted(0, number * gap).unwrap()).unwrap();
            let file = self.scratch.join(format!("bugs-{gap}.rle"));
            std::fs::write(&file, common::written(&(1..4).fold(bug.clone(), place), Format::Rle)).unwrap();
            let options = "--gens 2^16 --backend ranged --threads 1";
            Call::life(&format!("{gap} apart"), "run", Some(&file), options).with(Simd::Avx2)
        };
        print_table("Four bugs", true, [Job::new("2^16 generations", [30, 1000, 1_000_000].map(call).into())]);
    }

    /// Only the largest workloads, since the process itself takes much of a small cap.
    fn print_capped(&self) {
        const LEAST_BYTES: u64 = 256 << 20;
        let job = |workload: &Workload| {
            let uncapped = workload.life("uncapped", "--threads 1").with(Simd::Avx2);
            let bytes = uncapped.time().map(|timing| timing.peak_bytes).filter(|&bytes| bytes >= LEAST_BYTES)?;
            let capped =
                workload.life("capped", &format!("--threads 1 --timeout 20s --memory {}MiB", (bytes / 3) >> 20));
            Some(workload.job(vec![uncapped, capped.with(Simd::Avx2)]))
        };
        print_table("Capped at a third of the memory", true, self.workloads(&["hashlife"]).iter().filter_map(job));
    }

    /// A row for each workload on which `auto` is slower than its target allows.
    fn print_auto(&self) {
        const MOST_SLOWDOWN: f64 = 1.15;
        print_head("`auto` beside the best backend", ["workload", "auto", "best", "as long"].map(String::from).into());
        let mut slowdowns = Vec::new();
        for workload in self.workloads(&[&["hashlife"][..], &SOUPS].concat()) {
            let call = |backend: &str, options: &str| {
                workload.life(backend, &format!("--threads 1 --backend {backend} {options}")).with(Simd::Avx2)
            };
            // A backend that takes longer than this is not the best.
            let limit = format!("--timeout {:.0}ms", 1300.0 * call("auto", "").time().unwrap().seconds);
            let calls = [call("auto", ""), call("hashlife", &limit), call("tiles", &limit)];
            let timings = race(&calls).into_iter().map(|timing| timing.filter(|timing| !timing.is_cut_short));
            let seconds: Vec<f64> =
                timings.map(|timing| timing.map_or(f64::INFINITY, |timing| timing.seconds)).collect();
            let best = (0..calls.len()).min_by(|&a, &b| seconds[a].total_cmp(&seconds[b])).unwrap();
            let slowdown = seconds[0] / seconds[best];
            if slowdown > MOST_SLOWDOWN {
                let best = format!("{}, {:.2} s", calls[best].name, seconds[best]);
                print_row([workload.name, format!("{:.2} s", seconds[0]), best, format!("{slowdown:.2}x")]);
            }
            slowdowns.push(slowdown);
        }
        let name = format!("geometric mean of all {}", slowdowns.len());
        print_row([name, String::new(), String::new(), format!("{:.2}x", geometric_mean(slowdowns.into_iter()))]);
    }

    /// Every workload, and one job of each other kind.
    fn print_beside_earlier_build(&self) {
        let earlier = std::env::var("LIFE_EARLIER").expect("LIFE_EARLIER names an earlier build of life");
        let both = |now: Call| vec![now.by_other_build("earlier", &earlier), now];
        for threads in [1, 2] {
            let groups =
                [&["hashlife", "puffer", "grid"][..], &SOUPS, if threads == 1 { &["streams"] } else { &[] }].concat();
            self.print_each(
                &format!("The workloads beside an earlier build, with --threads {threads}"),
                &groups,
                |workload| {
                    let backend = if workload.group == "streams" { "streamlife" } else { "auto" };
                    both(workload.life("now", &format!("--threads {threads} --backend {backend}")))
                },
            );
        }
        let large_rle = save_random("random:8100x8100", "--seed 1", self.scratch.join("load.rle"));
        let metacatacryst = data_file("golly/HashLife/metacatacryst.mc");
        let others = [
            ("gosper", "run", None, "gosper --gens 1e9"),
            ("cap", "run", Some(&*metacatacryst), "--gens 2^34 --memory 100MiB --threads 1"),
            ("load", "info", Some(&*large_rle), ""),
            ("soup", "soup", None, "--count 60000 --seed k_bench --threads 1"),
            ("torus", "run", None, "random:16384x16384 --seed 1 --edges torus --gens 256 --threads 1"),
        ];
        let job = |(name, command, file, options)| Job::new(name, both(Call::life("now", command, file, options)));
        print_table("Other jobs beside an earlier build", true, others.map(job));
    }
}

fn main() {
    if let [_, flag, file, generations] = &std::env::args().collect::<Vec<_>>()[..]
        && flag == textbook::FLAG
    {
        return textbook::run(file, generations.parse().unwrap());
    }
    // `cargo test --all-targets` runs this without the flag.
    if !std::env::args().any(|argument| argument == "--bench") {
        return;
    }
    let is_table = |name: &String| USUAL_TABLES.contains(&&**name) || OTHER_TABLES.contains(&&**name);
    let arguments = std::env::args().skip(1).filter(|argument| !argument.starts_with("--"));
    let (mut tables, names): (Vec<String>, _) = arguments.partition(is_table);
    if tables.is_empty() {
        tables = USUAL_TABLES.map(String::from).into();
    }
    let scratch = tempfile::tempdir().unwrap();
    let benchmark = Benchmark { names, scratch: scratch.path() };
    for table in &tables {
        benchmark.print(table);
        let rows = take_printed();
        if benchmark.names.is_empty() && USUAL_TABLES.contains(&&**table) {
            let head =
                format!("Written by `LIFE_ROUNDS={} cargo bench --bench peers -- {table}`.\n", programs::rounds());
            std::fs::write(common::project(&format!("benches/results/{table}.md")), head + &rows).unwrap();
        }
    }
}
