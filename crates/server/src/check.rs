//! Finding damage in the files that a server keeps.

use crate::lists::Lists;
use crate::player_data::PlayerData;
use chunkwright_builder::{CommandError, Stored};
use chunkwright_fs::Disk;
use chunkwright_world::World;

/// Reads the lists and each player's file, and gives an error for each that cannot be used. Writes
/// nothing.
pub fn check_files(world: &World) -> Vec<CommandError> {
    let mut errors = Vec::from_iter(Lists::read(world).err());
    match Disk::list(&world.folder().own_folder().join("players")) {
        Ok(mut paths) => {
            paths.sort();
            let names = paths.iter().filter_map(|path| path.file_name()?.to_str());
            let players = names.filter_map(|name| name.strip_suffix(".json")?.parse().ok());
            errors.extend(players.filter_map(|uuid| PlayerData::read(world, uuid).err()));
        }
        Err(error) => errors.push(error.into()),
    }
    errors
}
