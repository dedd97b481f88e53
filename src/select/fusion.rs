//! An inbetween built from the best regions of several candidates.
//!
//! Each candidate is weighed region by region, by how little coherence doubts it there. The weights are smooth, so
//! there are no seams, and candidates are nudged onto each other before they are mixed, so there are no double images.

use super::restore::Restorer;
use crate::score::coherence::{CANDIDATE_SEARCH, penalty};
use crate::score::reduced::Reduced;
use crate::score::{Key, Scored};
use crate::vision::filter::{blur, resize};
use crate::vision::flow::Flow;
use crate::vision::maps::{Map, ROUNDING, cell_means, combine, combine_views, mean, square};
use crate::vision::{Picture, Plane, Sample, View};

/// A candidate's weight everywhere falls by a factor of e with this much more penalty than the best one has...
const STANDING: f32 = 2.2;
/// ...up to this much, so that a frame that is ruined in one place still gives its good regions.
const WORST_STANDING: f32 = 4.0;
/// Candidates that lie this near each other, in pixels of their flow, mix without doubling a line.
const NEAR_ENOUGH: f32 = 0.5;
/// Candidates this far apart do not show the same thing, and the flow between them is not to be followed.
const TOO_FAR: f32 = 4.0;
/// The variance among the candidates, in squared grey levels, at which they are halfway to being in conflict.
const CONFLICT: f32 = 100.0;

/// How much each candidate gives to each region of one inbetween.
#[derive(Clone, Debug)]
pub struct Fusion {
    layers: Vec<Layer>,
    restorer: Restorer,
}

#[derive(Clone, Debug)]
struct Layer {
    /// The layers' weights add up to 1 in every cell.
    weight: Map,
    /// Where in the candidate each pixel of the inbetween is taken from.
    nudge: Flow,
}

impl Fusion {
    /// Weighs `candidates` for the inbetween at `phase` between `ends`, which are A and C.
    ///
    /// Leave frozen candidates out.
    ///
    /// # Panics
    /// If there is no candidate, or one was not scored by coherence.
    pub fn new(candidates: &[(Picture, &Scored)], ends: [Key; 2], phase: f32) -> Self {
        let reduced: Vec<_> = candidates.iter().map(|&(picture, _)| Reduced::new(picture)).collect();
        let weights = decisive(&weights(candidates), &reduced);
        let nudges = nudges(&reduced, &weights);
        let layers: Vec<_> = weights.into_iter().zip(nudges).map(|(weight, nudge)| Layer { weight, nudge }).collect();
        let lumas: Vec<_> = reduced.iter().map(|candidate| candidate.pyramid.level(0)).collect();
        let draft = narrowed(&mix(&layers, &lumas), u8::MAX.into());
        Self { restorer: Restorer::new(draft.view(), &lumas, ends, phase), layers }
    }

    /// Each candidate's share of the picture. They add up to 1.
    pub fn shares(&self) -> Vec<f32> {
        self.layers.iter().map(|layer| mean(&layer.weight)).collect()
    }

    /// Makes one plane of the inbetween from that plane of each candidate and of A and C, all of one size.
    ///
    /// `max` is the largest code at the planes' depth.
    pub fn blend<T: Sample>(&self, planes: &[View<T>], ends: [View<T>; 2], max: u32) -> Plane<T> {
        narrowed(&self.restorer.restore(&mix(&self.layers, planes), ends, max), max)
    }
}

fn weights(candidates: &[(Picture, &Scored)]) -> Vec<Map> {
    let penalties = || candidates.iter().map(|(_, scored)| penalty(scored.score.value));
    let best = penalties().fold(f32::INFINITY, f32::min);
    let weigh = |((_, scored), penalty): (&(Picture, &Scored), f32)| {
        let standing = (-(penalty - best).min(WORST_STANDING) / STANDING).exp();
        let doubt = scored.doubt.as_ref().expect("fusion needs coherence scores");
        // A fault seldom ends where it can be seen, so the region around each cell counts too.
        let wide = blur(combine([doubt], |[doubt]| doubt.sqrt().sqrt()).view(), 5.0);
        combine([doubt, &wide], |[doubt, wide]| standing / square(doubt * square(wide)))
    };
    normalised(&candidates.iter().zip(penalties()).map(weigh).collect::<Vec<_>>())
}

