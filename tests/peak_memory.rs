//! The limits on memory and time, and Ctrl-C, for every command. Memory is judged by the peak that the system saw.
//!
//! Linux starts a child's peak at its parent's. So these tests have a process of their own, and keep it small.
#![cfg(target_os = "linux")]

#[path = "common/mod.rs"]
mod common;
#[expect(dead_code)]
#[path = "cli/sandbox.rs"]
mod sandbox;

use sandbox::Sandbox;
use std::io::Write;
use std::process::Stdio;
use wait4::Wait4;

/// The exit code and the peak memory in MiB.
fn measure(sandbox: &Sandbox, arguments: &str, pages: &str) -> (Option<i32>, u64) {
    let mut command = sandbox.command(arguments);
    let ended =
        command.env("LIFE_PAGES", pages).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap().wait4().unwrap();
    (ended.status.code(), ended.rusage.maxrss >> 20)
}

#[test]
fn the_memory_cap_holds_in_every_phase() {
    let sandbox = Sandbox::new();
    let explosion = "random:700x700 --seed 1 --rule B34/S34 --gens 1e9 --timeout 3s --backend";
    let cases = [
        ("render glider --size 8192x2048 -o a.png", 0, "move"),
        ("render gosper --gens 1e9 --size 3000x3000 -o a.svg", 0, "move"),
        ("render glider --size 8192x8192 -o a.gif", 3, "move"),
        ("render gosper --gens 1e9 --size 8192x8192 -o a.png", 3, "move"),
        ("render random:2000x2000 --age 1000 --gens 1000 -o a.png", 3, "move"),
        ("convert random:13000x13000 --window 1,1,12000x12000 a.mc", 1, "move"),
        (&format!("run {explosion} hashlife"), 3, "copy"),
        (&format!("run {explosion} tiles"), 3, "copy"),
        ("run acorn --rule B2/S --until population>1e12 --timeout 3s", 3, "move"),
        ("find o! random:6000x6000 --seed 1 --density 0.1", 3, "move"),
        ("objects gosper --gens 2e7", 3, "move"),
        ("run block --rule R90,C2,S1-9999,B1-9999 --gens 1e9 --timeout 3s --backend ranged", 3, "move"),
    ];
    for (arguments, code, pages) in cases {
        let (ended_with, peak) = measure(&sandbox, &format!("{arguments} --memory 48MiB"), pages);
        assert!(ended_with == Some(code) && peak <= 48, "{arguments}: {ended_with:?}, {peak} MiB");
    }
}

/// For each command that can take long, work that would take far more than the limits below allow.
const HEAVY_WORK: [&str; 33] = [
    "run random:700x700 --seed 1 --rule B34/S34 --gens 1e9",
    "run blinker --gens 1e9 --every 1 --plot a.png",
    "compare random:700x700 --seed 1 --rule B34/S34 --gens 1e9 --budget 1h",
    "info random:99x99@gen1e9 --seed 1 --rule B34/S34",
    "convert gosper@gen1e10 a.rle",
    "combine random:99x99@gen1e9 block --seed 1 --rule B34/S34",
    "diff random:99x99 block --seed 1 --rule B34/S34 --up-to phase",
    "find glider gosper --gens 3e7",
    "find glider gosper --gens 3e7 --csv",
    "find random:1580x1580 glider --seed 1",
    "identify random:99x99 --seed 1 --rule B34/S34",
    "census random:99x99 --seed 1 --rule B34/S34",
    "objects max --gens 15000",
    "envelope acorn --rule B2/S --gens 1e9 -o a.mc",
    "formula acorn --rule B2/S",
    "collide sir-robin weekender",
    "collide glider glider glider glider",
    "collide glider block --slow 9 --makes pulsar --clean",
    "isolate random:700x700 sir-robin --seed 1 --gens 1e9",
    "search catalysts herschel --most 4 -o a.rle",
    "search catalysts random:16x16 --seed 1 --rule B2/S --with xp2_12 --gens 1000",
    "search rules glider --all",
    "rule --sample 100000 --seed 1",
    "search ship --speed c/7 --width 12",
    "search oscillator --period 19 --size 20x20",
    "search still-life --cells 40 --all -o a.rle",
    "search parent pulsar --all -o a.rle",
    "search parent sir-robin --gens 6",
    "soup --count 1e9 --seed s",
    "render max --gens 15000 --without-ships -o a.png",
    "render gosper --frames 9999 --size 2000x2000 -o a.gif",
    "info glider --rule W100000",
    "merge endless.json",
];
/// The commands that take no pattern, and the viewer, which has tests of its own.
const LIGHT_COMMANDS: [&str; 6] = ["patterns", "view", "completions", "man", "licences", "help"];

