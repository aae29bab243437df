//! `export`, `/export` and `//chunks export`.

use std::fs;
use std::io::{Read, Write};
use std::path::Path;

use chunkwright_testkit::{
    Dimension, Layer, SUPPORTED_WORLDS, TOO_OLD_WORLDS, TempDir, Tree, Value, fastnbt, files, nbt,
    snapshot,
};
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;

use super::{put_entities, quoted, select_chunks, stand, unzip};
use crate::support::{Run, World, chunkwright};

fn level(world: &Path) -> Value {
    let mut bytes = Vec::new();
    GzDecoder::new(&*fs::read(world.join("level.dat")).unwrap()).read_to_end(&mut bytes).unwrap();
    fastnbt::from_bytes(&bytes).unwrap()
}

fn export(world: &World, to: &Path, flags: &[&str]) -> serde_json::Value {
    world
        .run("export", &[&["--json", "-o", to.to_str().unwrap()], flags].concat())
        .ok()
        .json()
        .remove(0)
}

/// A world that has been played in, edited and backed up.
fn played() -> World {
    let world = World::flat();
    world.configure("backups.dir = 'old'");
    world.edit(&["//pos 0,0,0 1,1,1", "//set stone", "/backup"]);
    let mut root = level(world.path());
    root.at_mut("Data").unwrap().fields_mut().insert("Player".into(), nbt!({"Health": 20_f32}));
    let mut gzip = GzEncoder::new(Vec::new(), flate2::Compression::fast());
    gzip.write_all(&fastnbt::to_bytes(&root).unwrap()).unwrap();
    fs::write(world.path().join("level.dat"), gzip.finish().unwrap()).unwrap();
    let others = "playerdata/a.dat players/data/a.dat stats/a.json advancements/a.json logs/latest.log \
                  level.dat_old level123.dat uid.dat .git/HEAD icon.png datapacks/a/pack.mcmeta";
    for path in others.split_whitespace().map(|name| world.path().join(name)) {
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, "{}").unwrap();
    }
    fs::write(world.overworld().path().join("region/r.9.9.mca"), "").unwrap();
    world
}

fn top_names(folder: &Path) -> String {
    let mut names = Vec::from_iter(
        files(folder).keys().map(|it| it.iter().next().unwrap().display().to_string()),
    );
    names.dedup();
    names.join(" ")
}

#[test]
fn an_export_has_the_chunks_and_nothing_private() {
    let (world, folder) = (played(), TempDir::new().unwrap());
    let (before, copy) = (files(world.path()), &folder.path().join("new/Map"));
    let planned = export(&world, copy, &["--dry-run", "--name", "Île"]);
    assert!(files(folder.path()).is_empty());
    let reply = export(&world, copy, &["--name", "Île"]);
    assert!(before == files(world.path()));

    world.snapshot().assert_same(&snapshot(copy));
    assert_eq!(top_names(copy), "datapacks icon.png level.dat region");
    assert_eq!(level(copy).at("Data.LevelName"), Some(&nbt!("Île")));
    assert_eq!(level(copy).at("Data.Player"), None);
    assert_eq!(
        [&reply["chunks_before"], &reply["chunks_after"], &planned["chunks_after"]],
        [16; 3]
    );
    assert_eq!(reply["bytes_after"], files(copy).values().map(Vec::len).sum::<usize>());
    assert_eq!(reply["bytes_after"], planned["bytes_after"]);
    assert!(reply["bytes_after"].as_u64() < reply["bytes_before"].as_u64());

    let zip = &folder.path().join("Map.zip");
    assert_eq!(
        export(&world, zip, &["--keep-players"])["bytes_after"],
        zip.metadata().unwrap().len()
    );
    let unzipped = unzip(zip);
    let copy = &unzipped.path().join("Map");
    world.snapshot().assert_same(&snapshot(copy));
    assert_eq!(
        top_names(copy),
        "advancements datapacks icon.png level.dat playerdata players region stats"
    );
    assert_eq!(level(copy), level(world.path()));
}

#[test]
fn the_target_must_be_new_and_outside_the_world() {
    let (world, folder) = (World::flat(), TempDir::new().unwrap());
    let before = files(world.path());
    let refused = |to: &Path, words| {
        drop(world.run("export", &["-o", to.to_str().unwrap()]).fails(1, &[words]));
    };
    refused(folder.path(), "exists");
    refused(&world.path().join("copies/map.zip"), "inside the world");
    let name = world.path().file_name().unwrap();
    refused(&folder.path().join("missing/../..").join(name).join("map"), "cannot find");
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(world.path(), folder.path().join("link")).unwrap();
        refused(&folder.path().join("link/map"), "inside the world");
    }
    assert!(before == files(world.path()));
}

