//! Builds one video from the best inbetweens of several frame interpolators.
//!
//! A [`Job`] names a source and its renders. Running it aligns them, scores every candidate inbetween without
//! ground truth, and writes the winners and the reports:
//!
//! ```no_run
//! let mut job = tweenpick::Job::new("source.mkv", ["rife.mkv", "gmfss.mkv"]);
//! job.output = Some("best.mkv".into());
//! job.reports.push("best.html".into());
//! let outcome = job.run(&())?;
//! println!("{}", outcome.summary);
//! # Ok::<(), tweenpick::Error>(())
//! ```
//!
//! The modules are the stages, for those who need one alone: [`score`] judges a triplet, [`interpolate`] draws
//! an inbetween, [`media`] reads frames and [`vision`] holds the kernels.
//!
//! Opening a video installs a log callback in FFmpeg for the whole process, since FFmpeg reports some damage
//! in no other way.

pub mod align;
mod error;
pub mod evaluate;
pub mod inspect;
pub mod interpolate;
pub mod media;
pub mod pending;
mod pipeline;
pub mod report;
pub mod score;
pub mod select;
pub mod threads;
pub mod vision;

pub use error::{Error, Result};
pub use pipeline::{
    Alignment, Builtin, Cancel, Job, MAX_FACTOR, MAX_RENDERS, Merge, Outcome, PHASE_TOLERANCE, Position, Progress,
    Rate, Render, Shard,
};
pub use score::Metric;
