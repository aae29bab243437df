//! A history, which is opened, undone and redone on the world of the stored sample.
//!
//! The parts of the input are a cassette's table, the log's events, and those that a crash left.

use std::sync::LazyLock;

use anyhow::Result;
use chunkwright_chunk::checksum;
use chunkwright_edit::ConflictPolicy::{Force, Spare, WholeChunks};
use chunkwright_edit::{EntryFilter, Error, ReplayOptions, Way};
use chunkwright_testkit::{TempDir, copy_folder};
use chunkwright_world::Progress;

use super::{SEPARATOR, dry_run, encoded, measures, parts, write};
use crate::{Target, seeds};

pub(super) const TARGET: Target = Target::new("cassette", run, seeds);

const SAMPLE: &str = "crates/edit/tests/samples/history-1";
const MAGIC: &[u8] = b"CWCASSET";
const FOOTER: usize = 28;
/// The table is padded to this size, so that the log's address still fits when it has changed.
const TABLE: usize = 1024;

/// The records and the table of the sample's edit that is yet to be undone.
static EDIT: LazyLock<[Vec<u8>; 2]> = LazyLock::new(|| {
    let file = stored("00000002.cassette");
    let start = file.windows(8).position(|it| it == MAGIC).expect("it holds two cassettes") + 8;
    let (body, footer) = file[start..].split_at(file.len() - start - FOOTER);
    let size = u64::from_le_bytes(footer.as_chunks().0[0]);
    <[_; 2]>::from(body.split_at(body.len() - size as usize)).map(Vec::from)
});

fn stored(name: &str) -> Vec<u8> {
    seeds::read(&format!("{SAMPLE}/chunkwright/history/{name}"))
}

fn run(input: &[u8]) -> Result<()> {
    thread_local! {
        static WORLD: TempDir = copy_folder(seeds::own(SAMPLE));
    }
    let path = WORLD.with(|world| world.path().to_owned());
    let (folder, [table, done, unfinished]) = (path.join("chunkwright/history"), parts(input));
    let mut table = table.to_vec();
    table.resize(TABLE, 0);
    let cassette = [&*EDIT[0], &table, &measures(&table), &1_u32.to_le_bytes(), MAGIC];
    write(&folder.join("00000009.cassette"), &cassette.concat());

    let [done, unfinished] = [done, unfinished].map(|it| [&measures(it), it].concat());
    let header = [&b"CWHISTRY\x01\0\0\0"[..], &(28 + done.len() as u64).to_le_bytes()].concat();
    let log = [&*header, &checksum(&header).to_le_bytes(), &done, &unfinished];
    write(&folder.join("log"), &log.concat());

    let (editor, progress) = (dry_run(&path)?, &Progress::default());
    for entry in editor.history("ada").undo {
        let _ = (entry.time(), entry.size());
    }
    let policy = [Spare, Force, WholeChunks][input.len() % 3];
    for (way, count) in [(Way::Undo, 2), (Way::Redo, 3)] {
        let play = ReplayOptions {
            way,
            entries: EntryFilter::Latest(count),
            policy,
            zones: None,
            requester: Default::default(),
        };
        editor.replay("ada", play, progress, |_| Ok::<_, Error>(Vec::new()))?;
    }
    Ok(())
}

fn seeds() -> Vec<Vec<u8>> {
    let address = (9_u64, 0_u64, EDIT[0].len() + TABLE + FOOTER);
    let entry = (0_u64, "//set", "minecraft:overworld", 2_u64, None::<()>, address, None::<()>);
    let edited = encoded(&vec![("ada", 0_u8, entry)]);
    // The sample's log ends with a batch that holds two edits and an undo.
    let log = stored("log");
    let last_batch = &log[28 + 16 + usize::from(log[28]) + 16..];
    let logs: [[&[u8]; 2]; 3] = [[&edited, &[]], [&[0], &edited], [last_batch, &[]]];
    logs.map(|[done, unfinished]| [&*EDIT[1], done, unfinished].join(SEPARATOR)).into()
}