#[test]
fn pruning_drops_only_what_the_generator_would_make_again() {
    let (world, folder) = (World::flat(), TempDir::new().unwrap());
    world.overworld().set_block([0, 200, 0], "minecraft:stone");
    put_entities(&world, [1, 1], vec![stand([20, -60, 20], 1)]);
    world.edit(&["//pos -32,0,-32 -29,3,-29", "//setbiome desert"]);
    let copy = folder.path().join("map");
    let reply = world.last(&[&format!("/export {} --prune", quoted(&copy))]);
    assert_eq!([&reply["chunks_before"], &reply["chunks_after"]], [16, 3]);
    let mut kept = Vec::from_iter(Dimension::overworld(&copy).finished_chunks());
    kept.sort_unstable();
    assert_eq!(kept, [[-2, -2], [0, 0], [1, 1]]);

    let hills = World::new(&["--radius=1", "--seed=1"]);
    let reply = export(&hills, &folder.path().join("hills"), &["--prune"]);
    assert_eq!(reply["chunks_after"], 4);
    assert!(reply["message"].as_str().unwrap().contains("`--prune` dropped nothing"));
}

#[test]
fn a_history_elsewhere_in_the_world_is_neither_exported_nor_backed_up() {
    let (world, folder) = (World::flat(), TempDir::new().unwrap());
    world.configure("history.dir = 'undo'");
    world.edit(&["//pos 0,0,0 1,1,1", "//set stone", "/backup monday"]);
    assert!(world.path().join("undo").is_dir());
    let copy = folder.path().join("map");
    export(&world, &copy, &[]);
    assert!(copy.join("level.dat").exists() && !copy.join("undo").exists());
    let backup = unzip(world.path().join("chunkwright/backups/monday.zip"));
    let inside = backup.path().join(world.path().file_name().unwrap());
    assert!(inside.join("level.dat").exists() && !inside.join("undo").exists());
}

#[test]
fn an_export_from_paper_has_its_settings_where_the_game_keeps_them() {
    let Some(world) = World::real("26.1.2-paper") else { return };
    let folder = TempDir::new().unwrap();
    let zip = folder.path().join("Map.zip");
    export(&world, &zip, &[]);
    let unzipped = unzip(&zip);
    for name in ["world_gen_settings.dat", "game_rules.dat", "weather.dat"] {
        let read = |top: &Path| fs::read(top.join("data/minecraft").join(name)).unwrap();
        let original = read(&world.path().join("dimensions/minecraft/overworld"));
        assert_eq!(read(&unzipped.path().join("Map")), original, "{name}");
    }
}

#[test]
fn selected_chunks_become_a_world_with_their_entities() {
    let (world, folder) = (World::flat(), TempDir::new().unwrap());
    for x in [0, 1] {
        put_entities(&world, [x, 0], vec![stand([x * 16, -60, 0], x)]);
    }
    let copy = folder.path().join("part");
    let line = format!("//chunks export {}", quoted(&copy));
    world.run("edit", &[&select_chunks([9, 9], [9, 9]), &line]).fails(1, &["no chunk"]);
    assert_eq!(world.last(&["//pos -1,0,0 0,0,0", "//set stone", &line])["chunks"], 2);
    assert_eq!(
        Vec::from_iter(snapshot(&copy).keys().map(|it| it.chunk)),
        [[0, 0], [-1, 0], [0, 0]]
    );
    assert_eq!(Dimension::overworld(&copy).block([-1, 0, 0]), "minecraft:stone");
    assert!(Dimension::overworld(&copy).read(Layer::Entities, [0, 0]).is_some());
    Run::of(chunkwright().arg("check").arg(&copy)).ok();
}

#[test]
fn every_real_world_is_exported_with_the_same_chunks_or_refused_unharmed() {
    for name in SUPPORTED_WORLDS {
        let (Some(world), folder) = (World::real(name), TempDir::new().unwrap()) else { return };
        let copy = folder.path().join("map");
        let reply = export(&world, &copy, &[]);
        assert!(
            reply["bytes_after"].as_u64() <= reply["bytes_before"].as_u64().map(|it| it + 4096),
            "{name}"
        );
        // Bukkit's three folders become one.
        let (old, new) = (world.snapshot(), snapshot(&copy));
        assert_eq!(old.keys().len(), new.keys().len(), "{name}");
        for key in old.keys() {
            let mut moved = key.clone();
            moved.folder = key.folder.iter().skip(usize::from(*name == "1.20.4-paper")).collect();
            assert!(old.bytes(key) == new.bytes(&moved), "{name}: {key:?}");
        }
    }
    for name in TOO_OLD_WORLDS {
        let (Some(world), folder) = (World::real(name), TempDir::new().unwrap()) else { return };
        let (before, copy) = (files(world.path()), folder.path().join("map"));
        world.run("export", &["-o", copy.to_str().unwrap()]).fails(1, &["oldest supported"]);
        assert!(before == files(world.path()) && !copy.exists());
    }
}
