//! Reading NBT that is too large for memory.

use super::FormatResult;
use super::outline::{ElementSpan, Outline};
use super::stream::{BUFFER, MAX_BYTES, Stream};
use chunkwright_fs::Error as FileError;
use chunkwright_nbt::{MAX_DEPTH, Reader, Value};
use chunkwright_world::Progress;
use flate2::bufread::GzDecoder;
use parking_lot::Mutex;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};
use std::path::Path;
use std::sync::OnceLock;

/// A file of less NBT than this is inflated only once, into memory.
const MAX_IN_MEMORY: usize = 48 << 20;

/// A file whose [`Outline`] has been read.
pub(super) struct Source<'a> {
    path: &'a Path,
    /// Its NBT, if that is small.
    held: Option<Vec<u8>>,
    /// Otherwise its NBT in a temporary file, once that is needed.
    spilled: OnceLock<Mutex<File>>,
}

impl<'a> Source<'a> {
    pub(super) fn open(path: &'a Path, progress: &Progress) -> FormatResult<(Self, Outline)> {
        let (mut rest, mut start) = (inflate(path)?, Vec::with_capacity(MAX_IN_MEMORY));
        rest.by_ref().take(MAX_IN_MEMORY as u64).read_to_end(&mut start)?;
        let root = Stream::new(start.as_slice().chain(rest), progress).root()?;
        let held = Some(start).filter(|start| start.len() < MAX_IN_MEMORY);
        Ok((Self { path, held, spilled: OnceLock::new() }, root))
    }

    /// The bytes from the start of a run on. Any number of these can be read side by side.
    pub(super) fn bytes(&self, run: ElementSpan) -> FormatResult<Box<dyn BufRead + Send + '_>> {
        if let Some(held) = &self.held {
            return Ok(Box::new(&held[run.offset as usize..]));
        }
        let file = match self.spilled.get() {
            Some(file) => file,
            None => {
                let mut file = tempfile::tempfile()?;
                io::copy(&mut inflate(self.path)?.take(MAX_BYTES), &mut file)?;
                self.spilled.get_or_init(|| file.into())
            }
        };
        Ok(Box::new(BufReader::with_capacity(BUFFER, Cursor { file, offset: run.offset })))
    }

    /// Visits each element of a list, if there is one, with the memory that it takes.
    pub(super) fn each(
        &self,
        run: Option<ElementSpan>,
        mut visit: impl FnMut(Value, u64) -> FormatResult<()>,
    ) -> FormatResult<()> {
        let Some(run) = run else { return Ok(()) };
        self.each_stored(run, |bytes, weight| visit(Reader::new(bytes).value(run.kind)?, weight))
    }

    /// The same, with each element as it is stored.
    pub(super) fn each_stored(
        &self,
        run: ElementSpan,
        mut visit: impl FnMut(&[u8], u64) -> FormatResult<()>,
    ) -> FormatResult<()> {
        let progress = Progress::default();
        let mut stream = Stream::new(self.bytes(run)?, &progress);
        (0..run.len).try_for_each(|_| {
            let (bytes, weight) = stream.stored(run.kind, MAX_DEPTH)?;
            visit(bytes, weight)
        })
    }
}

fn inflate(path: &Path) -> FormatResult<Box<dyn BufRead>> {
    let file = File::open(path).map_err(FileError::io("open", path))?;
    let mut file = BufReader::with_capacity(BUFFER, file);
    Ok(match file.fill_buf()? {
        [0x1f, 0x8b, ..] => Box::new(BufReader::with_capacity(BUFFER, GzDecoder::new(file))),
        _ => Box::new(file),
    })
}

struct Cursor<'a> {
    file: &'a Mutex<File>,
    offset: u64,
}

impl Read for Cursor<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut file = self.file.lock();
        file.seek(SeekFrom::Start(self.offset))?;
        file.read(buffer).inspect(|&count| self.offset += count as u64)
    }
}
