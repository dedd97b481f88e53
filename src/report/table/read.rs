use std::fmt::Display;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use csv::{Reader, ReaderBuilder, StringRecord, Trim};

use super::write::needs_apostrophe;
use crate::error::{Error, InFile, Result};

const MOST_BYTES: u64 = 1 << 30;
/// How far down the header may be, below titles and notes.
const MOST_ROWS_ABOVE_HEADER: usize = 50;

/// A CSV file as people save it: with any usual separator, column order and letter case, empty rows, and titles.
pub(crate) struct Table {
    path: PathBuf,
    text: String,
    separator: u8,
    /// The header's cells, without case, spaces or punctuation.
    columns: Vec<String>,
    header_line: u64,
}

/// One row below a table's header.
pub(crate) struct Row<'a> {
    table: &'a Table,
    cells: StringRecord,
    /// The line that it ends on, from 1.
    pub line: u64,
}

impl Table {
    /// Reads the file and finds its header: the first row that names every `required` column.
    pub fn open(path: &Path, required: &[&str]) -> Result<Self> {
        let file = File::open(path).in_file(path)?;
        let too_large = || Error::file(path, "is larger than the limit of 1 GiB for a table");
        if file.metadata().in_file(path)?.len() > MOST_BYTES {
            return Err(too_large());
        }
        let mut bytes = Vec::new();
        if file.take(MOST_BYTES + 1).read_to_end(&mut bytes).in_file(path)? as u64 > MOST_BYTES {
            return Err(too_large());
        }
        Self::parse(path, &encoding_rs::UTF_8.decode(&bytes).0, required)
    }

    fn parse(path: &Path, text: &str, required: &[&str]) -> Result<Self> {
        // With one kind of line end, and one after the last row, the reader's count of lines is exact.
        let text = text.replace("\r\n", "\n").replace('\r', "\n") + "\n";
        let mut fewest_missing = required.to_vec();
        for separator in *b",;\t" {
            let header = records(&text, separator).take(MOST_ROWS_ABOVE_HEADER + 1).find_map(|(line, cells)| {
                let columns: Vec<String> = cells.iter().map(|cell| plain(cell).collect()).collect();
                let missing: Vec<_> = required.iter().copied().filter(|name| find(&columns, name).is_none()).collect();
                let complete = missing.is_empty();
                if missing.len() < fewest_missing.len() {
                    fewest_missing = missing;
                }
                complete.then_some((line, columns))
            });
            if let Some((header_line, columns)) = header {
                let table = Self { path: path.to_owned(), text, separator, columns, header_line };
                let repeated = |name: &&&str| table.columns.iter().filter(|column| is(column, name)).count() > 1;
                return match required.iter().find(repeated) {
                    Some(name) => Err(table.error(header_line, format!("two columns are named `{name}`"))),
                    None => Ok(table),
                };
            }
        }
        let cause = if text.trim().is_empty() {
            "is empty".to_owned()
        } else if fewest_missing.len() < required.len() {
            format!("has no column named `{}`", fewest_missing.join("` or `"))
        } else {
            format!("is not a CSV table with the columns `{}`", required.join("`, `"))
        };
        Err(Error::file(path, cause))
    }

    /// Whether the header names `column`.
    pub fn has(&self, column: &str) -> bool {
        find(&self.columns, column).is_some()
    }

    /// The rows that hold anything. A header that is repeated, as in joined files, is skipped.
    pub fn rows(&self) -> impl Iterator<Item = Result<Row<'_>>> {
        let is_header = |cells: &StringRecord| {
            cells.len() == self.columns.len() && self.columns.iter().zip(cells).all(|(column, cell)| is(column, cell))
        };
        records(&self.text, self.separator)
            .filter(move |(line, cells)| *line > self.header_line && !is_header(cells))
            .map(|(line, cells)| match cells.iter().skip(self.columns.len()).find(|cell| !cell.is_empty()) {
                Some(_) => Err(self.error(line, "has more cells than the header has columns")),
                None => Ok(Row { table: self, cells, line }),
            })
    }

    /// Blames a line of the file for `cause`.
    pub fn error(&self, line: u64, cause: impl Display) -> Error {
        Error::file(&self.path, format!("line {line}: {cause}"))
    }
}

