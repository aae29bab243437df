//! The blocks of `B`, `P` and `T`.

use chunkwright_blocks::{BlockState, DataVersion, PartialState, legacy};
use chunkwright_convert::legacy::settle;
use chunkwright_geom::BlockPos;
use chunkwright_nbt::{Compound, Value, snbt};

use super::tokens::{is_numeric, number, pair};
use crate::sites::source::{WordError, word_error};

/// The tag in a block's SNBT that says which version of the game the rest is from.
pub(crate) const VERSION_TAG: &str = "DataVersion";

/// A block as a script gives it.
#[derive(Clone, Debug)]
pub(crate) struct Block {
    pub state: BlockState,
    stated: Stated,
    /// Its block entity, and the version that this is in.
    pub data: Option<(Compound, DataVersion)>,
}

/// Which of a block's properties are final, whatever its neighbours are.
#[derive(Clone, Debug)]
enum Stated {
    /// Those that its numeric metadata holds.
    Metadata,
    /// Those that were typed after its name.
    Typed(PartialState),
    All,
}

impl Block {
    /// A block of a schematic, all of whose properties stay.
    pub(super) fn exact(state: BlockState, data: Option<(Compound, DataVersion)>) -> Self {
        Self { state, stated: Stated::All, data }
    }

    /// Reads `id,meta`, or a modern name with any properties and SNBT.
    pub(super) fn parse(arguments: &str, version: DataVersion) -> Result<Self, WordError<'_>> {
        if is_numeric(arguments) {
            let (id, meta) = pair(arguments);
            let meta = if meta.is_empty() { 0 } else { number(meta, "metadata", 0..=15)? };
            let state = id.parse().ok().and_then(|id| legacy(id, meta));
            let state =
                state.ok_or_else(|| word_error(id, "was no block's id in 1.12 or before"))?;
            return Ok(Self { state, stated: Stated::Metadata, data: None });
        }
        let (name, data) = arguments.split_at(arguments.find('{').unwrap_or(arguments.len()));
        // A name may stand where the id did, with the metadata of 0 still after it.
        let is_zero = |meta: &str| meta.trim().bytes().all(|byte| byte == b'0');
        let name = name.rsplit_once(',').filter(|it| is_zero(it.1)).map_or(name, |it| it.0);
        let typed = (version.release().parse(name.trim_end()))
            .map_err(|error| (name.get(error.range.start..).unwrap_or(name), error.to_string()))?;
        let data = (!data.is_empty()).then(|| block_entity(data, version)).transpose()?;
        Ok(Self { state: typed.state(), stated: Stated::Typed(typed), data })
    }

    /// Whether `T` places it: it has a block entity, or had one in an older version.
    pub(super) fn is_tile(&self, version: DataVersion) -> bool {
        let once = ["piston", "_bed", "note_block", "flower_pot"];
        version.release().block_entity(self.state).is_some()
            || !self.state.kind().is_vanilla()
            || once.iter().any(|end| self.state.kind().name().ends_with(end))
    }

    /// Whether the text names a block that `T` places and gives it SNBT, however wrong the rest is.
    pub(super) fn is_tile_with_data(arguments: &str, version: DataVersion) -> bool {
        let name = arguments.split(['[', '{']).next().unwrap_or_default();
        arguments.contains('{') && Self::parse(name, version).is_ok_and(|it| it.is_tile(version))
    }

    /// Its state, with the properties that the script leaves open taken from its neighbours.
    pub(crate) fn among(
        &self,
        pos: BlockPos,
        block_at: &impl Fn(BlockPos) -> BlockState,
    ) -> BlockState {
        let typed = match &self.stated {
            Stated::Metadata => return settle(pos, self.state, block_at),
            Stated::Typed(typed) => typed,
            Stated::All => return self.state,
        };
        let (own, settled) = (self.state, settle(pos, self.state, block_at));
        if settled == own {
            return own;
        }
        if settled.kind() != own.kind() || own.joins() && !typed.leaves_joins_open() {
            return own;
        }
        let stated = own.properties().filter(|(key, _)| typed.is_stated(key));
        stated.fold(settled, |state, (key, value)| state.with(key, value).unwrap_or(state))
    }
}

fn block_entity(text: &str, world: DataVersion) -> Result<(Compound, DataVersion), WordError<'_>> {
    let parsed = snbt::parse(text);
    let parsed = parsed.map_err(|it| (text.get(it.offset..).unwrap_or(text), it.message))?;
    let Value::Compound(mut data) = parsed else {
        return Err(word_error(text, "is not a compound"));
    };
    let stated = data.remove(VERSION_TAG).and_then(|it| it.as_int()?.try_into().ok());
    match stated.map_or(world, DataVersion) {
        version if version > DataVersion::NEWEST => Err(word_error(text, "is from too new a game")),
        version => Ok((data, version)),
    }
}
