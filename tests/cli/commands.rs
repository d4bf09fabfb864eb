//! Arguments, reports and exit codes.

use crate::common::builtin;
use crate::sandbox::Sandbox;
use serde_json::json;

#[test]
fn the_main_job_prints_its_report() {
    let ran = Sandbox::new().life("run gosper.rle --gens 1e9").exits(0).says("built-in");
    let expected = "pattern       Gosper glider gun (built in)\nrule          B3/S23\ngeneration    1,000,000,000\npopulation    166,666,713\n\
        bounding box  250,000,018 x 250,000,005, from (0, 0) to (250,000,017, 250,000,004)\nbackend       hashlife, ";
    assert!(ran.stdout.starts_with(expected), "{ran:?}");
}

#[test]
fn json_has_big_numbers_as_strings() {
    let mut report = Sandbox::new().life("run gosper --gens 1000 --backend hashlife --json").exits(0).json();
    assert!(report["seconds"].take().is_f64());
    let bounds = json!({"x_min": "0", "y_min": "0", "x_max": "267", "y_max": "254", "width": "268", "height": "255"});
    assert_eq!(
        report,
        json!({"pattern": "gosper", "rule": "B3/S23", "backend": "hashlife", "generation": "1000", "population": "213", "complete": true, "seconds": null, "bounding_box": bounds})
    );
}

#[test]
fn a_matrix_with_dead_edges_steps_in_place() {
    let cases = [
        ("[[0,1,0],[0,0,1],[1,1,1],[0,0,0]]", "[[0,0,0],[1,0,1],[0,1,1],[0,1,0]]"),
        ("[[1]]", "[[0]]"),
        ("[[1,1,1]]", "[[0,1,0]]"),
        ("[[1],[1],[1]]", "[[0],[1],[0]]"),
        ("[[1,1],[1,1]]", "[[1,1],[1,1]]"),
    ];
    for (before, after) in cases {
        assert_eq!(
            Sandbox::new()
                .piped(before, "run - --edges dead --gens 1 -o - --format json")
                .exits(0)
                .says("population")
                .stdout
                .trim(),
            after
        );
    }
}

#[test]
fn every_kind_of_source_loads() {
    let sandbox = Sandbox::new();
    sandbox.write("acorn", "2o!");
    let ran =
        sandbox.life("info acorn GLIDER xq4_6frc bo$2bo$3o! 10o random:7x9 soup:k_bench0 --density 1 --json").exits(0);
    assert_eq!(
        ran.objects().iter().map(|report| report["population"].clone()).collect::<Vec<_>>(),
        ["2", "5", "12", "5", "10", "63", "256"]
    );
    let drawn = sandbox.life("info random:50x50 --json").json();
    assert_eq!(
        sandbox.life(&format!("info random:50x50 --json --seed {}", drawn["seed"].as_str().unwrap())).json(),
        drawn
    );
    sandbox.life("info gospr").exits(1).says("`gosper`");
    sandbox.life("info ./gosper.rle").exits(1);
}

#[test]
fn one_bad_file_in_a_folder_does_not_stop_the_rest() {
    let sandbox = Sandbox::new();
    for (name, text) in [
        ("all/b.rle", "x = 1, y = 1\n?!"),
        ("all/a.rle", "#N =cmd()\n#CXRLE\no!"),
        ("all/c.txt", "OO"),
        ("all/README", "Some words."),
    ] {
        sandbox.write(name, text);
    }
    let reports =
        sandbox.life("run all --gens 0 --json").exits(1).says("b.rle: line 2, column 1").says("skipped").objects();
    assert_eq!(
        (&reports[0]["population"], reports[1]["error"].is_string(), &reports[2]["population"]),
        (&json!("1"), true, &json!("2"))
    );
    let csv = sandbox.life("info all --grid 4x4 --csv").stdout;
    assert!(
        csv.starts_with("pattern,") && csv.lines().count() == 4 && csv.contains(",'=cmd(),") && csv.contains(",-1,"),
        "{csv}"
    );
    sandbox.life("run all --gens 0 -o out.rle").exits(2);
}

