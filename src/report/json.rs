//! JSON reports: the run, then a line per slot or case, then the summary.

use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use serde::Serialize;

use super::VERSION;
use crate::error::{InFile, Result};
use crate::pending::PendingFile;

pub(crate) struct JsonReport {
    file: BufWriter<PendingFile>,
    path: PathBuf,
    before_slot: &'static str,
}

impl JsonReport {
    /// Starts a file of this `format`, whose entries will be listed under the key `list`.
    pub fn create(path: &Path, format: &str, list: &str, run: &impl Serialize, overwrite: bool) -> Result<Self> {
        let file = BufWriter::new(PendingFile::create(path, overwrite)?);
        let mut report = Self { file, path: path.to_owned(), before_slot: "\n" };
        report.write(&format!("{{\"format\":\"{format}\",\"version\":{VERSION},\n\"run\":"), run)?;
        write!(report.file, ",\n\"{list}\":[").in_file(path)?;
        Ok(report)
    }

    pub fn push(&mut self, slot: &impl Serialize) -> Result<()> {
        let before = std::mem::replace(&mut self.before_slot, ",\n");
        self.write(before, slot)
    }

    pub fn finish(mut self, summary: &impl Serialize) -> Result<()> {
        self.write("\n],\n\"summary\":", summary)?;
        self.file.write_all(b"}\n").in_file(&self.path)?;
        self.file.into_inner().in_file(&self.path)?.commit()
    }

    fn write(&mut self, before: &str, value: &impl Serialize) -> Result<()> {
        self.file.write_all(before.as_bytes()).in_file(&self.path)?;
        serde_json::to_writer(&mut self.file, value).in_file(&self.path)
    }
}
