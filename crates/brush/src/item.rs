//! Using an item on many blocks.

use chunkwright_blocks::{BlockKind, BlockState, DataVersion, bare};
use chunkwright_edit::{Changer, Margin, Mask, Result, Selection, Transaction};
use chunkwright_geom::Direction;
use chunkwright_terrain::planting::{Area, flora};

use crate::search::{find, under};

/// The blocks that a hoe turns into farmland.
const TILLED: &[&str] = &["grass_block", "dirt", "dirt_path"];
/// The blocks that a shovel turns into a path.
const FLATTENED: &[&str] =
    &["grass_block", "dirt", "coarse_dirt", "rooted_dirt", "podzol", "mycelium"];

/// An item, and the face of each block that it is used on.
#[derive(Clone, Debug)]
pub struct Item {
    effect: ItemEffect,
    face: Direction,
}

#[derive(Clone, Debug)]
enum ItemEffect {
    /// Puts a block in the air on the face of a solid one.
    Place(Changer),
    /// Turns any of these blocks into another, if it has air above it.
    Dig(&'static [&'static str], BlockState),
    Strip,
    Fertilise,
}

impl Item {
    /// Bone meal, a hoe, a shovel, an axe, flint and steel, a bucket of water or lava, or an item
    /// that is named as a block of `version` is.
    pub fn named(name: &str, face: Direction, version: DataVersion) -> Option<Self> {
        let release = version.release();
        let place = |block| Some(ItemEffect::Place(release.parse(block).ok()?.into()));
        let dig =
            |soils, block| Some(ItemEffect::Dig(soils, BlockKind::named(block)?.default_state()));
        let effect = match bare(name) {
            "bone_meal" => ItemEffect::Fertilise,
            "flint_and_steel" | "fire_charge" => place("fire")?,
            "water_bucket" => place("water")?,
            "lava_bucket" => place("lava")?,
            tool if tool.ends_with("_hoe") => dig(TILLED, "farmland")?,
            tool if tool.ends_with("_shovel") => dig(FLATTENED, "dirt_path")?,
            tool if tool.ends_with("_axe") => ItemEffect::Strip,
            _ => place(name)?,
        };
        Some(Self { effect, face })
    }

    pub(crate) fn use_on(&self, edit: &mut Transaction<'_>, blocks: &Selection) -> Result<()> {
        match self.effect {
            ItemEffect::Place(ref changer) => {
                let solid = find(edit, blocks, Margin::None, |canvas, section, _| {
                    Ok(canvas.section(section.y)?.matching(BlockState::is_solid))
                })?;
                edit.change(&Selection::new(solid.shifted(self.face.offset())), &Mask::Air, changer)
            }
            ItemEffect::Dig(soils, result) => edit.paint(blocks, |canvas| {
                canvas.selected().sections().try_for_each(|(y, _)| {
                    let soil =
                        canvas.section(y)?.matching(|it| soils.contains(&bare(it.kind().name())));
                    canvas.fill(y, &result.into(), &(soil & &under(canvas, y, BlockState::is_air)?))
                })
            }),
            ItemEffect::Strip => convert(edit, blocks, stripped),
            ItemEffect::Fertilise => {
                convert(edit, blocks, ripe)?;
                flora(edit, Area { selection: blocks, mask: &Mask::Any, density: 100.0 }).map(drop)
            }
        }
    }
}

/// Replaces each block for which `rule` gives another.
fn convert(
    edit: &mut Transaction<'_>,
    blocks: &Selection,
    rule: fn(BlockState) -> Option<BlockState>,
) -> Result<()> {
    edit.paint(blocks, |canvas| {
        canvas.selected().sections().try_for_each(|(y, _)| {
            let old = canvas.section(y)?;
            canvas.write(
                y,
                &old.map(|it| rule(it).unwrap_or(it)),
                &old.matching(|it| rule(it).is_some()),
            )
        })
    })
}

fn stripped(log: BlockState) -> Option<BlockState> {
    let axis = log.get("axis")?;
    BlockKind::named(&format!("stripped_{}", bare(log.kind().name())))?
        .default_state()
        .with("axis", axis)
}

fn ripe(crop: BlockState) -> Option<BlockState> {
    let age = match bare(crop.kind().name()) {
        "wheat" | "carrots" | "potatoes" | "melon_stem" | "pumpkin_stem" => "7",
        "beetroots" | "sweet_berry_bush" => "3",
        "cocoa" => "2",
        _ => return None,
    };
    crop.with("age", age)
}
