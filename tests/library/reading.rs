//! The corners of each reader: what it takes, what it refuses and why, and where its limits lie.

use crate::common::*;
use life::format::{Document, Format, ReadOptions};
use life::{Error, ErrorKind, Pattern};
use std::io::{self, Read};

/// The furthest that a listed cell can lie.
const FAR: i64 = 1 << 62;

fn refusal(bytes: impl AsRef<[u8]>) -> Error {
    let bytes = bytes.as_ref();
    read(bytes).expect_err(&String::from_utf8_lossy(bytes))
}

fn within(memory: usize, text: &str) -> life::Result<Document> {
    Document::read(text.as_bytes(), &ReadOptions::default().with_memory(memory as u64))
}

#[test]
fn small_texts_give_their_format_and_cells_without_a_warning() {
    type Cells = &'static [(i64, i64)];
    let cases: [(&str, Format, Cells); 39] = [
        ("o$bo!\x1a", Format::Rle, &[(0, 0), (1, 1)]),
        ("x = 2, y = 1, rule =\nbo!", Format::Rle, &[(1, 0)]),
        ("x = 2, y = 1, rule = :T2,1\nbo!", Format::Rle, &[(0, 0)]),
        ("x = 1, y = 2\no$\n  #C among the rows\no!", Format::Rle, &[(0, 0), (0, 1)]),
        ("Worth $5\nWow!\nx = 1, y = 1\no!", Format::Rle, &[(0, 0)]),
        ("#CXRLE Pos = 3 , -4, Gen=7 Other=1\no!", Format::Rle, &[(3, -4)]),
        ("x = 3, y = 1, rule = LifeSuper\npABC!", Format::Rle, &[(0, 0), (2, 0)]),
        ("x = 2, y = 1, rule = LifeSuper\nXp\nA!", Format::Rle, &[(1, 0)]),
        ("```b2o\n$o!```", Format::Rle, &[(1, 0), (2, 0), (0, 1)]),
        ("```o$\no!```", Format::Rle, &[(0, 0), (0, 1)]),
        ("O.\r\r\n.O\x1a", Format::Plaintext, &[(0, 0), (1, 1)]),
        ("#Puffer\nO O", Format::Plaintext, &[(0, 0), (2, 0)]),
        ("#####\n#a,b\nO.O", Format::Plaintext, &[(0, 0), (2, 0)]),
        ("#no\nO.O", Format::Plaintext, &[(0, 0), (2, 0)]),
        ("1,1,,\n0,1", Format::Plaintext, &[(0, 0), (1, 0), (1, 1)]),
        ("1.1", Format::Plaintext, &[(0, 0), (2, 0)]),
        ("#P 5 -2\n.*", Format::Life105, &[(6, -2)]),
        ("#Life 1.05\n  #D x\n  ! y\n#P\n*", Format::Life105, &[(0, 0)]),
        ("#Life 1.06\n#Rather nice\n+3 -4", Format::Life106, &[(3, -4)]),
        ("[[false,true],[true,0]]", Format::Json, &[(1, 0), (0, 1)]),
        ("[M2]\n#Gosper\n#Rather\n1 0 1 1 0", Format::Macrocell, &[(0, 0), (-1, 1)]),
        ("!glider\n2.O\n\n2O.O", Format::Plaintext, &[(2, 0), (0, 2), (1, 2), (3, 2)]),
        ("###\n.#.", Format::Plaintext, &[(0, 0), (1, 0), (2, 0), (1, 1)]),
        ("x.\n.X", Format::Plaintext, &[(0, 0), (1, 1)]),
        ("1,0\n\n0,1", Format::Plaintext, &[(0, 0), (1, 1)]),
        ("10\n\n01", Format::Plaintext, &[(0, 0), (1, 1)]),
        ("\"1\";\"0\"\n\"0\";\"1\"", Format::Plaintext, &[(0, 0), (1, 1)]),
        ("1,0;0,0\n0,0;1,0", Format::Plaintext, &[(0, 0), (1, 1)]),
        ("1,0;\n0,1;", Format::Plaintext, &[(0, 0), (1, 1)]),
        ("1 0,\n0 1", Format::Plaintext, &[(0, 0), (1, 1)]),
        ("1\t0\n0 1", Format::Plaintext, &[(0, 0), (1, 1)]),
        ("1, 0\t0, 1", Format::Plaintext, &[(0, 0), (3, 0)]),
        ("#,.\n.,#", Format::Plaintext, &[(0, 0), (1, 1)]),
        ("1.\n.O", Format::Plaintext, &[(0, 0), (1, 1)]),
        ("array([[1., 0.],\n       [0., 1.]])", Format::NumPy, &[(0, 0), (1, 1)]),
        ("[[ True False]\n [False  True]]", Format::NumPy, &[(0, 0), (1, 1)]),
        ("\"o$bo!\"", Format::Rle, &[(0, 0), (1, 1)]),
        ("> > x = 2, y = 2\n> > o$bo!", Format::Rle, &[(0, 0), (1, 1)]),
        ("#C a code\nxp2_1w1x1z1", Format::Apgcode, &[(0, 0), (3, 0), (7, 0), (0, 5)]),
    ];
    for (text, format, cells) in cases {
        let document = read(text).unwrap_or_else(|error| panic!("{text}: {error}"));
        assert_eq!((document.format(), document.warnings()), (Some(format), &[][..]), "{text}");
        assert_eq!(document.pattern().cells().unwrap(), cells, "{text}");
    }
}

