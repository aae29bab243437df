//! The records on disk: failures, limits and damage.

use super::by;
use crate::failing_disk::{Failure, open_on};
use crate::session::{Session, block, cuboid, on_threads, spot};
use crate::worlds::*;
use chunkwright_edit::{HistoryConfig, LogFilter, check_history};
use chunkwright_fs::Disk;
use chunkwright_testkit::{Dimension, TempDir, copy_folder, files};
use chunkwright_world::{Access, Progress, World};
use std::path::PathBuf;
use std::sync::atomic::Ordering::Relaxed;

fn database(dir: &TempDir) -> PathBuf {
    dir.path().join("chunkwright/history/blocks.db")
}

/// Makes enough records for the next save but one to move them into the database.
fn fill_layers(session: &Session, name: &str) {
    session.click("ann", cuboid([0, 10, 0], [15, 13, 15]), &block(name)).unwrap();
    session.save().unwrap();
}

#[test]
fn a_click_and_its_record_are_both_saved_or_both_absent_wherever_the_disk_fails() {
    let start = flat(0..=0);
    fill_layers(&Session::open(&start), STONE);
    for failure in [Failure::Once, Failure::Dead, Failure::Full] {
        let attempt = |nth| {
            let (dir, (disk, operations)) = (copy_folder(&start), failure.at(nth));
            let mut is_saved = [false; 2];
            if let Ok(session) = open_on(disk, &dir) {
                is_saved = [0, 1].map(|x| {
                    session
                        .click("eve", spot([x, -1, 0]), &block(AIR))
                        .and_then(|_| session.save())
                        .is_ok()
                });
            }
            let session = Session::open(&dir);
            let records = session.logged(&by("eve"));
            for x in [0, 1] {
                let is_broken = Dimension::open(&dir).block([x, -1, 0]) == AIR;
                let recorded = records.iter().filter(|it| it.position.x == x).count();
                assert_eq!(recorded, usize::from(is_broken), "{failure:?} at operation {nth}");
                assert!(is_broken || !is_saved[x as usize]);
            }
            assert_eq!(session.logged(&by("ann")).len(), 1024, "{failure:?} at operation {nth}");
            let has_failed = operations.load(Relaxed) > nth;
            assert!(has_failed || database(&dir).exists());
            has_failed
        };
        assert!(on_threads(1, || (0..).take_while(|&nth| attempt(nth)).count()) > 10);
    }
}

#[test]
fn the_oldest_records_go_when_the_log_is_too_large_or_they_are_too_old() {
    let (dir, limit) = (flat(0..=0), 200_000);
    let open = |config| Session::on(Disk::default(), &dir, Access::Write, &config).unwrap();
    let session =
        open(HistoryConfig { log_max_size: bytesize::ByteSize(limit), ..HistoryConfig::default() });
    ["dirt", "glass", "sand", "ice", "dirt", "glass", "sand", "clay"]
        .iter()
        .for_each(|name| fill_layers(&session, name));
    session.index();
    let kept = session.logged(&LogFilter::default());
    assert!((1024..8192).contains(&kept.len()), "{}", kept.len());
    assert_eq!(kept[1023].sides[1].as_deref(), Some("minecraft:clay"));
    assert!(database(&dir).metadata().unwrap().len() <= limit);
    session.close();

    // Records that come faster than the clock ticks are dated ahead of it.
    let newest = std::time::UNIX_EPOCH + std::time::Duration::from_millis(kept[0].time + 2);
    std::thread::sleep(newest.duration_since(std::time::SystemTime::now()).unwrap_or_default());
    let session = open(HistoryConfig { log_keep_days: 0, ..HistoryConfig::default() });
    session.index();
    assert!(session.logged(&LogFilter::default()).is_empty());
}

#[test]
fn a_purge_takes_only_older_records_and_a_dry_run_only_counts_them() {
    let (dir, progress) = (flat(0..=0), &Progress::default());
    let session = Session::open(&dir);
    (0..5).for_each(|x| drop(session.click("ann", spot([x, 0, 0]), &block(STONE)).unwrap()));
    let third = session.logged(&by("ann"))[2].time;
    session.close();

    let before = files(&dir);
    let dry = Session::on(Disk::default(), &dir, Access::Read, &HistoryConfig::default()).unwrap();
    assert_eq!(dry.purge_log(third, progress).unwrap(), 2);
    drop(dry);
    assert!(files(&dir) == before);
    assert_eq!(Session::open(&dir).purge_log(third, progress).unwrap(), 2);
    let left = Session::open(&dir).logged(&by("ann"));
    assert_eq!(Vec::from_iter(left.iter().map(|it| it.position.x)), [4, 3, 2]);
}

#[test]
fn a_damaged_or_newer_database_is_named_and_holds_up_no_click() {
    type Damage = fn(&mut Vec<u8>);
    let damages: [(Damage, _); 2] =
        [(|file| file[..16].fill(7), "not a database"), (|file| file[63] = 9, "newer")];
    for (damage, cause) in damages {
        let dir = flat(0..=0);
        let session = Session::open(&dir);
        fill_layers(&session, "dirt");
        session.index();
        let whole = std::fs::read(database(&dir)).unwrap();
        tamper(database(&dir), damage);

        fill_layers(&session, "glass");
        fill_layers(&session, "clay");
        let error =
            session.look_up(&by("ann"), 0..1, &Progress::default()).unwrap_err().to_string();
        assert!(error.contains("blocks.db") && error.contains(cause), "{error}");
        session.close();
        let findings = check_history(
            &World::open(&dir, Access::Read).unwrap(),
            &HistoryConfig::default(),
            &Progress::default(),
        );
        assert!(format!("{findings:?}").contains("blocks.db"), "{findings:?}");

        std::fs::write(database(&dir), whole).unwrap();
        assert_eq!(Session::open(&dir).logged(&by("ann")).len(), 3 * 1024);
    }
}
