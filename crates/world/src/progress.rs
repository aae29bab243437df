//! Watching and cancelling long work from another thread.

use crate::{Error, Result};
use std::num::NonZero;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

/// How far some work has come, in chunks. Clones share their counters.
#[derive(Clone, Debug, Default)]
pub struct Progress(Arc<Counters>);

#[derive(Debug, Default)]
struct Counters {
    done: AtomicU64,
    total: AtomicU64,
    cancelled: AtomicBool,
    pace: Option<Pace>,
}

/// The game's tick.
const TICK: Duration = Duration::from_millis(50);

#[derive(Debug)]
struct Pace {
    blocks_per_tick: NonZero<u64>,
    start: OnceLock<Instant>,
    spent: AtomicU64,
}

impl Progress {
    /// For work that must change no more blocks than this in a tick. Such work sleeps on its
    /// threads, so it should have a thread pool to itself.
    pub fn paced(blocks_per_tick: NonZero<u64>) -> Self {
        let pace = Pace { blocks_per_tick, start: OnceLock::new(), spent: AtomicU64::new(0) };
        Self(Arc::new(Counters { pace: Some(pace), ..Counters::default() }))
    }

    /// Counts changed blocks, and sleeps until the rate limit allows them.
    pub fn spend(&self, blocks: u64) -> Result<()> {
        let Some(pace) = &self.0.pace else { return Ok(()) };
        let start = pace.start.get_or_init(Instant::now);
        let last = (pace.spent.fetch_add(blocks, Relaxed) + blocks).saturating_sub(1);
        let due = TICK * u32::try_from(last / pace.blocks_per_tick).unwrap_or(u32::MAX);
        while let Some(left) = due.checked_sub(start.elapsed()) {
            self.check()?;
            std::thread::sleep(left.min(TICK));
        }
        Ok(())
    }

    /// The chunks dealt with so far.
    pub fn done(&self) -> u64 {
        self.0.done.load(Relaxed)
    }

    /// The total number of chunks so far. Each pass adds its own when it starts.
    pub fn total(&self) -> u64 {
        self.0.total.load(Relaxed)
    }

    /// Asks the work to stop.
    pub fn cancel(&self) {
        self.0.cancelled.store(true, Relaxed);
    }

    /// Fails if the work is to stop.
    pub fn check(&self) -> Result<()> {
        if self.0.cancelled.load(Relaxed) { Err(Error::Cancelled) } else { Ok(()) }
    }

    /// Adds chunks to the total.
    pub fn expect(&self, chunks: usize) {
        self.0.total.fetch_add(chunks as u64, Relaxed);
    }

    /// Counts one chunk, and fails if the work is to stop.
    pub fn step(&self) -> Result<()> {
        self.0.done.fetch_add(1, Relaxed);
        self.check()
    }
}
