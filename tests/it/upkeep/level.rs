//! The world's settings and its players.

use std::collections::BTreeMap;
use std::fs;
use std::io::{Read, Write};
use std::path::{Path, PathBuf};

use chunkwright_chunk::entity::offline_uuid;
use chunkwright_testkit::{SUPPORTED_WORLDS, TOO_OLD_WORLDS, Tree, Value, differences, fastnbt};
use chunkwright_testkit::{files, nbt};
use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;
use serde_json::json;

use crate::support::{World, message};

const SETTINGS: [&str; 4] = [
    "/difficulty hard",
    "/defaultgamemode spectator",
    "/setworldspawn 1 2 3 270",
    "/worldname §6Sky \"Isle\" 😀",
];

pub(super) fn read_dat(path: &Path) -> Value {
    let mut nbt = Vec::new();
    GzDecoder::new(&*fs::read(path).unwrap()).read_to_end(&mut nbt).unwrap();
    fastnbt::from_bytes(&nbt).unwrap()
}

fn write_dat(path: &Path, root: &Value) {
    let mut gzip = GzEncoder::new(Vec::new(), Compression::fast());
    gzip.write_all(&fastnbt::to_bytes(root).unwrap()).unwrap();
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, gzip.finish().unwrap()).unwrap();
}

impl World {
    /// The bytes of the game's own files.
    pub(crate) fn game_files(&self) -> BTreeMap<PathBuf, Vec<u8>> {
        let mut all = files(self.path());
        all.retain(|path, _| !path.iter().any(|it| it == "chunkwright" || it == "session.lock"));
        all
    }

    /// Adds Steve, who sleeps in the nether, as the game would save him.
    pub(crate) fn with_steve(self) -> Self {
        let uuid = offline_uuid("Steve");
        let player = nbt!({
            "DataVersion": 4671, "Pos": [1.5, 64.0, 2.5], "Motion": [0.0, -3.0, 0.0],
            "Dimension": "minecraft:the_nether", "sleeping_pos": [I; 1, 64, 2], "XpLevel": 30,
            "bukkit": { "lastKnownName": "Steve" },
        });
        write_dat(&self.path().join(format!("playerdata/{uuid}.dat")), &player);
        write_dat(&self.path().join(format!("playerdata/{uuid}.dat_old")), &player);
        fs::create_dir_all(self.path().join("stats")).unwrap();
        fs::write(self.path().join(format!("stats/{uuid}.json")), "{}").unwrap();
        self
    }

    /// Adds the saved player or the damage that the example of a command needs, if any.
    pub(crate) fn for_example(self, command: &str) -> Self {
        if !["/players ", "/check", "/repair"].iter().any(|it| command.starts_with(it)) {
            return self;
        }
        let world = self.with_steve();
        if !command.starts_with("/players") {
            fs::write(world.steve_file(), "cut off").unwrap();
        }
        world
    }

    pub(super) fn steve_file(&self) -> PathBuf {
        self.path().join(format!("playerdata/{}.dat", offline_uuid("Steve")))
    }
}

/// Runs commands, and gives `file: path` for each tag that they changed. Then undoes them.
fn changed_tags(world: &World, commands: &[&str]) -> Vec<String> {
    let (before, start) = (world.game_files(), world.copy());
    world.edit(commands);
    let mut tags = Vec::new();
    for (path, _) in world.game_files().iter().filter(|(path, bytes)| before[*path] != **bytes) {
        let [old, new] = [&start, world].map(|it| read_dat(&it.path().join(path)));
        let name = path.to_str().unwrap().replace('\\', "/");
        let paths = differences(&old, &new).into_iter();
        tags.extend(paths.map(|line| format!("{name}: {}", line.split(": ").next().unwrap())));
    }
    world.edit(&["//undo 99"]);
    assert!(world.game_files() == before, "{commands:?} is not undone to the same bytes");
    tags
}

