//! Rules with more states, and their files.

use crate::sandbox::Sandbox;
use serde_json::json;

/// A rule under which a cell in state 1 takes this state.
fn rule_file(state: u8) -> String {
    format!("@RULE Turn\n@TABLE\nn_states:9\nneighborhood:oneDimensional\nsymmetries:none\n1,0,0,{state}\n")
}

const CELL: &str = "x = 1, y = 1, rule = Turn\nA!\n";

#[test]
fn run_and_info_count_each_state() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.life("info star-wars --json").exits(0).json()["states"], json!({"1": "4"}));
    // The four cells of a block are dying, and each side has given birth to two.
    assert_eq!(
        sandbox.life("run block --rule /2/3 --gens 1 --json").exits(0).json()["states"],
        json!({"1": "8", "2": "4"})
    );
    assert!(sandbox.life("run glider --gens 1 --json").exits(0).json().get("states").is_none());
}

#[test]
fn a_rule_is_looked_for_in_order() {
    let sandbox = Sandbox::new();
    let run = || {
        let mut command = sandbox.command("run own/cell.rle --gens 1 --json --rules given");
        crate::sandbox::Ran::from(command.env("LIFE_RULES", "listed").output().unwrap())
    };
    sandbox.write("own/cell.rle", CELL);
    std::fs::create_dir(sandbox.path("given")).unwrap();
    run().exits(1).says("Turn.rule").says("folder own, in the folder given, in the folder listed");
    let embedded = format!("{CELL}{}", rule_file(5));
    let files = [
        ("listed/Turn.rule", rule_file(2)),
        ("given/Turn.rule", rule_file(3)),
        ("own/Turn.rule", rule_file(4)),
        ("own/cell.rle", embedded),
    ];
    for (state, (name, text)) in (2..).zip(files) {
        sandbox.write(name, &text);
        assert_eq!(run().exits(0).json()["states"], json!({format!("{state}"): "1"}), "{name}");
    }
}

#[test]
fn a_checkpoint_resumes_without_the_rule_file() {
    let (here, there) = (Sandbox::new(), Sandbox::new());
    here.write("Turn.rule", &(rule_file(2) + "2,0,0,3\n3,0,0,1\n"));
    here.write("cell.rle", CELL);
    here.life("run cell.rle --gens 1 --checkpoint c.mc").exits(0);
    there.write("c.mc", &here.read("c.mc"));
    // A rule of the same name there must not take its place.
    there.write("Turn.rule", &rule_file(8));
    assert_eq!(there.life("run c.mc --to 3002 --json").exits(0).json()["states"], json!({"3": "1"}));
}

#[test]
fn a_checkpoint_is_not_resumed_under_a_changed_rule_of_the_same_name() {
    let sandbox = Sandbox::new();
    sandbox.write("cell.rle", CELL);
    for state in [2, 3] {
        sandbox.write("Turn.rule", &rule_file(state));
        let ran = sandbox.life(&format!("run cell.rle --gens {state} --checkpoint c.mc --json")).exits(0);
        assert_eq!(ran.json()["states"], json!({format!("{state}"): "1"}));
    }
}

#[test]
fn marks_count_only_when_asked() {
    let (sandbox, file) = (Sandbox::new(), "x = 3, y = 1, rule = LifeHistory\nABF!");
    assert_eq!(sandbox.piped(file, "info - --json").exits(0).json()["population"], "1");
    assert_eq!(sandbox.piped(file, "info - --states --json").exits(0).json()["population"], "3");
}

#[test]
fn a_format_without_states_leaves_no_file() {
    let sandbox = Sandbox::new();
    sandbox.life("convert wireworld out.cells").exits(1).says("rle and mc");
    sandbox.life("run wireworld --gens 1e30 --backend sparse -o out.cells").exits(1).says("rle and mc");
    assert!(sandbox.files().is_empty());
}

#[test]
fn the_backends_are_compared_on_states() {
    let report = Sandbox::new().life("compare star-wars --gens 40").exits(0).stdout;
    assert!(["sparse", "hashlife", "tiles"].iter().all(|backend| report.contains(backend)), "{report}");
}

