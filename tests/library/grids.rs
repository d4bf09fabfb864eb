//! Bounded grids: how they are spelt, and how their edges are joined.

use crate::common::*;
use life::format::{Document, ReadOptions};
use life::{Edges, ErrorKind, Grid, Pattern, Rect};

fn grid(text: &str) -> Grid {
    text.parse().unwrap_or_else(|error| panic!("{error}"))
}

#[test]
fn a_grid_is_spelt_as_golly_saves_it() {
    let spellings = [
        ("t30, 20", "T30,20"),
        ("T30", "T30,30"),
        ("T30,0", "T30,0"),
        ("P0,20", "P0,20"),
        ("T30,20-7", "T30,20-7"),
        ("T30+35,20", "T30+5,20"),
        ("T30+30,20", "T30,20"),
        ("K30,20", "K30,20*"),
        ("K30*+5,20", "K30*+1,20"),
        ("K31*+1,20", "K31*,20"),
        ("K30,20*-3", "K30,20*+1"),
        ("K30,21*+1", "K30,21*"),
        ("C30,20", "C30,20"),
        ("S30", "S30"),
    ];
    for (text, saved) in spellings {
        assert_eq!(grid(text).to_string(), saved);
    }
}

#[test]
fn a_grid_that_cannot_exist_is_refused_with_the_reason() {
    let refusals = [
        ("X30,20", "one of P, T"),
        ("T30,20,10", "one of P, T"),
        ("K30*1,20", "one of P, T"),
        ("T0,0", "at least one side"),
        ("K0,20", "side of 0"),
        ("S30,20", "square"),
        ("T30*,20", "Klein"),
        ("K30*,20*", "only one side of a Klein"),
        ("T30+1,20+1", "only one side can have a shift"),
        ("T0+1,5", "infinite side"),
        ("K30*,20+1", "twisted side"),
        ("C30+1,20", "only a torus or a Klein"),
    ];
    for (text, reason) in refusals {
        let message = text.parse::<Grid>().expect_err(text).to_string();
        assert!(message.contains(reason), "{message}");
    }
    assert!(Grid::new(Edges::Torus, 1 << 48, 1).is_ok());
    assert_eq!(Grid::new(Edges::Torus, (1 << 48) + 1, 1).unwrap_err().kind(), ErrorKind::TooLarge);
}

/// Letters the grid's cells in reading order, and shows them within a border of the cells that they stand in for.
fn with_border(grid: Grid) -> String {
    let (width, height) = (grid.width() as i64, grid.height() as i64);
    let (left, top) = (-(width / 2), -(height / 2));
    let letter = |(x, y): (i64, i64)| (b'A' + ((y - top) * width + x - left) as u8) as char;
    let row = |y: i64| (left - 1..=left + width).map(|x| grid.resolve(x, y).map_or('.', letter)).collect();
    (top - 1..=top + height).map(row).collect::<Vec<String>>().join(" ")
}

#[test]
fn edges_are_joined_as_golly_joins_them() {
    // Found with `bgolly` under rules that copy one neighbour.
    let borders = [
        ("P4,3", "...... .ABCD. .EFGH. .IJKL. ......"),
        ("T4,3", "LIJKLI DABCDA HEFGHE LIJKLI DABCDA"),
        ("T4+1,3", "KLIJKL DABCDA HEFGHE LIJKLI ABCDAB"),
        ("T4,3+1", "HIJKLA LABCDE DEFGHI HIJKLA LABCDE"),
        ("K4*,3", "ILKJIL DABCDA HEFGHE LIJKLI ADCBAD"),
        ("K4,3*", "DIJKLA LABCDI HEFGHE DIJKLA LABCDI"),
        ("K4*+1,3", "LKJILK DABCDA HEFGHE LIJKLI DCBADC"),
        ("K3,4*+1", "LJKLJ IABCG FDEFD CGHIA LJKLJ IABCG"),
        ("C4,3", "ALKJID LABCDI HEFGHE DIJKLA IDCBAL"),
        ("S3", "AADGC AABCG BDEFH CGHII GCFII"),
        // Golly has no mirror. This one follows docs/formats.md.
        ("M4,3", "AABCDD AABCDD EEFGHH IIJKLL IIJKLL"),
    ];
    for (text, border) in borders {
        assert_eq!(with_border(grid(text)), border, "{text}");
    }
    assert_eq!(grid("T0,3").resolve(-(1 << 60), 3001), Some((-(1 << 60), 1)));
}

