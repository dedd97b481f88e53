//! Judging interpolators, and the picks among them, against the true frames.

mod annotation;
mod figures;
mod judged;
mod ledger;
mod tally;
mod timeline;
mod triplets;
mod video;

pub use tally::{Group, Grouping, Picking, RenderMeans, TruthSummary};
pub use triplets::judge_triplets;
pub use video::judge_video;

use super::{Destinations, Measure};
use crate::score::Metric;
use crate::score::fmis::Params;

/// What to measure against the truth.
#[derive(Clone, Debug)]
pub struct TruthOptions {
    /// The distances to take, each once.
    pub measures: Vec<Measure>,
    /// The metrics whose picks to judge, each once.
    pub metrics: Vec<Metric>,
    /// For the FMIS family.
    pub params: Params,
    /// The reports to write.
    pub reports: Destinations,
}

impl Default for TruthOptions {
    fn default() -> Self {
        Self {
            measures: Measure::ALL.into(),
            metrics: Metric::ALL.into(),
            params: Params::default(),
            reports: Destinations::default(),
        }
    }
}
