//! The open world: its session, its preview, and the latest look at its files.
//!
//! The game and the shell may use the world at any time. So it is read without a lock, and
//! [`commands`] takes the lock only for the length of a command that writes.

pub(crate) mod commands;
mod log;
mod preview;
mod snapshot;
mod stamps;

pub(crate) use preview::Preview;
pub(crate) use snapshot::WorldSnapshot;
pub(crate) use stamps::{Stamp, Stamps};

use crate::api::{LogEntry, WorldState};
use crate::jobs::Revision;
use crate::{Options, Result};
use chunkwright_blocks::DataVersion;
use chunkwright_builder::{CommandError, Session, SessionQueue};
use chunkwright_fs::SessionLock;
use chunkwright_geom::{Height, Seed};
use chunkwright_world::{DimensionId, WorldFolder};
use log::CommandLog;
use parking_lot::Mutex;
use std::path::{self, Path};
use std::sync::Arc;

/// 1.16, the first game that locks `session.lock`.
const FIRST_LOCKING_GAME: DataVersion = DataVersion(2566);

/// Any thread may call any method, but [`refresh`](Self::refresh) only within a job's turn.
#[derive(Debug)]
pub(crate) struct OpenWorld {
    options: Options,
    revision: Revision,
    /// Owns the session. Only the running job uses it.
    queue: Mutex<SessionQueue<()>>,
    /// Never held while a disk works.
    current: Mutex<Current>,
}

/// What requests read while a job runs.
#[derive(Debug)]
struct Current {
    snapshot: Arc<WorldSnapshot>,
    /// A fork of the session as the last command left it.
    session: Session,
    session_revision: u64,
    /// That of the session's dimension.
    height: Height,
    is_locked: bool,
    /// Why the snapshot is older than the files.
    problem: Option<String>,
    preview: Option<Arc<Preview>>,
    log: CommandLog,
}

impl OpenWorld {
    pub(crate) fn open(path: &Path, options: Options, revision: Revision) -> Result<Self> {
        let folder = WorldFolder::find(path::absolute(path)?)?;
        let (stamps, number) = (Stamps::read(&folder), revision.advance());
        let snapshot = WorldSnapshot::open(&folder, stamps, options.open_editor, number)?;
        let (name, dimension) = (options.session.clone(), DimensionId::overworld());
        let height = snapshot.world().height(&dimension)?;
        let session = Session::new(name, snapshot.world(), dimension, Seed::random())?;
        let current = Current {
            snapshot: Arc::new(snapshot),
            session: session.reaching_any_path(),
            session_revision: number,
            height,
            is_locked: is_locked(&folder),
            problem: None,
            preview: None,
            log: CommandLog::default(),
        };
        Ok(Self { options, revision, queue: Mutex::default(), current: Mutex::new(current) })
    }

    /// Looks at the world's lock and files, and takes a new snapshot if any file has changed.
    pub(crate) fn refresh(&self) {
        let old = self.snapshot();
        let folder = old.world().folder();
        let (is_locked, stamps) = (is_locked(folder), Stamps::read(folder));
        let (open_editor, number) = (self.options.open_editor, self.revision.get() + 1);
        let new = (stamps != old.stamps)
            .then(|| WorldSnapshot::open(folder, stamps, open_editor, number).map(Arc::new));
        let (new, problem) = match new.transpose() {
            Ok(new) => (new, None),
            Err(error) => (None, Some(error.to_string())),
        };
        let mut current = self.current.lock();
        if new.is_some() || is_locked != current.is_locked || problem != current.problem {
            current.snapshot = new.unwrap_or(old);
            (current.is_locked, current.problem) = (is_locked, problem);
            self.revision.advance();
        }
    }

    pub(crate) fn snapshot(&self) -> Arc<WorldSnapshot> {
        self.current.lock().snapshot.clone()
    }

    /// A fork of the session, which can be used and dropped without any effect on the real one.
    pub(crate) fn session(&self) -> Session {
        self.current.lock().session.fork()
    }

    /// The open preview, which must be the one with this id.
    pub(crate) fn preview(&self, id: u64) -> Result<Arc<Preview>> {
        let preview = self.current.lock().preview.clone().filter(|it| it.state.id == id);
        preview.ok_or_else(|| CommandError::new("that preview has been applied or discarded"))
    }

    /// Closes the open preview, if its id passes the test.
    pub(crate) fn close_preview(&self, is_meant: impl FnOnce(u64) -> bool) {
        let closed = self.current.lock().preview.take_if(|preview| is_meant(preview.state.id));
        if closed.is_some() {
            self.revision.advance();
        }
    }

    /// The commands that have run after the one with this id.
    pub(crate) fn log(&self, after: u64) -> Vec<LogEntry> {
        self.current.lock().log.after(after)
    }

    pub(crate) fn state(&self) -> WorldState {
        let current = self.current.lock();
        let (world, place) = (current.snapshot.world(), current.session.place());
        WorldState {
            path: world.folder().root().display().to_string(),
            name: crate::folders::name_of(world.folder()),
            version: world.version().to_string(),
            dimensions: world.dimensions().iter().map(|it| it.id.as_str().into()).collect(),
            dimension: place.dimension.as_str().into(),
            height: [current.height.min_y, current.height.max_y],
            position: place.position.to_array(),
            is_locked: current.is_locked,
            is_lock_unused: world.version() < FIRST_LOCKING_GAME,
            problem: current.problem.clone(),
            files_revision: current.snapshot.revision,
            session_revision: current.session_revision,
            log_revision: current.log.last_id(),
            preview: current.preview.as_ref().map(|preview| preview.state.clone()),
        }
    }
}

/// A lock that cannot be examined counts as free. An edit then fails to take it, and says why.
fn is_locked(folder: &WorldFolder) -> bool {
    folder.lock_files().iter().any(|path| SessionLock::is_held_elsewhere(path).unwrap_or(false))
}
