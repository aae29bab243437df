//! The small JSON files about builders and players.

use std::path::Path;

use chunkwright_fs::Disk;
use chunkwright_world::World;
use parking_lot::Mutex;
use serde::de::{DeserializeOwned, IgnoredAny};
use serde::{Deserialize, Serialize};

use crate::error::{CommandError, ErrorKind, Result};

const VERSION: u32 = 1;

/// Serializes changes to these files, which sessions make from their own threads. The world's lock
/// keeps other programs out.
static CHANGING: Mutex<()> = Mutex::new(());

/// The content of a file in the world's `chunkwright/` folder. A missing file reads as the default.
pub trait Stored: Clone + Default + PartialEq + Serialize + DeserializeOwned {
    /// The file's name.
    const FILE: &str;

    /// Reads the file.
    fn read(world: &World) -> Result<Self> {
        Ok(read_stored(world, Self::FILE)?.unwrap_or_default())
    }

    /// Reads the file, applies `change`, and writes the file back if that changed it. Other
    /// threads' changes wait meanwhile.
    fn change<T>(world: &World, change: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let _alone = CHANGING.lock();
        let old = Self::read(world)?;
        let mut content = old.clone();
        let value = change(&mut content)?;
        if content != old {
            write_stored(world, Self::FILE, &content)?;
        }
        Ok(value)
    }
}

/// Reads a JSON file in the world's `chunkwright/`, if it is there. A newer version is refused.
pub fn read_stored<T: DeserializeOwned>(world: &World, file: &str) -> Result<Option<T>> {
    let path = world.folder().own_folder().join(file);
    Disk::read(&path)?.map(|json| parse_stored(&path, &json)).transpose()
}

/// Parses the contents of such a file. `path` is for the error.
pub(crate) fn parse_stored<T: DeserializeOwned>(path: &Path, json: &[u8]) -> Result<T> {
    let json = json.strip_prefix("\u{feff}".as_bytes()).unwrap_or(json);
    let cause = match serde_json::from_slice::<Versioned<IgnoredAny>>(json) {
        Ok(Versioned { version, .. }) if version > VERSION => {
            format!("has format version {version}, which needs a newer Chunkwright")
        }
        _ => match serde_json::from_slice(json) {
            Ok(Versioned { content, .. }) => return Ok(content),
            Err(cause) => format!("is damaged ({cause}); restore it from a backup"),
        },
    };
    Err(CommandError::new(format!("{} {cause}", path.display())).of_kind(ErrorKind::Data))
}

/// Replaces a file that [`read_stored`] reads.
pub fn write_stored(world: &World, file: &str, content: &impl Serialize) -> Result<()> {
    let json = encode_stored(content)?;
    Ok(world.store().disk().replace(&world.folder().own_folder().join(file), &json)?)
}

/// The bytes of a file that [`read_stored`] reads.
pub fn encode_stored(content: &impl Serialize) -> Result<Vec<u8>> {
    let json = serde_json::to_vec_pretty(&Versioned { version: VERSION, content });
    json.map_err(|error| CommandError::caused_by(&error))
}

#[derive(Serialize, Deserialize)]
struct Versioned<T> {
    version: u32,
    #[serde(flatten)]
    content: T,
}
