//! `--assets`, the jar that is found by itself, and the routes of the looks.

use std::fs::{self, File};
use std::io::{Cursor, Write};
use std::path::Path;

use chunkwright_testkit::TempDir;
use serde_json::json;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::harness::Editor;
use crate::support::World;

const TEXTURE: &str = "assets/minecraft/textures/stone.png";
const MODEL: &str = "assets/minecraft/models/stone.json";

fn texture(colour: [u8; 3]) -> Vec<u8> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, 1, 1);
    encoder.set_color(png::ColorType::Rgb);
    encoder.write_header().unwrap().write_image_data(&colour).unwrap();
    file
}

fn write_zip(path: &Path, files: &[(&str, &[u8])]) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    let mut zip = ZipWriter::new(File::create(path).unwrap());
    for &(name, bytes) in files {
        zip.start_file(name, SimpleFileOptions::default()).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap();
}

/// A home folder with a client jar, whose stone has this model and a red texture.
fn home_with_jar(model: &str) -> TempDir {
    let home = TempDir::new().unwrap();
    let blockstate = br#"{"variants": {"": {"model": "stone"}}}"#;
    let files: [(&str, &[u8]); 4] = [
        ("version.json", br#"{"world_version": 4786}"#),
        ("assets/minecraft/blockstates/stone.json", blockstate),
        (MODEL, model.as_bytes()),
        (TEXTURE, &texture([200, 0, 0])),
    ];
    write_zip(&home.path().join(".minecraft/versions/26.1/26.1.jar"), &files);
    home
}

const TOP: &str = r##"{"textures": {"t": "stone"},
    "elements": [{"from": [0, 0, 0], "to": [16, 16, 16], "faces": {"up": {"texture": "#t"}}}]}"##;

fn open(world: &World, home: TempDir, options: &[&str]) -> Editor {
    Editor::start(world.command("open", options).arg("--no-browser"), home)
}

/// The width and the bytes of a picture.
fn picture(editor: &Editor, route: &str) -> (u32, Vec<u8>) {
    let mut reader = png::Decoder::new(Cursor::new(editor.get(route).body)).read_info().unwrap();
    let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
    (reader.next_frame(&mut pixels).unwrap().width, pixels)
}

fn middle_of_stone(editor: &Editor, is_plain: bool) -> Vec<u8> {
    let (width, pixels) = picture(editor, &format!("block-picture?state=stone&plain={is_plain}"));
    assert_eq!(width, 64);
    pixels[4 * (30 * 64 + 32)..][..3].to_vec()
}

#[test]
fn the_users_jar_is_found_and_a_named_pack_lies_over_it() {
    let world = World::flat();
    let editor = open(&world, home_with_jar(TOP), &[]);
    let [found, plain] = ["look", "look?plain=true"].map(|route| editor.get(route).json());
    assert!(found["sources"][0].as_str().unwrap().ends_with("26.1.jar"), "{found}");
    assert_eq!([&plain["sources"], &plain["isAvailable"]], [&json!([]), &json!(true)]);
    assert_ne!(found["version"], plain["version"]);
    assert_eq!(middle_of_stone(&editor, false), [200, 0, 0]);
    assert_ne!(middle_of_stone(&editor, true), [200, 0, 0]);
    let [cell, columns] = ["cell", "columns"].map(|key| found[key].as_u64().unwrap());
    assert_eq!(u64::from(picture(&editor, "atlas").0), cell * columns);
    let refused = editor.get("block-picture?state=stoen");
    assert!(refused.status == 400 && refused.text().contains("stoen"), "{}", refused.text());

    let home = home_with_jar(TOP);
    let pack = home.path().join("blue.zip");
    write_zip(&pack, &[(TEXTURE, &texture([0, 0, 200]))]);
    let editor = open(&world, home, &["--assets", pack.to_str().unwrap()]);
    assert_eq!(editor.get("look").json()["sources"][1], json!(pack));
    assert_eq!(middle_of_stone(&editor, false), [0, 0, 200]);
}

#[test]
fn a_damaged_jar_is_explained_if_it_was_found_and_refused_if_it_was_named() {
    let world = World::flat();
    let editor = open(&world, home_with_jar("{"), &[]);
    let look = editor.get("look").json();
    assert_eq!([&look["sources"], &look["isAvailable"]], [&json!([]), &json!(false)]);
    assert!(look["problem"].as_str().unwrap().contains(MODEL), "{look}");

    let jar = editor.home.path().join(".minecraft/versions/26.1/26.1.jar");
    let options = ["--no-browser", "--assets", jar.to_str().unwrap()];
    let output = world.command("open", &options).output().unwrap();
    let error = String::from_utf8_lossy(&output.stderr);
    assert!(!output.status.success() && output.stdout.is_empty(), "{error}");
    assert!(error.contains("26.1.jar") && error.contains("is not valid JSON"), "{error}");
}
