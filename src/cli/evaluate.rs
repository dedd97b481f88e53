use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, Subcommand, ValueEnum};
use tweenpick::evaluate::{self, AgreementOptions, Cases, Measure, TruthOptions};
use tweenpick::{Error, Metric, Render, Result};

use super::Context;
use super::flags::{FmisConstants, Reading, Reporting};
use super::rank::named;

const EXAMPLES: &str = "\
Examples:
  tweenpick evaluate split clip.mp4                  # then double clip.half.mkv with each interpolator
  tweenpick evaluate truth clip.mp4 rife.mp4 gmfss.mp4 --report truth.html
  tweenpick evaluate truth test_2k results/rife results/gmfss --annotations test_2k_annotations
  tweenpick evaluate survey cases -o survey.html
  tweenpick evaluate rankings cases rankings-*.csv --calibrate --report agreement.html";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Drop every other frame, losslessly, for interpolators to put back
    Split(Split),
    /// Measure renders, and each metric's picks among them, against the true frames
    Truth(Truth),
    /// Write an offline page on which a person ranks each case's candidates, blind
    Survey(Survey),
    /// Compare people's rankings with one another and with each metric
    Rankings(Rankings),
}

impl Arguments {
    pub fn run(self, context: &Context) -> Result<ExitCode> {
        match self.command {
            Command::Split(arguments) => arguments.run(context),
            Command::Truth(arguments) => arguments.run(context),
            Command::Survey(arguments) => arguments.run(context),
            Command::Rankings(arguments) => arguments.run(context),
        }
        .map(|()| ExitCode::SUCCESS)
    }
}

fn find_cases(root: &Path, methods: &[OsString], context: &Context) -> Result<Cases> {
    let mut cases = Cases::find(root, &named(methods))?;
    cases.cancel = context.cancel.clone();
    Ok(cases)
}

#[derive(Args)]
#[command(after_help = EXAMPLES)]
struct Split {
    /// The full-rate original
    video: PathBuf,
    /// Where to write its even frames: .mkv, .mp4, .mov, .y4m or images [default: NAME.half.mkv beside it]
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    /// Replace the output if it exists
    #[arg(short = 'y', long, alias = "force")]
    overwrite: bool,
    #[command(flatten)]
    reading: Reading,
}

impl Split {
    fn run(self, context: &Context) -> Result<()> {
        let output = self.output.unwrap_or_else(|| self.video.with_extension("half.mkv"));
        let mut job = self.reading.job(self.video, &[], context);
        (job.output, job.overwrite) = (Some(output.clone()), self.overwrite);
        let frames = evaluate::split(&job, &context.console)?;
        let summary =
            format!("Kept {frames} frames. Double them, then give the renders to `tweenpick evaluate truth`.");
        context.console.summary(format_args!("{}: {summary}", output.display()), output == Path::new("-"))
    }
}

#[derive(Clone, Copy, ValueEnum)]
enum Measured {
    /// Both PSNRs
    Psnr,
    /// PSNR of the luma
    #[value(alias = "psnr_y")]
    PsnrY,
    /// PSNR of red, green and blue
    #[value(alias = "psnr_rgb")]
    PsnrRgb,
    /// SSIM of the luma, with a Gaussian window
    Ssim,
    /// Chamfer line distance
    Chamfer,
}

impl Measured {
    fn measures(self) -> &'static [Measure] {
        match self {
            Self::Psnr => &[Measure::PsnrY, Measure::PsnrRgb],
            Self::PsnrY => &[Measure::PsnrY],
            Self::PsnrRgb => &[Measure::PsnrRgb],
            Self::Ssim => &[Measure::Ssim],
            Self::Chamfer => &[Measure::Chamfer],
        }
    }
}

/// A metric's name, or `none`.
fn metric_or_none() -> impl TypedValueParser<Value = Option<Metric>> {
    let names = Metric::ALL.map(Metric::name).into_iter().chain(["none"]);
    PossibleValuesParser::new(names).map(|name| Metric::from_str(&name, true).ok())
}

