//! Copying, turning and pasting.

use std::sync::Arc;

use chunkwright_blocks::{BlockState, DataVersion};
use chunkwright_clip::{Clip, Placement};
use chunkwright_edit::{Changer, Copied, Including, Mask, Paste, Row, Selection};
use chunkwright_geom::{Axis, BlockPos, Seed, Shape, Transform};

use super::settling::{Settling, settling};
use super::shared::{Chosen, chosen, clip_name, selection, selection_name};
use crate::clipboard::Pose;
use crate::context::Context;
use crate::error::{CommandError, Result};
use crate::language::args::{Args, Signature, defaulted, flag, required, switch};
use crate::language::{Command, Group, kind};
use crate::reply::{counted, describe, grouped};
use crate::selections::Draft;
use crate::{Name, Reply};

/// More copies than this are a slip of the finger.
const MOST_COPIES: u32 = 100_000;

pub(super) fn group() -> Group {
    let commands = vec![
        copy(),
        cut(),
        deferred_move(),
        paste(),
        rotate(),
        flip(),
        clips(),
        clear(),
        direct_move(),
        stack(),
    ];
    Group { title: "Clipboard", commands }
}

/// What of a selection or a clip a command takes.
struct Wanted {
    including: Including,
    mask: Option<Mask>,
}

fn wanted() -> Args<Wanted> {
    let entities = switch("-e", "Take entities too");
    let biomes = switch("-b", "Take biomes too");
    let mask = flag("-m", "mask", kind::mask(), "Take only the blocks that match");
    (entities, biomes, mask).into_args().then(|_, (entities, biomes, mask)| {
        Ok(Wanted { including: Including { entities, biomes }, mask })
    })
}

impl Wanted {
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
        .in_sandbox()
        .summary("Copies the selection, with the block that you stand in as its origin.")
        .example(&["//copy -e --clip tower"])
        .runs((wanted(), clip_name(), selection()), |cx, (wanted, name, selection)| {
            copy_to(cx, &name, &selection, &wanted, &Pose::default())
        })
}

fn deferred_move() -> Command {
    Command::named("//move", "clipboard.move")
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
    wanted: &Wanted,
    pose: &Pose,
) -> Result<Reply> {
    let (seed, origin) = (cx.session.draw_seed(), cx.session.placement()?);
    let copied =
        cx.editor.copy(&cx.job(seed), selection, wanted.mask(), origin, wanted.including)?;
    if copied.clip.bounds().is_none() {
        return Err(nothing_to_copy(&copied));
    }
    cx.keep_clip(name, &copied.clip, pose)?;
    let message = format!("Copied {}.{}", contents(&copied.clip), describe(copied.skipped));
    let reply = Reply { warnings: copied.warnings, ..Reply::new(message) };
    Ok(leaving_out(copied.entities_left_out, reply))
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
                let reply = cx.edit(|edit| {
                    let copied = edit.copy(&selection, wanted.mask(), origin, wanted.including)?;
                    if copied.clip.bounds().is_none() {
                        return Err(nothing_to_copy(&copied));
                    }
                    Ok(edit.remove_source(&cut.insert(copied).clip, &leave, true)?)
                })?;
                let Some(Copied { clip, entities_left_out, .. }) = cut else { return Ok(reply) };
                let mut reply = leaving_out(
                    entities_left_out,
                    reply.after(format!("Cut {}.", contents(&clip))),
                );
                // The edit stands whatever happens now, so the reply must tell of it.
                if let Err(error) = cx.keep_clip(&name, &clip, &Pose::default()) {
                    reply.warnings.push(format!(
                        "the clip was not kept: {error}; `//undo` brings the blocks back"
                    ));
                }
                Ok(reply)
            },
        )
}

