//! Judging interpolators against the truth, and metrics against people.

mod cases;
mod figure;
mod measure;
mod outputs;
mod panel;
mod people;
mod rank;
mod split;
mod truth;

pub use cases::Cases;
pub use measure::{Lines, Measure, Measures, PSNR_OF_EQUALS, psnr, ssim};
pub use outputs::Destinations;
pub use people::{
    Agreement, AgreementOptions, Calibration, CaseAgreement, FOLDS, Spread, Trial, agreement, survey, tau_b,
};
pub use rank::{Ranked, Ranking, Standings, rank};
pub use split::split;
pub use truth::{Group, Grouping, Picking, RenderMeans, TruthOptions, TruthSummary, judge_triplets, judge_video};
