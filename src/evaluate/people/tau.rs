//! Comparing rankings.

use std::cmp::Ordering;

use serde::Serialize;

/// Kendall's tau-b of paired values, as SciPy's `kendalltau` gives it. None if either side is all ties.
pub fn tau_b(pairs: &[(f64, f64)]) -> Option<f64> {
    let sign = |one: f64, other: f64| one.partial_cmp(&other).unwrap_or(Ordering::Equal) as i64;
    let (mut agreement, mut untied_x, mut untied_y) = (0, 0, 0);
    for (index, one) in pairs.iter().enumerate() {
        for other in &pairs[..index] {
            let (x, y) = (sign(one.0, other.0), sign(one.1, other.1));
            (agreement, untied_x, untied_y) = (agreement + x * y, untied_x + x.abs(), untied_y + y.abs());
        }
    }
    (untied_x > 0 && untied_y > 0).then(|| agreement as f64 / (untied_x as f64 * untied_y as f64).sqrt())
}

/// The mean; none of nothing.
pub(crate) fn mean(values: impl IntoIterator<Item = f64>) -> Option<f64> {
    let (sum, count) = values.into_iter().fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    (count > 0.0).then(|| sum / count)
}

/// What a box plot shows of some values.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Spread {
    /// Their mean.
    pub mean: f64,
    /// The first quartile, the median and the third quartile, interpolated linearly.
    pub quartiles: [f64; 3],
    /// The least and the greatest value within 1.5 box heights of the box.
    pub whiskers: [f64; 2],
    /// The distinct values beyond the whiskers.
    pub outliers: Vec<f64>,
}

impl Spread {
    /// None of no values.
    pub fn of(mut values: Vec<f64>) -> Option<Self> {
        values.sort_by(f64::total_cmp);
        let mean = mean(values.iter().copied())?;
        let quartiles = [0.25, 0.5, 0.75].map(|share| {
            let place = share * (values.len() - 1) as f64;
            let (below, above) = (values[place.floor() as usize], values[place.ceil() as usize]);
            below + (above - below) * place.fract()
        });
        // Taus are multiples of one step, so they often lie right on a whisker's limit.
        let reach = 1.5 * (quartiles[2] - quartiles[0]) + 1e-9;
        values.dedup();
        let (within, outliers): (Vec<_>, _) =
            values.into_iter().partition(|value| (quartiles[0] - reach..=quartiles[2] + reach).contains(value));
        let whiskers = [within.first()?.min(quartiles[0]), within.last()?.max(quartiles[2])];
        Some(Self { mean, quartiles, whiskers, outliers })
    }
}
