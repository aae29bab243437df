//! The folders and zips that are read, and those that are refused.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use chunkwright_testkit::{TempDir, files};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::{quoted, write_zip};
use crate::support::World;

/// A world in which one block is gold, and a copy from before that.
fn world_and_backup() -> (World, World) {
    let world = World::new(&["--terrain=flat", "--radius=1", "--game-version=1.21.11"]);
    let backup = world.copy();
    fs::remove_file(backup.path().join("session.lock")).unwrap();
    world.edit(&["//pos 0,0,0 0,0,0", "//set gold_block"]);
    (world, backup)
}

#[test]
fn a_world_is_found_however_it_was_packed_and_is_only_read() {
    let ((world, backup), folder) = (world_and_backup(), TempDir::new().unwrap());
    let stored = files(backup.path());
    let name = |path: &PathBuf| path.to_str().unwrap().replace('\\', "/");
    let forms: [fn(String) -> Option<String>; 6] = [
        Some,
        |name| Some(format!("My World/{name}")),
        |name| Some(format!("./home/ann/saves/Wörld/{name}")),
        |name| Some(format!("world/{name}").replace('/', "\\")),
        |name| name.starts_with("region").then_some(name),
        |name| name.strip_prefix("region/").map(String::from),
    ];
    let mut sources = vec![backup.path().to_owned(), backup.path().join("region")];
    for (index, form) in forms.iter().enumerate() {
        let entries =
            stored.iter().filter_map(|(path, bytes)| Some((form(name(path))?, bytes.clone())));
        let litter = ("__MACOSX/world/region/._r.0.0.mca".to_owned(), vec![1, 2, 3]);
        sources.push(folder.path().join(format!("{index}.ZIP")));
        write_zip(&sources[index + 2], entries.chain([litter]));
    }
    let lines = Vec::from_iter(sources.iter().map(|path| format!("//diff {}", quoted(path))));
    for reply in world.edit(&Vec::from_iter(lines.iter().map(String::as_str))) {
        assert_eq!([&reply["count"], &reply["chunks"]], [1, 1], "{reply}");
    }
    world.edit(&["//sel world", &format!("//restore {}", quoted(backup.path()))]);
    assert!(stored == files(backup.path()));
}

#[test]
fn a_zipped_bukkit_server_has_its_end_and_a_zip_has_its_oversized_chunks() {
    let folder = TempDir::new().unwrap();
    for (name, dimension) in [("1.20.4-paper", "end"), ("1.15.2-external-mcc", "overworld")] {
        let (Some(world), zip) = (World::real(name), folder.path().join("backup.zip")) else {
            return;
        };
        let stored = files(world.path()).into_iter();
        write_zip(&zip, stored.filter(|(path, _)| !path.starts_with("world/region")));
        let reply =
            world.last(&["--dimension", dimension, &format!("//chunks source {}", quoted(&zip))]);
        assert!(reply["chunks"].as_u64() > Some(0), "{reply}");
        let reply = world.last(&["--dimension", dimension, &format!("//diff {}", quoted(&zip))]);
        assert_eq!(reply["chunks"], 0, "{reply}");
    }
}

/// Sets the inflated size that a zip states for its last entry.
fn state_size(zip: &Path, size: u32) {
    let mut bytes = fs::read(zip).unwrap();
    let entry = bytes.windows(4).rposition(|it| it == b"PK\x01\x02").unwrap();
    bytes[entry + 24..entry + 28].copy_from_slice(&size.to_le_bytes());
    fs::write(zip, bytes).unwrap();
}

#[test]
fn a_zip_that_is_unsafe_or_broken_gets_an_error_that_names_the_cause() {
    let ((world, backup), folder) = (world_and_backup(), TempDir::new().unwrap());
    let (before, zip) = (world.snapshot(), &folder.path().join("backup.zip"));
    let level = || ("level.dat".to_owned(), fs::read(backup.path().join("level.dat")).unwrap());
    let region =
        |name: &str| (name.to_owned(), fs::read(backup.path().join("region/r.0.0.mca")).unwrap());
    let refused = |words: &[&str]| {
        let lines = ["//sel world", &format!("//restore {}", quoted(zip))];
        world.run("edit", &lines).fails(1, &[words, &["backup.zip"]].concat());
    };

    let absolute = folder.path().join("r.0.0.mca").display().to_string();
    for name in [
        "../region/r.0.0.mca",
        "region/../../notes.txt",
        "..\\r.0.0.mca",
        &absolute,
        "C:\\r.0.0.mca",
    ] {
        write_zip(zip, [level(), region(name)]);
        refused(&["reaches outside"]);
    }
    let settings = format!("level-name={}", backup.path().display()).replace('\\', "/");
    write_zip(zip, [("server.properties", settings.into_bytes())]);
    refused(&["reaches outside"]);
    let mut linked = ZipWriter::new(File::create(zip).unwrap());
    linked.add_symlink("region/r.0.0.mca", &absolute, SimpleFileOptions::default()).unwrap();
    linked.finish().unwrap();
    refused(&["reaches outside"]);

    write_zip(zip, [level(), region("region/r.0.0.mca")]);
    state_size(zip, 2 << 30);
    refused(&["past the limit of 1.0 GiB"]);
    state_size(zip, 5000);
    refused(&["cannot unpack"]);
    fs::write(zip, &fs::read(zip).unwrap()[..300]).unwrap();
    refused(&["nor a zip"]);
    write_zip(zip, [("readme.txt", Vec::new())]);
    refused(&["world"]);

    before.assert_same(&world.snapshot());
    assert_eq!(files(folder.path()).len(), 1);
}
