//! Refusing the changes to data that would break its chunk or the world.

use chunkwright_blocks::DataVersion;
use chunkwright_geom::COORDINATE_LIMIT;
use chunkwright_nbt::{Compound, Value};

use super::change::{Change, ChangeError};
use super::path::NbtPath;

/// 1.21.5, from which a list may hold tags of several kinds.
const MIXED_LISTS: DataVersion = DataVersion(4325);

const UUID: &[&str] = &["UUID", "UUIDMost", "UUIDLeast"];
const UPGRADES: &str = "the game upgrades data by the version that it states";

/// What some data describes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Owner {
    /// A block entity.
    Block,
    /// An entity in a chunk.
    Entity,
    /// The `Data` of `level.dat`.
    Level,
    /// A saved player.
    Player,
}

type Result<T = ()> = std::result::Result<T, ChangeError>;

impl Owner {
    /// A copy of `data`, which is of this `version`, with a change made at `path`.
    pub fn change(
        self,
        data: &Compound,
        version: DataVersion,
        path: &NbtPath,
        change: &Change,
    ) -> Result<Compound> {
        let changed = change.applied(data, path)?;
        self.check(data, &changed)?;
        if version < MIXED_LISTS {
            changed.iter().try_for_each(|(_, tag)| check_lists(tag))?;
        }
        Ok(changed)
    }

    fn check(self, old: &Compound, new: &Compound) -> Result {
        let fixed = |keys: &[&str], reason| match keys.iter().find(|it| old.get(it) != new.get(it))
        {
            Some(&key) => Err(ChangeError::Fixed { key: key.into(), reason }),
            None => Ok(()),
        };
        fixed(&["DataVersion"], UPGRADES)?;
        match self {
            Self::Block => {
                fixed(&["id"], "it follows from the block")?;
                fixed(&["x", "y", "z"], "a block entity lies where its block does")
            }
            Self::Entity => {
                fixed(&["id"], "the other tags belong to this type of entity")?;
                fixed(UUID, "other entities and the history know the entity by it")?;
                check_position(old, new)
            }
            Self::Player => {
                fixed(UUID, "the player's files are named by it")?;
                check_position(old, new)
            }
            Self::Level => {
                fixed(&["version", "Version"], UPGRADES)?;
                check_level(old, new)
            }
        }
    }
}

fn check_level(old: &Compound, new: &Compound) -> Result {
    for key in ["LevelName", "WorldGenSettings", "DataPacks", "spawn", "difficulty_settings"] {
        if let Some(kind) = old.get(key).map(Value::kind)
            && new.get(key).map(Value::kind) != Some(kind)
        {
            return Err(ChangeError::Required { key, kind: kind.to_string() });
        }
    }
    let has_spawn = |level: &Compound| {
        let position = level.compound("spawn").and_then(|spawn| spawn.get("pos"));
        position.and_then(Value::as_int_array).is_some_and(|it| it.len() == 3)
    };
    if has_spawn(old) && !has_spawn(new) {
        return Err(ChangeError::Required { key: "spawn.pos", kind: "an array of 3 ints".into() });
    }
    for (id, _) in dimensions(old).into_iter().flat_map(Compound::iter) {
        let [old, new] = [old, new].map(|it| dimensions(it)?.compound(&id.to_str())?.get("type"));
        if old != new {
            let key = NbtPath::to_key("WorldGenSettings.dimensions", id) + ".type";
            return Err(ChangeError::Fixed { key, reason: "the chunks have its height" });
        }
    }
    match (old.compound("Player"), new.compound("Player")) {
        (Some(old), Some(new)) => Owner::Player.check(old, new),
        _ => Ok(()),
    }
}

fn dimensions(level: &Compound) -> Option<&Compound> {
    level.compound("WorldGenSettings")?.compound("dimensions")
}

fn check_position(old: &Compound, new: &Compound) -> Result {
    let is_inside =
        |along: &Value| matches!(along, Value::Double(it) if it.abs() <= COORDINATE_LIMIT.into());
    let is_valid = new.list("Pos").is_some_and(|it| it.len() == 3 && it.iter().all(is_inside));
    if is_valid || old.get("Pos") == new.get("Pos") {
        return Ok(());
    }
    Err(ChangeError::Required { key: "Pos", kind: "a list of 3 doubles inside the world".into() })
}

fn check_lists(tag: &Value) -> Result {
    match tag {
        Value::Compound(compound) => compound.iter().try_for_each(|(_, tag)| check_lists(tag)),
        Value::List(list) => match list.windows(2).find(|it| it[0].kind() != it[1].kind()) {
            Some(pair) => Err(ChangeError::MixedList(pair[0].kind(), pair[1].kind())),
            None => list.iter().try_for_each(check_lists),
        },
        _ => Ok(()),
    }
}
