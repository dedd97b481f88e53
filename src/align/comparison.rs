//! One try at explaining the frames of a render that have been read so far.

use super::brightness::Brightness;
use super::cadence::{Anchor, Cadence, LEAST_RATIO, expects_anchor};
use super::signature::{CODE, LEAST_NOISE};
use super::{Calibration, Footage, Geometry, Hints, Mark, Signature, Tone, Unusable, Window};
use crate::vision::{Area, Orientation};

/// Pictures more unlike than this do not show the same shot.
pub(super) const SAME_SHOT: f32 = 0.3;

/// A render's frames beside the source's, once geometry and colours are out of the way.
pub(super) struct Comparison<'a, R: Footage> {
    marks: &'a [Mark],
    render: &'a Window<R>,
    pub tone: Tone,
    /// How far the best copy is from its original.
    least_distance: f32,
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
            if best.0 > SAME_SHOT {
                render.set_geometry(before);
                return Err(Unusable::Unrelated);
            }
        }
        let (copy, original) = (&render.get(best.1).expect("it was just compared").signature, &best.2.own);
        let tone = Tone::fit(&[(copy, original)]).unwrap_or(Tone::SAME);
        let copy = tone.apply(copy);
        let least_distance = copy.distance(original);
        let mut errors: Vec<_> =
            copy.0.iter().zip(&original.0).map(|(copy, original)| (copy - original).abs()).collect();
        let nearly_all = errors.len() * 99 / 100;
        render.noise = (*errors.select_nth_unstable(nearly_all).1 * 3 / 2).clamp(LEAST_NOISE, 6 * CODE as i16);
        Ok(Self { marks, render, tone, least_distance })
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
            // Where little is drawn, another frame can pass for one whose copy is missing, but not this closely.
            let steps =
                [&mark.before, &mark.after].into_iter().flatten().map(|neighbour| neighbour.distance(&mark.own));
            let limit = steps.fold(0.0, f32::max)
                + 4.0 * self.least_distance
                + f32::from(self.render.noise).powi(2) * mark.own.0.len() as f32 / 8.0;
            let is_own = |picture: &Signature| picture.distance(&mark.own) <= limit;
            // Heavy compression makes even a copy lean, but the frames on both sides of it lean far more.
            let stands_out = |place: usize| {
                [place.wrapping_sub(1), place + 1].iter().all(|&beside| misfit(beside) > misfit(place) + 0.17)
            };
            let is_copy = |place: usize| misfit(place) < 0.15 || (misfit(place) < 0.3 && stands_out(place));
            let Some(mut place) = (from..pictures.len()).find(|&place| is_copy(place) && is_own(&pictures[place].1))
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

    /// The uneven cadence that the rate tags suggest, if the frames are where it says.
    ///
    /// Most source frames then have no copy, and searching for one would only find drawings that recur.
    fn as_tagged(&self, anchors: &[Anchor], ratio: f64) -> Option<Cadence> {
        if ratio < LEAST_RATIO || (ratio - ratio.round()).abs() < 0.05 {
            return None;
        }
        let fits = |cadence: &Cadence| {
            let misfits = self.marks.iter().filter_map(|mark| {
                let place = Some(cadence.place_of(mark.index as i64)).filter(|&place| expects_anchor(place, ratio))?;
                Some(
                    mark.misfit(&self.tone.apply(&self.render.get(place.round() as i64)?.signature), self.render.noise),
                )
            });
            let (copies, others): (Vec<f32>, _) = misfits.partition(|&misfit| misfit < 0.2);
            copies.len() >= 4 + 5 * others.len()
        };
        // Tools start on a source frame, so the origin is a whole frame unless the render was trimmed.
        let lines = anchors.iter().take(3).map(|&anchor| Cadence::through(anchor, ratio));
        lines.flat_map(|line| [Cadence { origin: line.origin.round(), ..line }, line]).find(fits)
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
        let evident = Cadence::evident(&anchors).filter(|cadence| enough || cadence.ratio.fract() != 0.0);
        let evident = self.as_tagged(&anchors, hints.by_rate).or(evident);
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
    // Padding of any other size shows as black that no frame lights.
    let lit = tried.iter().filter_map(|(_, seen)| render.footage.lit_area(seen.frame.as_ref()?)).reduce(Area::union);
    let trimmed =
        lit.into_iter().flat_map(|area| Orientation::all().map(move |orientation| Geometry { area, orientation }));
    let mut geometries: Vec<_> = geometries.to_vec();
    geometries.extend(trimmed.filter(|geometry| !geometries.contains(geometry)).collect::<Vec<_>>());
    geometries.sort_by_key(|geometry| !geometry.orientation.is_upright());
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
