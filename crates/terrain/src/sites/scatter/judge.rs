//! Deciding which site, if any, starts in a chunk.
//!
//! Each chunk makes a *claim* from its own lots and the land alone. A claim gives way to a site
//! that stands, and to an overlapping claim of higher rank that does not give way itself. That
//! other claim is judged too, whether or not its chunk is being populated. So building a site
//! changes no other verdict, and the order of chunks does not matter.

use std::cmp::Reverse;
use std::sync::Arc;

use chunkwright_chunk::{Chunk, checksum};
use chunkwright_geom::{BlockPos, Bounds, ChunkPos, Seed};
use chunkwright_world::{ChunkCache, DimensionId, Key, Notes, Progress, Result, World};
use parking_lot::Mutex;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::memory::{BuiltSite, is_decided};
use super::{obstacles, seed_of};
use crate::sites::list::{Entry, SiteList};
use crate::sites::placed::{BuildError, Placed, Seating};
use crate::sites::plot::Plot;

/// What sites are scattered over.
pub(super) enum Land<'a> {
    Stored {
        chunks: &'a ChunkCache<'a>,
        even_inhabited: bool,
    },
    /// The chunks of a generator, as they are without sites.
    Bare(&'a (dyn Fn(ChunkPos) -> Result<Option<Arc<Chunk>>> + Sync)),
}

#[derive(Clone)]
pub(super) enum Verdict<'a> {
    Build(Arc<Claim<'a>>),
    Nothing,
    /// Players have settled where the site would be.
    Inhabited,
    /// It cannot be told until more chunks exist.
    Wait,
    /// The chunk itself does not exist yet.
    Ungenerated,
}

pub(super) struct Claim<'a> {
    pub entry: &'a Entry,
    pub built: BuiltSite,
    pub placed: Placed,
    /// Whether a generator has built a part of it already.
    is_begun: bool,
}

/// A verdict that takes no other claim into account, and the columns that it may need.
type Candidate<'a> = (Verdict<'a>, Vec<Bounds>);

pub(super) struct Judge<'a> {
    world: &'a World,
    dimension: &'a DimensionId,
    list: &'a SiteList,
    land: Land<'a>,
    seed: Seed,
    /// The longest sides of any site.
    sides: [i32; 2],
    candidates: Mutex<FxHashMap<ChunkPos, Candidate<'a>>>,
    verdicts: Mutex<FxHashMap<ChunkPos, Verdict<'a>>>,
}

impl<'a> Judge<'a> {
    pub(super) fn new(
        world: &'a World,
        dimension: &'a DimensionId,
        list: &'a SiteList,
        land: Land<'a>,
    ) -> Self {
        let sides =
            [0, 1].map(|axis| list.entries.iter().map(|it| it.site.sides[axis]).fold(1, i32::max));
        let (candidates, verdicts) = Default::default();
        Self { world, dimension, list, land, seed: seed_of(world), sides, candidates, verdicts }
    }

    /// Does the slow part for these chunks, on all threads.
    pub(super) fn prepare(&self, chunks: &[ChunkPos], progress: &Progress) -> Result<()> {
        chunks
            .par_iter()
            .try_for_each(|&chunk| progress.step().and_then(|()| self.candidate(chunk).map(drop)))
    }

