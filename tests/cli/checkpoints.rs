//! Typing a command with a checkpoint again.

use crate::common::{builtin, by_definition, on, run};
use crate::sandbox::{Ran, Sandbox};
use life::Backend;

fn generations(ran: &Ran) -> Vec<u64> {
    ran.objects().iter().map(|report| report["generation"].as_str().unwrap().parse().unwrap()).collect()
}

#[test]
fn the_same_command_goes_on_from_its_checkpoint() {
    let sandbox = Sandbox::new();
    let slow = "run gosper --gens 1e9 --backend sparse --checkpoint c.mc.gz --timeout 500ms --json";
    let first = generations(&sandbox.life(slow).exits(3))[0];
    let second = sandbox.life(slow).exits(3).says(&format!("going on from c.mc.gz, which is at generation {first}"));
    assert!(generations(&second)[0] >= first);
    // Also after a command that names the checkpoint as its pattern.
    sandbox.life("run c.mc.gz --to 1e6 --checkpoint c.mc.gz").exits(0);
    let last = sandbox.life("run gosper --gens 1e9 --checkpoint c.mc.gz --json").exits(0).says("at generation 1000000");
    assert_eq!((&last.json()["population"], sandbox.files()), (&"166666713".into(), vec!["c.mc.gz".into()]));
    assert_eq!(
        sandbox.life("info c.mc.gz --json").json()["comments"],
        sandbox.life("info gosper --json").json()["comments"]
    );
}

#[test]
fn any_other_file_is_kept_aside() {
    let others = [
        ("gosper --gens 200", "another run"),
        ("acorn --gens 200 --rule B36/S23", "another run"),
        ("acorn --gens 200 --grid 99x99", "another run"),
        ("acorn --gens 50", "past the end"),
    ];
    for (arguments, reason) in others {
        let sandbox = Sandbox::new();
        sandbox.life("run acorn --gens 100 --checkpoint c.mc").exits(0);
        sandbox
            .life(&format!("run {arguments} --checkpoint c.mc -o out.mc"))
            .exits(0)
            .says(reason)
            .says("kept as c.old1.mc");
        assert_eq!(sandbox.pattern("c.old1.mc"), by_definition(&builtin("acorn.rle"), 100u8));
        assert_eq!(sandbox.pattern("c.mc"), sandbox.pattern("out.mc"));
    }
    let sandbox = Sandbox::new();
    sandbox.write("c.mc", "Some notes.");
    sandbox.life("run glider --gens 4 --grid 9x9 --backend hashlife --checkpoint c.mc").exits(1);
    assert_eq!(sandbox.files(), ["c.mc"]);
    sandbox.life("run glider --gens 4 --checkpoint c.mc").exits(0).says("is no checkpoint");
    assert_eq!(sandbox.read("c.old1.mc"), "Some notes.");
}

#[test]
fn a_checkpoint_that_was_edited_is_not_trusted() {
    let sandbox = Sandbox::new();
    sandbox.life("run acorn --gens 100 --checkpoint c.mc").exits(0);
    sandbox.write("c.mc", &sandbox.read("c.mc").replace("#G 100", "#G 101"));
    sandbox.life("run acorn --gens 200 --checkpoint c.mc").exits(0).says("kept as c.old1.mc");
    assert_eq!(sandbox.pattern("c.mc"), by_definition(&builtin("acorn.rle"), 200u8));
}

#[test]
fn a_resumed_series_stays_on_its_grid() {
    for pattern in ["gosper", "c.mc"] {
        let sandbox = Sandbox::new();
        let series = "--to 1e7 --every 3000000 --checkpoint c.mc --json";
        let stopped = sandbox.life(&format!("run gosper {series} --backend sparse --timeout 500ms")).exits(3);
        assert!(matches!(generations(&stopped)[..], [0, 1..3_000_000]));
        let resumed = sandbox.life(&format!("run {pattern} {series}")).exits(0);
        assert_eq!(generations(&resumed), [3_000_000, 6_000_000, 9_000_000, 10_000_000]);
    }
}

#[test]
fn a_resumed_series_keeps_its_samples_for_the_estimate() {
    let sandbox = Sandbox::new();
    for _ in 0..2 {
        let ran = sandbox.life("run gosper --gens 30000 --every 300 --checkpoint c.mc").exits(0);
        assert!(ran.stdout.contains("generation^0.99"), "{ran:?}");
    }
}

#[test]
fn a_checkpoint_that_is_also_the_output_or_is_full_of_comments_is_resumed() {
    let sandbox = Sandbox::new();
    sandbox.write("talk.rle", &format!("{}3o!", "#C a\n".repeat(100_000)));
    for arguments in ["acorn --gens 9 --checkpoint a.mc -o a.mc", "talk.rle --gens 9 --checkpoint b.mc"] {
        sandbox.life(&format!("run {arguments}")).exits(0);
        sandbox.life(&format!("run {arguments}")).exits(0).says("going on");
    }
}

#[test]
fn a_resumed_run_writes_what_an_unbroken_one_does() {
    let sandbox = Sandbox::new();
    sandbox.write("a.rle", "#O Someone\nx = 3, y = 1\n3o!\n[[ ZOOM 4 ]]");
    sandbox.life("run a.rle --gens 4 --checkpoint c.mc").exits(0);
    let resumed = sandbox.life("run a.rle --gens 9 --checkpoint c.mc -o -").exits(0).says("going on");
    assert_eq!(resumed.stdout, sandbox.life("run a.rle --gens 9 -o -").stdout);
}

#[test]
fn a_checkpoint_is_resumed_in_the_memory_that_wrote_it() {
    let sandbox = Sandbox::new();
    let run = "run random:5000x5000 --seed 1 --backend tiles --memory 50MiB --checkpoint c.mc --gens";
    sandbox.life(&format!("{run} 1")).exits(0);
    sandbox.life(&format!("{run} 2")).exits(0).says("going on");
}

#[test]
fn a_save_that_is_out_of_all_proportion_gives_way_to_a_macrocell_file() {
    let sandbox = Sandbox::new();
    let ran = sandbox.life("run gosper --gens 1e10 --timeout 1s -o a.rle").exits(3);
    ran.says("a.rescued1.mc");
    assert_eq!(sandbox.pattern("a.rescued1.mc"), run(&builtin("gosper.rle"), &on(Backend::HashLife), 10u64.pow(10)));
}

#[test]
#[cfg(unix)]
fn a_file_that_appears_at_the_checkpoint_during_a_run_is_kept() {
    let sandbox = Sandbox::new();
    for (work, name) in
        [("run random:99x99 --seed 1 --rule B34/S34 --gens 1e9", "a.mc"), ("soup --count 1e9 --seed s", "b.json")]
    {
        // The run's first checkpoint shows that it has started.
        let wait = format!("until [ -s {name} ]; do sleep 0.01; done");
        let script = format!(
            "life {work} --checkpoint {name} --checkpoint-every 0.5s > /dev/null & {wait}; echo theirs > {name}; kill $!; wait"
        );
        sandbox.shell(&script).says("written by another run");
        assert_eq!(sandbox.read(&name.replace('.', ".old1.")), "theirs\n");
    }
}
