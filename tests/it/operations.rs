//! Each command that looks at the terrain, against a block-by-block model on a real shore.

use std::collections::{HashMap, HashSet};

use chunkwright_blocks::{BlockState, DataVersion};
use chunkwright_geom::Direction::{self, Down, Up};
use chunkwright_geom::{BlockPos, Bounds};

use crate::support::World;

type Changes = HashMap<BlockPos, BlockState>;

/// A river's bank, in a world that is put back after each check.
struct Shore {
    world: World,
    /// A block of the water's surface.
    middle: BlockPos,
    /// What is selected.
    area: Bounds,
    /// The blocks of the area and two layers around it.
    blocks: Changes,
}

impl Shore {
    /// After these commands, which start at the middle with the area selected.
    fn new(setup: &[&str]) -> Option<Self> {
        let world = World::real("26.1.2-paper")?;
        let overworld = world.overworld();
        let is = |pos: BlockPos, name| overworld.block(pos.to_array()).starts_with(name);
        let mut level = Bounds::new([-150, 62, -150].into(), [0, 62, 0].into()).positions();
        let middle = level.find(|&pos| {
            is(pos.offset(0, -1, 0), "minecraft:water")
                && is(pos.step(Up), "minecraft:air")
                && (1..6).any(|y| is(pos.offset(6, y, 0), "minecraft:grass_block"))
        });
        let middle = middle.unwrap();
        let area = Bounds::new(middle.offset(-12, -12, -12), middle.offset(12, 24, 12));
        let mut shore = Self { world, middle, area, blocks: Changes::new() };
        shore.run(setup);
        shore.blocks = shore.read();
        Some(shore)
    }

    fn run(&self, commands: &[&str]) -> serde_json::Value {
        let Bounds { min, max } = self.area;
        let start = ["--seed=1", &format!("tp {}", self.middle), &format!("pos {min} {max}")];
        self.world.last(&[&start, commands].concat())
    }

    fn read(&self) -> Changes {
        let (overworld, mut known) = (self.world.overworld(), HashMap::new());
        let mut at = |pos: BlockPos| {
            *known.entry(overworld.block(pos.to_array())).or_insert_with_key(|name| state(name))
        };
        self.area.grown(2).positions().map(|pos| (pos, at(pos))).collect()
    }

    #[track_caller]
    fn check(&self, command: &str, expected: impl IntoIterator<Item = (BlockPos, BlockState)>) {
        let expected: Changes = expected.into_iter().filter(|it| self.at(it.0) != it.1).collect();
        assert!(!expected.is_empty(), "`{command}` has nothing to do here");
        let reply = self.run(&[command]);
        for (pos, block) in self.read() {
            assert_eq!(block, *expected.get(&pos).unwrap_or(&self.at(pos)), "`{command}` at {pos}");
        }
        assert_eq!(reply["changed"], expected.len(), "{command}");
        self.run(&["undo"]);
    }

    fn at(&self, pos: BlockPos) -> BlockState {
        self.blocks[&pos]
    }

    fn is(&self, pos: BlockPos, names: &[&str]) -> bool {
        names.contains(&self.at(pos).kind().name().trim_start_matches("minecraft:"))
    }

    /// The highest block that passes in each column of `area`, unless the one above `area` does.
    fn tops(&self, area: Bounds, test: impl Fn(BlockPos) -> bool) -> Vec<BlockPos> {
        let roof = Bounds::new(BlockPos { y: area.max.y, ..area.min }, area.max);
        let open = roof.positions().filter(|pos| !test(pos.step(Up)));
        let down = |top| (area.min.y..=area.max.y).rev().map(move |y| BlockPos { y, ..top });
        open.filter_map(|top| down(top).find(|&pos| test(pos))).collect()
    }

    /// Whether the block is in the sphere of radius 10 around the middle.
    fn is_near(&self, pos: BlockPos) -> bool {
        (pos - self.middle).to_array().map(|it| it * it).iter().sum::<i32>() <= 110
    }
}

fn state(name: &str) -> BlockState {
    DataVersion::NEWEST.release().parse(name).unwrap().state()
}

fn all(positions: impl IntoIterator<Item = BlockPos>, name: &str) -> Changes {
    positions.into_iter().zip(std::iter::repeat(state(name))).collect()
}

fn flood(
    seeds: impl IntoIterator<Item = BlockPos>,
    ways: &[Direction],
    open: impl Fn(BlockPos) -> bool,
) -> HashSet<BlockPos> {
    let (mut pending, mut reached) = (Vec::from_iter(seeds), HashSet::new());
    while let Some(pos) = pending.pop() {
        if open(pos) && reached.insert(pos) {
            pending.extend(ways.iter().map(|&way| pos.step(way)));
        }
    }
    reached
}

