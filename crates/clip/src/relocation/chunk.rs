//! The positions that a chunk's own records store, beside those of its entities and block entities.

use super::{Referent, Relocation, relocate};
use chunkwright_chunk::Layer;
use chunkwright_geom::{BlockPos, ChunkPos};
use chunkwright_nbt::{Compound, List, Value};

/// A move of whole chunks. Every position follows, also one that points out of the moved chunks,
/// so that an area can be moved in several steps. Only one that names a third dimension stays.
#[derive(Clone, Copy, Debug)]
pub struct ChunkMove<'a> {
    /// How many chunks further on each chunk lands.
    pub offset: ChunkPos,
    /// The dimension that the chunks come from.
    pub source: &'a str,
    /// The dimension that they go to.
    pub target: &'a str,
}

impl Relocation for ChunkMove<'_> {
    fn block(&self, pos: BlockPos, _: Referent) -> Option<BlockPos> {
        let [x, z] = self.in_blocks();
        Some(BlockPos::new(pos.x.checked_add(x)?, pos.y, pos.z.checked_add(z)?))
    }

    fn point(&self, [x, y, z]: [f64; 3]) -> Option<[f64; 3]> {
        let [dx, dz] = self.in_blocks().map(f64::from);
        Some([x + dx, y, z + dz])
    }

    fn source_dimension(&self) -> Option<&str> {
        Some(self.source)
    }

    fn target_dimension(&self) -> Option<&str> {
        Some(self.target)
    }
}

impl ChunkMove<'_> {
    /// Moves every position in the NBT of one record, of any version from 1.14 on.
    pub fn apply(&self, layer: Layer, root: &mut Compound) {
        match layer {
            Layer::Terrain => self.terrain(unwrapped(root, "Level")),
            Layer::Entities => {
                shift_array(root.get_mut("Position"), &self.in_chunks());
                compounds(root, &["Entities"], |entity| relocate(entity, self));
            }
            Layer::Poi => {
                let [x, z] = self.in_blocks();
                for section in values(unwrapped(root, "Data").compound_mut("Sections")) {
                    let Value::Compound(section) = section else { continue };
                    compounds(section, &["Records"], |point| {
                        shift_array(point.get_mut("pos"), &[x, 0, z]);
                    });
                }
            }
            Layer::Notes => {}
        }
    }

    fn terrain(&self, chunk: &mut Compound) {
        shift(chunk, ["xPos", "zPos"], self.in_chunks());
        compounds(chunk, &["entities", "Entities"], |entity| relocate(entity, self));
        compounds(chunk, &["block_entities", "TileEntities"], |block_entity| {
            shift(block_entity, ["x", "z"], self.in_blocks());
            relocate(block_entity, self);
        });
        let shift_tick = |tick: &mut Compound| shift(tick, ["x", "z"], self.in_blocks());
        compounds(chunk, &["block_ticks", "fluid_ticks", "TileTicks", "LiquidTicks"], shift_tick);
        if let Some(upgrade) = chunk.compound_mut("UpgradeData") {
            compounds(upgrade, &["neighbor_block_ticks", "neighbor_fluid_ticks"], shift_tick);
        }
        for key in ["structures", "Structures"] {
            chunk.compound_mut(key).into_iter().for_each(|it| self.structures(it));
        }
    }

    fn structures(&self, structures: &mut Compound) {
        for references in values(structures.compound_mut("References")) {
            let Value::LongArray(references) = references else { continue };
            for packed in references {
                let x = (*packed as i32).wrapping_add(self.offset.x);
                let z = ((*packed >> 32) as i32).wrapping_add(self.offset.z);
                *packed = i64::from(z) << 32 | i64::from(x.cast_unsigned());
            }
        }
        for key in ["starts", "Starts"] {
            let starts = values(structures.compound_mut(key)).filter_map(Value::as_compound_mut);
            starts.for_each(|start| self.structure_start(start));
        }
    }

    fn structure_start(&self, start: &mut Compound) {
        let by @ [x, z] = self.in_blocks();
        let shift_box = |corners: Option<&mut Value>| shift_array(corners, &[x, 0, z, x, 0, z]);
        shift(start, ["ChunkX", "ChunkZ"], self.in_chunks());
        shift_box(start.get_mut("BB"));
        compounds(start, &["Processed"], |chunk| shift(chunk, ["X", "Z"], self.in_chunks()));
        compounds(start, &["Children"], |piece| {
            shift_box(piece.get_mut("BB"));
            shift(piece, ["TPX", "TPZ"], by);
            shift(piece, ["PosX", "PosZ"], by);
            let entrances = piece.list_mut("Entrances").into_iter().flat_map(|it| it.iter_mut());
            entrances.for_each(|entrance| shift_box(Some(entrance)));
            compounds(piece, &["junctions"], |it| shift(it, ["source_x", "source_z"], by));
        });
    }

    fn in_chunks(&self) -> [i32; 2] {
        [self.offset.x, self.offset.z]
    }

    fn in_blocks(&self) -> [i32; 2] {
        self.in_chunks().map(|chunks| chunks.saturating_mul(16))
    }
}

/// What lies under the key that older versions wrap a record in, or else the record itself.
fn unwrapped<'a>(root: &'a mut Compound, wrapper: &str) -> &'a mut Compound {
    if root.compound(wrapper).is_none() {
        return root;
    }
    root.compound_mut(wrapper).expect("it was just seen")
}

/// Visits the compounds in the lists under these keys.
fn compounds(parent: &mut Compound, keys: &[&str], mut visit: impl FnMut(&mut Compound)) {
    for key in keys {
        parent.list_mut(key).into_iter().flat_map(List::compounds_mut).for_each(&mut visit);
    }
}

fn values(map: Option<&mut Compound>) -> impl Iterator<Item = &mut Value> {
    map.into_iter().flat_map(Compound::iter_mut).map(|(_, value)| value)
}

fn shift(data: &mut Compound, keys: [&str; 2], by: [i32; 2]) {
    for (key, by) in keys.into_iter().zip(by) {
        if let Some(Value::Int(value)) = data.get_mut(key) {
            *value = value.wrapping_add(by);
        }
    }
}

fn shift_array(array: Option<&mut Value>, by: &[i32]) {
    if let Some(Value::IntArray(ints)) = array
        && ints.len() == by.len()
    {
        ints.iter_mut().zip(by).for_each(|(int, &by)| *int = int.wrapping_add(by));
    }
}
