//! Connected regions of a mask, found run by run rather than pixel by pixel.

use std::ops::Range;

use crate::vision::View;

/// Set pixels that follow one another in a row.
pub(super) struct Run {
    /// Indices into a plane without padding.
    pub span: Range<usize>,
    pub region: usize,
}

/// The 4-connected regions of a mask, numbered in reading order.
pub(super) struct Regions {
    pub runs: Vec<Run>,
    pub count: usize,
}

impl Regions {
    /// `mask` holds zeros and ones.
    pub fn new(mask: View<u8>) -> Self {
        let width = mask.width();
        let (mut runs, mut sets) = (Vec::<Run>::new(), Sets::default());
        let mut above = 0;
        for (y, row) in mask.rows().enumerate() {
            let row_start = runs.len();
            let mut x = seek(row, 0, 1);
            while x < width {
                let end = seek(row, x, 0);
                let (span, region) = (y * width + x..y * width + end, sets.add());
                while above < row_start && runs[above].span.end + width <= span.start {
                    above += 1;
                }
                for run in runs[above..row_start].iter().take_while(|run| run.span.start + width < span.end) {
                    sets.join(run.region, region);
                }
                runs.push(Run { span, region });
                x = seek(row, end, 1);
            }
            above = row_start;
        }
        let (numbers, count) = sets.numbered();
        runs.iter_mut().for_each(|run| run.region = numbers[run.region]);
        Self { runs, count }
    }
}

/// Where `wanted` next occurs from `start` on, or the row's length.
fn seek(row: &[u8], start: usize, wanted: u8) -> usize {
    let (words, rest) = row[start..].as_chunks::<16>();
    for (index, &word) in words.iter().enumerate() {
        let hits = u128::from_le_bytes(word) ^ u128::from_le_bytes([1 - wanted; 16]);
        if hits != 0 {
            return start + 16 * index + hits.trailing_zeros() as usize / 8;
        }
    }
    row.len() - rest.iter().skip_while(|&&value| value != wanted).count()
}

/// Disjoint sets, each known by its lowest member.
#[derive(Default)]
pub(super) struct Sets(Vec<usize>);

impl Sets {
    pub fn singles(count: usize) -> Self {
        Self((0..count).collect())
    }

    fn add(&mut self) -> usize {
        self.0.push(self.0.len());
        self.0.len() - 1
    }

    pub fn root(&mut self, mut member: usize) -> usize {
        while self.0[member] != member {
            self.0[member] = self.0[self.0[member]];
            member = self.0[member];
        }
        member
    }

    pub fn join(&mut self, a: usize, b: usize) {
        let (a, b) = (self.root(a), self.root(b));
        self.0[a.max(b)] = a.min(b);
    }

    /// Each member's set, numbered from 0, and the number of sets.
    pub fn numbered(mut self) -> (Vec<usize>, usize) {
        let mut count = 0;
        for member in 0..self.0.len() {
            let parent = self.0[member];
            self.0[member] = if parent == member { count } else { self.0[parent] };
            count += usize::from(parent == member);
        }
        (self.0, count)
    }
}
