//! The load synchronizer: who may change which chunks, and when.
//!
//! Each builder's jobs wait in a queue, and run one by one. Jobs of different builders run side by
//! side where their chunks do not meet, each by its [`Strategy`](crate::Strategy).

use crate::{Error, Result};
use chunkwright_world::{Key, Progress};
use parking_lot::{Condvar, Mutex, MutexGuard};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::VecDeque;
use std::time::Duration;

/// How often a waiting job looks whether it has been cancelled.
const PATIENCE: Duration = Duration::from_millis(50);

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
    /// claims ahead of its own that meet it, so none starves.
    claims: Vec<(u64, FxHashSet<Key>)>,
}

/// A job at the head of its builder's queue. Dropping it frees its chunks.
#[derive(Debug)]
pub(crate) struct ChunkLocks<'a> {
    synchronizer: &'a LoadSynchronizer,
    builder: Option<&'a str>,
    job: u64,
    progress: &'a Progress,
    /// All that the job was after when it had to give way.
    denied: Mutex<Option<FxHashSet<Key>>>,
}

impl LoadSynchronizer {
    /// Runs `work` in the builder's turn, or without one at once. If it had to give way to another job, it is run again
    /// from the start, with all the chunks that it was after.
    pub(crate) fn run<T, E: From<Error>>(
        &self,
        builder: Option<&str>,
        progress: &Progress,
        mut work: impl FnMut(&ChunkLocks<'_>) -> Result<T, E>,
    ) -> Result<T, E> {
        let mut state = self.state.lock();
        let job = state.next_job;
        state.next_job += 1;
        if let Some(builder) = builder {
            state.queues.entry(builder.to_owned()).or_default().push_back(job);
        }
        drop(state);
        let locks = ChunkLocks { synchronizer: self, builder, job, progress, denied: None.into() };
        locks.wait(self.state.lock(), |state| {
            builder.is_none_or(|builder| state.queues[builder].front() == Some(&job))
        })?;
        loop {
            let result = work(&locks);
            let Some(wanted) = locks.denied.lock().take() else { return result };
            locks.claim(wanted)?;
        }
    }
}

impl ChunkLocks<'_> {
    /// Locks these chunks, and the neighbours whose light they can affect.
    ///
    /// A job waits only while it holds nothing, which rules out deadlock. One that needs more later
    /// and cannot have it at once gives way: this and every later call fail, and the job starts again.
    pub(crate) fn take(&self, chunks: impl Iterator<Item = Key>) -> Result<()> {
        self.check()?;
        let mut wanted: FxHashSet<_> = chunks.collect();
        let rim = wanted.iter().flat_map(Key::neighbours).filter(|key| !wanted.contains(key));
        wanted.extend(rim.collect::<Vec<_>>());

        let mut state = self.synchronizer.state.lock();
        let Some(place) = state.claims.iter().position(|(job, _)| *job == self.job) else {
            drop(state);
            return self.claim(wanted);
        };
        wanted.retain(|key| !state.claims[place].1.contains(key));
        if state.claims.iter().all(|(_, chunks)| chunks.is_disjoint(&wanted)) {
            state.claims[place].1.extend(wanted);
            return Ok(());
        }
        wanted.extend(state.claims.remove(place).1);
        *self.denied.lock() = Some(wanted);
        self.synchronizer.changed.notify_all();
        Err(Error::Overtaken)
    }

    /// Fails if the job has had to give way, and so must end to start again.
    pub(crate) fn check(&self) -> Result<()> {
        if self.denied.lock().is_some() { Err(Error::Overtaken) } else { Ok(()) }
    }

    fn claim(&self, chunks: FxHashSet<Key>) -> Result<()> {
        let mut state = self.synchronizer.state.lock();
        state.claims.push((self.job, chunks));
        self.wait(state, |state| {
            let mut claims = state.claims.iter().rev().skip_while(|(job, _)| *job != self.job);
            claims.next().is_some_and(|(_, ours)| claims.all(|(_, ahead)| ahead.is_disjoint(ours)))
        })
    }

    fn wait(&self, mut state: MutexGuard<'_, State>, ready: impl Fn(&State) -> bool) -> Result<()> {
        while !ready(&state) {
            self.progress.check()?;
            self.synchronizer.changed.wait_for(&mut state, PATIENCE);
        }
        Ok(())
    }
}

impl Drop for ChunkLocks<'_> {
    fn drop(&mut self) {
        let mut state = self.synchronizer.state.lock();
        state.claims.retain(|(job, _)| *job != self.job);
        if let Some(queue) = self.builder.and_then(|builder| state.queues.get_mut(builder)) {
            queue.retain(|&job| job != self.job);
        }
        state.queues.retain(|_, queue| !queue.is_empty());
        self.synchronizer.changed.notify_all();
    }
}
