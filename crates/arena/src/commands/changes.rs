//! The commands that change `arenas.conf`.

use chunkwright_builder::language::args::{optional, required};
use chunkwright_builder::language::kind::{self, Hint, Kind};
use chunkwright_builder::{Command, Context, Reply};
use chunkwright_command::{CommandError, Result};
use chunkwright_parkour::{Arena, BadId, Id, Piece, State};

use super::views::with_pieces;
use super::{find, name, named, refuse_unreadable, reply_with_warning, room};
use crate::registry::{ArenaRegistry, ArenaSet};
use crate::setting::{Setting, read_world, setting};

pub(super) fn create() -> Command {
    let name = Kind::word(Hint::Word, |word| {
        let id = word.text.parse::<Id>().ok().filter(|id| id.as_str() == word.text);
        Ok(id.ok_or_else(|| BadId(word.text.into()))?)
    });
    let name = required("name", name, "1 to 32 of `a-z 0-9 _ -`");
    let world = Kind::word(Hint::OneOf(kind::DIMENSIONS), read_world);
    let world = optional("world", world, "Its dimension; if left out, the one that you are in");
    named("/arena|/uxmparkour create")
        .never_atomic()
        .summary("Makes an arena, which is incomplete and shut.")
        .example(&["/arena create sky"])
        .runs((name, world), |cx, (name, world)| {
            let here = cx.session.place().dimension.as_str();
            let arena = Arena::new(name.clone(), world.as_deref().unwrap_or(here));
            ArenaRegistry::of(cx.session).change(
                cx.editor.world(),
                |ArenaSet { config, file, .. }| {
                    if file.get(&name).is_some() {
                        return Err(CommandError::new(format!(
                            "there is an arena `{name}` already"
                        )));
                    }
                    refuse_unreadable(file, &name)?;
                    Ok((file.with(&arena, config)?, ()))
                },
            )?;
            let advice = "Set its box, start and heading with `/arena set`.";
            let created = cx.unless_dry_run("Created", "Would create");
            let message = format!("{created} the arena {name} in {}. {advice}", arena.world);
            Ok(with_pieces(reply_with_warning(cx, &arena, message), &arena))
        })
}

pub(super) fn set() -> Command {
    let setting = required(
        "piece value",
        setting(),
        "`start`, `corner-one` or `corner-two` with a position or `here`, the block under your \
         feet; `box` alone, for the selection's; `heading` with a compass point or `here`; or \
         `world`, `difficulty`, `theme` or `enabled` with a word",
    );
    named("/arena|/uxmparkour set")
        .never_atomic()
        .summary("Sets a piece of an arena. An open one that this makes unplayable shuts.")
        .example(&["/arena create sky", "/arena set sky box", "/arena set sky start here"])
        .runs((name(), setting), |cx, (name, setting)| apply(cx, &name, setting))
}

pub(super) fn switches() -> [Command; 2] {
    [
        named("/arena|/uxmparkour enable")
            .never_atomic()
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
            .never_atomic()
            .summary("Shuts an arena. Runs in progress go on.")
            .example(&["/arena create sky", "/arena disable sky"])
            .runs(name(), |cx, name| apply(cx, &name, Setting::Enabled(false))),
    ]
}

fn apply(cx: &mut Context<'_>, name: &Id, setting: Setting) -> Result<Reply> {
    let is_opening = matches!(setting, Setting::Enabled(true));
    let (arena, message, warning) =
        ArenaRegistry::of(cx.session).change(cx.editor.world(), |arenas| {
            let old = find(arenas, name)?;
            let mut new = old.clone();
            let pieces = put(cx, arenas, &mut new, setting)?;
            let value = |&it: &Piece| Some(format!("{} to {}", it.key(), new.value(it)?));
            let (is, set) =
                (cx.unless_dry_run("is", "would be"), cx.unless_dry_run("set", "would set"));
            let mut message = match pieces[..] {
                [Piece::Enabled] => format!("The arena {name} {is} {}.", new.state()),
                _ => format!(
                    "{name}: {set} {}.",
                    Vec::from_iter(pieces.iter().flat_map(value)).join(" and ")
                ),
            };
            if old.world != new.world {
                message += &format!(" Every position {is} dropped.");
            }
            match (old.state(), new.layout()) {
                (State::Open, Err(why)) => message += &format!(" The arena {is} now shut: {why}."),
                (State::Incomplete, Ok(_)) => {
                    message += &format!(" It is complete; `/arena enable {name}` opens it.");
                }
                _ => {}
            }
            let warning =
                is_opening.then(|| room::warning(&new, arenas, cx.editor.world())).transpose()?;
            Ok((arenas.file.with(&new, &arenas.config)?, (new, message, warning.flatten())))
        })?;
    let mut reply = reply_with_warning(cx, &arena, message);
    reply.warnings.extend(warning);
    Ok(with_pieces(reply, &arena))
}

/// Changes an arena, and gives the pieces that were set.
fn put(
    cx: &Context<'_>,
    arenas: &ArenaSet,
    arena: &mut Arena,
    setting: Setting,
) -> Result<Vec<Piece>> {
    let (name, here) = (arena.name.clone(), &cx.session.place().dimension);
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
            arena.difficulty = Some(arenas.config.difficulties.get(&id)?.0.clone());
            Piece::Difficulty
        }
        Setting::Theme(id) => {
            arena.theme = Some(arenas.config.themes.get(&id)?.0.clone());
            Piece::Theme
        }
    };
    Ok(vec![piece])
}

pub(super) fn delete() -> Command {
    named("/arena|/uxmparkour delete")
        .never_atomic()
        .summary("Deletes an arena. Runs in progress go on.")
        .example(&["/arena create sky", "/arena delete sky"])
        .runs(name(), |cx, name| {
            ArenaRegistry::of(cx.session).change(cx.editor.world(), |arenas| {
                find(arenas, &name)?;
                let deleted = cx.unless_dry_run("Deleted", "Would delete");
                let reply =
                    Reply::new(format!("{deleted} the arena {name}.")).with("arena", name.as_str());
                Ok((arenas.file.without(&name, &arenas.config)?, reply))
            })
        })
}
