//! Bilinear resampling, of a whole plane or a row at a time.

use fearless_simd::{dispatch, f32x4, f32x16, prelude::*};

use super::flow::relax::{LANES, load};
use super::{Plane, View, simd};

/// Bilinear resampling to another size, with every value multiplied by `gain`.
pub fn resize(source: View<f32>, width: usize, height: usize, gain: f32) -> Plane<f32> {
    let columns = Columns::new(source.width(), width);
    let mut rows = Rows::new(source, &columns, height);
    let mut resized = Vec::with_capacity(width * height);
    dispatch!(simd::level(), simd => {
        for y in 0..height {
            rows.seek(simd, y);
            let (pairs, share) = (rows.wide[0][..width].iter().zip(&rows.wide[1]), rows.share);
            resized.extend(pairs.map(|(above, below)| (above + (below - above) * share) * gain));
        }
    });
    Plane::from_vec(width, height, resized)
}

/// The sample of `old` at or before sample `index` of `new` that span the same length, and the next one's share.
fn locate(index: usize, new: usize, old: usize) -> (usize, f32) {
    let position = ((index as f32 + 0.5) * (old as f32 / new as f32) - 0.5).clamp(0.0, (old - 1) as f32);
    (position as usize, position - position as usize as f32)
}

/// Where each four resampled columns come from.
pub(crate) struct Columns(Vec<Quad>);

struct Quad {
    lefts: [usize; 4],
    shares: [f32; 4],
    /// When enlarging, the shuffle that takes the left samples out of four consecutive ones.
    picks: Option<[u8; 16]>,
}

impl Columns {
    pub fn new(old: usize, new: usize) -> Self {
        let quad = |first: usize| {
            let places: [_; 4] = std::array::from_fn(|lane| locate(first + lane, new, old));
            let lefts = places.map(|(left, _)| left);
            let picks = (lefts[3] < lefts[0] + 4 && lefts[0] + 4 < old)
                .then(|| std::array::from_fn(|byte| ((lefts[byte / 4] - lefts[0]) * 4 + byte % 4) as u8));
            Quad { lefts, shares: places.map(|(_, share)| share), picks }
        };
        Self((0..new.next_multiple_of(LANES)).step_by(4).map(quad).collect())
    }

    #[inline(always)]
    fn resample<S: Simd>(&self, simd: S, row: &[f32], resampled: &mut [f32]) {
        for (quad, out) in self.0.iter().zip(resampled.as_chunks_mut::<4>().0) {
            let (left, right) = if let Some(picks) = quad.picks {
                let five = &row[quad.lefts[0]..][..5];
                let (left, right) = (f32x4::from_slice(simd, &five[..4]), f32x4::from_slice(simd, &five[1..]));
                (left.swizzle_dyn_within_blocks(picks), right.swizzle_dyn_within_blocks(picks))
            } else {
                let right = f32x4::from_fn(simd, |lane| row[(quad.lefts[lane] + 1).min(row.len() - 1)]);
                (f32x4::from_fn(simd, |lane| row[quad.lefts[lane]]), right)
            };
            *out = (left + (right - left) * f32x4::simd_from(simd, quad.shares)).into();
        }
    }
}

/// A plane resampled as it is read from top to bottom, so that the enlarged plane never has to exist.
pub(crate) struct Rows<'a> {
    source: View<'a, f32>,
    columns: &'a Columns,
    height: usize,
    /// The source rows above and below the current one, at the new width, and which they are.
    wide: [Vec<f32>; 2],
    held: [usize; 2],
    share: f32,
}

impl<'a> Rows<'a> {
    pub fn new(source: View<'a, f32>, columns: &'a Columns, height: usize) -> Self {
        let wide = [(); 2].map(|()| vec![0.0; 4 * columns.0.len()]);
        Self { source, columns, height, wide, held: [usize::MAX; 2], share: 0.0 }
    }

    /// Makes row `y` the current one.
    #[inline(always)]
    pub fn seek<S: Simd>(&mut self, simd: S, y: usize) {
        let (above, share) = locate(y, self.height, self.source.height());
        self.share = share;
        if self.held[0] != above && self.held[1] == above {
            self.held.swap(0, 1);
            self.wide.swap(0, 1);
        }
        for (side, wanted) in [above, (above + 1).min(self.source.height() - 1)].into_iter().enumerate() {
            if std::mem::replace(&mut self.held[side], wanted) != wanted {
                self.columns.resample(simd, self.source.row(wanted), &mut self.wide[side]);
            }
        }
    }

    /// The current row from column `x` on.
    #[inline(always)]
    pub fn vector<S: Simd>(&self, simd: S, x: usize) -> f32x16<S> {
        let above = load(simd, &self.wide[0], x);
        above + (load(simd, &self.wide[1], x) - above) * self.share
    }
}
