//! Where an item frame or a painting can hang.

use super::{kind_of, rotation};
use crate::building::context::Blocks;
use crate::building::items::bare;
use crate::building::rules::{Aim, is_replaceable};
use chunkwright_blocks::DataVersion;
use chunkwright_geom::Direction::{self, Down, East, North, South, Up, West};
use chunkwright_geom::{BlockPos, Seed};
use chunkwright_nbt::{Compound, List, Value, compound};
use chunkwright_protocol::{Item, painting_size, placeable_paintings};
use std::collections::BTreeSet;

/// The walls, in the order in which a painting numbers them.
const WALLS: [Direction; 4] = [South, West, North, East];
/// How far the middle of a hanging entity lies from that of its block, towards the wall.
const DEPTH: f64 = 0.46875;

/// The place of a frame or a painting.
#[derive(Clone, Copy)]
struct Hanging {
    anchor: BlockPos,
    facing: Direction,
    /// Its width and height.
    size: [i32; 2],
}

/// The data of the entity that a click hangs up, and the blocks that it covers. A painting is one
/// of the largest that fit, unless the item names one.
pub(super) fn placed(
    blocks: &Blocks<'_>,
    aim: &Aim,
    item: &Item,
) -> Option<(Compound, Vec<BlockPos>)> {
    let (anchor, facing) = (aim.pos.step(aim.face), aim.face);
    let taken = covered_near(blocks, anchor, facing);
    let is_free = |pos: BlockPos| {
        let holds = blocks.get(pos.step(facing.opposite())).is_some_and(|it| !is_replaceable(it));
        holds && blocks.get(pos).is_some_and(|it| !it.is_full_cube()) && !taken.contains(&pos)
    };
    let fitting =
        |size| Some(Hanging { anchor, facing, size }).filter(|it| it.cells().all(is_free));
    let (hanging, mut data) = if bare(item) == "painting" {
        let wall = WALLS.iter().position(|&it| it == facing)?;
        let named = item.component("painting/variant").and_then(Value::as_str);
        let variants = match &named {
            Some(name) => vec![chunkwright_blocks::bare(name)],
            None => placeable_paintings().take(paintings_in(blocks.version(anchor)?)).collect(),
        };
        let mut fits = Vec::from_iter(
            variants.into_iter().filter_map(|it| Some((it, fitting(painting_size(it)?)?))),
        );
        let area = |(_, it): &(_, Hanging)| it.size[0] * it.size[1];
        let largest = fits.iter().map(area).max()?;
        fits.retain(|it| area(it) == largest);
        let (variant, hanging) = fits[(Seed::random().0 % fits.len() as u64) as usize];
        (hanging, compound! { "variant" => format!("minecraft:{variant}"), "facing" => wall as i8 })
    } else {
        (fitting([1, 1])?, compound! { "Facing" => facing as i8 })
    };
    let yaw = WALLS.iter().position(|&it| it == facing).unwrap_or(0) as f32 * 90.0;
    data.insert("Pos", List::from_iter(hanging.middle()));
    data.insert("Rotation", rotation(yaw, -90.0 * facing.offset().y as f32));
    data.insert("block_pos", Vec::from(anchor.to_array()));
    Some((data, hanging.cells().collect()))
}

/// How many of the placeable paintings a version has. 1.21 and 1.21.7 added some.
fn paintings_in(version: DataVersion) -> usize {
    match version.0 {
        ..3953 => 26,
        3953..4438 => 46,
        _ => usize::MAX,
    }
}

/// The blocks near `pos` that are covered by entities which face this way.
fn covered_near(blocks: &Blocks<'_>, pos: BlockPos, facing: Direction) -> BTreeSet<BlockPos> {
    let chunks = BTreeSet::from_iter(
        [[-4, -4], [-4, 4], [4, -4], [4, 4]].map(|[x, z]| pos.offset(x, 0, z).chunk()),
    );
    let entities = chunks.into_iter().flat_map(|chunk| blocks.entities(chunk));
    entities
        .filter_map(|(_, data)| Hanging::of(&data))
        .filter(|it| it.facing == facing)
        .flat_map(Hanging::cells)
        .collect()
}

impl Hanging {
    /// The place of a saved entity of any version, if it is one that hangs.
    fn of(data: &Compound) -> Option<Self> {
        let anchor = match data.get("block_pos").and_then(Value::as_int_array) {
            Some(&[x, y, z]) => BlockPos::new(x, y, z),
            _ => BlockPos::from(
                [data.int("TileX")?, data.int("TileY")?, data.int("TileZ")?].map(|it| it as i32),
            ),
        };
        let facing = usize::try_from(data.int("facing").or(data.int("Facing"))?).ok()?;
        if kind_of(data) != "painting" {
            return Some(Self { anchor, facing: *Direction::ALL.get(facing)?, size: [1, 1] });
        }
        let size = data.str("variant").or(data.str("Motive")).and_then(|it| painting_size(&it));
        Some(Self { anchor, facing: *WALLS.get(facing)?, size: size.unwrap_or([1, 1]) })
    }

    /// The way in which an even width reaches further from the anchor.
    fn sideways(self) -> BlockPos {
        match self.facing {
            Up | Down => BlockPos::default(),
            wall => wall.clockwise().opposite().offset(),
        }
    }

    fn cells(self) -> impl Iterator<Item = BlockPos> {
        let ([width, height], side) = (self.size, self.sideways());
        let span = |length: i32| -((length - 1) / 2)..=length / 2;
        span(width).flat_map(move |across| {
            span(height).map(move |up| self.anchor.offset(side.x * across, up, side.z * across))
        })
    }

    fn middle(self) -> [f64; 3] {
        let [across, up] = self.size.map(|length| if length % 2 == 0 { 0.5 } else { 0.0 });
        let [anchor, out, side] = [self.anchor, self.facing.offset(), self.sideways()]
            .map(|it| it.to_array().map(f64::from));
        [0, 1, 2].map(|axis| {
            anchor[axis] + 0.5 - out[axis] * DEPTH
                + side[axis] * across
                + if axis == 1 { up } else { 0.0 }
        })
    }
}
