//! One builder at work.

use std::collections::BTreeMap;
use std::panic::{RefUnwindSafe, UnwindSafe};

use chunkwright_builder as builder;
use chunkwright_edit::Editor;
use chunkwright_geom::{BlockPos, Seed};
use chunkwright_world::{ChunkCache, DimensionId};

use crate::__program::commands::registry;
use crate::saving::Checkpoints;
use crate::{Changer, Edit, Error, Mask, Position, Result, Selection, View, World};

/// A builder with a place, selections, clips and a history, as one run of `chunkwright edit` is.
///
/// Any thread may use it, rayon's workers too. Its work runs on a thread pool of its own, with as
/// many threads as the current rayon pool has, while the calling thread waits.
#[derive(Debug)]
pub struct Session<'w> {
    editor: &'w Editor,
    checkpoints: &'w Checkpoints,
    builder: builder::Session,
    progress: Progress,
}

impl<'w> Session<'w> {
    pub(crate) fn new(world: &'w World, name: &str, dimension: &str) -> Result<Self> {
        let World { editor, checkpoints } = world;
        let (name, dimension) =
            (name.parse().map_err(Error)?, dimension.parse().map_err(Error::of)?);
        let builder = builder::Session::new(name, editor.world(), dimension, Seed::random());
        Ok(Self {
            editor,
            checkpoints,
            builder: builder.map_err(Error)?,
            progress: Progress::default(),
        })
    }

    /// Fixes every random choice from here on.
    #[must_use]
    pub fn with_seed(mut self, seed: u64) -> Self {
        self.builder.reseed(Seed::new(seed));
        self
    }

    /// Lets file arguments be any path, as in the shell. Without it they are names in the world's
    /// own folders, which is what suits commands that others have typed.
    #[must_use]
    pub fn reaching_any_path(self) -> Self {
        Self { builder: self.builder.reaching_any_path(), ..self }
    }

    /// Runs one command of the shell, such as `//undo 2`.
    pub fn run(&mut self, line: &str) -> Result<Reply> {
        let command = registry().parse(line, self.editor.world().version()).map_err(Error)?;
        let progress = self.take_progress();
        self.checkpoints.before_work(self.editor);
        self.builder.run(command, self.editor, &progress).map(Reply::of).map_err(Error)
    }

    /// Makes one step of undo, which the history calls `label`, from all that `work` does. After an
    /// error nothing has changed. Zones, `/gmask` and `//limit` hold as for a command.
    ///
    /// `work` runs again from the start if it had to give way to another session, or met the edge
    /// of a zone. Other sessions may be waiting for this edit, so `work` must not wait for them:
    /// neither directly, nor by using a rayon pool on which they run.
    pub fn edit(
        &mut self,
        label: &str,
        mut work: impl FnMut(&mut Edit<'_, '_>) -> Result<()>,
    ) -> Result<Reply> {
        let progress = self.take_progress();
        self.checkpoints.before_work(self.editor);
        let reply = self.builder.edit(label, self.editor, &progress, |transaction| {
            work(&mut Edit::of(transaction)).map_err(|Error(error)| error)
        });
        reply.map(Reply::of).map_err(Error)
    }

    /// Reads a mask as commands do, such as `stone,##logs` or `>grass_block`.
    pub fn mask(&mut self, text: &str) -> Result<Mask> {
        self.builder.mask(text, self.editor).map(Mask).map_err(Error)
    }

    /// Reads a changer as commands do, such as `70%andesite,30%tuff`.
    pub fn changer(&mut self, text: &str) -> Result<Changer> {
        self.builder.changer(text, self.editor).map(Changer).map_err(Error)
    }

    /// The selection that commands have made, of whatever shape.
    pub fn selection(&self) -> Result<Selection> {
        self.builder.selection().map(Selection).map_err(Error)
    }

    /// Reads the session's dimension.
    pub fn view(&self) -> Result<View<'w>> {
        let chunks = ChunkCache::new(self.editor.world(), &self.builder.place().dimension);
        chunks.map(View::of).map_err(Error::of)
    }

    /// A handle with which another thread can watch or cancel the next command, edit or
    /// reading of a box.
    pub fn progress(&self) -> Progress {
        self.progress.clone()
    }

    /// The progress of work that starts now.
    pub(crate) fn take_progress(&mut self) -> chunkwright_world::Progress {
        std::mem::take(&mut self.progress).0
    }

    pub(crate) fn place(&self) -> (&chunkwright_world::World, &DimensionId) {
        (self.editor.world(), &self.builder.place().dimension)
    }
}

/// How far one command or edit has come.
#[derive(Clone, Debug, Default)]
pub struct Progress(pub(crate) chunkwright_world::Progress);

// Its locks guard only titles, which a panic cannot leave half written.
impl UnwindSafe for Progress {}
impl RefUnwindSafe for Progress {}

impl Progress {
    /// The chunks dealt with so far.
    pub fn done(&self) -> u64 {
        self.0.done()
    }

    /// The chunks known of so far. Work in several passes raises it on the way.
    pub fn total(&self) -> u64 {
        self.0.total()
    }

    /// Makes the work fail and change nothing, unless it is done already.
    pub fn cancel(&self) {
        self.0.cancel();
    }
}

/// What a command or an edit that worked has to say: the keys of `chunkwright edit --json`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Reply {
    /// Text for a person, of one line or more. Its wording may change between releases.
    pub message: String,
    /// What the builder should know, though it worked.
    pub warnings: Vec<String>,
    /// For an edit, undo or redo: how many positions now hold a different block or block entity.
    pub changed: Option<u64>,
    /// For an edit, undo or redo of biomes: how many positions now lie in another.
    pub biomes: Option<u64>,
    /// For an edit, undo or redo that added, removed or changed any entities: how many.
    pub entities: Option<EntityChanges>,
    /// How many selected positions were left alone, by reason, such as `zone` or `ungenerated`.
    pub skipped: BTreeMap<&'static str, u128>,
    /// For a command that counts: the result.
    pub count: Option<u128>,
    /// For a command that looks for a place: the place, if there is one.
    pub position: Option<Position>,
    /// For `/arena course`: its blocks, the start block first.
    pub course: Option<Vec<Position>>,
    /// For `/arena course`: whether no further jump fitted.
    pub exhausted: Option<bool>,
    /// All that the message tells, under the keys that `docs/reference/scripting.md` lists:
    /// those above, and others such as `rows`, `bounds`, `value` and `entry`.
    pub data: serde_json::Map<String, serde_json::Value>,
}

/// How the world's entities differ afterwards, by UUID. One with its passengers counts once.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct EntityChanges {
    /// Those that are new. A pasted or moved entity has a new UUID.
    pub added: u64,
    /// Those that are gone.
    pub removed: u64,
    /// Those that are still there, in another place or state.
    pub changed: u64,
}

impl Reply {
    fn of(reply: builder::Reply) -> Self {
        Self {
            data: reply.data(),
            message: reply.message,
            warnings: reply.warnings,
            changed: reply.changed,
            biomes: reply.biomes,
            entities: reply.entities.map(|it| EntityChanges {
                added: it.added,
                removed: it.removed,
                changed: it.changed,
            }),
            skipped: reply.skipped.iter().flat_map(|skipped| skipped.reasons()).collect(),
            count: reply.count,
            position: reply.position.flatten().map(BlockPos::to_array),
            course: reply.course.map(|all| all.into_iter().map(BlockPos::to_array).collect()),
            exhausted: reply.exhausted,
        }
    }
}
