//! The commands of the research toolkit: their keys, pipes, exit codes and limits.

use crate::sandbox::Sandbox;
use serde_json::{Value, json};

fn picked(report: &Value, keys: &str) -> Value {
    keys.split(' ').map(|key| report[key].clone()).collect()
}

#[test]
fn a_file_of_the_whole_name_wins_over_a_placing() {
    let sandbox = Sandbox::new();
    let box_of =
        |arguments: &str| picked(&sandbox.life(arguments).exits(0).json()["bounding_box"], "x_min y_min width");
    assert_eq!(box_of("info blinker@rot90,-4,2 --json"), json!(["-4", "2", "1"]));
    assert_eq!(box_of("info blinker@7,7 --window 8,7,9x9 --json"), json!(["8", "7", "2"]));
    sandbox.write("blinker@rot90,-4,2", "2o$2o!");
    assert_eq!(box_of("info blinker@rot90,-4,2 --json"), json!(["0", "0", "2"]));
    assert_eq!(box_of("info blinker@rot90,-4,2@5,5 --json"), json!(["5", "5", "2"]));
    let piped = sandbox.piped("3o!", "info -@gen1,3,3 --json").exits(0).json();
    assert_eq!(json!([piped["pattern"], piped["bounding_box"]["y_max"]]), json!(["-@gen1,3,3", "5"]));
    sandbox.life("info glider@rot45").exits(1).says("glider@rot45: `rot45` is no step");
    sandbox.life("info me@home.rle").exits(1).says("no such file");
    assert_eq!(box_of("info blinker@19,20 --grid 8x8 --json"), json!(["-4", "-4", "8"]));
    sandbox.life("info glider@20,20 --grid 8x8 --edges dead").exits(1).says("do not fit the grid");
}

#[test]
fn combine_writes_to_a_pipe_or_reports_on_a_file() {
    let sandbox = Sandbox::new();
    let both = sandbox.life("combine glider eater@5,5").exits(0).stdout;
    assert_eq!(sandbox.piped(&both, "census - --json").json()["objects"][0]["name"], "eater 1");
    let report = sandbox.life("combine glider eater@5,5 -o both.rle --json").exits(0).json();
    assert_eq!(report, sandbox.life("info both.rle --json").json());
    sandbox.life("combine glider eater@5,5 --grid 20x20 -o torus.rle").exits(0);
    sandbox.life("diff torus.rle both.rle --up-to shift").exits(0);
    assert_eq!(sandbox.pattern("torus.rle").rule_string(), "B3/S23:T20,20");
    sandbox.life("combine glider bug").exits(1).says("different rules").says("--rule");
    sandbox.life("combine glider bug --rule Life").exits(0);
    sandbox.life("combine - -").exits(2);
    let huge = sandbox.life("combine gosper@gen6e12 block@-9,-9").exits(0).says("macrocell").stdout;
    assert_eq!(sandbox.piped(&huge, "info - --json").json()["population"], "1000000000040");
}

#[test]
fn diff_answers_by_its_exit_code() {
    let sandbox = Sandbox::new();
    let keys = "same only_in_first only_in_second placing";
    assert_eq!(
        picked(&sandbox.life("diff block beehive --json").exits(4).json(), keys),
        json!([false, "2", "4", null])
    );
    let same = sandbox.life("diff glider glider@gen1,rot90,4,-5 --up-to phase --json").exits(0).json();
    assert_eq!(picked(&same, keys), json!([true, "0", "0", "gen1,rot90,4,-5"]));
    sandbox.life("diff blinker blinker@gen1 -o ends.rle").exits(4);
    assert_eq!(sandbox.pattern("ends.rle").cells().unwrap(), [(1, -1), (0, 0), (2, 0), (1, 1)]);
    sandbox.life("diff blinker blinker@gen1 -o ends.png").exits(4);
    let picture = image::open(sandbox.path("ends.png")).unwrap().into_rgb8();
    let colour = |x: u32, y: u32| picture.get_pixel(picture.width() * x / 4, picture.height() * y / 4).0;
    assert_eq!([colour(2, 2), colour(1, 2), colour(2, 1)], [[150; 3], [213, 94, 0], [0, 114, 178]]);
}

