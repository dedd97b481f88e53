//! The measured faults, and how they add up to a score.

use std::collections::BTreeMap;

use crate::score::Score;

/// The penalty at which the score is 50.
const MIDPOINT: f32 = 35.0;
/// The odds of the score, s / (100 − s), fall by a factor of e with this much penalty.
const SLOPE: f32 = 7.0;
/// A frozen candidate has at least this penalty, however little it leaves out.
const FROZEN: f32 = 20.0;

/// How much of each fault a candidate has. [`RULES`] says what each is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Terms {
    pub(super) stray: f32,
    pub(super) misplaced: f32,
    pub(super) tinted: f32,
    pub(super) missing: f32,
    pub(super) faded: f32,
    pub(super) soft: f32,
    pub(super) doubled: f32,
    pub(super) smeared: f32,
    pub(super) added: f32,
    pub(super) harsh: f32,
    pub(super) broken: f32,
    pub(super) unexpected: f32,
    pub(super) mistimed: f32,
    pub(super) blemish: f32,
}

/// What one fault costs: `weight` × ln(1 + amount / `knee`).
#[derive(Clone, Copy, Debug)]
pub struct Rule {
    /// The fault's name.
    pub name: &'static str,
    /// The part of the score that it is reported under.
    pub part: &'static str,
    /// Fitted by the `fit_coherence` example, unless `fixed`.
    pub weight: f32,
    /// The amount beyond which its cost levels off.
    pub knee: f32,
    /// Whether the weight is set by hand, because real renders show the fault too seldom to fit it.
    pub fixed: bool,
    amount: fn(&Terms) -> f32,
}

macro_rules! rule {
    ($term:ident, $part:literal, $weight:literal, $knee:literal, $fixed:literal) => {
        Rule {
            name: stringify!($term),
            part: $part,
            weight: $weight,
            knee: $knee,
            fixed: $fixed,
            amount: |terms| terms.$term,
        }
    };
}

/// Every fault that coherence knows.
pub const RULES: [Rule; 14] = [
    // Fine detail that is not the mean of A's and C's, wherever those are taken from.
    rule!(stray, "unexplained", 5.1, 0.12, false),
    // Detail that neither A nor C has on a straight path through it.
    rule!(misplaced, "unexplained", 3.2, 0.044, false),
    // Colour or brightness outside what A and C have.
    rule!(tinted, "unexplained", 8.0, 1.0, true),
    // Edges that both A and C lead to expect.
    rule!(missing, "missing", 1.3, 0.0013, false),
    // Lines that lost contrast where A and C disagree.
    rule!(faded, "blur", 2.8, 0.0042, false),
    // Less fine detail over a region than either A or C has.
    rule!(soft, "blur", 1.2, 0.02, false),
    // Equally far from A and from C, as a blend is.
    rule!(doubled, "ghosting", 4.9, 0.1, false),
    // No sign of things moving apart from each other. It is a credit: 0 at worst, negative where they do.
    rule!(smeared, "ghosting", 159.4, 1.3, false),
    // More fine detail than either A or C has: noise, grain, sharpening, seams.
    rule!(added, "clutter", 0.8, 0.0003, false),
    // The finest detail is stronger against the next than in A or C: sharpening or noise, even on a ghost.
    rule!(harsh, "clutter", 6.0, 0.04, true),
    // More corners than A and C have: lines that are broken, torn or crossed by their ghosts.
    rule!(broken, "clutter", 1.5, 0.005, false),
    // Fine detail that is not where steady motion puts A's and C's.
    rule!(unexpected, "timing", 4.6, 0.046, false),
    // Moving things that are early or late beyond easing.
    rule!(mistimed, "timing", 8.0, 1.0, true),
    // The one worst place among those on which A and C agree.
    rule!(blemish, "blemish", 45.0, 1.0, true),
];

impl Terms {
    /// What each fault would cost at a weight of 1, in the order of [`RULES`].
    pub fn unit_costs(&self) -> [f32; RULES.len()] {
        RULES.map(|rule| ((rule.amount)(self) / rule.knee).ln_1p())
    }

    /// The score under the built-in weights.
    pub(in crate::score) fn score(&self, frozen: bool) -> Score {
        self.score_with(RULES.map(|rule| rule.weight), frozen)
    }

    /// The score under other weights. Its parts are penalties, which add up to the one that gives its value.
    pub fn score_with(&self, weights: [f32; RULES.len()], frozen: bool) -> Score {
        let mut parts = BTreeMap::new();
        for ((rule, weight), cost) in RULES.iter().zip(weights).zip(self.unit_costs()) {
            *parts.entry(rule.part.into()).or_insert(0.0) += weight * cost;
        }
        let mut penalty: f32 = parts.values().sum();
        if frozen && penalty < FROZEN {
            parts.entry("timing".into()).and_modify(|timing| *timing += FROZEN - penalty);
            penalty = FROZEN;
        }
        Score { value: 100.0 / (1.0 + ((penalty - MIDPOINT) / SLOPE).exp()), frozen, parts }
    }
}

/// The penalty behind a coherence score. Differences in it mean the same all along the scale, unlike those in the score.
pub(crate) fn penalty(score: f32) -> f32 {
    let score = score.clamp(1e-4, 100.0 - 1e-4);
    MIDPOINT + SLOPE * ((100.0 - score) / score).ln()
}
