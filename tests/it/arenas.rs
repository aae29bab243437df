//! `/arena` in the shell.

use std::fs;
use std::path::PathBuf;

use chunkwright::parkour::{Arena, Difficulty, Heading, Theme};
use serde_json::{Value, json};

use crate::docs::blocks;
use crate::support::{World, message};

/// Makes the arena `sky`, complete and shut.
pub(crate) const SKY: [&str; 5] = [
    "/arena create sky",
    "/arena set sky corner1 20 10 30",
    "/arena set sky corner-two -10,0,0",
    "/arena set sky start 5 3 3",
    "/arena set sky heading South",
];

impl World {
    pub(crate) fn arenas_conf(&self) -> PathBuf {
        self.path().join("chunkwright/arenas.conf")
    }

    fn says(&self, line: &str) -> String {
        message(&self.last(&[line])).into()
    }

    #[track_caller]
    fn refuses(&self, line: &str, words: &[&str]) {
        let before = fs::read(self.arenas_conf()).ok();
        self.run("edit", &[line]).fails(1, words);
        assert_eq!(fs::read(self.arenas_conf()).ok(), before);
    }
}

#[test]
fn an_arena_opens_only_when_it_can_be_played_and_shuts_when_it_cannot() {
    let world = World::flat();
    let state = || world.says("/uxmparkour list").lines().last().unwrap().to_owned();
    world.edit(&SKY[..3]);
    assert_eq!(state(), "sky (incomplete)");
    world.refuses("/arena enable sky", &["missing start, heading"]);
    world.edit(&["/arena set sky start 21 3 3", SKY[4]]);
    assert_eq!(state(), "sky (shut)");
    world.refuses("/arena set sky enabled true", &["start is outside the box"]);
    world.edit(&["/arena set sky start 20 3 3", "/arena enable sky", "/arena set sky theme WOOD"]);
    assert_eq!(state(), "sky (open)");

    assert!(
        world.says("/arena set sky corner1 19 10 30").contains("now shut: its start is outside")
    );
    world.edit(&[SKY[1]]);
    assert_eq!(state(), "sky (shut)");
    world.edit(&["/arena enable sky", "/arena set sky world world"]);
    assert_eq!(state(), "sky (open)");
    world.edit(&["/arena disable sky"]);
    assert_eq!(state(), "sky (shut)");

    let moved = world.last(&["/arena enable sky", "/arena set sky world mod:moon"]);
    assert!(
        message(&moved)
            .contains("now shut: it is incomplete, missing start, corner-one, corner-two")
    );
    assert!(moved["warnings"].to_string().contains("`mod:moon` of the arena `sky` is missing"));
    world.refuses("/arena tp sky", &["`mod:moon`", "is missing"]);
    world.refuses("/arena set sky start here", &["you are in minecraft:overworld"]);
    world.edit(&["/arena delete sky"]);
    assert_eq!(state(), "This world has 0 arenas.");
}

#[test]
fn positions_come_from_the_feet_and_the_selection() {
    let lines = World::flat().edit(&[
        "/arena create sky",
        "//pos1 9,5,-1",
        "//pos2 -3,20,40",
        "/arena set sky box",
        "//tp 1,8,2 100",
        "/arena set sky start here",
        "/arena set sky heading here",
        "//tp 0,0,0 0",
        "/arena show sky",
        "/arena tp sky",
    ]);
    for part in ["start: 1,7,2", "heading: WEST", "corner-one: -3,5,-1", "corner-two: 9,20,40"] {
        assert!(message(&lines[8]).contains(part), "{}", lines[8]);
    }
    assert!(message(&lines[9]).contains("1,8,2 in minecraft:overworld, with yaw 90"));
}

#[test]
fn bad_commands_name_their_cause_and_change_nothing() {
    let world = World::flat();
    world.edit(&SKY);
    for (line, cause) in [
        ("/arena create sky", "already"),
        ("/arena create Upper", "1 to 32 of a-z"),
        ("/arena create ../up", "1 to 32 of a-z"),
        (&format!("/arena create {}", "a".repeat(33)), "1 to 32 of a-z"),
        ("/arena delete skye", "did you mean `sky`"),
        ("/arena set sky world nehter", "did you mean `nether`"),
        ("/arena set sky heading up", "NORTH, EAST, SOUTH or WEST"),
        ("/arena set sky difficulty wild", "easy, normal, hard"),
        ("/arena set sky start 1 2", "3 coordinates"),
        ("/arena set sky strat here", "did you mean `start`"),
        ("/arena set sky theme", "needs a value"),
        ("/arena set sky box", "nothing is selected"),
        ("/arena course sky", "--seed"),
        ("/arena course sky --seed 1 --jumps 100001", "100000"),
        ("/arena edit", "only on a server"),
    ] {
        world.refuses(line, &[cause]);
    }
}

