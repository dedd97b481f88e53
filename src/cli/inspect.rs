use std::ffi::OsString;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Args;
use tweenpick::inspect::{Figure, Inspection};
use tweenpick::{Error, Render, Result};

use super::flags::{Reading, Scoring};
use super::{Context, values};

const USAGE: &str =
    "tweenpick inspect [OPTIONS] SOURCE [RENDER]... --slot N\n       tweenpick inspect [OPTIONS] A C [B]...";

const EXAMPLES: &str = "\
Examples:
  tweenpick inspect clip.mkv rife.mkv gmfss.mkv --slot 120 -o slot-120
  tweenpick inspect a.png c.png rife.png gmfss.png
  tweenpick inspect a.png c.png --only matches -p 0.1";

#[derive(Args)]
#[command(override_usage = USAGE, after_help = EXAMPLES)]
pub struct Arguments {
    /// With --slot, the original video; otherwise the still image before the inbetween
    #[arg(value_name = "SOURCE|A")]
    first: PathBuf,
    /// With --slot, the renders; otherwise the image after the inbetween, then the candidates. Each may be NAME=PATH
    #[arg(value_name = "RENDER|C|B")]
    others: Vec<OsString>,
    /// The slot to draw: the gap after this source frame, from 0
    #[arg(long, value_name = "N")]
    slot: Option<u64>,
    /// Where between A and C the candidates lie
    #[arg(long, default_value_t = 0.5, value_parser = values::number)]
    phase: f32,
    /// Add the built-in inbetweener's frame to the candidates
    #[arg(long)]
    builtin: bool,
    /// The folder for the PNG files
    #[arg(short, long, value_name = "FOLDER", default_value = "inspect", help_heading = "Output")]
    output: PathBuf,
    /// Draw only these, parted by commas
    #[arg(long, value_enum, ignore_case = true, value_delimiter = ',', value_name = "KINDS", help_heading = "Output")]
    only: Vec<Figure>,
    /// Replace pictures that exist; an input is never replaced
    #[arg(short = 'y', long, alias = "force", help_heading = "Output")]
    overwrite: bool,
    #[command(flatten)]
    scoring: Scoring,
    #[command(flatten)]
    reading: Reading,
}

impl Arguments {
    pub fn run(self, context: &Context) -> Result<ExitCode> {
        let inspection = Inspection {
            folder: self.output,
            figures: self.only,
            phase: self.phase,
            builtin: self.builtin,
            metric: self.scoring.metric,
            params: self.scoring.params(),
            overwrite: self.overwrite,
            cancel: context.cancel.clone(),
        };
        let job = self.reading.job(self.first, &self.others, context);
        let written = match (self.slot, &job.renders[..]) {
            (Some(slot), _) => inspection.write_slot(&job, slot, &context.console)?,
            (None, [Render { path: c, .. }, candidates @ ..]) => inspection.write_stills(&job.source, c, candidates)?,
            _ => return Err(Error::Settings("give a video with --slot N, or two still images A and C".to_owned())),
        };
        written.iter().try_for_each(|path| context.console.result(path.display()))?;
        Ok(ExitCode::SUCCESS)
    }
}
