//! Follows a render's anchors slot by slot. When unsure of a frame's slot, it offers nothing.

mod follow;
mod inbetweens;
mod regain;

use super::brightness::Brightness;
use super::cadence::expects_anchor;
use super::search::Searcher;

use super::{Calibration, Footage, Geometry, Mark, Marks, Story, Tone, Window};
use crate::error::Result;

/// The next anchor may be this many source frames away: tools replace some, and uneven ratios skip them.
pub(crate) const BRIDGE: usize = 4;

/// How many slots' worth of frames to read past a missing anchor in search of it.
const REACH: f64 = 8.0;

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

    fn unless_recurrence(&mut self, found: Option<i64>, expected: i64, marks: Marks) -> Result<Option<i64>> {
        let Some(found) = found else { return Ok(None) };
        Ok((!self.render.is_recurrence(found, expected, &marks[1..])?).then_some(found))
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
}
