//! Spreads the step between two drawings over the frames for which the first is held.

use std::collections::VecDeque;

use super::{Inputs, Slot};
use crate::error::Result;
use crate::score::{Kind, Scorer};

/// Twos and threes are a way of animating. A longer hold is a pose, and stays one.
const LONGEST_HOLD: usize = 3;

/// A slot, and the motion that its output frames show.
pub(super) struct Task {
    pub slot: Slot,
    /// Set where the slot is one of several that share a step.
    pub hold: Option<Hold>,
}

/// A slot's share of the step that ends a hold.
pub(super) struct Hold {
    /// The slot in which the drawing changes.
    pub step: Slot,
    /// Which of the hold's slots this is, from 0.
    pub place: usize,
    pub length: usize,
}

/// Turns slots into tasks, looking a little ahead if holds are to be smoothed.
pub(super) struct Tasks<'a> {
    /// None leaves holds alone.
    scorer: Option<&'a Scorer>,
    ready: VecDeque<Task>,
    /// Still slots since the last change.
    stills: usize,
}

impl<'a> Tasks<'a> {
    pub fn new(scorer: Option<&'a Scorer>) -> Self {
        Self { scorer, ready: VecDeque::new(), stills: 0 }
    }

    pub fn next(&mut self, inputs: &mut Inputs) -> Result<Option<Task>> {
        if self.ready.is_empty() {
            self.read_hold(inputs)?;
        }
        Ok(self.ready.pop_front())
    }

    fn read_hold(&mut self, inputs: &mut Inputs) -> Result<()> {
        while let Some(slot) = inputs.next_slot()? {
            let kind = self.scorer.map(|scorer| slot.analyse(scorer).kind());
            self.stills = if kind == Some(Kind::Still) { self.stills + 1 } else { 0 };
            self.ready.push_back(Task { slot, hold: None });
            let length = self.ready.len();
            if kind == Some(Kind::Moving) && length > 1 {
                let step = self.ready[length - 1].slot.clone();
                for (place, task) in self.ready.iter_mut().enumerate() {
                    task.hold = Some(Hold { step: step.clone(), place, length });
                }
            }
            if !(1..LONGEST_HOLD).contains(&self.stills) {
                break;
            }
        }
        Ok(())
    }
}
