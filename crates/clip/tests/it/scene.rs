//! Small clips whose blocks, block entities and entities are given as text.

use crate::support::{self, state};
use chunkwright_blocks::DataVersion;
use chunkwright_chunk::Section;
use chunkwright_clip::schematic::{self, Format};
use chunkwright_clip::{Clip, ClipSource, ClipWriter, Extra, Piece, Placement, Role};
use chunkwright_fs::Disk;
use chunkwright_geom::{BlockPos, Bounds, Shape};
use chunkwright_nbt::{Compound, Value};
use chunkwright_testkit::TempDir;
use chunkwright_world::{Progress, View};
use std::path::PathBuf;
use std::sync::Arc;

/// 1.21.11
pub(crate) const VERSION: DataVersion = DataVersion(4671);
/// The lowest corner and the origin of every scene.
pub(crate) const CORNER: BlockPos = BlockPos::new(48, 0, 48);
/// Where a scene's one block entity is.
const BLOCK: BlockPos = BlockPos::new(49, 1, 49);
pub(crate) const FORMATS: [Format; 4] =
    [Format::Sponge3, Format::Sponge2, Format::Litematic, Format::Structure];

pub(crate) fn snbt(text: &str) -> Compound {
    text.parse::<Value>().unwrap().as_compound().unwrap().clone()
}

/// A cube of `side` blocks of one kind in the overworld, with data at [`BLOCK`] and entities.
pub(crate) fn scene(side: i32, block: &str, data: Option<&str>, entities: &[&str]) -> Arc<Clip> {
    let mut writer = ClipWriter::new().unwrap();
    writer.provenance.source = ClipSource::World("minecraft:overworld".into());
    if side > 0 {
        let (at, far) = (CORNER.section(), CORNER.offset(side - 1, side - 1, side - 1));
        let section = (at.y, Section::uniform(state(block)), Bounds::new(CORNER, far).mask(at));
        writer.add(at.chunk(), Piece { sections: vec![section], ..Piece::default() }).unwrap();
    }
    let data = data.map(|it| Extra::new(Role::BlockEntity, BLOCK, VERSION, &snbt(it)));
    for extra in entities.iter().map(|it| Extra::entity(VERSION, &snbt(it)).unwrap()).chain(data) {
        writer.add(extra.pos.chunk(), Piece { extras: vec![extra], ..Piece::default() }).unwrap();
    }
    Arc::new(writer.finish(CORNER, VERSION).unwrap())
}

pub(crate) fn save(clip: &Arc<Clip>, format: Format, folder: &TempDir) -> PathBuf {
    let path = folder.path().join(format!("{format}.{}", format.extension()));
    let (placement, to) = (Placement::in_place(clip.clone()), (&Disk::default(), &*path));
    let warnings = schematic::save(&placement, format, VERSION, to, &Progress::default());
    assert_eq!(warnings.unwrap(), [""; 0], "{format}");
    path
}

/// The one entity of a placement.
pub(crate) fn only_entity(placement: &Placement) -> Compound {
    let [entity] = support::entities(placement).try_into().unwrap();
    entity
}

/// The one block entity of a placement, moved and turned.
pub(crate) fn only_block_entity(placement: &Placement) -> Compound {
    let [(_, extra)] = placement.extras(placement.bounds().unwrap()).unwrap().try_into().unwrap();
    placement.block_entity(&extra, placement.clip().block(extra.pos).unwrap().unwrap())
}

#[track_caller]
pub(crate) fn assert_has(data: &Compound, expected: &str) {
    for (key, value) in snbt(expected).iter() {
        assert_eq!(data.get(&key.to_str()), Some(value), "{key} of {data}");
    }
}
