//! Segment-guided matching: which piece of one drawing is which in another, and how far it moved.

use super::stretches::Stretch;
use super::{Drawing, Piece, Pieces};

const SMALLEST_AREA: usize = 50;
const LARGEST_SHARE: f32 = 0.12;
/// Beyond this ratio of areas, and this distance in diagonals, a pair loses affinity.
const USUAL_RATIO: f32 = 3.0;
const USUAL_DISTANCE: f32 = 0.14;
/// The share of a piece that must land on its partner.
const OVERLAP: f32 = 0.8;
/// About this many of a piece's pixels stand for it when it is laid over its partner.
const PROBES: usize = 200;

/// A piece and its partner in another drawing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PieceMatch {
    /// The piece's index.
    pub from: usize,
    /// The partner's index.
    pub to: usize,
    /// The motion that lays the piece on its partner, in the drawings' pixels.
    pub shift: [f32; 2],
}

impl PieceMatch {
    /// The same match, seen from the partner.
    pub fn reversed(self) -> Self {
        Self { from: self.to, to: self.from, shift: self.shift.map(|shift| -shift) }
    }
}

pub(super) fn pair(from: &Drawing, to: &Drawing) -> Vec<PieceMatch> {
    let (width, height) = (from.lines.width() as f32, from.lines.height() as f32);
    let diagonal = length([width, height]);
    let [ours, theirs] = [from, to].map(|drawing| {
        let sizes = SMALLEST_AREA..=(LARGEST_SHARE * width * height) as usize;
        drawing.pieces.list.iter().enumerate().filter(|(_, piece)| sizes.contains(&piece.area)).collect::<Vec<_>>()
    });
    let mut our_best = vec![(0.0, usize::MAX); from.pieces.list.len()];
    let mut their_best = vec![(0.0, usize::MAX); to.pieces.list.len()];
    for &(a, piece) in &ours {
        for &(b, partner) in &theirs {
            let affinity = from.features[a].likeness(&to.features[b]) - penalty(piece, partner, diagonal);
            for (best, other) in [(&mut our_best[a], b), (&mut their_best[b], a)] {
                *best = if affinity > best.0 { (affinity, other) } else { *best };
            }
        }
    }
    let probes = probes(&from.pieces);
    let mutual = our_best.iter().enumerate().filter(|&(a, &(_, b))| their_best.get(b).is_some_and(|best| best.1 == a));
    let settled = |(a, &(_, b)): (usize, &(f32, usize))| {
        let shift = settle(&probes[a], offset(&from.pieces.list[a], &to.pieces.list[b]), &to.pieces, b)?;
        Some(PieceMatch { from: a, to: b, shift })
    };
    mutual.filter_map(settled).collect()
}

fn length([x, y]: [f32; 2]) -> f32 {
    (x * x + y * y).sqrt()
}

fn offset(piece: &Piece, partner: &Piece) -> [f32; 2] {
    [0, 1].map(|axis| partner.centre[axis] - piece.centre[axis])
}

fn penalty(piece: &Piece, partner: &Piece, diagonal: f32) -> f32 {
    let ratio = piece.area.max(partner.area) as f32 / piece.area.min(partner.area) as f32;
    let distance = length(offset(piece, partner)) / diagonal;
    // The second term also settles ties between twins in favour of the nearer.
    f32::from(ratio > USUAL_RATIO) * ratio / 20.0 + distance / if distance > USUAL_DISTANCE { 5.0 } else { 10.0 }
}

/// Evenly spaced pixels of each piece.
fn probes(pieces: &Pieces) -> Vec<Vec<[i32; 2]>> {
    let (mut probes, mut skip) = (vec![Vec::new(); pieces.list.len()], vec![0; pieces.list.len()]);
    for &Stretch { y, ref columns, label } in &pieces.stretches {
        let mut x = columns.start + skip[label];
        while x < columns.end {
            probes[label].push([x as i32, y as i32]);
            x += (pieces.list[label].area / PROBES) | 1;
        }
        skip[label] = x - columns.end;
    }
    probes
}

/// Climbs from `start` to the shift that lands most `probes` on `partner`, unless too few do even then.
fn settle(probes: &[[i32; 2]], start: [f32; 2], pieces: &Pieces, partner: usize) -> Option<[f32; 2]> {
    let labels = &pieces.labels;
    let landed = |[u, v]: [i32; 2]| {
        let places = probes.iter().map(|[x, y]| ((x + u) as usize, (y + v) as usize));
        places
            .filter(|&(x, y)| x < labels.width() && y < labels.height() && labels.at(x, y) as usize == partner)
            .count()
    };
    let start = start.map(|shift| shift.round() as i32);
    let mut best = (landed(start), start);
    for step in [8, 4, 2, 1] {
        let [u, v] = best.1;
        for shift in [[u - step, v], [u + step, v], [u, v - step], [u, v + step]] {
            let count = landed(shift);
            best = if count > best.0 { (count, shift) } else { best };
        }
    }
    (best.0 as f32 > OVERLAP * probes.len() as f32).then(|| best.1.map(|shift| shift as f32))
}
