//! One try at explaining the frames of a render that have been read so far.

use super::brightness::Brightness;
use super::cadence::{Anchor, Cadence, LEAST_RATIO};
use super::signature::{CODE, LEAST_NOISE};
use super::{Calibration, Footage, Geometry, Hints, Mark, Signature, Tone, Unusable, Window};

/// Pictures more unlike than this do not show the same moment.
pub(super) const SAME_MOMENT: f32 = 0.1;

/// Nor the same shot.
const SAME_SHOT: f32 = 0.3;

/// A render's frames beside the source's, once geometry and colours are out of the way.
pub(super) struct Comparison<'a, R: Footage> {
    marks: &'a [Mark],
    render: &'a Window<R>,
    pub tone: Tone,
}

impl<'a, R: Footage> Comparison<'a, R> {
    /// Sets the window's geometry and noise by the most alike pair of pictures. Fails if no pair is alike.
    pub fn new(marks: &'a [Mark], render: &'a mut Window<R>, geometries: &[Geometry]) -> Result<Self, Unusable> {
        let closest = |render: &Window<R>| {
            let pairs = render.pictures().flat_map(|seen| marks.iter().map(move |mark| (seen, mark)));
            pairs
                .map(|(seen, mark)| (seen.signature.unlikeness(&mark.own), seen.index, mark))
                .min_by(|x, y| x.0.total_cmp(&y.0))
        };
        let mut best = closest(render).ok_or(Unusable::Unrelated)?;
        if best.0 > 1e-4 {
            let before = render.geometry;
            render.set_geometry(best_geometry(marks, render, geometries, best.1));
            best = closest(render).ok_or(Unusable::Unrelated)?;
            if best.0 > SAME_MOMENT {
                render.set_geometry(before);
                return Err(if best.0 < SAME_SHOT { Unusable::Retimed } else { Unusable::Unrelated });
            }
        }
        let (copy, original) = (&render.get(best.1).expect("it was just compared").signature, &best.2.own);
        let tone = Tone::fit(&[(copy, original)]).unwrap_or(Tone::SAME);
        let mut errors: Vec<_> =
            tone.apply(copy).0.iter().zip(&original.0).map(|(copy, original)| (copy - original).abs()).collect();
        let nearly_all = errors.len() * 99 / 100;
        render.noise = (*errors.select_nth_unstable(nearly_all).1 * 3 / 2).clamp(LEAST_NOISE, 6 * CODE as i16);
        Ok(Self { marks, render, tone })
    }

    /// Each mark's first copy after the one before.
    fn anchors(&self) -> Vec<Anchor> {
        let span = self.render.span();
        let mut pictures: Vec<(i64, Signature)> = Vec::new();
        for seen in span.clone().filter_map(|index| self.render.get(index)) {
            // Slow motion passes for repeats, so only those that the window has merged can be skipped.
            if self
                .render
                .get(seen.index - 1)
                .is_none_or(|before| !std::sync::Arc::ptr_eq(&before.signature, &seen.signature))
            {
                pictures.push((seen.index, self.tone.apply(&seen.signature)));
            }
        }
        let (mut anchors, mut from) = (Vec::<Anchor>::new(), 0);
        for mark in self.marks {
            let misfit = |place: usize| {
                pictures.get(place).map_or(f32::INFINITY, |(_, picture)| mark.misfit(picture, self.render.noise))
            };
            // Where little is drawn, a frame can pass for one whose copy is missing. It is nearer to its own.
            let is_own = |picture: &Signature| {
                let distance = picture.distance(&mark.own);
                self.marks.iter().all(|other| {
                    distance <= 3.0 * picture.distance(&other.own)
                        || !other.own.differs(&mark.own, 4 * self.render.noise)
                })
            };
            let Some(mut place) =
                (from..pictures.len()).find(|&place| misfit(place) < 0.15 && is_own(&pictures[place].1))
            else {
                continue;
            };
            while misfit(place + 1) < misfit(place) - 0.02 {
                place += 1;
            }
            // The frame after the last one read might fit better still.
            if place + 1 == pictures.len() && !self.render.has_ended() {
                break;
            }
            let (render, since) = (pictures[place].0, anchors.last().map_or(span.start, |last| last.render));
            let new_pictures = self.render.pictures().filter(|seen| (since + 1..=render).contains(&seen.index)).count();
            anchors.push(Anchor { source: mark.index as i64, render, new_pictures });
            from = place + 1;
        }
        anchors
    }

    pub fn explain(&self, hints: Hints, last_try: bool) -> Result<Calibration, Unusable> {
        let anchors = self.anchors();
        let (Some(&first), Some(last)) = (anchors.first(), anchors.last()) else { return Err(Unusable::Retimed) };
        // A retimed render passes near a source frame now and then, and rests on held drawings.
        let spanned =
            self.marks.iter().filter(|mark| (first.source..=last.source).contains(&(mark.index as i64))).count();
        let pictures = self.render.pictures().count();
        let enough = 2 * anchors.len() > spanned
            && (anchors.len() > 3 || 2 * anchors.len() >= self.marks.len().min(pictures / 2));
        let by_hints = || Cadence::through(first, hints.ratio());
        let evident =
            Cadence::evident(&anchors, hints.by_rate).filter(|cadence| enough || cadence.ratio.fract() != 0.0);
        let cadence =
            evident.or_else(|| (last_try && enough).then(|| Cadence::likeliest(&anchors).unwrap_or_else(by_hints)));
        let cadence = cadence.ok_or(Unusable::Retimed)?;
        if cadence.ratio < LEAST_RATIO {
            return Err(Unusable::NoInbetweens);
        }
        let mut brightness = Brightness::default();
        for anchor in &anchors[1..] {
            let step = cadence.ratio as i64;
            let slot = [anchor.render - step, anchor.render - (step + 1) / 2, anchor.render]
                .map(|index| self.render.get(index));
            if let ([Some(a), Some(b), Some(c)], true) = (slot, step > 1 && cadence.ratio.fract() == 0.0) {
                brightness.observe([&a.signature, &b.signature, &c.signature], (step / 2) as f32 / step as f32);
            }
        }
        Ok(Calibration { cadence, measured: evident.is_some(), tone: self.tone, brightness })
    }
}

/// The geometry under which some of the render's frames, those near `promising` first, best match the source's.
fn best_geometry<R: Footage>(marks: &[Mark], render: &Window<R>, geometries: &[Geometry], promising: i64) -> Geometry {
    let mut pictures: Vec<_> = render.pictures().filter(|seen| seen.frame.is_some()).collect();
    pictures.sort_by_key(|seen| (seen.index - promising).abs());
    let step = (pictures.len() / 5).max(1);
    let tried: Vec<_> = pictures.iter().enumerate().filter(|(place, _)| *place < 3 || place % step == 0).collect();
    let unlikeness = |geometry: &Geometry| {
        let signatures = tried.iter().filter_map(|(_, seen)| Some(render.footage.sign(seen.frame.as_ref()?, geometry)));
        signatures
            .flat_map(|own| marks.iter().step_by(marks.len().div_ceil(300)).map(move |mark| own.unlikeness(&mark.own)))
            .fold(1.0, f32::min)
    };
    let mut best = (geometries[0], unlikeness(&geometries[0]));
    // A symmetrical picture fits several ways, so a less plain geometry must be clearly better.
    for geometry in &geometries[1..] {
        if best.1 < 1e-3 && best.0.orientation.is_upright() && !geometry.orientation.is_upright() {
            break;
        }
        let found = unlikeness(geometry);
        if found < 0.7 * best.1 {
            best = (*geometry, found);
        }
    }
    best.0
}