#[test]
fn overlay_and_naturalize() {
    let Some(shore) = Shore::new(&["replace dirt,grass_block stone,dirt,sand"]) else { return };
    let tops = shore.tops(shore.area, |pos| !shore.at(pos).is_air());
    shore.check("overlay sponge", all(tops.iter().map(|pos| pos.step(Up)), "sponge"));

    let is_earth = |pos| shore.is(pos, &["grass_block", "dirt", "stone"]);
    let mut expected = Changes::new();
    for top in shore.tops(shore.area, is_earth) {
        for pos in (shore.area.min.y..=top.y).map(|y| BlockPos { y, ..top }) {
            let name =
                ["grass_block", "dirt", "dirt", "dirt", "stone"][(top.y - pos.y).min(4) as usize];
            expected.extend((is_earth(pos) && !shore.is(pos, &[name])).then(|| (pos, state(name))));
        }
    }
    shore.check("naturalize", expected);
}

#[test]
fn hollow() {
    let Some(shore) = Shore::new(&[]) else { return };
    let area = shore.area;
    let border = area.grown(1).positions().filter(|&pos| !area.grown(-1).contains(pos));
    let open = |pos| area.grown(1).contains(pos) && !shore.at(pos).is_solid();
    let mut outside = flood(border, &Direction::ALL, open);
    for thickness in 1..=2 {
        let beside = outside.iter().flat_map(|pos| Direction::ALL.map(|way| pos.step(way)));
        outside.extend(Vec::from_iter(beside));
        let inside = area.positions().filter(|pos| !outside.contains(pos));
        shore.check(&format!("hollow {thickness} sponge"), all(inside, "sponge"));
    }
}

#[test]
fn smooth() {
    let Some(shore) = Shore::new(&[]) else { return };
    let Bounds { min, max } = shore.area;
    let feet = || Bounds::new(min, BlockPos { y: min.y, ..max }).positions();
    let height =
        |foot: BlockPos| (0..=max.y - min.y).rfind(|&y| shore.at(foot.offset(0, y, 0)).is_solid());
    let old: HashMap<_, _> = feet().map(|foot| (foot, height(foot).unwrap_or(0))).collect();
    let mut new = old.clone();
    for _ in 0..2 {
        let blurred = |foot: BlockPos| {
            let (mut sum, mut total) = (0.0, 0.0);
            for (dx, dz) in (-5..=5).flat_map(|dx| (-5..=5).map(move |dz| (dx, dz))) {
                let weight = (-f64::from(dx * dx + dz * dz) / 2.0).exp();
                let within = |pos, step: BlockPos| {
                    Some(step).filter(|it| old.contains_key(it)).unwrap_or(pos)
                };
                let row = within(foot, foot.offset(0, 0, dz));
                sum += weight * f64::from(new[&within(row, row.offset(dx, 0, 0))]);
                total += weight;
            }
            (foot, (sum / total).round() as i32)
        };
        new = feet().map(blurred).collect();
    }
    let mut expected = Changes::new();
    for foot in feet() {
        let (old, new, at) = (old[&foot], new[&foot], |y| foot.offset(0, y, 0));
        expected.extend((0..new).map(|y| (at(y), shore.at(at(y * old / new)))));
        expected.insert(at(new), shore.at(at(old)));
        expected.extend(all((new + 1..=old).map(at), "air"));
    }
    shore.check("smooth 2", expected);
}

#[test]
fn drain() {
    let setup = ["replace water 8%water,oak_slab[waterlogged=true],stone", "sphere water 1"];
    let Some(shore) = Shore::new(&setup) else { return };
    let start = || Bounds::new(shore.middle, shore.middle).grown(1).positions();
    let is_liquid = |pos| shore.is_near(pos) && shore.is(pos, &["water", "lava"]);
    shore.check("drain 10", all(flood(start(), &Direction::ALL, is_liquid), "air"));

    let is_logged = |pos| shore.is_near(pos) && shore.at(pos).get("waterlogged") == Some("true");
    let wet = flood(start(), &Direction::ALL, |pos| is_liquid(pos) || is_logged(pos));
    let dry = |pos| (pos, shore.at(pos).with("waterlogged", "false").unwrap_or_default());
    shore.check("drain -w 10", wet.into_iter().map(dry));
}

#[test]
fn fill_and_fix() {
    let setup = [
        "replace water,dirt 6%air,water[level=2],2%stone",
        "cyl air 2",
        "at ~,~-1,~ sphere water 0",
    ];
    let Some(shore) = Shore::new(&setup) else { return };
    let middle = shore.middle;
    let is_air = |pos: BlockPos, depth| {
        shore.is_near(pos) && (0..depth).contains(&(middle.y - pos.y)) && shore.at(pos).is_air()
    };
    let layer = flood([middle], &Direction::HORIZONTAL, |pos| is_air(pos, 1));
    shore.check("fill sponge 10", all(layer.clone(), "sponge"));
    shore.check("fill sponge 10 3", all(flood(layer, &[Down], |pos| is_air(pos, 3)), "sponge"));
    let cave = flood([middle], &Direction::ALL, |pos| is_air(pos, 99));
    shore.check("fillr sponge 10", all(cave, "sponge"));

    let is_water =
        |pos: BlockPos| shore.is_near(pos) && pos.y <= middle.y && shore.is(pos, &["water"]);
    let seeds = Bounds::new(middle, middle).grown(1).positions().filter(|&pos| is_water(pos));
    let ways = [&Direction::HORIZONTAL[..], &[Down]].concat();
    let pool = flood(seeds, &ways, |pos| is_water(pos) || is_air(pos, 99));
    shore.check("fixwater 10", all(pool, "water"));
}

