//! Files and commands like those in users' reports of wrong answers and lost work.

use crate::common::{project, table};
use crate::sandbox::Sandbox;
use serde_json::json;

#[test]
fn each_reported_file_gets_the_answer_of_its_source() {
    let sandbox = Sandbox::new();
    for row in table(&project("tests/reports/expected.tsv")) {
        let file = project("tests/reports").join(&row["file"]);
        let ran = sandbox.life(&format!("{} {} --json", row["command"], file.display()));
        if row["key"] == "error" {
            ran.exits(1).says("B1/S1").says("R1,C0,M1,S1..1,B1..1,NN");
        } else {
            let found = row["key"].split('.').fold(ran.exits(0).json(), |json, key| json[key].clone());
            assert_eq!(found, row["value"], "{}", row["file"]);
        }
    }
}

#[test]
fn a_family_that_does_not_run_is_named() {
    let families = [
        ("Critters", "Margolus"),
        ("M0,8,4,3,2,5,9,7,1,6,10,11,12,13,14,15", "Margolus"),
        ("B3/S23|B2/S", "alternating"),
        ("3D4..7/5", "three-dimensional"),
        ("B3/S23/F0/K8/L4", "BSFKL"),
        ("345/2/1-1-1", "extended Generations"),
        ("RG3/L1/B3/S23/RB4/RS5", "regenerating"),
        ("R1,I8,S2-3,B3,NM", "CAViewer"),
        ("B456/S34LHistory", "3x3 square"),
    ];
    for (rule, family) in families {
        Sandbox::new().life(&format!("info glider --rule {rule}")).exits(1).says(family);
    }
}

#[test]
fn boards_and_pictures_of_a_finite_grid_hold_its_true_cells() {
    let sandbox = Sandbox::new();
    let step = |board: &str, rule: &str| {
        sandbox.piped(board, &format!("run - --rule {rule} --edges torus --gens 1 -o - --format json")).exits(0)
    };
    let (empty, full) = ("[[0,0,0],[0,0,0],[0,0,0]]\n", "[[1,1,1],[1,1,1],[1,1,1]]\n");
    assert_eq!(step(empty, "B0/S").says("live cells    9").stdout, full);
    assert_eq!(
        [step(empty, "B0/S8").stdout, step(full, "B0/S8").stdout, step(full, "B0/S").stdout],
        [full, full, empty]
    );
    sandbox.life("render block --rule B0/S --grid 6x6 --gens 1 --cell-size 1 -o a.png").exits(0);
    // All but the block and the 12 cells around it are born.
    assert_eq!(sandbox.life("info a.png --json").exits(0).json()["population"], "20");
}

#[test]
fn a_save_that_would_change_the_future_is_refused() {
    let sandbox = Sandbox::new();
    for name in ["a.lif", "a.cells"] {
        sandbox.life(&format!("convert glider@gen1 {name} --rule B03/S23")).exits(1).says("odd generation");
        sandbox.life(&format!("convert glider@gen2 {name} --rule B03/S23")).exits(0);
    }
}

#[test]
fn a_drawn_picture_reads_back_as_its_cells() {
    let sandbox = Sandbox::new();
    for options in ["--theme dark", "--theme light --age --gens 3", "--theme dark --age --gens 3"] {
        sandbox.life(&format!("render pulsar --cell-size 1 {options} -o a.png")).exits(0);
        sandbox.life("diff a.png pulsar --up-to shift").exits(0);
    }
}

#[test]
fn rows_of_tags_with_an_end_mark_are_not_taken_for_one_row() {
    Sandbox::new().piped("bob\nbbo\nooo!", "info -").exits(1).says("look like rows");
}

#[test]
fn tables_of_states_and_spreadsheet_numbers_load() {
    let sandbox = Sandbox::new();
    for text in ["[[0,2,13],[1,0,0]]", "0 2 13\n1 0 0", "0E+00;2;1.3E+01\n1;0;0", "[[ 0  2 13]\n [ 1  0  0]]"] {
        let states = sandbox.piped(text, "info - --rule /2/20 --json").exits(0).json()["states"].clone();
        assert_eq!(states, json!({"1": "1", "2": "1", "13": "1"}), "{text}");
    }
    sandbox.piped("0,2,3\n1,0,0", "info -").exits(1).says("row 1, column 2: a cell has state 2");
    assert_eq!(sandbox.piped("0E+00,1E+00\n1E+00,1E+00", "info - --json").exits(0).json()["population"], "3");
}

