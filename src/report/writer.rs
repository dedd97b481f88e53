//! One collector that feeds every format.

use std::path::{Path, PathBuf};

use super::csv::CsvReport;
use super::json::JsonReport;
use super::page::PageReport;
use super::summary::Tally;
use super::{RunInfo, SlotPictures, SlotReport, Summary};
use crate::error::{Error, Result};

/// The kinds of report.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Format {
    /// A table, for spreadsheets and scripts.
    Csv,
    /// Everything that was measured, for programs.
    Json,
    /// A page with pictures, for people.
    Html,
}

impl Format {
    /// The format that a path's extension asks for.
    pub fn of(path: &Path) -> Result<Self> {
        match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("csv") => Ok(Self::Csv),
            Some("json") => Ok(Self::Json),
            Some("html" | "htm") => Ok(Self::Html),
            _ => Err(Error::Settings(format!("{}: a report's name must end in .csv, .json or .html", path.display()))),
        }
    }
}

/// Refuses a path whose extension names no format.
pub fn check_extension(path: &Path) -> Result<()> {
    Format::of(path).map(drop)
}

/// Whether any of these reports shows pictures, and so needs a [`super::Gallery`].
pub fn wants_pictures(paths: &[PathBuf]) -> bool {
    paths.iter().any(|path| matches!(Format::of(path), Ok(Format::Html)))
}

enum Writer {
    Csv(Box<CsvReport>),
    Json(JsonReport),
    Html(Box<PageReport>),
}

/// The reports of one run. What they hold depends only on what is pushed. Dropping them unfinished leaves no file.
pub struct Reports {
    run: RunInfo,
    writers: Vec<Writer>,
    tally: Tally,
}

impl Reports {
    /// Starts a report at each path. With no path there is still a summary.
    pub fn create(paths: &[PathBuf], run: &RunInfo, overwrite: bool) -> Result<Self> {
        let mut writers = Vec::new();
        for (_, path) in paths.iter().enumerate().filter(|&(index, path)| !paths[..index].contains(path)) {
            writers.push(match Format::of(path)? {
                Format::Csv => Writer::Csv(Box::new(CsvReport::create(path, run, overwrite)?)),
                Format::Json => Writer::Json(JsonReport::create(path, "tweenpick-report", "slots", run, overwrite)?),
                Format::Html => Writer::Html(Box::new(PageReport::create(path, run, overwrite)?)),
            });
        }
        Ok(Self { run: run.clone(), writers, tally: Tally::new(run) })
    }

    /// Adds the next slot, with whatever [`super::Gallery::capture`] made of it.
    pub fn push(&mut self, slot: &SlotReport, pictures: Option<SlotPictures>) -> Result<()> {
        let shot = self.tally.add(slot);
        self.writers.iter_mut().try_for_each(|writer| match writer {
            Writer::Csv(report) => report.push(&self.run, slot, shot),
            Writer::Json(report) => report.push(slot),
            Writer::Html(report) => report.push(slot, pictures.as_ref()),
        })
    }

    /// Completes every report and gives it its name.
    pub fn finish(self) -> Result<Summary> {
        let summary = self.tally.finish();
        self.writers.into_iter().try_for_each(|writer| match writer {
            Writer::Csv(report) => report.finish(),
            Writer::Json(report) => report.finish(&summary),
            Writer::Html(report) => report.finish(&self.run, &summary),
        })?;
        Ok(summary)
    }
}
