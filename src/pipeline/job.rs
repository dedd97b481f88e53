//! What to do.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::{Cancel, MAX_RENDERS, Render};
use crate::error::{Error, Result};
use crate::media::{Container, EncodeOptions, Rational, ReadOptions, is_pipe};
use crate::score::{Metric, fmis};

/// The largest factor that an output may have.
pub const MAX_FACTOR: u32 = 64;

/// The output's frame rate.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Rate {
    /// The highest that all renders serve; double without renders.
    #[default]
    FollowRenders,
    /// This many frames for each of the source's, which keep their timestamps.
    Factor(u32),
    /// A constant number of frames a second.
    Fps(Rational),
}

/// When the built-in inbetweener works.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Builtin {
    /// Where a video is written, a slot moves, and no render has a candidate that does. Without renders, everywhere.
    #[default]
    Standby,
    /// Everywhere, as one more render.
    Always,
    /// Never.
    Never,
}

/// A place in the source.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Position {
    /// Seconds from the start of the file, as a player shows them.
    Seconds(f64),
    /// A frame's index, from 0.
    Frame(u64),
}

/// One of several equal parts of a job, which [`Merge`](super::Merge) joins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shard {
    /// Which part, from 1.
    pub index: u32,
    /// How many parts there are.
    pub count: u32,
}

/// A source, its renders, and what to make of them. Start from [`Job::new`] and set the fields that matter.
#[derive(Clone, Debug)]
pub struct Job {
    /// The original video: a file, a pipe, a folder of images or a printf pattern.
    pub source: PathBuf,
    /// Interpolated versions of it, in any of those forms.
    pub renders: Vec<Render>,
    /// The video to write, or None to score only. `-` is Y4M on standard output.
    pub output: Option<PathBuf>,
    /// Reports to write: `.csv`, `.json` or `.html`.
    pub reports: Vec<PathBuf>,
    /// Replace outputs that exist. An input is never replaced.
    pub overwrite: bool,
    /// How candidates are scored.
    pub metric: Metric,
    /// The options of the FMIS metrics.
    pub fmis: fmis::Params,
    /// The output's frame rate.
    pub rate: Rate,
    /// When the built-in inbetweener works.
    pub builtin: Builtin,
    /// Build each inbetween from the best regions of several candidates.
    pub fuse: bool,
    /// Spread motion evenly over drawings that are held for two or three frames.
    pub smooth_holds: bool,
    /// A report, edited or not, whose picks are used instead of scoring.
    pub picks: Option<PathBuf>,
    /// How to encode the output.
    pub encode: EncodeOptions,
    /// Leave out streams that the output's container cannot hold, instead of refusing.
    pub drop_unsupported: bool,
    /// Where to start.
    pub start: Option<Position>,
    /// Where to stop; the frame there is left out.
    pub end: Option<Position>,
    /// Do only this part.
    pub shard: Option<Shard>,
    /// The frame rate of a source that is an image sequence.
    pub sequence_rate: Rational,
    /// Accept inputs that are flagged as interlaced.
    pub progressive: bool,
    /// How many threads may work at once; by default, one per core.
    pub threads: Option<NonZeroUsize>,
    /// Stops the job.
    pub cancel: Cancel,
    /// Take only the even frames as the source. Each carries the odd one after it.
    pub(crate) even_frames: bool,
}

impl Job {
    /// A job that scores `renders` with the default metric and writes nothing.
    pub fn new(source: impl Into<PathBuf>, renders: impl IntoIterator<Item = impl Into<Render>>) -> Self {
        Self {
            source: source.into(),
            renders: renders.into_iter().map(Into::into).collect(),
            output: None,
            reports: Vec::new(),
            overwrite: false,
            metric: Metric::default(),
            fmis: fmis::Params::default(),
            rate: Rate::default(),
            builtin: Builtin::default(),
            fuse: false,
            smooth_holds: false,
            picks: None,
            encode: EncodeOptions::default(),
            drop_unsupported: false,
            start: None,
            end: None,
            shard: None,
            sequence_rate: ReadOptions::default().sequence_rate,
            progressive: false,
            threads: None,
            cancel: Cancel::default(),
            even_frames: false,
        }
    }

    /// The source, then the renders.
    pub(crate) fn videos(&self) -> impl Iterator<Item = &Path> + Clone {
        [self.source.as_path()].into_iter().chain(self.renders.iter().map(|render| render.path.as_path()))
    }

    /// Refuses settings that no files could satisfy.
    pub(super) fn validate(&self) -> Result<()> {
        let container = self.output.as_deref().map(Container::of).transpose()?;
        let holds_shard = matches!(container, Some(Container::Muxed(format)) if format.padding_header(0).is_some());
        let positive = |value: f32| value > 0.0 && value.is_finite();
        let is_rate = |rate: Rational| rate.1 > 0 && (0.001..=10_000.0).contains(&f64::from(rate));
        let is_part = self.start.is_some() || self.end.is_some() || self.shard.is_some();
        let never_builtin = self.builtin == Builtin::Never;
        let problems = [
            (
                self.renders.len() > MAX_RENDERS,
                format!("{} renders are over the limit of {MAX_RENDERS}", self.renders.len()),
            ),
            (
                self.videos().filter(|path| *path == Path::new("-")).count() > 1,
                "only one input can be standard input".into(),
            ),
            (!positive(self.fmis.k) || !self.fmis.p.is_none_or(positive), "p and k must be above 0".into()),
            (
                matches!(self.rate, Rate::Factor(factor) if !(2..=MAX_FACTOR).contains(&factor)) && !self.even_frames,
                format!("the factor must be from 2 to {MAX_FACTOR}"),
            ),
            (
                matches!(self.rate, Rate::Fps(rate) if !is_rate(rate)) || !is_rate(self.sequence_rate),
                "a frame rate must be from 0.001 to 10000".into(),
            ),
            (self.fuse && self.metric != Metric::Coherence, "--fuse needs the fault maps of --metric coherence".into()),
            (
                self.fuse && self.picks.is_some(),
                "--picks chooses whole frames, so it cannot be used with --fuse".into(),
            ),
            (
                never_builtin && self.renders.is_empty() && !self.even_frames,
                "without renders, the built-in inbetweener is needed".into(),
            ),
            (never_builtin && self.smooth_holds, "--smooth-holds needs the built-in inbetweener".into()),
            (
                self.shard.is_some_and(|shard| !(1..=shard.count).contains(&shard.index)),
                "a shard is I/N, with I from 1 to N".into(),
            ),
            (self.shard.is_some() && !holds_shard, "a shard must be a .mkv, .mp4, .mov or .webm file".into()),
            (
                is_part && is_pipe(&self.source),
                "--start, --end and --shard need a source that is a file, not a pipe".into(),
            ),
        ];
        problems.into_iter().find(|(found, _)| *found).map_or(Ok(()), |(_, problem)| Err(Error::Settings(problem)))
    }

    /// Every setting that changes what is written, in a form to hash.
    pub(super) fn recipe(&self) -> String {
        let Self {
            metric,
            fmis,
            rate,
            builtin,
            fuse,
            smooth_holds,
            encode,
            start,
            end,
            sequence_rate,
            even_frames,
            ..
        } = self;
        let kind = self.output.as_deref().map(|output| output.extension().map(std::ffi::OsStr::to_ascii_lowercase));
        let settings =
            (metric, fmis, rate, builtin, fuse, smooth_holds, encode, start, end, sequence_rate, even_frames, kind);
        format!("{} {settings:?}", env!("CARGO_PKG_VERSION"))
    }
}
