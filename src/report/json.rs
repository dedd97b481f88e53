//! The JSON report: the run, then a line per slot, then the summary.

use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use serde::Serialize;

use super::{RunInfo, SlotReport, Summary, VERSION};
use crate::error::{InFile, Result};
use crate::pending::PendingFile;

pub(super) struct JsonReport {
    file: BufWriter<PendingFile>,
    path: PathBuf,
    before_slot: &'static str,
}

impl JsonReport {
    pub fn create(path: &Path, run: &RunInfo, overwrite: bool) -> Result<Self> {
        let file = BufWriter::new(PendingFile::create(path, overwrite)?);
        let mut report = Self { file, path: path.to_owned(), before_slot: "\n" };
        report.write(&format!("{{\"format\":\"tweenpick-report\",\"version\":{VERSION},\n\"run\":"), run)?;
        report.file.write_all(b",\n\"slots\":[").in_file(path)?;
        Ok(report)
    }

    pub fn push(&mut self, slot: &SlotReport) -> Result<()> {
        let before = std::mem::replace(&mut self.before_slot, ",\n");
        self.write(before, slot)
    }

    pub fn finish(mut self, summary: &Summary) -> Result<()> {
        self.write("\n],\n\"summary\":", summary)?;
        self.file.write_all(b"}\n").in_file(&self.path)?;
        self.file.into_inner().in_file(&self.path)?.commit()
    }

    fn write(&mut self, before: &str, value: &impl Serialize) -> Result<()> {
        self.file.write_all(before.as_bytes()).in_file(&self.path)?;
        serde_json::to_writer(&mut self.file, value).in_file(&self.path)
    }
}
