//! How a running job talks to its caller.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::error::{Error, Result};

/// Hears how a job is going, from any of its threads. `()` ignores everything.
pub trait Progress: Sync {
    /// `done` slots are finished, out of about `total` if that is known.
    fn advanced(&self, _done: u64, _total: Option<u64>) {}

    /// Something is amiss, but the job goes on. One line, without a prefix.
    fn warning(&self, _message: &str) {}

    /// Something that the user may like to know, such as that the job is resuming.
    fn note(&self, _message: &str) {}
}

impl Progress for () {}

/// Stops a job from another thread. Clones share one flag.
#[derive(Clone, Debug, Default)]
pub struct Cancel {
    raised: Arc<AtomicBool>,
    parent: Option<Arc<AtomicBool>>,
}

impl Cancel {
    /// Makes the job end soon with [`Error::Cancelled`]. Finished work is kept for the next run.
    pub fn cancel(&self) {
        self.raised.store(true, Ordering::Relaxed);
    }

    /// The flag itself, for a signal handler to set.
    pub fn flag(&self) -> Arc<AtomicBool> {
        Arc::clone(&self.raised)
    }

    /// A flag that this one raises too, so that a job can stop its own stages without marking the caller's.
    pub(crate) fn child(&self) -> Self {
        Self { raised: Arc::default(), parent: Some(Arc::clone(&self.raised)) }
    }

    /// An error once cancelled.
    pub fn check(&self) -> Result<()> {
        let raised = self.parent.iter().chain([&self.raised]).any(|flag| flag.load(Ordering::Relaxed));
        if raised { Err(Error::Cancelled) } else { Ok(()) }
    }
}
