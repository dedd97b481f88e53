//! Ranking the candidates of still cases.

use std::fmt::{self, Display, Formatter};

use serde::Serialize;
use serde_json::json;

use super::Cases;
use super::figure::{self, Figure, cell, row};
use super::outputs::{Destinations, Heading, Outputs};
use super::panel::scorer_for;
use super::people::mean;
use crate::error::Result;
use crate::pipeline::Progress;
use crate::score::fmis::Params;
use crate::score::{Metric, Score};

/// Every case's candidates in order. It displays as a table of scores and a table of rankings.
#[derive(Clone, Debug, PartialEq)]
pub struct Standings {
    /// What the scores measure.
    pub metric: Metric,
    /// Every method that has a candidate in some case.
    pub methods: Vec<String>,
    /// One per case.
    pub cases: Vec<Ranking>,
}

/// One case's candidates.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Ranking {
    /// The case's name.
    pub case: String,
    /// Best first. A method with no result is left out.
    pub candidates: Vec<Ranked>,
}

/// One candidate's place.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Ranked {
    /// Its method's name.
    pub candidate: String,
    /// From 1. Equal scores share a rank.
    pub rank: usize,
    /// Its score.
    pub score: Score,
}

impl Ranking {
    /// Orders the methods that have a score. As in a video, one that only copies A or C comes after all that move.
    pub fn new(case: &str, scores: impl IntoIterator<Item = (String, Score)>) -> Self {
        let order = |one: &Score, other: &Score| one.frozen.cmp(&other.frozen).then(other.value.total_cmp(&one.value));
        let mut scores: Vec<_> = scores.into_iter().collect();
        scores.sort_by(|one, other| order(&one.1, &other.1));
        let ranked = |(name, score): &(String, Score)| {
            let rank = 1 + scores.partition_point(|(_, other)| order(other, score).is_lt());
            Ranked { candidate: name.clone(), rank, score: score.clone() }
        };
        Self { case: case.to_owned(), candidates: scores.iter().map(ranked).collect() }
    }

    fn of(&self, method: &str) -> Option<&Ranked> {
        self.candidates.iter().find(|ranked| ranked.candidate == method)
    }
}

/// Scores and orders the candidates of each case, and writes the reports.
pub fn rank(
    cases: &Cases,
    metric: Metric,
    params: Params,
    reports: &Destinations,
    progress: &dyn Progress,
) -> Result<Standings> {
    let mut outputs = Outputs::create(
        reports,
        cases.files(),
        Heading {
            title: "Rankings by metric",
            format: "tweenpick-rank",
            list: "cases",
            run: &json!({ "metric": metric, "params": params, "methods": cases.methods }),
            columns: row(&[], ["case", "candidate", "rank", "score", "frozen"]),
        },
    )?;
    let scorer = scorer_for(&[metric], params);
    let mut standings = Standings { metric, methods: cases.methods.clone(), cases: Vec::new() };
    cases.each(
        progress,
        |_, case| Ok(case.load()?.mark(&scorer, &[metric]).1),
        |case, marks| {
            let scores = cases
                .methods
                .iter()
                .zip(marks)
                .filter_map(|(name, marks)| Some((name.clone(), marks?.under(metric, params))));
            let ranking = Ranking::new(&case.name, scores);
            outputs.push(&ranking, |table| {
                cases.methods.iter().try_for_each(|method| {
                    let ranked = ranking.of(method);
                    table.text(&case.name).text(method).optional(ranked.map(|ranked| ranked.rank));
                    let score = ranked.map(|ranked| &ranked.score);
                    table.rounded(score.map(|score| score.value), 3).optional(score.map(|score| score.frozen)).end_row()
                })
            })?;
            standings.cases.push(ranking);
            Ok(())
        },
    )?;
    let totals: Vec<_> = standings.methods.iter().map(|method| standings.totals(method)).collect();
    outputs.finish(&totals, &standings.figures())?;
    Ok(standings)
}

#[derive(Serialize)]
struct Totals<'a> {
    candidate: &'a str,
    cases: usize,
    wins: usize,
    mean_rank: Option<f64>,
}

impl Standings {
    /// The first case alone, as a line per candidate, best first.
    pub fn first_case(&self) -> impl Display {
        let line = |ranked: &Ranked| {
            let note = if ranked.score.frozen { "only copies A or C" } else { "" };
            row(&[&ranked.candidate, &ranked.rank, &cell(Some(ranked.score.value), 2)], [note])
        };
        let lines = self.cases.iter().take(1).flat_map(|case| &case.candidates).map(line);
        Figure::table("", "", row(&[], ["candidate", "rank", self.metric.name(), ""]), lines)
    }

    fn totals<'a>(&self, method: &'a str) -> Totals<'a> {
        let ranks = self.cases.iter().filter_map(|case| Some(case.of(method)?.rank));
        let wins = ranks.clone().filter(|&rank| rank == 1).count();
        Totals { candidate: method, cases: ranks.clone().count(), wins, mean_rank: mean(ranks.map(|rank| rank as f64)) }
    }

    fn figures(&self) -> [Figure; 3] {
        let starred = |text: &str, ranked: &Ranked| format!("{text}{}", if ranked.score.frozen { "*" } else { "" });
        let scores = self.cases.iter().map(|case| {
            let score = |ranked: &Ranked| starred(&cell(Some(ranked.score.value), 2), ranked);
            row(&[&case.case], self.methods.iter().map(|method| case.of(method).map_or("-".to_owned(), score)))
        });
        let places = self.cases.iter().map(|case| {
            let tie = |place: usize, ranked: &Ranked| if ranked.rank < place { "= " } else { "" };
            let names = (1..)
                .zip(&case.candidates)
                .map(|(place, ranked)| tie(place, ranked).to_owned() + &starred(&ranked.candidate, ranked));
            row(&[&case.case], names)
        });
        let totals = self.methods.iter().map(|method| self.totals(method));
        let any_frozen = self.cases.iter().flat_map(|case| &case.candidates).any(|ranked| ranked.score.frozen);
        let note = if any_frozen { "* only copies A or C, so it ranks after the candidates that move." } else { "" };
        [
            Figure::table(format!("Scores ({})", self.metric.name()), note, row(&[&"case"], &self.methods), scores),
            Figure::table("Rankings", "", row(&[&"case"], 1..=self.methods.len()), places),
            Figure::table(
                "Over all cases",
                "",
                row(&[], ["method", "cases", "wins", "mean rank"]),
                totals.map(|of| row(&[&of.candidate, &of.cases, &of.wins], [cell(of.mean_rank, 2)])),
            ),
        ]
    }
}

impl Display for Standings {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        figure::print(out, &self.figures())
    }
}
