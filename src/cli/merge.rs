use std::path::PathBuf;
use std::process::ExitCode;

use clap::Args;
use tweenpick::{Merge, Result};

use super::Context;
use super::flags::Reporting;

const EXAMPLES: &str = "\
Example:
  tweenpick assemble film.mkv rife.mkv gmfss.mkv --shard 1/2 -o part1.mkv
  tweenpick assemble film.mkv rife.mkv gmfss.mkv --shard 2/2 -o part2.mkv
  tweenpick merge -o best.mkv --report best.csv part1.mkv part2.mkv";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// All the shards of one job, in any order
    #[arg(value_name = "SHARD", required = true)]
    shards: Vec<PathBuf>,
    /// Where the source is now, if it has moved since the shards were made
    #[arg(long, value_name = "FILE")]
    source: Option<PathBuf>,
    /// The video to write
    #[arg(short, long, value_name = "OUT", help_heading = "Output")]
    output: PathBuf,
    /// Leave out streams that the container cannot hold, instead of refusing
    #[arg(long, help_heading = "Output")]
    drop_unsupported: bool,
    #[command(flatten)]
    reporting: Reporting,
}

impl Arguments {
    pub fn run(self, context: &Context) -> Result<ExitCode> {
        let mut merge = Merge::new(self.shards, self.output);
        (merge.reports, merge.overwrite) = (self.reporting.reports, self.reporting.overwrite);
        (merge.source, merge.drop_unsupported, merge.cancel) =
            (self.source, self.drop_unsupported, context.cancel.clone());
        context.console.summary(merge.run(&context.console)?, false)?;
        Ok(ExitCode::SUCCESS)
    }
}
