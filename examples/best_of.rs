//! Uses tweenpick as a library: builds the best video, with progress, and says how each render lined up.
//!
//! ```text
//! cargo run --release --example best_of -- best.mp4 sample_videos/source.mp4 sample_videos/renders/*.mp4
//! ```

use std::process::ExitCode;

use tweenpick::{Job, Progress};

struct Printer;

impl Progress for Printer {
    fn advanced(&self, done: u64, total: Option<u64>) {
        if let Some(total) = total.filter(|_| done.is_multiple_of(20)) {
            eprintln!("{done} of {total} slots");
        }
    }

    fn warning(&self, message: &str) {
        eprintln!("warning: {message}");
    }
}

fn main() -> ExitCode {
    let mut arguments = std::env::args_os().skip(1);
    let (Some(output), Some(source)) = (arguments.next(), arguments.next()) else {
        eprintln!("usage: best_of OUT SOURCE [RENDER...]");
        return ExitCode::from(2);
    };
    let mut job = Job::new(source, arguments);
    job.output = Some(output.into());
    match job.run(&Printer) {
        Ok(outcome) => {
            for render in &outcome.alignments {
                match &render.story {
                    Ok(story) => println!("{} covered {} of {} slots", render.name, story.covered, story.slots),
                    Err(cause) => println!("{} {cause}", render.name),
                }
            }
            println!("{}", outcome.summary);
            ExitCode::SUCCESS
        }
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}
