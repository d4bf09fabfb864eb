//! --timeout and the limits that the system sets, in every phase.

use crate::common::{on, run};
use crate::sandbox::Sandbox;
use life::Backend;

#[test]
fn a_limit_on_addresses_stops_a_run_at_an_exact_generation() {
    let sandbox = Sandbox::new();
    let soup = "random:1024x1024 --seed 1 --rule B34/S34";
    sandbox.life(&format!("convert {soup} start.mc")).exits(0);
    for options in ["--backend hashlife --threads 1", "--threads 64"] {
        let script =
            format!("rm -f c.mc; ulimit -v 90000; life run {soup} --gens 1e9 --timeout 2s --checkpoint c.mc {options}");
        sandbox.shell(&script).exits(3);
        let saved = sandbox.pattern("c.mc");
        assert_eq!(saved, run(&sandbox.pattern("start.mc"), &on(Backend::Tiles), saved.generation().clone()));
    }
}

#[test]
fn work_is_done_where_no_thread_can_be_started() {
    let sandbox = Sandbox::new();
    for arguments in [
        "info random:3000x3000 --seed 1",
        "run random:999x999 --seed 1 --gens 99 --backend tiles",
        "soup --count 99 --seed s",
    ] {
        let mut command = sandbox.command(&format!("{arguments} --threads 4 --json"));
        // No stack of this size can be had.
        let alone =
            crate::sandbox::Ran::from(command.env("RUST_MIN_STACK", (1u64 << 60).to_string()).output().unwrap());
        let [alone, usual] = [alone, sandbox.life(&format!("{arguments} --json"))].map(|ran| ran.exits(0).json());
        assert_eq!((&alone["population"], &alone["objects"]), (&usual["population"], &usual["objects"]));
    }
}

#[test]
fn the_timeout_holds_while_reading_and_writing() {
    let sandbox = Sandbox::new();
    for command in ["info", "identify", "run --gens 1", "render -o a.png"] {
        sandbox.life(&format!("{command} random:60000x60000 --memory 2GiB --timeout 10ms")).exits(3).says("time limit");
    }
    sandbox
        .life("convert xq4_153 --window 0,0,3x3 --grid 60000x60000 a.json --timeout 50ms")
        .exits(3)
        .says("time limit");
    assert!(sandbox.files().is_empty());
    let batch = sandbox.shell("mkfifo pipe; exec 3<>pipe; life info - glider --timeout 10ms --json <pipe");
    assert_eq!(batch.exits(3).says("time limit").objects()[1]["population"], "5");
}
