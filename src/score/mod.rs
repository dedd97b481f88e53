//! What kind a slot is, how hard it is, and how good each candidate is.

mod change;
pub mod coherence;
mod cut;
pub mod fmis;
mod motion;
pub(crate) mod reduced;
mod scorer;
mod verdict;

pub use coherence::{MELTED_BELOW, NEEDS_A_LOOK_BELOW};
pub use motion::OCCLUDED_BELOW;
pub use scorer::{Analysis, FaultMap, Key, Prepared, Scored, Scorer};
pub use verdict::{Difficulty, Kind, Metric, Motion, Score};
