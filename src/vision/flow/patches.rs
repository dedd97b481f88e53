//! 8×8 patches of a picture, and the sums that compare two of them.

use fearless_simd::{dispatch, f32x16, i16x32, i32x16, prelude::*, u8x64, u16x32};

use super::relax::Layout;
use crate::vision::lanes::{LANES, store};
use crate::vision::{View, simd};

/// A patch's side, in pixels.
pub(super) const SIDE: usize = 8;
/// Pixels from one patch of the grid to the next.
pub(super) const STEP: usize = 4;
/// Positions are rounded to this fraction of a pixel.
pub(super) const SUBPIXELS: i32 = 16;
/// Differences between patches are in this fraction of a grey level.
pub(super) const SUBLEVELS: f32 = 8.0;
/// Repeated edge pixels around the picture. Being 2 past a multiple of 4 keeps a grid patch's rim in its strip.
const MARGIN: usize = 10;
const STRIP: usize = 16;

/// Rows 0 to 3 and rows 4 to 7 of a patch.
pub(super) type Patch<S> = [i16x32<S>; 2];

/// One pyramid level, stored as overlapping vertical strips so that any patch is two contiguous loads.
#[derive(Debug)]
pub(in crate::vision) struct Patches {
    strips: Vec<u8>,
    strip_length: usize,
    pub(super) width: usize,
    pub(super) height: usize,
    /// The grid of patches that the search moves.
    pub(super) layout: Layout,
    moments: std::sync::OnceLock<[Vec<f32>; 5]>,
}

impl Patches {
    pub(in crate::vision) fn new(plane: View<u8>) -> Self {
        let (width, height) = (plane.width(), plane.height());
        let count = (width + MARGIN) / SIDE + 1;
        let rows = height + 2 * MARGIN;
        let mut strips = vec![0; count * rows * STRIP];
        let mut padded = vec![0; count * SIDE + SIDE];
        for y in 0..rows {
            let row = plane.row(y.saturating_sub(MARGIN).min(height - 1));
            padded[..MARGIN].fill(row[0]);
            padded[MARGIN..][..width].copy_from_slice(row);
            padded[MARGIN + width..].fill(row[width - 1]);
            for (strip, pixels) in strips.chunks_exact_mut(rows * STRIP).zip(padded.windows(STRIP).step_by(SIDE)) {
                strip[y * STRIP..][..STRIP].copy_from_slice(pixels);
            }
        }
        let [columns, grid_rows] = [width, height].map(|length| length.div_ceil(STEP).max(2) - 1);
        let layout = Layout::new(columns, grid_rows);
        Self { strips, strip_length: rows * STRIP, width, height, layout, moments: Default::default() }
    }

    /// Per grid patch, the sums of gx², gx·gy, gy², gx and gy, where g is twice the gradient.
    pub(super) fn moments(&self) -> &[Vec<f32>; 5] {
        self.moments.get_or_init(|| {
            let mut moments = std::array::from_fn(|_| self.layout.zeros());
            dispatch!(simd::level(), simd => {
                let ones = [i16x32::splat(simd, 1); 2];
                for row in 0..self.layout.height {
                    for first in (0..self.layout.width).step_by(LANES) {
                        let (mut products, mut plain) = (Sums::default(), [0.0; LANES]);
                        for (lane, column) in (first..self.layout.width).take(LANES).enumerate() {
                            let [gx, gy] = self.gradients(simd, column, row);
                            products.set(lane, [dot(gx, gx), dot(gx, gy), dot(gy, gy), dot(gx, ones)]);
                            plain[lane] = dot(gy, ones).reduce_sum() as f32;
                        }
                        let [xx, xy, yy, x] = products.vectors(simd);
                        for (moment, sums) in moments.iter_mut().zip([xx, xy, yy, x, plain.simd_into(simd)]) {
                            store(sums, moment, self.layout.index(first, row));
                        }
                    }
                }
            });
            moments
        })
    }

    /// Ten rows of the strip that holds the patch at (`x`, `y`), counted from the margin's corner, from the row above it.
    #[inline(always)]
    fn rows(&self, x: usize, y: usize) -> &[u8] {
        &self.strips[x / SIDE * self.strip_length + (y - 1) * STRIP..][..(SIDE + 2) * STRIP]
    }

    /// A patch of the grid, in [`SUBLEVELS`].
    #[inline(always)]
    pub(super) fn template<S: Simd>(&self, simd: S, column: usize, row: usize) -> Patch<S> {
        let x = column * STEP + MARGIN;
        let (rows, picks) = (self.rows(x, row * STEP + MARGIN), picks(simd, x % SIDE, 1));
        [(pairs(rows, 1, picks).0 << 3).bitcast(), (pairs(rows, 5, picks).0 << 3).bitcast()]
    }

