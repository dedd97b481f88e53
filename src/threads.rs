//! Bounds how many threads compute at once, whichever stage they belong to.

use crossbeam_channel::{Receiver, Sender, bounded};

/// A shared number of turns at the processor. The default has no limit.
#[derive(Clone, Debug, Default)]
pub struct Turns(Option<(Sender<()>, Receiver<()>)>);

/// One thread's turn, which ends when dropped.
#[must_use]
pub struct Turn(Option<Receiver<()>>);

impl Turns {
    /// Lets `count` threads work at once.
    pub fn limited(count: usize) -> Self {
        Self(Some(bounded(count.max(1))))
    }

    /// Waits for a turn. Its holder must not wait for another thread's work, or all could wait for ever.
    pub fn take(&self) -> Turn {
        Turn(self.0.as_ref().map(|(taken, returned)| {
            taken.send(()).expect("we hold the receiver");
            returned.clone()
        }))
    }
}

impl Drop for Turn {
    fn drop(&mut self) {
        if let Some(returned) = &self.0 {
            let _ = returned.try_recv();
        }
    }
}
