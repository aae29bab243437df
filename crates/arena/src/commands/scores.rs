//! Clearing a player's parkour scores.

use chunkwright_builder::commands::player;
use chunkwright_builder::{Command, Reply};
use chunkwright_command::{CommandError, Result};
use chunkwright_records::Player;
use chunkwright_world::{Access, World};

use super::named;
use crate::request::ArenaRequest;

pub(super) fn reset() -> Command {
    named("/arena|/uxmparkour reset")
        .never_atomic()
        .summary("Clears a player's parkour scores, on every server that shares the database.")
        .runs(player(), |cx, player| {
            if cx.session.is_on_server() {
                return Ok(ArenaRequest::ResetScores(player).into());
            }
            let world = cx.editor.world();
            if world.access() == Access::Read {
                return Ok(Reply::new(format!("A dry run leaves the scores of {player} alone."))
                    .with("player", player));
            }
            reset_reply(&player, reset_in_database(world, &player)?)
        })
}

/// The reply to `/arena reset`. `found` is the player whom the records know by that name.
pub fn reset_reply(name: &str, found: Option<Player>) -> Result<Reply> {
    let found = found.ok_or_else(|| CommandError::new(format!("{name} has no parkour records")))?;
    Ok(Reply::new(format!("Cleared the scores of {}.", found.name)).with("player", found.name))
}

#[cfg(feature = "database")]
fn reset_in_database(world: &World, name: &str) -> Result<Option<Player>> {
    #[derive(Default, serde::Deserialize)]
    #[serde(default)]
    struct Tables {
        database: chunkwright_records::DatabaseConfig,
    }
    let Tables { database } = chunkwright_builder::read_config(world)?;
    Ok(chunkwright_records::reset(&world.folder().own_folder(), &database, name)?)
}

#[cfg(not(feature = "database"))]
fn reset_in_database(_: &World, _: &str) -> Result<Option<Player>> {
    Err(chunkwright_builder::language::missing_feature("/arena reset", "server"))
}