    pub(super) fn verdict(&self, chunk: ChunkPos) -> Result<Verdict<'a>> {
        remembered(&self.verdicts, chunk, || {
            let (mut verdict, _) = self.candidate(chunk)?;
            let area = match &verdict {
                Verdict::Build(claim) if !claim.is_begun => claim.built.area,
                _ => return Ok(verdict),
            };
            let mut rivals =
                Vec::from_iter(self.reaching(area).filter(|&it| self.rank(it) > self.rank(chunk)));
            // The highest are the likeliest to be built, which ends the search.
            rivals.sort_by_key(|&rival| Reverse(self.rank(rival)));
            for rival in rivals {
                if self.candidate(rival)?.1.iter().any(|&other| overlap(area, other)) {
                    match self.verdict(rival)? {
                        Verdict::Build(_) => return Ok(Verdict::Nothing),
                        Verdict::Wait | Verdict::Ungenerated => verdict = Verdict::Wait,
                        Verdict::Nothing | Verdict::Inhabited => {}
                    }
                }
            }
            Ok(verdict)
        })
    }

    /// The chunks with a lot for a site that would reach into `area`.
    pub(super) fn reaching(&self, area: Bounds) -> impl Iterator<Item = ChunkPos> {
        let near = Bounds::new(area.min.offset(-self.sides[0], 0, -self.sides[1]), area.max);
        near.chunks().filter(move |&chunk| {
            self.list.drawn(self.seed, chunk).any(|it| overlap(area, it.site.area(centre(chunk))))
        })
    }

    fn rank(&self, chunk: ChunkPos) -> (u64, ChunkPos) {
        (self.seed.at_chunk(chunk), chunk)
    }

    fn candidate(&self, chunk: ChunkPos) -> Result<Candidate<'a>> {
        remembered(&self.candidates, chunk, || {
            let (notes, centre) = (self.notes(chunk)?, centre(chunk));
            let open = self.list.drawn(self.seed, chunk).filter(|it| !is_decided(it, &notes));
            let open = Vec::from_iter(open);
            if open.is_empty() {
                return Ok((Verdict::Nothing, Vec::new()));
            }
            let mut plot = Plot::new(self.dimension, self.world.height(self.dimension)?);
            if plot.extend([chunk], |pos| self.open(pos))?.is_some() {
                return Ok((
                    Verdict::Ungenerated,
                    open.iter().map(|it| it.site.area(centre)).collect(),
                ));
            }
            let (biome, is_dry) = plot.surface(centre)?;
            Ok(match open.into_iter().find(|entry| entry.habitat.suits(biome, is_dry)) {
                Some(entry) => (self.claim(entry, centre, plot)?, vec![entry.site.area(centre)]),
                None => (Verdict::Nothing, Vec::new()),
            })
        })
    }

    fn claim(&self, entry: &'a Entry, corner: BlockPos, mut plot: Plot) -> Result<Verdict<'a>> {
        let (site, area) = (&entry.site, entry.site.area(corner));
        let built = BuiltSite { entry: entry.id, area };
        let Some(is_begun) = self.vacancy(built)? else { return Ok(Verdict::Nothing) };
        // A chunk that is too old for one of the blocks is as good as missing.
        let takes = |chunk: &Arc<Chunk>| {
            let release = chunk.version().release();
            chunk.version() >= site.version
                || site.palette.iter().all(|it| release.nearest(it.state).is_some())
        };
        if plot.extend(area.chunks(), |pos| Ok(self.open(pos)?.filter(takes)))?.is_some() {
            return Ok(Verdict::Wait);
        }
        let seating = Seating { here: false, foundation: site.needs_ground() };
        let seed = self.seed.derive(checksum(format!("{} {corner}", self.dimension).as_bytes()));
        // A site in a list is small, so cancelling waits for it.
        let placed = match site.place(&plot, corner, seating, Some(seed), &Progress::default()) {
            Ok(placed) => placed,
            Err(BuildError::World(error)) => return Err(error),
            Err(_) => return Ok(Verdict::Nothing),
        };
        let Some(Bounds { min, max }) = placed.bounds else { return Ok(Verdict::Nothing) };
        if let Land::Stored { even_inhabited, .. } = self.land {
            let room = Bounds::new(min.offset(0, -1, 0), max.offset(0, 1, 0));
            for chunk in plot.chunks.values() {
                if obstacles::is_obstructed(chunk, room, |pos| self.open(pos))? {
                    return Ok(Verdict::Nothing);
                }
            }
            if !even_inhabited && plot.chunks.values().any(|chunk| obstacles::is_inhabited(chunk)) {
                return Ok(Verdict::Inhabited);
            }
        }
        Ok(Verdict::Build(Arc::new(Claim { entry, built, placed, is_begun })))
    }

    /// `None` if the site's columns are taken, and otherwise whether a generator has begun it.
    fn vacancy(&self, site: BuiltSite) -> Result<Option<bool>> {
        let (is_generator, mut is_begun) = (matches!(self.land, Land::Bare(_)), false);
        for chunk in site.area.chunks() {
            // A chunk is stored together with its notes, so this comes first.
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

/// The value for `chunk`, made only the first time. `make` may ask for others.
pub(super) fn remembered<T: Clone>(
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
