//! Running commands, and acting on their outcomes.

use super::{Game, command_log, movement, requests};
use crate::sender::Sender;
use crate::sessions::requests::{self as session_requests, Forward};
use crate::sessions::{BuilderId, moulds};
use chunkwright_builder::{CommandError, CommandOutcome, FinishedJob, Invocation, Place, Request};
use chunkwright_protocol::{Location, Look};

/// Runs a line as it was typed: a player's has all its slashes.
pub(crate) fn run_line(game: &mut Game, sender: Sender, line: &str) {
    let parsed = game.sessions.registry.parse(line, game.editor.world().version());
    run(game, sender, parsed);
}

/// Runs a command in its sender's session, and answers when it is done.
pub(crate) fn run(game: &mut Game, sender: Sender, parsed: Result<Invocation, CommandError>) {
    let builder = match sender {
        Sender::Player(id) => BuilderId::Player(id),
        Sender::Console | Sender::Rcon(_) => BuilderId::console(),
    };
    match parsed {
        Ok(invocation) => {
            command_log::command(game, &builder, &sender, &invocation);
            submit(game, &builder, sender, invocation);
        }
        Err(error) => game.players.tell_error(&sender, &error),
    }
}

/// Acts on a command that has come back from its worker, and starts the builder's next one.
pub(crate) fn finish(game: &mut Game, builder: &BuilderId, job: FinishedJob<Sender>) {
    let outcome = game.commands().finish(builder, job);
    apply_outcome(game, builder, outcome);
    if let BuilderId::Player(id) = *builder {
        // A walking mould starts with the place where the player stands.
        moulds::record_move(&game.sessions, &mut game.players, id, None);
    }
    game.commands().start_next(builder);
}

pub(super) fn submit(game: &mut Game, builder: &BuilderId, sender: Sender, invocation: Invocation) {
    if let Some(outcome) = game.commands().submit(builder, sender, Some(invocation)) {
        apply_outcome(game, builder, outcome);
    }
}

/// Acts on what a command did, and answers its sender.
fn apply_outcome(game: &mut Game, builder: &BuilderId, outcome: CommandOutcome<Sender>) {
    let CommandOutcome { reply_to: sender, reply, moved } = outcome;
    let mut reply = match reply {
        Ok(reply) => reply,
        Err(error) => return game.players.tell_error(&sender, &error),
    };
    if let Some([from, to]) = moved {
        move_builder(game, builder, &from, to);
    }
    if let Some(request) = reply.request.take()
        && let Err(error) = handle_request(game, builder, &sender, request)
    {
        return game.players.tell_error(&sender, &error);
    }
    // A reply that was only a request has been answered by the request's handler.
    if !reply.message.is_empty() || !reply.warnings.is_empty() {
        game.players.answer(&sender, &reply);
    }
}

/// Carries out what a command has left for the server to do.
pub(crate) fn handle_request(
    game: &mut Game,
    builder: &BuilderId,
    sender: &Sender,
    request: Request,
) -> Result<(), CommandError> {
    match session_requests::handle(&mut game.commands(), builder, sender, request)? {
        Some(Forward::ToServer(request)) => requests::handle(game, sender, request)?,
        Some(Forward::ToMinion(minion, invocation)) => {
            submit(game, &minion, sender.clone(), invocation);
        }
        Some(Forward::ReloadPlayer(uuid)) if game.players.with_uuid(uuid).is_some() => {
            return Err(CommandError::new(
                "that player joined meanwhile, so only the game's own files were changed",
            ));
        }
        Some(Forward::ReloadPlayer(uuid)) => game.player_store.forget(uuid),
        None => {}
    }
    Ok(())
}

fn move_builder(game: &mut Game, builder: &BuilderId, from: &Place, to: Place) {
    game.commands().relocate(builder, from, &to);
    if let BuilderId::Player(id) = *builder {
        let [x, y, z] = to.position.to_array().map(f64::from);
        let look = Look { yaw: to.yaw as f32, pitch: to.pitch as f32 };
        movement::move_to(
            game,
            id,
            to.dimension,
            Location { position: [x + 0.5, y, z + 0.5], look },
        );
    }
}
