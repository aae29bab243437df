//! The single database connection. It is opened on demand, used by one request at a time, and
//! reopened after any failure.

use std::cell::{Cell, RefCell};
use std::fmt::{self, Display};
use std::path::{Path, PathBuf};
use std::time::Duration;

use chunkwright_fs::Disk;
use jiff::Timestamp;
use tokio::sync::Mutex;
use tokio::time::{Instant, timeout};
use url::form_urlencoded::byte_serialize;

use super::dialect::{Database, Dialect};
use super::outbox::Entry;
use super::{receipts, schema, write};
use crate::config::Address;
use crate::{DatabaseConfig, Error, Player, Recorded};

/// The time limit of a query, including its wait for the connection.
const QUERY_TIMEOUT: Duration = Duration::from_secs(5);
/// How long connecting, or one transaction, may take before the connection counts as lost.
const CONNECTION_TIMEOUT: Duration = Duration::from_secs(15);
/// How long a failure to connect is cached, so that queued requests share one attempt.
const RECONNECT_DELAY: Duration = Duration::from_millis(250);
/// How often old receipts are pruned.
const PRUNE_INTERVAL: Duration = Duration::from_secs(24 * 60 * 60);

pub(super) const SQLITE_FILE: &str = "parkour.db";

pub(super) type Cause = Box<dyn std::error::Error>;

enum Location {
    File(PathBuf),
    Server(Address),
}

pub(super) struct Link {
    location: Location,
    /// The lock is fair, which keeps requests in their order.
    database: Mutex<Option<Database>>,
    /// During an outage one entry retries, and the others queue on this lock. That keeps their
    /// order, so a run cannot count as a personal best by overtaking a better one.
    pub(super) retry_queue: Mutex<()>,
    /// The last attempt to connect, if it failed.
    outage: RefCell<Option<(Instant, Error)>>,
    pruned_at: Cell<Option<Instant>>,
}

impl Link {
    pub(super) fn new(folder: &Path, config: &DatabaseConfig) -> Result<Self, Error> {
        if config.url.is_some() && !cfg!(feature = "remote-db") {
            let message = "`database.url` in config.toml needs the Cargo feature `remote-db`, \
                           which this build lacks; leave the key out to use SQLite";
            return Err(Error(message.into()));
        }
        let location =
            config.url.clone().map_or(Location::File(folder.join(SQLITE_FILE)), Location::Server);
        Ok(Self {
            location,
            database: Mutex::default(),
            retry_queue: Mutex::default(),
            outage: RefCell::default(),
            pruned_at: Cell::default(),
        })
    }

    pub(super) fn is_down(&self) -> bool {
        self.outage.borrow().is_some()
    }

    /// Makes one attempt to write an entry. The entry may have been written even after an error.
    pub(super) async fn write(&self, entry: &Entry) -> Result<Recorded, Error> {
        let mut slot = self.database.lock().await;
        let recorded = self
            .with_connection(&mut slot, async |database| write::entry(database, entry).await)
            .await?;
        if self.pruned_at.get().is_none_or(|at| at.elapsed() > PRUNE_INTERVAL) {
            self.pruned_at.set(Some(Instant::now()));
            let pruned = self.with_connection(&mut slot, receipts::prune).await;
            pruned.unwrap_or_else(|error| {
                tracing::warn!("Old parkour receipts stay for now: {error}");
            });
        }
        Ok(recorded)
    }

    /// Runs a query. If SQLite's file does not exist yet, returns the default without creating it.
    pub(super) async fn query<T: Default>(
        &self,
        work: impl AsyncFnOnce(&mut Database) -> sqlx::Result<T>,
    ) -> Result<T, Error> {
        self.with_query_timeout(async {
            let mut slot = self.database.lock().await;
            match &self.location {
                Location::File(path) if is_missing(path) => Ok(T::default()),
                _ => self.with_connection(&mut slot, work).await,
            }
        })
        .await
    }

    /// `outbox` is a pending entry of that player. It is written first, in case the database does
    /// not know the player yet.
    pub(super) async fn reset(
        &self,
        name: &str,
        at: Timestamp,
        outbox: Option<&Entry>,
    ) -> Result<Option<Player>, Error> {
        self.with_query_timeout(async {
            if let Some(entry) = outbox {
                self.write(entry).await?;
            }
            self.query(async |database| write::reset(database, name, at).await).await
        })
        .await
    }