#[test]
fn a_rule_file_may_have_a_name_that_means_something_else() {
    let sandbox = Sandbox::new();
    let states =
        |arguments: &str| sandbox.life(&format!("run {arguments} --gens 1 --json")).exits(0).json()["states"].clone();
    sandbox.write("cell.rle", CELL);
    for name in ["Maze", "Life", "S", "R2D2", "WireWorld", "Other#1"] {
        sandbox.write(&format!("rules/{name}.rule"), &rule_file(7));
        for saved in ["saved.rle", "saved.mc"] {
            sandbox.life(&format!("convert cell.rle {saved} --rule rules/{name}.rule")).exits(0);
            assert_eq!(states(saved), json!({"7": "1"}), "{name}, {saved}");
        }
    }
    for rule in ["Maze", "R2D2", "Maze.rule"] {
        assert_eq!(states(&format!("cell.rle --rules rules --rule {rule}")), json!({"7": "1"}), "{rule}");
    }
    sandbox.life("info glider --rules rules --rule wireworlds").exits(1).says("nearest name is `WireWorld`");
}

#[test]
fn a_rule_file_that_was_edited_after_a_save_is_pointed_out() {
    let sandbox = Sandbox::new();
    sandbox.write("cell.rle", CELL);
    sandbox.write("Turn.rule", &rule_file(2));
    sandbox.life("convert cell.rle saved.rle").exits(0);
    assert_eq!(sandbox.life("info saved.rle").exits(0).stderr, "");
    sandbox.write("Turn.rule", &rule_file(3));
    let ran = sandbox.life("run saved.rle --gens 1 --csv").exits(0).says("differs from ./Turn.rule");
    assert!(ran.stdout.ends_with(",2=1\n"), "{ran:?}");
}

#[test]
fn a_checkpoint_keeps_its_marks_unasked() {
    let sandbox = Sandbox::new();
    sandbox.life("run blinker --rule LifeHistory --gens 1 --checkpoint c.mc").exits(0);
    assert_eq!(sandbox.life("run c.mc --to 2 --states --json").exits(0).json()["states"], json!({"1": "3", "2": "2"}));
}

#[test]
fn a_rule_file_is_read_within_the_memory_limit() {
    let sandbox = Sandbox::new();
    let values: Vec<String> = (0..60).map(|state| state.to_string()).collect();
    let variables = ["a", "b", "c"].map(|name| format!("var {name}={{{}}}\n", values.join(","))).concat();
    let header = "@RULE Big\n@TABLE\nn_states:60\nneighborhood:Moore\nsymmetries:none";
    sandbox.write("Big.rule", &format!("{header}\n{variables}a,a,b,b,c,c,0,0,0,a"));
    for command in ["info glider --rule Big.rule", "soup --count 1 --rule Big"] {
        sandbox.life(&format!("{command} --memory 30MiB")).exits(1).says("--memory allows more");
    }
}

#[test]
fn a_rule_file_named_like_a_history_rule_keeps_its_states_under_another_rule() {
    let file = format!("x = 3, y = 1, rule = SeedsHistory\nABC!\n{}", rule_file(2).replace("Turn", "SeedsHistory"));
    assert!(Sandbox::new().piped(&file, "convert - - --rule 23/3/8").exits(0).stdout.contains("\nABC!\n"));
}

#[test]
fn a_mark_that_can_stop_a_birth_runs() {
    let file = "x = 5, y = 3, rule = LifeSuper\nFH2$2.3A!";
    assert_eq!(Sandbox::new().piped(file, "run - --gens 4 --json").exits(0).json()["population"], "3");
}

#[test]
fn diff_counts_only_the_marks_that_the_files_have() {
    let (sandbox, head) = (Sandbox::new(), "x = 9, y = 9, rule = LifeHistory\n.A$2.A$3A");
    sandbox.piped(&format!("{head}!"), "diff - glider@gen1 --up-to phase").exits(0);
    let found =
        sandbox.piped(&format!("{head}5$5.2B!"), "diff - glider@rot90,20,20 --up-to symmetry --json").exits(4).json();
    assert_eq!([&found["only_in_first"], &found["only_in_second"]], ["2", "0"]);
}
