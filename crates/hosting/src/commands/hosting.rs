//! Running a server.

use super::request;
use crate::request::{PlayerList, ServerRequest};
use chunkwright_builder::commands::player;
use chunkwright_builder::language::args::{defaulted, optional, required};
use chunkwright_builder::language::kind::{self, Kind};
use chunkwright_builder::{About, Command, Group, Needs};

/// The commands that run a server.
pub fn group() -> Group {
    let mut commands = vec![list(), whisper(), say(), kick(), save(), stop(), tps()];
    commands.extend(operators().into_iter().chain(bans()).chain(whitelist()));
    Group { title: "Running a server", commands }
}

fn at_once(name: &'static str, permission: &'static str) -> About {
    Command::named(name, permission).only(Needs::Server).urgent()
}

fn list() -> Command {
    at_once("/list", "")
        .summary("Names the players who are here.")
        .example(&["/list"])
        .runs((), |_, ()| request(ServerRequest::Players))
}

fn say() -> Command {
    at_once("/say", "server.say")
        .summary("Tells everybody.")
        .example(&["/say Don't go: we restart at 5 :)"])
        .runs(required("message", kind::text(), "The rest of the line"), |_, message| {
            request(ServerRequest::Say(message))
        })
}

fn whisper() -> Command {
    let message = required("message", kind::text(), "The rest of the line");
    at_once("/msg|/tell|/w", "")
        .summary("Tells one player. No log has the words.")
        .example(&["/msg Ann Come and look"])
        .runs((player(), message), |_, (player, message)| {
            request(ServerRequest::Whisper(player, message))
        })
}

fn kick() -> Command {
    let reason = optional("reason", kind::text(), "What they are told");
    at_once("/kick", "server.kick")
        .summary("Sends a player away.")
        .example(&["/kick Bob Time for bed"])
        .runs((player(), reason), |_, (player, reason)| {
            request(ServerRequest::Kick(player, reason))
        })
}

fn save() -> Command {
    Command::named("/save-all", "server.save")
        .only(Needs::Server)
        .summary("Saves the world and the players' places now.")
        .example(&["/save-all"])
        .runs(optional("flush", flush(), "Means nothing: every save is flushed"), |_, _| {
            request(ServerRequest::Save)
        })
}

/// Backup scripts that were written for the game's own server send this word.
fn flush() -> Kind<()> {
    kind::keyword(&[("flush", ())])
}

fn stop() -> Command {
    Command::named("/stop", "server.stop")
        .only(Needs::Server)
        .summary("Saves and stops, after your own earlier commands. Others' are cancelled.")
        .example(&["/stop"])
        .runs((), |_, ()| request(ServerRequest::Stop))
}

fn tps() -> Command {
    let seconds = defaulted("seconds", kind::number(1..=600), "60", "How far to look back");
    at_once("/tps", "server.tps")
        .summary("Shows how long the ticks took, and how many chunks are loaded.")
        .example(&["/tps 10"])
        .runs(seconds, |_, seconds| request(ServerRequest::Load(seconds)))
}

fn operators() -> [Command; 3] {
    const LIST: PlayerList = PlayerList::Operators;
    [
        at_once("/op", "server.op")
            .summary("Makes a player an operator, who holds every permission.")
            .example(&["/op Ann"])
            .runs(player(), |_, player| request(ServerRequest::Add(LIST, player, None))),
        at_once("/deop", "server.op")
            .summary("Takes a player off the operators.")
            .example(&["/deop Ann"])
            .runs(player(), |_, player| request(ServerRequest::Remove(LIST, player))),
        at_once("/oplist", "server.op")
            .summary("Lists the operators.")
            .example(&["/oplist"])
            .runs((), |_, ()| request(ServerRequest::Show(LIST))),
    ]
}

fn bans() -> [Command; 3] {
    const LIST: PlayerList = PlayerList::Bans;
    let reason = optional("reason", kind::text(), "What they are told");
    [
        at_once("/ban", "server.ban")
            .summary("Sends a player away, and keeps them out.")
            .example(&["/ban Bob Lava on the roof"])
            .runs((player(), reason), |_, (who, why)| request(ServerRequest::Add(LIST, who, why))),
        at_once("/pardon|/unban", "server.ban")
            .summary("Lifts a ban.")
            .example(&["/pardon Bob"])
            .runs(player(), |_, player| request(ServerRequest::Remove(LIST, player))),
        at_once("/banlist", "server.ban")
            .summary("Lists the bans.")
            .example(&["/banlist"])
            .runs((), |_, ()| request(ServerRequest::Show(LIST))),
    ]
}

fn whitelist() -> [Command; 5] {
    const LIST: PlayerList = PlayerList::Whitelist;
    let named = |name| at_once(name, "server.whitelist");
    [
        named("/whitelist on")
            .summary("Lets in only listed players and operators, and sends the others away.")
            .example(&["/whitelist on"])
            .runs((), |_, ()| request(ServerRequest::Whitelist(true))),
        named("/whitelist off")
            .summary("Lets in all who are not banned.")
            .example(&["/whitelist off"])
            .runs((), |_, ()| request(ServerRequest::Whitelist(false))),
        named("/whitelist add")
            .summary("Puts a player on the whitelist.")
            .example(&["/whitelist add Ann"])
            .runs(player(), |_, player| request(ServerRequest::Add(LIST, player, None))),
        named("/whitelist remove")
            .summary("Takes a player off the whitelist.")
            .example(&["/whitelist remove Ann"])
            .runs(player(), |_, player| request(ServerRequest::Remove(LIST, player))),
        named("/whitelist list")
            .summary("Shows the whitelist.")
            .example(&["/whitelist list"])
            .runs((), |_, ()| request(ServerRequest::Show(LIST))),
    ]
}
