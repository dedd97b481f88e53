//! Follows a render's anchors slot by slot. When unsure of a frame's slot, it offers nothing.

use super::brightness::Brightness;
use super::cadence::{NEAR_ANCHOR, expects_anchor};
use super::mark::lies_between;
use super::search::Searcher;

use super::{Calibration, Footage, Geometry, Mark, Marks, Story, Tone, Window};
use crate::error::Result;

/// The next anchor may be this many source frames away: tools replace some, and uneven ratios skip them.
pub(crate) const BRIDGE: usize = 4;

/// How many slots' worth of frames to read past a missing anchor in search of it.
const REACH: f64 = 8.0;

/// A lost render waits this many slots for the source to catch up, then reads on in case it is the one behind.
const WAIT: u64 = 24;

/// The most pictures that a lost render keeps signatures of.
const REMEMBERED: usize = 512;

/// A run that starts mid-clip looks this many frames either side of where the cadence points.
const MARGIN: i64 = 48;

/// A render's frames in one slot.
#[derive(Clone)]
pub(crate) struct Offer<T> {
    /// Each frame with its index in the render and its phase.
    pub frames: Vec<(T, u64, f64)>,
    /// What brings their colours to the source's.
    pub tone: Tone,
}

/// How well the render's position is known.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Grip {
    /// A's copy was seen there.
    Anchored,
    /// An uneven ratio has no copy of A, and the anchors before and after it agree.
    Passing,
    /// A's copy is missing, but the anchors before and after it agree.
    Bridged,
    /// Only the cadence says so, and has for this many slots.
    Lost(u64),
}

/// Aligns one render.
pub(crate) struct Tracker<R: Footage> {
    render: Searcher<R>,
    /// Where the next slot's A lies among the render's frames.
    position: f64,
    grip: Grip,
    /// How many more pictures may be read in search of an anchor.
    credit: usize,
    /// The latest uneven step and how often it has recurred, while the ratio is only a guess.
    doubt: Option<(i64, u32)>,
    has_anchored: bool,
    brightness: Brightness,
    story: Story,
}

impl<R: Footage> Tracker<R> {
    pub fn new(window: Window<R>, calibration: Calibration, source_size: (usize, usize)) -> Self {
        let Calibration { cadence, measured, tone, brightness } = calibration;
        let story = Story {
            ratio: cadence.ratio,
            offset: cadence.origin.round() as i64,
            size: window.footage.size(),
            source_size,
            geometry: window.geometry,
            slips: Vec::new(),
            slip_count: 0,
            slots: 0,
            covered: 0,
            missed: 0,
            gaps: Vec::new(),
            recoloured: 0,
            inbetween_shift: 0.0,
        };
        let render = Searcher { window, tone, ratio: cadence.ratio };
        let doubt = (!measured).then_some((0, 0));
        Self {
            render,
            position: cadence.origin,
            grip: Grip::Lost(0),
            credit: 0,
            doubt,
            has_anchored: false,
            brightness,
            story,
        }
    }

    pub fn story(&self) -> &Story {
        &self.story
    }

    pub fn geometry(&self) -> Geometry {
        self.story.geometry
    }

    pub fn footage(&mut self) -> &mut R {
        &mut self.render.window.footage
    }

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

    /// The frames of the slot from `marks[0]` to `marks[1]`. Slots must come in order.
    pub fn next(&mut self, marks: Marks) -> Result<Offer<R::Frame>> {
        let (a, c) = (&marks[0], &marks[1]);
        let (from, grip) = (self.position, self.grip);
        let is_still = !a.own.differs(&c.own, self.render.window.noise);
        let frames = match grip {
            Grip::Lost(slots) => self.regain(marks, slots)?,
            _ if is_still => self.follow_still(c)?,
            _ => self.follow(marks)?,
        };
        let anchors = [(grip, from, a), (self.grip, self.position, c)];
        let anchors =
            anchors.map(|(grip, position, mark)| (grip == Grip::Anchored).then_some((position.round() as i64, mark)));
        let offer = self.offer(frames, anchors);
        self.story.slots += 1;
        if !offer.frames.is_empty() {
            self.story.covered += 1;
            self.story.recoloured += u64::from(self.render.tone != Tone::SAME);
        } else if !is_still && (self.render.ratio >= 2.0 || matches!(self.grip, Grip::Lost(_))) {
            self.story.miss(a.index);
        }
        if !matches!(self.grip, Grip::Lost(_)) {
            self.render.window.forget_before(self.position.floor() as i64);
        }
        Ok(offer)
    }

