//! `chunkwright serve --web`.

use std::sync::Arc;

use chunkwright_server::Server;
use chunkwright_web::{ChangeFeed, Options, ServedWorld, WebEditor};
use tracing::{info, warn};

use crate::cli::ServeOptions;
use crate::open::default_settings;
use crate::output::Failure;

/// The console line that prints another address.
const NEW_CODE: &str = "web";

/// Runs the browser editor beside the server. `feed` listens to the server's editor.
pub(super) fn run_beside(
    server: Server,
    feed: ChangeFeed,
    options: &ServeOptions,
) -> Result<(), Failure> {
    let world = ServedWorld::new(server.editor(), feed, server.remote());
    let port = options.web_port.unwrap_or(0);
    let settings = Options { assets: options.assets.clone(), ..default_settings() };
    let editor = Arc::new(WebEditor::bind_to_server(world, port, settings)?);
    editor.load_assets()?.iter().for_each(|warning| warn!("{warning}"));
    log_address(&editor);
    let weak = Arc::downgrade(&editor);
    let answer_line = move |line: &str| {
        let is_ours = line.trim().trim_start_matches('/').eq_ignore_ascii_case(NEW_CODE);
        weak.upgrade().filter(|_| is_ours).map(|editor| log_address(&editor)).is_some()
    };
    editor.run_during(|| super::run(server, answer_line))?
}

/// A log is kept and passed around, so it gets a code and never the token.
fn log_address(editor: &WebEditor) {
    info!("The browser editor's address works once. Type `{NEW_CODE}` for another.");
    info!("Open {}", editor.single_use_url());
}
