//! FAST-9 corners with non-maximum suppression.
//!
//! Only the strongest few are wanted, so the threshold rises to the weakest of the best found so far. That loses
//! nothing: a corner under it is neither kept nor able to suppress one that is.

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::MARGIN;
use crate::vision::View;

/// A corner's arc differs from its centre by more than 20.
const LEAST_STRENGTH: u8 = 21;

/// The circle of radius 3, as columns and rows of the 7×7 square around a pixel.
#[rustfmt::skip]
const CIRCLE: [(usize, usize); 16] = [
    (3, 0), (4, 0), (5, 1), (6, 2), (6, 3), (6, 4), (5, 5), (4, 6),
    (3, 6), (2, 6), (1, 5), (0, 4), (0, 3), (0, 2), (1, 1), (2, 0),
];

/// A pixel of one level, at least [`MARGIN`] from every edge.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Corner {
    pub x: usize,
    pub y: usize,
    /// Nine pixels in a row on its circle are all brighter, or all darker, by this much.
    pub strength: u8,
}

/// The `wanted` strongest corners and those that tie with the last, in reading order.
///
/// The search starts at the strength `guess`, and starts again if that proves too high.
pub(super) fn strongest<S: Simd>(simd: S, plane: View<u8>, wanted: usize, guess: u8) -> Vec<Corner> {
    let corners = strongest_from(simd, plane, wanted, guess.max(LEAST_STRENGTH));
    if corners.len() >= wanted || guess <= LEAST_STRENGTH { corners } else { strongest(simd, plane, wanted, 0) }
}

#[simd]
fn strongest_from<S: Simd>(simd: S, plane: View<u8>, wanted: usize, least: u8) -> Vec<Corner> {
    let lanes = S::u8s::LEN;
    // One more pixel all round is measured, since it can suppress its neighbour. Vectors are aligned with the row,
    // so the first and last reach into other rows; what they find outside the margin is dropped.
    let (left, right) = ((MARGIN - 1) / lanes * lanes, plane.width() - MARGIN);
    let vectors = (right + 1 - left).div_ceil(lanes);
    let mut stored: [Strengths; 3] = std::array::from_fn(|_| Strengths::new(vectors, lanes));
    let [mut above, mut middle, mut below] = stored.each_mut();
    let mut best = Best::new(wanted, least);
    for y in MARGIN - 1..=plane.height() - MARGIN {
        (above, middle, below) = (middle, below, above);
        let threshold = S::u8s::splat(simd, best.threshold);
        below.measure(simd, &plane.data()[(y - 3) * plane.stride() + left - 3..], plane.stride(), threshold);
        if y <= MARGIN {
            continue;
        }
        for &start in middle.promising() {
            let mut peaks = peaks(simd, [above, middle, below], start, threshold);
            while peaks != 0 {
                let column = start + peaks.trailing_zeros() as usize;
                if (MARGIN..right).contains(&(left + column)) {
                    best.add(Corner { x: left + column, y: y - 1, strength: middle.values[column + 1] });
                }
                peaks &= peaks - 1;
            }
        }
    }
    best.corners.retain(|corner| corner.strength >= best.threshold);
    best.corners
}

/// One row's corner strengths. They are exact where they reach the threshold, and under it elsewhere.
struct Strengths {
    /// With a zero before and after.
    values: Vec<u8>,
    /// The first `count` are the columns where the vectors that may hold a corner start.
    starts: Vec<usize>,
    count: usize,
}

impl Strengths {
    fn new(vectors: usize, lanes: usize) -> Self {
        Self { values: vec![0; vectors * lanes + 2], starts: vec![0; vectors], count: 0 }
    }

    fn promising(&self) -> &[usize] {
        &self.starts[..self.count]
    }

    /// `samples` starts at the top left of the first pixel's 7×7 square.
    #[inline(always)]
    fn measure<S: Simd>(&mut self, simd: S, samples: &[u8], stride: usize, threshold: S::u8s) {
        let lanes = S::u8s::LEN;
        for &start in &self.starts[..self.count] {
            S::u8s::splat(simd, 0).store_slice(&mut self.values[start + 1..][..lanes]);
        }
        let length = self.starts.len() * lanes;
        let line = |(x, y): (usize, usize)| &samples[y * stride + x..][..length];
        let centre = line((3, 3));
        let upright = [line(CIRCLE[0]), line(CIRCLE[8]), line(CIRCLE[4]), line(CIRCLE[12])];
        let slanted = [line(CIRCLE[2]), line(CIRCLE[10]), line(CIRCLE[6]), line(CIRCLE[14])];

        // Listing the vectors that pass a test, rather than branching on each, spares the mispredictions.
        let [a, b, c, d] = upright.map(
            #[inline(always)]
            |line| line.chunks_exact(lanes),
        );
        let mut passed = 0;
        for (index, (centre, ((a, b), (c, d)))) in centre.chunks_exact(lanes).zip(a.zip(b).zip(c.zip(d))).enumerate() {
            self.starts[passed] = index * lanes;
            passed += usize::from(bound(simd, centre, [a, b, c, d], 0).simd_ge(threshold).any_true());
        }
        let mut count = 0;
        for index in 0..passed {
            let start = self.starts[index];
            self.starts[count] = start;
            let bound = bound(simd, centre, upright, start).min(bound(simd, centre, slanted, start));
            count += usize::from(bound.simd_ge(threshold).any_true());
        }
        self.count = count;

        for &start in &self.starts[..count] {
            strength(simd, &samples[start..], stride).store_slice(&mut self.values[start + 1..][..lanes]);
        }
    }
}

