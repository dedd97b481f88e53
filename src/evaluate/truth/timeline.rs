//! Each render's measures along the clip, in bounded memory.

use super::judged::{Judged, Place};
use super::tally::{Sums, add_each};
use crate::evaluate::Measure;
use crate::evaluate::figure::{Chart, Content, Figure};
use crate::score::Kind;

/// Past this many points, every two become one.
const MOST_POINTS: usize = 2000;

#[derive(Default)]
pub(super) struct Timeline {
    /// Each point holds two to this power of slots.
    doublings: u32,
    /// Per point, each render's sums.
    points: Vec<Vec<Sums>>,
}

impl Timeline {
    pub fn add(&mut self, judged: &Judged) {
        let Place::Slot { slot, kind } = judged.place else { return };
        while (slot >> self.doublings) as usize >= MOST_POINTS {
            let merged = |pair: &[Vec<Sums>]| {
                let mut sums = pair[0].clone();
                sums.iter_mut().zip(pair[1..].iter().flatten()).for_each(|(sums, more)| sums.merge(more));
                sums
            };
            self.points = self.points.chunks(2).map(merged).collect();
            self.doublings += 1;
        }
        let point = (slot >> self.doublings) as usize;
        self.points.resize(point + 1, vec![Sums::default(); judged.candidates.len()]);
        add_each(&mut self.points[point], judged, |candidate| Some(&candidate.filter(|_| kind != Kind::Cut)?.whole));
    }

    /// None for triplets, which have no order.
    pub fn figure(&self, measure: Measure, renders: &[String]) -> Option<Figure> {
        self.points.first()?;
        let places = self.points.iter().enumerate().map(|(point, sums)| {
            (
                (point << self.doublings).to_string(),
                sums.iter().map(|sums| sums.means().get(&measure).copied()).collect(),
            )
        });
        let note = match self.doublings {
            0 => "Cuts are left out.".to_owned(),
            doublings => format!("Each point is the mean of {} slots. Cuts are left out.", 1u64 << doublings),
        };
        let chart = Chart {
            across: "slot",
            up: measure.name(),
            decimals: measure.decimals(),
            series: renders.into(),
            places: places.collect(),
        };
        Some(Figure::new(format!("{} per slot", measure.name()), note, Content::Lines(chart)))
    }
}
