//! The tables and their migrations.

use jiff::Timestamp;
use sqlx::Result;

use super::dialect::Value::Number;
use super::dialect::{Database, Dialect, KEY};

/// Migration n produces version n. A released migration never changes. MySQL cannot roll back
/// schema changes, so each must be safe to run again.
const STEPS: [fn(Dialect) -> Vec<String>; 2] = [first_tables, courses_and_dated_receipts];

pub(super) const VERSION: i64 = STEPS.len() as i64;

/// Times are microseconds since 1970.
fn first_tables(dialect: Dialect) -> Vec<String> {
    let players = format!(
        "id {KEY} NOT NULL PRIMARY KEY,
         name TEXT NOT NULL, name_key {KEY} NOT NULL, name_at BIGINT NOT NULL,
         difficulty TEXT, difficulty_at BIGINT,
         theme TEXT, theme_at BIGINT,
         reset_at BIGINT"
    );
    let scores = format!(
        "player {KEY} NOT NULL, span {KEY} NOT NULL, board {KEY} NOT NULL,
         score BIGINT NOT NULL, since BIGINT NOT NULL,
         PRIMARY KEY (player, span, board)"
    );
    let receipts = format!("id {KEY} NOT NULL PRIMARY KEY, personal_best BIGINT NOT NULL");
    vec![
        dialect.create("parkour_players", &players, &[("by_name", "name_key")]),
        dialect.create("parkour_scores", &scores, &[("ranked", "span, board, score DESC, since")]),
        dialect.create("parkour_receipts", &receipts, &[]),
    ]
}

/// Adds the boards of arenas and difficulties, in which an empty id stands for any, and receipts
/// that can be pruned. Those in `parkour_receipts` have no time, and are older than `migrated`.
fn courses_and_dated_receipts(dialect: Dialect) -> Vec<String> {
    let scores = format!(
        "player {KEY} NOT NULL, arena {KEY} NOT NULL, difficulty {KEY} NOT NULL,
         span {KEY} NOT NULL, board {KEY} NOT NULL, score BIGINT NOT NULL, since BIGINT NOT NULL,
         PRIMARY KEY (player, arena, difficulty, span, board)"
    );
    let runs = format!(
        "id {KEY} NOT NULL PRIMARY KEY, personal_best BIGINT NOT NULL,
         ended BIGINT NOT NULL, written BIGINT NOT NULL"
    );
    let pruning = "id BIGINT PRIMARY KEY, migrated BIGINT NOT NULL, horizon BIGINT NOT NULL";
    let now = Timestamp::now().as_microsecond();
    vec![
        dialect.create(
            "parkour_course_scores",
            &scores,
            &[("ranked", "arena, difficulty, span, board, score DESC, since")],
        ),
        dialect.create("parkour_runs", &runs, &[("by_age", "written")]),
        dialect.create("parkour_pruning", pruning, &[]),
        format!(
            "INSERT INTO parkour_pruning VALUES (1, {now}, -1) {}",
            dialect.or_update("id", &["migrated"])
        ),
    ]
}

/// Fails on a database that has no tables yet.
pub(super) async fn version(database: &mut Database) -> Result<i64> {
    let versions = database.rows::<(i64,)>("SELECT version FROM parkour_schema", &[]).await?;
    Ok(versions.into_iter().map(|(version,)| version).max().unwrap_or(0))
}

/// Runs the missing migrations, and returns the schema version, which may be newer than ours.
pub(super) async fn migrate(database: &mut Database) -> Result<i64> {
    // An up-to-date database needs neither the lock nor the privilege to create tables.
    if let Ok(found @ VERSION..) = version(database).await {
        return Ok(found);
    }
    database.begin_migration().await?;
    let dialect = database.dialect;
    database.script(&dialect.create("parkour_schema", "version BIGINT PRIMARY KEY", &[])).await?;
    let found = version(database).await?;
    for (version, step) in (1..).zip(STEPS).filter(|&(version, _)| version > found) {
        for statement in step(dialect) {
            database.script(&statement).await?;
        }
        database.execute("INSERT INTO parkour_schema VALUES (?)", &[Number(version)]).await?;
    }
    database.end_migration().await?;
    Ok(found.max(VERSION))
}
