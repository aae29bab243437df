//! A fast Minecraft Java Edition world editor with exact undo.
//!
//! Open a [`World`], start a [`Session`], and run the commands of the shell. Each is all or nothing
//! and goes into a history that the `chunkwright` program shares.
//!
//! ```
//! use chunkwright::*;
//! # let folder = chunkwright_testkit::TempDir::new()?;
//! # let path = folder.path();
//! # NewWorld::void().create(path)?;
//!
//! let world = World::open(path)?;
//! let mut session = world.session("console")?;
//! session.run("//pos1 -200,-64,-200")?;
//! session.run("//pos2 200,90,200")?;
//! let reply = session.run("//replace stone 70%andesite,30%tuff")?;
//! world.save()?;
//! println!("{}", reply.message);
//! # assert_eq!(reply.changed, Some(33 * 33 - 1));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! [`Session::edit`] makes one step of undo from any number of passes, and from blocks that a program
//! works out itself:
//!
//! ```
//! # use chunkwright::*;
//! # let folder = chunkwright_testkit::TempDir::new()?;
//! let world = NewWorld::flat().radius(2).create(folder.path())?;
//! let mut session = world.session("console")?.with_seed(7);
//!
//! let yard = Selection::cuboid([0, -61, 0], [15, -61, 15])?;
//! let (grass, paving) = (session.mask("grass_block")?, session.changer("stone,andesite")?);
//! let (mut stairs, step) = (Plan::default(), "oak_stairs[facing=east]".parse()?);
//! for i in 0..10 {
//!     stairs.set([i, -60 + i, 8], step)?;
//! }
//! let reply = session.edit("a yard with stairs", |edit| {
//!     edit.replace(&yard, &grass, &paving)?;
//!     edit.write(&stairs)
//! })?;
//! assert_eq!(reply.changed, Some(266));
//! assert_eq!(session.view()?.block([9, -51, 8])?, Some(step));
//!
//! session.run("//undo")?;
//! assert_eq!(session.view()?.block([9, -51, 8])?, Some("air".parse()?));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! A [`Grid`] holds a whole box of blocks or biomes, and an [`Nbt`] the data of an entity or a chest:
//!
//! ```
//! # use chunkwright::*;
//! # let folder = chunkwright_testkit::TempDir::new()?;
//! # let world = NewWorld::flat().radius(2).create(folder.path())?;
//! # let mut session = world.session("console")?;
//! let land = session.blocks([0, -64, 0], [9, -61, 9])?;
//! assert_eq!(land.get([0, 0, 0]), Some(&"bedrock".parse()?));
//! let pig: Nbt = r#"{id:"pig",Pos:[4.5,4.0,4.5]}"#.parse()?;
//! session.edit("an island with a pig", |edit| {
//!     edit.write_blocks([0, 0, 0], &land)?;
//!     edit.add_entities([&pig])
//! })?;
//! assert_eq!(session.heights([4, -64, 4], [4, 319, 4])?, [Some(3)]);
//! assert_eq!(session.entities([0, 0, 0], [9, 9, 9])?.len(), 1);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! The [`terrain`] tools and the [`parkour`] course generator are functions too.
//!
//! # What stays stable
//!
//! All of this crate's documented API does, and so do the commands. The `chunkwright-*` crates are its parts:
//! they change with any release, and none of their methods can be reached from here.

// Its name keeps it from clashing with another under `use chunkwright::*`.
#[doc(hidden)]
#[path = "program/mod.rs"]
pub mod __program;
mod edit;
mod error;
mod grid;
mod nbt;
pub mod parkour;
mod reading;
mod saving;
mod schematic;
mod selection;
mod session;
pub mod terrain;
mod view;
mod world;

pub use edit::{Changer, Edit, Mask, Plan};
pub use error::{Error, Result};
pub use grid::Grid;
pub use nbt::Nbt;
pub use selection::Selection;
pub use session::{EntityChanges, Progress, Reply, Session};
pub use view::{Block, View};
pub use world::{NewWorld, World};

/// A block's x, y and z. Each lies within 30,000,000, and a function that is given more fails.
pub type Position = [i32; 3];

fn checked(position: Position) -> Result<chunkwright_geom::BlockPos> {
    chunkwright_builder::within_limit(position.into()).map_err(Error)
}

/// Runs parallel work on a thread pool of its own, as a session's work must.
fn on_own_pool<T: Send>(work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
    chunkwright_edit::isolated(|| work().map_err(|Error(error)| error)).map_err(Error)
}
