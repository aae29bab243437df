//! Carries out the requests of the server's own commands.

use super::{Game, command_log, movement, presence};
use crate::menu::Page;
use crate::player::Player;
use crate::sender::Sender;
use crate::sessions::privileges;
use crate::{arena_editor, chat, conveniences, moderation, parkour};
use chunkwright_arena::ArenaRequest;
use chunkwright_builder::{CommandError, Reply, Row, counted};
use chunkwright_hosting::ServerRequest;
use chunkwright_protocol::{Color, GameMode, Text};
use tracing::info;

type Result<T> = std::result::Result<T, CommandError>;

/// Carries out a command whose permission has been checked, and answers it.
pub(super) fn handle(game: &mut Game, sender: &Sender, request: ServerRequest) -> Result<()> {
    let answer = match request {
        ServerRequest::Add(listing, player, reason) => {
            let answer = moderation::add(&mut game.lists, &game.players, listing, &player, reason);
            return enforce_lists(game, sender, answer);
        }
        ServerRequest::Remove(listing, player) => {
            let answer = moderation::remove(&mut game.lists, &game.players, listing, &player)?;
            return enforce_lists(game, sender, answer);
        }
        ServerRequest::Whitelist(is_on) => {
            game.lists.whitelist_is_on = is_on;
            return enforce_lists(game, sender, moderation::whitelist_state(&game.lists));
        }
        ServerRequest::Save => {
            game.sessions.save_drafts();
            game.player_store.save_all(&game.players, &game.building, &game.saver);
            let answer = Reply::new("Saved the world.").with("players", game.players.len());
            game.saver.save_then(sender, answer, |editor| Ok(editor.save()?));
            return Ok(());
        }
        ServerRequest::Show(listing) => moderation::show(&game.lists, listing),
        ServerRequest::Kick(player, reason) => {
            let Player { id, profile, .. } = game.players.named(&player)?;
            let answer =
                Reply::new(format!("Kicked {}.", profile.name)).with("player", &profile.name);
            presence::remove(
                game,
                *id,
                reason.as_deref().unwrap_or("An operator has sent you away."),
            );
            answer
        }
        ServerRequest::Players => list_players(game),
        ServerRequest::Say(words) => {
            let line = format!("[{}] {words}", game.players.name_of(sender));
            info!("{line}");
            game.players.broadcast(&Text::new(&line).color(Color::LightPurple));
            Reply::default().with("players", game.players.len())
        }
        ServerRequest::Stop => {
            game.stop();
            Reply::new("Stopping the server.").with("players", game.players.len())
        }
        ServerRequest::Load(seconds) => {
            let chunks = game.streamer.loaded() as u64;
            let loaded = Reply::new(format!("Loaded: {}.", counted(chunks, "chunk")));
            game.load.report(seconds).and(loaded.with("loaded_chunks", chunks))
        }
        ServerRequest::Teleport(player, to) => {
            return movement::teleport(game, game.players.target(sender, player)?, to, sender);
        }
        ServerRequest::Arena(ArenaRequest::EditList(page)) => {
            open_menu(game, sender, arena_editor::list_menu(game.arenas.clone(), page))?;
            Reply::default().with("menu", "arenas")
        }
        ServerRequest::Arena(ArenaRequest::Edit(name)) => {
            let menu = arena_editor::arena_menu(game.arenas.clone(), game.editor.clone(), name);
            open_menu(game, sender, menu)?;
            Reply::default().with("menu", "arena")
        }
        ServerRequest::Arena(ArenaRequest::ResetScores(player)) => {
            game.parkour.scores.reset(sender.clone(), player);
            return Ok(());
        }
        ServerRequest::Parkour(request) => {
            let menu = parkour::handle(&mut game.runs(), sender, request)?;
            movement::begin_requested_runs(game);
            let Some(menu) = menu else { return Ok(()) };
            open_menu(game, sender, move |_| Some(menu.page()))?;
            Reply::default().with("menu", "themes")
        }
        ServerRequest::GameMode(player, number) => {
            let id = game.players.target(sender, player)?;
            game.runs().leave(id);
            game.travel().set_mode(id, GameMode::ALL[usize::from(number)])
        }
        ServerRequest::Speed(factor) => {
            let id = game.players.target(sender, None)?;
            game.runs().leave(id);
            game.travel().set_speed(id, factor)
        }
        ServerRequest::Whisper(to, words) => {
            chat::whisper(&mut game.players, sender, &to, &words, game.ticks)?
        }
        ServerRequest::Give(player, item, count) => {
            conveniences::give(game.players.target_mut(sender, player)?, &item, count)?
        }
        ServerRequest::NightVision(is_on) => {
            conveniences::set_night_vision(game.players.target_mut(sender, None)?, is_on)
        }
        ServerRequest::OwnTime(ticks) => conveniences::set_time(
            game.players.target_mut(sender, None)?,
            ticks,
            game.dimensions.time_of_day(),
        ),
        ServerRequest::Time(ticks) => {
            game.dimensions.set_time_of_day(ticks, &mut game.players);
            Reply::new(format!("The time is now {ticks}.")).with("ticks", ticks)
        }
    };
    game.players.answer(sender, &answer);
    Ok(())
}

/// Shows a menu to the sender, in place of any container that they have open.
fn open_menu(
    game: &mut Game,
    sender: &Sender,
    draw: impl Fn(&Player) -> Option<Page> + Send + 'static,
) -> Result<()> {
    let id = game.players.target(sender, None)?;
    if game.building.is_occupied(id) {
        game.actions().close_window(id);
    }
    if let Some(player) = game.players.get_mut(&id) {
        game.menus.open(player, draw);
    }
    Ok(())
}

/// Applies a change to the lists at once, and sends `answer` when it is on disk.
fn enforce_lists(game: &mut Game, sender: &Sender, answer: Reply) -> Result<()> {
    command_log::rights(game, sender, &answer.message);
    let verdicts = game.players.values().map(|it| (it.id, game.lists.admit(&it.profile)));
    for (id, verdict) in Vec::from_iter(verdicts) {
        verdict.unwrap_or_else(|reason| presence::remove(game, id, &reason));
    }
    privileges::review_all(&mut game.sessions, &mut game.players, &game.lists);
    let lists = game.lists.clone();
    game.saver.save_then(sender, answer, move |editor| lists.write(editor.world()));
    Ok(())
}

fn list_players(game: &Game) -> Reply {
    let names = Vec::from_iter(game.players.values().map(|it| &*it.profile.name));
    let (count, most) = (names.len(), game.config.max_players);
    // Tools that watch a server over RCON know the game's own wording.
    let message =
        format!("There are {count} of a max of {most} players online: {}", names.join(", "));
    let rows = game.players.values().map(|Player { profile, .. }| {
        Row::new(&profile.name).with("player", &profile.name).with("uuid", profile.uuid.to_string())
    });
    let reply = Reply { count: Some(count as u128), ..Reply::new(message) };
    reply.with("max_players", most).listing_part(rows, 0..0)
}
