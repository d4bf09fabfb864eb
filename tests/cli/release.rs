//! What earlier releases saved still opens, and what they printed is still printed.
//!
//! Each folder of `tests/release` holds a release's own files, and a transcript of its commands.

use crate::common::{builtin, by_definition, project, read_file};
use crate::sandbox::Sandbox;
use life::Pattern;
use life::analysis::SoupCensus;
use serde_json::{Value, json};
use std::path::{Path, PathBuf};

/// No two runs agree on these values, and the wording of a message may improve.
const UNSTABLE_KEYS: [&str; 5] = ["comments", "seconds", "generations_per_second", "error", "skipped"];

/// A command that a release refused as not supported yet.
const NOW_SUPPORTED: &str = "life run glider --gens 1 --rule 345/2/4";

/// A flag that `--help` listed and the manual never showed. CHANGELOG.md has its replacement.
const REMOVED_FLAG: &str = " --scale";

fn releases() -> Vec<PathBuf> {
    let entries = project("tests/release").read_dir().unwrap().map(|entry| entry.unwrap().path());
    let folders: Vec<PathBuf> = entries.filter(|path| path.is_dir()).collect();
    assert!(!folders.is_empty());
    folders
}

fn copy_of(release: &Path) -> Sandbox {
    let sandbox = Sandbox::new();
    for file in release.read_dir().unwrap().map(Result::unwrap) {
        std::fs::copy(file.path(), sandbox.path("").join(file.file_name())).unwrap();
    }
    sandbox
}

#[derive(Clone, Copy, PartialEq)]
enum Keep {
    Values,
    /// The keys, and the type of each value.
    Types,
}

/// Whether `now` has all that `released` has. It may have more keys, and a value where there was none.
fn keeps(now: &Value, released: &Value, keep: Keep) -> bool {
    match (now, released) {
        (Value::Object(now), Value::Object(released)) => released.iter().all(|(key, released)| {
            let keep = if UNSTABLE_KEYS.contains(&key.as_str()) { Keep::Types } else { keep };
            now.get(key).is_some_and(|now| keeps(now, released, keep))
        }),
        (Value::Array(now), Value::Array(released)) => {
            let is_long_enough = now.len() == released.len() || keep == Keep::Types;
            is_long_enough && now.iter().zip(released).all(|(now, released)| keeps(now, released, keep))
        }
        (_, Value::Null) => true,
        _ if keep == Keep::Types => std::mem::discriminant(now) == std::mem::discriminant(released),
        _ => now == released,
    }
}

/// A line that is not JSON is a flag, or a row of CSV, which may gain columns at its end, and values where it had none.
fn keeps_line(now: &str, released: &str, keep: Keep) -> bool {
    match serde_json::from_str::<Value>(released) {
        Ok(released) => serde_json::from_str(now).is_ok_and(|now| keeps(&now, &released, keep)),
        Err(_) => {
            let mut cells = now.split(',');
            released.split(',').all(|cell| cells.next().is_some_and(|now| now == cell || cell.is_empty()))
        }
    }
}

#[test]
fn a_lost_key_or_a_changed_value_would_be_noticed() {
    let released = json!({"population": "5", "seconds": 0.1, "objects": [{"count": 1}]});
    let is_kept = |now: Value, keep: Keep| keeps(&now, &released, keep);
    assert!(is_kept(json!({"population": "5", "seconds": 7, "objects": [{"count": 1, "new": 0}]}), Keep::Values));
    assert!(!is_kept(json!({"population": "6", "seconds": 7, "objects": [{"count": 1}]}), Keep::Values));
    assert!(!is_kept(json!({"population": "5", "seconds": 7, "objects": []}), Keep::Values));
    assert!(!is_kept(json!({"population": 5, "seconds": 7, "objects": [{"count": 1}]}), Keep::Types));
    assert!(!is_kept(json!({"population": "5", "seconds": 7, "objects": [{}]}), Keep::Types));
    assert!(keeps_line("a,b,c,d", "a,,c", Keep::Values) && !keeps_line("a,,c", "a,b,c", Keep::Values));
    assert!(!keeps_line(" --token", " --to", Keep::Values));
}

#[test]
fn released_commands_keep_their_flags_keys_values_and_exit_codes() {
    for release in releases() {
        let sandbox = copy_of(&release);

        let transcript = std::fs::read_to_string(release.join("transcript.txt")).unwrap();
        let mut lines = transcript.lines();
        let mut replayed = 0;
        while let Some(heading) = lines.next() {
            let (mark, command) = heading.split_at(2);
            let keep = if mark == "~ " { Keep::Types } else { Keep::Values };
            let ran = sandbox.shell(command);
            // New lines, such as new flags, may come between the released ones.
            let mut printed = ran.stdout.lines();
            for released in lines.by_ref() {
                if let Some(code) = released.strip_prefix("exit ") {
                    // Work that ran out of time may have become quick enough to finish.
                    let is_now_in_time = code == "3" && command.contains("identify max --timeout") && ran.code == 0;
                    let code = if command == NOW_SUPPORTED || is_now_in_time { "0" } else { code };
                    assert_eq!(ran.code.to_string(), code, "{command}\n{ran:?}");
                    break;
                }
                let is_kept = released == REMOVED_FLAG || printed.any(|now| keeps_line(now, released, keep));
                assert!(is_kept, "{command}\nlost {released}\n{ran:?}");
            }
            replayed += 1;
        }
        assert!(replayed > 70, "{replayed}");
    }
}

