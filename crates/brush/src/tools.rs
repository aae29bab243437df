//! The tools that act on one clicked block and what is connected to it.

use chunkwright_blocks::{BlockState, Release, Tag, bare};
use chunkwright_edit::operations::Reach;
use chunkwright_edit::{Changer, Margin, Mask, Selection, Transaction};
use chunkwright_geom::{BlockPos, Bounds, Direction, Mould, SectionMask};
use chunkwright_terrain::BlockClass;
use chunkwright_world::View;
use rustc_hash::FxHashSet;

use crate::stroke::distance_squared;
use crate::{Error, Result};

/// How far from the clicked block a floating tree is followed.
const TREE_REACH: f64 = 100.0;

/// Changes the blocks of the clicked kind that are connected to it by their faces, within `range`.
/// A click on air does nothing.
pub fn flood_fill(
    edit: &mut Transaction<'_>,
    at: BlockPos,
    range: u32,
    changer: &Changer,
) -> Result<()> {
    let Some(clicked) = existing_block(edit, at)? else { return Ok(()) };
    // A reach adds half a block to its radius.
    let reach = Reach::new(at, (f64::from(range) - 0.5).max(0.0))?;
    let found = reach.connected(edit, |state| state.kind() == clicked.kind())?;
    Ok(edit.change(&Selection::new(found), &Mask::Any, changer)?)
}

/// Removes the blocks of the clicked kind in the cube that reaches `range` blocks from it.
pub fn clear_area(edit: &mut Transaction<'_>, at: BlockPos, range: u32) -> Result<()> {
    let Some(clicked) = existing_block(edit, at)? else { return Ok(()) };
    Ok(edit.paint(&Bounds::new(at, at).grown(range as i32).into(), |canvas| {
        canvas.selected().sections().try_for_each(|(y, _)| {
            let alike = canvas.section(y)?.matching(|state| state.kind() == clicked.kind());
            canvas.fill(y, &BlockState::AIR.into(), &alike)
        })
    })?)
}

/// Fills the row that leads out of a block's face, for at most `range` blocks and while they pass
/// the mask.
pub fn stack(
    edit: &mut Transaction<'_>,
    (at, face): (BlockPos, Direction),
    range: u32,
    mask: &Mask,
    changer: &Changer,
) -> Result<()> {
    let row = Vec::from_iter(
        std::iter::successors(Some(at), |pos| Some(pos.step(face))).skip(1).take(range as usize),
    );
    edit.hold_within(row.iter().map(|pos| pos.chunk()), Margin::of(mask))?;
    let (world, seed, mut free) = (edit.before()?, edit.draw_seed(), Mould::new());
    for part in row.chunk_by(|a, b| a.section() == b.section()) {
        let (section, mut cells) = (part[0].section(), SectionMask::EMPTY);
        let passed = mask.cells(&world, section, seed)?;
        part.iter()
            .map(|pos| pos.cell())
            .take_while(|&it| passed.get(it))
            .for_each(|it| cells.set(it));
        free.insert_mask(section, &cells);
        if (cells.count() as usize) < part.len() {
            break;
        }
    }
    Ok(edit.change(&Selection::new(free), &Mask::Any, changer)?)
}

/// Removes the logs, leaves, mushroom blocks and vines that touch the clicked one, also at an edge
/// or a corner. Fails if any but leaves and vines has a face on another solid block.
pub fn remove_floating_tree(edit: &mut Transaction<'_>, at: BlockPos) -> Result<()> {
    let (parts, world) = (TreeParts::new(), edit.before()?);
    let (view, mut held) = (world.view(), FxHashSet::default());
    let mut block_at = |pos: BlockPos| -> Result<_> {
        if held.insert(pos.chunk()) {
            edit.job().progress.check()?;
            edit.hold([pos.chunk()].into_iter())?;
        }
        Ok(view.block(pos)?)
    };
    let clicked = block_at(at)?.and_then(|block| parts.of(block)).ok_or(Error::NotATree(at))?;
    let (mut tree, mut pending) = (FxHashSet::from_iter([at]), vec![(at, clicked)]);
    while let Some((pos, part)) = pending.pop() {
        for next in Bounds::new(pos, pos).grown(1).positions() {
            if tree.contains(&next) || distance_squared(next, at) > TREE_REACH * TREE_REACH {
                continue;
            }
            let Some(block) = block_at(next)? else { continue };
            if let Some(part) = parts.of(block) {
                tree.insert(next);
                pending.push((next, part));
            } else if part == TreePart::Wood
                && distance_squared(next, pos) == 1.0
                && BlockClass::of(block) == BlockClass::Ground
            {
                return Err(Error::NotFloating(next));
            }
        }
    }
    let tree = Selection::new(Mould::from_iter(tree));
    Ok(edit.change(&tree, &Mask::Any, &BlockState::AIR.into())?)
}

/// The value that a block's property has next, among those that `release` has. After the last comes
/// the first.
pub fn next_value(block: BlockState, key: &str, release: &Release) -> Option<&'static str> {
    let differs_only_there = |other: &BlockState| {
        other.get(key).and_then(|value| block.with(key, value)) == Some(*other)
    };
    let states = Vec::from_iter(block.kind().states().filter(differs_only_there));
    let index = states.iter().position(|&state| state == block)?;
    let mut following = states[index + 1..].iter().chain(&states[..=index]);
    following.find(|&&state| release.nearest(state) == Some(state))?.get(key)
}

fn existing_block(edit: &Transaction<'_>, at: BlockPos) -> Result<Option<BlockState>> {
    edit.hold([at.chunk()].into_iter())?;
    Ok(edit.before()?.view().block(at)?.filter(|block| !block.is_air()))
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum TreePart {
    /// What holds a tree up.
    Wood,
    /// What may rest on the ground without holding it up.
    Foliage,
}

struct TreeParts {
    logs: Option<Tag>,
    leaves: Option<Tag>,
}

impl TreeParts {
    fn new() -> Self {
        Self { logs: Tag::named("logs"), leaves: Tag::named("leaves") }
    }

    fn of(&self, block: BlockState) -> Option<TreePart> {
        let is_in = |tag: Option<Tag>| tag.is_some_and(|tag| tag.contains(block.kind()));
        match bare(block.kind().name()) {
            "mushroom_stem" | "brown_mushroom_block" | "red_mushroom_block" => Some(TreePart::Wood),
            "vine" => Some(TreePart::Foliage),
            _ if is_in(self.logs) => Some(TreePart::Wood),
            _ => is_in(self.leaves).then_some(TreePart::Foliage),
        }
    }
}
