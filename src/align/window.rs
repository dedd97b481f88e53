//! The frames of one input that alignment can currently see.

use std::collections::VecDeque;
use std::sync::Arc;

use super::signature::LEAST_NOISE;
use super::{Geometry, Signature};
use crate::error::Result;
use crate::vision::Area;

/// A frame on its way into a [`Window`].
pub(crate) struct Arrival<T> {
    pub frame: T,
    pub index: u64,
    pub damaged: bool,
    /// Made beforehand, where the geometry was already settled.
    pub signature: Option<Signature>,
}

/// An input, as alignment needs it.
pub(crate) trait Footage {
    type Frame: Clone;

    /// The frames' width and height.
    fn size(&self) -> (usize, usize);
    /// Indices are consecutive.
    fn next(&mut self) -> Result<Option<Arrival<Self::Frame>>>;
    /// False for a pipe.
    fn can_restart(&self) -> bool;
    /// Goes on from `index`. A pipe that has passed it goes on from where it is.
    fn restart(&mut self, index: u64) -> Result<()>;
    /// The signature of `frame`, in the source's planes and grid.
    fn sign(&self, frame: &Self::Frame, geometry: &Geometry) -> Signature;
    /// The smallest rectangle that holds all of `frame` that is not black.
    fn lit_area(&self, frame: &Self::Frame) -> Option<Area>;
    /// Says that every signature from now on will have this geometry.
    fn settle(&mut self, geometry: Geometry);
}

/// A frame that has been read.
pub(super) struct Seen<T> {
    pub index: i64,
    pub signature: Arc<Signature>,
    /// None if it is damaged, or was let go to save memory.
    pub frame: Option<T>,
    /// Whether it shows the same picture as the frames just before it.
    pub repeat: bool,
}

/// Frames that are shown before a damaged one may have been predicted from it.
const SPOILED_BEFORE_DAMAGE: usize = 4;

/// Consecutive frames of an input. Signatures are small and stay; pixels are kept within limits.
pub(crate) struct Window<F: Footage> {
    pub footage: F,
    seen: VecDeque<Seen<F::Frame>>,
    pub(super) geometry: Geometry,
    pub(super) noise: i16,
    /// How many frames may keep their pixels, in all and within a run of repeats.
    limits: (usize, usize),
    /// The indices that still have pixels, oldest first.
    held: VecDeque<i64>,
    /// The first frame of the latest run of repeats.
    run: Option<(i64, Arc<Signature>)>,
    /// Whether any pixels were let go.
    thinned: bool,
    ended: bool,
}

impl<F: Footage> Window<F> {
    pub fn new(footage: F) -> Self {
        Self {
            geometry: Geometry::whole(footage.size()),
            footage,
            seen: VecDeque::new(),
            noise: LEAST_NOISE,
            limits: (usize::MAX, usize::MAX),
            held: VecDeque::new(),
            run: None,
            thinned: false,
            ended: false,
        }
    }

    pub(super) fn limit(&mut self, in_all: usize, in_a_run: usize) {
        // What has been read already is paid for.
        self.limits = (in_all.max(self.held.len() + 1), in_a_run);
    }

    /// Reads one more frame. False at the end.
    pub fn pull(&mut self) -> Result<bool> {
        let Some(arrival) = (if self.ended { None } else { self.footage.next()? }) else {
            self.ended = true;
            return Ok(false);
        };
        let index = arrival.index as i64;
        let signature =
            Arc::new(arrival.signature.unwrap_or_else(|| self.footage.sign(&arrival.frame, &self.geometry)));
        let repeat = self.run.as_ref().is_some_and(|(_, head)| !head.differs(&signature, self.noise));
        if !repeat {
            self.run = Some((index, Arc::clone(&signature)));
        }
        if arrival.damaged {
            self.seen.iter_mut().rev().take(SPOILED_BEFORE_DAMAGE).for_each(|seen| seen.frame = None);
        }
        self.seen.push_back(Seen { index, signature, frame: Some(arrival.frame).filter(|_| !arrival.damaged), repeat });
        self.held.push_back(index);
        self.thin(index);
        Ok(true)
    }

    fn thin(&mut self, newest: i64) {
        let (start, head) = self.run.clone().expect("a frame has been read");
        let stale = newest.saturating_sub_unsigned(self.limits.1 as u64);
        if stale > start
            && let Some(seen) = self.let_go(stale)
        {
            // A long still then costs a few bytes a frame.
            seen.signature = head;
        }
        while self.held.len() > self.limits.0 {
            self.let_go(self.held[0]);
        }
    }

    fn let_go(&mut self, index: i64) -> Option<&mut Seen<F::Frame>> {
        self.held.retain(|&held| held != index);
        let place = usize::try_from(index - self.span().start).ok()?;
        let seen = self.seen.get_mut(place)?;
        self.thinned |= seen.frame.take().is_some();
        Some(seen)
    }

    /// Reads as far as `index`, if the input is that long.
    pub fn reach(&mut self, index: i64) -> Result<()> {
        while self.seen.back().is_none_or(|newest| newest.index < index) && self.pull()? {}
        Ok(())
    }

    pub(super) fn get(&self, index: i64) -> Option<&Seen<F::Frame>> {
        self.seen.get(usize::try_from(index - self.span().start).ok()?)
    }

    /// The frame at `index`, if it is still here.
    pub fn frame(&self, index: i64) -> Option<&F::Frame> {
        self.get(index)?.frame.as_ref()
    }

    /// The indices that are here.
    pub(super) fn span(&self) -> std::ops::Range<i64> {
        self.seen.front().map_or(0..0, |oldest| oldest.index..oldest.index + self.seen.len() as i64)
    }

    /// The first frame of each run of repeats.
    pub(super) fn pictures(&self) -> impl Iterator<Item = &Seen<F::Frame>> {
        self.seen.iter().filter(|seen| !seen.repeat || seen.index == self.span().start)
    }

    pub(super) fn has_ended(&self) -> bool {
        self.ended
    }

    /// Drops the frames before `index`, but never the newest.
    pub fn forget_before(&mut self, index: i64) {
        while self.seen.len() > 1 && self.seen[0].index < index {
            self.seen.pop_front();
        }
        let start = self.span().start;
        self.held.retain(|&held| held >= start);
    }

    /// Signs the frames anew. One without pixels gets the signature of the frame before it.
    pub(super) fn set_geometry(&mut self, geometry: Geometry) {
        if std::mem::replace(&mut self.geometry, geometry) == geometry {
            return;
        }
        let mut latest = None;
        for seen in &mut self.seen {
            latest = seen.frame.as_ref().map(|frame| Arc::new(self.footage.sign(frame, &geometry))).or(latest);
            seen.signature = latest.clone().unwrap_or_else(|| Arc::clone(&seen.signature));
        }
        self.run = self.run.take().and_then(|(start, _)| Some((start, latest?)));
    }

    /// Lifts the limits, and makes sure that the frames from `index` on have their pixels, where the input allows.
    pub fn start_at(&mut self, index: u64) -> Result<()> {
        self.footage.settle(self.geometry);
        self.limit(usize::MAX, usize::MAX);
        let span = self.span();
        let passed = self.thinned || (index as i64) < span.start;
        if index as i64 > span.end || (passed && self.footage.can_restart()) {
            self.footage.restart(index)?;
            self.seen.clear();
            self.held.clear();
            (self.run, self.thinned, self.ended) = (None, false, false);
        }
        self.forget_before(index as i64);
        Ok(())
    }
}