#[test]
fn subfolders_are_named_and_taken_on_request() {
    let sandbox = Sandbox::new();
    sandbox.write("all/ships/small/glider.rle", "bo$2bo$3o!");
    sandbox.life("info all").exits(1).says("--recursive");
    sandbox.write("all/block.rle", "2o$2o!");
    assert_eq!(sandbox.life("info all --json").exits(0).says("--recursive").objects().len(), 1);
    assert_eq!(sandbox.life("info all --recursive --json").exits(0).objects()[1]["population"], "5");
}

#[test]
fn in_a_batch_every_note_names_its_pattern() {
    let ran = Sandbox::new().life("run gosper max --gens 1e9 --backend sparse --timeout 1ms").exits(3);
    ran.says("note: gosper: the time limit").says("note: max: the time limit");
}

#[test]
fn months_and_years_are_no_times() {
    for time in ["10M", "1y", "2months", "1h30M"] {
        Sandbox::new().life(&format!("run glider --gens 1 --timeout {time}")).exits(2).says("10m");
    }
    Sandbox::new().life("run glider --gens 1 --timeout 1day10m").exits(0);
}

#[test]
fn analyses_show_the_generation_that_they_start_at() {
    let sandbox = Sandbox::new();
    sandbox.life("run r-pentomino --gens 1000 -o r.rle").exits(0);
    for (command, key, value) in [("census", "lifespan", "103"), ("identify", "since", "1103")] {
        let found = sandbox.life(&format!("{command} r.rle --json")).exits(0).json();
        assert_eq!([&found["start"], &found[key]], ["1000", value]);
        assert!(sandbox.life(&format!("{command} r.rle")).stdout.contains("start         generation 1,000; "));
    }
}

#[test]
fn the_csv_of_a_census_has_the_directions_of_its_ships() {
    let csv = Sandbox::new().life("census glider --csv").exits(0).stdout;
    assert!(csv.contains(",directions,start,") && csv.contains(",SE 1,0,"), "{csv}");
}

#[test]
fn wrong_usage_exits_with_2_and_bad_input_with_1() {
    let sandbox = Sandbox::new();
    for options in [
        "--gens 1.5",
        "--gens -1",
        "--gens 1e9x",
        "--gens 1 --to 2",
        "--json",
        "--gens 1 --rule B3/S23:T9 --edges dead",
        "--gens 1 -o out.xyz",
        "--gens 1 --threads 0",
        "--gens 1 --memory 100",
    ] {
        sandbox.life(&format!("run glider {options}")).exits(2);
    }
    sandbox.life("run glider --gens 1 --rule R2,C0,S6-9,B7-25").exits(1).says("from 0 to 24");
    sandbox.life("run gosper --gens 1 --grid 10x10").exits(1).says("do not fit");
    sandbox.life("run max --gens 1e99 --backend sparse -o absent/out.rle").exits(1).says("cannot write");
    sandbox.life("run glider --gens 1 --grid 9x9 --backend hashlife").exits(1).says("tiles");
    sandbox.life("view").exits(1).says("needs a terminal");
}

#[cfg(target_os = "linux")]
#[test]
fn a_failed_save_names_its_file_and_hides_no_warning() {
    let sandbox = Sandbox::new();
    sandbox.shell("life convert glider - >/dev/full").exits(1).says("cannot write -: No space");
    sandbox.shell("life run glider --gens 1 -o - >/dev/full").exits(1).says("error: cannot write -: No space");
    let ran = sandbox.life("run glider --gens 1 -o out.cells --checkpoint /dev/full").exits(1);
    ran.says("cannot write /dev/full").says("does not keep the generation");
    sandbox.life("run no-such-pattern --gens 1 -o absent/out.rle").exits(1).says("cannot write");
}

