//! Deciding which site, if any, starts in a chunk.
//!
//! Each chunk makes a *proposal*, from its own random draws and the land alone. A proposal is
//! rejected if it overlaps a site that is built, or an accepted proposal of higher rank. That other
//! proposal is decided too, whether or not its chunk is being populated. So building a site changes
//! no other decision, and the order of chunks does not matter.

use std::cmp::Reverse;
use std::sync::Arc;

use chunkwright_chunk::{Chunk, checksum};
use chunkwright_geom::{BlockPos, Bounds, ChunkPos, Seed};
use chunkwright_world::{ChunkCache, DimensionId, Key, Notes, Progress, Result, World};
use parking_lot::Mutex;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::notes::{BuiltSite, is_decided};
use super::{obstacles, seed_of};
use crate::sites::data_pack::InstalledPacks;
use crate::sites::list::{Entry, SiteList};
use crate::sites::placed::{BuildError, BuildOptions, Placed};
use crate::sites::plot::SiteChunks;

/// What sites are scattered over.
pub(super) enum Land<'a> {
    Stored {
        chunks: &'a ChunkCache<'a>,
        even_inhabited: bool,
        packs: &'a InstalledPacks,
    },
    /// The chunks of a generator, as they are without sites.
    Bare(&'a (dyn Fn(ChunkPos) -> Result<Option<Arc<Chunk>>> + Sync)),
}

#[derive(Clone)]
pub(super) enum Decision<'a> {
    Build(Arc<Proposal<'a>>),
    Nothing,
    /// Players have spent time where the site would be.
    Inhabited,
    /// It cannot be decided until more chunks exist.
    Wait,
    /// The chunk itself does not exist yet.
    Ungenerated,
}

pub(super) struct Proposal<'a> {
    pub entry: &'a Entry,
    pub built: BuiltSite,
    pub placed: Placed,
    /// The column of its first cell.
    pub corner: BlockPos,
    /// Whether a generator has built a part of it already.
    is_begun: bool,
}

/// A decision that ignores all other proposals, and the columns that its site may need.
type Candidate<'a> = (Decision<'a>, Vec<Bounds>);

pub(super) struct SitePlanner<'a> {
    world: &'a World,
    dimension: &'a DimensionId,
    list: &'a SiteList,
    land: Land<'a>,
    seed: Seed,
    /// The longest sides of any site.
    sides: [i32; 2],
    /// The width of the skirt around each site that is placed by `G`.
    skirt: u16,
    candidates: Mutex<FxHashMap<ChunkPos, Candidate<'a>>>,
    decisions: Mutex<FxHashMap<ChunkPos, Decision<'a>>>,
}

impl<'a> SitePlanner<'a> {
    pub(super) fn new(
        world: &'a World,
        dimension: &'a DimensionId,
        list: &'a SiteList,
        land: Land<'a>,
    ) -> Self {
        let sides =
            [0, 1].map(|axis| list.entries.iter().map(|it| it.site.sides[axis]).fold(1, i32::max));
        let (candidates, decisions) = Default::default();
        Self {
            world,
            dimension,
            list,
            land,
            seed: seed_of(world),
            sides,
            skirt: 0,
            candidates,
            decisions,
        }
    }

    pub(super) fn with_skirt(self, skirt: u16) -> Self {
        Self { skirt, ..self }
    }

    fn skirt_of(&self, entry: &Entry) -> u16 {
        if self.skirt > 0 && entry.site.needs_ground() { self.skirt } else { 0 }
    }

    /// The columns that an entry's site takes up, with its skirt.
    fn area(&self, entry: &Entry, corner: BlockPos) -> Bounds {
        entry.site.area_with_skirt(corner, self.skirt_of(entry))
    }

    /// Works out the candidates of these chunks, on all threads. That is the slow part of a
    /// decision.
    pub(super) fn prepare(&self, chunks: &[ChunkPos], progress: &Progress) -> Result<()> {
        chunks
            .par_iter()
            .try_for_each(|&chunk| progress.step().and_then(|()| self.candidate(chunk).map(drop)))
    }

