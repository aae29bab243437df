//! A connection, and all that differs between the databases.

use sqlx::any::{AnyArguments, AnyConnectOptions, AnyRow};
use sqlx::{
    AnyConnection, Arguments, AssertSqlSafe, ConnectOptions, FromRow, Result, query_as_with,
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Dialect {
    Sqlite,
    Postgres,
    MySql,
}

impl Dialect {
    /// Session timeouts, which limit waiting for a lock and release the locks of a lost server.
    fn settings(self) -> &'static str {
        match self {
            Self::Sqlite => "PRAGMA busy_timeout = 2000",
            Self::Postgres => {
                "SET lock_timeout = '2s'; SET idle_in_transaction_session_timeout = '60s'; \
                 SET default_transaction_isolation = 'read committed'; \
                 SET client_min_messages = warning"
            }
            Self::MySql => {
                "SET autocommit = 1, innodb_lock_wait_timeout = 2, lock_wait_timeout = 2, \
                 wait_timeout = 60"
            }
        }
    }

    /// The SQL that creates a table and its indexes if they do not exist. Text is compared byte by
    /// byte, whatever the database's default collation is.
    pub(super) fn create(self, table: &str, columns: &str, indexes: &[(&str, &str)]) -> String {
        let create = format!("CREATE TABLE IF NOT EXISTS {table}");
        let indexes = indexes.iter();
        if self == Self::MySql {
            let indexes: String =
                indexes.map(|(name, on)| format!(", INDEX {name} ({on})")).collect();
            let options = "ENGINE = InnoDB CHARACTER SET utf8mb4 COLLATE utf8mb4_bin";
            return format!("{create} ({columns}{indexes}) {options}");
        }
        let collation = if self == Self::Postgres { "COLLATE \"C\"" } else { "COLLATE BINARY" };
        let columns = columns.replace(KEY, &format!("{KEY} {collation}"));
        let indexes: String = indexes
            .map(|(name, on)| {
                format!("; CREATE INDEX IF NOT EXISTS {table}_{name} ON {table} ({on})")
            })
            .collect();
        format!("{create} ({columns}){indexes}")
    }

    /// The upsert clause of an `INSERT`, which updates `columns` if a row with that `key` exists.
    pub(super) fn or_update(self, key: &str, columns: &[&str]) -> String {
        let set = |column| match self {
            Self::MySql => format!("{column} = VALUES({column})"),
            _ => format!("{column} = excluded.{column}"),
        };
        let set = columns.iter().map(set).collect::<Vec<_>>().join(", ");
        match self {
            Self::MySql => format!("ON DUPLICATE KEY UPDATE {set}"),
            _ => format!("ON CONFLICT ({key}) DO UPDATE SET {set}"),
        }
    }

    /// Replaces each `?` with the dialect's placeholder.
    fn with_placeholders(self, sql: &str) -> String {
        if self != Self::Postgres {
            return sql.to_owned();
        }
        let part =
            |(n, part): (usize, &str)| if n == 0 { part.into() } else { format!("${n}{part}") };
        sql.split('?').enumerate().map(part).collect()
    }
}

/// The column type for text that is searched or sorted.
pub(super) const KEY: &str = "VARCHAR(64)";

/// A bound parameter. Users' text reaches a database in no other way.
#[derive(Clone, Copy)]
pub(super) enum Value<'a> {
    Text(&'a str),
    Number(i64),
}

/// An open connection. Drop it after an error, which rolls back any unfinished transaction.
pub(super) struct Database {
    pub(super) dialect: Dialect,
    connection: AnyConnection,
}

impl Database {
    pub(super) async fn connect(dialect: Dialect, url: &str) -> Result<Self> {
        sqlx::any::install_default_drivers();
        let options = url.parse::<AnyConnectOptions>()?.disable_statement_logging();
        let mut database = Self { dialect, connection: options.connect().await? };
        database.script(dialect.settings()).await?;
        Ok(database)
    }

    /// Runs statements that have no parameters.
    pub(super) async fn script(&mut self, sql: &str) -> Result<()> {
        sqlx::raw_sql(AssertSqlSafe(sql)).execute(&mut self.connection).await.map(drop)
    }

    pub(super) async fn execute(&mut self, sql: &str, values: &[Value<'_>]) -> Result<()> {
        self.rows::<()>(sql, values).await.map(drop)
    }

    pub(super) async fn rows<T>(&mut self, sql: &str, values: &[Value<'_>]) -> Result<Vec<T>>
    where
        T: for<'row> FromRow<'row, AnyRow> + Send + Unpin,
    {
        let mut arguments = AnyArguments::default();
        for value in values {
            let added = match *value {
                Value::Text(text) => arguments.add(text),
                Value::Number(number) => arguments.add(number),
            };
            added.map_err(sqlx::Error::Encode)?;
        }
        let sql = AssertSqlSafe(self.dialect.with_placeholders(sql));
        query_as_with(sql, arguments).fetch_all(&mut self.connection).await
    }

    /// Starts a transaction that will write.
    pub(super) async fn begin(&mut self) -> Result<()> {
        // SQLite waits for the write lock only if it is requested before the first read.
        self.script(if self.dialect == Dialect::Sqlite { "BEGIN IMMEDIATE" } else { "BEGIN" }).await
    }

    pub(super) async fn commit(&mut self) -> Result<()> {
        self.script("COMMIT").await
    }

    /// Starts a transaction, and keeps other servers from migrating until [`Self::end_migration`].
    pub(super) async fn begin_migration(&mut self) -> Result<()> {
        if self.dialect == Dialect::MySql {
            // In MySQL any schema change commits the transaction, so this is a connection-level
            // lock.
            let lock = "SELECT 1 FROM DUAL WHERE GET_LOCK('chunkwright.parkour', 10) = 1";
            if self.rows::<()>(lock, &[]).await?.is_empty() {
                return Err(std::io::Error::other("another server is migrating it").into());
            }
        }
        self.begin().await?;
        if self.dialect == Dialect::Postgres {
            // The lock's number is "parkour" in ASCII.
            self.script("SET LOCAL lock_timeout = '10s'").await?;
            self.script("DO 'BEGIN PERFORM pg_advisory_xact_lock(31632341448226162); END'").await?;
        }
        Ok(())
    }

    pub(super) async fn end_migration(&mut self) -> Result<()> {
        self.commit().await?;
        if self.dialect == Dialect::MySql {
            self.script("DO RELEASE_LOCK('chunkwright.parkour')").await?;
        }
        Ok(())
    }
}
