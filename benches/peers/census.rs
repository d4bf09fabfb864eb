//! A soup search beside apgluxe's, in time and in what it finds.

use crate::programs::Call;
use crate::tables::{Job, print_head, print_row, print_table};
use life::Simd;
use life::analysis::SoupSearch;
use std::collections::BTreeMap;
use std::path::Path;

const SOUPS: u64 = 100_000;
/// A soup with a switch engine costs as much as a thousand others, so one seed says little. The last two are held out.
const SEEDS: [&str; 4] = ["k_bench", "s", "k_held", "k_out"];
/// Each search, with the variable that has the path of a build of apgluxe for its rule and instruction set, and for C1.
const SEARCHES: [(&str, Simd, &str); 4] = [
    ("B3/S23", Simd::Avx2, "APGLUXE"),
    ("B3/S23", Simd::Avx512, "APGLUXE_AVX512"),
    ("B38/S23", Simd::Avx2, "APGLUXE_B38S23"),
    ("B36/S23", Simd::Avx2, "APGLUXE_B36S23"),
];

/// Times each soup search. If the environment variable that names its peer is not set, only `life` is timed.
pub fn print(scratch: &Path) {
    for (rule, simd, variable) in SEARCHES {
        let apgluxe = std::env::var(variable).ok();
        let job = |(number, seed): (usize, &str)| {
            let ours =
                Call::life("life", "soup", None, &format!("--count {SOUPS} --seed {seed} --rule {rule} --threads 1"));
            let theirs = apgluxe.as_ref().map(|program| Call::apgluxe(program, scratch, SOUPS, seed));
            Job { is_held_out: number >= 2, ..Job::new(seed, theirs.into_iter().chain([ours.with(simd)]).collect()) }
        };
        let title = format!("{SOUPS} soups of {rule} on one thread, with {simd}");
        print_table(&title, apgluxe.is_some(), SEEDS.into_iter().enumerate().map(job));
    }
    let Ok(program) = std::env::var("APGLUXE") else {
        return eprintln!("left out apgluxe, since APGLUXE names no program");
    };

    // This folder gets only the one log.
    let folder = tempfile::tempdir_in(scratch).unwrap();
    Call::apgluxe(&program, folder.path(), SOUPS, SEEDS[0]).time().expect("apgluxe runs");
    let found = SoupSearch::new(SEEDS[0], SOUPS).run(&Default::default(), &Default::default()).unwrap();
    let ours: BTreeMap<String, u64> =
        found.objects().into_iter().map(|object| (object.apgcode, object.count)).collect();
    print_differences(&logged_census(folder.path()), &ours);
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
