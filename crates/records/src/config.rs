//! The `[database]` table of the config.

use std::fmt;

use serde::Deserialize;
use url::{Position, Url};

/// The `[database]` table. The default is SQLite.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct DatabaseConfig {
    pub(crate) url: Option<Address>,
}

/// A database server's URL. It prints without the user, the password and the options.
#[derive(Clone, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
pub(crate) struct Address {
    pub(crate) url: Url,
}

impl Address {
    /// Whether the server is PostgreSQL. Otherwise it is MariaDB or MySQL.
    pub(crate) fn is_postgres(&self) -> bool {
        self.url.scheme().starts_with("postgres")
    }
}

impl TryFrom<String> for Address {
    type Error = String;

    /// Errors never quote the text, because any part of a malformed URL may be the password.
    fn try_from(text: String) -> Result<Self, String> {
        const ESCAPE: &str = "in a password, write / ? # @ as %2F %3F %23 %40";
        let url = Url::parse(&text)
            .map_err(|cause| format!("`database.url` is no URL ({cause}); {ESCAPE}"))?;
        let address = Self { url };
        let url = &address.url;
        let socket = match url.scheme() {
            "postgres" | "postgresql" => "host",
            "mariadb" | "mysql" => "socket",
            _ => {
                return Err("`database.url` must start with postgres, mariadb or mysql; \
                            leave it out for SQLite"
                    .into());
            }
        };
        if url[Position::BeforePath..].contains('@') || url.fragment().is_some() {
            return Err(format!("`database.url` has a stray @ or #; {ESCAPE}"));
        }
        if !url.has_host() || url.path().trim_start_matches('/').is_empty() {
            return Err("`database.url` must name a host and, after a slash, a database".into());
        }
        // The drivers ignore a misspelt option, which could leave a certificate unchecked.
        let options = ["sslmode", "ssl-mode", "ssl-ca", "ssl-cert", "ssl-key", socket];
        let is_libpq = |key: &str| ["sslrootcert", "sslcert", "sslkey"].contains(&key);
        let is_known = |key: &str| options.contains(&key) || address.is_postgres() && is_libpq(key);
        if !url.query_pairs().all(|(key, _)| is_known(&key)) {
            return Err(format!("`database.url` takes only the options {}", options.join(", ")));
        }
        Ok(address)
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{}://{}",
            self.url.scheme(),
            &self.url[Position::BeforeHost..Position::AfterPath]
        )
    }
}

impl fmt::Debug for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
