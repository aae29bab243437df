//! The browser editor: an HTTP server on loopback, and the page that it serves.
//!
//! The page holds no editing logic. It sends commands, follows the program's [state](api::State)
//! by long polling, and draws the tiles and outlines that it asks for.
//!
//! | Module | Job |
//! |---|---|
//! | `access` | Decides who gets in |
//! | `api` | The JSON that the page sends and gets, from which its TypeScript types are generated |
//! | `routes` | Turns requests into calls of the modules below |
//! | `app` | Holds the open world, and tells the page when anything has changed |
//! | `world` | Runs and previews commands, and shares the world with other programs |
//! | `map` | Makes tiles, overlays and footprints |
//! | `looks` | Chooses the jar and packs that blocks are drawn from |
//! | `view` | Makes the meshes of the 3D view |
//! | `library` | Lists clips and schematics, draws their thumbnails, and keeps uploads |
//! | `folders`, `language` | List worlds and folders, commands and blocks |

mod access;
mod api;
mod app;
mod assets;
mod folders;
mod jobs;
mod language;
mod library;
mod looks;
mod map;
mod options;
mod routes;
mod view;
mod world;

pub use options::{OpenEditor, Options};
pub use world::{ChangeFeed, ServedWorld};

use access::Secrets;
use app::App;
use chunkwright_builder::CommandError;
use std::net::{Ipv4Addr, TcpListener};
use std::path::Path;
use std::sync::Arc;
use std::{io, thread};
use tokio::sync::oneshot;

type Result<T, E = CommandError> = std::result::Result<T, E>;

/// A browser editor that listens on loopback, and answers once it [runs](Self::run).
#[derive(Debug)]
pub struct WebEditor {
    listener: TcpListener,
    port: u16,
    secrets: Arc<Secrets>,
    app: Arc<App>,
}

impl WebEditor {
    /// Opens `world` if there is one, and takes the port. Port 0 picks a free one.
    pub fn bind(world: Option<&Path>, port: u16, options: Options) -> Result<Self> {
        Self::listen(port, "--port", options, |app| world.map_or(Ok(()), |path| app.open(path)))
    }

    /// As [`bind`](Self::bind), for the world of a build server in this process.
    pub fn bind_to_server(world: ServedWorld, port: u16, options: Options) -> Result<Self> {
        Self::listen(port, "--web-port", options, |app| app.share(world))
    }

    /// `flag` is the option that sets the port.
    fn listen(
        port: u16,
        flag: &str,
        options: Options,
        open_world: impl FnOnce(&App) -> Result<()>,
    ) -> Result<Self> {
        assets::check_built()?;
        let app = Arc::new(App::new(options));
        open_world(&app)?;
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).map_err(|cause| {
            CommandError::new(format!("cannot listen on port {port}: {cause}"))
                .help(format!("choose another with `{flag}`, or leave that out to get a free one"))
        })?;
        let port = listener.local_addr()?.port();
        Ok(Self { listener, port, secrets: Arc::new(Secrets::new()), app })
    }

    /// Reads the packs that the options name, so that one that cannot be used is refused at the
    /// start. It returns warnings. Without any, the user's jar is read when it is first needed.
    pub fn load_assets(&self) -> Result<Vec<String>> {
        match self.app.options.assets.is_empty() {
            true => Ok(Vec::new()),
            false => Ok(self.app.assets()?.warnings()),
        }
    }

    /// The page's address, with the token. Keep it out of logs and the arguments of processes.
    pub fn url(&self) -> String {
        format!("http://127.0.0.1:{}/#{}", self.port, self.secrets.token())
    }

    /// The page's address, with a code that lets one browser in, once.
    pub fn single_use_url(&self) -> String {
        format!("http://127.0.0.1:{}/#code={}", self.port, self.secrets.new_code())
    }

    /// Serves until Ctrl-C. That cancels any command, and waits for it to leave the world whole.
    pub fn run(&self) -> Result<()> {
        self.serve_until(tokio::signal::ctrl_c())
    }

    /// Serves on another thread for as long as `work` runs. Then it cancels any command, and waits
    /// for it to leave the world whole.
    pub fn run_during<T>(&self, work: impl FnOnce() -> T) -> Result<T> {
        let (is_running, has_ended) = oneshot::channel::<()>();
        thread::scope(|scope| {
            let serve = || self.serve_until(async { has_ended.await.or(Ok(())) });
            let server = thread::Builder::new().name("web".into()).spawn_scoped(scope, serve)?;
            let value = work();
            drop(is_running);
            server.join().map_err(|_| CommandError::new("the browser editor has crashed"))??;
            Ok(value)
        })
    }

    fn serve_until(&self, stop: impl Future<Output = io::Result<()>>) -> Result<()> {
        let Self { listener, secrets, app, .. } = self;
        let watched = Arc::downgrade(app);
        thread::Builder::new().name("watcher".into()).spawn(move || App::watch(&watched))?;
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let served = runtime.block_on(async {
            listener.set_nonblocking(true)?;
            let listener = tokio::net::TcpListener::from_std(listener.try_clone()?)?;
            tokio::select! {
                result = axum::serve(listener, routes::router(app.clone(), secrets.clone())) => result,
                result = stop => result,
            }
        });
        app.jobs.stop();
        runtime.shutdown_background();
        app.uploads.clear();
        Ok(served?)
    }
}
