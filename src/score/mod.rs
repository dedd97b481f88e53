//! What kind a slot is, how hard it is, and how good each candidate is.

pub mod fmis;
mod verdict;

pub use verdict::{Difficulty, Kind, Metric, Motion, Score};