#[test]
fn find_lists_counts_and_replaces() {
    let sandbox = Sandbox::new();
    let found = sandbox.life("find glider glider@gen1,rot90,7,-2 --json").exits(0).json();
    assert_eq!(
        picked(&found, "count matches"),
        json!(["1", [{"x": "7", "y": "-2", "orientation": "rot90", "phase": "1"}]])
    );
    assert_eq!(sandbox.life("find glider glider@gen1 --exact --json").exits(0).json()["count"], "0");
    let counts = sandbox.life("find block r-pentomino acorn --gens 6000 --count --json").exits(0).objects();
    assert_eq!(
        counts.iter().map(|it| picked(it, "count matches")).collect::<Value>(),
        json!([["8", null], ["34", null]])
    );
    let swapped = sandbox.life("find block queen-bee-shuttle --replace !").exits(0).says("replaced      2").stdout;
    assert_eq!(sandbox.piped(&swapped, "info - --json").json()["population"], "12");
    sandbox.life("find glider gosper --gens 1e12").exits(1).says("33333333333 copies");
    sandbox.write("signal.rle", "x = 5, y = 1, rule = WireWorld\nBA.BC!");
    assert_eq!(sandbox.life("find BA! signal.rle --exact --json").exits(0).json()["count"], "1");
    sandbox.life("find glider gosper -o out.rle").exits(2);
}

#[test]
fn the_other_reports_have_their_keys() {
    let sandbox = Sandbox::new();
    let json = |arguments: &str| sandbox.life(&format!("{arguments} --json")).exits(0).json();
    let object = &json("objects xq4_153@gen1,rot90,3,4")["objects"][0];
    assert_eq!(
        picked(object, "apgcode name x y orientation phase"),
        json!(["xq4_153", "glider", "3", "4", "rot90", "1"])
    );
    assert_eq!(picked(&json("run diehard --until empty"), "generation met complete"), json!(["130", true, true]));
    assert_eq!(
        picked(&json("run diehard --until empty --gens 9"), "generation met complete"),
        json!(["9", false, true])
    );
    assert_eq!(json("run diehard --gens 9").get("met"), None);
    assert_eq!(picked(&json("envelope blinker --gens 5 -o e.rle"), "population format"), json!(["5", "rle"]));
    assert_eq!(picked(&json("formula gosper"), "degree period since leading"), json!([1, "30", "0", "1/6"]));
    let eaten = json("collide glider eater --makes eater_1 --clean -o eaten.rle");
    assert_eq!(eaten["collisions"][0]["objects"], json!([{"apgcode": "xs7_178c", "name": "eater 1", "count": 1}]));
    assert_eq!(sandbox.pattern("eaten.rle").population(), 12u8.into());
    assert_eq!(json("identify gosper")["emits"], json!([{"apgcode": "xq4_153", "name": "glider", "count": 1}]));
    let keys = "min_population max_population rotor stator symmetry";
    assert_eq!(picked(&json("identify pulsar"), keys), json!(["48", "72", "64", "24", "D8_1"]));
    for (arguments, rows) in [
        ("objects r-pentomino --gens 1200", 25),
        ("formula gosper", 30),
        ("collide glider block", 6),
        ("diff block block", 1),
    ] {
        assert_eq!(sandbox.life(&format!("{arguments} --csv")).exits(0).stdout.lines().count(), 1 + rows);
    }
}

#[test]
fn a_wait_reports_its_samples_and_goes_on_only_from_its_own_checkpoint() {
    let sandbox = Sandbox::new();
    let rows = sandbox.life("run diehard --until empty --every 50 --json").exits(0).objects();
    assert_eq!(
        rows.iter().map(|row| picked(row, "generation met")).collect::<Value>(),
        json!([["0", false], ["50", false], ["100", false], ["130", true]])
    );
    let wait =
        |more: &str| sandbox.life(&format!("run pulsar --until population>60 --checkpoint c.mc --json{more}")).exits(0);
    sandbox.life("run pulsar --gens 30 --checkpoint c.mc").exits(0);
    assert_eq!(wait(" --gens 1").says("another run").json()["met"], false);
    assert_eq!(wait("").says("going on").json()["generation"], "2");
    sandbox.life("run pulsar --gens 30 --checkpoint c.mc").exits(0).says("going on");
    assert_eq!(wait("").says("another run").json()["generation"], "2");
    sandbox.life("run pulsar --until population").exits(2).says("in quotes");
}

#[test]
fn the_timeout_holds_in_each() {
    let chaos = "acorn --rule B2/S";
    let commands = [
        format!("info {}", chaos.replace("acorn", "acorn@gen1e9")),
        format!("find block {chaos} --gens 1e9"),
        format!("objects {chaos} --gens 1e9"),
        format!("envelope {chaos} --gens 1e9 -o part.mc"),
        format!("formula {chaos}"),
        format!("run {chaos} --until population>1e15"),
        format!("run {chaos} --until empty"),
        format!("diff acorn {} --up-to phase", chaos.replace("acorn", "block")),
        "collide sir-robin weekender".into(),
    ];
    for command in commands {
        Sandbox::new().life(&format!("{command} --timeout 100ms")).exits(3).says("time limit");
    }
}
