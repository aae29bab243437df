//! Getting about on a server.

use super::{Result, places, request};
use crate::request::{Destination, ServerRequest};
use chunkwright_builder::commands::{player, pose, stand};
use chunkwright_builder::language::args::{defaulted, optional, required};
use chunkwright_builder::language::kind::{self, Hint, Kind};
use chunkwright_builder::{Command, Group, Mode, Needs, Reply};
use chunkwright_command::words::Word;
use chunkwright_world::DimensionId;

/// The commands that move players, give them items, and set how they see and move.
pub fn group() -> Group {
    let mut commands = Vec::from(teleports());
    commands.extend([back(), spawn(), world()]);
    commands.extend(places::commands());
    commands.extend([gamemode(), speed(), night_vision(), time(), own_time()]);
    commands.extend(gifts());
    Group { title: "Getting about on a server", commands }
}

fn teleports() -> [Command; 4] {
    let named = |permission, needs| Command::named("/tp|/teleport", permission).only(needs);
    let target = || required("target", kind::player(), "The player to go to");
    let (position, yaw, pitch) = pose();
    [
        // A shell that eats a slash makes this of `//tp`.
        named("navigation.tp", Needs::Nothing)
            .urgent()
            .summary("Moves you at once, even while your commands run.")
            .example(&["/tp 10 -60 10"])
            .runs(pose(), |cx, (position, yaw, pitch)| match cx.session.privileges().mode {
                Mode::Shell => Ok(stand(cx, position, [yaw, pitch])),
                _ => go(Destination::Block(position, [yaw, pitch])),
            }),
        named("navigation.tp", Needs::Player)
            .urgent()
            .summary("Takes you to another player.")
            .example(&["/tp Ann"])
            .runs(target(), |_, target| go(Destination::Player(target))),
        named("others.tp", Needs::Server)
            .summary("Moves a player within their dimension, after your earlier commands.")
            .example(&["/tp Bob 10 -60 10"])
            .runs((player(), position, yaw, pitch), |_, (player, position, yaw, pitch)| {
                let to = Destination::Block(position, [yaw, pitch]);
                request(ServerRequest::Teleport(Some(player), to))
            }),
        named("others.tp", Needs::Server)
            .summary("Takes one player to another, after your earlier commands.")
            .example(&["/tp Bob Ann"])
            .runs((player(), target()), |_, (player, target)| {
                request(ServerRequest::Teleport(Some(player), Destination::Player(target)))
            }),
    ]
}

fn go(to: Destination) -> Result<Reply> {
    request(ServerRequest::Teleport(None, to))
}

fn back() -> Command {
    Command::named("/back", "navigation.back")
        .only(Needs::Player)
        .urgent()
        .summary("Takes you to where you were before your last teleport.")
        .example(&["/back"])
        .runs((), |_, ()| go(Destination::Back))
}

fn spawn() -> Command {
    Command::named("/spawn", "")
        .only(Needs::Player)
        .urgent()
        .summary("Takes you to the world's spawn.")
        .example(&["/spawn"])
        .runs((), |_, ()| go(Destination::Entrance(DimensionId::overworld())))
}

fn world() -> Command {
    let dimension =
        required("dimension", kind::dimension(), "overworld, nether, end, or a namespaced id");
    Command::named("/world", "navigation.world")
        .only(Needs::Player)
        .urgent()
        .summary("Takes you to a safe place in another dimension.")
        .example(&["/world nether"])
        .runs(dimension, |cx, dimension| {
            cx.editor.world().dimension(&dimension)?;
            go(Destination::Entrance(dimension))
        })
}