    pub(super) fn decision(&self, chunk: ChunkPos) -> Result<Decision<'a>> {
        memoized(&self.decisions, chunk, || {
            let (mut decision, _) = self.candidate(chunk)?;
            let area = match &decision {
                Decision::Build(proposal) if !proposal.is_begun => proposal.built.area,
                _ => return Ok(decision),
            };
            let mut rivals =
                Vec::from_iter(self.reaching(area).filter(|&it| self.rank(it) > self.rank(chunk)));
            // Those of the highest rank are the likeliest to be built, which ends the search.
            rivals.sort_by_key(|&rival| Reverse(self.rank(rival)));
            for rival in rivals {
                if self.candidate(rival)?.1.iter().any(|&other| overlap(area, other)) {
                    match self.decision(rival)? {
                        Decision::Build(_) => return Ok(Decision::Nothing),
                        Decision::Wait | Decision::Ungenerated => decision = Decision::Wait,
                        Decision::Nothing | Decision::Inhabited => {}
                    }
                }
            }
            Ok(decision)
        })
    }

    /// The chunks that have drawn a site which would reach into `area`.
    pub(super) fn reaching(&self, area: Bounds) -> impl Iterator<Item = ChunkPos> {
        let near = Bounds::new(area.min.offset(-self.sides[0], 0, -self.sides[1]), area.max);
        near.grown(self.skirt.into()).chunks().filter(move |&chunk| {
            self.list.drawn(self.seed, chunk).any(|it| overlap(area, self.area(it, centre(chunk))))
        })
    }

    fn rank(&self, chunk: ChunkPos) -> (u64, ChunkPos) {
        (self.seed.at_chunk(chunk), chunk)
    }

    fn candidate(&self, chunk: ChunkPos) -> Result<Candidate<'a>> {
        memoized(&self.candidates, chunk, || {
            let (notes, centre) = (self.notes(chunk)?, centre(chunk));
            let open = self.list.drawn(self.seed, chunk).filter(|it| !is_decided(it, &notes));
            let open = Vec::from_iter(open.filter(|it| !self.is_left_to_pack(it, chunk)));
            if open.is_empty() {
                return Ok((Decision::Nothing, Vec::new()));
            }
            let mut plot = SiteChunks::new(self.dimension, self.world.height(self.dimension)?);
            if plot.extend([chunk], |pos| self.open(pos))?.is_some() {
                return Ok((
                    Decision::Ungenerated,
                    open.iter().map(|it| self.area(it, centre)).collect(),
                ));
            }
            let (biome, is_dry) = plot.surface(centre)?;
            Ok(match open.into_iter().find(|entry| entry.habitat.suits(biome, is_dry)) {
                Some(entry) => {
                    (self.proposal(entry, centre, plot)?, vec![self.area(entry, centre)])
                }
                None => (Decision::Nothing, Vec::new()),
            })
        })
    }

    fn is_left_to_pack(&self, entry: &Entry, chunk: ChunkPos) -> bool {
        matches!(self.land, Land::Stored { packs, .. } if packs.covers(entry, self.dimension, chunk))
    }

    fn proposal(
        &self,
        entry: &'a Entry,
        corner: BlockPos,
        mut plot: SiteChunks,
    ) -> Result<Decision<'a>> {
        let (site, area) = (&entry.site, self.area(entry, corner));
        let built = BuiltSite { entry: entry.id, area };
        let Some(is_begun) = self.vacancy(built)? else { return Ok(Decision::Nothing) };
        // A chunk that is too old for one of the blocks is treated as missing.
        let takes = |chunk: &Arc<Chunk>| {
            let release = chunk.version().release();
            chunk.version() >= site.version
                || site.palette.iter().all(|it| release.nearest(it.state).is_some())
        };
        if plot.extend(area.chunks(), |pos| Ok(self.open(pos)?.filter(takes)))?.is_some() {
            return Ok(Decision::Wait);
        }
        let build_options = BuildOptions {
            here: false,
            foundation: site.needs_ground(),
            skirt: self.skirt_of(entry),
        };
        let seed = self.seed.derive(checksum(format!("{} {corner}", self.dimension).as_bytes()));
        // A site in a list is small, so placing it need not be cancellable.
        let placed =
            match site.place(&plot, corner, build_options, Some(seed), &Progress::default()) {
                Ok(placed) => placed,
                Err(BuildError::World(error)) => return Err(error),
                Err(_) => return Ok(Decision::Nothing),
            };
        let Some(Bounds { min, max }) = placed.bounds else { return Ok(Decision::Nothing) };
        if let Land::Stored { even_inhabited, .. } = self.land {
            let room = Bounds::new(min.offset(0, -1, 0), max.offset(0, 1, 0));
            for chunk in plot.chunks.values() {
                if obstacles::is_obstructed(chunk, room, |pos| self.open(pos))? {
                    return Ok(Decision::Nothing);
                }
            }
            if !even_inhabited && plot.chunks.values().any(|chunk| obstacles::is_inhabited(chunk)) {
                return Ok(Decision::Inhabited);
            }
        }
        Ok(Decision::Build(Arc::new(Proposal { entry, built, placed, corner, is_begun })))
    }

    /// `None` if the site's columns are taken, and otherwise whether a generator has begun it.
    fn vacancy(&self, site: BuiltSite) -> Result<Option<bool>> {
        let (is_generator, mut is_begun) = (matches!(self.land, Land::Bare(_)), false);
        for chunk in site.area.chunks() {
            // A chunk is stored together with its notes. Reading it first ensures that its notes
            // are seen.
            let is_made = is_generator && self.world.store().read(&self.key(chunk))?.is_some();
            match BuiltSite::all(&self.notes(chunk)?).find(|it| overlap(it.area, site.area)) {
                Some(other) if is_generator && other == site => is_begun = true,
                None if !is_made => {}
                _ => return Ok(None),
            }
        }
        Ok(Some(is_begun))
    }

    fn open(&self, pos: ChunkPos) -> Result<Option<Arc<Chunk>>> {
        match self.land {
            Land::Stored { chunks, .. } => chunks.chunk(pos),
            Land::Bare(generate) => generate(pos),
        }
    }

    fn notes(&self, chunk: ChunkPos) -> Result<Notes> {
        Notes::read(self.world.store(), &self.key(chunk))
    }

    fn key(&self, chunk: ChunkPos) -> Key {
        Key::terrain(self.dimension, chunk)
    }
}

/// The value for `chunk`, computed only the first time. `make` may ask for those of other chunks.
pub(super) fn memoized<T: Clone>(
    memo: &Mutex<FxHashMap<ChunkPos, T>>,
    chunk: ChunkPos,
    make: impl FnOnce() -> Result<T>,
) -> Result<T> {
    if let Some(known) = memo.lock().get(&chunk) {
        return Ok(known.clone());
    }
    let made = make()?;
    memo.lock().insert(chunk, made.clone());
    Ok(made)
}

/// Where a site starts. Its height counts only in a column without ground.
fn centre(chunk: ChunkPos) -> BlockPos {
    chunk.section(0).origin().offset(8, 0, 8)
}

fn overlap(a: Bounds, b: Bounds) -> bool {
    a.intersection(b).is_some()
}
