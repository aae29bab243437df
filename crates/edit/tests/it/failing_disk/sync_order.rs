//! The order of a save's writes and syncs, which decides what a power cut can lose.

use super::{Case, open_on};
use crate::session::on_threads;
use chunkwright_fs::{Disk, Operation};
use chunkwright_testkit::snapshot;
use parking_lot::Mutex;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// Follows which files and folders hold changes that a power cut could lose.
#[derive(Default)]
struct Unsynced {
    paths: BTreeSet<PathBuf>,
    writes_to_log: usize,
}

impl Unsynced {
    fn note(&mut self, operation: Operation, path: &Path, world_is_unchanged: impl Fn() -> bool) {
        let is_log = path.ends_with("log");
        match operation {
            Operation::Sync => {
                if is_log && self.writes_to_log == 1 {
                    assert!(world_is_unchanged(), "something was published ahead of the log");
                }
                self.paths.remove(path);
            }
            Operation::Write => {
                if is_log {
                    // A draft's name matters only once it has been published.
                    let matters = |it: &&PathBuf| {
                        self.writes_to_log == 1 || !it.ends_with("region") && !it.ends_with("poi")
                    };
                    assert_eq!(self.paths.iter().find(matters), None, "as the log is written");
                    self.writes_to_log += 1;
                }
                self.paths.insert(path.to_owned());
            }
            Operation::Create => drop(self.paths.insert(path.parent().unwrap().to_owned())),
            Operation::Rename => {
                assert!(!self.paths.iter().any(|it| Disk::is_draft(it)), "{:?}", self.paths);
                self.paths.insert(path.parent().unwrap().to_owned());
            }
            Operation::Remove => assert!(self.paths.is_empty(), "{path:?}: {:?}", self.paths),
        }
    }
}

#[test]
fn nothing_is_published_before_the_log_is_synced_or_committed_before_all_is() {
    let cases = Case::ordinary().into_iter().chain(Case::oversized()).chain([Case::spilled()]);
    for Case { dir, change, before, .. } in cases {
        let unsynced = Arc::new(Mutex::new(Unsynced::default()));
        let (root, watcher) = (dir.path().to_owned(), unsynced.clone());
        let disk = Disk::watched(move |operation, path| {
            watcher.lock().note(operation, path, || snapshot(&root) == before);
            Ok(())
        });
        on_threads(1, || change.make(&open_on(disk, &dir).unwrap())).unwrap();
        let unsynced = unsynced.lock();
        assert_eq!((unsynced.writes_to_log, &unsynced.paths), (2, &BTreeSet::new()));
    }
}
