//! Finding damage in the files that builders' commands keep.

use std::path::{Path, PathBuf};

use chunkwright_clip::Clip;
use chunkwright_edit::{DraftLabel, Leftover};
use chunkwright_fs::Disk;
use chunkwright_world::{Progress, World};

use crate::access::{Passwords, Roster, Stored};
use crate::clipboard::read_pose;
use crate::drafts;
use crate::error::{CommandError, Result};
use crate::selections::Draft;

/// Reads all clips, leftovers, saved selections, drafts, names and passwords, and gives an error for
/// each file that cannot be used. Writes nothing.
pub fn check_files(world: &World, progress: &Progress) -> Result<Vec<CommandError>> {
    let mut errors = Vec::new();
    errors.extend(Roster::read(world).err());
    errors.extend(Passwords::read(world).err());
    for kind in ["clips", "leftovers", "selections", drafts::FOLDER] {
        match files_of_builders(&world.folder().own_folder().join(kind)) {
            Ok(paths) => {
                for path in paths {
                    progress.check()?;
                    // A running editor may have removed the file meanwhile.
                    errors.extend(check_file(&path).err().filter(|_| path.exists()));
                }
            }
            Err(error) => errors.push(error),
        }
    }
    Ok(errors)
}

/// The files in each builder's subfolder of `folder`, sorted.
fn files_of_builders(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut paths = Vec::new();
    for builder in Disk::list(folder)?.iter().filter(|path| path.is_dir()) {
        paths.extend(Disk::list(builder)?);
    }
    paths.sort();
    Ok(paths)
}

fn check_file(path: &Path) -> Result<()> {
    match path.extension().and_then(|extension| extension.to_str()) {
        Some("clip") => Ok(Clip::open(path)?.verify()?),
        Some("json") if path.with_extension("clip").exists() => read_pose(path).map(drop),
        Some("leftover") => Ok(Leftover::open(path)?.verify()?),
        Some(drafts::EXTENSION) => Ok(DraftLabel::verify(path)?),
        Some("selection") => Draft::read(path).map(drop),
        _ => Ok(()),
    }
}
