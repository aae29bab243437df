//! Commands on NBT data, the world's settings, its players, and damage to its files.

mod data;
mod data_syntax;
mod data_target;
mod data_tree;
mod players;
mod repair;
mod settings;

pub use players::OnlinePlayers;
pub use repair::finding_row;

use crate::language::Group;

pub(super) fn group() -> Group {
    let parts = [data::commands(), settings::commands(), players::commands(), repair::commands()];
    let commands = parts.into_iter().flatten().collect();
    Group { title: "Data, settings, players and repair", commands }
}
