//! Each command is all or nothing, wherever the disk fails.

use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use chunkwright_edit::{Editor, HistoryConfig};
use chunkwright_fs::Disk;
use chunkwright_testkit::{Layer, files};
use chunkwright_world::Access;

use super::{confined_session, put_entities, run, stand, unzip};
use crate::support::World;

/// Runs a line on a copy of `world`, on a disk whose nth operation fails. Gives the copy, and
/// whether the line worked. `None` if there were not so many operations.
fn with_fault(world: &World, line: &str, nth: usize) -> Option<(World, bool)> {
    let (copy, count) = (world.copy(), Arc::new(AtomicUsize::new(0)));
    let counter = count.clone();
    let disk = Disk::watched(move |_, _| match counter.fetch_add(1, Relaxed) == nth {
        true => Err(io::ErrorKind::StorageFull.into()),
        false => Ok(()),
    });
    let opened = chunkwright_world::World::open_on(disk, copy.path(), Access::Write).unwrap();
    let worked = Editor::open(opened, &HistoryConfig::default()).is_ok_and(|editor| {
        let mut session = confined_session(&editor);
        ["//sel world", line].iter().all(|line| run(&mut session, &editor, line).is_ok())
    });
    (count.load(Relaxed) > nth).then_some((copy, worked))
}

fn small_world() -> World {
    let world = World::new(&["--terrain=flat", "--radius=1"]);
    put_entities(&world, [0, 0], vec![stand([1, -60, 1], 1)]);
    world
}

#[test]
fn an_import_or_a_restore_is_whole_or_absent() {
    let world = small_world();
    world.edit(&["/backup", "//pos -1,0,0 0,0,0", "//set stone"]);
    world.overworld().delete(Layer::Terrain, [0, -1]);
    world.overworld().delete(Layer::Entities, [0, 0]);
    let before = world.snapshot();
    for line in ["//chunks import latest --offset 0,1 --overwrite", "//restore -e"] {
        let done = world.copy();
        done.edit(&["//sel world", line]);
        let (after, mut failures) = (done.snapshot(), 0);
        assert!(before.changed(&after).len() >= 4);
        for (copy, worked) in (0..).map_while(|nth| with_fault(&world, line, nth)) {
            drop(chunkwright::__program::config::open(copy.path(), Access::Write).unwrap());
            if worked { &after } else { &before }.assert_same(&copy.snapshot());
            failures += usize::from(!worked);
        }
        assert!(failures > 10, "{line}");
    }
}

#[test]
fn a_backup_or_an_export_is_complete_or_leaves_no_file() {
    let world = small_world();
    let before = world.snapshot();
    for (line, folder) in
        [("/backup map", "backups"), ("/export map.zip", "exports"), ("/export map", "exports")]
    {
        let mut failures = 0;
        for (copy, worked) in (0..).map_while(|nth| with_fault(&world, line, nth)) {
            let folder = copy.path().join("chunkwright").join(folder);
            before.assert_same(&copy.snapshot());
            if !worked {
                assert!(!folder.exists() || files(&folder).is_empty(), "{line}");
                failures += 1;
            } else if folder.join("map.zip").exists() {
                unzip(folder.join("map.zip"));
            }
        }
        assert!(failures > 4, "{line}");
    }
}
