use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::Args;
use tweenpick::media::EncodeOptions;
use tweenpick::{Result, Shard};

use super::flags::Picking;
use super::{Context, values};

const EXAMPLES: &str = "\
Examples:
  tweenpick assemble clip.mkv rife.mkv gmfss=frames/ -o best.mkv --report best.html
  tweenpick assemble clip.mkv rife.mkv gmfss.mkv -o best.mkv --fuse
  tweenpick assemble clip.mkv rife.mkv gmfss.mkv -o best.mkv --picks edited.csv
  tweenpick assemble clip.mkv --fps 60 --start 1:30 --end 1:40 -o scene.mp4
  tweenpick assemble clip.mkv rife=<(vspipe -c y4m rife.vpy -) -o - | x265 --y4m - -o best.hevc

An interrupted run goes on from where it was when you run the same command again.";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// The original video: a file, a pipe, a folder of images or a pattern such as frame_%04d.png
    source: PathBuf,
    /// Interpolated versions of it, each PATH or NAME=PATH; with none, tweenpick draws the inbetweens itself
    #[arg(value_name = "RENDER")]
    renders: Vec<OsString>,
    /// The video to write: .mkv, .mp4, .mov, .webm, .y4m, a folder, a pattern, or - for Y4M on standard output
    #[arg(short, long, value_name = "OUT", help_heading = "Output")]
    output: PathBuf,
    #[command(flatten)]
    picking: Picking,
    /// Build each inbetween from the best regions of several candidates
    #[arg(long, help_heading = "Scoring")]
    fuse: bool,
    /// Use the picks in this report, edited or not, instead of scoring
    #[arg(long, value_name = "FILE", help_heading = "Scoring")]
    picks: Option<PathBuf>,
    /// Do only part I of N, counting from 1, for `tweenpick merge` to join
    #[arg(long, value_name = "I/N", value_parser = values::shard, help_heading = "Input")]
    shard: Option<Shard>,
    #[command(flatten)]
    encoding: Encoding,
}

#[derive(Args)]
#[command(next_help_heading = "Encoding")]
struct Encoding {
    /// An FFmpeg encoder, such as libx265, or ffv1 for lossless [default: suits the container]
    #[arg(short, long)]
    codec: Option<String>,
    /// The encoder's quality; lower is better [default: visually lossless]
    #[arg(long, value_parser = values::number)]
    crf: Option<f32>,
    /// The encoder's speed preset
    #[arg(long)]
    preset: Option<String>,
    /// Write this pixel format, such as yuv420p, even if it holds less than the source's
    #[arg(long, value_name = "FORMAT")]
    pix_fmt: Option<String>,
    /// Pass an option to the encoder, such as tune=animation (repeatable)
    #[arg(short = 'x', long = "encoder-option", value_name = "KEY=VALUE", value_parser = values::key_and_value)]
    options: Vec<(String, String)>,
    /// Leave out streams that the container cannot hold, instead of refusing
    #[arg(long)]
    drop_unsupported: bool,
}

impl Arguments {
    pub fn run(self, context: &Context) -> Result<ExitCode> {
        let Encoding { codec, crf, preset, pix_fmt, mut options, drop_unsupported } = self.encoding;
        options.extend(crf.map(|crf| ("crf".to_owned(), crf.to_string())));
        options.extend(preset.map(|preset| ("preset".to_owned(), preset)));
        let takes_stdout = self.output == Path::new("-");
        let mut job = self.picking.job(self.source, &self.renders, self.shard, context);
        (job.output, job.fuse, job.picks) = (Some(self.output), self.fuse, self.picks);
        (job.encode, job.drop_unsupported) =
            (EncodeOptions { codec, pixel_format: pix_fmt, options }, drop_unsupported);
        let console = &context.console;
        let outcome = job.run(console)?;
        console.summary(format_args!("{}\n{}", outcome.summary, console.speed(outcome.slots_done)), takes_stdout)?;
        Ok(ExitCode::SUCCESS)
    }
}
