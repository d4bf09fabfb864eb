//! What each writer spells out, warns of and refuses, and where a save goes.

use crate::common::*;
use life::format::{Destination, Document, Format};
use life::{BigInt, ErrorKind, Pattern};
use std::fs;
use std::io;

fn text(pattern: &Pattern, format: Format) -> String {
    String::from_utf8(written(pattern, format)).unwrap()
}

fn cells<const N: usize>(cells: [(i64, i64); N]) -> Pattern {
    Pattern::from_cells(cells).unwrap()
}

#[test]
fn each_format_spells_a_glider_in_its_usual_way() {
    let glider = read("#CXRLE Pos=0,1\n#N Glider\n#C Small.\nbo$2bo$3o!").unwrap();
    let spellings = [
        (Format::Rle, "#CXRLE Pos=0,1 Gen=0\n#N Glider\n#C Small.\nx = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n"),
        (Format::Plaintext, "!Name: Glider\n! Small.\n.O.\n..O\nOOO\n"),
        (Format::Life105, "#Life 1.05\n#D Name: Glider\n#D Small.\n#R B3/S23\n#P 0 1\n.*\n..*\n***\n"),
        (Format::Life106, "#Life 1.06\n#D Name: Glider\n#D Small.\n#R B3/S23\n1 1\n2 2\n0 3\n1 3\n2 3\n"),
        (Format::Json, "[[0,1,0],[0,0,1],[1,1,1]]\n"),
    ];
    for (format, spelling) in spellings {
        let mut bytes = Vec::new();
        glider.write(&mut bytes, format).unwrap();
        assert_eq!(String::from_utf8(bytes).unwrap(), spelling);
    }
    assert_eq!(glider.write(io::sink(), Format::Apgcode).unwrap_err().kind(), ErrorKind::Unsupported);
}

#[test]
fn a_matrix_is_filled_to_its_last_corner() {
    assert_eq!(text(&cells([(3, 0), (0, 2)]), Format::Plaintext), "...O\n....\nO...\n");
}

#[test]
fn a_name_and_comments_come_back_from_every_format_that_has_them() {
    let document = read("#N Dot\n#C It dies.\no!").unwrap();
    for format in [Format::Rle, Format::Macrocell, Format::Life105, Format::Life106, Format::Plaintext] {
        let mut bytes = Vec::new();
        document.write(&mut bytes, format).unwrap();
        let back = read(bytes).unwrap();
        assert_eq!((back.name(), back.comments()), (Some("Dot"), &["It dies.".into()][..]), "{format}");
    }
}

#[test]
fn an_rle_line_is_filled_to_70_characters() {
    let dots = Pattern::from_cells((0..40).map(|dot| (2 * dot, 0))).unwrap();
    assert!(text(&dots, Format::Rle).ends_with(&format!("\n{}\nobobobobo!\n", "ob".repeat(35))));
}

#[test]
fn a_macrocell_has_each_distinct_square_once_if_memory_allows() {
    // Two leaves of 32x32 cells that differ, though they are made of the same 8x8 and 16x16 squares.
    let pattern = cells([(0, 1), (1, 2), (32, 1), (33, 2), (48, 1), (49, 2)]);
    let lines = |memory: u64| macrocell_within(&pattern, memory).lines().skip(3).map(String::from).collect::<Vec<_>>();
    assert_eq!(lines(u64::MAX), ["*$.*$", "4 1 0 0 0", "5 2 0 0 0", "5 2 2 0 0", "6 3 4 0 0", "7 0 0 0 5"]);

    let noise = Document::from(random_cells(&mut fastrand::Rng::with_seed(1), [0, 1], [64, 64]));
    let twice = Pattern::from_cells(noise.pattern().cells().unwrap().iter().flat_map(|&(x, y)| [(x, y), (x + 80, y)]));
    let length = |memory: u64| macrocell_within(twice.as_ref().unwrap(), memory).len();
    assert!(length(1000) > length(100_000));
    assert_eq!(length(100_000), length(u64::MAX));
}

