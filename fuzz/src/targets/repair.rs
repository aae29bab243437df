//! A region file of entities, which is checked and repaired in a dry run.
//!
//! Each part of the input is one sector without its padding.

use anyhow::{Result, ensure};
use chunkwright_nbt::compound;
use chunkwright_upkeep::repair::{Severity, check};
use chunkwright_world::Progress;

use super::{SEPARATOR, dry_run, flat_world, parts, run_line, selecting, write};
use crate::Target;

pub(super) const TARGET: Target = Target::new("repair", run, seeds);

fn run(input: &[u8]) -> Result<()> {
    let (path, mut file) = (flat_world("repair"), Vec::new());
    for sector in parts::<6>(input) {
        file.resize(file.len().next_multiple_of(4096), 0);
        file.extend(sector);
    }
    std::fs::create_dir_all(path.join("entities"))?;
    write(&path.join("entities/r.0.0.mca"), &file);

    let editor = dry_run(&path)?;
    let report = check(editor.world(), &Progress::default()).expect("a check reads any file");
    ensure!(report.of(Severity::Damage).next().is_some(), "there is nothing to repair");
    let mut session = selecting("console", &editor)?;
    run_line(&mut session, "/repair", &editor).expect("any file can be repaired");
    Ok(())
}

/// Uncompressed records, so that a fuzzer can change the positions inside.
fn seeds() -> Vec<Vec<u8>> {
    let [first, second, third, foreign] = [[0, 0], [1, 0], [1, 0], [-1, 0]].map(|position| {
        let nbt = compound! { "DataVersion" => 4671, "Position" => position.to_vec() }.to_bytes();
        [&(nbt.len() as u32 + 1).to_be_bytes()[..], &[3], &nbt].concat()
    });
    let seed = |locations: &[u8], timestamps: &[u8]| {
        [locations, timestamps, &first, &second, &third, &foreign].join(SEPARATOR)
    };
    vec![seed(&[], &[]), seed(&[0, 0, 2, 2, 0, 0, 9, 1, 0, 0, 5, 1], &[1; 12])]
}
