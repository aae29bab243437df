//! `//paste`.

use std::sync::Arc;

use chunkwright_blocks::{BlockState, DataVersion};
use chunkwright_clip::{Clip, Placement};
use chunkwright_edit::{Mask, Paste};
use chunkwright_geom::{BlockPos, Seed, Shape};

use super::{moved, skip_air, wanted, with_entities_left_out};
use crate::clipboard::Pose;
use crate::commands::settling::{Settling, settling};
use crate::commands::shared::{clip_name, selection_name};
use crate::context::Context;
use crate::error::{CommandError, Result};
use crate::language::Command;
use crate::language::args::{Signature, switch};
use crate::place::within_limit;
use crate::selections::Draft;
use crate::{Name, Reply};

pub(super) fn paste() -> Command {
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
                let whole = Placement::new(clip.clone(), pose.transform, at);
                let bounds = whole.bounds().or(whole.extent());
                let bounds = bounds.ok_or_else(|| CommandError::new("the clip holds no blocks"))?;
                within_limit(bounds.min).and(within_limit(bounds.max))?;
                if only_select && settling.is_some() {
                    return Err(CommandError::new("-n does not go with --settle"));
                }
                if only_select {
                    return Ok(cx.session.selections.put(selection, Draft::of_bounds(bounds)));
                }
                if let Some(mask) = &wanted.mask {
                    let seed = cx.session.draw_seed();
                    clip = cx.editor.filter_clip(&cx.job(seed), &clip, mask)?;
                }
                // A move removes its source, so it must paste all of it.
                if !with_void && pose.moving_from.is_none() {
                    clip = without_void(cx, clip)?;
                }
                let skip_air = skip_air || settling.is_some();
                let options = Paste { including: wanted.including, skip_air, skip_unknown };
                let placement = Placement::new(clip, pose.transform, at);
                let (mut reply, origin) = place(cx, &name, &placement, pose, options, settling)?;
                let bounds = bounds.shifted(origin - at);
                if select {
                    reply =
                        reply.and(cx.session.selections.put(selection, Draft::of_bounds(bounds)));
                }
                Ok(reply)
            },
        )
}

/// The clip without its structure void.
pub(crate) fn without_void(cx: &Context<'_>, clip: Arc<Clip>) -> Result<Arc<Clip>> {
    let void = DataVersion::NEWEST.release().parse("structure_void").ok();
    let Some(void) = void.filter(|void| clip.states().contains(&void.state())) else {
        return Ok(clip);
    };
    let others = Mask::Not(Mask::Blocks(vec![void]).into());
    Ok(cx.editor.filter_clip(&cx.job(Seed::default()), &clip, &others)?)
}

/// Pastes, and completes a pending `//move`. Also returns where the origin landed.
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
    let outcome = cx.edit_with_files(|cx, edit| {
        if let Some(dimension) = &source {
            if cx.sandbox.is_none() {
                edit.attach([cx.pose_file(name, &Pose { moving_from: None, ..pose.clone() })]);
            }
            edit.in_dimension(dimension, |edit| {
                edit.remove_source(clip, &air, options.including.entities)
            })?;
        }
        let seated = settling.map_or(Ok(placement.clone()), |it| it.seat(edit, placement))?;
        origin = seated.origin();
        Ok(edit.paste(seated, options)?)
    })?;
    let mut reply = Reply::from(outcome);
    if settling.is_some() {
        reply = reply.after(format!("Settled the clip, with its origin at {origin}."));
        reply.position = Some(Some(origin));
    }
    if source.is_some() {
        reply = moved(reply);
        if cx.sandbox.is_some() {
            reply.warnings.push("the next paste moves again, also after a commit".into());
        }
    }
    Ok((
        with_entities_left_out(if options.including.entities { 0 } else { clip.entities() }, reply),
        origin,
    ))
}
