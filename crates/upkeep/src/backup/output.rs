//! Writing a new folder or zip, which gets its name only once it is complete.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, BufWriter, Read};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use chunkwright_fs::{Disk, Error as FileError, folder_of};
use chunkwright_geom::Seed;
use jiff::ZonedDateTime;
use parking_lot::Mutex;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, PreparedZipFile, ZipWriter};

use super::cursor::FileCursor;
use super::error::{Error, Result};

/// A file up to this size is compressed in memory, on its own thread. Larger ones take turns.
const IN_MEMORY: u64 = 32 << 20;
const BUFFER: usize = 256 << 10;

/// Whether a path has a zip's extension.
pub fn is_zip(path: &Path) -> bool {
    path.extension().is_some_and(|it| it.eq_ignore_ascii_case("zip"))
}

/// A folder or zip that is being filled, from any number of threads.
pub(super) struct Output<'a> {
    disk: &'a Disk,
    draft: &'a Path,
    sink: Sink,
    files: AtomicU64,
    bytes: AtomicU64,
}

enum Sink {
    /// With the folders that have got a file.
    Folder(Mutex<BTreeSet<PathBuf>>),
    Zip(Box<Mutex<ZipWriter<BufWriter<FileCursor>>>>),
    /// For a dry run.
    Nowhere,
}

/// What was written.
#[derive(Clone, Copy, Debug)]
pub(super) struct Written {
    pub(super) files: u64,
    /// The size of the zip, or else of all files together.
    pub(super) bytes: u64,
}

/// Makes a zip or a folder at `path`, by its extension, with what `fill` adds. After an error
/// nothing is left. A dry run only counts.
pub(super) fn write_new(
    (disk, path): (&Disk, &Path),
    is_dry_run: bool,
    fill: impl FnOnce(&Output<'_>) -> Result<()>,
) -> Result<Written> {
    let check_new = || match path.symlink_metadata() {
        Ok(_) => Err(Error::Exists(path.to_owned())),
        Err(_) => Ok(()),
    };
    check_new()?;
    let draft =
        &Disk::draft_of(&path.with_added_extension(format!("{:08x}", Seed::random().0 as u32)));
    let write = || {
        let sink = match (is_dry_run, is_zip(path)) {
            (true, _) => Sink::Nowhere,
            (false, false) => Sink::Folder(Mutex::default()),
            (false, true) => {
                let stream =
                    BufWriter::with_capacity(BUFFER, FileCursor::new(disk.create(draft)?)?);
                Sink::Zip(Mutex::new(ZipWriter::new(stream)).into())
            }
        };
        let output = Output { disk, draft, sink, files: 0.into(), bytes: 0.into() };
        fill(&output)?;
        let written = output.finish()?;
        if !is_dry_run {
            check_new()?;
            disk.rename(draft, path)?;
            disk.sync_folder(folder_of(path)).inspect_err(|_| discard(path))?;
        }
        Ok(written)
    };
    write().inspect_err(|_| discard(draft))
}

/// Removes a file or folder that this process has just made, as far as it can.
fn discard(path: &Path) {
    let _ = fs::remove_file(path).or_else(|_| fs::remove_dir_all(path));
}

impl Output<'_> {
    /// Adds a copy of the file at `path`, under a relative `name`.
    pub(super) fn add_file(&self, name: &Path, path: &Path) -> Result<()> {
        let file = File::open(path).map_err(FileError::io("read", path))?;
        let size = file.metadata().map_err(FileError::io("read", path))?.len();
        self.add(name, file.take(size), size)
    }

    pub(super) fn add_bytes(&self, name: &Path, bytes: &[u8]) -> Result<()> {
        self.add(name, bytes, bytes.len() as u64)
    }

    fn add(&self, name: &Path, mut contents: impl Read, size: u64) -> Result<()> {
        self.files.fetch_add(1, Relaxed);
        self.bytes.fetch_add(size, Relaxed);
        let path = self.draft.join(name);
        match &self.sink {
            Sink::Nowhere => {}
            Sink::Folder(folders) => {
                let mut file = FileCursor::new(self.disk.create(&path)?)?;
                let mut contents = io::BufReader::with_capacity(BUFFER, contents);
                io::copy(&mut contents, &mut file).map_err(FileError::io("write", &path))?;
                file.file().sync()?;
                folders.lock().insert(folder_of(&path).to_owned());
            }
            Sink::Zip(zip) => {
                let name = Vec::from_iter(name.iter().map(|part| part.to_string_lossy())).join("/");
                let mut pack = || -> io::Result<()> {
                    if size > IN_MEMORY {
                        let mut zip = zip.lock();
                        zip.start_file(&name, options().large_file(true))?;
                        return io::copy(&mut contents, &mut *zip).map(drop);
                    }
                    let mut bytes = Vec::with_capacity(size as usize);
                    contents.read_to_end(&mut bytes)?;
                    let packed = PreparedZipFile::from_data(&name, options(), &bytes)?;
                    Ok(zip.lock().add_prepared_file(packed)?)
                };
                pack().map_err(FileError::io("write", &path))?;
            }
        }
        Ok(())
    }

    /// Makes the draft durable.
    fn finish(self) -> Result<Written> {
        let mut written =
            Written { files: self.files.into_inner(), bytes: self.bytes.into_inner() };
        match self.sink {
            Sink::Nowhere => {}
            Sink::Folder(folders) => {
                folders.into_inner().iter().try_for_each(|it| self.disk.sync_folder(it))?;
            }
            Sink::Zip(zip) => {
                let end = || -> io::Result<_> { Ok(zip.into_inner().finish()?.into_inner()?) };
                let cursor = end().map_err(FileError::io("write", self.draft))?;
                cursor.file().sync()?;
                written.bytes = cursor.file().size()?;
            }
        }
        Ok(written)
    }
}

/// Chunks are compressed already, so the fastest level saves nearly as much as any: their padding.
fn options() -> SimpleFileOptions {
    let now = ZonedDateTime::now();
    let [month, day, hour, minute, second] =
        [now.month(), now.day(), now.hour(), now.minute(), now.second()].map(i8::cast_unsigned);
    let year = now.year().cast_unsigned();
    let time = zip::DateTime::from_date_and_time(year, month, day, hour, minute, second);
    SimpleFileOptions::default()
        .compression_method(CompressionMethod::Deflated)
        .compression_level(Some(1))
        .last_modified_time(time.unwrap_or_default())
}
