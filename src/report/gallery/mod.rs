//! The page's pictures, made while the frames are at hand.

mod pictures;
mod region;
mod shelves;

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::page::Jpeg;
use super::{Colours, InbetweenReport, RunInfo, SlotReport};
use crate::score::{FaultMap, Kind};
use crate::vision::filter::shrink;
use crate::vision::{Picture, PictureBuf, Pyramid};
use pictures::{CandidatePictures, InbetweenPictures, Pictures};
use region::{Region, Trouble};

pub use pictures::SlotPictures;
pub(super) use shelves::{Need, Shelves};

/// The most bytes that pictures take in a page.
pub(super) const BUDGET: usize = 40_000_000;
/// A frame is halved until it has no more pixels than this.
const MOST_PIXELS: usize = 420_000;
const MOST_FAULT_PIXELS: usize = 60_000;
const WHOLE_QUALITY: u8 = 80;
const CROP_QUALITY: u8 = 88;
const FAULT_QUALITY: u8 = 60;
/// How many source frames are remembered for their other slot.
const REMEMBERED: usize = 32;

/// The frames of one slot, all of the source's size.
#[derive(Clone, Debug)]
pub struct SlotFrames<'a> {
    /// The source frame before the slot.
    pub a: Picture<'a>,
    /// The source frame after it.
    pub c: Picture<'a>,
    /// For each inbetween, what each render offers.
    pub candidates: Vec<Vec<Option<CandidateFrame<'a>>>>,
    /// For each inbetween, the fused frame if there is one. Empty without fusion.
    pub fused: Vec<Option<Picture<'a>>>,
    /// What the samples of all these pictures mean.
    pub colours: Colours,
}

/// One candidate's frame.
#[derive(Clone, Copy, Debug)]
pub struct CandidateFrame<'a> {
    /// The frame.
    pub picture: Picture<'a>,
    /// Where its faults lie, if the metric says.
    pub faults: Option<&'a FaultMap>,
}

/// Makes pictures of the slots that can still earn a place in the page. Threads may share it.
pub struct Gallery {
    halvings: usize,
    captured: Mutex<Shelves<()>>,
    source_frames: Mutex<VecDeque<(u64, Arc<OnceLock<Jpeg>>)>>,
}

impl Gallery {
    /// A gallery for the frames of `run`.
    pub fn new(run: &RunInfo) -> Self {
        Self {
            halvings: Pyramid::level_within(run.width, run.height, MOST_PIXELS),
            captured: Mutex::new(Shelves::new(BUDGET)),
            source_frames: Mutex::default(),
        }
    }

    /// The pictures of a scored slot, unless enough needier slots have been seen. `picked` is not read.
    ///
    /// Slots may come in any order, but each must also reach [`super::Reports::push`].
    pub fn capture(&self, slot: &SlotReport, frames: SlotFrames) -> Option<SlotPictures> {
        let need = Need::of(slot);
        let captured = || self.captured.lock().unwrap_or_else(PoisonError::into_inner);
        if slot.inbetweens.is_empty() || !captured().admit(need) {
            return None;
        }
        // In a still slot the candidates show nothing that A does not.
        let offered = slot.inbetweens.iter().zip(&frames.candidates).filter(|_| slot.kind != Kind::Still);
        let pictures = SlotPictures(Pictures {
            a: self.source_frame(frames.a, frames.colours),
            c: self.source_frame(frames.c, frames.colours),
            inbetweens: offered
                .enumerate()
                .map(|(index, (report, candidates))| {
                    self.inbetween(report, candidates, frames.fused.get(index).copied().flatten(), &frames)
                })
                .collect(),
        });
        captured().insert(need, pictures.size(), || ());
        Some(pictures)
    }

