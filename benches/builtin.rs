//! The stages of the built-in inbetweener at 1080p, on one core.

#[path = "../tests/suite/builtin/scene.rs"]
mod scene;

use std::time::Duration;

use criterion::{BatchSize, Criterion};
use scene::{Dice, Scene, leaves};
use tweenpick::interpolate::{Inbetweener, Prepared};
use tweenpick::vision::PictureBuf;

fn stages(criterion: &mut Criterion) {
    let scene = Scene::random([1920, 1080], 8, 40.0, &mut Dice(1), leaves);
    let frames = [0.0, 1.0].map(|time| PictureBuf::grey(scene.picture(time, 2.0)));
    let [a, c] = frames.each_ref().map(PictureBuf::picture);
    let before = Prepared::new(a);
    let inbetweener = Inbetweener::new(&before, &Prepared::new(c));
    let warp = inbetweener.at(0.5);

    let mut group = criterion.benchmark_group("builtin");
    group.sample_size(10).warm_up_time(Duration::from_millis(300)).measurement_time(Duration::from_secs(3));
    group.bench_function("prepare a frame", |bencher| bencher.iter(|| Prepared::new(a)));
    // As in a video, one of a slot's frames has been searched before and the other has not.
    group.bench_function("find a slot's motion", |bencher| {
        bencher.iter_batched(|| Prepared::new(c), |after| Inbetweener::new(&before, &after), BatchSize::PerIteration);
    });
    group.bench_function("carry it to a phase", |bencher| bencher.iter(|| inbetweener.at(0.5)));
    group.bench_function("draw three planes", |bencher| {
        let planes = [(a.luma, c.luma), (a.chroma[0], c.chroma[0]), (a.chroma[1], c.chroma[1])];
        bencher.iter(|| planes.map(|(a, c)| warp.apply(a, c, 255)));
    });
    group.finish();
}

fn main() {
    stages(&mut Criterion::default().configure_from_args());
}
