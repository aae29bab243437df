//! Playing parkour, which every visitor may.

use chunkwright_records::{Board, Period};

use super::arena::id;
use super::shared::serve;
use crate::access::Needs;
use crate::context::Context;
use crate::error::Result;
use crate::language::args::{defaulted, required};
use crate::language::kind::{self, Domain};
use crate::language::{About, Command, Group};
use crate::{Play, Reply, Service};

pub(super) fn group() -> Group {
    let mut commands = Vec::from(runs());
    commands.extend(choices().into_iter().chain([stats(), top()]));
    Group { title: "Playing parkour", commands }
}

fn named(name: &'static str) -> About {
    Command::named(name, "").only(Needs::Player).urgent()
}

fn play(cx: &mut Context<'_>, play: Play) -> Result<Reply> {
    serve(cx, Service::Parkour(play))
}

fn runs() -> [Command; 4] {
    [
        named("/parkour")
            .summary("Starts a run in the first open arena.")
            .example(&["/parkour"])
            .runs((), |cx, ()| play(cx, Play::Join(None))),
        named("/parkour join")
            .summary("Starts a run in an arena.")
            .example(&["/parkour join cloud-1"])
            .runs(required("arena", id(Domain::OpenArena), "An open one"), |cx, arena| {
                play(cx, Play::Join(Some(arena)))
            }),
        named("/parkour leave")
            .summary("Ends your run, and takes you back.")
            .example(&["/parkour leave"])
            .runs((), |cx, ()| play(cx, Play::Leave)),
        named("/parkour restart")
            .summary("Starts anew in the arena of your latest run.")
            .example(&["/parkour restart"])
            .runs((), |cx, ()| play(cx, Play::Restart)),
    ]
}

fn choices() -> [Command; 3] {
    let difficulty =
        required("id", id(Domain::Difficulty), "easy, normal, hard, or the server's own");
    let theme = required("id", id(Domain::Theme), "See `/parkour themes`");
    [
        named("/parkour difficulty")
            .summary("Chooses how far the jumps of your next runs are.")
            .example(&["/parkour difficulty hard"])
            .runs(difficulty, |cx, id| play(cx, Play::Difficulty(id))),
        named("/parkour theme")
            .summary("Chooses the blocks of your next runs.")
            .example(&["/parkour theme wool"])
            .runs(theme, |cx, id| play(cx, Play::Theme(id))),
        named("/parkour themes")
            .summary("Shows the themes in a menu, to choose from.")
            .example(&["/parkour themes"])
            .runs((), |cx, ()| play(cx, Play::Themes)),
    ]
}

fn stats() -> Command {
    named("/parkour stats")
        .summary("Shows your best, your jumps and runs, and your choices.")
        .example(&["/parkour stats"])
        .runs((), |cx, ()| play(cx, Play::Stats))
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
        .runs((board, period), |cx, (board, period)| play(cx, Play::Top(board, period)))
}
