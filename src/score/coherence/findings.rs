//! One candidate's faults, cell by cell, and the three summaries of them: for the score, for people and for fusion.

use super::terms::Terms;
use crate::score::FaultMap;
use crate::vision::filter::blur;
use crate::vision::maps::{Map, combine, combine_views, mean, quantile, square};

/// A blemish weaker than this never counts...
const SLIGHT_BLEMISH: f32 = 0.15;
/// ...and one stronger than this always does.
const PLAIN_BLEMISH: f32 = 0.5;

/// [`RULES`](super::RULES) says what each fault is.
pub(in crate::score) struct Findings {
    pub(super) stray: Map,
    pub(super) misplaced: Map,
    pub(super) tinted: Map,
    pub(super) missing: Map,
    pub(super) faded: Map,
    pub(super) soft: Map,
    pub(super) added: Map,
    pub(super) harsh: Map,
    pub(super) broken: Map,
    pub(super) unexpected: Map,
    pub(super) blemishes: Map,
    pub(super) doubled: f32,
    pub(super) smeared: f32,
    pub(super) mistimed: f32,
    /// Like `tinted`, but blind to brightness.
    pub(super) off_colour: Map,
    /// From 0 to 1, how far steady motion fails to lay A on C.
    pub(super) disputed: Map,
    /// What is visibly unexplained, with faint noise left out.
    pub(super) error: Map,
}

impl Findings {
    pub fn terms(&self) -> Terms {
        // The more of a slot steady motion fails to explain, the likelier it is that a blemish is no fault.
        let tolerated = (SLIGHT_BLEMISH + 1.5 * mean(&self.disputed)).min(PLAIN_BLEMISH);
        Terms {
            stray: mean(&self.stray),
            misplaced: mean(&self.misplaced),
            tinted: mean(&self.tinted),
            missing: mean(&self.missing),
            faded: mean(&self.faded),
            soft: mean(&self.soft),
            added: mean(&self.added),
            harsh: mean(&self.harsh),
            broken: mean(&self.broken),
            unexpected: mean(&self.unexpected),
            doubled: self.doubled,
            smeared: self.smeared,
            mistimed: self.mistimed,
            blemish: (quantile(&self.blemishes, 1.0) - tolerated).max(0.0),
        }
    }

    pub fn fault_map(&self) -> FaultMap {
        let maps = [&self.error, &self.missing, &self.tinted, &self.blemishes].map(Map::view);
        combine_views(maps, |[error, missing, tinted, blemish]| {
            (255.0 * (0.6 * (error + missing + 0.25 * tinted)).max(blemish) + 0.5) as u8
        })
    }

    /// Per cell, a positive figure that compares candidates with each other. Unlike the fault map it counts faint noise.
    pub fn doubt(&self) -> Map {
        let Self { stray, misplaced, unexpected, soft, off_colour, missing, blemishes, .. } = self;
        let local =
            [stray, misplaced, unexpected, soft, off_colour, missing, blemishes].map(|map| blur(map.view(), 1.5));
        combine(local.each_ref(), |[stray, misplaced, unexpected, soft, off_colour, missing, blemish]| {
            let seldom =
                (soft + 0.02).sqrt().sqrt() * (off_colour + 0.1) * (missing + 0.1) * (1.0 + 60.0 * square(blemish));
            (stray + 0.12) * (misplaced + 0.044) * (unexpected + 0.046) * seldom
        })
    }
}
