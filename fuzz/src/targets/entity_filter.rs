//! Any text, as an entity filter. One that parses is run on a boat with passengers.

use anyhow::{Error, Result};
use chunkwright::__program::commands::registry;
use chunkwright_builder::CommandError;
use chunkwright_terrain::NewWorld;
use chunkwright_world::Progress;

use super::{dry_run, flat_world, run_line, selecting};
use crate::Target;

pub(super) const TARGET: Target = Target::new("entity_filter", run, || SEEDS.map(Vec::from).into());

const SEEDS: [&str; 6] = [
    "zombie,#boats,mod:beast",
    "#mobs,!cow,items",
    "all",
    "00000001-0000-0002-0000-000300000004",
    r#"@e[type=!#hostile, name="Big \"Bob\", é", tag=, tag=!old]"#,
    r#"@e[nbt={Passengers:[{Tags:["old"]}]},name=!'x']"#,
];

const STACK: &str = r#"/summon oak_boat 1,-61,1 {Passengers:[{id:cow,Tags:["old"],CustomName:"Bob",
    Passengers:[{id:zombie}]},{id:"mod:beast",PersistenceRequired:1b}]}"#;

/// What `/remove` removes must be what `//entities` has counted, and all of it.
fn run(input: &[u8]) -> Result<()> {
    let (filter, version) = (String::from_utf8_lossy(input), NewWorld::DEFAULT.version);
    let parse = |line: String| {
        let points_at_words = |error: &CommandError| {
            assert!(error.span.clone().is_none_or(|span| line.get(span).is_some()));
        };
        registry().parse(&line, version).inspect_err(points_at_words).map_err(Error::msg)
    };
    // A flag such as `--padding` would make the commands look in different places.
    anyhow::ensure!(!filter.contains("--"), "a flag is no filter");
    // With a radius after it, the text cannot be a filter and a radius.
    let remove = parse(format!("/remove {filter} -1"))?;
    let [before, after] = [(); 2].map(|()| parse(format!("//entities {filter}")));
    let editor = &dry_run(&flat_world("entity_filter"))?;
    let mut session = selecting("console", editor)?;
    run_line(&mut session, STACK, editor)?;
    let mut count = |command| {
        let reply = session.run(command, editor, &Progress::default());
        reply.map(|reply| reply.count).map_err(Error::msg)
    };
    assert_eq!(count(before?)?, count(remove)?);
    // Removing a passenger changes its vehicle's data, which may then match.
    assert!(count(after?)? == Some(0) || filter.contains("Passengers"));
    Ok(())
}
