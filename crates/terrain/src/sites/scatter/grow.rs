//! Adding sites to newly generated chunks.

use std::sync::Arc;

use chunkwright_chunk::{ChunkWriter, Entities, Fault, Layer, Record};
use chunkwright_convert::{Converter, Losses, reset_foreign_times};
use chunkwright_fs::Disk;
use chunkwright_geom::{ChunkPos, Height};
use chunkwright_world::{DimensionId, Key, Notes, Result, World};

use super::planner::{Decision, Land, SitePlanner, memoized};
use crate::sites::list::find;
use crate::sites::placed::ChunkPart;
use crate::sites::{SiteError, SiteList, Source};

impl SiteList {
    /// The list in the world's own folder. If there is none, it is empty.
    pub(crate) fn of(world: &World) -> Result<Self, SiteError> {
        let mut files = Disk::list(&Self::folder(world))?;
        files.retain(|path| path.is_file());
        let Some(path) = find(&files, Self::FILE) else { return Ok(Self::default()) };
        Self::parse(&Source::read(path)?, &files, world.version())
    }
}

/// The records of a new chunk of the overworld: the `bare` land, with its part of each site.
///
/// A site that would reach into a chunk that was made without it is left out.
pub(crate) fn grow(
    world: &World,
    list: &SiteList,
    pos: ChunkPos,
    bare: impl Fn(&mut ChunkWriter<'_>) -> Result<(), Fault> + Sync,
) -> Result<Vec<(Key, Record)>> {
    let (dimension, made) = (DimensionId::overworld(), Default::default());
    let generate = |pos| {
        memoized(&made, pos, || {
            let record = world.new_chunk(pos, &bare)?;
            Ok(world.open_chunk(&Key::terrain(&dimension, pos), Some(&record))?.map(Arc::new))
        })
    };
    let (planner, key) = (
        SitePlanner::new(world, &dimension, list, Land::Bare(&generate)),
        Key::terrain(&dimension, pos),
    );
    let (mut chunk_part, mut notes) = (ChunkPart::default(), Notes::default());
    let columns = pos.bounds(Height::new(0, 0));
    for start in planner.reaching(columns) {
        if let Decision::Build(proposal) = planner.decision(start)?
            && proposal.built.area.intersection(columns).is_some()
        {
            proposal.placed.chunk_parts.get(&pos).into_iter().for_each(|it| chunk_part.add(it));
            proposal.built.note(&mut notes.facts);
        }
    }

    let mut entities = None;
    let terrain = world.new_chunk(pos, |writer| {
        bare(writer)?;
        chunk_part
            .sections()
            .try_for_each(|(y, blocks, cells)| writer.write(y, &blocks, &cells))?;
        for (pos, mut data, from) in chunk_part.block_entities {
            let game_time = world.folder().level().map_or(0, |level| level.game_time);
            reset_foreign_times(&mut data, game_time, &mut Losses::default());
            let state = writer.section(pos.y >> 4)?.get(pos.cell());
            let data = Converter::new(from, world.version()).block_entity(
                state,
                data,
                &mut Losses::default(),
            );
            data.into_iter().for_each(|data| writer.set_block_entity(pos, data));
        }
        let mut all = Entities::open(Some(writer.chunk()), None)?;
        if let Some((_, list)) = all.list_for_new() {
            list.extend(chunk_part.entities);
        }
        entities = all.to_record();
        Ok(())
    })?;
    let layers = [
        (Layer::Terrain, Some(terrain)),
        (Layer::Entities, entities),
        (Layer::Notes, notes.to_record()),
    ];
    Ok(layers
        .into_iter()
        .filter_map(|(layer, record)| Some((key.in_layer(layer), record?)))
        .collect())
}
