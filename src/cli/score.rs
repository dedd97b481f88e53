use std::ffi::OsString;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Args;
use tweenpick::Result;

use super::flags::Picking;
use super::{Context, values};

const EXAMPLES: &str = "\
Examples:
  tweenpick score clip.mkv rife.mkv gmfss.mkv --report scores.csv --report scores.html
  tweenpick score clip.mkv rife.mkv --fail-below 50 || echo 'rife ruined a frame'";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// The original video: a file, a pipe, a folder of images or a pattern such as frame_%04d.png
    source: PathBuf,
    /// Interpolated versions of it, each PATH or NAME=PATH
    #[arg(value_name = "RENDER", required_unless_present = "builtin")]
    renders: Vec<OsString>,
    #[command(flatten)]
    picking: Picking,
    /// Exit with status 3 if any slot's pick scores under N
    #[arg(long, value_name = "N", allow_negative_numbers = true, value_parser = values::number, help_heading = "Scoring")]
    fail_below: Option<f32>,
}

impl Arguments {
    pub fn run(self, context: &Context) -> Result<ExitCode> {
        let console = &context.console;
        let job = self.picking.job(self.source, &self.renders, None, context);
        let outcome = job.run(console)?;
        let summary = format!("{}\n{}", outcome.summary, console.speed(outcome.slots_done));
        // Without a report, the summary is the only result.
        if job.reports.is_empty() { console.result(summary) } else { console.summary(summary, false) }?;
        match outcome.summary.lowest.zip(self.fail_below).filter(|(lowest, limit)| lowest.score < *limit) {
            Some((lowest, limit)) => {
                console.error(&format_args!("slot {} scores {:.1}, under {limit}", lowest.slot, lowest.score));
                Ok(ExitCode::from(3))
            }
            None => Ok(ExitCode::SUCCESS),
        }
    }
}
