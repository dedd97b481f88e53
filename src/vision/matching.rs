//! Matching ORB descriptors by Hamming distance.

use fearless_simd::{dispatch, prelude::*};
use fearless_simd_macros::simd;

use super::orb::Descriptor;

/// A distance sits above an index in one lane, so the least lane is the nearest and, among equals, the first.
const INDEX_BITS: u32 = 23;
const INDEX_MASK: u32 = (1 << INDEX_BITS) - 1;

/// For each of `from`, the index of its nearest in `to`, if that one's nearest is it in turn.
///
/// # Panics
/// If either list has over eight million descriptors.
pub fn mutual_nearest(from: &[Descriptor], to: &[Descriptor]) -> Vec<Option<usize>> {
    assert!(from.len().max(to.len()) < INDEX_MASK as usize);
    if to.is_empty() {
        return vec![None; from.len()];
    }
    dispatch!(super::simd::level(), simd => match_all(simd, from, to))
}

/// Each distance is worked out once and serves both directions.
#[simd]
fn match_all<S: Simd>(simd: S, from: &[Descriptor], to: &[Descriptor]) -> Vec<Option<usize>> {
    let lanes = S::u32s::LEN;
    // Lanes past the end repeat the last descriptor, and lose every tie to it.
    let mut blocks = Vec::with_capacity(to.len().div_ceil(lanes));
    for first in (0..to.len()).step_by(lanes) {
        let mut words = [S::u32s::splat(simd, 0); 8];
        for lane in 0..lanes {
            for (words, word) in words.iter_mut().zip(to[(first + lane).min(to.len() - 1)]) {
                words[lane] = word;
            }
        }
        blocks.push(words);
    }

    let mut backward = vec![S::u32s::splat(simd, u32::MAX); blocks.len()];
    let mut forward = Vec::with_capacity(from.len());
    let first_indices = S::u32s::from_fn(simd, |lane| lane as u32);
    for (index, &descriptor) in (0u32..).zip(from) {
        let (mut nearest, mut indices) = (S::u32s::splat(simd, u32::MAX), first_indices);
        for (words, backward) in blocks.iter().zip(&mut backward) {
            // Most processors count bits by the byte, so the bytes are added up only once.
            let mut by_byte = S::u8s::splat(simd, 0);
            for (&words, word) in words.iter().zip(descriptor) {
                by_byte += (words ^ word).bitcast::<S::u8s>().count_ones();
            }
            let distances: S::u32s = by_byte.pairwise_widening_add().pairwise_widening_add() << INDEX_BITS;
            nearest = nearest.min(distances | indices);
            *backward = (*backward).min(distances | index);
            indices += lanes as u32;
        }
        forward.push((nearest.reduce_min() & INDEX_MASK) as usize);
    }
    let returns =
        |index: usize, nearest: usize| (backward[nearest / lanes][nearest % lanes] & INDEX_MASK) as usize == index;
    forward.into_iter().enumerate().map(|(index, nearest)| returns(index, nearest).then_some(nearest)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::vision::{simd::same_on_every_level, testing::noise};

    fn nearest(one: &Descriptor, among: &[Descriptor]) -> Option<usize> {
        let distance = |other: &Descriptor| one.iter().zip(other).map(|(x, y)| (x ^ y).count_ones()).sum::<u32>();
        (0..among.len()).min_by_key(|&index| distance(&among[index]))
    }

    #[test]
    fn matches_are_those_of_a_plain_search_ties_included() {
        let descriptors = |count, seed| -> Vec<Descriptor> {
            let bits = noise(8, count, seed);
            bits.view().rows().map(|row| std::array::from_fn(|i| u32::from(row[i] & 3) << (4 * i))).collect()
        };
        for (from, to) in [(0, 3), (3, 0), (1, 1), (40, 17), (16, 64), (203, 199)] {
            let (from, to) = (descriptors(from, 1), descriptors(to, 2));
            let mutual = |index: usize| {
                nearest(&from[index], &to).filter(|&to_index| nearest(&to[to_index], &from) == Some(index))
            };
            assert_eq!(same_on_every_level(|| mutual_nearest(&from, &to)), Vec::from_iter((0..from.len()).map(mutual)));
        }
        assert_eq!(mutual_nearest(&[[0; 8]], &[[u32::MAX; 8]]), [Some(0)]);
    }
}
