//! The next anchor, when the last one is known.

use super::{BRIDGE, Grip, Tracker};
use crate::align::{Footage, Mark, Marks};
use crate::error::Result;

impl<R: Footage> Tracker<R> {
    /// A hold may be shorter in the render than in the source; then we wait at its end. A longer one is
    /// skipped when the motion resumes.
    pub(super) fn follow_still(&mut self, c: &Mark) -> Result<Vec<(i64, f64)>> {
        let (from, to) = (self.position, self.position + self.render.ratio);
        let (first, last) = (from.round() as i64, (to + 1e-6).floor() as i64);
        let confirmed = self.render.confirms(last, c)?;
        let render = &self.render;
        // A change that the source has yet to make could be tiny, so allow little more than A's copy differs by.
        let worst = |index| render.picture(index).map(|picture| picture.largest_difference(&c.own));
        let allowed = (4 * render.window.noise).max(2 * worst(first).unwrap_or(0));
        let shows_hold = |index| worst(index).is_some_and(|worst| worst <= allowed);
        if confirmed && shows_hold(last) {
            (self.position, self.grip) = (to, if self.expects_anchor(to) { Grip::Anchored } else { Grip::Passing });
            return Ok(self.on_cadence(from));
        }
        match (first..last).rfind(|&index| render.is_copy(index, c) && shows_hold(index)) {
            Some(end) if !render.window.has_ended() || last < render.window.span().end => {
                self.anchor(c.index - 1, to, end)
            }
            _ => {
                self.credit = self.spare_reach(last);
                self.lose(to);
            }
        }
        Ok(Vec::new())
    }

    pub(super) fn follow(&mut self, marks: Marks) -> Result<Vec<(i64, f64)>> {
        let (a, c) = (&marks[0], &marks[1]);
        let (from, to, was_anchored) = (self.position, self.position + self.render.ratio, self.grip == Grip::Anchored);
        let (first, expected) = (from.round() as i64, to.round() as i64);
        let was_sure = was_anchored || self.grip == Grip::Passing;
        let mut found = None;
        if self.expects_anchor(to) {
            let near = first + 1..=2 * expected - first - 1;
            let mut confirmed = self.render.confirms(expected, c)?;
            if !confirmed {
                self.render.window.reach(*near.end())?;
                found = self.render.nearest_copy(near.clone(), expected, c);
                confirmed = found.is_none() && self.render.retune(near, c) && self.render.confirms(expected, c)?;
            }
            if confirmed {
                (self.position, self.grip) = (to, Grip::Anchored);
                self.doubt = self.doubt.map(|_| (0, 0));
                return Ok(if was_sure { self.on_cadence(from) } else { self.vetted(from, marks, false) });
            }
        }
        if found.is_none()
            && let Some(grip) = self.bridge(marks)?
        {
            (self.position, self.grip) = (to, grip);
            return Ok(if was_sure && grip == Grip::Passing {
                self.on_cadence(from)
            } else {
                self.vetted(from, marks, false)
            });
        }
        self.credit = self.spare_reach(expected);
        if found.is_none() && self.expects_anchor(to) {
            found = self.render.find(first + 1, expected, c, &mut self.credit)?;
        }
        let Some(found) = self.unless_recurrence(found, expected, marks)? else {
            self.lose(to);
            return Ok(if was_anchored { self.vetted(from, marks, true) } else { Vec::new() });
        };
        self.anchor(a.index, to, found);
        self.reconsider_ratio(found - first);
        Ok(if was_anchored {
            self.without_extras(first, found, a, c)
        } else {
            self.vetted(self.position - self.render.ratio, marks, true)
        })
    }

    /// The grip on C, if a later anchor is where the cadence expects it and the frames in place of any missing
    /// ones could stand for them.
    fn bridge(&mut self, marks: Marks) -> Result<Option<Grip>> {
        let mut grip = Grip::Passing;
        for (ahead, mark) in marks.iter().enumerate().skip(1).take(BRIDGE) {
            let position = self.position + ahead as f64 * self.render.ratio;
            let index = position.round() as i64;
            if !self.expects_anchor(position) {
                continue;
            }
            if ahead > 1 && self.render.confirms(index, mark)? {
                return Ok(Some(grip));
            }
            grip = Grip::Bridged;
            let (render, noise) = (&self.render, self.render.window.noise);
            let step = mark.own.distance(&marks[ahead - 1].own);
            let is_another =
                marks.iter().any(|other| other.own.differs(&mark.own, 4 * noise) && render.is_copy(index, other));
            let is_elsewhere =
                render.nearest_copy(self.position as i64 + 1..=i64::MAX, index, mark).is_some_and(|copy| copy < index);
            if render.window.get(index).is_none()
                || is_another
                || is_elsewhere
                || render.are_twins(index, index - 1, step)
            {
                return Ok(None);
            }
        }
        Ok(None)
    }

    /// A guessed ratio gives way to a step that keeps recurring.
    fn reconsider_ratio(&mut self, step: i64) {
        let Some((last, count)) = self.doubt else { return };
        let count = if step == last { count + 1 } else { 1 };
        self.doubt = Some((step, count));
        if count == 3 && (2..=16).contains(&step) {
            (self.render.ratio, self.story.ratio, self.doubt) = (step as f64, step as f64, None);
            self.render.window.limit(self.reach() + 4 * step as usize, (BRIDGE + 1) * step as usize + 2);
        }
    }
}
