//! Writing and reading back, files as people save them, and input past the limits.

use crate::common::*;
use fastrand::Rng;
use life::format::{Document, Format, ReadOptions};
use life::{BigInt, Edges, Error, ErrorKind, Grid, Pattern, Rule};
use std::io::Write;

const WRITABLE: [Format; 6] =
    [Format::Rle, Format::Macrocell, Format::Life105, Format::Life106, Format::Plaintext, Format::Json];

fn at_origin(pattern: &Pattern) -> Pattern {
    let free = pattern.clone().with_grid(None).unwrap();
    free.bounding_box().map_or(free.clone(), |bounds| free.shifted(-bounds.x_min(), -bounds.y_min()).unwrap())
}

#[test]
fn writing_then_reading_keeps_all_that_the_format_keeps() {
    for seed in 0..150 {
        let rng = &mut Rng::with_seed(seed);
        let (grid, reach, size) =
            (random_grid(rng, "TPKCSM"), 1i64 << rng.u32(1..61), [rng.i64(0..150), rng.i64(1..70)]);
        let corner = [(); 2].map(|()| rng.i64(-reach..reach));
        let cells = if seed % 2 == 0 { random_on_grid(rng, grid) } else { random_cells(rng, corner, size) };
        let pattern = cells.with_rule(random_rule(rng)).with_generation(rng.u128(..)).unwrap();
        for format in WRITABLE {
            // Boards on a live background, and what cannot say that it is alive, have tests of their own.
            if pattern.background_is_alive() && !matches!(format, Format::Rle | Format::Macrocell) {
                continue;
            }
            let document =
                read(written(&pattern, format)).unwrap_or_else(|error| panic!("seed {seed}, {format}: {error}"));
            assert_eq!((document.format(), document.warnings()), (Some(format), &[][..]), "seed {seed}");
            match format {
                Format::Rle | Format::Macrocell => assert_eq!(*document.pattern(), pattern, "seed {seed}, {format}"),
                Format::Life105 | Format::Life106 => {
                    assert_eq!(*document.pattern(), pattern.clone().with_generation(0u8).unwrap(), "seed {seed}")
                }
                _ => assert!(at_origin(document.pattern()).same_cells(&at_origin(&pattern)), "seed {seed}, {format}"),
            }
        }
        assert!(
            String::from_utf8(written(&pattern, Format::Rle)).unwrap().lines().skip(2).all(|line| line.len() <= 70)
        );
    }
}

#[test]
fn positions_past_64_bits_names_and_comments_survive() {
    let document = read("#N Far away\n#C one\n#C [code]o![/code]\nx = 3, y = 3\nbo$2bo$3o!").unwrap();
    let far = document.pattern().shifted(BigInt::from(10).pow(40) + 7, -BigInt::from(3).pow(200)).unwrap();
    for format in [Format::Rle, Format::Macrocell] {
        let mut bytes = Vec::new();
        let warnings = document.clone().with_pattern(far.clone()).write(&mut bytes, format).unwrap();
        assert_eq!(warnings.iter().any(|warning| warning.contains("Golly")), format == Format::Rle);
        let back = read(bytes).unwrap();
        assert_eq!((back.pattern(), back.name(), back.comments()), (&far, Some("Far away"), document.comments()));
    }
}

#[test]
fn a_macrocell_written_with_little_memory_reads_the_same() {
    let pattern = random_cells(&mut Rng::with_seed(1), [0, 0], [200, 200]);
    assert_eq!(*read(macrocell_within(&pattern, 100)).unwrap().pattern(), pattern);
}

#[test]
fn a_byte_that_is_not_utf8_costs_one_character_of_a_comment_and_no_cell() {
    let glider: Pattern = "bo$2bo$3o!".parse().unwrap();
    // A name in UTF-8, and then a comment and a no-break space in Windows-1252.
    let mixed = read(b"#N Caf\xc3\xa9\n#C na\xefve \x93art\x94\nx\xa0= 3, y = 3\nbo$2bo$\xa03o!").unwrap();
    assert_eq!(mixed.name(), Some("Caf\u{e9}"));
    assert_eq!(mixed.comments(), ["na\u{fffd}ve \u{fffd}art\u{fffd}"]);
    assert_eq!((mixed.pattern(), mixed.warnings()), (&glider, &[][..]));

    let gun = Document::from(builtin("gosper.rle")).with_name("Caf\u{e9}");
    for format in WRITABLE {
        let mut utf8 = Vec::new();
        gun.write(&mut utf8, format).unwrap();
        let latin1: Vec<u8> = str::from_utf8(&utf8).unwrap().chars().map(|c| c as u8).collect();
        assert_eq!(read(latin1).unwrap().pattern(), read(utf8).unwrap().pattern(), "{format}");
    }
}

#[test]
fn utf16_that_ends_within_a_character_is_refused() {
    let whole: Vec<u8> = "\u{feff}OO\n!end".encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(read(&whole).unwrap().pattern().population(), 2u8.into());
    assert!(read(&whole[..whole.len() - 1]).unwrap_err().to_string().contains("cut short"));
}