#[test]
fn a_refusal_names_its_cause() {
    let cases: [(&[u8], &str); 36] = [
        (b"PK\x03\x04", "zip file cannot be read"),
        (b"\x1f\x8b\x08", "gzip data is cut short"),
        (b"o!\0", "NUL"),
        (b"<html>", "web page"),
        (b"#MCell 4", "MCell file"),
        (b"@RULE Wire", "rule table"),
        (b"#C alone", "only comments"),
        (b"3 4\n5 -6", "#Life 1.06"),
        (b"! a remark\n3o$o!", "expected a pattern"),
        (b"xs_33", "expected a pattern"),
        (b"xs4", "expected a pattern"),
        (b"xs4_33 block", "expected a pattern"),
        (b"zz_LINEAR", "holds no cells"),
        (b"x = 1, y = 1, rule = B3/S23 o!", "run into the rule"),
        (b"x = 1, y = 1, z = 1\no!", "`rule =` or the end"),
        (b"x = 2, y = 1\no#o!", "`#` does not belong"),
        (b"x = 0, y = 0\n", "cut short"),
        (b"x = 1, y = 1\nC!", "state 3,"),
        (b"x = 2, y = 1\nAO!", "state 15,"),
        (b"x = 1, y = 1, rule = LifeSuper\nqC!", "state 51,"),
        (b"1;1\n00;1", "a separator between all"),
        (b"1,1\n0,1 # no", "expected a pattern"),
        (b"#.#\n.O", "looks like a row"),
        (b"###\n.O.", "looks like a row"),
        (b".0.\n..0", "letter O"),
        (b"3 2\n010\n001", "size of the board"),
        (b"10x2\n..O\nO..", "size of the board"),
        (b"10x10\n01000\n00100", "size of the board"),
        (b"1,,0;\n0,1,0;", "field is empty"),
        (b"[[0 1]\n [1 0]] 1 1", "after the array"),
        (b"[[0 1 ... 0]\n [1 0 ... 0]]", "left cells out"),
        (b"OX\nXO", "both O and X"),
        (b"[M2]\n........*$", "outside its 8x8"),
        (b"[M2]\n$$$$$$$$*$", "outside its 8x8"),
        (b"[M2]\n*$\n.*$\n4 1 0 0 0", "node 2 is not part"),
        (b"[M2]\n*$\n5 1 0 0 0", "has level 3, not 4"),
    ];
    for (bytes, cause) in cases {
        let message = refusal(bytes).to_string();
        assert!(message.contains(cause), "{message}");
    }
    for (text, expected) in [("[1]", "a row"), ("[[0.5]]", "0, 1, false, true or a higher state")] {
        assert!(refusal(text).to_string().contains(&format!("expected {expected};")), "{text}");
    }
}

#[test]
fn a_fault_is_placed_where_the_likeliest_format_ends() {
    let places = [
        ("[M2]\n#C\n*$\n.*$\n4 1 0 0 0", (5, 10)),
        ("3o$3o?", (1, 6)),
        ("..O\n.O?", (2, 3)),
        ("x = 1, y = 2\no \n\n", (2, 2)),
        ("[[1],\n [1,\n\n", (2, 4)),
    ];
    for (text, place) in places {
        let Error::Syntax(fault) = refusal(text) else { panic!("{text}") };
        assert_eq!((fault.line(), fault.column()), place, "{text}");
    }
}

