//! Tells a render's copy of a source frame from the inbetweens around it.

use std::sync::Arc;

use super::signature::{CODE, Progress};
use super::{Footage, Signature, Window};

/// A source frame, with the neighbours that say which way its inbetweens would lean.
#[derive(Clone, Debug)]
pub(crate) struct Mark {
    pub(super) index: u64,
    pub(super) own: Arc<Signature>,
    pub(super) before: Option<Arc<Signature>>,
    pub(super) after: Option<Arc<Signature>>,
}

/// A slot's A, then C and the frames after it as far as they are known.
pub(crate) type Marks<'a> = &'a [Mark];

impl Mark {
    /// The mark of a frame in the source's window, which should hold its neighbours too.
    pub fn at<F: Footage>(source: &Window<F>, index: u64) -> Option<Self> {
        let signature = |index: i64| source.get(index).map(|seen| Arc::clone(&seen.signature));
        let at = index as i64;
        Some(Self { index, own: signature(at)?, before: signature(at - 1), after: signature(at + 1) })
    }

    /// How far `picture` is from being this frame, in slots: near 0 for a copy, near 0.5 for a 2x inbetween,
    /// and infinite for something else altogether.
    pub(super) fn misfit(&self, picture: &Signature, noise: i16) -> f32 {
        if picture.deviation(&self.own) > 1.5 * CODE + f32::from(noise) {
            return f32::INFINITY;
        }
        let leanings = [&self.before, &self.after]
            .into_iter()
            .flatten()
            .filter_map(|other| picture.progress(&self.own, other, noise));
        // Noise adds to `away` but not to `along`. Yet in a swaying motion, a distant frame can have no lean by chance.
        let misfit =
            |Progress { along, away, certainty }| f32::abs(along).max(0.6 * (away - (1.0 - certainty))) * certainty;
        leanings.map(misfit).fold(0.0, f32::max)
    }
}

/// Whether `picture` is nearer to the slot from `a` to `c` than to the slots on either side.
///
/// With `strictly`, it must also be clearly nearer to both ends than they are to each other.
pub(super) fn lies_between(picture: &Signature, a: &Mark, c: &Mark, strictly: bool) -> bool {
    let (to_a, to_c) = (picture.distance(&a.own), picture.distance(&c.own));
    let step = a.own.distance(&c.own);
    let slack = if strictly { 1.0 } else { 1.1 };
    let nearer_than = |own: f32, end: &Mark, beyond: &Option<Arc<Signature>>| {
        // A neighbouring slot in which hardly anything happens has nothing to be mistaken for.
        beyond
            .as_ref()
            .is_none_or(|beyond| beyond.distance(&end.own) < 0.1 * step || own <= slack * picture.distance(beyond))
    };
    nearer_than(to_a, c, &c.after) && nearer_than(to_c, a, &a.before) && (!strictly || to_a.max(to_c) < 0.9 * step)
}
