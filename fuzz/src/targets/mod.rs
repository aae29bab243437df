//! The targets, and what several of them need.

mod arenas;
mod block_log;
mod cassette;
mod chunk;
mod chunk_list;
mod clip;
mod command;
mod conversion;
mod draft;
mod entity_filter;
mod nbt;
mod nbt_path;
mod pack;
mod packet;
mod query;
mod rcon;
mod region;
mod repair;
mod schematic;
mod selection;
mod site;
mod snbt;
mod zones;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use chunkwright::__program::commands::registry;
use chunkwright_builder::Session;
use chunkwright_chunk::checksum;
use chunkwright_clip::{Clip, Placement};
use chunkwright_edit::{Editor, HistoryConfig};
use chunkwright_geom::{Axis, BlockPos, Seed, Shape, Transform, sections};
use chunkwright_terrain::{NewWorld, Terrain};
use chunkwright_testkit::TempDir;
use chunkwright_world::{Access, DimensionId, Progress, World};

use crate::Target;

/// All targets.
pub const TARGETS: &[Target] = &[
    arenas::TARGET,
    block_log::TARGET,
    cassette::TARGET,
    chunk::TARGET,
    chunk_list::TARGET,
    clip::TARGET,
    command::TARGET,
    conversion::TARGET,
    draft::TARGET,
    entity_filter::TARGET,
    nbt::TARGET,
    nbt_path::TARGET,
    pack::TARGET,
    packet::TARGET,
    query::TARGET,
    rcon::TARGET,
    region::TARGET,
    repair::TARGET,
    schematic::TARGET,
    selection::TARGET,
    site::TARGET,
    snbt::TARGET,
    zones::TARGET,
];

/// Stands between the parts of an input that has several.
const SEPARATOR: &[u8] = b"<part>";

/// The parts of an input. Those that it lacks are empty.
fn parts<const N: usize>(mut input: &[u8]) -> [&[u8]; N] {
    [(); N].map(|()| {
        let end = input.windows(SEPARATOR.len()).position(|bytes| bytes == SEPARATOR);
        let (part, rest) = input.split_at(end.unwrap_or(input.len()));
        input = rest.strip_prefix(SEPARATOR).unwrap_or_default();
        part
    })
}

fn encoded(value: &impl serde::Serialize) -> Vec<u8> {
    postcard::to_stdvec(value).expect("plain data serialises")
}

/// A length and a checksum.
fn measures(bytes: &[u8]) -> Vec<u8> {
    [bytes.len() as u64, checksum(bytes)].map(u64::to_le_bytes).concat()
}

/// A path in a folder that lasts as long as the thread.
fn scratch(name: &str) -> PathBuf {
    thread_local! {
        static FOLDER: TempDir = TempDir::new().expect("there is a temporary folder");
    }
    FOLDER.with(|folder| folder.path().join(name))
}

fn write(path: &Path, bytes: &[u8]) {
    std::fs::write(path, bytes).expect("the temporary folder can be written");
}

/// The path of a superflat of four chunks, which is made on the first call with its name.
fn flat_world(name: &str) -> PathBuf {
    let path = scratch(name);
    if !path.exists() {
        let flat = NewWorld { terrain: Terrain::Flat, radius: 1, ..NewWorld::DEFAULT };
        flat.create(&path, &Progress::default()).expect("the folder is new");
    }
    path
}

fn dry_run(path: &Path) -> anyhow::Result<Editor> {
    Ok(Editor::open(World::open(path, Access::Read)?, &HistoryConfig::default())?)
}

/// A session that has selected a few blocks of a [`flat_world`].
fn selecting(name: &str, editor: &Editor) -> anyhow::Result<Session> {
    let world = editor.world();
    let session = name
        .parse()
        .and_then(|name| Session::new(name, world, DimensionId::overworld(), Seed::new(1)));
    let mut session = session.map_err(anyhow::Error::msg)?;
    run_line(&mut session, "//pos 1,-62,1 2,-60,3", editor)?;
    Ok(session)
}

fn run_line(session: &mut Session, line: &str, editor: &Editor) -> anyhow::Result<()> {
    let command = registry().parse(line, editor.world().version());
    let reply = command.and_then(|command| session.run(command, editor, &Progress::default()));
    reply.map(drop).map_err(anyhow::Error::msg)
}

/// Reads what a paste would, as the clip is and turned.
fn place(clip: &Arc<Clip>) -> anyhow::Result<()> {
    for degrees in [0.0, 90.0, 30.0] {
        let turn = Transform::rotate(Axis::Y, degrees)?;
        let placement = Placement::new(clip.clone(), turn, BlockPos::new(1, 2, 3));
        let Some(bounds) = placement.bounds() else { continue };
        for section in sections(&placement, bounds).take(2) {
            placement.mask(section);
            placement.section(section)?;
            placement.biomes(section)?.areas().for_each(drop);
            placement.extras(section.bounds())?;
        }
        for chunk in placement.entity_chunks()?.into_iter().take(4) {
            placement.entities(chunk)?;
        }
    }
    Ok(())
}
