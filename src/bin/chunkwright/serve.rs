//! `chunkwright serve`.

#[cfg(feature = "web")]
mod web;

use std::fmt;
use std::io::{self, BufRead};

use chunkwright::__program::commands::registry;
use chunkwright::__program::config::Config;
use chunkwright_builder::language::missing_feature;
use chunkwright_builder::script_lines;
use chunkwright_server::{Remote, Server};
use chunkwright_world::{Access, World};
use tracing::{field::Field, info};
use tracing_subscriber::fmt::format::{Writer, debug_fn};

use crate::cli::ServeOptions;
use crate::output::Failure;

pub(crate) fn serve(options: &ServeOptions) -> Result<(), Failure> {
    if options.web && !cfg!(feature = "web") {
        return Err(missing_feature("chunkwright serve --web", "web").into());
    }
    // The log has its own thread, so that a terminal that is slow or paused holds up no tick.
    let (log, _flushes_when_dropped) = tracing_appender::non_blocking(io::stdout());
    let format = tracing_subscriber::fmt().with_target(false).fmt_fields(debug_fn(as_text));
    format.with_writer(log).init();

    chunkwright_fs::allow_many_files();
    let world = World::open(&options.world, Access::Write)?;
    let mut config = Config::of(&world)?;
    let editor = config.editor(world)?;
    #[cfg(feature = "web")]
    let (feed, editor) = {
        let mut editor = editor;
        (options.web.then(|| chunkwright_web::ChangeFeed::of(&mut editor)), editor)
    };
    config.server.bind = options.bind.clone().unwrap_or(config.server.bind);
    config.server.offline |= options.offline;
    let mut server =
        Server::bind(editor, registry(), config.server, config.edit, &config.database)?;
    options.operators.iter().for_each(|name| server.add_operator(name));
    server.permit(config.sessions, |editor| {
        let config = Config::of(editor.world())?;
        editor.zones().configure(config.zones);
        Ok(config.sessions)
    });
    server.stop_on_signals()?;
    #[cfg(feature = "web")]
    match feed {
        Some(feed) => web::run_beside(server, feed, options)?,
        None => run(server, |_| false)?,
    }
    #[cfg(not(feature = "web"))]
    run(server, |_| false)?;
    info!("The world is saved, and the server has stopped.");
    Ok(())
}

/// Serves until the server is stopped. `answer_line` sees each line of the console first, and says
/// whether it has dealt with it.
fn run(server: Server, answer_line: impl Fn(&str) -> bool + Send + 'static) -> Result<(), Failure> {
    server.rcon_address().inspect(|address| info!("RCON is at {address}"));
    info!("Listening on {}", server.address());
    let remote = server.remote();
    std::thread::spawn(move || read_console(&remote, answer_line));
    Ok(server.run()?)
}

fn read_console(remote: &Remote, answer_line: impl Fn(&str) -> bool) {
    for typed in io::stdin().lock().split(b'\n').map_while(Result::ok) {
        let typed = String::from_utf8_lossy(&typed);
        let commands = script_lines(&typed).filter(|(_, line)| !answer_line(line));
        commands.for_each(|(_, line)| remote.command(line.to_owned()));
    }
}

/// Escapes control characters, so that no user's text can start a line or control a terminal.
fn as_text(log: &mut Writer<'_>, _: &Field, message: &dyn fmt::Debug) -> fmt::Result {
    format!("{message:?}").chars().try_for_each(|letter| match letter.is_control() {
        true => write!(log, "{}", letter.escape_default()),
        false => log.write_char(letter),
    })
}
