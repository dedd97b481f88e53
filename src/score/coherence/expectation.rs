//! What A and C alone say an inbetween should hold. Every candidate is held against the same one.

use super::bands::{BANDS, Bands, grey_levels, per_cell};
use crate::vision::flow::{Flow, Landings};
use crate::vision::maps::{Map, combine, spread, square};

/// The side, in cells, of the regions over which amounts of detail are compared. No motion error matters at this size.
pub(super) const REGION: usize = 9;

/// A and C, carried to one phase along straight paths.
#[derive(Debug)]
pub(in crate::score) struct Expectation {
    pub phase: f32,
    /// The two finest bands of A and C.
    pub bands: [[Map; 2]; 2],
    /// Per region, the lesser of their energies in the finest band.
    pub fine_energy: Map,
    /// Per region, their mean strength of corners.
    pub corners: Map,
    /// Per region, the greater of their [`crispness`].
    pub crispness: Map,
    /// Per region, by what factor warping them by fractions of a pixel has cut the finest band's energy.
    pub warp_loss: Map,
    /// Per cell, their mean luma.
    pub luma: Map,
}

impl Expectation {
    /// `flows` lead from A to C and back, at band 1's size.
    pub fn new(ends: [&Bands; 2], [forward, backward]: &[Flow; 2], phase: f32) -> Self {
        let back = [Landings::new(forward, -phase), Landings::new(backward, phase - 1.0)];
        let through = |axis: fn(&Flow) -> &Map| {
            let (from_a, from_c) = (back[0].fetch(axis(forward)), back[1].fetch(axis(backward)));
            combine([&from_a, &from_c], |[from_a, from_c]| (1.0 - phase) * from_a - phase * from_c)
        };
        let path = Flow { x: through(|flow| &flow.x), y: through(|flow| &flow.y) };
        let flows = [-phase, 1.0 - phase].map(|time| path.scaled(time));
        let bands = [0, 1].map(|band| [0, 1].map(|end| ends[end].warped(band, &flows[end])));

        let flows = flows.map(|flow| at_every_band(flow).pop().expect("there are bands"));
        // A picture too small to halve has its flow at full size.
        let cells = &ends[0].corners;
        let landings = flows.each_ref().map(|flow| Landings::new(&flow.resized(cells.width(), cells.height()), 1.0));
        let regional = |map: fn(&Bands) -> &Map| [0, 1].map(|end| spread(&landings[end].fetch(map(ends[end])), REGION));
        let [in_a, in_c] = regional(|bands| &bands.energy[0]);
        let fine_energy = combine([&in_a, &in_c], |[a, c]| a.min(c));
        let [warped] =
            per_cell(0, bands[0].each_ref().map(Map::view), |ends| [ends.map(grey_levels).map(square).iter().sum()]);
        let warp_loss = combine([&in_a, &in_c, &spread(&warped, REGION)], |[a, c, warped]| {
            ((a + c + 1.0) / (warped + 1.0)).max(1.0)
        });
        let [wider_a, wider_c] = regional(|bands| &bands.energy[1]);
        let crispness = combine([&in_a, &wider_a, &in_c, &wider_c], |[a, wider_a, c, wider_c]| {
            crispness(a, wider_a).max(crispness(c, wider_c))
        });
        let lumas = [0, 1].map(|end| flows[end].warp_sharp(ends[end].colour[0].view()));
        let luma = combine(lumas.each_ref(), |[a, c]| a + (c - a) * phase);
        let corners = combine(regional(|bands| &bands.corners).each_ref(), |[a, c]| a + (c - a) * phase);
        Self { phase, bands, fine_energy, corners, crispness, warp_loss, luma }
    }
}

/// A flow of band 1's size, followed by the same at the size of each coarser band.
pub(super) fn at_every_band(flow: Flow) -> Vec<Flow> {
    let halved = |flow: &Flow| Some(flow.resized(flow.width().div_ceil(2), flow.height().div_ceil(2)));
    std::iter::successors(Some(flow), halved).take(BANDS - 1).collect()
}

/// The amplitude of the finest band against the next one's, given their energies. Ghosting leaves it as it is.
#[inline(always)]
pub(super) fn crispness(fine: f32, wider: f32) -> f32 {
    ((fine + 1.0) / (wider + 1.0)).sqrt()
}
