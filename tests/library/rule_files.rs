//! Reading rule files. The peer tests hold random tables to Golly; these pin what `docs/rules.md` says of each line.

use crate::common::states::{rule_of, table};
use crate::common::*;
use fastrand::Rng;
use life::format::{Document, Format, ReadOptions};
use life::{Backend, Pattern, Rule};

fn one_dimensional(symmetry: &str, lines: &str) -> String {
    format!("@RULE Random\n@TABLE\nn_states:5\nneighborhood:oneDimensional\nsymmetries:{symmetry}\n{lines}\n")
}

/// Of the middle one of three cells in a row.
fn next_state(rule: &Rule, [west, centre, east]: [u8; 3]) -> u8 {
    let row = Pattern::from_states(rule.clone(), [(-1, 0, west), (0, 0, centre), (1, 0, east)]).unwrap();
    by_definition(&row, 1u8).state(0, 0)
}

#[test]
fn transitions_match_as_golly_has_them() {
    let cases = [
        ("the first match wins", "none", "1,2,3,4\n1,2,3,0", [2, 1, 3], 4),
        ("no match keeps the state", "none", "1,2,3,4", [3, 1, 2], 1),
        ("an image matches", "reflect", "1,2,3,4", [3, 1, 2], 4),
        ("an image of an earlier line wins", "permute", "1,2,3,4\n1,3,2,0", [3, 1, 2], 4),
        ("digits need no commas", "none", "1234 # a comment", [2, 1, 3], 4),
        ("spaces separate too", "none", "1 2 3 4 0", [2, 1, 3], 4),
        ("a variable named twice is bound", "none", "var a={2,3}\n1,a,a,4", [2, 1, 3], 1),
        ("two variables are not", "none", "var a={2,3}\nvar b={a}\n1,a,b,4", [2, 1, 3], 4),
        ("the output may be bound", "none", "var a={2,3}\n1,0,a,a", [0, 1, 3], 3),
        ("the earliest binding wins", "reflect", "var a={3,2}\nvar b={a}\n1,a,b,a", [2, 1, 3], 3),
        ("a variable may be declared again", "none", "var a={2}\n1,a,0,3\nvar a={4}\n1,a,0,0", [4, 1, 0], 0),
    ];
    for (name, symmetry, lines, row, expected) in cases {
        assert_eq!(next_state(&rule_of(&one_dimensional(symmetry, lines)).unwrap(), row), expected, "{name}");
    }
}

/// Under it every cell moves one to the east: it takes the state of the second of its five inputs.
const TREE: &str = "num_states=3\nnum_neighbors=4\nnum_nodes=11\n1 0 0 0\n1 1 1 1\n1 2 2 2\n2 0 0 0\n2 1 1 1\n2 2 2 2\n\
                    3 3 3 3\n3 4 4 4\n3 5 5 5\n4 6 7 8\n5 9 9 9\n";

#[test]
fn a_tree_is_read_from_a_rule_file_and_from_the_older_kind() {
    for (name, text) in
        [("East.rule", format!("@RULE East\nWords.\n@TREE\n{TREE}@ICONS\nXPM")), ("East.tree", TREE.into())]
    {
        let rule = ReadOptions::default().with_rule_file(name, &text).unwrap().find_rule("East").unwrap().rule;
        let cells = Pattern::from_states(rule, [(0, 0, 2), (0, 1, 1)]).unwrap();
        assert_eq!(run(&cells, &on(Backend::Auto), 1000u32).states().unwrap(), [(1000, 0, 2), (1000, 1, 1)], "{name}");
    }
}

#[test]
fn a_fault_names_its_line_and_its_cause() {
    let lines = |lines: &str| one_dimensional("none", lines);
    let tree = |from: &str, to: &str| format!("@RULE Random\n@TREE\n{}", TREE.replace(from, to));
    let cases = [
        (lines("1,2,3,4\n1,2,5,4"), "line 7", "from 0 to 4"),
        (lines("1,2,3"), "line 6", "4 entries"),
        (lines("1,2,x,3"), "line 6", "neither a state nor a variable"),
        (lines("var a={1,2}\n1,2,3,a"), "line 7", "the next state must be"),
        (lines("var a={}"), "line 6", "expected a variable"),
        (lines("1,{2,3},3,4"), "line 6", "braces"),
        (one_dimensional("rotate4", ""), "line 5", "none, permute, reflect"),
        (lines("").replace("oneDimensional", "Margolus"), "line 4", "vonNeumann, Moore"),
        (lines("").replace("n_states:5", "n_states:257"), "line 3", "2 to 256"),
        (lines("").replace("neighborhood", "neighbourhood"), "line 4", "`neighborhood:`"),
        (lines("0,0,0,1"), "Random", "changes empty space"),
        ("@RULE Random\n@COLORS\n1 2 3 4".into(), "Random.rule", "neither a @TABLE nor a @TREE"),
        (tree("4 6 7 8", "4 6 7 2"), "line 15", "an earlier node of level 3"),
        (tree("1 2 2 2", "1 2 2"), "line 8", "3 entries"),
        (tree("5 9 9 9\n", ""), "line", "cut short"),
    ];
    for (file, place, cause) in cases {
        let message = rule_of(&file).unwrap_err().to_string();
        assert!(message.contains(place) && message.contains(cause), "{message}");
    }
}

