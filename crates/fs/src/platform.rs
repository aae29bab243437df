//! All that differs between Unix and Windows about files.

use std::path::Path;
use std::time::Duration;
use std::{fs, io, iter, thread};

pub use imp::{allow_many_files, sync_all};
pub(crate) use imp::{copy_owner, read_at, sync_data, sync_folder, write_at};
pub(crate) use imp::{is_locked, try_lock, unlock};

/// Renames a file or folder. Windows refuses that while another program has it open, as virus
/// scanners and indexers briefly do with new files, so such a refusal is retried for a second.
pub(crate) fn rename(from: &Path, to: &Path) -> io::Result<()> {
    let pauses = iter::repeat_n(Duration::from_millis(20), 50);
    retry(pauses, imp::is_in_use, || fs::rename(from, to))
}

/// Runs `attempt`, and again after each pause for as long as its error `is_transient`.
fn retry(
    pauses: impl IntoIterator<Item = Duration>,
    is_transient: impl Fn(&io::Error) -> bool,
    mut attempt: impl FnMut() -> io::Result<()>,
) -> io::Result<()> {
    for pause in pauses {
        match attempt() {
            Err(cause) if is_transient(&cause) => thread::sleep(pause),
            result => return result,
        }
    }
    attempt()
}

#[cfg(unix)]
mod imp {
    #[cfg(target_os = "linux")]
    use nix::{
        fcntl::{FcntlArg, fcntl},
        libc,
    };
    use rustix::fs::fsync;
    use rustix::io::Errno;
    use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
    use std::fs::{File, Metadata};
    use std::io;
    use std::os::unix::fs::{FileExt, MetadataExt, fchown};
    use std::path::Path;

    /// Takes the kind of lock that Java's `FileChannel.tryLock` takes. The standard library's is
    /// `flock`, which Java does not see.
    pub(crate) fn try_lock(file: &File) -> io::Result<bool> {
        match set_lock(file, true) {
            Ok(()) => Ok(true),
            Err(Errno::AGAIN | Errno::ACCESS) => Ok(false),
            Err(other) => Err(other.into()),
        }
    }

    pub(crate) fn unlock(file: &File) -> io::Result<()> {
        Ok(set_lock(file, false)?)
    }

    /// An open file description lock, which stays when the process closes another handle to the file.
    #[cfg(target_os = "linux")]
    fn set_lock(file: &File, locked: bool) -> Result<(), Errno> {
        let kind = if locked { libc::F_WRLCK } else { libc::F_UNLCK };
        let result = fcntl(file, FcntlArg::F_OFD_SETLK(&whole_file(kind)));
        result.map(drop).map_err(|errno| Errno::from_raw_os_error(errno as i32))
    }

    /// Whether anybody holds a lock on the file. It takes none.
    #[cfg(target_os = "linux")]
    pub(crate) fn is_locked(file: &File) -> io::Result<bool> {
        let mut lock = whole_file(libc::F_WRLCK);
        fcntl(file, FcntlArg::F_OFD_GETLK(&mut lock))?;
        Ok(i32::from(lock.l_type) != libc::F_UNLCK)
    }

    #[cfg(target_os = "linux")]
    fn whole_file(kind: i32) -> libc::flock {
        let (l_type, l_whence) = (kind as _, libc::SEEK_SET as _);
        libc::flock { l_type, l_whence, l_start: 0, l_len: 0, l_pid: 0 }
    }

    /// A POSIX record lock, which goes when the process closes any handle to the file.
    #[cfg(not(target_os = "linux"))]
    fn set_lock(file: &File, locked: bool) -> Result<(), Errno> {
        use rustix::fs::FlockOperation::{NonBlockingLockExclusive, NonBlockingUnlock};

        let operation = if locked { NonBlockingLockExclusive } else { NonBlockingUnlock };
        rustix::fs::fcntl_lock(file, operation)
    }

    /// Whether another process holds a lock on the file. It takes none.
    #[cfg(not(target_os = "linux"))]
    pub(crate) fn is_locked(file: &File) -> io::Result<bool> {
        use rustix::process::{FlockType, fcntl_getlk};

        Ok(fcntl_getlk(file, &FlockType::WriteLock.into())?.is_some())
    }

    /// On Unix an open file can be renamed and replaced, so no error is transient.
    pub(super) fn is_in_use(_: &io::Error) -> bool {
        false
    }

    pub(crate) fn read_at(file: &File, buffer: &mut [u8], offset: u64) -> io::Result<()> {
        file.read_exact_at(buffer, offset)
    }

