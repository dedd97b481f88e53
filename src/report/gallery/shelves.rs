//! Which slots keep their pictures: the same ones, in whatever order they are offered.

use std::collections::BTreeMap;

use crate::report::SlotReport;
use crate::score::Kind;

/// A place in a queue: a figure in hundredths, then the slot. Lower comes first.
type Rank = (i64, u64);

/// How much a slot needs a look, judged before anything is picked.
#[derive(Clone, Copy, Debug)]
pub(in crate::report) struct Need {
    /// By the best score on offer. Cuts follow the moving slots, and still slots come last.
    worst: Rank,
    /// By the gap between the two best scores, if there are two.
    closest: Option<Rank>,
}

impl Need {
    pub fn of(slot: &SlotReport) -> Self {
        let hundredths = |value: &f32| (f64::from(*value) * 100.0).round() as i64;
        let contenders = || slot.inbetweens.iter().map(|inbetween| inbetween.contenders());
        let worst = match slot.kind {
            Kind::Moving => contenders().map(|scores| scores.first().map_or(i64::MIN, hundredths)).min().unwrap_or(0),
            Kind::Cut => i64::MAX - 1,
            Kind::Still => i64::MAX,
        };
        let gaps = contenders().filter_map(|scores| Some(hundredths(scores.first()?) - hundredths(scores.get(1)?)));
        Self { worst: (worst, slot.slot), closest: gaps.min().map(|gap| (gap, slot.slot)) }
    }
}

/// The worst slots, within four fifths of a budget, and the closest calls within the rest.
pub(in crate::report) struct Shelves<T> {
    worst: Shelf<T>,
    closest: Shelf<T>,
}

impl<T> Shelves<T> {
    pub fn new(budget: usize) -> Self {
        Self { worst: Shelf::new(budget - budget / 5), closest: Shelf::new(budget / 5) }
    }

    /// False if the slot cannot be kept, whatever its size and whatever is offered later.
    pub fn admit(&self, need: Need) -> bool {
        self.worst.admits(need.worst) || need.closest.is_some_and(|rank| self.closest.admits(rank))
    }

    pub fn insert(&mut self, need: Need, size: usize, item: impl Fn() -> T) {
        self.worst.insert(need.worst, size, &item);
        if let Some(rank) = need.closest {
            self.closest.insert(rank, size, &item);
        }
    }

    /// What is kept. An item on both shelves comes twice.
    pub fn iter(&self) -> impl Iterator<Item = &T> {
        self.worst.items.values().chain(self.closest.items.values()).map(|(_, item)| item)
    }
}

/// The longest start of the queue that fits.
struct Shelf<T> {
    items: BTreeMap<Rank, (usize, T)>,
    budget: usize,
    used: usize,
    /// The first in the queue that did not fit. Nothing behind it may take its place, however small.
    first_refused: Option<Rank>,
}

impl<T> Shelf<T> {
    fn new(budget: usize) -> Self {
        Self { items: BTreeMap::new(), budget, used: 0, first_refused: None }
    }

    fn admits(&self, rank: Rank) -> bool {
        self.first_refused.is_none_or(|refused| rank <= refused)
    }

    fn insert(&mut self, rank: Rank, size: usize, item: impl Fn() -> T) {
        if !self.admits(rank) {
            return;
        }
        let replaced = self.items.insert(rank, (size, item()));
        self.used = self.used + size - replaced.map_or(0, |(size, _)| size);
        while self.used > self.budget
            && let Some((rank, (size, _))) = self.items.pop_last()
        {
            self.used -= size;
            self.first_refused = Some(rank);
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..Default::default() })]

        #[test]
        fn skipping_and_order_never_change_what_is_kept(
            offers in prop::collection::vec((0..20_i64, 1..40_usize, any::<u16>()), 0..60),
        ) {
            let slots: Vec<_> = offers.iter().zip(0..).map(|(&(score, size, turn), slot)| ((score, slot), size, turn)).collect();
            let mut by_turn = slots.clone();
            by_turn.sort_by_key(|&(_, _, turn)| turn);
            let (mut gallery, mut captured) = (Shelf::new(200), Vec::new());
            for (rank, size, _) in by_turn {
                if gallery.admits(rank) {
                    gallery.insert(rank, size, || ());
                    captured.push((rank, size));
                }
            }
            captured.sort_by_key(|&((_, slot), _)| slot);
            let mut page = Shelf::new(200);
            captured.into_iter().for_each(|(rank, size)| page.insert(rank, size, || ()));

            let mut queue = slots;
            queue.sort();
            let mut total = 0;
            let fitting = queue.iter().take_while(|&&(_, size, _)| { total += size; total <= 200 });
            prop_assert!(page.items.keys().eq(fitting.map(|(rank, _, _)| rank)));
        }
    }
}
