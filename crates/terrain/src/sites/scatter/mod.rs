//! Scattering the sites of a list, over stored chunks or in new ones.

mod grow;
mod judge;
mod memory;
mod obstacles;

use std::collections::BTreeMap;

use chunkwright_edit::{BlockIterator, Margin, Result, Selection, Transaction};
use chunkwright_geom::{Axis, BlockPos, ChunkPos, Seed};
use chunkwright_nbt::Compound;

use super::SiteList;
use super::placed::{Share, write};
pub(crate) use grow::grow;
use judge::{Judge, Land, Verdict};

/// How many chunks are judged before their sites are written, which bounds the memory.
const BATCH: usize = 1024;

/// What [`populate`] did.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Populated {
    /// The file's name of each site that was built, and the position of its first cell.
    pub built: Vec<(String, BlockPos)>,
    /// How many sites wait for chunks that are not generated.
    pub waiting: usize,
    /// How many were left out of chunks in which players have spent more than five minutes.
    pub inhabited: usize,
}

/// Scatters sites over the chunks that `selection` touches, and notes what it decides in the edit.
///
/// The lots are drawn first, so only chunks that may get a site are opened. The result does not
/// depend on the order in which the parts of a world are populated.
pub fn populate(
    edit: &mut Transaction<'_>,
    list: &SiteList,
    selection: &Selection,
    even_inhabited: bool,
) -> Result<Populated> {
    let (world, job, chunks) = (edit.world(), edit.job(), edit.before()?);
    let (stored, seed) = (BlockIterator::new(world, job.dimension, selection)?, seed_of(world));
    let mut drawn = stored.chunks().to_vec();
    drawn
        .retain(|&it| list.drawn(seed, it).next().is_some() && !stored.positions_in(it).is_empty());
    edit.hold_within(drawn.iter().copied(), Margin::Neighbours)?;
    job.progress.expect(drawn.len());

    let mut report = Populated::default();
    for batch in drawn.chunks(BATCH) {
        let land = Land::Stored { chunks: &chunks, even_inhabited };
        let judge = Judge::new(world, job.dimension, list, land);
        judge.prepare(batch, job.progress)?;
        let mut shares = BTreeMap::<ChunkPos, Share>::new();
        let mut notes = BTreeMap::<ChunkPos, Compound>::new();
        for &chunk in batch {
            job.progress.check()?;
            let verdict = judge.verdict(chunk)?;
            match &verdict {
                Verdict::Build(claim) => {
                    for (&pos, share) in &claim.placed.shares {
                        shares.entry(pos).or_default().add(share);
                    }
                    for pos in claim.built.area.chunks() {
                        claim.built.note(notes.entry(pos).or_default());
                    }
                    let first = claim.built.area.min.with(Axis::Y, claim.placed.first_layer);
                    report.built.push((claim.entry.name.clone(), first));
                }
                Verdict::Wait => report.waiting += 1,
                Verdict::Inhabited => report.inhabited += 1,
                Verdict::Nothing | Verdict::Ungenerated => {}
            }
            if matches!(verdict, Verdict::Build(_) | Verdict::Nothing) {
                let facts = notes.entry(chunk).or_default();
                list.drawn(seed, chunk).for_each(|entry| memory::note_decided(entry, facts));
            }
        }
        write(edit, &shares, world.version())?;
        notes.into_iter().try_for_each(|(chunk, facts)| edit.annotate(chunk, facts))?;
    }
    Ok(report)
}

fn seed_of(world: &chunkwright_world::World) -> Seed {
    Seed::new(world.seed().cast_unsigned())
}
