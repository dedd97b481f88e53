//! Threads, channels and ordering.

use std::num::NonZeroUsize;

use crossbeam_channel::bounded;

use super::{Cancel, Job};
use crate::error::{Error, Result};
use crate::threads::Turns;

/// How a job shares out its threads.
#[derive(Clone, Debug)]
pub(crate) struct Threads {
    pub workers: usize,
    pub per_decoder: usize,
    pub encoder: usize,
    pub turns: Turns,
}

impl Threads {
    pub fn for_job(job: &Job) -> Self {
        let cores = std::thread::available_parallelism().map_or(1, NonZeroUsize::get);
        let inputs = job.renders.len() + 1;
        let Some(limit) = job.threads.map(NonZeroUsize::get).filter(|&limit| limit < cores) else {
            // Every stage may use every core; the bounded channels hold back those that are ahead.
            return Self {
                workers: cores,
                per_decoder: (cores / inputs).clamp(1, 8),
                // An encoder's threads wait for each other's rows, so it takes more of them to fill the cores.
                encoder: cores + cores / 2,
                turns: Turns::default(),
            };
        };
        // A codec's own threads take no turns, so they are set aside.
        let set_aside = |threads: usize| if threads > 1 { threads } else { 0 };
        let encoder = if job.output.is_some() { (limit / 2).max(1) } else { 1 };
        let rest = limit - set_aside(encoder);
        let per_decoder = (rest / (2 * inputs)).clamp(1, 8);
        let workers = rest - inputs * set_aside(per_decoder);
        Self { workers, per_decoder, encoder, turns: Turns::limited(workers) }
    }

    /// Runs `work` on each item of `produce` in parallel, and hands the results to `consume` in order.
    ///
    /// At most `in_flight` items wait to be consumed. The error of the earliest item wins, and raises `stop`.
    pub fn in_order<I: Send, O: Send>(
        &self,
        in_flight: usize,
        stop: &Cancel,
        mut produce: impl FnMut() -> Result<Option<I>> + Send,
        work: impl Fn(I) -> Result<O> + Sync,
        mut consume: impl FnMut(O) -> Result<()>,
    ) -> Result<()> {
        let builder =
            rayon::ThreadPoolBuilder::new().num_threads(self.workers).thread_name(|index| format!("score-{index}"));
        let pool = builder.build().map_err(|cause| Error::Job(format!("cannot start threads: {cause}")))?;
        // Each item gets a channel of its own, and those are queued in order.
        let (queue, pending) = bounded(in_flight);
        let (pool, work) = (&pool, &work);
        let hand_out = move || {
            pool.in_place_scope_fifo(|tasks| {
                while let Some(item) = produce().transpose() {
                    let (done, result) = bounded(1);
                    let failed = item.is_err();
                    if queue.send(result).is_err() {
                        break;
                    }
                    tasks.spawn_fifo(move |_| drop(done.send(stop.check().and(item).and_then(work))));
                    if failed {
                        break;
                    }
                }
            });
        };
        std::thread::scope(|scope| {
            let aligner = std::thread::Builder::new().name("align".to_owned()).spawn_scoped(scope, hand_out);
            let aligner = aligner.map_err(|cause| Error::Job(format!("cannot start threads: {cause}")))?;
            // A result goes missing only if its worker panicked, which joining passes on.
            let outcome =
                pending.into_iter().try_for_each(|result| consume(result.recv().unwrap_or(Err(Error::Cancelled))?));
            if outcome.is_err() {
                stop.cancel();
            }
            aligner.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
            outcome
        })
    }
}
