//! What a brush or a tool does at the positions of a click or of `//stroke`.

use std::sync::LazyLock;

use chunkwright_blocks::{BlockState, bare};
use chunkwright_brush::{Effect, Stroke, tools};
use chunkwright_edit::{Amendment, Changer, Mask, Selection, Transaction};
use chunkwright_geom::{BlockPos, Bounds, Direction, Mould, Shape};
use chunkwright_terrain::planting::{TreeMix, trees_at};
use chunkwright_upkeep::find::Scope;

use super::entities::butcher_in;
use crate::context::Context;
use crate::error::{CommandError, Result};
use crate::place::within_limit;
use crate::sandboxes::SandboxId;
use crate::tool::{Brush, BrushEffect, Pickaxe, Tool, ToolKind};
use crate::{Button, Command, Invocation, Reply, Wand};

/// The command that a tool runs as. It is not registered, so nobody can type it. The permission of
/// the tool's own command has been checked before.
static STROKE: LazyLock<Command> =
    LazyLock::new(|| Command::named("/brush", "").edits().runs((), |_, ()| Ok(Reply::default())));

/// The use of a tool, as a command that may edit.
pub(crate) fn stroke(
    work: impl FnOnce(&mut Context<'_>) -> Result<Reply> + Send + 'static,
) -> Invocation {
    Invocation::of(&STROKE, work)
}

impl Context<'_> {
    /// Whether the command is the use of a tool.
    pub(crate) fn is_stroke(&self) -> bool {
        self.command.name == STROKE.name()
    }
}

impl Tool {
    /// Runs a command in the sandbox that the tool was bound in, unless it is in a sandbox already.
    pub(crate) fn run_where_bound(
        &self,
        cx: &mut Context<'_>,
        command: Invocation,
    ) -> Result<Reply> {
        let Some(which) = self.sandbox.as_ref().filter(|_| cx.sandbox.is_none()) else {
            return cx.run(command);
        };
        let node = if *which == SandboxId::Private { "use" } else { "share" };
        cx.session.privileges.require(&format!("chunkwright.sandbox.{node}"), "this tool")?;
        cx.run_in_sandbox(which, command)
    }

    /// Uses the tool on the same face of each of these blocks, as one edit. A use that is no edit
    /// takes only the last.
    pub(crate) fn apply(
        &self,
        cx: &mut Context<'_>,
        button: Button,
        positions: &[BlockPos],
        face: Direction,
    ) -> Result<Reply> {
        let Some(&last) = positions.last() else { return Ok(Reply::default()) };
        let (is_left, air) = (button == Button::Left, BlockState::AIR.into());
        match self.kind {
            ToolKind::Brush(ref brush) => brush.paint(cx, positions),
            ToolKind::Info => {
                let state = cx.block_at(last)?.state;
                let reply = Reply::new(format!("{last}: {state}")).with("block", state);
                Ok(Reply { position: Some(Some(last)), ..reply })
            }
            ToolKind::FarWand => {
                cx.session.click(if is_left { Wand::POS1 } else { Wand::POS2 }, last)
            }
            ToolKind::NavigationWand => {
                Err(CommandError::new("the navigation wand works only by clicking")
                    .help("use `/jumpto` or `/thru`"))
            }
            ToolKind::Replacer(_) if is_left => {
                let block = cx.block_at(last)?;
                let reply = Reply::new(format!("The replacer now places {}.", block.state))
                    .with("block", block.state);
                self.become_in_hand(cx, ToolKind::Replacer(Changer::Simple(block))).map(|()| reply)
            }
            ToolKind::Replacer(ref changer) => set(cx, positions.iter().copied(), changer),
            ToolKind::Tree(ref trees) => plant(cx, positions, trees),
            ToolKind::Stacker { range, ref mask } => {
                let blocks = positions.iter().map(|&pos| Ok(Changer::Simple(cx.block_at(pos)?)));
                let blocks = blocks.collect::<Result<Vec<_>>>()?;
                cx.edit(|edit| {
                    let mut rows = positions.iter().zip(&blocks);
                    Ok(rows.try_for_each(|(&pos, it)| {
                        tools::stack(edit, (pos, face), range, mask, it)
                    })?)
                })
            }
            ToolKind::Cycler(chosen) if is_left => {
                let state = cx.block_at(last)?.state;
                let (keys, index) = properties(state, chosen)?;
                let key = keys[(index + 1) % keys.len()];
                let reply =
                    Reply::new(format!("The cycler now changes `{key}`.")).with("property", key);
                self.become_in_hand(cx, ToolKind::Cycler(Some(key))).map(|()| reply)
            }
            ToolKind::Cycler(chosen) => cycle(cx, positions, chosen),
            ToolKind::FloodFill { ref changer, range } => {
                at_each(cx, positions, |edit, pos| tools::flood_fill(edit, pos, range, changer))
            }
            ToolKind::TreeRemover => at_each(cx, positions, tools::remove_floating_tree),
            ToolKind::LongRange { ref left, ref right } => match if is_left { left } else { right }
            {
                removes @ Changer::Simple(block) if block.state.is_air() => {
                    set(cx, positions.iter().copied(), removes)
                }
                places => set(cx, positions.iter().map(|pos| pos.step(face)), places),
            },
            ToolKind::Pickaxe(Pickaxe::Single) => set(cx, positions.iter().copied(), &air),
            ToolKind::Pickaxe(Pickaxe::Area(range)) => {
                at_each(cx, positions, |edit, pos| tools::clear_area(edit, pos, range))
            }
            ToolKind::Pickaxe(Pickaxe::Recursive(range)) => {
                at_each(cx, positions, |edit, pos| tools::flood_fill(edit, pos, range, &air))
            }
        }
    }

