//! Changing files through one type, so that tests can watch each operation and make it fail.

use crate::snapshot::Snapshots;
use crate::{Error, FileSnapshot, Result, platform};
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fmt, io};

/// The suffix of a draft: a temporary file that will replace another by a rename.
const DRAFT_SUFFIX: &str = ".chunkwright-draft";

/// Makes, changes, syncs and removes files. The default is the plain file system.
#[derive(Clone, Default)]
pub struct Disk {
    watcher: Option<Arc<Watcher>>,
    quota: Option<u64>,
    snapshots: Snapshots,
}

type Watcher = dyn Fn(Operation, &Path) -> io::Result<()> + Send + Sync;

/// Something done to a file or folder.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the names say it all")]
pub enum Operation {
    Create,
    Write,
    Sync,
    /// The path is the target of the rename.
    Rename,
    Remove,
}

impl Operation {
    fn verb(self) -> &'static str {
        match self {
            Self::Create => "create",
            Self::Write => "write",
            Self::Sync => "sync",
            Self::Rename => "replace",
            Self::Remove => "remove",
        }
    }
}

impl Disk {
    /// A disk that calls `watcher` before each operation, and fails the operation if that fails. A
    /// failing write of more than a sector writes half its bytes, as on a disk that fills up.
    pub fn watched(
        watcher: impl Fn(Operation, &Path) -> io::Result<()> + Send + Sync + 'static,
    ) -> Self {
        Self { watcher: Some(Arc::new(watcher)), ..Self::default() }
    }

    /// A disk that never reports more room than this.
    pub fn with_quota(bytes: u64) -> Self {
        Self { quota: Some(bytes), ..Self::default() }
    }

