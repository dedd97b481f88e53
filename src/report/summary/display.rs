//! The closing summary on the terminal.

use std::fmt::{self, Display, Formatter};

use super::{Stats, Summary};
use crate::report::difficulty_name;

impl Display for Summary {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let moving = self.slots - self.cuts - self.stills;
        write!(
            out,
            "{}: {moving} moving, {} still, {}",
            some(self.slots, "slot"),
            self.stills,
            some(self.cuts, "cut")
        )?;
        if self.overall.inbetweens == 0 {
            return Ok(());
        }
        write_table(out, &self.table())?;
        if self.overall.repeats > 0 {
            let repeats = some(self.overall.repeats, "inbetween");
            write!(out, "\nNothing was picked for {repeats} in moving slots, so the frame before is repeated.")?;
        }
        if let Some(best) = self.best.filter(|_| self.renders.len() > 1) {
            let (name, metric) = (printable(&self.renders[best.render]), self.metric.name());
            write!(out, "\nBest single render: {name}. Picking scores {:+.1} against it ({metric}).", best.gain)?;
        }
        if let Some(lowest) = self.lowest {
            write!(out, "\nLowest score: {:.1}, in slot {}.", lowest.score, lowest.slot)?;
            match self.need_a_look {
                0 => {}
                1 => write!(out, " 1 slot needs a look.")?,
                many => write!(out, " {many} slots need a look.")?,
            }
        }
        Ok(())
    }
}

impl Summary {
    /// The table's columns, each with its heading, a cell per render, and a cell for the picks.
    fn table(&self) -> Vec<Vec<String>> {
        let column =
            |heading: &str, cells: Vec<String>, picks: String| [vec![heading.to_owned()], cells, vec![picks]].concat();
        let figures = |heading: &str, group: &super::Group, figure: fn(Stats) -> f64| {
            let cell =
                |stats: Option<Stats>| stats.map_or_else(|| "-".to_owned(), |stats| format!("{:.1}", figure(stats)));
            column(heading, group.renders.iter().map(|render| cell(render.scores)).collect(), cell(group.picks))
        };
        let overall = &self.overall;
        let wins = overall.renders.iter().map(|render| render.wins.to_string()).collect();
        let mut columns = vec![
            column("render", self.renders.iter().map(|name| printable(name)).collect(), "(picks)".to_owned()),
            column("wins", wins, (overall.inbetweens - overall.repeats).to_string()),
        ];
        let shares = overall.renders.iter().map(|render| Some(format!("{:.0}%", 100.0 * render.share?)));
        if let Some(shares) = shares.collect() {
            columns.push(column("share", shares, String::new()));
        }
        if self.lowest.is_some() {
            columns.push(figures("mean", overall, |stats| stats.mean));
            columns.push(figures("low 5%", overall, |stats| stats.low));
            for (&level, group) in self.by_difficulty.iter().filter(|_| self.by_difficulty.len() > 1) {
                columns.push(figures(difficulty_name(level), group, |stats| stats.mean));
            }
        }
        columns
    }
}

/// Writes aligned columns of equal length, each line after a newline.
pub(crate) fn write_table(out: &mut impl fmt::Write, columns: &[Vec<String>]) -> fmt::Result {
    for row in 0..columns[0].len() {
        for (index, column) in columns.iter().enumerate() {
            let (cell, width) = (&column[row], column.iter().map(|cell| cell.chars().count()).max().unwrap_or(0));
            if index == 0 { write!(out, "\n  {cell:<width$}")? } else { write!(out, "  {cell:>width$}")? }
        }
    }
    Ok(())
}

pub(crate) fn some(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// A file's name must not be able to send commands to the terminal.
pub(crate) fn printable(name: &str) -> String {
    name.replace(char::is_control, "?")
}
