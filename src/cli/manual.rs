//! Shell completions and manual pages, made from the same definitions as `--help`.

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Args, CommandFactory};
use clap_complete::Shell;
use tweenpick::{Error, Result};

use super::{Cli, Context};

#[derive(Args)]
#[command(after_help = "Example:\n  tweenpick completions bash > ~/.local/share/bash-completion/completions/tweenpick")]
pub struct Completions {
    shell: Shell,
}

impl Completions {
    pub fn run(self, context: &Context) -> Result<ExitCode> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "tweenpick", &mut script);
        context.console.result(String::from_utf8_lossy(&script)).map(|()| ExitCode::SUCCESS)
    }
}

#[derive(Args)]
#[command(after_help = "Examples:\n  tweenpick man | man -l -\n  tweenpick man ~/.local/share/man/man1")]
pub struct Man {
    /// Write a page for every command into this folder
    folder: Option<PathBuf>,
}

impl Man {
    pub fn run(self, context: &Context) -> Result<ExitCode> {
        if let Some(folder) = self.folder {
            let written =
                std::fs::create_dir_all(&folder).and_then(|()| clap_mangen::generate_to(Cli::command(), &folder));
            written.map_err(|cause| Error::file(&folder, cause))?;
        } else {
            let mut page = Vec::new();
            clap_mangen::Man::new(Cli::command()).render(&mut page).expect("writing to memory cannot fail");
            context.console.result(String::from_utf8_lossy(&page))?;
        }
        Ok(ExitCode::SUCCESS)
    }
}
