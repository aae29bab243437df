//! What holds on every database.

use std::fs;

use chunkwright_records::*;

use crate::model::Model;
use crate::site::{NEW_YEAR, Site, assert_says, course, player, receive, run as ran, time, until};

pub(crate) fn run(site: &mut Site) {
    site.each(&[
        profiles_count_runs_and_tell_personal_bests,
        the_latest_name_and_choices_stay_whenever_they_arrive,
        names_stay_text,
        two_servers_migrate_and_write_at_once,
        results_outlast_a_stop_of_the_database_and_of_the_server,
        results_outlast_crashes_in_the_middle_of_writing,
        a_reset_clears_scores_and_voids_runs_that_wait,
        a_refused_result_holds_up_no_other,
        a_newer_schema_is_refused_and_results_wait,
    ]);
}

fn profiles_count_runs_and_tell_personal_bests(site: &mut Site) {
    let (server, ann) = (site.open("a"), player(1, "Ann"));
    assert_eq!(server.profile(&ann), Profile::default());
    let most = u32::MAX;
    for (jumps, personal_best, best) in
        [(0, false, 0), (5, true, 5), (5, false, 5), (3, false, 5), (most, true, most)]
    {
        assert_eq!(server.record(ran(&ann, jumps)), Recorded { personal_best, best });
    }
    // A question sees what was handed in before it.
    server.hand_in(ran(&ann, 1));
    assert_eq!(server.scores(&ann), (most, u64::from(most) + 14, 5));
}

fn the_latest_name_and_choices_stay_whenever_they_arrive(site: &mut Site) {
    let (server, ann) = (site.open("a"), player(1, "Ann"));
    server.records.choose(player(1, "Old"), Choice::Theme("wood".into()));
    server.records.choose(ann.clone(), Choice::Difficulty("hard".into()));
    server.records.choose(ann.clone(), Choice::Theme("glow".into()));
    let [name, difficulty, theme] = ["Ann", "hard", "glow"].map(|text| Some(text.to_owned()));
    let expected = Profile { name, difficulty, theme, ..Profile::default() };
    assert_eq!(server.profile(&ann), expected);

    let late = r#"{"version": 1, "entries": [{
        "id": "00000000-0000-0000-0000-000000000007", "at": "2021-01-01T00:00:00Z",
        "player": {"id": "00000000-0000-0000-0000-000000000001", "name": "Older"},
        "change": {"theme": "wool"}}]}"#;
    fs::write(site.folder("b").join("parkour-waiting.json"), late).unwrap();
    site.open("b").wait_for(0);
    assert_eq!(server.profile(&ann), expected);
}

fn names_stay_text(site: &mut Site) {
    let server = site.open("a");
    let long = "é".repeat(300);
    let names = ["'; DROP TABLE parkour_scores; --", "\\\"?$1", "%", "a_n", "ann", "ann ", "änn"];
    let names = names.into_iter().chain(["🐸", "🐙", "NULL", "007", "7", &long, &long[2..]]);
    let players: Vec<_> = (1..).zip(names).map(|(id, name)| player(id, name)).collect();
    for (second, player) in (NEW_YEAR..).zip(&players) {
        server.record(Run { ended: time(second), ..ran(player, 1) });
        server.records.choose(player.clone(), Choice::Theme(player.name.clone()));
    }
    let top = server.top(Board::Best, Period::AllTime, 0, 100);
    assert_eq!(Vec::from_iter(top.into_iter().map(|line| line.player)), players);
    for player in &players {
        assert_eq!(server.profile(player).theme.as_ref(), Some(&player.name));
        assert_eq!(server.reset(&player.name.to_uppercase()).as_ref(), Some(player));
    }
}

fn two_servers_migrate_and_write_at_once(site: &mut Site) {
    let (servers, mut model) = ([site.open("a"), site.open("b")], Model::new(1));
    let handed_in: Vec<_> = (0..120).map(|n| servers[n % 2].hand_in(model.draw())).collect();
    handed_in.iter().for_each(|run| _ = receive(run));
    model.check(&servers[0]);
}

fn results_outlast_a_stop_of_the_database_and_of_the_server(site: &mut Site) {
    let (server, mut model, zed) = (site.open("a"), Model::new(2), player(9, "Zed"));
    server.record(model.draw());
    server.wait_for(0);
    site.stop(false);
    (0..20).for_each(|_| drop(server.hand_in(model.draw())));
    server.records.choose(zed.clone(), Choice::Theme("wood".into()));
    server.wait_for(21);
    assert_says(server.try_profile(&zed).unwrap_err(), "cannot use the parkour records in");

    // This is what a kill would leave. As a second server, it offers each result once more.
    fs::copy(&server.waiting, site.folder("killed").join("parkour-waiting.json")).unwrap();
    server.hand_in(model.draw());
    drop(server);
    let servers = [site.open("a"), site.open("killed")];
    let last = servers[0].hand_in(model.draw());
    site.start();
    receive(&last);
    servers.iter().for_each(|server| server.wait_for(0));
    model.check(&servers[1]);
    assert_eq!(servers[0].profile(&zed).theme.as_deref(), Some("wood"));
}

