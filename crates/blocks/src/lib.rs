//! Minecraft's block states, tags and biomes, and their spelling in each release.
//!
//! The whole editor uses the names and properties of the newest release. A [`BlockState`] is a
//! 32-bit id: the game's own states are numbered by arithmetic over a table, and anything else,
//! such as a mod's block, is interned and kept as it was spelled. A [`Release`] translates between
//! those and the names and properties of one version of the game.
//!
//! ```
//! use chunkwright_blocks::DataVersion;
//!
//! let old = "1.16.5".parse::<DataVersion>()?.release();
//! let path = old.parse("Grass_Path")?.state();
//! assert_eq!(path.to_string(), "minecraft:dirt_path");
//! assert_eq!(old.write(path).map(|spelling| spelling.name), Some("minecraft:grass_path"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Each table in `data/` is compiled in, and parsed when it is first needed.

mod biome;
mod error;
mod foreign;
mod item;
mod join;
mod kind;
mod legacy;
mod look;
mod name;
mod optics;
mod parse;
mod partial;
mod property;
mod release;
mod renames;
mod shape;
mod spelling;
mod state;
mod table;
mod tag;
mod turn;
mod version;
mod wire;

pub use biome::{Biome, biome_tag, newest_biome};
pub use error::BlockError;
pub use item::{legacy_item, legacy_item_id, stack_size};
pub use kind::BlockKind;
pub use legacy::legacy;
pub use look::Cuboid;
pub use name::{bare, namespaced};
pub use optics::Optics;
pub use partial::PartialState;
pub use release::Release;
pub use spelling::Spelling;
pub use state::BlockState;
pub use tag::Tag;
pub use version::{DataVersion, UnknownRelease};
