//! Copying and pasting in one edit, which leaves the builder's clips alone.

use chunkwright_clip::Placement;
use chunkwright_edit::{Changer, Paste, Row};
use chunkwright_geom::{Axis, BlockPos, Transform};

use super::{ClipContents, leave, moved, skip_air, wanted, with_entities_left_out};
use crate::Reply;
use crate::commands::shared::{Chosen, chosen, placement, selection};
use crate::context::Context;
use crate::error::Result;
use crate::language::args::{Args, defaulted, required, switch};
use crate::language::{Command, kind};
use crate::place::{SPAN, within_limit};

/// The limit for copies. More are likely a typo.
const MOST_COPIES: u32 = 100_000;

/// The limit for the copies around an axis, which is one for each degree.
const MOST_TURNS: u32 = 360;

fn offset() -> Args<BlockPos> {
    defaulted("offset", kind::offset(), "me", "A direction, or `x,y,z`")
}

pub(super) fn direct_move() -> Command {
    let count = defaulted("count", kind::number(1..=SPAN), "1", "How many steps");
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

pub(super) fn stack() -> Command {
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

pub(super) fn revolve() -> Command {
    let about = "How many there are in the end, with the original";
    let count = required("count", kind::number(2..=MOST_TURNS), about);
    let reverse = switch("-r", "Go counterclockwise. Where copies overlap, later ones lie on top");
    Command::named("//revolve", "revolve")
        .summary("Repeats the selected blocks in a circle around you. The clip stays as it is.")
        .edits()
        .example(&["//pos 3,-56,-1 7,-53,1", "//set bricks", "//revolve 4"])
        .runs(
            (count, reverse, skip_air(), wanted(), placement(), selection()),
            |cx, (count, reverse, skip_air, wanted, centre, selection)| {
                let step = if reverse { -360.0 } else { 360.0 } / f64::from(count);
                let turns = (1..count).map(|n| Transform::rotate(Axis::Y, step * f64::from(n)));
                let turns = turns.collect::<std::result::Result<Vec<_>, _>>()?;
                let from_centre =
                    selection.bounds().map(|it| it.shifted(BlockPos::default() - centre));
                for copy in turns.iter().filter_map(|turn| Some(turn.bounds(from_centre?))) {
                    within_limit(centre + copy.min).and(within_limit(centre + copy.max))?;
                }
                let (options, mut left_out) =
                    (Paste { including: wanted.including, skip_air, skip_unknown: false }, 0);
                let reply = cx.edit(|edit| {
                    let copied = edit.copy(&selection, wanted.mask(), centre, wanted.including)?;
                    left_out = copied.entities_left_out;
                    let turned = |&turn| Placement::new(copied.clip.clone(), turn, centre);
                    Ok(edit.paste_all(&Vec::from_iter(turns.iter().map(turned)), options)?)
                })?;
                Ok(with_entities_left_out(left_out, reply))
            },
        )
}

/// Pastes a selection `count` times, each a `step` further on. With `leave` it is moved one step.
fn repeat(
    cx: &mut Context<'_>,
    chosen: Chosen,
    wanted: &ClipContents,
    (step, count): (BlockPos, u32),
    leave: Option<&Changer>,
    [skip_air, follow]: [bool; 2],
) -> Result<Reply> {
    let (selection, name) = (chosen.selection(cx)?, chosen.name);
    let whole_way = scaled(step, [count as i32; 3]);
    if let Some(last) = selection.bounds().map(|bounds| bounds.shifted(whole_way)) {
        within_limit(last.min).and(within_limit(last.max))?;
    }
    let shifted =
        follow.then(|| cx.session.selections.get(&name)?.shifted(whole_way)).transpose()?;
    let (options, mut left_out) =
        (Paste { including: wanted.including, skip_air, skip_unknown: false }, 0);
    let reply = cx.edit(|edit| {
        let copied = edit.copy(&selection, wanted.mask(), BlockPos::default(), wanted.including)?;
        left_out = copied.entities_left_out;
        Ok(match leave {
            Some(leave) => edit.move_copied(copied.clip, step, leave, options),
            None => edit.paste(
                Row::new(Placement::in_place(copied.clip).shifted(step), step, count),
                options,
            ),
        }?)
    })?;
    let reply = with_entities_left_out(left_out, reply);
    Ok(match shifted {
        Some(draft) => reply.and(cx.session.selections.put(name, draft)),
        None => reply,
    })
}

fn scaled(offset: BlockPos, by: [i32; 3]) -> BlockPos {
    [0, 1, 2].map(|axis| offset.to_array()[axis].saturating_mul(by[axis])).into()
}
