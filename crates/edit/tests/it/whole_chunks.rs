//! Deleting and replacing whole chunks, and undoing that.

use crate::failing_disk::{Failure, open_on};
use crate::session::{BUILDER, Session, block, cuboid, on_threads, spot, was_cancelled};
use crate::worlds::*;
use chunkwright_chunk::{Layer as Ours, Record};
use chunkwright_edit::ConflictPolicy::{Spare, WholeChunks};
use chunkwright_edit::{Error, HistoryConfig, Job, Mask, Outcome, Replacement, stored_chunks};
use chunkwright_fs::Disk;
use chunkwright_geom::{ChunkPos, ChunkSet, Seed};
use chunkwright_testkit::{
    Dimension, Layer, SUPPORTED_WORLDS, TOO_OLD_WORLDS, TempDir, copy_folder, copy_world, files,
    nbt, snapshot,
};
use chunkwright_world::{Access, DimensionId, Progress};
use parking_lot::Mutex;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

const LAYERS: [Layer; 3] = [Layer::Terrain, Layer::Entities, Layer::Poi];

pub(crate) fn chunks(positions: impl IntoIterator<Item = [i32; 2]>) -> ChunkSet {
    positions.into_iter().map(|[x, z]| ChunkPos::new(x, z)).collect()
}

/// A world whose chunks each have terrain, an entity record and a point of interest.
pub(crate) fn three_layers(positions: &[[i32; 2]]) -> TempDir {
    let dir = TempDir::new().unwrap();
    let mut game = Dimension::open(&dir);
    for &[x, z] in positions {
        game.write(Layer::Terrain, [x, z], &chunk([x, z]));
        game.write(Layer::Entities, [x, z], &nbt!({ "DataVersion": 4903, "Entities": [], "x": x }));
        game.write(Layer::Poi, [x, z], &points("minecraft:home", &[[x * 16, 0, z * 16]]));
    }
    dir
}

/// The timestamp and the stored bytes of each slot of each region file, and each `.mcc` file. A slot
/// that is damaged gives all its sectors.
pub(crate) fn stored_bytes(dir: impl AsRef<Path>) -> BTreeMap<(PathBuf, usize), Vec<u8>> {
    let mut stored = BTreeMap::new();
    for (path, bytes) in files(dir).into_iter().filter(|it| !it.0.starts_with("chunkwright")) {
        let word = |at: usize| Some(u32::from_be_bytes(*bytes.get(at..)?.first_chunk()?) as usize);
        if path.extension() == Some("mcc".as_ref()) {
            stored.insert((path.clone(), 0), bytes.clone());
        }
        for slot in (0..1024).filter(|_| path.extension() == Some("mca".as_ref())) {
            let Some(entry @ 1..) = word(slot * 4) else { continue };
            let start = (entry >> 8) * SECTOR;
            let length = word(start).map_or(0, |length| (4 + length).min((entry & 255) * SECTOR));
            let record = bytes.iter().skip(start).take(length);
            let timestamp = bytes[SECTOR + slot * 4..][..4].iter();
            stored.insert((path.clone(), slot), timestamp.chain(record).copied().collect());
        }
    }
    stored
}

impl Session {
    #[track_caller]
    pub(crate) fn delete(&self, chunks: &ChunkSet) -> Outcome {
        let outcome =
            self.run(BUILDER, &Progress::default(), |it| it.delete_chunks(chunks).map(drop));
        self.save().unwrap();
        outcome.unwrap()
    }

    /// Gives a chunk new terrain, and does not save.
    pub(crate) fn import(&self, at: [i32; 2], terrain: &chunkwright_testkit::Value) -> Outcome {
        let new = Replacement::whole(Record::from_bytes(record(2, terrain)), None, None);
        let replace = |it: &mut chunkwright_edit::Transaction<'_>| {
            it.replace_chunks(&chunks([at]), |_| Ok::<_, Error>(new.clone())).map(drop)
        };
        self.run(BUILDER, &Progress::default(), replace).unwrap()
    }

    fn forget(&self, chunks: &ChunkSet) -> chunkwright_edit::Result<u64> {
        let (dimension, progress) = (&DimensionId::overworld(), &Progress::default());
        let job = Job { builder: BUILDER, command: "", dimension, seed: Seed(0), progress };
        Ok(self.delete_without_undo(&job, chunks)?.chunks)
    }
}

