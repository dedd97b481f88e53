//! The first anchor, and the next one after the render was lost.

use super::{BRIDGE, Grip, Tracker};
use crate::align::{Footage, Mark, Marks};
use crate::error::Result;

/// A lost render waits this many slots for the source to catch up, then reads on in case it is the one behind.
const WAIT: u64 = 24;

/// The most pictures that a lost render keeps signatures of.
const REMEMBERED: usize = 512;

/// A run that starts mid-clip looks this many frames either side of where the cadence points.
const MARGIN: i64 = 48;

impl<R: Footage> Tracker<R> {
    /// Finds the first slot's A. `lengths` are the render's and the source's, which bound how far it can have slipped.
    pub fn start(&mut self, a: &Mark, lengths: Option<(u64, u64)>) -> Result<()> {
        let ratio = self.render.ratio;
        let surplus = lengths.map_or(0, |(own, source)| own as i64 - (self.position + ratio * source as f64) as i64);
        self.position += ratio * a.index as f64;
        let expected = self.position.round() as i64;
        let mut tries = vec![(expected, 0)];
        if a.index > 0 && surplus.abs() > MARGIN / 2 {
            tries.push((expected + surplus.min(0), surplus.unsigned_abs() as usize));
        }
        for (from, farther) in tries {
            self.render.window.start_at((from - MARGIN).max(0) as u64)?;
            self.render.window.limit(self.reach() + 4 * ratio as usize, (BRIDGE + 1) * ratio.ceil() as usize + 2);
            self.credit = if a.index > 0 { MARGIN as usize + farther } else { self.spare_reach(expected) };
            let on_time =
                self.expects_anchor(self.position) && self.render.confirms(expected.min(from), a)? && from == expected;
            let near = expected - 2 * ratio as i64..=expected + 2 * ratio as i64;
            let found = match a.index {
                _ if on_time => Some(expected),
                // The probe has placed the start, and the first frame may well be missing.
                0 => self.render.nearest_copy(near, expected, a),
                _ => self.search(a, expected)?,
            };
            if let Some(found) = found {
                self.anchor(a.index, self.position, found);
                break;
            }
        }
        Ok(())
    }

    pub(super) fn regain(&mut self, marks: Marks, lost_for: u64) -> Result<Vec<(i64, f64)>> {
        let to = self.position + self.render.ratio;
        if lost_for >= WAIT && to > 0.0 && self.render.window.pictures().count() < REMEMBERED {
            self.credit = 2 * self.render.ratio.ceil() as usize;
        }
        let expected = to.round() as i64;
        if !self.has_anchored && lost_for < WAIT {
            self.render.window.reach(expected + 1)?;
        }
        // Between its anchors, an uneven ratio has frames that only come close.
        let worth_trying = self.expects_anchor(to) || lost_for > 2 * BRIDGE as u64;
        let found = if worth_trying { self.search(&marks[1], expected)? } else { None };
        match self.unless_recurrence(found, expected, marks)? {
            Some(found) => {
                self.anchor(marks[0].index, to, found);
                Ok(self.vetted(self.position - self.render.ratio, marks, true))
            }
            None => {
                (self.position, self.grip) = (to, Grip::Lost(if to > 0.0 { lost_for + 1 } else { 0 }));
                Ok(Vec::new())
            }
        }
    }

    /// Looks for an anchor anywhere in the window, and beyond it while there is credit.
    fn search(&mut self, mark: &Mark, expected: i64) -> Result<Option<i64>> {
        let credit = if expected >= 0 { &mut self.credit } else { &mut 0 };
        self.render.window.reach(0)?;
        let found = self.render.find(i64::MIN, expected, mark, credit)?;
        if found.is_none() && self.render.retune(i64::MIN..=i64::MAX, mark) {
            return self.render.find(i64::MIN, expected, mark, &mut 0);
        }
        Ok(found)
    }
}
