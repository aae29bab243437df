//! Files that the user has dropped on the page. They are kept outside any world until the program ends.

use crate::Result;
use chunkwright_builder::CommandError;
use chunkwright_clip::schematic::Format;
use chunkwright_fs::{Error as FileError, ScratchFolder};
use parking_lot::Mutex;
use std::collections::VecDeque;
use std::fs;
use std::path::{Path, PathBuf};

/// The largest upload.
pub(crate) const MAX_BYTES: usize = 128 << 20;

/// The oldest uploads are removed beyond this many, or this many bytes.
const MAX_KEPT: (usize, usize) = (64, 1 << 30);

/// A longer name is cut, so that it fits any file system.
const MAX_STEM_CHARACTERS: usize = 48;

/// Each upload has a folder to itself, so it overwrites nothing. The oldest is first.
#[derive(Debug, Default)]
pub(crate) struct Uploads(Mutex<VecDeque<(ScratchFolder, usize)>>);

impl Uploads {
    /// Stores a schematic or a picture, and gives its path.
    pub(crate) fn keep(&self, name: &str, bytes: &[u8]) -> Result<PathBuf> {
        let (name, folder) = (safe_name(name)?, ScratchFolder::new()?);
        let path = folder.path().join(name);
        fs::write(&path, bytes).map_err(FileError::io("write", &path))?;
        let mut kept = self.0.lock();
        kept.push_back((folder, bytes.len()));
        while kept.len() > MAX_KEPT.0 || kept.iter().map(|it| it.1).sum::<usize>() > MAX_KEPT.1 {
            kept.pop_front();
        }
        Ok(path)
    }

    /// Removes them all.
    pub(crate) fn clear(&self) {
        self.0.lock().clear();
    }
}

/// A name like the user's that leads to no other folder, names no device, and needs no quotes.
fn safe_name(name: &str) -> Result<String> {
    let (stem, extension) = name.rsplit_once('.').unwrap_or_default();
    let known = Format::of_path(Path::new(name)).map(Format::extension);
    let extension = known.or(extension.eq_ignore_ascii_case("png").then_some("png"));
    let extension = extension.ok_or_else(|| {
        CommandError::new(format!("`{}` is not a schematic or a PNG picture", name.escape_debug()))
            .help("the editor takes .schem, .litematic, .schematic, .nbt and .png files")
    })?;
    let plain = stem.chars().map(|it| if it.is_alphanumeric() || it == '-' { it } else { '_' });
    Ok(format!("upload-{}.{extension}", String::from_iter(plain.take(MAX_STEM_CHARACTERS))))
}