#[test]
fn a_grid_holds_the_cells_of_its_rectangle_and_no_others() {
    assert_eq!(grid("T5,4").rect(), Rect::new(-2, -2, 5u8, 4u8));
    assert_eq!(grid("T5,0").rect(), None);
    let fits = |text: &str, cell: (i64, i64)| Pattern::from_cells([cell]).unwrap().with_grid(Some(grid(text))).is_ok();
    assert_eq!([(-2, -2), (2, 1)].map(|cell| fits("P5,4", cell)), [true; 2]);
    assert_eq!([(-3, 0), (3, 0), (0, -3), (0, 2)].map(|cell| fits("P5,4", cell)), [false; 4]);
    assert_eq!([(0, 1 << 62), (3, 0)].map(|cell| fits("P5,0", cell)), [true, false]);
}

#[test]
fn an_rle_without_a_position_is_centred_if_its_header_fits_the_grid() {
    let first_cell = |size: &str, suffix: &str| {
        read(format!("{size}, rule = B3/S23:{suffix}\no!")).unwrap().pattern().cells().unwrap()[0]
    };
    assert_eq!(first_cell("x = 4, y = 2", "T10,8"), (-2, -1));
    assert_eq!(first_cell("x = 40, y = 2", "T0,8"), (-20, -1));
    for size in ["x = 0, y = 0", "x = 4, y = 0", "x = 12, y = 2", "x = 4, y = 10"] {
        assert_eq!(first_cell(size, "T10,8"), (-5, -4), "{size}");
    }
}

#[test]
fn options_change_only_the_part_of_a_grid_that_they_name() {
    let suffix = |in_file: &str, options: ReadOptions| {
        let text = format!("x = 1, y = 1, rule = B3/S23:{in_file}\no!");
        Document::read(text.as_bytes(), &options).unwrap().pattern().grid().map(Grid::to_string).unwrap_or_default()
    };
    let options = ReadOptions::default;
    let with_string = |text: &str| options().with_rule_string(&text.parse().unwrap());
    assert_eq!(suffix("T8+3,6", options().with_grid_size(10, 12)), "T10+3,12");
    assert_eq!(suffix("T8+3,6", options().with_edges(Edges::Torus)), "T8+3,6");
    assert_eq!(suffix("T8+3,6", options().with_edges("DEAD".parse().unwrap())), "P8,6");
    assert_eq!(suffix("nonsense", options().with_grid(grid("S4"))), "S4");
    assert_eq!(suffix("T8,6", with_string("B36/S23")), "T8,6");
    assert_eq!(suffix("T8,6", with_string("B36/S23:C4,4")), "C4,4");
    assert_eq!(suffix("T8,6", with_string("B36/S23:")), "");
    let highlife = Document::read(&b"o!"[..], &with_string("HighLife")).unwrap();
    assert_eq!(highlife.pattern().rule_string(), "B36/S23");
    assert!("donut".parse::<Edges>().is_err());
}

#[test]
fn only_a_finite_grid_without_a_shift_or_a_twist_suits_a_gpu() {
    let suits = |text: &str| life::Backend::Gpu.supports(&Pattern::default().with_grid(Some(grid(text))).unwrap());
    assert_eq!(["T8,8", "P8,8"].map(suits), [cfg!(feature = "gpu"); 2]);
    assert_eq!(["T8+1,8", "T8,0", "K8*,8"].map(suits), [false; 3]);
}
