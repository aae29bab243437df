//! A landscape of hills, rivers, beaches and woods.

mod habitat;
mod relief;
mod trees;

use chunkwright_blocks::{Biome, BlockState};
use chunkwright_chunk::{ChunkWriter, Fault, Section};
use chunkwright_geom::{BlockPos, Bounds, ChunkPos, Height, SECTION_VOLUME, SectionMask, Seed};

use crate::class::{PlantPart, block};
use habitat::pick;
use relief::{Column, Relief, SEA};

/// The layers that differ from column to column. Beneath them is rock, and above them air.
const VARIED_LAYERS: Height = Height::new(32, 175);

pub(crate) struct Hills {
    relief: Relief,
    seed: Seed,
}

impl Hills {
    pub(crate) fn new(seed: Seed) -> Self {
        Self { relief: Relief::new(seed), seed }
    }

    pub(crate) fn generate(&self, writer: &mut ChunkWriter<'_>) -> Result<(), Fault> {
        let (chunk, height) = (writer.chunk().pos(), writer.chunk().height());
        let columns = Columns::around(&self.relief, chunk);
        let (stone, deepslate) = (block("stone"), block("deepslate"));
        for y in height.min_y >> 4..VARIED_LAYERS.min_y >> 4 {
            let rock = Section::uniform(if y < 0 { deepslate } else { stone });
            writer.write(y, &rock, &SectionMask::FULL)?;
        }
        let floor = SectionMask::from_fn(|cell| cell < 256);
        writer.write(height.min_y >> 4, &Section::uniform(block("bedrock")), &floor)?;
        for (y, blocks) in VARIED_LAYERS.sections().zip(&self.blocks(chunk, &columns).0) {
            writer.write(y, &Section::from_fn(|cell| blocks[cell]), &SectionMask::FULL)?;
        }
        for (biome, cells) in columns.biomes() {
            height.sections().try_for_each(|y| writer.set_biome(y, biome, &cells))?;
        }
        Ok(())
    }

    /// Dry ground with open sky, as near to the origin as there is any.
    pub(crate) fn spawn(&self) -> BlockPos {
        let ring = |r: i32| {
            let side = move |n| [(n, -r), (r, n), (-n, r), (-r, -n)];
            (-r..r.max(1)).flat_map(side).map(|(x, z)| (4 * x, 4 * z))
        };
        let stand = |(x, z)| {
            let Column { height, .. } = self.relief.column(x, z);
            let feet = Some(BlockPos::new(x, height + 1, z)).filter(|_| height > SEA)?;
            let trees = self.trees(Bounds::new(feet, feet));
            trees.into_iter().all(|(pos, _)| (pos.x, pos.z) != (x, z)).then_some(feet)
        };
        (0..).flat_map(ring).find_map(stand).expect("the rings never end")
    }

    fn trees(&self, area: Bounds) -> impl IntoIterator<Item = (BlockPos, BlockState)> {
        trees::grow(&self.relief, self.seed.derive(9), area)
    }

    fn blocks(&self, chunk: ChunkPos, columns: &Columns) -> Blocks {
        let mut blocks =
            Blocks(vec![[BlockState::AIR; SECTION_VOLUME]; VARIED_LAYERS.sections().count()]);
        let (stone, water) = (block("stone"), block("water"));
        for foot in chunk.bounds(Height::new(0, 0)).positions() {
            let (x, z) = (foot.x & 15, foot.z & 15);
            let column @ Column { height, habitat, .. } = columns.at(x, z);
            let is_rock = is_steep(height, |dx, dz| columns.at(x + dx, z + dz).height);
            let [surface, subsoil] =
                if is_rock { [stone; 2] } else { [habitat.surface, habitat.subsoil].map(block) };
            for y in VARIED_LAYERS.min_y..=height.max(SEA) {
                let state = match height - y {
                    ..0 => water,
                    0 => surface,
                    1..4 => subsoil,
                    _ => stone,
                };
                blocks.set(foot.offset(0, y, 0), state);
            }
            if let Some(plant) = self.plant(foot, column).filter(|_| !is_rock) {
                blocks.set(foot.offset(0, height + 1, 0), block(plant));
            }
        }
        let area = chunk.bounds(VARIED_LAYERS);
        for (pos, state) in self.trees(area).into_iter().filter(|(pos, _)| area.contains(*pos)) {
            blocks.set(pos, state);
            let is_lowest = pos.y == columns.at(pos.x & 15, pos.z & 15).height + 1;
            if is_lowest && PlantPart::of(state) == Some(PlantPart::Trunk) {
                blocks.set(pos.offset(0, -1, 0), block("dirt"));
            }
        }
        blocks
    }

    fn plant(&self, foot: BlockPos, Column { habitat, patch, .. }: Column) -> Option<&'static str> {
        let draw = self.seed.derive(10).at(foot) % 1000;
        let flowers = if patch > 0.5 { 160 } else { 4 };
        if 1000 - draw > flowers || habitat.flowers.is_empty() {
            return pick(habitat.plants, draw);
        }
        let bed = self.seed.derive(11).at(BlockPos::new(foot.x >> 3, 0, foot.z >> 3));
        Some(habitat.flowers[bed as usize % habitat.flowers.len()])
    }
}

/// Whether a column of this height is too steep for soil, given the heights beside it.
fn is_steep(height: i32, beside: impl Fn(i32, i32) -> i32) -> bool {
    let drop = |(dx, dz)| height - beside(dx, dz);
    [(-1, 0), (1, 0), (0, -1), (0, 1)].into_iter().any(|side| drop(side) > 2)
}

/// The columns of a chunk and of a border around it.
struct Columns(Vec<Column>);

impl Columns {
    fn around(relief: &Relief, chunk: ChunkPos) -> Self {
        let row = |z| (-1..=16).map(move |x| relief.column(chunk.x * 16 + x, chunk.z * 16 + z));
        Self((-1..=16).flat_map(row).collect())
    }

    fn at(&self, x: i32, z: i32) -> Column {
        self.0[((z + 1) * 18 + x + 1) as usize]
    }

    /// Each biome with its cells. The game keeps one for each square of 4x4 columns.
    fn biomes(&self) -> impl Iterator<Item = (Biome, SectionMask)> {
        let names: [_; 16] = std::array::from_fn(|square| {
            self.at(square as i32 % 4 * 4 + 2, square as i32 / 4 * 4 + 2).habitat.biome
        });
        (0..16).filter(move |&n| !names[..n].contains(&names[n])).map(move |n| {
            let holds = names.map(|name| name == names[n]);
            let cells = SectionMask::from_fn(|cell| holds[(cell >> 2 & 3) + (cell >> 6 & 3) * 4]);
            (Biome::named(names[n]), cells)
        })
    }
}

/// The [`VARIED_LAYERS`] sections of one chunk.
struct Blocks(Vec<[BlockState; SECTION_VOLUME]>);

impl Blocks {
    fn set(&mut self, pos: BlockPos, state: BlockState) {
        self.0[((pos.y - VARIED_LAYERS.min_y) >> 4) as usize][pos.cell()] = state;
    }
}
