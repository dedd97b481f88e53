//! A picture split by fineness of detail, and how two neighbours compare with it there.

use crate::score::reduced::Reduced;
use crate::vision::filter::{convolve, shrink};
use crate::vision::flow::Flow;
use crate::vision::maps::{Map, ROUNDING, cell_means, combine, combine_views, spread, square};
use crate::vision::{Plane, View};

/// Each band is half as fine as the one before, and has half its size.
pub(super) const BANDS: usize = 4;
/// A band is stored in this fraction of a grey level, around [`ZERO`], which lets it be warped like any plane.
const STEPS: f32 = 64.0;
const ZERO: f32 = 32768.0;

/// A picture's detail, and the statistics of it that need no alignment. A cell is 8 × 8 working pixels.
#[derive(Debug)]
pub(in crate::score) struct Bands {
    planes: [Plane<u16>; BANDS],
    /// Per cell, the mean square of each band.
    pub energy: [Map; BANDS],
    /// Per cell, how strongly edges of different directions meet.
    pub corners: Map,
    /// Per cell, the mean of Y, Cb and Cr.
    pub colour: [Plane<u8>; 3],
}

impl Bands {
    pub fn new(frame: &Reduced) -> Self {
        let first = frame.pyramid.level(0).map(f32::from);
        let halved = |plane: &Map| {
            let [half] = cell_means::<2, _, _, _>([plane.view()], |sample| sample);
            Some(half)
        };
        let levels: Vec<_> = std::iter::successors(Some(first), halved).take(BANDS).collect();
        let planes = std::array::from_fn(|band| detail(&levels[band]));
        let energy = std::array::from_fn(|band| {
            let [energy] = per_cell(band, [planes[band].view()], |[stored]| [square(grey_levels(stored))]);
            energy
        });
        let colour = frame.colour.each_ref().map(|plane| shrink(plane.view(), 2));
        Self { planes, energy, corners: corners(&levels[2]), colour }
    }

    /// One band as it is.
    pub fn band(&self, band: usize) -> Map {
        self.planes[band].view().map(f32::from)
    }

    /// One band pulled back along `flow`, which may have any size.
    pub fn warped(&self, band: usize, flow: &Flow) -> Map {
        flow.warp_sharp(self.planes[band].view())
    }
}

/// Per cell, how one band of a candidate compares with A's and C's, once those are laid on it. All are mean squares.
pub(super) struct Match {
    /// The difference to the neighbour that fits better.
    pub nearer: Map,
    /// The difference to the other one.
    pub farther: Map,
    /// The difference between the two neighbours.
    pub apart: Map,
    /// The energy of the neighbour that has less.
    pub weaker: Map,
    /// The energy of the other one.
    pub stronger: Map,
}

impl Match {
    pub fn new(band: usize, b: &Map, [a, c]: &[Map; 2]) -> Self {
        let [from_a, from_c, apart, in_a, in_c] = per_cell(band, [a, b, c].map(Map::view), |samples| {
            let [a, b, c] = samples.map(grey_levels);
            [square(a - b), square(c - b), square(a - c), square(a), square(c)]
        });
        let lower = |x, y| combine([x, y], |[x, y]| x.min(y));
        let higher = |x, y| combine([x, y], |[x, y]| x.max(y));
        Self {
            nearer: lower(&from_a, &from_c),
            farther: higher(&from_a, &from_c),
            weaker: lower(&in_a, &in_c),
            stronger: higher(&in_a, &in_c),
            apart,
        }
    }
}

#[inline(always)]
pub(super) fn grey_levels(stored: f32) -> f32 {
    (stored - ZERO) * (1.0 / STEPS)
}

/// [`cell_means`] for planes of a band's size.
#[inline]
pub(super) fn per_cell<T: Copy + Into<f32>, const IN: usize, const OUT: usize>(
    band: usize,
    planes: [View<T>; IN],
    formula: impl Fn([f32; IN]) -> [f32; OUT],
) -> [Map; OUT] {
    match band {
        0 => cell_means::<8, _, _, _>(planes, formula),
        1 => cell_means::<4, _, _, _>(planes, formula),
        2 => cell_means::<2, _, _, _>(planes, formula),
        _ => cell_means::<1, _, _, _>(planes, formula),
    }
}

/// What a 5×5 binomial blur takes from the plane.
fn detail(plane: &Map) -> Plane<u16> {
    const TAPS: [f32; 5] = [0.0625, 0.25, 0.375, 0.25, 0.0625];
    let soft = convolve(plane.view(), &TAPS, &TAPS);
    combine_views([plane.view(), soft.view()], |[sharp, soft]| {
        ((sharp - soft) * STEPS + (ZERO + ROUNDING)).to_bits() as u16
    })
}

/// The root of the structure tensor's smaller eigenvalue, from the plane of band 2's size.
fn corners(plane: &Map) -> Map {
    const SLOPE: [f32; 3] = [-0.5, 0.0, 0.5];
    let (across, down) = (convolve(plane.view(), &SLOPE, &[1.0]), convolve(plane.view(), &[1.0], &SLOPE));
    let tensor = per_cell(2, [across.view(), down.view()], |[x, y]| [x * x, x * y, y * y]).map(|map| spread(&map, 3));
    combine(tensor.each_ref(), |[xx, xy, yy]| {
        (0.5 * (xx + yy - (square(xx - yy) + 4.0 * square(xy)).sqrt())).max(0.0).sqrt()
    })
}