/// Gives each chunk of a region file a timestamp of its own, long ago.
fn age(path: PathBuf) {
    tamper(path, |bytes| {
        let timestamps = bytes[SECTOR..2 * SECTOR].as_chunks_mut().0;
        (1_u32 << 24..).zip(timestamps).for_each(|(time, bytes)| *bytes = time.to_be_bytes());
    });
}

#[test]
fn deleting_takes_every_layer_and_undo_gives_back_the_same_bytes_and_timestamps() {
    let (dir, mut large) = (three_layers(&[[0, 0], [1, 0], [2, 0], [-1, 0]]), chunk([1, 0]));
    weigh_down(&mut large, 1_050_000);
    Dimension::open(&dir).write(Layer::Terrain, [1, 0], &large);
    ["region", "entities", "poi"].iter().for_each(|it| age(dir.path().join(it).join("r.0.0.mca")));
    let before = stored_bytes(&dir);

    let outcome = Session::open(&dir).delete(&chunks([[0, 0], [1, 0], [-1, 0], [9, 9]]));
    assert_eq!((outcome.chunks, outcome.changed), (3, 0));
    let after = stored_bytes(&dir);
    assert!(after.len() == 3 && after.iter().all(|(key, it)| key.1 == 2 && before[key] == *it));
    let left = files(&dir).into_iter().filter(|(path, _)| path.starts_with("region"));
    assert_eq!(Vec::from_iter(left.map(|(_, bytes)| bytes.len())), [3 * SECTOR]);

    for _ in 0..2 {
        assert_eq!(Session::open(&dir).back(Spare).chunks, 3);
        assert!(stored_bytes(&dir) == before);
        assert_eq!(Session::open(&dir).forward(Spare).chunks, 3);
        assert!(stored_bytes(&dir) == after);
    }
}

#[test]
fn damaged_chunks_can_be_deleted_or_replaced_and_come_back_as_they_were() {
    let dir = row_of((0..6).map(|x| record(if x == 1 { 77 } else { 2 }, &chunk([x, 0]))));
    tamper(dir.path().join("region/r.0.0.mca"), |bytes| {
        let start = |bytes: &[u8], slot: usize| usize::from(bytes[4 * slot + 2]) * SECTOR;
        let [data, length, stub] = [2, 3, 4].map(|slot| start(bytes, slot));
        bytes[data + 9..][..8].fill(0);
        bytes[length] = 1;
        bytes[stub + 4] |= 128;
        bytes[4 * 5] = 1;
    });
    let (before, session) = (stored_bytes(&dir), Session::open(&dir));
    assert_eq!(session.delete(&chunks((1..6).map(|x| [x, 0]))).chunks, 5);
    assert_eq!(snapshot(&dir).keys().len(), 1);
    session.back(Spare);
    assert!(stored_bytes(&dir) == before);

    (1..6).for_each(|x| drop(session.import([x, 0], &chunk([x, 0]))));
    session.save().unwrap();
    assert_eq!(snapshot(&dir).keys().len(), 6);
    session.try_back(5, Spare).unwrap();
    assert!(stored_bytes(&dir) == before);
}

#[test]
fn an_unreadable_file_goes_only_with_all_its_chunks_and_comes_back() {
    let dir = three_layers(&[[0, 0], [-1, 0]]);
    let path = dir.path().join("entities/r.0.0.mca");
    tamper(&path, |bytes| bytes.truncate(5000));
    let (broken, session) = (std::fs::read(&path).unwrap(), Session::open(&dir));
    let outcome = session.delete(&chunks([[0, 0], [-1, 0]]));
    assert!(outcome.chunks == 1 && outcome.warnings[0].contains("ends inside its header"));
    assert!(Dimension::open(&dir).chunk([0, 0]).is_some());

    session.delete(&ChunkSet::rectangle(ChunkPos::new(0, 0), ChunkPos::new(31, 31)).unwrap());
    assert!(stored_bytes(&dir).is_empty() && !path.exists());
    session.back(Spare);
    assert!(std::fs::read(&path).unwrap() == broken);
    assert!(Dimension::open(&dir).chunk([0, 0]).is_some());
}

