//! The `chunkwright` program.

mod cli;
mod create;
mod demo;
mod edit;
mod export;
mod inspect;
mod monitor;
#[cfg(feature = "web")]
mod open;
mod output;
mod prompt;
mod prune;
mod render;
mod repair;
mod runner;
mod script;
#[cfg(feature = "server")]
mod serve;
mod stream;

use std::process::ExitCode;

use clap::{CommandFactory, Parser};

use crate::cli::{Action, Cli, OpenOptions};
use crate::output::{Failure, Output};

/// An edit makes and drops small NBT values on all threads, which the system's allocator is slow at.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Exits with 0 when done, 1 when something failed, and 2, by way of clap, for wrong usage.
fn main() -> ExitCode {
    let action = Cli::parse_from(render::join_corners(std::env::args_os().collect())).action;
    let mut output = Output::new(action.wants_json());
    let result = run(action, &mut output);
    output.finish(result)
}

fn run(action: Action, output: &mut Output) -> Result<(), Failure> {
    match action {
        Action::Demo { dir, open: false } => demo::demo(&dir, output),
        Action::Demo { dir, open: true } => {
            demo::demo(&dir, output)?;
            output.line("");
            run(Action::Open(OpenOptions::of_world(dir)), output)
        }
        Action::New(options) => create::new(&options, output),
        Action::Info(options) => inspect::info(&options.world, output),
        Action::Check(options) => inspect::check(&options.world, output),
        Action::Repair(options) => repair::repair(&options, output),
        Action::Edit(options) => edit::edit(&options, output),
        Action::Prune(options) => prune::prune(&options, output),
        Action::Export(options) => export::export(options, output),
        #[cfg(feature = "web")]
        Action::Open(options) => open::open(&options, output),
        #[cfg(not(feature = "web"))]
        Action::Open(_) => {
            Err(chunkwright_builder::language::missing_feature("chunkwright open", "web").into())
        }
        Action::Render(options) => render::render(&options, output),
        #[cfg(feature = "server")]
        Action::Serve(options) => serve::serve(&options),
        #[cfg(not(feature = "server"))]
        Action::Serve(_) => {
            Err(chunkwright_builder::language::missing_feature("chunkwright serve", "server")
                .into())
        }
        Action::Completions { shell } => {
            // Into memory first, because the generator panics on a closed pipe.
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "chunkwright", &mut script);
            output.line(String::from_utf8_lossy(&script).trim_end());
            Ok(())
        }
    }
}
