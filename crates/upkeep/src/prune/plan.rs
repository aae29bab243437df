//! Sorts a dimension's chunks into those to delete and those to keep.

use std::collections::BTreeMap;
use std::time::Duration;

use chunkwright_chunk::{Fault, Layer};
use chunkwright_edit::{Result, stored_chunks};
use chunkwright_geom::ChunkSet;
use chunkwright_world::{self as world, DimensionId, Problem, Progress, World};

use super::generator::Generator;
use super::protection::Protection;
use super::reason::Reason;
use crate::find::chunks_with_builds;
use crate::query::reading::{ChunkReader, readable, scan};
use crate::query::{Usage, ticks, usage};

/// To finish a chunk the game looks this many chunks around it for structures.
const STRUCTURE_REACH: u32 = 8;
const PORTALS: [&str; 3] =
    ["minecraft:nether_portal", "minecraft:end_portal", "minecraft:end_gateway"];

/// How much to prune.
#[derive(Clone, Copy, Debug)]
pub struct PruneOptions<'a> {
    /// A chunk where players have spent longer is kept. Stating it also prunes chunks of an unknown
    /// generator, and those whose version cannot be searched for builds.
    pub inhabited: Option<Duration>,
    /// How many chunks around a kept one stay with it.
    pub margin: u32,
    /// The only chunks that may go, if not all may.
    pub within: Option<&'a ChunkSet>,
}

impl PruneOptions<'_> {
    /// The default for `inhabited`.
    pub const INHABITED: Duration = Duration::from_secs(30);
    /// The default for `margin`.
    pub const MARGIN: u32 = 2;
}

/// What pruning would do to one dimension.
#[derive(Clone, Debug, Default)]
pub struct PrunePlan {
    /// The chunks to delete.
    pub delete: ChunkSet,
    /// How many chunks are kept for each reason.
    pub kept: BTreeMap<Reason, u64>,
    /// All chunks of the dimension.
    pub before: Usage,
}

/// Finds the chunks that can go. It changes nothing.
pub fn plan(
    (world, dimension): (&World, &DimensionId),
    protection: &Protection,
    options: PruneOptions<'_>,
    progress: &Progress,
) -> Result<PrunePlan> {
    let existing = stored_chunks(world, dimension, Layer::Terrain)?;
    let before = usage(world, dimension, &existing, progress)?;
    let plan = PrunePlan { delete: existing.clone(), kept: BTreeMap::new(), before };
    let mut planner = Planner { world, dimension, progress, existing, plan };
    protection.chunks.iter().for_each(|(&reason, chunks)| planner.keep(reason, chunks));

    let unfinished = match Generator::of(world, dimension)? {
        Generator::Unknown if options.inhabited.is_none() => {
            planner.keep(Reason::UnknownGenerator, &planner.existing.clone());
            ChunkSet::new()
        }
        generator => planner.examine(&generator, options.inhabited)?,
    };
    let margin = planner.kept().grown(options.margin)?;
    if let Some(within) = options.within {
        let mut outside = planner.existing.clone();
        outside.subtract(within);
        planner.keep(Reason::Outside, &outside);
    }
    planner.keep(Reason::Margin, &margin);

    let mut finished = planner.kept();
    finished.subtract(&unfinished);
    let mut near = finished.grown(STRUCTURE_REACH)?;
    near.intersect(&unfinished);
    planner.keep(Reason::Unfinished, &near);
    planner.keep(Reason::StructureStart, &planner.structure_starts()?);
    Ok(planner.plan)
}

/// A plan that starts by deleting everything.
struct Planner<'a> {
    world: &'a World,
    dimension: &'a DimensionId,
    progress: &'a Progress,
    existing: ChunkSet,
    plan: PrunePlan,
}

/// What reading a chunk has shown.
enum Verdict {
    Keep(Reason),
    /// It can go unless it is near one that is kept.
    Unfinished,
    /// It can go unless it holds a build.
    MayHoldBuilds,
    Delete,
}

