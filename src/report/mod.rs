//! One result type, written as CSV, JSON or HTML.

mod model;

pub use model::{CandidateReport, InbetweenReport, InputInfo, RunInfo, SlotReport};
