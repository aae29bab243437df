//! Where players were last saved.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use chunkwright_chunk::entity::offline_uuid;
use chunkwright_nbt::{Compound, Value};
use uuid::Uuid;

use super::level::LevelDat;
use super::{DimensionId, FolderError, Result, files};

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

pub(super) fn find(root: &Path, name: Option<&str>) -> Result<SavedPlayer> {
    let players = Players::of(root)?;
    let uuid = match name {
        Some(name) => players.named(name),
        None => players.only(),
    };
    let Some(uuid) = uuid else {
        let known = players.known();
        return Err(match name {
            _ if known.is_empty() => FolderError::NoPlayers,
            Some(name) => FolderError::UnknownPlayer { name: name.to_owned(), known },
            None => FolderError::SeveralPlayers(known),
        });
    };
    let path = &players.files[&uuid];
    let player = read_player(path)?.as_ref().and_then(SavedPlayer::from_nbt);
    player.ok_or_else(|| FolderError::damaged(path, "it does not say where the player is"))
}

/// The saved players of a world.
struct Players {
    files: BTreeMap<Uuid, PathBuf>,
    /// The player of a single-player world.
    owner: Option<Uuid>,
    /// The names in `usercache.json`, the latest first.
    cached_names: Vec<(Uuid, String)>,
}

impl Players {
    fn of(root: &Path) -> Result<Self> {
        let mut saved = BTreeMap::new();
        for folder in [root.join("playerdata"), root.join("players").join("data")] {
            saved.extend(files::names(&folder)?.into_iter().filter_map(|name| {
                Some((Uuid::try_parse(name.strip_suffix(".dat")?).ok()?, folder.join(name)))
            }));
        }
        let data = LevelDat::read(root)?.map(|dat| dat.data).unwrap_or_default();
        // Paper writes an empty `Player`. Where there is a real one, the game prefers it to the file.
        let owner = match data.compound("Player").filter(|player| player.contains("Pos")) {
            Some(player) => {
                let uuid = player_uuid(player).unwrap_or_default();
                saved.insert(uuid, root.join("level.dat"));
                Some(uuid)
            }
            None => data.get("singleplayer_uuid").and_then(uuid_from_ints),
        };
        Ok(Self { files: saved, owner, cached_names: cached_names(root).unwrap_or_default() })
    }

    fn only(&self) -> Option<Uuid> {
        let owner = self.owner.filter(|uuid| self.files.contains_key(uuid));
        owner.or(self.files.keys().next().copied().filter(|_| self.files.len() == 1))
    }

    /// Tries the cheap ways first: the last reads every player's file.
    fn named(&self, name: &str) -> Option<Uuid> {
        let matches = |known: &str| known.eq_ignore_ascii_case(name);
        let cached = self.cached_names.iter().filter(|(_, known)| matches(known));
        let mut guesses = (Uuid::try_parse(name).into_iter())
            .chain(cached.map(|&(uuid, _)| uuid))
            .chain([offline_uuid(name)]);
        guesses.find(|uuid| self.files.contains_key(uuid)).or_else(|| {
            self.files.keys().copied().find(|uuid| self.name(uuid).is_some_and(|n| matches(&n)))
        })
    }

    fn known(&self) -> Vec<String> {
        let name = |uuid| self.name(uuid).unwrap_or_else(|| uuid.to_string());
        let mut names = Vec::from_iter(self.files.keys().map(name));
        names.sort_unstable();
        names
    }

    /// A damaged file has no name, and does not stand in the way of finding another player.
    fn name(&self, uuid: &Uuid) -> Option<String> {
        if let Some((_, name)) = self.cached_names.iter().find(|(known, _)| known == uuid) {
            return Some(name.clone());
        }
        let player = read_player(&self.files[uuid]).ok()??;
        Some(player.compound("bukkit")?.str("lastKnownName")?.into_owned())
    }
}

impl SavedPlayer {
    fn from_nbt(player: &Compound) -> Option<Self> {
        let [yaw, pitch] = numbers(player, "Rotation").unwrap_or_default();
        let dimension = match player.get("Dimension") {
            Some(Value::String(id)) => DimensionId::stored(&id.to_str())?,
            number => DimensionId::numbered(number.and_then(Value::as_int).unwrap_or(0)),
        };
        let position = numbers(player, "Pos")?;
        Some(Self { position, yaw: yaw as f32, pitch: pitch as f32, dimension })
    }
}

/// Reads a player's own file, or the player inside `level.dat`.
fn read_player(path: &Path) -> Result<Option<Compound>> {
    Ok(files::read_dat(path)?.map(|root| {
        root.compound("Data").and_then(|data| data.compound("Player")).cloned().unwrap_or(root)
    }))
}

fn numbers<const N: usize>(player: &Compound, key: &str) -> Option<[f64; N]> {
    let finite = |value: &Value| value.as_float().filter(|number| number.is_finite());
    player.list(key)?.iter().map(finite).collect::<Option<Vec<_>>>()?.try_into().ok()
}

/// The cache lies beside a server's world, or beside the game's `saves/`. The game too does
/// without a damaged one.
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

/// Four ints from 1.16, and two longs before.
fn player_uuid(player: &Compound) -> Option<Uuid> {
    player.get("UUID").and_then(uuid_from_ints).or_else(|| {
        let half = |key| player.int(key).map(i64::cast_unsigned);
        Some(Uuid::from_u64_pair(half("UUIDMost")?, half("UUIDLeast")?))
    })
}

fn uuid_from_ints(value: &Value) -> Option<Uuid> {
    let bytes = Vec::from_iter(value.as_int_array()?.iter().flat_map(|int| int.to_be_bytes()));
    Uuid::from_slice(&bytes).ok()
}
