//! The pass that changes light, and no block.

use super::{Reporting, Transaction};
use crate::cassette::Effect;
use crate::iterator::Visit;
use crate::synchronizer::Margin;
use crate::{Result, Selection};
use chunkwright_chunk::light;
use chunkwright_geom::Bounds;

const MODDED: &str = "chunks left for the game to light, as a mod's blocks are in or beside them";

impl Transaction<'_> {
    /// Writes new light and heightmaps into each chunk that the selection reaches, at all heights.
    /// Gives the count of those that now have them.
    pub fn relight(&mut self, selection: &Selection) -> Result<u64> {
        let (blocks, _) = self.claim(selection, Margin::Neighbours, Reporting::Counted)?;
        let (recorder, world) = (&self.recorder, self.so_far()?);
        let relight = |Visit { key, record, chunk, tally, .. }: Visit<'_>| {
            let mut neighbours = [const { None }; 8];
            for (neighbour, pos) in neighbours.iter_mut().zip(key.chunk.neighbours()) {
                *neighbour = world.chunk(pos)?;
            }
            let has_sky = key.dimension.has_sky(chunk.version());
            let lit = light::relit(chunk, neighbours.each_ref().map(Option::as_deref), has_sky);
            let lit = lit.map_err(|cause| key.refusal(cause))?;
            let bounds = lit.is_some().then(|| key.chunk.bounds(chunk.height()));
            tally.note(MODDED.into(), lit.is_none().into());
            let new = match lit {
                Some(lit) => Some(lit).filter(|lit| lit != record),
                None => recorder.clear_light(key, Some(record))?,
            };
            let frame = |new| recorder.frame(key, Some(record), Some(&new), Effect::default());
            Ok((new.map(frame).transpose()?, bounds))
        };
        let (visited, tally) =
            blocks.visit(self.job.progress, |key| recorder.read(key), relight)?;
        self.tally.add(tally);
        let (frames, lit): (Vec<_>, Vec<_>) = visited.into_iter().unzip();
        self.relit.extend(frames.iter().flatten().map(|(key, _)| key.clone()));
        self.recorder.push(frames.into_iter().flatten());
        self.bounds = lit.iter().flatten().copied().chain(self.bounds).reduce(Bounds::union);
        Ok(lit.iter().flatten().count() as u64)
    }
}
