//! Tables and charts. A page draws them all, and the terminal prints the tables.

use std::fmt::{self, Display, Formatter};

use serde::Serialize;

use super::people::Spread;
use crate::report::{printable, write_table};

/// One section of an evaluation's results.
#[derive(Clone, Debug, Serialize)]
pub(super) struct Figure {
    title: String,
    note: String,
    #[serde(flatten)]
    content: Content,
}

#[derive(Clone, Debug, Serialize)]
#[serde(tag = "type", rename_all = "lowercase")]
pub(super) enum Content {
    /// The first row is the heading.
    Table { rows: Vec<Vec<String>> },
    /// A group of bars at each place.
    Bars(Chart),
    /// A line through the places for each series.
    Lines(Chart),
    /// A box plot at each place, with a marker for each series.
    Boxes {
        #[serde(flatten)]
        chart: Chart,
        boxes: Vec<Option<Spread>>,
    },
}

/// Values of several series at a row of places.
#[derive(Clone, Debug, Serialize)]
pub(super) struct Chart {
    /// What the places are.
    pub across: &'static str,
    /// What the values are.
    pub up: &'static str,
    /// The decimals to show.
    pub decimals: usize,
    pub series: Vec<String>,
    /// Each place's name, and a value per series.
    pub places: Vec<(String, Vec<Option<f64>>)>,
}

impl Figure {
    pub fn new(title: impl Into<String>, note: impl Into<String>, content: Content) -> Self {
        Self { title: title.into(), note: note.into(), content }
    }

    /// Short rows are filled with empty cells.
    pub fn table(
        title: impl Into<String>,
        note: impl Into<String>,
        heading: Vec<String>,
        rows: impl IntoIterator<Item = Vec<String>>,
    ) -> Self {
        let width = heading.len();
        let mut rows: Vec<_> = [heading].into_iter().chain(rows).collect();
        rows.iter_mut().for_each(|row| row.resize(width, String::new()));
        Self::new(title, note, Content::Table { rows })
    }
}

/// A table's row: some cells, and then the rest.
pub(super) fn row(first: &[&dyn Display], rest: impl IntoIterator<Item: Display>) -> Vec<String> {
    first.iter().map(ToString::to_string).chain(rest.into_iter().map(|cell| cell.to_string())).collect()
}

/// A number in a table, or a dash for a gap.
pub(super) fn cell(value: Option<impl Into<f64>>, decimals: usize) -> String {
    value.map_or_else(
        || "-".to_owned(),
        |value| format!("{:.decimals$}", crate::report::round(value.into(), decimals as i32)),
    )
}

/// Prints the tables among `figures`, with no final newline.
pub(super) fn print(out: &mut Formatter, figures: &[Figure]) -> fmt::Result {
    let tables: Vec<_> = figures.iter().map(Figure::to_string).filter(|text| !text.is_empty()).collect();
    out.write_str(&tables.join("\n\n"))
}

/// A chart displays as nothing.
impl Display for Figure {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let Content::Table { rows } = &self.content else { return Ok(()) };
        let column = |index: usize| rows.iter().map(|row| printable(&row[index])).collect();
        let mut text = printable(&self.title);
        write_table(&mut text, &Vec::from_iter((0..rows[0].len()).map(column)))?;
        let lines = text.lines().chain([self.note.as_str()]).map(str::trim_end).filter(|line| !line.is_empty());
        out.write_str(&lines.collect::<Vec<_>>().join("\n"))
    }
}
