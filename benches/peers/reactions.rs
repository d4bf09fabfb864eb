//! Searches for catalysts beside CatForce, whose path is in `CATFORCE`, and the searches by trial on two threads.

use crate::programs::Call;
use crate::tables::{Job, print_table};
use life::Simd;
use std::path::Path;

/// The input, its cells, the catalysts, the side of their area, and whether the row is held out.
const CATALYSTS: [(&str, &str, u32, u32, bool); 6] = [
    ("Herschel", "o$3o$obo$2bo!", 2, 41, false),
    ("Herschel", "o$3o$obo$2bo!", 3, 41, false),
    ("Herschel", "o$3o$obo$2bo!", 4, 21, false),
    ("R-pentomino", "b2o$2o$bo!", 2, 41, true),
    ("pi-heptomino", "3o$obo$obo!", 3, 31, true),
    ("B-heptomino", "ob2o$3o$bo!", 3, 31, true),
];

fn ours(name: &str, command: &str, options: &str, threads: u32) -> Call {
    Call::life(name, command, None, &format!("{options} --threads {threads}")).with(Simd::Avx2)
}

fn catalysts(cells: &str, most: u32, side: u32) -> String {
    // CatForce's `last-gen 50` is the generation before the hit. Its area bounds only the middle of a catalyst, so ours is wider.
    let (corner, side) = (-i64::from(side / 2) - 2, side + 4);
    format!(
        "catalysts {cells} --with block,eater --most {most} --first-contact 51 --area {corner},{corner},{side}x{side} --count"
    )
}

pub fn print(scratch: &Path) {
    let job = |(number, (name, cells, most, side, is_held_out)): (usize, (&str, &str, u32, u32, bool))| {
        let (file, corner) = (scratch.join(format!("catforce-{number}.in")), -i64::from(side / 2));
        // CatForce is told which cells of each catalyst must stay, without which it takes ten times as long.
        let lines = [
            format!("max-gen 100\nstart-gen 1\nlast-gen 50\nnum-catalyst {most}\nstable-interval 8"),
            format!("search-area {corner} {corner} {side} {side}\npat {cells} 0 0"),
            "cat 2o$2o! 20 0 0 / required o! 0 0\ncat 2o$o$b3o$3bo! 20 -2 -2 * required bo$o$b3o$3bo! -2 -2".into(),
            format!("output {}\n", file.with_extension("rle").display()),
        ];
        std::fs::write(&file, lines.join("\n")).unwrap();
        let peer = Call::searcher("CatForce", "CATFORCE", &file.to_string_lossy(), |output, _| {
            output.contains("FINISH").then_some(())
        });
        let peer = peer.map(|call| call.inside(scratch));
        let calls = peer.into_iter().chain([ours("life", "search", &catalysts(cells, most, side), 1)]).collect();
        Job { is_held_out, ..Job::new(&format!("{most} around the {name}, in {side}x{side}"), calls) }
    };
    print_table("Blocks and eaters", true, CATALYSTS.into_iter().enumerate().map(job));
    let long_searches = [
        ("three catalysts", "search", catalysts("herschel", 3, 31)),
        ("three gliders", "collide", "glider glider glider --makes pulsar".into()),
        ("the totalistic rules of a glider", "search", "rules glider --totalistic --count".into()),
    ];
    let job = |(name, command, options): (&str, &str, String)| {
        Job::new(name, vec![ours("one", command, &options, 1), ours("two", command, &options, 2)])
    };
    print_table("Two threads beside one", true, long_searches.map(job));
}