/// Where the weighed candidates show different things, a mix would be a ghost. There one of them takes a wide region.
fn decisive(weights: &[Map], candidates: &[Reduced]) -> Vec<Map> {
    let lumas = || candidates.iter().map(|candidate| candidate.colour[0].view()).zip(weights);
    let mean = sum(lumas().map(|(luma, weight)| weighted(&luma.map(f32::from), weight)));
    let variance = sum(lumas().map(|(luma, weight)| {
        let [apart] = cell_means::<4, _, _, _>([luma.map(f32::from).view(), mean.view()], |[x, y]| [square(x - y)]);
        weighted(&apart, weight)
    }));
    let conflict =
        combine([&blur(variance.view(), 2.5)], |[variance]| square(variance) / (square(variance) + square(CONFLICT)));
    // A candidate that leads all around still does not get the spot where it is ruined.
    let bold =
        |weight: &Map| combine([&blur(weight.view(), 4.0), weight], |[wide, here]| square(square(square(wide)) * here));
    let bold = normalised(&weights.iter().map(bold).collect::<Vec<_>>());
    let choose = |(weight, bold)| {
        combine([weight, bold, &conflict], |[weight, bold, conflict]| weight + (bold - weight) * conflict)
    };
    weights.iter().zip(&bold).map(choose).collect()
}

fn normalised(weights: &[Map]) -> Vec<Map> {
    let total = sum(weights.iter().cloned());
    weights.iter().map(|weight| combine([weight, &total], |[weight, total]| weight / total)).collect()
}

/// The flows that bring each candidate to where the weighted mean of them all has things.
fn nudges(candidates: &[Reduced], weights: &[Map]) -> Vec<Flow> {
    let shares = candidates.iter().zip(weights.iter().map(mean));
    let (leader, _) = shares.max_by(|(_, x), (_, y)| x.total_cmp(y)).expect("there is a candidate");
    let offsets: Vec<_> =
        candidates.iter().map(|other| CANDIDATE_SEARCH.between(&leader.pyramid, &other.pyramid)).collect();
    let agreed = |axis: fn(&Flow) -> &Map| {
        sum(offsets.iter().zip(weights).map(|(offset, weight)| weighted(axis(offset), weight)))
    };
    let (agreed_x, agreed_y) = (agreed(|flow| &flow.x), agreed(|flow| &flow.y));
    let along = |[own, agreed, own_across, agreed_across]: [f32; 4]| {
        let length = (square(own - agreed) + square(own_across - agreed_across)).sqrt();
        (own - agreed) * (1.0 - NEAR_ENOUGH / length.max(NEAR_ENOUGH)) / (1.0 + square(square(length / TOO_FAR)))
    };
    let nudge = |Flow { x, y }: &Flow| Flow {
        x: blur(combine([x, &agreed_x, y, &agreed_y], along).view(), 2.0),
        y: blur(combine([y, &agreed_y, x, &agreed_x], along).view(), 2.0),
    };
    offsets.iter().map(nudge).collect()
}

fn mix<T: Sample>(layers: &[Layer], planes: &[View<T>]) -> Map {
    sum(layers.iter().zip(planes).map(|(layer, &plane)| weighted(&layer.nudge.warp_sharp(plane), &layer.weight)))
}

/// `map` times `weight`, which may have another size.
fn weighted(map: &Map, weight: &Map) -> Map {
    combine([map, &resize(weight.view(), map.width(), map.height(), 1.0)], |[value, weight]| value * weight)
}

fn sum(maps: impl Iterator<Item = Map>) -> Map {
    maps.reduce(|total, map| combine([&total, &map], |[total, value]| total + value)).expect("there is a candidate")
}

fn narrowed<T: Sample>(map: &Map, max: u32) -> Plane<T> {
    combine_views([map.view()], |[value]| T::narrow((value.max(0.0).min(max as f32) + ROUNDING).to_bits() & 0xffff))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::score::{Metric, Scorer};
    use crate::vision::filter::soften;
    use crate::vision::{PictureBuf, simd::same_on_every_level, testing::noise};

    #[test]
    fn every_simd_level_gives_the_same_scores_and_pixels() {
        let scene = soften(noise(140, 65, 1).view());
        let frames = [0, 6, 2, 3].map(|x| PictureBuf::grey(scene.view().crop(x, 0, 97, 65).to_plane()));
        let [a, c, early, timely] = frames.each_ref().map(PictureBuf::picture);
        let shares = same_on_every_level(|| {
            let scorer = Scorer::new(Metric::Coherence, Default::default());
            let prepared = [a, c].map(|picture| scorer.prepare(picture));
            let ends = [Key { picture: a, prepared: &prepared[0] }, Key { picture: c, prepared: &prepared[1] }];
            let analysis = scorer.analyse(ends[0], ends[1], [None; 2]);
            let scored = [early, timely].map(|b| scorer.score(&analysis, ends[0], b, ends[1], 0.5));
            let fusion = Fusion::new(&[(early, &scored[0]), (timely, &scored[1])], ends, 0.5);
            let luma = fusion.blend(&[early.luma, timely.luma], [a.luma, c.luma], 255);
            (fusion.shares(), analysis.motion(), scored, luma)
        })
        .0;
        assert!(shares[1] > 0.9, "{shares:?}");
    }
}
