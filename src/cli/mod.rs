//! Flags into settings, progress onto the terminal, errors into exit codes.

mod align;
mod assemble;
mod console;
mod evaluate;
mod flags;
mod inspect;
mod manual;
mod merge;
mod rank;
mod score;
mod values;

use std::num::NonZeroUsize;
use std::process::ExitCode;

use clap::{Args, Parser, Subcommand};
use signal_hook::consts::{SIGINT, SIGTERM, SIGXFSZ};
use signal_hook::flag;
use tweenpick::vision::simd;
use tweenpick::{Cancel, Error, Result};

use self::console::Console;

/// Builds one video from the best inbetweens of several frame interpolators
#[derive(Parser)]
#[command(version, max_term_width = 110, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    common: Common,
}

const EXAMPLES: &str = "\
Examples:
  tweenpick assemble clip.mkv rife.mkv gmfss.mkv -o best.mkv --report best.html
  tweenpick assemble clip.mkv -o smooth.mkv
  tweenpick align clip.mkv rife.mkv

Exit status: 0 success, 2 a wrong command line, 3 a score under --fail-below, 1 anything else.";

#[derive(Subcommand)]
enum Command {
    /// Write one video from the best inbetweens, or raise a frame rate without renders
    Assemble(assemble::Arguments),
    /// Score every render in every slot, without writing a video
    Score(score::Arguments),
    /// Explain how each render lines up with the source
    Align(align::Arguments),
    /// Rank still inbetweens, best first
    Rank(rank::Arguments),
    /// Draw what the scorer sees
    Inspect(inspect::Arguments),
    /// Judge interpolators against true frames, or metrics against people
    Evaluate(evaluate::Arguments),
    /// Join the outputs of `assemble --shard`
    Merge(merge::Arguments),
    /// Print a shell's completion script
    Completions(manual::Completions),
    /// Print the manual page, or write one for every command
    Man(manual::Man),
}

#[derive(Args)]
#[command(next_help_heading = "General")]
struct Common {
    /// Print only results, warnings and errors
    #[arg(short, long, global = true)]
    quiet: bool,
    /// Let at most this many threads work at once [default: one per core]
    #[arg(short = 'j', long, global = true, value_name = "N")]
    threads: Option<NonZeroUsize>,
    /// Use this instruction set (sse2, sse4.2, avx2, avx512 or neon); results are the same on all
    #[arg(long, global = true, env = "TWEENPICK_SIMD", value_name = "LEVEL")]
    simd: Option<String>,
}

/// What every command gets.
struct Context {
    console: Console,
    cancel: Cancel,
    threads: Option<NonZeroUsize>,
}

pub fn main() -> ExitCode {
    let Cli { command, common } = Cli::parse();
    let context = Context { console: Console::new(common.quiet), cancel: Cancel::default(), threads: common.threads };
    let outcome = set_up(&common, &context.cancel).and_then(|()| match command {
        Command::Assemble(arguments) => arguments.run(&context),
        Command::Score(arguments) => arguments.run(&context),
        Command::Align(arguments) => arguments.run(&context),
        Command::Rank(arguments) => arguments.run(&context),
        Command::Inspect(arguments) => arguments.run(&context),
        Command::Evaluate(arguments) => arguments.run(&context),
        Command::Merge(arguments) => arguments.run(&context),
        Command::Completions(arguments) => arguments.run(&context),
        Command::Man(arguments) => arguments.run(&context),
    });
    outcome.unwrap_or_else(|error| {
        context.console.error(&error);
        ExitCode::from(if matches!(error, Error::Settings(_)) { 2 } else { 1 })
    })
}

fn set_up(common: &Common, cancel: &Cancel) -> Result<()> {
    if let Some(level) = common.simd.as_deref().filter(|level| !simd::force(level)) {
        let known: Vec<_> = simd::supported().iter().map(|(name, _)| *name).collect();
        return Err(Error::Settings(format!("this processor cannot run {level}; it has {}", known.join(", "))));
    }
    // Commands on still images use rayon's global pool.
    if let Some(threads) = common.threads {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads.get()).build_global();
        pool.map_err(|cause| Error::Job(format!("cannot start threads: {cause}")))?;
    }
    let catch_signals = || {
        // Hang-ups are left alone, so that nohup works.
        for signal in [SIGINT, SIGTERM] {
            // The first signal cancels. A second ends a run that is stuck writing to a pipe.
            flag::register_conditional_shutdown(signal, 1, cancel.flag())?;
            flag::register(signal, cancel.flag())?;
        }
        // A limit on file sizes then fails the write, as a full disk does, instead of killing us.
        flag::register(SIGXFSZ, Default::default())
    };
    catch_signals().map_err(|cause| Error::Job(format!("cannot catch signals: {cause}")))?;
    Ok(())
}
