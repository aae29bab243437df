//! Finding damage in the records' files.

use std::path::Path;

use super::dialect::{Database, Dialect};
use super::link::{Cause, SQLITE_FILE, is_missing, sqlite_url};
use super::outbox::Outbox;
use super::{finish, runtime};
use crate::Error;

/// Checks the outbox file and SQLite's file in `folder` for damage. It writes nothing, and contacts
/// no database server.
pub fn check_files(folder: &Path) -> Vec<Error> {
    let database = check_sqlite(&folder.join(SQLITE_FILE));
    [Outbox::read(folder).err(), database.err()].into_iter().flatten().collect()
}

fn check_sqlite(path: &Path) -> Result<(), Error> {
    // A journal means that a write was interrupted, and only a writer can roll that back.
    if is_missing(path) || !is_missing(&path.with_extension("db-journal")) {
        return Ok(());
    }
    finish(runtime()?, integrity_check(path)).map_err(|cause| {
        Error(format!("{} is damaged ({cause}); restore it from a backup", path.display()))
    })
}

async fn integrity_check(path: &Path) -> Result<(), Cause> {
    let url = format!("{}?mode=ro", sqlite_url(path)?);
    let mut database = Database::connect(Dialect::Sqlite, &url).await?;
    let findings = database.rows::<(String,)>("PRAGMA integrity_check(1)", &[]).await?;
    match findings.into_iter().find(|(finding,)| finding != "ok") {
        Some((finding,)) => Err(finding.replace('\n', " ").into()),
        None => Ok(()),
    }
}
