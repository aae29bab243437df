//! The draft of a sandbox, which a builder resumes, looks at and commits.
//!
//! The input is the draft's table and, after a separator, its records.

use anyhow::Result;

use super::{SEPARATOR, dry_run, flat_world, measures, parts, run_line, selecting, write};
use crate::{Target, seeds};

/// The magic bytes and the version.
const START: &[u8] = b"CWSANDBX\x01\0\0\0";

pub(super) const TARGET: Target = Target::new("draft", run, || {
    let file = seeds::read("tests/it/samples/team-1/chunkwright/drafts/ann/private.draft");
    let length = u64::from_le_bytes(file[START.len()..].as_chunks().0[0]);
    let (table, records) = file[START.len() + 16..].split_at(length as usize);
    vec![[table, SEPARATOR, records].concat()]
});

fn run(input: &[u8]) -> Result<()> {
    let ([table, records], path) = (parts(input), flat_world("draft"));
    let folder = path.join("chunkwright/drafts/ann");
    std::fs::create_dir_all(&folder)?;
    write(&folder.join("private.draft"), &[START, &measures(table), table, records].concat());
    let editor = &dry_run(&path)?;
    let mut session = selecting("ann", editor)?;
    for line in
        ["//sandbox resume", "//sandbox count stone", "//sandbox set glass", "//sandbox commit"]
    {
        run_line(&mut session, line, editor)?;
    }
    Ok(())
}