#[test]
fn a_chunk_that_the_game_generated_anew_is_spared_until_one_insists() {
    let dir = three_layers(&[[0, 0], [1, 0]]);
    Dimension::open(&dir).delete(Layer::Poi, [0, 0]);
    let before = stored_bytes(&dir);
    Session::open(&dir).delete(&chunks([[0, 0], [1, 0]]));
    let mut game = Dimension::open(&dir);
    game.write(Layer::Terrain, [0, 0], &chunk([0, 0]));
    game.write(Layer::Poi, [0, 0], &points("minecraft:bee_nest", &[[1, 1, 1]]));
    game.put_chest([3, 3, 3], &[("minecraft:diamond", 1)]);
    let played = stored_bytes(&dir);

    let session = Session::open(&dir);
    let outcome = session.back(Spare);
    assert!(outcome.chunks == 1 && outcome.skipped.conflict > 0);
    assert!(outcome.warnings[0].contains("generated anew, which --whole-chunks restores: 1"));
    let has = |at| LAYERS.map(|layer| Dimension::open(&dir).read(layer, at).is_some());
    assert_eq!([has([0, 0]), has([1, 0])], [[true, false, true], [true; 3]]);

    session.forward(Spare);
    for policy in [WholeChunks, Spare] {
        assert_eq!(session.back(policy).chunks, 2);
        assert!(stored_bytes(&dir) == before);
        session.forward(Spare);
        assert!(stored_bytes(&dir) == played);
    }
}

#[test]
fn overwritten_work_that_cannot_come_back_is_rescued() {
    let dir = three_layers(&[[0, 0], [1, 0]]);
    Session::open(&dir).delete(&chunks([[0, 0]]));
    Dimension::open(&dir).write(Layer::Terrain, [0, 0], &chunk([0, 0]));
    Dimension::open(&dir).set_block([1, 1, 1], "minecraft:gold_block");
    Session::open(&dir).back(WholeChunks);
    Dimension::open(&dir).set_block([2, 2, 2], "minecraft:dirt");
    let (session, mut rescued) = (Session::open(&dir), 0);
    let options = chunkwright_edit::ReplayOptions {
        way: chunkwright_edit::Way::Redo,
        entries: chunkwright_edit::EntryFilter::Latest(1),
        policy: Spare,
        zones: None,
        requester: Default::default(),
    };
    let keep = |clips: &[chunkwright_edit::Rescue]| {
        rescued = clips.len();
        Ok::<_, Error>(Vec::new())
    };
    session.replay(BUILDER, options, &Progress::default(), keep).unwrap();
    assert_eq!(rescued, 1);
}

/// Each step is compared with the world that it was made in, after any mix of saves.
#[test]
fn random_mixes_of_whole_chunks_and_blocks_undo_and_redo_exactly() {
    let positions = [[-1, 0], [0, 0], [1, 0], [0, 1]];
    for seed in 0..12 {
        let mut draws = (0..).map(|index| Seed(seed).derive(index).0 as usize);
        let mut below = |limit: usize| draws.next().unwrap() % limit;
        let dir = three_layers(&positions);
        let (session, first) = (Session::open(&dir), snapshot(&dir));
        let run = (seed % 3 == 0).then(|| session.begin_atomic().unwrap());
        for step in 0..8 {
            let at @ [x, z] = positions[below(positions.len())];
            let mut new = chunk(at);
            put(&mut new, "step", step);
            match below(3) {
                0 => drop(
                    session
                        .run(BUILDER, &Progress::default(), |it| {
                            it.delete_chunks(&chunks([at])).map(drop)
                        })
                        .unwrap(),
                ),
                1 => drop(session.import(at, &new)),
                _ => drop(
                    session
                        .change(BUILDER, spot([x * 16, step, z * 16]), &Mask::Any, &block("dirt"))
                        .unwrap(),
                ),
            }
            (below(2) == 0).then(|| session.save().unwrap());
        }
        run.map(|run| run.commit(&Progress::default()).unwrap());
        session.save().unwrap();
        let last = snapshot(&dir);
        drop(session);
        let session = Session::open(&dir);
        assert_eq!(session.try_back(8, Spare).unwrap().outcome.skipped.conflict, 0, "{seed}");
        first.assert_same(&snapshot(&dir));
        session.redo(BUILDER, 8, Spare, &Progress::default()).unwrap();
        session.save().unwrap();
        last.assert_same(&snapshot(&dir));
    }
}

