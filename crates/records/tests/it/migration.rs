//! Databases as release 862037e left them, and the pruning of receipts.

use std::fs;

use chunkwright_records::*;

use crate::site::{NEW_YEAR, Server, Site, course, player, run as ran, time};

/// Ann's run of 3 is in it and in the database. Cy's run of 12 is only in it.
const WAITING: &str = include_str!("../samples/v1/parkour-waiting.json");

pub(crate) fn run(site: &mut Site) {
    site.each(&[
        a_released_database_keeps_its_scores_and_receipts,
        no_run_counts_twice_after_its_receipt_is_pruned,
        the_receipts_of_a_released_database_are_pruned_too,
    ]);
}

fn load_released(site: &Site) {
    let collation = match site.url() {
        None => "COLLATE BINARY",
        Some(url) if url.starts_with("postgres") => "COLLATE \"C\"",
        Some(_) => "CHARACTER SET utf8mb4 COLLATE utf8mb4_bin",
    };
    site.sql(&include_str!("../samples/v1.sql").replace("COLLATE BINARY", collation));
}

/// A new server that has handed in [`WAITING`].
fn offer_waiting(site: &Site, name: &str) -> Server {
    fs::write(site.folder(name).join("parkour-waiting.json"), WAITING).unwrap();
    let server = site.open(name);
    server.wait_for(0);
    server
}

/// Has a new server write something, since that is when it prunes.
fn prune(site: &Site, name: &str) {
    site.open(name).record(ran(&player(9, "Zed"), 1));
}

fn a_released_database_keeps_its_scores_and_receipts(site: &mut Site) {
    load_released(site);
    let (server, [ann, bo, cy]) =
        (offer_waiting(site, "a"), [player(1, "Ann"), player(2, "Bo"), player(3, "Cy")]);
    assert_eq!(
        (server.scores(&ann), server.profile(&ann).difficulty.as_deref()),
        ((7, 10, 2), Some("hard"))
    );
    let top = [(&cy, 12), (&ann, 7), (&bo, 7)]
        .map(|(player, score)| BoardRow { player: player.clone(), score });
    for period in Period::ALL {
        assert_eq!(server.top(Board::Best, period, NEW_YEAR, 10), top);
    }

    let course = course(Some("cave"), Some("hard"));
    assert_eq!(
        server.record(Run { course: course.clone(), ..ran(&bo, 4) }),
        Recorded { personal_best: false, best: 7 }
    );
    let in_cave = BoardQuery { board: Board::Best, period: Period::AllTime, course };
    assert_eq!(server.board(&in_cave, 0, 10), [BoardRow { player: bo.clone(), score: 4 }]);
    assert_eq!(server.scores(&bo), (7, 11, 2));
}

fn no_run_counts_twice_after_its_receipt_is_pruned(site: &mut Site) {
    let (server, cy) = (offer_waiting(site, "a"), player(3, "Cy"));
    site.sql("UPDATE parkour_runs SET written = 0");
    prune(site, "b");
    assert_eq!(site.count("parkour_runs"), 1);
    offer_waiting(site, "c");
    assert_eq!(server.scores(&cy), (12, 12, 1));
    // One that is late, but newer than any receipt that is gone, is known not to have counted.
    server.record(Run { ended: time(NEW_YEAR + 41), ..ran(&cy, 2) });
    assert_eq!(server.scores(&cy), (12, 14, 2));
}

fn the_receipts_of_a_released_database_are_pruned_too(site: &mut Site) {
    load_released(site);
    prune(site, "a");
    assert_eq!(site.count("parkour_receipts"), 3);
    site.sql(&format!("UPDATE parkour_pruning SET migrated = {}", (NEW_YEAR + 35) * 1_000_000));
    prune(site, "b");
    assert_eq!(site.count("parkour_receipts"), 0);
    let server = offer_waiting(site, "c");
    assert_eq!(
        [player(1, "Ann"), player(3, "Cy")].map(|it| server.scores(&it)),
        [(7, 10, 2), (12, 12, 1)]
    );
}
