//! Setting up parkour arenas.

mod changes;
mod views;

use chunkwright_builder::commands::player;
use chunkwright_builder::language::args::{Args, required};
use chunkwright_builder::{
    About, Command, Context, Group, Mode, Needs, Reply, counted, read_config,
};
use chunkwright_command::{CommandError, Result};
use chunkwright_parkour::{Arena, ArenaFile, Id};
use chunkwright_records::{DatabaseConfig, Player};
use chunkwright_world::Access;
use serde::Deserialize;

use crate::kinds;
use crate::registry::{ArenaRegistry, ArenaSet, flaw};
use crate::request::ArenaRequest;

/// The `/arena` commands.
pub fn group() -> Group {
    let mut commands = vec![changes::create(), changes::set()];
    commands.extend(changes::switches());
    commands.extend([views::list(), views::show(), views::course(), views::tp(), views::editor()]);
    commands.extend([changes::delete(), reload(), reset()]);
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
            let message = format!(
                "Reloaded {}, {} difficulties and {} themes.",
                counted(arenas.file.arenas().len() as u64, "arena"),
                arenas.config.difficulties.iter().count(),
                arenas.config.themes.iter().count(),
            );
            Ok(Reply { warnings: arenas.warnings(world), ..Reply::new(message) })
        })
}

fn reset() -> Command {
    #[derive(Default, Deserialize)]
    #[serde(default)]
    struct Tables {
        database: DatabaseConfig,
    }
    named("/arena|/uxmparkour reset")
        .summary("Clears a player's parkour scores, on every server that shares the database.")
        .runs(player(), |cx, player| {
            if cx.session.privileges().mode != Mode::Shell {
                return Ok(ArenaRequest::ResetScores(player).into());
            }
            let world = cx.editor.world();
            if world.access() == Access::Read {
                return Ok(Reply::new(format!("A dry run leaves the scores of {player} alone.")));
            }
            let Tables { database } = read_config(world)?;
            let found =
                chunkwright_records::reset(&world.folder().own_folder(), &database, &player)?;
            reset_message(&player, found).map(Reply::new)
        })
}

/// The answer to `/arena reset`, given whom the records have found under that name.
pub fn reset_message(name: &str, found: Option<Player>) -> Result<String> {
    let found = found.ok_or_else(|| CommandError::new(format!("{name} has no parkour records")))?;
    Ok(format!("Cleared the scores of {}.", found.name))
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

/// A reply that warns of the arena's [`flaw`].
fn about(cx: &Context<'_>, arena: &Arena, message: String) -> Reply {
    Reply { warnings: Vec::from_iter(flaw(arena, cx.editor.world())), ..Reply::new(message) }
}