#[derive(Args)]
#[command(after_help = EXAMPLES)]
struct Truth {
    /// The full-rate original, or a folder of triplets: NAME/frame1.png, frame2.png and frame3.png
    truth: PathBuf,
    /// Renders made from its even frames, or a folder of results per method; each PATH or NAME=PATH
    #[arg(value_name = "RENDER")]
    renders: Vec<OsString>,
    /// What to measure
    #[arg(long, value_name = "LIST", value_delimiter = ',', ignore_case = true, default_value = "psnr,ssim,chamfer")]
    measures: Vec<Measured>,
    /// The metrics whose picks to judge [default: all]
    #[arg(long, alias = "metric", value_name = "LIST", value_delimiter = ',', ignore_case = true, value_parser = metric_or_none())]
    metrics: Vec<Option<Metric>>,
    /// The triplets' annotations: NAME/NAME.json
    #[arg(long, value_name = "FOLDER", help_heading = "Triplets")]
    annotations: Option<PathBuf>,
    /// Go on where a method has no result for a triplet
    #[arg(long, help_heading = "Triplets")]
    allow_gaps: bool,
    #[command(flatten)]
    reporting: Reporting,
    #[command(flatten)]
    constants: FmisConstants,
    #[command(flatten)]
    reading: Reading,
}

impl Truth {
    fn run(self, context: &Context) -> Result<()> {
        let measures: BTreeSet<_> = self.measures.iter().flat_map(|chosen| chosen.measures()).copied().collect();
        let is_wanted = |metric: &Metric| self.metrics.is_empty() || self.metrics.contains(&Some(*metric));
        let options = TruthOptions {
            measures: measures.into_iter().collect(),
            metrics: Metric::ALL.into_iter().filter(is_wanted).collect(),
            params: self.constants.params(),
            reports: self.reporting.destinations(),
        };
        let console = &context.console;
        if Cases::are_in(&self.truth) || (self.annotations.is_some() && self.truth.is_dir()) {
            let (cases, annotations) = (find_cases(&self.truth, &self.renders, context)?, self.annotations.as_deref());
            console.result(evaluate::judge_triplets(&cases, annotations, self.allow_gaps, &options, console)?)
        } else if self.annotations.is_some() || self.renders.is_empty() {
            let usage = "is not a folder of triplets, so it needs renders and takes no --annotations";
            self.truth.metadata().map_err(|cause| Error::file(&self.truth, cause))?;
            Err(Error::Settings(format!("{}: {usage}", self.truth.display())))
        } else {
            let job = self.reading.job(self.truth, &self.renders, context);
            console.result(evaluate::judge_video(&job, &options, console)?)
        }
    }
}

#[derive(Args)]
#[command(after_help = EXAMPLES)]
struct Survey {
    /// A folder of cases, as `rank` takes
    cases: PathBuf,
    /// A folder of results per method, unless they lie in the cases' own folders; each PATH or NAME=PATH
    #[arg(value_name = "METHOD")]
    methods: Vec<OsString>,
    /// The page to write
    #[arg(short, long, value_name = "FILE", default_value = "survey.html")]
    output: PathBuf,
    /// Replace the page if it exists
    #[arg(short = 'y', long, alias = "force")]
    overwrite: bool,
}

impl Survey {
    fn run(self, context: &Context) -> Result<()> {
        let cases = find_cases(&self.cases, &self.methods, context)?;
        let count = evaluate::survey(&cases, &self.output, self.overwrite, &context.console)?;
        let summary = format!(
            "{count} {} to rank. Give the files that people save to `tweenpick evaluate rankings`.",
            if count == 1 { "case" } else { "cases" }
        );
        context.console.summary(format_args!("{}: {summary}", self.output.display()), false)
    }
}

#[derive(Args)]
#[command(after_help = EXAMPLES)]
struct Rankings {
    /// The folder of cases that the survey was made from
    cases: PathBuf,
    /// Rankings files (participant, case, candidate, rank), and any folders of results that the survey was given
    #[arg(value_name = "FILE", required = true)]
    paths: Vec<OsString>,
    /// Choose p for da-fmis and bda-fmis by five-fold search
    #[arg(long)]
    calibrate: bool,
    #[command(flatten)]
    reporting: Reporting,
    #[command(flatten)]
    constants: FmisConstants,
}

impl Rankings {
    fn run(self, context: &Context) -> Result<()> {
        let (methods, files): (Vec<_>, Vec<_>) =
            self.paths.into_iter().partition(|path| Render::parse(path).path.is_dir());
        if files.is_empty() || self.cases.is_file() {
            return Err(Error::Settings("name the folder of cases first, and then the rankings files".to_owned()));
        }
        let cases = find_cases(&self.cases, &methods, context)?;
        let (params, reports) = (self.constants.params(), self.reporting.destinations());
        let options = AgreementOptions { params, calibrate: self.calibrate, reports };
        let files: Vec<_> = files.into_iter().map(PathBuf::from).collect();
        context.console.result(evaluate::agreement(&cases, &files, &options, &context.console)?)
    }
}
