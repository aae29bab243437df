//! The queries that read profiles and boards.

use jiff::Timestamp;
use sqlx::Result;
use uuid::Uuid;

use super::dialect::Database;
use super::dialect::Value::{Number, Text};
use super::scope::Scope;
use super::score::ALL_TIME;
use crate::{Board, BoardQuery, BoardRow, Player, Profile};

pub(super) async fn profile(database: &mut Database, id: Uuid) -> Result<Profile> {
    type Row = (String, Option<String>, Option<String>, Option<String>, Option<i64>);
    let sql = "SELECT name, difficulty, theme, board, score FROM parkour_players
               LEFT JOIN parkour_scores ON player = id AND span = ? WHERE id = ?";
    let rows = database.rows::<Row>(sql, &[Text(ALL_TIME), Text(&id.to_string())]).await?;
    let score = |wanted: Board| {
        let row = rows.iter().find(|(.., board, _)| board.as_deref() == Some(wanted.name()));
        row.and_then(|&(.., score)| score).unwrap_or(0)
    };
    let [best, jumps, runs] = Board::ALL.map(score);
    let Some((name, difficulty, theme, ..)) = rows.into_iter().next() else {
        return Ok(Profile::default());
    };
    let (best, jumps, runs) = (unsigned(best)?, unsigned(jumps)?, unsigned(runs)?);
    let [difficulty, theme] = [difficulty, theme].map(|id| id.filter(|id| !id.is_empty()));
    Ok(Profile { name: Some(name), best, jumps, runs, difficulty, theme })
}

/// The profile of the player whom [`find`] finds.
pub(super) async fn profile_named(database: &mut Database, name: &str) -> Result<Option<Profile>> {
    let Some(player) = find(database, name).await? else { return Ok(None) };
    profile(database, player.id).await.map(Some)
}

pub(super) async fn top(
    database: &mut Database,
    query: &BoardQuery,
    at: Timestamp,
    limit: u32,
) -> Result<Vec<BoardRow>> {
    let (scope, span) = (Scope::of(&query.course), query.period.span(at));
    let sql = format!(
        "SELECT id, name, score FROM {} JOIN parkour_players ON id = player
         WHERE {}span = ? AND board = ? ORDER BY score DESC, since, player LIMIT ?",
        scope.table(),
        scope.condition()
    );
    let values = Vec::from_iter(scope.values().chain([
        Text(&span),
        Text(query.board.name()),
        Number(limit.into()),
    ]));
    let rows = database.rows::<(String, String, i64)>(&sql, &values).await?;
    let board_row =
        |(id, name, score)| Ok(BoardRow { player: player(id, name)?, score: unsigned(score)? });
    rows.into_iter().map(board_row).collect()
}

/// Finds a player by UUID, or the most recent player with that name.
pub(super) async fn find(database: &mut Database, name: &str) -> Result<Option<Player>> {
    let id = name.parse::<Uuid>().map(|id| id.to_string()).unwrap_or_default();
    let sql = "SELECT id, name FROM parkour_players WHERE id = ? OR name_key = ?
               ORDER BY name_at DESC, id";
    let rows = database.rows::<(String, String)>(sql, &[Text(&id), Text(&name_key(name))]).await?;
    let players: Result<Vec<_>> = rows.into_iter().map(|(id, name)| player(id, name)).collect();
    // The key only narrows the search, because it is truncated and MySQL ignores trailing spaces.
    Ok(players?.into_iter().find(|player| player.matches_name(name)))
}

/// The lookup key of a name. Case is folded here, because each database folds it differently.
pub(super) fn name_key(name: &str) -> String {
    name.to_lowercase().chars().take(64).collect()
}

fn player(id: String, name: String) -> Result<Player> {
    Ok(Player { id: id.parse().map_err(sqlx::Error::decode)?, name })
}

pub(super) fn unsigned<T: TryFrom<i64>>(score: i64) -> Result<T> {
    score.try_into().map_err(|_| sqlx::Error::Decode(format!("{score} is no score").into()))
}
