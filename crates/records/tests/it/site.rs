//! A database of any kind, and game servers that use it.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant, SystemTime, UNIX_EPOCH};
use std::{fs, thread};

use chunkwright_records::*;
use chunkwright_testkit::{Database, TempDir};
use sqlx::{AnyConnection, AssertSqlSafe, Connection};
use tokio::runtime::Runtime;
use uuid::Uuid;

const DEADLINE: Duration = Duration::from_secs(120);

/// The first second of 2021, a Friday in week 53 of 2020.
pub(crate) const NEW_YEAR: u64 = 1_609_459_200;

pub(crate) struct Site {
    /// Holds SQLite's lock while that is "stopped".
    lock: Option<AnyConnection>,
    database: Option<Database>,
    folder: TempDir,
    runtime: Runtime,
}

impl Site {
    pub(crate) fn new(database: Option<Database>) -> Self {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
        Self { lock: None, database, folder: TempDir::new().unwrap(), runtime }
    }

    pub(crate) fn url(&self) -> Option<String> {
        self.database.as_ref().map(Database::url)
    }

    pub(crate) fn config(&self) -> DatabaseConfig {
        config(self.url()).unwrap()
    }

    /// The folder of a game server, made when it is first named.
    pub(crate) fn folder(&self, server: &str) -> PathBuf {
        let folder = self.folder.path().join(server);
        if fs::create_dir(&folder).is_ok() && self.database.is_none() {
            std::os::unix::fs::symlink("../shared.db", folder.join("parkour.db")).unwrap();
        }
        folder
    }

    pub(crate) fn open(&self, server: &str) -> Server {
        Server::open(&self.folder(server), &self.config())
    }

    /// Runs the cases, each without tables or folders to begin with.
    pub(crate) fn each(&mut self, cases: &[fn(&mut Self)]) {
        for case in cases {
            self.folder = TempDir::new().unwrap();
            if self.database.is_some() {
                self.sql(
                    "DROP TABLE IF EXISTS parkour_schema, parkour_players, parkour_scores, \
                     parkour_receipts, parkour_course_scores, parkour_runs, parkour_pruning",
                );
            }
            case(self);
        }
    }

    /// Runs statements as an operator would, and gives the connection.
    pub(crate) fn sql(&self, sql: &str) -> AnyConnection {
        let file = || format!("sqlite:{}/shared.db?mode=rwc", self.folder.path().display());
        sqlx::any::install_default_drivers();
        self.runtime.block_on(async {
            let mut connection =
                AnyConnection::connect(&self.url().unwrap_or_else(file)).await.unwrap();
            sqlx::raw_sql(AssertSqlSafe(sql)).execute(&mut connection).await.unwrap();
            connection
        })
    }

    pub(crate) fn count(&self, table: &str) -> usize {
        let (mut connection, all) =
            (self.sql("SELECT 1"), AssertSqlSafe(format!("SELECT * FROM {table}")));
        self.runtime.block_on(sqlx::raw_sql(all).fetch_all(&mut connection)).unwrap().len()
    }

    pub(crate) fn stop(&mut self, abruptly: bool) {
        match &mut self.database {
            Some(database) if abruptly => database.kill(),
            Some(database) => database.stop(),
            None => self.lock = Some(self.sql("PRAGMA busy_timeout = 120000; BEGIN EXCLUSIVE")),
        }
    }

    pub(crate) fn start(&mut self) {
        match &mut self.database {
            Some(database) => database.start(),
            None => self.lock = None,
        }
    }
}

pub(crate) fn config(url: Option<String>) -> serde_json::Result<DatabaseConfig> {
    serde_json::from_value(serde_json::json!({ "url": url }))
}

/// [`Records`], with methods that wait for their answers.
pub(crate) struct Server {
    pub(crate) records: Records,
    pub(crate) waiting: PathBuf,
}

impl Server {
    pub(crate) fn open(folder: &Path, config: &DatabaseConfig) -> Self {
        let records = Records::open(folder, config).unwrap();
        Self { records, waiting: folder.join("parkour-waiting.json") }
    }

    pub(crate) fn hand_in(&self, run: Run) -> Receiver<Recorded> {
        let (sender, receiver) = channel();
        self.records.record(run, move |recorded| _ = sender.send(recorded));
        receiver
    }

    pub(crate) fn record(&self, run: Run) -> Recorded {
        receive(&self.hand_in(run))
    }

    /// Waits until the waiting file holds that many entries.
    pub(crate) fn wait_for(&self, entries: usize) {
        let count = || {
            let json: serde_json::Value =
                serde_json::from_slice(&fs::read(&self.waiting).ok()?).unwrap();
            Some(json["entries"].as_array().unwrap().len())
        };
        until(|| (count().unwrap_or(0) == entries).then_some(()));
    }

    pub(crate) fn try_profile(&self, player: &Player) -> Result<Profile, Error> {
        answer(|reply| self.records.profile(player.id, reply))
    }

    /// Like the other questions, it is asked again if a loaded machine makes it time out.
    pub(crate) fn profile(&self, player: &Player) -> Profile {
        until(|| self.try_profile(player).inspect_err(|error| println!("{error}")).ok())
    }

    /// Best, jumps and runs.
    pub(crate) fn scores(&self, player: &Player) -> (u32, u64, u64) {
        let Profile { best, jumps, runs, .. } = self.profile(player);
        (best, jumps, runs)
    }

    pub(crate) fn top(&self, board: Board, period: Period, at: u64, limit: u32) -> Vec<BoardRow> {
        self.board(&BoardQuery { board, period, course: Course::default() }, at, limit)
    }

    pub(crate) fn board(&self, query: &BoardQuery, at: u64, limit: u32) -> Vec<BoardRow> {
        until(|| answer(|reply| self.records.top(query.clone(), time(at), limit, reply)).ok())
    }

    pub(crate) fn reset(&self, name: &str) -> Option<Player> {
        until(|| answer(|reply| self.records.reset(name, reply)).ok())
    }
}

fn answer<T: Send + 'static>(ask: impl FnOnce(Box<dyn FnOnce(T) + Send>)) -> T {
    let (sender, receiver) = channel();
    ask(Box::new(move |value| _ = sender.send(value)));
    receive(&receiver)
}

pub(crate) fn receive<T>(receiver: &Receiver<T>) -> T {
    receiver.recv_timeout(DEADLINE).unwrap()
}

#[track_caller]
pub(crate) fn until<T>(mut attempt: impl FnMut() -> Option<T>) -> T {
    let deadline = Instant::now() + DEADLINE;
    loop {
        if let Some(value) = attempt() {
            return value;
        }
        assert!(Instant::now() < deadline, "it never happened");
        thread::sleep(Duration::from_millis(10));
    }
}

pub(crate) fn player(id: u128, name: &str) -> Player {
    Player { id: Uuid::from_u128(id), name: name.into() }
}

pub(crate) fn time(seconds: u64) -> SystemTime {
    UNIX_EPOCH + Duration::from_secs(seconds)
}

/// A run that ends now.
pub(crate) fn run(player: &Player, jumps: u32) -> Run {
    Run { player: player.clone(), jumps, ended: SystemTime::now(), course: Course::default() }
}

pub(crate) fn course(arena: Option<&str>, difficulty: Option<&str>) -> Course {
    Course { arena: arena.map(String::from), difficulty: difficulty.map(String::from) }
}

#[track_caller]
pub(crate) fn assert_says(error: impl ToString, part: &str) {
    let error = error.to_string();
    assert!(error.contains(part) && !error.contains(Database::PASSWORD), "{error}");
}
