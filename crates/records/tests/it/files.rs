//! SQLite's file and the waiting file.

use std::fs;
use std::path::Path;

use chunkwright_records::*;
use chunkwright_testkit::{TempDir, copy_folder, files};

use crate::site::{NEW_YEAR, Server, assert_says, player, receive, run, until};

fn open(folder: impl AsRef<Path>) -> Server {
    Server::open(folder.as_ref(), &DatabaseConfig::default())
}

/// Ann has run 7 and 3 jumps and chosen "hard", and Bo has run 7. Her run of 3 is also in the waiting
/// file, with a run of 12 and the theme "wool" by Cy.
fn sample() -> TempDir {
    copy_folder(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/samples/v1"))
}

#[test]
fn nothing_is_created_before_the_first_result() {
    let (world, ann) = (TempDir::new().unwrap(), player(1, "Ann"));
    let folder = world.path().join("100% é+?#&").join("chunkwright");
    let server = open(&folder);
    assert_eq!(server.profile(&ann), Profile::default());
    assert_eq!(server.top(Board::Best, Period::Daily, 0, 10), []);
    assert_eq!(server.reset("Ann"), None);
    assert_eq!(reset(&folder, &DatabaseConfig::default(), "Ann").unwrap(), None);
    drop(server);
    assert_eq!(fs::read_dir(&world).unwrap().count(), 0);

    let server = open(&folder);
    server.record(run(&ann, 1));
    drop(server);
    assert_eq!(Vec::from_iter(files(&folder).into_keys()), [Path::new("parkour.db")]);
    assert_eq!(open(&folder).scores(&ann), (1, 1, 1));
}

#[test]
fn the_files_of_version_1_open() {
    let (folder, [ann, bo, cy]) = (sample(), [player(1, "Ann"), player(2, "Bo"), player(3, "Cy")]);
    let server = open(&folder);
    server.wait_for(0);
    assert_eq!(server.scores(&ann), (7, 10, 2));
    assert_eq!(server.profile(&ann).difficulty.as_deref(), Some("hard"));
    assert_eq!(server.profile(&cy).theme.as_deref(), Some("wool"));
    let top = [(cy, 12), (ann, 7), (bo, 7)].map(|(player, score)| BoardRow { player, score });
    for period in Period::ALL {
        assert_eq!(server.top(Board::Best, period, NEW_YEAR, 10), top);
    }
}

#[test]
fn the_shell_resets_a_player_who_is_only_in_the_waiting_file() {
    let (folder, cy) = (sample(), player(3, "Cy"));
    let found = until(|| reset(folder.path(), &DatabaseConfig::default(), "cy").ok());
    assert_eq!(found.as_ref(), Some(&cy));
    let server = open(&folder);
    server.wait_for(0);
    assert_eq!(server.scores(&cy), (0, 0, 0));
}

#[test]
fn a_waiting_file_that_cannot_be_read_is_refused_and_kept() {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("parkour-waiting.json");
    for (json, cause) in [
        (r#"{"version": 2, "entries": 7}"#, "has format version 2, which needs a newer"),
        (r#"{"version": 1, "entries": [{"id""#, "parkour-waiting.json is damaged"),
    ] {
        fs::write(&path, json).unwrap();
        assert_says(Records::open(folder.path(), &DatabaseConfig::default()).unwrap_err(), cause);
        assert_eq!(fs::read_to_string(&path).unwrap(), json);
    }
    fs::write(&path, "\u{feff}{\"version\": 1,\r\n\"entries\": []}\r\n").unwrap();
    open(&folder);
}

#[test]
fn results_wait_in_their_order_while_the_file_is_no_database() {
    let (folder, ann) = (sample(), player(1, "Ann"));
    let path = folder.path().join("parkour.db");
    let (good, bad) = (fs::read(&path).unwrap(), "something else".repeat(100));
    fs::write(&path, &bad).unwrap();
    let server = open(&folder);
    let waiting = [20, 19, 18, 21].map(|jumps| {
        let waiting = server.hand_in(run(&ann, jumps));
        assert_says(server.try_profile(&ann).unwrap_err(), "file is not a database");
        waiting
    });
    assert_eq!(fs::read_to_string(&path).unwrap(), bad);

    fs::write(folder.path().join("backup"), good).unwrap();
    fs::rename(folder.path().join("backup"), path).unwrap();
    assert_eq!(waiting.map(|run| receive(&run).personal_best), [true, false, false, true]);
    assert_eq!(server.scores(&ann), (21, 88, 6));
}

#[test]
fn results_reach_the_database_while_the_waiting_file_cannot_be_written() {
    let (folder, ann) = (TempDir::new().unwrap(), player(1, "Ann"));
    let server = open(&folder);
    fs::create_dir(&server.waiting).unwrap();
    server.record(run(&ann, 4));
    assert_eq!(server.scores(&ann), (4, 4, 1));
}
