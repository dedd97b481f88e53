//! Takes judged slots in order: makes each metric's pick, writes the reports and keeps the sums.

use std::path::Path;

use serde_json::json;

use super::judged::{Judged, Place};
use super::tally::Tally;
use super::timeline::Timeline;
use super::{TruthOptions, TruthSummary};
use crate::error::Result;
use crate::evaluate::outputs::{Heading, Outputs};
use crate::select::Selector;

pub(super) struct Ledger<'a> {
    options: &'a TruthOptions,
    renders: Vec<String>,
    /// One per metric.
    selectors: Vec<Selector>,
    outputs: Outputs,
    tally: Tally,
    timeline: Timeline,
}

impl<'a> Ledger<'a> {
    /// `truth` is a video, or a folder of `triplets`.
    pub fn create<'p>(
        truth: &Path,
        inputs: impl Iterator<Item = &'p Path>,
        triplets: bool,
        renders: Vec<String>,
        options: &'a TruthOptions,
    ) -> Result<Self> {
        let TruthOptions { measures, metrics, params, reports } = options;
        let truth = truth.display().to_string();
        let heading = Heading {
            title: &format!("Against the truth: {truth}"),
            format: "tweenpick-truth",
            list: if triplets { "cases" } else { "slots" },
            run: &json!({ "truth": truth, "renders": renders, "measures": measures, "metrics": metrics, "params": params }),
            columns: Judged::columns(triplets, options),
        };
        Ok(Self {
            options,
            selectors: metrics.iter().map(|&metric| Selector::new(renders.len(), metric)).collect(),
            outputs: Outputs::create(reports, inputs, heading)?,
            tally: Tally::default(),
            timeline: Timeline::default(),
            renders,
        })
    }

    pub fn push(&mut self, mut judged: Judged) -> Result<()> {
        for (&metric, selector) in self.options.metrics.iter().zip(&mut self.selectors) {
            let scores: Vec<_> =
                judged.candidates.iter().map(|candidate| candidate.as_ref()?.scores.get(metric.name())).collect();
            let pick = match judged.place {
                Place::Slot { slot, kind } => selector.pick(slot, kind, &scores),
                // One triplet says nothing about the next.
                Place::Triplet { .. } => Selector::new(scores.len(), metric).pick(0, judged.place.kind(), &scores),
            };
            judged.picks.insert(metric.name(), pick);
        }
        self.tally.add(&judged);
        self.timeline.add(&judged);
        self.outputs.push(&judged, |table| judged.write_rows(table, &self.renders, self.options))
    }

    pub fn finish(self) -> Result<TruthSummary> {
        let summary = self.tally.finish(self.renders, &self.options.measures);
        let mut figures = summary.figures();
        figures.extend(summary.measures.iter().filter_map(|&measure| self.timeline.figure(measure, &summary.renders)));
        self.outputs.finish(&summary, &figures)?;
        Ok(summary)
    }
}
