//! Each finished slot's report, one JSON line each. Report files are made from it at the end, so that they
//! come out the same after an interruption or a merge.

use std::fs::File;
use std::io::{BufReader, Read, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::workspace::{Appender, Workspace};
use crate::error::{Error, InFile, Result};
use crate::report::{SlotPictures, SlotReport};

/// One slot.
#[derive(Serialize, Deserialize)]
pub(super) struct Record {
    pub report: SlotReport,
    pub pictures: Option<SlotPictures>,
}

pub(super) struct Journal {
    file: Appender,
    path: PathBuf,
    shown_as: PathBuf,
}

impl Journal {
    pub fn open(workspace: &Workspace, length: u64) -> Result<Self> {
        const NAME: &str = "slots.jsonl";
        Ok(Self {
            file: workspace.append(NAME, length)?,
            path: workspace.file(NAME),
            shown_as: workspace.shown_as().to_owned(),
        })
    }

    pub fn append(&mut self, record: &Record) -> Result<()> {
        serde_json::to_writer(&mut self.file.0, record).in_file(&self.shown_as)?;
        self.file.0.write_all(b"\n").in_file(&self.shown_as)
    }

    pub fn checkpoint(&mut self, durable: bool) -> Result<u64> {
        self.file.checkpoint(durable).in_file(&self.shown_as)
    }

    /// All that was appended up to the last checkpoint.
    pub fn reader(&self) -> Result<File> {
        File::open(&self.path).in_file(&self.path)
    }

    pub fn records(&self) -> Result<impl Iterator<Item = Result<Record>>> {
        Ok(records(self.reader()?, &self.path))
    }
}

/// Reads a journal that lies in the file at `path`.
pub(super) fn records(journal: impl Read, path: &Path) -> impl Iterator<Item = Result<Record>> {
    std::io::BufRead::lines(BufReader::new(journal)).map(move |line| {
        serde_json::from_str(&line.in_file(path)?).map_err(|cause| Error::file(path, format!("is damaged: {cause}")))
    })
}
