//! The pictures of one slot.

use serde::{Deserialize, Serialize};

use super::region::Region;
use crate::report::page::Jpeg;

/// One slot's pictures for the page, from [`super::Gallery::capture`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SlotPictures(pub(in crate::report) Pictures<Jpeg>);

impl SlotPictures {
    /// The most bytes that they take in the page.
    pub fn size(&self) -> usize {
        let mut size = 0;
        self.0.map(&mut |jpeg| size += jpeg.url().len());
        size
    }
}

/// `P` is a JPEG while the run lasts, and its number once it is in the page.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(in crate::report) struct Pictures<P> {
    pub a: P,
    pub c: P,
    pub inbetweens: Vec<InbetweenPictures<P>>,
}

/// Crops are left out where the whole pictures are not reduced, since the page can cut its own.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(in crate::report) struct InbetweenPictures<P> {
    pub region: Region,
    pub a_crop: Option<P>,
    pub c_crop: Option<P>,
    pub candidates: Vec<Option<CandidatePictures<P>>>,
    pub fused: Option<CandidatePictures<P>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(in crate::report) struct CandidatePictures<P> {
    pub whole: P,
    pub crop: Option<P>,
    pub faults: Option<P>,
}

impl<P> Pictures<P> {
    /// The same layout, with each picture converted.
    pub fn map<Q>(&self, convert: &mut impl FnMut(&P) -> Q) -> Pictures<Q> {
        let (a, c) = (convert(&self.a), convert(&self.c));
        let inbetweens = self.inbetweens.iter().map(|own| InbetweenPictures {
            region: own.region,
            a_crop: own.a_crop.as_ref().map(&mut *convert),
            c_crop: own.c_crop.as_ref().map(&mut *convert),
            candidates: own.candidates.iter().map(|each| each.as_ref().map(|each| each.map(convert))).collect(),
            fused: own.fused.as_ref().map(|fused| fused.map(convert)),
        });
        Pictures { a, c, inbetweens: inbetweens.collect() }
    }
}

impl<P> CandidatePictures<P> {
    fn map<Q>(&self, convert: &mut impl FnMut(&P) -> Q) -> CandidatePictures<Q> {
        let (whole, crop) = (convert(&self.whole), self.crop.as_ref().map(&mut *convert));
        CandidatePictures { whole, crop, faults: self.faults.as_ref().map(convert) }
    }
}
