//! The receipts that keep a run from counting twice.
//!
//! Old ones are pruned. The horizon is the latest end of any run whose receipt is gone, so a run
//! that ended by then and has no receipt may have been counted, and is refused.

use jiff::{SignedDuration, Timestamp};
use sqlx::Result;

use super::dialect::Database;
use super::dialect::Value::{Number, Text};
use super::outbox::Entry;

/// How long a receipt is kept, from the end of its run and from its writing.
const KEPT: SignedDuration = SignedDuration::from_hours(90 * 24);

/// Whether a run that has been counted was a personal best. `None` if it has no receipt.
pub(super) async fn find(database: &mut Database, entry: &Entry) -> Result<Option<bool>> {
    let sql = "SELECT personal_best FROM parkour_runs WHERE id = ?
               UNION ALL SELECT personal_best FROM parkour_receipts WHERE id = ?";
    let id = entry.id.to_string();
    Ok(database.rows::<(i64,)>(sql, &[Text(&id), Text(&id)]).await?.first().map(|it| it.0 != 0))
}

/// Ask this after [`find`], since pruning moves the horizon before it deletes.
pub(super) async fn is_too_old(database: &mut Database, entry: &Entry) -> Result<bool> {
    let sql = "SELECT id FROM parkour_pruning WHERE horizon >= ?";
    Ok(!database.rows::<()>(sql, &[Number(entry.at.as_microsecond())]).await?.is_empty())
}

pub(super) async fn add(database: &mut Database, entry: &Entry, personal_best: bool) -> Result<()> {
    let [ended, written] = [entry.at, Timestamp::now()].map(|it| Number(it.as_microsecond()));
    let sql = "INSERT INTO parkour_runs (id, personal_best, ended, written) VALUES (?, ?, ?, ?)";
    database
        .execute(sql, &[Text(&entry.id.to_string()), Number(personal_best.into()), ended, written])
        .await
}

pub(super) async fn prune(database: &mut Database) -> Result<()> {
    let limit = Number((Timestamp::now() - KEPT).as_microsecond());
    let sql = "SELECT ended FROM parkour_runs WHERE written < ? AND ended < ? ORDER BY ended DESC LIMIT 1";
    if let [(ended,)] = database.rows::<(i64,)>(sql, &[limit, limit]).await?[..] {
        advance_horizon(database, ended).await?;
        database
            .execute(
                "DELETE FROM parkour_runs WHERE written < ? AND ended <= ?",
                &[limit, Number(ended)],
            )
            .await?;
    }
    let sql = "SELECT migrated FROM parkour_pruning WHERE migrated < ? AND EXISTS (SELECT id FROM parkour_receipts)";
    if let [(migrated,)] = database.rows::<(i64,)>(sql, &[limit]).await?[..] {
        advance_horizon(database, migrated).await?;
        database.execute("DELETE FROM parkour_receipts", &[]).await?;
    }
    Ok(())
}

async fn advance_horizon(database: &mut Database, to: i64) -> Result<()> {
    database
        .execute("UPDATE parkour_pruning SET horizon = ? WHERE horizon < ?", &[Number(to); 2])
        .await
}
