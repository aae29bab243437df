//! The parkour records in replies, and reading them where no server runs.

use chunkwright_builder::{Reply, Row, counted};
use chunkwright_command::{CommandError, Result};
use chunkwright_records::{BoardQuery, BoardRow, Course, Player, Profile};

/// How many lines of a board are shown.
pub const BOARD_LINES: u32 = 10;

/// The reply to `/arena reset`. `found` is the player whom the records know by that name.
pub fn reset_reply(name: &str, found: Option<Player>) -> Result<Reply> {
    let found = found.ok_or_else(|| unknown(name))?;
    Ok(Reply::new(format!("Cleared the scores of {}.", found.name)).with("player", found.name))
}

/// The reply to `/parkour stats`, for the player of that name or else for whoever asks.
pub fn stats_reply(name: Option<&str>, found: Option<Profile>) -> Result<Reply> {
    let Profile { name: known, best, jumps, runs, difficulty, theme } =
        found.ok_or_else(|| unknown(name.unwrap_or_default()))?;
    let whose = name.and(known.as_ref()).map_or("Your".into(), |name| format!("{name}'s"));
    let [difficulty_name, theme_name] =
        [&difficulty, &theme].map(|it| it.as_deref().unwrap_or("the arena's"));
    let scores = format!(
        "{whose} best is {best}, with {} in {}.",
        counted(jumps, "jump"),
        counted(runs, "run")
    );
    Ok(Reply::new(scores)
        .line(format!("Difficulty: {difficulty_name}. Theme: {theme_name}."))
        .with("player", known)
        .with("best", best)
        .with("jumps", jumps)
        .with("runs", runs)
        .with("difficulty", difficulty)
        .with("theme", theme))
}

/// The reply to `/parkour top`.
pub fn board_reply(query: &BoardQuery, standings: &[BoardRow]) -> Reply {
    let (board, period, Course { arena, difficulty }) =
        (query.board.name(), query.period.name(), &query.course);
    let scope = [("in", arena), ("on", difficulty)]
        .map(|(word, id)| id.as_ref().map(|id| format!(" {word} {id}")).unwrap_or_default());
    let empty = if standings.is_empty() { " nobody yet." } else { "" };
    let rows = (1_u32..).zip(standings).map(|(rank, BoardRow { player, score, .. })| {
        Row::new(format!("{rank}. {}: {score}", player.name))
            .with("rank", rank)
            .with("player", &player.name)
            .with("score", score)
    });
    let title = Reply::new(format!("The board {board}{}, {period}:{empty}", scope.concat()));
    title
        .with("board", board)
        .with("period", period)
        .with("arena", arena)
        .with("difficulty", difficulty)
        .listing(rows)
}

fn unknown(name: &str) -> CommandError {
    CommandError::new(format!("{name} has no parkour records"))
}

/// A command that asks the records.
#[derive(Debug)]
pub enum RecordsCommand<'a> {
    /// `/arena reset`.
    Reset(&'a str),
    /// `/parkour stats`.
    Stats(&'a str),
    /// `/parkour top`.
    Top(&'a BoardQuery),
}

impl RecordsCommand<'_> {
    /// Opens the world's records, and answers the command.
    #[cfg(feature = "database")]
    pub fn run(self, world: &chunkwright_world::World) -> Result<Reply> {
        use chunkwright_records::{DatabaseConfig, profile_named, reset, top};
        #[derive(Default, serde::Deserialize)]
        #[serde(default)]
        struct Tables {
            database: DatabaseConfig,
        }
        let (Tables { database }, folder) =
            (chunkwright_builder::read_config(world)?, &world.folder().own_folder());
        match self {
            Self::Reset(name) => reset_reply(name, reset(folder, &database, name)?),
            Self::Stats(name) => stats_reply(Some(name), profile_named(folder, &database, name)?),
            Self::Top(query) => {
                Ok(board_reply(query, &top(folder, &database, query, BOARD_LINES)?))
            }
        }
    }

    /// Refuses the command, since this build has no database.
    #[cfg(not(feature = "database"))]
    pub fn run(self, _: &chunkwright_world::World) -> Result<Reply> {
        let name = match self {
            Self::Reset(_) => "/arena reset",
            Self::Stats(_) => "/parkour stats",
            Self::Top(_) => "/parkour top",
        };
        Err(chunkwright_builder::language::missing_feature(name, "server"))
    }
}
