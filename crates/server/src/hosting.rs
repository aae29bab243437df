//! Carries out the requests of the server's own commands.

use crate::arena_editor;
use crate::game::Game;
use crate::lists::Entry;
use crate::player::Player;
use crate::sender::Sender;
use crate::sessions::privileges;
use chunkwright_arena::ArenaRequest;
use chunkwright_builder::{CommandError, Reply, Row, counted};
use chunkwright_hosting::{PlayerList, ServerRequest};
use chunkwright_protocol::{Color, GameMode, Text};
use tracing::info;

type Result<T> = std::result::Result<T, CommandError>;

impl Game {
    /// Carries out a command whose permission has been checked, and answers it.
    pub(crate) fn serve(&mut self, sender: &Sender, request: ServerRequest) -> Result<()> {
        let answer = match request {
            ServerRequest::Add(listing, player, reason) => {
                let mut entry = self.entry(&player);
                entry.reason = reason;
                let answer = Reply::new(format!("Added {entry} to the {}.", title(listing)))
                    .with("player", entry.to_string())
                    .with("list", title(listing));
                self.lists.add(listing, entry);
                return self.enforce_lists(sender, answer);
            }
            ServerRequest::Remove(listing, player) => {
                // An online player may have the name of an entry that belongs to somebody else.
                let meant = [self.entry(&player), Entry::called(&player)];
                if meant.map(|entry| self.lists.remove(listing, &entry)) == [false; 2] {
                    return Err(CommandError::new(format!(
                        "{player} is not in the {}",
                        title(listing)
                    )));
                }
                let answer = Reply::new(format!("Removed {player} from the {}.", title(listing)))
                    .with("player", player)
                    .with("list", title(listing));
                return self.enforce_lists(sender, answer);
            }
            ServerRequest::Whitelist(is_on) => {
                self.lists.whitelist_is_on = is_on;
                return self.enforce_lists(sender, self.whitelist_state());
            }
            ServerRequest::Save => {
                self.player_store.save_all(&self.players, &self.building, &self.saver);
                let answer = Reply::new("Saved the world.").with("players", self.players.len());
                self.saver.save_then(sender, answer, |editor| Ok(editor.save()?));
                return Ok(());
            }
            ServerRequest::Show(listing) => self.show_list(listing),
            ServerRequest::Kick(player, reason) => {
                let Player { id, profile, .. } = self.players.named(&player)?;
                let answer =
                    Reply::new(format!("Kicked {}.", profile.name)).with("player", &profile.name);
                self.remove(*id, reason.as_deref().unwrap_or("An operator has sent you away."));
                answer
            }
            ServerRequest::Players => self.list_players(),
            ServerRequest::Say(words) => {
                let line = format!("[{}] {words}", self.players.name_of(sender));
                info!("{line}");
                self.players.broadcast(&Text::new(&line).color(Color::LightPurple));
                Reply::default().with("players", self.players.len())
            }
            ServerRequest::Stop => {
                self.stop();
                Reply::new("Stopping the server.").with("players", self.players.len())
            }
            ServerRequest::Load(seconds) => {
                let chunks = self.streamer.loaded() as u64;
                let loaded = Reply::new(format!("Loaded: {}.", counted(chunks, "chunk")));
                self.load.report(seconds).and(loaded.with("loaded_chunks", chunks))
            }
            ServerRequest::Teleport(player, to) => {
                return self.travel(self.players.target(sender, player)?, to, sender);
            }
            ServerRequest::Arena(ArenaRequest::EditList(page)) => {
                self.open_menu(self.players.target(sender, None)?, arena_editor::list_menu(page));
                Reply::default().with("menu", "arenas")
            }
            ServerRequest::Arena(ArenaRequest::Edit(name)) => {
                self.open_menu(self.players.target(sender, None)?, arena_editor::arena_menu(name));
                Reply::default().with("menu", "arena")
            }
            ServerRequest::GameMode(player, number) => self
                .set_mode(self.players.target(sender, player)?, GameMode::ALL[usize::from(number)]),
            ServerRequest::Arena(ArenaRequest::ResetScores(player)) => {
                self.parkour.scores.reset(sender.clone(), player);
                return Ok(());
            }
            ServerRequest::Parkour(play) => return self.play_parkour(sender, play),
            ServerRequest::Time(ticks) => self.set_time(ticks),
            ServerRequest::Speed(factor) => {
                self.set_speed(self.players.target(sender, None)?, factor)
            }
        };
        self.players.answer(sender, &answer);
        Ok(())
    }

    fn entry(&self, player: &str) -> Entry {
        let present = self.players.named(player).map(|it| Entry::of(&it.profile));
        present.unwrap_or_else(|_| self.lists.complete(Entry::called(player)))
    }

    /// Applies a change to the lists at once, and sends `answer` when it is on disk.
    fn enforce_lists(&mut self, sender: &Sender, answer: Reply) -> Result<()> {
        if !matches!(sender, Sender::Console) {
            info!("{}: {}", self.players.name_of(sender), answer.message);
        }
        let verdicts = self.players.values().map(|it| (it.id, self.lists.admit(&it.profile)));
        for (id, verdict) in Vec::from_iter(verdicts) {
            verdict.unwrap_or_else(|reason| self.remove(id, &reason));
        }
        privileges::review_all(&mut self.sessions, &mut self.players, &self.lists);
        let lists = self.lists.clone();
        self.saver.save_then(sender, answer, move |editor| lists.write(editor.world()));
        Ok(())
    }

    fn list_players(&self) -> Reply {
        let names = Vec::from_iter(self.players.values().map(|it| &*it.profile.name));
        let (count, most) = (names.len(), self.config.max_players);
        // Tools that watch a server over RCON know the game's own wording.
        let message =
            format!("There are {count} of a max of {most} players online: {}", names.join(", "));
        let rows = self.players.values().map(|Player { profile, .. }| {
            Row::new(&profile.name)
                .with("player", &profile.name)
                .with("uuid", profile.uuid.to_string())
        });
        let reply = Reply { count: Some(count as u128), ..Reply::new(message) };
        reply.with("max_players", most).listing_part(rows, 0..0)
    }

    fn show_list(&self, listing: PlayerList) -> Reply {
        let row = |entry: &Entry| {
            let reason = entry.reason.as_ref().map_or(String::new(), |it| format!(" ({it})"));
            let row = Row::new(format!("{entry}{reason}"));
            row.with("player", entry.to_string()).with("reason", &entry.reason)
        };
        let rows = Vec::from_iter(self.lists.entries(listing).map(row));
        let entries = Vec::from_iter(rows.iter().map(|row| &*row.text));
        let entries = if entries.is_empty() { "nobody".into() } else { entries.join(", ") };
        let mut reply = Reply::new(format!("In the {}: {entries}.", title(listing)));
        if listing == PlayerList::Whitelist {
            reply = reply.and(self.whitelist_state());
        }
        reply.with("list", title(listing)).listing_part(rows, 0..0)
    }

    fn whitelist_state(&self) -> Reply {
        let is_on = self.lists.whitelist_is_on;
        Reply::new(format!("The whitelist is {}.", if is_on { "on" } else { "off" }))
            .with("on", is_on)
    }
}

fn title(listing: PlayerList) -> &'static str {
    match listing {
        PlayerList::Operators => "operators",
        PlayerList::Whitelist => "whitelist",
        PlayerList::Bans => "bans",
    }
}
