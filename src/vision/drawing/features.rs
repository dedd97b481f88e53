//! What a piece is recognised by: histograms of its colours, of its neighbours' colours and of its extent.

use super::Pieces;
use super::stretches::{Stretch, borders};
use crate::vision::View;

const BINS: usize = 16;
/// Luma, Cb and Cr of the piece, the same of its neighbours, then its width and its height.
const WEIGHTS: [f32; 8] = [0.2, 0.15, 0.15, 0.12, 0.07, 0.07, 0.12, 0.12];

/// Histograms that add up to at most 1 together.
#[derive(Clone, Debug)]
pub(super) struct Features([[f32; BINS]; WEIGHTS.len()]);

impl Features {
    /// The histogram intersection, from 0 to 1.
    pub fn likeness(&self, other: &Self) -> f32 {
        let mut shared = [0.0; BINS];
        for (ours, theirs) in self.0.iter().zip(&other.0) {
            for ((shared, &ours), &theirs) in shared.iter_mut().zip(ours).zip(theirs) {
                *shared += if ours < theirs { ours } else { theirs };
            }
        }
        shared.iter().sum()
    }
}

pub(super) fn describe(pieces: &Pieces, channels: [View<u8>; 3]) -> Vec<Features> {
    let mut features = vec![Features([[0.0; BINS]; WEIGHTS.len()]); pieces.list.len()];
    for &Stretch { y, ref columns, label } in pieces.stretches.iter().filter(|stretch| stretch.y % 2 == 0) {
        for x in columns.clone().step_by(4) {
            let [luma, blue, red] = channels.map(|channel| f32::from(channel.at(x, y)));
            // Colour differences rarely stray far from grey, so their bins are finer.
            for (histogram, bin) in features[label].0.iter_mut().zip([luma / 17.0, blue / 8.0 - 8.5, red / 8.0 - 8.5]) {
                vote(histogram, bin);
            }
        }
    }
    features.iter_mut().for_each(normalise);
    borders(&pieces.stretches, |a, b, length| {
        for (piece, neighbour) in [(a, b), (b, a)] {
            for channel in 0..3 {
                let colours = features[neighbour].0[channel];
                features[piece].0[3 + channel]
                    .iter_mut()
                    .zip(colours)
                    .for_each(|(sum, share)| *sum += share * length as f32);
            }
        }
    });
    for (features, piece) in features.iter_mut().zip(&pieces.list) {
        for (histogram, spread) in features.0[6..].iter_mut().zip(piece.spread) {
            vote(histogram, spread.sqrt());
        }
        normalise(features);
    }
    features
}

/// Shares one vote between the two bins around `position`.
fn vote(histogram: &mut [f32; BINS], position: f32) {
    let position = position.clamp(0.0, BINS as f32 - 1.001);
    let share = position - (position as u8) as f32;
    histogram[position as usize] += 1.0 - share;
    histogram[position as usize + 1] += share;
}

fn normalise(features: &mut Features) {
    for (histogram, weight) in features.0.iter_mut().zip(WEIGHTS) {
        let scale = weight / histogram.iter().sum::<f32>().max(1e-3);
        histogram.iter_mut().for_each(|bin| *bin *= scale);
    }
}
