use std::process::ExitCode;

use clap::Args;
use tweenpick::{Error, Result};

use super::Context;

#[derive(Args)]
pub struct Arguments {}

impl Arguments {
    pub fn run(self, _: &Context) -> Result<ExitCode> {
        Err(Error::Job("inspect is not built yet".to_owned()))
    }
}