#[test]
fn the_course_is_the_librarys_and_follows_the_config() {
    let world = World::flat();
    world.edit(&SKY);
    let sky = Arena::new([[20, 10, 30], [-10, 0, 0]], [5, 3, 3], Heading::South).unwrap();
    let expected = |arena: Arena, difficulty, seed, blocks| {
        let course = arena.course(&difficulty, &Theme::stock("stone").unwrap(), seed);
        Value::from_iter(course.take(blocks).map(|step| json!(step.position)))
    };
    let stock = |name| Difficulty::stock(name).unwrap();
    let reply = world.last(&["/arena course sky --seed 7"]);
    assert_eq!(reply["course"], expected(sky, stock("normal"), 7, 101));
    assert_eq!(reply["exhausted"], false);
    let reply =
        world.last(&["/arena set sky difficulty hard", "/arena course sky --seed -1 --jumps 5"]);
    assert_eq!(reply["course"], expected(sky, stock("hard"), u64::MAX, 6));

    world.configure(
        "run.blocks-behind = 60\n[difficulties.line]\nmax-sideways = 0\nmin-rise = 0\nmax-rise = 0",
    );
    let reply = world.last(&["/arena course sky --seed 7 --difficulty line"]);
    let line = Difficulty::new(2..=4, 0, 0..=0).unwrap();
    assert_eq!(reply["course"], expected(sky.standing(4, 60), line, 7, 101));

    let cramped = ["/arena set sky corner1 5 3 3", "/arena set sky corner2 6 9 4"];
    let reply = world.last(&[cramped[0], cramped[1], "/arena course sky --seed 7"]);
    assert_eq!((&reply["course"], &reply["exhausted"]), (&json!([[5, 3, 3]]), &json!(true)));
}

#[test]
fn a_broken_arena_is_reported_and_kept() {
    let world = World::flat();
    let broken = "arenas {\r\n  # to do\r\n  old { heading = UP }\r\n";
    fs::write(world.arenas_conf(), format!("{broken}}}\r\n")).unwrap();
    let list = world.last(&[SKY[0], "/arena list"]);
    assert_eq!(message(&list), "This world has 1 arena.\nsky (incomplete)");
    assert!(list["warnings"][0].as_str().unwrap().contains("line 3: the arena `old` is skipped"));
    assert!(fs::read_to_string(world.arenas_conf()).unwrap().starts_with(broken));
    for line in ["/arena create old", "/arena delete old"] {
        world.refuses(line, &["line 3"]);
    }
    fs::write(world.arenas_conf(), "version = 2").unwrap();
    world.refuses(SKY[0], &["newer"]);
}

#[test]
fn an_arena_that_will_not_play_as_written_is_warned_of() {
    let world = World::flat();
    world.edit(&SKY);
    let warnings = |line: &str| world.last(&[line])["warnings"].to_string();
    for (y, is_past) in [(320, true), (319, false)] {
        let found = warnings(&format!("/arena set sky corner1 20 {y} 30"));
        assert_eq!(found.contains("height, which is -64 to 319"), is_past, "{found}");
    }
    assert!(warnings("/arena set sky corner2 0 -65 0").contains("height"));

    let text = fs::read_to_string(world.arenas_conf()).unwrap();
    fs::write(world.arenas_conf(), text.replace("x = 5", "x = 50").replace("false", "true"))
        .unwrap();
    assert!(warnings("/arena reload").contains("enabled, but stays shut: its start is outside"));
}

#[test]
fn a_dry_run_sees_its_own_arenas_and_writes_none() {
    let world = World::flat();
    let list = world.last(&[&["--dry-run"], &SKY[..], &["/arena reload", "/arena list"]].concat());
    assert!(message(&list).contains("sky (shut)") && !world.arenas_conf().exists());
}

#[test]
fn a_reset_clears_a_players_scores() {
    let world = World::flat();
    world.record_run("Ann", 9);
    let best = || world.last(&["/parkour stats ann"])["best"].take();
    world.edit(&["--dry-run", "/arena reset ann"]);
    assert_eq!(best(), 9);
    assert_eq!(world.says("/arena reset ann"), "Cleared the scores of Ann.");
    assert_eq!(best(), 0);
    world.refuses("/arena reset Bob", &["Bob has no parkour records"]);
}

#[test]
fn the_examples_of_the_docs_work() {
    let (world, block) =
        (World::flat(), |language| blocks("docs/reference/arenas.md", language).concat());
    world.configure(&block("toml").join("\n"));
    fs::write(world.arenas_conf(), block("hocon").join("\n")).unwrap();
    world.edit(&Vec::from_iter(block("text").iter().map(String::as_str)));
    let list = world.last(&["/arena list"]);
    assert!(message(&list).ends_with("cloud-1 (open)\nsky (open)") && list["warnings"].is_null());
}

#[test]
fn opening_an_arena_warns_if_it_has_no_first_jump_or_no_room_to_fall() {
    for (corners, start, warning) in [
        ("0,0,0 20,9,20", "9 5 0", ""),
        ("0,0,0 0,2,1", "0 0 0", "no room for a first jump"),
        ("0,-60,0 20,-50,20", "9 -58 0", "no room to fall"),
    ] {
        let (corners, start) =
            (format!("//pos {corners}"), format!("/arena set sky start {start}"));
        let reply = World::flat().last(&[
            "/arena create sky",
            &corners,
            "/arena set sky box",
            &start,
            "/arena set sky heading south",
            "/arena enable sky",
        ]);
        let found = reply["warnings"][0].as_str().unwrap_or_default();
        assert!(found.contains(warning) && found.is_empty() == warning.is_empty(), "{reply}");
    }
}
