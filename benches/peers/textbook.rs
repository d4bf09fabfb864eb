//! The sparse engine beside the loop that textbooks give for Life, on the same hash tables.

use crate::programs::Call;
use crate::tables::{Job, print_table};
use crate::workloads::save_random;
use life::Simd;
use life::format::Document;
use std::hash::BuildHasherDefault;
use std::path::Path;

/// The first argument with which the benchmark calls itself to run the loop, so that the loop has a process of its own.
pub const FLAG: &str = "--textbook";

type Hasher = BuildHasherDefault<ahash::AHasher>;
type Cells = hashbrown::HashSet<(i64, i64), Hasher>;
type Counts = hashbrown::HashMap<(i64, i64), u8, Hasher>;

/// `counts` is empty before and after. It is kept between generations, so that the loop loses no time to growing it.
fn next_generation(cells: &Cells, counts: &mut Counts) -> Cells {
    for &(x, y) in cells {
        for (dx, dy) in [(-1, -1), (0, -1), (1, -1), (-1, 0), (1, 0), (-1, 1), (0, 1), (1, 1)] {
            *counts.entry((x + dx, y + dy)).or_default() += 1;
        }
    }
    let lives = |&(cell, count): &((i64, i64), u8)| count == 3 || count == 2 && cells.contains(&cell);
    let mut next = Cells::with_capacity_and_hasher(cells.len(), Hasher::default());
    next.extend(counts.drain().filter(lives).map(|(cell, _)| cell));
    next
}

/// Runs the pattern in `file`, and prints its population.
pub fn run(file: &str, generations: u32) {
    let start = Document::open(file, &Default::default()).unwrap().pattern().cells().unwrap().into_iter().collect();
    let mut counts = Counts::default();
    println!("{}", (0..generations).fold(start, |cells, _| next_generation(&cells, &mut counts)).len());
}

pub fn print(scratch: &Path) {
    let workloads = [
        ("gosper", 10_000, false),
        ("acorn", 5206, false),
        ("random:2048x2048", 10, false),
        ("max", 600, true),
        ("random:200x200", 3000, true),
    ];
    let job = |(name, generations, is_held_out): (&str, u32, bool)| {
        let file = save_random(name, "--seed 1", scratch.join("sparse.rle"));
        let ours = Call::life("sparse", "run", Some(&file), &format!("--backend sparse --gens {generations}"));
        let calls = vec![Call::textbook(&file, generations), ours.with(Simd::Avx2)];
        Job { is_held_out, ..Job::new(&format!("{name}, {generations} generations"), calls) }
    };
    print_table("The hash set beside the textbook's loop", true, workloads.into_iter().map(job));
}
