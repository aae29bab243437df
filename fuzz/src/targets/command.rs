//! Any text, as a command to parse and to complete. Masks, patterns and formulas are run too.

use anyhow::{Error, Result};
use chunkwright::__program::commands::registry;
use chunkwright_builder::{CommandError, Mode, Privileges};
use chunkwright_terrain::NewWorld;
use chunkwright_world::Progress;

use super::{dry_run, flat_world, selecting};
use crate::{Target, seeds};

pub(super) const TARGET: Target = Target::new("command", run, || {
    let examples = registry().commands().flat_map(|command| command.example()).copied();
    let more = seeds::paragraphs(include_str!("../../seeds/commands.txt"));
    examples.chain(more).map(Vec::from).collect()
});

/// These keep to the selection, so no argument makes much work of them.
const CONFINED: [&str; 5] = ["//set", "//replace", "//count", "//generate", "//deform"];

fn run(input: &[u8]) -> Result<()> {
    let (line, version) = (&*String::from_utf8_lossy(input), NewWorld::DEFAULT.version);
    let completions = registry().complete(
        &Privileges::unlimited(Mode::Shell),
        line,
        version,
        &Default::default(),
    );
    assert!(line.is_char_boundary(completions.start));
    let points_at_words = |error: &CommandError| {
        assert!(error.span.clone().is_none_or(|span| line.get(span).is_some()));
    };
    let command =
        registry().parse(line, version).inspect_err(points_at_words).map_err(Error::msg)?;
    if CONFINED.contains(&&*command.command().name()) && !line.contains("--") {
        let editor = &dry_run(&flat_world("command"))?;
        let reply = selecting("console", editor)?.run(command, editor, &Progress::default());
        let _ = reply.inspect_err(points_at_words);
    }
    Ok(())
}
