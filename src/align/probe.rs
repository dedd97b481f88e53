//! Reads the opening of a render until its geometry, colours and cadence are plain, or it is plainly unusable.

use super::brightness::Brightness;
use super::cadence::Cadence;
use super::comparison::{Comparison, SAME_SHOT};
use super::signature::LEAST_NOISE;
use super::{Footage, Geometry, Mark, Signature, Tone, Window};
use crate::error::Result;

/// How many source pictures and render pictures to compare, in widening tries. The last serves factors up to 16.
const TRIES: [(usize, usize); 4] = [(5, 8), (8, 18), (12, 36), (16, 72)];

/// How many changing source frames either input may have before the other one starts.
const FARTHEST_START: usize = 1200;

/// After this many frames without change we stop waiting for the source to move.
const PATIENCE: u64 = 3000;

/// What a render's headers suggest. It counts only where the pictures leave room.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Hints {
    /// The render's frame rate over the source's.
    pub by_rate: f64,
    /// The render's slots over the source's.
    pub by_count: Option<f64>,
    /// The source's pixel width over its height.
    pub pixel_aspect: f64,
}

impl Hints {
    pub(super) fn ratio(self) -> f64 {
        self.by_count.unwrap_or(self.by_rate).round().clamp(2.0, 16.0)
    }
}

/// Why a render can offer nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Unusable {
    /// None of its pictures resembles one of the source's.
    #[error("is a render of another video: no picture near its start matches the source")]
    Unrelated,
    /// It shows the same scenes, but none of the source's frames.
    #[error("is retimed: it shows the source's scenes but not its frames, so its inbetweens fit no slot")]
    Retimed,
    /// It has the source's frames and no others.
    #[error("has no inbetweens: it only repeats the source's frames")]
    NoInbetweens,
}

/// What holds for a whole render.
#[derive(Clone, Debug)]
pub(crate) struct Calibration {
    pub(super) cadence: Cadence,
    /// False if the source did not move enough to show the ratio.
    pub(super) measured: bool,
    pub(super) tone: Tone,
    pub(super) brightness: Brightness,
}

/// The source's first frame, and those after it that show something new.
pub(crate) struct Opening<'a, S: Footage> {
    source: &'a mut Window<S>,
    marks: Vec<Mark>,
    next: u64,
}

impl<'a, S: Footage> Opening<'a, S> {
    pub fn new(source: &'a mut Window<S>) -> Self {
        if source.footage.can_restart() {
            source.limit(24, 6);
        }
        Self { source, marks: Vec::new(), next: 0 }
    }

    /// The first `count` marks, or as many as there are within reach.
    fn first(&mut self, count: usize) -> Result<&[Mark]> {
        // What is read from a pipe must stay in memory.
        let end = if self.source.footage.can_restart() { u64::MAX } else { 48 };
        while self.marks.len() < count
            && self.next < end
            && self.marks.last().is_none_or(|last| self.next - last.index < PATIENCE)
        {
            self.source.reach(self.next as i64 + 1)?;
            let Some(mark) = Mark::at(self.source, self.next) else { break };
            if mark.before.as_ref().is_none_or(|before| before.differs(&mark.own, 3 * LEAST_NOISE)) {
                self.marks.push(mark);
            }
            self.next += 1;
        }
        Ok(&self.marks[..count.min(self.marks.len())])
    }
}

/// Calibrates a render against the source's opening.
pub(crate) fn probe<S: Footage, R: Footage>(
    opening: &mut Opening<S>,
    render: &mut Window<R>,
    hints: Hints,
) -> Result<std::result::Result<Calibration, Unusable>> {
    let (marks, pictures) = TRIES[TRIES.len() - 1];
    render.limit(pictures + 8, if render.footage.can_restart() { 6 } else { 24 });
    let geometries = Geometry::plausible(render.footage.size(), opening.source.footage.size(), hints.pixel_aspect);
    let mut verdict = Unusable::Unrelated;
    let mut attempt = |marks: &[Mark], render: &mut Window<R>, last_try: bool| {
        let found = Comparison::new(marks, render, &geometries).and_then(|found| found.explain(hints, last_try));
        found.inspect_err(|&cause| verdict = if cause == Unusable::Unrelated { verdict } else { cause }).ok()
    };
    for (index, (wanted, pictures)) in TRIES.into_iter().enumerate() {
        let marks = opening.first(wanted)?;
        if let [only] = marks {
            return guess(only, render, &geometries, hints);
        }
        read_pictures(render, pictures)?;
        let last_try = index + 1 == TRIES.len() || (marks.len() < wanted && render.has_ended());
        if let Some(found) = attempt(marks, render, last_try) {
            return Ok(Ok(found));
        }
    }
    // The render may start well into the source, or the source well into the render.
    for wanted in [100, FARTHEST_START] {
        if let Some(found) = attempt(opening.first(wanted)?, render, true) {
            return Ok(Ok(found));
        }
    }
    for _ in 0..4 * FARTHEST_START / pictures {
        let Some(halfway) = render.pictures().nth(pictures / 2).map(|seen| seen.index).filter(|_| !render.has_ended())
        else {
            break;
        };
        render.forget_before(halfway);
        read_pictures(render, pictures)?;
        if let Some(found) = attempt(opening.first(marks)?, render, render.has_ended()) {
            return Ok(Ok(found));
        }
    }
    Ok(Err(verdict))
}

fn read_pictures<R: Footage>(render: &mut Window<R>, count: usize) -> Result<()> {
    let mut pictures = render.pictures().count();
    while pictures < count && render.pull()? {
        pictures += usize::from(render.get(render.span().end - 1).is_some_and(|newest| !newest.repeat));
    }
    Ok(())
}

/// Calibrates by the headers, against a source that shows one picture for as far as we looked.
fn guess<R: Footage>(
    only: &Mark,
    render: &mut Window<R>,
    geometries: &[Geometry],
    hints: Hints,
) -> Result<std::result::Result<Calibration, Unusable>> {
    render.reach(4)?;
    let tone = Comparison::new(std::slice::from_ref(only), render, geometries).ok().map(|found| found.tone);
    let has_detail = |signature: &Signature| signature.unlikeness(signature) < SAME_SHOT;
    if tone.is_none() && has_detail(&only.own) && render.pictures().all(|seen| has_detail(&seen.signature)) {
        return Ok(Err(Unusable::Unrelated));
    }
    let cadence = Cadence { ratio: hints.ratio(), origin: 0.0 };
    Ok(Ok(Calibration {
        cadence,
        measured: false,
        tone: tone.unwrap_or(Tone::SAME),
        brightness: Brightness::default(),
    }))
}
