//! Whole files of the world, such as `level.dat`, read through the store's cache.

use super::{RegionKey, Store};
use crate::folder::parse_dat;
use crate::region::{self, Region};
use crate::{Error, Extent, RegionRecords, Result, Spool};
use chunkwright_chunk::Layer;
use chunkwright_fs::Disk;
use chunkwright_nbt::Compound;
use std::collections::BTreeSet;
use std::fmt;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

/// What the names of a world's folders add to its own: nothing, and Bukkit's two endings.
const ENDINGS: [&str; 3] = ["", "_nether", "_the_end"];

/// Names a file of a world, wherever that world is moved. It cannot lead out of the world.
///
/// As text it is the path below the world's folder, with `/` between its parts. In one of Bukkit's
/// other folders it starts with `../*_nether/` or `../*_the_end/`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct FileName {
    ending: &'static str,
    parts: Vec<String>,
}

impl FileName {
    /// The inverse of its `Display`.
    pub fn parse(text: &str) -> Option<Self> {
        let (ending, path) =
            text.strip_prefix("../*").map_or(Some(("", text)), |it| it.split_once('/'))?;
        Self::new(ENDINGS.into_iter().find(|&known| known == ending)?, Path::new(path))
    }

    fn new(ending: &'static str, relative: &Path) -> Option<Self> {
        let part = |component| match component {
            Component::Normal(name) => name.to_str().map(str::to_owned),
            _ => None,
        };
        let parts: Vec<_> = relative.components().map(part).collect::<Option<_>>()?;
        (!parts.is_empty()).then_some(Self { ending, parts })
    }
}

impl fmt::Display for FileName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.ending.is_empty() {
            write!(f, "../*{}/", self.ending)?;
        }
        f.write_str(&self.parts.join("/"))
    }
}

impl Store {
    /// The bytes of a file of the world with every change so far, or `None` if there is no such file.
    /// A region file with unsaved records has no bytes yet, which is an [`Error::Unsaved`].
    pub fn read_file(&self, path: &Path) -> Result<Option<Vec<u8>>> {
        let (name, dirty) = (self.name_of(path)?, self.dirty.read());
        let cached = match self.region_at(path) {
            Some(file) if dirty.records.contains_key(&file) => {
                return Err(Error::Unsaved(path.to_owned()));
            }
            Some(file) => dirty.region_files.get(&file),
            None => dirty.files.get(&name),
        };
        match (cached, &self.base) {
            (Some(contents), _) => contents.as_ref().map(Extent::load_bytes).transpose(),
            (None, Some(base)) => base.read_file(path),
            (None, None) => Ok(Disk::read(path)?),
        }
    }

    /// As [`read_file`](Self::read_file), for a file of gzipped NBT.
    pub fn read_dat(&self, path: &Path) -> Result<Option<Compound>> {
        Ok(self.read_file(path)?.map(|bytes| parse_dat(path, &bytes)).transpose()?)
    }

    /// The paths in a folder of the world, in order, with every change so far but those to regions.
    pub fn list_files(&self, folder: &Path) -> Result<Vec<PathBuf>> {
        let dirty = self.dirty.read();
        let mut paths = BTreeSet::from_iter(match &self.base {
            Some(base) => base.list_files(folder)?,
            None => Disk::list(folder)?,
        });
        for (path, contents) in dirty.files.iter().map(|(name, it)| (self.path_of(name), it)) {
            if contents.is_none() {
                paths.remove(&path);
            } else if path.parent() == Some(folder) {
                paths.insert(path);
            }
        }
        Ok(paths.into_iter().collect())
    }

    /// The name of the file at `path`, which must start with one of the world's folders.
    pub fn name_of(&self, path: &Path) -> Result<FileName> {
        let below =
            |ending| FileName::new(ending, path.strip_prefix(self.top_folder(ending)).ok()?);
        ENDINGS.into_iter().find_map(below).ok_or_else(|| Error::ForeignFile(path.to_owned()))
    }

    /// Where the file of this name lies.
    pub fn path_of(&self, name: &FileName) -> PathBuf {
        name.parts.iter().fold(self.top_folder(name.ending), |path, part| path.join(part))
    }

    /// Which region file lies at `path`, if it is the place of one.
    pub fn region_at(&self, path: &Path) -> Option<RegionKey> {
        let region = region::position_of(path)?;
        let files = self.folders.keys().flat_map(|dimension| {
            Layer::ALL.map(|layer| RegionKey { dimension: dimension.clone(), layer, region })
        });
        files.into_iter().find(|file| self.region_path(file).is_ok_and(|it| it == path))
    }

    /// Copies to `spool` the records that a region would have if its file held these `bytes`. All
    /// slots are listed. Fails if such a file would be unreadable as a whole.
    pub fn unpack_region(
        &self,
        file: &RegionKey,
        bytes: &[u8],
        spool: &Arc<Spool>,
    ) -> Result<RegionRecords> {
        let (folder, path) = (self.folder(&file.dimension, file.layer)?, self.region_path(file)?);
        let region = Region::of_bytes(bytes, &folder, file.layer, file.region)?;
        let region = region.map_err(|fault| fault.at(path))?;
        let copy = |slot| {
            let found = region.as_ref().map_or(Ok(Ok(None)), |region| region.read_slot(slot))?;
            let found = found.map_err(|fault| file.key(slot).problem(fault))?;
            Ok((slot, found.map(|it| spool.put_slot(&it)).transpose()?))
        };
        (0..region::SLOTS).map(copy).collect()
    }

    fn top_folder(&self, ending: &str) -> PathBuf {
        if ending.is_empty() {
            return self.root.clone();
        }
        let mut name = self.root.file_name().unwrap_or_default().to_owned();
        name.push(ending);
        self.root.with_file_name(name)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_survives_as_text_and_cannot_lead_out_of_the_world() {
        for text in ["level.dat", "data/minecraft/raids.dat", "../*_the_end/level.dat"] {
            assert_eq!(FileName::parse(text).unwrap().to_string(), text);
        }
        for text in ["", "/level.dat", "../level.dat", "a/../../b", "../*_x/a", "../*_nether/../a"]
        {
            assert_eq!(FileName::parse(text), None, "{text}");
        }
    }
}
