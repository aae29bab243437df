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
//! The [`terrain`] tools and the [`parkour`] course generator are functions too.
//!
//! # What stays stable
//!
//! All of this crate's documented API does, and so do the commands. The `chunkwright-*` crates are its parts:
//! they change with any release, and none of their methods can be reached from here.

// Only for the program in this package, which is a crate of its own.
#[doc(hidden)]
pub mod commands;
#[doc(hidden)]
pub mod config;
mod edit;
mod error;
pub mod parkour;
mod saving;
mod selection;
mod session;
pub mod terrain;
mod view;
mod world;

pub use edit::{Changer, Edit, Mask, Plan};
pub use error::{Error, Result};
pub use selection::Selection;
pub use session::{EntityChanges, Progress, Reply, Session};
pub use view::{Block, View};
pub use world::{NewWorld, World};

/// A block's x, y and z. Each lies within 30,000,000, and a function that is given more fails.
pub type Position = [i32; 3];

fn checked(position: Position) -> Result<chunkwright_geom::BlockPos> {
    chunkwright_builder::within_limit(position.into()).map_err(Error)
}
