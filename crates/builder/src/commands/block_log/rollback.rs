//! The `/co` commands that change the world.

use chunkwright_edit::{ConflictPolicy, EntryFilter, LogFilter, Way};

use super::parameters::{Parameters, Radius, parameters};
use crate::Reply;
use crate::access::Roster;
use crate::commands::history::{OTHERS_HISTORY, undo_own};
use crate::context::Context;
use crate::error::{CommandError, Result};
use crate::language::{About, Command};
use crate::sandboxes::SandboxId;

const DEFAULT_RADIUS: i32 = 10;
const PARAMETERS: &str = "As for `/co lookup`, with `t:` and by default `r:10`. `#preview` shows the \
                          result to you alone. Any `u:` but yourself, or none, needs \
                          `chunkwright.others.history`";

/// The rollback that a session is previewing, if any.
struct Previewed(Option<(LogFilter, Way)>);

pub(super) fn commands() -> [Command; 5] {
    [
        named("/co|/coreprotect rollback|rb")
            .summary(
                "Takes back the changes that a lookup would list, as one edit. Later work by \
                 others is spared.",
            )
            .edits()
            .example(&["//set lava,glass", "/co rollback u:console t:1h r:#we i:lava"])
            .runs(parameters(PARAMETERS), |cx, parameters| start(cx, parameters, Way::Undo)),
        named("/co|/coreprotect restore|rs")
            .summary(
                "Makes changes again that a rollback has taken back, as one edit. It always needs \
                 `chunkwright.others.history`.",
            )
            .edits()
            .example(&["//set glass", "/co rollback t:1h r:#we", "/co restore t:1h r:#we"])
            .runs(parameters(PARAMETERS), |cx, parameters| start(cx, parameters, Way::Redo)),
        named("/co|/coreprotect apply")
            .summary("Makes the rollback or restore that you are previewing.")
            .edits()
            .never_in_sandbox()
            .example(&["//set lava,glass", "/co rollback t:1h r:#we i:lava #preview", "/co apply"])
            .runs((), |cx, ()| {
                let (filter, way) = previewed(cx)?;
                let reply = play(cx, &filter, way)?;
                end_preview(cx).map(|()| reply)
            }),
        Command::named("/co|/coreprotect cancel", "log.rollback")
            .summary("Ends your preview.")
            .example(&["/co rollback t:1h r:#we #preview", "/co cancel"])
            .runs((), |cx, ()| {
                previewed(cx)?;
                end_preview(cx).map(|()| Reply::new("The preview is over.").with("preview", false))
            }),
        named("/co|/coreprotect undo")
            .summary("Undoes your last rollback or restore.")
            .example(&["/co rollback t:1h r:#we", "/co undo"])
            .runs((), |cx, ()| {
                cx.check_outside_sandboxes("/co undo")?;
                let entry = cx.editor.last_rollback(cx.session.key().as_str());
                let entry = entry
                    .ok_or_else(|| CommandError::new("you have no rollback or restore to undo"))?;
                undo_own(cx, EntryFilter::Number(entry), ConflictPolicy::Spare)
            }),
    ]
}

fn named(name: &'static str) -> About {
    Command::named(name, "log.rollback").never_atomic()
}

fn start(cx: &mut Context<'_>, mut parameters: Parameters, way: Way) -> Result<Reply> {
    if parameters.ago.is_none() {
        return Err(CommandError::new("the time is missing").help("add one such as `t:1h`"));
    }
    if parameters.reads_commands() || parameters.page.is_some() {
        return Err(CommandError::new("commands, rights and pages are only for a lookup"));
    }
    parameters.radius.get_or_insert(Radius::Around(DEFAULT_RADIUS, None));
    let (mut filter, own) = (parameters.filter(cx)?, cx.session.keys());
    let own = [own, Roster::minions_of(cx.editor.world(), cx.session.key())?].concat();
    if way == Way::Redo {
        // Else a builder could bring back what an operator has rolled back.
        let allowed = cx.session.privileges.require(OTHERS_HISTORY, "a restore");
        allowed.map_err(|it| it.help("`/co undo` undoes your own rollback"))?;
    } else if filter.builders.is_empty() || filter.builders.iter().any(|it| !own.contains(it)) {
        let allowed = cx.session.privileges.require(OTHERS_HISTORY, "taking back others' work");
        allowed.map_err(|it| it.help(format!("`u:{}` picks your own", cx.session.name())))?;
    }
    // A count is what a preview would change, without showing it.
    let is_count = parameters.tally.is_some();
    if !parameters.is_preview && !is_count {
        return play(cx, &filter, way);
    }
    if cx.sandbox.is_some() {
        return Err(CommandError::new(
            "a sandbox is a preview already; leave out `#preview` and `#count`",
        ));
    }
    end_preview(cx)?;
    filter.time.end = filter.time.end.min(cx.editor.end_of_log());
    let reply =
        cx.in_sandbox(&SandboxId::Preview, |cx| play(cx, &filter, way))?.with("preview", true);
    if is_count {
        return end_preview(cx).map(|()| reply.after("Only counted, and not made:"));
    }
    cx.session.extensions.insert(Previewed(Some((filter, way))));
    Ok(reply
        .after("In your preview:")
        .and(Reply::new("`/co apply` makes it, and `/co cancel` ends it.")))
}

fn play(cx: &mut Context<'_>, filter: &LogFilter, way: Way) -> Result<Reply> {
    let editor = cx.editor;
    cx.edit(|edit| Ok(edit.roll_back(editor, filter, way)?))
}

fn previewed(cx: &Context<'_>) -> Result<(LogFilter, Way)> {
    let previewed = cx.session.extensions.get::<Previewed>().and_then(|it| it.0.clone());
    previewed.ok_or_else(|| {
        CommandError::new("you have no preview").help("add `#preview` to a rollback")
    })
}

fn end_preview(cx: &mut Context<'_>) -> Result<()> {
    cx.session.extensions.insert(Previewed(None));
    Ok(cx.editor.clear_sandbox(&cx.session.sandboxes.preview, true, &Default::default())?)
}