#[test]
fn what_is_to_be_made_means_those_very_cells() {
    let count = |makes: &str| {
        let found =
            Sandbox::new().life(&format!("collide glider glider --makes {makes} --clean --json")).exits(0).json();
        found["collisions"].as_array().unwrap().len()
    };
    assert_eq!(["bi-block", "block+block"].map(count), [1, 2]);
}

#[test]
fn identify_says_what_it_knows() {
    let sandbox = Sandbox::new();
    assert!(sandbox.life("identify 2o$o!").exits(0).stdout.contains("becomes a still life at generation 1"));
    assert_eq!(sandbox.life("identify weekender --period 21 --json").exits(0).json()["period"], "7");
    assert_eq!(sandbox.life("identify weekender --period 8 --json").exits(4).json()["kind"], "unknown");
    sandbox.life("identify blinker --grid 9x9").exits(0).says("need an isotropic rule on the unbounded plane");
    let unknown = sandbox.life("identify random:99x99 --seed 1 --rule B34/S34 --timeout 300ms --json").exits(3).json();
    let number = |key: &str| unknown[key].as_str().unwrap().parse::<u64>().unwrap();
    assert!(number("no_period_up_to") <= number("checked_to"));
}

#[test]
fn names_ignore_case_spaces_and_hyphens() {
    let sandbox = Sandbox::new();
    for (typed, name) in [("Herschel", "Herschel"), ("PiHeptomino", "Pi-heptomino"), ("biblock", "bi-block")] {
        assert_eq!(sandbox.life(&format!("identify {typed} --json")).exits(0).json()["name"], name);
    }
    sandbox.life("info ship-tei").exits(1).says("ship-tie");
}

#[test]
fn saves_keep_comments_and_all_of_a_rule_file() {
    let sandbox = Sandbox::new();
    let rule = "@RULE Keep\nAbout it.\n@TABLE\n# why\nn_states:3\nneighborhood:Moore\nsymmetries:none\n@NAMES\n1 on\n@ICONS\ncircles\n";
    sandbox.write("a.rle", &format!("#N One\n#O Someone\n#C   indented\nx = 1, y = 1, rule = Keep\nA!\n{rule}"));
    for command in [
        "convert a.rle b.mc",
        "convert b.mc b.rle",
        "combine b.rle a.rle@5,5 -o c.rle",
        "envelope c.rle --gens 1 -o d.rle",
    ] {
        sandbox.life(command).exits(0);
    }
    let saved = sandbox.read("d.rle");
    assert!(saved.ends_with(rule) && saved.contains("One\n#O Someone\n#C   indented\nx = "), "{saved}");
}

#[test]
fn a_timeline_is_not_overwritten() {
    let (sandbox, timeline) = (Sandbox::new(), "[M2]\n#FRAMES 2 0 1 2^0\n*$\n4 1 0 0 0\n**$\n4 3 0 0 0\n");
    sandbox.write("a.mc", timeline);
    sandbox.life("run a.mc --gens 1 -o a.mc").exits(1).says("timeline");
    assert_eq!(sandbox.read("a.mc"), timeline);
}

#[test]
fn a_save_says_when_golly_cannot_read_it() {
    let sandbox = Sandbox::new();
    for arguments in ["bug a.mc", "glider a.rle --edges mirror", "bug a.rle --edges klein", "block a.rle --rule B4/S3L"]
    {
        sandbox.life(&format!("convert {arguments}")).exits(0).says("Golly cannot read");
    }
    assert!(sandbox.life("convert block - --rule B2o/S2m34H").exits(0).stdout.contains("rule = MAP"));
    for to in [1, 2] {
        let ran = sandbox.life(&format!("run block --rule B2o/S2m34H --to {to} --checkpoint c.mc")).exits(0);
        assert_eq!(ran.stderr.contains("going on"), to == 2);
    }
}

