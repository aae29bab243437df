//! Setting up parkour arenas.

use std::sync::Arc;

use chunkwright_geom::Seed;
use chunkwright_parkour::{Arena, ArenaFile, BadId, Course, Id, Piece, State};
use chunkwright_records::DatabaseConfig;
use chunkwright_world::Access;
use serde::Deserialize;

use super::session::go;
use super::shared::{player, serve};
use crate::access::Needs;
use crate::context::Context;
use crate::error::{CommandError, Result};
use crate::language::arena_setting::{Setting, read_world, setting};
use crate::language::args::{Args, flag, optional, required};
use crate::language::kind::{self, Hint, Kind};
use crate::language::{About, Command, Group};
use crate::settings::read_config;
use crate::venue::{Setup, dimension_of};
use crate::{Place, Reply, Service, counted};

const DEFAULT_JUMPS: usize = 100;
const MAX_JUMPS: usize = 100_000;

pub(super) fn group() -> Group {
    let mut commands = vec![create(), set()];
    commands.extend(switches());
    commands.extend([list(), show(), course(), tp(), editor(), delete(), reload(), reset()]);
    Group { title: "Parkour arenas", commands }
}

fn named(name: &'static str) -> About {
    Command::named(name, "parkour.admin").only(Needs::Nothing)
}

pub(super) fn id(hint: Hint) -> Kind<Id> {
    Kind::word(hint, |word| Ok(word.text.parse()?))
}

fn name() -> Args<Id> {
    required("name", id(Hint::Arena), "The arena")
}

fn create() -> Command {
    let name = Kind::word(Hint::Word, |word| {
        let id = word.text.parse::<Id>().ok().filter(|id| id.as_str() == word.text);
        Ok(id.ok_or_else(|| BadId(word.text.into()))?)
    });
    let name = required("name", name, "1 to 32 of `a-z 0-9 _ -`");
    let world = Kind::word(Hint::WORLD, read_world);
    let world = optional("world", world, "Its dimension; if left out, the one that you are in");
    named("/arena|/uxmparkour create")
        .summary("Makes an arena, which is incomplete and shut.")
        .example(&["/arena create sky"])
        .runs((name, world), |cx, (name, world)| {
            let here = cx.session.place.dimension.as_str();
            let arena = Arena::new(name.clone(), world.as_deref().unwrap_or(here));
            cx.session.venue.change(cx.editor.world(), |Setup { config, file }| {
                if file.get(&name).is_some() {
                    return Err(CommandError::new(format!("there is an arena `{name}` already")));
                }
                refuse_unreadable(file, &name)?;
                Ok((file.with(&arena, config)?, ()))
            })?;
            let advice = "Set its box, start and heading with `/arena set`.";
            Ok(about(cx, &arena, format!("Created the arena {name} in {}. {advice}", arena.world)))
        })
}

fn set() -> Command {
    let setting = required(
        "piece value",
        setting(),
        "`start`, `corner-one` or `corner-two` with a position or `here`, the block under your \
         feet; `box` alone, for the selection's; `heading` with a compass point or `here`; or \
         `world`, `difficulty`, `theme` or `enabled` with a word",
    );
    named("/arena|/uxmparkour set")
        .summary("Sets a piece of an arena. An open one that this makes unplayable shuts.")
        .example(&["/arena create sky", "/arena set sky box", "/arena set sky start here"])
        .runs((name(), setting), |cx, (name, setting)| apply(cx, &name, setting))
}

fn switches() -> [Command; 2] {
    [
        named("/arena|/uxmparkour enable")
            .summary("Opens an arena to players. It must be complete, with its start in its box.")
            .example(&[
                "/arena create sky",
                "/arena set sky box",
                "/arena set sky start here",
                "/arena set sky heading south",
                "/arena enable sky",
            ])
            .runs(name(), |cx, name| apply(cx, &name, Setting::Enabled(true))),
        named("/arena|/uxmparkour disable")
            .summary("Shuts an arena. Runs in progress go on.")
            .example(&["/arena create sky", "/arena disable sky"])
            .runs(name(), |cx, name| apply(cx, &name, Setting::Enabled(false))),
    ]
}

