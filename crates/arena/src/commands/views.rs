//! The commands that show arenas.

use std::sync::Arc;

use chunkwright_builder::commands::go;
use chunkwright_builder::language::args::{flag, optional};
use chunkwright_builder::language::kind::{self, Hint, Kind};
use chunkwright_builder::{Command, Context, Needs, Place, Reply, Request, Row, counted};
use chunkwright_command::{CommandError, Result};
use chunkwright_geom::{Bounds, Seed};
use chunkwright_parkour::{Arena, Course, Id, Piece};
use chunkwright_world::DimensionId;

use super::{find, name, named, reply_with_warning};
use crate::kinds;
use crate::registry::{ArenaRegistry, ArenaSet, dimension_of};
use crate::request::ArenaRequest;

const DEFAULT_JUMPS: usize = 100;
const MAX_JUMPS: usize = 100_000;

pub(super) fn list() -> Command {
    named("/arena|/uxmparkour list")
        .summary("Lists the arenas in their order, each as incomplete, shut or open.")
        .example(&["/arena create sky", "/arena list"])
        .runs((), |cx, ()| {
            let arenas = load(cx)?;
            let all = arenas.file.arenas();
            let rows = all.iter().map(|it| with_pieces(Reply::new(it.to_string()), it).into_row());
            let title = format!("This world has {}.", counted(all.len() as u64, "arena"));
            Ok(Reply {
                warnings: arenas.warnings(cx.editor.world()),
                ..Reply::new(title).listing(rows)
            })
        })
}

pub(super) fn show() -> Command {
    named("/arena|/uxmparkour show")
        .summary("Shows an arena's pieces.")
        .example(&["/arena create sky", "/arena show sky"])
        .runs(name(), |cx, name| {
            let arenas = load(cx)?;
            let arena = find(&arenas, &name)?;
            let rows = Piece::ALL.map(|piece| {
                let (key, value) = (piece.key(), arena.value(piece));
                let line = format!("{key}: {}", value.as_deref().unwrap_or("not set"));
                Row::new(line).with("piece", key).with("value", value)
            });
            let reply =
                with_pieces(reply_with_warning(cx, arena, arena.to_string()), arena).listing(rows);
            Ok(match arena.layout() {
                Ok(_) => reply,
                Err(why) => reply.line(format!("It cannot be opened: {why}.")),
            })
        })
}

pub(super) fn course() -> Command {
    let seed = Kind::word(Hint::Number, |word| {
        let seed = word.text.parse().or_else(|_| word.text.parse().map(i64::cast_unsigned));
        seed.map(Seed::new).map_err(|_| word.error("a seed is a whole number of 64 bits"))
    });
    let seed =
        flag("--seed", "n", seed, "The seed of the run; it must be given").then(|_, seed| {
            seed.ok_or_else(|| CommandError::new("`--seed` is missing").help("add `--seed 1`"))
        });
    let jumps = flag("--jumps", "n", kind::number(0..=MAX_JUMPS), "At most so many, not 100");
    let difficulty = flag("--difficulty", "id", kinds::difficulty(), "This one, not the arena's");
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
            let (arenas, most) = (load(cx)?, jumps.unwrap_or(DEFAULT_JUMPS));
            let (arena, config) = (find(&arenas, &name)?, &arenas.config);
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
            let steps = steps.map(|step| Ok(cx.progress.check().map(|()| step)?));
            let steps = steps.collect::<Result<Vec<_>>>()?;

            let exhausted = steps.len() <= most;
            let jumps = counted(steps.len() as u64 - 1, "jump");
            let end = if exhausted { ", and then it is exhausted" } else { "" };
            let dimension = arena.world.parse::<DimensionId>().ok();
            let rows = steps.iter().enumerate().map(|(number, step)| {
                Row::new(format!("{number}: {} {}", step.position, step.block))
                    .with("number", number)
                    .with("position", step.position)
                    .with("block", step.block)
                    .with("dimension", &dimension)
            });
            let reply = Reply::new(format!("The course of {name} on {id}: {jumps}{end}."))
                .with("arena", name.as_str())
                .with("difficulty", id.as_str())
                .with("jumps", steps.len() - 1)
                .listing(rows);
            let course = Some(steps.iter().map(|step| step.position).collect());
            Ok(Reply { course, exhausted: Some(exhausted), ..reply })
        })
}

pub(super) fn tp() -> Command {
    named("/arena|/uxmparkour tp")
        .summary("Takes you to above an arena's start, flying and looking along its heading.")
        .example(&["/arena create sky", "/arena set sky start 0 -50 0", "/arena tp sky"])
        .runs(name(), |cx, name| {
            let arenas = load(cx)?;
            let arena = find(&arenas, &name)?;
            let dimension = dimension_of(arena, cx.editor.world())?;
            let start = arena
                .start
                .ok_or_else(|| CommandError::new(format!("`{name}` has no start yet")))?;
            let yaw = arena.heading.map_or(cx.session.place().yaw, |it| it.yaw().into());
            // The start block may be air, which only a run shows as a block.
            let request = cx.session.body().map(|_| Request::Fly);
            Ok(Reply {
                request,
                ..go(cx, Place { dimension, position: start.offset(0, 1, 0), yaw, pitch: 0.0 })
            })
        })
}

pub(super) fn editor() -> Command {
    let name = optional("name", kinds::arena(), "The arena; if left out, a list of all");
    let page = flag("-p", "page", kind::number(1..=1_000_000), "That page of the list");
    named("/arena|/uxmparkour edit")
        .only(Needs::Player)
        .summary("Opens the editor, a chest menu.")
        .example(&["/arena edit"])
        .runs((name, page), |cx, (name, page)| {
            let request = match name {
                Some(name) => ArenaRequest::Edit(find(&*load(cx)?, &name)?.name.clone()),
                None => ArenaRequest::EditList(page.unwrap_or(1)),
            };
            Ok(request.into())
        })
}

fn load(cx: &mut Context<'_>) -> Result<Arc<ArenaSet>> {
    ArenaRegistry::of(cx.session).load(cx.editor.world())
}

/// Adds an arena's name, state and pieces.
pub(super) fn with_pieces(reply: Reply, arena: &Arena) -> Reply {
    let [one, two] = arena.corners;
    Reply { bounds: one.zip(two).map(|(one, two)| Bounds::new(one, two)), ..reply }
        .with("arena", arena.name.as_str())
        .with("state", arena.state().to_string())
        .with("problem", arena.layout().err().map(|why| why.to_string()))
        .with("dimension", arena.world.parse::<DimensionId>().ok())
        .with("start", arena.start)
        .with("heading", arena.heading.map(|heading| heading.to_string()))
        .with("corners", arena.corners)
        .with("difficulty", arena.difficulty.as_ref().map(Id::as_str))
        .with("theme", arena.theme.as_ref().map(Id::as_str))
        .with("enabled", arena.enabled)
}