#[test]
fn a_soup_search_goes_on_to_a_larger_count() {
    let sandbox = Sandbox::new();
    let search = |options: &str| sandbox.life(&format!("soup --seed s --shard 2/3 --json {options}")).exits(0);
    search("--count 40 --checkpoint c.json");
    assert_eq!(search("--count 100 --checkpoint c.json").says("going on").stdout, search("--count 100").stdout);
    assert_eq!(sandbox.files(), ["c.json"]);
    sandbox.life("soup --count 2 --checkpoint any.json").exits(0);
    sandbox.life("soup --count 3 --checkpoint any.json").exits(0).says("going on");
}

#[test]
fn hexagonal_soups_keep_the_meaning_that_their_file_gave_them() {
    let sandbox = Sandbox::new();
    let search = "soup --rule B2/S34H --seed h --count 2 --json --shard";
    let old = r#"{"rule":"B2/S34H","symmetry":"C1","seed":"h","count":2,"shards":["1/2"],"complete":false,"soups":0,"unsettled":[],"growing":[],"objects":[],"left":[[0,1]]}"#;
    sandbox.write("old.json", old);
    let codes = |json: serde_json::Value| {
        json["objects"]
            .as_array()
            .unwrap()
            .iter()
            .map(|it| format!("{} {}", it["apgcode"], it["count"]))
            .collect::<Vec<_>>()
    };
    let resumed = sandbox.life(&format!("{search} 1/2 --checkpoint old.json")).exits(0).json();
    assert_eq!(codes(resumed), codes(sandbox.life("census soup:h0@flipx --rule B2/S34H --json").json()));
    sandbox.life(&format!("{search} 2/2 --checkpoint new.json")).exits(0);
    sandbox.life("merge old.json new.json").exits(1).says("different soups");
    sandbox.life("soup --count 1 --rule B2/S34H --symmetry C4_1").exits(1).says("breaks the symmetry");
}

#[test]
fn a_seed_reaches_the_terminal_without_its_control_characters() {
    assert!(!Sandbox::new().life("soup --count 3 --seed a\u{1b}[2Jb").exits(0).stdout.contains('\u{1b}'));
}

/// The populations are those of the engines in MCell's own web version (GitHub MiDevel/mcell-webapp), on random boards.
#[test]
fn the_games_of_mcell_run_as_they_do_there() {
    for row in table(&project("tests/known/mcell.tsv")) {
        let [game, rule, wrap, cells] = ["game", "rule", "wrap", "cells"].map(|key| &row[key]);
        let file = format!("#MCell 4.00\n#GAME {game}\n#RULE {rule}\n#BOARD 24x24\n#WRAP {wrap}\n#L {cells}\n");
        let report = Sandbox::new().piped(&file, "run - --gens 4 --states --json").exits(0).json();
        assert_eq!(*report.get("live_cells").unwrap_or(&report["population"]), row["population"], "{game} {rule}");
    }
}

/// The populations are LifeViewer's. Under Generations it counts the live cells alone.
#[test]
fn the_notations_of_lifeviewer_run_as_they_do_there() {
    for row in table(&project("tests/known/lifeviewer.tsv")) {
        let file = format!("x = 0, y = 0, rule = {}\n{}", row["rule"], row["cells"]);
        let report = Sandbox::new().piped(&file, "run - --gens 5 --json").exits(0).json();
        let ours = if row["states"] == "all" { report["population"].as_str() } else { report["states"]["1"].as_str() };
        assert_eq!(ours.unwrap_or("0"), row["population"], "{file}");
    }
}

#[test]
fn what_only_looks_like_a_new_format_is_still_refused() {
    let sandbox = Sandbox::new();
    sandbox.piped(".b.\n..b\nbbb", "info -").exits(1).says("live or a dead");
    sandbox.piped("1 0\n2 1\n0 2", "info - --rule LifeHistory").exits(1).says("list of coordinates");
    sandbox.piped("#MCell 4.20\n#GAME Weighted Life\n#RULE RB3,XS2\n#L A", "info -").exits(1).says("`XS2` is no part");
    let on_grid = "--rule B0123478/S01234678:T20,20";
    sandbox.life(&format!("diff glider bo$2bo$3o! {on_grid}")).exits(0);
    sandbox.piped("[[0,1]]", &format!("combine - {on_grid}")).exits(1).says("true cells");
}
