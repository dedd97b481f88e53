//! Moves the patches of one level: first by borrowing better motions, then by gradient descent.

use fearless_simd::{dispatch, f32x16, i16x32, i32x16, prelude::*};
use fearless_simd_macros::simd;

use super::patches::{Patch, Patches, SIDE, STEP, SUBLEVELS, SUBPIXELS, dot, totals};
use super::relax::{LANES, Layout, System, load, ramp};
use super::{Flow, Preset, knob};
use crate::vision::simd::level;

const AREA: f32 = (SIDE * SIDE) as f32;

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
            (Self::Balanced, _) | (Self::Thorough, 1) => (4, 1, 4, knob("reach1", 4.0) as i32),
            (Self::Thorough, _) => (4, 2, 4, knob("reach2", 8.0) as i32),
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
                grid.set(grid.layout.index(column, row), [u / scales[0], v / scales[1]]);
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

    #[inline(always)]
    fn set(&mut self, at: usize, motion: [f32; 2]) {
        [self.motion[0][at], self.motion[1][at]] = motion;
    }

    /// Where a vector of patches lands, in [`SUBPIXELS`].
    #[inline(always)]
    pub fn corners<S: Simd>(&self, simd: S, column: usize, row: usize) -> [i32x16<S>; 2] {
        let at = self.layout.index(column, row);
        let x = ramp(simd, column) * STEP as f32 + load(simd, &self.motion[0], at);
        let y = load(simd, &self.motion[1], at) + (row * STEP) as f32;
        [(x * SUBPIXELS as f32).round_ties_even().to_int(), (y * SUBPIXELS as f32).round_ties_even().to_int()]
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

/// Lets each patch take the motion of a neighbour, of the guide or of a look around, if that fits it better.
#[simd]
fn borrow<S: Simd>(
    simd: S,
    grid: &mut Grid,
    from: &Patches,
    to: &Patches,
    backward: bool,
    reach: i32,
    guide: Option<&Grid>,
) {
    let Layout { width, height, .. } = grid.layout;
    let (mean, conform, cap, same, far) =
        (knob("mean", 0.8), knob("conform", 0.15), knob("cap", 4.0), knob("same", 0.7), knob("far", 2.0) as usize);
    let bad = knob("bad", 5.0);
    for row in 0..height {
        let row = if backward { height - 1 - row } else { row };
        for column in 0..width {
            let column = if backward { width - 1 - column } else { column };
            let at = grid.layout.index(column, row);
            let own = grid.get(at);
            let (behind, ahead) = if backward { (far, 1) } else { (1, far) };
            let around = [
                grid.get(grid.layout.index(column.saturating_sub(behind), row)),
                grid.get(grid.layout.index(column, row.saturating_sub(behind))),
                grid.get(grid.layout.index((column + ahead).min(width - 1), row)),
                grid.get(grid.layout.index(column, (row + ahead).min(height - 1))),
            ];
            let guided = guide.map_or(own, |guide| guide.get(at));
            let offers = [around[0], around[1], around[2], around[3], guided];
            if reach == 0 && offers.iter().all(|&offer| distance(offer, own) < same) {
                continue;
            }
            let template = from.template(simd, column, row);
            let corner = [(column * STEP) as f32, (row * STEP) as f32];
            let oddness = |motion| conform * around.iter().map(|&other| distance(other, motion).min(cap)).sum::<f32>();
            let mut best = (mismatch(template, to, corner, own, mean) + oddness(own), own);
            for offer in offers {
                if distance(offer, best.1) >= same {
                    let cost = mismatch(template, to, corner, offer, mean) + oddness(offer);
                    best = if cost < best.0 { (cost, offer) } else { best };
                }
            }
            if reach > 0 && best.0 > bad {
                let centre = best.1;
                for down in (-reach..=reach).step_by(2) {
                    for across in (-reach..=reach).step_by(2) {
                        let offer = [centre[0] + across as f32, centre[1] + down as f32];
                        let cost = 1.25 * mismatch(template, to, corner, offer, mean) + oddness(offer);
                        best = if cost < best.0 { (cost, offer) } else { best };
                    }
                }
            }
            grid.set(at, best.1);
        }
    }
}

#[inline(always)]
fn distance(a: [f32; 2], b: [f32; 2]) -> f32 {
    (a[0] - b[0]).abs() + (a[1] - b[1]).abs()
}

/// The root mean square difference, in grey levels, with most of a change in brightness forgiven.
#[inline(always)]
fn mismatch<S: Simd>(template: Patch<S>, to: &Patches, corner: [f32; 2], motion: [f32; 2], mean: f32) -> f32 {
    let (x, y) = ((corner[0] + motion[0]) * SUBPIXELS as f32, (corner[1] + motion[1]) * SUBPIXELS as f32);
    let difference = to.difference(template, (x + 0.5) as i32, (y + 0.5) as i32);
    let squares = dot(difference, difference).reduce_sum() as f32;
    let sum = (difference[0] + difference[1]).pairwise_widening_add().reduce_sum() as f32;
    (squares - sum * sum * (mean / AREA)).sqrt() * (1.0 / (SUBLEVELS * SIDE as f32))
}

/// One Gauss-Newton step for all patches together, each tied to its neighbours.
#[simd]
fn descend<S: Simd>(simd: S, grid: &mut Grid, from: &Patches, to: &Patches, system: &mut System, sweeps: usize) {
    let (mean, noise) = (knob("mean", 0.8), knob("noise", 1.0));
    let layout = grid.layout;
    let moments = from.moments();
    let ones = [i16x32::splat(simd, 1); 2];
    system.tie(simd, &grid.motion, knob("stiff", 1.0), knob("slack", 0.2));
    for row in 0..layout.height {
        for first in (0..layout.width).step_by(LANES) {
            let at = layout.index(first, row);
            let [x, y] = grid.corners(simd, first, row);
            let mut sums = [0; 4 * LANES];
            for lane in 0..LANES.min(layout.width - first) {
                let [gx, gy] = from.gradients(simd, first + lane, row);
                let d = to.difference(from.template(simd, first + lane, row), x[lane], y[lane]);
                totals([dot(d, gx), dot(d, gy), dot(d, d), dot(d, ones)]).store_slice(&mut sums[4 * lane..][..4]);
            }
            let quarter =
                |index: usize| i32x16::from_slice(simd, &sums[index * LANES..][..LANES]).to_float::<f32x16<S>>();
            let (front, back) = (quarter(0).deinterleave(quarter(1)), quarter(2).deinterleave(quarter(3)));
            let ((dx, dd), (dy, d)) = (front.0.deinterleave(back.0), front.1.deinterleave(back.1));
            let (xx, xy, yy) = (load(simd, &moments[0], at), load(simd, &moments[1], at), load(simd, &moments[2], at));
            let (gx, gy) = (load(simd, &moments[3], at), load(simd, &moments[4], at));
            let (mean_x, mean_y) = (gx * (mean / AREA), gy * (mean / AREA));

            let (x, y) = (x.to_float::<f32x16<S>>() / SUBPIXELS as f32, y.to_float::<f32x16<S>>() / SUBPIXELS as f32);
            // A patch that has left the picture is compared with repeated edge pixels, which say nothing.
            let outside =
                (-x).max(x + (SIDE as f32 - to.width as f32)).max(-y).max(y + (SIDE as f32 - to.height as f32));
            let trust = (-outside * 0.25 + 1.0).max(0.0).min(1.0);
            let error = ((dd - d * d * (mean / AREA)) * (1.0 / (AREA * SUBLEVELS * SUBLEVELS)) + noise * noise).sqrt();
            let weight = trust * (0.25 / AREA) / error;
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