impl Planner<'_> {
    fn keep(&mut self, reason: Reason, chunks: &ChunkSet) {
        let before = self.plan.delete.len();
        self.plan.delete.subtract(chunks);
        if let count @ 1.. = before - self.plan.delete.len() {
            *self.plan.kept.entry(reason).or_default() += count;
        }
    }

    fn kept(&self) -> ChunkSet {
        let mut kept = self.existing.clone();
        kept.subtract(&self.plan.delete);
        kept
    }

    /// Reads the chunks that are not yet kept, and keeps those whose contents call for it. Gives
    /// the unfinished ones among the others.
    fn examine(&mut self, generator: &Generator, inhabited: Option<Duration>) -> Result<ChunkSet> {
        let Self { world, dimension, progress, .. } = *self;
        let (mut unfinished, mut to_search) = (ChunkSet::new(), ChunkSet::new());
        let mut kept = BTreeMap::<Reason, ChunkSet>::new();
        let judge = |chunk: &mut ChunkReader<'_>| readable(judge(chunk, generator, inhabited));
        scan(world, dimension, &self.plan.delete, progress, judge, |chunk, verdict| match verdict
            .unwrap_or(Verdict::Keep(Reason::Unreadable))
        {
            Verdict::Keep(reason) => kept.entry(reason).or_default().insert(chunk),
            Verdict::Unfinished => unfinished.insert(chunk),
            Verdict::MayHoldBuilds => to_search.insert(chunk),
            Verdict::Delete => {}
        })?;
        kept.iter().for_each(|(&reason, chunks)| self.keep(reason, chunks));
        let searched = chunks_with_builds(world, dimension, &to_search, progress)?;
        self.keep(Reason::Unreadable, &searched.unreadable);
        self.keep(Reason::Built, &searched.built);
        Ok(unfinished)
    }

    /// The chunks in which the structures of kept chunks start.
    fn structure_starts(&self) -> Result<ChunkSet> {
        let (mut near, mut starts) = (self.kept(), ChunkSet::new());
        near.intersect(&self.plan.delete.grown(STRUCTURE_REACH)?);
        let read = |chunk: &mut ChunkReader<'_>| readable(chunk.structure_references());
        scan(self.world, self.dimension, &near, self.progress, read, |_, references| {
            starts.extend(references.into_iter().flatten().map(|(_, start)| start));
        })?;
        Ok(starts)
    }
}

fn judge(
    chunk: &mut ChunkReader<'_>,
    generator: &Generator,
    inhabited: Option<Duration>,
) -> world::Result<Verdict> {
    match chunk.required("InhabitedTime")? {
        // Only a faulty tool or an overflow gives a negative time.
        ..0 => return Ok(Verdict::Keep(Reason::Unreadable)),
        time if time > ticks(inhabited.unwrap_or(PruneOptions::INHABITED)) => {
            return Ok(Verdict::Keep(Reason::Inhabited));
        }
        _ => {}
    }
    let blocks = chunk.blocks()?;
    if PORTALS.iter().any(|&portal| blocks.contains(portal)) {
        return Ok(Verdict::Keep(Reason::Portal));
    }
    let opened = match chunk.open() {
        Err(world::Error::Chunk(Problem {
            fault: Fault::TooOld(_) | Fault::TooNew(_), ..
        })) => None,
        Ok(None) if chunk.is_being_upgraded()? => None,
        opened => Some(opened?),
    };
    Ok(match (generator, opened) {
        (Generator::Flat(_), None) => Verdict::Keep(Reason::Unsupported),
        (_, None) if inhabited.is_none() => Verdict::Keep(Reason::Unsupported),
        (Generator::Flat(flat), Some(opened)) if !flat.makes(chunk, opened.as_ref())? => {
            Verdict::Keep(Reason::Differs)
        }
        _ if !chunk.is_finished()? => Verdict::Unfinished,
        (Generator::Flat(_), _) | (_, None) => Verdict::Delete,
        _ => Verdict::MayHoldBuilds,
    })
}
