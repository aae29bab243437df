//! `info` and `check`.

use std::fs;
use std::path::Path;

use chunkwright_testkit::{Layer, SUPPORTED_WORLDS, TempDir, files, nbt};
use serde_json::json;

use crate::support::{Run, World, chunkwright};

#[test]
fn info_gives_the_version_heights_and_finished_chunks_and_writes_nothing() {
    let Some(world) = World::real("1.20.4-paper") else { return };
    let before = files(world.path());
    let info = world.run("info", &["--json"]).ok().json().remove(0);
    let overworld = &info["dimensions"][0];
    assert_eq!((&info["version"], &info["data_version"]), (&json!("1.20.4"), &json!(3700)));
    assert_eq!(overworld["chunks"], world.overworld().finished_chunks().count());
    assert_eq!(
        overworld["bounds"],
        json!({"min": [0, -41 * 16], "max": [24 * 16 - 1, -32 * 16 - 1]})
    );
    assert_eq!([&overworld["min_y"], &overworld["max_y"]], [-64, 319]);
    assert!(world.run("check", &[]).ok().stdout.contains("minecraft:the_end: y 0 to 255"));
    assert!(files(world.path()) == before);
}

#[test]
fn check_lists_a_damaged_chunk_and_fails_where_info_only_warns() {
    let world = World::flat();
    let path = world.path().join("region/r.0.0.mca");
    let mut region = fs::read(&path).unwrap();
    // The second slot of the header is chunk 1,0, and its third byte the sector's number.
    let start = usize::from(region[6]) * 4096;
    region[start + 20..start + 60].fill(0xff);
    fs::write(path, region).unwrap();

    let check = world.run("check", &["--json"]).fails(1, &["1,0", "damaged"]).json().remove(0);
    assert_eq!((&check["ok"], check["problems"].as_array().unwrap().len()), (&json!(false), 1));
    let info = world.run("info", &["--json"]).ok().json().remove(0);
    assert!(info["dimensions"][0]["chunks"] == 15 && info["warnings"].is_array());
}

#[test]
fn info_shows_a_name_without_its_formatting_codes() {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("§6§lSky§r Island§");
    Run::of(chunkwright().arg("new").arg(&path).args(["--terrain", "void", "--radius", "1"])).ok();
    let info = Run::of(chunkwright().arg("info").arg(&path)).ok();
    assert!(info.stdout.starts_with("Sky Island: Minecraft"), "{info:?}");
}

/// A flat world with entities and points of interest in the chunks 0,0 and 1,0.
fn with_all_layers() -> World {
    let world = World::flat();
    for layer in [Layer::Entities, Layer::Poi] {
        for x in 0..2 {
            world.overworld().write(layer, [x, 0], &nbt!({ "DataVersion": 4671 }));
        }
    }
    world
}

fn tamper(world: &World, file: &str, change: impl FnOnce(&mut Vec<u8>)) {
    let mut bytes = fs::read(world.path().join(file)).unwrap();
    change(&mut bytes);
    fs::write(world.path().join(file), bytes).unwrap();
}

#[test]
fn check_reports_a_zeroed_or_truncated_header_once_in_every_layer() {
    let healthy = with_all_layers();
    type Damage = fn(&mut Vec<u8>);
    let damages: [(&str, Damage); 3] = [
        ("zeroed", |bytes| bytes[..8192].fill(0)),
        ("ends inside its header", |bytes| bytes.truncate(5000)),
        ("ends inside its header", |bytes| *bytes = vec![0; 100]),
    ];
    for file in ["region/r.0.0.mca", "entities/r.0.0.mca", "poi/r.0.0.mca"] {
        for (cause, damage) in damages {
            let world = healthy.copy();
            tamper(&world, file, damage);
            let before = files(world.path());
            let check = world.run("check", &["--json"]).fails(1, &["r.0.0.mca", cause]);
            assert_eq!(check.json()[0]["problems"].as_array().unwrap().len(), 1, "{check:?}");
            assert!(files(world.path()) == before);
        }
    }
}

