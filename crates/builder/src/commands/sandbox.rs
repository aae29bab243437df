//! Edits that only their builder, or the builder's guests, can see.

use super::shared::player;
use crate::access::Needs;
use crate::error::Result;
use crate::language::args::{Args, optional, required};
use crate::language::kind::{self, Domain, Hint, Kind};
use crate::language::{About, Command, Group};
use crate::sandboxes::SandboxId;
use crate::{Invocation, Name, Reply, Request, Sharing};

pub(super) fn group() -> Group {
    Group {
        title: "Sandboxes",
        commands: vec![
            sandbox(),
            clear(),
            commit(),
            create(),
            within(),
            invite(),
            kick(),
            breakable(),
            delete(),
            leave(),
            list(),
        ],
    }
}

/// What `//sandbox in` does to a shared sandbox.
enum SandboxAction {
    Clear,
    Commit,
    Run(Invocation),
}

fn for_owners(name: &'static str) -> About {
    Command::named(name, "sandbox.share").only(Needs::ServerSession)
}

fn name() -> Args<Name> {
    required("name", kind::name_of(Domain::Sandbox), "The shared sandbox")
}

fn ask(sharing: Sharing) -> Result<Reply> {
    Ok(Reply::from(Request::Sandbox(sharing)))
}

fn sandbox() -> Command {
    let about = "One that changes the world, or reads its blocks";
    Command::named("//sandbox", "sandbox.use")
        .summary(
            "Runs a command in your sandbox, which only you see. The world, the disk and the \
             history stay as they are.",
        )
        .example(&["//sandbox set snow_block", "//sandbox count snow_block"])
        .runs(required("command", kind::command(), about), |cx, command| {
            cx.run_in_sandbox(&SandboxId::Private, command)
        })
}

fn clear() -> Command {
    Command::named("//sandbox clear", "sandbox.use")
        .summary("Empties your sandbox, so that you see the real world again.")
        .example(&["//sandbox set glass", "//sandbox clear"])
        .runs((), |cx, ()| cx.clear_sandbox(&SandboxId::Private))
}

fn commit() -> Command {
    Command::named("//sandbox commit", "sandbox.use")
        .summary("Makes your sandbox real, as one edit that can be undone, and empties it.")
        .edits()
        .never_in_sandbox()
        .example(&["//sandbox set glass", "//sandbox commit"])
        .runs((), |cx, ()| cx.commit_sandbox(&SandboxId::Private))
}

fn create() -> Command {
    for_owners("//sandbox create")
        .summary("Makes a shared sandbox, which lasts as long as your session.")
        .example(&["//sandbox create spleef"])
        .runs(name(), |_, name| ask(Sharing::Create(name)))
}

fn within() -> Command {
    let action = Kind::words(Hint::Command, |words| {
        let mut rest = *words;
        let action = match rest.rest() {
            [word] if word.is("clear") => SandboxAction::Clear,
            [word] if word.is("commit") => SandboxAction::Commit,
            _ => return kind::read_command(words).map(SandboxAction::Run),
        };
        *words = rest;
        Ok(action)
    });
    let action = required("command", action, "As for `//sandbox`, or `clear` or `commit`");
    for_owners("//sandbox in")
        .summary("Runs a command in a shared sandbox of yours, or clears or commits it.")
        .example(&["//sandbox in spleef set snow_block", "//sandbox in spleef clear"])
        .runs((name(), action), |cx, (name, action)| {
            let which = SandboxId::Shared(name);
            match action {
                SandboxAction::Clear => cx.clear_sandbox(&which),
                SandboxAction::Commit => cx.commit_sandbox(&which),
                SandboxAction::Run(command) => cx.run_in_sandbox(&which, command),
            }
        })
}

fn invite() -> Command {
    for_owners("//sandbox invite")
        .summary("Shows a shared sandbox of yours to a player, who needs no builder session.")
        .example(&["//sandbox invite spleef Ann"])
        .runs((name(), player()), |_, (name, player)| ask(Sharing::Invite(name, player)))
}

fn kick() -> Command {
    for_owners("//sandbox kick")
        .summary("Takes an invitation back.")
        .example(&["//sandbox kick spleef Ann"])
        .runs((name(), player()), |_, (name, player)| ask(Sharing::Kick(name, player)))
}

fn breakable() -> Command {
    let on = required("setting", kind::on_or_off(), "`on` or `off`");
    for_owners("//sandbox breakable")
        .summary("Lets all who see a shared sandbox of yours break its blocks, or stops that.")
        .example(&["//sandbox breakable spleef on"])
        .runs((name(), on), |_, (name, on)| ask(Sharing::Breakable(name, on)))
}

fn delete() -> Command {
    for_owners("//sandbox delete")
        .summary("Ends a shared sandbox of yours.")
        .example(&["//sandbox delete spleef"])
        .runs(name(), |_, name| ask(Sharing::Delete(name)))
}

fn leave() -> Command {
    let name = optional(
        "name",
        kind::name_of(Domain::Sandbox),
        "The shared sandbox; if left out, all of them",
    );
    Command::named("//sandbox leave", "")
        .only(Needs::Player)
        .summary("Leaves a sandbox that you were invited to.")
        .example(&["//sandbox leave spleef"])
        .runs(name, |_, name| ask(Sharing::Leave(name)))
}

fn list() -> Command {
    Command::named("//sandbox list", "")
        .only(Needs::Server)
        .summary("Lists the shared sandboxes that you own or are invited to. The console sees all.")
        .example(&["//sandbox list"])
        .runs((), |_, ()| ask(Sharing::List))
}
