//! Moves the patches of one level: first by borrowing better motions, then by gradient descent.

use fearless_simd::{dispatch, f32x16, i16x32, i32x16, prelude::*};
use fearless_simd_macros::simd;

use super::borrow::borrow;
use super::patches::{Patches, SIDE, STEP, SUBLEVELS, SUBPIXELS, Sums, dot};
use super::relax::{Layout, System};
use super::{Flow, Preset};
use crate::vision::lanes::{LANES, load, ramp};
use crate::vision::simd::level;

const AREA: f32 = (SIDE * SIDE) as f32;
/// The share of a change in a patch's brightness that is forgiven. The rest tells flat colours apart.
const FORGIVEN: f32 = 0.7;
/// Differences under this many grey levels earn a patch no more trust.
const NOISE: f32 = 0.7;
/// How firmly neighbouring patches are tied.
const STIFFNESS: f32 = 0.3;

/// Motion across and down, for a vector of patches.
pub(super) type Motions<S> = [f32x16<S>; 2];

/// The work done at one level.
#[derive(Clone, Copy)]
pub(super) struct Effort {
    /// Rounds of a borrowing scan and descent.
    rounds: usize,
    /// Steps of descent in a round.
    steps: usize,
    /// Relaxation sweeps in a step.
    sweeps: usize,
    /// How far a badly matched patch looks around itself, in pixels.
    reach: i32,
}

impl Preset {
    /// Levels `above` the finest have few patches, so they can afford more.
    pub(super) fn effort(self, above: usize) -> Effort {
        let (rounds, steps, sweeps, reach) = match (self, above) {
            (Self::Fast, 0) => (1, 1, 2, 0),
            (Self::Fast, 1) | (Self::Balanced, 0) => (2, 1, 2, 0),
            (Self::Fast, _) | (Self::Balanced, 1) => (2, 2, 3, 0),
            (Self::Thorough, 0) => (2, 2, 4, 0),
            (Self::Balanced, _) | (Self::Thorough, 1) => (4, 1, 4, 4),
            (Self::Thorough, _) => (4, 2, 4, 8),
        };
        Effort { rounds, steps, sweeps, reach }
    }
}

/// The motion of each patch of a level.
pub(super) struct Grid {
    pub layout: Layout,
    pub motion: [Vec<f32>; 2],
}

impl Grid {
    pub fn still(patches: &Patches) -> Self {
        Self { layout: patches.layout, motion: [patches.layout.zeros(), patches.layout.zeros()] }
    }

    /// `flow` at the centre of each patch.
    pub fn sampled(patches: &Patches, flow: &Flow) -> Self {
        let mut grid = Self::still(patches);
        let scales = [flow.width() as f32 / patches.width as f32, flow.height() as f32 / patches.height as f32];
        let centre = |index: usize, scale: f32| ((index * STEP + SIDE / 2) as f32 * scale) as usize;
        for row in 0..grid.layout.height {
            let y = centre(row, scales[1]).min(flow.height() - 1);
            for column in 0..grid.layout.width {
                let [u, v] = flow.at(centre(column, scales[0]).min(flow.width() - 1), y);
                let at = grid.layout.index(column, row);
                (grid.motion[0][at], grid.motion[1][at]) = (u / scales[0], v / scales[1]);
            }
        }
        grid
    }

    /// The same motion on the grid of the next finer level.
    pub fn doubled(&self, patches: &Patches) -> Self {
        let mut grid = Self::still(patches);
        let Layout { width, height, .. } = self.layout;
        let mut sums = vec![0.0; width + 3];
        for (fine, coarse) in grid.motion.iter_mut().zip(&self.motion) {
            for row in 0..grid.layout.height {
                let [above, below] =
                    [row.saturating_sub(1), row].map(|row| &coarse[self.layout.index(0, (row / 2).min(height - 1))..]);
                for ((sum, above), below) in sums[1..=width].iter_mut().zip(above).zip(below) {
                    *sum = above + below;
                }
                (sums[0], sums[width + 1], sums[width + 2]) = (sums[1], sums[width], sums[width]);
                let pairs = fine[grid.layout.index(0, row)..][..grid.layout.stride].as_chunks_mut().0;
                for ((pair, left), right) in pairs.iter_mut().zip(&sums).zip(&sums[1..]) {
                    *pair = [(left + right) * 0.5, *right];
                }
            }
        }
        grid
    }

    #[inline(always)]
    pub fn get(&self, at: usize) -> [f32; 2] {
        [self.motion[0][at], self.motion[1][at]]
    }

