//! Moving and removing the players that the game has saved.

use std::path::PathBuf;

use chunkwright_edit::{self as edit, Transaction};
use chunkwright_geom::BlockPos;
use chunkwright_nbt::{Compound, List, Value};
use chunkwright_world::folder::{PlayerData, PlayerFile};
use chunkwright_world::{DimensionId, Result, World};
use uuid::Uuid;

use super::holder::Holder;
use super::settings::replace;

/// The folders of players' data, until 1.21.11 and from 26.1.
const DATA_FOLDERS: [&str; 2] = ["playerdata", "players/data"];
/// The folders of their JSON files.
const JSON_FOLDERS: [&str; 4] = ["advancements", "stats", "players/advancements", "players/stats"];

/// What a player's file holds, with the changes that are not saved yet. `None` if one of those
/// has removed the player.
pub fn read_player(world: &World, file: &PlayerFile) -> Result<Option<PlayerData>> {
    Ok(player_holders(world, file)[0].read(world)?.map(|player| file.data(player)))
}

/// Where a player's data lies: first the copy that the game loads. A host in `level.dat` may also
/// have a file, which a server loads in its place.
pub fn player_holders(world: &World, file: &PlayerFile) -> Vec<Holder> {
    let own = |path| Holder { path, keys: &[] };
    if file.path != Holder::level(world).path {
        return vec![own(file.path.clone())];
    }
    let in_level = Holder { path: file.path.clone(), keys: &["Data", "Player"] };
    vec![in_level, own(path_of(world, DATA_FOLDERS[0], file, "dat"))]
}

/// The data file of every player, without reading `level.dat`.
pub(crate) fn player_files(world: &World) -> Result<Vec<PathBuf>> {
    let mut paths = Vec::new();
    for folder in DATA_FOLDERS {
        paths.extend(world.store().list_files(&world.folder().root().join(folder))?);
    }
    paths.retain(|path| {
        let name = path.file_name().and_then(|name| name.to_str()?.strip_suffix(".dat"));
        name.is_some_and(|name| Uuid::try_parse(name).is_ok())
    });
    Ok(paths)
}

/// Puts a player at rest in the middle of a block, with whatever they ride.
pub fn move_player(
    edit: &mut Transaction<'_>,
    file: &PlayerFile,
    dimension: &DimensionId,
    position: BlockPos,
) -> edit::Result<()> {
    for holder in player_holders(edit.world(), file) {
        holder.update(edit, |player| place(player, dimension, position))?;
    }
    Ok(())
}

/// Removes a player's data, statistics and advancements.
pub fn remove_player(edit: &mut Transaction<'_>, file: &PlayerFile) -> edit::Result<()> {
    let world = edit.world();
    let data = DATA_FOLDERS.into_iter().flat_map(|folder| [(folder, "dat"), (folder, "dat_old")]);
    for (folder, extension) in data.chain(JSON_FOLDERS.map(|folder| (folder, "json"))) {
        let path = path_of(world, folder, file, extension);
        if edit.read_file(&path)?.is_some() {
            edit.write_file(&path, None)?;
        }
    }
    if file.is_host {
        Holder::level(world).update(edit, |level| {
            level.retain(|key, _| *key != "Player" && *key != "singleplayer_uuid");
        })?;
    }
    Ok(())
}

fn path_of(world: &World, folder: &str, file: &PlayerFile, extension: &str) -> PathBuf {
    world.folder().root().join(folder).join(format!("{}.{extension}", file.uuid))
}

/// The game puts a player back into their bed and onto their vehicle, wherever those are.
fn place(entity: &mut Compound, dimension: &DimensionId, position: BlockPos) {
    let [x, y, z] = position.to_array().map(f64::from);
    entity.insert("Pos", List::from_iter([x + 0.5, y, z + 0.5]));
    replace(entity, "Motion", List::from_iter([0.0_f64; 3]));
    replace(entity, "FallDistance", 0.0_f32);
    replace(entity, "fall_distance", 0.0_f64);
    entity.retain(|key, _| !key.as_bytes().starts_with(b"Sleeping") && *key != "sleeping_pos");
    set_dimension(entity, dimension);

    if let Some(vehicle) =
        entity.compound_mut("RootVehicle").and_then(|it| it.compound_mut("Entity"))
    {
        place(vehicle, dimension, position);
    }
    let passengers = entity.list_mut("Passengers").into_iter().flat_map(List::compounds_mut);
    passengers.for_each(|passenger| place(passenger, dimension, position));
}

fn set_dimension(entity: &mut Compound, dimension: &DimensionId) {
    let stored = match entity.get("Dimension") {
        Some(Value::Int(_)) => number_of(dimension).into(),
        // Of entities, only players name their dimension.
        None if entity.contains("id") => return,
        _ => Value::from(dimension.as_str()),
    };
    if entity.insert("Dimension", stored.clone()) != Some(stored) {
        // Bukkit prefers these to `Dimension`.
        entity.retain(|key, _| !key.as_bytes().starts_with(b"WorldUUID") && *key != "world");
    }
}

/// The number that stood for a dimension before 1.16.
fn number_of(dimension: &DimensionId) -> i32 {
    match dimension.as_str() {
        "minecraft:the_nether" => -1,
        "minecraft:the_end" => 1,
        id => id.strip_prefix("forge:dim").and_then(|number| number.parse().ok()).unwrap_or(0),
    }
}
