//! What players say to all, and to each other.

use crate::player::PlayerId;
use crate::players::Players;
use crate::sender::{Sender, Tone};
use chunkwright_builder::{CommandError, ErrorKind, Reply};
use chunkwright_protocol::{Color, Text};
use tracing::info;

/// Each line of chat counts against its writer for this many ticks, one line after the other.
const LINE_TICKS: u64 = 20;
/// How many lines may count at once.
const BURST: u64 = 10;
/// The game's limit for a line of chat, in characters.
const MAX_LENGTH: usize = 256;

pub(crate) fn say(players: &mut Players, id: PlayerId, words: &str, now: u64) {
    let sender = Sender::Player(id);
    if !count_line(players, &sender, now) {
        return players.tell(
            &sender,
            Tone::Warning,
            "You chat too fast, so that line was not sent.",
        );
    }
    let line = format!("<{}> {words}", players.name_of(&sender));
    info!("{line}");
    players.broadcast(&Text::new(&line));
}

/// Sends a private message, and gives the answer for its writer.
pub(crate) fn whisper(
    players: &mut Players,
    sender: &Sender,
    to: &str,
    words: &str,
    now: u64,
) -> Result<Reply, CommandError> {
    let (id, name) = players.named(to).map(|it| (it.id, it.profile.name.clone()))?;
    if words.chars().count() > MAX_LENGTH {
        return Err(CommandError::new(format!("a message has at most {MAX_LENGTH} characters"))
            .of_kind(ErrorKind::Limit));
    }
    if !count_line(players, sender, now) {
        return Err(
            CommandError::new("you chat too fast, so that was not sent").of_kind(ErrorKind::Busy)
        );
    }
    let line = Text::new(&format!("{} whispers to you: {words}", players.name_of(sender)))
        .color(Color::Gray);
    players.get_mut(&id).into_iter().for_each(|player| player.packets.chat(&line));
    Ok(Reply::new(format!("You whisper to {name}: {words}")).with("player", name))
}

/// Counts a line against its writer, and says whether it may be sent.
fn count_line(players: &mut Players, sender: &Sender, now: u64) -> bool {
    let Sender::Player(id) = sender else { return true };
    let Some(player) = players.get_mut(id) else { return false };
    let cooldown_end = player.chat_cooldown_end.max(now) + LINE_TICKS;
    let is_allowed = cooldown_end <= now + BURST * LINE_TICKS;
    if is_allowed {
        player.chat_cooldown_end = cooldown_end;
    }
    is_allowed
}
