//! `chunkwright edit`.

use std::io::{self, IsTerminal};

use chunkwright_builder::{CommandError, Session};
use chunkwright_geom::Seed;
use chunkwright_world::Access;

use crate::cli::EditOptions;
use crate::output::{Failure, Line, Output, Verbosity};
use crate::runner::Runner;
use crate::script::Script;
use crate::{prompt, stream};

/// Where the commands come from.
enum Input {
    /// They are all known before the first one runs.
    Lines(Vec<Line>),
    Stream(Script),
    Prompt,
}

pub(crate) fn edit(options: &EditOptions, output: &mut Output) -> Result<(), Failure> {
    let input = input(options)?;
    if matches!(&input, Input::Lines(lines) if lines.is_empty()) {
        output.warn(["the script holds no commands".into()]);
    }
    if options.quiet {
        output.verbosity = Verbosity::Changes;
    }
    if let Some(threads) = options.threads {
        rayon::ThreadPoolBuilder::new().num_threads(threads.into()).build_global()?;
    }
    let access = if options.dry_run { Access::Read } else { Access::Write };
    let editor = chunkwright::__program::config::open(&options.world, access)?;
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
    match input {
        Input::Lines(lines) if options.atomic => runner.run_atomically(&lines, output)?,
        Input::Lines(lines) => drop(runner.run(&lines, output)?),
        Input::Stream(script) => stream::run(script, &mut runner, output)?,
        Input::Prompt => prompt::run(&mut runner, options.dry_run, output)?,
    }
    if options.dry_run && !options.json {
        output.line("This was a dry run: the world is as it was.");
    }
    Ok(())
}

fn input(options: &EditOptions) -> Result<Input, CommandError> {
    if !options.commands.is_empty() {
        let line =
            |(number, text): (usize, &String)| Line { text: text.clone(), number, script: None };
        return Ok(Input::Lines((1..).zip(&options.commands).map(line).collect()));
    }
    let script = Script::open(options.file.as_deref())?;
    if options.stream {
        Ok(Input::Stream(script))
    } else if options.file.is_some() || !io::stdin().is_terminal() {
        script.lines().map(Input::Lines)
    } else if options.atomic {
        Err(CommandError::new("`--atomic` does not work at the prompt")
            .help("give the commands as arguments, with `-f FILE`, or through a pipe"))
    } else {
        Ok(Input::Prompt)
    }
}
