//! Any text, as a command to parse and to complete. Masks, patterns and formulas are run too.

use anyhow::Result;
use chunkwright_builder::{CommandError, Name, Session, commands, complete, parse};
use chunkwright_geom::Seed;
use chunkwright_terrain::NewWorld;
use chunkwright_world::{DimensionId, Progress};

use super::{dry_run, flat_world};
use crate::{Target, seeds};

pub(super) const TARGET: Target = Target::new("command", run, || {
    let examples = commands().flat_map(|command| command.example()).copied();
    let more = seeds::paragraphs(include_str!("../../seeds/commands.txt"));
    examples.chain(more).map(Vec::from).collect()
});

/// These keep to the selection, so no argument makes much work of them.
const CONFINED: [&str; 5] = ["//set", "//replace", "//count", "//generate", "//deform"];

fn run(input: &[u8]) -> Result<()> {
    let (line, version) = (&*String::from_utf8_lossy(input), NewWorld::DEFAULT.version);
    assert!(line.is_char_boundary(complete(line, version, &[]).start));
    let points_at_words = |error: &CommandError| {
        assert!(error.span.clone().is_none_or(|span| line.get(span).is_some()));
    };
    let command = parse(line, version).inspect_err(points_at_words)?;
    if CONFINED.contains(&&*command.command().name()) && !line.contains("--") {
        let (editor, progress) = (&dry_run(&flat_world("command"))?, &Progress::default());
        let (name, dimension) = (Name::console(), DimensionId::overworld());
        let mut session = Session::new(name, editor.world(), dimension, Seed::new(1))?;
        for corner in ["//pos1 1,-62,1", "//pos2 2,-60,3"] {
            session.run(parse(corner, version)?, editor, progress)?;
        }
        let _ = session.run(command, editor, progress).inspect_err(points_at_words);
    }
    Ok(())
}