impl Row<'_> {
    /// The trimmed cell in `column`; empty if there is none.
    pub fn text(&self, column: &str) -> &str {
        let cell = find(&self.table.columns, column).and_then(|index| self.cells.get(index)).unwrap_or("");
        cell.strip_prefix('\'').filter(|rest| needs_apostrophe(rest)).unwrap_or(cell)
    }

    /// A finite number with a decimal point or a decimal comma; none for an empty cell.
    pub fn number(&self, column: &str) -> Result<Option<f64>> {
        self.read(column, "a number", |cell| {
            cell.replace(',', ".").parse().ok().filter(|value: &f64| value.is_finite())
        })
    }

    /// A whole number from 0 up, which may be written `12.0`; none for an empty cell.
    pub fn count(&self, column: &str) -> Result<Option<u64>> {
        self.read(column, "a whole number from 0 up, with no thousands separator", |cell| {
            // `1,000` and `1.000` are one or a thousand, depending on the country.
            let ambiguous = cell.rsplit_once([',', '.']).is_some_and(|(whole, rest)| whole != "0" && rest == "000");
            let value: f64 = cell.replace(',', ".").parse().ok()?;
            (!ambiguous && value.fract() == 0.0 && (0.0..1e15).contains(&value)).then_some(value as u64)
        })
    }

    /// True or false, as people and spreadsheets in several languages spell them; none for an empty cell.
    pub fn flag(&self, column: &str) -> Result<Option<bool>> {
        self.read(column, "true or false", |cell| match cell.to_lowercase().as_str() {
            "true" | "1" | "yes" | "y" | "x" | "wahr" | "vrai" | "verdadero" | "verdadeiro" | "vero" | "waar" => {
                Some(true)
            }
            "false" | "0" | "no" | "n" | "falsch" | "faux" | "falso" | "onwaar" => Some(false),
            _ => None,
        })
    }

    /// What `parse` makes of a cell that should be `expected`; none for an empty cell.
    pub fn read<T>(&self, column: &str, expected: &str, parse: impl FnOnce(&str) -> Option<T>) -> Result<Option<T>> {
        match self.text(column) {
            "" => Ok(None),
            cell => parse(cell)
                .map(Some)
                .ok_or_else(|| self.error(format!("`{column}` is {cell:?}, but must be {expected}"))),
        }
    }

    /// Blames this row for `cause`.
    pub fn error(&self, cause: impl Display) -> Error {
        self.table.error(self.line, cause)
    }
}

/// The records that hold anything, each with the line that it ends on.
fn records(text: &str, separator: u8) -> impl Iterator<Item = (u64, StringRecord)> {
    let mut reader: Reader<&[u8]> = ReaderBuilder::new()
        .delimiter(separator)
        .has_headers(false)
        .flexible(true)
        .trim(Trim::All)
        .from_reader(text.as_bytes());
    let next = move || {
        let mut cells = StringRecord::new();
        // Valid text in memory, with rows of any length, leaves the reader no way to fail.
        reader.read_record(&mut cells).ok()?.then(|| (reader.position().line() - 1, cells))
    };
    std::iter::from_fn(next).filter(|(_, cells)| cells.iter().any(|cell| !cell.is_empty()))
}

fn plain(name: &str) -> impl Iterator<Item = char> {
    name.chars().filter(|letter| letter.is_alphanumeric()).flat_map(char::to_lowercase)
}

fn is(column: &str, name: &str) -> bool {
    column.chars().eq(plain(name))
}

fn find(columns: &[String], name: &str) -> Option<usize> {
    columns.iter().position(|column| is(column, name))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::report::table::as_text;

    type LineFrameAndPhase = (u64, Option<u64>, Option<f64>);

    fn read(text: &str) -> Result<Vec<LineFrameAndPhase>> {
        let table = Table::parse(Path::new("t.csv"), text, &["render_frame", "phase"])?;
        table
            .rows()
            .map(|row| row.and_then(|row| Ok((row.line, row.count("render_frame")?, row.number("phase")?))))
            .collect()
    }

    #[test]
    fn every_usual_form_gives_the_same_values_and_true_lines() {
        for (text, line) in [
            ("render_frame,phase\n3,0.5", 2),
            ("sep=;\r\nMy picks;\r\n\r\nPhase ;Render Frame\r\n;\r\n\r\n0,5; 3,0\r\n;\r\n", 7),
            ("\tRENDER_FRAME\tphase\t\r   \r\t\"3\"\t5E-1\t\r", 3),
            ("render_frame,phase\nrender_frame,phase\n3,\"0,5\"\n\n\n", 3),
        ] {
            assert_eq!(read(text).unwrap(), [(line, Some(3), Some(0.5))], "{text:?}");
        }
    }

    #[test]
    fn unclear_tables_are_refused_with_the_cause() {
        for (text, cause) in [
            (" \n", "is empty"),
            ("phase,frame\n", "has no column named `render_frame`"),
            ("{}", "is not a CSV table"),
            ("phase,render_frame,Phase\n", "line 1: two columns are named `phase`"),
            ("render_frame,phase\n3,0,5\n", "line 2: has more cells"),
            ("render_frame;phase\n1.000;0.5\n", "line 2: `render_frame` is \"1.000\""),
            ("render_frame;phase\n1,201;0.5\n", "no thousands separator"),
            ("render_frame,phase\n-1,0.5\n", "line 2: `render_frame`"),
            ("render_frame,phase\n1,NaN\n", "line 2: `phase`"),
        ] {
            let message = read(text).unwrap_err().to_string();
            assert!(message.contains(cause), "{message}");
        }
    }

    #[test]
    fn text_that_looks_like_a_formula_comes_back_unchanged() {
        for name in ["=1+1", "'=1+1", "@x", "-y", "'plain", "plain"] {
            let written = as_text(name);
            assert!(!written.starts_with(['=', '@', '-']));
            let table = Table::parse(Path::new("t.csv"), &format!("name\n{written}"), &["name"]).unwrap();
            assert_eq!(table.rows().next().unwrap().unwrap().text("name"), name);
        }
    }
}