    /// Central differences across and down a patch of the grid.
    #[inline(always)]
    pub(super) fn gradients<S: Simd>(&self, simd: S, column: usize, row: usize) -> [Patch<S>; 2] {
        let x = column * STEP + MARGIN;
        let rows = self.rows(x, row * STEP + MARGIN);
        let (sides, centres) = (picks(simd, x % SIDE - 1, 2), picks(simd, x % SIDE, 1));
        let [mut across, mut down] = [[i16x32::splat(simd, 0); 2]; 2];
        for (half, (across, down)) in across.iter_mut().zip(&mut down).enumerate() {
            let (left, right) = pairs(rows, 4 * half + 1, sides);
            *across = (right - left).bitcast();
            *down = (pairs(rows, 4 * half + 2, centres).0 - pairs(rows, 4 * half, centres).0).bitcast();
        }
        [across, down]
    }

    /// The patch whose corner is at (`x`, `y`) in [`SUBPIXELS`], less `template`.
    #[inline(always)]
    pub(super) fn difference<S: Simd>(&self, template: Patch<S>, x: i32, y: i32) -> Patch<S> {
        let simd = template[0].token();
        let margin = MARGIN as i32 * SUBPIXELS;
        let x = (x.min(self.width as i32 * SUBPIXELS).max(SUBPIXELS - margin) + margin) as usize;
        let y = (y.min(self.height as i32 * SUBPIXELS).max(SUBPIXELS - margin) + margin) as usize;
        let (rows, picks) = (self.rows(x >> 4, y >> 4), picks(simd, (x >> 4) % SIDE, 1));
        let (across, down) = (u16x32::splat(simd, x as u16 & 15), u16x32::splat(simd, y as u16 & 15));
        let mut difference = template;
        for half in 0..2 {
            let (top, bottom) = (pairs(rows, 4 * half + 1, picks), pairs(rows, 4 * half + 2, picks));
            let sample = mix((mix(top, across), mix(bottom, across)), down);
            difference[half] = ((sample + 16) >> 5).bitcast::<i16x32<S>>() - template[half];
        }
        difference
    }
}

/// Sixteen times the value `share` sixteenths of the way between two others. Wrapping on the way cancels out.
#[inline(always)]
fn mix<S: Simd>((first, second): (u16x32<S>, u16x32<S>), share: u16x32<S>) -> u16x32<S> {
    (first << 4) + (second - first) * share
}

/// The shuffle that pairs each of 8 pixels of a strip's row, from `first` on, with the one `gap` to its right.
#[inline(always)]
fn picks<S: Simd>(simd: S, first: usize, gap: u8) -> u8x64<S> {
    u8x64::block_splat(fearless_simd::u8x16::from_fn(simd, |lane| lane as u8 / 2 + lane as u8 % 2 * gap)) + first as u8
}

#[inline(always)]
fn pairs<S: Simd>(rows: &[u8], first: usize, picks: u8x64<S>) -> (u16x32<S>, u16x32<S>) {
    let rows = u8x64::from_slice(picks.token(), &rows[first * STRIP..][..64]);
    let pairs: u16x32<S> = rows.swizzle_dyn_within_blocks(picks).bitcast();
    (pairs & 255, pairs >> 8)
}

/// Partial sums of the products of two patches' pixels.
#[inline(always)]
pub(super) fn dot<S: Simd>(a: Patch<S>, b: Patch<S>) -> i32x16<S> {
    a[0].pairwise_dot_product(b[0]) + a[1].pairwise_dot_product(b[1])
}

/// Four sums for each patch of a vector.
#[derive(Default)]
pub(super) struct Sums([[i32; 4]; LANES]);

impl Sums {
    /// Finishes one patch's partial sums, all four at once.
    #[inline(always)]
    pub fn set<S: Simd>(&mut self, lane: usize, [a, b, c, d]: [i32x16<S>; 4]) {
        let (ac, bd) = (a.zip_low(c) + a.zip_high(c), b.zip_low(d) + b.zip_high(d));
        let (low, high) = (ac.zip_low(bd) + ac.zip_high(bd)).split();
        let (low, high) = (low + high).split();
        self.0[lane % LANES] = (low + high).into();
    }

    /// Each of the four sums, with a lane per patch.
    #[inline(always)]
    pub fn vectors<S: Simd>(&self, simd: S) -> [f32x16<S>; 4] {
        let mut quarters = [f32x16::splat(simd, 0.0); 4];
        for (quarter, sums) in quarters.iter_mut().zip(self.0.as_flattened().chunks(LANES)) {
            *quarter = i32x16::from_slice(simd, sums).to_float();
        }
        let (front, back) = (quarters[0].deinterleave(quarters[1]), quarters[2].deinterleave(quarters[3]));
        let ((a, c), (b, d)) = (front.0.deinterleave(back.0), front.1.deinterleave(back.1));
        [a, b, c, d]
    }
}
