//! Drafts: what a sandbox holds, in a file that outlasts it.
//!
//! The file is a [`Table`] under a [`FileFormat`] header, followed by the records that it names.

use super::piece::Piece;
use super::{Sandbox, State};
use crate::cassette::{Effect, Frame};
use crate::file_format::FileFormat;
use crate::{Editor, Error, Result};
use chunkwright_chunk::Layer;
use chunkwright_geom::ChunkPos;
use chunkwright_world::{Access, Extent, Key, Spill, Spool};
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;

const FORMAT: FileFormat = FileFormat { magic: *b"CWSANDBX", version: 1 };

/// What is known of a draft without reading its records.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct DraftLabel {
    /// When it was written, in milliseconds since 1970.
    pub saved: u64,
    /// How many blocks differed from the world's.
    pub blocks: u64,
    /// Whether its sandbox was a shared one.
    pub is_shared: bool,
}

#[derive(Serialize, Deserialize)]
struct Table {
    label: DraftLabel,
    pieces: Vec<StoredPiece>,
    relit: Vec<StoredKey>,
}

type StoredKey = (String, Layer, ChunkPos);
/// Its key, its count of blocks, and the size and checksum of each of its records.
type StoredPiece = (StoredKey, u32, [Option<(u32, u64)>; 4]);

impl DraftLabel {
    /// Reads the label of a draft.
    pub fn read(path: &Path) -> Result<Self> {
        Ok(FORMAT.open(path)?.0)
    }

    /// Reads a whole draft, to find damage.
    pub fn verify(path: &Path) -> Result<()> {
        read(path, |_, _, _| Ok(())).map(drop)
    }
}

impl Sandbox {
    /// The file that it is kept in, if it has been saved or resumed.
    pub fn draft(&self) -> Option<PathBuf> {
        self.0.state.read().draft.clone()
    }

    /// Has the next save write a new draft, and returns the old one for the caller to remove then.
    pub fn detach_draft(&self) -> Option<PathBuf> {
        let _alone = self.0.saving.lock();
        let mut state = self.0.state.write();
        state.is_unsaved = true;
        state.draft.take()
    }

    /// Whether it has changed since its draft was written.
    pub fn is_unsaved(&self) -> bool {
        self.0.state.read().is_unsaved
    }
}

impl Editor {
    /// Brings a sandbox's draft up to date, durably. An empty sandbox has none. `new_path` is asked
    /// where a first draft goes. In a dry run nothing is written.
    pub fn save_draft<E: From<Error>>(
        &self,
        sandbox: &Sandbox,
        is_shared: bool,
        new_path: impl FnOnce() -> Result<PathBuf, E>,
    ) -> Result<(), E> {
        let _alone = sandbox.0.saving.lock();
        if !sandbox.is_unsaved() || self.world().access() == Access::Read {
            return Ok(());
        }
        let state = {
            let mut state = sandbox.0.state.write();
            state.is_unsaved = false;
            state.clone()
        };
        let save = || match (state.draft.clone(), state.pieces.is_empty() && state.relit.is_empty())
        {
            (path, true) => {
                let disk = self.world().store().disk();
                path.map(|path| disk.remove(&path)).transpose().map_err(Error::from)?;
                Ok(None)
            }
            (path, false) => {
                let path = path.map_or_else(new_path, Ok)?;
                self.write_draft(&state, is_shared, &path)?;
                Ok(Some(path))
            }
        };
        let saved = save();
        let mut state = sandbox.0.state.write();
        state.is_unsaved |= saved.is_err();
        saved.map(|path| state.draft = path)
    }

    /// Fills an empty sandbox from a draft, which it is kept in from then on.
    pub fn resume_draft(&self, sandbox: &Sandbox, path: &Path) -> Result<()> {
        let (spool, mut state) = (Spool::new(Spill::Temporary), State::default());
        state.relit = FromIterator::from_iter(read(path, |key, blocks, extents| {
            let copies = extents.map(|it| it.map(|extent| extent.copy_to(&spool)).transpose());
            let [before, after, cells, base] = copies;
            let effect = Effect { blocks, ..Effect::default() };
            let frame = Frame { before: before?, after: after?, effect };
            let height = self.world().height(&key.dimension)?;
            state.pieces.insert(key, Piece { frame, cells: cells?, base: base?, height });
            Ok(())
        })?);
        (state.size, state.draft) =
            (state.pieces.values().map(Piece::size).sum(), Some(path.to_owned()));
        let keys = Vec::from_iter(state.pieces.keys().cloned());
        let (_alone, mut own_spool) = (sandbox.0.saving.lock(), sandbox.0.spool.lock());
        (*own_spool, *sandbox.0.state.write()) = (spool, state);
        *sandbox.0.stacks.lock() = Default::default();
        self.show_sandbox(sandbox, keys);
        Ok(())
    }

    fn write_draft(&self, state: &State, is_shared: bool, path: &Path) -> Result<()> {
        let stored = |key: &Key| (key.dimension.to_string(), key.layer, key.chunk);
        let pieces = state.pieces.iter().map(|(key, piece)| {
            let spans = piece.extents().map(|it| it.as_ref().map(|it| (it.size, it.checksum)));
            (stored(key), piece.frame.effect.blocks, spans)
        });
        let saved = UNIX_EPOCH.elapsed().unwrap_or_default().as_millis() as u64;
        let head = FORMAT.seal(&Table {
            label: DraftLabel { saved, blocks: state.size.blocks, is_shared },
            pieces: pieces.collect(),
            relit: state.relit.iter().map(stored).collect(),
        });
        self.world().store().disk().replace_with(path, |file| {
            file.write_at(&head, 0)?;
            let mut offset = head.len() as u64;
            for extent in state.pieces.values().flat_map(Piece::extents).flatten() {
                file.write_at(&extent.load_bytes()?, offset)?;
                offset += u64::from(extent.size);
            }
            Ok(())
        })
    }
}

/// Hands `visit` each piece of a draft with its records checked, and gives the relit chunks.
fn read(
    path: &Path,
    mut visit: impl FnMut(Key, u32, [Option<Extent>; 4]) -> Result<()>,
) -> Result<Vec<Key>> {
    let (Table { pieces, relit, .. }, spool) = FORMAT.open(path)?;
    let key = |(dimension, layer, chunk): StoredKey| -> Result<Key> {
        let dimension = dimension.parse().map_err(|_| spool.damaged("it makes no sense"))?;
        Ok(Key { dimension, layer, chunk })
    };
    let mut end = 0;
    for (stored, blocks, spans) in pieces {
        let extents = spans.map(|span| {
            let ((size, checksum), offset) = (span?, end);
            end += u64::from(size);
            Some(Extent { spool: spool.clone(), offset, size, checksum, timestamp: Extent::now() })
        });
        extents.iter().flatten().try_for_each(|extent| extent.load_bytes().map(drop))?;
        visit(key(stored)?, blocks, extents)?;
    }
    relit.into_iter().map(key).collect()
}
