//! A builder's folder of clips.

use std::fs;
use std::path::PathBuf;
use std::sync::Arc;

use bytesize::ByteSize;
use chunkwright_clip::Clip;
use chunkwright_geom::Transform;
use chunkwright_world::Error;
use serde::{Deserialize, Serialize};

use crate::Name;
use crate::context::Context;
use crate::error::{CommandError, Result};
use crate::files::is_device;

const VERSION: u32 = 1;
const EXTENSION: &str = "clip";
/// Ends a name that Windows would take for a device. No name has it of its own.
const ESCAPE: char = '~';

/// What has been asked of a clip since it was made. It lies beside the clip, as JSON.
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
        let Some(path) = self.session.files.existing(&self.clip_path(name, EXTENSION)) else {
            if *name == Name::current_clip() {
                let empty = CommandError::new("the clipboard is empty");
                return Err(empty.help("fill it with `//copy` or `/schematic load`"));
            }
            return Err(CommandError::new(format!("there is no clip `{name}`"))
                .suggest(name.as_str(), self.clip_names()?.iter().map(Name::as_str))
                .help("`//clips` lists them"));
        };
        Ok((Arc::new(Clip::open(&path)?), self.pose(name)?))
    }

    /// Keeps a clip under that name, in place of any other.
    pub(crate) fn keep_clip(&mut self, name: &Name, clip: &Clip, pose: &Pose) -> Result<()> {
        self.check_budget(name, clip)?;
        // The old pose goes first, so that a crash never leaves it with the new clip.
        let world = self.editor.world();
        self.session.files.remove(world, &self.clip_path(name, "json"))?;
        let path = self.session.files.target(world, &self.clip_path(name, EXTENSION))?;
        clip.save(world.store().disk(), &path)?;
        self.keep_pose(name, pose)
    }

    /// Keeps a clip under the first of `stem-1`, `stem-2` and so on that is free.
    pub(crate) fn keep_new_clip(&mut self, stem: &str, clip: &Clip) -> Result<Name> {
        let taken = self.clip_names()?;
        let is_taken = |name: &String| taken.iter().any(|it| it.as_str() == name);
        let free = (1..).map(|number| format!("{stem}-{number}")).find(|name| !is_taken(name));
        let name = free.unwrap_or_default().parse()?;
        self.keep_clip(&name, clip, &Pose::default()).map(|()| name)
    }

    pub(crate) fn keep_pose(&mut self, name: &Name, pose: &Pose) -> Result<()> {
        // The pose of a clip from a sandbox must not reach the older clip on the disk.
        let is_passing = self.session.files.has_stand_in(&self.clip_path(name, EXTENSION));
        let read_only = is_passing.then(|| self.editor.world().through(Vec::new()));
        let world = read_only.as_ref().unwrap_or(self.editor.world());
        let path = self.clip_path(name, "json");
        if *pose == Pose::default() {
            return self.session.files.remove(world, &path);
        }
        let stored = Stored { version: VERSION, pose: Some(pose.clone()) };
        let json = serde_json::to_vec(&stored).map_err(|error| CommandError::caused_by(&error))?;
        Ok(world.store().disk().replace(&self.session.files.target(world, &path)?, &json)?)
    }

    /// Removes a clip, and says whether there was one.
    pub(crate) fn forget_clip(&mut self, name: &Name) -> Result<bool> {
        let path = self.clip_path(name, EXTENSION);
        let existed = self.session.files.existing(&path).is_some();
        self.session.files.remove(self.editor.world(), &self.clip_path(name, "json"))?;
        self.session.files.remove(self.editor.world(), &path).map(|()| existed)
    }

    pub(crate) fn clip_names(&self) -> Result<Vec<Name>> {
        let paths = self.session.files.list(&self.clip_folder())?;
        let clips = paths.iter().filter(|path| path.extension().is_some_and(|it| it == EXTENSION));
        Ok(clips
            .filter_map(|it| it.file_stem()?.to_str()?.trim_end_matches(ESCAPE).parse().ok())
            .collect())
    }

    /// Whether any clip is kept under a builder's key.
    pub(crate) fn has_clips(&self, key: &Name) -> bool {
        self.clips_of(key).exists()
    }

    /// Refuses a clip that, with the others, would pass the budget.
    fn check_budget(&self, name: &Name, clip: &Clip) -> Result<()> {
        let Some(budget) = self.session.standing.budget.clips_size else { return Ok(()) };
        let mut size = clip.file_size()?;
        for other in self.clip_names()?.iter().filter(|&other| other != name) {
            let Some(path) = self.session.files.existing(&self.clip_path(other, EXTENSION)) else {
                continue;
            };
            size += fs::metadata(&path).map_err(Error::io("read", &path))?.len();
        }
        if size <= budget {
            return Ok(());
        }
        let (size, budget) = (ByteSize(size), ByteSize(budget));
        Err(CommandError::new(format!("your clips would take {size}, and your budget is {budget}"))
            .help("copy less, or remove one with `/clearclipboard`"))
    }

    fn pose(&self, name: &Name) -> Result<Pose> {
        let Some(path) = self.session.files.existing(&self.clip_path(name, "json")) else {
            return Ok(Pose::default());
        };
        let cause =
            match serde_json::from_slice(&fs::read(&path).map_err(Error::io("read", &path))?) {
                Ok(Stored { version: ..=VERSION, pose: Some(pose) })
                    if pose.transform.is_rigid() =>
                {
                    return Ok(pose);
                }
                Ok(Stored { version, .. }) if version > VERSION => "needs a newer Chunkwright",
                _ => "is damaged",
            };
        Err(CommandError::new(format!("{} {cause}", path.display()))
            .help("copy anew to replace it"))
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

pub(crate) fn escaped(name: &Name) -> String {
    if is_device(name.as_str()) { format!("{name}{ESCAPE}") } else { name.to_string() }
}
