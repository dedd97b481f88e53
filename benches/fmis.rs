//! The FMIS kernels on every SIMD level, on 1080p mosaics of the sample animation.

#[expect(dead_code, reason = "the tests use the rest")]
#[path = "../tests/suite/support.rs"]
mod support;

use std::time::Duration;

use criterion::Criterion;
use tweenpick::score::Metric;
use tweenpick::score::fmis::{Described, Pair, Params};
use tweenpick::vision::{Plane, matching, orb, simd};

fn main() {
    let mut criterion = Criterion::default().configure_from_args();
    let frames = support::pictures(&support::sample("truth.mp4"));
    let [a, b, c] = [0, 1, 2].map(|step| {
        Plane::from_fn(1920, 1080, |x, y| frames[10 * (y / 360 * 3 + x / 640) + step].luma.at(x % 640, y % 360))
    });
    let [from, to] = [&a, &c].map(|plane| orb::detect(plane.view()).descriptors);
    let [a, c] = [a, c].map(|plane| Described::new(plane.view()));
    let pair = Pair::new(&a, &c);
    for (level, _) in simd::supported() {
        assert!(simd::force(level));
        let mut group = criterion.benchmark_group(*level);
        group.warm_up_time(Duration::from_millis(100)).measurement_time(Duration::from_millis(500)).sample_size(20);
        group.bench_function("orb 1080p", |bencher| bencher.iter(|| orb::detect(b.view())));
        group.bench_function("match 500x500", |bencher| bencher.iter(|| matching::mutual_nearest(&from, &to)));
        group.bench_function("candidate 1080p", |bencher| {
            bencher.iter(|| pair.score(&a, &Described::new(b.view()), &c, Metric::BdaFmis, Params::default()));
        });
    }
}
