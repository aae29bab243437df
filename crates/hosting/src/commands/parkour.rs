//! Playing parkour, which every visitor may.

use super::{Result, request};
use crate::request::{ParkourRequest, ServerRequest};
use chunkwright_arena::{ArenaRegistry, RecordsCommand, kinds};
use chunkwright_builder::language::args::{defaulted, flag, optional, required};
use chunkwright_builder::language::kind;
use chunkwright_builder::{About, Command, Group, Needs, Reply, Row};
use chunkwright_records::{Board, BoardQuery, Course, Period};

/// The `/parkour` commands.
pub fn group() -> Group {
    let mut commands = Vec::from(runs());
    commands.extend(choices().into_iter().chain([list(), stats(), top()]));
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
    let difficulty = required(
        "id",
        kinds::difficulty(),
        "easy, normal, hard, the server's own, or `arena` for each arena's",
    );
    let theme = required("id", kinds::theme(), "See `/parkour themes`; `arena` is each arena's");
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

fn list() -> Command {
    Command::named("/parkour list", "")
        .only(Needs::Nothing)
        .summary("Lists the open arenas.")
        .example(&["/parkour list"])
        .runs((), |cx, ()| {
            let arenas = ArenaRegistry::of(cx.session).load(cx.editor.world())?;
            let rows = arenas.open.iter().map(|(arena, ..)| {
                let (difficulty, _) = arenas
                    .config
                    .difficulties
                    .choose(&[arena.difficulty.as_ref().map(|it| it.as_str())]);
                Row::new(format!("{} ({difficulty})", arena.name))
                    .with("arena", arena.name.as_str())
                    .with("difficulty", difficulty.as_str())
            });
            Ok(Reply::listing_or(rows, "No arena is open."))
        })
}

fn stats() -> Command {
    named("/parkour stats")
        .only(Needs::Nothing)
        .summary("Shows a player's best, their jumps and runs, and their choices.")
        .runs(optional("player", kind::player(), "If left out, you"), |cx, player| {
            if cx.session.is_on_server() {
                return play(ParkourRequest::Stats(player));
            }
            RecordsCommand::Stats(player.as_deref().unwrap_or(cx.session.name().as_str()))
                .run(cx.editor.world())
        })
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
    let arena = flag("--arena", "name", kinds::open_arena(), "Only the runs in this arena");
    let difficulty =
        flag("--difficulty", "id", kinds::difficulty(), "Only the runs on this difficulty");
    named("/parkour top")
        .only(Needs::Nothing)
        .summary("Shows the first ten of a board.")
        .example(&["/parkour top jumps weekly", "/parkour top --arena cloud-1 --difficulty hard"])
        .runs((board, period, arena, difficulty), |cx, (board, period, arena, difficulty)| {
            let [arena, difficulty] = [arena, difficulty].map(|id| id.map(|id| id.to_string()));
            let query = BoardQuery { board, period, course: Course { arena, difficulty } };
            match cx.session.is_on_server() {
                true => play(ParkourRequest::Top(query)),
                false => RecordsCommand::Top(&query).run(cx.editor.world()),
            }
        })
}
