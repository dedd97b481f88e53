//! Writing an evaluation as CSV, JSON and a page.

use std::path::{Path, PathBuf};

use serde::Serialize;

use super::figure::Figure;
use crate::error::Result;
use crate::pipeline::check_not_inputs;
use crate::report::Format;
use crate::report::json::JsonReport;
use crate::report::page::Page;
use crate::report::table::TableWriter;

/// The reports that an evaluation should write.
#[derive(Clone, Debug, Default)]
pub struct Destinations {
    /// Each one's extension chooses its format.
    pub paths: Vec<PathBuf>,
    /// Whether to replace files that exist.
    pub overwrite: bool,
}

/// What one kind of evaluation puts at the top of its reports.
pub(super) struct Heading<'a, Run> {
    pub title: &'a str,
    /// The JSON's `format`.
    pub format: &'a str,
    /// The JSON key of the entries.
    pub list: &'a str,
    /// The JSON's `run`.
    pub run: &'a Run,
    pub columns: Vec<String>,
}

/// Reports being written. Dropping them unfinished leaves no file.
#[derive(Default)]
pub(super) struct Outputs {
    tables: Vec<TableWriter>,
    jsons: Vec<JsonReport>,
    pages: Vec<Page>,
}

impl Outputs {
    pub fn create<'a>(
        Destinations { paths, overwrite }: &Destinations,
        inputs: impl Iterator<Item = &'a Path>,
        heading: Heading<impl Serialize>,
    ) -> Result<Self> {
        check_not_inputs(&Vec::from_iter(paths.iter().map(PathBuf::as_path)), inputs)?;
        let Heading { title, format, list, run, columns } = heading;
        let mut outputs = Self::default();
        for path in paths {
            match Format::of(path)? {
                Format::Csv => outputs.tables.push(TableWriter::create(path, *overwrite, &columns)?),
                Format::Json => outputs.jsons.push(JsonReport::create(path, format, list, run, *overwrite)?),
                Format::Html => {
                    let mut page = Page::create(path, *overwrite, title, include_str!("page/figures.css"), "")?;
                    page.data("title", &title)?;
                    outputs.pages.push(page);
                }
            }
        }
        Ok(outputs)
    }

    /// Adds a slot or a case, whose CSV rows `rows` writes.
    pub fn push(&mut self, entry: &impl Serialize, rows: impl FnMut(&mut TableWriter) -> Result<()>) -> Result<()> {
        self.jsons.iter_mut().try_for_each(|json| json.push(entry))?;
        self.tables.iter_mut().try_for_each(rows)
    }

    pub fn finish(self, summary: &impl Serialize, figures: &[Figure]) -> Result<()> {
        self.tables.into_iter().try_for_each(TableWriter::commit)?;
        self.jsons.into_iter().try_for_each(|json| json.finish(summary))?;
        self.pages.into_iter().try_for_each(|mut page| {
            page.data("figures", &figures)?;
            page.finish(&[include_str!("page/chart.js"), include_str!("page/figures.js")])
        })
    }
}
