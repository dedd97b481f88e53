//! Fits coherence's weights to a corpus, and says how well they pick with each clip left out of its own fit.
//!
//! `cargo run --release --example fit_coherence -- CORPUS`. docs/metrics.md gives the corpus's layout.

mod corpus;
mod damage;
mod fit;

use corpus::{Clip, Outcome};
use fit::{Weights, fit};
use rayon::prelude::*;
use tweenpick::evaluate::tau_b;
use tweenpick::score::coherence::{RULES, Terms};
use tweenpick::score::{Kind, Metric};
use tweenpick::select::Selector;

fn main() -> Outcome<()> {
    let corpus = std::env::args_os().nth(1).ok_or("usage: fit_coherence CORPUS")?;
    let mut folders = std::fs::read_dir(corpus)?.map(|entry| Ok(entry?.path())).collect::<Outcome<Vec<_>>>()?;
    folders.retain(|folder| folder.join("truth.csv").exists());
    folders.sort();
    let mut clips = folders.par_iter().map(|folder| Clip::measure(folder)).collect::<Outcome<Vec<_>>>()?;
    clips.retain(|clip| !clip.slots.is_empty());
    if clips.len() < 2 {
        return Err("the corpus needs at least two clips with moving slots".into());
    }

    let fitted = fit(clips.iter().flat_map(|clip| &clip.slots));
    println!("{:14} {:>8} {:>8}", "term", "built in", "fitted");
    for (rule, weight) in RULES.iter().zip(fitted) {
        println!("{:14} {:8.1} {weight:8.1}{}", rule.name, rule.weight, if rule.fixed { "  fixed" } else { "" });
    }

    println!(
        "\n{:14} {:>6} {:>8} {:>6} {:>6} {:>16}",
        "left out", "slots", "regret", "tau", "hops", "damage unnoticed"
    );
    let (mut left_out, mut built_in) = (Tally::default(), Tally::default());
    for clip in &clips {
        let weights = fit(clips.iter().filter(|other| other.name != clip.name).flat_map(|other| &other.slots));
        let mut own = Tally::default();
        own.add(clip, weights);
        own.print(&clip.name);
        left_out.add(clip, weights);
        built_in.add(clip, RULES.map(|rule| rule.weight));
    }
    left_out.print("each in turn");
    built_in.print("none: built in");
    Ok(())
}

/// Sums over slots.
#[derive(Default)]
struct Tally {
    slots: usize,
    /// How much farther from the truth the pick is than the best candidate that moves.
    regret: f64,
    tau: f64,
    /// Changes of render from one slot to the next.
    hops: usize,
    spoilt: usize,
    unnoticed: usize,
}

impl Tally {
    fn add(&mut self, clip: &Clip, weights: Weights) {
        let mut selector = Selector::new(clip.slots[0].candidates.len(), Metric::Coherence);
        let mut previous = None;
        for slot in &clip.slots {
            // A slot that does not follow a moving one is taken to start a shot.
            if previous.take_if(|&mut (index, _)| index + 1 != slot.index).is_some() {
                selector.pick(slot.index - 1, Kind::Cut, &[]);
            }
            let scores: Vec<_> =
                slot.candidates.iter().map(|each| each.terms.score_with(weights, each.frozen)).collect();
            let offered: Vec<_> = scores.iter().map(Some).collect();
            let pick = &slot.candidates[selector.pick(slot.index, Kind::Moving, &offered).expect("all are offered")];
            let moving = slot.candidates.iter().filter(|each| !each.frozen);
            let ranks = scores.iter().zip(&slot.candidates).map(|(score, each)| (score.value.into(), -each.distance));
            let value = |terms: &Terms| terms.score_with(weights, false).value;

            self.slots += 1;
            self.regret += pick.distance / moving.map(|each| each.distance).fold(pick.distance, f64::min) - 1.0;
            self.tau += tau_b(&ranks.collect::<Vec<_>>()).unwrap_or(0.0);
            self.hops += usize::from(previous.is_some_and(|(_, render)| render != &pick.render));
            self.spoilt += slot.spoilt.len();
            self.unnoticed += slot.spoilt.iter().filter(|[original, copy]| value(copy) >= value(original)).count();
            previous = Some((slot.index, &pick.render));
        }
    }

    fn print(&self, name: &str) {
        let Self { slots, hops, unnoticed, spoilt, .. } = self;
        let (regret, tau) = (100.0 * self.regret / *slots as f64, self.tau / *slots as f64);
        println!("{name:14} {slots:6} {regret:7.2}% {tau:6.3} {hops:6} {:>16}", format!("{unnoticed} of {spoilt}"));
    }
}
