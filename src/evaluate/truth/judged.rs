//! One slot or triplet, measured against its true frame.

use std::collections::BTreeMap;

use serde::Serialize;

use super::TruthOptions;
use crate::error::Result;
use crate::evaluate::figure::row;
use crate::evaluate::measure::{Measure, Measures, Region, Specimen};
use crate::evaluate::panel::Marks;
use crate::media::Frame;
use crate::report::table::TableWriter;
use crate::report::{difficulty_name, kind_name};
use crate::score::{Difficulty, Kind, Score};

#[derive(Debug, Serialize)]
#[serde(untagged)]
pub(super) enum Place {
    Slot { slot: u64, kind: Kind },
    Triplet { case: String, tags: Vec<String> },
}

#[derive(Debug, Serialize)]
pub(super) struct Judged {
    #[serde(flatten)]
    pub place: Place,
    pub difficulty: Option<Difficulty>,
    /// One per render.
    pub candidates: Vec<Option<Candidate>>,
    /// What repeating A would give. Only where picks are judged.
    #[serde(skip)]
    pub repeat: Option<Measures>,
    /// The index of each metric's pick.
    pub picks: BTreeMap<&'static str, Option<usize>>,
}

#[derive(Debug, Serialize)]
pub(super) struct Candidate {
    #[serde(skip_serializing_if = "Option::is_none")]
    render_frame: Option<u64>,
    #[serde(flatten)]
    pub whole: Measures,
    #[serde(rename = "roi", skip_serializing_if = "Option::is_none")]
    pub region: Option<Measures>,
    pub scores: BTreeMap<&'static str, Score>,
}

/// A candidate before it is measured.
pub(super) struct Offer {
    pub frame: Frame,
    pub render_frame: Option<u64>,
    pub marks: Option<Marks>,
}

/// The frames that a slot's candidates are measured against.
pub(super) struct Truth<'a> {
    pub a: &'a Frame,
    pub b: &'a Frame,
    pub region: Option<Region>,
}

impl Place {
    /// Triplets are chosen to move.
    pub fn kind(&self) -> Kind {
        match self {
            Self::Slot { kind, .. } => *kind,
            Self::Triplet { .. } => Kind::Moving,
        }
    }
}

impl Judged {
    pub fn measure(
        place: Place,
        difficulty: Option<Difficulty>,
        truth: Truth,
        offers: impl Iterator<Item = Option<Offer>>,
        options: &TruthOptions,
    ) -> Self {
        let specimen = |frame| Specimen::new(frame, &options.measures);
        let wanted = specimen(truth.b);
        let measure = |Offer { frame, render_frame, marks }: &Offer| {
            let offered = Specimen::new(frame, &options.measures);
            let score = |marks: &Marks| {
                options.metrics.iter().map(|&metric| (metric.name(), marks.under(metric, options.params))).collect()
            };
            Candidate {
                render_frame: *render_frame,
                whole: wanted.compare(&offered, None),
                region: truth.region.map(|region| wanted.compare(&offered, Some(region))),
                scores: marks.as_ref().map(score).unwrap_or_default(),
            }
        };
        let candidates = offers.map(|offer| offer.as_ref().map(measure)).collect();
        let picking = place.kind() == Kind::Moving && !options.metrics.is_empty();
        let repeat = picking.then(|| wanted.compare(&specimen(truth.a), None));
        Self { place, difficulty, candidates, repeat, picks: BTreeMap::new() }
    }

    /// The CSV's columns, for slots or for triplets.
    pub fn columns(triplets: bool, options: &TruthOptions) -> Vec<String> {
        let mut columns = match triplets {
            false => row(&[], ["slot", "kind", "difficulty", "candidate", "render_frame"]),
            true => row(&[], ["case", "tags", "difficulty", "candidate"]),
        };
        columns.extend(options.measures.iter().map(|measure| measure.name().to_owned()));
        columns.extend(in_regions(options).filter(|_| triplets).map(|measure| format!("roi_{}", measure.name())));
        columns.extend(options.metrics.iter().map(|metric| metric.name().to_owned()));
        columns.push("picked_by".to_owned());
        columns
    }

    pub fn write_rows(&self, table: &mut TableWriter, renders: &[String], options: &TruthOptions) -> Result<()> {
        for (index, (name, candidate)) in renders.iter().zip(&self.candidates).enumerate() {
            let candidate = candidate.as_ref();
            match &self.place {
                Place::Slot { slot, kind } => table.value(slot).value(kind_name(*kind)),
                Place::Triplet { case, tags } => table.text(case).text(&tags.join("|")),
            };
            table.optional(self.difficulty.map(difficulty_name)).text(name);
            let is_triplet = matches!(self.place, Place::Triplet { .. });
            if !is_triplet {
                table.optional(candidate.and_then(|candidate| candidate.render_frame));
            }
            let whole = options.measures.iter().map(|measure| (measure, candidate.map(|candidate| &candidate.whole)));
            let region =
                in_regions(options).map(|measure| (measure, candidate.and_then(|candidate| candidate.region.as_ref())));
            for (measure, measures) in whole.chain(region.filter(|_| is_triplet)) {
                table.rounded(
                    measures.and_then(|measures| measures.get(measure).copied()),
                    measure.decimals() as i32 + 2,
                );
            }
            for metric in &options.metrics {
                table.rounded(candidate.and_then(|candidate| Some(candidate.scores.get(metric.name())?.value)), 3);
            }
            let picked_by = options
                .metrics
                .iter()
                .map(|metric| metric.name())
                .filter(|name| self.picks.get(name) == Some(&Some(index)));
            table.value(picked_by.collect::<Vec<_>>().join("|")).end_row()?;
        }
        Ok(())
    }
}

fn in_regions(options: &TruthOptions) -> impl Iterator<Item = &Measure> {
    options.measures.iter().filter(|&&measure| measure != Measure::Chamfer)
}
