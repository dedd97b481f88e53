//! A picture read as a drawing: its lines, the flat pieces between them, and which piece of one frame is which in
//! the next. This follows AnimeInterp (Siyao et al. 2021), with hand-made features in place of its network's.

mod contours;
mod features;
mod pairing;
mod pieces;
mod regions;
mod stretches;

pub use contours::contours;
pub use pairing::PieceMatch;
pub use pieces::{Piece, Pieces};

use super::flow::Flow;
use super::{Picture, Plane, Pyramid, View};
use features::Features;

/// AnimeInterp's figures are for 960×540. Larger pictures are halved until they are about that size.
pub const LARGEST_AREA: usize = 600_000;

/// The lines and pieces of one frame, at its size or halved to within [`LARGEST_AREA`].
#[derive(Debug)]
pub struct Drawing {
    /// See [`contours`].
    pub lines: Plane<u8>,
    /// The areas that the lines enclose.
    pub pieces: Pieces,
    features: Vec<Features>,
}

impl Drawing {
    /// Analyses a frame.
    pub fn new(picture: Picture) -> Self {
        let level = Pyramid::level_within(picture.luma.width(), picture.luma.height(), LARGEST_AREA);
        Self::from_channels(super::filter::channels(picture, level).each_ref().map(Plane::view))
    }

    /// Analyses luma, Cb and Cr planes of one size, at that size.
    pub fn from_channels(channels: [View<u8>; 3]) -> Self {
        let lines = contours(channels);
        let pieces = Pieces::new(lines.view(), channels);
        let features = features::describe(&pieces, channels);
        Self { lines, pieces, features }
    }

    /// The pieces that are found again in `other`, a drawing of the same size.
    pub fn matches(&self, other: &Self) -> Vec<PieceMatch> {
        pairing::pair(self, other)
    }

    /// A coarse flow in which each matched piece moves as one, and the rest stands still.
    pub fn guide(&self, matches: &[PieceMatch]) -> Flow {
        let mut shifts = vec![[0.0; 2]; self.pieces.list.len()];
        for found in matches {
            shifts[found.from] = found.shift;
        }
        let [x, y] = [0, 1].map(|axis| self.pieces.labels.view().map(|label| shifts[label as usize][axis]));
        Flow { x, y }
    }
}
