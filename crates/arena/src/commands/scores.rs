//! Clearing a player's parkour scores.

use chunkwright_builder::commands::player;
use chunkwright_builder::{Command, Reply};
use chunkwright_world::Access;

use super::named;
use crate::records::RecordsCommand;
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
            RecordsCommand::Reset(&player).run(world)
        })
}
