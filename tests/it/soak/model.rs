//! One builder's part of a world, block by block, with a history of whole copies.

use chunkwright_geom::{BlockPos, Bounds};
use chunkwright_testkit::{Dimension, Tree};
use fastrand::Rng;

/// Blocks as they are typed. Two differ only in their block entity.
const CELLS: [&str; 6] =
    ["air", "stone", "dirt", "glass", r#"chest{Lock:"a"}"#, r#"chest{Lock:"b"}"#];

/// For each position of an area, its index in [`CELLS`].
type Blocks = Vec<usize>;

#[derive(Clone, Debug)]
pub(super) struct Model {
    pub area: Bounds,
    pub blocks: Blocks,
    /// The undo stack and the redo stack: each command, and the blocks that playing it gives.
    stacks: [Vec<(String, Blocks)>; 2],
}

impl Model {
    /// An area that holds air.
    pub(super) fn new(area: Bounds) -> Self {
        Self { area, blocks: vec![0; area.volume() as usize], stacks: Default::default() }
    }

    /// What the independent reader finds in the area.
    pub(super) fn read(&self, world: &Dimension) -> Blocks {
        let cell = |pos: BlockPos| {
            let (block, entity) = (world.block(pos.to_array()), world.block_entity(pos.to_array()));
            let name = block.split([':', '[']).nth(1).unwrap();
            let lock = entity.map(|it| it.at("Lock").unwrap().as_str().unwrap().to_owned());
            let typed = lock.map_or(name.to_owned(), |lock| format!("{name}{{Lock:{lock:?}}}"));
            CELLS.iter().position(|it| *it == typed).unwrap_or_else(|| panic!("{typed} at {pos}"))
        };
        self.area.positions().map(cell).collect()
    }

    /// The commands that could be undone, oldest first, and those that could be redone, next last.
    pub(super) fn history(&self) -> [Vec<String>; 2] {
        self.stacks.each_ref().map(|stack| stack.iter().map(|entry| entry.0.clone()).collect())
    }

    /// Takes a random step, and gives the lines that take it in the program.
    pub(super) fn step(&mut self, dice: &mut Rng) -> Vec<String> {
        let way = usize::from(dice.u8(..3) == 0);
        if dice.u8(..5) < 2 && !self.stacks[way].is_empty() {
            let count = dice.usize(1..=self.stacks[way].len().min(3));
            for _ in 0..count {
                let (command, blocks) = self.stacks[way].pop().unwrap();
                self.stacks[1 - way].push((command, std::mem::replace(&mut self.blocks, blocks)));
            }
            return vec![format!("{} {count}", ["//undo", "//redo"][way])];
        }
        let before = self.clone();
        let lines = self.edit(&before, dice);
        if self.blocks != before.blocks {
            self.stacks[0].push((lines.last().unwrap().clone(), before.blocks));
            self.stacks[1].clear();
        }
        lines
    }

    fn edit(&mut self, before: &Self, dice: &mut Rng) -> Vec<String> {
        let selected = Bounds::new(position_in(self.area, dice), position_in(self.area, dice));
        let Bounds { min, max } = selected;
        let room = Bounds::new(self.area.min - min, self.area.max - max);
        let (by, cell) = (position_in(room, dice), dice.usize(..CELLS.len()));
        let (block, is_still) = (CELLS[cell], by == BlockPos::new(0, 0, 0));
        let mut lines = vec![format!("//pos1 {min}"), format!("//pos2 {max}")];
        let mut set = |rule: &dyn Fn(BlockPos) -> Option<usize>| {
            for (pos, cell) in self.area.positions().zip(&mut self.blocks) {
                *cell = rule(pos).unwrap_or(*cell);
            }
        };
        let inside = |pos| selected.contains(pos);
        let carried = |pos| inside(pos - by).then(|| before.at(pos - by));
        let command = match dice.u8(..8) {
            0 => {
                let from = dice.usize(..4);
                set(&|pos| (inside(pos) && before.at(pos) == from).then_some(cell));
                format!("//replace {} {block}", CELLS[from])
            }
            1 => {
                let is_wall = |BlockPos { x, z, .. }| {
                    [min.x, max.x].contains(&x) || [min.z, max.z].contains(&z)
                };
                set(&|pos| (inside(pos) && is_wall(pos)).then_some(cell));
                format!("//walls {block}")
            }
            2 => {
                let radius = dice.i32(0..=6);
                let centre = position_in(self.area.grown(-radius), dice);
                let distance =
                    |pos: BlockPos| (pos - centre).to_array().map(|it| it * it).iter().sum::<i32>();
                set(&|pos| (distance(pos) <= radius * (radius + 1)).then_some(cell));
                format!("//at {centre} //sphere {block} {radius}")
            }
            3 if !is_still => {
                set(&|pos| carried(pos).or(inside(pos).then_some(0)));
                format!("//move 1 {by}")
            }
            4 if !is_still => {
                set(&carried);
                format!("//stack 1 {by} -r")
            }
            5 => {
                set(&carried);
                lines.push(format!("//at {min} //copy"));
                format!("//at {} //paste", min + by)
            }
            6 => {
                set(&|pos| inside(pos).then_some(cell));
                lines.push(format!("//sandbox set {block}"));
                "//sandbox commit".into()
            }
            _ => {
                set(&|pos| inside(pos).then_some(cell));
                format!("//set {block}")
            }
        };
        lines.push(command);
        lines
    }

    fn at(&self, pos: BlockPos) -> usize {
        let ([x, y, z], [width, _, depth]) = ((pos - self.area.min).to_array(), self.area.size());
        self.blocks[((y * depth as i32 + z) * width as i32 + x) as usize]
    }
}

fn position_in(Bounds { min, max }: Bounds, dice: &mut Rng) -> BlockPos {
    BlockPos::new(dice.i32(min.x..=max.x), dice.i32(min.y..=max.y), dice.i32(min.z..=max.z))
}