#[test]
fn an_oddity_gets_one_warning_and_keeps_its_cells() {
    let cases = [
        ("3o$o!\nx = 2, y = 1\n2o!", "above the header", 2u8),
        ("x = 3, y = 1\nxyz!", "x, y and z", 3),
        ("x = 0, y = 0\n3o", "no closing", 3),
        ("x = 3, y = 1\no$o!", "beyond the header", 2),
        ("x = 2, y = 1\nb2o!", "beyond the header", 2),
    ];
    for (text, oddity, population) in cases {
        let document = read(text).unwrap();
        assert!(matches!(document.warnings(), [warning] if warning.contains(oddity)), "{document:?}");
        assert_eq!(document.pattern().population(), population.into());
        assert!(text.parse::<Pattern>().is_err());
    }
}

#[test]
fn a_short_row_of_numbers_and_a_board_of_zeros_get_a_warning_and_do_not_parse_in_silence() {
    let short = "row 2 has 2 of 3 cells";
    let cases =
        [("1,0,1\n0,1", short, 3u8), ("101\n01", short, 3), ("[[1,0,1],[0,1]]", short, 3), ("000\n000", "letter O", 0)];
    for (text, oddity, population) in cases {
        let document = read(text).unwrap();
        assert!(matches!(document.warnings(), [warning] if warning.contains(oddity)), "{document:?}");
        assert_eq!(document.pattern().population(), population.into());
        assert!(text.parse::<Pattern>().unwrap_err().to_string().contains(oddity));
    }
}

#[test]
fn an_array_that_numpy_has_saved_is_read_in_either_order_of_bytes_and_of_axes() {
    let saved = |element: &str, by_columns: &str, elements: &[u8]| {
        let header = format!("{{'descr': '{element}', 'fortran_order': {by_columns}, 'shape': (2, 3), }}\n");
        [b"\x93NUMPY\x01\x00", &[header.len() as u8, 0][..], header.as_bytes(), elements].concat()
    };
    let wide = [0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0];
    for bytes in [
        saved("|b1", "False", &[1, 0, 1, 0, 1, 0]),
        saved("|u1", "True", &[1, 0, 0, 1, 1, 0]),
        saved(">i2", "False", &wide),
    ] {
        assert_eq!(read(bytes).unwrap().pattern().cells().unwrap(), [(0, 0), (2, 0), (1, 1)]);
    }
    assert!(refusal(saved("<i2", "False", &wide)).to_string().contains("no whole number from 0 to 255 at [0, 0]"));
    assert!(refusal(saved("|b1", "False", &[1, 0])).to_string().contains("cut short"));
}

#[test]
fn zeros_after_gzip_data_are_padding() {
    let zipped = std::fs::read(project("tests/cases/gzip-plain.rle.gz")).unwrap();
    let expected = read(&zipped).unwrap();
    for zeros in [1, 512, 100_000] {
        assert_eq!(read([zipped.clone(), vec![0; zeros]].concat()).unwrap().pattern(), expected.pattern());
    }
    refusal([&zipped[..], b"\0\0junk"].concat());
}

#[test]
fn life_105_and_106_take_the_memory_of_their_tree_and_not_of_their_text() {
    let pattern = random_cells(&mut fastrand::Rng::with_seed(1), [-900, -700], [1800, 1400]);
    for format in [Format::Life105, Format::Life106] {
        let text = String::from_utf8(written(&pattern, format)).unwrap();
        assert!(text.len() > 2 << 20);
        assert_eq!(*within(2 << 20, &text).unwrap().pattern(), pattern);
        let Error::Syntax(fault) = refusal(text.clone() + "?") else { panic!("{format}") };
        assert_eq!(fault.line(), text.lines().count() + 1);
    }
}

#[test]
fn long_reading_stops_at_its_limits() {
    let pattern = random_cells(&mut fastrand::Rng::with_seed(1), [0, 0], [1500, 1500]);
    let too_late = ReadOptions::default().with_limits(life::Limits::default().with_timeout(std::time::Duration::ZERO));
    for format in [Format::Rle, Format::Macrocell, Format::Plaintext, Format::Life106, Format::Json] {
        let stopped = Document::read(&*written(&pattern, format), &too_late).unwrap_err();
        assert_eq!(stopped.stop(), Some(life::Stop::Timeout), "{format}");
    }
    assert_eq!(Document::random(9000, 9000, 0.5, 1, &too_late).unwrap_err().kind(), ErrorKind::Timeout);
    assert!(Document::read(&b"3o!"[..], &too_late).is_ok());
}

