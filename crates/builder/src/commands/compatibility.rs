//! WorldEdit's commands about itself, and its settings that have no meaning here.

use std::env::consts::{ARCH, OS};

use chunkwright_blocks::DataVersion;

use super::{help, server};
use crate::Reply;
use crate::access::Needs;
use crate::language::args::{Args, optional, switch};
use crate::language::{Command, Group, kind};

const VERSION: &str = env!("CARGO_PKG_VERSION");

/// A command, its example, and its summary, which says why it changes nothing.
type Setting = (&'static str, &'static [&'static str], &'static str);

#[rustfmt::skip]
const SETTINGS: [Setting; 8] = [
    ("//fast", &["//fast true"], "Changes nothing: every edit already runs without block updates, and stays undoable."),
    ("//perf", &["//perf neighbors off"], "Changes nothing: an edit causes no block updates or events, and its light and heightmaps are always dealt with."),
    ("//reorder", &["//reorder fast"], "Changes nothing: an edit's blocks appear all at once, so none can drop for lack of support."),
    ("//timeout", &["//timeout 100"], "Changes nothing: an expression is limited by its iterations and not by time, and can be cancelled."),
    ("//watchdog", &["//watchdog inactive"], "Changes nothing: edits run beside the game's tick, and no watchdog stops the server."),
    ("/worldedit|/we trace", &["/worldedit trace active"], "Changes nothing: the reply to an edit always says which blocks it skipped, and why."),
    ("/worldedit|/we cui", &["/worldedit cui"], "Changes nothing: the server draws the selection itself, with no client mod. `//drawsel` switches that."),
    ("/worldedit|/we tz", &["/worldedit tz UTC"], "Changes nothing: dates are in the time zone of the machine that Chunkwright runs on."),
];

pub(super) fn group() -> Group {
    let mut commands = vec![
        version(),
        report(),
        help::help("/worldedit|/we help", &["/worldedit help replace"]),
        server::reload("/worldedit|/we reload", &["/worldedit reload"]),
    ];
    commands.extend(SETTINGS.map(setting));
    Group { title: "For WorldEdit's users", commands }
}

fn setting((name, example, reason): Setting) -> Command {
    let value = optional("value", kind::text(), "Is accepted and ignored");
    let reason_for_any_value: Args<&str> = value.then(move |_, _| Ok(reason));
    Command::named(name, "")
        .summary(reason)
        .example(example)
        .runs(reason_for_any_value, |_, reason| Ok(Reply::new(reason).with("ignored", true)))
}

fn version() -> Command {
    Command::named("/worldedit|/we version|ver", "")
        .only(Needs::Nothing)
        .summary("Gives Chunkwright's version.")
        .example(&["/worldedit version"])
        .runs((), |_, ()| Ok(version_reply()))
}

fn version_reply() -> Reply {
    let newest = DataVersion::NEWEST;
    Reply::new(format!("This is Chunkwright {VERSION}, for Minecraft up to {newest}."))
        .with("program_version", VERSION)
        .with("newest_version", newest)
}

fn report() -> Command {
    Command::named("/worldedit|/we report", "report")
        .summary("Gives the versions and the platform, to quote in a bug report.")
        .example(&["/worldedit report"])
        .runs(switch("-p", "Changes nothing: no report is uploaded"), |cx, _| {
            let version = cx.editor.world().version();
            let platform = format!("{OS} {ARCH}");
            Ok(version_reply()
                .line(format!("It runs on {platform}, and the world is of {version}."))
                .with("platform", platform)
                .with("version", version))
        })
}
