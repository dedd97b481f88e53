//! Choosing p by five-fold search.

use serde::Serialize;

use super::tau::mean;

/// The cases are dealt into this many folds, in turn.
pub const FOLDS: usize = 5;
/// p is tried from 0.01 to 1 in this many steps.
const STEPS: u8 = 100;

/// One search on three folds, tested on the other two.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Trial {
    /// The folds left out of the search, from 0.
    pub tested_on: [usize; 2],
    /// The p that agreed best on the other three; the middle one of several that tie.
    pub p: f32,
    /// Its mean tau on those three.
    pub search_tau: f64,
    /// Its mean tau on the two left out.
    pub test_tau: f64,
}

/// The outcome of the search.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Calibration {
    /// The median of the trials' choices.
    pub p: f32,
    /// The mean of the trials' test taus: what to expect on other cases.
    pub test_tau: f64,
    /// One for each choice of three folds.
    pub trials: Vec<Trial>,
    /// Each p tried, with its mean tau on all cases.
    pub curve: Vec<(f32, f64)>,
}

impl Calibration {
    /// Searches p, given `agreement(case, p)`. None with fewer cases than [`FOLDS`].
    pub fn search(cases: usize, agreement: impl Fn(usize, f32) -> f64) -> Option<Self> {
        if cases < FOLDS {
            return None;
        }
        let tried: Vec<(f32, Vec<f64>)> = (1..=STEPS)
            .map(|step| f32::from(step) / f32::from(STEPS))
            .map(|p| (p, (0..cases).map(|case| agreement(case, p)).collect()))
            .collect();
        let mut trials = Vec::new();
        for tested_on in (0..FOLDS).flat_map(|first| (first + 1..FOLDS).map(move |second| [first, second])) {
            let on = |taus: &[f64], tested: bool| {
                mean((0..cases).filter(|case| tested_on.contains(&(case % FOLDS)) == tested).map(|case| taus[case]))
            };
            let search_tau = tried.iter().filter_map(|(_, taus)| on(taus, false)).reduce(f64::max)?;
            let best: Vec<_> = tried.iter().filter(|(_, taus)| on(taus, false) > Some(search_tau - 1e-9)).collect();
            let (p, taus) = best.get(best.len() / 2)?;
            trials.push(Trial { tested_on, p: *p, search_tau, test_tau: on(taus, true)? });
        }
        let mut choices: Vec<_> = trials.iter().map(|trial| trial.p).collect();
        choices.sort_by(f32::total_cmp);
        Some(Self {
            p: choices[choices.len() / 2],
            test_tau: mean(trials.iter().map(|trial| trial.test_tau))?,
            trials,
            curve: tried.into_iter().filter_map(|(p, taus)| Some((p, mean(taus)?))).collect(),
        })
    }
}
