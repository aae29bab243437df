//! Players' profiles and the leaderboards. The records answer later, through the mailbox.

use super::Participant;
use crate::game::Game;
use crate::mailbox::Mailbox;
use crate::player::Player;
use crate::players::Players;
use crate::sender::Sender;
use chunkwright_arena::reset_reply;
use chunkwright_builder::{CommandError, ErrorKind, Reply, Row, counted};
use chunkwright_records::{self as records, Board, Choice, Period, Profile, Recorded};
use chunkwright_records::{BoardRow, Records};
use std::time::SystemTime;

/// How many lines of a board are shown.
const PLACES: u32 = 10;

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
        self.records.record(records::Run { player: record_player(player), jumps, ended }, answer);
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
        let answer =
            Reply::new(format!("Your {noun} is {name}, from your next run on.")).with(noun, name);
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
        self.look_up(player, move |players, profile| report(players, &sender, profile.map(stats)));
    }

    pub(super) fn show_top(&self, sender: Sender, board: Board, period: Period) {
        let answer = self.on_game_thread(move |game, standings: Result<Vec<BoardRow>, _>| {
            report(&mut game.players, &sender, standings.map(|it| table(board, period, &it)));
        });
        self.records.top(board, period, SystemTime::now(), PLACES, answer);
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
fn report(players: &mut Players, sender: &Sender, answer: Result<Reply, records::Error>) {
    let error = |cause: records::Error| {
        let message = match sender {
            Sender::Player(_) => {
                "the records cannot be reached just now; your runs are kept for them".into()
            }
            _ => cause.to_string(),
        };
        CommandError::new(message).of_kind(ErrorKind::Io)
    };
    players.answer_result(sender, answer.map_err(error));
}

fn record_player(player: &Player) -> records::Player {
    records::Player { id: player.profile.uuid, name: player.profile.name.clone() }
}

fn stats(Profile { best, jumps, runs, difficulty, theme, .. }: Profile) -> Reply {
    let [difficulty_name, theme_name] =
        [&difficulty, &theme].map(|it| it.as_deref().unwrap_or("the arena's"));
    let scores = format!(
        "Your best is {best}, with {} in {}.",
        counted(jumps, "jump"),
        counted(runs, "run")
    );
    Reply::new(scores)
        .line(format!("Difficulty: {difficulty_name}. Theme: {theme_name}."))
        .with("best", best)
        .with("jumps", jumps)
        .with("runs", runs)
        .with("difficulty", difficulty)
        .with("theme", theme)
}

fn table(board: Board, period: Period, standings: &[BoardRow]) -> Reply {
    let (board, period) = (board.name(), period.name());
    let empty = if standings.is_empty() { " nobody yet." } else { "" };
    let rows = (1_u32..).zip(standings).map(|(rank, BoardRow { player, score, .. })| {
        Row::new(format!("{rank}. {}: {score}", player.name))
            .with("rank", rank)
            .with("player", &player.name)
            .with("score", score)
    });
    let title = Reply::new(format!("The board {board}, {period}:{empty}"));
    title.with("board", board).with("period", period).listing(rows)
}
