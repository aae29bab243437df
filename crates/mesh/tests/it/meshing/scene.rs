//! Small worlds to mesh, and their meshes as faces.

use chunkwright_blocks::{Biome, BlockState, DataVersion};
use chunkwright_chunk::{ChunkWriter, Record, Section};
use chunkwright_geom::{BlockPos, ChunkPos, SectionMask};
use chunkwright_mesh::Look;
use chunkwright_mesh::meshing::{ChunkMesh, ChunkRequest, Detail, SectionMesh, WorldMesher};
use chunkwright_nbt::Compound;
use chunkwright_testkit::TempDir;
use chunkwright_testkit::mesh::{self, Face};
use chunkwright_world::folder::{Generator, NewLevel};
use chunkwright_world::{DimensionId, Key, Progress, Spill, Spool, World};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, LazyLock};

pub(super) static OVERWORLD: LazyLock<DimensionId> = LazyLock::new(DimensionId::overworld);
pub(super) static LOOK: LazyLock<Arc<Look>> = LazyLock::new(Look::built_in);

/// Blocks in otherwise empty chunks.
#[derive(Clone, Default)]
pub(super) struct Scene {
    pub blocks: BTreeMap<BlockPos, BlockState>,
    /// Those that a ceiling has removed.
    pub cut_away: BTreeMap<BlockPos, BlockState>,
    pub block_entities: BTreeMap<BlockPos, Compound>,
    /// Whether it has the biomes of [`mixed_biome`].
    pub mixes_biomes: bool,
}

pub(super) struct TestWorld {
    pub world: World,
    pub chunks: BTreeSet<ChunkPos>,
    _folder: TempDir,
}

pub(super) fn state(text: &str) -> BlockState {
    DataVersion::NEWEST.release().parse(text).unwrap().state()
}

pub(super) fn mixed_biome(pos: BlockPos) -> Biome {
    let number = (pos.x >> 3) + (pos.y >> 2) / 3 + (pos.z >> 2) / 3;
    Biome::named(["plains", "swamp", "badlands"][number.rem_euclid(3) as usize])
}

pub(super) fn faces(sections: &[SectionMesh]) -> Vec<Face> {
    let of =
        |it: &SectionMesh| mesh::faces([it.pos.x, it.pos.y, it.pos.z], &it.vertices, it.opaque);
    let mut faces = Vec::from_iter(sections.iter().flat_map(of));
    faces.sort();
    faces
}

pub(super) fn all_faces(meshes: Vec<ChunkMesh>) -> Vec<Face> {
    faces(&Vec::from_iter(meshes.into_iter().flat_map(|mesh| mesh.sections)))
}

pub(super) fn mesher(world: &World) -> WorldMesher<'_> {
    WorldMesher { world, before: None, dimension: &OVERWORLD, ceiling: None, look: &LOOK }
}

pub(super) fn mesh<'a>(
    mesher: WorldMesher<'_>,
    chunks: impl IntoIterator<Item = &'a ChunkPos>,
    detail: Detail,
) -> Vec<ChunkMesh> {
    let requests = chunks.into_iter().map(|&pos| ChunkRequest { pos, detail, version: None });
    mesher.mesh(&Vec::from_iter(requests), &Progress::default()).unwrap()
}

impl Scene {
    pub(super) fn fill(&mut self, from: [i32; 3], to: [i32; 3], block: &str) -> &mut Self {
        let (bounds, state) = (chunkwright_geom::Bounds::new(from.into(), to.into()), state(block));
        self.blocks.extend(bounds.positions().map(|pos| (pos, state)));
        self
    }

    pub(super) fn set(&mut self, at: [i32; 3], block: &str) -> &mut Self {
        self.fill(at, at, block)
    }

    pub(super) fn get(&self, pos: BlockPos) -> BlockState {
        self.blocks.get(&pos).copied().unwrap_or_default()
    }

    /// A world with only the chunks that have blocks.
    pub(super) fn world(&self) -> TestWorld {
        let level = NewLevel {
            name: "Scene".into(),
            version: DataVersion::NEWEST,
            seed: 0,
            spawn: BlockPos::new(0, 0, 0),
            generator: Generator::Flat,
        };
        let folder = TempDir::new().unwrap();
        let world =
            World::create(folder.path(), &level, 0, &Progress::default(), |_| Ok(())).unwrap();
        let sections = BTreeSet::from_iter(self.blocks.keys().map(|pos| (pos.chunk(), pos.y >> 4)));
        let chunks = sections.iter().map(|&(chunk, _)| chunk).collect();
        let world = TestWorld { world, chunks, _folder: folder };
        for &chunk in &world.chunks {
            let layers = sections.iter().filter(|it| it.0 == chunk).map(|it| it.1);
            let record = world.world.new_chunk(chunk, |writer| {
                layers.for_each(|y| self.write(writer, y));
                Ok(())
            });
            world.put(Key::terrain(&OVERWORLD, chunk), &record.unwrap());
        }
        world
    }

    fn write(&self, writer: &mut ChunkWriter<'_>, y: i32) {
        let section = writer.chunk().pos().section(y);
        let blocks = Section::from_fn(|cell| self.get(section.block(cell)));
        writer.write(y, &blocks, &SectionMask::FULL).unwrap();
        for (&pos, data) in self.block_entities.iter().filter(|it| it.0.section() == section) {
            writer.set_block_entity(pos, data.clone());
        }
        if self.mixes_biomes {
            let biomes = Vec::from_iter((0..4096).map(|cell| mixed_biome(section.block(cell))));
            for &biome in BTreeSet::from_iter(&biomes) {
                writer
                    .set_biome(y, biome, &SectionMask::from_fn(|it| biomes[it] == biome))
                    .unwrap();
            }
        }
    }
}

impl TestWorld {
    pub(super) fn put(&self, key: Key, record: &Record) {
        self.world.store().put([(key, Some(Spool::new(Spill::Temporary).put(record).unwrap()))]);
    }

    pub(super) fn meshes(&self, detail: Detail) -> Vec<ChunkMesh> {
        mesh(mesher(&self.world), &self.chunks, detail)
    }
}
