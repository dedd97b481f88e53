//! Cartoon contours: bilateral filter, 5×5 Laplacian, double threshold.

use fearless_simd::{dispatch, f32x16, i16x32, prelude::*, u8x32};
use fearless_simd_macros::simd;

use super::regions::Regions;
use crate::vision::filter::pad;
use crate::vision::{Plane, View, simd::level};

const LANES: usize = 32;
/// The bilateral filter's radius.
const RADIUS: usize = 5;
/// A neighbour whose channels differ by this much in all has no weight. The triangle stands in for σ = 10.
const RANGE: i16 = 24;
/// The thresholds, out of 255 for the strongest response.
const WEAK: i32 = 2;
const STRONG: i32 = 20;
/// The strongest response is taken to be at least that of a line 64 grey levels deep, so noise never makes lines.
const FAINTEST_PEAK: i16 = 64 * 32;

/// 255 on the drawn lines of luma, Cb and Cr planes of one size, and 0 elsewhere.
///
/// Only the dark side of an edge responds, so a line gives one stroke where an edge detector gives two.
pub fn contours(channels: [View<u8>; 3]) -> Plane<u8> {
    let (width, height) = (channels[0].width(), channels[0].height());
    let response = dispatch!(level(), simd => {
        let across = smooth(simd, channels, false);
        let smoothed = smooth(simd, [across[0].view(), across[1].view(), across[2].view()], true);
        darkness(simd, &smoothed)
    });
    let peak = response.data().iter().fold(FAINTEST_PEAK, |peak, &value| peak.max(value));
    let [weak, strong] = [WEAK, STRONG].map(|threshold| (threshold * i32::from(peak) / 255) as i16);

    let regions = Regions::new(response.view().map(|value| u8::from(value > weak)).view());
    let mut is_line = vec![false; regions.count];
    for run in &regions.runs {
        is_line[run.region] =
            is_line[run.region] || response.data()[run.span.clone()].iter().any(|&value| value > strong);
    }
    let mut lines = Plane::filled(width, height, 0);
    for run in regions.runs.into_iter().filter(|run| is_line[run.region]) {
        lines.data_mut()[run.span].fill(255);
    }
    lines
}

#[inline(always)]
fn widened<S: Simd>(simd: S, plane: &Plane<u8>, at: usize) -> i16x32<S> {
    let (low, high) = u8x32::from_slice(simd, &plane.data()[at..at + LANES]).widen();
    low.combine(high).bitcast()
}

/// One direction of the bilateral filter. Two of them cost a quarter of the full disc.
#[simd]
fn smooth<S: Simd>(simd: S, channels: [View<u8>; 3], down: bool) -> [Plane<u8>; 3] {
    let (width, height) = (channels[0].width(), channels[0].height());
    let padded = channels.map(|channel| pad(channel, RADIUS, LANES));
    let stride = padded[0].width();
    let step = if down { stride } else { 1 };
    let mut smoothed = [(); 3].map(|()| vec![0; width * height + LANES]);
    let zero = i16x32::splat(simd, 0);
    for y in 0..height {
        for x in (0..width).step_by(LANES) {
            let at = (y + RADIUS) * stride + x + RADIUS;
            let centre = [widened(simd, &padded[0], at), widened(simd, &padded[1], at), widened(simd, &padded[2], at)];
            let (mut pulls, mut total) = ([zero; 3], zero);
            for tap in 0..=2 * RADIUS {
                let mut steps = centre;
                for (difference, plane) in steps.iter_mut().zip(&padded) {
                    *difference = widened(simd, plane, at + tap * step - RADIUS * step) - *difference;
                }
                let weight = (-(steps[0].abs() * 2 + steps[1].abs() + steps[2].abs()) + RANGE).max(0);
                pulls = [pulls[0] + weight * steps[0], pulls[1] + weight * steps[1], pulls[2] + weight * steps[2]];
                total += weight;
            }
            let (low, high) = total.widen();
            let scales = [low.to_float::<f32x16<S>>().recip(), high.to_float::<f32x16<S>>().recip()];
            for channel in 0..3 {
                let (low, high) = pulls[channel].widen();
                let low: fearless_simd::i32x16<S> = (low.to_float::<f32x16<S>>() * scales[0] + 32.5).to_int();
                let pull = low.narrow((high.to_float::<f32x16<S>>() * scales[1] + 32.5).to_int()) - 32;
                let (low, high) = (centre[channel] + pull).cast_unsigned().split();
                low.narrow(high).store_slice(&mut smoothed[channel][y * width + x..][..LANES]);
            }
        }
    }
    smoothed.map(|mut samples| {
        samples.truncate(width * height);
        Plane::from_vec(width, height, samples)
    })
}

/// The largest of the 5×5 Laplacians of red, green and blue.
#[simd]
fn darkness<S: Simd>(simd: S, channels: &[Plane<u8>; 3]) -> Plane<i16> {
    const KERNEL: [[i16; 5]; 5] =
        [[2, 4, 4, 4, 2], [4, 0, -8, 0, 4], [4, -8, -24, -8, 4], [4, 0, -8, 0, 4], [2, 4, 4, 4, 2]];
    let (width, height) = (channels[0].width(), channels[0].height());
    let padded = channels.each_ref().map(|channel| pad(channel.view(), 2, LANES));
    let stride = padded[0].width();
    let mut response = vec![0; width * height + LANES];
    for y in 0..height {
        for x in (0..width).step_by(LANES) {
            let mut sums = [i16x32::splat(simd, 0); 3];
            for (sum, plane) in sums.iter_mut().zip(&padded) {
                for (row, weights) in KERNEL.iter().enumerate() {
                    for (column, &weight) in weights.iter().enumerate() {
                        *sum += widened(simd, plane, (y + row) * stride + x + column) * weight;
                    }
                }
            }
            // The Laplacian is linear, so it can be turned into red, green and blue afterwards.
            let [luma, blue, red] = sums;
            let colour = (red + (red >> 1)).max(blue * 2 - (blue >> 2)).max(-(blue >> 2) - (red >> 1));
            luma.saturating_add(colour).store_slice(&mut response[y * width + x..][..LANES]);
        }
    }
    response.truncate(width * height);
    Plane::from_vec(width, height, response)
}
