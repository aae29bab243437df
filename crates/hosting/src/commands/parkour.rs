//! Playing parkour, which every visitor may.

use super::{Result, request};
use crate::request::{ParkourRequest, ServerRequest};
use chunkwright_arena::kinds;
use chunkwright_builder::language::args::{defaulted, required};
use chunkwright_builder::language::kind;
use chunkwright_builder::{About, Command, Group, Needs, Reply};
use chunkwright_records::{Board, Period};

/// The `/parkour` commands.
pub fn group() -> Group {
    let mut commands = Vec::from(runs());
    commands.extend(choices().into_iter().chain([stats(), top()]));
    Group { title: "Playing parkour", commands }
}

fn named(name: &'static str) -> About {
    Command::named(name, "").only(Needs::Player).urgent()
}

fn play(play: ParkourRequest) -> Result<Reply> {
    request(ServerRequest::Parkour(play))
}

fn runs() -> [Command; 4] {
    [
        named("/parkour")
            .summary("Starts a run in the first open arena.")
            .example(&["/parkour"])
            .runs((), |_, ()| play(ParkourRequest::Join(None))),
        named("/parkour join")
            .summary("Starts a run in an arena.")
            .example(&["/parkour join cloud-1"])
            .runs(required("arena", kinds::open_arena(), "An open one"), |_, arena| {
                play(ParkourRequest::Join(Some(arena)))
            }),
        named("/parkour leave")
            .summary("Ends your run, and takes you back.")
            .example(&["/parkour leave"])
            .runs((), |_, ()| play(ParkourRequest::Leave)),
        named("/parkour restart")
            .summary("Starts anew in the arena of your latest run.")
            .example(&["/parkour restart"])
            .runs((), |_, ()| play(ParkourRequest::Restart)),
    ]
}

fn choices() -> [Command; 3] {
    let difficulty = required("id", kinds::difficulty(), "easy, normal, hard, or the server's own");
    let theme = required("id", kinds::theme(), "See `/parkour themes`");
    [
        named("/parkour difficulty")
            .summary("Chooses how far the jumps of your next runs are.")
            .example(&["/parkour difficulty hard"])
            .runs(difficulty, |_, id| play(ParkourRequest::Difficulty(id))),
        named("/parkour theme")
            .summary("Chooses the blocks of your next runs.")
            .example(&["/parkour theme wool"])
            .runs(theme, |_, id| play(ParkourRequest::Theme(id))),
        named("/parkour themes")
            .summary("Shows the themes in a menu, to choose from.")
            .example(&["/parkour themes"])
            .runs((), |_, ()| play(ParkourRequest::Themes)),
    ]
}

fn stats() -> Command {
    named("/parkour stats")
        .summary("Shows your best, your jumps and runs, and your choices.")
        .example(&["/parkour stats"])
        .runs((), |_, ()| play(ParkourRequest::Stats))
}

fn top() -> Command {
    use {Board::*, Period::*};
    let board = kind::keyword(&[("best", Best), ("jumps", Jumps), ("runs", Runs)]);
    let board = board.completed_with(&["best", "jumps", "runs"]);
    let periods =
        &[("alltime", AllTime), ("monthly", Monthly), ("weekly", Weekly), ("daily", Daily)];
    let period = kind::keyword(periods).completed_with(&["alltime", "monthly", "weekly", "daily"]);
    let board = defaulted("board", board, "best", "best, jumps or runs");
    let period = defaulted("period", period, "alltime", "alltime, monthly, weekly or daily");
    named("/parkour top")
        .only(Needs::Server)
        .summary("Shows the first ten of a board.")
        .example(&["/parkour top jumps weekly"])
        .runs((board, period), |_, (board, period)| play(ParkourRequest::Top(board, period)))
}