#[test]
fn a_save_warns_of_all_that_its_format_loses() {
    let warnings = |pattern: &Pattern, format| Document::from(pattern.clone()).write(io::sink(), format).unwrap();
    let rich = read("#CXRLE Gen=5\nx = 1, y = 1, rule = B36/S23:T4,4\no!").unwrap().pattern().clone();
    let losses = [
        (Format::Plaintext, "the rule or the grid or the generation;"),
        (Format::Json, "the rule or the grid or the generation;"),
        (Format::Life105, "keep the generation;"),
        (Format::Life106, "keep the generation;"),
    ];
    for (format, loss) in losses {
        assert!(matches!(&warnings(&rich, format)[..], [warning] if warning.contains(loss)), "{format}");
    }
    assert_eq!([Format::Rle, Format::Macrocell].map(|format| warnings(&rich, format).len()), [0; 2]);

    let formats = [Format::Rle, Format::Life106, Format::Macrocell, Format::Plaintext];
    let counts = |x: i64| formats.map(|format| warnings(&cells([(x, 0)]), format).len());
    assert_eq!([counts(1_000_000_000), counts(-1_000_000_001)], [[0; 4], [1, 1, 0, 0]]);
}

/// Takes nothing, so that a writer that does not refuse a huge pattern ends at once.
struct FullDisk;

impl io::Write for FullDisk {
    fn write(&mut self, _: &[u8]) -> io::Result<usize> {
        Err(io::ErrorKind::StorageFull.into())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[test]
fn a_listing_stops_at_its_stated_limits() {
    let is_refused = |pattern: Pattern, format| {
        Document::from(pattern).write(FullDisk, format).unwrap_err().kind() == ErrorKind::TooLarge
    };
    let square = |past: i64| cells([(0, 0), ((1 << 16) - 1, (1 << 16) - 1 + past)]);
    assert_eq!([0, 1].map(|past| is_refused(square(past), Format::Plaintext)), [false, true]);
    let pair = |past: i64| cells([(0, 0), ((1 << 62) - 1 + past, 0)]);
    assert_eq!([0, 1].map(|past| is_refused(pair(past), Format::Rle)), [false, true]);
    assert!(is_refused(cells([(0, 0)]).shifted(BigInt::from(1) << 70, 0).unwrap(), Format::Life106));
}

#[test]
fn a_pattern_displays_as_rle_unless_it_is_huge() {
    let far_apart = cells([(-(1 << 62), 0), (1 << 62, 0)]);
    let [longest, longer] = [0, 1].map(|past| format!("{}o!", (1 << 20) + past).parse::<Pattern>().unwrap());
    for (pattern, start) in [(longest, "#CXRLE"), (longer, "[M2]"), (far_apart, "[M2]")] {
        assert!(pattern.to_string().starts_with(start));
        assert_eq!(pattern.to_string().parse::<Pattern>().unwrap(), pattern);
    }
}

#[test]
fn a_path_that_cannot_be_written_is_refused_before_any_work() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("file"), "").unwrap();
    let refusals = [
        (".", io::ErrorKind::IsADirectory, "is a folder"),
        ("new/", io::ErrorKind::IsADirectory, "is a folder"),
        ("missing/a.rle", io::ErrorKind::NotFound, "no folder"),
        ("file/a.rle", io::ErrorKind::NotADirectory, "file/a.rle"),
    ];
    for (path, kind, reason) in refusals {
        let error = Destination::file(folder.path().join(path)).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Io(kind), "{error}");
        assert!(error.to_string().contains(reason), "{error}");
    }
    assert!(format!("{:?}", Destination::file("in-this-folder.rle").unwrap()).contains("in-this-folder.rle"));
}

#[cfg(unix)]
#[test]
fn a_save_keeps_links_permissions_and_named_pipes() {
    use std::os::unix::fs::{FileTypeExt, PermissionsExt, symlink};
    let folder = tempfile::tempdir().unwrap();
    let [file, link, pipe] = ["file.rle", "link.rle", "pipe.rle"].map(|name| folder.path().join(name));
    let dot = Document::from(cells([(0, 0)]));
    let expected = text(dot.pattern(), Format::Rle);

    fs::write(&file, "").unwrap();
    fs::set_permissions(&file, fs::Permissions::from_mode(0o640)).unwrap();
    symlink("file.rle", &link).unwrap();
    dot.save(&link).unwrap();
    assert!(link.is_symlink());
    assert_eq!(file.metadata().unwrap().permissions().mode() & 0o777, 0o640);
    assert_eq!(fs::read_to_string(&file).unwrap(), expected);

    assert!(std::process::Command::new("mkfifo").arg(&pipe).status().unwrap().success());
    let reader = std::thread::spawn({
        let pipe = pipe.clone();
        move || fs::read_to_string(pipe).unwrap()
    });
    dot.save(&pipe).unwrap();
    assert!(pipe.metadata().unwrap().file_type().is_fifo());
    assert_eq!(reader.join().unwrap(), expected);
}
