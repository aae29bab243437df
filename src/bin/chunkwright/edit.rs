//! `chunkwright edit`.

use std::io::{self, ErrorKind, IsTerminal};

use chunkwright_builder::{CommandError, Session};
use chunkwright_geom::Seed;
use chunkwright_world::Access;

use crate::cli::EditOptions;
use crate::output::{Failure, Line, Output};
use crate::prompt;
use crate::runner::{Runner, lines_of};

const SAVE_AS_UTF8: &str = "save it as UTF-8: in Notepad choose that encoding under Save As, and in \
    PowerShell write it with `Set-Content -Encoding utf8`, not with `>`";

pub(crate) fn edit(options: &EditOptions, output: &mut Output) -> Result<(), Failure> {
    let lines = lines(options)?;
    if lines.as_ref().is_some_and(Vec::is_empty) {
        output.warn(["the script holds no commands".into()]);
    }
    if let Some(threads) = options.threads {
        rayon::ThreadPoolBuilder::new().num_threads(threads.into()).build_global()?;
    }
    let access = if options.dry_run { Access::Read } else { Access::Write };
    let editor = chunkwright::config::open(&options.world, access)?;
    output.warn(editor.take_notices());
    let EditOptions { session, dimension, seed, .. } = options;
    let session = Session::new(
        session.clone(),
        editor.world(),
        dimension.clone(),
        seed.unwrap_or_else(Seed::random),
    )?
    .reaching_any_path();
    let mut runner = Runner { editor, session };
    match lines {
        Some(lines) => drop(runner.run(&lines, output)?),
        None => prompt::run(&mut runner, options.dry_run, output)?,
    }
    if options.dry_run && !options.json {
        output.line("This was a dry run: the world is as it was.");
    }
    Ok(())
}

/// The commands to run, or `None` if they are to be typed at a prompt.
fn lines(options: &EditOptions) -> Result<Option<Vec<Line>>, Failure> {
    if !options.commands.is_empty() {
        let line = |text: &String| Line { text: text.clone(), origin: None };
        return Ok(Some(options.commands.iter().map(line).collect()));
    }
    let (name, script) = match &options.file {
        Some(path) if path.as_os_str() != "-" => {
            (path.display().to_string(), std::fs::read_to_string(path))
        }
        None if io::stdin().is_terminal() => return Ok(None),
        _ => ("<stdin>".into(), io::read_to_string(io::stdin())),
    };
    let script = script.map_err(|error| {
        let mut failure = CommandError::new(format!("cannot read the script {name}: {error}"));
        failure.help = (error.kind() == ErrorKind::InvalidData).then(|| SAVE_AS_UTF8.into());
        failure
    })?;
    Ok(Some(lines_of(&name, &script)))
}
