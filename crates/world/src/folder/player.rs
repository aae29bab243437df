//! The players that the game has saved in a world.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use chunkwright_blocks::DataVersion;
use chunkwright_chunk::entity::{offline_uuid, uuid_of};
use chunkwright_geom::BlockPos;
use chunkwright_nbt::{Compound, Value};
use uuid::Uuid;

use super::level::{LevelDat, position_in};
use super::{DimensionId, FolderError, Result, files};

/// The file in which the game keeps a player.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PlayerFile {
    /// The player's UUID.
    pub uuid: Uuid,
    /// The file that the game would load. Until 1.21.11 that is `level.dat` for the host.
    pub path: PathBuf,
    /// Whether this is the player of a single-player world.
    pub is_host: bool,
    /// The player's name in `usercache.json`.
    pub cached_name: Option<String>,
}

/// What a [`PlayerFile`] holds.
#[derive(Clone, Debug, PartialEq)]
pub struct PlayerData {
    /// All of the player's tags.
    pub nbt: Compound,
    /// The name in `usercache.json`, or else the one that Bukkit saved.
    pub name: Option<String>,
    /// The game version that saved the player.
    pub version: Option<DataVersion>,
    /// Where the player is.
    pub place: Option<SavedPlayer>,
    /// The player's bed, respawn anchor or `/spawnpoint`.
    pub respawn: Option<(DimensionId, BlockPos)>,
}

/// Where a player stood and looked when the game last saved.
#[derive(Clone, Debug, PartialEq)]
pub struct SavedPlayer {
    /// The position of the feet.
    pub position: [f64; 3],
    /// Degrees clockwise from south.
    pub yaw: f32,
    /// Degrees below the horizon.
    pub pitch: f32,
    /// The dimension that the player is in.
    pub dimension: DimensionId,
}

impl PlayerFile {
    /// Reads the file from the disk.
    pub fn read(&self) -> Result<PlayerData> {
        Ok(self.data(files::read_dat(&self.path)?.unwrap_or_default()))
    }

    /// The player in `root`, which is the whole content of the file.
    pub fn data(&self, root: Compound) -> PlayerData {
        let in_level = root.compound("Data").and_then(|data| data.compound("Player"));
        let nbt = in_level.cloned().unwrap_or(root);
        let bukkit_name = || Some(nbt.compound("bukkit")?.str("lastKnownName")?.into_owned());
        PlayerData {
            name: self.cached_name.clone().or_else(bukkit_name),
            version: nbt.int("DataVersion").and_then(|it| it.try_into().ok()).map(DataVersion),
            place: SavedPlayer::from_nbt(&nbt),
            respawn: respawn_point(&nbt),
            nbt,
        }
    }

    /// A damaged file gives no name and no error, so that other players can still be found.
    fn name(&self) -> Option<String> {
        self.cached_name.clone().or_else(|| self.read().ok()?.name)
    }
}

impl PlayerData {
    /// The player's name, or their UUID if that is not known.
    pub fn label(&self, file: &PlayerFile) -> String {
        self.name.clone().unwrap_or_else(|| file.uuid.to_string())
    }
}

/// Every saved player, in the order of their UUIDs.
pub(super) fn list(root: &Path) -> Result<Vec<PlayerFile>> {
    let mut paths = BTreeMap::new();
    for folder in [root.join("playerdata"), root.join("players").join("data")] {
        paths.extend(files::names(&folder)?.into_iter().filter_map(|name| {
            Some((Uuid::try_parse(name.strip_suffix(".dat")?).ok()?, folder.join(name)))
        }));
    }
    let data = LevelDat::read(root)?.map(|dat| dat.data).unwrap_or_default();
    // Paper writes an empty `Player`. Where there is a real one, the game prefers it to the file.
    let host = match data.compound("Player").filter(|player| player.contains("Pos")) {
        Some(player) => {
            let uuid = Uuid::from_u128(uuid_of(player).unwrap_or_default());
            paths.insert(uuid, root.join("level.dat"));
            Some(uuid)
        }
        None => data.get("singleplayer_uuid").and_then(uuid_from_ints),
    };
    // The cache has the latest name first, and in a map the last entry wins.
    let mut names = BTreeMap::from_iter(cached_names(root).unwrap_or_default().into_iter().rev());
    let file = |(uuid, path)| PlayerFile {
        uuid,
        path,
        is_host: host == Some(uuid),
        cached_name: names.remove(&uuid),
    };
    Ok(paths.into_iter().map(file).collect())
}