fn gamemode() -> Command {
    let modes = &[("survival", 0), ("creative", 1), ("adventure", 2), ("spectator", 3)];
    let mode =
        kind::keyword(modes).completed_with(&["survival", "creative", "adventure", "spectator"]);
    let mode = required("mode", mode, "survival, creative, adventure or spectator");
    let player = optional("player", kind::player(), "Needs `chunkwright.others.gamemode`");
    Command::named("/gamemode", "player.gamemode")
        .only(Needs::Server)
        .urgent()
        .summary("Changes the game mode. Only creative builds by hand, and nobody takes damage.")
        .example(&["/gamemode spectator"])
        .runs((mode, player), |cx, (mode, player)| {
            if player.is_some() {
                let action = "changing another player's game mode";
                cx.session.privileges().require("chunkwright.others.gamemode", action)?;
            }
            request(ServerRequest::GameMode(player, mode))
        })
}

fn speed() -> Command {
    let factor = defaulted("factor", kind::number(0.1..=10.0), "1", "Times the usual speed");
    Command::named("/speed", "player.speed")
        .only(Needs::Player)
        .urgent()
        .summary("Sets how fast you walk and fly, until you leave.")
        .example(&["/speed 3"])
        .runs(factor, |_, factor| request(ServerRequest::Speed(factor)))
}

fn night_vision() -> Command {
    let setting =
        optional("setting", kind::on_or_off(), "`on` or `off`; if left out, the other one");
    Command::named("/nightvision|/nv", "")
        .only(Needs::Player)
        .urgent()
        .summary("Lets you see in the dark, until you leave.")
        .example(&["/nightvision"])
        .runs(setting, |_, is_on| request(ServerRequest::NightVision(is_on)))
}

const TIMES: &[&str] = &["day", "noon", "night", "midnight", "reset"];

fn read_time(word: Word<'_>) -> Result<i64> {
    let mut named = TIMES.iter().zip([1000, 6000, 13_000, 18_000]);
    let named = named.find_map(|(name, ticks)| word.is(name).then_some(ticks));
    named.map_or_else(|| kind::read_number(word, &(0..=24_000)), Ok)
}

fn own_time() -> Command {
    let time = Kind::word(Hint::OneOf(TIMES), |word| {
        (!word.is("reset")).then(|| read_time(word)).transpose()
    });
    Command::named("/ptime", "")
        .only(Needs::Player)
        .urgent()
        .summary("Sets the time of day that you alone see, until you leave.")
        .example(&["/ptime night", "/ptime reset"])
        .runs(required("time", time, "As for `/time`, or `reset` for the server's"), |_, ticks| {
            request(ServerRequest::OwnTime(ticks))
        })
}

fn gifts() -> [Command; 2] {
    let named = |needs| Command::named("/give", "player.give").only(needs);
    let item = || required("item", kind::item(), "The item");
    let count = || defaulted("count", kind::number(1..=2304), "1", "How many");
    let player =
        required("player", kind::player(), "`@s` is you. Another needs `chunkwright.others.give`");
    [
        named(Needs::Player)
            .summary("Puts items into your free slots.")
            .example(&["/give debug_stick"])
            .runs((item(), count()), |_, (item, count)| {
                request(ServerRequest::Give(None, item, count))
            }),
        named(Needs::Server)
            .summary("Puts items into a player's free slots.")
            .example(&["/give Ann item_frame 16"])
            .runs((player, item(), count()), |cx, (player, item, count)| {
                let is_own = ["@s", "@p", cx.session.name().as_str()]
                    .iter()
                    .any(|it| it.eq_ignore_ascii_case(&player));
                if !is_own {
                    cx.session
                        .privileges()
                        .require("chunkwright.others.give", "giving to another player")?;
                }
                request(ServerRequest::Give((!is_own).then_some(player), item, count))
            }),
    ]
}

fn time() -> Command {
    let time = Kind::word(Hint::OneOf(&TIMES[..4]), read_time);
    let set = kind::keyword(&[("set", ())]).completed_with(&["set"]);
    let set = optional("set", set, "May be left out");
    let time = required("time", time, "day, noon, night, midnight, or ticks since dawn");
    Command::named("/time", "server.time")
        .only(Needs::Server)
        .urgent()
        .summary("Sets the time of day that all players see. It stands still, and is not saved.")
        .example(&["/time set night"])
        .runs((set, time), |_, (_, ticks)| request(ServerRequest::Time(ticks)))
}
