//! The load synchronizer: who may change which chunks, and when.
//!
//! Each builder's jobs wait in a queue, and run one by one. Jobs of different builders run in
//! parallel if their chunks do not overlap, each by its [`Strategy`](crate::Strategy).

use crate::world_chunks::WorldChunks;
use crate::{Error, Mask, Result};
use chunkwright_world::{Key, Progress};
use parking_lot::{Condvar, Mutex, MutexGuard};
use rustc_hash::FxHashMap;
use std::collections::VecDeque;
use std::time::Duration;

/// How often a waiting job checks whether it has been cancelled.
const CANCEL_CHECK_INTERVAL: Duration = Duration::from_millis(50);

#[derive(Debug, Default)]
pub(crate) struct LoadSynchronizer {
    state: Mutex<State>,
    changed: Condvar,
}

#[derive(Debug, Default)]
struct State {
    next_job: u64,
    queues: FxHashMap<String, VecDeque<u64>>,
    /// The chunks of each job, held or waited for, in the order of asking. A job waits for all the
    /// conflicting claims ahead of its own, so none starves.
    claims: Vec<(u64, Claim)>,
    progress: FxHashMap<u64, Progress>,
}

/// How far a pass reads beyond the chunks that it writes. Other edits may read the margin too, but
/// none may write it meanwhile.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Margin {
    /// Not at all.
    None = 0,
    /// The eight chunks around each.
    Neighbours = 1,
    /// Those, and all chunks whose blocks can affect their light.
    Light = 2,
}

impl Margin {
    /// The most blocks that any margin extends beyond a chunk.
    pub const MAX_REACH: u32 = 32;

    /// What testing a mask reads.
    pub fn of(mask: &Mask) -> Self {
        match mask.reach() {
            0 => Self::None,
            1..=16 => Self::Neighbours,
            _ => Self::Light,
        }
    }

    /// The chunks that it adds to these.
    pub(crate) fn around(self, chunks: &WorldChunks) -> WorldChunks {
        let mut around = chunks.clone();
        (0..self as usize).for_each(|_| around.add_neighbours());
        around.subtract(chunks);
        around
    }
}

/// The chunks of one job. Any number of jobs may read a chunk that none writes.
#[derive(Debug, Default)]
struct Claim {
    written: WorldChunks,
    read: WorldChunks,
    /// Whether it holds the world's files, such as `level.dat`. One lock covers them all.
    files: bool,
}

impl Claim {
    fn conflicts_with(&self, other: &Self) -> bool {
        self.files && other.files
            || !(self.written.is_disjoint(&other.written)
                && self.written.is_disjoint(&other.read)
                && self.read.is_disjoint(&other.written))
    }

    fn add(&mut self, more: &Self) {
        self.written.unite(&more.written);
        self.read.unite(&more.read);
        self.files |= more.files;
    }

    fn subtract(&mut self, held: &Self) {
        self.written.subtract(&held.written);
        self.read.subtract(&held.written);
        self.read.subtract(&held.read);
        self.files &= !held.files;
    }
}

/// A job at the head of its builder's queue. Dropping it frees its chunks.
#[derive(Debug)]
pub(crate) struct ChunkLocks<'a> {
    synchronizer: &'a LoadSynchronizer,
    builder: Option<&'a str>,
    job: u64,
    progress: &'a Progress,
    /// All the locks that the job needed when it lost a conflict. A thread of the job holds this
    /// while it asks for locks, so no other finds a claim that is still waiting, or has just gone.
    denied: Mutex<Option<Claim>>,
}

impl LoadSynchronizer {
    /// Runs `work` when it reaches the head of the builder's queue, or at once without a builder.
    /// After a lock conflict it runs again from the start, holding all the chunks that it needed.
    pub(crate) fn run<T, E: From<Error>>(
        &self,
        builder: Option<&str>,
        progress: &Progress,
        mut work: impl FnMut(&ChunkLocks<'_>) -> Result<T, E>,
    ) -> Result<T, E> {
        let locks = self.take_turn(builder, progress)?;
        loop {
            let result = work(&locks);
            let Some(wanted) = locks.denied.lock().take() else { return result };
            locks.claim(wanted)?;
        }
    }

    /// Waits for these chunks, for a job that needs no others and is not queued.
    pub(crate) fn lock<'a>(
        &'a self,
        chunks: impl Iterator<Item = Key>,
        margin: Margin,
        progress: &'a Progress,
    ) -> Result<ChunkLocks<'a>> {
        let locks = self.take_turn(None, progress)?;
        locks.take(chunks, margin).map(|()| locks)
    }

    /// Starts a job without chunks, once it is at the head of its builder's queue.
    fn take_turn<'a>(
        &'a self,
        builder: Option<&'a str>,
        progress: &'a Progress,
    ) -> Result<ChunkLocks<'a>> {
        let mut state = self.state.lock();
        let job = state.next_job;
        state.next_job += 1;
        state.progress.insert(job, progress.clone());
        if let Some(builder) = builder {
            state.queues.entry(builder.to_owned()).or_default().push_back(job);
        }
        drop(state);
        let locks = ChunkLocks { synchronizer: self, builder, job, progress, denied: None.into() };
        locks.wait(self.state.lock(), |state| {
            builder.is_none_or(|builder| state.queues[builder].front() == Some(&job))
        })?;
        Ok(locks)
    }
}

