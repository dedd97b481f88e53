//! Fades and flashes. Matching takes a thing to keep its colour, so a change of exposure is taken out first.

use super::colour::Packed;
use super::maps::combine_views;
use crate::vision::flow::{Preset, Search};
use crate::vision::{Plane, Pyramid, Sample, View, filter};

/// A change of mean and spread under this many grey levels in all does no harm.
const HARMLESS: f32 = 2.0;
/// A change of exposure is believed if taking it out leaves at most this share of the mismatch.
const CONVINCING: f32 = 0.7;
/// The test runs on a picture of at most this many pixels.
const TEST_AREA: usize = 40_000;

/// The mean and the standard deviation of a plane.
#[derive(Clone, Copy, Debug)]
pub(super) struct Exposure {
    pub mean: f32,
    pub spread: f32,
}

impl Exposure {
    pub fn of<T: Sample>(plane: View<T>) -> Self {
        let (mut sum, mut squares) = (0.0, 0.0);
        for row in plane.rows() {
            let samples = row.iter().map(|&sample| u64::from(Into::<u32>::into(sample)));
            sum += samples.clone().sum::<u64>() as f64;
            squares += samples.map(|sample| sample * sample).sum::<u64>() as f64;
        }
        let count = (plane.width() * plane.height()) as f64;
        let mean = sum / count;
        Self { mean: mean as f32, spread: (squares / count - mean * mean).max(0.0).sqrt() as f32 }
    }

    /// Takes `plane` from this exposure to `wanted`.
    fn convert(self, plane: View<u8>, wanted: Self) -> Plane<u8> {
        let gain = (wanted.spread + 0.1) / (self.spread + 0.1);
        let table: [u8; 256] = std::array::from_fn(|code| ((code as f32 - self.mean) * gain + wanted.mean + 0.5) as u8);
        plane.map(|code| table[usize::from(code)])
    }
}

/// If the exposure changes between two frames, which has more contrast and its channels at the other's exposure.
///
/// Each frame is its luma's pyramid and its colours at that pyramid's first two levels.
pub(super) fn equalise(frames: [(&Pyramid, &[Packed; 2]); 2]) -> Option<(usize, [Plane<u8>; 3])> {
    let full = frames[0].0.level(0);
    let level = Pyramid::level_within(full.width(), full.height(), TEST_AREA).max(1);
    let exposures = frames.map(|(pyramid, _)| Exposure::of(pyramid.level(level)));
    if (exposures[0].mean - exposures[1].mean).abs() + (exposures[0].spread - exposures[1].spread).abs() < HARMLESS {
        return None;
    }
    let strong = usize::from(exposures[1].spread > exposures[0].spread);
    let ((ours, our_colours), (theirs, their_colours)) = (frames[strong], frames[1 - strong]);

    // Something bright that comes into view changes the mean too, but then the rest matches better as it is.
    let search = |from: &Pyramid| {
        let flow = Search { preset: Preset::Fast, level: 0 }.between(from, &Pyramid::new(theirs.level(level), 0));
        let mut errors = combine_views([from.level(0), flow.warp(theirs.level(level)).view()], |[a, c]| a.abs_diff(c));
        let upper_quartile = 3 * errors.data().len() / 4;
        (f32::from(*errors.data_mut().select_nth_unstable(upper_quartile).1), flow)
    };
    let toned = exposures[strong].convert(ours.level(level), exposures[1 - strong]);
    let [(plain, _), (toned, flow)] = [ours.level(level), toned.view()].map(|luma| search(&Pyramid::new(luma, 0)));
    if toned >= CONVINCING * plain {
        return None;
    }
    // Measured again along the motion, so that both frames show the same things.
    let [small, their_small] = [our_colours, their_colours]
        .map(|sizes| sizes[1].channels().map(|plane| filter::shrink(plane.view(), level - 1)));
    let mut channels = our_colours[0].channels();
    for ((channel, ours), theirs) in channels.iter_mut().zip(small).zip(their_small) {
        let theirs = flow.warp_sharp(theirs.view()).view().map(|sample| (sample + 0.5) as u8);
        *channel = Exposure::of(ours.view()).convert(channel.view(), Exposure::of(theirs.view()));
    }
    Some((strong, channels))
}
