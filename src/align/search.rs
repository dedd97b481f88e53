//! Looks for copies of source frames among a render's frames.

use std::borrow::Cow;
use std::ops::RangeInclusive;

use super::{Footage, Mark, Marks, Signature, Tone, Window};
use crate::error::Result;

/// A render's frames, seen in the source's colours.
pub(super) struct Searcher<R: Footage> {
    pub window: Window<R>,
    pub tone: Tone,
    /// Render frames per source frame.
    pub ratio: f64,
}

impl<R: Footage> Searcher<R> {
    pub fn picture(&self, index: i64) -> Option<Cow<'_, Signature>> {
        let signature = &*self.window.get(index)?.signature;
        Some(if self.tone == Tone::SAME { Cow::Borrowed(signature) } else { Cow::Owned(self.tone.apply(signature)) })
    }

    fn misfit(&self, index: i64, mark: &Mark) -> f32 {
        self.picture(index).map_or(f32::INFINITY, |picture| mark.misfit(&picture, self.window.noise))
    }

    /// The most that a copy may misfit: well under the nearest inbetween's phase.
    fn tolerance(&self) -> f32 {
        (0.3 / self.ratio as f32).clamp(0.05, 0.15)
    }

    pub fn is_copy(&self, index: i64, mark: &Mark) -> bool {
        self.misfit(index, mark) <= self.tolerance()
    }

    /// Whether the frame at `index`, where the cadence expects a copy, can be one, and no frame beside it is clearly
    /// a better one.
    pub fn confirms(&mut self, index: i64, mark: &Mark) -> Result<bool> {
        self.window.reach(index + 1)?;
        let (misfit, tolerance) = (self.misfit(index, mark), self.tolerance());
        let beaten =
            || [index - 1, index + 1].into_iter().any(|other| self.misfit(other, mark) < misfit - 0.6 * tolerance);
        Ok(misfit <= 0.6 * tolerance || (misfit <= 2.0 * tolerance && !beaten()))
    }

    /// The copy within `range` that is nearest to `expected`, among the frames that have been read.
    pub fn nearest_copy(&self, range: RangeInclusive<i64>, expected: i64, mark: &Mark) -> Option<i64> {
        let span = self.window.span();
        let mut indices: Vec<_> = (span.start.max(*range.start())..=(span.end - 1).min(*range.end())).collect();
        // Of a long run of repeats, the ends and the expected frame say it all.
        let repeats = |index| self.window.get(index).is_some_and(|seen| seen.repeat);
        indices.retain(|&index| (index - expected).abs() <= 32 || !repeats(index) || !repeats(index + 1));
        indices.sort_by_key(|index| (index - expected).abs());
        let mut best = indices.into_iter().find(|&index| self.is_copy(index, mark))?;
        // In slow motion the frames beside a copy pass for one too.
        for step in [1, -1] {
            while range.contains(&(best + step))
                && self.misfit(best + step, mark) < self.misfit(best, mark) - 0.2 * self.tolerance()
            {
                best += step;
            }
        }
        Some(best)
    }

    /// Like [`Self::nearest_copy`] from `from` on, but reads further while `credit` lasts. Repeats cost nothing.
    pub fn find(&mut self, from: i64, expected: i64, mark: &Mark, credit: &mut usize) -> Result<Option<i64>> {
        let mut found = self.nearest_copy(from..=i64::MAX, expected, mark);
        while found.is_none() && *credit > 0 && self.window.pull()? {
            let newest = self.window.span().end - 1;
            *credit -= usize::from(self.window.get(newest).is_some_and(|seen| !seen.repeat));
            found = Some(newest).filter(|&newest| self.is_copy(newest, mark));
        }
        let Some(found) = found else { return Ok(None) };
        self.window.reach(found + self.ratio.ceil() as i64)?;
        Ok(self.nearest_copy(from..=i64::MAX, found, mark))
    }

    /// Whether `found`, a copy of `marks[0]` well past `expected`, is just the same drawing come round again, as a
    /// talking mouth's does: the changes that follow fit as well with a smaller slip.
    pub fn is_recurrence(&mut self, found: i64, expected: i64, marks: Marks) -> Result<bool> {
        if found <= expected + 1 {
            return Ok(false);
        }
        let ratio = self.ratio;
        let offset = |ahead: usize| (ahead as f64 * ratio).round() as i64;
        let changes: Vec<_> = (1..marks.len())
            .filter(|&ahead| marks[ahead].own.differs(&marks[ahead - 1].own, 8 * self.window.noise))
            .collect();
        let Some(&last) = changes.last() else { return Ok(false) };
        let last = offset(last);
        self.window.reach(found + last)?;
        let support =
            |start: i64| changes.iter().filter(|&&ahead| self.is_copy(start + offset(ahead), &marks[ahead])).count();
        let (needed, slip) = (support(found).max(1), (found - expected).min(2 * last));
        Ok((expected - slip..expected + slip).any(|start| support(start) >= needed))
    }

    /// Fits the tone anew to the frame in `range` that is most like `mark`, if that makes it a copy. A new scene
    /// can bring colours that the last fit knew nothing about.
    pub fn retune(&mut self, range: RangeInclusive<i64>, mark: &Mark) -> bool {
        let pictures = self.window.pictures().filter(|seen| range.contains(&seen.index));
        let likest =
            pictures.map(|seen| (seen.signature.unlikeness(&mark.own), seen)).min_by(|x, y| x.0.total_cmp(&y.0));
        let fitted = likest.and_then(|(_, seen)| Some((seen.index, Tone::fit(&[(&seen.signature, &mark.own)])?)));
        let Some((index, tone)) = fitted.filter(|(_, tone)| *tone != self.tone) else { return false };
        let before = std::mem::replace(&mut self.tone, tone);
        let helps = self.is_copy(index, mark);
        if !helps {
            self.tone = before;
        }
        helps
    }

    /// Whether two frames are one picture, given the squared `step` from A to C of the slot that they lie in.
    pub fn are_twins(&self, one: i64, other: i64, step: f32) -> bool {
        let (Some(one), Some(other)) = (self.window.get(one), self.window.get(other)) else { return false };
        let expected = step / (self.ratio * self.ratio) as f32;
        !one.signature.differs(&other.signature, self.window.noise)
            || one.signature.distance(&other.signature) < 0.1 * expected
    }
}
