//! The steps of scoring and fusion, on a slot of the sample animation at 1080p.

use std::hint::black_box;
use std::path::Path;

use criterion::Criterion;
use tweenpick::media::{ReadOptions, Reader};
use tweenpick::score::{Key, Metric, Scorer};
use tweenpick::select::Fusion;
use tweenpick::vision::filter::resize;
use tweenpick::vision::{PictureBuf, Plane, View};

/// The sample's true frames from the tenth on, enlarged.
fn frames<const N: usize>() -> [PictureBuf; N] {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("sample_videos/truth.mp4");
    let mut reader = Reader::open(&path, &ReadOptions::default()).unwrap();
    let mut decoded = std::iter::from_fn(|| reader.next_frame().unwrap()).skip(10);
    let enlarged = |plane: View<u8>| -> Plane<u8> {
        resize(plane.map(f32::from).view(), 3 * plane.width(), 3 * plane.height(), 1.0).view().map(|value| value as u8)
    };
    std::array::from_fn(|_| {
        let frame = decoded.next().unwrap().frame;
        PictureBuf { luma: enlarged(frame.picture().luma), chroma: frame.picture().chroma.map(enlarged) }
    })
}

fn main() {
    let mut criterion = Criterion::default().configure_from_args();
    let frames = frames::<5>();
    let [a, early, middle, late, c] = frames.each_ref().map(PictureBuf::picture);
    let scorer = Scorer::new(Metric::Coherence, Default::default());
    let prepared = [a, c].map(|picture| scorer.prepare(picture));
    let (a, c) = (Key { picture: a, prepared: &prepared[0] }, Key { picture: c, prepared: &prepared[1] });
    let analysis = scorer.analyse(a, c, [None; 2]);
    let candidates = [early, middle, late];
    let scored = candidates.map(|b| scorer.score(&analysis, a, b, c, 0.5));
    let pairs: Vec<_> = candidates.into_iter().zip(&scored).collect();

    let mut group = criterion.benchmark_group("coherence 1080p");
    group.bench_function("prepare", |bench| bench.iter(|| scorer.prepare(c.picture)));
    group.bench_function("analyse", |bench| bench.iter(|| scorer.analyse(a, c, [None; 2]).motion()));
    group.bench_function("one more candidate", |bench| bench.iter(|| scorer.score(&analysis, a, middle, c, 0.5)));
    group.bench_function("a slot with three candidates", |bench| {
        bench.iter(|| {
            let c = Key { picture: c.picture, prepared: &scorer.prepare(c.picture) };
            let analysis = scorer.analyse(a, c, [None; 2]);
            (analysis.motion(), candidates.map(|b| scorer.score(&analysis, a, b, c, 0.5)))
        });
    });
    group.bench_function("fuse three candidates", |bench| {
        bench.iter(|| {
            let fusion = Fusion::new(&pairs, [a, c], 0.5);
            for plane in 0..3 {
                let [early, middle, late, a, c] = [early, middle, late, a.picture, c.picture]
                    .map(|picture| [picture.luma, picture.chroma[0], picture.chroma[1]][plane]);
                black_box(fusion.blend(&[early, middle, late], [a, c], 255));
            }
        });
    });
}
