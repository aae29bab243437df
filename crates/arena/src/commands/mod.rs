//! Setting up parkour arenas.

mod changes;
mod room;
mod scores;
mod views;

use chunkwright_builder::language::args::{Args, required};
use chunkwright_builder::{About, Command, Context, Group, Needs, Reply, counted};
use chunkwright_command::{CommandError, Result};
use chunkwright_parkour::{Arena, ArenaFile, Id};

use crate::kinds;
use crate::registry::{ArenaRegistry, ArenaSet, playability_warning};

/// The `/arena` commands.
pub fn group() -> Group {
    let mut commands = vec![changes::create(), changes::set()];
    commands.extend(changes::switches());
    commands.extend([views::list(), views::show(), views::course(), views::tp(), views::editor()]);
    commands.extend([changes::delete(), reload(), scores::reset()]);
    Group { title: "Parkour arenas", commands }
}

fn named(name: &'static str) -> About {
    Command::named(name, "parkour.admin").only(Needs::Nothing)
}

fn name() -> Args<Id> {
    required("name", kinds::arena(), "The arena")
}

fn reload() -> Command {
    named("/arena|/uxmparkour reload")
        .summary("Reads `arenas.conf` again, and the config's difficulties, themes and `[run]`.")
        .example(&["/arena reload"])
        .runs((), |cx, ()| {
            let world = cx.editor.world();
            let reloaded = ArenaRegistry::of(cx.session).reload(world);
            let arenas = reloaded.map_err(|error| error.help("the old config stays"))?;
            let (count, config) = (arenas.file.arenas().len() as u64, &arenas.config);
            let difficulties = config.difficulties.iter().count();
            let themes = config.themes.iter().count();
            let message = format!(
                "Reloaded {}, {difficulties} difficulties and {themes} themes.",
                counted(count, "arena"),
            );
            let reply = Reply { warnings: arenas.warnings(world), ..Reply::new(message) };
            Ok(reply
                .with("arenas", count)
                .with("difficulties", difficulties)
                .with("themes", themes))
        })
}

fn find<'a>(arenas: &'a ArenaSet, name: &Id) -> Result<&'a Arena> {
    refuse_unreadable(&arenas.file, name)?;
    arenas.file.get(name).ok_or_else(|| {
        CommandError::new(format!("there is no arena `{name}`"))
            .suggest(name.as_str(), arenas.file.arenas().iter().map(|it| it.name.as_str()))
            .help("`/arena list` names them")
    })
}

fn refuse_unreadable(file: &ArenaFile, name: &Id) -> Result<()> {
    let problem = file.problems().iter().find(|it| it.skipped.as_deref() == Some(name.as_str()));
    problem.map_or(Ok(()), |it| Err(CommandError::new(it.to_string()).help("mend it by hand")))
}

/// A reply with the arena's [`playability_warning`], if it has one.
fn reply_with_warning(cx: &Context<'_>, arena: &Arena, message: String) -> Reply {
    Reply {
        warnings: Vec::from_iter(playability_warning(arena, cx.editor.world())),
        ..Reply::new(message)
    }
}
