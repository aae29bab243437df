//! The program's state, which all tabs share.

use crate::api::State;
use crate::jobs::{Jobs, Revision};
use crate::library::Thumbnails;
use crate::library::uploads::Uploads;
use crate::looks::{AssetCache, Assets};
use crate::map::TileCache;
use crate::view::clips::SettleCache;
use crate::world::{OpenWorld, ServedWorld};
use crate::{Options, Result};
use chunkwright_builder::{CommandError, ErrorKind};
use chunkwright_mesh::Look;
use chunkwright_terrain::NewWorld;
use chunkwright_world::Progress;
use parking_lot::Mutex;
use std::path::Path;
use std::sync::{Arc, Weak};
use std::thread;
use std::time::{Duration, Instant};

/// The least time between two looks at the world's files.
const WATCH_PAUSE: Duration = Duration::from_millis(700);

/// Watching a world of very many files takes at most one part in this many of a core.
const WATCH_SHARE: u32 = 20;

/// Any thread may call any method. All but [`state`](Self::state) and [`world`](Self::world) block.
#[derive(Debug)]
pub(crate) struct App {
    pub options: Options,
    pub revision: Revision,
    pub jobs: Jobs,
    pub tiles: TileCache,
    pub thumbnails: Thumbnails,
    pub uploads: Uploads,
    pub settling: SettleCache,
    assets: AssetCache,
    world: Mutex<Option<Arc<OpenWorld>>>,
}

impl App {
    pub(crate) fn new(options: Options) -> Self {
        let revision = Revision::default();
        let (jobs, tiles) = (Jobs::new(revision.clone()), TileCache::of_user());
        let (thumbnails, uploads, settling, assets, world) = Default::default();
        Self { options, revision, jobs, tiles, thumbnails, uploads, settling, assets, world }
    }

    pub(crate) fn state(&self) -> State {
        // The revision is read first, so a change during this call wakes the page again.
        State {
            revision: self.revision.get(),
            is_read_only: self.options.is_read_only,
            is_server: self.is_server(),
            job: self.jobs.state(),
            world: self.world().ok().map(|world| world.state()),
        }
    }

    pub(crate) fn world(&self) -> Result<Arc<OpenWorld>> {
        let error = || CommandError::new("no world is open").help("choose one in the page");
        self.world.lock().clone().ok_or_else(error)
    }

    /// The packs for the open world.
    pub(crate) fn assets(&self) -> Result<Assets> {
        let snapshot = self.world().ok().map(|world| world.snapshot());
        self.assets.get(&self.options.assets, snapshot.as_ref().map(|it| it.world()))
    }

    /// The look of the user's game, or the built-in one if there is none or `is_plain` is set.
    pub(crate) fn look(&self, is_plain: bool) -> Result<Arc<Look>> {
        let of_game = if is_plain { None } else { self.assets()?.look };
        Ok(of_game.unwrap_or_else(Look::built_in))
    }

    /// Shows the world of a build server, from now on.
    pub(crate) fn share(&self, served: ServedWorld) -> Result<()> {
        let world = OpenWorld::on_server(served, self.options.clone(), self.revision.clone())?;
        *self.world.lock() = Some(Arc::new(world));
        Ok(())
    }

    fn is_server(&self) -> bool {
        self.world().is_ok_and(|world| world.is_served())
    }

    fn check_may_change_world(&self) -> Result<()> {
        if !self.is_server() {
            return Ok(());
        }
        let error = CommandError::new("this editor shows only the world of its build server");
        Err(error.of_kind(ErrorKind::Permission).help("use `chunkwright open` for another"))
    }

    /// Opens a world in place of the present one, which stays if that fails.
    pub(crate) fn open(&self, path: &Path) -> Result<()> {
        self.check_may_change_world()?;
        let _job = self.jobs.start("Opening the world");
        let world = OpenWorld::open(path, self.options.clone(), self.revision.clone())?;
        let root = |world: &OpenWorld| world.snapshot().world().folder().root().to_owned();
        // Choosing the open world again keeps its session.
        if self.world().is_ok_and(|open| root(&open) == root(&world)) {
            return Ok(());
        }
        *self.world.lock() = Some(Arc::new(world));
        Ok(())
    }

    /// Makes a world, and opens it.
    pub(crate) fn create(&self, path: &Path, plan: NewWorld) -> Result<()> {
        self.check_may_change_world()?;
        if self.options.is_read_only {
            let message = "no world can be made, because the editor was started with --read-only";
            return Err(CommandError::new(message).of_kind(ErrorKind::Permission));
        }
        let job = self.jobs.start("Making the world");
        drop(plan.create(path, &job.report(Progress::default()))?);
        drop(job);
        self.open(path)
    }

    /// Notices what other programs do to the open world, for as long as the app exists.
    pub(crate) fn watch(app: &Weak<Self>) {
        app.upgrade().inspect(|app| app.tiles.trim());
        while let Some(app) = app.upgrade() {
            let start = Instant::now();
            app.jobs.if_idle(|| app.world().iter().for_each(|world| world.refresh()));
            drop(app);
            thread::sleep(WATCH_PAUSE.max(start.elapsed() * WATCH_SHARE));
        }
    }
}