#[test]
fn snow_thaw_and_green() {
    let setup = [
        "replace grass_block grass_block,dirt,coarse_dirt",
        "overlay 9%air,snow[layers=2],snow[layers=7],ice,torch",
    ];
    let Some(shore) = Shore::new(&setup) else { return };
    let tops = |test: &dyn Fn(BlockPos) -> bool| {
        let area = Bounds::new(shore.middle, shore.middle).grown(12);
        let in_reach = |pos: &BlockPos| shore.is_near(BlockPos { y: shore.middle.y, ..*pos });
        Vec::from_iter(shore.tops(area, test).into_iter().filter(in_reach))
    };
    let (mut snowed, mut stacked, mut thawed) = (Changes::new(), Changes::new(), Changes::new());
    let snowy = |pos, value| shore.at(pos).with("snowy", value).map(|state| (pos, state));
    for top in tops(&|pos| !shore.at(pos).is_air()) {
        if shore.at(top) == state("water") {
            snowed.insert(top, state("ice"));
        } else if shore.is(top, &["ice"]) {
            thawed.insert(top, state("water"));
        } else if shore.is(top, &["snow"]) {
            let is_deep = shore.at(top).get("layers") == Some("7");
            stacked.insert(top, state(if is_deep { "snow_block" } else { "snow[layers=3]" }));
            thawed.insert(top, BlockState::AIR);
            thawed.extend(snowy(top.step(Down), "false").filter(|_| top.y > shore.area.min.y));
        } else if shore.at(top).is_full_cube() {
            snowed.extend(snowy(top, "true"));
            snowed.extend((top.y < shore.middle.y + 12).then(|| (top.step(Up), state("snow"))));
        }
    }
    shore.check("snow 10 12", snowed.clone());
    shore.check("snow -s 10 12", snowed.into_iter().chain(stacked));
    // These two do not reach the half block past the radius.
    let is_within = |pos: BlockPos| {
        let offset = pos - shore.middle;
        offset.x * offset.x + offset.z * offset.z <= 100
    };
    shore.check("thaw 10 12", thawed.into_iter().filter(|&(pos, _)| is_within(pos)));

    let ground = tops(&|pos| shore.at(pos).is_solid() || shore.is(pos, &["water"]));
    for (flag, bare) in [("", &["dirt"][..]), ("-f", &["dirt", "coarse_dirt"])] {
        let grown = ground.iter().copied().filter(|&pos| shore.is(pos, bare) && is_within(pos));
        shore.check(&format!("green 10 12 {flag}"), all(grown, "grass_block"));
    }
}

#[test]
fn smoothing_leaves_a_chest_where_it_is() {
    let world = World::flat();
    let chest = r#"at 0,-56,0 sphere chest{Items:[{id:"minecraft:egg"}]} 0"#;
    let lines = ["pos 0,-60,0 0,-57,0", "set stone", chest, "pos -5,-64,-5 5,-50,5", "smooth"];
    assert_ne!(world.last(&lines)["changed"], 0);
    assert!(world.overworld().block_entity([0, -56, 0]).is_some());
    assert_eq!(world.last(&["sel world", "count chest"])["count"], 1);
}

#[test]
fn floods_count_the_blocks_that_they_could_not_read() {
    let world = World::flat();
    for (commands, changed, ungenerated) in [
        // A disc of 21 blocks, of which 5 lie just past the world's edge and 3 behind those.
        (["tp 31,-60,0", "fill water 2"], 13, 5),
        (["tp 99,-60,0", "drain 9"], 0, 27),
        (["pos 99,0,0 102,3,3", "hollow"], 0, 64),
    ] {
        let reply = world.last(&commands);
        assert_eq!(reply["changed"], changed, "{commands:?}");
        assert_eq!(reply["skipped"]["ungenerated"], ungenerated, "{commands:?}");
    }
}

#[test]
fn a_line_keeps_to_the_shell_of_its_cuboid() {
    let lines = ["pos1 0,0,0", "pos2 6,6,6", "line glass --padding 2", "line stone"];
    let replies = World::flat().edit(&lines);
    assert_eq!([&replies[2]["changed"], &replies[3]["changed"]], [4, 7]);
}
