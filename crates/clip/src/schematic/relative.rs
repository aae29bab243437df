//! Positions inside entities that a file counts from its own box, and not from the world's 0,0,0.

use crate::relocation::{Referent, Relocation, relocate_fields};
use chunkwright_geom::{BlockPos, Bounds};
use chunkwright_nbt::Compound;

/// The fields that Litematica counts from a region's position.
pub(super) const IN_LITEMATICA: &[&str] = &["leash", "home_pos"];

/// The fields that our files without a [stamp](super::stamp) count from the lowest corner, in all
/// formats but Sponge v2, and the keys on the way to them.
#[rustfmt::skip]
pub(super) const IN_UNSTAMPED_FILES: &[&str] = &[
    "leash", "hive_pos", "flower_pos", "sleeping_pos", "home_pos", "bound_pos", "anchor_pos",
    "Leash", "HivePos", "FlowerPos", "SleepingX", "HomePosX", "BoundX", "AX",
    "Passengers", "Brain", "memories",
    "minecraft:home", "minecraft:job_site", "minecraft:potential_job_site",
    "minecraft:meeting_point", "minecraft:liked_noteblock",
];

/// Moves block positions by an offset.
pub(super) struct Shift {
    pub by: BlockPos,
    /// If given, only those that land in this box move.
    pub into: Option<Bounds>,
}

impl Shift {
    pub(super) fn apply(&self, entity: &mut Compound, fields: &[&str]) {
        relocate_fields(entity, fields, self);
    }
}

impl Relocation for Shift {
    fn block(&self, pos: BlockPos, _: Referent) -> Option<BlockPos> {
        Some(pos + self.by).filter(|&new| self.into.is_none_or(|bounds| bounds.contains(new)))
    }

    fn point(&self, _: [f64; 3]) -> Option<[f64; 3]> {
        None
    }
}
