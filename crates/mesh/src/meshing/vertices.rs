//! The vertices of a section, as the page uploads them.

use super::face::{BLOCK, Face, SPRITE, plane_axes};
use chunkwright_chunk::checksum;
use chunkwright_geom::SectionPos;

/// The flag of a block that a preview changes.
pub(super) const CHANGED: u8 = 1;
/// The flag of the box where a preview removes a block.
pub(super) const REMOVED: u8 = 2;
/// The flag of water and lava.
pub(super) const FLUID: u8 = 4;

/// Stands for the cell of a quad that covers several.
const MANY_CELLS: u16 = u16::MAX;

const VERTEX_BYTES: usize = 24;
const QUAD_BYTES: usize = 4 * VERTEX_BYTES;

/// The quads of one section.
///
/// A quad is four vertices, counter-clockwise seen from its front, and is drawn as the triangles
/// 0-1-2 and 0-2-3. A vertex is 24 bytes, little-endian:
///
/// | Offset | Type | Meaning |
/// |--:|---|---|
/// | 0 | 3 `f32` | x, y and z, in blocks from the section's lowest corner |
/// | 12 | 2 `u16` | u and v, in 1,024ths of the sprite, which repeats |
/// | 16 | `u16` | The sprite |
/// | 18 | `u16` | The cell of its block, or 65,535 for a merged face, whose blocks lie just behind it |
/// | 20 | 3 `u8` | Red, green and blue, which multiply the sprite |
/// | 23 | `u8` | Flags: 1 changed by a preview, 2 removed by a preview, 4 fluid |
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SectionMesh {
    /// The section.
    pub pos: SectionPos,
    /// Stands for its quads and its y.
    pub hash: u64,
    /// How many quads are alpha-tested. They come first.
    pub opaque: usize,
    /// How many quads are blended.
    pub translucent: usize,
    /// The vertices of all its quads.
    pub vertices: Vec<u8>,
}

/// The colour of a face at one place.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Shading {
    /// The colour of its biome tint.
    pub tint: [u8; 3],
    /// The brightness at each corner of the block's side, in the order of [`Face::weights`].
    pub brightness: [u8; 4],
}

/// Collects the quads of a section.
pub(super) struct QuadWriter {
    /// The blocks along the edge of a cell. It is 1 except in a simplified mesh.
    scale: i32,
    opaque: Vec<u8>,
    translucent: Vec<u8>,
}

impl SectionMesh {
    /// How many quads it has.
    pub fn quads(&self) -> usize {
        self.opaque + self.translucent
    }
}

impl QuadWriter {
    pub(super) fn new(scale: i32) -> Self {
        Self { scale, opaque: Vec::new(), translucent: Vec::new() }
    }

    /// Writes a face of the block at `at`, stretched over `size` blocks along its plane's axes.
    pub(super) fn write(&mut self, face: &Face, shading: Shading, at: [i32; 3], size: [i32; 2]) {
        let is_single = size == [1, 1] && self.scale == 1;
        let cell = if is_single { (at[1] << 8 | at[2] << 4 | at[0]) as u16 } else { MANY_CELLS };
        let brightness = face.weights.map(|weights| {
            let share =
                |corner: usize| u32::from(weights[corner]) * u32::from(shading.brightness[corner]);
            (share(0) + share(1) + share(2) + share(3)) / 256
        });
        // The quad is split along its brighter diagonal, so that a dark corner casts no streak.
        let first = usize::from(brightness[0] + brightness[2] < brightness[1] + brightness[3]);
        let (axes, unit) = (plane_axes(face.facing), self.scale as f32 / BLOCK as f32);
        for layer in &face.layers {
            let mut quad = [[0; VERTEX_BYTES]; 4];
            for (index, vertex) in quad.iter_mut().enumerate() {
                let corner = (first + index) % 4;
                let (mut position, mut uv) = (face.corners[corner], layer.uv[corner]);
                for ((axis, length), step) in axes.into_iter().zip(size).zip(layer.uv_steps) {
                    let extra = if position[axis] == BLOCK { length - 1 } else { 0 };
                    position[axis] += extra * BLOCK;
                    for it in 0..2 {
                        // Coordinates that fall along the axis start higher, to stay positive.
                        uv[it] +=
                            extra * step[it] + (length - 1) * SPRITE * i32::from(step[it] < 0);
                    }
                }
                for axis in 0..3 {
                    let along = (position[axis] + at[axis] * BLOCK) as f32 * unit;
                    vertex[axis * 4..][..4].copy_from_slice(&along.to_le_bytes());
                }
                vertex[12..14].copy_from_slice(&(uv[0] as u16).to_le_bytes());
                vertex[14..16].copy_from_slice(&(uv[1] as u16).to_le_bytes());
                vertex[16..18].copy_from_slice(&layer.sprite.to_le_bytes());
                vertex[18..20].copy_from_slice(&cell.to_le_bytes());
                let light = brightness[corner] * u32::from(layer.shade);
                for (byte, tint) in
                    vertex[20..23].iter_mut().zip(layer.colour.unwrap_or(shading.tint))
                {
                    *byte = ((u32::from(tint) * light + 255 * 255 / 2) / (255 * 255)) as u8;
                }
                vertex[23] = face.flags;
            }
            let list = if layer.is_translucent { &mut self.translucent } else { &mut self.opaque };
            list.extend_from_slice(quad.as_flattened());
        }
    }

    /// `None` if it has no quads.
    pub(super) fn finish(self, pos: SectionPos) -> Option<SectionMesh> {
        let Self { opaque: mut vertices, translucent, .. } = self;
        let counts = [&vertices, &translucent].map(|list| list.len() / QUAD_BYTES);
        vertices.extend(translucent);
        let parts = [checksum(&vertices), pos.y as u64, counts[0] as u64];
        (!vertices.is_empty()).then(|| SectionMesh {
            pos,
            hash: checksum(parts.map(u64::to_le_bytes).as_flattened()),
            opaque: counts[0],
            translucent: counts[1],
            vertices,
        })
    }
}
