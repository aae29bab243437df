//! Keeping the records in a database.
//!
//! [`Records`] passes all work to a thread of its own. That thread first saves each result in the
//! outbox file, and then retries writing it until the database accepts it. The database keeps a
//! receipt for each run, so writing one twice is harmless. Each result has a timestamp, so the
//! order of arrival does not affect the records.

mod check;
mod db_worker;
mod dialect;
mod link;
mod outbox;
mod read;
mod receipts;
mod schema;
mod scope;
mod score;
mod write;

use std::path::Path;
use std::thread::{self, JoinHandle};
use std::time::SystemTime;

use jiff::Timestamp;
use tokio::runtime::{self, Runtime};
use tokio::sync::mpsc::{UnboundedSender, unbounded_channel};
use uuid::Uuid;

use crate::{BoardQuery, BoardRow, Choice, DatabaseConfig, Error, Player, Profile, Recorded, Run};
pub use check::check_files;
use db_worker::Request;
use link::Link;
use outbox::{Change, Entry, Outbox};

/// A server's handle to the records.
///
/// No method blocks. Callbacks run on the records' thread, and must not block it. A query is
/// answered within 5 seconds. While the database is up, it sees all results submitted before it.
///
/// Dropping this waits up to a second for pending writes, and leaves the rest in the outbox file.
#[derive(Debug)]
pub struct Records {
    requests: UnboundedSender<Request>,
    thread: Option<JoinHandle<()>>,
}

impl Records {
    /// Opens the records in `folder`, which holds the outbox and SQLite's file, and starts
    /// delivering the outbox. It creates no file, and does not wait for the database. Only one
    /// `Records` may use a folder at a time.
    pub fn open(folder: &Path, config: &DatabaseConfig) -> Result<Self, Error> {
        let (outbox, link) = (Outbox::read(folder)?, Link::new(folder, config)?);
        let (requests, inbox) = unbounded_channel();
        let runtime = runtime()?;
        let thread = thread::Builder::new().name("records".into());
        let thread = thread.spawn(move || finish(runtime, db_worker::serve(inbox, outbox, link)));
        Ok(Self { requests, thread: Some(thread.map_err(cannot_start)?) })
    }

    /// Records a run exactly once. `done` is called when the database has stored it. That may be
    /// much later after an outage, and never happens if this is dropped first.
    pub fn record(&self, run: Run, done: impl FnOnce(Recorded) + Send + 'static) {
        let entry = Entry::new(run.player, timestamp(run.ended), Change::Jumps(run.jumps));
        self.send(Request::Write(Entry { course: run.course, ..entry }, Box::new(done)));
    }

    /// Stores a player's choice, with the same guarantees as a run.
    pub fn choose(&self, player: Player, choice: Choice) {
        let change = match choice {
            Choice::Difficulty(id) => Change::Difficulty(id),
            Choice::Theme(id) => Change::Theme(id),
        };
        self.send(Request::Write(Entry::new(player, Timestamp::now(), change), Box::new(drop)));
    }

    /// Asks for a player's profile.
    pub fn profile(&self, id: Uuid, answer: impl FnOnce(Result<Profile, Error>) + Send + 'static) {
        self.send(Request::Profile(id, Box::new(answer)));
    }

    /// Asks for the profile of the player whom [`reset`](Self::reset) would mean by `name`.
    pub fn profile_named(
        &self,
        name: &str,
        answer: impl FnOnce(Result<Option<Profile>, Error>) + Send + 'static,
    ) {
        self.send(Request::ProfileNamed(name.to_owned(), Box::new(answer)));
    }

    /// Asks for the first `limit` rows of a board, for the period that contains the time `at`.
    pub fn top(
        &self,
        query: BoardQuery,
        at: SystemTime,
        limit: u32,
        answer: impl FnOnce(Result<Vec<BoardRow>, Error>) + Send + 'static,
    ) {
        self.send(Request::Top(query, timestamp(at), limit, Box::new(answer)));
    }

    /// Clears a player's scores, including runs still in any server's outbox. Choices are kept.
    ///
    /// `name` is a UUID, or a name in any letter case. If several players had that name, the most
    /// recent is meant. The answer is `None` if there is no such player. Unlike a result, a reset
    /// fails if the database is down.
    pub fn reset(
        &self,
        name: &str,
        answer: impl FnOnce(Result<Option<Player>, Error>) + Send + 'static,
    ) {
        self.send(Request::Reset(name.to_owned(), Timestamp::now(), Box::new(answer)));
    }

    fn send(&self, request: Request) {
        if self.requests.send(request).is_err() {
            tracing::error!("The thread that keeps the parkour records has ended");
        }
    }
}

impl Drop for Records {
    fn drop(&mut self) {
        self.send(Request::Close);
        if let Some(thread) = self.thread.take() {
            // The panic hook has already printed any panic of that thread.
            let _ = thread.join();
        }
    }
}

/// A blocking [`Records::reset`], which takes up to 5 seconds. It does not write the outbox file,
/// so a [`Records`] may have the same folder open.
pub fn reset(folder: &Path, config: &DatabaseConfig, name: &str) -> Result<Option<Player>, Error> {
    let (outbox, link) = (Outbox::read(folder)?, Link::new(folder, config)?);
    finish(runtime()?, link.reset(name, Timestamp::now(), outbox.latest_of(name)))
}

/// A blocking [`Records::top`], for the present period.
pub fn top(
    folder: &Path,
    config: &DatabaseConfig,
    query: &BoardQuery,
    limit: u32,
) -> Result<Vec<BoardRow>, Error> {
    let link = Link::new(folder, config)?;
    finish(runtime()?, link.query(async |db| read::top(db, query, Timestamp::now(), limit).await))
}

/// A blocking [`Records::profile_named`].
pub fn profile_named(
    folder: &Path,
    config: &DatabaseConfig,
    name: &str,
) -> Result<Option<Profile>, Error> {
    let link = Link::new(folder, config)?;
    finish(runtime()?, link.query(async |db| read::profile_named(db, name).await))
}

fn runtime() -> Result<Runtime, Error> {
    runtime::Builder::new_current_thread().enable_all().build().map_err(cannot_start)
}

fn finish<T>(runtime: Runtime, work: impl Future<Output = T>) -> T {
    let value = tokio::task::LocalSet::new().block_on(&runtime, work);
    // Dropping the runtime would wait for a running DNS lookup.
    runtime.shutdown_background();
    value
}

fn cannot_start(cause: std::io::Error) -> Error {
    Error(format!("cannot start keeping the parkour records: {cause}"))
}

/// A time that is out of range, more than 8,000 years away, becomes the Unix epoch.
fn timestamp(time: SystemTime) -> Timestamp {
    time.try_into().unwrap_or(Timestamp::UNIX_EPOCH)
}

impl Player {
    /// Whether a user who types `name` may mean this player.
    fn matches_name(&self, name: &str) -> bool {
        name.parse() == Ok(self.id) || self.name.to_lowercase() == name.to_lowercase()
    }
}
