//! Edits that only their builder, or the builder's guests, can see.

use chunkwright_edit::Sandbox;

use super::shared::player;
use crate::access::{Needs, Roster};
use crate::context::Context;
use crate::drafts::remove_draft;
use crate::error::{CommandError, Result};
use crate::language::args::{Args, optional, required};
use crate::language::kind::{self, Domain, Hint, Kind};
use crate::language::{About, Command, Group};
use crate::sandboxes::SandboxId;
use crate::{Draft, Invocation, Mode, Name, Reply, Request, Sharing, counted};

/// The permission to list and delete the sandboxes and drafts of others.
pub const OTHERS_SANDBOXES: &str = "chunkwright.others.sandboxes";

pub(super) fn group() -> Group {
    Group {
        title: "Sandboxes",
        commands: vec![
            sandbox(),
            clear(),
            commit(),
            enter(),
            exit(),
            resume(),
            create(),
            share(),
            within(),
            invite(),
            kick(),
            editable(),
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
            "Runs a command in your sandbox, which only you see. The world and the history stay \
             as they are. `//sandbox undo` takes its last change back.",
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
        .runs(name(), |_, name| ask(Sharing::Create(name, Sandbox::default())))
}

fn share() -> Command {
    for_owners("//sandbox share")
        .summary("Turns your own sandbox into a shared one, with all that it holds.")
        .example(&["//sandbox set glass", "//sandbox share idea"])
        .runs(name(), |cx, name| {
            let is_entered = cx.session.entered == Some(SandboxId::Private);
            if is_entered && !cx.session.sandboxes.names_in_use.contains(&name) {
                cx.session.entered = Some(SandboxId::Shared(name.clone()));
            }
            ask(Sharing::Share(name))
        })
}

fn enter() -> Command {
    let name =
        optional("name", kind::name_of(Domain::Sandbox), "A shared sandbox; if left out, your own");
    Command::named("//sandbox enter", "sandbox.use")
        .summary(
            "Sends all that you do to a sandbox, by hand and by command, until `//sandbox exit`.",
        )
        .example(&["//sandbox enter", "//set glass", "//undo", "//sandbox exit"])
        .runs(name, |cx, name| {
            let which = name.map_or(SandboxId::Private, SandboxId::Shared);
            cx.session.sandboxes.get(&which)?;
            let message = format!("You now build in {which}. `//sandbox exit` ends that.");
            let reply = Reply::new(message).with("sandbox", which.name()).with("entered", true);
            cx.session.entered = Some(which);
            Ok(reply)
        })
}

fn exit() -> Command {
    Command::named("//sandbox exit", "")
        .summary("Has you build in the real world again. The sandbox stays as it is.")
        .example(&["//sandbox enter", "//sandbox exit"])
        .runs((), |cx, ()| {
            cx.session.entered = None;
            Ok(Reply::new("You now build in the real world.").with("entered", false))
        })
}

fn resume() -> Command {
    let name =
        optional("name", kind::name(), "A draft from `//sandbox list`; if left out, the newest");
    Command::named("//sandbox resume", "sandbox.use")
        .summary("Brings back what a sandbox held when your session on the server ended.")
        .runs(name, |cx, name| {
            let drafts = ended_drafts(cx, Some(cx.session.key()))?;
            let draft =
                drafts.iter().rfind(|draft| name.as_ref().is_none_or(|name| draft.name == *name));
            let Some(Draft { name, path, label, .. }) = draft else {
                let error = CommandError::new(
                    name.iter()
                        .fold("you have no draft".into(), |text, name| format!("{text} `{name}`")),
                );
                return Err(error.help("`//sandbox list` lists your drafts"));
            };
            let reply = Reply::new(format!(
                "Resumed the draft {name}, of {}.",
                counted(label.blocks, "block")
            ));
            let reply = Reply { count: Some(label.blocks.into()), ..reply }.with("sandbox", name);
            let may_share = cx.session.privileges.permissions.allows("chunkwright.sandbox.share");
            let is_free = !cx.session.sandboxes.names_in_use.contains(name);
            if label.is_shared && is_free && may_share && cx.session.privileges.mode != Mode::Shell
            {
                let sandbox = Sandbox::default();
                cx.editor.resume_draft(&sandbox, path)?;
                return Ok(reply.and(ask(Sharing::Create(name.clone(), sandbox))?));
            }
            let private = &cx.session.sandboxes.private;
            if !private.is_empty() {
                return Err(CommandError::new("your sandbox is not empty")
                    .help("commit, share or clear it first"));
            }
            remove_draft(cx.editor, private)?;
            cx.editor.resume_draft(private, path)?;
            Ok(if label.is_shared {
                reply.and(Reply::new("It is now your own sandbox."))
            } else {
                reply
            })
        })
}

/// The drafts of a builder, or of all, but for those of this session's sandboxes.
fn ended_drafts(cx: &Context<'_>, builder: Option<&Name>) -> Result<Vec<Draft>> {
    let mut drafts = Draft::list(cx.editor.world(), builder)?;
    drafts.retain(|draft| !cx.session.sandboxes.is_kept_in(&draft.path));
    Ok(drafts)
}

fn editable() -> Command {
    let on = required("setting", kind::on_or_off(), "`on` or `off`");
    for_owners("//sandbox editable")
        .summary("Lets the guests of a shared sandbox of yours build in it, within your zones, or stops that.")
        .example(&["//sandbox editable spleef on"])
        .runs((name(), on), |_, (name, on)| ask(Sharing::Editable(name, on)))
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
        .summary("Runs a command in a shared sandbox that you may edit. Its owner may clear or commit it too.")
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
    let name = required(
        "name",
        kind::name_of(Domain::Sandbox),
        "A shared sandbox or a draft, or `private`",
    );
    let builder = optional(
        "builder",
        kind::name_of(Domain::Player),
        "Whose. Another's need `chunkwright.others.sandboxes`",
    );
    Command::named("//sandbox delete", "")
        .summary("Deletes a sandbox or a draft for good.")
        .never_atomic()
        .runs((name, builder), |cx, (name, builder)| {
            let (world, own) = (cx.editor.world(), cx.session.key());
            let key = builder.as_ref().map_or(Ok(own.clone()), |it| Roster::key(world, it))?;
            if key != *own {
                cx.session
                    .privileges
                    .require(OTHERS_SANDBOXES, "deleting another builder's sandbox")?;
            }
            let draft = ended_drafts(cx, Some(&key))?.into_iter().find(|draft| draft.name == name);
            if cx.session.is_on_server() {
                return ask(Sharing::Delete(name, builder, draft));
            }
            draft
                .ok_or_else(|| CommandError::new(format!("there is no draft `{name}`")))?
                .remove(world)?;
            let deleted = cx.unless_dry_run("Deleted", "Would delete");
            Ok(Reply::new(format!("{deleted} the draft {name}.")).with("sandbox", name))
        })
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
        .only(Needs::Nothing)
        .summary(
            "Lists your drafts, and the shared sandboxes that you own or are invited to. With \
             `chunkwright.others.sandboxes` it lists everybody's.",
        )
        .example(&["//sandbox list"])
        .runs((), |cx, ()| {
            let sees_all = cx.session.privileges.permissions.allows(OTHERS_SANDBOXES);
            let drafts = ended_drafts(cx, (!sees_all).then_some(cx.session.key()))?;
            match cx.session.is_on_server() {
                true => ask(Sharing::List(drafts)),
                false => Ok(Reply::listing_or(drafts.iter().map(Draft::row), "There is no draft.")),
            }
        })
}
