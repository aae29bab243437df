//! Setting up parkour arenas.

mod changes;
mod views;

use chunkwright_parkour::{Arena, ArenaFile, Id};
use chunkwright_records::{DatabaseConfig, Player};
use chunkwright_world::Access;
use serde::Deserialize;

use super::shared::{player, serve};
use crate::access::Needs;
use crate::context::Context;
use crate::error::{CommandError, Result};
use crate::language::args::{Args, required};
use crate::language::kind::{Domain, Hint, Kind};
use crate::language::{About, Command, Group};
use crate::settings::read_config;
use crate::venue::{Setup, flaw};
use crate::{Mode, Reply, Service, counted};

pub(super) fn group() -> Group {
    let mut commands = vec![changes::create(), changes::set()];
    commands.extend(changes::switches());
    commands.extend([views::list(), views::show(), views::course(), views::tp(), views::editor()]);
    commands.extend([changes::delete(), reload(), reset()]);
    Group { title: "Parkour arenas", commands }
}

fn named(name: &'static str) -> About {
    Command::named(name, "parkour.admin").only(Needs::Nothing)
}

pub(super) fn id(domain: Domain) -> Kind<Id> {
    Kind::word(Hint::Custom(domain), |word| Ok(word.text.parse()?))
}

fn name() -> Args<Id> {
    required("name", id(Domain::Arena), "The arena")
}

fn reload() -> Command {
    named("/arena|/uxmparkour reload")
        .summary("Reads `arenas.conf` again, and the config's difficulties, themes and `[run]`.")
        .example(&["/arena reload"])
        .runs((), |cx, ()| {
            let world = cx.editor.world();
            let reloaded = cx.session.venue.reload(world);
            let setup = reloaded.map_err(|error| error.help("the old config stays"))?;
            let message = format!(
                "Reloaded {}, {} difficulties and {} themes.",
                counted(setup.file.arenas().len() as u64, "arena"),
                setup.config.difficulties.iter().count(),
                setup.config.themes.iter().count(),
            );
            Ok(Reply { warnings: setup.warnings(world), ..Reply::new(message) })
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
            if cx.session.standing.mode != Mode::Shell {
                return serve(cx, Service::ResetScores(player));
            }
            let world = cx.editor.world();
            if world.access() == Access::Read {
                return Ok(Reply::new(format!("A dry run leaves the scores of {player} alone.")));
            }
            let Tables { database } = read_config(world)?;
            let found =
                chunkwright_records::reset(&world.folder().own_folder(), &database, &player)?;
            cleared(&player, found).map(Reply::new)
        })
}

/// The answer to `/arena reset`, given whom the records have found under that name.
pub fn cleared(name: &str, found: Option<Player>) -> Result<String> {
    let found = found.ok_or_else(|| CommandError::new(format!("{name} has no parkour records")))?;
    Ok(format!("Cleared the scores of {}.", found.name))
}

fn find<'a>(setup: &'a Setup, name: &Id) -> Result<&'a Arena> {
    refuse_unreadable(&setup.file, name)?;
    setup.file.get(name).ok_or_else(|| {
        CommandError::new(format!("there is no arena `{name}`"))
            .suggest(name.as_str(), setup.file.arenas().iter().map(|it| it.name.as_str()))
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
