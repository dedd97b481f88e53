//! The tables and charts of a [`TruthSummary`].

use std::fmt::{self, Display, Formatter};

use super::{Group, Grouping, Picking, TruthSummary};
use crate::evaluate::figure::{self, Chart, Content, Figure, cell, row};
use crate::evaluate::measure::{Measure, Measures};
use crate::report::difficulty_name;
use crate::score::Metric;

impl Group {
    fn name(&self) -> &str {
        match &self.grouping {
            Grouping::Overall => "overall",
            Grouping::Roi => "region of interest",
            Grouping::Difficulty(level) => difficulty_name(*level),
            Grouping::Still => "still",
            Grouping::Cut => "cut",
            Grouping::Tag(tag) => tag,
        }
    }
}

impl TruthSummary {
    pub(super) fn figures(&self) -> Vec<Figure> {
        let (tags, groups): (Vec<_>, Vec<_>) =
            self.groups.iter().partition(|group| matches!(group.grouping, Grouping::Tag(_)));
        let mut notes = Vec::new();
        notes.extend(
            groups.iter().any(|group| group.grouping == Grouping::Cut).then_some("Overall leaves out the cuts."),
        );
        notes.extend(self.measures.contains(&Measure::Chamfer).then_some("Lower is better for chamfer alone."));
        let mut figures = vec![self.means("Means against the truth", &notes.join(" "), &groups)];
        figures.extend(self.picking.as_ref().map(|picking| self.picks(picking)));
        if !tags.is_empty() {
            figures.extend(self.measures.iter().map(|&measure| self.bars("motion tag", measure, &tags)));
            figures.push(self.means("Means per motion tag", "", &tags));
        }
        let levels: Vec<_> =
            self.groups.iter().filter(|group| matches!(group.grouping, Grouping::Difficulty(_))).collect();
        figures.extend(
            self.measures
                .first()
                .filter(|_| levels.len() > 1)
                .map(|&measure| self.bars("difficulty", measure, &levels)),
        );
        figures
    }

    fn names(&self) -> impl Iterator<Item = &'static str> {
        self.measures.iter().map(|measure| measure.name())
    }

    fn cells(&self, means: &Measures) -> impl Iterator<Item = String> {
        self.measures.iter().map(|measure| cell(means.get(measure).copied(), measure.decimals()))
    }

    fn means(&self, title: &str, note: &str, groups: &[&Group]) -> Figure {
        let rows = groups.iter().flat_map(|group| {
            self.renders.iter().zip(&group.renders).enumerate().map(|(index, (name, render))| {
                let count = if render.count < group.count {
                    format!("{} of {}", render.count, group.count)
                } else {
                    group.count.to_string()
                };
                row(&[&if index == 0 { group.name() } else { "" }, name, &count], self.cells(&render.means))
            })
        });
        Figure::table(title, note, row(&[&"group", &"render", &"count"], self.names()), rows)
    }

    fn picks(&self, picking: &Picking) -> Figure {
        let against_best = |label: &str, means: &Measures| {
            let compared = self.measures.iter().zip(self.cells(means)).map(|(measure, value)| {
                let Some((mean, best)) = means.get(measure).zip(picking.best_single.get(measure)) else { return value };
                let gain = cell(Some(mean - best), measure.decimals());
                format!("{value} ({}{gain})", if gain.starts_with('-') { "" } else { "+" })
            });
            row(&[&label], compared)
        };
        let best = self.measures.iter().zip(self.cells(&picking.best_single));
        let best = best
            .map(|(measure, value)| format!("{value} ({})", picking.best_render.get(measure).map_or("-", |name| name)));
        let mut rows = vec![row(&[&"best single render"], best)];
        rows.extend(
            Metric::ALL
                .iter()
                .filter_map(|metric| Some(against_best(metric.name(), picking.metrics.get(metric.name())?))),
        );
        rows.extend([against_best("perfect picks", &picking.perfect), against_best("repeating A", &picking.repeat)]);
        Figure::table(
            format!("Picks over the {} that move", picking.count),
            "In brackets, the change from the best single render. Each column has its own best render and perfect picks.",
            row(&[&"picked by"], self.names()),
            rows,
        )
    }

    fn bars(&self, across: &'static str, measure: Measure, groups: &[&Group]) -> Figure {
        let values = |group: &Group| group.renders.iter().map(|render| render.means.get(&measure).copied()).collect();
        let places = groups.iter().map(|group| (group.name().to_owned(), values(group))).collect();
        let chart =
            Chart { across, up: measure.name(), decimals: measure.decimals(), series: self.renders.clone(), places };
        Figure::new(
            format!("{} per {across}", measure.name()),
            "The axis starts just under the least value.",
            Content::Bars(chart),
        )
    }
}

impl Display for TruthSummary {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        figure::print(out, &self.figures())
    }
}
