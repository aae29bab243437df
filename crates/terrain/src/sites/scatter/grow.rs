//! Adding sites to newly generated chunks.

use std::sync::Arc;

use chunkwright_blocks::BlockState;
use chunkwright_chunk::{Chunk, ChunkWriter, Entities, Fault, Layer, Record, Section};
use chunkwright_convert::{Converter, Losses, reset_foreign_times};
use chunkwright_fs::Disk;
use chunkwright_geom::{BlockPos, ChunkPos, Height, SectionPos};
use chunkwright_world::{DimensionId, Key, Notes, Progress, Result, View, World};

use super::planner::{Decision, Land, SitePlanner, memoized};
use crate::sites::list::find;
use crate::sites::{SiteError, SiteList, Source, felling};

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
    let (mut notes, mut proposals, mut fellings) = (Notes::default(), Vec::new(), Vec::new());
    let (columns, progress) = (pos.bounds(Height::new(0, 0)), Progress::default());
    let land = BareLand { height: world.height(&dimension)?, generate: &generate };
    // A tree in this chunk may stand in the way of a site in another.
    for start in planner.reaching(columns.grown(felling::TREE_REACH)) {
        let Decision::Build(proposal) = planner.decision(start)? else { continue };
        let touched = felling::trees_in_the_way(&proposal.placed.chunk_parts, &land, &progress)?;
        if felling::chunks_around(&touched).any(|chunk| chunk == pos) {
            fellings.push(felling::fell(&land, touched, &progress)?);
        }
        if proposal.built.area.intersection(columns).is_some() {
            proposal.built.note(&mut notes.facts);
            proposals.push(proposal);
        }
    }
    let mut chunk_parts = felling::combine(&fellings);
    proposals.iter().for_each(|proposal| proposal.placed.add_to(&mut chunk_parts));
    let chunk_part = chunk_parts.remove(&pos).unwrap_or_default();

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

/// The generator's blocks, without any site.
struct BareLand<'a> {
    height: Height,
    generate: &'a dyn Fn(ChunkPos) -> Result<Option<Arc<Chunk>>>,
}

impl View for BareLand<'_> {
    fn height(&self) -> Height {
        self.height
    }

    fn block(&self, pos: BlockPos) -> Result<Option<BlockState>> {
        let chunk = (self.generate)(pos.chunk())?.filter(|_| self.height.contains(pos.y));
        Ok(chunk.and_then(|chunk| chunk.block(pos).ok()))
    }

    fn sections(&self, wanted: &[SectionPos]) -> Result<Vec<Option<Section>>> {
        let section = |at: &SectionPos| {
            let chunk =
                (self.generate)(at.chunk())?.filter(|_| self.height.sections().contains(&at.y));
            Ok(chunk.and_then(|chunk| chunk.section(at.y).ok().cloned()))
        };
        wanted.iter().map(section).collect()
    }
}
