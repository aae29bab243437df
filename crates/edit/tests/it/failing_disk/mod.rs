//! A change is all or nothing, wherever the disk fails or the power goes.

mod sync_order;

use crate::session::{BUILDER, Session, block, cuboid, on_threads, spot};
use crate::whole_chunks::{chunks, three_layers};
use crate::worlds::*;
use chunkwright_edit::ConflictPolicy::Spare;
use chunkwright_edit::{Error, HistoryConfig, Mask, Result, unfinished_edits};
use chunkwright_fs::{Disk, Operation};
use chunkwright_geom::Bounds;
use chunkwright_testkit::{Dimension, Layer, Snapshot, TempDir, copy_folder, files, snapshot};
use chunkwright_world::{Access, Progress, World};
use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

const GOLD: &str = "minecraft:gold_block";
const DATA_FILE: &str = "icon.png";

/// A world, a change to it, and what should come of that.
struct Case {
    dir: TempDir,
    change: Change,
    before: Snapshot,
    after: Snapshot,
}

#[derive(Clone, Copy, Debug)]
enum Change {
    /// Two edits that share one save.
    Edits(Bounds),
    /// The same two as an atomic run.
    Atomic(Bounds),
    /// Deleting chunks and replacing files, and an edit in one of those, that share one save.
    Whole,
    /// The same as an atomic run.
    AtomicWhole,
    Undo,
}

impl Change {
    fn make(self, session: &Session) -> Result<()> {
        let edits = |area: Bounds| {
            session.change(BUILDER, area, &Mask::Any, &block(GOLD))?;
            session.change(
                BUILDER,
                Bounds::new(area.max, area.max),
                &Mask::Any,
                &block("chest"),
            )?;
            session.save()
        };
        match self {
            Self::Edits(area) => edits(area),
            Self::Atomic(area) => Self::Edits(area).make_atomically(session),
            Self::AtomicWhole => Self::Whole.make_atomically(session),
            Self::Whole => {
                let root = session.world().folder().root();
                let region = region_of([record(1, &chunk([32, 0]))]);
                session.run(BUILDER, &Progress::default(), |edit| {
                    edit.write_file(&root.join("region/r.1.0.mca"), Some(&region))?;
                    edit.write_file(&root.join(DATA_FILE), Some(b"new"))?;
                    edit.delete_chunks(&chunks([[0, 0], [-1, 0]])).map(drop)
                })?;
                session.try_set(spot([32 * 16, 0, 0]), &block("chest")).map(drop)
            }
            Self::Undo => session.try_back(2, Spare).map(drop),
        }
    }

    fn make_atomically(self, session: &Session) -> Result<()> {
        let run = session.begin_atomic()?;
        self.make(session)?;
        run.commit(&Progress::default()).map(drop)
    }

    /// Whether the history holds it. It must hold all of it or nothing.
    fn is_in_history(self, session: &Session) -> bool {
        let edits = session.history(BUILDER).undo.len();
        let is_atomic = matches!(self, Self::Atomic(_) | Self::AtomicWhole);
        assert!(edits == 0 || edits == if is_atomic { 1 } else { 2 });
        (edits == 0) == matches!(self, Self::Undo)
    }
}

impl Case {
    /// A change, and its undo.
    fn pair(dir: TempDir, change: Change) -> [Self; 2] {
        let edited = copy_folder(&dir);
        change.make(&Session::open(&edited)).unwrap();
        let (old, new) = (snapshot(&dir), snapshot(&edited));
        assert_ne!(old, new);
        [
            Self { dir, change, before: old.clone(), after: new.clone() },
            Self { dir: edited, change: Change::Undo, before: new, after: old },
        ]
    }

    /// One region that is updated in place, one that is written anew, and points of interest.
    fn ordinary() -> [Self; 2] {
        let dir = row_of((0..6).map(|x| record(2, &chunk([x, 0]))));
        let mut game = Dimension::open(&dir);
        game.write(Layer::Terrain, [-1, 0], &chunk([-1, 0]));
        game.write(Layer::Poi, [0, 0], &points("minecraft:home", &[[0, 0, 0]]));
        Self::pair(dir, Change::Edits(cuboid([-1, 0, 0], [1, 0, 0])))
    }

    /// One `.mcc` file that changes, and one that goes and comes back with another compression.
    fn oversized() -> [Self; 2] {
        let (mut dense, mut loose) = (chunk([0, 0]), chunk([1, 0]));
        weigh_down(&mut dense, 1_050_000);
        pad(&mut loose, 1_050_000);
        let change = Change::Edits(cuboid([15, 0, 0], [16, 0, 0]));
        Self::pair(row_of([record(3, &dense), record(3, &loose)]), change)
    }

    /// Files that shrink, one that goes, one that is replaced, and a chunk in a `.mcc` file.
    fn whole() -> [Self; 2] {
        let (dir, mut large) = (three_layers(&[[0, 0], [1, 0], [-1, 0], [33, 0]]), chunk([0, 0]));
        weigh_down(&mut large, 1_050_000);
        Dimension::open(&dir).write(Layer::Terrain, [0, 0], &large);
        Self::pair(dir, Change::Whole)
    }

