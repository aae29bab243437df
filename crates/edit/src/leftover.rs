//! Leftovers: what zones have kept an edit from doing.
//!
//! An edit that reaches outside its zones is first rehearsed: it runs without zones, and its result
//! is not applied. The leftover is the cassette that leads from the real result to the rehearsed
//! one. So it is exact for any command, also where passes build on each other, as joining fences
//! do.

use crate::cassette::{Cassette, Frames, load};
use crate::difference::Difference;
use crate::file_format::FileFormat;
use crate::zones::Edge;
use crate::{Editor, Error, FileChange, Job, Outcome, Restrictions, Result, Transaction, isolated};
use chunkwright_chunk::{ChunkMask, Layer};
use chunkwright_geom::Mould;
use chunkwright_world::{DimensionId, Progress, Spill, Spool, World};
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::UNIX_EPOCH;

/// A leftover's file is its [`Label`] in this format, followed by its cassette.
const FORMAT: FileFormat = FileFormat { magic: *b"CWLEFTOV", version: 1 };

/// How many bytes of a cassette are in memory at once while it is saved.
const PIECE: usize = 1 << 20;

/// The changes that an edit would have made, had its builder's zones allowed them.
#[derive(Clone, Debug)]
pub struct Leftover {
    /// Its summary, for listings.
    pub label: Label,
    cassette: Arc<Spool>,
}

/// What is known of a [`Leftover`] without reading its cassette.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Label {
    /// When it was made, in seconds since 1970.
    pub made: u64,
    /// The command text of its edit.
    pub command: String,
    /// Where the builder was.
    pub dimension: String,
    /// How many positions it gives another block or block entity.
    pub blocks: u64,
}

/// An edit's leftover, if it has any, or why that could not be worked out.
pub type LeftoverResult<E> = Result<Option<Leftover>, E>;

impl Editor {
    /// Makes an edit that crosses the edge of the zones in `restrictions`, and works out what they
    /// keep it from doing. That is given up, and the edit still made, where it would pass their
    /// budget or `room` bytes. `conclude` is given it as the last step of the edit, and can attach
    /// its file.
    ///
    /// `work` runs twice, and the second run counts. So try
    /// [`edit_restricted`](Self::edit_restricted) first.
    pub fn edit_with_leftover<E: From<Error>>(
        &self,
        job: &Job<'_>,
        restrictions: &Restrictions,
        room: u64,
        mut work: impl FnMut(&mut Transaction<'_>) -> Result<(), E>,
        mut conclude: impl FnMut(&mut Transaction<'_>, LeftoverResult<E>),
    ) -> Result<Outcome, E> {
        self.edit(job, |edit| {
            let rehearsed =
                edit.rehearse(restrictions.with_edge(Edge::Rehearse { room }), &mut work)?;
            edit.restrict(restrictions.clone());
            work(edit)?;
            let remains = rehearsed
                .and_then(|rehearsed| Ok(isolated(|| Leftover::between(edit, &rehearsed))?));
            conclude(edit, remains);
            Ok(())
        })
    }
}

impl Transaction<'_> {
    /// Sets the blocks, biomes and entities of a leftover, over whatever is there by now. A warning
    /// counts the later work that it overwrites.
    pub fn apply_leftover(&mut self, leftover: &Leftover) -> Result<()> {
        let frames = leftover.frames()?;
        self.apply(&frames, |_| Ok(ChunkMask::default()))?;
        self.warn_of_later_work(frames.terrain().map(|(key, it)| (key, &it.before)).collect())
    }
}

impl Leftover {
    /// Reads the label of a stored one.
    pub fn open(path: &Path) -> Result<Self> {
        let (label, cassette) = FORMAT.open(path)?;
        Ok(Self { label, cassette })
    }

    /// The change that stores it, in place of any file at `path`.
    pub fn stored_at(&self, path: PathBuf) -> FileChange {
        let (head, size, cassette) = (FORMAT.seal(&self.label), self.size(), self.cassette.clone());
        FileChange::write(path, move |file| {
            file.write_at(&head, 0)?;
            (0..size).step_by(PIECE).try_for_each(|offset| {
                let piece = cassette.read(offset, PIECE.min((size - offset) as usize))?;
                Ok(file.write_at(&piece, head.len() as u64 + offset)?)
            })
        })
    }

    /// Reads its cassette, to find damage that [`open`](Self::open) does not see.
    pub fn verify(&self) -> Result<()> {
        self.frames().map(drop)
    }

    /// The bytes of its cassette.
    pub fn size(&self) -> u64 {
        self.cassette.size()
    }

    /// The positions of a dimension at which it has a block, a biome or an entity.
    pub fn cells(
        &self,
        world: &World,
        dimension: &DimensionId,
        progress: &Progress,
    ) -> Result<Mould> {
        let (frames, height, mut mould) = (self.frames()?, world.height(dimension)?, Mould::new());
        let keys = frames.changes.keys().filter(|key| key.dimension == *dimension);
        let chunks = BTreeSet::from_iter(keys.map(|key| key.in_layer(Layer::Terrain)));
        progress.expect(chunks.len());
        for key in chunks {
            progress.step()?;
            let cells = Difference::of(&frames, &key, height)?.cells();
            cells.sections().for_each(|(y, cells)| mould.insert_mask(key.chunk.section(y), cells));
        }
        Ok(mould)
    }

    /// The change from the result of `edit` to that of the rehearsal, if they differ.
    fn between(edit: &Transaction<'_>, rehearsed: &Frames) -> Result<Option<Self>> {
        let mut frames = edit.recorder.frames.reversed();
        frames.append(rehearsed);
        // Points of interest are updated when the leftover is applied.
        frames.changes.retain(|key, frame| key.layer != Layer::Poi && !frame.is_idle());
        frames.recount(edit.world(), edit.progress())?;
        frames.changes.retain(|key, frame| key.layer != Layer::Terrain || frame.effect.is_real());
        if frames.changes.keys().all(|key| key.layer == Layer::Notes) {
            return Ok(None);
        }
        let spool = Spool::new(Spill::Temporary);
        for side in frames.changes.values_mut().flat_map(|it| [&mut it.before, &mut it.after]) {
            edit.progress().check()?;
            *side = load(side)?.map(|record| spool.put(&record)).transpose()?;
        }
        let label = Label {
            made: UNIX_EPOCH.elapsed().unwrap_or_default().as_secs(),
            command: edit.job().command.to_owned(),
            dimension: edit.job().dimension.to_string(),
            blocks: frames.blocks(),
        };
        Ok(Some(Self { label, cassette: Cassette::seal(spool, frames, false)?.spool }))
    }

    fn frames(&self) -> Result<Frames> {
        match Cassette::open(self.cassette.clone(), None) {
            // The advice in the error for a damaged history does not apply to a leftover.
            Err(Error::DamagedCassette(cause)) => Err(cause.into()),
            cassette => Ok(cassette?.frames),
        }
    }
}
