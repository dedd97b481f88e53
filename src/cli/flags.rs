//! Flags that several commands share.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::Args;
use tweenpick::evaluate::Destinations;
use tweenpick::media::Rational;
use tweenpick::score::fmis::Params;
use tweenpick::{Builtin, Job, Metric, Position, Rate, Render, Shard};

use super::{Context, values};

/// How inputs are read.
#[derive(Args)]
#[command(next_help_heading = "Input")]
pub struct Reading {
    /// The frame rate of a source that is an image sequence
    #[arg(long, value_name = "RATE", default_value = "24", value_parser = values::frame_rate)]
    source_fps: Rational,
    /// Accept inputs that are wrongly flagged as interlaced
    #[arg(long)]
    progressive: bool,
}

impl Reading {
    /// A job on these inputs. Each of `renders` is `PATH` or `NAME=PATH`.
    pub fn job(&self, source: PathBuf, renders: &[OsString], context: &Context) -> Job {
        let mut job = Job::new(source, renders.iter().map(|argument| Render::parse(argument)));
        (job.sequence_rate, job.progressive) = (self.source_fps, self.progressive);
        (job.threads, job.cancel) = (context.threads, context.cancel.clone());
        job
    }
}

/// Which part of the source to work on.
#[derive(Args)]
#[command(next_help_heading = "Input")]
pub struct Part {
    /// Start here: seconds (90.5), a time (1:30.5) or a source frame (2160f)
    #[arg(long, value_name = "WHEN", value_parser = values::position)]
    start: Option<Position>,
    /// Stop here
    #[arg(long, value_name = "WHEN", value_parser = values::position)]
    end: Option<Position>,
}

impl Part {
    pub fn apply(&self, job: &mut Job, shard: Option<Shard>) {
        (job.start, job.end, job.shard) = (self.start, self.end, shard);
    }
}

/// How candidates are scored.
#[derive(Args)]
#[command(next_help_heading = "Scoring")]
pub struct Scoring {
    /// How candidates are scored
    #[arg(long, value_enum, ignore_case = true, default_value_t)]
    pub metric: Metric,
    #[command(flatten)]
    constants: FmisConstants,
}

/// The FMIS family's p and k.
#[derive(Args)]
#[command(next_help_heading = "Scoring")]
pub struct FmisConstants {
    /// The longest match that da-fmis and bda-fmis keep, in diagonals [default: 0.27 and 0.25]
    #[arg(short, long = "fmis-p", visible_alias = "p", value_name = "P", value_parser = values::positive)]
    p: Option<f32>,
    /// The divisor of the sharpness bonus in ba-fmis and bda-fmis
    #[arg(short, long = "fmis-k", visible_alias = "k", value_name = "K", default_value_t = Params::default().k, value_parser = values::positive)]
    k: f32,
}

impl Scoring {
    pub fn params(&self) -> Params {
        self.constants.params()
    }
}

impl FmisConstants {
    pub fn params(&self) -> Params {
        Params { p: self.p, k: self.k }
    }
}

/// Which reports to write.
#[derive(Args)]
#[command(next_help_heading = "Output")]
pub struct Reporting {
    /// Write a report: .csv, .json or .html (repeatable)
    #[arg(short, long = "report", value_name = "FILE")]
    pub reports: Vec<PathBuf>,
    /// Replace outputs that exist; an input is never replaced
    #[arg(short = 'y', long, alias = "force")]
    pub overwrite: bool,
}

impl Reporting {
    pub fn destinations(self) -> Destinations {
        Destinations { paths: self.reports, overwrite: self.overwrite }
    }
}

/// All that `score` and `assemble` share.
#[derive(Args)]
pub struct Picking {
    #[command(flatten)]
    reporting: Reporting,
    /// Make this many frames of each source frame [default: as the renders do, or 2]
    #[arg(long, value_name = "N", help_heading = "Output")]
    factor: Option<u32>,
    /// Make a constant frame rate, such as 60 or 59.94
    #[arg(long, value_name = "RATE", conflicts_with = "factor", value_parser = values::frame_rate, help_heading = "Output")]
    fps: Option<Rational>,
    /// Spread motion evenly over drawings that are held on twos and threes
    #[arg(long, help_heading = "Output")]
    smooth_holds: bool,
    #[command(flatten)]
    scoring: Scoring,
    /// Let the built-in inbetweener compete with the renders in every slot
    #[arg(long, help_heading = "Scoring")]
    builtin: bool,
    /// Never draw an inbetween: where no render has one, repeat the source frame
    #[arg(long, conflicts_with = "builtin", help_heading = "Scoring")]
    no_builtin: bool,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    part: Part,
}

impl Picking {
    pub fn job(self, source: PathBuf, renders: &[OsString], shard: Option<Shard>, context: &Context) -> Job {
        let mut job = self.reading.job(source, renders, context);
        self.part.apply(&mut job, shard);
        (job.reports, job.overwrite) = (self.reporting.reports, self.reporting.overwrite);
        (job.metric, job.fmis) = (self.scoring.metric, self.scoring.params());
        job.rate = self.factor.map(Rate::Factor).or(self.fps.map(Rate::Fps)).unwrap_or_default();
        job.smooth_holds = self.smooth_holds;
        job.builtin = match (self.builtin, self.no_builtin) {
            (true, _) => Builtin::Always,
            (_, true) => Builtin::Never,
            _ => Builtin::Standby,
        };
        job
    }
}
