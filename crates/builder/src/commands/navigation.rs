//! WorldEdit's commands that move a builder past what is in the way.

use chunkwright_blocks::{BlockKind, BlockState};
use chunkwright_edit::Mask;
use chunkwright_geom::{BlockPos, Bounds, Height, LENGTH_LIMIT, Shape};
use chunkwright_world::{View, WorldView};

use crate::context::Context;
use crate::error::{CommandError, Result};
use crate::language::args::{Args, Signature, defaulted, required, switch};
use crate::language::kind;
use crate::language::{Command, Group};
use crate::place::within_limit;
use crate::sight::SIGHT;
use crate::{Reply, Request, counted};

/// How far from the eyes `/thru` looks for a wall and its other side.
const THROUGH: f64 = 32.0;

pub(super) fn group() -> Group {
    let commands = vec![up(), ceil(), ascend(), descend(), thru(), jumpto(), unstuck()];
    Group { title: "Navigation", commands }
}

fn up() -> Command {
    let distance = required("distance", kind::number(0..=LENGTH_LIMIT as i32), "In blocks");
    Command::named("/up", "navigation.up")
        .summary("Lifts you, and puts glass under your feet. It passes through nothing.")
        .edits()
        .example(&["/up 5"])
        .runs((distance, flies()), |cx, (distance, flies)| {
            let feet = search(cx, |space, from| {
                let (feet, top) = (from.offset(0, distance, 0), space.height().max_y);
                if feet.y > top + 1 {
                    return Err(CommandError::new(format!("the world ends at y = {top}")));
                }
                let above = space.above(from.offset(0, 2, 0)).take(distance as usize);
                match first(above, |pos| space.is_solid(pos))? {
                    Some(pos) => {
                        Err(CommandError::new(format!("the block at {pos} is in the way")))
                    }
                    None => Ok(feet),
                }
            })?;
            hover(cx, feet, flies)
        })
}

fn ceil() -> Command {
    let clearance = kind::number(0..=LENGTH_LIMIT as i32);
    let clearance = defaulted("clearance", clearance, "0", "The blocks to leave above your head");
    Command::named("/ceil", "navigation.ceiling")
        .summary("Lifts you to the ceiling, and puts glass under your feet.")
        .edits()
        .example(&["//at ~,~8,~ //cyl stone 3", "/ceil 1"])
        .runs((clearance, flies()), |cx, (clearance, flies)| {
            let feet = search(cx, |space, from| {
                let ceiling = first(space.above(from.offset(0, 2, 0)), |pos| space.is_solid(pos))?;
                let ceiling = ceiling.ok_or(CommandError::new("there is no ceiling above you"))?;
                Ok(BlockPos { y: from.y.max(ceiling.y - 2 - clearance), ..from })
            })?;
            hover(cx, feet, flies)
        })
}

fn ascend() -> Command {
    Command::named("/ascend|/asc", "navigation.ascend")
        .summary("Takes you to the next floor above.")
        .in_sandbox()
        .example(&["//at ~,~8,~ //cyl stone 3", "/ascend"])
        .runs(levels(), |cx, levels| {
            // Feet on a slab are in its block, so the next block up is still the same floor.
            let floors =
                search(cx, |space, from| space.floors(space.above(from.offset(0, 2, 0)), levels))?;
            change_floor(cx, &floors, "up", "above")
        })
}

fn descend() -> Command {
    Command::named("/descend|/desc", "navigation.descend")
        .summary("Takes you to the next floor below.")
        .in_sandbox()
        .example(&["//tp ~,~20,~", "/descend"])
        .runs(levels(), |cx, levels| {
            let floors = search(cx, |space, from| space.floors(space.below(from), levels))?;
            change_floor(cx, &floors, "down", "below")
        })
}

fn thru() -> Command {
    Command::named("/thru", "navigation.thru")
        .summary("Takes you through the wall that you look at.")
        .in_sandbox()
        .example(&["//at ~,~,~3 //cyl stone 1 3", "/thru"])
        .runs((), |cx, ()| {
            let mut line = cx.session.line_of_sight(THROUGH);
            let lacking = |what| CommandError::new(format!("{what} within {THROUGH} blocks"));
            let feet = search(cx, |space, _| {
                first(&mut line, |pos| space.is_solid(pos))?
                    .ok_or_else(|| lacking("no wall is in sight"))?;
                let places = line.flat_map(|head| [head.offset(0, -1, 0), head]);
                first(places, |feet| space.has_room(feet))?
                    .ok_or_else(|| lacking("there is no room behind the wall"))
            })?;
            Ok(arrive(cx, feet))
        })
}

fn jumpto() -> Command {
    Command::named("/jumpto|/j", "navigation.jumpto")
        .summary("Takes you to the top of the solid block that you look at.")
        .in_sandbox()
        .example(&["//tp ~,~,~ 0 30", "/jumpto"])
        .runs((), |cx, ()| {
            let seen = cx.first_in_sight(SIGHT, &Mask::Solid)?;
            let seen = seen.ok_or_else(|| cx.no_block_in_sight())?;
            let feet = search(cx, |space, _| space.room_from(seen))?;
            Ok(arrive(cx, feet))
        })
}

fn unstuck() -> Command {
    Command::named("/unstuck|/!", "navigation.unstuck")
        .summary("Lifts you out of the blocks that you are stuck in.")
        .in_sandbox()
        .example(&["//tp ~,~-3,~", "/unstuck"])
        .runs((), |cx, ()| {
            let feet = search(cx, |space, from| space.room_from(from))?;
            let is_free = feet == cx.session.place.position;
            let reply = arrive(cx, feet).with("stuck", !is_free);
            Ok(if is_free {
                Reply { message: "You are not stuck.".into(), ..reply }
            } else {
                reply
            })
        })
}

