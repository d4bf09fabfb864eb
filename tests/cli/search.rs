//! `life search`.

use crate::sandbox::Sandbox;

#[test]
fn each_outcome_has_its_exit_code_and_only_results_go_to_stdout() {
    let sandbox = Sandbox::new();
    let found = sandbox.life("search ship --speed c/4d").exits(0).says("found 1");
    assert_eq!(sandbox.piped(&found.stdout, "identify - --json").exits(0).json()["apgcode"], "xq4_153");
    assert_eq!(sandbox.life("search ship --speed c/3 --width 6").exits(4).says("none").stdout, "");
    let stopped = sandbox.life("search ship --speed c/19 --timeout 500ms --json").exits(3).says("--timeout").json();
    assert_eq!((&stopped["outcome"], &stopped["proved"]), (&"stopped".into(), &false.into()));
    sandbox.life("search ship --speed 3c/4").exits(1).says("speed limit");
    sandbox.life("search still-life --cells 8 --all --count").exits(2);
}

#[test]
fn many_results_go_side_by_side() {
    let sandbox = Sandbox::new();
    let listed = sandbox.life("search still-life --cells 8 --all -o all.rle --csv").exits(0);
    assert_eq!((listed.stdout.lines().count(), sandbox.pattern("all.rle").population()), (1 + 9, 72u8.into()));
}

#[test]
fn merge_adds_up_the_shards_of_a_search() {
    let sandbox = Sandbox::new();
    sandbox
        .shell("for i in 1 2; do life search still-life --cells 15 --all --shard $i/2 --json > $i.json || [ $? = 4 ]; done")
        .exits(0);
    sandbox.life("merge 2.json").exits(3).says("missing shards: 1/2");
    assert_eq!(sandbox.life("merge 1.json 2.json -o all.rle --json").exits(0).json()["count"], "1353");
    assert_eq!(sandbox.pattern("all.rle").population(), (1353u32 * 15).into());
    sandbox.life("merge 1.json 1.json").exits(1).says("each shard once");
}

#[cfg(unix)]
#[test]
fn a_search_that_is_killed_goes_on_from_its_checkpoint() {
    let sandbox = Sandbox::new();
    let search =
        "life search still-life --cells 17 --count --threads 1 --checkpoint c.json --checkpoint-every 20ms --json";
    sandbox
        .shell(&format!("{search} & until [ -s c.json ]; do sleep 0.01; done; kill -9 $!; wait $! || true"))
        .exits(0);
    assert!(sandbox.read("c.json").contains(r#""outcome":"stopped""#));
    // OEIS A019473.
    assert_eq!(sandbox.shell(search).exits(0).says("going on from").json()["count"], "7773");
}