    /// Keeps these files readable as they are now, whatever this disk and its clones do to them.
    pub fn snapshot<'a>(
        &self,
        paths: impl IntoIterator<Item = &'a Path>,
    ) -> Result<Arc<FileSnapshot>> {
        self.snapshots.take(paths)
    }

    /// Measures the free space on the disk that holds, or would hold, `folder`.
    pub fn room(&self, folder: &Path) -> Result<Room> {
        let existing = folder.ancestors().find(|path| path.exists()).unwrap_or(Path::new("."));
        let free = fs4::available_space(existing).map_err(Error::io("measure", existing))?;
        Ok(Room { folder: folder.to_owned(), free: free.min(self.quota.unwrap_or(u64::MAX)) })
    }

    /// Makes an empty file, and its folder if need be.
    pub fn create(&self, path: &Path) -> Result<DiskFile> {
        let folder = folder_of(path);
        self.create_folder(folder)?;
        let mut options = File::options();
        options.read(true).write(true).create(true).truncate(true);
        let file = self.run(Operation::Create, path, || options.open(path))?;
        platform::copy_owner(&fs::metadata(folder).map_err(Error::io("read", folder))?, &file);
        Ok(DiskFile { disk: self.clone(), path: path.to_owned(), file })
    }

    /// Opens a file to change it in place.
    pub fn open(&self, path: &Path) -> Result<DiskFile> {
        let file = File::options().read(true).write(true).open(path);
        let file = file.map_err(Error::io("open", path))?;
        Ok(DiskFile { disk: self.clone(), path: path.to_owned(), file })
    }

    /// Starts the file that [`publish`](Self::publish) will put in the place of `path`.
    pub fn draft(&self, path: &Path) -> Result<DiskFile> {
        self.draft_at(&Self::draft_of(path), path)
    }

    /// Starts one of several drafts of `path`, which is then [renamed](Self::rename) to it.
    pub fn numbered_draft(&self, path: &Path, number: u64) -> Result<DiskFile> {
        self.draft_at(&Self::draft_of(&path.with_added_extension(number.to_string())), path)
    }

    /// The draft gets the owner and the permissions of the file that it will replace.
    fn draft_at(&self, draft: &Path, path: &Path) -> Result<DiskFile> {
        let draft = self.create(draft)?;
        if let Ok(old) = fs::metadata(path) {
            platform::copy_owner(&old, &draft.file);
            // FAT and many network shares have no permissions, and refuse to set any.
            let _ = draft.file.set_permissions(old.permissions());
        }
        Ok(draft)
    }

    /// Puts the draft of `path` in its place. That is durable once the folder is synced.
    pub fn publish(&self, path: &Path) -> Result<()> {
        self.rename(&Self::draft_of(path), path)
    }

    /// Moves a file or folder within one file system. That is durable once the folders are synced.
    pub fn rename(&self, from: &Path, to: &Path) -> Result<()> {
        self.snapshots.preserve(from);
        self.run(Operation::Rename, to, || platform::rename(from, to))
    }

    /// Removes the draft of `path`, if it can. One that stays does no harm.
    pub fn discard_draft(&self, path: &Path) {
        let _ = self.remove(&Self::draft_of(path));
    }

    /// Where the draft of `path` lies.
    pub fn draft_of(path: &Path) -> PathBuf {
        let mut name = path.as_os_str().to_owned();
        name.push(DRAFT_SUFFIX);
        name.into()
    }

    /// Whether `path` is a draft, which after a crash is of no use.
    pub fn is_draft(path: &Path) -> bool {
        path.as_os_str().as_encoded_bytes().ends_with(DRAFT_SUFFIX.as_bytes())
    }

    /// Removes the drafts that a crash has left in a folder and below it, and beside the files that
    /// links in it point to. Nobody may be writing there.
    pub fn remove_drafts(&self, folder: &Path) -> Result<()> {
        let failed = || Error::io("list", folder);
        for entry in if_present(fs::read_dir(folder)).map_err(failed())?.into_iter().flatten() {
            let entry = entry.map_err(failed())?;
            let (path, kind) = (entry.path(), entry.file_type().map_err(failed())?);
            if kind.is_dir() {
                // We cannot have left a draft in a folder that we may not list, so errors are
                // ignored.
                let _ = self.remove_drafts(&path);
            } else if Self::is_draft(&path) {
                self.remove(&path)?;
            } else if kind.is_symlink()
                && let Ok(target) = path.canonicalize()
            {
                self.discard_draft(&target);
            }
        }
        Ok(())
    }

    /// Gives `path` these contents, atomically and durably.
    pub fn replace(&self, path: &Path, contents: &[u8]) -> Result<()> {
        self.replace_with(path, |draft| draft.write_at(contents, 0))
    }

    /// Gives `path` the contents that `fill` writes, atomically and durably.
    pub fn replace_with<E: From<Error>>(
        &self,
        path: &Path,
        fill: impl FnOnce(&DiskFile) -> Result<(), E>,
    ) -> Result<(), E> {
        let write = || {
            let draft = self.draft(path)?;
            fill(&draft)?;
            draft.sync()?;
            drop(draft);
            Ok::<_, E>(self.publish(path)?)
        };
        write().inspect_err(|_| self.discard_draft(path))?;
        Ok(self.sync_folder(folder_of(path))?)
    }

    /// Removes a file, unless it is gone already.
    pub fn remove(&self, path: &Path) -> Result<()> {
        self.run(Operation::Remove, path, || if_present(fs::remove_file(path)).map(drop))
    }

    /// Syncs a folder, which makes creations, renames and removals in it durable.
    pub fn sync_folder(&self, path: &Path) -> Result<()> {
        self.run(Operation::Sync, path, || platform::sync_folder(path))
    }

    /// The paths in a folder; none if the folder is missing.
    pub fn list(folder: &Path) -> Result<Vec<PathBuf>> {
        let paths = fs::read_dir(folder).and_then(|all| all.map(|it| Ok(it?.path())).collect());
        Ok(if_present(paths).map_err(Error::io("list", folder))?.unwrap_or_default())
    }

    /// The bytes of a file, if there is one.
    pub fn read(path: &Path) -> Result<Option<Vec<u8>>> {
        if_present(fs::read(path)).map_err(Error::io("read", path))
    }

    /// The text of a file, if there is one.
    pub fn read_text(path: &Path) -> Result<Option<String>> {
        if_present(fs::read_to_string(path)).map_err(Error::io("read", path))
    }

    /// Runs `work`, in which a library writes to `path` by itself, as one operation of this disk.
    pub fn write_with<T, E: From<Error>>(
        &self,
        path: &Path,
        work: impl FnOnce() -> Result<T, E>,
    ) -> Result<T, E> {
        self.run(Operation::Write, path, || Ok(()))?;
        work()
    }

    fn create_folder(&self, path: &Path) -> Result<()> {
        if path.is_dir() {
            return Ok(());
        }
        let parent = folder_of(path);
        self.create_folder(parent)?;
        self.run(Operation::Create, path, || fs::create_dir_all(path))?;
        if let (Ok(owner), Ok(folder)) = (fs::metadata(parent), File::open(path)) {
            platform::copy_owner(&owner, &folder);
        }
        self.sync_folder(parent)
    }

    fn permit(&self, operation: Operation, path: &Path) -> io::Result<()> {
        if operation != Operation::Sync {
            self.snapshots.preserve(path);
        }
        self.watcher.as_ref().map_or(Ok(()), |watcher| watcher(operation, path))
    }

    fn run<T>(
        &self,
        operation: Operation,
        path: &Path,
        work: impl FnOnce() -> io::Result<T>,
    ) -> Result<T> {
        let result = self.permit(operation, path).and_then(|()| work());
        result.map_err(Error::io(operation.verb(), path))
    }
}

