//! The file of zones, under which a builder then edits.
//!
//! The input is its list of zones or, after a separator, the cells of a single zone.

use anyhow::Result;
use chunkwright_chunk::Record;
use chunkwright_geom::Bounds;

use super::{SEPARATOR, dry_run, encoded, flat_world, measures, run_line, selecting, write};
use crate::Target;

pub(super) const TARGET: Target = Target::new("zones", run, || {
    let cuboid = Bounds::new([0, -64, 0].into(), [1, 0, 9].into());
    let cells = (vec![vec![0x55_u64; 64]], vec![([0, -4, 0], 0_u8)]);
    vec![list(&encoded(&(0_u8, cuboid))), [SEPARATOR, &encoded(&cells)].concat()]
});

/// One zone of this form, which is granted to the builder.
fn list(form: &[u8]) -> Vec<u8> {
    [&encoded(&vec![("plot", "minecraft:overworld", vec!["ada"])]), form].concat()
}

fn run(input: &[u8]) -> Result<()> {
    let zones = input
        .strip_prefix(SEPARATOR)
        .map_or(input.to_vec(), |cells| list(&encoded(&(1_u8, Record::deflate(cells).as_bytes()))));
    let path = flat_world("zones");
    let file = [&b"CWZONES\0\x01\0\0\0"[..], &measures(&zones), &zones];
    write(&path.join("chunkwright/zones.bin"), &file.concat());
    let editor = &dry_run(&path)?;
    let mut session = selecting("ada", editor)?;
    for line in ["//zone list", "//set stone"] {
        run_line(&mut session, line, editor)?;
    }
    Ok(())
}
