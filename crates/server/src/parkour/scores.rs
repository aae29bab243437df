//! Players' profiles and the boards. Each answer of the records comes later, as a task.

use crate::game::Game;
use crate::player::{Player, PlayerId};
use crate::sender::{Sender, Tone};
use chunkwright_builder::{cleared, counted};
use chunkwright_records::{self as records, Board, Choice, Period, Profile, Recorded, Standing};
use std::time::SystemTime;

/// How many lines of a board are shown.
const PLACES: u32 = 10;

impl Game {
    /// Has a run counted. `on_best` is called if it turns out to be the best of its player, and
    /// they are still there.
    pub(super) fn record_run(
        &self,
        id: PlayerId,
        jumps: u32,
        on_best: impl FnOnce(&mut Player) + Send + 'static,
    ) {
        let Some(player) = self.players.get(&id).map(holder) else { return };
        let run = records::Run { player, jumps, ended: SystemTime::now() };
        let answer = self.later(move |game, recorded: Recorded| {
            game.players.get_mut(&id).filter(|_| recorded.personal_best).map(on_best);
            // The database is back, if it was away when they came.
            if game.parkour.guests.get(&id).is_some_and(|guest| !guest.is_looked_up) {
                game.look_up(id, |_, _| {});
            }
        });
        self.parkour.records.record(run, answer);
    }

    pub(super) fn choose(&mut self, id: PlayerId, choice: Choice) {
        let Some((player, guest)) = self.players.get(&id).zip(self.parkour.guests.get_mut(&id))
        else {
            return;
        };
        let (noun, kept, name) = match &choice {
            Choice::Difficulty(name) => ("difficulty", &mut guest.difficulty, name),
            Choice::Theme(name) => ("theme", &mut guest.theme, name),
        };
        *kept = Some(name.clone());
        let answer = format!("Your {noun} is {name}, from your next run on.");
        self.parkour.records.choose(holder(player), choice);
        self.tell(&Sender::Player(id), Tone::Plain, &answer);
    }

    /// Asks for a player's profile, and takes from it the choices that they have not made since.
    pub(super) fn look_up(
        &self,
        id: PlayerId,
        then: impl FnOnce(&mut Self, Result<Profile, records::Error>) + Send + 'static,
    ) {
        let Some(player) = self.players.get(&id) else { return };
        let answer = self.later(move |game, profile: Result<Profile, _>| {
            if let (Ok(profile), Some(guest)) = (&profile, game.parkour.guests.get_mut(&id)) {
                guest.difficulty = guest.difficulty.take().or_else(|| profile.difficulty.clone());
                guest.theme = guest.theme.take().or_else(|| profile.theme.clone());
                guest.is_looked_up = true;
            }
            then(game, profile);
        });
        self.parkour.records.profile(player.profile.uuid, answer);
    }

    pub(super) fn show_stats(&self, id: PlayerId) {
        self.look_up(id, move |game, profile| game.report(&Sender::Player(id), profile.map(stats)));
    }

    pub(super) fn show_top(&self, sender: Sender, board: Board, period: Period) {
        let answer = self.later(move |game, standings: Result<Vec<Standing>, _>| {
            game.report(&sender, standings.map(|it| table(board, period, &it)));
        });
        self.parkour.records.top(board, period, SystemTime::now(), PLACES, answer);
    }

    pub(crate) fn reset_scores(&self, sender: Sender, name: String) {
        let asked = name.clone();
        let answer = self.later(move |game, found: Result<_, records::Error>| {
            match found.map_err(Into::into).and_then(|found| cleared(&asked, found)) {
                Ok(text) => game.tell(&sender, Tone::Plain, &text),
                Err(error) => game.refuse(&sender, &error),
            }
        });
        self.parkour.records.reset(&name, answer);
    }

    /// Only the console is told the cause of a failure, which may name the database's address.
    fn report(&mut self, sender: &Sender, answer: Result<String, records::Error>) {
        match (answer, sender) {
            (Ok(text), _) => self.tell(sender, Tone::Plain, &text),
            (Err(_), Sender::Player(_)) => {
                let text = "the records cannot be reached just now; your runs are kept for them";
                self.tell(sender, Tone::Error, text);
            }
            (Err(cause), _) => self.tell(sender, Tone::Error, &cause.to_string()),
        }
    }

    /// A callback for the records' thread, which has `task` run on the game's.
    fn later<T: Send + 'static, F: FnOnce(&mut Self, T) + Send + 'static>(
        &self,
        task: F,
    ) -> impl FnOnce(T) + Send + use<T, F> {
        let mailbox = self.mailbox.clone();
        move |answer| mailbox.post(move |game| task(game, answer))
    }
}

fn holder(player: &Player) -> records::Player {
    records::Player { id: player.profile.uuid, name: player.profile.name.clone() }
}

fn stats(Profile { best, jumps, runs, difficulty, theme, .. }: Profile) -> String {
    let [difficulty, theme] = [difficulty, theme].map(|it| it.unwrap_or("the arena's".into()));
    let (jumps, runs) = (counted(jumps, "jump"), counted(runs, "run"));
    format!(
        "Your best is {best}, with {jumps} in {runs}.\nDifficulty: {difficulty}. Theme: {theme}."
    )
}

fn table(board: Board, period: Period, standings: &[Standing]) -> String {
    let title = format!("The board {}, {}:", board.name(), period.name());
    if standings.is_empty() {
        return format!("{title} nobody yet.");
    }
    let lines = (1..).zip(standings);
    lines.fold(title, |text, (place, it)| {
        format!("{text}\n{place}. {}: {}", it.player.name, it.score)
    })
}