fn results_outlast_crashes_in_the_middle_of_writing(site: &mut Site) {
    let (servers, mut model) = ([site.open("a"), site.open("b")], Model::new(3));
    for _ in 0..2 {
        let handed_in: Vec<_> = (0..40).map(|n| servers[n % 2].hand_in(model.draw())).collect();
        receive(&handed_in[4]);
        site.stop(true);
        site.start();
        handed_in.iter().enumerate().filter(|&(n, _)| n != 4).for_each(|(_, run)| _ = receive(run));
    }
    model.check(&servers[1]);
}

fn a_reset_clears_scores_and_voids_runs_that_wait(site: &mut Site) {
    let (server, namesake, ann) = (site.open("a"), player(1, "ann"), player(2, "Ann"));
    server.record(ran(&namesake, 3));
    let in_cave = BoardQuery {
        board: Board::Best,
        period: Period::AllTime,
        course: course(Some("cave"), None),
    };
    server.record(Run { course: in_cave.course.clone(), ..ran(&ann, 9) });
    assert_eq!(server.board(&in_cave, 0, 10).len(), 1);
    server.records.choose(ann.clone(), Choice::Difficulty("easy".into()));
    let late = ran(&ann, 20);
    assert_eq!(server.reset("Nobody"), None);
    let from_shell = until(|| reset(&site.folder("b"), &site.config(), "ANN").ok());
    assert_eq!(from_shell.as_ref(), Some(&ann));

    assert_eq!(server.record(late), Recorded { personal_best: false, best: 0 });
    assert_eq!((server.scores(&ann), server.board(&in_cave, 0, 10)), ((0, 0, 0), vec![]));
    assert_eq!(server.profile(&ann).difficulty.as_deref(), Some("easy"));
    let others = [BoardRow { player: namesake.clone(), score: 3 }];
    assert_eq!(server.top(Board::Jumps, Period::AllTime, 0, 10), others);
    assert_eq!(server.record(ran(&ann, 2)), Recorded { personal_best: true, best: 2 });
    assert_eq!(server.reset(&namesake.id.to_string()).as_ref(), Some(&namesake));
    assert_eq!((server.scores(&namesake), server.scores(&ann)), ((0, 0, 0), (2, 2, 1)));
}

fn a_refused_result_holds_up_no_other(site: &mut Site) {
    let (server, ann) = (site.open("a"), player(1, "Ann"));
    server.record(ran(&ann, 1));
    let (refuse, relent) = match site.url() {
        Some(_) => (
            "ALTER TABLE parkour_scores ADD CONSTRAINT picky CHECK (score < 100)",
            "ALTER TABLE parkour_scores DROP CONSTRAINT picky",
        ),
        None => (
            "CREATE TRIGGER picky BEFORE INSERT ON parkour_scores WHEN new.score >= 100 \
             BEGIN SELECT raise(ABORT, 'too good'); END",
            "DROP TRIGGER picky",
        ),
    };
    site.sql(refuse);
    let refused = server.hand_in(ran(&ann, 100));
    assert_eq!(server.record(ran(&ann, 2)), Recorded { personal_best: true, best: 2 });
    assert_eq!(server.scores(&ann), (2, 3, 2));
    site.sql(relent);
    assert_eq!(receive(&refused), Recorded { personal_best: true, best: 100 });
    assert_eq!(server.scores(&ann), (100, 103, 3));
}

fn a_newer_schema_is_refused_and_results_wait(site: &mut Site) {
    let (server, ann) = (site.open("a"), player(1, "Ann"));
    server.record(ran(&ann, 1));
    site.sql("INSERT INTO parkour_schema VALUES (99)");
    let waiting = server.hand_in(ran(&ann, 2));
    for server in [&server, &site.open("b")] {
        assert_says(server.try_profile(&ann).unwrap_err(), "schema version 99 needs a newer");
    }
    assert!(waiting.try_recv().is_err());
    site.sql("DELETE FROM parkour_schema WHERE version = 99");
    receive(&waiting);
    assert_eq!(server.scores(&ann), (2, 3, 2));
}