    fn spilled() -> Self {
        let [edit, _] = Self::pair(huge(), Change::Edits(cuboid([0, 0, 0], [1, 0, 0])));
        edit
    }

    /// Makes the change in a copy, on a disk that fails at its `nth` operation. `None` if it has
    /// fewer operations.
    fn fail_at(&self, nth: usize, failure: Failure) -> Option<TempDir> {
        let (dir, (disk, operations)) = (copy_folder(&self.dir), failure.at(nth));
        let session = open_on(disk, &dir).unwrap();
        let result = self.change.make(&session);
        let now = snapshot(&dir);
        match result {
            Ok(()) => self.after.assert_same(&now),
            Err(Error::NotRolledBack { .. }) => {
                assert_ne!(failure, Failure::Once);
                assert!(matches!(session.try_set(spot([0; 3]), &block(STONE)), Err(Error::Halted)));
                assert!(matches!(session.save(), Err(Error::Halted)));
            }
            Err(error) => {
                assert!(error.to_string().contains("the disk has failed"), "{error}");
                self.before.assert_same(&now);
                if failure == Failure::Once && matches!(error, Error::RolledBack(_)) {
                    self.change.make(&session).unwrap();
                    self.after.assert_same(&snapshot(&dir));
                }
            }
        }
        (operations.load(Relaxed) > nth).then_some(dir)
    }

    /// Opens the world again. Says whether that rolled the change back.
    #[track_caller]
    fn assert_whole_or_absent(&self, dir: &TempDir) -> bool {
        let unfinished = unfinished(dir);
        let session = Session::open(dir);
        let (notices, whole) = (session.take_notices(), self.change.is_in_history(&session));
        if whole { &self.after } else { &self.before }.assert_same(&snapshot(dir));
        let has_file = |dir: &TempDir| dir.path().join(DATA_FILE).exists();
        let gains_file = matches!(self.change, Change::Whole | Change::AtomicWhole);
        assert_eq!(has_file(dir), if whole { gains_file } else { has_file(&self.dir) });
        assert_eq!(unfinished.is_empty(), notices.is_empty(), "{unfinished:?}, {notices:?}");
        assert!(notices.iter().all(|notice| !whole && notice.contains("rolled back")));
        assert_eq!(self::unfinished(dir), [""; 0]);
        for folder in ["", "region", "entities", "poi", "chunkwright", "chunkwright/history"] {
            let left = Disk::list(&dir.path().join(folder)).unwrap();
            assert!(!left.iter().any(|path| Disk::is_draft(path)), "{left:?}");
        }
        !notices.is_empty()
    }

    fn survives_everywhere(&self, failure: Failure) {
        let attempt = |nth| {
            println!("{:?}: {failure:?} at operation {nth}", self.change);
            self.fail_at(nth, failure).map(|dir| self.assert_whole_or_absent(&dir))
        };
        let recovered = on_threads(1, || Vec::from_iter((0..).map_while(attempt)));
        assert!(recovered.len() > 10);
        assert_eq!(recovered.contains(&true), failure != Failure::Once);
    }

