//! Bilinear resampling, of a whole plane or a row at a time.

use fearless_simd::{dispatch, f32x16, prelude::*};

use super::lanes::{LANES, load};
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

/// Where each vector of resampled columns comes from. Empty if the width stays the same.
pub(crate) struct Columns(Vec<Stretch>);

struct Stretch {
    /// The first source column used, and how many more follow it.
    first: usize,
    span: usize,
    /// The shuffle that takes each lane's left sample out of the columns from `first` on, if they fit two vectors.
    picks: [u8; 4 * LANES],
    shares: [f32; LANES],
    lefts: Box<[usize; LANES]>,
}

impl Columns {
    /// From rows of `old` samples to rows of `new`.
    pub fn new(old: usize, new: usize) -> Self {
        if old == new {
            return Self(Vec::new());
        }
        let stretch = |start: usize| {
            let places: [_; LANES] = std::array::from_fn(|lane| locate(start + lane, new, old));
            let (lefts, first) = (Box::new(places.map(|(left, _)| left)), places[0].0);
            let picks = std::array::from_fn(|byte| ((lefts[byte / 4] - first) * 4 + byte % 4) as u8);
            Stretch { first, span: lefts[LANES - 1] - first, picks, shares: places.map(|(_, share)| share), lefts }
        };
        Self((0..new).step_by(LANES).map(stretch).collect())
    }

    /// `row` goes on for two vectors past its end.
    #[inline(always)]
    fn resample<S: Simd>(&self, simd: S, row: &[f32], resampled: &mut [f32]) {
        for (stretch, out) in self.0.iter().zip(resampled.as_chunks_mut::<LANES>().0) {
            let mut sides = [f32x16::splat(simd, 0.0); 2];
            for (side, samples) in sides.iter_mut().enumerate() {
                let first = stretch.first + side;
                *samples = match stretch.span / LANES {
                    0 => load(simd, row, first).swizzle_dyn(stretch.picks),
                    1 => load(simd, row, first).concat_swizzle_dyn(load(simd, row, first + LANES), stretch.picks),
                    _ => f32x16::from_fn(simd, |lane| row[stretch.lefts[lane] + side]),
                };
            }
            *out = (sides[0] + (sides[1] - sides[0]) * f32x16::simd_from(simd, stretch.shares)).into();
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
    padded: Vec<f32>,
}

impl<'a> Rows<'a> {
    /// `columns` start from the width of `source`.
    pub fn new(source: View<'a, f32>, columns: &'a Columns, height: usize) -> Self {
        let vectors = if columns.0.is_empty() { source.width().div_ceil(LANES) } else { columns.0.len() };
        let wide = [(); 2].map(|()| vec![0.0; LANES * vectors]);
        Self {
            source,
            columns,
            height,
            wide,
            held: [usize::MAX; 2],
            share: 0.0,
            padded: vec![0.0; source.width() + 2 * LANES],
        }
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
            if std::mem::replace(&mut self.held[side], wanted) == wanted {
                continue;
            }
            let row = self.source.row(wanted);
            if self.columns.0.is_empty() {
                self.wide[side][..row.len()].copy_from_slice(row);
            } else {
                self.padded[..row.len()].copy_from_slice(row);
                self.columns.resample(simd, &self.padded, &mut self.wide[side]);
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
