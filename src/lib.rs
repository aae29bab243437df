//! A fast Minecraft Java Edition world editor with exact undo.
//!
//! [`open`] gives an [`Editor`]. Each [`Editor::edit`] is all or nothing and goes into a builder's
//! history, which the `chunkwright` program shares. It is on disk once [`Editor::save`] returns.
//!
//! ```
//! use chunkwright::*;
//! # let folder = chunkwright_testkit::TempDir::new()?;
//! # let path = folder.path();
//! # NewWorld { terrain: Terrain::Void, ..NewWorld::DEFAULT }.create(path, &Progress::default())?;
//!
//! let editor = open(path, Access::Write)?;
//! let blocks = editor.world().version().release();
//! let area = Selection::new(Bounds::new([-200, -64, -200].into(), [200, 90, 200].into()));
//! let stone = Mask::Blocks(vec![blocks.parse("stone")?]);
//! let (andesite, tuff) = (blocks.parse("andesite")?.state(), blocks.parse("tuff")?.state());
//! let mix = WeightedList::new(vec![(70.0, andesite.into()), (30.0, tuff.into())]);
//! let mix = Changer::Weighted(mix.ok_or("no weight is above 0")?);
//!
//! let (dimension, progress) = (&DimensionId::overworld(), &Progress::default());
//! let job = Job { builder: "console", command: "weather", dimension, seed: Seed::new(7), progress };
//! let outcome = editor.edit(&job, |edit| edit.change(&area, &stone, &mix))?;
//! editor.save()?;
//! println!("changed {} blocks", outcome.changed);
//! # assert_eq!(outcome.changed, 33 * 33 - 1);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! A [`Session`] runs the commands of the shell instead, and is held to its builder's zones:
//!
//! ```
//! use chunkwright::*;
//! # let folder = chunkwright_testkit::TempDir::new()?;
//! # let path = folder.path();
//! # NewWorld { radius: 1, ..NewWorld::DEFAULT }.create(path, &Progress::default())?;
//!
//! let editor = open(path, Access::Write)?;
//! let mut session = Session::new(Name::console(), editor.world(), DimensionId::overworld(), Seed::new(7))?;
//! for line in ["//sel world", "//replace dirt 70%andesite,30%tuff", "//undo"] {
//!     let command = parse(line, editor.world().version())?;
//!     println!("{}", session.run(command, &editor, &Progress::default())?.message);
//! }
//! editor.save()?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! The [`terrain`] tools read any [`View`], and give a plan for an edit to write:
//!
//! ```
//! use chunkwright::terrain::{self, Footprint, Mode, Tolerance};
//! use chunkwright::*;
//! # let folder = chunkwright_testkit::TempDir::new()?;
//! # let path = folder.path();
//! # NewWorld { radius: 2, ..NewWorld::DEFAULT }.create(path, &Progress::default())?;
//!
//! let editor = open(path, Access::Write)?;
//! let (dimension, progress) = (&DimensionId::overworld(), &Progress::default());
//! let job = Job { builder: "console", command: "seat", dimension, seed: Seed::new(7), progress };
//! let plot = Footprint::new([0, 200, 0].into(), [9, 9], 1)?;
//! let outcome = editor.edit(&job, |edit| -> Result<(), Box<dyn std::error::Error>> {
//!     let chunks = edit.before()?;
//!     let land = chunks.view();
//!     let level = terrain::level(&land, plot.centre(), plot.size(), Tolerance::Max, Mode::UnderAir)??;
//!     let plan = terrain::settle(&land, &plot.at_height(level.y + 1), 6, 0, edit.draw_seed())?;
//!     Ok(plan.write(edit)?)
//! })?;
//! # assert!(outcome.changed > 0);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Work runs on the current rayon pool. A clone of a [`Progress`] watches or cancels it from
//! another thread.
//!
//! # What stays stable
//!
//! A program keeps working with later releases if it uses the names that this crate exports, and
//! those of their methods whose types it exports too. The `chunkwright-*` crates are this one's
//! parts, and change with it.

mod config;
pub mod parkour;

use std::path::{Path, PathBuf};

pub use chunkwright_blocks::{BlockState, DataVersion, PartialState, Release};
pub use chunkwright_builder::{
    CommandError, Invocation, Name, Reply, Session, Wand, parse, script_lines,
};
pub use chunkwright_edit::{
    Block, Changer, Editor, Error as EditError, Insistence, Job, Mask, Outcome, RandomList,
    Repeating, Replayed, Selection, Skipped, Transaction, WeightedList,
};
pub use chunkwright_geom::{BlockPos, Bounds, Seed};
pub use chunkwright_terrain::{self as terrain, NewWorld, Terrain};
pub use chunkwright_world::{Access, DimensionId, Progress, View, World};
pub use config::Config;

/// Opens the world at `path` for editing, with the settings in its `chunkwright/config.toml`.
///
/// [`Access::Write`] holds the world's `session.lock` until the editor is dropped. [`Access::Read`]
/// gives a dry run, in which edits work but nothing on disk changes.
pub fn open(path: impl AsRef<Path>, access: Access) -> Result<Editor, OpenError> {
    let world = World::open(path, access)?;
    let config = Config::of(&world)?;
    let editor = Editor::open(world, &config.history)?;
    editor.zones().configure(config.zones);
    Ok(editor)
}

/// Why a world could not be opened.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum OpenError {
    /// It is no world, or one that is in use or not supported.
    #[error(transparent)]
    World(#[from] chunkwright_world::Error),
    /// Its settings are wrong.
    #[error("cannot read {}", path.display())]
    Config {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        source: Box<dyn std::error::Error + Send + Sync>,
    },
    /// Its history or its zones cannot be used.
    #[error(transparent)]
    History(#[from] chunkwright_edit::Error),
}
