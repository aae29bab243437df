//! The players who are online: finding them, and sending them messages.

use crate::lists::Entry;
use crate::player::{Player, PlayerId};
use crate::reply_text;
use crate::sender::{Sender, Tone};
use chunkwright_builder::commands::OnlinePlayers;
use chunkwright_builder::{CommandError, Reply, failure_json};
use chunkwright_geom::BlockPos;
use chunkwright_protocol::{Color, Hand, Text, Uuid};
use chunkwright_world::DimensionId;
use serde_json::{Map, Value};
use std::collections::BTreeMap;
use std::ops::{Deref, DerefMut};
use std::sync::mpsc;

/// A map of the online players by id.
#[derive(Debug, Default)]
pub(crate) struct Players {
    online: BTreeMap<PlayerId, Player>,
    /// Gets the JSON of each answer to a player.
    watcher: Option<mpsc::Sender<Value>>,
}

impl Players {
    /// Who is online, as commands need to know it.
    pub(crate) fn online(&self) -> OnlinePlayers {
        OnlinePlayers(self.values().map(|player| player.profile.uuid).collect())
    }

    /// A copy of the ids, for a loop that changes the players.
    pub(crate) fn ids(&self) -> Vec<PlayerId> {
        self.keys().copied().collect()
    }

    pub(crate) fn with_uuid(&self, uuid: Uuid) -> Option<&Player> {
        self.values().find(|player| player.profile.uuid == uuid)
    }

    /// The player with this name or UUID. On an offline server, names may differ in case alone.
    pub(crate) fn named(&self, name: &str) -> Result<&Player, CommandError> {
        let entry = Entry::called(name);
        let exact = self.values().find(|player| player.profile.name == name);
        (exact.or_else(|| self.values().find(|player| entry.is(&player.profile))))
            .ok_or_else(|| CommandError::new(format!("no player `{name}` is here")))
    }

    /// The player whom a command names, or else its sender.
    pub(crate) fn target(
        &self,
        sender: &Sender,
        name: Option<String>,
    ) -> Result<PlayerId, CommandError> {
        match (name, sender) {
            (Some(name), _) => Ok(self.named(&name)?.id),
            (None, Sender::Player(id)) => Ok(*id),
            (None, _) => Err(CommandError::new("the console must name a player")),
        }
    }

    /// The [target](Self::target) itself.
    pub(crate) fn target_mut(
        &mut self,
        sender: &Sender,
        name: Option<String>,
    ) -> Result<&mut Player, CommandError> {
        let id = self.target(sender, name)?;
        self.get_mut(&id).ok_or_else(|| CommandError::new("that player has left"))
    }

    /// The sender's name in chat and in the log.
    pub(crate) fn name_of(&self, sender: &Sender) -> &str {
        match sender {
            Sender::Player(id) => self.get(id).map_or("?", |it| &it.profile.name),
            Sender::Console => "Server",
            Sender::Rcon(_) => "Rcon",
        }
    }

    /// The players whose clients hold the chunk of a block.
    pub(crate) fn viewers_of(
        &mut self,
        dimension: &DimensionId,
        pos: BlockPos,
    ) -> impl Iterator<Item = &mut Player> {
        self.values_mut().filter(move |it| it.dimension == *dimension && it.view.has(pos.chunk()))
    }

    /// Answers a command that has worked, unless its sender has left.
    pub(crate) fn answer(&mut self, sender: &Sender, reply: &Reply) {
        let Sender::Player(id) = sender else { return sender.answer_console(reply) };
        if let Some(player) = self.get_mut(id).filter(|_| !reply.message.is_empty()) {
            player.packets.chat(&reply_text::text_of(reply, &player.dimension));
        }
        reply.warnings.iter().for_each(|warning| self.tell(sender, Tone::Warning, warning));
        self.tell_watcher(|| reply.json());
    }

    /// Sends a message that answers no command. It may have several lines.
    pub(crate) fn tell(&mut self, sender: &Sender, tone: Tone, text: &str) {
        let Sender::Player(id) = sender else { return sender.tell_console(tone, text) };
        let color = match tone {
            Tone::Plain => Color::White,
            Tone::Warning => Color::Yellow,
            Tone::Error => Color::Red,
        };
        if let Some(player) = self.get_mut(id) {
            player.packets.chat(&Text::new(reply_text::shortened(text)).color(color));
        }
    }

    /// Answers a command that has failed.
    pub(crate) fn tell_error(&mut self, sender: &Sender, error: &CommandError) {
        self.tell(sender, Tone::Error, &error.to_string());
        if matches!(sender, Sender::Player(_)) {
            self.tell_watcher(|| failure_json(error, None));
        }
    }

    /// Answers a command that has worked or failed.
    pub(crate) fn answer_result(&mut self, sender: &Sender, result: Result<Reply, CommandError>) {
        match result {
            Ok(reply) => self.answer(sender, &reply),
            Err(error) => self.tell_error(sender, &error),
        }
    }

    pub(crate) fn watch_answers(&mut self) -> mpsc::Receiver<Value> {
        let (watcher, answers) = mpsc::channel();
        self.watcher = Some(watcher);
        answers
    }

    fn tell_watcher(&mut self, json: impl FnOnce() -> Map<String, Value>) {
        self.watcher.take_if(|watcher| watcher.send(json().into()).is_err());
    }

    /// Sends a line of chat to everybody.
    pub(crate) fn broadcast(&mut self, text: &Text) {
        self.values_mut().for_each(|player| player.packets.chat(text));
    }

    /// Tells everybody of a player's new game mode.
    pub(crate) fn show_mode(&mut self, id: PlayerId) {
        let Some(player) = self.get_mut(&id) else { return };
        let (uuid, mode) = (player.profile.uuid, player.mode);
        player.packets.game_mode(mode);
        player.packets.reach(id.0, mode);
        player.packets.abilities(player.abilities);
        self.values_mut().for_each(|player| player.packets.player_mode(uuid, mode));
    }

    /// Shows a player's arm swinging to those who see them.
    pub(crate) fn show_swing(&mut self, id: PlayerId, hand: Hand) {
        let viewers = self.values_mut().filter(|it| it.sees.contains(&id));
        viewers.for_each(|viewer| viewer.packets.swing(id.0, hand));
    }

    /// How many players have packets that are not sent yet.
    pub(crate) fn count_unflushed(&self) -> usize {
        self.values().filter(|player| !player.packets.bytes().is_empty()).count()
    }

    /// Sends everybody's packets, and returns the players whose connections are too slow for that.
    pub(crate) fn flush(&mut self) -> Vec<PlayerId> {
        self.iter_mut().filter_map(|(&id, player)| player.flush().is_err().then_some(id)).collect()
    }
}

impl Deref for Players {
    type Target = BTreeMap<PlayerId, Player>;

    fn deref(&self) -> &Self::Target {
        &self.online
    }
}

impl DerefMut for Players {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.online
    }
}