#[test]
fn cleared_locations_are_damage_only_where_the_game_never_leaves_them() {
    let world = with_all_layers();
    // Single slots, with a timestamp and without.
    tamper(&world, "region/r.0.0.mca", |bytes| bytes[..8].fill(0));
    tamper(&world, "region/r.0.0.mca", |bytes| bytes[4096..4100].fill(0));
    tamper(&world, "poi/r.0.0.mca", |bytes| *bytes = vec![0; 8192]);
    let warnings = world.run("check", &["--json"]).ok().json()[0]["warnings"].clone();
    assert!(warnings[1].is_null() && warnings[0].to_string().contains("entities but no terrain"));

    tamper(&world, "entities/r.0.0.mca", |bytes| {
        bytes[..4096].fill(0);
        bytes[4096..4104].fill(1);
    });
    assert!(world.run("check", &[]).ok().stderr.contains("that its header does not list"));

    tamper(&world, "region/r.0.0.mca", |bytes| bytes[..4096].fill(0));
    world.run("check", &[]).fails(1, &["zeroed"]);
    assert!(world.run("info", &[]).ok().stderr.contains("1 file cannot be used"));
}

/// The released world, with the samples of the files that only a server makes.
fn with_all_our_files() -> World {
    let world = World::released();
    for samples in ["tests/it/server/samples/version-1", "crates/records/tests/samples/v1"] {
        for (name, bytes) in files(Path::new(env!("CARGO_MANIFEST_DIR")).join(samples)) {
            let path = world.path().join("chunkwright").join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, bytes).unwrap();
        }
    }
    for (name, json) in [
        ("builders.json", json!({"version": 1, "players": {}, "minions": {}})),
        ("passwords.json", json!({"version": 1, "players": {}})),
    ] {
        fs::write(world.path().join("chunkwright").join(name), json.to_string()).unwrap();
    }
    world
}

#[test]
fn check_names_each_of_our_files_that_is_damaged_and_writes_nothing() {
    let healthy = with_all_our_files();
    let before = files(healthy.path());
    healthy.run("check", &[]).ok();
    assert!(files(healthy.path()) == before);

    let ours = before.keys().filter(|it| it.starts_with("chunkwright") && !it.ends_with("pen.txt"));
    for file in ours {
        let world = healthy.copy();
        tamper(&world, file.to_str().unwrap(), |bytes| {
            let middle = bytes.len() / 4..bytes.len() / 2;
            bytes[middle].fill(b'}');
        });
        let damaged = files(world.path());
        let name = file.file_name().unwrap().to_str().unwrap();
        let check = world.run("check", &["--json"]);
        let problems = check.json()[0]["problems"].to_string();
        assert!(check.code == Some(1) && problems.contains(name), "{name}: {check:?}");
        assert!(files(world.path()) == damaged);
    }
}

#[test]
fn check_finds_a_missing_log_and_a_missing_cassette() {
    for (name, words) in
        [("log", "it is missing"), ("00000004.cassette", "`//paste -e --clip pen`")]
    {
        let world = World::released();
        fs::remove_file(world.path().join("chunkwright/history").join(name)).unwrap();
        world.run("check", &[]).fails(1, &["found 1 problem", name, words]);
    }
}

#[test]
fn check_finds_nothing_in_any_real_world() {
    for name in SUPPORTED_WORLDS {
        let Some(path) = chunkwright_testkit::world(name) else { return };
        let check = Run::of(chunkwright().arg("check").arg(path).arg("--json")).ok().json();
        let mut kinds = check[0]["rows"].as_array().unwrap().iter().map(|row| &row["kind"]);
        assert!(kinds.all(|kind| kind == "entities_without_chunk"), "{name}: {check:?}");
    }
}
