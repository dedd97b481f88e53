//! One slot, with all that the renders offer for it.

use std::sync::Arc;

use super::frame::{InputFrame, conform};
use crate::align::{Geometry, Offer};
use crate::media::Frame;
use crate::score::{Analysis, Scorer};

/// Two source frames and the renders' frames between them.
#[derive(Clone)]
pub(crate) struct Slot {
    pub index: u64,
    pub a: Arc<InputFrame>,
    pub c: Arc<InputFrame>,
    /// The frame before A and the one after C.
    pub around: [Option<Arc<InputFrame>>; 2],
    /// One per render; None for a render that is unusable.
    pub(super) offers: Vec<Option<(Offer<Arc<InputFrame>>, Geometry)>>,
}

/// A render's frame for one phase, before any correction.
pub(crate) struct Candidate<'a> {
    /// Its index among the render's frames.
    pub render_frame: u64,
    frame: &'a Frame,
    offer: &'a (Offer<Arc<InputFrame>>, Geometry),
    source: &'a Frame,
}

impl Candidate<'_> {
    /// The frame in the source's geometry, format and colours.
    pub fn conformed(&self) -> Frame {
        conform(self.frame, self.source, &self.offer.1, &self.offer.0.tone)
    }

    /// Whether the source has an alpha plane that the render lost.
    pub fn lacks_alpha(&self) -> bool {
        self.source.layout().alpha
            && (!self.frame.layout().alpha || (self.frame.is_opaque() && !self.source.is_opaque()))
    }
}

impl Slot {
    /// For each render, its frame nearest to `phase` if that is within `tolerance`.
    pub fn candidates(&self, phase: f64, tolerance: f64) -> Vec<Option<Candidate<'_>>> {
        let error = |own: f64| (own - phase).abs();
        let nearest = self.offers.iter().map(|offer| {
            let offer = offer.as_ref()?;
            let (frame, render_frame, own) = offer.0.frames.iter().min_by(|x, y| error(x.2).total_cmp(&error(y.2)))?;
            (error(*own) <= tolerance).then_some(Candidate {
                render_frame: *render_frame,
                frame: &frame.frame,
                offer,
                source: &self.a.frame,
            })
        });
        nearest.collect()
    }

    pub fn analyse(&self, scorer: &Scorer) -> Analysis {
        let around = self.around.each_ref().map(|frame| frame.as_ref().map(|frame| frame.key(scorer)));
        scorer.analyse(self.a.key(scorer), self.c.key(scorer), around)
    }
}
