//! Small saves while a large one is running.

use crate::failing_disk::open_on;
use crate::session::{BUILDER, Session, block, cuboid, on_threads, spot};
use crate::worlds::*;
use chunkwright_blocks::DataVersion;
use chunkwright_edit::ConflictPolicy::Spare;
use chunkwright_edit::{Error, FileChange, Mask, Result};
use chunkwright_fs::Disk;
use chunkwright_nbt::snbt;
use chunkwright_testkit::{Dimension, Layer, TempDir, copy_folder, snapshot};
use chunkwright_world::Progress;
use parking_lot::Mutex;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, mpsc};
use std::time::Duration;
use std::{fs, io, thread};

/// Two opposite corners of the large edit, which changes 144 chunks of the region 0,0.
const LARGE: [[i32; 3]; 2] = [[0, 5, 0], [191, 5, 191]];
const SAME_REGION: [i32; 3] = [20 * 16, 5, 0];
const BESIDE_THAT_REGION: [i32; 3] = [32 * 16, 5, 0];
const ELSEWHERE: [i32; 3] = [40 * 16, 5, 0];

/// Long enough for any save that does not wait for the large one.
const FOR_EVER: Duration = Duration::from_secs(60);

fn world() -> TempDir {
    let dir = flat(0..=11);
    for [x, ..] in [SAME_REGION, BESIDE_THAT_REGION, ELSEWHERE] {
        Dimension::open(&dir).write(Layer::Terrain, [x / 16, 0], &chunk([x / 16, 0]));
    }
    dir
}

/// Sets a block, with a file attached, and waits until that is durable.
fn small_edit(session: &Session, builder: &str, pos: [i32; 3]) -> Result<()> {
    let file = session.world().folder().own_folder().join("attached");
    let edit = || {
        session.run(builder, &Progress::default(), |edit| {
            edit.attach([FileChange::write_bytes(file.clone(), vec![1])]);
            edit.change(&spot(pos).into(), &Mask::Any, &block(STONE))
        })
    };
    on_threads(1, || session.durably(edit, |_| true).map(drop))
}

struct Race {
    session: Session,
    large: Result<()>,
    small: Result<()>,
    /// Whether `small` ended while the large save was still stopped.
    was_ahead: bool,
    /// How many disk operations followed that stop.
    operations: usize,
}

/// Makes the large edit after `prepare`, stops its save at the first write of a region, and runs
/// `small`. The save goes on when that ends, an operation fails, or `limit` has passed. `fails` gets
/// the number of each operation after the stop.
fn race(
    dir: &TempDir,
    fails: impl Fn(usize) -> bool + Send + Sync + 'static,
    limit: Duration,
    prepare: impl FnOnce(&mut Session),
    small: impl FnOnce(&Session) -> Result<()> + Send,
) -> Race {
    let ((stopped, has_stopped), (go_on, may_go_on)) = (mpsc::channel(), mpsc::channel());
    let (count, is_over) = (Arc::new(AtomicUsize::new(0)), Arc::new(AtomicBool::new(false)));
    let disk = Disk::watched({
        let (count, is_over, go_on) = (count.clone(), is_over.clone(), go_on.clone());
        let (is_counting, may_go_on) = (AtomicBool::new(false), Mutex::new(may_go_on));
        move |_, path| {
            if path.to_string_lossy().contains("r.0.0.") && !is_counting.swap(true, SeqCst) {
                stopped.send(()).unwrap();
                let _ = may_go_on.lock().recv_timeout(limit);
                is_over.store(true, SeqCst);
            } else if is_counting.load(SeqCst) && fails(count.fetch_add(1, SeqCst)) {
                let _ = go_on.send(());
                return Err(io::Error::other("the disk has failed"));
            }
            Ok(())
        }
    });
    let mut session = open_on(disk, dir).unwrap();
    prepare(&mut session);
    session.change(BUILDER, cuboid(LARGE[0], LARGE[1]), &Mask::Any, &block(STONE)).unwrap();
    let (large, small, was_ahead) = thread::scope(|scope| {
        let large = scope.spawn(|| on_threads(1, || session.save()));
        has_stopped.recv().unwrap();
        let small = small(&session);
        let was_ahead = !is_over.load(SeqCst);
        go_on.send(()).unwrap();
        (large.join().unwrap(), small, was_ahead)
    });
    Race { session, large, small, was_ahead, operations: count.load(SeqCst) }
}

/// Opens a world, and says whether it has the large edit and Bob's. Each must be whole, in the
/// history too, or absent; and undoing them must give the blocks of `original`.
fn edits_in(dir: &TempDir, original: &TempDir) -> [bool; 2] {
    let session = Session::open(dir);
    let is_set = |pos| Dimension::open(dir).block(pos) == STONE;
    let [large, small] = [BUILDER, "bob"].map(|it| !session.history(it).undo.is_empty());
    assert_eq!(LARGE.map(is_set), [large; 2]);
    assert_eq!([is_set(ELSEWHERE), dir.path().join("chunkwright/attached").exists()], [small; 2]);
    session.undo("bob", 9, Spare, &Progress::default()).unwrap();
    session.try_back(9, Spare).unwrap();
    snapshot(original).assert_same(&snapshot(dir));
    [large, small]
}

#[test]
fn a_small_edit_in_another_region_is_durable_before_a_large_save_ends() {
    let original = world();
    let dir = copy_folder(&original);
    let small = |session: &Session| {
        small_edit(session, "bob", ELSEWHERE)?;
        assert_eq!(edits_in(&copy_folder(&dir), &original), [false, true]);
        Ok(())
    };
    let Race { session, large, small, was_ahead, .. } =
        race(&dir, |_| false, FOR_EVER, |_| {}, small);
    assert!(large.is_ok() && small.is_ok() && was_ahead);
    drop(session);
    assert_eq!(edits_in(&dir, &original), [true, true]);
}

