//! Slot kinds, the coherence metric, picks and fusion, on the sample animation.

mod coherence;
#[path = "../../../examples/fit_coherence/damage.rs"]
mod damage;
mod fusion;
mod kinds;
mod picks;

use std::sync::LazyLock;

use tweenpick::score::{Analysis, Key, Metric, Prepared, Scored, Scorer};
use tweenpick::vision::filter::resize;
use tweenpick::vision::{PictureBuf, Plane};

use crate::support::{pictures, sample};

static SOURCE: LazyLock<Vec<PictureBuf>> = LazyLock::new(|| pictures(&sample("source.mp4")));
static TRUTH: LazyLock<Vec<PictureBuf>> = LazyLock::new(|| pictures(&sample("truth.mp4")));

/// A slot between two pictures, analysed as a moving one.
struct Slot<'a> {
    scorer: Scorer,
    ends: [&'a PictureBuf; 2],
    prepared: [Prepared; 2],
    analysis: Analysis,
}

impl<'a> Slot<'a> {
    fn under(metric: Metric, ends: [&'a PictureBuf; 2]) -> Self {
        let scorer = Scorer::new(metric, Default::default());
        let prepared = ends.map(|end| scorer.prepare(end.picture()));
        let [a, c] = [0, 1].map(|end| Key { picture: ends[end].picture(), prepared: &prepared[end] });
        Self { analysis: scorer.analyse_moving(a, c), scorer, ends, prepared }
    }

    fn new(a: &'a PictureBuf, c: &'a PictureBuf) -> Self {
        Self::under(Metric::Coherence, [a, c])
    }

    /// A slot of the sample, and its true inbetween.
    fn of_sample(slot: usize) -> (Self, &'a PictureBuf) {
        (Self::new(&SOURCE[slot], &SOURCE[slot + 1]), &TRUTH[2 * slot + 1])
    }

    fn keys(&self) -> [Key<'_>; 2] {
        [0, 1].map(|end| Key { picture: self.ends[end].picture(), prepared: &self.prepared[end] })
    }

    fn scored(&self, b: &PictureBuf, phase: f32) -> Scored {
        let [a, c] = self.keys();
        self.scorer.score(&self.analysis, a, b.picture(), c, phase)
    }

    fn value(&self, b: &PictureBuf) -> f32 {
        self.scored(b, 0.5).score.value
    }
}

/// `change` applied to each plane, with that plane's index.
fn each_plane(picture: &PictureBuf, change: impl Fn(usize, &Plane<u8>) -> Plane<u8>) -> PictureBuf {
    PictureBuf { luma: change(0, &picture.luma), chroma: [1, 2].map(|index| change(index, &picture.chroma[index - 1])) }
}

fn planes(picture: &PictureBuf) -> [&Plane<u8>; 3] {
    [&picture.luma, &picture.chroma[0], &picture.chroma[1]]
}

/// `share` of the way from `from` to `to`, with nothing moved.
fn mixed(from: &PictureBuf, to: &PictureBuf, share: f32) -> PictureBuf {
    each_plane(from, |index, plane| {
        Plane::from_fn(plane.width(), plane.height(), |x, y| {
            (f32::from(plane.at(x, y)) * (1.0 - share) + f32::from(planes(to)[index].at(x, y)) * share + 0.5) as u8
        })
    })
}

fn scaled(picture: &PictureBuf, width: usize, height: usize) -> PictureBuf {
    each_plane(picture, |index, plane| {
        let [width, height] = [width, height].map(|length| if index == 0 { length } else { length.div_ceil(2) });
        resize(plane.view().map(f32::from).view(), width, height, 1.0).view().map(|value| (value + 0.5) as u8)
    })
}

/// The rectangle at (`x`, `y`). All four figures are even.
fn cropped(picture: &PictureBuf, [x, y]: [usize; 2], [width, height]: [usize; 2]) -> PictureBuf {
    each_plane(picture, |index, plane| {
        let shift = index.min(1);
        plane.view().crop(x >> shift, y >> shift, width >> shift, height >> shift).to_plane()
    })
}
