//! How far a candidate is from the true frame.

mod chamfer;
mod psnr;
mod ssim;

use std::collections::BTreeMap;

use serde::Serialize;

pub use chamfer::Lines;
pub use psnr::{PSNR_OF_EQUALS, psnr};
pub use ssim::ssim;

use crate::media::{Family, Frame, with_sample};
use crate::vision::{Sample, View};

/// A distance, or a likeness, to the true frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Measure {
    /// PSNR of the luma, at its own bit depth.
    PsnrY,
    /// PSNR of 8-bit red, green and blue together.
    PsnrRgb,
    /// SSIM of the luma; see [`ssim`].
    Ssim,
    /// Chamfer line distance; see [`Lines`]. The only one for which lower is better.
    Chamfer,
}

/// A value for each measure that was asked for and could be taken.
pub type Measures = BTreeMap<Measure, f64>;

impl Measure {
    /// Every measure.
    pub const ALL: [Self; 4] = [Self::PsnrY, Self::PsnrRgb, Self::Ssim, Self::Chamfer];

    /// The name used in reports.
    pub fn name(self) -> &'static str {
        match self {
            Self::PsnrY => "psnr_y",
            Self::PsnrRgb => "psnr_rgb",
            Self::Ssim => "ssim",
            Self::Chamfer => "chamfer",
        }
    }

    /// The decimals worth showing in a summary.
    pub(super) fn decimals(self) -> usize {
        match self {
            Self::PsnrY | Self::PsnrRgb => 2,
            Self::Ssim => 4,
            Self::Chamfer => 7,
        }
    }

    /// `value`, signed so that higher is better.
    pub(super) fn merit(self, value: f64) -> f64 {
        if self == Self::Chamfer { -value } else { value }
    }
}

/// A rectangle of a picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Region {
    pub x: usize,
    pub y: usize,
    pub width: usize,
    pub height: usize,
}

/// A frame with what the chosen measures need of it. A true frame's serves every candidate.
pub(super) struct Specimen<'a> {
    measures: &'a [Measure],
    frame: &'a Frame,
    rgb: Option<Frame>,
    lines: Option<Lines>,
}

impl<'a> Specimen<'a> {
    pub fn new(frame: &'a Frame, measures: &'a [Measure]) -> Self {
        let rgb = measures.contains(&Measure::PsnrRgb).then(|| frame.to_rgb8());
        Self { measures, frame, rgb, lines: measures.contains(&Measure::Chamfer).then(|| Lines::of(frame.picture())) }
    }

    /// Compares two frames of one size and format, whole or within a region. A region has no chamfer distance.
    pub fn compare(&self, other: &Self, region: Option<Region>) -> Measures {
        let layout = self.frame.layout();
        let take = |measure| match measure {
            Measure::Chamfer => Some(self.lines.as_ref().filter(|_| region.is_none())?.distance(other.lines.as_ref()?)),
            Measure::PsnrRgb => {
                let (one, other) = (self.rgb.as_ref()?, other.rgb.as_ref()?);
                Some(psnr::<u8>(&[0, 1, 2].map(|index| within(region, one.plane(index), other.plane(index))), 255))
            }
            _ if layout.family == Family::Rgb => {
                on_luma(measure, within(region, self.frame.picture().luma, other.frame.picture().luma), 255)
            }
            _ => with_sample!(layout, T => {
                on_luma::<T>(measure, within(region, self.frame.plane(0), other.frame.plane(0)), layout.max())
            }),
        };
        self.measures.iter().filter_map(|&measure| Some((measure, take(measure)?))).collect()
    }
}

fn on_luma<T: Sample>(measure: Measure, (one, other): (View<T>, View<T>), peak: u32) -> Option<f64> {
    if measure == Measure::Ssim { ssim(one, other, peak) } else { Some(psnr(&[(one, other)], peak)) }
}

fn within<'a, T>(region: Option<Region>, one: View<'a, T>, other: View<'a, T>) -> (View<'a, T>, View<'a, T>) {
    let Some(Region { x, y, width, height }) = region else { return (one, other) };
    (one.crop(x, y, width, height), other.crop(x, y, width, height))
}
