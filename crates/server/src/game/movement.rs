//! Moves that also concern a player's parkour run or open window.

use super::Game;
use crate::player::{Player, PlayerId};
use crate::players::Players;
use crate::safe_spawn;
use crate::sender::Sender;
use chunkwright_builder::{CommandError, Reply};
use chunkwright_hosting::Destination;
use chunkwright_protocol::{Location, Look};
use chunkwright_world::DimensionId;

/// Moves a player, and tells `sender` when they have arrived.
pub(super) fn teleport(
    game: &mut Game,
    id: PlayerId,
    to: Destination,
    sender: &Sender,
) -> Result<(), CommandError> {
    let Some(player) = game.players.get(&id) else { return Ok(()) };
    let (dimension, location) = match to {
        Destination::Block(block, [yaw, pitch]) => {
            let old = player.location.look;
            let yaw = yaw.map_or(old.yaw, |it| it as f32);
            let look = Look { yaw, pitch: pitch.map_or(old.pitch, |it| it as f32) };
            (player.dimension.clone(), Location { look, ..safe_spawn::in_block(block) })
        }
        Destination::Player(name) => {
            let target = game.players.named(&name)?;
            (target.dimension.clone(), target.location)
        }
        Destination::Point(dimension, position, [yaw, pitch]) => {
            (dimension, Location { position, look: Look { yaw: yaw as f32, pitch: pitch as f32 } })
        }
        Destination::Back => player
            .last_place
            .clone()
            .ok_or_else(|| CommandError::new("you have not teleported since you joined"))?,
        Destination::Entrance(dimension) => {
            move_to_entrance(game, id, dimension, Some(sender.clone()));
            return Ok(());
        }
    };
    move_to(game, id, dimension, location);
    report_move(&mut game.players, id, sender);
    Ok(())
}

/// Ends a player's run and moves them. In another dimension, their window closes too.
pub(super) fn move_to(game: &mut Game, id: PlayerId, dimension: DimensionId, to: Location) {
    game.runs().leave(id);
    let Some(player) = game.players.get_mut(&id) else { return };
    let changes_dimension = player.dimension != dimension;
    if player.block().y >= game.dimensions.floor_of(&player.dimension) {
        player.last_place = Some((player.dimension.clone(), player.location));
    }
    game.travel().move_to(id, dimension, to);
    if changes_dimension {
        game.actions().close_window(id);
    }
}

/// Moves the players who have fallen out of the world back to the spawn.
pub(super) fn catch_fallen(game: &mut Game) {
    for id in game.travel().fallen_players() {
        move_to_entrance(game, id, DimensionId::overworld(), None);
    }
}

/// Begins the runs that players have asked for, once their clicks are done and their windows closed.
/// A run sets the inventory aside, so no item may be on its way to or from a container.
pub(super) fn begin_requested_runs(game: &mut Game) {
    for id in game.parkour.waiting_players() {
        if !game.building.is_busy(id) {
            game.actions().close_window(id);
        }
        // Closing a window may have to put an item back first.
        if !game.building.is_busy(id) {
            game.runs().begin(id);
        }
    }
}

/// Finds the entrance of a dimension off the game thread, and then moves the player there.
fn move_to_entrance(game: &mut Game, id: PlayerId, dimension: DimensionId, sender: Option<Sender>) {
    game.runs().leave(id);
    let Some(player) = game.players.get_mut(&id).filter(|it| !it.is_finding_entrance) else {
        return;
    };
    player.is_finding_entrance = true;
    let editor = game.editor.clone();
    let search = move || (safe_spawn::entrance(editor.world(), &dimension), dimension);
    game.mailbox.offload_guarded(search, move |game, ((location, is_midair), dimension)| {
        let Some(player) = game.players.get_mut(&id) else { return };
        player.is_finding_entrance = false;
        player.abilities.is_flying |= is_midair && player.abilities.may_fly;
        player.packets.abilities(player.abilities);
        move_to(game, id, dimension, location);
        sender.inspect(|sender| report_move(&mut game.players, id, sender));
    });
}

fn report_move(players: &mut Players, id: PlayerId, sender: &Sender) {
    let Some(player) = players.get(&id) else { return };
    let Player { profile, dimension, .. } = player;
    let (name, block) = (&profile.name, player.block());
    let reply = Reply::new(format!("Teleported {name} to {block} in {dimension}."));
    let reply = reply.with("player", name).with("dimension", dimension);
    players.answer(sender, &Reply { position: Some(Some(block)), ..reply });
}
