//! All that differs between Unix and Windows about files.

pub use imp::allow_many_files;
pub(crate) use imp::{copy_owner, read_at, sync, sync_folder, try_lock, write_at};

#[cfg(unix)]
mod imp {
    use rustix::fs::{FlockOperation, fcntl_lock, fsync};
    use rustix::io::Errno;
    use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
    use std::fs::{File, Metadata};
    use std::io;
    use std::os::unix::fs::{FileExt, MetadataExt, fchown};
    use std::path::Path;

    /// Takes the kind of lock that Java's `FileChannel.tryLock` takes. The standard library's is
    /// `flock`, which Java does not see.
    pub(crate) fn try_lock(file: &File) -> io::Result<bool> {
        match fcntl_lock(file, FlockOperation::NonBlockingLockExclusive) {
            Ok(()) => Ok(true),
            Err(Errno::AGAIN | Errno::ACCESS) => Ok(false),
            Err(other) => Err(other.into()),
        }
    }

    pub(crate) fn read_at(file: &File, buffer: &mut [u8], offset: u64) -> io::Result<()> {
        file.read_exact_at(buffer, offset)
    }

    pub(crate) fn write_at(file: &File, bytes: &[u8], offset: u64) -> io::Result<()> {
        file.write_all_at(bytes, offset)
    }

    /// On macOS the standard library asks for `F_FULLFSYNC`, which network shares may lack.
    pub(crate) fn sync(file: &File) -> io::Result<()> {
        file.sync_data().or_else(|cause| match Errno::from_io_error(&cause) {
            Some(Errno::NOTSUP) => Ok(fsync(file)?),
            _ => Err(cause),
        })
    }

    pub(crate) fn sync_folder(path: &Path) -> io::Result<()> {
        sync(&File::open(path)?)
    }

    /// Keeps a server's files the server's when root edits them.
    pub(crate) fn copy_owner(from: &Metadata, to: &File) {
        // Only root may give a file away. Anyone else keeps it, as with any other program.
        let _ = fchown(to, Some(from.uid()), Some(from.gid()));
    }

    /// Lets the process open as many files and sockets as a full server needs. macOS starts it at 256.
    pub fn allow_many_files() {
        /// The most that macOS grants.
        const WANTED: u64 = 10_240;
        let Rlimit { current, maximum } = getrlimit(Resource::Nofile);
        let current = current.map(|now| now.max(maximum.map_or(WANTED, |most| most.min(WANTED))));
        // A refusal leaves the limit as it was, which is enough for a few players.
        let _ = setrlimit(Resource::Nofile, Rlimit { current, maximum });
    }
}

#[cfg(windows)]
mod imp {
    use std::fs::{File, Metadata, TryLockError};
    use std::io;
    use std::os::windows::fs::FileExt;
    use std::path::Path;

    /// Takes the kind of lock that Java's `FileChannel.tryLock` takes: `LockFileEx`.
    pub(crate) fn try_lock(file: &File) -> io::Result<bool> {
        match file.try_lock() {
            Ok(()) => Ok(true),
            Err(TryLockError::WouldBlock) => Ok(false),
            Err(TryLockError::Error(other)) => Err(other),
        }
    }

    pub(crate) fn read_at(file: &File, buffer: &mut [u8], offset: u64) -> io::Result<()> {
        let mut done = 0;
        while done < buffer.len() {
            match file.seek_read(&mut buffer[done..], offset + done as u64)? {
                0 => return Err(io::ErrorKind::UnexpectedEof.into()),
                count => done += count,
            }
        }
        Ok(())
    }

    pub(crate) fn write_at(file: &File, bytes: &[u8], offset: u64) -> io::Result<()> {
        let mut done = 0;
        while done < bytes.len() {
            match file.seek_write(&bytes[done..], offset + done as u64)? {
                0 => return Err(io::ErrorKind::WriteZero.into()),
                count => done += count,
            }
        }
        Ok(())
    }

    pub(crate) fn sync(file: &File) -> io::Result<()> {
        file.sync_data()
    }

    /// NTFS journals changes to folders, and has no call to sync one.
    pub(crate) fn sync_folder(_: &Path) -> io::Result<()> {
        Ok(())
    }

    /// A new file inherits its folder's access list.
    pub(crate) fn copy_owner(_: &Metadata, _: &File) {}

    /// Windows has no such limit.
    pub fn allow_many_files() {}
}
