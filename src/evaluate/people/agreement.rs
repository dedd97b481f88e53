//! Kendall's tau among people, and between each metric and them.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::Serialize;
use serde_json::json;

use super::rankings::{Rankings, Ranks};
use super::{Calibration, FOLDS, Spread, mean, tau_b};
use crate::error::{Error, Result};
use crate::evaluate::Cases;
use crate::evaluate::figure::row;
use crate::evaluate::outputs::{Destinations, Heading, Outputs};
use crate::evaluate::panel::{Marks, scorer_for};
use crate::pipeline::Progress;
use crate::report::some;
use crate::score::Metric;
use crate::score::fmis::Params;

/// How to compare the metrics with people.
#[derive(Clone, Debug, Default)]
pub struct AgreementOptions {
    /// For the FMIS family.
    pub params: Params,
    /// Whether to search p too.
    pub calibrate: bool,
    /// The reports to write.
    pub reports: Destinations,
}

/// How far people agree with one another and with each metric. It displays as tables.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Agreement {
    /// How many people ranked anything.
    pub participants: usize,
    /// The cases in which someone told two candidates apart.
    #[serde(skip)]
    pub cases: Vec<CaseAgreement>,
    /// The mean, over the cases, of the mean tau between two people.
    pub people: Option<f64>,
    /// Each metric's mean tau over the cases.
    pub metrics: BTreeMap<&'static str, f64>,
    /// The search of p, for each metric that has one, if it was asked for.
    pub calibration: BTreeMap<&'static str, Calibration>,
}

/// The agreement on one case.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct CaseAgreement {
    /// The case's name.
    pub case: String,
    /// How many people's rankings count.
    pub participants: usize,
    /// The taus of every two of them.
    pub people: Option<Spread>,
    /// Each metric's mean tau with them.
    pub metrics: BTreeMap<&'static str, f64>,
}

/// Compares the rankings in `files` with one another and with every metric, and writes the reports.
pub fn agreement(
    cases: &Cases,
    files: &[PathBuf],
    options: &AgreementOptions,
    progress: &dyn Progress,
) -> Result<Agreement> {
    let rankings = Rankings::read(files, cases)?;
    let inputs = cases.files().chain(files.iter().map(PathBuf::as_path));
    let (cases, people) = ranked_cases(cases, &rankings, progress)?;
    if options.calibrate && people.len() < FOLDS {
        return Err(Error::Job(format!(
            "calibrating needs rankings of at least {FOLDS} cases, and there are {}",
            people.len()
        )));
    }
    let params = options.params;
    let mut outputs = Outputs::create(
        &options.reports,
        inputs,
        Heading {
            title: "Agreement with people",
            format: "tweenpick-agreement",
            list: "cases",
            run: &json!({ "participants": rankings.participants, "methods": cases.methods, "params": params }),
            columns: row(
                &[&"case", &"participants", &"people", &"q1", &"median", &"q3"],
                Metric::ALL.map(Metric::name),
            ),
        },
    )?;

    let scorer = scorer_for(&Metric::ALL, params);
    let (mut results, mut kept_marks) = (Vec::new(), Vec::new());
    cases.each(
        progress,
        |index, case| {
            let (marks, people) = (case.load()?.mark(&scorer, &Metric::ALL).1, &people[index]);
            let pairs = people
                .iter()
                .enumerate()
                .flat_map(|(i, one)| people[..i].iter().filter_map(|other| tau_b(&paired(one, other))));
            let result = CaseAgreement {
                case: case.name.clone(),
                participants: people.len(),
                people: Spread::of(pairs.collect()),
                metrics: Metric::ALL.map(|metric| (metric.name(), with_people(&marks, people, metric, params))).into(),
            };
            Ok((result, Some(marks).filter(|_| options.calibrate)))
        },
        |_, (result, marks)| {
            outputs.push(&result, |table| {
                let people = result.people.as_ref();
                table.text(&result.case).value(result.participants).rounded(people.map(|people| people.mean), 6);
                let quartiles = [0, 1, 2].map(|index| people.map(|people| people.quartiles[index]));
                let taus = Metric::ALL.map(|metric| Some(result.metrics[metric.name()]));
                quartiles.into_iter().chain(taus).fold(table, |table, value| table.rounded(value, 6)).end_row()
            })?;
            results.push(result);
            kept_marks.extend(marks);
            Ok(())
        },
    )?;

    let calibrated = [Metric::DaFmis, Metric::BdaFmis].into_iter().filter_map(|metric| {
        let at =
            |case: usize, p| with_people(&kept_marks[case], &people[case], metric, Params { p: Some(p), ..params });
        Some((metric.name(), Calibration::search(kept_marks.len(), at)?))
    });
    let overall = |name| Some((name, mean(results.iter().map(|case| case.metrics[name]))?));
    let agreement = Agreement {
        participants: rankings.participants.len(),
        people: mean(results.iter().filter_map(|case| Some(case.people.as_ref()?.mean))),
        metrics: Metric::ALL.map(Metric::name).into_iter().filter_map(overall).collect(),
        calibration: calibrated.collect(),
        cases: results,
    };
    outputs.finish(&agreement, &agreement.figures())?;
    Ok(agreement)
}

/// The cases in which someone told two candidates apart, each with the rankings that do.
fn ranked_cases<'a>(
    cases: &Cases,
    rankings: &'a Rankings,
    progress: &dyn Progress,
) -> Result<(Cases, Vec<Vec<&'a Ranks>>)> {
    let (mut ranked, mut people) = (cases.clone(), Vec::new());
    ranked.list.clear();
    let (mut partial, mut undecided) = (Vec::new(), Vec::new());
    for (case, by_person) in cases.list.iter().zip(&rankings.by_case) {
        let mut decided = Vec::new();
        for (&person, ranks) in by_person {
            let whose = || format!("{:?} in case {:?}", rankings.participants[person], case.name);
            if ranks.iter().flatten().count() < case.candidates.iter().flatten().count() {
                partial.push(whose());
            }
            if tau_b(&paired(ranks, ranks)).is_some() { decided.push(ranks) } else { undecided.push(whose()) }
        }
        if !decided.is_empty() {
            ranked.list.push(case.clone());
            people.push(decided);
        }
    }
    let faults = [
        (partial, "left candidates out, so only the rest are compared"),
        (undecided, "told no candidates apart, and cannot count"),
    ];
    for (whose, fault) in faults.iter().filter(|(whose, _)| !whose.is_empty()) {
        progress.warning(&format!(
            "{} {fault}; the first is that of {}",
            some(whose.len() as u64, "ranking"),
            whose[0]
        ));
    }
    if people.is_empty() {
        return Err(Error::Job("no ranking tells two candidates apart".to_owned()));
    }
    Ok((ranked, people))
}

/// The two sides' ranks for the methods that both have.
fn paired(one: &Ranks, other: &Ranks) -> Vec<(f64, f64)> {
    one.iter().zip(other).filter_map(|(one, other)| one.zip(*other)).collect()
}

/// A metric's mean tau with the people. Where it scores all alike it has no opinion, which counts as 0.
fn with_people(marks: &[Option<Marks>], people: &[&Ranks], metric: Metric, params: Params) -> f64 {
    let ranks = marks.iter().map(|marks| Some(-f64::from(marks.as_ref()?.under(metric, params).value))).collect();
    mean(people.iter().map(|person| tau_b(&paired(&ranks, person)).unwrap_or(0.0))).unwrap_or(0.0)
}
