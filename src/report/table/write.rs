use std::borrow::Cow;
use std::fmt::{Display, Write};
use std::path::{Path, PathBuf};

use crate::error::{InFile, Result};
use crate::pending::PendingFile;

/// Puts an apostrophe before whatever a spreadsheet would run as a formula. [`super::Row::text`] takes it off.
pub(crate) fn as_text(text: &str) -> Cow<'_, str> {
    if needs_apostrophe(text) { format!("'{text}").into() } else { text.into() }
}

pub(super) fn needs_apostrophe(text: &str) -> bool {
    // Looking past apostrophes keeps `=x` and `'=x` apart.
    text.trim_start_matches(|letter: char| letter == '\'' || letter.is_whitespace()).starts_with(['=', '+', '-', '@'])
}

/// A CSV file being written, cell by cell.
pub(crate) struct TableWriter {
    writer: csv::Writer<PendingFile>,
    path: PathBuf,
    row: csv::ByteRecord,
    cell: String,
}

impl TableWriter {
    /// Starts the file with its header.
    pub fn create(path: &Path, overwrite: bool, columns: impl IntoIterator<Item: AsRef<str>>) -> Result<Self> {
        let writer = csv::Writer::from_writer(PendingFile::create(path, overwrite)?);
        let mut table = Self { writer, path: path.to_owned(), row: csv::ByteRecord::new(), cell: String::new() };
        for column in columns {
            table.text(column.as_ref());
        }
        table.end_row()?;
        Ok(table)
    }

    /// Adds a cell of the user's text, such as a file's name.
    pub fn text(&mut self, text: &str) -> &mut Self {
        self.value(as_text(text))
    }

    /// Adds a number, a flag or a keyword of ours.
    pub fn value(&mut self, value: impl Display) -> &mut Self {
        self.cell.clear();
        write!(self.cell, "{value}").expect("a String takes any text");
        self.row.push_field(self.cell.as_bytes());
        self
    }

    /// Adds a value, or an empty cell.
    pub fn optional(&mut self, value: Option<impl Display>) -> &mut Self {
        match value {
            Some(value) => self.value(value),
            None => self.value(""),
        }
    }

    /// Adds a number rounded to at most `places` decimals, or an empty cell.
    pub fn rounded(&mut self, value: Option<impl Into<f64>>, places: i32) -> &mut Self {
        self.optional(value.map(|value| crate::report::round(value.into(), places)))
    }

    /// Writes the cells added since the last row.
    pub fn end_row(&mut self) -> Result<()> {
        self.writer.write_byte_record(&self.row).in_file(&self.path)?;
        self.row.clear();
        Ok(())
    }

    /// Gives the file its name.
    pub fn commit(self) -> Result<()> {
        self.writer.into_inner().in_file(&self.path)?.commit()
    }
}
