use std::ffi::OsString;
use std::path::Path;
use std::process::ExitCode;

use clap::Args;
use tweenpick::evaluate::{self, Cases};
use tweenpick::{Error, Render, Result};

use super::Context;
use super::flags::{Reporting, Scoring};

const USAGE: &str = "tweenpick rank [OPTIONS] A C B...\n       tweenpick rank [OPTIONS] CASES [METHOD]...";

const EXAMPLES: &str = "\
Examples:
  tweenpick rank a.png c.png rife.png gmfss.png film.png
  tweenpick rank cases --metric bda-fmis --report ranks.csv
  tweenpick rank test_2k results/rife results/gmfss

CASES has a folder per case, with a.png and c.png (or frame1 and frame3) and an image named after each method.
The results may instead lie in a folder per METHOD, as CASE.png or CASE/frame2.png.";

#[derive(Args)]
#[command(override_usage = USAGE, after_help = EXAMPLES)]
pub struct Arguments {
    /// The two frames and the candidates, or a folder of cases; a candidate or a method may be NAME=PATH
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<OsString>,
    #[command(flatten)]
    scoring: Scoring,
    #[command(flatten)]
    reporting: Reporting,
}

impl Arguments {
    pub fn run(self, context: &Context) -> Result<ExitCode> {
        let first = Path::new(&self.paths[0]);
        let is_folder = first.metadata().map_err(|cause| Error::file(first, cause))?.is_dir();
        let mut cases = match &self.paths[1..] {
            methods if is_folder => Cases::find(first, &named(methods))?,
            [c, candidates @ ..] if !candidates.is_empty() => Cases::single(first, c.as_ref(), &named(candidates))?,
            _ => return Err(Error::Settings("rank takes the images A C B..., or a folder of cases".to_owned())),
        };
        cases.cancel = context.cancel.clone();
        let (console, reports) = (&context.console, self.reporting.destinations());
        let standings = evaluate::rank(&cases, self.scoring.metric, self.scoring.params(), &reports, console)?;
        if is_folder { console.result(standings) } else { console.result(standings.first_case()) }?;
        Ok(ExitCode::SUCCESS)
    }
}

/// Each argument is `PATH` or `NAME=PATH`.
pub fn named(arguments: &[OsString]) -> Vec<Render> {
    arguments.iter().map(|argument| Render::parse(argument)).collect()
}