#[test]
fn each_setting_is_written_where_its_version_keeps_it_and_is_undone_to_the_same_bytes() {
    let nether = "dimensions/minecraft/the_nether/data";
    let paper_rules = format!("{nether}/minecraft/game_rules.dat: data.minecraft:keep_inventory");
    let paper_mode = format!("{nether}/paper/level_overrides.dat: data.game_type");
    let cases: [(&str, &str, &[&str]); 5] = [
        (
            "1.16.5-forge",
            "keepInventory",
            &[
                "level.dat: Data.GameRules.keepInventory",
                "level.dat: Data.Difficulty",
                "level.dat: Data.GameType",
                "level.dat: Data.SpawnZ",
                "level.dat: Data.SpawnAngle",
            ],
        ),
        (
            "1.20.4-paper",
            "KEEPINVENTORY",
            &[
                "world/level.dat: Data.SpawnX",
                "world_nether/level.dat: Data.GameRules.keepInventory",
                "world_the_end/level.dat: Data.Difficulty",
            ],
        ),
        (
            "1.21.11-vanilla",
            "minecraft:keep_inventory",
            &["level.dat: Data.game_rules.minecraft:keep_inventory", "level.dat: Data.spawn.pos"],
        ),
        (
            "26.2-fabric",
            "keep_inventory",
            &[
                "data/minecraft/game_rules.dat: data.minecraft:keep_inventory",
                "level.dat: Data.difficulty_settings.difficulty",
                "level.dat: Data.LevelName",
            ],
        ),
        (
            "26.1.2-paper",
            "keep_inventory",
            &[&paper_rules, &paper_mode, "level.dat: Data.spawn.yaw"],
        ),
    ];
    for (name, rule, expected) in cases {
        let Some(world) = World::real(name) else { return };
        let flipped = world.last(&[&format!("/gamerule {rule}")])["value"] == false;
        let rule = format!("/gamerule {rule} {flipped}");
        let tags = changed_tags(&world, &[&SETTINGS[..], &[&rule]].concat());
        assert!(expected.iter().all(|it| tags.iter().any(|tag| tag == it)), "{name}: {tags:#?}");
    }
}

#[test]
fn settings_keep_their_types_and_are_read_back_in_every_real_world() {
    for name in SUPPORTED_WORLDS.iter().chain(TOO_OLD_WORLDS) {
        let Some(world) = World::real(name) else { return };
        let before = world.game_files();
        let levels = Vec::from_iter(before.keys().filter(|path| path.ends_with("level.dat")));
        let Some(level) = levels.first().map(|path| world.path().join(path)) else {
            let cause = if TOO_OLD_WORLDS.contains(name) { "oldest" } else { "no level.dat" };
            world.run("edit", &SETTINGS).fails(1, &[cause]);
            assert!(world.game_files() == before, "{name}");
            continue;
        };
        let old = read_dat(&level);
        world.edit(&SETTINGS);
        let read = world.edit(&["/difficulty", "/defaultgamemode", "/worldname", "/gamerule"]);
        let values = json!([read[0]["value"], read[1]["value"], read[2]["value"]]);
        assert_eq!(values, json!(["hard", "spectator", "§6Sky \"Isle\" 😀"]), "{name}");
        assert!(world.run("info", &[]).ok().stdout.contains("spawn 1,2,3"), "{name}");
        let mut new = read_dat(&level);
        for (key, tag) in new.at_mut("Data").unwrap().fields_mut() {
            let kind = old.at("Data").and_then(|it| it.at(key)).map(std::mem::discriminant);
            assert!(
                key.contains('.') || kind == Some(std::mem::discriminant(tag)),
                "{name}: {key}"
            );
        }
        // These worlds were saved by the game, mostly with its defaults.
        let rules = read[3]["rows"].as_array().unwrap();
        let unusual = Vec::from_iter(rules.iter().filter(|it| it["value"] != it["default"]));
        assert!(rules.len() > 25 && unusual.len() <= 6, "{name}: {unusual:#?}");
    }
}