fn paste() -> Command {
    let unknown = switch("--skip-unknown", "Leave out the blocks that the world's version lacks");
    let in_place = switch("-o", "Paste where it was copied");
    let select = switch("-s", "Select what was pasted");
    let only_select = switch("-n", "Only select where it would be pasted");
    let with_void = switch("-v", "Paste structure void too");
    let kinds = (skip_air(), with_void).into_args();
    let whither = (in_place, settling()).into_args();
    Command::named("//paste", "clipboard.paste")
        .summary("Pastes the clip, with its origin at the block that you stand in.")
        .edits()
        .example(&["//copy", "//tp 4,-45,0", "//paste -a"])
        .runs(
            (kinds, whither, select, only_select, wanted(), unknown, clip_name(), selection_name()),
            |cx, (kinds, whither, select, only_select, wanted, skip_unknown, name, selection)| {
                let ((skip_air, with_void), (in_place, settling)) = (kinds, whither);
                let (mut clip, pose) = cx.clip(&name)?;
                let at = if in_place { clip.origin() } else { cx.session.placement()? };
                let bounds = Placement::new(clip.clone(), pose.transform, at).bounds();
                let bounds = bounds.ok_or_else(|| CommandError::new("the clip holds no blocks"))?;
                kind::within_limit(bounds.min).and(kind::within_limit(bounds.max))?;
                if only_select && settling.is_some() {
                    return Err(CommandError::new("-n does not go with --settle"));
                }
                if only_select {
                    return Ok(Reply::new(
                        cx.session.selections.put(selection, Draft::of_bounds(bounds)),
                    ));
                }
                if let Some(mask) = &wanted.mask {
                    let seed = cx.session.draw_seed();
                    clip = cx.editor.filter_clip(&cx.job(seed), &clip, mask)?;
                }
                // A move takes its source away, so it must bring all of it.
                if !with_void && pose.moving_from.is_none() {
                    clip = without_void(cx, clip)?;
                }
                let skip_air = skip_air || settling.is_some();
                let options = Paste { including: wanted.including, skip_air, skip_unknown };
                let placement = Placement::new(clip, pose.transform, at);
                let (mut reply, origin) = place(cx, &name, &placement, pose, options, settling)?;
                let bounds = bounds.shifted(origin - at);
                if select {
                    reply.message += " ";
                    reply.message +=
                        &cx.session.selections.put(selection, Draft::of_bounds(bounds));
                }
                Ok(reply)
            },
        )
}

fn without_void(cx: &Context<'_>, clip: Arc<Clip>) -> Result<Arc<Clip>> {
    let void = DataVersion::NEWEST.release().parse("structure_void").ok();
    let Some(void) = void.filter(|void| clip.states().contains(&void.state())) else {
        return Ok(clip);
    };
    let others = Mask::Not(Mask::Blocks(vec![void]).into());
    Ok(cx.editor.filter_clip(&cx.job(Seed::default()), &clip, &others)?)
}

/// Pastes, and completes a move that is waiting for that. Also says where the origin landed.
fn place(
    cx: &mut Context<'_>,
    name: &Name,
    placement: &Placement,
    pose: Pose,
    options: Paste,
    settling: Option<Settling>,
) -> Result<(Reply, BlockPos)> {
    let mut origin = placement.origin();
    let (clip, air) = (placement.clip(), BlockState::AIR.into());
    let source = pose.moving_from.as_deref().map(str::parse).transpose();
    let source = source.map_err(|error| CommandError::caused_by(&error))?;
    let mut reply = cx.edit(|edit| {
        if let Some(dimension) = &source {
            edit.in_dimension(dimension, |edit| {
                edit.remove_source(clip, &air, options.including.entities)
            })?;
        }
        let seated = settling.map_or(Ok(placement.clone()), |it| it.seat(edit, placement))?;
        origin = seated.origin();
        Ok(edit.paste(seated, options)?)
    })?;
    if settling.is_some() {
        reply = reply.after(format!("Settled the clip, with its origin at {origin}."));
    }
    if source.is_some() && cx.sandbox.is_some() {
        reply = moved(reply);
        reply.warnings.push("the next paste moves again, also after a commit".into());
    } else if source.is_some() {
        reply = moved(reply);
        let kept = cx.keep_pose(name, &Pose { moving_from: None, ..pose });
        reply
            .warnings
            .extend(kept.err().map(|error| format!("the next paste moves again: {error}")));
    }
    Ok((leaving_out(if options.including.entities { 0 } else { clip.entities() }, reply), origin))
}

fn rotate() -> Command {
    let degrees = || kind::number(-1e6..=1e6);
    let y = required("y", degrees(), "Degrees about the y axis; 90 takes north to east");
    let x = defaulted("x", degrees(), "0", "Degrees about the x axis, which come before those");
    let z = defaulted("z", degrees(), "0", "Degrees about the z axis, which come first");
    Command::named("//rotate", "clipboard.rotate")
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
        .summary("Mirrors the clip about its origin, on top of any earlier turns.")
        .example(&["//copy", "//flip east"])
        .runs((direction, clip_name()), |cx, (direction, name)| {
            turn(cx, &name, Transform::flip(direction.axis()), "Flipped the clip.")
        })
}

fn turn(cx: &mut Context<'_>, name: &Name, next: Transform, message: &str) -> Result<Reply> {
    let (_, pose) = cx.clip(name)?;
    cx.keep_pose(name, &Pose { transform: pose.transform.then(next), ..pose })?;
    Ok(Reply::new(message))
}

fn clips() -> Command {
    Command::named("//clips", "clipboard.list")
        .summary("Lists your clips.")
        .example(&["//copy --clip tower", "//clips"])
        .runs((), |cx, ()| {
            let row = |name: Name| match cx.clip(&name) {
                Ok((clip, pose)) => {
                    let turned =
                        if pose.transform == Transform::IDENTITY { "" } else { ", turned" };
                    let moving = if pose.moving_from.is_some() { ", to be moved" } else { "" };
                    format!("{name}: {}{turned}{moving}", contents(&clip))
                }
                Err(error) => format!("{name}: {error}"),
            };
            let rows: Vec<_> = cx.clip_names()?.into_iter().map(row).collect();
            Ok(Reply::new(if rows.is_empty() {
                "You have no clips.".into()
            } else {
                rows.join("\n")
            }))
        })
}

