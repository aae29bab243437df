//! How a new rail and those around it run straight, curve and climb to meet.

use super::{Plan, is};
use chunkwright_blocks::BlockState;
use chunkwright_geom::BlockPos;
use chunkwright_geom::Direction::{self, Down, East, North, South, Up, West};

/// Each level shape, and its two ends. A rail that could take several takes the first.
const SHAPES: [(&str, [Direction; 2]); 6] = [
    ("south_east", [South, East]),
    ("south_west", [South, West]),
    ("north_west", [North, West]),
    ("north_east", [North, East]),
    ("north_south", [North, South]),
    ("east_west", [East, West]),
];

impl Plan<'_> {
    /// Joins the rail at `pos` to those around it that have a free end.
    pub(super) fn join_rail(&mut self, pos: BlockPos) {
        let is_willing = |&side: &Direction| {
            self.rail_beside(pos, side).is_some_and(|other| {
                let mut sides = self.joined_sides(other);
                sides.retain(|&it| it != side.opposite());
                sides.push(side.opposite());
                sides.len() <= 2 && self.shaped_for(other, &sides).is_some()
            })
        };
        let willing = Vec::from_iter([North, South, East, West].into_iter().filter(is_willing));
        let pairs = SHAPES
            .iter()
            .map(|it| &it.1[..])
            .filter(|ends| ends.iter().all(|it| willing.contains(it)));
        let Some(state) =
            pairs.chain(willing.chunks(1)).find_map(|sides| self.shaped_for(pos, sides))
        else {
            return;
        };
        self.set(pos, state);
        for side in ends(state).into_iter().filter(|side| willing.contains(side)) {
            let Some(other) = self.rail_beside(pos, side) else { continue };
            let mut sides = self.joined_sides(other);
            sides.push(side.opposite());
            self.changes.extend(self.shaped_for(other, &sides).map(|state| (other, state)));
        }
    }

    /// The rail next to `pos`, on its level or one above or below.
    fn rail_beside(&self, pos: BlockPos, side: Direction) -> Option<BlockPos> {
        let next = pos.step(side);
        [next, next.step(Up), next.step(Down)].into_iter().find(|&it| is(self.block(it), "rails"))
    }

    /// The ends of a rail that meet an end of another.
    fn joined_sides(&self, pos: BlockPos) -> Vec<Direction> {
        let meets = |&side: &Direction| {
            self.rail_beside(pos, side)
                .is_some_and(|it| ends(self.block(it)).contains(&side.opposite()))
        };
        ends(self.block(pos)).into_iter().filter(meets).collect()
    }

    /// The rail at `pos` with ends on all these sides, if it can take such a shape.
    fn shaped_for(&self, pos: BlockPos, sides: &[Direction]) -> Option<BlockState> {
        let (shape, [one, two]) =
            SHAPES.into_iter().rfind(|(_, ends)| sides.iter().all(|it| ends.contains(it)))?;
        let is_higher =
            |&&side: &&Direction| self.rail_beside(pos, side).is_some_and(|it| it.y > pos.y);
        match sides.iter().find(is_higher).filter(|_| one == two.opposite()) {
            Some(side) => self.block(pos).with("shape", &format!("ascending_{}", side.name())),
            None => self.block(pos).with("shape", shape),
        }
    }
}

fn ends(rail: BlockState) -> Vec<Direction> {
    let shape = rail.get("shape").unwrap_or_default();
    let named = Direction::HORIZONTAL.into_iter().filter(|side| shape.contains(side.name()));
    match shape.starts_with("ascending") {
        true => named.flat_map(|side| [side, side.opposite()]).collect(),
        false => named.collect(),
    }
}
