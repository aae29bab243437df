//! Scattering the sites of a list, over stored chunks or in new ones.

mod grow;
mod notes;
mod obstacles;
mod planner;

use std::collections::{BTreeMap, BTreeSet};

use chunkwright_edit::{BlockIterator, Margin, Result, Selection, Transaction};
use chunkwright_geom::{Axis, BlockPos, ChunkPos, Seed};
use chunkwright_nbt::Compound;
use chunkwright_world::{self as world, World};
use rayon::prelude::*;

use super::chunk_part::write;
use super::data_pack::InstalledPacks;
use super::placed::Placed;
use super::{SiteList, felling};
pub(crate) use grow::grow;
use planner::{Decision, Land, SitePlanner};

/// How many chunks are decided before their sites are written, which bounds the memory.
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
    /// The installed data packs that place some of the entries in the chunks made since.
    pub data_packs: BTreeSet<String>,
}

/// Scatters sites over the chunks that `selection` touches, and notes what it decides in the edit.
///
/// The random draws come first, so only chunks that may get a site are opened. The result does not
/// depend on the order in which the parts of a world are populated. Sites that are placed by `G`
/// get a skirt of the width `skirt`.
pub fn populate(
    edit: &mut Transaction<'_>,
    list: &SiteList,
    selection: &Selection,
    even_inhabited: bool,
    skirt: u16,
) -> Result<Populated> {
    let (world, job, chunks) = (edit.world(), edit.job(), edit.before()?);
    let (stored, seed) = (BlockIterator::new(world, job.dimension, selection)?, seed_of(world));
    let mut drawn = stored.chunks().to_vec();
    drawn
        .retain(|&it| list.drawn(seed, it).next().is_some() && !stored.positions_in(it).is_empty());
    edit.hold_within(drawn.iter().copied(), Margin::Neighbours)?;
    job.progress.expect(drawn.len());

    let packs = InstalledPacks::of(world)?;
    let data_packs = list.entries.iter().filter_map(|it| Some(packs.pack_with(it)?.to_owned()));
    let mut report = Populated { data_packs: data_packs.collect(), ..Populated::default() };
    for batch in drawn.chunks(BATCH) {
        let land = Land::Stored { chunks: &chunks, even_inhabited, packs: &packs };
        let planner = SitePlanner::new(world, job.dimension, list, land).with_skirt(skirt);
        planner.prepare(batch, job.progress)?;
        let mut proposals = Vec::new();
        let mut notes = BTreeMap::<ChunkPos, Compound>::new();
        for &chunk in batch {
            job.progress.check()?;
            let decision = planner.decision(chunk)?;
            match &decision {
                Decision::Build(proposal) => {
                    proposals.push(proposal.clone());
                    for pos in proposal.built.area.chunks() {
                        proposal.built.note(notes.entry(pos).or_default());
                    }
                    let first = proposal.corner.with(Axis::Y, proposal.placed.first_layer);
                    report.built.push((proposal.entry.name.clone(), first));
                }
                Decision::Wait => report.waiting += 1,
                Decision::Inhabited => report.inhabited += 1,
                Decision::Nothing | Decision::Ungenerated => {}
            }
            if matches!(decision, Decision::Build(_) | Decision::Nothing) {
                let facts = notes.entry(chunk).or_default();
                list.drawn(seed, chunk).for_each(|entry| notes::note_decided(entry, facts));
            }
        }
        build(edit, &Vec::from_iter(proposals.iter().map(|it| &it.placed)))?;
        notes.into_iter().try_for_each(|(chunk, facts)| edit.annotate(chunk, facts))?;
    }
    Ok(report)
}

/// Writes sites, in place of the trees in their way.
fn build(edit: &mut Transaction<'_>, sites: &[&Placed]) -> Result<()> {
    let (chunks, progress) = (edit.so_far()?, edit.job().progress);
    let touched = sites
        .par_iter()
        .map(|site| felling::trees_in_the_way(&site.chunk_parts, &chunks.view(), progress));
    let touched: Vec<_> = touched.collect::<world::Result<_>>()?;
    edit.hold_within(touched.iter().flat_map(|it| felling::chunks_around(it)), Margin::Neighbours)?;
    let plans = touched.into_par_iter().map(|it| felling::fell(&chunks.view(), it, progress));
    let mut chunk_parts = felling::combine(&plans.collect::<world::Result<Vec<_>>>()?);
    sites.iter().for_each(|site| site.add_to(&mut chunk_parts));
    write(edit, &chunk_parts, edit.world().version())
}

fn seed_of(world: &World) -> Seed {
    Seed::new(world.seed().cast_unsigned())
}
