use std::ffi::OsString;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Args;
use tweenpick::{Error, Result};

use super::Context;
use super::flags::{Part, Reading};

#[derive(Args)]
#[command(after_help = "Example:\n  tweenpick align clip.mkv rife.mkv 'film/frame_%03d.png' --end 1:00")]
pub struct Arguments {
    /// The original video
    source: PathBuf,
    /// Interpolated versions of it, each PATH or NAME=PATH
    #[arg(value_name = "RENDER", required = true)]
    renders: Vec<OsString>,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    part: Part,
}

impl Arguments {
    pub fn run(self, context: &Context) -> Result<ExitCode> {
        let mut job = self.reading.job(self.source, &self.renders, context);
        self.part.apply(&mut job, None);
        let alignments = job.align(&context.console)?;
        for render in &alignments {
            let story =
                render.story.as_ref().map_or_else(|cause| format!("  unusable: it {cause}"), ToString::to_string);
            context.console.result(format_args!("{}\n{story}", render.name.replace(char::is_control, "?")))?;
        }
        match &alignments[0].story {
            Err(cause) if alignments.iter().all(|render| render.story.is_err()) => {
                Err(Error::file(&job.renders[0].path, format!("{cause}; no usable render is left")))
            }
            _ => Ok(ExitCode::SUCCESS),
        }
    }
}
