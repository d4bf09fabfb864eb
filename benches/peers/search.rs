//! Searches for patterns beside the programs that people use for each kind. A peer's path comes from an environment
//! variable, and without it only `life` is timed. The last rows of each table are held out.

use crate::common::{data_file, read_file, written};
use crate::programs::{Call, Timing};
use crate::tables::{Job, print_table};
use crate::workloads::save_random;
use life::format::Format;
use life::{Pattern, Simd};
use std::path::Path;

/// The rule, the distance, the period, the full width and the symmetry. None of these spaces has a ship, since the time to
/// find one is luck.
const SHIPS: [(&str, u32, u32, u32, &str); 12] = [
    ("B3/S23", 1, 3, 11, "asymmetric"),
    ("B3/S23", 1, 4, 9, "asymmetric"),
    ("B3/S23", 1, 5, 16, "even"),
    ("B3/S23", 2, 5, 9, "asymmetric"),
    ("B3/S23", 1, 6, 13, "odd"),
    ("B3/S23", 1, 7, 12, "even"),
    ("B3/S23", 2, 7, 14, "even"),
    ("B3/S23", 3, 7, 17, "odd"),
    ("B38/S23", 1, 5, 17, "gutter"),
    ("B3/S238", 1, 6, 7, "asymmetric"),
    ("B37/S23", 2, 7, 13, "odd"),
    ("B3/S2", 1, 4, 19, "odd"),
];
/// The rule, the box, the period, and the distance across and along.
const BOXES: [(&str, [u32; 2], u32, [u32; 2]); 9] = [
    ("B3/S23", [9, 9], 4, [0, 1]),
    ("B3/S23", [9, 9], 5, [0, 2]),
    ("B3/S23", [12, 12], 3, [0, 1]),
    ("B3/S23", [6, 6], 5, [0, 0]),
    ("B3/S23", [7, 6], 5, [0, 0]),
    ("B3/S23", [9, 9], 6, [1, 2]),
    ("B36/S23", [6, 5], 7, [0, 0]),
    ("B38/S23", [8, 8], 5, [1, 1]),
    ("B3/S238", [8, 10], 5, [0, 1]),
];

pub fn print(scratch: &Path) {
    let held_out = |jobs: Vec<Job>| {
        let first = jobs.len() - jobs.len() / 3;
        jobs.into_iter().enumerate().map(move |(number, job)| Job { is_held_out: number >= first, ..job })
    };
    print_table("Ships by width, beside the faster of qfind and gfind", true, held_out(SHIPS.map(ship).into()));
    print_table("Boxes", true, held_out(BOXES.map(in_box).into()));
    print_table("Counting strict still lifes", true, held_out([16, 18, 19].map(still_lifes).into()));
    print_table("Parents, beside Logic Life Search with CaDiCaL", true, held_out(parents(scratch)));
    let long_searches = [
        "ship --speed c/6 --width 14 --symmetry even",
        "ship --speed c/3 --size 12x12",
        "oscillator --period 5 --size 7x6",
        "still-life --cells 19 --count",
    ];
    let job = |options: &str| Job::new(options, vec![ours("one", options, 1), ours("two", options, 2)]);
    print_table("Two threads beside one", true, long_searches.map(job));
    let job = Job::new("any period 4 in 16x16", vec![ours("life", "oscillator --period 4 --size 16x16", 1)]);
    print_table("A loose box", false, [job]);
}

fn ours(name: &str, options: &str, threads: u32) -> Call {
    Call::life(name, "search", None, &format!("{options} --threads {threads}")).with(Simd::Avx2)
}

fn beside(name: &str, peer: Option<Call>, options: &str) -> Job {
    Job::new(name, peer.into_iter().chain([ours("life", options, 1)]).collect())
}

/// Takes a printed pattern for a result, as each of these peers prints one only then.
fn count_patterns(output: &str, timing: &mut Timing) -> Option<()> {
    timing.answer = Some(u8::from(output.contains(", rule = ")).to_string());
    (!output.is_empty()).then_some(())
}

fn ship((rule, distance, period, width, symmetry): (&str, u32, u32, u32, &str)) -> Job {
    let (columns, letter) = match symmetry {
        "odd" => (width.div_ceil(2), 'u'),
        "even" => (width / 2, 'v'),
        "gutter" => (width / 2, 'w'),
        _ => (width, 'a'),
    };
    let options =
        format!("-r {rule} -v {distance}c/{period} -w {columns} -s {symmetry} -t 1 -f 1 --dump-mode disabled");
    let qfind = Call::searcher("peer", "QFIND", &options, |output, timing| {
        let line = output.lines().find(|line| line.contains("spaceship") && line.ends_with("found."))?;
        line.split(' ').next().map(|count| timing.answer = Some(count.into()))
    });
    let options = format!("{rule}/o{period}/n{distance}/{letter}/l{}/f1", 2 * period * columns);
    let gfind = Call::searcher("peer", "GFIND", &options, |output, timing| {
        output.contains("Searching for").then(|| count_patterns(output, timing))?
    });
    let to_beat = qfind.as_ref().and_then(Call::time).map(|timing| timing.seconds);
    let gfind = gfind.filter(|gfind| to_beat.is_none_or(|seconds| gfind.clone().within(seconds).time().is_some()));
    let name = format!(
        "{rule}, {distance}c/{period}, {width} {symmetry} ({})",
        if gfind.is_some() { "gfind" } else { "qfind" }
    );
    let options = format!("ship --rule {rule} --speed {distance}c/{period} --width {width} --symmetry {symmetry}");
    beside(&name, gfind.or(qfind), &options)
}