fn apply(cx: &Context<'_>, name: &Id, setting: Setting) -> Result<Reply> {
    let (arena, message) = cx.session.venue.change(cx.editor.world(), |setup| {
        let old = find(setup, name)?;
        let mut new = old.clone();
        let pieces = put(cx, setup, &mut new, setting)?;
        let value = |&it: &Piece| Some(format!("{} to {}", it.key(), new.value(it)?));
        let mut message = match pieces[..] {
            [Piece::Enabled] => format!("The arena {name} is {}.", new.state()),
            _ => format!(
                "{name}: set {}.",
                Vec::from_iter(pieces.iter().flat_map(value)).join(" and ")
            ),
        };
        if old.world != new.world {
            message += " Every position is dropped.";
        }
        match (old.state(), new.layout()) {
            (State::Open, Err(why)) => message += &format!(" The arena is now shut: {why}."),
            (State::Incomplete, Ok(_)) => {
                message += &format!(" It is complete; `/arena enable {name}` opens it.");
            }
            _ => {}
        }
        Ok((setup.file.with(&new, &setup.config)?, (new, message)))
    })?;
    Ok(about(cx, &arena, message))
}

/// Changes an arena, and gives the pieces that were set.
fn put(cx: &Context<'_>, setup: &Setup, arena: &mut Arena, setting: Setting) -> Result<Vec<Piece>> {
    let (name, here) = (arena.name.clone(), &cx.session.place.dimension);
    if matches!(setting, Setting::Box(_) | Setting::Position(.., true))
        && arena.world.parse().ok().as_ref() != Some(here)
    {
        let message = format!("you are in {here}, but `{name}` is in {}", arena.world);
        return Err(CommandError::new(message)
            .help(format!("go there, or move the arena with `/arena set {name} world {here}`")));
    }
    let piece = match setting {
        Setting::Enabled(true) => {
            let refusal = |why| CommandError::new(format!("`{name}` cannot be opened: {why}"));
            arena.enable().map_err(refusal)?;
            Piece::Enabled
        }
        Setting::Enabled(false) => {
            arena.enabled = false;
            Piece::Enabled
        }
        Setting::Box(bounds) => {
            arena.edit(|it| it.corners = [Some(bounds.min), Some(bounds.max)]);
            return Ok(vec![Piece::CornerOne, Piece::CornerTwo]);
        }
        Setting::Position(piece, position, _) => {
            arena.edit(|it| it.place(piece, position));
            piece
        }
        Setting::World(world) => {
            arena.edit(|it| it.move_to(&world));
            Piece::World
        }
        Setting::Heading(heading) => {
            arena.edit(|it| it.heading = Some(heading));
            Piece::Heading
        }
        Setting::Difficulty(id) => {
            arena.difficulty = Some(setup.config.difficulties.get(&id)?.0.clone());
            Piece::Difficulty
        }
        Setting::Theme(id) => {
            arena.theme = Some(setup.config.themes.get(&id)?.0.clone());
            Piece::Theme
        }
    };
    Ok(vec![piece])
}

fn list() -> Command {
    named("/arena|/uxmparkour list")
        .summary("Lists the arenas in their order, each as incomplete, shut or open.")
        .example(&["/arena list"])
        .runs((), |cx, ()| {
            let setup = load(cx)?;
            let arenas = setup.file.arenas();
            let rows = String::from_iter(arenas.iter().map(|it| format!("\n{it}")));
            let title = format!("This world has {}.", counted(arenas.len() as u64, "arena"));
            Ok(Reply { warnings: setup.warnings(cx.editor.world()), ..Reply::new(title + &rows) })
        })
}

fn show() -> Command {
    named("/arena|/uxmparkour show")
        .summary("Shows an arena's pieces.")
        .example(&["/arena create sky", "/arena show sky"])
        .runs(name(), |cx, name| {
            let setup = load(cx)?;
            let arena = find(&setup, &name)?;
            let row = |piece: Piece| {
                format!("\n{}: {}", piece.key(), arena.value(piece).as_deref().unwrap_or("not set"))
            };
            let rows = String::from_iter(Piece::ALL.map(row));
            let why = arena.layout().err().map(|why| format!("\nIt cannot be opened: {why}."));
            Ok(about(cx, arena, format!("{arena}{rows}{}", why.unwrap_or_default())))
        })
}

