//! Finding the user's client jar.

use super::TestPack;
use chunkwright_mesh::GameSearch;
use chunkwright_testkit::TempDir;
use std::fs;
use std::path::{Path, PathBuf};

fn jar(path: &Path, release: &str) -> PathBuf {
    TestPack::red_stone().of_version(release).write_zip(path)
}

#[test]
fn each_launchers_jar_is_found() {
    for place in [
        ".minecraft/versions/26.1/26.1.jar",
        "data/.minecraft/versions/26.1/26.1.jar",
        "data/minecraft/versions/26.1/26.1.jar",
        "data/PrismLauncher/libraries/com/mojang/minecraft/26.1/minecraft-26.1-client.jar",
        "data/ModrinthApp/meta/versions/26.1-fabric/26.1-fabric.jar",
        "Documents/curseforge/minecraft/Install/versions/26.1/26.1.jar",
        ".var/app/org.prism/data/PrismLauncher/libraries/com/mojang/minecraft/26.1/minecraft-26.1-client.jar",
    ] {
        let folder = TempDir::new().unwrap();
        let (home, data) = (folder.path().join("[me]"), folder.path().join("[me]/data"));
        let search = GameSearch { home: Some(&home), data: Some(&data), ..GameSearch::default() };
        assert_eq!(search.find().unwrap(), None);
        let jar = jar(&home.join(place), "26.1");
        assert_eq!(search.find().unwrap(), Some(jar));
    }
}

#[test]
fn the_jar_nearest_to_the_worlds_version_is_found_above_the_world() {
    let folder = TempDir::new().unwrap();
    let at = |name: &str| folder.path().join(format!("versions/{name}/{name}.jar"));
    let [old, middle, new] =
        ["1.16.5", "1.20.1", "1.21.4"].map(|release| jar(&at(release), release));
    TestPack::default().of_version("26.1").write_zip(&at("fabric"));
    fs::write(at("fabric").with_file_name("empty.jar"), "").unwrap();
    let world = folder.path().join("saves/home");
    let find = |release: &str| {
        let search = GameSearch {
            world: Some(&world),
            version: release.parse().ok(),
            ..GameSearch::default()
        };
        search.find().unwrap().unwrap()
    };
    assert_eq!(["1.16.5", "1.17", "26.1", "none"].map(find), [old, middle, new.clone(), new]);
}

#[test]
fn a_damaged_jar_is_reported_only_if_there_is_no_other() {
    let folder = TempDir::new().unwrap();
    let search = GameSearch { world: Some(folder.path()), ..GameSearch::default() };
    let damaged = jar(&folder.path().join("versions/a/a.jar"), "26.1");
    fs::write(&damaged, "half a download").unwrap();
    assert_eq!(search.find().unwrap_err().path, damaged);
    let whole = jar(&folder.path().join("versions/b/b.jar"), "1.20.1");
    assert_eq!(search.find().unwrap(), Some(whole));
}