fn in_box((rule, [width, height], period, [across, along]): (&str, [u32; 2], u32, [u32; 2])) -> Job {
    let options = format!("-n -r {rule} {width} {height} {period} {across} {along}");
    let rlifesrc = Call::searcher("rlifesrc", "RLIFESRC", &options, |output, timing| {
        count_patterns(&format!("{output}."), timing)
    });
    let goal = match along {
        0 => format!("oscillator --period {period}"),
        _ => format!("ship --speed ({along},{across})c/{period}"),
    };
    let options = format!("{goal} --size {width}x{height} --rule {rule}");
    beside(&options, rlifesrc, &options)
}

fn still_lifes(cells: u32) -> Job {
    let ekstrom = Call::searcher("Ekström's", "STILLCOUNT", &format!("c {cells} {cells}"), |output, timing| {
        let count = output.lines().rev().find_map(|line| line.strip_prefix("Strict still lifes:"))?;
        timing.answer = Some(count.trim().into());
        Some(())
    });
    beside(&format!("{cells} cells"), ekstrom, &format!("still-life --cells {cells} --count"))
}

fn parents(scratch: &Path) -> Vec<Job> {
    let soup = |side: u32, generations: u32| {
        let file = save_random(&format!("random:{side}x{side}"), "--seed 1", scratch.join("soup.rle"));
        let later = read_file(&file).unwrap().pattern().advanced(generations).unwrap();
        later.with_generation(0u8).unwrap()
    };
    let orphan = |name: &str| read_file(&data_file(&format!("data/orphans/{name}.rle"))).unwrap().pattern().clone();
    let questions = [
        ("no grandparent", orphan("no-grandparent"), 2, None),
        ("a Garden of Eden", orphan("orphan-11x11"), 1, None),
        ("a 60x60 soup at generation 1", soup(60, 1), 1, Some(3)),
        ("a 60x60 soup at generation 20", soup(60, 20), 1, Some(3)),
        ("a 40x40 soup at generation 5", soup(40, 5), 1, Some(3)),
        ("a 12x12 soup, two generations back", soup(12, 6), 2, Some(4)),
    ];
    let job = |(number, (name, target, generations, margin)): (usize, (&str, Pattern, i64, Option<i64>))| {
        let [ours, theirs] = ["rle", "txt"].map(|extension| scratch.join(format!("parent-{number}.{extension}")));
        std::fs::write(&ours, written(&target, Format::Rle)).unwrap();
        std::fs::write(&theirs, search_pattern(&target, generations, margin)).unwrap();
        let lls = Call::searcher("LLS", "LLS", &format!("{} -S cadical -v 1", theirs.display()), count_patterns);
        beside(name, lls, &format!("parent {} --gens {generations}", ours.display()))
    };
    questions.into_iter().enumerate().map(job).collect()
}

/// Returns the question for Logic Life Search: an ancestor within a `margin`, or else one of the target's rectangle alone.
fn search_pattern(target: &Pattern, generations: i64, margin: Option<i64>) -> String {
    let bounds = target.bounding_box().unwrap();
    let [left, top, right, bottom] =
        [bounds.x_min(), bounds.y_min(), bounds.x_max(), bounds.y_max()].map(|at| i64::try_from(at).unwrap());
    let border = generations + margin.unwrap_or(0);
    let cell = |x: i64, y: i64, generation: i64| {
        let distance = [left - x, x - right, top - y, y - bottom].into_iter().max().unwrap();
        match margin {
            // An apostrophe leaves the cell's transition unchecked.
            None if distance > generations - generation => "0'",
            _ if generation == generations => ["0", "1"][usize::from(target.get(x, y))],
            Some(margin) if distance > margin + generation => "0",
            _ => "*",
        }
    };
    let row =
        |y, generation| (left - border..=right + border).map(|x| cell(x, y, generation)).collect::<Vec<_>>().join(" ");
    let grid = |generation| (top - border..=bottom + border).map(|y| row(y, generation) + "\n").collect::<String>();
    (0..=generations).map(grid).collect::<Vec<_>>().join("\n")
}
