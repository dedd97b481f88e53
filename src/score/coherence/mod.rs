//! The default metric: how well a candidate agrees with both of its neighbours along the motion.
//!
//! Pictures are split into bands of detail. A candidate's bands are held against A's and C's, laid on it once by its
//! own flow to each and once by the flow between the two, which no candidate can influence.

mod bands;
mod expectation;
mod findings;
mod measure;
mod terms;

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

pub(super) use bands::Bands;
pub(crate) use terms::penalty;
pub use terms::{RULES, Rule, Terms};

use super::reduced::Reduced;
use crate::vision::Pyramid;
use crate::vision::flow::{Flow, Preset, Search};
use crate::vision::maps::{combine, quantile};
use expectation::Expectation;
use findings::Findings;
use measure::Triplet;

/// A slot whose best coherence is under this deserves a look.
pub const NEEDS_A_LOOK_BELOW: f32 = 50.0;

/// An inbetween whose coherence is under this looks worse than repeating A.
pub const MELTED_BELOW: f32 = 12.0;

/// Every candidate of a slot is held against the flow between A and C, so that one gets more effort.
const SLOT_SEARCH: Search = Search { preset: Preset::Thorough, level: 1 };
pub(crate) const CANDIDATE_SEARCH: Search = Search { preset: Preset::Balanced, level: 1 };

/// What the candidates of one slot share. All of it is made when first needed.
#[derive(Debug, Default)]
pub(super) struct Slot {
    flows: OnceLock<[Flow; 2]>,
    /// For the latest phase only, so that memory does not grow with the factor.
    expected: Mutex<Option<Arc<Expectation>>>,
}

impl Slot {
    pub fn measure(&self, [a, b, c]: [&Reduced; 3], phase: f32) -> Findings {
        let expected = self.expectation(a, c, phase);
        let levelled = levelled(b, &expected);
        let flows = [a, c].map(|end| CANDIDATE_SEARCH.between(levelled.as_ref().unwrap_or(&b.pyramid), &end.pyramid));
        Triplet::new([a, b, c].map(Reduced::bands), flows, &expected).measure()
    }

    fn expectation(&self, a: &Reduced, c: &Reduced, phase: f32) -> Arc<Expectation> {
        let mut latest = self.expected.lock().unwrap_or_else(PoisonError::into_inner);
        latest.take_if(|expected| expected.phase != phase);
        Arc::clone(latest.get_or_insert_with(|| {
            let flows = || [(a, c), (c, a)].map(|(from, to)| SLOT_SEARCH.between(&from.pyramid, &to.pyramid));
            Arc::new(Expectation::new([a, c].map(Reduced::bands), self.flows.get_or_init(flows), phase))
        }))
    }
}

/// The candidate's pyramid at the brightness expected, if it has another: that would change its flow as well.
fn levelled(b: &Reduced, expected: &Expectation) -> Option<Pyramid> {
    let own = b.bands().colour[0].view().map(f32::from);
    let offset = quantile(&combine([&expected.luma, &own], |[expected, own]| expected - own), 0.5).round() as i8;
    (offset != 0).then(|| Pyramid::new(b.pyramid.level(0).map(|luma| luma.saturating_add_signed(offset)).view(), 0))
}
