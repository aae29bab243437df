//! Greedy merging of equal faces in a plane into rectangles.

use super::face::{Face, plane_axes};
use super::vertices::{QuadWriter, Shading};
use chunkwright_geom::SectionPos;
use rustc_hash::FxHashMap;

/// Takes the faces of a section, and writes them as few quads that look the same.
pub(super) struct FaceMerger<'a> {
    writer: QuadWriter,
    /// In the order of their first faces, which keeps the result the same in every run.
    planes: Vec<Plane<'a>>,
    /// The index in `planes` for a face's address, its shading and its level. Equal faces have one
    /// address, since the [`BlockTable`](super::block::BlockTable) interns them.
    indices: FxHashMap<(*const Face, Shading, i32), usize>,
}

/// The blocks of one layer of the section that show the same face.
struct Plane<'a> {
    face: &'a Face,
    shading: Shading,
    level: i32,
    /// A row for each step along the second of the plane's axes, with a bit for each along the first.
    rows: [u16; 16],
}

impl<'a> FaceMerger<'a> {
    pub(super) fn new(scale: i32) -> Self {
        Self { writer: QuadWriter::new(scale), planes: Vec::new(), indices: FxHashMap::default() }
    }

    pub(super) fn add(&mut self, face: &'a Face, shading: Shading, at: [i32; 3]) {
        if mergeable(face, shading) == [false; 2] {
            return self.add_single(face, shading, at);
        }
        let level = at[face.facing.axis() as usize];
        let index = *self.indices.entry((face, shading, level)).or_insert_with(|| {
            self.planes.push(Plane { face, shading, level, rows: [0; 16] });
            self.planes.len() - 1
        });
        let [first, second] = plane_axes(face.facing);
        self.planes[index].rows[at[second] as usize] |= 1 << at[first];
    }

    /// Adds a face that is not merged.
    pub(super) fn add_single(&mut self, face: &Face, shading: Shading, at: [i32; 3]) {
        self.writer.write(face, shading, at, [1, 1]);
    }

    pub(super) fn finish(mut self, pos: SectionPos) -> Option<super::SectionMesh> {
        for Plane { face, shading, level, mut rows } in self.planes {
            let ([first, second], merges) = (plane_axes(face.facing), mergeable(face, shading));
            for row in 0..rows.len() {
                while rows[row] != 0 {
                    let start = rows[row].trailing_zeros();
                    let width = if merges[0] { (rows[row] >> start).trailing_ones() } else { 1 };
                    let run = u16::MAX >> (16 - width) << start;
                    let further =
                        rows[row + 1..].iter().take_while(|&it| merges[1] && it & run == run);
                    let height = 1 + further.count();
                    rows[row..row + height].iter_mut().for_each(|bits| *bits &= !run);
                    let mut at = [level; 3];
                    (at[first], at[second]) = (start as i32, row as i32);
                    self.writer.write(face, shading, at, [width as i32, height as i32]);
                }
            }
        }
        self.writer.finish(pos)
    }
}

/// A face merges along an axis if it repeats there and its brightness does not vary along it.
fn mergeable(face: &Face, shading: Shading) -> [bool; 2] {
    let [a, b, c, d] = shading.brightness;
    [face.repeats[0] && (a, c) == (b, d), face.repeats[1] && (a, b) == (c, d)]
}