    /// Measures colours on the slot's anchors, and picks up the pixels of its frames.
    fn offer(&mut self, frames: Vec<(i64, f64)>, anchors: [Option<(i64, &Mark)>; 2]) -> Offer<R::Frame> {
        let window = &self.render.window;
        let sound = |index| window.get(index).filter(|seen| seen.frame.is_some()).map(|seen| &*seen.signature);
        let [a, c] = anchors.map(|anchor| anchor.and_then(|(index, mark)| Some((sound(index)?, &*mark.own))));
        let pairs: Vec<_> = a.into_iter().chain(c).collect();
        let middle = frames.get(frames.len() / 2).and_then(|&(index, phase)| Some((sound(index)?, phase)));
        if let (Some(a), Some((b, phase)), Some(c)) = (a, middle, c) {
            self.brightness.observe([a.0, b, c.0], phase as f32);
        }
        let tone = Some(pairs).filter(|pairs| !pairs.is_empty()).and_then(|pairs| Tone::fit(&pairs));
        let frames = frames
            .into_iter()
            .filter_map(|(index, phase)| Some((window.frame(index)?.clone(), index as u64, phase)))
            .collect();
        self.render.tone = tone.unwrap_or(self.render.tone);
        let shift = self.brightness.shift();
        if shift[0].abs() > self.story.inbetween_shift.abs() {
            self.story.inbetween_shift = shift[0];
        }
        Offer { frames, tone: self.render.tone.undoing(shift) }
    }

    /// A hold may be shorter in the render than in the source; then we wait at its end. A longer one is
    /// skipped when the motion resumes.
    fn follow_still(&mut self, c: &Mark) -> Result<Vec<(i64, f64)>> {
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

    fn follow(&mut self, marks: Marks) -> Result<Vec<(i64, f64)>> {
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

    fn regain(&mut self, marks: Marks, lost_for: u64) -> Result<Vec<(i64, f64)>> {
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

    fn unless_recurrence(&mut self, found: Option<i64>, expected: i64, marks: Marks) -> Result<Option<i64>> {
        let Some(found) = found else { return Ok(None) };
        Ok((!self.render.is_recurrence(found, expected, &marks[1..])?).then_some(found))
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

    /// Takes the frame `found` as the anchor that the cadence put at `expected`.
    fn anchor(&mut self, slot: u64, expected: f64, found: i64) {
        let slip = found - expected.round() as i64;
        if !std::mem::replace(&mut self.has_anchored, true) {
            self.story.offset += slip;
        } else if slip != 0 {
            self.story.slipped(slot, slip);
        }
        self.position = if self.expects_anchor(expected) { expected + slip as f64 } else { found as f64 };
        self.grip = Grip::Anchored;
    }

    fn lose(&mut self, position: f64) {
        (self.position, self.grip) = (position, Grip::Lost(0));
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

    fn expects_anchor(&self, position: f64) -> bool {
        expects_anchor(position, self.render.ratio)
    }

    fn reach(&self) -> usize {
        (REACH * self.render.ratio) as usize
    }

    /// How many more pictures may be read before the frames at `index` would lose their pixels.
    fn spare_reach(&self, index: i64) -> usize {
        self.reach().saturating_sub(self.render.window.pictures().filter(|seen| seen.index > index).count())
    }

    /// The frames of a slot that starts at `from`, with their phases.
    fn on_cadence(&self, from: f64) -> Vec<(i64, f64)> {
        let ratio = self.render.ratio;
        let indices = (from + 1e-6).floor() as i64 + 1..(from + ratio - 1e-6).ceil() as i64;
        indices.map(|index| (index, (index as f64 - from) / ratio)).collect()
    }

    /// The same, where an anchor is missing: only if all the frames look as if they belong here.
    fn vetted(&self, from: f64, marks: Marks, strictly: bool) -> Vec<(i64, f64)> {
        let frames = self.on_cadence(from);
        let belongs = |&(index, phase): &(i64, f64)| {
            let at_an_end = !strictly && !(NEAR_ANCHOR..1.0 - NEAR_ANCHOR).contains(&phase);
            let between = |picture: std::borrow::Cow<_>| lies_between(&picture, &marks[0], &marks[1], strictly);
            at_an_end || self.render.picture(index).is_some_and(between)
        };
        if frames.iter().all(belongs) { frames } else { Vec::new() }
    }

    /// The frames between two anchors that are too far apart, if dropping repeats leaves just enough.
    fn without_extras(&self, first: i64, last: i64, a: &Mark, c: &Mark) -> Vec<(i64, f64)> {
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
