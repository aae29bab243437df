//! Converts block entities, entities, items and text between versions of Minecraft.
//!
//! The game upgrades a chunk only when it is older than the game itself, so whatever is put into
//! a chunk must already be in that chunk's version.
//!
//! Each change of format is a step, keyed by the DataVersion that brought it, and most steps are
//! tables that run both ways. A [`Converter`] takes the steps between two versions in order, each
//! through everything nested: the book in a shulker box in a chest. Then it checks all names
//! against the target release. What it has to leave out, it counts in [`Losses`].
//!
//! ```
//! use chunkwright_convert::{Converter, Losses};
//! use chunkwright_nbt::compound;
//!
//! let converter = Converter::new("1.20.2".parse()?, "1.21".parse()?);
//! let old = compound! { "id" => "minecraft:grass", "Count" => 3_i8 };
//! let new = compound! { "id" => "minecraft:short_grass", "count" => 3 };
//! assert_eq!(converter.item(old, &mut Losses::default()), Some(new));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod attribute;
mod block_entity;
mod check;
mod converter;
mod entity;
mod entity_uuids;
mod equivalence;
mod forms;
mod game_time;
mod item;
pub mod legacy;
mod losses;
mod mob;
mod modifier_ids;
mod projectile;
mod retype;
mod sign;
mod state;
mod step;
mod text;
mod tree;
mod walk;

pub use converter::Converter;
pub use equivalence::are_equivalent;
pub use game_time::reset_foreign_times;
pub use item::item_stack;
pub use losses::Losses;
pub use retype::{is_blank_tag, retype_block_entity};
pub use sign::{sign, sign_lines};
pub use state::{read_state, write_state};
pub use text::{click_commands, plain_text};