/// A cheap upper bound on the strengths from `start` on: an arc of nine holds one of any two opposite pixels.
#[inline(always)]
fn bound<S: Simd>(simd: S, centre: &[u8], opposites: [&[u8]; 4], start: usize) -> S::u8s {
    let centre = S::u8s::from_slice(simd, &centre[start..start + S::u8s::LEN]);
    let mut pixels = [centre; 4];
    for (pixel, line) in pixels.iter_mut().zip(opposites) {
        *pixel = S::u8s::from_slice(simd, &line[start..start + S::u8s::LEN]);
    }
    let [a, b, c, d] = pixels;
    contrast::<S>(centre, a.max(b).min(c.max(d)), a.min(b).max(c.min(d)))
}

#[inline(always)]
fn contrast<S: Simd>(centre: S::u8s, bright: S::u8s, dark: S::u8s) -> S::u8s {
    bright.saturating_sub(centre).max(centre.saturating_sub(dark))
}

/// The exact strengths of one vector of pixels.
#[inline(always)]
fn strength<S: Simd>(simd: S, samples: &[u8], stride: usize) -> S::u8s {
    let lanes = S::u8s::LEN;
    let square: [&[u8]; 7] = std::array::from_fn(
        #[inline(always)]
        |y| &samples[y * stride..][..lanes + 6],
    );
    let centre = S::u8s::from_slice(simd, &square[3][3..][..lanes]);
    let mut circle = [centre; 16];
    for (pixel, (x, y)) in circle.iter_mut().zip(CIRCLE) {
        *pixel = S::u8s::from_slice(simd, &square[y][x..][..lanes]);
    }
    let bright = best_arc(
        &circle,
        #[inline(always)]
        |a, b| a.min(b),
        #[inline(always)]
        |a, b| a.max(b),
    );
    let dark = best_arc(
        &circle,
        #[inline(always)]
        |a, b| a.max(b),
        #[inline(always)]
        |a, b| a.min(b),
    );
    contrast::<S>(centre, bright, dark)
}

/// The best, over all arcs of nine, of the arc's worst pixel. Two neighbouring arcs share eight pixels.
#[inline(always)]
fn best_arc<V: Copy>(circle: &[V; 16], worse: impl Fn(V, V) -> V, better: impl Fn(V, V) -> V) -> V {
    let (mut twos, mut fours, mut arcs) = ([circle[0]; 8], [circle[0]; 8], [circle[0]; 8]);
    for i in 0..8 {
        twos[i] = worse(circle[2 * i], circle[2 * i + 1]);
    }
    for i in 0..8 {
        fours[i] = worse(twos[i], twos[(i + 1) % 8]);
    }
    for i in 0..8 {
        let ninth = better(circle[(2 * i + 15) % 16], circle[(2 * i + 8) % 16]);
        arcs[i] = worse(worse(fours[i], fours[(i + 2) % 8]), ninth);
    }
    for half in [4, 2, 1] {
        for i in 0..half {
            arcs[i] = better(arcs[i], arcs[i + half]);
        }
    }
    arcs[0]
}

/// A bit for each pixel of the middle row's vector that reaches the threshold and beats its eight neighbours.
#[inline(always)]
fn peaks<S: Simd>(simd: S, rows: [&Strengths; 3], start: usize, threshold: S::u8s) -> u64 {
    let lanes = S::u8s::LEN;
    let square = rows.map(
        #[inline(always)]
        |row| &row.values[start..][..lanes + 2],
    );
    let mut rival = threshold - 1;
    for (x, y) in [(0, 0), (1, 0), (2, 0), (0, 1), (2, 1), (0, 2), (1, 2), (2, 2)] {
        rival = rival.max(S::u8s::from_slice(simd, &square[y][x..][..lanes]));
    }
    S::u8s::from_slice(simd, &square[1][1..][..lanes]).simd_gt(rival).to_bitmask()
}

/// The corners found so far, and the strength that a new one needs to be among the best.
struct Best {
    corners: Vec<Corner>,
    threshold: u8,
    wanted: usize,
    of_strength: [usize; 256],
    reaching_threshold: usize,
}

impl Best {
    fn new(wanted: usize, threshold: u8) -> Self {
        let corners = Vec::with_capacity(8 * wanted);
        Self { corners, threshold, wanted, of_strength: [0; 256], reaching_threshold: 0 }
    }

    #[inline(always)]
    fn add(&mut self, corner: Corner) {
        if corner.strength < self.threshold {
            return;
        }
        self.corners.push(corner);
        self.of_strength[usize::from(corner.strength)] += 1;
        self.reaching_threshold += 1;
        while self.reaching_threshold - self.of_strength[usize::from(self.threshold)] >= self.wanted {
            self.reaching_threshold -= self.of_strength[usize::from(self.threshold)];
            self.threshold += 1;
        }
    }
}
