//! Dispatching the packets of players who are in the game.

use super::{Game, commands};
use crate::player::{Player, PlayerId};
use crate::sender::Sender;
use crate::sessions::{BuilderId, moulds};
use crate::travel::mode_name;
use crate::{building, chat, menu, parkour};
use chunkwright_geom::COORDINATE_LIMIT;
use chunkwright_protocol::{GameMode, Location, Look, Play};

/// No move is longer than this many blocks, at any flying speed.
const LONGEST_MOVE: f64 = 100.0;

pub(crate) fn handle(game: &mut Game, id: PlayerId, play: Play) {
    if click_with_wand(game, id, &play) {
        return;
    }
    let Some(player) = game.players.get_mut(&id) else { return };
    if let Some(line) = parkour::command_of_click(player, &play) {
        return commands::run_line(game, Sender::Player(id), line);
    }
    if menu::is_for_menu(&play) {
        if let Some(line) = game.menus.handle(player, &play) {
            commands::run_line(game, Sender::Player(id), &line);
        }
        return;
    }
    match play {
        Play::Teleported(teleport) => player.confirm_teleport(teleport),
        Play::Move { position, look, on_ground } => {
            let from = player.location.position;
            step(player, position, look, on_ground);
            moulds::record_move(&game.sessions, &mut game.players, id, Some(from));
            game.runs().follow(id);
        }
        Play::Sneaking(is_sneaking) => player.appearance.is_sneaking = is_sneaking,
        Play::Sprinting(is_sprinting) => player.appearance.is_sprinting = is_sprinting,
        Play::Flying(flies) => player.abilities.is_flying = flies && player.abilities.may_fly,
        Play::StartGliding => player.appearance.is_gliding = true,
        Play::ChunksReceived(per_tick) => player.view.batch_received(per_tick),
        Play::Chat(words) => chat::say(&mut game.players, id, &words, game.ticks),
        Play::ChangeGameMode(mode) => {
            commands::run_line(game, Sender::Player(id), &format!("/gamemode {}", mode_name(mode)));
        }
        Play::Swing(hand) => game.players.show_swing(id, hand),
        // The connection parses it first, and posts the result.
        Play::Command(_) => {}
        Play::Suggest { id: question, text } => game.commands().suggest(id, question, &text),

        Play::Hold(slot) => player.inventory.held_slot = slot,
        Play::CreativeSlot { slot, item } if player.mode == GameMode::Creative => {
            player.inventory.set_by_client(slot, item);
        }
        Play::CreativeSlot { .. } => player.inventory.send(&mut player.packets),
        Play::Action { .. }
        | Play::UseOn(_)
        | Play::Use { .. }
        | Play::Pick(_)
        | Play::Click(_)
        | Play::Close(_)
        | Play::Attack(_)
        | Play::Interact { .. }
        | Play::PickEntity(_)
        | Play::Book { .. }
        | Play::Button { .. }
        | Play::Sign { .. } => building::handle(&mut game.actions(), id, play),
    }
}

/// Handles a click if the item in the main hand is bound, and says whether that is all to be done.
fn click_with_wand(game: &mut Game, id: PlayerId, play: &Play) -> bool {
    let Some(click) = game.commands().wand_click(id, play) else { return false };
    if let Some(sequence) = click.sequence {
        building::ignore_click(&mut game.actions(), id, &click.cells, sequence);
    }
    if let Some(invocation) = click.invocation {
        commands::submit(game, &BuilderId::Player(id), Sender::Player(id), invocation);
    }
    // Others still see the arm swing.
    !matches!(play, Play::Swing(_))
}

/// Accepts a move, or teleports the player back if it is impossible.
fn step(player: &mut Player, position: Option<[f64; 3]>, look: Option<Look>, on_ground: bool) {
    if on_ground {
        player.stop_gliding();
    }
    if player.is_teleporting() {
        return;
    }
    let from = player.location;
    let position = position.filter(|_| player.landing.is_none()).unwrap_or(from.position);
    let is_possible = position.iter().zip(from.position).all(|(to, from)| {
        (to - from).abs() <= LONGEST_MOVE && to.abs() <= f64::from(COORDINATE_LIMIT)
    });
    if is_possible {
        player.location = Location { position, look: look.unwrap_or(from.look) };
        player.on_ground = on_ground;
    } else {
        player.teleport(from);
    }
}
