//! What the test programs share.
#![allow(dead_code, reason = "each test program uses a part")]

mod definition;
pub mod ranged;
pub mod states;

#[allow(unused_imports, reason = "each test program uses a part")]
pub use definition::by_definition;
use fastrand::Rng;
use life::format::{Destination, Document, Format, ReadOptions};
use life::{Backend, BigUint, Grid, Limits, Pattern, Rule, Settings, Simulation};
use std::collections::HashMap;
use std::path::{Path, PathBuf};

pub fn project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// A file under `golly/`, which is Golly's Patterns folder, or else in the folder of public data.
pub fn data_file(path: &str) -> PathBuf {
    let folder =
        |variable: &str, default: &str| std::env::var_os(variable).map_or_else(|| project(default), PathBuf::from);
    match path.strip_prefix("golly/") {
        Some(rest) => folder("GOLLY_PATTERNS", "/usr/share/golly/Patterns").join(rest),
        None => folder("LIFE_DATA", "../shared").join(path),
    }
}

pub fn gollys_rules() -> PathBuf {
    data_file("golly/../Rules")
}

/// The rows of a table with tabs and a header.
pub fn table(path: &Path) -> Vec<HashMap<String, String>> {
    let text = std::fs::read_to_string(path).unwrap_or_else(|error| panic!("{}: {error}", path.display()));
    let mut lines = text.lines().map(|line| line.split('\t').map(String::from));
    let header = lines.next().unwrap();
    let rows: Vec<_> = lines.map(|row| header.clone().zip(row).collect()).collect();
    assert!(!rows.is_empty());
    rows
}

pub fn read(bytes: impl AsRef<[u8]>) -> life::Result<Document> {
    Document::read(bytes.as_ref(), &ReadOptions::default().with_memory(1 << 30))
}

pub fn read_file(path: &Path) -> life::Result<Document> {
    read(std::fs::read(path).unwrap_or_else(|error| panic!("{}: {error}", path.display())))
}

pub fn builtin(file: &str) -> Pattern {
    read_file(&project("patterns").join(file)).unwrap().pattern().clone()
}

pub fn written(pattern: &Pattern, format: Format) -> Vec<u8> {
    let mut bytes = Vec::new();
    Document::from(pattern.clone()).write(&mut bytes, format).unwrap();
    bytes
}

/// The text of a macrocell file that is written with so much working space.
pub fn macrocell_within(pattern: &Pattern, memory: u64) -> String {
    let file = tempfile::NamedTempFile::new().unwrap();
    let mut destination = Destination::file(file.path()).unwrap();
    Document::from(pattern.clone()).save_to(&mut destination, Format::Macrocell, memory, &Limits::default()).unwrap();
    std::fs::read_to_string(file.path()).unwrap()
}

pub fn on(backend: Backend) -> Settings {
    Settings::default().with_backend(backend).with_threads(1).with_memory(1 << 30)
}

pub fn run(pattern: &Pattern, settings: &Settings, generations: impl Into<BigUint>) -> Pattern {
    let mut simulation = Simulation::new(pattern, settings).unwrap();
    simulation.advance(generations, &Limits::default()).unwrap();
    let result = simulation.pattern().unwrap();
    assert_eq!(simulation.population().unwrap(), result.population());
    assert_eq!(simulation.bounding_box().unwrap(), result.bounding_box());
    result
}

pub fn random_cells(rng: &mut Rng, [left, top]: [i64; 2], [width, height]: [i64; 2]) -> Pattern {
    let density = rng.f64() * 0.6 + 0.1;
    let all = (top..top + height).flat_map(|y| (left..left + width).map(move |x| (x, y)));
    Pattern::from_cells(all.filter(|_| rng.f64() < density)).unwrap()
}

/// A rule of any family, with or without B0.
pub fn random_rule(rng: &mut Rng) -> Rule {
    let side = |rng: &mut Rng, digits: std::ops::RangeInclusive<u8>| {
        digits.filter(|_| rng.u8(..5) < 2).map(|digit| digit.to_string()).collect::<String>()
    };
    let lettered = |rng: &mut Rng| {
        (2..=6)
            .map(|digit| format!("{digit}{}{}", ["", "-"][rng.usize(..2)], rng.choice(*b"aceikn").unwrap() as char))
            .collect::<String>()
    };
    let text = match rng.u8(..9) {
        0 | 1 => "B3/S23".into(),
        2 => format!("B{}/S{}", side(rng, 2..=8), side(rng, 0..=8)),
        3 => format!("B0{}/S{}", side(rng, 1..=8), side(rng, 0..=8)),
        4 => format!("B{}/S{}H", side(rng, 0..=6), side(rng, 0..=6)),
        5 => format!("B{}/S{}V", side(rng, 0..=4), side(rng, 0..=4)),
        6 => format!("B{}{}/S{}", side(rng, 0..=0), lettered(rng), lettered(rng)),
        7 => format!("W{}", 2 * rng.u8(..128)),
        _ => format!("MAP{}", std::iter::repeat_with(|| rng.alphanumeric()).take(86).collect::<String>()),
    };
    text.parse().unwrap()
}

/// A grid of any kind whose letter is among `letters`, with sides around the sizes that matter.
pub fn random_grid(rng: &mut Rng, letters: &str) -> Grid {
    let mut side = || [rng.i64(1..=4), rng.i64(5..=20), rng.i64(40..=66), rng.i64(90..=140)][rng.usize(..4)];
    let (w, h, shift) = (side(), side(), rng.i64(-150..150));
    let sizes = match rng.choice(letters.bytes()).unwrap() as char {
        'T' => vec![
            format!("T{w},{h}"),
            format!("T{w}{shift:+},{h}"),
            format!("T{w},{h}{shift:+}"),
            format!("T0,{h}"),
            format!("T{w},0"),
        ],
        'P' => vec![format!("P{w},{h}"), format!("P{w},{h}"), format!("P0,{h}"), format!("P{w},0")],
        'K' => vec![format!("K{w}*,{h}"), format!("K{w},{h}*"), format!("K{w}*+1,{h}"), format!("K{w},{h}*+1")],
        'S' => vec![format!("S{w}")],
        letter => vec![format!("{letter}{w},{h}")],
    };
    rng.choice(sizes).unwrap().parse().unwrap()
}

/// Fills the grid, or only a corner of it so that tiles have to appear.
pub fn random_on_grid(rng: &mut Rng, grid: Grid) -> Pattern {
    let sides = [grid.width(), grid.height()].map(|side| if side == 0 { 30 } else { side as i64 });
    let filled = if rng.bool() { sides } else { sides.map(|side| side.min(12)) };
    random_cells(rng, sides.map(|side| -(side / 2)), filled).with_grid(Some(grid)).unwrap()
}
