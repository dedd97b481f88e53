//! From patches to pixels: each pixel averages the patches over it, by how well they explain it.

use fearless_simd::{dispatch, f32x16, prelude::*, u64x8};
use fearless_simd_macros::simd;

use super::Flow;
use super::patches::{Patches, STEP, SUBLEVELS};
use super::search::{Grid, corners};
use crate::vision::lanes::LANES;
use crate::vision::{Plane, simd::level};

pub(super) fn densify(grid: &Grid, from: &Patches, to: &Patches) -> Flow {
    dispatch!(level(), simd => spread(simd, grid, from, to))
}

/// Sums of weighted motion across and down, and of the weights, over a 4×4 cell.
type Cell<S> = [f32x16<S>; 3];

#[simd]
fn spread<S: Simd>(simd: S, grid: &Grid, from: &Patches, to: &Patches) -> Flow {
    let layout = grid.layout;
    let empty = [f32x16::splat(simd, 0.0); 3];
    // The row of cells under the patches' upper halves, and the one under their lower halves.
    let mut cells = [vec![empty; layout.width + 1], vec![empty; layout.width + 1]];
    let mut band = Band::new(from, layout.width + 1);
    for row in 0..layout.height {
        for first in (0..layout.width).step_by(LANES) {
            let [x, y] = corners(grid.vector(simd, layout.index(first, row)), first, row);
            for column in first..layout.width.min(first + LANES) {
                let [u, v] = grid.get(layout.index(column, row));
                let difference = to.difference(from.template(simd, column, row), x[column - first], y[column - first]);
                for (half, cells) in difference.into_iter().zip(&mut cells) {
                    let errors: u64x8<S> = half.abs().max(SUBLEVELS as i16).bitcast();
                    let sides = errors.unzip_low(errors).split().0.combine(errors.unzip_high(errors).split().0);
                    let (left, right) = sides.bitcast::<fearless_simd::i16x32<S>>().widen();
                    for (errors, cell) in [left, right].into_iter().zip(&mut cells[column..column + 2]) {
                        let errors = errors.to_float::<f32x16<S>>();
                        let weight = (errors * errors).recip();
                        *cell = [cell[0] + weight * u, cell[1] + weight * v, cell[2] + weight];
                    }
                }
            }
        }
        band.finish(&cells[0]);
        cells.swap(0, 1);
        cells[1].fill(empty);
    }
    band.finish(&cells[0]);
    let [x, y] = band.finished.map(|values| Plane::from_vec(from.width, from.height, values));
    Flow { x, y }
}

/// Turns rows of cells into rows of pixels.
struct Band {
    rows: [Vec<f32>; 2],
    finished: [Vec<f32>; 2],
    width: usize,
    rows_left: usize,
}

impl Band {
    fn new(patches: &Patches, cells: usize) -> Self {
        Self {
            rows: [(); 2].map(|()| vec![0.0; cells * STEP * STEP]),
            finished: [(); 2].map(|()| Vec::with_capacity(patches.width * patches.height)),
            width: patches.width,
            rows_left: patches.height,
        }
    }

    #[inline(always)]
    fn finish<S: Simd>(&mut self, cells: &[Cell<S>]) {
        let stride = cells.len() * STEP;
        for (column, cell) in cells.iter().enumerate() {
            let scale = cell[2].recip();
            for (rows, &sum) in self.rows.iter_mut().zip(cell) {
                for (row, means) in (sum * scale).as_chunks::<STEP>().0.iter().enumerate() {
                    rows[row * stride + column * STEP..][..STEP].copy_from_slice(means);
                }
            }
        }
        let count = self.rows_left.min(STEP);
        self.rows_left -= count;
        for (finished, rows) in self.finished.iter_mut().zip(&self.rows) {
            rows.chunks(stride).take(count).for_each(|row| finished.extend_from_slice(&row[..self.width]));
        }
    }
}
