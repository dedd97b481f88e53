//! The sharpness that the blur-aware scores compare.

use fearless_simd::{dispatch, prelude::*};
use fearless_simd_macros::simd;

use crate::vision::{self, View};

/// The mean absolute response of OpenCV's 3×3 Laplacian: 2 at the corners and −8 at the centre, with mirrored edges.
pub(super) fn mean_laplacian(luma: View<u8>) -> f64 {
    let total = dispatch!(vision::simd::level(), simd => half_responses(simd, luma));
    2.0 * total as f64 / (luma.width() * luma.height()).max(1) as f64
}

/// The indices before and after `index`, mirrored about the first and last.
fn neighbours(index: usize, length: usize) -> [usize; 2] {
    let last = length - 1;
    [index.abs_diff(1).min(last), if index < last { index + 1 } else { last.saturating_sub(1) }]
}

#[simd]
fn half_responses<S: Simd>(simd: S, luma: View<u8>) -> u64 {
    let (width, lanes) = (luma.width(), S::u8s::LEN);
    let mut total = 0;
    for (y, row) in luma.rows().enumerate() {
        let [above, below] = neighbours(y, luma.height()).map(|y| luma.row(y));
        let single = |x: usize| {
            let corners = neighbours(x, width).map(|x| u64::from(above[x]) + u64::from(below[x]));
            (corners[0] + corners[1]).abs_diff(4 * u64::from(row[x]))
        };
        if width < lanes + 2 {
            total += (0..width).map(single).sum::<u64>();
            continue;
        }
        let inner = width - 2;
        let mut sums = S::i32s::splat(simd, 0);
        let ones = S::i16s::splat(simd, 1);
        for x in (0..inner - inner % lanes).step_by(lanes) {
            let [even, odd] = responses(simd, [above, row, below], x);
            sums += (even + odd).pairwise_dot_product(ones);
        }
        // The last vector overlaps the one before, and counts only what is new.
        let [even, odd] = responses(simd, [above, row, below], inner - lanes);
        let is_new = S::u8s::from_fn(
            simd,
            #[inline(always)]
            |lane| u8::from(lane + inner % lanes >= lanes),
        );
        let [even_is_new, odd_is_new] = split::<S>(is_new);
        sums += even.pairwise_dot_product(even_is_new) + odd.pairwise_dot_product(odd_is_new);
        total += sums.reduce_sum() as u64 + single(0) + single(width - 1);
    }
    total
}

/// The even and the odd samples, widened. A sum does not mind the order, and this needs no shuffle.
#[inline(always)]
fn split<S: Simd>(samples: S::u8s) -> [S::i16s; 2] {
    let pairs: S::u16s = samples.bitcast();
    [(pairs & 255).cast_signed(), (pairs >> 8).cast_signed()]
}

/// Half the absolute responses of one vector of pixels, from column `x + 1` on.
#[inline(always)]
fn responses<S: Simd>(simd: S, [above, row, below]: [&[u8]; 3], x: usize) -> [S::i16s; 2] {
    let lanes = S::u8s::LEN;
    let [even, odd] = split::<S>(S::u8s::from_slice(simd, &row[x + 1..][..lanes]));
    let (mut even, mut odd) = (even << 2, odd << 2);
    for line in [&above[x..][..lanes + 2], &below[x..][..lanes + 2]] {
        for corner in [&line[..lanes], &line[2..]] {
            let corner = split::<S>(S::u8s::from_slice(simd, corner));
            (even, odd) = (even - corner[0], odd - corner[1]);
        }
    }
    [even.abs(), odd.abs()]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::vision::{simd::same_on_every_level, testing::noise};

    #[test]
    fn every_width_gives_the_plain_sum() {
        for (width, height) in (1..140).map(|width| (width, 1 + width % 4)) {
            let plane = noise(width, height, 3);
            let response = |x, y| {
                let corners = neighbours(x, width).map(|x| neighbours(y, height).map(|y| f64::from(plane.at(x, y))));
                (2.0 * corners.as_flattened().iter().sum::<f64>() - 8.0 * f64::from(plane.at(x, y))).abs()
            };
            let total: f64 = (0..width * height).map(|index| response(index % width, index / width)).sum();
            assert_eq!(same_on_every_level(|| mean_laplacian(plane.view())), total / (width * height) as f64);
        }
    }
}
