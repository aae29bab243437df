//! Making, turning and listing clips.

mod library;
mod pasting;
mod repeating;

pub use library::{LibraryEntry, LibraryKind};
pub(super) use pasting::without_void;

use std::sync::Arc;

use chunkwright_clip::Clip;
use chunkwright_edit::{Changer, Copied, Including, Mask, Selection};
use chunkwright_geom::{Axis, Transform};

use super::shared::{clip_name, selection};
use crate::clipboard::Pose;
use crate::context::Context;
use crate::error::{CommandError, Result};
use crate::language::args::{Args, Signature, defaulted, flag, required, switch};
use crate::language::{Command, Group, kind};
use crate::reply::{counted, describe, entities};
use crate::{Name, Reply, Row};

pub(super) fn group() -> Group {
    let commands = vec![
        copy(),
        cut(),
        deferred_move(),
        pasting::paste(),
        rotate(),
        flip(),
        clips(),
        save(),
        load(),
        clear(),
        repeating::direct_move(),
        repeating::stack(),
        repeating::revolve(),
    ];
    Group { title: "Clipboard", commands }
}

/// Which parts of a selection or a clip a command copies or pastes.
struct ClipContents {
    including: Including,
    mask: Option<Mask>,
}

fn wanted() -> Args<ClipContents> {
    let entities = switch("-e", "Take entities too");
    let biomes = switch("-b", "Take biomes too");
    let mask = flag("-m", "mask", kind::mask(), "Take only the blocks that match");
    (entities, biomes, mask).into_args().then(|_, (entities, biomes, mask)| {
        Ok(ClipContents { including: Including { entities, biomes }, mask })
    })
}

impl ClipContents {
    fn mask(&self) -> &Mask {
        self.mask.as_ref().unwrap_or(&Mask::Any)
    }
}

fn leave() -> Args<Changer> {
    defaulted("leave", kind::changer(), "air", "What to leave behind")
}

fn skip_air() -> Args<bool> {
    switch("-a", "Skip air")
}

fn copy() -> Command {
    Command::named("//copy", "clipboard.copy")
        .writes_files()
        .in_sandbox()
        .summary("Copies the selection, with the block that you stand in as its origin.")
        .example(&["//copy -e --clip tower"])
        .runs((wanted(), clip_name(), selection()), |cx, (wanted, name, selection)| {
            copy_to(cx, &name, &selection, &wanted, &Pose::default())
        })
}

fn deferred_move() -> Command {
    Command::named("//move", "clipboard.move")
        .writes_files()
        .summary("Copies the selection, which the first paste then removes. That is one edit.")
        .example(&["//move", "//at ~,~10,~ //paste"])
        .runs((wanted(), clip_name(), selection()), |cx, (wanted, name, selection)| {
            let moving_from = Some(cx.session.place.dimension.to_string());
            let reply =
                copy_to(cx, &name, &selection, &wanted, &Pose { moving_from, ..Pose::default() })?;
            Ok(Reply { message: reply.message + " The next paste moves them.", ..reply })
        })
}

fn copy_to(
    cx: &mut Context<'_>,
    name: &Name,
    selection: &Selection,
    wanted: &ClipContents,
    pose: &Pose,
) -> Result<Reply> {
    let (seed, origin) = (cx.session.draw_seed(), cx.session.placement()?);
    let copied =
        cx.editor.copy(&cx.job(seed), selection, wanted.mask(), origin, wanted.including)?;
    if copied.clip.extent().is_none() {
        return Err(nothing_to_copy(&copied));
    }
    cx.keep_clip(name, &copied.clip, pose)?;
    let message = format!("Copied {}.{}", contents(&copied.clip), describe(copied.skipped));
    let reply = about_clip(Reply::new(message), name, &copied.clip);
    let reply = Reply { warnings: copied.warnings, skipped: Some(copied.skipped), ..reply };
    Ok(with_entities_left_out(copied.entities_left_out, reply))
}