    /// The motions of a vector of patches.
    #[inline(always)]
    pub fn vector<S: Simd>(&self, simd: S, at: usize) -> Motions<S> {
        [load(simd, &self.motion[0], at), load(simd, &self.motion[1], at)]
    }

    pub fn improve(&mut self, from: &Patches, to: &Patches, effort: Effort, guide: Option<&Self>) {
        let mut system = System::new(self.layout);
        for round in 0..effort.rounds {
            let reach = if round == 1 { effort.reach } else { 0 };
            dispatch!(level(), simd => borrow(simd, self, from, to, round % 2 == 1, reach, guide));
            for _ in 0..effort.steps {
                dispatch!(level(), simd => descend(simd, self, from, to, &mut system, effort.sweeps));
            }
        }
    }
}

/// Where a vector of patches lands, in [`SUBPIXELS`].
#[inline(always)]
pub(super) fn corners<S: Simd>([u, v]: Motions<S>, column: usize, row: usize) -> [i32x16<S>; 2] {
    let (x, y) = (ramp(u.token(), column) * STEP as f32 + u, v + (row * STEP) as f32);
    [(x * SUBPIXELS as f32 + 0.5).to_int(), (y * SUBPIXELS as f32 + 0.5).to_int()]
}

/// From 1 for a patch within the picture to 0 for one half out of it, where repeated edge pixels say nothing.
#[inline(always)]
pub(super) fn inside<S: Simd>(picture: &Patches, [x, y]: [i32x16<S>; 2]) -> f32x16<S> {
    let [right, bottom] = [picture.width, picture.height].map(|length| (length as i32 - SIDE as i32) * SUBPIXELS);
    let outside = (-x).max(x - right).max(-y).max(y - bottom).to_float::<f32x16<S>>();
    (outside * (-2.0 / (SIDE as f32 * SUBPIXELS as f32)) + 1.0).max(0.0).min(1.0)
}

/// The mean squared difference in grey levels, from the sums of a patch's squared and plain differences.
#[inline(always)]
pub(super) fn mean_square<S: Simd>(squares: f32x16<S>, sum: f32x16<S>) -> f32x16<S> {
    (squares - sum * sum * (FORGIVEN / AREA)) * (1.0 / (AREA * SUBLEVELS * SUBLEVELS))
}

/// One Gauss-Newton step for all patches together, each tied to its neighbours.
#[simd]
fn descend<S: Simd>(simd: S, grid: &mut Grid, from: &Patches, to: &Patches, system: &mut System, sweeps: usize) {
    let layout = grid.layout;
    let moments = from.moments();
    let ones = [i16x32::splat(simd, 1); 2];
    system.tie(simd, &grid.motion, STIFFNESS);
    for row in 0..layout.height {
        for first in (0..layout.width).step_by(LANES) {
            let at = layout.index(first, row);
            let [x, y] = corners(grid.vector(simd, at), first, row);
            let mut sums = Sums::default();
            for lane in 0..LANES.min(layout.width - first) {
                let [gx, gy] = from.gradients(simd, first + lane, row);
                let d = to.difference(from.template(simd, first + lane, row), x[lane], y[lane]);
                sums.set(lane, [dot(d, gx), dot(d, gy), dot(d, d), dot(d, ones)]);
            }
            let [dx, dy, squares, d] = sums.vectors(simd);
            let (xx, xy, yy) = (load(simd, &moments[0], at), load(simd, &moments[1], at), load(simd, &moments[2], at));
            let (gx, gy) = (load(simd, &moments[3], at), load(simd, &moments[4], at));
            let (mean_x, mean_y) = (gx * (FORGIVEN / AREA), gy * (FORGIVEN / AREA));

            let weight = inside(to, [x, y]) * (0.25 / AREA) / (mean_square(squares, d) + NOISE * NOISE).sqrt();
            let (x, y) = (x.to_float::<f32x16<S>>() / SUBPIXELS as f32, y.to_float::<f32x16<S>>() / SUBPIXELS as f32);
            let slope = weight * (2.0 / SUBLEVELS);
            system.observe(
                at,
                [(xx - gx * mean_x) * weight, (xy - gx * mean_y) * weight, (yy - gy * mean_y) * weight],
                [(dx - d * mean_x) * slope, (dy - d * mean_y) * slope],
                [x - ramp(simd, first) * STEP as f32, y - (row * STEP) as f32],
            );
        }
    }
    system.relax(simd, &mut grid.motion, sweeps);
}
