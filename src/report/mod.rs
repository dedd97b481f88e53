//! One result type, written as CSV, JSON or HTML, and read back as picks.

mod colours;
mod csv;
mod gallery;
pub(crate) mod json;
mod model;
pub(crate) mod page;
mod picks;
mod summary;
pub(crate) mod table;
mod writer;

pub use colours::Colours;
pub(crate) use gallery::reduce_to;
pub use gallery::{CandidateFrame, Gallery, SlotFrames, SlotPictures};
pub use model::{CandidateReport, InbetweenReport, InputInfo, RunInfo, SlotReport};
pub(crate) use model::{difficulty_name, kind_name};
pub use picks::{Pick, Picks};
pub(crate) use summary::display::{printable, some, write_table};
pub use summary::{Best, Group, Lowest, RenderStats, Shot, Stats, Summary};
pub(crate) use writer::Format;
pub use writer::{Reports, check_extension, wants_pictures};

/// The version of the CSV and JSON formats. Adding a column or a key does not change it.
pub const VERSION: u64 = 1;

/// The nearest number with at most `places` decimals, and never −0.
pub(crate) fn round(value: f64, places: i32) -> f64 {
    let scale = 10_f64.powi(places);
    (value * scale).round() / scale + 0.0
}