fn cut() -> Command {
    Command::named("//cut", "clipboard.cut")
        .summary("Copies the selection, and removes it.")
        .edits()
        .example(&["//cut"])
        .runs(
            (leave(), wanted(), clip_name(), selection()),
            |cx, (leave, wanted, name, selection)| {
                let (origin, mut cut) = (cx.session.placement()?, None);
                let outcome = cx.edit_with_files(|cx, edit| {
                    let copied = edit.copy(&selection, wanted.mask(), origin, wanted.including)?;
                    if copied.clip.extent().is_none() {
                        return Err(nothing_to_copy(&copied));
                    }
                    edit.attach(cx.clip_files(&[(&name, &copied.clip)], &Pose::default())?);
                    Ok(edit.remove_source(&cut.insert(copied).clip, &leave, true)?)
                })?;
                let reply = Reply::from(outcome);
                let Some(Copied { clip, entities_left_out, .. }) = cut else { return Ok(reply) };
                let reply =
                    about_clip(reply.after(format!("Cut {}.", blocks(&clip))), &name, &clip);
                Ok(with_entities_left_out(entities_left_out, reply))
            },
        )
}

fn rotate() -> Command {
    let degrees = || kind::number(-1e6..=1e6);
    let y = required("y", degrees(), "Degrees about the y axis; 90 takes north to east");
    let x = defaulted("x", degrees(), "0", "Degrees about the x axis, which come before those");
    let z = defaulted("z", degrees(), "0", "Degrees about the z axis, which come first");
    Command::named("//rotate", "clipboard.rotate")
        .writes_files()
        .summary("Rotates the clip about its origin, on top of any earlier turns.")
        .example(&["//copy", "//rotate 90"])
        .runs((y, x, z, clip_name()), |cx, (y, x, z, name)| {
            let mut rotation = Transform::IDENTITY;
            for (axis, degrees) in [(Axis::Z, z), (Axis::X, x), (Axis::Y, y)] {
                let next =
                    Transform::rotate(axis, degrees).map_err(|it| CommandError::caused_by(&it))?;
                rotation = rotation.then(next);
            }
            turn(cx, &name, rotation, "Rotated the clip.")
        })
}

fn flip() -> Command {
    let direction = defaulted("direction", kind::direction(), "me", "The way to mirror it");
    Command::named("//flip|//mirror", "clipboard.flip")
        .writes_files()
        .summary("Mirrors the clip about its origin, on top of any earlier turns.")
        .example(&["//copy", "//flip east"])
        .runs((direction, clip_name()), |cx, (direction, name)| {
            turn(cx, &name, Transform::flip(direction.axis()), "Flipped the clip.")
        })
}

fn turn(cx: &mut Context<'_>, name: &Name, next: Transform, message: &str) -> Result<Reply> {
    let (_, pose) = cx.clip(name)?;
    cx.keep_pose(name, &Pose { transform: pose.transform.then(next), ..pose })?;
    Ok(Reply::new(message).with("clip", name))
}

fn clips() -> Command {
    Command::named("//clips", "clipboard.list")
        .summary("Lists your clips.")
        .example(&["//copy --clip tower", "//clips"])
        .runs((), |cx, ()| {
            let row = |name: Name| match cx.clip(&name) {
                Ok((clip, pose)) => {
                    let is_turned = pose.transform != Transform::IDENTITY;
                    let is_moving = pose.moving_from.is_some();
                    let turned = if is_turned { ", turned" } else { "" };
                    let moving = if is_moving { ", to be moved" } else { "" };
                    let line = Reply::new(format!("{name}: {}{turned}{moving}", contents(&clip)));
                    let row = about_clip(line, &name, &clip).into_row();
                    row.with("turned", is_turned).with("moving", is_moving)
                }
                Err(error) => Row::new(format!("{name}: {error}"))
                    .with("clip", name)
                    .with("problem", error.to_string()),
            };
            Ok(Reply::listing_or(cx.clip_names()?.into_iter().map(row), "You have no clips."))
        })
}