    /// Frames are known by their content, since a smoothed hold gives several slots the same A and C.
    fn source_frame(&self, picture: Picture, colours: Colours) -> Jpeg {
        let reduced = reduce(picture);
        let planes = [&reduced.luma, &reduced.chroma[0], &reduced.chroma[1]];
        let hash = planes.into_iter().fold(0, |seed, plane| xxh3_64_with_seed(plane.data(), seed));
        let mut remembered = self.source_frames.lock().unwrap_or_else(PoisonError::into_inner);
        let found = remembered.iter().find(|(known, _)| *known == hash).map(|(_, jpeg)| Arc::clone(jpeg));
        let jpeg = found.unwrap_or_else(|| {
            let jpeg = Arc::default();
            remembered.truncate(REMEMBERED);
            remembered.push_front((hash, Arc::clone(&jpeg)));
            jpeg
        });
        drop(remembered);
        jpeg.get_or_init(|| Jpeg::of_picture(reduced.picture(), colours, WHOLE_QUALITY)).clone()
    }

    fn inbetween(
        &self,
        report: &InbetweenReport,
        candidates: &[Option<CandidateFrame>],
        fused: Option<Picture>,
        frames: &SlotFrames,
    ) -> InbetweenPictures<Jpeg> {
        let reduced: Vec<_> = candidates.iter().map(|frame| frame.map(|frame| reduce(frame.picture))).collect();

        let region = self.worst_region(report, candidates, &reduced, frames);
        let whole = |reduced: &PictureBuf| Jpeg::of_picture(reduced.picture(), frames.colours, WHOLE_QUALITY);
        let crop = |picture| {
            let part = region::crop(picture, region).filter(|_| self.halvings > 0)?;
            Some(Jpeg::of_picture(part, frames.colours, CROP_QUALITY))
        };
        let candidates = candidates.iter().zip(&reduced).map(|(frame, reduced)| {
            let frame = (*frame)?;
            let faults = frame
                .faults
                .map(|map| shrink(map.view(), Pyramid::level_within(map.width(), map.height(), MOST_FAULT_PIXELS)));
            Some(CandidatePictures {
                whole: whole(reduced.as_ref()?),
                crop: crop(frame.picture),
                faults: faults.map(|map| Jpeg::of_plane(map.view(), FAULT_QUALITY)),
            })
        });
        let fused =
            fused.map(|fused| CandidatePictures { whole: whole(&reduce(fused)), crop: crop(fused), faults: None });
        InbetweenPictures {
            region,
            a_crop: crop(frames.a),
            c_crop: crop(frames.c),
            candidates: candidates.collect(),
            fused,
        }
    }

    /// One region serves every candidate, so that they can be compared. The likely pick's faults count most.
    fn worst_region(
        &self,
        report: &InbetweenReport,
        candidates: &[Option<CandidateFrame>],
        reduced: &[Option<PictureBuf>],
        frames: &SlotFrames,
    ) -> Region {
        let mut trouble = Trouble::new();
        let best = report.contenders().first().copied();
        for (frame, candidate) in candidates.iter().zip(&report.candidates) {
            if let Some(faults) = frame.and_then(|frame| frame.faults) {
                let leads = candidate.score.as_ref().is_some_and(|score| Some(score.value) == best);
                trouble.add(faults.view(), if leads { candidates.len() as u64 } else { 1 });
            }
        }
        if candidates.iter().flatten().all(|frame| frame.faults.is_none()) {
            let mut lumas: Vec<_> = reduced.iter().flatten().map(|picture| shrink(picture.luma.view(), 1)).collect();
            if lumas.len() < 2 {
                lumas = [frames.a, frames.c].map(|frame| shrink(frame.luma, self.halvings + 1)).into();
            }
            lumas.windows(2).for_each(|pair| trouble.add_difference(pair[0].view(), pair[1].view()));
        }
        trouble.worst_region(frames.a.luma.width(), frames.a.luma.height())
    }
}

/// The picture at the size that pages show.
pub(crate) fn reduce(picture: Picture) -> PictureBuf {
    reduce_to(picture, MOST_PIXELS)
}

/// The picture halved until it has at most `pixels`, with subsampled chroma.
pub(crate) fn reduce_to(picture: Picture, pixels: usize) -> PictureBuf {
    let width = picture.luma.width();
    let times = Pyramid::level_within(width, picture.luma.height(), pixels);
    let chroma = picture.chroma.map(|plane| shrink(plane, times + usize::from(plane.width() == width)));
    PictureBuf { luma: shrink(picture.luma, times), chroma }
}