fn clear() -> Command {
    Command::named("/clearclipboard", "clipboard.clear")
        .summary("Forgets the clip.")
        .example(&["//copy", "/clearclipboard"])
        .runs(clip_name(), |cx, name| {
            Ok(Reply::new(if cx.forget_clip(&name)? {
                "Forgot the clip."
            } else {
                "There was no clip."
            }))
        })
}

fn offset() -> Args<BlockPos> {
    defaulted("offset", kind::offset(), "me", "A direction, or `x,y,z`")
}

fn direct_move() -> Command {
    let count = defaulted("count", kind::number(1..=kind::SPAN), "1", "How many steps");
    let follow = switch("-s", "Move the selection too");
    Command::named("//move", "region.move")
        .summary("Moves the selected blocks at once. The clip stays as it is.")
        .edits()
        .example(&["//move 5 east -s"])
        .runs(
            (count, offset(), leave(), follow, skip_air(), wanted(), chosen()),
            |cx, (count, offset, leave, follow, skip_air, wanted, chosen)| {
                let by = scaled(offset, [count; 3]);
                repeat(cx, chosen, &wanted, (by, 1), Some(&leave), [skip_air, follow]).map(moved)
            },
        )
}

fn stack() -> Command {
    let count = defaulted("count", kind::number(1..=MOST_COPIES), "1", "How many copies");
    let follow = switch("-s", "Move the selection to the last copy");
    let in_blocks = switch("-r", "Count the offset in blocks, not in sizes of the selection");
    Command::named("//stack", "region.stack")
        .summary("Repeats the selected blocks in a row. The clip stays as it is.")
        .edits()
        .example(&["//stack 2 up"])
        .runs(
            (count, offset(), follow, skip_air(), in_blocks, wanted(), chosen()),
            |cx, (count, offset, follow, skip_air, in_blocks, wanted, chosen)| {
                let bounds = chosen.selection(cx)?.bounds().filter(|_| !in_blocks);
                let step = scaled(offset, bounds.map_or([1; 3], |it| it.size().map(|n| n as i32)));
                repeat(cx, chosen, &wanted, (step, count), None, [skip_air, follow])
            },
        )
}

/// Pastes a selection `count` times, each a `step` further on, after putting `leave` in its place.
fn repeat(
    cx: &mut Context<'_>,
    chosen: Chosen,
    wanted: &Wanted,
    (step, count): (BlockPos, u32),
    leave: Option<&Changer>,
    [skip_air, follow]: [bool; 2],
) -> Result<Reply> {
    let (selection, name) = (chosen.selection(cx)?, chosen.name);
    let whole_way = scaled(step, [count as i32; 3]);
    if let Some(last) = selection.bounds().map(|bounds| bounds.shifted(whole_way)) {
        kind::within_limit(last.min).and(kind::within_limit(last.max))?;
    }
    let shifted =
        follow.then(|| cx.session.selections.get(&name)?.shifted(whole_way)).transpose()?;
    let (options, mut left_out) =
        (Paste { including: wanted.including, skip_air, skip_unknown: false }, 0);
    let reply = cx.edit(|edit| {
        let copied = edit.copy(&selection, wanted.mask(), BlockPos::default(), wanted.including)?;
        left_out = copied.entities_left_out;
        leave.map(|leave| edit.remove_source(&copied.clip, leave, true)).transpose()?;
        Ok(edit.paste(
            Row::new(Placement::in_place(copied.clip).shifted(step), step, count),
            options,
        )?)
    })?;
    if let Some(draft) = shifted {
        cx.session.selections.put(name, draft);
    }
    Ok(leaving_out(left_out, reply))
}

fn scaled(offset: BlockPos, by: [i32; 3]) -> BlockPos {
    [0, 1, 2].map(|axis| offset.to_array()[axis].saturating_mul(by[axis])).into()
}

/// `8 blocks (2 by 2 by 2) and 1 entity`
pub(super) fn contents(clip: &Clip) -> String {
    let [x, y, z] = clip.bounds().map_or([0; 3], |bounds| bounds.size());
    let blocks = format!("{} ({x} by {y} by {z})", counted(clip.blocks(), "block"));
    if clip.entities() == 0 {
        blocks
    } else {
        format!("{blocks} and {}", entities(clip.entities()))
    }
}

fn entities(count: u64) -> String {
    format!("{} {}", grouped(count), if count == 1 { "entity" } else { "entities" })
}

fn leaving_out(count: u64, mut reply: Reply) -> Reply {
    if count > 0 {
        reply.message += &format!(" Left out {}, which `-e` takes.", entities(count));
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
