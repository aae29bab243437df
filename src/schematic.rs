//! Schematic files as grids of blocks.

use std::path::Path;
use std::sync::Arc;

use chunkwright_blocks::DataVersion;
use chunkwright_chunk::Section;
use chunkwright_clip::schematic::{self, Format};
use chunkwright_clip::{ClipWriter, Piece, Placement};
use chunkwright_fs::Disk;
use chunkwright_geom::{BlockPos, ChunkPos, Shape};
use rayon::prelude::*;

use crate::reading::blocks_of;
use crate::{Block, Error, Grid, Progress, Result, on_own_pool};

/// These take blocks alone. The commands `/schematic load` and `/schematic save` also take block
/// entities, entities and biomes.
impl Grid<Block> {
    /// Reads a file of any format that `/schematic load` takes. A position that the file leaves out
    /// holds `structure_void`.
    pub fn load_schematic(path: impl AsRef<Path>, Progress(progress): &Progress) -> Result<Self> {
        let path = path.as_ref();
        on_own_pool(|| {
            let (clip, _) = schematic::load(path, progress).map_err(Error::of)?;
            let bounds =
                clip.bounds().ok_or_else(|| Error::new("the schematic holds no blocks"))?;
            let (clip, void) =
                (Placement::in_place(Arc::new(clip)), Section::uniform(Block::void().0));
            let section = |at| {
                let mut blocks = clip.section(at)?;
                blocks.overlay(&void, &!clip.mask(at));
                Ok(blocks_of(&blocks))
            };
            let layers = || bounds.min.y >> 4..=bounds.max.y >> 4;
            Self::read(bounds, progress, |chunk| {
                layers().map(|y| section(chunk.section(y))).collect()
            })
        })
    }

    /// Writes a `.schem`, `.litematic` or `.nbt` file for a game version such as `1.21.11`, in place
    /// of any that is there.
    pub fn save_schematic(
        &self,
        path: impl AsRef<Path>,
        version: &str,
        Progress(progress): &Progress,
    ) -> Result<()> {
        let (path, version) = (path.as_ref(), version.parse::<DataVersion>().map_err(Error::of)?);
        let format = Format::of_path(path);
        let format = format
            .ok_or_else(|| Error::new("a schematic's name ends in .schem, .litematic or .nbt"))?;
        if let Some(block) =
            self.palette().iter().find(|it| version.release().write(it.0).is_none())
        {
            return Err(Error::new(format!("{version} has no {block}")));
        }
        let (bounds, writer) = (self.bounds_at([0; 3])?, ClipWriter::new().map_err(Error::of)?);
        let add = |chunk: ChunkPos| {
            progress.check()?;
            let sections = (0..=bounds.max.y >> 4).map(|y| {
                let (blocks, cells) = self.section(bounds, chunk.section(y));
                (y, blocks, cells)
            });
            writer.add(chunk, Piece { sections: sections.collect(), ..Piece::default() })
        };
        on_own_pool(|| {
            Vec::from_iter(bounds.chunks()).into_par_iter().try_for_each(add).map_err(Error::of)
        })?;
        let clip = Arc::new(writer.finish(BlockPos::default(), version).map_err(Error::of)?);
        let clip = Placement::in_place(clip);
        let save = || schematic::save(&clip, format, version, (&Disk::default(), path), progress);
        on_own_pool(|| save().map(drop).map_err(Error::of))
    }
}
