//! Means over cells whose edges fall between samples, so that a scaled render gets the same cells as its source.

use fearless_simd::{f32x16, prelude::*};
use fearless_simd_macros::simd;

use crate::vision::lanes::{LANES, load, ramp};
use crate::vision::maps::ROUNDING;
use crate::vision::{Plane, Sample, View};

/// This many columns are summed in registers.
const RUN: usize = 64;

/// The edges of `count` cells over a span of luma pixels, in samples of a plane halved `shift` times.
pub(super) fn edges(start: usize, length: usize, shift: u8, count: usize) -> Vec<f32> {
    let edge = |index: usize| (start * count + index * length) as f64 / (count << shift) as f64;
    (0..=count).map(|index| edge(index) as f32).collect()
}

/// The mean of each cell between the edges `xs` and `ys`, times `gain` and kept to 12 bits.
#[simd]
pub(super) fn cell_means<S: Simd, T: Sample>(simd: S, plane: View<T>, xs: &[f32], ys: &[f32], gain: f32) -> Plane<i16> {
    let (width, height) = (xs.len() - 1, ys.len() - 1);
    let widest = xs.windows(2).map(|cell| cell[1].ceil() as usize - cell[0] as usize).max().unwrap_or(1);
    let vectors = widest.div_ceil(LANES);
    let (mut starts, mut shares) = (Vec::with_capacity(width), Vec::with_capacity(width * vectors));
    for cell in xs.windows(2) {
        starts.push(cell[0] as usize);
        for vector in 0..vectors {
            let x = ramp(simd, cell[0] as usize + vector * LANES);
            shares.push(((x + 1.0).min(cell[1]) - x.max(cell[0])).max(0.0) * (gain / (cell[1] - cell[0])));
        }
    }

    let (mut columns, mut cells) = (vec![0.0; plane.width() + vectors * LANES], vec![0.0; width]);
    let mut means = Plane::filled(width, height, 0);
    let whole = plane.width() / RUN * RUN;
    for y in 0..height {
        let band = [ys[y], ys[y + 1]];
        for x in (0..whole).step_by(RUN) {
            column_means(plane, band, x, RUN, &mut columns);
        }
        column_means(plane, band, whole, plane.width() - whole, &mut columns);
        for ((cell, start), shares) in cells.iter_mut().zip(&starts).zip(shares.chunks_exact(vectors)) {
            let mut sums = f32x16::splat(simd, 0.0);
            for (vector, &shares) in shares.iter().enumerate() {
                sums += load(simd, &columns, start + vector * LANES) * shares;
            }
            *cell = sums.reduce_sum();
        }
        for (mean, cell) in means.row_mut(y).iter_mut().zip(&cells) {
            *mean = (cell.min(4095.0) + ROUNDING).to_bits() as i16;
        }
    }
    means
}

/// Each column's mean from `top` to `bottom`, for the `count` columns from `x` on. That is at most [`RUN`].
#[inline(always)]
fn column_means<T: Sample>(plane: View<T>, [top, bottom]: [f32; 2], x: usize, count: usize, means: &mut [f32]) {
    let (first, last) = (top as usize, (bottom.ceil() as usize).min(plane.height()) - 1);
    let (above, below, scale) = (top - first as f32, (last + 1) as f32 - bottom, (bottom - top).recip());
    let row = |y: usize| &plane.row(y)[x..][..count];
    let mut sums = [0_u32; RUN];
    for y in first..=last {
        sums.iter_mut().zip(row(y)).for_each(|(sum, &sample)| *sum += Into::<u32>::into(sample));
    }
    for (((mean, sum), &first), &last) in means[x..][..count].iter_mut().zip(sums).zip(row(first)).zip(row(last)) {
        *mean = (sum as i32 as f32 - above * Into::<f32>::into(first) - below * Into::<f32>::into(last)) * scale;
    }
}
