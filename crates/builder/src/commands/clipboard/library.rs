//! The clips and schematics that a builder can paste, for a front that shows them.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use chunkwright_clip::Placement;
use chunkwright_clip::schematic::{self, Format};
use chunkwright_edit::{Editor, Including, Mask, isolated};
use chunkwright_fs::{Disk, Error as FileError};
use chunkwright_geom::{BlockPos, Seed, Transform};
use chunkwright_world::Progress;
use serde::{Deserialize, Serialize};

use super::without_void;
use crate::commands::schematic::{find_schematic, format_named, schematic_names};
use crate::context::Context;
use crate::error::{CommandError, ErrorKind, Result};
use crate::reply::describe;
use crate::{Name, Session};

/// Where an entry of the library is kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum LibraryKind {
    /// Among the builder's clips.
    Clip,
    /// In the world's folder of schematics or, for a session that may use any path, anywhere.
    Schematic,
}

/// A clip or a schematic. Its file has not been read, and may be damaged.
#[derive(Clone, Debug)]
pub struct LibraryEntry {
    /// Where it is kept.
    pub kind: LibraryKind,
    /// As `//clip load` or `/schematic load` takes it.
    pub name: String,
    /// Its file.
    pub path: PathBuf,
    /// The size of its file.
    pub bytes: u64,
    /// When its file was last written.
    pub saved: SystemTime,
    /// Changes with its file, and with the turns of a clip.
    pub version: u64,
}

impl Session {
    /// The builder's named clips, and then the world's schematics, each by name.
    pub fn library(&mut self, editor: &Editor) -> Result<Vec<LibraryEntry>> {
        let progress = Progress::default();
        let cx = self.context("", editor, &progress);
        let clips = cx.clip_names()?.into_iter().filter(|name| *name != Name::current_clip());
        let clips = clips.map(|name| (LibraryKind::Clip, name.to_string()));
        let schematics = schematic_names(&cx)?.into_iter();
        let schematics = schematics.filter(|name| Format::of_path(name.as_ref()).is_some());
        let all = clips.chain(schematics.map(|name| (LibraryKind::Schematic, name)));
        // An entry may be deleted meanwhile.
        Ok(all.filter_map(|(kind, name)| entry(&cx, kind, &name).ok()).collect())
    }

    /// The [version](LibraryEntry::version) of each of the builder's clips, with the current one.
    pub fn clip_versions(&mut self, editor: &Editor) -> Result<Vec<u64>> {
        let progress = Progress::default();
        let cx = self.context("", editor, &progress);
        let version = |name: Name| Ok(entry(&cx, LibraryKind::Clip, name.as_str())?.version);
        cx.clip_names()?.into_iter().map(version).collect()
    }

    /// One entry of the library, without reading its blocks.
    pub fn library_entry(
        &mut self,
        editor: &Editor,
        kind: LibraryKind,
        name: &str,
    ) -> Result<LibraryEntry> {
        entry(&self.context("", editor, &Progress::default()), kind, name)
    }

    /// An entry of the library, as `//paste` would place it at 0,0,0 after loading it.
    pub fn library_clip(
        &mut self,
        editor: &Editor,
        kind: LibraryKind,
        name: &str,
        progress: &Progress,
    ) -> Result<Placement> {
        let cx = self.context("", editor, progress);
        isolated(|| {
            let (clip, transform) = match kind {
                LibraryKind::Clip => cx.clip(&name.parse()?).map(|it| (it.0, it.1.transform))?,
                LibraryKind::Schematic => {
                    let (clip, _) = schematic::load(&find_schematic(&cx, name, None)?, progress)?;
                    (clip.into(), Transform::IDENTITY)
                }
            };
            Ok(Placement::new(without_void(&cx, clip)?, transform, BlockPos::new(0, 0, 0)))
        })
    }

    /// Writes the selection with its entities to a schematic, whose origin is the selection's lowest
    /// corner. `format` is a name that `/schematic save` takes. The builder's clips stay as they are.
    /// Gives warnings of what was left out.
    pub fn export_selection(
        &mut self,
        editor: &Editor,
        format: &str,
        path: &Path,
        progress: &Progress,
    ) -> Result<Vec<String>> {
        let (format, selection) = (format_named(format)?, self.selection()?);
        let origin = selection.bounds().map_or(self.place.position, |bounds| bounds.min);
        let cx = self.context("", editor, progress);
        isolated(|| {
            let (job, including) =
                (cx.job(Seed::default()), Including { entities: true, biomes: false });
            let copied = editor.copy(&job, &selection, &Mask::Any, origin, including)?;
            if copied.clip.extent().is_none() {
                let skipped = describe(copied.skipped);
                return Err(CommandError::new(format!("the selection holds no block.{skipped}")));
            }
            let (placement, version) = (Placement::in_place(copied.clip), editor.world().version());
            match schematic::save(&placement, format, version, (&Disk::default(), path), progress) {
                // The path is the front's own, and would tell the user nothing.
                Err(schematic::Error::Refused { cause, .. }) => {
                    let error = CommandError::new(format!("cannot save the selection: {cause}"));
                    Err(error.of_kind(ErrorKind::Data))
                }
                saved => Ok([copied.warnings, saved?].concat()),
            }
        })
    }
}

fn entry(cx: &Context<'_>, kind: LibraryKind, name: &str) -> Result<LibraryEntry> {
    let (path, pose) = match kind {
        LibraryKind::Clip => {
            let name = name.parse()?;
            (cx.clip_file(&name)?, serde_json::to_string(&cx.pose(&name).ok())?)
        }
        LibraryKind::Schematic => (find_schematic(cx, name, None)?, String::new()),
    };
    let stamp = path.metadata().and_then(|file| Ok((file.len(), file.modified()?)));
    let (bytes, saved) = stamp.map_err(FileError::io("read", &path))?;
    let version = BuildHasherDefault::<DefaultHasher>::new().hash_one((&path, bytes, saved, pose));
    Ok(LibraryEntry { kind, name: name.to_owned(), path, bytes, saved, version })
}
