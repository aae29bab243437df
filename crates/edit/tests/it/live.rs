//! What a server needs of the editor.

use crate::session::{BUILDER, Session, block, cuboid, spot, was_cancelled};
use crate::worlds::*;
use chunkwright_chunk::Chunk;
use chunkwright_edit::{Change, ConflictPolicy, Error, Job, Mask, Result, Strategy, Transaction};
use chunkwright_fs::{Disk, Operation};
use chunkwright_geom::{ChunkPos, Height, Seed};
use chunkwright_testkit::{Dimension, snapshot};
use chunkwright_world::{Access, DimensionId, Key, Progress};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{Receiver, channel};
use std::{io, num::NonZero, thread};

fn live(mut session: Session, threshold: u32) -> (Session, Receiver<Change>) {
    let (sender, changes) = channel();
    session.0.set_sync_threshold(threshold);
    session.0.add_listener(move |change| sender.send(change).unwrap());
    (session, changes)
}

fn unlisted(session: &Session, work: impl FnMut(&mut Transaction<'_>) -> Result<()>) {
    let (dimension, progress) = (&DimensionId::overworld(), &Progress::default());
    let job = Job { builder: BUILDER, command: "", dimension, seed: Seed(0), progress };
    session.edit_unlisted(&job, work).unwrap();
}

#[test]
fn the_threshold_picks_the_strategy_and_both_give_the_same_chunks() {
    let results =
        [(200, Strategy::Synchronous), (199, Strategy::Asynchronous)].map(|(most, wanted)| {
            let dir = flat(-1..=1);
            let (session, changes) = live(Session::open(&dir), most);
            session.set(cuboid([0, 0, 0], [9, 1, 9]), "glass");
            let after = snapshot(&dir);
            session.back(ConflictPolicy::Spare);
            let changes = Vec::from_iter(changes.try_iter());
            assert_eq!(changes.len(), 2);
            for change in changes {
                // The neighbours lost their light, which no player needs to hear of.
                let [(key, blocks)] = &change.records[..] else { panic!("{change:?}") };
                assert_eq!((change.strategy, key.chunk), (wanted, ChunkPos::new(0, 0)));
                let listed = blocks.as_ref().map(|blocks| blocks.count());
                assert_eq!(listed, (wanted == Strategy::Synchronous).then_some(200));
            }
            after
        });
    results[0].assert_same(&results[1]);
}

#[test]
fn an_edit_that_somebody_elses_save_rolled_back_is_not_reported_as_durable() {
    let (dir, is_full) = (flat(0..=0), Arc::new(AtomicBool::new(false)));
    let fails = is_full.clone();
    let disk = Disk::watched(move |_, _| match fails.swap(false, Relaxed) {
        true => Err(io::ErrorKind::StorageFull.into()),
        false => Ok(()),
    });
    let session = Session::on(disk, &dir, Access::Write, &Default::default()).unwrap();
    let edit = || session.change(BUILDER, spot([0, 0, 0]), &Mask::Any, &block("stone"));
    let overtaken = || {
        let outcome = edit();
        is_full.store(true, Relaxed);
        assert!(matches!(session.save(), Err(Error::RolledBack(_))));
        outcome
    };
    assert!(matches!(session.durably(overtaken, |_| true), Err(Error::Unconfirmed)));
    assert_eq!(Dimension::open(&dir).block([0, 0, 0]), AIR);
    session.durably(edit, |_| true).unwrap();
    assert_eq!(Dimension::open(&dir).block([0, 0, 0]), STONE);
}

#[test]
fn building_by_hand_is_saved_but_not_undone() {
    let dir = flat(0..=0);
    let session = Session::open(&dir);
    session.set(cuboid([0, 0, 0], [1, 0, 0]), "glass");
    unlisted(&session, |edit| edit.change(&spot([0, 0, 0]).into(), &Mask::Any, &block("stone")));
    session.save().unwrap();
    drop(session);

    let session = Session::open(&dir);
    assert_eq!(session.history(BUILDER).undo.len(), 1);
    assert_eq!(session.back(ConflictPolicy::Spare).skipped.conflict, 1);
    let game = Dimension::open(&dir);
    assert_eq!([game.block([0, 0, 0]), game.block([1, 0, 0])], [STONE, AIR]);
}

#[test]
fn new_chunks_replace_none_and_go_again_if_their_save_fails() {
    let dir = flat(0..=0);
    let before = snapshot(&dir);
    let grow = |session: &Session| {
        let blank = |pos| {
            let chunk = Chunk::blank(pos, session.world().version(), Height::new(-16, 31));
            Ok(vec![(Key::terrain(&DimensionId::overworld(), pos), chunk.to_record())])
        };
        unlisted(session, |edit| {
            edit.add_chunks(&[ChunkPos::new(0, 0), ChunkPos::new(1, 0)], blank)
        });
        session.save()
    };
    let failed = std::sync::Once::new();
    let disk = Disk::watched(move |operation, path| {
        let mut result = Ok(());
        if operation == Operation::Sync && path.ends_with("region") {
            failed.call_once(|| result = Err(io::Error::other("worn out")));
        }
        result
    });
    let session = Session::on(disk, &dir, Access::Write, &Default::default()).unwrap();
    let (session, changes) = live(session, 200);
    assert!(grow(&session).is_err());
    before.assert_same(&snapshot(&dir));
    let builders = Vec::from_iter(changes.try_iter().map(|change| change.builder));
    assert_eq!(builders, [Some(BUILDER.to_owned()), None]);

    grow(&session).unwrap();
    let changed = before.changed(&snapshot(&dir));
    assert_eq!(Vec::from_iter(changed.iter().map(|key| key.chunk)), [[1, 0]]);
}

#[test]
fn an_edit_that_waits_for_its_budget_can_be_cancelled() {
    let dir = flat(0..=0);
    let (session, changes) = live(Session::open(&dir), 200);
    let progress = Progress::paced(NonZero::<u64>::MIN);
    let area = cuboid([0, 0, 0], [15, 31, 15]).into();
    thread::scope(|scope| {
        let edit = scope.spawn(|| {
            session.run(BUILDER, &progress, |it| it.change(&area, &Mask::Any, &block("glass")))
        });
        while progress.done() == 0 {
            thread::yield_now();
        }
        progress.cancel();
        assert!(was_cancelled(&edit.join().unwrap()));
    });
    assert_eq!(changes.try_iter().count(), 0);
}

#[test]
fn each_listener_hears_of_each_change() {
    let dir = flat(0..=0);
    let (session, first) = live(Session::open(&dir), 200);
    let (session, second) = live(session, 200);
    session.set(spot([0; 3]), STONE);
    session.back(ConflictPolicy::Spare);
    assert_eq!([first, second].map(|changes| changes.try_iter().count()), [2, 2]);
}
