//! Soup searches that are stopped, that meet hard soups, and that are merged.

use crate::sandbox::Sandbox;
use serde_json::{Value, json};

fn apgcodes(census: &Value) -> Vec<&str> {
    census["objects"].as_array().unwrap().iter().map(|object| object["apgcode"].as_str().unwrap()).collect()
}

#[test]
fn a_search_in_pieces_equals_an_unbroken_one() {
    let sandbox = Sandbox::new();
    let search = "soup --count 4000 --seed s --shard 2/3 --json";
    let mut pieces = 0;
    let last = loop {
        pieces += 1;
        let ran = sandbox.life(&format!(
            "{search} --checkpoint c.json --timeout {}ms --threads {}",
            8 * pieces,
            1 + pieces % 3
        ));
        assert_eq!(sandbox.read("c.json"), ran.stdout);
        if ran.code != 3 {
            break ran.exits(0).says("going on from c.json");
        }
    };
    assert_eq!(last.stdout, sandbox.life(search).stdout);
    sandbox
        .life("soup --count 9 --seed s --checkpoint c.json")
        .exits(0)
        .says("another search; it is kept as c.old1.json");
    assert_eq!(sandbox.read("c.old1.json"), last.stdout);
}

#[test]
fn a_search_without_a_seed_goes_on_with_that_of_its_checkpoint_until_it_is_finished() {
    let sandbox = Sandbox::new();
    let seed = |options: &str| {
        sandbox.life(&format!("soup --count 50 --checkpoint c.json --json{options}")).json()["seed"].clone()
    };
    let first = seed(" --timeout 0");
    assert_eq!(seed(""), first);
    assert_ne!(seed(""), first);
}

#[test]
fn one_soup_never_ends_a_search() {
    let sandbox = Sandbox::new();
    for memory in ["2GiB", "16MiB"] {
        let search = format!("soup --rule B36/S23 --count 100 --seed a --shard 5/10 --json --memory {memory}");
        let census = sandbox.life(&search).exits(0).json();
        assert_eq!((&census["soups"], &census["unsettled"]), (&json!(10), &json!(["a24"])), "{memory}");
    }
}

#[test]
fn a_soup_that_did_not_fit_the_memory_is_run_again_from_a_checkpoint() {
    let sandbox = Sandbox::new();
    let search = "soup --rule B2/S --count 4 --seed s --shard 2/2 --json";
    let whole = sandbox.life(search).exits(0).json();
    let mut cramped = whole.clone();
    cramped["out_of_memory"] = json!(["s3"]);
    sandbox.write("c.json", &cramped.to_string());
    assert_eq!(sandbox.life(&format!("{search} --checkpoint c.json")).exits(0).says("going on").json(), whole);
}

#[test]
fn a_puffer_has_one_code_in_every_soup() {
    // As apgsearch finds it, in `tests/peers/apgsearch.rs`.
    const PUFFER: &str = "yl170_1_8_4a9d539b04cbe36bc88b71b4c04b0035";
    for symmetry in ["C1", "C2_4"] {
        let search = format!("soup --rule B368/S245 --seed m --symmetry {symmetry} --count 6 --json");
        let census = Sandbox::new().life(&search).exits(0).json();
        assert_eq!(census["growing"][0]["apgcode"], PUFFER, "{symmetry}");
    }
}

#[test]
fn an_explosive_rule_is_named_at_once() {
    let sandbox = Sandbox::new();
    for rule in ["B2/S", "B34/S34", "B3/S12345"] {
        let ran = sandbox.life(&format!("soup --count 3 --seed s --rule {rule} --json")).exits(0).says("is explosive");
        assert_eq!(ran.json()["unsettled"], json!(["s0", "s1", "s2"]));
    }
    sandbox.life("soup --count 1 --seed s --shard 2/2 --rule B37/S23").exits(0).says("is explosive");
    assert_eq!(sandbox.life("soup --count 3 --seed s --rule B3678/S34678").exits(0).stderr, "");
}

#[test]
fn a_hexagonal_object_has_one_code_in_a_search_and_in_an_older_file() {
    let sandbox = Sandbox::new();
    let census = sandbox.life("soup --count 200 --seed h --rule B2/S34H --json").exits(0).json();
    assert!(apgcodes(&census).contains(&"xp2_3") && !apgcodes(&census).contains(&"xp2_12"));
    let older = json!({"rule": "B2/S34H", "symmetry": "C1", "seed": "h", "count": 9, "shards": ["1/1"], "complete": true,
        "soups": 9, "unsettled": [], "growing": [], "objects": [
            {"apgcode": "xp2_3", "count": 5, "samples": ["h1", "h4"]}, {"apgcode": "xp2_12", "count": 2, "samples": ["h0", "h4"]}]});
    let merged = sandbox.piped(&older.to_string(), "merge - --json").exits(0).json();
    assert_eq!(
        merged["objects"],
        json!([{"apgcode": "xp2_3", "name": null, "count": 7, "samples": ["h0", "h1", "h4"]}])
    );
}

#[test]
fn merge_refuses_what_no_search_writes_and_names_its_files() {
    let sandbox = Sandbox::new();
    let shard = |options: &str| sandbox.life(&format!("soup --count 20 --json {options}")).exits(0).stdout;
    let good = shard("--seed s --shard 1/2");
    let damages = [
        ("xs4_33", "junk", "`junk` is not the apgcode"),
        ("xs4_33", "xs5_33", "`xs5_33` is not the apgcode"),
        (r#"["1/2"]"#, r#"["1/2","1/2"]"#, "a shard is listed twice"),
        (r#""s0""#, r#""s1""#, "`s1` is not one of its seeds"),
        (r#""soups":10"#, r#""soups":9"#, "do not agree"),
        (r#""growing":[]"#, r#""growing":[{"seed":"s0","apgcode":"yl1"}]"#, "`yl1` is not the apgcode"),
    ];
    for (right, wrong, cause) in damages {
        sandbox.write("bad.json", &good.replace(right, wrong));
        sandbox.life("merge bad.json").exits(1).says("bad.json: ").says(cause);
    }
    for (name, text) in [("a.json", &good), ("b.json", &good), ("c.json", &shard("--seed t --shard 2/2"))] {
        sandbox.write(name, text);
    }
    sandbox.life("merge a.json b.json").exits(1).says("twice, in a.json and in b.json");
    sandbox.life("merge a.json c.json").exits(1).says("a.json has 20").says("c.json has 20");
}

#[test]
fn a_replicator_is_named_and_stays_so_in_a_merge() {
    let sandbox = Sandbox::new();
    let search = "soup --rule B36/S23 --seed s --count 382 --shard 382/382";
    let census = sandbox.life(&format!("{search} --json --checkpoint a.json")).exits(0).json();
    assert_eq!(census["growing"], json!([{"seed": "s381", "apgcode": "zz_REPLICATOR"}]));
    assert!(sandbox.life("merge a.json").stdout.contains("replicator"));
}
