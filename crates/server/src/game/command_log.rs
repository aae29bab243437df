//! Noting commands and changes of rights, in the server's log and in the block log.

use super::Game;
use crate::sender::Sender;
use crate::sessions::BuilderId;
use chunkwright_builder::{Invocation, Name, loggable};
use chunkwright_geom::BlockPos;
use chunkwright_world::DimensionId;
use tracing::{error, info};

/// Visitors cannot fill the block log: it gets only commands that need a permission which is held.
pub(super) fn command(game: &Game, builder: &BuilderId, sender: &Sender, invocation: &Invocation) {
    let (line, command) = (loggable(invocation), invocation.command());
    if matches!(sender, Sender::Player(_)) {
        info!("{} issued {line}", game.players.name_of(sender));
    }
    let is_allowed = game.sessions.privileges(builder).is_some_and(|it| command.is_allowed_for(it));
    if is_allowed && command.permission().is_some() {
        let (builder, dimension, position) = origin(game, sender);
        game.saver.queue(move |editor| {
            editor
                .log_command(&builder, (&dimension, position), &line)
                .unwrap_or_else(|it| error!("{it}"));
        });
    }
}

pub(super) fn rights(game: &Game, sender: &Sender, change: &str) {
    if !matches!(sender, Sender::Console) {
        info!("{}: {change}", game.players.name_of(sender));
    }
    let ((builder, dimension, position), change) = (origin(game, sender), change.to_owned());
    game.saver.queue(move |editor| {
        editor
            .log_rights(&builder, (&dimension, position), &change)
            .unwrap_or_else(|it| error!("{it}"));
    });
}

/// Who a sender is to the block log, and where.
fn origin(game: &Game, sender: &Sender) -> (String, DimensionId, BlockPos) {
    match game.players.target(sender, None).ok().and_then(|id| game.players.get(&id)) {
        Some(player) => (player.profile.uuid.to_string(), player.dimension.clone(), player.block()),
        None => {
            (Name::console().to_string(), DimensionId::overworld(), game.editor.world().spawn())
        }
    }
}