#[cfg(unix)]
#[test]
fn a_broken_link_is_not_taken_for_a_mistyped_builtin() {
    let sandbox = Sandbox::new();
    assert!(!sandbox.shell("ln -s gone glider; life info glider").exits(1).stderr.contains("built-in"));
    sandbox.life("info glidr").exits(1).says("`life patterns`");
}

#[test]
fn a_saved_run_goes_on_where_it_stood() {
    let sandbox = Sandbox::new();
    sandbox.life("run acorn --gens 70 --rule HighLife -o a.mc.gz").exits(0);
    sandbox.life("convert a.mc.gz a.rle").exits(0);
    sandbox.life("run a.rle --to 100 -o b.rle").exits(0);
    assert_eq!(
        sandbox.pattern("b.rle"),
        crate::common::run(
            &builtin("acorn.rle").with_rule("B36/S23".parse().unwrap()),
            &crate::common::on(life::Backend::Sparse),
            100u8
        )
    );
    sandbox.life("run b.rle --to 99").exits(1).says("cannot go back");
    sandbox.life("convert b.rle b.cells").exits(0).says("does not keep the rule or the generation");
}

#[test]
fn a_window_cuts_a_huge_result_that_is_otherwise_refused() {
    let sandbox = Sandbox::new();
    sandbox.life("run gosper --gens 3e30 -o gun.rle").exits(1).says("macrocell");
    assert!(!sandbox.path("gun.rle").exists());
    sandbox.life("run gosper --gens 3e30 --window -5,-5,41x14 -o gun.rle").exits(0);
    assert!(sandbox.pattern("gun.rle").same_cells(&builtin("gosper.rle")));
}

#[test]
fn a_live_background_is_reported() {
    let reports = Sandbox::new().life("run glider --rule B03/S23 --gens 1 --every 1 --json").objects();
    assert_eq!([&reports[0]["background"], &reports[1]["background"]], ["dead", "alive"]);
}

#[test]
fn series_have_the_generations_asked_for() {
    let generations = |options: &str| {
        Sandbox::new()
            .life(&format!("run glider --json {options}"))
            .objects()
            .iter()
            .map(|report| report["generation"].as_str().unwrap().to_owned())
            .collect::<Vec<_>>()
    };
    assert_eq!(generations("--gens 25 --every 10"), ["0", "10", "20", "25"]);
    assert_eq!(generations("--gens 1e6 --log-samples 4"), ["1", "100", "10000", "1000000"]);
    assert_eq!(generations("--gens 5 --log-samples 9"), ["1", "2", "3", "4", "5"]);
    assert_eq!(generations("--gens 10^400 --log-samples 3")[1], format!("1{}", "0".repeat(200)));
    assert!(Sandbox::new().life("run gosper --gens 30000 --every 300").stdout.contains("generation^0.99"));
}

#[test]
fn compare_checks_a_slow_backend_where_it_stands() {
    let sandbox = Sandbox::new();
    let report =
        sandbox.life("compare gosper --gens 1e9 --budget 500ms --backends sparse,hashlife,gpu --json").exits(0).json();
    let [sparse, hashlife, gpu] = [0, 1, 2].map(|at| &report["backends"][at]);
    assert_eq!(
        (&report["agree"], &sparse["complete"], &hashlife["population"]),
        (&json!(true), &json!(false), &json!("166666713"))
    );
    assert!(sparse["checked_generation"] == sparse["generation"] && gpu["skipped"].is_string());
    assert!(
        sandbox.life("compare gosper --gens 1e9 --budget 10ms --backends sparse --json").exits(3).json()["agree"]
            .is_null()
    );
}

#[test]
fn compare_does_not_pass_when_it_has_compared_nothing() {
    let sandbox = Sandbox::new();
    for options in ["--backends tiles", "--backends tiles,hashlife --edges torus", "--budget 0"] {
        assert!(sandbox.life(&format!("compare glider --gens 4 {options} --json")).exits(3).json()["agree"].is_null());
    }
}