#[test]
fn a_dry_run_a_cancelled_edit_and_an_aborted_run_leave_the_chunks() {
    let (dir, all) = (three_layers(&[[0, 0], [1, 0]]), chunks([[0, 0], [1, 0]]));
    let before = files(&dir);
    let dry = Session::on(Disk::default(), &dir, Access::Read, &HistoryConfig::default()).unwrap();
    let stored = |it: &Session| {
        stored_chunks(it.world(), &DimensionId::overworld(), Ours::Poi).unwrap().len()
    };
    assert_eq!([dry.delete(&all).chunks, stored(&dry), dry.back(Spare).chunks], [2, 0, 2]);
    assert_eq!([stored(&dry), dry.forget(&all).unwrap(), stored(&dry)], [2, 2, 0]);
    assert!(files(&dir) == before);

    let (session, progress, before) =
        (Session::open(&dir), Progress::default(), stored_bytes(&dir));
    let cancel = |_: &mut chunkwright_edit::StoredChunk<'_>| {
        progress.cancel();
        Ok::<_, Error>(Replacement::deletion())
    };
    assert!(was_cancelled(
        &session.run(BUILDER, &progress, |it| it.replace_chunks(&all, cancel).map(drop))
    ));
    let run = session.begin_atomic().unwrap();
    session.delete(&all);
    drop(run);
    session.set(spot([99, 0, 0]), STONE);
    assert!(stored(&session) == 2 && stored_bytes(&dir) == before);
}

#[test]
fn listeners_hear_of_each_layer() {
    let (dir, heard) = (three_layers(&[[0, 0], [1, 0]]), Arc::new(Mutex::new(Vec::new())));
    let (mut session, sink) = (Session::open(&dir), heard.clone());
    session.0.add_listener(move |change| sink.lock().push(change.records.len()));
    session.delete(&chunks([[0, 0]]));
    session.back(Spare);
    session.forget(&chunks([[0, 0], [1, 0]])).unwrap();
    assert_eq!(*heard.lock(), [3, 3, 6]);
}

#[test]
fn deleting_without_undo_keeps_the_history_and_leaves_each_file_whole_at_any_failure() {
    let (dir, doomed) =
        (three_layers(&[[0, 0], [1, 0], [4, 0], [-1, 0]]), chunks([[0, 0], [1, 0], [-1, 0]]));
    Session::open(&dir).set(cuboid([70, 0, 5], [71, 0, 5]), STONE);
    let (before, history) = (stored_bytes(&dir), files(dir.path().join("chunkwright")));
    let attempt = |nth| {
        let copy = copy_folder(&dir);
        let result = open_on(Failure::Dead.at(nth).0, &copy).unwrap().forget(&doomed);
        let now = stored_bytes(&copy);
        assert!(now.iter().all(|(key, bytes)| before[key] == *bytes));
        for folder in ["region", "entities", "poi"] {
            let has = |slot| now.contains_key(&(Path::new(folder).join("r.0.0.mca"), slot));
            assert!(has(4) && has(0) == has(1));
        }
        assert!(files(copy.path().join("chunkwright")) == history);
        let Ok(count) = result else { return true };
        assert_eq!((count, now.len()), (3, 3));
        assert_eq!(Session::open(&copy).back(Spare).changed, 2);
        false
    };
    assert!(on_threads(1, || (0..).take_while(|&nth| attempt(nth)).count()) > 10);
}

/// The chunks of a world that is too old lie beside one that is not, as they do after an upgrade.
#[test]
fn half_of_each_real_world_is_deleted_and_comes_back() {
    for name in SUPPORTED_WORLDS.iter().chain(TOO_OLD_WORLDS) {
        let Some(copy) = copy_world(name) else { return };
        println!("{name}");
        let mut game = Dimension::overworld(&copy);
        let mut dir = copy.path().to_owned();
        if TOO_OLD_WORLDS.contains(name) {
            game.write(Layer::Terrain, [4000, 0], &chunk([4000, 0]));
            dir = game.path().to_owned();
            let _ = std::fs::remove_file(dir.join("level.dat"));
        }
        let (before, session) = (stored_bytes(game.path()), Session::open(&dir));
        let stored =
            stored_chunks(session.world(), &DimensionId::overworld(), Ours::Terrain).unwrap();
        let doomed = ChunkSet::from_iter(stored.iter().step_by(2));
        assert_eq!(session.delete(&doomed).chunks, doomed.len());
        for ChunkPos { x, z } in doomed.iter().take(5) {
            assert!(LAYERS.iter().all(|&layer| game.read(layer, [x, z]).is_none()));
        }
        let left = stored_bytes(game.path());
        let terrain = |it: &BTreeMap<(PathBuf, _), _>| {
            it.keys()
                .filter(|(path, _)| {
                    path.starts_with("region") && path.extension() == Some("mca".as_ref())
                })
                .count() as u64
        };
        assert_eq!(terrain(&before) - terrain(&left), doomed.len());
        assert!(left.iter().all(|(key, bytes)| before[key] == *bytes));
        drop(session);
        Session::open(&dir).back(Spare);
        assert!(stored_bytes(game.path()) == before);
    }
}