#[test]
fn text_with_a_bad_byte_needs_three_times_its_size() {
    let text = [b"#C \xe9", " ".repeat(100_000).as_bytes(), b"\no!"].concat();
    let within = |memory: usize| Document::read(&text[..], &ReadOptions::default().with_memory(memory as u64));
    assert_eq!(within(3 * text.len()).unwrap().pattern().population(), 1u8.into());
    assert_eq!(within(3 * text.len() - 1).unwrap_err().kind(), ErrorKind::Memory);
}

#[test]
fn a_matrix_may_have_any_kind_of_space() {
    assert_eq!(read("[[0,\u{c}1],\u{2009}[1,\u{3000}0]]").unwrap().pattern().cells().unwrap(), [(1, 0), (0, 1)]);
    let Err(Error::Syntax(error)) = read("\n[[0,1],\n\u{2009}[1,x]]") else { panic!() };
    assert_eq!((error.line(), error.column()), (3, 5));
}

#[test]
fn text_reads_the_same_however_it_was_saved_or_pasted() {
    let utf16 = |text: &str, unit: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{text}").encode_utf16().flat_map(unit).collect::<Vec<u8>>()
    };
    let gun = Document::from(builtin("gosper.rle")).with_name("Caf\u{e9}");
    let texts = WRITABLE.map(|format| {
        let mut bytes = Vec::new();
        gun.write(&mut bytes, format).unwrap();
        String::from_utf8(bytes).unwrap()
    });
    for text in texts.iter().map(String::as_str).chain(["xq4_6frc\n", "0 1 0\n0 0 1\n1 1 1\n", "0,1,0\n0,0,1\n1,1,1\n"])
    {
        let mut gzipped = flate2::write::GzEncoder::new(Vec::new(), Default::default());
        gzipped.write_all(text.as_bytes()).unwrap();
        let each_line = |change: fn(&str) -> String| text.lines().map(change).collect::<String>().into_bytes();
        let variants: [Vec<u8>; 14] = [
            each_line(|line| format!("{line}\r\n")),
            each_line(|line| format!("{line}\r")),
            each_line(|line| format!("    {line}\n")),
            each_line(|line| format!("\t{line} \t\n")),
            text.replace(' ', "\u{a0}").into(),
            text.replace(',', if text.starts_with('0') { ";" } else { "," }).into(),
            text.trim_end().into(),
            format!("\n \n{text}\n\n").into(),
            format!("\u{feff}{text}").into(),
            format!("Look at this:\n[CODE]{}[/CODE] Nice!", text.trim_end()).into(),
            format!("It's here:\n```text\n{text}```\nbye").into(),
            utf16(text, u16::to_le_bytes),
            utf16(&text.replace('\n', "\r\n"), u16::to_be_bytes),
            gzipped.finish().unwrap(),
        ];
        let clean = read(text).unwrap();
        for (at, variant) in variants.iter().enumerate() {
            let document = read(variant).unwrap_or_else(|error| panic!("variant {at} of {text}: {error}"));
            assert_eq!(
                (document.pattern(), document.name(), document.warnings()),
                (clean.pattern(), clean.name(), &[][..]),
                "variant {at} of {text}"
            );
        }
    }
}

#[test]
fn an_error_has_its_place_and_no_control_characters() {
    let Err(Error::Syntax(error)) = read("Try:\n[code]x = 3, y = 2\n3o$\n o\x1b[2Jo![/code]") else { panic!() };
    assert_eq!((error.line(), error.column()), (4, 3));
    assert!(!error.to_string().contains('\x1b'));
    let document = read("#N a\x1b]0;b\x07\n#C \u{9b}2J\u{202e}\no!").unwrap();
    assert!(
        !format!("{:?}{}", document.name(), document.comments()[0]).contains(['\x1b', '\x07', '\u{9b}', '\u{202e}'])
    );
}

#[test]
fn doubtful_text_is_refused_rather_than_guessed_at() {
    let texts = [
        "1,,1\n0,1,0",
        "11,1",
        "0.0 0.5\n1.0 1.0",
        "#DIV/0!,1\n0,1",
        "#Life 1.05\n.*\n  *",
        "1 0\n2 1",
        "#CXRLE Gen=1,000\no!",
        "#CXRLE Pos=1\no!",
        "x = 1, y = 1\n0o!",
        "x = 2, y = 1\nAO!",
        "3o2!",
        "[[1],[2]]",
        "[[1]] x",
        "xq4_15y",
        "yl30_1_5_7",
        "#MCell 4",
        "x = 1, y = 1, rule = B3/S23:T5+1,5+1\no!",
    ];
    for text in texts {
        assert!(read(text).is_err(), "{text}");
    }
}

