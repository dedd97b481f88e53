//! Which of the frames near a slot's anchors are its inbetweens. Each comes as its index and its phase.

use super::Tracker;
use crate::align::cadence::NEAR_ANCHOR;
use crate::align::mark::lies_between;
use crate::align::{Footage, Mark, Marks};

impl<R: Footage> Tracker<R> {
    /// The frames of a slot that starts at `from`, with their phases.
    pub(super) fn on_cadence(&self, from: f64) -> Vec<(i64, f64)> {
        let ratio = self.render.ratio;
        let indices = (from + 1e-6).floor() as i64 + 1..(from + ratio - 1e-6).ceil() as i64;
        indices.map(|index| (index, (index as f64 - from) / ratio)).collect()
    }

    /// The same, where an anchor is missing: only if all the frames look as if they belong here.
    pub(super) fn vetted(&self, from: f64, marks: Marks, strictly: bool) -> Vec<(i64, f64)> {
        let frames = self.on_cadence(from);
        let belongs = |&(index, phase): &(i64, f64)| {
            let at_an_end = !strictly && !(NEAR_ANCHOR..1.0 - NEAR_ANCHOR).contains(&phase);
            let between = |picture: std::borrow::Cow<_>| lies_between(&picture, &marks[0], &marks[1], strictly);
            at_an_end || self.render.picture(index).is_some_and(between)
        };
        if frames.iter().all(belongs) { frames } else { Vec::new() }
    }

    /// The frames between two anchors that are too far apart, if dropping repeats leaves just enough.
    pub(super) fn without_extras(&self, first: i64, last: i64, a: &Mark, c: &Mark) -> Vec<(i64, f64)> {
        let (ratio, step) = (self.render.ratio, a.own.distance(&c.own));
        let wanted = ratio as i64 - 1;
        if ratio.fract() != 0.0 || last - first <= wanted {
            return Vec::new();
        }
        let first = (first..last - wanted).rfind(|&index| self.render.is_copy(index, a)).unwrap_or(first);
        let mut spare = last - first - 1 - wanted;
        let mut kept = Vec::new();
        for index in first + 1..last {
            let extra = self.render.are_twins(index, index - 1, step) || self.render.are_twins(index, last, step);
            if spare > 0 && extra {
                spare -= 1;
            } else {
                kept.push((index, (kept.len() + 1) as f64 / ratio));
            }
        }
        if spare == 0 { kept } else { Vec::new() }
    }
}
