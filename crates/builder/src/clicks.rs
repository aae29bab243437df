//! What a click with a wand or a tool does.

use std::sync::{Arc, LazyLock};

use chunkwright_blocks::DataVersion;
use chunkwright_edit::{Changer, Mask, operations};
use chunkwright_geom::{BlockPos, Bounds, Shape, figure};

use crate::context::Context;
use crate::error::{CommandError, Result};
use crate::place::within_limit;
use crate::sandboxes::SandboxId;
use crate::tool::{Brush, BrushEffect, Tool, ToolKind};
use crate::{Bindings, Button, Command, Invocation, Privileges, Registry, Reply, Wand};

/// How many layers above its cube the smoothing brush includes, so that it does not cut off a slope.
const HEADROOM: i32 = 10;

/// The command that a click runs as while it edits. It is not registered, so nobody can type it. The
/// permission of the tool's own command has been checked before.
static STROKE: LazyLock<Command> =
    LazyLock::new(|| Command::named("/brush", "").edits().runs((), |_, ()| Ok(Reply::default())));

/// The command that a click with a bound item runs.
#[derive(Debug)]
pub enum ClickAction {
    /// A command about the clicked block.
    Touch(Invocation),
    /// A command that follows the view, and so needs no block within reach.
    Aim(Invocation),
}

impl Bindings {
    /// The command for a click on `pos` with this item, if the item is bound and the player may run
    /// it. It does not block, so the game thread may call it.
    pub fn action(
        &self,
        registry: Registry,
        privileges: &Privileges,
        (item, button): (&str, Button),
        pos: BlockPos,
    ) -> Option<ClickAction> {
        let action = match self.tools.get(item) {
            Some(tool) => {
                let command = registry.commands().find(|it| it.name() == tool.command)?;
                tool.action(command, button, pos)?
            }
            None => {
                let wand = self.wands.get(&(item.to_owned(), button)).filter(|_| self.is_on)?;
                let line = format!("//{} {pos}", wand.name());
                ClickAction::Touch(registry.parse(&line, DataVersion::NEWEST).ok()?)
            }
        };
        let (ClickAction::Touch(invocation) | ClickAction::Aim(invocation)) = &action;
        invocation.command().is_allowed_for(privileges).then_some(action)
    }
}

impl Tool {
    /// The command for a click on `pos`. `command` is the one that bound the tool.
    fn action(
        self: &Arc<Self>,
        command: &'static Command,
        button: Button,
        pos: BlockPos,
    ) -> Option<ClickAction> {
        let action = match (&self.kind, button) {
            (ToolKind::Brush(_) | ToolKind::Info, Button::Left) => return None,
            (ToolKind::Brush(_) | ToolKind::FarWand, _) => ClickAction::Aim,
            (ToolKind::Info | ToolKind::Replacer(_), _) => ClickAction::Touch,
        };
        let tool = self.clone();
        let click = Invocation::of(command, move |cx| tool.click(cx, button, pos));
        let sandbox = self.sandbox.clone();
        Some(action(Invocation::of(command, move |cx| {
            let Some(which) = sandbox else { return cx.run(click).map(silenced) };
            let node = if which == SandboxId::Private { "use" } else { "share" };
            cx.session.privileges.require(&format!("chunkwright.sandbox.{node}"), "this tool")?;
            cx.run_in_sandbox(&which, click).map(silenced)
        })))
    }

    fn click(&self, cx: &mut Context<'_>, button: Button, pos: BlockPos) -> Result<Reply> {
        match (self.kind.clone(), button) {
            (ToolKind::Brush(brush), _) => stroke(cx, move |cx| brush.paint(cx)),
            (ToolKind::Info, _) => {
                let state = cx.block_at(pos)?.state;
                let reply = Reply::new(format!("{pos}: {state}")).with("block", state);
                Ok(Reply { position: Some(Some(pos)), ..reply })
            }
            (ToolKind::Replacer(changer), Button::Right) => {
                stroke(cx, move |cx| cx.change(&Bounds::new(pos, pos).into(), &Mask::Any, &changer))
            }
            (ToolKind::Replacer(_), Button::Left) => {
                let (item, block) = (cx.held()?, cx.block_at(pos)?);
                let reply = Reply::new(format!("The replacer now places {}.", block.state))
                    .with("block", block.state);
                let kind = ToolKind::Replacer(Changer::Simple(block));
                cx.session.bindings.bind_tool(item, Self { kind, ..self.clone() });
                Ok(reply)
            }
            (ToolKind::FarWand, _) => {
                let wand = if button == Button::Left { Wand::POS1 } else { Wand::POS2 };
                let seen = cx.block_in_sight()?;
                cx.session.click(wand, seen)
            }
        }
    }
}

impl Context<'_> {
    /// The id of the item in the player's hand.
    pub(crate) fn held(&self) -> Result<String> {
        let empty = || CommandError::new("your hand is empty").help("hold the item that is meant");
        self.session.body.as_ref().and_then(|body| body.held.clone()).ok_or_else(empty)
    }

    /// Whether the command is a click of a tool.
    pub(crate) fn is_stroke(&self) -> bool {
        self.command.name == STROKE.name()
    }
}

fn stroke(
    cx: &mut Context<'_>,
    edit: impl FnOnce(&mut Context<'_>) -> Result<Reply> + Send + 'static,
) -> Result<Reply> {
    cx.run(Invocation::of(&STROKE, edit))
}

/// Strokes come five times a second, so one has a message only if it skipped blocks that lie within
/// the world's height.
fn silenced(mut reply: Reply) -> Reply {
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
        let reply = self.effect.paint(cx, target);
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