    async fn with_query_timeout<T>(
        &self,
        work: impl Future<Output = Result<T, Error>>,
    ) -> Result<T, Error> {
        timeout(QUERY_TIMEOUT, work)
            .await
            .unwrap_or_else(|_| Err(self.error(timeout_error(QUERY_TIMEOUT))))
    }

    /// Runs `work` on the connection, which is kept for reuse only if that completes and succeeds.
    async fn with_connection<T>(
        &self,
        slot: &mut Option<Database>,
        work: impl AsyncFnOnce(&mut Database) -> sqlx::Result<T>,
    ) -> Result<T, Error> {
        let mut database = self.checked_connection(slot.take()).await?;
        let value = self.with_connection_timeout(async { Ok(work(&mut database).await?) }).await?;
        *slot = Some(database);
        Ok(value)
    }

    async fn checked_connection(&self, old: Option<Database>) -> Result<Database, Error> {
        if let Some((at, error)) = &*self.outage.borrow()
            && at.elapsed() < RECONNECT_DELAY
        {
            return Err(error.clone());
        }
        let database = self.with_connection_timeout(self.connect(old)).await;
        let outage = database.as_ref().err().map(|error| (Instant::now(), error.clone()));
        match (self.outage.replace(outage), &database) {
            (None, Err(error)) => tracing::warn!("Parkour results will wait: {error}"),
            (Some(_), Ok(_)) => tracing::info!("The parkour records in {self} can be used again"),
            _ => {}
        }
        database
    }

    async fn connect(&self, old: Option<Database>) -> Result<Database, Cause> {
        // Reading the version detects both a dead connection and a newer server's migration.
        if let Some(mut database) = old
            && schema::version(&mut database).await.is_ok_and(|found| found == schema::VERSION)
        {
            return Ok(database);
        }
        let mut database = match &self.location {
            Location::File(path) => Database::connect(Dialect::Sqlite, &file_url(path)?).await?,
            Location::Server(address) => {
                let dialect =
                    if address.is_postgres() { Dialect::Postgres } else { Dialect::MySql };
                Database::connect(dialect, address.url.as_str()).await?
            }
        };
        match schema::migrate(&mut database).await? {
            schema::VERSION => Ok(database),
            newer => Err(format!("schema version {newer} needs a newer Chunkwright").into()),
        }
    }

    async fn with_connection_timeout<T>(
        &self,
        work: impl Future<Output = Result<T, Cause>>,
    ) -> Result<T, Error> {
        let result = timeout(CONNECTION_TIMEOUT, work)
            .await
            .unwrap_or_else(|_| Err(timeout_error(CONNECTION_TIMEOUT)));
        result.map_err(|cause| self.error(cause))
    }

    fn error(&self, cause: Cause) -> Error {
        // The driver's message adds a line number in PostgreSQL's source, which looks like one in
        // the config.
        let refusal = cause.downcast_ref().and_then(sqlx::Error::as_database_error);
        let cause = refusal.map_or_else(|| cause.to_string(), |refusal| refusal.message().into());
        Error(format!("cannot use the parkour records in {self}: {cause}"))
    }
}

impl Display for Link {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.location {
            Location::File(path) => path.display().fmt(f),
            Location::Server(address) => address.fmt(f),
        }
    }
}

fn timeout_error(time: Duration) -> Cause {
    format!("no answer within {} seconds", time.as_secs()).into()
}

pub(super) fn is_missing(path: &Path) -> bool {
    matches!(path.try_exists(), Ok(false))
}

/// The URL of SQLite's file. A missing file is created here, so that it gets its folder's owner.
fn file_url(path: &Path) -> Result<String, Cause> {
    static CREATING: std::sync::Mutex<()> = std::sync::Mutex::new(());
    let _alone = CREATING.lock();
    if is_missing(path) {
        Disk::default().create(path)?;
    }
    sqlite_url(path)
}

pub(super) fn sqlite_url(path: &Path) -> Result<String, Cause> {
    let path = std::path::absolute(path)?;
    let escaped: String = byte_serialize(path.as_os_str().as_encoded_bytes()).collect();
    Ok(format!("sqlite:{}", escaped.replace('+', "%20")))
}
