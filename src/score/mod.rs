//! What kind a slot is, how hard it is, and how good each candidate is.

mod change;
mod cut;
pub mod fmis;
pub(crate) mod maps;
mod motion;
mod reduced;
mod scorer;
mod verdict;

pub use motion::OCCLUDED_BELOW;
pub use scorer::{Analysis, FaultMap, Key, MELTED_BELOW, NEEDS_A_LOOK_BELOW, Prepared, Scored, Scorer};
pub use verdict::{Difficulty, Kind, Metric, Motion, Score};
