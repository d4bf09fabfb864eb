//! A soup search beside apgluxe's, in time and in what it finds.

use crate::programs::Call;
use crate::tables::{Job, print_head, print_row, print_table};
use life::Simd;
use life::analysis::SoupSearch;
use std::collections::BTreeMap;
use std::path::Path;

const SOUPS: u64 = 30_000;
const SEED: &str = "k_bench";

/// `APGLUXE` is the path of a build of apgluxe for B3/S23 and C1. Without it, only `life` is timed.
pub fn print(scratch: &Path) {
    let ours =
        |name, simd| Call::life(name, "soup", None, &format!("--count {SOUPS} --seed {SEED} --threads 1")).with(simd);
    let apgluxe = std::env::var("APGLUXE").ok().map(|program| Call::apgluxe(&program, scratch, SOUPS, SEED));
    let has_peer = apgluxe.is_some();
    let calls = apgluxe.into_iter().chain([ours("AVX2", Simd::Avx2), ours("AVX-512", Simd::Avx512)]).collect();
    print_table("A soup search on one thread", has_peer, [Job::new(&format!("{SOUPS} soups"), calls)]);
    if !has_peer {
        return eprintln!("left out apgluxe, since APGLUXE names no program");
    }

    let found = SoupSearch::new(SEED, SOUPS).run(&Default::default(), &Default::default()).unwrap();
    let ours: BTreeMap<String, u64> =
        found.objects().into_iter().map(|object| (object.apgcode, object.count)).collect();
    print_differences(&logged_census(scratch), &ours);
}

/// The counts in the log that apgluxe has left in its folder.
fn logged_census(folder: &Path) -> BTreeMap<String, u64> {
    let mut files = folder.read_dir().unwrap().map(|entry| entry.unwrap());
    let log = files.find(|file| file.file_name().to_string_lossy().starts_with("log.")).expect("apgluxe writes a log");
    let text = std::fs::read_to_string(log.path()).unwrap();
    let lines = text.lines().skip_while(|&line| line != "@CENSUS TABLE").skip(1);
    let counts =
        lines.map_while(|line| line.split_once(' ')).map(|(code, count)| (code.into(), count.parse().unwrap()));
    counts.collect()
}

/// docs/analysis.md says why there are some. `tests/peers/apgsearch.rs` shows that there are no other causes.
fn print_differences(theirs: &BTreeMap<String, u64>, ours: &BTreeMap<String, u64>) {
    let mut counts: BTreeMap<&str, [u64; 2]> = BTreeMap::new();
    for (side, census) in [theirs, ours].into_iter().enumerate() {
        census.iter().for_each(|(code, &count)| counts.entry(code).or_default()[side] = count);
    }
    let alike = counts.values().filter(|[theirs, ours]| theirs == ours).count();
    let difference: u64 = counts.values().map(|[theirs, ours]| theirs.abs_diff(*ours)).sum();
    print_head("Their censuses", ["", "apgluxe", "life", "both"].map(String::from).into());
    print_row(["kinds".into(), theirs.len().to_string(), ours.len().to_string(), format!("{alike} have equal counts")]);
    let [theirs, ours] = [theirs, ours].map(|census| census.values().sum::<u64>().to_string());
    print_row(["objects".into(), theirs, ours, format!("the counts differ by {difference} in all")]);
}
