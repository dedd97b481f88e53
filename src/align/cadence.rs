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

/// A frame within this phase of a source frame is expected to look like it.
pub(super) const NEAR_ANCHOR: f64 = 0.11;

impl Cadence {
    /// The cadence that nearly all anchors agree on.
    pub fn evident(anchors: &[Anchor]) -> Option<Self> {
        if anchors.len() < 4 {
            return None;
        }
        let whole = Self::commonest_whole(anchors).filter(|&(_, share)| share >= 0.75).map(|(cadence, _)| cadence);
        let (first, last) = (anchors[0], anchors[anchors.len() - 1]);
        let line = Self::through(first, (last.render - first.render) as f64 / (last.source - first.source) as f64);
        let is_on_line = |anchor: &Anchor| (line.place_of(anchor.source) - anchor.render as f64).abs() < 0.01;
        let uneven = (anchors.len() > 4 && anchors.iter().all(is_on_line)).then_some(line);
        whole.or(uneven).filter(|cadence| cadence.ratio >= LEAST_RATIO)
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

    pub fn place_of(self, source_frame: i64) -> f64 {
        self.origin + self.ratio * source_frame as f64
    }
}

/// Whether a render of this ratio has a frame close enough to `place` to look like the source frame there.
pub(super) fn expects_anchor(place: f64, ratio: f64) -> bool {
    (place - place.round()).abs() <= NEAR_ANCHOR * ratio
}

/// The value that occurs most often, the largest on a tie, and its count.
fn commonest(values: impl Iterator<Item = i64> + Clone) -> Option<(i64, usize)> {
    values
        .clone()
        .map(|value| (value, values.clone().filter(|&other| other == value).count()))
        .max_by_key(|&(value, count)| (count, value))
}
