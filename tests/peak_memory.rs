//! --memory in every phase, by the peak that the system saw.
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
        ("envelope acorn --rule B2/S --gens 1e9 --timeout 3s -o a.mc", 3, "move"),
        ("formula acorn --rule B2/S --timeout 3s", 3, "move"),
        ("find o! random:6000x6000 --seed 1 --density 0.1", 3, "move"),
        ("objects gosper --gens 2e7", 3, "move"),
        ("run block --rule R90,C2,S1-9999,B1-9999 --gens 1e9 --timeout 3s --backend ranged", 3, "move"),
    ];
    for (arguments, code, pages) in cases {
        let (ended_with, peak) = measure(&sandbox, &format!("{arguments} --memory 48MiB"), pages);
        assert!(ended_with == Some(code) && peak <= 48, "{arguments}: {ended_with:?}, {peak} MiB");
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
