//! The text of signs, and where it is drawn.

use crate::{Look, Quad};
use chunkwright_blocks::{BlockState, DataVersion};
use chunkwright_convert::{plain_text, sign_lines};
use chunkwright_geom::BlockPos;
use chunkwright_nbt::Compound;
use glam::{DVec3, Vec3};

/// The most characters of a line that are shown. The game fits about 15 on a board, and at most 90.
const LINE_LIMIT: usize = 90;

/// How far the text lies off the board, in blocks.
const GAP: f32 = 0.01;

/// The game's colour of glowing text for each dye. Other text has 40% of that.
const DYES: [(&str, u32); 15] = [
    ("white", 0xffffff),
    ("orange", 0xff681f),
    ("magenta", 0xff00ff),
    ("light_blue", 0x9ac0cd),
    ("yellow", 0xffff00),
    ("lime", 0xbfff00),
    ("pink", 0xff69b4),
    ("gray", 0x808080),
    ("light_gray", 0xd3d3d3),
    ("cyan", 0x00ffff),
    ("purple", 0xa020f0),
    ("blue", 0x0000ff),
    ("brown", 0x8b4513),
    ("green", 0x00ff00),
    ("red", 0xff0000),
];

/// The text on one side of a sign.
#[derive(Clone, Debug, PartialEq)]
pub struct SignText {
    /// The centre of the text, just off the board.
    pub position: [f64; 3],
    /// The way that it faces, in degrees: 0 is south and 90 is west.
    pub yaw: f32,
    /// The width and height of the board.
    pub size: [f32; 2],
    /// Its lines, without their style.
    pub lines: Vec<String>,
    /// As `0xRRGGBB`.
    pub colour: u32,
}

pub(super) fn is_sign(state: BlockState) -> bool {
    state.kind().name().ends_with("sign")
}

/// Whether the stored bytes of a block entity may be those of a sign.
pub(super) fn may_have_text(stored: &[u8]) -> bool {
    [&b"messages"[..], b"Text1"].iter().any(|key| memchr::memmem::find(stored, key).is_some())
}

impl SignText {
    /// One for each side that has text. It lies on the largest quad of the model that faces its way.
    pub(super) fn sides(
        pos: BlockPos,
        state: BlockState,
        (data, version): (&Compound, DataVersion),
        look: &Look,
    ) -> Vec<Self> {
        let Some(front_yaw) = yaw_of(state).filter(|_| is_sign(state)) else { return Vec::new() };
        let front =
            (sign_lines(data, version).to_vec(), data.compound("front_text").unwrap_or(data));
        let back = data.compound("back_text").and_then(|side| {
            let lines = side.list("messages")?.iter().take(4);
            Some((lines.map(|line| plain_text(line, version)).collect(), side))
        });
        let model = look.model(state);
        let text = |(side, yaw): (Option<(Vec<String>, &Compound)>, f32)| {
            let (lines, side) = side.filter(|(lines, _)| lines.iter().any(|it| !it.is_empty()))?;
            let (centre, normal, size) = board(&model.quads, yaw)?;
            let corner = DVec3::from(pos.to_array().map(f64::from));
            Some(Self {
                position: (corner + (centre + normal * GAP).as_dvec3()).into(),
                yaw: (-normal.x).atan2(normal.z).to_degrees().rem_euclid(360.0),
                size,
                lines: lines.iter().map(|line| line.chars().take(LINE_LIMIT).collect()).collect(),
                colour: colour(side),
            })
        };
        [(Some(front), front_yaw), (back, front_yaw + 180.0)].into_iter().filter_map(text).collect()
    }
}

fn yaw_of(state: BlockState) -> Option<f32> {
    let Some(facing) = state.get("facing") else {
        return Some(f32::from(state.get("rotation")?.parse::<u8>().ok()?) * 22.5);
    };
    Some(["south", "west", "north", "east"].iter().position(|&it| it == facing)? as f32 * 90.0)
}

/// The centre, normal and size of the largest quad that faces about this way.
fn board(quads: &[Quad], yaw: f32) -> Option<(Vec3, Vec3, [f32; 2])> {
    let (sin, cos) = yaw.to_radians().sin_cos();
    let measure = |quad: &Quad| {
        let [a, b, c, _] = quad.corners.map(Vec3::from);
        let (area, height) = ((b - a).cross(c - b), (c.y - a.y).abs());
        (a.midpoint(c), area.normalize_or_zero(), [area.length() / height, height])
    };
    let facing = quads.iter().map(measure).filter(|it| it.1.dot(Vec3::new(-sin, 0.0, cos)) > 0.8);
    facing.max_by(|a, b| (a.2[0] * a.2[1]).total_cmp(&(b.2[0] * b.2[1])))
}

/// Before 1.20 the sign itself has these tags, under other names.
fn colour(side: &Compound) -> u32 {
    let dye = side.str("color").or_else(|| side.str("Color")).unwrap_or_default();
    let colour = DYES.iter().find(|(name, _)| *name == dye).map_or(0, |&(_, colour)| colour);
    let glows = side.int("has_glowing_text").or_else(|| side.int("GlowingText")) > Some(0);
    let dimmed = colour.to_be_bytes().map(|channel| (u16::from(channel) * 2 / 5) as u8);
    if glows { colour } else { u32::from_be_bytes(dimmed) }
}