fn course() -> Command {
    let seed = Kind::word(Hint::Number, |word| {
        let seed = word.text.parse().or_else(|_| word.text.parse().map(i64::cast_unsigned));
        seed.map(Seed::new).map_err(|_| word.error("a seed is a whole number of 64 bits"))
    });
    let seed =
        flag("--seed", "n", seed, "The seed of the run; it must be given").then(|_, seed| {
            seed.ok_or_else(|| CommandError::new("`--seed` is missing").help("add `--seed 1`"))
        });
    let jumps = flag("--jumps", "n", kind::number(0..=MAX_JUMPS), "At most so many, not 100");
    let difficulty = flag("--difficulty", "id", id(Hint::Difficulty), "This one, not the arena's");
    named("/arena|/uxmparkour course")
        .summary("Prints the course of a player who never falls. The arena need not be open.")
        .example(&[
            "/arena create sky",
            "/arena set sky box",
            "/arena set sky start here",
            "/arena set sky heading south",
            "/arena course sky --seed 7 --jumps 10",
        ])
        .runs((name(), seed, jumps, difficulty), |cx, (name, seed, jumps, difficulty)| {
            let (setup, most) = (load(cx)?, jumps.unwrap_or(DEFAULT_JUMPS));
            let (arena, config) = (find(&setup, &name)?, &setup.config);
            let layout = arena
                .layout()
                .map_err(|why| CommandError::new(format!("`{name}` has no course: {why}")))?;
            let (id, difficulty) = match difficulty {
                Some(id) => config.difficulties.get(id.as_str())?,
                None => config.difficulties.choose(&[arena.difficulty.as_ref().map(Id::as_str)]),
            };
            let (_, theme) = config.themes.choose(&[arena.theme.as_ref().map(Id::as_str)]);
            let (ahead, behind) = (config.run.blocks_ahead, config.run.blocks_behind);
            let steps = Course::new(layout, difficulty, theme, seed, ahead, behind).take(most + 1);
            let steps = Vec::from_iter(steps);

            let exhausted = steps.len() <= most;
            let jumps = counted(steps.len() as u64 - 1, "jump");
            let end = if exhausted { ", and then it is exhausted" } else { "" };
            let mut message = format!("The course of {name} on {id}: {jumps}{end}.");
            for (number, step) in steps.iter().enumerate() {
                message += &format!("\n{number}: {} {}", step.position, step.block);
            }
            let course = Some(steps.iter().map(|step| step.position).collect());
            Ok(Reply { course, exhausted: Some(exhausted), ..Reply::new(message) })
        })
}

fn tp() -> Command {
    named("/arena|/uxmparkour tp")
        .summary("Takes you to above an arena's start, looking along its heading.")
        .example(&["/arena create sky", "/arena set sky start 0 -50 0", "/arena tp sky"])
        .runs(name(), |cx, name| {
            let setup = load(cx)?;
            let arena = find(&setup, &name)?;
            let dimension = dimension_of(arena, cx.editor.world())?;
            let start = arena
                .start
                .ok_or_else(|| CommandError::new(format!("`{name}` has no start yet")))?;
            let yaw = arena.heading.map_or(cx.session.place.yaw, |it| it.yaw().into());
            Ok(go(cx, Place { dimension, position: start.offset(0, 1, 0), yaw, pitch: 0.0 }))
        })
}

fn editor() -> Command {
    let name = optional("name", id(Hint::Arena), "The arena; if left out, a list of all");
    let page = flag("-p", "page", kind::number(1..=1_000_000), "That page of the list");
    named("/arena|/uxmparkour edit")
        .only(Needs::Player)
        .summary("Opens the editor, a chest menu.")
        .example(&["/arena edit"])
        .runs((name, page), |cx, (name, page)| {
            let service = match name {
                Some(name) => Service::EditArena(find(&*load(cx)?, &name)?.name.clone()),
                None => Service::EditArenas(page.unwrap_or(1)),
            };
            serve(cx, service)
        })
}

fn delete() -> Command {
    named("/arena|/uxmparkour delete")
        .summary("Deletes an arena. Runs in progress go on.")
        .example(&["/arena create sky", "/arena delete sky"])
        .runs(name(), |cx, name| {
            cx.session.venue.change(cx.editor.world(), |setup| {
                find(setup, &name)?;
                let reply = Reply::new(format!("Deleted the arena {name}."));
                Ok((setup.file.without(&name, &setup.config)?, reply))
            })
        })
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
            let world = cx.editor.world();
            if world.access() == Access::Read {
                return Ok(Reply::new(format!("A dry run leaves the scores of {player} alone.")));
            }
            let Tables { database } = read_config(world)?;
            match chunkwright_records::reset(&world.folder().own_folder(), &database, &player)? {
                Some(player) => Ok(Reply::new(format!("Cleared the scores of {}.", player.name))),
                None => Err(CommandError::new(format!("{player} has no parkour records"))),
            }
        })
}

fn load(cx: &Context<'_>) -> Result<Arc<Setup>> {
    cx.session.venue.load(cx.editor.world())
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

/// A reply that warns if the arena's world is missing.
fn about(cx: &Context<'_>, arena: &Arena, message: String) -> Reply {
    let warnings = dimension_of(arena, cx.editor.world()).err().map(|error| error.to_string());
    Reply { warnings: Vec::from_iter(warnings), ..Reply::new(message) }
}