#[test]
fn a_wrong_rule_or_value_is_explained_and_an_unchanged_setting_is_no_edit() {
    let world = World::flat();
    let before = world.game_files();
    for (line, words) in [
        ("/gamerule keepInventory true", "`keep_inventory` in its place"),
        ("/gamerule keep_inventry", "did you mean `keep_inventory`"),
        ("/gamerule pvp 1", "true or false"),
        ("/gamerule random_tick_speed -1", "from 0 to"),
        ("/worldname \"\"", "not empty"),
    ] {
        world.run("edit", &[line]).fails(1, &[words]);
    }
    world.edit(&["--dry-run", "/difficulty hard"]);
    assert!(message(&world.last(&["/defaultgamemode creative"])).contains("already"));
    assert!(world.game_files() == before);
    assert_eq!(world.last(&["//history"])["rows"], json!([]));

    let rules = world.last(&["/gamerule random_tick_speed 0", "/gamerule"]);
    let row = json!({"name": "random_tick_speed", "value": 0, "type": "int", "default": 3});
    assert!(rules["rows"].as_array().unwrap().contains(&row), "{rules}");
}

#[test]
fn a_player_is_listed_moved_and_removed_and_comes_back_byte_for_byte() {
    let world = World::flat().with_steve();
    let before = world.game_files();
    let row = &world.last(&["/players list"])["rows"][0];
    assert_eq!(json!([row["name"], row["position"]]), json!(["Steve", [1, 64, 2]]));

    world.edit(&["/players move steve 10 -60 -11"]);
    let moved = read_dat(&world.steve_file());
    assert_eq!(moved.at("Pos"), Some(&nbt!([10.5, -60.0, -10.5])));
    assert_eq!(moved.at("Dimension"), Some(&nbt!("minecraft:overworld")));
    assert_eq!(moved.at("Motion.1"), Some(&nbt!(0.0)));
    assert_eq!((moved.at("sleeping_pos"), moved.at("XpLevel")), (None, Some(&nbt!(30))));

    assert_eq!(world.last(&["/players remove Steve", "/players list"])["count"], 0);
    assert_eq!(world.game_files().len(), before.len() - 3);
    world.run("edit", &["/players remove Steve"]).fails(1, &["no player `Steve`"]);
    world.edit(&["//undo 2"]);
    assert!(world.game_files() == before);
}

#[test]
fn the_host_of_a_single_player_world_is_moved_and_removed_in_level_dat() {
    let Some(world) = World::real("1.20.5-showcase") else { return };
    let host = world.last(&["/players list"])["rows"][0].clone();
    let uuid = host["uuid"].as_str().unwrap();
    assert_eq!(host["host"], true);
    let moved = changed_tags(&world, &[&format!("/players move {uuid} 7 7 7")]);
    assert!(moved.contains(&"level.dat: Data.Player.Pos.1".into()), "{moved:?}");
    assert_eq!(
        changed_tags(&world, &[&format!("/players remove {uuid}")]),
        ["level.dat: Data.Player"]
    );
}

#[test]
fn a_running_server_refuses_online_players_and_keeps_what_was_changed() {
    use crate::server::harness::Server;
    use chunkwright_testkit::wire::{Player, RELEASES};

    let world = World::flat().with_steve();
    world.configure("[sessions.groups.default]\npermissions = ['*', '-others.*', '-server.*']");
    let mut server = Server::offline(&world, &[]);
    let mut steve = Player::join(server.address, RELEASES[0], "Steve");
    for line in ["/gamerule pvp false", "/repair", "/check", "/data get level"] {
        steve.run(line, "needs the permission chunkwright.server.");
    }
    for line in ["/players list", "/data get entity Steve"] {
        steve.run(line, "needs the permission chunkwright.others.players");
    }
    server.run("/players move Steve 5 -60 5", "Steve is online");
    server.run("/players remove Steve", "Steve is online");
    server.run("/data merge entity Steve {XpLevel:1}", "is online");
    drop(steve);
    server.logs("Steve left the game");
    server.run("/save-all", "aved");

    server.run("/players move Steve 5 -60 5", "Moved Steve");
    server.run("/setworldspawn -9 -60 9", "The spawn is now");
    server.run("/gamerule pvp false", "is now false");
    let arrival = |name| Player::join(server.address, RELEASES[0], name).position;
    assert_eq!([arrival("Steve"), arrival("Alex")], [[5.5, -60.0, 5.5], [-8.5, -60.0, 9.5]]);
    server.stop();
    assert_eq!(world.last(&["/gamerule pvp"])["value"], false);
    assert_eq!(read_dat(&world.steve_file()).at("Pos.0"), Some(&nbt!(5.5)));
    assert_eq!(world.last(&["/players list"])["count"], 2);
}
