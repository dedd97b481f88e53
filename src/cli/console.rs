//! Everything that the user is told.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::sync::Mutex;
use std::time::{Duration, Instant};

use clap::builder::styling::{AnsiColor, Style};
use indicatif::{HumanDuration, ProgressBar, ProgressDrawTarget, ProgressStyle};
use tweenpick::{Error, Progress, Result};

/// The time between progress lines in a log.
const LINE_INTERVAL: Duration = Duration::from_secs(10);

/// Progress and warnings go to standard error, results to standard output.
pub struct Console {
    quiet: bool,
    colour: bool,
    /// Hidden unless standard error is a terminal, but it keeps the rate either way.
    bar: ProgressBar,
    started: Instant,
    last_line: Mutex<Option<Instant>>,
}

impl Console {
    pub fn new(quiet: bool) -> Self {
        let target = if quiet { ProgressDrawTarget::hidden() } else { ProgressDrawTarget::stderr() };
        let style = ProgressStyle::with_template("{wide_bar} {msg}").expect("the template is valid");
        Self {
            quiet,
            colour: io::stderr().is_terminal() && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty()),
            bar: ProgressBar::with_draw_target(None, target).with_style(style),
            started: Instant::now(),
            last_line: Mutex::default(),
        }
    }

    /// Prints a result. A reader that has had enough, as `head` does, is no error.
    pub fn result(&self, text: impl Display) -> Result<()> {
        self.bar.finish_and_clear();
        match writeln!(io::stdout(), "{text}") {
            Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => Err(Error::file("standard output", cause)),
            _ => Ok(()),
        }
    }

    /// Prints a closing summary, unless quiet. It goes to standard error if standard output is `taken`.
    pub fn summary(&self, text: impl Display, taken: bool) -> Result<()> {
        self.bar.finish_and_clear();
        if taken {
            self.note(&text.to_string());
        }
        if self.quiet || taken { Ok(()) } else { self.result(text) }
    }

    /// Says how fast `slots` were done.
    pub fn speed(&self, slots: u64) -> String {
        let seconds = self.started.elapsed().as_secs_f64();
        format!("{slots} slots in {seconds:.1} s ({:.1} slots/s)", slots as f64 / seconds)
    }

    pub fn error(&self, cause: &impl Display) {
        self.bar.finish_and_clear();
        self.labelled("error", AnsiColor::Red, &cause.to_string());
    }

    fn labelled(&self, label: &str, colour: AnsiColor, message: &str) {
        let style = if self.colour { colour.on_default().bold() } else { Style::new() };
        // A file's name can hold line breaks and terminal codes.
        let line = message.replace(char::is_control, "?");
        self.say(&format!("{style}{label}:{style:#} {line}"));
    }

    fn say(&self, line: &str) {
        // There is nowhere left to report a failure of standard error.
        let _ = self.bar.suspend(|| writeln!(io::stderr(), "{line}"));
    }
}

impl Progress for Console {
    fn advanced(&self, done: u64, total: Option<u64>) {
        let mut last_line = self.last_line.lock().unwrap_or_else(std::sync::PoisonError::into_inner);
        if let Some(total) = total {
            self.bar.set_length(total.max(done));
        }
        self.bar.set_position(done);
        // Work that an earlier run did must not count towards the rate.
        if last_line.is_none() {
            self.bar.reset_eta();
        }
        let line_is_due = last_line.get_or_insert_with(Instant::now).elapsed() >= LINE_INTERVAL;
        if self.quiet || (self.bar.is_hidden() && !line_is_due) {
            return;
        }
        let rate = self.bar.per_sec();
        let status = match self.bar.length() {
            Some(total) => format!("{done}/{total} slots, {rate:.1} slots/s, {} left", HumanDuration(self.bar.eta())),
            None => format!("{done} slots, {rate:.1} slots/s"),
        };
        if self.bar.is_hidden() {
            *last_line = Some(Instant::now());
            self.say(&status);
        } else {
            self.bar.set_message(status);
        }
    }

    fn warning(&self, message: &str) {
        self.labelled("warning", AnsiColor::Yellow, message);
    }

    fn note(&self, message: &str) {
        if !self.quiet {
            self.say(message);
        }
    }
}
