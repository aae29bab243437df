//! The built-in look, and the look from packs.

mod built_in;
mod game;
mod launchers;
mod packs;
mod refusals;

use chunkwright_blocks::{BlockKind, BlockState, DataVersion, bare};
use chunkwright_mesh::{Look, Model, PackError};
use chunkwright_testkit::TempDir;
use serde_json::{Value, json};
use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

const RED: [u8; 4] = [200, 0, 0, 255];
const BLUE: [u8; 4] = [0, 0, 200, 255];

fn state(text: &str) -> BlockState {
    DataVersion::NEWEST.release().parse(text).unwrap().state()
}

/// Every state, but for those that differ from another only in what no model shows.
fn distinct_states() -> impl Iterator<Item = BlockState> {
    let is_distinct = |state: &BlockState| {
        state.get("waterlogged") != Some("true") && state.get("note").is_none_or(|it| it == "0")
    };
    BlockKind::all().flat_map(BlockKind::states).filter(is_distinct)
}

/// Whether the game draws no model for the state.
fn is_invisible(state: BlockState) -> bool {
    let all = |keys: &[&str], value| keys.iter().all(|key| state.get(key) == Some(value));
    match bare(state.kind().name()) {
        "air" | "cave_air" | "void_air" | "barrier" | "light" | "structure_void" => true,
        "water" | "lava" | "bubble_column" | "moving_piston" => true,
        "pitcher_crop" => all(&["half"], "upper") && state.get("age") < Some("3"),
        _ => all(&["up"], "false") && all(&["north", "east", "south", "west"], "none"),
    }
}

/// The lowest and highest corner of all quads, in sixteenths.
fn bounds(model: &Model) -> [[f32; 3]; 2] {
    let along = |axis: usize| model.quads.iter().flat_map(|it| it.corners).map(move |it| it[axis]);
    [f32::min, f32::max].map(|most| [0, 1, 2].map(|it| along(it).reduce(most).unwrap() * 16.0))
}

/// The first pixel of the sprite of the state's first quad.
fn colour(look: &Look, text: &str) -> [u8; 4] {
    look.atlas().sprite(look.model(state(text)).quads[0].sprite).pixels()[0]
}

fn png(width: u32, pixels: &[[u8; 4]]) -> Vec<u8> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, width, pixels.len() as u32 / width);
    encoder.set_color(png::ColorType::Rgba);
    encoder.write_header().unwrap().write_image_data(pixels.as_flattened()).unwrap();
    file
}

/// A whole block whose sides all show the variable `all`.
fn cube(texture: impl Into<Value>) -> Value {
    let sides = ["down", "up", "north", "south", "west", "east"];
    let faces = Value::from_iter(sides.map(|it| (it, json!({"texture": "#all", "cullface": it}))));
    let element = json!({"from": [0, 0, 0], "to": [16, 16, 16], "faces": faces});
    json!({"textures": {"all": texture.into()}, "elements": [element]})
}

/// The files of a pack. Of two with one name the later counts.
#[derive(Clone, Default)]
struct TestPack(std::collections::BTreeMap<String, Vec<u8>>);

impl TestPack {
    /// A pack that draws stone as a red cube.
    fn red_stone() -> Self {
        let pack = Self::default().model("stone", &cube("block/red")).texture("red", RED);
        pack.blockstate("stone", &json!({"variants": {"": {"model": "block/stone"}}}))
    }

    fn file(mut self, name: &str, bytes: impl Into<Vec<u8>>) -> Self {
        self.0.insert(name.into(), bytes.into());
        self
    }

    fn blockstate(self, name: &str, content: &Value) -> Self {
        self.file(&format!("assets/minecraft/blockstates/{name}.json"), content.to_string())
    }

    fn model(self, name: &str, content: &Value) -> Self {
        self.file(&format!("assets/minecraft/models/block/{name}.json"), content.to_string())
    }

    fn texture(self, name: &str, pixel: [u8; 4]) -> Self {
        self.file(&format!("assets/minecraft/textures/block/{name}.png"), png(16, &[pixel; 256]))
    }

    /// Makes it a client jar.
    fn of_version(self, release: &str) -> Self {
        let version = release.parse::<DataVersion>().unwrap().0;
        self.file("version.json", json!({"world_version": version}).to_string())
    }

    fn write_zip(&self, path: &Path) -> PathBuf {
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        let mut zip = ZipWriter::new(File::create(path).unwrap());
        for (name, bytes) in &self.0 {
            zip.start_file(name.as_str(), SimpleFileOptions::default()).unwrap();
            zip.write_all(bytes).unwrap();
        }
        zip.finish().unwrap();
        path.to_owned()
    }

    fn write_folder(&self, path: &Path) -> PathBuf {
        for (name, bytes) in &self.0 {
            fs::create_dir_all(path.join(name).parent().unwrap()).unwrap();
            fs::write(path.join(name), bytes).unwrap();
        }
        path.to_owned()
    }

    fn load(&self) -> Result<Look, PackError> {
        Look::from_packs(&[self.write_zip(&TempDir::new().unwrap().path().join("pack.zip"))])
    }
}
