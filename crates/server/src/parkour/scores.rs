//! Players' profiles and the leaderboards. The records answer later, through the mailbox.

use super::Participant;
use crate::game::Game;
use crate::mailbox::Mailbox;
use crate::player::Player;
use crate::players::Players;
use crate::sender::Sender;
use chunkwright_arena::{BOARD_LINES, board_reply, reset_reply, stats_reply};
use chunkwright_builder::{CommandError, ErrorKind, Reply};
use chunkwright_records::{self as records, BoardQuery, Choice, Course, Profile, Recorded};
use chunkwright_records::{BoardRow, Records};
use std::time::SystemTime;

/// Sends runs and queries to the records' thread.
#[derive(Debug)]
pub(crate) struct Scores {
    records: Records,
    mailbox: Mailbox,
}

impl Scores {
    pub(super) fn new(records: Records, mailbox: Mailbox) -> Self {
        Self { records, mailbox }
    }

    /// Records a run. `on_best` is called if it is the player's best, and they are still online.
    pub(super) fn record_run(
        &self,
        player: &Player,
        jumps: u32,
        course: Course,
        on_best: impl FnOnce(&mut Player) + Send + 'static,
    ) {
        let (id, ended) = (player.id, SystemTime::now());
        let answer = self.on_game_thread(move |game, recorded: Recorded| {
            let Some(player) = game.players.get_mut(&id) else { return };
            if recorded.personal_best {
                on_best(player);
            }
            // The database is reachable now, even if it was not when they joined.
            if game
                .parkour
                .participants
                .get(&id)
                .is_some_and(|participant| !participant.is_looked_up)
            {
                game.parkour.scores.look_up(player, |_, _| {});
            }
        });
        self.records
            .record(records::Run { player: record_player(player), jumps, ended, course }, answer);
    }

    /// Stores a player's difficulty or theme, and returns the answer for them.
    pub(super) fn choose(
        &self,
        player: &Player,
        participant: &mut Participant,
        choice: Choice,
    ) -> Reply {
        let (noun, kept, name) = match &choice {
            Choice::Difficulty(name) => ("difficulty", &mut participant.difficulty, name),
            Choice::Theme(name) => ("theme", &mut participant.theme, name),
        };
        *kept = Some(name.clone());
        let id = Some(name).filter(|it| !it.is_empty());
        let shown = id.map_or("the arena's", String::as_str);
        let answer =
            Reply::new(format!("Your {noun} is {shown}, from your next run on.")).with(noun, id);
        self.records.choose(record_player(player), choice);
        answer
    }

    /// Fetches a player's profile, and takes from it the choices that they have not made since.
    pub(super) fn look_up(
        &self,
        player: &Player,
        then: impl FnOnce(&mut Players, Result<Profile, records::Error>) + Send + 'static,
    ) {
        let id = player.id;
        let answer = self.on_game_thread(move |game, profile: Result<Profile, _>| {
            if let (Ok(profile), Some(participant)) =
                (&profile, game.parkour.participants.get_mut(&id))
            {
                participant.difficulty =
                    participant.difficulty.take().or_else(|| profile.difficulty.clone());
                participant.theme = participant.theme.take().or_else(|| profile.theme.clone());
                participant.is_looked_up = true;
            }
            then(&mut game.players, profile);
        });
        self.records.profile(player.profile.uuid, answer);
    }

    pub(super) fn show_stats(&self, player: &Player) {
        let sender = Sender::Player(player.id);
        self.look_up(player, move |players, profile| {
            report(players, &sender, profile.map(|it| stats_reply(None, Some(it))));
        });
    }

    pub(super) fn show_stats_of(&self, sender: Sender, name: String) {
        let asked = name.clone();
        let answer = self.on_game_thread(move |game, found: Result<_, _>| {
            report(&mut game.players, &sender, found.map(|it| stats_reply(Some(&asked), it)));
        });
        self.records.profile_named(&name, answer);
    }

    pub(super) fn show_top(&self, sender: Sender, query: BoardQuery) {
        let asked = query.clone();
        let answer = self.on_game_thread(move |game, standings: Result<Vec<BoardRow>, _>| {
            report(&mut game.players, &sender, standings.map(|it| Ok(board_reply(&asked, &it))));
        });
        self.records.top(query, SystemTime::now(), BOARD_LINES, answer);
    }

    pub(crate) fn reset(&self, sender: Sender, name: String) {
        let asked = name.clone();
        let answer = self.on_game_thread(move |game, found: Result<_, records::Error>| {
            let reply = found.map_err(Into::into).and_then(|found| reset_reply(&asked, found));
            game.players.answer_result(&sender, reply);
        });
        self.records.reset(&name, answer);
    }

    /// A callback for the records' thread, which posts `task` to the game thread.
    fn on_game_thread<T: Send + 'static, F: FnOnce(&mut Game, T) + Send + 'static>(
        &self,
        task: F,
    ) -> impl FnOnce(T) + Send + use<T, F> {
        let mailbox = self.mailbox.clone();
        move |answer| mailbox.post(move |game| task(game, answer))
    }
}

/// Only the console is told the cause of a failure, which may name the database's address.
fn report(
    players: &mut Players,
    sender: &Sender,
    answer: Result<Result<Reply, CommandError>, records::Error>,
) {
    let error = |cause: records::Error| {
        let message = match sender {
            Sender::Player(_) => {
                "the records cannot be reached just now; your runs are kept for them".into()
            }
            _ => cause.to_string(),
        };
        CommandError::new(message).of_kind(ErrorKind::Io)
    };
    players.answer_result(sender, answer.map_err(error).flatten());
}

fn record_player(player: &Player) -> records::Player {
    records::Player { id: player.profile.uuid, name: player.profile.name.clone() }
}