#[test]
#[ignore = "it waits for each limit in turn, which takes a minute"]
fn every_command_keeps_to_every_limit() {
    /// Ends the command well after any grace period, so that one that ignores a limit fails and does not hang.
    const KILL: &str = "timeout --preserve-status -k 30";
    let sandbox = Sandbox::new();
    let overview = sandbox.life("--help").stdout;
    let listed = overview.lines().skip_while(|line| *line != "Commands:").skip(1).take_while(|line| !line.is_empty());
    for name in listed.filter_map(|line| line.strip_prefix("  ")?.split(' ').next()).filter(|name| !name.is_empty()) {
        assert!(LIGHT_COMMANDS.contains(&name) || HEAVY_WORK.iter().any(|work| work.starts_with(name)), "{name}");
    }
    let values: Vec<String> = (0..60).map(|state| state.to_string()).collect();
    let variables = ["a", "b", "c"].map(|name| format!("var {name}={{{}}}\n", values.join(","))).concat();
    let table = format!("@TABLE\nn_states:60\nneighborhood:Moore\nsymmetries:none\n{variables}a,a,b,b,c,c,0,0,0,a");
    sandbox.write("W100000.rule", &table);
    std::os::unix::fs::symlink("/dev/zero", sandbox.path("endless.json")).unwrap();
    for work in HEAVY_WORK {
        let ends = |script: String| sandbox.shell(&format!("{script} > /dev/null || echo $?")).stdout.trim().to_owned();
        // `merge` has no options for limits, and caps its input by the default one.
        let (timeout, memory) =
            if work.starts_with("merge") { ("", "") } else { ("--timeout 300ms", "--memory 48MiB") };
        let code = ends(format!("ulimit -v 300000; {KILL} 30 life {work} {timeout}"));
        assert!(["1", "3"].contains(&&*code), "{work} under ulimit: {code}");
        let code = ends(format!("{KILL} -s INT 0.2 life {work}"));
        assert!(["1", "130"].contains(&&*code), "{work} after Ctrl-C: {code}");
        if !memory.is_empty() {
            let code = ends(format!("{KILL} 30 life {work} {timeout}"));
            assert!(["1", "3"].contains(&&*code), "{work} with a timeout: {code}");
            let (code, peak) = measure(&sandbox, &format!("{work} {memory} --timeout 1s"), "move");
            assert!(matches!(code, Some(1 | 3)) && peak <= 48, "{work}: {code:?}, {peak} MiB");
        }
    }
}

#[test]
fn long_rows_and_comments_count_as_memory() {
    let sandbox = Sandbox::new();
    let comment = "a".repeat(2000);
    let files = [
        ("row.csv", "", "0,".repeat(1000), 2_000, ""),
        ("list.lif", "#Life 1.06\n", format!("#D {comment}\n"), 25_000, "0 0"),
        ("script.rle", "x = 1, y = 1\no!\n", format!("{comment}\n"), 12_000, ""),
    ];
    for (name, head, piece, pieces, tail) in files {
        let mut file = std::fs::File::create(sandbox.path(name)).unwrap();
        for text in [head].into_iter().chain(std::iter::repeat_n(piece.as_str(), pieces)).chain([tail]) {
            file.write_all(text.as_bytes()).unwrap();
        }
    }
    for name in sandbox.files() {
        let (code, peak) = measure(&sandbox, &format!("run {name} --gens 1 --memory 48MiB"), "move");
        assert!(code == Some(1) && peak <= 48, "{name}: {code:?}, {peak} MiB");
    }
}
