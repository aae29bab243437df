//! Making a new entity from a type and typed data.

use chunkwright_blocks::{DataVersion, bare};
use chunkwright_clip::entity::{put, strip_identity};
use chunkwright_edit::{Canvas, Result, Selection, Transaction};
use chunkwright_geom::{BlockPos, Bounds};
use chunkwright_nbt::{Compound, Value};

/// From this snapshot of 1.21.5, a hanging entity's block is `block_pos`.
const BLOCK_POS: DataVersion = DataVersion(4314);

/// Why an entity cannot be made.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages document the variants")]
pub enum CannotSummon {
    #[error("there is no entity `{0}` in {1}")]
    UnknownType(String, DataVersion),
    #[error("the game does not save a `{0}` in a chunk")]
    NotSaved(String),
    #[error("each of the `Passengers` is written `{{id:\"type\"}}`")]
    BadPassenger,
}

/// An entity that is ready to be added to a world.
#[derive(Clone, Debug)]
pub struct Summon {
    data: Compound,
    version: DataVersion,
    block: BlockPos,
}

impl Summon {
    /// An entity of this type at `point`. `data` is in the format of `version`. A UUID in it is
    /// dropped, since the game refuses one that is already in use.
    pub fn new(
        id: &str,
        mut data: Compound,
        point: [f64; 3],
        version: DataVersion,
    ) -> Result<Self, CannotSummon> {
        data.insert("id", id);
        complete(&mut data, version)?;
        strip_identity(&mut data);
        put(&mut data, version, point);
        Ok(Self { data, version, block: BlockPos::containing(point) })
    }

    /// Its type, with the namespace.
    pub fn id(&self) -> String {
        super::id_of(&self.data)
    }

    /// The block that it stands in.
    pub fn block(&self) -> BlockPos {
        self.block
    }

    /// Its saved data, which has no UUID.
    pub fn into_data(self) -> Compound {
        self.data
    }

    /// Adds it, unless its chunk is missing or may not be changed.
    pub fn apply(&self, edit: &mut Transaction<'_>) -> Result<()> {
        let anchor = Canvas::entity_anchor(&self.data, self.block.chunk(), edit.height()?);
        let place = Selection::from(Bounds::new(anchor, anchor));
        edit.paint(&place, |canvas| canvas.add_entity(self.data.clone(), self.version).map(drop))
    }
}

/// Spells the types of an entity and its passengers as the version does, and adds the tags for the
/// block of one that hangs, which [`put`] fills in.
fn complete(entity: &mut Compound, version: DataVersion) -> Result<(), CannotSummon> {
    let typed = entity.str("id").ok_or(CannotSummon::BadPassenger)?.into_owned();
    let name = bare(&typed);
    if matches!(name, "player" | "fishing_bobber" | "lightning_bolt") {
        return Err(CannotSummon::NotSaved(typed));
    }
    if !name.contains(':') {
        let id = version.spell_entity(name);
        entity.insert("id", id.ok_or_else(|| CannotSummon::UnknownType(typed.clone(), version))?);
    }
    if matches!(name, "item_frame" | "glow_item_frame" | "painting" | "leash_knot") {
        if version < BLOCK_POS {
            ["TileX", "TileY", "TileZ"].into_iter().for_each(|key| drop(entity.insert(key, 0)));
        } else {
            entity.insert("block_pos", vec![0_i32; 3]);
        }
    }
    let Some(passengers) = entity.get_mut("Passengers") else { return Ok(()) };
    let passengers = passengers.as_list_mut().ok_or(CannotSummon::BadPassenger)?;
    passengers
        .iter_mut()
        .map(Value::as_compound_mut)
        .try_for_each(|passenger| complete(passenger.ok_or(CannotSummon::BadPassenger)?, version))
}