#[test]
fn an_unsaved_click_does_not_tie_its_region_to_a_large_save() {
    let prepare = |session: &mut Session| {
        session.0.save_before_large_edits();
        session.change("eve", spot(ELSEWHERE), &Mask::Any, &block("dirt")).unwrap();
    };
    let race = race(&world(), |_| false, FOR_EVER, prepare, |it| small_edit(it, "bob", ELSEWHERE));
    assert!(race.large.is_ok() && race.small.is_ok() && race.was_ahead);
}

#[test]
fn an_edit_that_may_build_on_a_large_save_waits_for_it() {
    for (builder, pos) in [("bob", SAME_REGION), ("bob", BESIDE_THAT_REGION), (BUILDER, ELSEWHERE)]
    {
        // The limit only gives a wrong save the time to show. No delay can fail this test.
        let (dir, limit) = (world(), Duration::from_millis(500));
        let race = race(&dir, |_| false, limit, |_| {}, |it| small_edit(it, builder, pos));
        assert!(race.large.is_ok() && race.small.is_ok() && !race.was_ahead, "{builder} {pos:?}");
        assert_eq!([pos, LARGE[1]].map(|it| Dimension::open(&dir).block(it) == STONE), [true; 2]);
    }
}

#[test]
fn no_save_goes_ahead_of_one_that_replaces_a_region_file() {
    let (dir, limit) = (world(), Duration::from_millis(500));
    Dimension::open(&dir).write(Layer::Terrain, [-40, 0], &chunk([-40, 0]));
    let path = dir.path().join("region/r.-2.0.mca");
    let old = fs::read(&path).unwrap();
    let remove = |session: &mut Session| {
        session.run(BUILDER, &Progress::default(), |edit| edit.write_file(&path, None)).unwrap();
    };
    let race = race(&dir, |_| false, limit, remove, |it| small_edit(it, "bob", ELSEWHERE));
    assert!(race.large.is_ok() && race.small.is_ok() && !race.was_ahead);
    assert!(!path.exists());
    race.session.try_back(2, Spare).unwrap();
    assert_eq!(fs::read(&path).unwrap(), old);
}

#[test]
fn an_undo_that_missed_an_entity_waits_for_the_large_save_that_removes_it() {
    let (dir, limit, progress) = (world(), Duration::from_millis(500), &Progress::default());
    // Removes the cow from one block and adds it in another, if it is given those.
    let lead = |session: &Session, builder, from: Option<[i32; 3]>, to: Option<[i32; 3]>| {
        let edit = session.run(builder, progress, |edit| {
            if let Some(at) = from {
                edit.paint(&spot(at).into(), |it| it.remove_entities(|_| true).map(drop))?;
            }
            if let Some([x, y, z]) = to {
                let text = format!("{{id:cow,UUID:[I;0,0,0,1],Pos:[{x}.5,{y}.0,{z}.5]}}");
                let cow = snbt::parse(&text).unwrap().as_compound().unwrap().clone();
                edit.paint(&spot([x, y, z]).into(), |canvas| {
                    canvas.add_entity(cow.clone(), DataVersion::NEWEST).map(drop)
                })?;
            }
            Ok(())
        });
        assert!(edit.unwrap().entry.is_some());
    };
    let session = Session::open(&dir);
    lead(&session, "eve", None, Some(ELSEWHERE));
    lead(&session, "bob", Some(ELSEWHERE), Some(LARGE[0]));
    session.save().unwrap();
    drop(session);

    let undo = |session: &Session| {
        on_threads(1, || session.durably(|| session.undo("bob", 1, Spare, progress), |_| true))?;
        // This is what a kill would leave now.
        let killed = Dimension::open(&dir);
        let has_cow = |[x, ..]: [i32; 3]| killed.read(Layer::Entities, [x / 16, 0]).is_some();
        assert_eq!([LARGE[0], ELSEWHERE].map(has_cow), [false, true]);
        Ok(())
    };
    let race = race(&dir, |_| false, limit, |it| lead(it, BUILDER, Some(LARGE[0]), None), undo);
    assert!(race.large.is_ok() && race.small.is_ok());
}

#[test]
fn both_saves_stay_whole_after_a_failure_at_any_operation() {
    let original = world();
    let small = |session: &Session| small_edit(session, "bob", ELSEWHERE);
    let operations = race(&copy_folder(&original), |_| false, FOR_EVER, |_| {}, small).operations;
    let mut seen = Vec::new();
    for (nth, is_dead) in (0..operations).flat_map(|nth| [(nth, false), (nth, true)]) {
        let dir = copy_folder(&original);
        let fails = move |number| number == nth || is_dead && number > nth;
        let Race { session, large, small, .. } = race(&dir, fails, FOR_EVER, |_| {}, small);
        let in_memory = [BUILDER, "bob"].map(|it| !session.history(it).undo.is_empty());
        drop(session);
        let on_disk = edits_in(&dir, &original);
        assert!(on_disk[0] || large.is_err(), "at {nth}");
        assert!(on_disk[1] || small.is_err(), "at {nth}");
        if !is_dead {
            assert_eq!((on_disk, on_disk[0]), (in_memory, large.is_ok()), "at {nth}");
            assert!(small.is_ok() == on_disk[1] || matches!(small, Err(Error::Unconfirmed)));
            seen.push(on_disk);
        }
    }
    assert!(seen.contains(&[false, false]) && seen.contains(&[false, true]));
}
