//! The tables and box plots of an [`Agreement`].

use std::fmt::{self, Display, Formatter};

use super::{Agreement, CaseAgreement, FOLDS};
use crate::evaluate::figure::{self, Chart, Content, Figure, cell, row};
use crate::report::some;
use crate::score::Metric;

impl Agreement {
    pub(super) fn figures(&self) -> Vec<Figure> {
        let names = Metric::ALL.map(Metric::name);
        let taus = |case: &CaseAgreement| names.map(|name| case.metrics.get(name).copied());
        let chart = Chart {
            across: "case",
            up: "Kendall's tau",
            decimals: 3,
            series: row(&[], names),
            places: self.cases.iter().map(|case| (case.case.clone(), taus(case).into())).collect(),
        };
        let boxes = self.cases.iter().map(|case| case.people.clone()).collect();

        let per_case = self.cases.iter().map(|case| {
            let people = cell(case.people.as_ref().map(|people| people.mean), 3);
            row(&[&case.case, &case.participants, &people], taus(case).map(|tau| cell(tau, 3)))
        });
        let means = names.map(|name| cell(self.metrics.get(name).copied(), 3));
        let with_box = || self.cases.iter().filter_map(|case| Some((case, case.people.as_ref()?.quartiles[0])));
        let in_box = names.map(|name| {
            let reached = with_box().filter(|(case, floor)| case.metrics[name] >= floor - 1e-9).count();
            format!("{reached}/{}", with_box().count())
        });
        let totals =
            [row(&[&"(mean)", &"", &cell(self.people, 3)], means), row(&[&"(in or above the box)", &"", &""], in_box)];

        let mut figures = vec![
            Figure::new(
                "People and metrics",
                "Each box holds the middle half of the taus between two people. A marker is a metric's mean tau with \
                 them: in or above the box, it agrees with people as well as they agree with one another.",
                Content::Boxes { chart, boxes },
            ),
            Figure::table(
                format!("Kendall's tau-b, {}", some(self.participants as u64, "participant")),
                "Under people, the mean tau between two participants; under a metric, its mean tau with them.",
                row(&[&"case", &"participants", &"people"], names),
                per_case.chain(totals),
            ),
        ];
        figures.extend(self.calibration_figures().into_iter().flatten());
        figures
    }

    fn calibration_figures(&self) -> Option<[Figure; 2]> {
        let searches = self.calibration.iter().map(|(name, search)| {
            let choices = search.trials.iter().map(|trial| trial.p);
            let [least, most] = [f32::min, f32::max].map(|pick| cell(choices.clone().reduce(pick), 2));
            row(&[name, &cell(Some(search.p), 2), &format!("{least} to {most}")], [cell(Some(search.test_tau), 3)])
        });
        let tried = self.calibration.values().next()?.curve.iter().enumerate();
        let taus = |step: usize| self.calibration.values().map(|search| Some(search.curve[step].1)).collect();
        let places = tried.map(|(step, &(p, _))| (cell(Some(p), 2), taus(step))).collect();
        let chart =
            Chart { across: "p", up: "mean tau", decimals: 3, series: row(&[], self.calibration.keys()), places };
        Some([
            Figure::table(
                "Calibration",
                format!(
                    "p is the median choice of every search on 3 of {FOLDS} folds; each was tested on the other 2."
                ),
                row(&[], ["metric", "p", "choices", "test tau"]),
                searches,
            ),
            Figure::new(
                "Agreement by p",
                "On all cases. A flat top means that they hardly settle p.",
                Content::Lines(chart),
            ),
        ])
    }
}

impl Display for Agreement {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        figure::print(out, &self.figures())
    }
}
