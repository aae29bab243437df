//! A thread pool for each running job.
//!
//! A rayon worker that waits for its own tasks runs other tasks of its pool meanwhile. If jobs
//! shared a pool, a worker could hold one job's locks and start another job that waits for them.
//! So each job borrows a pool that runs nothing else, and its caller waits without taking on work.

use crate::{Error, Result};
use parking_lot::Mutex;
use rayon::{ThreadPool, ThreadPoolBuilder};
use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::{io, thread};

/// How many idle pools are kept for later jobs.
const MAX_IDLE: usize = 8;

/// The most recently used is last.
static IDLE: Mutex<Vec<Arc<ThreadPool>>> = Mutex::new(Vec::new());

thread_local! {
    /// Whether this thread belongs to one of these pools.
    static IS_ISOLATED: Cell<bool> = const { Cell::new(false) };
}

/// Runs `work` where the only rayon tasks are its own, on as many threads as the caller's rayon
/// pool has. All parallel work that is done under a lock of the [`Editor`](crate::Editor) must run
/// in here. Any thread may call it, and within `work` a further call costs nothing.
pub fn isolated<T: Send, E: From<Error> + Send>(
    work: impl FnOnce() -> Result<T, E> + Send,
) -> Result<T, E> {
    if IS_ISOLATED.get() {
        return work();
    }
    let threads = rayon::current_num_threads();
    if rayon::current_thread_index().is_none() {
        return isolated_on(threads, work);
    }
    // `install` would have this worker run its own pool's tasks while it waits. `join` does not.
    let worker = WaitingWorker::new();
    thread::scope(|scope| {
        let threads = worker.share_of(threads);
        let helper = thread::Builder::new().spawn_scoped(scope, move || isolated_on(threads, work));
        helper.map_err(Error::NoThread)?.join().unwrap_or_else(|cause| panic::resume_unwind(cause))
    })
}

/// Why a job of [`spawn_isolated`] gave no result.
#[derive(Debug)]
pub enum SpawnError {
    /// It never ran, because no thread could be started.
    NotStarted(Error),
    /// It panicked. The panic hook has printed the message.
    Panicked,
}

/// Starts `work` on an [`isolated`] pool of this many threads, and returns at once. An idle pool is
/// reused, and otherwise a new one starts. So `work` may block without delaying any other job.
///
/// `on_done` is called exactly once, after `work` and its captures have been dropped. It must not
/// block: it runs on a pool that may already have its next job or, if no pool could be started, on
/// the calling thread.
pub fn spawn_isolated<T>(
    threads: usize,
    work: impl FnOnce() -> T + Send + 'static,
    on_done: impl FnOnce(Result<T, SpawnError>) + Send + 'static,
) {
    let pool = match take_pool(threads) {
        Ok(pool) => pool,
        Err(cause) => {
            drop(work);
            return on_done(Err(SpawnError::NotStarted(cause)));
        }
    };
    pool.clone().spawn(move || {
        let result = panic::catch_unwind(AssertUnwindSafe(work));
        return_pool(pool);
        on_done(result.map_err(|_| SpawnError::Panicked));
    });
}

/// As [`isolated`], on this many threads. The caller must not be a rayon worker.
fn isolated_on<T: Send, E: From<Error> + Send>(
    threads: usize,
    work: impl FnOnce() -> Result<T, E> + Send,
) -> Result<T, E> {
    let pool = take_pool(threads)?;
    let result = pool.install(work);
    return_pool(pool);
    result
}

fn take_pool(threads: usize) -> Result<Arc<ThreadPool>> {
    idle_pool(threads).map_or_else(|| new_pool(threads).map(Arc::new), Ok)
}

fn return_pool(pool: Arc<ThreadPool>) {
    let mut idle = IDLE.lock();
    if idle.len() == MAX_IDLE {
        idle.remove(0);
    }
    idle.push(pool);
}

fn idle_pool(threads: usize) -> Option<Arc<ThreadPool>> {
    let mut idle = IDLE.lock();
    let index = idle.iter().rposition(|pool| pool.current_num_threads() == threads)?;
    Some(idle.remove(index))
}

fn new_pool(threads: usize) -> Result<ThreadPool> {
    let pool = ThreadPoolBuilder::new().num_threads(threads).thread_name(|_| "edit".into());
    // Without a handler, a panic in the `on_done` of `spawn_isolated` would abort the process.
    let pool = pool.panic_handler(drop);
    let pool = pool.start_handler(|_| IS_ISOLATED.set(true)).build();
    pool.map_err(|cause| Error::NoThread(io::Error::other(cause)))
}

static WAITING_WORKERS: AtomicUsize = AtomicUsize::new(0);

/// Counts a worker of the caller's own pool for as long as it waits for a job.
struct WaitingWorker {
    earlier: usize,
}

impl WaitingWorker {
    fn new() -> Self {
        Self { earlier: WAITING_WORKERS.fetch_add(1, Relaxed) }
    }

    /// Halves the threads for each earlier job, so that n workers do not start n * n threads.
    fn share_of(&self, threads: usize) -> usize {
        threads.unbounded_shr(self.earlier as u32).max(1)
    }
}

impl Drop for WaitingWorker {
    fn drop(&mut self) {
        WAITING_WORKERS.fetch_sub(1, Relaxed);
    }
}
