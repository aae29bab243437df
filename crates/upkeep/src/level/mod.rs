//! A world's settings and players, and changing NBT by path.
//!
//! Readers take the [`World`](chunkwright_world::World) and see changes that are not saved yet.
//! Writers take a [`Transaction`](chunkwright_edit::Transaction), so each change can be undone.

mod change;
mod chunk_data;
mod guard;
mod holder;
mod path;
mod players;
mod rule_table;
mod rules;
mod settings;

pub use change::{Change, ChangeError};
pub use chunk_data::{read_block_data, replace_entity, write_block_data};
pub use guard::Owner;
pub use holder::{Holder, Reach};
pub use path::NbtPath;
pub(crate) use players::player_files;
pub use players::{move_player, player_holders, read_player, remove_player};
pub use rules::{Rule, RuleError, RuleValue, Rules};
pub use settings::{Difficulty, GameMode, Spawn, set_name};