#[test]
fn a_table_that_would_explode_is_refused_at_its_line() {
    let all: Vec<String> = (0..256).map(|state| state.to_string()).collect();
    let variables: String = "abcd".chars().map(|name| format!("var {name}={{{}}}\n", all.join(","))).collect();
    let file = format!(
        "@RULE Random\n@TABLE\nn_states:256\nneighborhood:Moore\nsymmetries:none\n{variables}1,a,b,c,d,a,b,c,d,2"
    );
    let message = rule_of(&file).unwrap_err().to_string();
    assert!(message.contains("line 10") && message.contains("too many cases"), "{message}");
}

#[test]
fn a_rule_file_as_other_editors_save_it_is_the_same_rule() {
    let file = table(&mut Rng::with_seed(5));
    let utf16: Vec<u8> = [0xfeff].into_iter().chain(file.encode_utf16()).flat_map(u16::to_le_bytes).collect();
    let texts =
        [file.replace('\n', "\r\n"), file.replace('\n', "\r"), format!("\u{feff}{file}"), file.replace(',', " ,\t")];
    let folder = tempfile::tempdir().unwrap();
    for bytes in texts.into_iter().map(String::into_bytes).chain([utf16]) {
        std::fs::write(folder.path().join("Random.rule"), bytes).unwrap();
        let found = ReadOptions::default().with_rule_folder(folder.path()).find_rule("Random").unwrap();
        assert_eq!(found.rule, rule_of(&file).unwrap());
    }
}

#[test]
fn a_saved_pattern_carries_its_rule_file() {
    for seed in 0..30 {
        let rng = &mut Rng::with_seed(seed);
        let (rule, cells) = (rule_of(&table(rng)).unwrap(), random_cells(rng, [-9, 30], [20, 20]));
        let pattern = states::with_random_states(rng, &cells, rule);
        for format in [Format::Rle, Format::Macrocell] {
            let document = Document::read(&written(&pattern, format)[..], &ReadOptions::default()).unwrap();
            assert_eq!((document.pattern(), document.comments()), (&pattern, &[][..]), "seed {seed}, {format}");
        }
    }
}

fn zipped(members: &[(&str, &str)]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, text) in members {
        archive.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        std::io::Write::write_all(&mut archive, text.as_bytes()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

#[test]
fn a_zip_file_gives_its_pattern_the_nearest_rule_file() {
    let [far, near] = ["1,0,0,2", "1,0,0,3"].map(|line| one_dimensional("none", line));
    let pattern = "x = 1, y = 1, rule = Random\nA!";
    let members = [("a/Random.rule", &*far), ("Random.rule", &far), ("b/Random.rule", &near), ("b/p.rle", pattern)];
    assert_eq!(read(zipped(&members)).unwrap().pattern().rule(), &rule_of(&near).unwrap());
}

#[test]
fn a_zip_file_without_exactly_one_pattern_says_what_it_has() {
    let cases: [(&[(&str, &str)], &str); 3] = [
        (&[], "no pattern"),
        (&[("run.lua", "")], "only a script"),
        (&[("a.rle", "o!"), ("b.rle", "o!")], "a.rle, b.rle"),
    ];
    for (members, cause) in cases {
        let message = read(zipped(members)).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn a_zip_file_is_read_within_the_memory_limit() {
    let names: Vec<String> = (0..3000).map(|number| format!("{number}.txt")).collect();
    let many: Vec<_> = names.iter().map(|name| (&**name, "")).chain([("p.rle", "o!")]).collect();
    let long = "#".repeat(2 << 20);
    for bytes in [zipped(&many), zipped(&[("p.rle", &long)]), zipped(&[("p.rle", "o!"), ("A.rule", &long)])] {
        let refusal = Document::read(&bytes[..], &ReadOptions::default().with_memory(1 << 20)).unwrap_err();
        assert_eq!(refusal.kind(), life::ErrorKind::Memory, "{refusal}");
    }
}

#[test]
fn a_table_with_odd_spaces_survives_being_saved() {
    let file = "@RULE Random\n@TABLE\nn_states:3\nneighborhood:oneDimensional\nsymmetries:none\n1\x0c0\u{2028}0\x0b2\n";
    let cell = Pattern::from_states(rule_of(file).unwrap(), [(0, 0, 1)]).unwrap();
    assert_eq!(read(written(&cell, Format::Rle)).unwrap().pattern(), &cell);
}

#[test]
fn a_rule_file_that_changes_under_its_name_is_compiled_again() {
    for state in [1, 2, 2, 1] {
        let rule = rule_of(&one_dimensional("none", &format!("0,3,4,{state}"))).unwrap();
        assert_eq!(next_state(&rule, [3, 0, 4]), state);
    }
}
