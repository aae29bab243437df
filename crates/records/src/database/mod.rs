//! Keeping the records in a database.
//!
//! [`Records`] hands everything to a thread of its own. That thread first notes each result in the
//! waiting file, and then offers it to the database until it is taken. The database keeps a receipt
//! for each run, so offering one twice does no harm. A result carries its time, and results give
//! the same records in whatever order they arrive.

mod check;
mod db_worker;
mod dialect;
mod link;
mod outbox;
mod read;
mod schema;
mod score;
mod write;

use std::path::Path;
use std::thread::{self, JoinHandle};
use std::time::SystemTime;

use jiff::Timestamp;
use tokio::runtime::{self, Runtime};
use tokio::sync::mpsc::{UnboundedSender, unbounded_channel};
use uuid::Uuid;

use crate::{
    Board, BoardRow, Choice, DatabaseConfig, Error, Period, Player, Profile, Recorded, Run,
};
pub use check::check_files;
use db_worker::Request;
use link::Link;
use outbox::{Change, Entry, Outbox};

/// One server's way to the records.
///
/// No method blocks. Callbacks run on the records' thread, and must not block it. A question is
/// answered within 5 seconds and, while the database works, sees all that was handed in before it.
///
/// Dropping this leaves all that waits on disk, after giving a working database a second to take it.
#[derive(Debug)]
pub struct Records {
    requests: UnboundedSender<Request>,
    thread: Option<JoinHandle<()>>,
}

impl Records {
    /// Starts on the results that wait in `folder`, which is also where SQLite keeps its file. It
    /// creates nothing, and does not wait for the database. A folder serves one `Records` at a time.
    pub fn open(folder: &Path, config: &DatabaseConfig) -> Result<Self, Error> {
        let (outbox, link) = (Outbox::read(folder)?, Link::new(folder, config)?);
        let (requests, inbox) = unbounded_channel();
        let runtime = runtime()?;
        let thread = thread::Builder::new().name("records".into());
        let thread = thread.spawn(move || finish(runtime, db_worker::serve(inbox, outbox, link)));
        Ok(Self { requests, thread: Some(thread.map_err(cannot_start)?) })
    }

    /// Counts a run, exactly once. `done` is called when the database has it, which is late after an
    /// outage, and never if this is dropped first.
    pub fn record(&self, run: Run, done: impl FnOnce(Recorded) + Send + 'static) {
        let entry = Entry::new(run.player, timestamp(run.ended), Change::Jumps(run.jumps));
        self.send(Request::Keep(entry, Box::new(done)));
    }

    /// Keeps a choice as surely as a run.
    pub fn choose(&self, player: Player, choice: Choice) {
        let change = match choice {
            Choice::Difficulty(id) => Change::Difficulty(id),
            Choice::Theme(id) => Change::Theme(id),
        };
        self.send(Request::Keep(Entry::new(player, Timestamp::now(), change), Box::new(drop)));
    }

    /// Asks for a player's profile.
    pub fn profile(&self, id: Uuid, answer: impl FnOnce(Result<Profile, Error>) + Send + 'static) {
        self.send(Request::Profile(id, Box::new(answer)));
    }

    /// Asks for the first `limit` lines of a board, in the period that holds the moment `at`.
    pub fn top(
        &self,
        board: Board,
        period: Period,
        at: SystemTime,
        limit: u32,
        answer: impl FnOnce(Result<Vec<BoardRow>, Error>) + Send + 'static,
    ) {
        self.send(Request::Top(board, period.span(timestamp(at)), limit, Box::new(answer)));
    }

    /// Clears a player's scores, and voids the runs that still wait on any server. Choices stay.
    ///
    /// `name` is a UUID or a name in any letter case; of several who had it, the last is meant.
    /// The answer is `None` if there is no such player. Unlike a result, a reset does not wait for
    /// an absent database.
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
            // A panic there has been printed.
            let _ = thread.join();
        }
    }
}

/// [`Records::reset`] for a program that can wait up to 5 seconds. It leaves the waiting file as it
/// is, so a [`Records`] may have the same folder open.
pub fn reset(folder: &Path, config: &DatabaseConfig, name: &str) -> Result<Option<Player>, Error> {
    let (outbox, link) = (Outbox::read(folder)?, Link::new(folder, config)?);
    finish(runtime()?, link.reset(name, Timestamp::now(), outbox.latest_of(name)))
}

fn runtime() -> Result<Runtime, Error> {
    runtime::Builder::new_current_thread().enable_all().build().map_err(cannot_start)
}

fn finish<T>(runtime: Runtime, work: impl Future<Output = T>) -> T {
    let value = tokio::task::LocalSet::new().block_on(&runtime, work);
    // Dropping it would wait for a look-up of the host's name.
    runtime.shutdown_background();
    value
}

fn cannot_start(cause: std::io::Error) -> Error {
    Error(format!("cannot start keeping the parkour records: {cause}"))
}

/// A clock that is wrong by more than 8,000 years counts as standing at 1970.
fn timestamp(time: SystemTime) -> Timestamp {
    time.try_into().unwrap_or(Timestamp::UNIX_EPOCH)
}

impl Player {
    /// Whether a user who types `name` may mean this player.
    fn answers_to(&self, name: &str) -> bool {
        name.parse() == Ok(self.id) || self.name.to_lowercase() == name.to_lowercase()
    }
}
