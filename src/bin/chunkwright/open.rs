//! `chunkwright open`.

use chunkwright::commands::registry;
use chunkwright_web::{Options, WebEditor};

use crate::cli::OpenOptions;
use crate::output::{Failure, Output};

pub(crate) fn open(options: &OpenOptions, output: &mut Output) -> Result<(), Failure> {
    chunkwright_fs::allow_many_files();
    let settings = Options {
        registry: registry(),
        open_editor: chunkwright::config::open,
        session: options.session.clone(),
        is_read_only: options.read_only,
    };
    let editor = WebEditor::bind(options.world.as_deref(), options.port.unwrap_or(0), settings)?;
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
