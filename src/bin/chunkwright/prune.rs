//! `chunkwright prune`.

use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::time::Duration;

use chunkwright::__program::commands::registry;
use chunkwright_builder::{CommandError, Name, Reply, Session};
use chunkwright_edit::Editor;
use chunkwright_geom::Seed;
use chunkwright_upkeep::prune;
use chunkwright_upkeep::query::parse_duration;
use chunkwright_world::{Access, DimensionId};
use clap::{Args, ValueHint, value_parser};

use crate::cli::path;
use crate::monitor;
use crate::output::{Failure, Output};

#[derive(Debug, Args)]
pub(crate) struct PruneOptions {
    /// A world's folder, or a server's folder that holds one
    #[arg(value_parser = path(), value_hint = ValueHint::DirPath)]
    world: PathBuf,
    /// Keep the chunks where players have spent longer than this [default: 30s]
    #[arg(long, value_name = "TIME", value_parser = parse_duration)]
    inhabited: Option<Duration>,
    /// Keep this many chunks around what is kept
    #[arg(long, value_name = "CHUNKS", default_value_t = prune::PruneOptions::MARGIN, value_parser = value_parser!(u32).range(..=1024))]
    margin: u32,
    /// Keep the chunks that this CSV file of MCA Selector's lists
    #[arg(long, value_name = "FILE.csv", value_parser = path(), value_hint = ValueHint::FilePath)]
    keep: Option<PathBuf>,
    /// overworld, nether, end, or a namespaced id [default: all]
    #[arg(long, value_name = "D")]
    dimension: Option<DimensionId>,
    /// Store no undo, which frees the disk at once. Asks first
    #[arg(long)]
    forget: bool,
    /// Do not ask before --forget
    #[arg(long)]
    yes: bool,
    /// Count what would be deleted, but change nothing
    #[arg(long)]
    dry_run: bool,
    /// Print one JSON object
    #[arg(long)]
    pub json: bool,
}

pub(crate) fn prune(options: &PruneOptions, output: &mut Output) -> Result<(), Failure> {
    let must_ask = options.forget && !options.yes && !options.dry_run;
    if must_ask && !io::stdin().is_terminal() {
        let error =
            CommandError::new("`--forget` deletes chunks for good, and nobody is there to ask");
        return Err(error
            .help("see what would go with `--dry-run`, and confirm with `--yes`")
            .into());
    }
    let access = if options.dry_run { Access::Read } else { Access::Write };
    let editor = chunkwright::__program::config::open(&options.world, access)?;
    output.warn(editor.take_notices());
    if must_ask {
        let preview = run(&editor, options, " --select")?;
        if preview.chunks != Some(0) && !confirm(&preview, output)? {
            return Err(Failure::new("nothing was deleted"));
        }
    }
    let reply = run(&editor, options, if options.forget { " --forget --yes" } else { "" })?;
    editor.save()?;
    output.warn(editor.take_notices());
    output.reply(reply);
    if options.dry_run && !options.json {
        output.line("This was a dry run: the world is as it was.");
    }
    Ok(())
}

/// Runs `//chunks prune` as the console, with these options and the flags in `mode`.
fn run(editor: &Editor, options: &PruneOptions, mode: &str) -> Result<Reply, CommandError> {
    let mut line = format!("//chunks prune --margin {}{mode}", options.margin);
    if let Some(time) = options.inhabited {
        line += &format!(" --inhabited {}s", time.as_secs_f64());
    }
    if let Some(file) = options.keep.as_ref().map(|path| path.to_string_lossy()) {
        let quote = if file.contains('"') { '\'' } else { '"' };
        line += &format!(" --keep {quote}{file}{quote}");
    }
    if options.dimension.is_none() {
        line += " --everywhere";
    }
    let dimension = options.dimension.clone().unwrap_or_else(DimensionId::overworld);
    let session = Session::new(Name::console(), editor.world(), dimension, Seed::random())?;
    let command = registry().parse(&line, editor.world().version())?;
    monitor::watch(|progress| session.reaching_any_path().run(command, editor, progress))
}

fn confirm(preview: &Reply, output: &Output) -> io::Result<bool> {
    output.note(&preview.message);
    preview.warnings.iter().for_each(|warning| output.note(&format!("warning: {warning}")));
    output.note("This cannot be undone. Type `yes` to delete these chunks.");
    let mut answer = String::new();
    io::stdin().read_line(&mut answer)?;
    Ok(!monitor::is_interrupted() && matches!(&*answer.trim().to_lowercase(), "y" | "yes"))
}
