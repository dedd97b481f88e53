//! The FMIS family: a candidate is as good as the number of its keypoints that A and C also have.

mod sharpness;

use serde::{Deserialize, Serialize};

use super::{Metric, Score};
use crate::vision::View;
use crate::vision::matching::mutual_nearest;
use crate::vision::orb::{self, Features, Keypoint};

/// The family's two constants.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Params {
    /// The longest match that da-fmis and bda-fmis keep, as a share of the diagonal. None is the published value.
    pub p: Option<f32>,
    /// Under ba-fmis and bda-fmis a sharp candidate gains 1/k of its score.
    pub k: f32,
}

impl Default for Params {
    fn default() -> Self {
        Self { p: None, k: 2.0 }
    }
}

impl Params {
    /// The longest match that `metric` keeps, as a share of the diagonal: infinite if it keeps all.
    pub fn longest_match(self, metric: Metric) -> f32 {
        match metric {
            Metric::DaFmis => self.p.unwrap_or(0.27),
            Metric::BdaFmis => self.p.unwrap_or(0.25),
            _ => f32::INFINITY,
        }
    }
}

/// All that the family needs of one picture.
#[derive(Clone, Debug, PartialEq)]
pub struct Described {
    features: Features,
    sharpness: f64,
    diagonal: f32,
}

impl Described {
    /// Describes a picture, once for all the triplets it is in.
    pub fn new(luma: View<u8>) -> Self {
        let diagonal = (luma.width() as f64).hypot(luma.height() as f64) as f32;
        Self { sharpness: sharpness::mean_laplacian(luma), features: orb::detect(luma), diagonal }
    }

    /// The keypoints, in the order that matches and classes refer to.
    pub fn keypoints(&self) -> &[Keypoint] {
        &self.features.keypoints
    }

    /// The mean absolute 3×3 Laplacian.
    pub fn sharpness(&self) -> f64 {
        self.sharpness
    }

    /// For each keypoint, its match in `other`.
    fn matches(&self, other: &Self) -> Vec<Option<Match>> {
        let partners = mutual_nearest(&self.features.descriptors, &other.features.descriptors);
        let measure = |from: &Keypoint, to: usize| {
            let (dx, dy) = (other.keypoints()[to].x - from.x, other.keypoints()[to].y - from.y);
            Match { to, length: (dx * dx + dy * dy).sqrt() / self.diagonal }
        };
        self.keypoints().iter().zip(partners).map(|(from, to)| Some(measure(from, to?))).collect()
    }
}

/// A keypoint's partner in another picture.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Match {
    /// The partner's index among that picture's keypoints.
    pub to: usize,
    /// How far apart the two lie, as a share of the diagonal.
    pub length: f32,
}

/// What a keypoint of B counts for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    /// +2: its matches in A and C also match each other.
    Consistent,
    /// +1: it has any other match.
    Matched,
    /// −1: it has none.
    Unmatched,
}

/// The matches from A to C, which serve every candidate of a slot.
#[derive(Clone, Debug, PartialEq)]
pub struct Pair {
    a_to_c: Vec<Option<Match>>,
}

impl Pair {
    /// Matches A with C.
    pub fn new(a: &Described, c: &Described) -> Self {
        Self { a_to_c: a.matches(c) }
    }

    /// For each keypoint of A, its match in C, however long.
    pub fn matches(&self) -> &[Option<Match>] {
        &self.a_to_c
    }

    /// Matches a candidate with the `a` and `c` that this pair was made from.
    pub fn triplet(&self, a: &Described, b: &Described, c: &Described) -> Triplet {
        let link = |(in_a, in_c): (Option<Match>, Option<Match>)| {
            let direct = in_a.and_then(|in_a| self.a_to_c[in_a.to]);
            let closing = direct.filter(|direct| in_c.is_some_and(|in_c| in_c.to == direct.to));
            Links { in_a, in_c, a_to_c: closing.map(|closing| closing.length) }
        };
        let expected = a.sharpness.min(c.sharpness);
        Triplet {
            links: b.matches(a).into_iter().zip(b.matches(c)).map(link).collect(),
            sharpness: if expected > 0.0 { (b.sharpness / expected).min(1.0) } else { 1.0 },
        }
    }

    /// Scores a candidate; see [`Triplet::score`].
    pub fn score(&self, a: &Described, b: &Described, c: &Described, metric: Metric, params: Params) -> Score {
        self.triplet(a, b, c).score(metric, params)
    }
}

/// The matches of one keypoint of B, however long.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Links {
    /// Its match in A.
    pub in_a: Option<Match>,
    /// Its match in C.
    pub in_c: Option<Match>,
    /// The length of the match between those two, if they match each other.
    pub a_to_c: Option<f32>,
}

impl Links {
    /// The keypoint's class once matches over `longest` diagonals are dropped.
    pub fn class(&self, longest: f32) -> Class {
        let kept = |found: Option<Match>| found.is_some_and(|found| found.length <= longest);
        match (kept(self.in_a), kept(self.in_c)) {
            (true, true) if self.a_to_c.is_some_and(|length| length <= longest) => Class::Consistent,
            (false, false) => Class::Unmatched,
            _ => Class::Matched,
        }
    }
}

/// A candidate matched with A and C. It gives any of the four scores, at any p and k, with no more matching.
#[derive(Clone, Debug, PartialEq)]
pub struct Triplet {
    links: Vec<Links>,
    /// B's sharpness over the lesser of A's and C's, at most 1.
    sharpness: f64,
}

impl Triplet {
    /// One per keypoint of B.
    pub fn links(&self) -> &[Links] {
        &self.links
    }

    /// The score and its parts. A metric from outside the family gets plain FMIS. `frozen` is left false.
    pub fn score(&self, metric: Metric, params: Params) -> Score {
        let longest = params.longest_match(metric);
        let mut counts = [0; 3];
        for links in &self.links {
            counts[links.class(longest) as usize] += 1;
        }
        let [consistent, matched, unmatched] = counts.map(f64::from);
        let mut value = 2.0 * consistent + matched - unmatched;
        let mut parts = vec![("consistent", consistent), ("matched", matched), ("unmatched", unmatched)];
        if matches!(metric, Metric::BaFmis | Metric::BdaFmis) {
            value += self.sharpness * value / f64::from(params.k);
            parts.push(("sharpness", self.sharpness));
        }
        let parts = parts.into_iter().map(|(name, part)| (name.into(), part as f32)).collect();
        Score { value: value as f32, frozen: false, parts }
    }
}