#[test]
fn a_rule_option_reads_as_a_rule_in_a_file_does() {
    let report = Sandbox::new().life("info x=3,y=1,rule=B36/S23:T9\n3o! --rule B3/S23:T0,0 --json").exits(0).json();
    assert_eq!(report["rule"], "B3/S23");
}

#[test]
fn analyses_have_their_keys_and_exit_codes() {
    let sandbox = Sandbox::new();
    let ship = sandbox.life("identify glider --json").exits(0).json();
    assert_eq!(
        ["kind", "period", "dx", "dy", "mod", "apgcode", "heat", "volatility"].map(|key| ship[key].clone()).to_vec(),
        *json!(["spaceship", "4", "1", "1", "2", "xq4_153", 4.0, null]).as_array().unwrap()
    );
    let unknown = sandbox.life("identify acorn --rule B2/S --timeout 50ms --json").exits(3).json();
    assert!(unknown["kind"] == "unknown" && unknown["proved"] == false && unknown["checked_to"].is_string());
    assert_eq!(
        sandbox.life("census r-pentomino --json").exits(0).json()["objects"][0],
        json!({"apgcode": "xs4_33", "name": "block", "count": 8})
    );
    assert_eq!(sandbox.life("census r-pentomino --csv").stdout.lines().count(), 1 + 7);
}

#[test]
fn merge_says_which_shards_are_missing() {
    let sandbox = Sandbox::new();
    for shard in [1, 3] {
        sandbox.write(
            &format!("{shard}.json"),
            &sandbox.life(&format!("soup --count 20 --seed s --shard {shard}/3 --json")).exits(0).stdout,
        );
    }
    assert_eq!(sandbox.life("merge 1.json 3.json --json").exits(3).says("missing shards: 2/3").json()["soups"], 13);
    sandbox.life("merge 1.json 1.json").exits(1).says("twice");
    sandbox.piped("{}", "merge -").exits(1).says("missing field `rule`");
}

#[test]
fn results_saved_by_the_first_release_still_open() {
    let saved = r#"{"rule":"B3/S23","symmetry":"C1","seed":"s","count":2,"shards":["1/1"],"complete":true,"soups":2,"unsettled":["s1"],"growing":[{"seed":"s1","apgcode":"yl144_1_16_afb5f3db909e60548f086e22ee3353ac"}],"objects":[{"apgcode":"xs4_33","name":"block","count":3,"samples":["s0"]}]}"#;
    assert_eq!(
        Sandbox::new().piped(saved, "merge - --json").exits(0).stdout.trim(),
        saved.replace("]}]}", r#"]}],"version":2}"#)
    );
}

#[test]
fn render_writes_what_reads_back() {
    let sandbox = Sandbox::new();
    sandbox.life("render gosper --cell-size 1 -o gun.png").exits(0);
    assert_eq!(sandbox.pattern("gun.png"), builtin("gosper.rle"));
    sandbox.life("render gosper --frames 2 -o gun.png").exits(2);
    sandbox.life("render gosper --gens 1e9 --cell-size 1 -o gun.png").exits(1).says("at most");
}

#[cfg(feature = "gpu")]
#[test]
#[ignore = "needs a Vulkan loader"]
fn a_missing_gpu_is_named() {
    let output = Sandbox::new()
        .command("run glider --grid 9x9 --gens 1 --backend gpu")
        .env("WGPU_BACKEND", "noop")
        .output()
        .unwrap();
    crate::sandbox::Ran::from(output).exits(1).says("no GPU");
}

#[cfg(not(feature = "gpu"))]
#[test]
fn a_build_without_the_gpu_says_so() {
    Sandbox::new().life("run glider --grid 9x9 --gens 1 --backend gpu").exits(1).says("--features gpu");
}
