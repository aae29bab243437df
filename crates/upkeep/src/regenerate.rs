//! Putting blocks back as they were generated.

use chunkwright_chunk::Layer;
use chunkwright_edit::{Result, Selection, Transaction};
use chunkwright_terrain::Landscape;

use crate::backup::{restore_biomes, restore_blocks};

/// Gives the selected blocks of the overworld those that `landscape` generates, with its sites.
/// Entities stay, and so do biomes unless it is `with_biomes`.
pub fn regenerate(
    edit: &mut Transaction<'_>,
    selection: &Selection,
    landscape: &Landscape,
    with_biomes: bool,
) -> Result<()> {
    let world = edit.world();
    edit.paint(selection, |canvas| {
        let records = landscape.chunk(world, canvas.chunk().pos())?;
        for (key, record) in records.iter().filter(|(key, _)| key.layer == Layer::Terrain) {
            let Some(generated) = world.open_chunk(key, Some(record))? else { continue };
            let mut wanted = canvas.writable().clone();
            wanted.keep_sections(generated.height().sections());
            restore_blocks(canvas, key, &generated, &wanted)?;
            if with_biomes {
                restore_biomes(canvas, key, &generated, &wanted)?;
            }
        }
        Ok(())
    })
}