fn save() -> Command {
    let name = required("name", kind::name(), "The name to keep it under");
    let force = switch("-f", "Replace a clip of that name");
    Command::named("//clip save", "clipboard.copy")
        .writes_files()
        .summary("Keeps the current clip under a name, as it is turned.")
        .example(&["//copy", "//clip save tower"])
        .runs((name, force), |cx, (name, force)| {
            if !force && cx.clip_file(&name).is_ok() {
                let error = CommandError::new(format!("you have a clip `{name}` already"));
                return Err(error.help("`-f` replaces it"));
            }
            let clip = duplicate(cx, &Name::current_clip(), &name)?;
            let kept = cx.unless_dry_run("Kept", "Would keep");
            Ok(about_clip(
                Reply::new(format!("{kept} {} as {name}.", contents(&clip))),
                &name,
                &clip,
            ))
        })
}

fn load() -> Command {
    Command::named("//clip load", "clipboard.copy")
        .writes_files()
        .summary("Makes a copy of a named clip the current one, as it is turned.")
        .example(&["//copy --clip tower", "//clip load tower"])
        .runs(required("name", kind::name(), "One of your clips"), |cx, name| {
            let clip = duplicate(cx, &name, &Name::current_clip())?;
            Ok(about_clip(Reply::new(format!("Loaded {name}: {}.", contents(&clip))), &name, &clip))
        })
}

/// Stores a clip under a second name. A pending move stays with the original, so that only one of
/// them can remove the source.
fn duplicate(cx: &mut Context<'_>, from: &Name, to: &Name) -> Result<Arc<Clip>> {
    let (clip, pose) = cx.clip(from)?;
    if from != to {
        cx.keep_clip(to, &clip, &Pose { moving_from: None, ..pose })?;
    }
    Ok(clip)
}

fn clear() -> Command {
    Command::named("/clearclipboard", "clipboard.clear")
        .writes_files()
        .summary("Forgets the clip.")
        .example(&["//copy", "/clearclipboard"])
        .runs(clip_name(), |cx, name| {
            let existed = cx.forget_clip(&name)?;
            let message = match existed {
                true => cx.unless_dry_run("Forgot the clip.", "Would forget the clip."),
                false => "There was no clip.",
            };
            Ok(Reply::new(message).with("clip", name).with("existed", existed))
        })
}

/// Adds a clip's name, and the values that [`contents`] tells.
pub(super) fn about_clip(reply: Reply, name: &Name, clip: &Clip) -> Reply {
    reply
        .with("clip", name)
        .with("blocks", clip.blocks())
        .with("size", size(clip))
        .with("clip_entities", clip.entities())
}

fn size(clip: &Clip) -> [u32; 3] {
    clip.bounds().map_or([0; 3], |bounds| bounds.size())
}

/// `8 blocks (2 by 2 by 2) and 1 entity`
pub(super) fn contents(clip: &Clip) -> String {
    match clip.entities() {
        0 => blocks(clip),
        count => format!("{} and {}", blocks(clip), entities(count)),
    }
}

/// `8 blocks (2 by 2 by 2)`
fn blocks(clip: &Clip) -> String {
    let [x, y, z] = size(clip);
    format!("{} ({x} by {y} by {z})", counted(clip.blocks(), "block"))
}

fn with_entities_left_out(count: u64, mut reply: Reply) -> Reply {
    if count > 0 {
        reply.message += &format!(" Left out {}, which `-e` takes.", entities(count));
        reply = reply.with("entities_left_out", count);
    }
    reply
}

fn moved(mut reply: Reply) -> Reply {
    if reply.skipped.is_some_and(|skipped| skipped.reasons().next().is_some()) {
        reply.warnings.push(
            "some blocks may have been removed and not placed; `//undo` brings them back".into(),
        );
    }
    reply
}

fn nothing_to_copy(copied: &Copied) -> CommandError {
    CommandError::new(format!(
        "there is nothing to copy, so the clip stays as it was.{}",
        describe(copied.skipped)
    ))
}
