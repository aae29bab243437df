//! `chunkwright export`.

use std::path::PathBuf;

use chunkwright_builder::commands::export_world;
use chunkwright_nbt::Text;
use chunkwright_upkeep::backup;
use chunkwright_world::Access;
use clap::{Args, ValueHint};

use crate::cli::path;
use crate::monitor;
use crate::output::{Failure, Output};

#[derive(Debug, Args)]
pub(crate) struct ExportOptions {
    /// A world's folder, or a server's folder that holds one
    #[arg(value_parser = path(), value_hint = ValueHint::DirPath)]
    world: PathBuf,
    /// The folder or zip to write. It must be new, and outside the world
    #[arg(short, long, value_name = "DIR|FILE.zip", value_parser = path(), value_hint = ValueHint::AnyPath)]
    output: PathBuf,
    /// Drop the chunks that a void or flat generator would make again
    #[arg(long)]
    prune: bool,
    /// Keep the players' data, statistics and advancements
    #[arg(long)]
    keep_players: bool,
    /// The copy's name in the game's list of worlds
    #[arg(long, value_name = "N", value_parser = Text::try_new)]
    name: Option<Text>,
    /// Count what would be written, but write nothing
    #[arg(long)]
    dry_run: bool,
    /// Print one JSON object
    #[arg(long)]
    pub json: bool,
}

pub(crate) fn export(options: ExportOptions, output: &mut Output) -> Result<(), Failure> {
    let ExportOptions { world, output: path, prune, keep_players, name, dry_run, .. } = options;
    // The lock keeps a game from changing the files while they are copied.
    let editor = chunkwright::__program::config::open(
        &world,
        if dry_run { Access::Read } else { Access::Write },
    )?;
    output.warn(editor.take_notices());
    let options = backup::ExportOptions { only: None, prune, keep_players, name };
    output.reply(monitor::watch(|progress| export_world(&editor, &path, &options, progress))?);
    Ok(())
}
