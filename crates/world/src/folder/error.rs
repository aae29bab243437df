use std::io;
use std::path::{Path, PathBuf};

use chunkwright_blocks::DataVersion;

use super::NewLevel;

const REPAIR: &str = ". `chunkwright repair` restores it from level.dat_old or a backup";

/// Why a world's folder could not be found, read or made.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum FolderError {
    /// The path does not exist, or is a file.
    #[error("{0} is not a folder; give the folder of a world, which holds its level.dat")]
    NotAFolder(PathBuf),
    /// The folder holds no world.
    #[error(
        "there is no world in {0}: looked for level.dat, region/ and \
         dimensions/minecraft/overworld/ in it and in its folders, and for server.properties"
    )]
    NoWorld(PathBuf),
    /// The folder that a server's `level-name` names holds no world.
    #[error("server.properties names the world {0}, but no world is there")]
    NoServerWorld(PathBuf),
    /// The folder holds several worlds, and nothing says which is meant.
    #[error("{path} holds several worlds; give the folder of one: {}", abbreviated_list(.names))]
    SeveralWorlds {
        /// The folder.
        path: PathBuf,
        /// The names of the worlds' folders.
        names: Vec<String>,
    },
    /// The folder is one dimension of a world.
    #[error("{path} is one dimension of the world {world}; open that, and choose the dimension")]
    PartOfWorld {
        /// The folder.
        path: PathBuf,
        /// The world that it belongs to.
        world: PathBuf,
    },
    /// A file does not hold what it should.
    #[error("{path} is damaged: {cause}{}", if .path.ends_with("level.dat") { REPAIR } else { "" })]
    Damaged {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        cause: String,
    },
    /// A file or folder could not be read or written.
    #[error("{path}: {cause}")]
    Io {
        /// The file or folder.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// The world has no saved player at all.
    #[error("no player has been saved in this world")]
    NoPlayers,
    /// No saved player has that name.
    #[error("no player `{name}` has been saved in this world, which knows {}", abbreviated_list(.known))]
    UnknownPlayer {
        /// The name that was asked for.
        name: String,
        /// The saved players' names, or UUIDs where they have none.
        known: Vec<String>,
    },
    /// No name was given, and these players are saved.
    #[error("several players have been saved in this world; name one of {}", abbreviated_list(.0))]
    SeveralPlayers(Vec<String>),
    /// A new world would lie among other files.
    #[error("{0} exists and is not an empty folder; choose another place for the new world")]
    NotEmpty(PathBuf),
    /// New worlds are not made for this version.
    #[error(
        "a new world must be for a release from {oldest} to {newest}, which {0} is not",
        oldest = NewLevel::OLDEST,
        newest = DataVersion::NEWEST
    )]
    NewVersion(DataVersion),
    /// A new world's name is too long.
    #[error("the world cannot have that name: {0}")]
    NewName(chunkwright_nbt::Error),
}

impl FolderError {
    pub(super) fn io(path: &Path, cause: io::Error) -> Self {
        Self::Io { path: path.to_owned(), cause }
    }

    pub(super) fn damaged(path: &Path, cause: impl ToString) -> Self {
        Self::Damaged { path: path.to_owned(), cause: cause.to_string() }
    }
}

/// Lists only the first few names, since a server may have thousands of players.
fn abbreviated_list(names: &[String]) -> String {
    match names.split_at_checked(20) {
        Some((shown, rest @ [_, ..])) => format!("{} and {} more", shown.join(", "), rest.len()),
        _ => names.join(", "),
    }
}
