//! Backups and other worlds: restoring, comparing, importing and exporting.

mod export;
mod faults;
mod import;
mod restore;
mod snapshots;
mod sources;

use std::fs::{self, File};
use std::io::Write;
use std::path::Path;

use chunkwright::__program::commands::registry;
use chunkwright_builder::{CommandError, Name, Reply, Session};
use chunkwright_edit::Editor;
use chunkwright_geom::Seed;
use chunkwright_testkit::{Dimension, Layer, TempDir, Tree, Value, nbt};
use chunkwright_world::{DimensionId, Progress};
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use crate::support::World;

/// A path as one word of a command.
fn quoted(path: impl AsRef<Path>) -> String {
    format!("\"{}\"", path.as_ref().display().to_string().replace('\\', "/"))
}

/// The command that selects the whole chunks between two corners, in any height that the tests use.
fn select_chunks([west, north]: [i32; 2], [east, south]: [i32; 2]) -> String {
    format!("//pos {},-2032,{} {},2031,{}", west * 16, north * 16, east * 16 + 15, south * 16 + 15)
}

fn write_zip<N: AsRef<Path>>(path: &Path, entries: impl IntoIterator<Item = (N, Vec<u8>)>) {
    let mut zip = ZipWriter::new(File::create(path).unwrap());
    for (name, bytes) in entries {
        zip.start_file(name.as_ref().to_str().unwrap(), SimpleFileOptions::default()).unwrap();
        zip.write_all(&bytes).unwrap();
    }
    zip.finish().unwrap();
}

fn unzip(path: impl AsRef<Path>) -> TempDir {
    let folder = TempDir::new().unwrap();
    ZipArchive::new(File::open(path).unwrap()).unwrap().extract(&folder).unwrap();
    folder
}

/// An armour stand in the middle of a block, whose UUID ends in `id`.
fn stand([x, y, z]: [i32; 3], id: i32) -> Value {
    let [x, y, z] = [f64::from(x) + 0.5, f64::from(y), f64::from(z) + 0.5];
    nbt!({"id": "minecraft:armor_stand", "Pos": [x, y, z], "UUID": [I; 1, 2, 3, id]})
}

fn put_entities(world: &World, [x, z]: [i32; 2], entities: Vec<Value>) {
    let version = world.overworld().chunk([x, z]).unwrap().at("DataVersion").unwrap().clone();
    let record = nbt!({"DataVersion": version, "Position": [I; x, z], "Entities": entities});
    world.overworld().write(Layer::Entities, [x, z], &record);
}

fn entities(world: &World, chunk: [i32; 2]) -> Vec<Value> {
    let record = world.overworld().read(Layer::Entities, chunk);
    record.map(|it| it.items("Entities").to_vec()).unwrap_or_default()
}

/// Overwrites the start of the compressed data of chunk 0,0.
fn damage_first_chunk(dimension: &Dimension) {
    let path = dimension.path().join("region/r.0.0.mca");
    let mut bytes = fs::read(&path).unwrap();
    let start = u32::from_be_bytes([0, bytes[0], bytes[1], bytes[2]]) as usize * 4096;
    bytes[start + 5..start + 40].fill(0xAB);
    fs::write(path, bytes).unwrap();
}

/// A session as on a server, whose file names stay in the world's own folders.
fn confined_session(editor: &Editor) -> Session {
    Session::new(Name::console(), editor.world(), DimensionId::overworld(), Seed::new(1)).unwrap()
}

fn run(session: &mut Session, editor: &Editor, line: &str) -> Result<Reply, CommandError> {
    let invocation = registry().parse(line, editor.world().version())?;
    let reply = session.run(invocation, editor, &Progress::default())?;
    editor.save()?;
    Ok(reply)
}
