//! Runs a job: decode → align → score → select → encode, as bounded, ordered stages.

mod holds;
mod input;
mod job;
mod judge;
mod names;
mod output;
mod progress;
mod run;
mod span;
mod stages;
mod timeline;

pub use input::{Alignment, MAX_RENDERS};
pub(crate) use input::{Inputs, Slot};
pub use job::{Builtin, Job, MAX_FACTOR, Position, Rate, Shard};
pub use names::Render;
pub(crate) use names::{check_not_inputs, unique_names};
pub use output::Merge;
pub use progress::{Cancel, Progress};
pub use run::Outcome;
pub(crate) use stages::Threads;
pub use timeline::PHASE_TOLERANCE;