/// The player with this name or UUID. With neither, the host or the only one.
pub(super) fn find(root: &Path, name: Option<&str>) -> Result<PlayerFile> {
    let players = list(root)?;
    let found = match name {
        Some(name) => named(root, &players, name),
        None => {
            players.iter().find(|it| it.is_host).or(players.first().filter(|_| players.len() == 1))
        }
    };
    found.cloned().ok_or_else(|| {
        let label = |file: &PlayerFile| file.name().unwrap_or_else(|| file.uuid.to_string());
        let mut known = Vec::from_iter(players.iter().map(label));
        known.sort_unstable();
        match name {
            _ if known.is_empty() => FolderError::NoPlayers,
            Some(name) => FolderError::UnknownPlayer { name: name.to_owned(), known },
            None => FolderError::SeveralPlayers(known),
        }
    })
}

/// Tries the cheap look-ups first, since the last one reads every player's file.
fn named<'a>(root: &Path, players: &'a [PlayerFile], name: &str) -> Option<&'a PlayerFile> {
    let matches = |known: &str| known.eq_ignore_ascii_case(name);
    let cached = cached_names(root).into_iter().flatten().filter(|(_, known)| matches(known));
    let mut guesses = (Uuid::try_parse(name).into_iter())
        .chain(cached.map(|(uuid, _)| uuid))
        .chain([offline_uuid(name)]);
    guesses
        .find_map(|uuid| players.iter().find(|file| file.uuid == uuid))
        .or_else(|| players.iter().find(|file| file.name().is_some_and(|it| matches(&it))))
}

impl SavedPlayer {
    fn from_nbt(player: &Compound) -> Option<Self> {
        let [yaw, pitch] = numbers(player, "Rotation").unwrap_or_default();
        let (position, dimension) = (numbers(player, "Pos")?, dimension(player.get("Dimension"))?);
        Some(Self { position, yaw: yaw as f32, pitch: pitch as f32, dimension })
    }
}

/// The `respawn` compound replaced `SpawnX` and its like in 1.21.5.
fn respawn_point(player: &Compound) -> Option<(DimensionId, BlockPos)> {
    let id = match player.compound("respawn") {
        Some(respawn) => respawn.get("dimension"),
        None => player.get("SpawnDimension"),
    };
    Some((dimension(id)?, position_in(player, "respawn")?))
}

/// An id from 1.16, and a number before. A missing one is the overworld.
fn dimension(stored: Option<&Value>) -> Option<DimensionId> {
    match stored {
        Some(Value::String(id)) => DimensionId::stored(&id.to_str()),
        number => Some(DimensionId::numbered(number.and_then(Value::as_int).unwrap_or(0))),
    }
}

fn numbers<const N: usize>(player: &Compound, key: &str) -> Option<[f64; N]> {
    let finite = |value: &Value| value.as_float().filter(|number| number.is_finite());
    player.list(key)?.iter().map(finite).collect::<Option<Vec<_>>>()?.try_into().ok()
}

/// The cache is beside a server's world, or beside the game's `saves/`. A damaged one is ignored,
/// as the game ignores it.
fn cached_names(root: &Path) -> Option<Vec<(Uuid, String)>> {
    let root = std::path::absolute(root).ok()?;
    let parent = root.parent()?;
    let home = if parent.ends_with("saves") { parent.parent()? } else { parent };
    let cache = files::json(&files::read(&home.join("usercache.json")).ok()??)?;
    let entries = cache.as_array()?.iter().filter_map(|entry| {
        Some((Uuid::try_parse(entry["uuid"].as_str()?).ok()?, entry["name"].as_str()?.to_owned()))
    });
    Some(entries.collect())
}

fn uuid_from_ints(value: &Value) -> Option<Uuid> {
    let bytes = Vec::from_iter(value.as_int_array()?.iter().flat_map(|int| int.to_be_bytes()));
    Uuid::from_slice(&bytes).ok()
}
