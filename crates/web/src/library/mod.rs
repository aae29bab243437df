//! Clips and schematics on their way to and from the page.

mod thumbnails;
pub(crate) mod uploads;

pub(crate) use thumbnails::Thumbnails;

use crate::Result;
use crate::api::LibraryEntry;
use crate::world::OpenWorld;
use bytesize::ByteSize;
use chunkwright_builder::{CommandError, ErrorKind};
use chunkwright_fs::{Error as FileError, ScratchFolder};
use chunkwright_world::Progress;
use std::fs;
use std::time::UNIX_EPOCH;

/// A download is held in memory, here and in the browser.
const MAX_DOWNLOAD: ByteSize = ByteSize::mib(256);

/// The session's named clips, and the world's schematics.
pub(crate) fn list(world: &OpenWorld) -> Result<Vec<LibraryEntry>> {
    let entries = world.session().library(&world.snapshot().editor)?;
    let entries = entries.into_iter().map(|entry| LibraryEntry {
        kind: entry.kind,
        name: entry.name,
        version: format!("{:x}", entry.version),
        bytes: entry.bytes,
        saved: entry.saved.duration_since(UNIX_EPOCH).unwrap_or_default().as_secs(),
    });
    Ok(entries.collect())
}

/// The selection as the bytes of a schematic, with warnings of what was left out.
pub(crate) fn export(
    world: &OpenWorld,
    format: &str,
    progress: &Progress,
) -> Result<(Vec<u8>, Vec<String>)> {
    let (folder, editor) = (ScratchFolder::new()?, &world.snapshot().editor);
    let path = folder.path().join("selection");
    let warnings = world.session().export_selection(editor, format, &path, progress)?;
    let size = ByteSize(path.metadata().map_err(FileError::io("read", &path))?.len());
    if size > MAX_DOWNLOAD {
        let message =
            format!("the file would take {size}, and a download is limited to {MAX_DOWNLOAD}");
        let error = CommandError::new(message).of_kind(ErrorKind::Limit);
        return Err(error.help("use `//copy` and `/schematic save`"));
    }
    Ok((fs::read(&path).map_err(FileError::io("read", &path))?, warnings))
}