    /// Replaces the tool in hand with this one in new settings.
    pub(crate) fn become_in_hand(&self, cx: &mut Context<'_>, kind: ToolKind) -> Result<()> {
        let hand = cx.hand()?;
        cx.session.bindings.bind_tool(hand, Self { kind, ..self.clone() });
        Ok(())
    }
}

impl Brush {
    fn paint(&self, cx: &mut Context<'_>, positions: &[BlockPos]) -> Result<Reply> {
        let stroke = Stroke::new(positions, self.radius, cx.progress)?;
        let global = cx.session.restrictions.mask.clone();
        let masks = Vec::from_iter(global.iter().chain(&self.settings.mask).cloned());
        cx.session.restrictions.mask = (!masks.is_empty()).then_some(Mask::AllOf(masks));
        let reply = self.effect.paint(cx, positions, stroke);
        cx.session.restrictions.mask = global;
        reply
    }
}

impl BrushEffect {
    fn paint(
        &self,
        cx: &mut Context<'_>,
        positions: &[BlockPos],
        stroke: Stroke<'_>,
    ) -> Result<Reply> {
        let effect = match self {
            Self::Blocks(effect) => &**effect,
            Self::Butcher(butcher) => {
                let columns = stroke.columns(cx.height()?)?;
                return butcher_in(
                    cx,
                    Scope::Selection(cx.session.place.dimension.clone(), columns),
                    butcher,
                );
            }
        };
        if let Effect::Clip(clip, _) = effect {
            for Bounds { min, max } in positions.iter().filter_map(|&at| clip.shifted(at).bounds())
            {
                within_limit(min).and(within_limit(max))?;
            }
        }
        let outcome = cx.outcome_of(|edit| Ok(effect.apply(edit, stroke)?))?;
        Ok(if let Effect::Biome { .. } = effect {
            Reply::of_biomes(outcome)
        } else {
            outcome.into()
        })
    }
}

fn set(
    cx: &mut Context<'_>,
    blocks: impl Iterator<Item = BlockPos>,
    changer: &Changer,
) -> Result<Reply> {
    cx.change(&Selection::new(Mould::from_iter(blocks)), &Mask::Any, changer)
}

fn at_each(
    cx: &mut Context<'_>,
    positions: &[BlockPos],
    tool: impl Fn(&mut Transaction<'_>, BlockPos) -> chunkwright_brush::Result<()>,
) -> Result<Reply> {
    cx.edit(|edit| Ok(positions.iter().try_for_each(|&pos| tool(edit, pos))?))
}

/// Fails if no tree grows.
fn plant(cx: &mut Context<'_>, positions: &[BlockPos], trees: &TreeMix) -> Result<Reply> {
    let mut count = 0;
    let reply = cx.edit(|edit| {
        // A click on grass or a flower means the ground under it.
        let ground =
            Vec::from_iter(positions.iter().flat_map(|&pos| [pos, pos.step(Direction::Down)]));
        let planted = trees_at(edit, &ground, trees)?;
        count = planted.count();
        let why = match (count, planted.no_room, planted.too_old) {
            (1.., ..) => return Ok(()),
            (_, 1.., _) => "something is in the way",
            (_, _, 1..) => "the chunks are of a version that lacks its blocks",
            _ => "it needs the top of the ground, and soil that suits it",
        };
        Err(CommandError::new(format!("a tree cannot grow there: {why}")))
    })?;
    Ok(Reply { count: Some(count.into()), ..reply })
}

/// Gives each block the next value of the chosen property.
fn cycle(cx: &mut Context<'_>, positions: &[BlockPos], chosen: Option<&str>) -> Result<Reply> {
    let (release, mut changes) = (cx.editor.world().version().release(), Vec::new());
    for &pos in positions {
        let state = cx.block_at(pos)?.state;
        let (keys, index) = properties(state, chosen)?;
        if let Some(value) = tools::next_value(state, keys[index], release) {
            let amendment = Amendment::Properties(vec![(keys[index].into(), value.into())]);
            changes.push((Selection::from(Bounds::new(pos, pos)), Changer::Amended(amendment)));
        }
    }
    cx.edit(|edit| {
        Ok(changes.iter().try_for_each(|(block, it)| edit.change(block, &Mask::Any, it))?)
    })
}

/// The names of a block's properties, and the index of the chosen one or else of the first.
fn properties(state: BlockState, chosen: Option<&str>) -> Result<(Vec<&'static str>, usize)> {
    let keys = Vec::from_iter(state.properties().map(|(key, _)| key));
    if keys.is_empty() {
        return Err(CommandError::new(format!(
            "{} has no properties to cycle",
            bare(state.kind().name())
        )));
    }
    let index = keys.iter().position(|&key| Some(key) == chosen).unwrap_or(0);
    Ok((keys, index))
}
