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

/// A row of `parkour_scores`: span, board, score and since.
type Row = (String, String, i64, i64);

async fn run(database: &mut Database, entry: &Entry, player: &str, jumps: u32) -> Result<Recorded> {
    let (receipt, at) = (entry.id.to_string(), entry.at.as_microsecond());
    let spans = Period::ALL.map(|period| period.span(entry.at));
    let sql = "SELECT span, board, score, since FROM parkour_scores
               WHERE player = ? AND span IN (?, ?, ?, ?)";
    let values: Vec<_> = [Text(player)].into_iter().chain(spans.iter().map(|s| Text(s))).collect();
    let rows = database.rows::<Row>(sql, &values).await?;
    let old = |span: &str, board: Board| {
        let row = rows.iter().find(|row| row.0 == span && row.1 == board.name());
        row.map(|&(.., value, since)| Score { value, since })
    };
    let best = unsigned(old(ALL_TIME, Board::Best).map_or(0, |score| score.value))?;

    let sql = "SELECT personal_best FROM parkour_receipts WHERE id = ?";
    if let [(personal_best,)] = database.rows::<(i64,)>(sql, &[Text(&receipt)]).await?[..] {
        return Ok(Recorded { personal_best: personal_best != 0, best });
    }
    let sql = "SELECT id FROM parkour_players WHERE id = ? AND reset_at >= ?";
    if !database.rows::<()>(sql, &[Text(player), Number(at)]).await?.is_empty() {
        return Ok(Recorded { personal_best: false, best });
    }

    let mut rows = Vec::new();
    for (span, board) in spans.iter().flat_map(|span| Board::ALL.map(|board| (span, board))) {
        if let Some(Score { value, since }) = board.count(old(span, board), jumps, at) {
            rows.push([Text(player), Text(span), Text(board.name()), Number(value), Number(since)]);
        }
    }
    let sql = format!(
        "INSERT INTO parkour_scores (player, span, board, score, since) VALUES {} {}",
        vec!["(?, ?, ?, ?, ?)"; rows.len()].join(", "),
        database.dialect.or_update("player, span, board", &["score", "since"])
    );
    database.execute(&sql, rows.as_flattened()).await?;

    let personal_best = jumps > best;
    let sql = "INSERT INTO parkour_receipts (id, personal_best) VALUES (?, ?)";
    database.execute(sql, &[Text(&receipt), Number(personal_best.into())]).await?;
    Ok(Recorded { personal_best, best: best.max(jumps) })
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
    database.execute("DELETE FROM parkour_scores WHERE player = ?", &[Text(&id)]).await?;
    database.commit().await?;
    Ok(Some(player))
}
