//! The block log's database, which is then searched and rolled back by.

use anyhow::Result;

use super::{dry_run, flat_world, run_line, selecting, write};
use crate::{Target, seeds};

pub(super) const TARGET: Target = Target::new("block_log", run, || {
    vec![seeds::read("tests/it/samples/team-1/chunkwright/history/blocks.db")]
});

fn run(input: &[u8]) -> Result<()> {
    let path = flat_world("block_log");
    let folder = path.join("chunkwright/history");
    std::fs::create_dir_all(&folder)?;
    write(&folder.join("blocks.db"), input);
    let editor = &dry_run(&path)?;
    let mut session = selecting("console", editor)?;
    for line in [
        "/co lookup --limit 100",
        "/co lookup r:20 #chunks",
        "/co restore t:9000w r:20",
        "/co rollback t:9000w r:20",
    ] {
        run_line(&mut session, line, editor)?;
    }
    Ok(())
}