#[test]
fn tiny_files_of_huge_patterns_load_as_trees_and_refuse_to_be_listed() {
    let line = read("1000000000000000000o!").unwrap();
    assert_eq!(line.pattern().population(), 10u64.pow(18).into());
    for format in WRITABLE.into_iter().filter(|&format| format != Format::Macrocell) {
        let mut bytes = Vec::new();
        assert!(line.write(&mut bytes, format).unwrap_err().to_string().contains("macrocell"));
        assert!(bytes.is_empty());
    }
    for text in [
        "4611686018427387905bo!".into(),
        "[M2]\n40001 0 0 0 0".into(),
        format!("#CXRLE Gen={}\no!", "9".repeat(10_002)),
        format!("#CXRLE Pos={},0\no!", "9".repeat(12_090)),
    ] {
        assert!(read(&text).is_err(), "{}", &text[..16]);
    }
    let endless = Document::read(std::io::repeat(b'o'), &ReadOptions::default().with_memory(1 << 20));
    assert_eq!(endless.unwrap_err().stop(), Some(life::Stop::Memory));
    assert!(matches!(Document::random(1 << 20, 1 << 20, 0.5, 1, &ReadOptions::default()), Err(Error::TooLarge(_))));
}

#[test]
fn options_centre_a_pattern_on_their_grid_by_its_rectangle() {
    let placed = |text: &str, options: ReadOptions| {
        Document::read(text.as_bytes(), &options)
            .map(|document| (document.pattern().rule_string(), document.pattern().cells().unwrap()))
    };
    let options = ReadOptions::default;
    assert_eq!(
        placed("#CXRLE Pos=90,90\nx = 4, y = 3\no!", options().with_edges(Edges::Dead)).unwrap(),
        ("B3/S23:P4,3".into(), vec![(-2, -1)])
    );
    assert_eq!(placed(".....\n....O", options().with_grid_size(9, 9)).unwrap(), ("B3/S23:T9,9".into(), vec![(2, 0)]));
    let klein = "#CXRLE Pos=1,2\nx = 1, y = 1, rule = Unheard:K8*,8\no!";
    assert_eq!(
        placed(klein, options().with_rule(Rule::default()).with_grid_size(6, 6)).unwrap(),
        ("B3/S23:K6*,6".into(), vec![(1, 2)])
    );
    assert!(placed("5o!", options().with_grid(Grid::new(Edges::Torus, 4, 4).unwrap())).is_err());
}

#[test]
fn a_random_fill_follows_its_documented_function() {
    let mix = |z: u64| {
        let z = z.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let z = (z ^ z >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let z = (z ^ z >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        z ^ z >> 31
    };
    assert_eq!(mix(0), 0xe220_a839_7b1d_cdaf, "the published first output of SplitMix64");
    for density in [0.5, 0.3, 0.0] {
        let threshold = (density * f64::from(1 << 24)).round() as u32;
        let word = |y: i64, x: i64| {
            let coins = |digit: u64| mix(mix(mix(mix(7) ^ y as u64) ^ (x as u64 / 64)) ^ digit);
            (0..24).fold(
                0,
                |word, digit| if threshold >> digit & 1 != 0 { word | coins(digit) } else { word & coins(digit) },
            )
        };
        let cells: Vec<_> = (0..45)
            .flat_map(|y| (0..151).map(move |x| (x, y)))
            .filter(|&(x, y)| word(y, x) >> (x % 64) & 1 != 0)
            .collect();
        let fill = |options: ReadOptions| {
            Document::random(151, 45, density, 7, &options).unwrap().pattern().clone().with_grid(None).unwrap()
        };
        assert_eq!(fill(ReadOptions::default()).cells().unwrap(), cells);
        assert_eq!(
            fill(ReadOptions::default().with_edges(Edges::Torus)).shifted(75, 22).unwrap().cells().unwrap(),
            cells
        );
    }
}

#[test]
fn a_rule_that_is_not_taken_and_ambiguous_spaces_get_a_warning() {
    for head in ["#r\t23/36\nx = 3, y = 1", "x = 3, y = 1, rule = B3/S23\n#r 23/36", "rule = B36/S23\nx = 3, y = 1"] {
        assert_eq!(format!("{head}\n3o!").parse::<Pattern>().unwrap().rule_string(), "B36/S23", "{head}");
    }
    assert!(read("#R 23/36\nx = 3, y = 1, rule = B36/S23\n3o!").unwrap().warnings().is_empty());
    for text in ["#R B36/S23\nx = 3, y = 1\n3o!", "#R 23/36\n***", "1 1\n1 1"] {
        assert_eq!(read(text).unwrap().warnings().len(), 1, "{text}");
    }
}

#[test]
fn dense_rle_is_read_wherever_its_counts_and_line_ends_fall() {
    for seed in 0..300 {
        let rng = &mut Rng::with_seed(seed);
        let (mut text, mut cells, mut x) = (String::from("x = 0, y = 0\n"), Vec::new(), 0);
        let longest = [2, 4, 9, 12][seed as usize % 4];
        for _ in 0..200 {
            let (length, tag) = (rng.i64(1..=longest), rng.choice(['b', 'o']).unwrap());
            let mut gap = || if rng.u8(..24) == 0 { "\n" } else { "" };
            let count = if length > 1 { length.to_string() } else { String::new() };
            text += &format!("{}{count}{}{tag}", gap(), gap());
            cells.extend((x..x + length).filter(|_| tag == 'o').map(|x| (x, 0)));
            x += length;
        }
        assert_eq!(read(text + "!").unwrap().pattern().cells().unwrap(), cells, "seed {seed}");
    }
}
