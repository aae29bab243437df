//! The transactions that change the records.
//!
//! Each transaction first locks its player's row, and touches no other player's. If two servers
//! write at once, one waits and then reads what the other wrote.

use jiff::Timestamp;
use sqlx::Result;

use super::dialect::Database;
use super::dialect::Value::{Number, Text};
use super::outbox::{Change, Entry};
use super::read::{self, name_key, unsigned};
use super::receipts;
use super::scope::Scope;
use super::score::{ALL_TIME, Score};
use crate::{Board, Period, Player, Recorded};

/// Writes an entry. This is idempotent. For a choice, the result is the default `Recorded`.
pub(super) async fn entry(database: &mut Database, entry: &Entry) -> Result<Recorded> {
    let (id, name) = (entry.player.id.to_string(), &entry.player.name);
    let (key, at) = (name_key(name), Number(entry.at.as_microsecond()));
    database.begin().await?;
    let lock = format!(
        "INSERT INTO parkour_players (id, name, name_key, name_at) VALUES (?, ?, ?, ?) {}",
        database.dialect.or_update("id", &["id"])
    );
    database.execute(&lock, &[Text(&id), Text(name), Text(&key), at]).await?;
    let rename = "UPDATE parkour_players SET name = ?, name_key = ?, name_at = ?
                  WHERE id = ? AND name_at < ?";
    database.execute(rename, &[Text(name), Text(&key), at, Text(&id), at]).await?;

    let mut choose = async |column: &str, choice: &str| {
        let sql = format!(
            "UPDATE parkour_players SET {column} = ?, {column}_at = ?
             WHERE id = ? AND ({column}_at IS NULL OR {column}_at <= ?)"
        );
        database
            .execute(&sql, &[Text(choice), at, Text(&id), at])
            .await
            .map(|()| Recorded::default())
    };
    let recorded = match &entry.change {
        Change::Difficulty(choice) => choose("difficulty", choice).await?,
        Change::Theme(choice) => choose("theme", choice).await?,
        Change::Jumps(jumps) => run(database, entry, &id, *jumps).await?,
    };
    database.commit().await?;
    Ok(recorded)
}

/// A row of scores: span, board, score and since.
type Row = (String, String, i64, i64);

async fn run(database: &mut Database, entry: &Entry, player: &str, jumps: u32) -> Result<Recorded> {
    let sql = "SELECT score FROM parkour_scores WHERE player = ? AND span = ? AND board = ?";
    let best = database
        .rows::<(i64,)>(sql, &[Text(player), Text(ALL_TIME), Text(Board::Best.name())])
        .await?;
    let best = unsigned(best.first().map_or(0, |it| it.0))?;
    if let Some(personal_best) = receipts::find(database, entry).await? {
        return Ok(Recorded { personal_best, best });
    }
    let uncounted = Recorded { personal_best: false, best };
    if receipts::is_too_old(database, entry).await? {
        tracing::warn!(
            "A parkour result of {:?} from {} is refused: it is too old to tell whether it was counted",
            entry.player.name,
            entry.at
        );
        return Ok(uncounted);
    }
    let sql = "SELECT id FROM parkour_players WHERE id = ? AND reset_at >= ?";
    if jumps == 0
        || !database
            .rows::<()>(sql, &[Text(player), Number(entry.at.as_microsecond())])
            .await?
            .is_empty()
    {
        return Ok(uncounted);
    }
    for scope in Scope::all_of(&entry.course) {
        count(database, &scope, player, jumps, entry.at).await?;
    }
    receipts::add(database, entry, jumps > best).await?;
    Ok(Recorded { personal_best: jumps > best, best: best.max(jumps) })
}

/// Adds a run to the boards of one scope.
async fn count(
    database: &mut Database,
    scope: &Scope<'_>,
    player: &str,
    jumps: u32,
    at: Timestamp,
) -> Result<()> {
    let (table, spans) = (scope.table(), Period::ALL.map(|period| period.span(at)));
    let owner = Vec::from_iter(scope.values().chain([Text(player)]));
    let sql = format!(
        "SELECT span, board, score, since FROM {table} WHERE {}player = ? AND span IN (?, ?, ?, ?)",
        scope.condition()
    );
    let values = Vec::from_iter(owner.iter().copied().chain(spans.iter().map(|it| Text(it))));
    let old = database.rows::<Row>(&sql, &values).await?;
    let mut rows = Vec::new();
    for (span, board) in spans.iter().flat_map(|span| Board::ALL.map(|board| (span, board))) {
        let old = old.iter().find(|row| row.0 == *span && row.1 == board.name());
        let old = old.map(|&(.., value, since)| Score { value, since });
        if let Some(Score { value, since }) = board.count(old, jumps, at.as_microsecond()) {
            rows.push(
                [&owner[..], &[Text(span), Text(board.name()), Number(value), Number(since)]]
                    .concat(),
            );
        }
    }
    let (key, row) = (
        format!("{}player, span, board", scope.columns()),
        format!("({})", vec!["?"; owner.len() + 4].join(", ")),
    );
    let sql = format!(
        "INSERT INTO {table} ({key}, score, since) VALUES {} {}",
        vec![row; rows.len()].join(", "),
        database.dialect.or_update(&key, &["score", "since"])
    );
    database.execute(&sql, &rows.concat()).await
}

/// Clears a player's scores. The receipts and the time of the reset are kept, so that earlier runs
/// that arrive later are not counted.
pub(super) async fn reset(
    database: &mut Database,
    name: &str,
    at: Timestamp,
) -> Result<Option<Player>> {
    let Some(player) = read::find(database, name).await? else { return Ok(None) };
    let (id, at) = (player.id.to_string(), Number(at.as_microsecond()));
    database.begin().await?;
    let lock =
        "UPDATE parkour_players SET reset_at = CASE WHEN reset_at > ? THEN reset_at ELSE ? END
                WHERE id = ?";
    database.execute(lock, &[at, at, Text(&id)]).await?;
    for table in ["parkour_scores", "parkour_course_scores"] {
        database.execute(&format!("DELETE FROM {table} WHERE player = ?"), &[Text(&id)]).await?;
    }
    database.commit().await?;
    Ok(Some(player))
}
