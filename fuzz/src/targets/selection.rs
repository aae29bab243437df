//! The file of a saved selection, which a builder then loads, moves and counts in.
//!
//! The input is what follows the file's header.

use anyhow::Result;

use super::{dry_run, flat_world, measures, run_line, selecting, write};
use crate::{Target, seeds};

const HEADER: usize = 28;

pub(super) const TARGET: Target = Target::new("selection", run, || {
    let sample = |kind| seeds::read(&format!("tests/it/samples/selections-1/{kind}.selection"));
    ["cuboid", "frustum", "ellipsoid", "mould", "chunks"]
        .map(|kind| sample(kind).split_off(HEADER))
        .into()
});

fn run(input: &[u8]) -> Result<()> {
    let path = flat_world("selection");
    let folder = path.join("chunkwright/selections/ada");
    std::fs::create_dir_all(&folder)?;
    write(
        &folder.join("a.selection"),
        &[&b"CWSELECT\x01\0\0\0"[..], &measures(input), input].concat(),
    );
    let editor = &dry_run(&path)?;
    let mut session = selecting("ada", editor)?;
    for line in ["//sel load a", "//shift 16 east", "//count dirt"] {
        run_line(&mut session, line, editor)?;
    }
    Ok(())
}
