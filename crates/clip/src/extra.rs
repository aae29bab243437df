//! The NBT that a clip holds beside its blocks.

use crate::entity;
use chunkwright_blocks::DataVersion;
use chunkwright_geom::BlockPos;
use chunkwright_nbt::{Compound, Kind, Text, Writer};
use serde::{Deserialize, Serialize};

/// A block entity, a scheduled tick or an entity, in the format of the game version that wrote it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Extra {
    /// Whether it is a block entity, a tick or an entity.
    pub role: Role,
    /// The block that it belongs to.
    pub pos: BlockPos,
    version: i32,
    /// As bytes, which take a tenth of a tree's memory.
    #[serde(with = "serde_bytes")]
    nbt: Vec<u8>,
}

/// What an [`Extra`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[allow(missing_docs, reason = "the names say it all")]
pub enum Role {
    BlockEntity,
    BlockTick,
    FluidTick,
    Entity,
}

impl Extra {
    /// A block entity or a tick, in the form that a chunk has. Its own `x`, `y` and `z` are dropped.
    pub fn new(role: Role, pos: BlockPos, version: DataVersion, data: &Compound) -> Self {
        let is_kept =
            |key: &Text| role == Role::Entity || !matches!(key.as_bytes(), b"x" | b"y" | b"z");
        Self::written(role, pos, version, |out| out.entries(data.iter().filter(|it| is_kept(it.0))))
    }

    /// Builds one whose NBT compound is filled in by `write`.
    pub(crate) fn written(
        role: Role,
        pos: BlockPos,
        version: DataVersion,
        write: impl FnOnce(&mut Writer<'_>),
    ) -> Self {
        let mut nbt = Vec::with_capacity(64);
        let mut out = Writer::new(&mut nbt);
        out.field(Kind::Compound, "");
        write(&mut out);
        out.end();
        Self { role, pos, version: version.0, nbt }
    }

    /// An entity, if it has a position.
    pub fn entity(version: DataVersion, data: &Compound) -> Option<Self> {
        Some(Self::new(Role::Entity, entity::home_block(data)?, version, data))
    }

    /// The version whose form its data has.
    pub fn version(&self) -> DataVersion {
        DataVersion(self.version)
    }

    /// Its data.
    pub fn data(&self) -> Compound {
        // These bytes were written from a tree, and have passed a checksum since.
        Compound::from_bytes(&self.nbt).unwrap_or_default()
    }

    /// Its data as NBT bytes, which can be compared without decoding them.
    pub fn stored(&self) -> &[u8] {
        &self.nbt
    }

    pub(crate) fn size(&self) -> usize {
        size_of::<Self>() + self.nbt.len()
    }
}
