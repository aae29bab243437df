//! Sessions without a player, which their owner commands.

use super::session::view;
use crate::access::{Needs, Roster};
use crate::language::args::{Args, optional, required};
use crate::language::kind::{self, Hint, Kind};
use crate::language::{About, Command, Group, Invocation};
use crate::{Mode, Name, Node, Order, Reply, Request};

/// The [`Request::Extension`] of `//minion run`.
#[derive(Debug)]
pub struct MinionCommand {
    /// The minion's name.
    pub minion: Name,
    /// What it is to run.
    pub invocation: Invocation,
}

pub(super) fn group() -> Group {
    Group {
        title: "Minions",
        commands: vec![create(), close(), list(), tp(), grant(), revoke(), run()],
    }
}

fn named(name: &'static str) -> About {
    Command::named(name, "session.minion").only(Needs::Authority)
}

fn minion() -> Args<Name> {
    required("name", kind::name(), "The minion")
}

fn node() -> Args<Node> {
    let kind = Kind::word(Hint::Word, |word| word.text.parse());
    required("permission", kind, "A permission, which may end in `.*`")
}

fn create() -> Command {
    named("//minion create")
        .summary("Makes a minion where you stand, with your permissions and your budget.")
        .example(&["//minion create digger"])
        .runs(minion(), |cx, name| {
            let owner = (cx.session.privileges.mode != Mode::Console).then(|| cx.session.key());
            Roster::claim(cx.editor.world(), &name, owner, cx.has_stored_work(&name))?;
            Ok(Reply::from(Request::CreateMinion(name)))
        })
}

fn close() -> Command {
    named("//minion close")
        .summary("Ends a minion's session, and cancels its work. Its history and clips stay.")
        .example(&["//minion close digger"])
        .runs(minion(), |_, name| Ok(Reply::from(Request::Minion(name, Order::Close))))
}

fn list() -> Command {
    named("//minion list")
        .summary("Lists your minions. The console sees and commands everybody's.")
        .example(&["//minion list"])
        .runs((), |_, ()| Ok(Reply::from(Request::ListMinions)))
}

fn tp() -> Command {
    let about = "The block to stand in; if left out, it takes your place and view";
    let (position, (yaw, pitch)) = (optional("position", kind::position(), about), view());
    named("//minion tp")
        .summary("Moves a minion into your dimension, and turns it if you give angles.")
        .example(&["//minion tp digger ~ ~-5 ~ 90"])
        .runs((minion(), position, yaw, pitch), |cx, (name, position, yaw, pitch)| {
            let here = &cx.session.place;
            let order = match position {
                Some(position) => Order::Go(position, [yaw, pitch]),
                None => {
                    Order::Go(here.position, [yaw.or(Some(here.yaw)), pitch.or(Some(here.pitch))])
                }
            };
            Ok(Reply::from(Request::Minion(name, order)))
        })
}

fn grant() -> Command {
    named("//minion grant")
        .summary("Gives a minion a permission. It never holds more than you do.")
        .example(&["//minion grant digger chunkwright.region.*"])
        .runs((minion(), node()), |cx, (name, node)| {
            let privileges = &cx.session.privileges;
            node.exact().map_or(Ok(()), |it| privileges.require(it, "granting it"))?;
            Ok(Reply::from(Request::Minion(name, Order::Permit(node))))
        })
}

fn revoke() -> Command {
    named("//minion revoke")
        .summary("Takes a permission from a minion.")
        .example(&["//minion revoke digger chunkwright.*"])
        .runs((minion(), node()), |_, (name, node)| {
            Ok(Reply::from(Request::Minion(name, Order::Permit(node.negated()))))
        })
}

fn run() -> Command {
    named("//minion run")
        .summary("Has a minion run a command, beside your own.")
        .example(&["//minion run digger //sphere air 5"])
        .runs(
            (minion(), required("command", kind::command(), "Any command")),
            |_, (minion, invocation)| {
                Ok(Request::Extension(Box::new(MinionCommand { minion, invocation })).into())
            },
        )
}
