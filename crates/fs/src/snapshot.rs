//! Reading many files as they were at one moment, while they go on changing.

use crate::{Error, Result, ScratchFolder};
use parking_lot::Mutex;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Weak};
use std::{fs, io};

/// Files as they were when [`Disk::snapshot`](crate::Disk::snapshot) was called.
///
/// Nothing is copied at first. Before that disk changes a file that has not been
/// [read](Self::read) yet, it copies the file to a temporary folder. Changes by any other way go
/// unnoticed. Any number of threads may read at once.
#[derive(Debug)]
pub struct FileSnapshot {
    /// By canonical path, so that a change through a link is noticed.
    files: HashMap<PathBuf, Mutex<State>>,
    /// The canonical path of each path that was given. Two of them may lead to one file.
    canonical: HashMap<PathBuf, PathBuf>,
    scratch: ScratchFolder,
}

#[derive(Debug)]
struct State {
    /// How many paths to this file are still to be read.
    unread: usize,
    /// The copy, once the file has changed. A failure to make it fails the reader, not the writer.
    copy: Option<io::Result<PathBuf>>,
}

impl FileSnapshot {
    /// Calls `read` with the place where the file at `path` lies as it was, under the same file
    /// name. A change to that file waits until `read` returns. Each path can be read once.
    pub fn read<T, E: From<Error>>(
        &self,
        path: &Path,
        read: impl FnOnce(&Path) -> Result<T, E>,
    ) -> Result<T, E> {
        let unknown = || Error::io("read", path)(io::ErrorKind::NotFound.into());
        let mut state = self.files[self.canonical.get(path).ok_or_else(unknown)?].lock();
        state.unread = state.unread.checked_sub(1).ok_or_else(unknown)?;
        match &mut state.copy {
            None => read(path),
            Some(Ok(copy)) => {
                let named = copy.with_file_name(path.file_name().unwrap_or_default());
                fs::rename(&copy, &named).map_err(Error::io("read", copy))?;
                *copy = named;
                read(copy)
            }
            Some(Err(cause)) => {
                let cause = io::Error::new(cause.kind(), cause.to_string());
                Err(Error::io("keep a temporary copy of", path)(cause).into())
            }
        }
    }

    fn preserve(&self, canonical: &Path) {
        let Some(mut state) = self.files.get(canonical).map(Mutex::lock) else { return };
        if state.unread > 0 && state.copy.is_none() {
            let copy = || {
                let copy = tempfile::tempdir_in(self.scratch.path())?.keep().join("copy");
                fs::copy(canonical, &copy).map(|_| copy)
            };
            state.copy = Some(copy());
        }
    }
}

/// The snapshots of one disk. Clones share them.
#[derive(Clone, Debug, Default)]
pub(crate) struct Snapshots(Arc<Mutex<Vec<Weak<FileSnapshot>>>>);

impl Snapshots {
    pub(crate) fn take<'a>(
        &self,
        paths: impl IntoIterator<Item = &'a Path>,
    ) -> Result<Arc<FileSnapshot>> {
        let (mut files, mut canonical) = (HashMap::new(), HashMap::new());
        for path in paths {
            let real = path.canonicalize().map_err(Error::io("read", path))?;
            let state = files.entry(real.clone());
            state.or_insert(Mutex::new(State { unread: 0, copy: None })).get_mut().unread += 1;
            canonical.insert(path.to_owned(), real);
        }
        let snapshot = Arc::new(FileSnapshot { files, canonical, scratch: ScratchFolder::new()? });
        let mut all = self.0.lock();
        all.retain(|it| it.strong_count() > 0);
        all.push(Arc::downgrade(&snapshot));
        Ok(snapshot)
    }

    /// To be called before the file at `path` is written, replaced, moved or removed.
    pub(crate) fn preserve(&self, path: &Path) {
        let live = Vec::from_iter(self.0.lock().iter().filter_map(Weak::upgrade));
        if !live.is_empty()
            && let Ok(canonical) = path.canonicalize()
        {
            live.iter().for_each(|snapshot| snapshot.preserve(&canonical));
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::{Disk, Error};
    use std::fs;

    #[test]
    fn files_are_read_as_they_were_whatever_the_disk_does_to_them() {
        let (folder, disk) = (tempfile::tempdir().unwrap(), Disk::default());
        let paths = ["written", "replaced", "moved", "removed", "emptied", "untouched"];
        let paths = paths.map(|name| folder.path().join(name));
        paths.iter().for_each(|path| fs::write(path, "old").unwrap());
        let opened = disk.open(&paths[0]).unwrap();

        let snapshot = disk.snapshot(paths.iter().map(|it| &**it)).unwrap();
        opened.write_at(b"new", 0).unwrap();
        disk.replace(&paths[1], b"new").unwrap();
        disk.rename(&paths[2], &folder.path().join("elsewhere")).unwrap();
        disk.remove(&paths[3]).unwrap();
        disk.create(&paths[4]).unwrap();

        for path in &paths {
            let read = snapshot.read(path, |actual| {
                assert_eq!(actual.file_name(), path.file_name());
                Ok::<_, Error>(fs::read_to_string(actual).unwrap())
            });
            assert_eq!(read.unwrap(), "old", "{}", path.display());
        }
        assert_eq!(fs::read_to_string(&paths[0]).unwrap(), "new");
    }
}
