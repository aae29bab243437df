//! The open world: its session, its preview, and the latest look at its files.
//!
//! The game and the shell may use the world at any time. So it is read without a lock, and
//! [`commands`] takes the lock only for the length of a command that writes. The exception is a
//! [`ServedWorld`], where the page uses the editor of a build server, which holds the lock.

mod changes;
pub(crate) mod commands;
mod log;
mod preview;
mod served;
mod snapshot;
mod stamps;

pub use changes::ChangeFeed;
pub(crate) use preview::Preview;
pub use served::ServedWorld;
pub(crate) use snapshot::WorldSnapshot;
pub(crate) use stamps::Stamp;

use crate::api::{LogEntry, OnlinePlayer, WorldState};
use crate::jobs::Revision;
use crate::{Options, Result};
use changes::ChangedChunks;
use chunkwright_blocks::DataVersion;
use chunkwright_builder::{CommandError, PlayerLocation, Session, SessionQueue};
use chunkwright_fs::SessionLock;
use chunkwright_geom::{Height, Seed};
use chunkwright_world::{Access, DimensionId, WorldFolder};
use log::CommandLog;
use parking_lot::Mutex;
use stamps::Stamps;
use std::path::{self, Path};
use std::sync::Arc;

/// 1.16, the first game that locks `session.lock`.
const FIRST_LOCKING_GAME: DataVersion = DataVersion(2566);

/// Any thread may call any method, but [`refresh`](Self::refresh) only within a job's turn.
#[derive(Debug)]
pub(crate) struct OpenWorld {
    options: Options,
    revision: Revision,
    served: Option<ServedWorld>,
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
        let stamps = Stamps::read(&folder);
        let editor = (options.open_editor)(folder.root(), Access::Read)?;
        let snapshot = WorldSnapshot::new(editor.into(), stamps, revision.advance());
        Self::new(snapshot, None, options, revision)
    }

    pub(crate) fn on_server(
        served: ServedWorld,
        options: Options,
        revision: Revision,
    ) -> Result<Self> {
        let stamps = Stamps::read(served.editor.world().folder());
        let snapshot = WorldSnapshot::new(served.editor.clone(), stamps, revision.advance());
        Self::new(snapshot, Some(served), options, revision)
    }

    fn new(
        snapshot: WorldSnapshot,
        served: Option<ServedWorld>,
        options: Options,
        revision: Revision,
    ) -> Result<Self> {
        let (name, dimension) = (options.session.clone(), DimensionId::overworld());
        let height = snapshot.world().height(&dimension)?;
        let session = Session::new(name, snapshot.world(), dimension, Seed::random())?;
        let current = Current {
            session: session.reaching_any_path(),
            session_revision: snapshot.revision,
            height,
            is_locked: served.is_none() && is_locked(snapshot.world().folder()),
            snapshot: Arc::new(snapshot),
            problem: None,
            preview: None,
            log: CommandLog::default(),
        };
        Ok(Self { options, revision, served, queue: Mutex::default(), current: current.into() })
    }

    /// Takes a new snapshot if the world has changed, and looks at its lock.
    pub(crate) fn refresh(&self) {
        self.refresh_with(|old| Stamps::read(old.world().folder()));
    }

    /// As [`refresh`](Self::refresh), just after a command of ours has changed these chunks.
    fn refresh_after_edit(&self, changed: &ChangedChunks) {
        self.refresh_with(|old| old.stamps.after_edit(old.world(), changed));
    }

    fn refresh_with(&self, read_stamps: impl FnOnce(&WorldSnapshot) -> Stamps) {
        let (old, number) = (self.snapshot(), self.revision.get() + 1);
        let (is_locked, new) = match &self.served {
            Some(served) => (false, Ok(served.next_snapshot(&old, number))),
            None => {
                let folder = old.world().folder();
                let (is_locked, stamps) = (is_locked(folder), read_stamps(&old));
                let open = || (self.options.open_editor)(folder.root(), Access::Read);
                let editor = (stamps != *old.stamps).then(open).transpose();
                (is_locked, editor.map(|it| Some(WorldSnapshot::new(it?.into(), stamps, number))))
            }
        };
        let (new, problem) = match new {
            Ok(new) => (new, None),
            Err(error) => (None, Some(error.to_string())),
        };
        let mut current = self.current.lock();
        if new.is_some() || is_locked != current.is_locked || problem != current.problem {
            current.snapshot = new.map_or(old, Arc::new);
            (current.is_locked, current.problem) = (is_locked, problem);
            self.revision.advance();
        }
    }

    /// Whether this is the world of a running build server.
    pub(crate) fn is_served(&self) -> bool {
        self.served.is_some()
    }

    /// The players of the build server, if there is one. This waits for its game thread.
    pub(crate) fn players(&self) -> Vec<OnlinePlayer> {
        let players = self.served.iter().flat_map(|served| served.server.players());
        let entry = |PlayerLocation { name, dimension, position, yaw }| OnlinePlayer {
            name,
            dimension: dimension.as_str().into(),
            position,
            yaw,
        };
        players.map(entry).collect()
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
            is_lock_unused: !self.is_served() && world.version() < FIRST_LOCKING_GAME,
            problem: current.problem.clone(),
            files_revision: current.snapshot.revision,
            session_revision: current.session_revision,
            log_revision: current.log.last_id(),
            preview: current.preview.as_ref().map(|preview| preview.state.clone()),
        }
    }
}

/// A lock that cannot be examined counts as free. An edit then fails to take it, and says why.
/// This process must not hold the lock, since closing the file could release it.
fn is_locked(folder: &WorldFolder) -> bool {
    folder.lock_files().iter().any(|path| SessionLock::is_held_elsewhere(path).unwrap_or(false))
}
