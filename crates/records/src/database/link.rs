//! The one connection: made when it is needed, lent in turn, and made anew after any failure.

use std::cell::RefCell;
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
use super::{schema, write};
use crate::config::Address;
use crate::{DatabaseConfig, Error, Player, Recorded};

/// How long somebody waits for an answer, the queue included.
const PATIENCE: Duration = Duration::from_secs(5);
/// How long connecting, or one transaction, may take before the connection counts as lost.
const SILENCE: Duration = Duration::from_secs(15);
/// How long a failure to connect stands for all who come after, so that a queue costs one attempt.
const REST: Duration = Duration::from_millis(250);

pub(super) const SQLITE_FILE: &str = "parkour.db";

pub(super) type Cause = Box<dyn std::error::Error>;

enum Place {
    File(PathBuf),
    Server(Address),
}

pub(super) struct Link {
    place: Place,
    /// The lock is fair, which keeps requests in their order.
    database: Mutex<Option<Database>>,
    /// Where entries sit out an outage while the first keeps trying. They leave in their order, so
    /// that no run passes for a personal best by overtaking a better one.
    pub(super) line: Mutex<()>,
    /// The last attempt to connect, if it failed.
    outage: RefCell<Option<(Instant, Error)>>,
}

impl Link {
    pub(super) fn new(folder: &Path, config: &DatabaseConfig) -> Result<Self, Error> {
        if config.url.is_some() && !cfg!(feature = "remote-db") {
            let message = "`database.url` in config.toml needs the Cargo feature `remote-db`, \
                           which this build lacks; leave the key out to use SQLite";
            return Err(Error(message.into()));
        }
        let place = config.url.clone().map_or(Place::File(folder.join(SQLITE_FILE)), Place::Server);
        Ok(Self {
            place,
            database: Mutex::default(),
            line: Mutex::default(),
            outage: RefCell::default(),
        })
    }

    pub(super) fn is_down(&self) -> bool {
        self.outage.borrow().is_some()
    }

    /// One attempt. After an error the entry may have been written all the same.
    pub(super) async fn write(&self, entry: &Entry) -> Result<Recorded, Error> {
        let mut slot = self.database.lock().await;
        self.lend(&mut slot, async |database| write::entry(database, entry).await).await
    }

    /// Does work that has nothing to do, and gives the default, where there are no records yet.
    pub(super) async fn ask<T: Default>(
        &self,
        work: impl AsyncFnOnce(&mut Database) -> sqlx::Result<T>,
    ) -> Result<T, Error> {
        self.patiently(async {
            let mut slot = self.database.lock().await;
            match &self.place {
                Place::File(path) if is_missing(path) => Ok(T::default()),
                _ => self.lend(&mut slot, work).await,
            }
        })
        .await
    }

    /// `outbox` is an entry of that player's, of whom the database may not have heard yet.
    pub(super) async fn reset(
        &self,
        name: &str,
        at: Timestamp,
        outbox: Option<&Entry>,
    ) -> Result<Option<Player>, Error> {
        self.patiently(async {
            if let Some(entry) = outbox {
                self.write(entry).await?;
            }
            self.ask(async |database| write::reset(database, name, at).await).await
        })
        .await
    }

    async fn patiently<T>(&self, work: impl Future<Output = Result<T, Error>>) -> Result<T, Error> {
        timeout(PATIENCE, work).await.unwrap_or_else(|_| Err(self.error(silence(PATIENCE))))
    }

    /// The connection goes back only after a success, so not if this is cancelled half way.
    async fn lend<T>(
        &self,
        slot: &mut Option<Database>,
        work: impl AsyncFnOnce(&mut Database) -> sqlx::Result<T>,
    ) -> Result<T, Error> {
        let mut database = self.ready(slot.take()).await?;
        let value = self.limit(async { Ok(work(&mut database).await?) }).await?;
        *slot = Some(database);
        Ok(value)
    }

    async fn ready(&self, old: Option<Database>) -> Result<Database, Error> {
        if let Some((at, error)) = &*self.outage.borrow()
            && at.elapsed() < REST
        {
            return Err(error.clone());
        }
        let database = self.limit(self.connect(old)).await;
        let outage = database.as_ref().err().map(|error| (Instant::now(), error.clone()));
        match (self.outage.replace(outage), &database) {
            (None, Err(error)) => tracing::warn!("Parkour results will wait: {error}"),
            (Some(_), Ok(_)) => tracing::info!("The parkour records in {self} can be used again"),
            _ => {}
        }
        database
    }

    async fn connect(&self, old: Option<Database>) -> Result<Database, Cause> {
        // This finds both a connection that has died, and a newer server's migration.
        if let Some(mut database) = old
            && schema::version(&mut database).await.is_ok_and(|found| found == schema::VERSION)
        {
            return Ok(database);
        }
        let mut database = match &self.place {
            Place::File(path) => Database::connect(Dialect::Sqlite, &file_url(path)?).await?,
            Place::Server(address) => {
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

    async fn limit<T>(&self, work: impl Future<Output = Result<T, Cause>>) -> Result<T, Error> {
        let result = timeout(SILENCE, work).await.unwrap_or_else(|_| Err(silence(SILENCE)));
        result.map_err(|cause| self.error(cause))
    }

    fn error(&self, cause: Cause) -> Error {
        // The driver would add a line of PostgreSQL's source, which reads as if it were the config's.
        let refusal = cause.downcast_ref().and_then(sqlx::Error::as_database_error);
        let cause = refusal.map_or_else(|| cause.to_string(), |refusal| refusal.message().into());
        Error(format!("cannot use the parkour records in {self}: {cause}"))
    }
}

impl Display for Link {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.place {
            Place::File(path) => path.display().fmt(f),
            Place::Server(address) => address.fmt(f),
        }
    }
}

fn silence(time: Duration) -> Cause {
    format!("no answer within {} seconds", time.as_secs()).into()
}

pub(super) fn is_missing(path: &Path) -> bool {
    matches!(path.try_exists(), Ok(false))
}

/// The URL of SQLite's file. A missing one is made here, so that it gets its folder's owner.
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
