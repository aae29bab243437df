//! New worlds, compared with the game's own files.

use std::fs::File;
use std::path::Path;

use chunkwright_blocks::DataVersion;
use chunkwright_geom::BlockPos;
use chunkwright_testkit::{TempDir, Tree, Value, differences, fastnbt, files, nbt, world};
use chunkwright_world::DimensionId;
use chunkwright_world::folder::{FolderError, Generator, Level, NewLevel, create};
use flate2::read::GzDecoder;

use super::{dimensions, folder_of};

fn level(version: &str, generator: Generator) -> NewLevel {
    let version = version.parse().expect("the version is a release");
    NewLevel {
        name: "Île 😀".into(),
        version,
        seed: -5,
        spawn: BlockPos::new(1, -60, 2),
        generator,
    }
}

fn created(version: &str, generator: Generator) -> TempDir {
    let dir = folder_of(&[]);
    create(&dir, &level(version, generator)).expect("the world can be made");
    dir
}

fn read(dir: impl AsRef<Path>, file: impl AsRef<Path>) -> Value {
    let file = File::open(dir.as_ref().join(file)).expect("the file exists");
    fastnbt::from_reader(GzDecoder::new(file)).expect("the file is gzipped NBT")
}

/// The paths at which two trees differ in keys or kinds. Generators differ by design.
fn unlike(path: &str, theirs: Option<&Value>, ours: Option<&Value>) -> Vec<String> {
    match (theirs, ours) {
        _ if path.ends_with("overworld.generator") => Vec::new(),
        (Some(Value::Compound(theirs)), Some(Value::Compound(ours))) => {
            let keys = std::collections::BTreeSet::from_iter(theirs.keys().chain(ours.keys()));
            let inner =
                |key: &String| unlike(&format!("{path}.{key}"), theirs.get(key), ours.get(key));
            keys.into_iter().flat_map(inner).collect()
        }
        _ if theirs.map(std::mem::discriminant) == ours.map(std::mem::discriminant) => Vec::new(),
        _ => vec![path.to_owned()],
    }
}

#[test]
fn a_new_world_reads_back_in_the_layout_of_its_version() {
    let namespaced = "dimensions/minecraft/overworld";
    for (version, overworld) in [("1.21.11", ""), ("26.1", namespaced), ("26.3", namespaced)] {
        let (dir, new) = (folder_of(&[]), level(version, Generator::Void));
        let root = dir.path().join("saves/new");
        let folder = create(&root, &new).unwrap();
        let NewLevel { name, version, seed, spawn, .. } = new;
        let data_packs = vec!["vanilla".into()];
        assert_eq!(
            folder.level(),
            Some(&Level {
                name,
                version,
                seed,
                spawn,
                spawn_dimension: DimensionId::overworld(),
                data_packs,
                game_time: 0
            })
        );
        assert_eq!(dimensions(&root), [format!("minecraft:overworld /{overworld} -64..319")]);
        assert_eq!(root.join("region").exists(), overworld.is_empty());
        let level = read(&root, "level.dat");
        assert_eq!(level.at("Data.GameType"), Some(&Value::Int(1)));
        assert_eq!(level.at("Data.allowCommands"), Some(&Value::Byte(1)));
    }
}

#[test]
fn the_files_of_26_2_have_the_games_keys() {
    let Some(real) = world("26.2-fabric") else { return };
    let ours = created("26.2", Generator::Flat);
    assert_eq!(files(&ours).len(), 4);
    for file in files(&ours).keys() {
        let unlike = unlike("", Some(&read(&real, file)), Some(&read(&ours, file)));
        assert_eq!(unlike, [""; 0], "{file:?}");
    }
}

#[test]
fn the_level_of_1_21_11_has_the_games_keys_but_for_defaults() {
    let Some(real) = world("1.21.11-vanilla") else { return };
    let ours = read(created("1.21.11", Generator::Flat), "level.dat");
    let mut unlike = unlike("", read(real, "level.dat").at("Data"), ours.at("Data"));
    unlike.retain(|path| !path.starts_with(".game_rules."));
    assert_eq!(unlike, [".DragonFight.Gateways", ".Player", ".world_border"]);
}

#[test]
fn the_flat_generator_is_the_games_default_and_the_void_is_air() {
    let dimensions = |dir: &Path| {
        read(dir, "level.dat").at("Data.WorldGenSettings.dimensions").cloned().unwrap()
    };
    let void = dimensions(created("1.21.11", Generator::Void).path());
    let layers = void.items("minecraft:overworld.generator.settings.layers");
    assert_eq!(layers, [nbt!({ "block": "minecraft:air", "height": 1 })]);

    let Some(real) = world("1.20.5-showcase") else { return };
    let flat = dimensions(created("1.21.11", Generator::Flat).path());
    assert_eq!(differences(&dimensions(&real), &flat), [""; 0]);
}

#[test]
fn a_refusal_leaves_the_folder_as_it_was() {
    let dir = folder_of(&[("notes.txt", "mine")]);
    let (good, new) = (level("26.2", Generator::Flat), dir.path().join("new"));
    for taken in [dir.path(), &dir.path().join("notes.txt")] {
        assert!(matches!(create(taken, &good), Err(FolderError::NotEmpty(_))));
    }
    for version in [4556, 4700, 5024].map(DataVersion) {
        let error = create(&new, &NewLevel { version, ..good.clone() }).unwrap_err();
        assert!(error.to_string().contains("a release from 1.21.11 to 26.3"), "{error}");
    }
    let long = NewLevel { name: "a".repeat(70_000), ..good };
    assert!(matches!(create(&new, &long), Err(FolderError::NewName(_))));
    assert!(!new.exists());
    assert_eq!(Vec::from_iter(files(&dir).into_values()), [b"mine"]);
}
