//! A plane of labels as stretches of one label, which are far fewer than its pixels.

use std::ops::Range;

use fearless_simd::{dispatch, prelude::*, u32x16};

use crate::vision::lanes::LANES;
use crate::vision::{Plane, simd::level};

/// Pixels of one label that follow one another in a row.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Stretch {
    pub y: usize,
    pub columns: Range<usize>,
    pub label: usize,
}

/// In reading order.
pub(super) fn stretches(labels: &Plane<u32>) -> Vec<Stretch> {
    let mut stretches = Vec::new();
    dispatch!(level(), simd => {
        for (y, row) in labels.view().rows().enumerate() {
            let mut start = 0;
            let mut close = |end: usize| {
                stretches.push(Stretch { y, columns: start..end, label: row[start] as usize });
                start = end;
            };
            let vectors = row[1..].as_chunks::<LANES>().0;
            for (index, (&next, &here)) in vectors.iter().zip(row.as_chunks::<LANES>().0).enumerate() {
                let mut changes = u32x16::simd_from(simd, next).simd_ne(here).to_bitmask();
                while changes != 0 {
                    close(index * LANES + 1 + changes.trailing_zeros() as usize);
                    changes &= changes - 1;
                }
            }
            (vectors.len() * LANES + 1..=row.len()).filter(|&x| row.get(x) != Some(&row[x - 1])).for_each(close);
        }
    });
    stretches
}

/// Calls `touch` with the labels on both sides of each bit of border, and its length.
pub(super) fn borders(stretches: &[Stretch], mut touch: impl FnMut(usize, usize, usize)) {
    let mut above: &[Stretch] = &[];
    for row in stretches.chunk_by(|a, b| a.y == b.y) {
        row.windows(2).for_each(|pair| touch(pair[0].label, pair[1].label, 1));
        let mut below = row;
        while let (Some(upper), Some(lower)) = (above.first(), below.first()) {
            let end = upper.columns.end.min(lower.columns.end);
            if upper.label != lower.label {
                touch(upper.label, lower.label, end - upper.columns.start.max(lower.columns.start));
            }
            above = &above[usize::from(upper.columns.end == end)..];
            below = &below[usize::from(lower.columns.end == end)..];
        }
        above = row;
    }
}
