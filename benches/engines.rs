//! Micro-benchmarks of the kernel, through a small torus that never sleeps, and of the engines.

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use life::format::{Document, ReadOptions};
use life::{Backend, Edges, Limits, Pattern, Settings, Simd, Simulation};

fn run(pattern: &Pattern, settings: &Settings, generations: u64) -> life::BigUint {
    let mut simulation = Simulation::new(pattern, settings).unwrap();
    simulation.advance(generations, &Limits::default()).unwrap();
    simulation.population().unwrap()
}

fn on(backend: Backend) -> Settings {
    Settings::default().with_backend(backend).with_threads(1).with_memory(4 << 30)
}

fn kernel(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("kernel");
    group.sample_size(10).throughput(Throughput::Elements(960 * 960 * 256));
    for (family, rule) in [("life", "B3/S23"), ("totalistic", "B3678/S34678"), ("circuit", "B34kz5e7c8/S23-a4ityz5k")] {
        let options = ReadOptions::default().with_rule(rule.parse().unwrap()).with_edges(Edges::Torus);
        let soup = Document::random(960, 960, 0.5, 1, &options).unwrap();
        for simd in Simd::available() {
            let settings = on(Backend::Tiles).with_simd(simd);
            group.bench_function(format!("{family}/{simd}"), |bencher| {
                bencher.iter(|| run(soup.pattern(), &settings, 256))
            });
        }
    }
}

fn engines(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("engines");
    let [acorn, gun] = [include_str!("../patterns/acorn.rle"), include_str!("../patterns/gosper.rle")]
        .map(|text| text.parse::<Pattern>().unwrap());
    group.sample_size(10);
    for backend in [Backend::Sparse, Backend::HashLife, Backend::Tiles, Backend::StreamLife, Backend::Auto] {
        group.bench_function(format!("acorn-2000/{backend}"), |bencher| {
            bencher.iter(|| run(&acorn, &on(backend), 2000))
        });
    }
    group.bench_function("gosper-1e9/hashlife", |bencher| {
        bencher.iter(|| run(&gun, &on(Backend::HashLife), 1_000_000_000))
    });
}

criterion_group!(benches, kernel, engines);
criterion_main!(benches);