impl fmt::Debug for Disk {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Disk").finish_non_exhaustive()
    }
}

/// The free space that a folder had when it was [measured](Disk::room).
#[derive(Debug)]
pub struct Room {
    folder: PathBuf,
    free: u64,
}

impl Room {
    /// Fails with both figures unless `needed` bytes fit.
    pub fn require(&self, needed: u64) -> Result<()> {
        if needed <= self.free {
            return Ok(());
        }
        Err(Error::NoRoom { path: self.folder.clone(), needed, free: self.free })
    }
}

/// An open file of a [`Disk`], which any number of threads may use at once.
#[derive(Debug)]
pub struct DiskFile {
    disk: Disk,
    path: PathBuf,
    file: File,
}

impl DiskFile {
    /// Opens a file that will only be read.
    pub fn read_only(path: &Path) -> Result<Self> {
        let file = File::open(path).map_err(Error::io("open", path))?;
        Ok(Self { disk: Disk::default(), path: path.to_owned(), file })
    }

    /// An unnamed file in the system's temporary folder, which is deleted when it is closed.
    pub fn temporary() -> Result<Self> {
        let path = std::env::temp_dir();
        let file = tempfile::tempfile().map_err(Error::io("make a file in", &path))?;
        Ok(Self { disk: Disk::default(), path, file })
    }

    /// Where it lies.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Its length in bytes.
    pub fn size(&self) -> Result<u64> {
        Ok(self.file.metadata().map_err(Error::io("read", &self.path))?.len())
    }

    /// Fills `buffer` from `offset` on.
    pub fn read_at(&self, buffer: &mut [u8], offset: u64) -> Result<()> {
        platform::read_at(&self.file, buffer, offset).map_err(Error::io("read", &self.path))
    }

    /// The `size` bytes at `offset`, or `None` if the file ends before them. The size is checked
    /// first, so a corrupt length cannot cause a large allocation.
    pub fn read_part(&self, offset: u64, size: usize) -> Result<Option<Vec<u8>>> {
        if offset.saturating_add(size as u64) > self.size()? {
            return Ok(None);
        }
        let mut bytes = vec![0; size];
        self.read_at(&mut bytes, offset).map(|()| Some(bytes))
    }

    /// Writes all of `bytes` from `offset` on.
    pub fn write_at(&self, bytes: &[u8], offset: u64) -> Result<()> {
        const DISK_SECTOR: usize = 512;
        let write = |bytes| platform::write_at(&self.file, bytes, offset);
        let result = match self.disk.permit(Operation::Write, &self.path) {
            Ok(()) => write(bytes),
            Err(cause) => {
                write(&bytes[..bytes.len() / 2 / DISK_SECTOR * DISK_SECTOR]).and(Err(cause))
            }
        };
        result.map_err(Error::io("write", &self.path))
    }

    /// Cuts it, or pads it with zeros.
    pub fn resize(&self, size: u64) -> Result<()> {
        self.disk.run(Operation::Write, &self.path, || self.file.set_len(size))
    }

    /// Makes its contents durable.
    pub fn sync(&self) -> Result<()> {
        self.disk.run(Operation::Sync, &self.path, || platform::sync_data(&self.file))
    }
}

/// The folder that holds `path`, which for a bare name is the current one.
pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

fn if_present<T>(outcome: io::Result<T>) -> io::Result<Option<T>> {
    match outcome {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        outcome => outcome.map(Some),
    }
}