    /// The worlds that a program leaves if it dies while the change is unfinished.
    fn crashes(&self) -> Vec<TempDir> {
        let crashes = (0..).map_while(|nth| self.fail_at(nth, Failure::Dead));
        on_threads(1, || crashes.filter(|dir| !unfinished(dir).is_empty()).collect())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Failure {
    Once,
    /// Nothing works from then on, which is also what a killed program leaves.
    Dead,
    /// Nothing can be made or written from then on.
    Full,
}

impl Failure {
    pub(crate) fn at(self, nth: usize) -> (Disk, Arc<AtomicUsize>) {
        let operations = Arc::new(AtomicUsize::new(0));
        let counter = operations.clone();
        let disk = Disk::watched(move |operation, _| {
            let takes_room = matches!(operation, Operation::Create | Operation::Write);
            let lasts = self == Self::Dead || self == Self::Full && takes_room;
            match counter.fetch_add(1, Relaxed) {
                n if n == nth || n > nth && lasts => Err(io::Error::other("the disk has failed")),
                _ => Ok(()),
            }
        });
        (disk, operations)
    }
}

pub(crate) fn open_on(disk: Disk, dir: &TempDir) -> Result<Session> {
    Session::on(disk, dir, Access::Write, &HistoryConfig::default())
}

fn unfinished(dir: &TempDir) -> Vec<String> {
    unfinished_edits(&World::open(dir, Access::Read).unwrap(), &HistoryConfig::default()).unwrap()
}

#[test]
fn edits_and_undos_survive_a_failure_at_every_operation() {
    for case in Case::ordinary() {
        for failure in [Failure::Once, Failure::Dead, Failure::Full] {
            case.survives_everywhere(failure);
        }
    }
}

#[test]
fn an_atomic_run_survives_a_failure_at_every_operation() {
    let [case, _] = Case::ordinary();
    let Change::Edits(area) = case.change else { panic!() };
    let case = Case { change: Change::Atomic(area), ..case };
    for failure in [Failure::Once, Failure::Dead, Failure::Full] {
        case.survives_everywhere(failure);
    }
}

#[test]
fn mcc_files_survive_a_failure_at_every_operation() {
    for case in Case::oversized() {
        case.survives_everywhere(Failure::Once);
        case.survives_everywhere(Failure::Dead);
    }
}

#[test]
fn whole_chunks_and_files_survive_a_failure_at_every_operation() {
    for case in Case::whole() {
        case.survives_everywhere(Failure::Once);
        case.survives_everywhere(Failure::Dead);
    }
}

#[test]
fn an_atomic_run_of_whole_chunks_and_files_survives_a_failure_at_every_operation() {
    let [case, _] = Case::whole();
    let case = Case { change: Change::AtomicWhole, ..case };
    case.survives_everywhere(Failure::Once);
    case.survives_everywhere(Failure::Dead);
}

#[test]
fn a_cassette_in_a_file_of_its_own_survives_a_failure_at_every_operation() {
    let case = Case::spilled();
    case.survives_everywhere(Failure::Once);
    case.survives_everywhere(Failure::Dead);
    let Change::Edits(area) = case.change else { panic!() };
    Case { change: Change::Atomic(area), ..case }.survives_everywhere(Failure::Once);
}

#[test]
fn a_rollback_survives_a_failure_at_every_operation() {
    for case in Case::ordinary() {
        let mut crashes = case.crashes();
        crashes.dedup_by_key(|dir| snapshot(dir));
        assert!(crashes.len() >= 3);
        for crashed in &crashes {
            let attempt = |nth| {
                let dir = copy_folder(crashed);
                let has_failed = open_on(Failure::Dead.at(nth).0, &dir).is_err();
                snapshot(&dir);
                case.assert_whole_or_absent(&dir);
                case.before.assert_same(&snapshot(&dir));
                has_failed
            };
            assert!(on_threads(1, || (0..).take_while(|&nth| attempt(nth)).count()) > 0);
        }
    }
}

#[test]
fn a_rollback_spares_later_work() {
    let [edit, _] = Case::ordinary();
    for dir in edit.crashes() {
        Dimension::open(&dir).put_chest([0, 0, 0], &[("minecraft:diamond", 3)]);
        let chest = Dimension::open(&dir).block_entity([0, 0, 0]);
        assert!(Session::open(&dir).take_notices()[0].contains("were spared"));
        let game = Dimension::open(&dir);
        assert_eq!([-1, 0, 1].map(|x| game.block([x, 0, 0])), [AIR, CHEST, AIR]);
        assert_eq!(game.block_entity([0, 0, 0]), chest);
    }
}

#[test]
fn a_rollback_names_a_damaged_chunk_that_it_must_skip() {
    let [edit, _] = Case::ordinary();
    let dir = edit.crashes().pop().unwrap();
    // This file holds one chunk, whose compressed data starts five bytes into the third sector.
    tamper(dir.path().join("region/r.-1.0.mca"), |bytes| bytes[2 * SECTOR + 5..][..8].fill(0));
    let notice = Session::open(&dir).take_notices().concat();
    assert!(notice.contains("not everywhere: chunk -1,0"), "{notice}");
    assert_eq!(Dimension::open(&dir).block([0, 0, 0]), AIR);
}

#[test]
fn an_unfinished_edit_is_named_and_only_a_writer_rolls_it_back() {
    let [edit, _] = Case::ordinary();
    let dir = edit.crashes().pop().unwrap();
    let crashed = files(&dir);
    assert_eq!(unfinished(&dir), ["`//test` by ada"; 2]);
    let dry = Session::on(Disk::default(), &dir, Access::Read, &HistoryConfig::default()).unwrap();
    assert!(dry.take_notices()[0].contains("in this dry run only"));
    assert_eq!(dry.set(spot([0, 0, 0]), AIR).changed, 0);
    assert!(files(&dir) == crashed);
}

#[test]
fn an_unfinished_edit_whose_cassette_is_damaged_says_how_to_go_on() {
    let [edit, _] = Case::ordinary();
    let dir = edit.crashes().pop().unwrap();
    let history = dir.path().join("chunkwright/history");
    let cassette = Disk::list(&history).unwrap().into_iter().min().unwrap();
    tamper(cassette, |bytes| bytes[9] ^= 1);
    let crashed = files(&dir);
    let error = open_on(Disk::default(), &dir).err().unwrap().to_string();
    // No command runs until the world opens, so `//clearhistory` would be no remedy.
    assert!(error.contains("unfinished") && !error.contains("//clearhistory"), "{error}");
    assert!(files(&dir) == crashed);
}
