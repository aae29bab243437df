//! `chunkwright open`.

use chunkwright::__program::commands::{names, registry};
use chunkwright_builder::Name;
use chunkwright_web::{Options, WebEditor};

use crate::cli::OpenOptions;
use crate::output::{Failure, Output};

/// The settings of a browser editor that runs as the console, and may write.
pub(crate) fn default_settings() -> Options {
    Options {
        registry: registry(),
        names,
        open_editor: chunkwright::__program::config::open,
        session: Name::console(),
        is_read_only: false,
        assets: Vec::new(),
    }
}

pub(crate) fn open(options: &OpenOptions, output: &mut Output) -> Result<(), Failure> {
    chunkwright_fs::allow_many_files();
    let (session, is_read_only) = (options.session.clone(), options.read_only);
    let settings =
        Options { session, is_read_only, assets: options.assets.clone(), ..default_settings() };
    let editor = WebEditor::bind(options.world.as_deref(), options.port.unwrap_or(0), settings)?;
    output.warn(editor.load_assets()?);
    output.line(&format!("Open {}", editor.url()));
    output.note("Each edit is saved as it is applied. Ctrl-C stops the editor.");
    // Other users can read a process's arguments, so the browser gets a code and not the token.
    if !options.no_browser
        && let Err(cause) = open::that_detached(editor.single_use_url())
    {
        output.warn([format!("cannot start a browser ({cause}); open the address in one")]);
    }
    Ok(editor.run()?)
}