#[test]
fn the_first_name_is_the_name_and_other_remarks_are_comments() {
    let document = read("#N\n#N First\n#N Second\n#O Someone\n#1 fan\n!A glider\n!name: Third\nO").unwrap();
    assert_eq!(document.name(), Some("First"));
    assert_eq!(document.comments(), ["Second", "Someone", "1 fan", "A glider", "name: Third"]);
    assert_eq!(document.with_name("Other").name(), Some("Other"));
    assert_eq!(read("#C\n".repeat(100_001) + "o!").unwrap().comments().len(), 100_000);
}

#[test]
fn a_macrocell_with_frames_may_have_nodes_outside_its_last() {
    assert_eq!(read("[M2]\n#FRAMES 2\n*$\n.*$\n4 1 0 0 0").unwrap().pattern().cells().unwrap(), [(-8, -7)]);
}

#[test]
fn dead_margins_count_when_a_grid_takes_the_size_of_the_pattern() {
    let on_torus = ReadOptions::default().with_edges(life::Edges::Torus);
    for text in ["O..\n...", "1,0,0\n0,0", "[[1,0,0],[0]]", "x = 3, y = 2\no!", "x = 1, y = 1\n2bo$o!"] {
        let document = Document::read(text.as_bytes(), &on_torus).unwrap();
        assert_eq!(document.pattern().rule_string(), "B3/S23:T3,2", "{text}");
    }
}

#[test]
fn each_limit_takes_its_last_value_and_refuses_the_next() {
    let texts: [fn(i64) -> String; 6] = [
        |past| format!("{}bo!", FAR - 1 + past),
        |past| format!("o${}$!", FAR - 1 + past),
        |past| format!("#Life 1.06\n0 -{}", FAR + past),
        |past| format!("#Life 1.05\n#P {} 0\n.*", FAR - 1 + past),
        |past| format!("#CXRLE Pos={}1,0\no!", "0".repeat(12_099 + past as usize)),
        |past| format!("#CXRLE Gen={}\no!", "9".repeat(10_001 + past as usize)),
    ];
    for (case, text) in texts.iter().enumerate() {
        assert_eq!([0, 1].map(|past| read(text(past)).is_ok()), [true, false], "case {case}");
    }
}

#[test]
fn a_reader_refuses_a_pattern_that_outgrows_the_memory() {
    let mut rng = fastrand::Rng::with_seed(1);
    let texts = [
        format!("xp2_{}", (0..300_000).map(|_| rng.digit(10)).collect::<String>()),
        format!("#Life 1.05\n{}", (0..20_000).map(|row| format!("#P {} 0\n*\n", row * row)).collect::<String>()),
        format!("[M2]\n#FRAMES\n{}", "*\n".repeat(150_000)),
        format!("[M2]\n#FRAMES\n{}", "4 0 0 0 0\n".repeat(30_000)),
    ];
    for text in texts {
        assert_eq!(within(1 << 20, &text).unwrap_err().kind(), ErrorKind::Memory, "{}", &text[..12]);
        assert!(within(1 << 24, &text).is_ok());
    }
    let text = format!("{}o!", " ".repeat(10_000));
    assert!(within(text.len() - 1, &text).unwrap_err().to_string().starts_with("the text needs more"));
    assert!(within(text.len(), &text).unwrap_err().to_string().starts_with("the pattern needs more"));
}

struct FailingDisk;

impl Read for FailingDisk {
    fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
        Err(io::ErrorKind::TimedOut.into())
    }
}

#[test]
fn a_failed_read_is_not_blamed_on_the_file_and_binary_data_is_not_read_to_its_end() {
    let before_failing = |start: &[u8]| Document::read(start.chain(FailingDisk), &ReadOptions::default()).unwrap_err();
    // A gzip header with a file name that goes on past what is read to tell the kind of file.
    let gzip = [&b"\x1f\x8b\x08\x08\0\0\0\0\0\x03"[..], &[b'a'; 5000]].concat();
    assert_eq!(before_failing(&gzip).kind(), ErrorKind::Io(io::ErrorKind::TimedOut));
    assert!(before_failing(&[0; 5000]).to_string().contains("NUL"));
}
