//! Finds the weights under which penalties best predict which of two candidates is the worse.

use tweenpick::score::coherence::{RULES, Terms};

use crate::corpus::Slot;

const COUNT: usize = RULES.len();
pub type Weights = [f32; COUNT];

/// Two distances in this ratio, as a logarithm, are nearly a tie.
const NEAR_TIE: f64 = 0.015;
/// A pair counts this many times for each of the slot's two best candidates in it, since those decide the pick.
const FRONT_RUNNER: f64 = 1.7;
/// What a spoilt copy counts against what it was made from.
const DAMAGE: f64 = 1.0;
/// Pulls the weights towards zero.
const RIDGE: f64 = 1e-4;
const STEPS: usize = 20;

struct Pair {
    /// The first one's costs less the second one's.
    costs: [f64; COUNT],
    /// The chance that the first one is the worse.
    worse: f64,
    importance: f64,
}

fn pairs(slot: &Slot) -> Vec<Pair> {
    let difference = |x: &Terms, y: &Terms| {
        let (x, y) = (x.unit_costs(), y.unit_costs());
        std::array::from_fn(|term| f64::from(x[term] - y[term]))
    };
    let mut ranked: Vec<_> = slot.candidates.iter().collect();
    ranked.sort_by(|x, y| x.distance.total_cmp(&y.distance));
    let importance = |rank| if rank < 2 { FRONT_RUNNER } else { 1.0 };
    let mut pairs = Vec::new();
    for (rank, x) in ranked.iter().enumerate() {
        pairs.extend(ranked[..rank].iter().enumerate().map(|(other, y)| Pair {
            costs: difference(&x.terms, &y.terms),
            worse: logistic((x.distance / y.distance).ln() / NEAR_TIE),
            importance: importance(rank) * importance(other),
        }));
    }
    let spoilt =
        |[original, copy]: &[Terms; 2]| Pair { costs: difference(copy, original), worse: 1.0, importance: DAMAGE };
    pairs.extend(slot.spoilt.iter().map(spoilt));
    pairs
}

/// Gauss-Newton on the squared error of the predicted chances. Unlike the usual log loss it shrugs off the slots
/// whose true frame nothing could foresee.
pub fn fit<'a>(slots: impl Iterator<Item = &'a Slot>) -> Weights {
    let pairs: Vec<_> = slots.flat_map(pairs).collect();
    let mut weights = RULES.map(|rule| if rule.fixed { f64::from(rule.weight) } else { 0.0 });
    for _ in 0..STEPS {
        let (mut curvature, mut slope) = ([[0.0; COUNT]; COUNT], [0.0; COUNT]);
        for Pair { costs, worse, importance } in &pairs {
            let chance = logistic(costs.iter().zip(weights).map(|(cost, weight)| cost * weight).sum());
            let gain = chance * (1.0 - chance);
            for row in (0..COUNT).filter(|&row| !RULES[row].fixed) {
                slope[row] += importance * costs[row] * (gain * (chance - worse) + RIDGE * costs[row] * weights[row]);
                curvature[row][row] += importance * RIDGE * costs[row] * costs[row];
                for column in 0..COUNT {
                    curvature[row][column] += importance * gain * gain * costs[row] * costs[column];
                }
            }
        }
        weights.iter_mut().zip(solve(&curvature, slope)).for_each(|(weight, step)| *weight -= step);
    }
    weights.map(|weight| weight as f32)
}

/// Gauss-Seidel, which converges on any positive definite matrix. Rows of zeros give zeros.
fn solve(matrix: &[[f64; COUNT]; COUNT], right: [f64; COUNT]) -> [f64; COUNT] {
    let mut solution = [0.0; COUNT];
    for row in (0..COUNT).cycle().take(500 * COUNT).filter(|&row| matrix[row][row] > 0.0) {
        let reached: f64 = matrix[row].iter().zip(solution).map(|(entry, value)| entry * value).sum();
        solution[row] += (right[row] - reached) / matrix[row][row];
    }
    solution
}

fn logistic(value: f64) -> f64 {
    1.0 / (1.0 + (-value).exp())
}