#[test]
fn released_patterns_open_whole() {
    for release in releases() {
        let open = |file: &str| read_file(&release.join(file)).unwrap_or_else(|error| panic!("{file}: {error}"));
        let original = open("original.rle");
        let expected = by_definition(original.pattern(), 70u8);
        let timeless = expected.clone().with_generation(0u8).unwrap();
        let bounds = expected.bounding_box().unwrap();
        let shape = timeless.shifted(-bounds.x_min(), -bounds.y_min()).unwrap().with_rule(Default::default());
        let files = [
            ("saved.rle", &expected),
            ("saved.mc", &expected),
            ("saved.mc.gz", &expected),
            ("saved.lif", &timeless),
            ("saved.life105", &timeless),
            ("saved.cells", &shape),
        ];
        for (file, pattern) in files {
            let document = open(file);
            assert_eq!(document.pattern(), pattern, "{file}");
            assert_eq!(document.name(), Some("Caf\u{e9} acorn"), "{file}");
            assert_eq!(document.comments(), ["A first comment.", "A second one."], "{file}");
            assert!(document.warnings().is_empty(), "{file}");
        }
        assert_eq!(open("saved.json").pattern(), &shape);

        // The options centred the original, 7 by 3 cells from (-20, 7), and it never reaches an edge.
        let on_a_grid = expected.shifted(17, -8).unwrap().with_grid(Some("K90,70*".parse().unwrap())).unwrap();
        assert_eq!(open("on-a-grid.rle").pattern(), &on_a_grid);
        assert!(open("picture.png").pattern().same_cells(&original.pattern().shifted(20, -7).unwrap()));

        // By generation 2,048 only objects of period 2 are left.
        let settled = by_definition(original.pattern(), 2048u32 - 5);
        assert_eq!(open("checkpoint.mc").pattern(), &settled.with_generation(1u128 << 70).unwrap());
    }
}

#[test]
fn released_states_and_rules_open_whole() {
    let open = |file: &str| read_file(&project("tests/release/6e74a6b").join(file)).unwrap().pattern().clone();
    let later = |start: Pattern, generations: u8| by_definition(&start, generations);
    let generations = later(builtin("block.cells").with_rule("/2/3".parse().unwrap()), 9);
    let history = later(open("../history.rle"), 3);
    for format in ["rle", "mc"] {
        assert_eq!(open(&format!("generations.{format}")), generations);
        assert_eq!(open(&format!("history.{format}")), history);
        // No rule file lies beside these, and each cell moves one to the right in a generation.
        assert_eq!(later(open(&format!("embedded.{format}")), 5).states().unwrap(), [(10, 0, 1), (13, 0, 2)]);
    }
    assert_eq!(open("ranged.rle"), later(builtin("bug.rle"), 7));
}

#[test]
fn released_checkpoints_go_on() {
    let sandbox = copy_of(&project("tests/release/6e74a6b"));
    sandbox.life("run embedded.rle --to 200 --every 10 --checkpoint series.mc").exits(0).says("going on from");
    sandbox.life("run gosper --until population>1e6 --gens 4000 --checkpoint wait.mc").exits(0).says("going on from");
    let resumed = sandbox.life("soup --count 3000 --seed stop --checkpoint stopped.json --json").exits(0);
    // That release kept no records, so a search that it began has none.
    let whole = sandbox.life("soup --count 3000 --seed stop --json").stdout;
    assert_eq!(
        resumed.says("going on from").stdout,
        format!("{}}}\n", whole.split(r#","longest_lived""#).next().unwrap())
    );
}

#[test]
fn shards_whose_soups_may_differ_are_not_merged() {
    let sandbox = Sandbox::new();
    for (seed, code) in [("k_", 0), ("l_", 1)] {
        let soup = format!("life soup --count 4 --seed {seed} --symmetry C2_2 --json --shard");
        sandbox.shell(&format!("{soup} 1/2 | sed 's/,.version.:4//' > old.json; {soup} 2/2 > new.json")).exits(0);
        sandbox.life("merge old.json new.json").exits(code);
    }
    sandbox.shell("sed 's/version.:4/version\":99/' new.json | life merge -").exits(1).says("a later release");
}

#[test]
fn released_soup_results_open_whole() {
    for release in releases() {
        for file in ["soups.json", "shard1.json", "shard2.json", "shard3.json"] {
            let saved = std::fs::read_to_string(release.join(file)).unwrap();
            let census = SoupCensus::from_json(saved.as_bytes()).unwrap();
            assert!(keeps_line(&census.to_json(), &saved, Keep::Values), "{file}");
        }
    }
}
