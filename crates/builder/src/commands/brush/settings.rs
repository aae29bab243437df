//! Setting the brush in hand.

use chunkwright_blocks::bare;
use chunkwright_edit::Mask;

use super::{brush_in_hand, describe, in_hand};
use crate::Reply;
use crate::access::Needs;
use crate::commands::shared::changer;
use crate::context::Context;
use crate::error::{CommandError, ErrorKind, Result};
use crate::language::args::{optional, required};
use crate::language::{Command, kind, lengths};
use crate::sight::SIGHT;
use crate::tool::{Brush, BrushEffect, ToolKind};

pub(super) fn commands() -> Vec<Command> {
    vec![mask(), material(), size(), range(), trace_mask()]
}

fn mask() -> Command {
    let mask = optional("mask", kind::mask(), "Which blocks may change; if left out, all");
    in_hand("/mask", "brush.options.mask", &["/brush sphere stone", "/mask #air"])
        .summary("Lets the brush in your hand change only the blocks that match.")
        .runs(mask, |cx, mask: Option<Mask>| {
            adjust(cx, |brush| {
                brush.settings.mask = mask;
                Ok(match brush.settings.mask {
                    Some(_) => "now changes only the blocks that match".into(),
                    None => "may now change any block".into(),
                })
            })
        })
}

fn material() -> Command {
    let example = &["/brush sphere stone", "/material stone,andesite"];
    in_hand("/material|//material", "brush.options.material", example)
        .summary("Sets what the brush in your hand places.")
        .runs(changer(), |cx, new| {
            adjust(cx, |brush| {
                let changer = match &mut brush.effect {
                    BrushEffect::Blocks(effect) => effect.material(),
                    BrushEffect::Butcher(_) => None,
                };
                *changer.ok_or_else(|| CommandError::new("this brush has no single material"))? =
                    new;
                Ok("has its new material".into())
            })
        })
}

fn size() -> Command {
    in_hand("/size", "brush.options.size", &["/brush sphere stone", "/size 4"])
        .summary("Sets the radius of the brush in your hand.")
        .runs(required("radius", lengths::radius(), "In blocks"), |cx, new| {
            adjust(cx, |brush| match brush.effect.radius_limit() {
                None => Err(CommandError::new("this brush has the size of its clip")),
                Some(limit) if new > limit.into() => {
                    let message = format!("the limit for this brush's radius is {limit}");
                    Err(CommandError::new(message).of_kind(ErrorKind::Limit))
                }
                Some(_) => {
                    brush.radius = new;
                    Ok(format!("now has the radius {new}"))
                }
            })
        })
}

fn range() -> Command {
    let range = required("range", kind::number(-1..=SIGHT as i32), "In blocks; -1 takes it off");
    in_hand("/range", "brush.options.range", &["/brush sphere stone", "/range 12"])
        .only(Needs::Hand)
        .summary("Has the brush in your hand build this far away, if no block is nearer.")
        .runs(range, |cx, range| {
            adjust(cx, |brush| {
                brush.settings.range = (range > 0).then_some(range.into());
                Ok(match brush.settings.range {
                    Some(_) => format!("now reaches {range} blocks, and builds in the air there"),
                    None => "now builds only where it meets a block".into(),
                })
            })
        })
}

fn trace_mask() -> Command {
    let mask = optional("mask", kind::mask(), "Which blocks it lands on; if left out, all but air");
    in_hand("/tracemask", "brush.options.tracemask", &["/brush sphere sand", "/tracemask #solid"])
        .only(Needs::Hand)
        .summary("Has the brush in your hand look through the blocks that do not match.")
        .runs(mask, |cx, mask: Option<Mask>| {
            adjust(cx, |brush| {
                brush.settings.trace_mask = mask;
                Ok(match brush.settings.trace_mask {
                    Some(_) => "now lands on the first block that matches".into(),
                    None => "now lands on the first block other than air".into(),
                })
            })
        })
}

/// Changes the brush in hand. `change` returns the end of the reply's sentence.
fn adjust(
    cx: &mut Context<'_>,
    change: impl FnOnce(&mut Brush) -> Result<String>,
) -> Result<Reply> {
    let Some((tool, brush)) = brush_in_hand(cx)? else {
        let place = cx.hand()?.map_or(String::new(), |item| format!(" to {}", bare(&item)));
        return Err(CommandError::new(format!("no brush is bound{place}"))
            .help("bind one, as with `/brush sphere stone`"));
    };
    let mut brush = Brush::clone(&brush);
    let (news, value) = (change(&mut brush)?, describe(&tool.command, &brush));
    let reply = Reply::new(format!("The brush {news}."))
        .with("radius", &value["radius"])
        .with("range", brush.settings.range)
        .with("masked", brush.settings.mask.is_some())
        .with("trace_masked", brush.settings.trace_mask.is_some());
    tool.become_in_hand(cx, ToolKind::Brush(brush.into()))?;
    Ok(Reply { value: Some(value), ..reply })
}
