//! The land around a footprint, read once and on all threads.

use chunkwright_blocks::BlockState;
use chunkwright_chunk::Section;
use chunkwright_geom::{BlockPos, ChunkPos, Height, SectionPos};
use chunkwright_world::{Result, View};

use super::Footprint;

/// How many layers of sections are held, from the one beneath the footprint's up.
const LAYERS: i32 = 6;
/// How far around the footprint they are held.
const MARGIN: i32 = 32;
/// A smaller footprint stays in the cache of the world's chunks.
const MIN_AREA: u32 = 128 * 128;

/// A view that holds the sections in which a building's room and trees mostly lie. Planning goes
/// over them many times.
pub(super) struct Preloaded<'a> {
    rest: &'a dyn View,
    first: SectionPos,
    /// The number of chunks along x and z.
    size: [u32; 2],
    /// By z, then x, then y.
    sections: Vec<Option<Section>>,
}

impl<'a> Preloaded<'a> {
    pub(super) fn around(footprint: &Footprint, rest: &'a dyn View) -> Result<Self> {
        let (area, [x, z]) = (footprint.rectangle(MARGIN), footprint.size().map(u32::from));
        let (first, last) = (area.min.offset(0, -16, 0).section(), area.max.section());
        let size = match x * z {
            ..MIN_AREA => [0, 0],
            _ => [last.x.abs_diff(first.x) + 1, last.z.abs_diff(first.z) + 1],
        };
        let chunks = (0..size[1] as i32)
            .flat_map(|z| (0..size[0] as i32).map(move |x| first.chunk().offset(x, z)));
        let wanted = chunks.flat_map(|chunk| (0..LAYERS).map(move |y| chunk.section(first.y + y)));
        Ok(Self { rest, first, size, sections: rest.sections(&Vec::from_iter(wanted))? })
    }

    #[inline]
    fn get(&self, at: SectionPos) -> Option<&Section> {
        let ([width, length], first) = (self.size, self.first);
        let [x, y, z] = [(at.x - first.x) as u32, (at.y - first.y) as u32, (at.z - first.z) as u32];
        let is_held = x < width && y < LAYERS as u32 && z < length;
        self.sections[is_held.then(|| (z * width + x) * LAYERS as u32 + y)? as usize].as_ref()
    }
}

impl View for Preloaded<'_> {
    fn height(&self) -> Height {
        self.rest.height()
    }

    fn block(&self, pos: BlockPos) -> Result<Option<BlockState>> {
        self.get(pos.section())
            .map_or_else(|| self.rest.block(pos), |it| Ok(Some(it.get(pos.cell()))))
    }

    fn has_chunk(&self, pos: ChunkPos) -> Result<bool> {
        Ok(self.get(pos.section(self.first.y + 1)).is_some() || self.rest.has_chunk(pos)?)
    }

    fn sections(&self, wanted: &[SectionPos]) -> Result<Vec<Option<Section>>> {
        let missing = Vec::from_iter(wanted.iter().copied().filter(|&at| self.get(at).is_none()));
        let mut rest = self.rest.sections(&missing)?.into_iter();
        Ok(wanted.iter().map(|&at| self.get(at).cloned().or_else(|| rest.next()?)).collect())
    }
}
