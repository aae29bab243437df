//! A builder's folder of clips.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use bytesize::ByteSize;
use chunkwright_clip::Clip;
use chunkwright_edit::FileChange;
use chunkwright_fs::Error as FileError;
use chunkwright_geom::Transform;
use serde::{Deserialize, Serialize};

use crate::Name;
use crate::context::Context;
use crate::error::{CommandError, ErrorKind, Result};
use crate::files::is_device;

const VERSION: u32 = 1;
const EXTENSION: &str = "clip";
/// Appended to a name that Windows reserves for a device. No valid name contains it.
const ESCAPE: char = '~';

/// A clip's rotation, flip and pending move. It is stored as JSON beside the clip.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Pose {
    pub transform: Transform,
    /// Until the first paste after `//move`, the dimension that the clip was copied in.
    pub moving_from: Option<String>,
}

#[derive(Serialize, Deserialize)]
struct Stored {
    version: u32,
    #[serde(flatten)]
    pose: Option<Pose>,
}

impl Context<'_> {
    /// One of the builder's clips.
    pub(crate) fn clip(&self, name: &Name) -> Result<(Arc<Clip>, Pose)> {
        Ok((Arc::new(Clip::open(&self.clip_file(name)?)?), self.pose(name)?))
    }

    /// The file of one of the builder's clips.
    pub(crate) fn clip_file(&self, name: &Name) -> Result<PathBuf> {
        let Some(path) = self.session.files.existing(&self.clip_path(name, EXTENSION)) else {
            if *name == Name::current_clip() {
                let empty = CommandError::new("the clipboard is empty");
                return Err(empty.help("fill it with `//copy` or `/schematic load`"));
            }
            return Err(CommandError::new(format!("there is no clip `{name}`"))
                .suggest(name.as_str(), self.clip_names()?.iter().map(Name::as_str))
                .help("`//clips` lists them"));
        };
        Ok(path)
    }

    /// Stores a clip under that name, replacing any other.
    pub(crate) fn keep_clip(&mut self, name: &Name, clip: &Arc<Clip>, pose: &Pose) -> Result<()> {
        self.change_files(&self.clip_files(&[(name, clip)], pose)?)
    }

    /// The file changes that store clips under these names. Fails if they exceed the budget.
    pub(crate) fn clip_files(
        &self,
        clips: &[(&Name, &Arc<Clip>)],
        pose: &Pose,
    ) -> Result<Vec<FileChange>> {
        self.check_budget(clips)?;
        let files = |&(name, clip): &(&Name, &Arc<Clip>)| {
            let clip = clip.clone();
            [
                // The old pose is removed first, so that a crash cannot pair it with the new clip.
                self.pose_file(name, &Pose::default()),
                FileChange::write(self.clip_path(name, EXTENSION), move |file| clip.write_to(file)),
                self.pose_file(name, pose),
            ]
        };
        Ok(clips.iter().flat_map(files).collect())
    }

    /// The first unused names among `stem-1`, `stem-2` and so on.
    pub(crate) fn free_clip_names(&self, stem: &str, count: usize) -> Result<Vec<Name>> {
        let taken = self.clip_names()?;
        let is_free = |name: &String| !taken.iter().any(|it| it.as_str() == name);
        let free = (1..).map(|number| format!("{stem}-{number}")).filter(is_free);
        free.take(count).map(|name| name.parse()).collect()
    }

    pub(crate) fn keep_pose(&mut self, name: &Name, pose: &Pose) -> Result<()> {
        let change = [self.pose_file(name, pose)];
        // The pose of a clip that was copied in a sandbox must not be applied to the older clip on
        // disk.
        if self.session.files.has_temporary_copy(&self.clip_path(name, EXTENSION)) {
            return self.session.files.follow(&self.editor.world().through(Vec::new()), &change);
        }
        self.change_files(&change)
    }

    /// The file change that stores this pose for a clip.
    pub(crate) fn pose_file(&self, name: &Name, pose: &Pose) -> FileChange {
        let path = self.clip_path(name, "json");
        if *pose == Pose::default() {
            return FileChange::remove(path);
        }
        let stored = Stored { version: VERSION, pose: Some(pose.clone()) };
        FileChange::write_bytes(path, serde_json::to_vec(&stored).expect("plain data serialises"))
    }

    /// Removes a clip, and says whether there was one.
    pub(crate) fn forget_clip(&mut self, name: &Name) -> Result<bool> {
        let paths = ["json", EXTENSION].map(|extension| self.clip_path(name, extension));
        let existed = self.session.files.existing(&paths[1]).is_some();
        self.change_files(&paths.map(FileChange::remove)).map(|()| existed)
    }

    pub(crate) fn clip_names(&self) -> Result<Vec<Name>> {
        let paths = self.session.files.list(&self.clip_folder())?;
        let clips = paths.iter().filter(|path| path.extension().is_some_and(|it| it == EXTENSION));
        Ok(clips.filter_map(|path| unescaped(path)).collect())
    }

    /// Whether any clip is kept under a builder's key.
    pub(crate) fn has_clips(&self, key: &Name) -> bool {
        self.clips_of(key).exists()
    }

    /// Fails if the new clips and the existing ones together exceed the budget.
    fn check_budget(&self, new: &[(&Name, &Arc<Clip>)]) -> Result<()> {
        let Some(budget) = self.session.privileges.budget.clips_size else { return Ok(()) };
        let mut size =
            new.iter().map(|(_, clip)| clip.file_size()).sum::<std::result::Result<u64, _>>()?;
        for other in self.clip_names()?.iter().filter(|&it| new.iter().all(|(name, _)| *name != it))
        {
            let Some(path) = self.session.files.existing(&self.clip_path(other, EXTENSION)) else {
                continue;
            };
            size += fs::metadata(&path).map_err(FileError::io("read", &path))?.len();
        }
        if size <= budget {
            return Ok(());
        }
        let (size, budget) = (ByteSize(size), ByteSize(budget));
        Err(CommandError::new(format!("your clips would take {size}, and your budget is {budget}"))
            .of_kind(ErrorKind::Limit)
            .help("copy less, or remove one with `/clearclipboard`"))
    }

    pub(crate) fn pose(&self, name: &Name) -> Result<Pose> {
        let path = self.session.files.existing(&self.clip_path(name, "json"));
        path.map_or(Ok(Pose::default()), |path| read_pose(&path))
    }

    fn clip_path(&self, name: &Name, extension: &str) -> PathBuf {
        self.clip_folder().join(format!("{}.{extension}", escaped(name)))
    }

    fn clip_folder(&self) -> PathBuf {
        self.clips_of(self.session.key())
    }

    fn clips_of(&self, key: &Name) -> PathBuf {
        self.editor.world().folder().own_folder().join("clips").join(escaped(key))
    }
}

pub(crate) fn read_pose(path: &Path) -> Result<Pose> {
    let cause = match serde_json::from_slice(&fs::read(path).map_err(FileError::io("read", path))?)
    {
        Ok(Stored { version: ..=VERSION, pose: Some(pose) }) if pose.transform.is_rigid() => {
            return Ok(pose);
        }
        Ok(Stored { version, .. }) if version > VERSION => "needs a newer Chunkwright",
        _ => "is damaged",
    };
    Err(CommandError::new(format!("{} {cause}", path.display()))
        .of_kind(ErrorKind::Data)
        .help("copy anew to replace it"))
}

/// The name that [`escaped`] has made the stem of this file's name from.
pub(crate) fn unescaped(path: &Path) -> Option<Name> {
    path.file_stem()?.to_str()?.trim_end_matches(ESCAPE).parse().ok()
}

/// A name as a part of a path.
pub(crate) fn escaped(name: &Name) -> String {
    if is_device(name.as_str()) { format!("{name}{ESCAPE}") } else { name.to_string() }
}
