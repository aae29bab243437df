//! What a foundation is made of.

use std::sync::LazyLock;

use chunkwright_blocks::{BlockKind, BlockState};
use chunkwright_geom::BlockPos;
use chunkwright_world::{Result, View};

use crate::class::{block, kinds};
use crate::ground::bed;
use crate::plan::PlanBuilder;

/// The blocks of a foundation, and of ground that a clearance lays bare.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Materials {
    /// The top layer.
    pub surface: BlockState,
    /// The few layers beneath it.
    pub platform: BlockState,
    /// All layers below those.
    pub stone: BlockState,
    /// What lies on the surface, such as snow.
    pub dust: Option<BlockState>,
}

/// Kinds of ground that are their own surface, with the platform and stone beneath them.
const SOILS: [(&str, &str, &str); 11] = [
    ("coarse_dirt moss_block mycelium pale_moss_block podzol", "dirt", "stone"),
    ("sand sandstone", "sandstone", "sandstone"),
    ("red_sand red_sandstone", "red_sandstone", "red_sandstone"),
    ("#badlands_terracotta", "terracotta", "terracotta"),
    ("andesite calcite diorite granite gravel stone", "stone", "stone"),
    ("deepslate tuff", "deepslate", "deepslate"),
    ("mud", "mud", "stone"),
    ("blue_ice packed_ice snow_block", "packed_ice", "stone"),
    ("#nylium netherrack soul_sand soul_soil", "netherrack", "netherrack"),
    ("basalt blackstone", "blackstone", "blackstone"),
    ("end_stone", "end_stone", "end_stone"),
];

impl Materials {
    /// The materials that match the ground in the column of `pos`, such as sand on sandstone in a
    /// desert. The default is grass on dirt on stone. There is no dust.
    pub fn suiting(view: &dyn View, pos: BlockPos) -> Result<Self> {
        let found = bed(view, pos)?.map(|pos| view.block(pos)).transpose()?.flatten();
        Ok(Self::of_ground(found))
    }

    /// The materials that match this block of ground.
    pub(crate) fn of_ground(found: Option<BlockState>) -> Self {
        static KINDS: LazyLock<[Vec<BlockKind>; SOILS.len()]> =
            LazyLock::new(|| SOILS.map(|row| kinds(row.0).collect()));
        let soil = found.map(BlockState::kind).and_then(|kind| {
            let (_, platform, stone) = SOILS[KINDS.iter().position(|row| row.contains(&kind))?];
            Some((kind.default_state(), platform, stone))
        });
        let (surface, platform, stone) = soil.unwrap_or((block("grass_block"), "dirt", "stone"));
        Self { surface, platform: block(platform), stone: block(stone), dust: None }
    }

    /// The same without soil: its stone in every layer.
    pub(crate) fn bare(self) -> Self {
        Self { surface: self.stone, platform: self.stone, ..self }
    }

    /// Makes `pos` the surface, with dust in the air above it.
    pub(super) fn cover(&self, draft: &mut PlanBuilder<'_>, pos: BlockPos) -> Result<()> {
        let above = pos.offset(0, 1, 0);
        let is_free = draft.block(above)?.is_some_and(BlockState::is_air);
        let Some(dust) = self.dust.filter(|_| is_free) else { return draft.put(pos, self.surface) };
        let snowy =
            self.surface.with("snowy", "true").filter(|_| dust.kind() == block("snow").kind());
        draft.put(pos, snowy.unwrap_or(self.surface))?;
        draft.put(above, dust)
    }
}
