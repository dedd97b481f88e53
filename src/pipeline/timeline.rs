//! When the output's frames are shown.

use super::span::Span;
use super::{MAX_FACTOR, Rate};
use crate::error::{Error, Result};
use crate::media::{Rational, VideoInfo};

/// A render's frame serves an output frame whose phase is within this share of a slot of its own.
pub const PHASE_TOLERANCE: f64 = 0.07;

/// One frame of the output.
#[derive(Clone, Copy, Debug)]
pub(super) struct Moment {
    /// In the timeline's time base.
    pub time: i64,
    pub duration: i64,
    /// 0 for A itself and 1 for C.
    pub phase: f64,
}

#[derive(Clone, Copy, Debug)]
enum Grid {
    /// Each slot is split evenly, and a tick of the source is `scale` ticks of the output.
    PerSlot { factor: i64, scale: i64 },
    /// Frames come every `interval` ticks, the first with the source's frame at `source_start`.
    Constant { interval: i64, source_start: i64, start: i64 },
}

/// Maps the source's slots to output frames.
#[derive(Clone, Debug)]
pub(super) struct Timeline {
    pub time_base: Rational,
    /// The nominal frame rate.
    pub rate: Rational,
    /// Output frames per slot, on average.
    pub ratio: f64,
    grid: Grid,
    source_base: Rational,
    /// The source's timestamp that becomes 0.
    shift: i64,
}

impl Timeline {
    /// `ratios` are the renders' frames per source frame.
    pub fn new(wanted: Rate, ratios: &[f64], source: &VideoInfo, span: &Span) -> Result<Self> {
        let shift = if span.excerpt.start.is_some() { span.first_time } else { 0 };
        let source_base = source.time_base;
        let (time_base, rate, grid) =
            match if wanted == Rate::FollowRenders { followed(ratios, source.rate) } else { wanted } {
                Rate::Fps(rate) => {
                    // Fine ticks keep a start offset that is no whole number of frames.
                    let fine = (10_000 / rate.0).max(1);
                    let time_base = Rational(1, rate.0 * fine);
                    let start = (source.seconds(span.first_time - shift) / f64::from(time_base)).round() as i64;
                    (
                        time_base,
                        rate,
                        Grid::Constant {
                            interval: i64::from(rate.1) * i64::from(fine),
                            source_start: span.first_time,
                            start,
                        },
                    )
                }
                Rate::Factor(factor) => {
                    let factor = factor as i32;
                    let scale = if source_base.1.checked_mul(factor).is_some() { factor } else { 1 };
                    let grid = Grid::PerSlot { factor: factor.into(), scale: scale.into() };
                    (Rational(source_base.0, source_base.1 * scale), source.rate * Rational(factor, 1), grid)
                }
                Rate::FollowRenders => unreachable!("it was resolved above"),
            };
        let ratio = f64::from(rate) / f64::from(source.rate);
        if ratio > f64::from(MAX_FACTOR) + 0.5 {
            return Err(Error::Settings(format!(
                "{} frames a second are over {MAX_FACTOR} times the source's",
                f64::from(rate)
            )));
        }
        Ok(Self { time_base, rate, ratio, grid, source_base, shift })
    }

    /// Whether the output has a constant rate whatever the source's timestamps are.
    pub fn is_constant(&self) -> bool {
        matches!(self.grid, Grid::Constant { .. })
    }

    /// How far a render's frame may be from the phase wanted. Two output frames never share one.
    pub fn tolerance(&self) -> f64 {
        PHASE_TOLERANCE.min(0.45 / self.ratio)
    }

    pub fn seconds(&self, time: i64) -> f64 {
        time as f64 * f64::from(self.time_base.0) / f64::from(self.time_base.1)
    }

    /// The output's frames from the source's timestamp `from` up to `to`.
    pub fn moments(&self, from: i64, to: i64) -> Vec<Moment> {
        match self.grid {
            Grid::PerSlot { factor, scale } => {
                let time = |step: i64| (from - self.shift) * scale + step * (to - from) * scale / factor;
                (0..factor)
                    .map(|step| Moment {
                        time: time(step),
                        duration: time(step + 1) - time(step),
                        phase: step as f64 / factor as f64,
                    })
                    .collect()
            }
            Grid::Constant { interval, source_start, start } => {
                // Counted in output frames, and exactly, so that no frame falls in two slots or in none.
                let numerator = |time: i64| {
                    i128::from(time - source_start) * i128::from(self.source_base.0) * i128::from(self.rate.0)
                };
                let denominator = i128::from(self.source_base.1) * i128::from(self.rate.1);
                // A frame that a rounded timestamp puts a hair before a source frame belongs with that frame.
                let first_from = |time: i64| (numerator(time) + denominator * 15 / 16).div_euclid(denominator);
                let moment = |frame: i128| {
                    let phase =
                        (frame * denominator - numerator(from)) as f64 / (numerator(to) - numerator(from)) as f64;
                    let phase = if (phase - phase.round()).abs() <= self.tolerance() {
                        phase.round()
                    } else {
                        (phase * 1e4).round() / 1e4
                    };
                    Moment { time: start + frame as i64 * interval, duration: interval, phase: phase.clamp(0.0, 1.0) }
                };
                (first_from(from)..first_from(to)).map(moment).collect()
            }
        }
    }
}

/// The highest rate that all renders with a whole factor serve, or else the lowest of them.
fn followed(ratios: &[f64], source_rate: Rational) -> Rate {
    let whole: Vec<_> = ratios.iter().filter(|ratio| ratio.fract() == 0.0).map(|&ratio| ratio as u32).collect();
    match (whole.iter().min(), ratios.first()) {
        (Some(&least), _) => {
            Rate::Factor((2..=least).rfind(|factor| whole.iter().all(|own| own % factor == 0)).unwrap_or(least))
        }
        (None, Some(ratio)) => {
            let fps = f64::from(source_rate) * ratio;
            let in_1001ths = (fps * 1001.0).round() as i32;
            Rate::Fps(Rational(in_1001ths, 1001).reduce())
        }
        (None, None) => Rate::Factor(2),
    }
}
