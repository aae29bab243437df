//! Brushes and other tools: what a click with one does.

use std::sync::{Arc, LazyLock};

use chunkwright_clip::Placement;
use chunkwright_edit::{Changer, Mask, Paste, operations};
use chunkwright_geom::{BlockPos, Bounds, Shape, figure};

use crate::context::Context;
use crate::error::Result;
use crate::place::within_limit;
use crate::sandboxes::SandboxId;
use crate::{Button, ClickAction, Command, Invocation, Reply, Wand};

/// How many more layers the smoothing brush takes in above its cube, lest it cut a slope short.
const HEADROOM: i32 = 10;

/// What a click that writes runs as. Nobody can type it, and the tool's own command has been
/// allowed by then.
static STROKE: LazyLock<Command> =
    LazyLock::new(|| Command::named("/brush", "").edits().runs((), |_, ()| Ok(Reply::default())));

/// What an item is bound to.
#[derive(Clone, Debug)]
pub(crate) struct Tool {
    /// The command that bound it, whose permission each click needs.
    pub command: &'static Command,
    pub purpose: Purpose,
    /// The sandbox that it was bound in, which it sees and writes to.
    pub sandbox: Option<SandboxId>,
}

#[derive(Clone, Debug)]
pub(crate) enum Purpose {
    Brush(Brush),
    Info,
    Replacer(Changer),
    FarWand,
}

#[derive(Clone, Debug)]
pub(crate) struct Brush {
    pub tip: BrushEffect,
    /// Which blocks may change.
    pub mask: Option<Mask>,
    /// With one, a stroke that meets no block lands this far away.
    pub range: Option<f64>,
}

/// What a brush does where it lands.
#[derive(Clone, Debug)]
pub(crate) enum BrushEffect {
    /// A sphere or, with a height, a cylinder.
    Round {
        changer: Changer,
        radius: f64,
        height: Option<i32>,
        hollow: bool,
    },
    Smooth {
        radius: f64,
        iterations: u32,
        ground: Mask,
    },
    /// A clip, as it lies for a stroke at 0,0,0.
    Clip(Placement, Paste),
}

impl Tool {
    /// What a click on `pos` stands for.
    pub(crate) fn action(self: &Arc<Self>, button: Button, pos: BlockPos) -> Option<ClickAction> {
        let action = match (&self.purpose, button) {
            (Purpose::Brush(_) | Purpose::Info, Button::Left) => return None,
            (Purpose::Brush(_) | Purpose::FarWand, _) => ClickAction::Aim,
            (Purpose::Info | Purpose::Replacer(_), _) => ClickAction::Touch,
        };
        let tool = self.clone();
        let click = Invocation::of(self.command, move |cx| tool.click(cx, button, pos));
        let sandbox = self.sandbox.clone();
        Some(action(Invocation::of(self.command, move |cx| {
            let Some(which) = sandbox else { return cx.run(click).map(hushed) };
            let node = if which == SandboxId::Private { "use" } else { "share" };
            cx.session.privileges.require(&format!("chunkwright.sandbox.{node}"), "this tool")?;
            cx.run_in_sandbox(&which, click).map(hushed)
        })))
    }

    fn click(&self, cx: &mut Context<'_>, button: Button, pos: BlockPos) -> Result<Reply> {
        match (self.purpose.clone(), button) {
            (Purpose::Brush(brush), _) => stroke(cx, move |cx| brush.paint(cx)),
            (Purpose::Info, _) => {
                let state = cx.block_at(pos)?.state;
                let reply = Reply::new(format!("{pos}: {state}")).with("block", state);
                Ok(Reply { position: Some(Some(pos)), ..reply })
            }
            (Purpose::Replacer(changer), Button::Right) => {
                stroke(cx, move |cx| cx.change(&Bounds::new(pos, pos).into(), &Mask::Any, &changer))
            }
            (Purpose::Replacer(_), Button::Left) => {
                let (item, block) = (cx.held()?, cx.block_at(pos)?);
                let reply = Reply::new(format!("The replacer now places {}.", block.state))
                    .with("block", block.state);
                let purpose = Purpose::Replacer(Changer::Simple(block));
                cx.session.bindings.bind_tool(item, Self { purpose, ..self.clone() });
                Ok(reply)
            }
            (Purpose::FarWand, _) => {
                let wand = if button == Button::Left { Wand::POS1 } else { Wand::POS2 };
                let seen = cx.block_in_sight()?;
                cx.session.click(wand, seen)
            }
        }
    }
}

impl Context<'_> {
    /// Whether the command is a click of a tool.
    pub(crate) fn is_stroke(&self) -> bool {
        std::ptr::eq(self.command, &*STROKE)
    }
}

fn stroke(
    cx: &mut Context<'_>,
    edit: impl FnOnce(&mut Context<'_>) -> Result<Reply> + Send + 'static,
) -> Result<Reply> {
    cx.run(Invocation::of(&STROKE, edit))
}

/// Strokes come five times a second, so one speaks only if it left out blocks that it could have set.
fn hushed(mut reply: Reply) -> Reply {
    if reply.skipped.is_some_and(|skipped| skipped.reasons().all(|(why, _)| why == "height")) {
        reply.message.clear();
    }
    reply
}

impl Brush {
    fn paint(&self, cx: &mut Context<'_>) -> Result<Reply> {
        let target = within_limit(self.target(cx)?)?;
        let global = cx.session.restrictions.mask.clone();
        let masks = Vec::from_iter(global.iter().chain(&self.mask).cloned());
        cx.session.restrictions.mask = (!masks.is_empty()).then_some(Mask::AllOf(masks));
        let reply = self.tip.paint(cx, target);
        cx.session.restrictions.mask = global;
        reply
    }

    fn target(&self, cx: &Context<'_>) -> Result<BlockPos> {
        let Some(range) = self.range else { return cx.block_in_sight() };
        let seen = cx.first_in_sight(range, |block| !block.is_air())?;
        let farthest = || cx.session.line_of_sight(range).last();
        Ok(seen.or_else(farthest).unwrap_or(cx.session.place.position))
    }
}

impl BrushEffect {
    fn paint(&self, cx: &mut Context<'_>, at: BlockPos) -> Result<Reply> {
        match *self {
            Self::Round { ref changer, radius, height, hollow } => {
                let figure = match height {
                    Some(height) => figure::cylinder(at, [radius; 2], height, hollow),
                    None => figure::sphere(at, [radius; 3], hollow),
                };
                cx.change(&figure?.into(), &Mask::Any, changer)
            }
            Self::Smooth { radius, iterations, ref ground } => {
                let Bounds { min, max } = Bounds::new(at, at).grown(radius as i32);
                let area = Bounds::new(min, max.offset(0, HEADROOM, 0)).into();
                cx.edit(|edit| Ok(operations::smooth(edit, &area, iterations, ground)?))
            }
            Self::Clip(ref placement, options) => {
                let placement = placement.shifted(at);
                if let Some(Bounds { min, max }) = placement.bounds() {
                    within_limit(min).and(within_limit(max))?;
                }
                cx.edit(|edit| Ok(edit.paste(placement.clone(), options)?))
            }
        }
    }
}
