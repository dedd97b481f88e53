//! The motion of one end of a slot, how far it can be trusted, and where it is at a given phase.

use std::ops::Add;

use super::maps::{Landings, Map, blur, combine, fitted, rise};
use crate::vision::flow::Flow;
use crate::vision::{Plane, filter};

/// Two motions are the same within this many pixels plus this share of their length.
const TOLERANCE: f32 = 1.25;
const TOLERATED_SHARE: f32 = 0.15;

/// One of the two frames of a slot.
#[derive(Clone, Copy, Debug)]
pub(super) enum End {
    A,
    C,
}

impl End {
    pub const BOTH: [Self; 2] = [Self::A, Self::C];

    pub fn phase(self) -> f32 {
        f32::from(self as u8)
    }
}

/// The motion from A to C of every pixel of one end.
#[derive(Debug)]
pub(super) struct Track {
    pub end: End,
    pub motion: Flow,
    /// 1 where the other end's motion leads back here, 0 where it does not, as where the pixel is hidden there.
    pub trust: Map,
}

impl Track {
    /// The tracks of A and of C, from the flow of each to the other.
    pub fn pair(forward: Flow, backward: &Flow) -> [Self; 2] {
        let backward = backward.scaled(-1.0);
        let trust = |ours: &Flow, theirs: &Flow, direction| {
            blur(&agreement(ours, &Landings::new(ours, direction), theirs), 1.0)
        };
        let trusts = (trust(&forward, &backward, 1.0), trust(&backward, &forward, -1.0));
        [
            Self { end: End::A, motion: forward, trust: trusts.0 },
            Self { end: End::C, motion: backward, trust: trusts.1 },
        ]
    }

    /// Where this end's pixels are at `phase`.
    pub fn landings(&self, phase: f32) -> Landings {
        Landings::new(&self.motion, phase - self.end.phase())
    }

    /// The motion through each pixel of the inbetween at `phase`.
    ///
    /// Where pixels collide, those that are trusted and in the `foreground` come first.
    pub fn carried(&self, phase: f32, foreground: &Map) -> Flow {
        let Flow { x, y } = &self.motion;
        let weight = combine([&self.trust, foreground], |[trust, foreground]| 0.1 + trust * (1.0 + 3.0 * foreground));
        let landings = self.landings(phase);
        // Averaging the motions of two things that cross would suit neither.
        let claim = landings.push(&weight, |most, weight| if weight > most { weight } else { most });
        let front = landings.fetch(&claim);
        let weight = combine([&weight, &front], |[weight, front]| if weight > 0.6 * front { weight } else { 0.0 });
        let [x, y] = [x, y].map(|motion| combine([motion, &weight], |[motion, weight]| motion * weight));
        means([x, y, weight].map(|map| landings.push(&map, f32::add)))
    }
}

/// From 1 where `theirs`, at the `landings`, is the same motion as `ours`, to 0 where it is clearly another.
pub(super) fn agreement(ours: &Flow, landings: &Landings, theirs: &Flow) -> Map {
    combine([&ours.x, &ours.y, &landings.fetch(&theirs.x), &landings.fetch(&theirs.y)], |[x, y, their_x, their_y]| {
        let tolerance = TOLERANCE + TOLERATED_SHARE * (x.abs() + y.abs());
        rise(((x - their_x).abs() + (y - their_y).abs()) / tolerance, [2.0, 1.0])
    })
}

/// Divides sums of motion by their weights. Pixels that nothing landed on take the mean of an ever wider surround.
fn means([x, y, weight]: [Map; 3]) -> Flow {
    const FAINT: f32 = 1e-3;
    let (width, height) = (weight.width(), weight.height());
    let around = if width * height > 1 {
        let wider = means(
            [&x, &y, &weight].map(|sums| filter::resize(sums.view(), width.div_ceil(2), height.div_ceil(2), 1.0)),
        );
        [wider.x, wider.y].map(|motion| fitted(&motion, &weight))
    } else {
        [(); 2].map(|()| Plane::filled(1, 1, 0.0))
    };
    let mean = |sums, around| {
        combine([sums, around, &weight], |[sum, around, weight]| (sum + around * FAINT) / (weight + FAINT))
    };
    Flow { x: mean(&x, &around[0]), y: mean(&y, &around[1]) }
}
