//! Visiting all that can hold items or text: block entities, entities and players.

use chunkwright_blocks::DataVersion;
use chunkwright_chunk::entity::{uuid_of, with_passengers};
use chunkwright_chunk::{Layer, position_of};
use chunkwright_edit::Result;
use chunkwright_geom::BlockPos;
use chunkwright_nbt::Compound;
use chunkwright_world::{self as world, DimensionId, Key};
use rayon::prelude::*;

use super::bytes::{Ids, supported_version};
use super::collector::{Batch, Collector};
use super::scan::{Visit, inflated};
use super::{Matches, Scope, Search};
use crate::entities::id_of;

/// What holds an item or a text.
#[derive(Clone, Debug)]
pub enum Holder {
    /// A block entity, by the name of its block.
    Block(String),
    /// An entity, by its type and UUID.
    Entity(String, Option<u128>),
    /// A saved player, by name if that is known, and by UUID.
    Player(String, u128),
}

/// The data of one holder.
pub(super) struct Contents<'a> {
    pub(super) data: &'a Compound,
    pub(super) version: DataVersion,
    pub(super) position: BlockPos,
    /// Naming a block takes decoding its section, so that waits for a hit.
    pub(super) holder: &'a dyn Fn() -> Holder,
}

impl Search<'_> {
    /// Hands `look` each holder in the scope that may have one of `ids`, or without those every
    /// holder. A passenger is a holder of its own, so `look` should not enter `Passengers`.
    pub(super) fn in_holders<T: Send>(
        &self,
        ids: Option<&Ids<'_>>,
        look: impl Fn(&Contents<'_>, &mut Batch<'_, T>) + Sync,
    ) -> Result<Matches<T>> {
        let collector = Collector::new(self);
        let test = |bytes: &[u8]| ids.is_none_or(|ids| ids.occur_in(bytes));
        // A record of entities that cannot be read is reported by the visit.
        let entities_may_match = |key: &Key| match inflated(self.world, key) {
            Ok(nbt) => nbt.is_some_and(|nbt| test(&nbt) || supported_version(&nbt).is_none()),
            Err(_) => true,
        };
        let mut warnings = self.scan_with(
            |_| Ok(()),
            |chunk| test(chunk.nbt) || entities_may_match(&chunk.key.in_layer(Layer::Entities)),
            |(), visit| {
                collector.in_chunk(visit, |batch| in_chunk(visit, &test, |it| look(it, batch)))
            },
        )?;
        if let Scope::Everywhere { players: true, .. } = self.scope {
            warnings.extend(self.in_players(&collector, &look)?);
        }
        Ok(collector.finish(warnings))
    }

    /// Returns a warning for each file that cannot be read.
    fn in_players<T: Send>(
        &self,
        collector: &Collector<'_, T>,
        look: &(impl Fn(&Contents<'_>, &mut Batch<'_, T>) + Sync),
    ) -> Result<Vec<String>> {
        let files = self.world.folder().players().map_err(world::Error::from)?;
        let warnings = files.par_iter().enumerate().map(|(index, file)| -> Result<_> {
            self.progress.check()?;
            let player = match file.read() {
                Ok(player) => player,
                Err(error) => return Ok(Some(error.to_string())),
            };
            let (dimension, position) = match &player.place {
                Some(place) => (place.dimension.clone(), BlockPos::containing(place.position)),
                None => (DimensionId::overworld(), self.world.spawn()),
            };
            let holder = &|| Holder::Player(player.label(file), file.uuid.as_u128());
            let version = player.version.unwrap_or(self.world.version());
            let contents = Contents { data: &player.nbt, version, position, holder };
            collector.in_player(index, &dimension, |batch| look(&contents, batch))?;
            Ok(None)
        });
        warnings.filter_map(Result::transpose).collect()
    }
}

fn in_chunk(
    visit: &Visit<'_>,
    test: &impl Fn(&[u8]) -> bool,
    mut look: impl FnMut(&Contents<'_>),
) -> Result<()> {
    let chunk = visit.chunk;
    for data in &chunk.block_entities_where(test) {
        // The game drops a block entity that lies outside its chunk.
        let position = position_of(data).filter(|&at| at.chunk() == chunk.pos() && visit.holds(at));
        let Some(position) = position else { continue };
        let holder = &|| {
            let block = chunk.block(position).ok().filter(|block| !block.is_air());
            Holder::Block(block.map_or_else(|| id_of(data), |block| block.kind().to_string()))
        };
        look(&Contents { data, version: chunk.version(), position, holder });
    }
    for (version, root) in visit.entities(test)? {
        for data in with_passengers(&root) {
            let holder = &|| Holder::Entity(id_of(data), uuid_of(data));
            look(&Contents { data, version, position: visit.position_of(&root), holder });
        }
    }
    Ok(())
}
