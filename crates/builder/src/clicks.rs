//! Which command a click with a wand or a tool runs, and where it lands.

use std::sync::Arc;

use chunkwright_blocks::DataVersion;
use chunkwright_edit::Mask;
use chunkwright_geom::{BlockPos, Direction};

use crate::commands::stroke;
use crate::context::Context;
use crate::error::Result;
use crate::place::within_limit;
use crate::sight::SIGHT;
use crate::tool::{BrushSettings, Tool, ToolKind};
use crate::{Bindings, Button, Command, Invocation, Privileges, Registry, Reply};

/// The command that a click with a bound item runs.
#[derive(Debug)]
pub enum ClickAction {
    /// A command about the clicked block.
    Touch(Invocation),
    /// A command that follows the view, and so needs no block within reach.
    Aim(Invocation),
}

impl Bindings {
    /// Whether clicks look blocks up in the block log.
    pub fn is_inspecting(&self) -> bool {
        self.is_inspecting
    }

    /// The command for a click on a block's face with this item, if the item is bound and the player
    /// may run it. It does not block, so the game thread may call it.
    pub fn action(
        &self,
        registry: Registry,
        privileges: &Privileges,
        (item, button): (Option<&str>, Button),
        (pos, face): (BlockPos, Direction),
    ) -> Option<ClickAction> {
        if self.is_inspecting {
            let pos = if button == Button::Left { pos } else { pos.step(face) };
            let lookup = registry.parse(&format!("/co inspect {pos}"), DataVersion::NEWEST).ok()?;
            return lookup
                .command()
                .is_allowed_for(privileges)
                .then_some(ClickAction::Touch(lookup));
        }
        let item = item?;
        let pickaxe = self
            .super_pickaxe
            .as_ref()
            .filter(|_| button == Button::Left && item.ends_with("_pickaxe"));
        let action = match pickaxe.or_else(|| self.tools.get(&Some(item.to_owned()))) {
            Some(tool) => tool.action(registry, button, pos, face)?,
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
    /// The one of these commands that bound it.
    pub(crate) fn bound_by(
        &self,
        mut commands: impl Iterator<Item = &'static Command>,
    ) -> Option<&'static Command> {
        commands.find(|it| it.name() == self.command)
    }

    fn action(
        self: &Arc<Self>,
        registry: Registry,
        button: Button,
        pos: BlockPos,
        face: Direction,
    ) -> Option<ClickAction> {
        if !self.kind.takes(button) {
            return None;
        }
        let (tool, clicked) = (self.clone(), self.clone());
        let click = match self.kind {
            ToolKind::NavigationWand => {
                let line = if button == Button::Left { "/jumpto" } else { "/thru" };
                registry.parse(line, DataVersion::NEWEST).ok()?
            }
            _ => stroke(move |cx| {
                let (pos, face) = clicked.target(cx)?.unwrap_or((pos, face));
                clicked.apply(cx, button, &[within_limit(pos)?], face)
            }),
        };
        let run = move |cx: &mut Context<'_>| tool.run_where_bound(cx, click).map(silenced);
        let invocation = Invocation::of(self.bound_by(registry.commands())?, run);
        Some(if self.kind.is_aimed() {
            ClickAction::Aim(invocation)
        } else {
            ClickAction::Touch(invocation)
        })
    }

    /// The block and face that a tool is aimed at, if it follows the view.
    fn target(&self, cx: &Context<'_>) -> Result<Option<(BlockPos, Direction)>> {
        let pos = match &self.kind {
            ToolKind::Brush(brush) => brush.settings.target(cx)?,
            kind if kind.is_aimed() => cx.block_in_sight()?,
            _ => return Ok(None),
        };
        Ok(Some((pos, cx.session.face_in_sight(pos))))
    }
}

impl ToolKind {
    /// Whether this button does anything.
    pub(crate) fn takes(&self, button: Button) -> bool {
        match self {
            Self::Replacer(_)
            | Self::FarWand
            | Self::NavigationWand
            | Self::Cycler(_)
            | Self::LongRange { .. } => true,
            Self::Pickaxe(_) => button == Button::Left,
            Self::Brush(_)
            | Self::Info
            | Self::Tree(_)
            | Self::Stacker { .. }
            | Self::FloodFill { .. }
            | Self::TreeRemover => button == Button::Right,
        }
    }

    /// Whether it acts where the player looks, and not on a block within reach.
    fn is_aimed(&self) -> bool {
        matches!(
            self,
            Self::Brush(_) | Self::FarWand | Self::NavigationWand | Self::LongRange { .. }
        )
    }
}

impl BrushSettings {
    fn target(&self, cx: &Context<'_>) -> Result<BlockPos> {
        let stops = self.trace_mask.as_ref().unwrap_or(&Mask::Existing);
        match (cx.first_in_sight(self.range.unwrap_or(SIGHT), stops)?, self.range) {
            (Some(seen), _) => Ok(seen),
            (None, Some(range)) => {
                Ok(cx.session.line_of_sight(range).last().unwrap_or(cx.session.place.position))
            }
            (None, None) => Err(cx.no_block_in_sight()),
        }
    }
}

/// Clicks come five times a second, so an edit has a message only if it skipped blocks that lie
/// within the world's height.
fn silenced(mut reply: Reply) -> Reply {
    if reply.skipped.is_some_and(|skipped| skipped.reasons().all(|(why, _)| why == "height")) {
        reply.message.clear();
    }
    reply
}
