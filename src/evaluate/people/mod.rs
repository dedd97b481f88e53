//! Judging metrics against people's rankings.

mod agreement;
mod calibrate;
mod figures;
mod rankings;
mod survey;
mod tau;

pub use agreement::{Agreement, AgreementOptions, CaseAgreement, agreement};
pub use calibrate::{Calibration, FOLDS, Trial};
pub use survey::survey;
pub(super) use tau::mean;
pub use tau::{Spread, tau_b};
