//! Random edits, undos and redos of two builders and the game, against a block-by-block model.

use crate::session::{Session, block, chest_of, cuboid, on_threads, state};
use crate::worlds::{AIR, CHEST, STONE, flat};
use chunkwright_blocks::DataVersion;
use chunkwright_edit::ConflictPolicy::{self, Force, Spare, WholeChunks};
use chunkwright_edit::{Changer, Mask, RandomList, Repeating, WeightedList};
use chunkwright_geom::{BlockPos, Bounds, Seed};
use chunkwright_testkit::{Dimension, TempDir, Tree, snapshot};
use chunkwright_world::Progress;
use std::collections::BTreeSet;

/// Parts of four chunks in four regions, with one whole section.
const AREA: Bounds = Bounds::new(BlockPos::new(-16, -2, -16), BlockPos::new(2, 15, 2));
const EAST_CHEST: &str = "minecraft:chest[facing=east,type=single,waterlogged=false]";

/// A block, and the diamonds in it.
type Cell = (&'static str, u8);
const CELLS: [Cell; 7] = [
    (AIR, 0),
    (STONE, 0),
    ("minecraft:dirt", 0),
    (CHEST, 0),
    (EAST_CHEST, 0),
    (CHEST, 1),
    (CHEST, 2),
];

/// A cell for each position of [`AREA`].
type Blocks = Vec<Cell>;

#[test]
fn the_world_and_the_counts_follow_the_model() {
    (0..12).for_each(|seed| on_threads(2, || play(seed)));
}

fn play(seed: u64) {
    let (dir, mut dice) = (flat(-1..=0), Dice(Seed(seed)));
    let mut blocks = read(&dir);
    let mut stacks: [[Vec<Entry>; 2]; 2] = Default::default();
    let mut covered = Vec::<Covered>::new();
    let mut session = Session::open(&dir);
    for step in 0..60 {
        let (who, place) = (dice.below(2), format!("seed {seed}, step {step}"));
        let others = Vec::from_iter(stacks[1 - who].iter().flatten().map(|entry| entry.step));
        let (builder, [done, undone], old) =
            (["ada", "bob"][who], &mut stacks[who], blocks.clone());
        match dice.below(10) {
            0..3 => {
                let (area, (mask, passes)) = (dice.area(), dice.mask());
                let (changer, choose) = dice.changer(area);
                for (pos, cell) in AREA.positions().zip(&mut blocks) {
                    if area.contains(pos) && passes(cell.0) {
                        *cell = place_over(*cell, choose(pos));
                    }
                }
                let outcome = session.change(builder, area, &mask, &changer).unwrap();
                assert_eq!(outcome.changed, changed(&old, &blocks), "{place}");
                if outcome.changed > 0 {
                    done.push(Entry { step, sides: [old, blocks.clone()], latest: None });
                    undone.clear();
                }
            }
            way @ 3..8 => {
                let count = dice.pick(&[1, 1, 2, 3]);
                let policy = dice.pick(&[Spare, Spare, Force, WholeChunks]);
                let progress = &Progress::default();
                let (from, to, replayed) = match way {
                    3..6 => (done, undone, session.undo(builder, count, policy, progress)),
                    _ => (undone, done, session.redo(builder, count, policy, progress)),
                };
                let (edits, mut conflicts) = (count.min(from.len()), 0);
                for mut entry in from.drain(from.len() - edits..).rev() {
                    let beneath = if policy == WholeChunks { &[] } else { &covered[..] };
                    conflicts += entry.play(&mut blocks, way < 6, beneath, policy);
                    covered.retain(|it| it.step != entry.step);
                    if way < 6 {
                        let by = others.iter().copied().filter(|&it| it > entry.step).collect();
                        covered.push(Covered { step: entry.step, sides: entry.sides.clone(), by });
                        covered.sort_by_key(|it| std::cmp::Reverse(it.step));
                    }
                    to.push(entry);
                }
                let replayed = replayed.unwrap();
                assert_eq!(
                    (
                        replayed.entries.len(),
                        replayed.outcome.changed,
                        replayed.outcome.skipped.conflict
                    ),
                    (edits, changed(&old, &blocks), conflicts),
                    "{place}, {policy:?}"
                );
            }
            8 => session.save().unwrap(),
            _ => {
                session.save().unwrap();
                drop(session);
                assert_eq!(changed(&read(&dir), &blocks), 0, "{place}");
                for _ in 0..dice.below(4) {
                    let (pos, cell) =
                        (dice.area().max, dice.pick(&[0, 1, 2, 5, 6].map(|n| CELLS[n])));
                    blocks[AREA.positions().position(|it| it == pos).unwrap()] = cell;
                    let mut game = Dimension::open(&dir);
                    match cell {
                        (name, 0) => game.set_block(pos.to_array(), name),
                        (_, n) => game.put_chest(pos.to_array(), &[("minecraft:diamond", n as i8)]),
                    }
                }
                session = Session::open(&dir);
            }
        }
    }
    session.save().unwrap();
    assert_eq!(changed(&read(&dir), &blocks), 0, "seed {seed}");
}

/// An edit: when it was made, and the blocks before and after.
struct Entry {
    step: usize,
    sides: [Blocks; 2],
    latest: Option<Play>,
}

/// An undone edit, and the steps of the other builder's later edits when it was undone.
struct Covered {
    step: usize,
    sides: [Blocks; 2],
    by: Vec<usize>,
}

struct Play {
    found: Blocks,
    left: Blocks,
    insisted: bool,
}

impl Entry {
    /// Gives the count of conflicts.
    fn play(
        &mut self,
        blocks: &mut Blocks,
        is_undo: bool,
        covered: &[Covered],
        policy: ConflictPolicy,
    ) -> u128 {
        let [mut before, after] = self.sides.clone();
        let differing = AREA.positions().enumerate().filter(|&(n, _)| before[n] != after[n]);
        let edited = BTreeSet::from_iter(differing.map(|(_, pos)| pos.chunk()));
        for Covered { sides: [older, undone], .. } in
            covered.iter().filter(|it| it.by.contains(&self.step))
        {
            for (n, cell) in before.iter_mut().enumerate() {
                if *cell != after[n] && *cell == undone[n] {
                    *cell = older[n];
                }
            }
        }
        let (from, to) = if is_undo { (&after, &before) } else { (&before, &after) };
        let (found, left) = self.latest.as_ref().map_or((to, from), |it| (&it.found, &it.left));
        let insisted = self.latest.as_ref().is_some_and(|it| it.insisted);

        let (start, mut conflicts) = (blocks.clone(), 0);
        for (n, (pos, now)) in AREA.positions().zip(blocks.iter_mut()).enumerate() {
            let (from, to, found, left) = (from[n], to[n], found[n], left[n]);
            let (is_ours, target) = if !edited.contains(&pos.chunk()) {
                continue;
            } else if policy == WholeChunks {
                (true, if insisted { found } else { to })
            } else if found != to && found != left {
                (*now == left, found)
            } else if from != to {
                (*now == from && found != from, to)
            } else {
                continue;
            };
            if is_ours || policy == Force {
                *now = target;
            } else if *now != target {
                conflicts += 1;
            }
        }
        self.latest = Some(Play { found: start, left: blocks.clone(), insisted: policy != Spare });
        conflicts
    }
}

/// A chest that is only turned keeps what is in it.
fn place_over(old: Cell, new: Cell) -> Cell {
    if new.1 == 0 && new.0.contains("chest") { (new.0, old.1) } else { new }
}

fn changed(a: &Blocks, b: &Blocks) -> u64 {
    a.iter().zip(b).filter(|(a, b)| a != b).count() as u64
}

fn read(dir: &TempDir) -> Blocks {
    let game = Dimension::open(dir);
    let mut entities = std::collections::HashMap::new();
    for chunk in AREA.chunks() {
        for entity in game.chunk([chunk.x, chunk.z]).unwrap().items("block_entities") {
            let number = |path| entity.at(path).map_or(0, |it| it.as_i64().unwrap() as i32);
            let doubled =
                entities.insert(["x", "y", "z"].map(number), number("Items.0.count") as u8);
            assert_eq!(doubled, None);
        }
    }
    let cell = |pos: BlockPos| {
        let (name, diamonds) = (game.block(pos.to_array()), entities.get(&pos.to_array()));
        assert_eq!(name.contains("chest"), diamonds.is_some(), "{name} at {pos}");
        (CELLS.iter().find(|it| it.0 == name).unwrap().0, diamonds.copied().unwrap_or(0))
    };
    AREA.positions().map(cell).collect()
}

struct Dice(Seed);

impl Dice {
    fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.derive(1);
        (self.0.0 % bound as u64) as usize
    }

    fn pick<T: Copy>(&mut self, from: &[T]) -> T {
        from[self.below(from.len())]
    }

    /// Mostly around the corner where the chunks meet, so that edits overlap.
    fn area(&mut self) -> Bounds {
        let mut corner = || [(); 3].map(|()| self.below(5) as i32 - 2);
        let small = cuboid(corner(), corner());
        if self.below(12) == 0 { small.union(cuboid([-16, 0, -16], [-1, 15, -1])) } else { small }
    }

    fn mask(&mut self) -> (Mask, fn(&str) -> bool) {
        let of = |names: &[&str]| {
            let parse = |name: &&str| DataVersion::NEWEST.release().parse(name).unwrap();
            Mask::Blocks(names.iter().map(parse).collect())
        };
        match self.below(6) {
            0 => (Mask::Existing, |name| name != AIR),
            1 => (of(&["chest", "stone"]), |name| name == STONE || name.contains("chest")),
            2 => (of(&["air", "chest[facing=east]"]), |name| name == AIR || name == EAST_CHEST),
            _ => (Mask::Any, |_| true),
        }
    }

    /// A changer, and its definition.
    fn changer(&mut self, area: Bounds) -> (Changer, Box<dyn Fn(BlockPos) -> Cell>) {
        // Thousands of chests would only cost time.
        let cells = if area.volume() > 200 { &CELLS[..3] } else { &CELLS };
        let length = self.pick(&[1, 2, 3, 12]);
        let list =
            Vec::from_iter((0..length).map(|_| (self.below(4) as u32 + 1, self.pick(cells))));
        let plain = |(name, diamonds)| if diamonds == 0 { block(name) } else { chest_of(diamonds) };
        let runs = list.iter().map(|&(n, cell)| (n, plain(cell)));
        let once = Vec::from_iter(list.iter().map(|it| it.1));
        let repeated = Vec::from_iter(list.iter().flat_map(|&(n, cell)| vec![cell; n as usize]));
        let drawn = |from: Vec<Cell>| {
            move |pos| from[(Seed(7).derive(1).at(pos) as usize * from.len()) >> 32]
        };
        match self.below(4) {
            0 => (plain(once[0]), Box::new(move |_| once[0])),
            1 => {
                let list = RandomList::new(runs.map(|it| it.1).collect());
                (Changer::Random(list.unwrap()), Box::new(drawn(once)))
            }
            2 => {
                let list =
                    WeightedList::new(runs.map(|(n, it)| (f64::from(n) / 4.0, it)).collect());
                (Changer::Weighted(list.unwrap()), Box::new(drawn(repeated)))
            }
            _ => {
                let [width, _, depth] = area.size().map(|length| length as i32);
                let in_turn = move |pos: BlockPos| {
                    let BlockPos { x, y, z } = pos - area.min;
                    repeated[((y * depth + z) * width + x) as usize % repeated.len()]
                };
                (Changer::Repeating(Repeating::new(runs.collect()).unwrap()), Box::new(in_turn))
            }
        }
    }
}

