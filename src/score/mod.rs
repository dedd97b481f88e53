//! What kind a slot is, how hard it is, and how good each candidate is.

pub mod fmis;
mod scorer;
mod verdict;

pub use scorer::{Analysis, FaultMap, Key, MELTED_BELOW, NEEDS_A_LOOK_BELOW, OCCLUDED_BELOW, Prepared, Scored, Scorer};
pub use verdict::{Difficulty, Kind, Metric, Motion, Score};
