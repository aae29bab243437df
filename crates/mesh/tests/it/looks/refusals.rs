//! Packs that are damaged or too large.

use super::{RED, TestPack, cube, png};
use chunkwright_mesh::Look;
use chunkwright_testkit::TempDir;
use serde_json::{Value, json};
use std::fs;

const MODEL: &str = "assets/minecraft/models/block/stone.json";
const TEXTURE: &str = "assets/minecraft/textures/block/red.png";

#[test]
fn a_file_that_is_no_pack_is_refused_with_its_path() {
    let folder = TempDir::new().unwrap();
    let good = TestPack::red_stone().write_zip(&folder.path().join("good.zip"));
    let bytes = fs::read(&good).unwrap();
    let mut flipped = bytes.clone();
    flipped[80] ^= 0xff;
    for (name, content) in [("short", &bytes[..200]), ("empty", b""), ("flipped", &flipped)] {
        fs::write(folder.path().join(name), content).unwrap();
    }
    TestPack::default().file("data/a.json", "{}").write_zip(&folder.path().join("data"));
    for (name, reason) in [
        ("absent", "it does not exist"),
        ("short", "it is not a zip file, or is damaged"),
        ("empty", "it is not a zip file, or is damaged"),
        ("flipped", "stone.json` cannot be read"),
        ("data", "it has no `assets` folder"),
        (".", "it has no `assets` folder"),
    ] {
        let error = Look::from_packs(&[good.clone(), folder.path().join(name)]).expect_err(name);
        assert!(error.reason.contains(reason) && error.path == folder.path().join(name), "{error}");
    }
}

#[test]
fn a_damaged_or_outsized_file_refuses_its_pack() {
    let pack = TestPack::red_stone;
    let mut crowded = cube("block/red");
    crowded["elements"] = Value::from(vec![crowded["elements"][0].clone(); 101]);
    let many = json!({"multipart": vec![json!({"apply": {"model": "block/stone"}}); 100]});
    let water = "assets/minecraft/textures/block/water_still.png";
    for (pack, reason) in [
        (
            pack().file(MODEL, "{\n\"parent\": "),
            "stone.json` is not valid JSON: EOF while parsing a value at line 2",
        ),
        (pack().file(MODEL, "[".repeat(100_000)), "stone.json` is not valid JSON"),
        (pack().file(MODEL, " ".repeat(5 << 20)), "more than the limit of 4194304 bytes"),
        (pack().file(TEXTURE, "GIF89a"), "red.png` is in the GIF format"),
        (
            pack().file(TEXTURE, &png(1, &[RED])[..45]),
            "red.png` is a PNG picture that has been cut short",
        ),
        (pack().file(TEXTURE, png(8193, &[RED; 8193])), "red.png` has 8193x1 pixels"),
        (pack().file(water, ""), "water_still.png` is empty"),
        (
            pack().model("stone", &crowded).blockstate("stone", &many),
            "10000 elements for one state",
        ),
    ] {
        let error = pack.load().expect_err(reason);
        assert!(error.to_string().contains(reason), "{error}");
    }
}
