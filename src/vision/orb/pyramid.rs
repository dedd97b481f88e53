//! Shrinking a level by about 1.2, bit for bit as OpenCV's `INTER_LINEAR_EXACT` does.
//!
//! Both weights have 8 fractional bits and only the final sum is rounded. All of it fits 16-bit lanes.

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use crate::vision::View;

/// Rows start on cache lines, and have room for a whole last vector.
const ALIGNMENT: usize = 64;

/// The level of this size that [`shrink`] left in `buffer`.
pub(super) fn view(buffer: &[u8], (width, height): (usize, usize)) -> View<'_, u8> {
    View::new(&buffer[first_aligned(buffer)..], width, height, width.next_multiple_of(ALIGNMENT))
}

fn first_aligned(buffer: &[u8]) -> usize {
    buffer.as_ptr().addr().wrapping_neg() % ALIGNMENT
}

/// Resizes `source`, which is at least 64 wide and under 1.5 times the size wanted, into `buffer`.
#[simd]
pub(super) fn shrink<'a, S: Simd>(
    simd: S,
    source: View<u8>,
    (width, height): (usize, usize),
    buffer: &'a mut Vec<u8>,
) -> View<'a, u8> {
    let stride = width.next_multiple_of(ALIGNMENT);
    buffer.resize(buffer.len().max(stride * height + ALIGNMENT), 0);
    let (across, down) = (Axis::new(source.width(), width), Axis::new(source.height(), height));
    let mut columns = Vec::with_capacity(width.div_ceil(S::u8s::LEN));
    for x in (0..width).step_by(S::u8s::LEN) {
        columns.push([Columns::new(simd, across, x), Columns::new(simd, across, x + S::u16s::LEN)]);
    }

    // The last source row read, already narrowed. It is the upper row of four output rows in five.
    let mut held = vec![[S::u16s::splat(simd, 0); 2]; columns.len()];
    let mut held_row = None;
    let start = first_aligned(buffer);
    for (y, output) in buffer[start..].chunks_exact_mut(stride).take(height).enumerate() {
        let (top, weight) = down.tap(y);
        if held_row != Some(top) {
            let row = source.row(top);
            for (held, [left, right]) in held.iter_mut().zip(&columns) {
                *held = [left.mix(simd, row), right.mix(simd, row)];
            }
        }
        let row = source.row(top + 1);
        let weights = [S::u16s::splat(simd, 256 - weight), S::u16s::splat(simd, weight)];
        for ((held, [left, right]), output) in held.iter_mut().zip(&columns).zip(output.chunks_exact_mut(S::u8s::LEN)) {
            let lower = [left.mix(simd, row), right.mix(simd, row)];
            let left = mix_rows::<S>(held[0], lower[0], weights);
            left.relaxed_narrow(mix_rows::<S>(held[1], lower[1], weights)).store_slice(output);
            *held = lower;
        }
        held_row = Some(top + 1);
    }
    view(buffer, (width, height))
}

/// The rounded top byte of a 24-bit weighted sum, from its high and low halves.
#[inline(always)]
fn mix_rows<S: Simd>(upper: S::u16s, lower: S::u16s, weights: [S::u16s; 2]) -> S::u16s {
    let high = (upper >> 8) * weights[0] + (lower >> 8) * weights[1];
    let low = (upper & 255) * weights[0] + (lower & 255) * weights[1];
    (high + (low >> 8) + 128) >> 8
}

#[derive(Clone, Copy)]
struct Axis {
    from: usize,
    to: usize,
    step: f64,
}

impl Axis {
    fn new(from: usize, to: usize) -> Self {
        Self { from, to, step: (to as f64 / from as f64).recip() }
    }

    /// The first of the two samples that make output `index`, and the second's weight out of 256.
    #[inline(always)]
    fn tap(self, index: usize) -> (usize, u16) {
        let position = self.step * (index.min(self.to - 1) as f64 + 0.5) - 0.5;
        let first = (position as usize).min(self.from - 2);
        (first, ((position - first as f64) * 256.0).round_ties_even() as u16)
    }
}

/// Bytes within which a shuffle is cheap on every processor.
const BLOCK: usize = 16;

/// How to make one vector of output columns from any source row.
struct Columns<S: Simd> {
    /// The source column from which each block of the vector is loaded.
    starts: [u32; ALIGNMENT / BLOCK],
    /// Gathers each output's two samples into one lane, as `left + 256 × right`.
    pairs: S::u8s,
    left_weight: S::u16s,
    /// The right weight, less what multiplying the whole lane by the left weight adds.
    right_weight: S::u16s,
}

impl<S: Simd> Columns<S> {
    #[inline(always)]
    fn new(simd: S, axis: Axis, x: usize) -> Self {
        let starts = std::array::from_fn(|block| axis.tap(x + block * BLOCK / 2).0.min(axis.from - BLOCK) as u32);
        let (mut pairs, mut right) = (S::u8s::splat(simd, 0), S::u16s::splat(simd, 0));
        for lane in 0..S::u16s::LEN {
            let (first, weight) = axis.tap(x + lane);
            let start = starts[2 * lane / BLOCK] as usize;
            pairs[2 * lane] = (first - start) as u8;
            pairs[2 * lane + 1] = (first - start + 1) as u8;
            right[lane] = weight;
        }
        let left_weight = S::u16s::splat(simd, 256) - right;
        Self { starts, pairs, left_weight, right_weight: right - (left_weight << 8) }
    }

    #[inline(always)]
    fn mix(&self, simd: S, row: &[u8]) -> S::u16s {
        let mut blocks = [[0; BLOCK]; ALIGNMENT / BLOCK];
        for (block, start) in blocks.iter_mut().zip(self.starts).take(S::u8s::LEN / BLOCK) {
            block.copy_from_slice(&row[start as usize..][..BLOCK]);
        }
        let samples = S::u8s::from_slice(simd, &blocks.as_flattened()[..S::u8s::LEN]);
        let pairs: S::u16s = samples.swizzle_dyn_within_blocks(self.pairs).bitcast();
        pairs * self.left_weight + (pairs >> 8) * self.right_weight
    }
}