fn mix() -> Changer {
    let shares = [(69.5, "andesite"), (0.0, "sand"), (30.0, "tuff"), (0.5, "gold_block")];
    Changer::Weighted(
        WeightedList::new(shares.map(|(n, it)| (n, state(it).into())).into()).unwrap(),
    )
}

#[test]
fn weights_give_their_shares() {
    let (dir, area) = (flat(-1..=0), cuboid([-16, -16, -16], [15, 31, 15]));
    Session::open(&dir).try_set(area, &mix()).unwrap();
    let game = Dimension::open(&dir);
    let blocks = Vec::from_iter(area.positions().map(|pos| game.block(pos.to_array())));
    for (share, name) in [(0.695, "andesite"), (0.0, "sand"), (0.3, "tuff"), (0.005, "gold_block")]
    {
        let count = blocks.iter().filter(|it| it.ends_with(name)).count() as f64;
        let expected: f64 = share * blocks.len() as f64;
        assert!(
            (count - expected).abs() <= 4.0 * (expected * (1.0 - share)).sqrt(),
            "{name}: {count}"
        );
    }
}

#[test]
fn any_number_of_threads_gives_the_same_blocks_and_undoes_them_every_time() {
    let area = cuboid([-30, -9, -27], [29, 20, 31]);
    let [one, many] = [1, 8].map(|threads| {
        let dir = flat(-2..=1);
        let (before, session) = (snapshot(&dir), Session::open(&dir));
        let round = |_| {
            let mut outcome = session.try_set(area, &mix()).unwrap();
            outcome.entry = None;
            let after = snapshot(&dir);
            session.back(Spare);
            before.assert_same(&snapshot(&dir));
            (outcome, after)
        };
        on_threads(threads, || Vec::from_iter((0..10).map(round)))
    });
    assert!(one.iter().chain(&many).all(|round| *round == one[0]));
}
