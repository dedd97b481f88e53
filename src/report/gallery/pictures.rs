//! The pictures of one slot.

use std::convert::Infallible;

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
        let Ok(_) = self.0.try_map(&mut |jpeg| -> Result<(), Infallible> {
            size += jpeg.url().len();
            Ok(())
        });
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
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(in crate::report) struct CandidatePictures<P> {
    pub whole: P,
    pub crop: Option<P>,
    pub faults: Option<P>,
}

impl<P> Pictures<P> {
    /// The same layout, with each picture converted.
    pub fn try_map<Q, E>(&self, convert: &mut impl FnMut(&P) -> Result<Q, E>) -> Result<Pictures<Q>, E> {
        let (a, c, mut inbetweens) = (convert(&self.a)?, convert(&self.c)?, Vec::new());
        for inbetween in &self.inbetweens {
            let mut candidates = Vec::new();
            for candidate in &inbetween.candidates {
                candidates.push(match candidate {
                    None => None,
                    Some(CandidatePictures { whole, crop, faults }) => Some(CandidatePictures {
                        whole: convert(whole)?,
                        crop: crop.as_ref().map(&mut *convert).transpose()?,
                        faults: faults.as_ref().map(&mut *convert).transpose()?,
                    }),
                });
            }
            let a_crop = inbetween.a_crop.as_ref().map(&mut *convert).transpose()?;
            let c_crop = inbetween.c_crop.as_ref().map(&mut *convert).transpose()?;
            inbetweens.push(InbetweenPictures { region: inbetween.region, a_crop, c_crop, candidates });
        }
        Ok(Pictures { a, c, inbetweens })
    }
}
