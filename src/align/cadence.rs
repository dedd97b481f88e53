//! Works out how many render frames there are per source frame, from the first anchors.

/// A source frame and its first copy in the render.
#[derive(Clone, Copy, Debug)]
pub(super) struct Anchor {
    pub source: i64,
    pub render: i64,
    /// How many new pictures the render has shown since the anchor before.
    pub new_pictures: usize,
}

/// Source frame `n` lies at render frame `origin + n × ratio`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Cadence {
    pub ratio: f64,
    pub origin: f64,
}

/// Under this ratio a render has too few inbetweens to follow.
pub(super) const LEAST_RATIO: f64 = 1.2;

impl Cadence {
    /// The cadence that nearly all anchors agree on. `tagged` is the ratio of the frame rate tags.
    pub fn evident(anchors: &[Anchor], tagged: f64) -> Option<Self> {
        if anchors.len() < 4 {
            return None;
        }
        let whole = Self::commonest_whole(anchors).filter(|&(_, share)| share >= 0.75).map(|(cadence, _)| cadence);
        let (first, last) = (anchors[0], anchors[anchors.len() - 1]);
        let overall = (last.render - first.render) as f64 / (last.source - first.source) as f64;
        let untagged = || Self::along_line(anchors, overall, 0.01).filter(|_| anchors.len() > 4);
        whole
            .or_else(|| Self::along_line(anchors, tagged, 0.55))
            .or_else(untagged)
            .filter(|cadence| cadence.ratio >= LEAST_RATIO)
    }

    /// The best account of anchors that are few or uneven. Its ratio is 1 if the render has no inbetweens.
    pub fn likeliest(anchors: &[Anchor]) -> Option<Self> {
        let whole = Self::commonest_whole(anchors).filter(|&(cadence, share)| share >= 0.5 && cadence.ratio > 1.0);
        whole.map(|(cadence, _)| cadence).or_else(|| {
            // A render made without the source's repeated frames shows its factor only in its new pictures.
            let (ratio, _) = commonest(anchors.iter().skip(1).map(|anchor| anchor.new_pictures as i64))?;
            Some(Self::through(anchors[0], ratio.max(1) as f64))
        })
    }

    pub fn through(anchor: Anchor, ratio: f64) -> Self {
        Self { ratio, origin: anchor.render as f64 - ratio * anchor.source as f64 }
    }

    /// The whole ratio that most steps between anchors have, and the share of steps that have it.
    fn commonest_whole(anchors: &[Anchor]) -> Option<(Self, f64)> {
        let ratio_of = |pair: &[Anchor]| {
            let (render, source) = (pair[1].render - pair[0].render, pair[1].source - pair[0].source);
            (render % source == 0).then_some(render / source)
        };
        let (ratio, count) = commonest(anchors.windows(2).filter_map(ratio_of))?;
        let first = anchors.windows(2).find(|pair| ratio_of(pair) == Some(ratio))?[0];
        Some((Self::through(first, ratio as f64), count as f64 / (anchors.len() - 1) as f64))
    }

    /// A fractional ratio, if all anchors lie within `tolerance` frames of its line.
    fn along_line(anchors: &[Anchor], ratio: f64, tolerance: f64) -> Option<Self> {
        // Such tools start on a source frame, so the origin is a whole frame or puts some anchor on one.
        let through_each = anchors.iter().map(|&anchor| Self::through(anchor, ratio));
        let mut lines =
            through_each.clone().map(|line| Self { origin: line.origin.round(), ..line }).chain(through_each);
        let error =
            |line: &Self, anchor: &Anchor| (line.origin + ratio * anchor.source as f64 - anchor.render as f64).abs();
        let fractional = (ratio - ratio.round()).abs() > 0.05;
        lines.find(|line| fractional && anchors.iter().all(|anchor| error(line, anchor) <= tolerance))
    }
}

/// The value that occurs most often, the largest on a tie, and its count.
fn commonest(values: impl Iterator<Item = i64> + Clone) -> Option<(i64, usize)> {
    values
        .clone()
        .map(|value| (value, values.clone().filter(|&other| other == value).count()))
        .max_by_key(|&(value, count)| (count, value))
}