/// Moves a player who is inside a new shape up to the first free space. Other builders stay where
/// they are, since scripts rely on their position.
pub(super) fn lift_player_out_of(cx: &mut Context<'_>, shape: &dyn Shape) -> Result<()> {
    let feet = cx.session.place.position;
    if cx.session.body.is_some() && (shape.contains(feet) || shape.contains(feet.offset(0, 1, 0))) {
        cx.session.place.position = search(cx, |space, from| match space.0.block(from)? {
            Some(_) => space.room_from(from),
            None => Ok(from),
        })?;
    }
    Ok(())
}

fn levels() -> Args<usize> {
    defaulted("levels", kind::number(1..=LENGTH_LIMIT as usize), "1", "How many floors, at most")
}

/// Whether the builder flies, and so needs no glass block to stand on.
fn flies() -> Args<bool> {
    let flags =
        (switch("-f", "Fly, if you can, and place no glass"), switch("-g", "Place glass even so"));
    flags.into_args().then(|cx, (flight, glass)| {
        Ok(flight && !glass && cx.session.body.as_ref().is_none_or(|body| body.may_fly))
    })
}

/// Moves the builder to a place in the air, flying or on a glass block.
fn hover(cx: &mut Context<'_>, feet: BlockPos, flies: bool) -> Result<Reply> {
    if flies {
        let request = cx.session.body.as_ref().map(|_| Request::Fly);
        return Ok(Reply { request, ..arrive(cx, feet) });
    }
    let floor = feet.offset(0, -1, 0);
    let glass = BlockKind::named("glass").map_or(BlockState::AIR, BlockKind::default_state);
    let is_open = Mask::Not(Mask::Solid.into());
    let reply = cx.change(&Bounds::new(floor, floor).into(), &is_open, &glass.into())?;
    Ok(Reply { position: Some(Some(feet)), ..reply.after(arrive(cx, feet).message) })
}

fn change_floor(cx: &mut Context<'_>, floors: &[BlockPos], way: &str, side: &str) -> Result<Reply> {
    let none = || CommandError::new(format!("there is no floor {side} you to stand on"));
    let reply = arrive(cx, *floors.last().ok_or_else(none)?);
    let went = format!("Went {way} {}.", counted(floors.len() as u64, "floor"));
    Ok(reply.after(went).with("floors", floors.len()))
}

fn arrive(cx: &mut Context<'_>, feet: BlockPos) -> Reply {
    cx.session.place.position = feet;
    Reply { position: Some(Some(feet)), ..Reply::new(format!("You are at {feet}.")) }
}

/// Runs a search that starts at the block of the builder's feet.
fn search<T>(cx: &Context<'_>, find: impl FnOnce(&Space<'_>, BlockPos) -> Result<T>) -> Result<T> {
    find(&Space(cx.surroundings()?.view()), within_limit(cx.session.place.position)?)
}

fn first(
    places: impl Iterator<Item = BlockPos>,
    fits: impl Fn(BlockPos) -> Result<bool>,
) -> Result<Option<BlockPos>> {
    places.map(|pos| Ok(fits(pos)?.then_some(pos))).find_map(Result::transpose).transpose()
}

/// A view of the world that tells where a player fits.
struct Space<'a>(WorldView<'a>);

impl Space<'_> {
    fn height(&self) -> Height {
        self.0.height()
    }

    fn is_solid(&self, pos: BlockPos) -> Result<bool> {
        Ok(self.0.block(pos)?.is_some_and(BlockState::is_solid))
    }

    /// Whether a player fits there. Places below the world or in missing chunks do not count.
    fn has_room(&self, feet: BlockPos) -> Result<bool> {
        let is_free = |pos: BlockPos| -> Result<bool> {
            let is_open = |it: BlockState| !it.is_solid() && it.kind().name() != "minecraft:lava";
            Ok(self.0.block(pos)?.map_or(pos.y > self.height().max_y, is_open))
        };
        Ok(is_free(feet)? && is_free(feet.offset(0, 1, 0))?)
    }

    /// The lowest free space at or above a place.
    fn room_from(&self, pos: BlockPos) -> Result<BlockPos> {
        Ok(first(self.above(pos), |feet| self.has_room(feet))?.unwrap_or(pos))
    }

    /// The first of these places at which one can stand.
    fn floors(
        &self,
        mut places: impl Iterator<Item = BlockPos>,
        most: usize,
    ) -> Result<Vec<BlockPos>> {
        let stands =
            |feet: BlockPos| Ok(self.is_solid(feet.offset(0, -1, 0))? && self.has_room(feet)?);
        std::iter::from_fn(|| first(&mut places, stands).transpose()).take(most).collect()
    }

    /// A position and all above it, up to that on top of the world's highest layer.
    fn above(&self, pos: BlockPos) -> impl Iterator<Item = BlockPos> + use<> {
        let Height { min_y, max_y } = self.height();
        (pos.y.max(min_y)..=max_y + 1).map(move |y| BlockPos { y, ..pos })
    }

    /// The positions below this one, from the top down.
    fn below(&self, pos: BlockPos) -> impl Iterator<Item = BlockPos> + use<> {
        let Height { min_y, max_y } = self.height();
        (min_y..pos.y.min(max_y + 2)).rev().map(move |y| BlockPos { y, ..pos })
    }
}
