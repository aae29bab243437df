//! Finding the user's client jar.

use super::error::Result;
use super::pack::Pack;
use chunkwright_blocks::DataVersion;
use glob::{Pattern, glob};
use std::path::{Path, PathBuf};

/// Where jars lie below a launcher's own folder, or a folder above its worlds.
const JARS: [&str; 4] = [
    "versions/*/*.jar",
    "libraries/com/mojang/minecraft/*/minecraft-*-client.jar",
    "meta/versions/*/*.jar",
    "Install/versions/*/*.jar",
];

/// The launchers' folders, below the home folder and below the folder of application data.
const IN_HOME: [&str; 5] = [
    ".minecraft",
    "curseforge/minecraft",
    "Documents/curseforge/minecraft",
    ".var/app/*/.minecraft",
    ".var/app/*/data/*",
];
const IN_DATA: [&str; 5] =
    [".minecraft", "minecraft", "PrismLauncher", "ModrinthApp", "com.modrinth.theseus"];

/// Where to look for the user's client jar.
#[derive(Clone, Copy, Debug, Default)]
pub struct GameSearch<'a> {
    /// The absolute path of the world's folder. The folders above it are searched first.
    pub world: Option<&'a Path>,
    /// The world's version. Without one the newest jar is chosen.
    pub version: Option<DataVersion>,
    /// The user's home folder.
    pub home: Option<&'a Path>,
    /// `%APPDATA%`, `~/Library/Application Support` or `~/.local/share`.
    pub data: Option<&'a Path>,
}

impl GameSearch<'_> {
    /// The oldest jar that is at least as new as the world, or else the newest. It is an error if
    /// there is none but one that cannot be read.
    pub fn find(&self) -> Result<Option<PathBuf>> {
        let wanted = self.version.map_or(i64::MAX, |version| version.0.into());
        let (mut found, mut failure) = (Vec::new(), None);
        for jar in self.jars() {
            match game_version(&jar) {
                Ok(version) if version.is_some() && version == self.version => {
                    return Ok(Some(jar));
                }
                Ok(version) => found.extend(version.map(|version| (i64::from(version.0), jar))),
                Err(error) => failure = failure.or(Some(error)),
            }
        }
        let best = found.into_iter().min_by_key(|it| (it.0 < wanted, it.0.abs_diff(wanted)));
        best.map(|it| Ok(it.1)).or(failure.map(Err)).transpose()
    }

    fn jars(&self) -> Vec<PathBuf> {
        let escaped = |path: &Path| Pattern::escape(&path.to_string_lossy());
        let mut folders =
            Vec::from_iter(self.world.into_iter().flat_map(Path::ancestors).map(escaped));
        for (base, patterns) in [(self.home, IN_HOME), (self.data, IN_DATA)] {
            let Some(base) = base.map(escaped) else { continue };
            folders.extend(patterns.map(|pattern| format!("{base}/{pattern}")));
        }
        let mut jars = Vec::new();
        for pattern in folders.iter().flat_map(|folder| JARS.map(|it| format!("{folder}/{it}"))) {
            for jar in glob(&pattern).into_iter().flatten().flatten() {
                // Mod loaders leave files of no length.
                if jar.metadata().is_ok_and(|it| it.len() > 0) && !jars.contains(&jar) {
                    jars.push(jar);
                }
            }
        }
        jars
    }
}

/// The version of a client jar, or `None` for a resource pack or a mod's jar.
pub fn game_version(path: &Path) -> Result<Option<DataVersion>> {
    Ok(Pack::open(path)?.game_version())
}
