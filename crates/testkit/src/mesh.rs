//! Reads the vertices of the 3D view as its page does, and cuts merged faces up into blocks again.

/// The part of a quad that belongs to one block.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Face {
    /// The block that a click on it picks.
    pub block: [i32; 3],
    /// In 1,024ths of a block from that block's lowest corner, counter-clockwise from the least.
    pub corners: [[i32; 3]; 4],
    /// For each corner, in 1,024ths of the sprite.
    pub uv: [[i32; 2]; 4],
    /// Its cell in the atlas.
    pub sprite: u16,
    /// 1 changed, 2 removed, 4 fluid.
    pub flags: u8,
    /// Whether it is blended.
    pub is_translucent: bool,
    /// For each corner.
    pub colours: [[u8; 3]; 4],
}

/// x, y, z, u, v, red, green and blue.
type Vertex = [f32; 8];

impl Face {
    /// The same face with its least corner first, and within the first repetition of its sprite.
    pub fn normalised(mut self) -> Self {
        let least = (0..4).min_by_key(|&corner| self.corners[corner]).expect("it has corners");
        self.corners.rotate_left(least);
        self.uv.rotate_left(least);
        self.colours.rotate_left(least);
        for axis in 0..2 {
            let first = self.uv.iter().map(|uv| uv[axis]).min().expect("it has corners");
            self.uv.iter_mut().for_each(|uv| uv[axis] -= first / 1024 * 1024);
        }
        self
    }

    /// The sign of its normal along each axis.
    pub fn normal(&self) -> [i32; 3] {
        normal(self.corners.map(|corner| corner.map(|along| along as f32))).map(|it| it as i32)
    }
}

/// The faces of the section at these section coordinates, whose first `opaque` quads are opaque.
pub fn faces(section: [i32; 3], vertices: &[u8], opaque: usize) -> Vec<Face> {
    let (quads, rest) = vertices.as_chunks::<96>();
    assert!(rest.is_empty() && opaque <= quads.len());
    let mut faces = Vec::new();
    for (index, quad) in quads.iter().enumerate() {
        let short = |at: usize| u16::from_le_bytes([quad[at], quad[at + 1]]);
        let float = |at: usize| f32::from_le_bytes([0, 1, 2, 3].map(|byte| quad[at + byte]));
        let vertices = [0, 24, 48, 72].map(|at| {
            let [r, g, b] = [20, 21, 22].map(|offset| f32::from(quad[at + offset]));
            [
                float(at),
                float(at + 4),
                float(at + 8),
                short(at + 12).into(),
                short(at + 14).into(),
                r,
                g,
                b,
            ]
        });
        let cell = Some(i32::from(short(18))).filter(|&cell| cell != 0xffff);
        for piece in if cell.is_some() { vec![vertices] } else { cut(vertices) } {
            let at = cell.map_or_else(|| behind(piece), |it| [it & 15, it >> 8, it >> 4 & 15]);
            let corner = |it: Vertex| [0, 1, 2].map(|axis| (it[axis] - at[axis] as f32) * 1024.0);
            let face = Face {
                block: [0, 1, 2].map(|axis| section[axis] * 16 + at[axis]),
                corners: piece.map(|it| corner(it).map(|along| along.round() as i32)),
                uv: piece.map(|it| [it[3], it[4]].map(|along| along.round() as i32)),
                sprite: short(16),
                flags: quad[23],
                is_translucent: index >= opaque,
                colours: piece.map(|it| [it[5], it[6], it[7]].map(|channel| channel.round() as u8)),
            };
            faces.push(face.normalised());
        }
    }
    faces
}

/// Cuts a rectangle into pieces that are at most one block long.
fn cut([a, b, c, d]: [Vertex; 4]) -> Vec<[Vertex; 4]> {
    let length = |to: Vertex| (0..3).map(|axis| (to[axis] - a[axis]).abs()).sum::<f32>().ceil();
    let (width, height) = (length(b), length(d));
    let between = |from: Vertex, to: Vertex, share: f32| -> Vertex {
        std::array::from_fn(|it| from[it] + (to[it] - from[it]) * share)
    };
    let at = |(s, t): (u8, u8)| {
        let (s, t) = (f32::from(s) / width, f32::from(t) / height);
        between(between(a, b, s), between(d, c, s), t)
    };
    let places = (0..width as u8).flat_map(|s| (0..height as u8).map(move |t| (s, t)));
    places.map(|(s, t)| [(s, t), (s + 1, t), (s + 1, t + 1), (s, t + 1)].map(at)).collect()
}

/// The block just behind the centre of a piece.
fn behind(piece: [Vertex; 4]) -> [i32; 3] {
    let normal = normal(piece.map(|it| [it[0], it[1], it[2]]));
    [0, 1, 2]
        .map(|axis| (piece[0][axis].midpoint(piece[2][axis]) - normal[axis] / 100.0).floor() as i32)
}

fn normal([a, b, c, d]: [[f32; 3]; 4]) -> [f32; 3] {
    [(1, 2), (2, 0), (0, 1)].map(|(i, j)| {
        let along = (c[i] - a[i]) * (d[j] - b[j]) - (c[j] - a[j]) * (d[i] - b[i]);
        if along.abs() < 1e-4 { 0.0 } else { along.signum() }
    })
}
