//! The drafts of a builder's sandboxes, in `chunkwright/drafts/<key>/<name>.draft`.

use std::path::PathBuf;
use std::time::{Duration, UNIX_EPOCH};

use chunkwright_edit::{DraftLabel, Editor, Sandbox};
use chunkwright_fs::Disk;
use chunkwright_world::{Access, Progress, World};
use jiff::Timestamp;

use crate::access::{Roster, Stored};
use crate::clipboard::{escaped, unescaped};
use crate::error::{CommandError, ErrorKind, Result};
use crate::local_time::local_time;
use crate::{Name, Row, Sandboxes, counted};

pub(crate) const FOLDER: &str = "drafts";
pub(crate) const EXTENSION: &str = "draft";
/// The name of the draft of a private sandbox.
pub const PRIVATE_DRAFT: &str = "private";
/// How many drafts a builder may have before a new one takes the place of the oldest.
const MAX_DRAFTS: usize = 128;

/// What a sandbox held, on disk.
#[derive(Clone, Debug)]
pub struct Draft {
    /// The name of its builder.
    pub builder: String,
    /// That of its sandbox, or [`PRIVATE_DRAFT`], with a number if an earlier draft has that name.
    pub name: Name,
    /// Its file.
    pub path: PathBuf,
    pub(crate) label: DraftLabel,
}

impl Draft {
    /// The drafts of the builder with this name or UUID, or of all builders, the oldest first. One
    /// that is damaged is left out, for `chunkwright check` to report.
    pub fn list(world: &World, builder: Option<&Name>) -> Result<Vec<Self>> {
        let (roster, mut drafts) = (Roster::read(world)?, Vec::new());
        let folders = match builder {
            Some(builder) => vec![folder(world, builder)?],
            None => Disk::list(&world.folder().own_folder().join(FOLDER))?,
        };
        for folder in folders.iter().filter(|it| it.is_dir()) {
            let builder = unescaped(folder).map(|key| roster.name_of(key.as_str()).to_owned());
            let read = |path: PathBuf| {
                let label = DraftLabel::read(&path)
                    .ok()
                    .filter(|_| path.extension().is_some_and(|it| it == EXTENSION))?;
                Some(Self { builder: builder.clone()?, name: unescaped(&path)?, path, label })
            };
            drafts.extend(Disk::list(folder)?.into_iter().filter_map(read));
        }
        drafts.sort_by_key(|draft| draft.label.saved);
        Ok(drafts)
    }

    /// Deletes it, unless the world is only read.
    pub fn remove(&self, world: &World) -> Result<()> {
        if world.access() == Access::Write {
            world.store().disk().remove(&self.path)?;
        }
        Ok(())
    }

    /// Its line in a listing.
    pub fn row(&self) -> Row {
        let Self { builder, name, label, .. } = self;
        let time = UNIX_EPOCH + Duration::from_millis(label.saved);
        let text = format!(
            "{name}, a draft of {builder}: {}, from {}.",
            counted(label.blocks, "block"),
            local_time(time)
        );
        Row::new(text)
            .with("sandbox", name)
            .with("builder", builder)
            .with("count", label.blocks)
            .with("time", Timestamp::try_from(time).ok())
            .with("draft", true)
    }
}

impl Sandboxes {
    /// Whether [`save`](Self::save) has anything to do.
    pub fn are_unsaved(&self) -> bool {
        self.kept().any(|(_, sandbox)| sandbox.is_unsaved())
    }

    /// Brings the drafts of these sandboxes up to date. `builder` is their owner's name or UUID.
    pub fn save(&self, editor: &Editor, builder: &Name) -> Result<()> {
        let saved = self.kept().map(|(name, sandbox)| {
            editor.save_draft(sandbox, name.is_some(), || {
                self.free_path(editor.world(), builder, name)
            })
        });
        Vec::from_iter(saved).into_iter().collect()
    }

    fn free_path(&self, world: &World, builder: &Name, name: Option<&Name>) -> Result<PathBuf> {
        let drafts = Draft::list(world, Some(builder))?;
        let ended = Vec::from_iter(drafts.iter().filter(|it| !self.is_kept_in(&it.path)));
        ended.iter().rev().skip(MAX_DRAFTS - 1).try_for_each(|oldest| oldest.remove(world))?;
        let (folder, name) = (folder(world, builder)?, name.map_or(PRIVATE_DRAFT, Name::as_str));
        // The number must fit within the length of a name.
        let start = String::from_iter(name.chars().take(40));
        let names = [name.to_owned()].into_iter().chain((2..1000).map(|n| format!("{start}-{n}")));
        let paths = names
            .flat_map(|it| it.parse())
            .map(|it| folder.join(format!("{}.{EXTENSION}", escaped(&it))));
        let full = || {
            CommandError::new(format!("{} has no free name", folder.display()))
                .of_kind(ErrorKind::Limit)
        };
        paths.into_iter().find(|path| !path.exists()).ok_or_else(full)
    }
}

/// Empties a sandbox for good, with its history and its draft.
pub fn discard_sandbox(editor: &Editor, sandbox: &Sandbox) -> Result<()> {
    editor.clear_sandbox(sandbox, true, &Progress::default())?;
    remove_draft(editor, sandbox)
}

/// Removes the draft of a sandbox that is empty.
pub(crate) fn remove_draft(editor: &Editor, sandbox: &Sandbox) -> Result<()> {
    editor.save_draft(sandbox, true, || {
        Err(CommandError::new("a guest has added to the sandbox meanwhile"))
    })
}

fn folder(world: &World, builder: &Name) -> Result<PathBuf> {
    Ok(world.folder().own_folder().join(FOLDER).join(escaped(&Roster::key(world, builder)?)))
}
