//! The records as a plain list of runs, with a calendar of its own.

use std::cmp::Reverse;
use std::time::UNIX_EPOCH;

use chunkwright_records::{Board, BoardQuery, BoardRow, Course, Period, Player, Run};
use fastrand::Rng;

use crate::site::{NEW_YEAR, Server, course, player, time};

const DAY: u64 = 86_400;
/// Sunday the 27th of December to Monday the 4th of January: two years, and three weeks.
const DAYS: std::ops::RangeInclusive<u64> = NEW_YEAR / DAY - 5..=NEW_YEAR / DAY + 3;

pub(crate) struct Model {
    rng: Rng,
    runs: Vec<Run>,
}

impl Model {
    pub(crate) fn new(seed: u64) -> Self {
        Self { rng: Rng::with_seed(seed), runs: Vec::new() }
    }

    /// One more run. Few players, scores and times make many ties, and times come in any order.
    pub(crate) fn draw(&mut self) -> Run {
        let second = [0, 1, DAY / 2, DAY - 1][self.rng.usize(..4)];
        let ended = time(self.rng.u64(DAYS) * DAY + second);
        let player = players().nth(self.rng.usize(..5)).unwrap();
        let course = course(self.rng.choice(["cloud", "cave"]), self.rng.choice(["easy", "hard"]));
        self.runs.push(Run { player, jumps: self.rng.u32(..4), ended, course });
        self.runs.last().unwrap().clone()
    }

    pub(crate) fn check(&self, server: &Server) {
        for (board, period) in Board::ALL.into_iter().flat_map(|b| Period::ALL.map(|p| (b, p))) {
            for course in [
                course(Some("cloud"), None),
                course(None, Some("hard")),
                course(Some("cave"), Some("easy")),
            ] {
                let expected = self.on(&course).top(board, period, NEW_YEAR);
                assert_eq!(
                    server.board(&BoardQuery { board, period, course }, NEW_YEAR, 10),
                    expected
                );
            }
            for at in DAYS.map(|day| day * DAY) {
                let expected = self.top(board, period, at);
                assert_eq!(
                    server.top(board, period, at, 10),
                    expected,
                    "{board:?} {period:?} {at}"
                );
            }
            let mut first = self.top(board, period, NEW_YEAR);
            first.truncate(2);
            assert_eq!(server.top(board, period, NEW_YEAR, 2), first);
        }
        for player in players() {
            let score = |board| self.score(&player, board, Period::AllTime, 0).0;
            let expected = (score(Board::Best) as u32, score(Board::Jumps), score(Board::Runs));
            assert_eq!(server.scores(&player), expected);
        }
    }

    /// The same, with only the runs of an arena, a difficulty or both.
    fn on(&self, Course { arena, difficulty }: &Course) -> Self {
        let fits =
            |wanted: &Option<String>, own: &Option<String>| wanted.is_none() || wanted == own;
        let mut runs = self.runs.clone();
        runs.retain(|run| {
            fits(arena, &run.course.arena) && fits(difficulty, &run.course.difficulty)
        });
        Self { runs, rng: self.rng.clone() }
    }

    fn top(&self, board: Board, period: Period, at: u64) -> Vec<BoardRow> {
        let mut all: Vec<_> = players().map(|p| (self.score(&p, board, period, at), p)).collect();
        all.retain(|&((score, _), _)| score > 0);
        all.sort_by_key(|&((score, since), _)| (Reverse(score), since));
        all.into_iter().map(|((score, _), player)| BoardRow { player, score }).collect()
    }

    /// Replays a player's runs in the order of time, and gives the score and when it last grew.
    fn score(&self, player: &Player, board: Board, period: Period, at: u64) -> (u64, u64) {
        let span = |second: u64| match period {
            Period::AllTime => 0,
            Period::Monthly => u64::from(second >= NEW_YEAR),
            // 1970 began on a Thursday.
            Period::Weekly => (second / DAY + 3) / 7,
            Period::Daily => second / DAY,
        };
        let own = self.runs.iter().filter(|run| run.player == *player && run.jumps > 0);
        let own =
            own.map(|run| (run.ended.duration_since(UNIX_EPOCH).unwrap().as_secs(), run.jumps));
        let mut own: Vec<_> = own.filter(|&(second, _)| span(second) == span(at)).collect();
        own.sort();
        own.into_iter().fold((0, 0), |(score, since), (second, jumps)| {
            let new = match board {
                Board::Best => score.max(jumps.into()),
                Board::Jumps => score + u64::from(jumps),
                Board::Runs => score + 1,
            };
            (new, if new > score { second } else { since })
        })
    }
}

fn players() -> impl Iterator<Item = Player> {
    (1..).zip(["Eve", "Di", "Cy", "Bo", "Ann"]).map(|(id, name)| player(id, name))
}
