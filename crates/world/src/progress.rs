//! Watching and cancelling long work from another thread.

use crate::{Error, Result};
use parking_lot::Mutex;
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
    title: Mutex<Option<WorkTitle>>,
    /// The work whose chunks this one is waiting for.
    awaited: Mutex<Option<WorkTitle>>,
    /// Whether the pace ends once other work waits for this one.
    gives_way: AtomicBool,
    is_unpaced: AtomicBool,
}

/// Who does some work, and by which command.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct WorkTitle {
    /// The key of the builder.
    pub builder: String,
    /// The command's text.
    pub command: String,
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
            if self.0.is_unpaced.load(Relaxed) {
                break;
            }
            std::thread::sleep(left.min(TICK));
        }
        Ok(())
    }

    /// Names the work to those who wait for it. If it `gives_way`, it stops keeping its pace as soon
    /// as anybody waits.
    pub fn introduce(&self, title: WorkTitle, gives_way: bool) {
        *self.0.title.lock() = Some(title);
        self.0.gives_way.store(gives_way, Relaxed);
    }

    /// Notes that this work waits for `other`, or for nothing any more.
    pub fn wait_for(&self, other: Option<&Self>) {
        *self.0.awaited.lock() = other.and_then(|other| {
            other.0.is_unpaced.fetch_or(other.0.gives_way.load(Relaxed), Relaxed);
            other.0.title.lock().clone()
        });
    }

    /// The work that this one is waiting for.
    pub fn awaited(&self) -> Option<WorkTitle> {
        self.0.awaited.lock().clone()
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