impl ChunkLocks<'_> {
    /// Locks these chunks for writing, and the margin around them for reading.
    ///
    /// A job waits only while it holds nothing, which rules out deadlock. One that needs more later
    /// and cannot have it at once loses the conflict: this and every later call fail, and the job
    /// starts again.
    pub(crate) fn take(&self, chunks: impl Iterator<Item = Key>, margin: Margin) -> Result<()> {
        self.take_chunks(chunks.collect(), margin)
    }

    /// As [`take`](Self::take).
    pub(crate) fn take_chunks(&self, chunks: WorldChunks, margin: Margin) -> Result<()> {
        let read = margin.around(&chunks);
        self.take_and_share(chunks, read)
    }

    /// As [`take`](Self::take), with other chunks to read than a whole margin.
    pub(crate) fn take_and_share(&self, written: WorldChunks, read: WorldChunks) -> Result<()> {
        self.take_claim(Claim { written, read, files: false })
    }

    /// Locks the world's files, in the way that [`take`](Self::take) locks chunks.
    pub(crate) fn take_files(&self) -> Result<()> {
        self.take_claim(Claim { files: true, ..Claim::default() })
    }

    fn take_claim(&self, mut wanted: Claim) -> Result<()> {
        let mut denied = self.denied.lock();
        if denied.is_some() {
            return Err(Error::LockConflict);
        }
        let mut state = self.synchronizer.state.lock();
        let Some(place) = state.claims.iter().position(|(job, _)| *job == self.job) else {
            drop(state);
            return self.claim(wanted);
        };
        wanted.subtract(&state.claims[place].1);
        if state.claims.iter().all(|(job, it)| *job == self.job || !it.conflicts_with(&wanted)) {
            state.claims[place].1.add(&wanted);
            return Ok(());
        }
        wanted.add(&state.claims.remove(place).1);
        *denied = Some(wanted);
        self.synchronizer.changed.notify_all();
        Err(Error::LockConflict)
    }

    /// Also locks those of `chunks` that no other job holds or waits for. It never waits, and must
    /// follow a [`take`](Self::take).
    pub(crate) fn take_free(&self, mut chunks: WorldChunks) {
        let mut state = self.synchronizer.state.lock();
        for (_, other) in state.claims.iter().filter(|(job, _)| *job != self.job) {
            chunks.subtract(&other.written);
            chunks.subtract(&other.read);
        }
        let ours = state.claims.iter_mut().filter(|(job, _)| *job == self.job);
        ours.for_each(|(_, claim)| claim.written.unite(&chunks));
    }

    /// Whether the job has locked the chunk of `key` for writing.
    pub(crate) fn holds(&self, key: &Key) -> bool {
        let state = self.synchronizer.state.lock();
        state.claims.iter().any(|(job, claim)| *job == self.job && claim.written.contains(key))
    }

    /// Fails if the job has lost a lock conflict, and so must restart.
    pub(crate) fn check(&self) -> Result<()> {
        if self.denied.lock().is_some() { Err(Error::LockConflict) } else { Ok(()) }
    }

    fn claim(&self, chunks: Claim) -> Result<()> {
        let mut state = self.synchronizer.state.lock();
        state.claims.push((self.job, chunks));
        self.wait(state, |state| {
            let mut claims = state.claims.iter().rev().skip_while(|(job, _)| *job != self.job);
            let Some((_, ours)) = claims.next() else { return false };
            // The last of these is the earliest, which holds its chunks.
            let ahead = claims.filter(|(_, ahead)| ahead.conflicts_with(ours));
            let ahead = ahead.map(|(job, _)| self.progress.wait_for(state.progress.get(job)));
            ahead.count() == 0
        })?;
        self.progress.wait_for(None);
        Ok(())
    }

    fn wait(&self, mut state: MutexGuard<'_, State>, ready: impl Fn(&State) -> bool) -> Result<()> {
        while !ready(&state) {
            self.progress.check()?;
            self.synchronizer.changed.wait_for(&mut state, CANCEL_CHECK_INTERVAL);
        }
        Ok(())
    }
}

impl Drop for ChunkLocks<'_> {
    fn drop(&mut self) {
        let mut state = self.synchronizer.state.lock();
        state.claims.retain(|(job, _)| *job != self.job);
        state.progress.remove(&self.job);
        if let Some(queue) = self.builder.and_then(|builder| state.queues.get_mut(builder)) {
            queue.retain(|&job| job != self.job);
        }
        state.queues.retain(|_, queue| !queue.is_empty());
        self.synchronizer.changed.notify_all();
    }
}
