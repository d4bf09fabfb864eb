//! The tables that need a larger machine: many cores, or a GPU.

use crate::programs::Call;
use crate::tables::{Job, print_table};
use crate::workloads::Workload;
use life::Simd;
use std::path::Path;

/// Prints each kind of work on 1, 2, 4 and more threads, up to the number of cores.
pub fn print_threads(scratch: &Path) {
    let cores = std::thread::available_parallelism().unwrap().get();
    let on_each_count = |call: &dyn Fn(&str, &str) -> Call| -> Vec<Call> {
        let counts = (0..).map(|doublings| 1 << doublings).take_while(|&threads| threads <= cores);
        counts.map(|threads| call(&threads.to_string(), &format!("--threads {threads}")).with(Simd::Avx2)).collect()
    };
    let jobs = [
        ("soups", "soup", "--count 50000 --seed a"),
        ("a large soup", "run", "random:8192x8192 --seed 1 --gens 2048"),
        ("a torus", "run", "random:16384x16384 --seed 1 --edges torus --gens 1024 --backend tiles"),
        ("Bosco's rule", "run", "random:4096x4096 --seed 1 --edges torus --rule Bosco --gens 512"),
    ];
    let jobs = jobs.map(|(name, command, options)| {
        Job::new(name, on_each_count(&|name, threads| Call::life(name, command, None, &format!("{options} {threads}"))))
    });
    let long_runs = ["metacatacryst", "gotts-dots", "twinprimes", "pi", "gemini", "caterpillar"].map(String::from);
    let long_runs = Workload::all(&["hashlife"], &long_runs, scratch);
    let long_runs = long_runs.iter().map(|workload| {
        workload.job(on_each_count(&|name, threads| workload.life(name, &format!("--backend hashlife {threads}"))))
    });
    print_table("More threads beside one", true, jobs.into_iter().chain(long_runs));
}

/// Prints a large torus on the GPU. The difference between the columns is the time of stepping alone.
pub fn print_gpu() {
    let job = |rule: &str| {
        let call = |generations: u32| {
            let options = format!("random:65536x65536 --seed 1 --edges torus --rule {rule} --gens {generations}");
            Call::life(&format!("{generations} generations"), "run", None, &format!("{options} --backend gpu"))
        };
        Job::new(rule, [0, 20_000].map(call).into())
    };
    print_table("A random 65536x65536 torus on the GPU", false, ["B3/S23", "B36/S23", "B2-a/S12"].map(job));
}
