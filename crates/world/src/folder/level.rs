//! `level.dat`, and the generator settings that left it in 26.1.

use std::path::{Path, PathBuf};

use chunkwright_blocks::DataVersion;
use chunkwright_geom::BlockPos;
use chunkwright_nbt::{Compound, Value, compound};

use super::layout::Layout;
use super::{DimensionId, FolderError, Result, files};

/// The facts about a whole world.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Level {
    /// The name in the game's list of worlds.
    pub name: String,
    /// The version that last saved the world; 0 before 1.9. Its chunks may be older.
    pub version: DataVersion,
    /// The generator's seed, or 0 if none is stored.
    pub seed: i64,
    /// Where players first appear.
    pub spawn: BlockPos,
    /// The dimension of the spawn, which from 1.21.9 need not be the overworld.
    pub spawn_dimension: DimensionId,
    /// The enabled data packs, among which mod loaders list their mods.
    pub data_packs: Vec<String>,
    /// The ticks for which the world has run.
    pub game_time: i64,
}

impl Level {
    /// Its name without the game's formatting codes, each of which is `§` and one more character.
    pub fn plain_name(&self) -> String {
        let mut parts = self.name.split('§');
        let start = parts.next().unwrap_or_default();
        start.chars().chain(parts.flat_map(|part| part.chars().skip(1))).collect()
    }
}

/// The `Data` compound of `level.dat`.
pub(super) struct LevelDat {
    pub(super) data: Compound,
}

impl LevelDat {
    pub(super) fn read(root: &Path) -> Result<Option<Self>> {
        Self::read_from(&root.join("level.dat"))
    }

    pub(super) fn read_from(path: &Path) -> Result<Option<Self>> {
        Ok(read_wrapped(path, "Data")?.map(|data| Self { data }))
    }

    pub(super) fn level(&self, root: &Path) -> Result<Level> {
        let settings = self.generator_settings(root, &Layout::Namespaced.overworld(root))?;
        Ok(Level {
            name: self.data.str("LevelName").unwrap_or_default().into_owned(),
            version: self.version(),
            seed: settings.int("seed").or(self.data.int("RandomSeed")).unwrap_or(0),
            spawn: position_in(&self.data, "spawn").unwrap_or(BlockPos::new(0, 64, 0)),
            spawn_dimension: self.spawn_dimension().unwrap_or_else(DimensionId::overworld),
            data_packs: self.data_packs(),
            game_time: self.data.int("Time").unwrap_or(0),
        })
    }

    pub(super) fn version(&self) -> DataVersion {
        DataVersion(self.data.int("DataVersion").and_then(|it| it.try_into().ok()).unwrap_or(0))
    }

    /// The game drops this key when it saves.
    pub(super) fn is_bukkit(&self) -> bool {
        self.data.contains("Bukkit.Version")
    }

    /// The settings that hold for the dimension in a folder; empty before 1.16. From 26.1 the game
    /// has one file of them at the top, and Paper one in each dimension.
    pub(super) fn generator_settings(&self, root: &Path, dimension: &Path) -> Result<Compound> {
        if let Some(settings) = self.data.compound("WorldGenSettings") {
            return Ok(settings.clone());
        }
        let places = if self.is_bukkit() { [dimension, root] } else { [root, dimension] };
        for place in places {
            if let Some(settings) = read_wrapped(&data_file(place, "world_gen_settings"), "data")? {
                return Ok(settings);
            }
        }
        Ok(Compound::new())
    }

    /// The generator of a dimension, in the form that it has had since 1.16.
    pub(super) fn generator(
        &self,
        root: &Path,
        id: &DimensionId,
        folder: &Path,
    ) -> Result<Option<Compound>> {
        if let Some(all) = self.generator_settings(root, folder)?.compound("dimensions") {
            return Ok(all.compound(id.as_str()).and_then(|it| it.compound("generator")).cloned());
        }
        let Some(name) = self.data.str("generatorName") else { return Ok(None) };
        let noise = compound! { "type" => "minecraft:noise" };
        Ok(match &*name.to_ascii_lowercase() {
            _ if [DimensionId::nether(), DimensionId::end()].contains(id) => Some(noise),
            _ if *id != DimensionId::overworld() => None,
            "default" | "default_1_1" | "largebiomes" | "amplified" => Some(noise),
            "flat" => (self.data.compound("generatorOptions").cloned())
                .map(|options| compound! { "type" => "minecraft:flat", "settings" => options }),
            _ => None,
        })
    }

    fn spawn_dimension(&self) -> Option<DimensionId> {
        DimensionId::stored(&self.data.compound("spawn")?.str("dimension")?)
    }

    fn data_packs(&self) -> Vec<String> {
        let enabled = self.data.compound("DataPacks").and_then(|packs| packs.list("Enabled"));
        let names = enabled.into_iter().flat_map(|list| list.iter()).filter_map(Value::as_str);
        names.map(String::from).collect()
    }
}

/// A spawn point: `pos` in the compound under `key`, or in older files `SpawnX` and its like.
pub(super) fn position_in(holder: &Compound, key: &str) -> Option<BlockPos> {
    let int = |key| holder.int(key)?.try_into().ok();
    match holder.compound(key) {
        Some(spawn) => Some(BlockPos::from(*spawn.get("pos")?.as_int_array()?.first_chunk()?)),
        None => Some(BlockPos::new(int("SpawnX")?, int("SpawnY")?, int("SpawnZ")?)),
    }
}

/// One of the files that `level.dat` was split into in 26.1.
pub(super) fn data_file(folder: &Path, name: &str) -> PathBuf {
    folder.join("data").join("minecraft").join(format!("{name}.dat"))
}

/// Reads a file whose content is all under one key.
fn read_wrapped(path: &Path, key: &str) -> Result<Option<Compound>> {
    match files::read_dat(path)?.map(|mut root| root.remove(key)) {
        None => Ok(None),
        Some(Some(Value::Compound(content))) => Ok(Some(content)),
        Some(_) => Err(FolderError::damaged(path, format!("it has no `{key}` compound"))),
    }
}
