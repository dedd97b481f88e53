//! Measures each kind of fault of one candidate, cell by cell.
//!
//! Energies are mean squares in grey levels. The constants added to them are the energy under which a cell counts as
//! flat for that purpose.

use super::bands::{BANDS, Bands, Match, per_cell};
use super::expectation::{Expectation, REGION, at_every_band, crispness};
use super::findings::Findings;
use crate::vision::filter::blur;
use crate::vision::flow::Flow;
use crate::vision::maps::{Map, combine, mean, spread, square};

/// Easing: an inbetween may be this share of the slot early or late at no cost.
const EASING: f32 = 0.1;

/// A candidate, with where each of its pixels lies in A and in C.
pub(super) struct Triplet<'a> {
    frames: [&'a Bands; 3],
    own: [Map; BANDS],
    /// To A and to C, at the size of each band from 1 on.
    flows: [Vec<Flow>; 2],
    expected: &'a Expectation,
}

impl<'a> Triplet<'a> {
    /// `flows` lead from B to A and to C, at band 1's size.
    pub fn new(frames: [&'a Bands; 3], flows: [Flow; 2], expected: &'a Expectation) -> Self {
        let own = std::array::from_fn(|band| frames[1].band(band));
        Self { frames, own, flows: flows.map(at_every_band), expected }
    }

    pub fn measure(&self) -> Findings {
        let b = self.frames[1];
        let [fine, medium] = [0, 1].map(|band| Match::new(band, &self.own[band], &self.expected.bands[band]));
        let [fine_energy, medium_energy] = [(0, &fine), (1, &medium)].map(|(band, expected)| {
            combine([&b.energy[band], &expected.weaker, &expected.stronger], |[b, a, c]| b + 0.5 * (a + c))
        });
        let (free, straight) = (self.along(0, self.free(0)), self.along(1, self.straight(1).each_ref()));

        let stray = combine([&free.nearer, &free.farther, &free.apart, &fine_energy], |[near, far, apart, energy]| {
            // The squared difference to the mean of both neighbours.
            ((0.5 * (near + far) - 0.25 * apart).max(0.0) / (energy + 0.1)).sqrt()
        });
        let misplaced = combine([&straight.nearer, &medium.nearer, &medium_energy], |[own, expected, energy]| {
            own.min(expected) / (energy + 0.1)
        });
        let unexpected = combine([&fine.farther, &fine_energy], |[error, energy]| error / (energy + 10.0));
        let missing = combine([&b.energy[1], &medium.weaker], |[has, wanted]| square(shortfall(has, wanted, 10.0)));
        let added = combine([&fine.stronger, &self.expected.warp_loss, &b.energy[0]], |[wanted, loss, has]| {
            square(shortfall(wanted * loss, has, 10.0))
        });
        let harsh = combine(
            [&spread(&b.energy[0], REGION), &spread(&b.energy[1], REGION), &self.expected.crispness],
            |[fine, wider, wanted]| (crispness(fine, wider) / wanted - 1.0).max(0.0),
        );
        let unsteady = combine(
            [&medium.apart, &medium.weaker, &medium.stronger].map(|map| spread(map, 3)).each_ref(),
            |[apart, a, c]| apart / (a + c + 10.0),
        );
        // Where steady motion explains both neighbours, an uneven flow is a tear and earns nothing.
        let disputed = combine([&unsteady], |[unsteady]| (30.0 * unsteady).min(1.0));
        let faded = combine([&b.energy[0], &free.weaker, &free.stronger, &free.apart], |[has, a, c, apart]| {
            // Only a blend fades, and only where the neighbours disagree.
            shortfall(has, a, 0.1) * apart / (a + c + 0.1)
        });
        let soft = combine([&spread(&b.energy[0], REGION), &self.expected.fine_energy], |[has, wanted]| {
            (wanted.sqrt() - has.sqrt()).max(0.0) / (wanted.sqrt() + 0.5)
        });
        let broken = combine([&spread(&b.corners, REGION), &self.expected.corners], |[has, wanted]| {
            (has - wanted).max(0.0) / (has + 0.3)
        });
        let [(doubled, smeared), (doubled_coarse, smeared_coarse)] = [2, 3].map(|band| self.coarse(band, &disputed));
        let (tinted, off_colour) = self.colour();
        let (mistimed, speed) = self.timing();
        let blemishes = blemishes(&b.energy[1], &medium, &medium_energy, &straight, &off_colour, &speed);

        let error = combine(
            [&free.nearer, &free.farther, &straight.nearer, &fine_energy, &medium_energy],
            |[near, far, straight, fine, medium]| (near + 0.5 * far) / (fine + 4.0) + straight / (medium + 4.0),
        );
        // An uneven flow earns no more than steady motion leaves to explain. Beyond that it is wobble.
        let (doubled, smeared) = (doubled + doubled_coarse, (smeared + smeared_coarse).max(-mean(&unsteady)));
        Findings {
            stray,
            misplaced,
            tinted,
            missing,
            faded,
            soft,
            added,
            harsh,
            broken,
            unexpected,
            doubled,
            smeared,
            mistimed,
            blemishes,
            off_colour,
            disputed,
            error,
        }
    }

    /// The flows to A and C as they were found.
    fn free(&self, band: usize) -> [&Flow; 2] {
        self.flows.each_ref().map(|flows| &flows[band.saturating_sub(1)])
    }

    /// The same motion from A to C, made to pass through each pixel in a straight line at the right moment.
    fn straight(&self, band: usize) -> [Flow; 2] {
        let [to_a, to_c] = self.free(band);
        [-self.expected.phase, 1.0 - self.expected.phase].map(|time| {
            let [x, y] = [[&to_a.x, &to_c.x], [&to_a.y, &to_c.y]].map(|axis| combine(axis, |[a, c]| (c - a) * time));
            Flow { x, y }
        })
    }

    fn along(&self, band: usize, [to_a, to_c]: [&Flow; 2]) -> Match {
        let [a, _, c] = self.frames;
        Match::new(band, &self.own[band], &[a.warped(band, to_a), c.warped(band, to_c)])
    }

    /// Two signs of a frame that was mixed rather than moved. It is as far from the one neighbour as from the other,
    /// where a true frame follows one of them. And a smoothed flow explains it as well as the detailed one.
    fn coarse(&self, band: usize, disputed: &Map) -> (f32, f32) {
        let side = (48 >> band) + 1;
        let smooth = self.free(band).map(|flow| Flow { x: spread(&flow.x, side), y: spread(&flow.y, side) });
        let [free, smooth, straight] =
            [self.free(band), smooth.each_ref(), self.straight(band).each_ref()].map(|flows| self.along(band, flows));
        let [free, smooth, near, far] =
            [&free.nearer, &smooth.nearer, &straight.nearer, &straight.farther].map(|map| spread(map, 3));
        (
            mean(&combine([&near, &far], |[near, far]| near / (far + 1.0))),
            mean(&combine([&free, &smooth, disputed], |[free, smooth, disputed]| {
                disputed * 0.5 * (free - smooth) / (free + smooth + 20.0)
            })),
        )
    }

    /// How far each cell's mean colour lies outside its neighbours', from 0 to 1: with its brightness, and without.
    fn colour(&self) -> (Map, Map) {
        let ([a, b, c], [to_a, to_c]) = (self.frames, self.free(BANDS - 1));
        let [luma, blue, red] = [0, 1, 2].map(|plane| {
            let (a, c) = (to_a.warp_sharp(a.colour[plane].view()), to_c.warp_sharp(c.colour[plane].view()));
            let b = b.colour[plane].view().map(f32::from);
            combine([&a, &b, &c], |[a, b, c]| square(b - b.max(a.min(c)).min(a.max(c))))
        });
        let saturate = |error: f32, half: f32| error / (error + half);
        (
            combine([&luma, &blue, &red], |[luma, blue, red]| saturate(luma + 4.0 * (blue + red), 50.0)),
            combine([&blue, &red], |[blue, red]| saturate(blue + red, 100.0)),
        )
    }

    /// By what share of the slot the moving detail is early or late beyond easing, and each cell's squared speed.
    fn timing(&self) -> (f32, Map) {
        let ([to_a, to_c], phase) = (self.free(2), self.expected.phase);
        let [lead, speed] = per_cell(2, [&to_a.x, &to_a.y, &to_c.x, &to_c.y].map(Map::view), |motions| {
            let [ax, ay, cx, cy] = motions.map(|motion| 4.0 * motion);
            let (x, y) = (cx - ax, cy - ay);
            [(ax + x * phase) * x + (ay + y * phase) * y, square(x) + square(y)]
        });
        let moving = combine([&self.frames[1].energy[1], &speed], |[detail, speed]| {
            detail / (detail + 4.0) * speed / (speed + 4.0)
        });
        let off = combine([&moving, &lead, &speed], |[moving, lead, speed]| {
            moving * (lead.abs() / (speed + 1.0) - EASING).clamp(0.0, 0.5)
        });
        (mean(&off) / (mean(&moving) + 0.001), speed)
    }
}

/// By what share an amplitude falls short of the one wanted, given both as energies.
#[inline(always)]
fn shortfall(energy: f32, wanted: f32, flat: f32) -> f32 {
    (1.0 - ((energy + flat) / (wanted + flat)).sqrt()).max(0.0)
}

/// From 0 to 1, how plainly each place is wrong although A and C agree on it. A mean would hide a small fault.
fn blemishes(own: &Map, expected: &Match, energy: &Map, straight: &Match, off_colour: &Map, speed: &Map) -> Map {
    let near = [own, &expected.weaker, &expected.stronger, &expected.apart];
    let [own, weaker, stronger, apart] = near.map(|map| spread(map, 3));
    let amount = combine([&own, &weaker, &stronger], |[own, weaker, stronger]| {
        shortfall(own, weaker, 10.0).max(shortfall(stronger, own, 10.0))
    });
    // Only what stands still has a known place: what moves may ease.
    let content = combine([&expected.nearer, &straight.nearer, energy, off_colour, &spread(speed, 3)], |values| {
        let [error, straight, energy, off_colour, speed] = values;
        (1.5 * error.min(straight) / (energy + 20.0)).min(1.0).max(off_colour) / (1.0 + 0.5 * speed)
    });
    let worse = blur(combine([&amount, &content], |[amount, content]| amount.max(content)).view(), 0.7);
    combine([&worse, &apart, &weaker, &stronger], |[worse, apart, a, c]| {
        worse * (1.0 - 2.0 * apart / (a + c + 10.0)).max(0.0)
    })
}
