//! The research toolkit: beside lifelib, and beside plain runs of the same length.

use crate::common::data_file;
use crate::programs::Call;
use crate::tables::{Job, print_table};
use life::Simd;
use life::analysis::Collider;
use life::format::Document;
use life::source::Builtin;
use std::path::Path;

fn life(name: &str, command: &str, options: &str) -> Call {
    Call::life(name, command, None, &format!("{options} --threads 1")).with(Simd::Avx2)
}

pub fn print(scratch: &Path) {
    let beside_lifelib = |name: &str| {
        let (packed, file) = (data_file(&format!("data/{name}.mc.gz")), scratch.join(format!("{name}.mc")));
        Document::open(packed, &Default::default()).unwrap().save(&file).unwrap();
        let find = |name: &str, options: &str| life(name, "find", &format!("glider {} {options}", file.display()));
        Job::new(name, vec![Call::lifelib_matches(&file), find("counted", "--count"), find("listed", "")])
    };
    print_table("Finding gliders", true, ["gemini", "caterpillar"].into_iter().map(beside_lifelib));

    let out = scratch.join("out.mc");
    let jobs = [
        ("find", "glider gosper --gens 1e12 --count".into(), "1e12"),
        ("run", "gosper --until population>1e9".into(), "5999999648"),
        ("envelope", format!("gosper --gens 1e9 -o {}", out.display()), "1e9"),
        ("diff", "gosper@gen6e12 gosper@gen6e12,gen7,rot90".to_owned(), "6e12"),
    ];
    let beside_a_run = |(command, options, generations): (&str, String, &str)| {
        let plain = life("plain run", "run", &format!("gosper --gens {generations}"));
        Job::new(command, vec![plain, life("toolkit", command, &options)])
    };
    print_table("On the tree", false, jobs.into_iter().map(beside_a_run));

    let glider = Builtin::named("glider").unwrap().document();
    let found =
        Collider::new(glider.pattern(), glider.pattern()).run(&Default::default(), &Default::default()).unwrap();
    let all: Vec<&str> = found.collisions.iter().map(|collision| collision.rle.as_str()).collect();
    let longest = found.collisions.iter().filter_map(|collision| collision.lifespan.as_ref()).max().unwrap();
    let calls = vec![
        life("running the 71", "run", &format!("{} --gens {longest}", all.join(" "))),
        life("their censuses", "census", &all.join(" ")),
        life("collide", "collide", "glider glider"),
    ];
    print_table("Two gliders", false, [Job::new("all collisions", calls)]);
}
