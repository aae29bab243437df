//! Short ways to edit a world.

use chunkwright_blocks::{BlockState, DataVersion};
use chunkwright_edit::EntryFilter::Latest;
use chunkwright_edit::{
    Block, Changer, ConflictPolicy, Editor, EntryFilter, Error, HistoryConfig, Job, Mask, Outcome,
    ReplayOptions, Replayed, Result, Transaction, Way,
};
use chunkwright_fs::Disk;
use chunkwright_geom::{Bounds, Seed};
use chunkwright_world::{Access, DimensionId, Progress, World};
use std::ops::Deref;
use std::path::Path;

/// An editor, and one builder at it.
pub(crate) struct Session(pub(crate) Editor);

pub(crate) const BUILDER: &str = "ada";

impl Session {
    pub(crate) fn open(dir: impl AsRef<Path>) -> Self {
        Self::on(Disk::default(), dir, Access::Write, &HistoryConfig::default()).unwrap()
    }

    pub(crate) fn on(
        disk: Disk,
        dir: impl AsRef<Path>,
        access: Access,
        config: &HistoryConfig,
    ) -> Result<Self> {
        Editor::open(World::open_on(disk, dir.as_ref(), access)?, config).map(Self)
    }

    /// Makes an edit of the overworld, and does not save it.
    pub(crate) fn run(
        &self,
        builder: &str,
        progress: &Progress,
        work: impl FnMut(&mut Transaction<'_>) -> Result<()>,
    ) -> Result<Outcome> {
        let (command, dimension, seed) = ("//test", &DimensionId::overworld(), Seed(7));
        self.edit(&Job { builder, command, dimension, seed, progress }, work)
    }

    /// Makes an edit of one pass, and does not save it.
    pub(crate) fn change(
        &self,
        builder: &str,
        area: Bounds,
        mask: &Mask,
        changer: &Changer,
    ) -> Result<Outcome> {
        self.run(builder, &Progress::default(), |it| it.change(&area.into(), mask, changer))
    }

    pub(crate) fn try_set(&self, area: Bounds, changer: &Changer) -> Result<Outcome> {
        let outcome = self.change(BUILDER, area, &Mask::Any, changer)?;
        self.save().map(|()| outcome)
    }

    #[track_caller]
    pub(crate) fn set(&self, area: Bounds, name: &str) -> Outcome {
        self.try_set(area, &block(name)).unwrap()
    }

    /// Undoes, and does not save.
    pub(crate) fn undo(
        &self,
        builder: &str,
        count: usize,
        policy: ConflictPolicy,
        progress: &Progress,
    ) -> Result<Replayed> {
        self.replay(
            builder,
            ReplayOptions {
                way: Way::Undo,
                entries: Latest(count),
                policy,
                zones: None,
                requester: Default::default(),
            },
            progress,
            |_| Ok(Vec::new()),
        )
    }

    /// Redoes, and does not save.
    pub(crate) fn redo(
        &self,
        builder: &str,
        count: usize,
        policy: ConflictPolicy,
        progress: &Progress,
    ) -> Result<Replayed> {
        self.replay(
            builder,
            ReplayOptions {
                way: Way::Redo,
                entries: Latest(count),
                policy,
                zones: None,
                requester: Default::default(),
            },
            progress,
            |_| Ok(Vec::new()),
        )
    }

    /// Undoes or redoes, and saves.
    pub(crate) fn play(&self, way: Way, entries: EntryFilter) -> Result<Replayed> {
        let options = ReplayOptions {
            way,
            entries,
            policy: ConflictPolicy::Spare,
            zones: None,
            requester: Default::default(),
        };
        let replayed =
            self.replay(BUILDER, options, &Progress::default(), |_| Ok::<_, Error>(Vec::new()))?;
        self.save().map(|()| replayed)
    }

    /// Saves, and lets go of the world.
    pub(crate) fn close(self) {
        self.save().unwrap();
    }

    /// The numbers on a builder's undo stack and redo stack.
    pub(crate) fn numbers(&self, builder: &str) -> [Vec<u64>; 2] {
        let stacks = self.history(builder);
        [stacks.undo, stacks.redo].map(|stack| stack.iter().map(|entry| entry.number).collect())
    }

    pub(crate) fn try_back(&self, count: usize, policy: ConflictPolicy) -> Result<Replayed> {
        let replayed = self.undo(BUILDER, count, policy, &Progress::default())?;
        self.save().map(|()| replayed)
    }

    /// Undoes one edit, and saves.
    #[track_caller]
    pub(crate) fn back(&self, policy: ConflictPolicy) -> Outcome {
        let replayed = self.try_back(1, policy).unwrap();
        assert_eq!(replayed.entries.len(), 1);
        replayed.outcome
    }

    /// Redoes one edit, and saves.
    #[track_caller]
    pub(crate) fn forward(&self, policy: ConflictPolicy) -> Outcome {
        let replayed = self.redo(BUILDER, 1, policy, &Progress::default()).unwrap();
        assert_eq!(replayed.entries.len(), 1);
        self.save().unwrap();
        replayed.outcome
    }
}

impl Deref for Session {
    type Target = Editor;

    fn deref(&self) -> &Editor {
        &self.0
    }
}

pub(crate) fn was_cancelled<T>(result: &Result<T>) -> bool {
    matches!(result, Err(Error::World(chunkwright_world::Error::Cancelled)))
}

pub(crate) fn cuboid(a: [i32; 3], b: [i32; 3]) -> Bounds {
    Bounds::new(a.into(), b.into())
}

pub(crate) fn state(name: &str) -> BlockState {
    DataVersion::NEWEST.release().parse(name).unwrap().state()
}

pub(crate) fn block(name: &str) -> Changer {
    state(name).into()
}

/// A chest that holds diamonds.
pub(crate) fn chest_of(diamonds: u8) -> Changer {
    let text = format!(r#"{{Items:[{{Slot:0b,id:"minecraft:diamond",count:{diamonds}}}]}}"#);
    let data = chunkwright_nbt::snbt::parse(&text).unwrap().as_compound().cloned();
    Changer::Simple(Block { state: state("chest"), data })
}

pub(crate) fn spot(pos: [i32; 3]) -> Bounds {
    cuboid(pos, pos)
}

/// Runs `work` with this many worker threads. With one, files change in a fixed order.
pub(crate) fn on_threads<T: Send>(threads: usize, work: impl FnOnce() -> T + Send) -> T {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(work)
}