    pub(crate) fn write_at(file: &File, bytes: &[u8], offset: u64) -> io::Result<()> {
        file.write_all_at(bytes, offset)
    }

    /// Makes a file's contents and length durable.
    pub(crate) fn sync_data(file: &File) -> io::Result<()> {
        file.sync_data().or_else(|cause| plain_fsync(file, cause))
    }

    /// Makes a file durable with all its metadata.
    pub fn sync_all(file: &File) -> io::Result<()> {
        file.sync_all().or_else(|cause| plain_fsync(file, cause))
    }

    /// On macOS the standard library asks for `F_FULLFSYNC`, which network shares may lack.
    fn plain_fsync(file: &File, cause: io::Error) -> io::Result<()> {
        match Errno::from_io_error(&cause) {
            Some(Errno::NOTSUP) => Ok(fsync(file)?),
            _ => Err(cause),
        }
    }

    /// Some network shares cannot sync a folder, and say so with `EINVAL`.
    pub(crate) fn sync_folder(path: &Path) -> io::Result<()> {
        match sync_all(&File::open(path)?) {
            Err(cause) if Errno::from_io_error(&cause) == Some(Errno::INVAL) => Ok(()),
            result => result,
        }
    }

    /// Gives a new file the old owner, so that a server can still use its files after root edits
    /// them.
    pub(crate) fn copy_owner(from: &Metadata, to: &File) {
        // Only root may change a file's owner. For other users this fails, which is harmless.
        let _ = fchown(to, Some(from.uid()), Some(from.gid()));
    }

    /// Lets the process open as many files and sockets as a full server needs. macOS starts it at 256.
    pub fn allow_many_files() {
        /// The most that macOS grants.
        const MAX_OPEN_FILES: u64 = 10_240;
        let Rlimit { current, maximum } = getrlimit(Resource::Nofile);
        let current = current
            .map(|now| now.max(maximum.map_or(MAX_OPEN_FILES, |most| most.min(MAX_OPEN_FILES))));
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

    const ACCESS_DENIED: i32 = 5;
    const SHARING_VIOLATION: i32 = 32;
    const LOCK_VIOLATION: i32 = 33;

    /// Takes the kind of lock that Java's `FileChannel.tryLock` takes: `LockFileEx`.
    pub(crate) fn try_lock(file: &File) -> io::Result<bool> {
        match file.try_lock() {
            Ok(()) => Ok(true),
            Err(TryLockError::WouldBlock) => Ok(false),
            Err(TryLockError::Error(other)) => Err(other),
        }
    }

    pub(crate) fn unlock(file: &File) -> io::Result<()> {
        file.unlock()
    }

    /// Whether anybody holds a lock on the file. It takes none: a locked file refuses to be read.
    pub(crate) fn is_locked(file: &File) -> io::Result<bool> {
        match file.seek_read(&mut [0], 0) {
            Err(cause) if cause.raw_os_error() == Some(LOCK_VIOLATION) => Ok(true),
            result => result.map(|_| false),
        }
    }

    pub(super) fn is_in_use(error: &io::Error) -> bool {
        matches!(error.raw_os_error(), Some(ACCESS_DENIED | SHARING_VIOLATION | LOCK_VIOLATION))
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

    pub(crate) fn sync_data(file: &File) -> io::Result<()> {
        file.sync_data()
    }

    /// Makes a file durable with all its metadata.
    pub fn sync_all(file: &File) -> io::Result<()> {
        file.sync_all()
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

#[cfg(test)]
mod tests {
    use super::*;
    use io::ErrorKind::{NotFound, PermissionDenied};

    #[test]
    fn a_refusal_is_retried_until_the_pauses_run_out_and_no_other_error_is() {
        let run = |errors: &[io::ErrorKind]| {
            let mut attempts = 0;
            let is_refusal = |error: &io::Error| error.kind() == PermissionDenied;
            let result = retry([Duration::ZERO; 3], is_refusal, || {
                attempts += 1;
                errors.get(attempts - 1).map_or(Ok(()), |&kind| Err(kind.into()))
            });
            (result.map_err(|error| error.kind()), attempts)
        };
        assert_eq!(run(&[]), (Ok(()), 1));
        assert_eq!(run(&[PermissionDenied; 3]), (Ok(()), 4));
        assert_eq!(run(&[PermissionDenied; 9]), (Err(PermissionDenied), 4));
        assert_eq!(run(&[PermissionDenied, NotFound]), (Err(NotFound), 2));
    }
}
