//! Trees and plants, against plain models of the game's rules.

use std::collections::{BTreeMap, BTreeSet};

use chunkwright_blocks::{BlockState, DataVersion};
use chunkwright_edit::{BlockIterator, Editor, HistoryConfig, Job, Mask, Selection, Transaction};
use chunkwright_geom::{BlockPos, Bounds, Direction, Seed};
use chunkwright_terrain::planting::{self, Area, Planted, TreeError, TreeMix};
use chunkwright_terrain::{BlockClass, NewWorld, Terrain};
use chunkwright_testkit::{TempDir, copy_world};
use chunkwright_world::{Access, ChunkCache, DimensionId, Progress, View, World};

use crate::landscapes::make;
use crate::scene::{area, name, state};

/// Each changed position, with its old and new block.
type Changes = BTreeMap<BlockPos, [BlockState; 2]>;

/// A world whose edits are not saved.
struct Garden(Editor);

impl Garden {
    fn new(folder: &TempDir) -> Self {
        let world = World::open(folder, Access::Read).unwrap();
        Self(Editor::open(world, &HistoryConfig::default()).unwrap())
    }

    fn chunks(&self) -> ChunkCache<'_> {
        ChunkCache::new(self.0.world(), &DimensionId::overworld()).unwrap()
    }

    fn fill(&self, from: [i32; 3], to: [i32; 3], block: &str) {
        let (selection, changer) = (area(from, to).into(), state(block).into());
        self.edit(0, 1, |edit| edit.change(&selection, &Mask::Any, &changer));
    }

    fn edit<T: Default + Send>(
        &self,
        seed: u64,
        threads: usize,
        work: impl Fn(&mut Transaction<'_>) -> chunkwright_edit::Result<T> + Sync,
    ) -> (T, Changes) {
        let (dimension, progress) = (&DimensionId::overworld(), &Progress::default());
        let job = Job { builder: "a", command: "", dimension, seed: Seed::new(seed), progress };
        let mut result = (T::default(), Changes::new());
        let run = |edit: &mut Transaction<'_>| {
            result = (work(edit)?, changes(edit));
            Ok::<_, chunkwright_edit::Error>(())
        };
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| self.0.edit(&job, run)).unwrap();
        result
    }

    fn forest(&self, bounds: Bounds, kinds: &str, density: f64, seed: u64) -> (Planted, Changes) {
        let (selection, trees) = (bounds.into(), self.trees(kinds));
        self.edit(seed, 2, |edit| planting::forest(edit, all_of(&selection, density), &trees))
    }

    fn tree(&self, ground: [i32; 3], kind: &str, seed: u64) -> (Planted, Changes) {
        self.edit(seed, 1, |edit| planting::trees_at(edit, &[ground.into()], &self.trees(kind)))
    }

    fn trees(&self, name: &str) -> TreeMix {
        TreeMix::named(name, self.0.world().version()).unwrap()
    }
}

fn all_of(selection: &Selection, density: f64) -> Area<'_> {
    Area { selection, mask: &Mask::Any, density }
}

fn changes(edit: &Transaction<'_>) -> Changes {
    let (sides, everywhere) = ([edit.before(), edit.so_far()].map(Result::unwrap), whole().into());
    let stored = BlockIterator::new(edit.world(), edit.job().dimension, &everywhere);
    let mut changes = Changes::new();
    for &pos in stored.unwrap().chunks() {
        let [Some(old), Some(new)] = sides.each_ref().map(|it| it.chunk(pos).unwrap()) else {
            continue;
        };
        for (y, cells) in old.differences(&new).unwrap().sections() {
            let cells = cells.cells().map(|cell| pos.section(y).block(cell));
            changes.extend(cells.map(|it| (it, [old.block(it).unwrap(), new.block(it).unwrap()])));
        }
    }
    changes
}

fn whole() -> Bounds {
    area([-9999, -64, -9999], [9999, 319, 9999])
}

fn bare(state: BlockState) -> &'static str {
    state.kind().name().trim_start_matches("minecraft:")
}

/// The game keeps a leaf whose distance is one more than the least of its neighbours, and below 7.
fn assert_leaves_last(view: &dyn View, changes: &Changes) {
    let distance = |pos| match view.block(pos).unwrap() {
        Some(it) if bare(it).ends_with("_leaves") => it.get("distance").unwrap().parse().unwrap(),
        Some(it) if bare(it).ends_with("_log") => 0,
        _ => 7,
    };
    for (&pos, [_, leaf]) in changes.iter().filter(|(_, [_, new])| bare(*new).ends_with("_leaves"))
    {
        let nearest =
            Direction::ALL.map(|side| distance(pos.step(side))).into_iter().min().unwrap();
        assert!(distance(pos) == nearest + 1 && nearest < 6, "{leaf} at {pos}");
    }
}

/// Each new block is joined to the ground through other new blocks or leaves, and whatever hangs
/// or clings has its support.
fn assert_nothing_floats(view: &dyn View, changes: &Changes) {
    let block = |pos| view.block(pos).unwrap().unwrap_or_default();
    let mut loose = BTreeSet::from_iter(changes.keys().copied().filter(|&it| !block(it).is_air()));
    let is_old = |pos| !changes.contains_key(&pos) && block(pos).is_solid();
    let mut front = Vec::from_iter(
        loose.iter().copied().filter(|it| Direction::ALL.iter().any(|&side| is_old(it.step(side)))),
    );
    while let Some(pos) = front.pop() {
        front.extend(Bounds::new(pos, pos).grown(1).positions().filter(|it| loose.remove(it)));
    }
    assert_eq!(loose.first(), None);

    for (&pos, &[_, new]) in changes {
        let beside = |side| name(view, pos.step(side));
        let side =
            |test: &dyn Fn(&str) -> bool| Direction::ALL.into_iter().find(|it| test(it.name()));
        let facing = side(&|it| new.get("facing") == Some(it));
        let is_held = match bare(new) {
            "vine" => {
                let face = side(&|it| new.get(it) == Some("true")).unwrap();
                block(pos.step(face)).is_solid() || block(pos.step(Direction::Up)) == new
            }
            "cocoa" => beside(facing.unwrap()) == "jungle_log",
            "shelf_mushroom" => beside(facing.unwrap().opposite()) == "poplar_log",
            "mangrove_propagule" => beside(Direction::Up) == "mangrove_leaves",
            "pale_hanging_moss" | "weeping_vines" => beside(Direction::Up) != "air",
            "creaking_heart" => [Direction::Up, Direction::Down].map(beside) == ["pale_oak_log"; 2],
            "chorus_flower" => beside(Direction::Down) == "chorus_plant",
            "chorus_plant" => chorus_survives(view, pos),
            _ => true,
        };
        assert!(is_held, "{new} at {pos}");
    }
}

fn chorus_survives(view: &dyn View, pos: BlockPos) -> bool {
    let stands =
        |pos: BlockPos| matches!(name(view, pos.offset(0, -1, 0)), "chorus_plant" | "end_stone");
    let is_enclosed = [-1, 1].iter().all(|&dy| name(view, pos.offset(0, dy, 0)) != "air");
    let mut stems = Direction::HORIZONTAL.map(|side| pos.step(side)).to_vec();
    stems.retain(|&it| name(view, it) == "chorus_plant");
    if stems.is_empty() {
        stands(pos)
    } else {
        !is_enclosed && (stands(pos) || stems.into_iter().any(stands))
    }
}

fn newest_flat() -> TempDir {
    let folder = TempDir::new().unwrap();
    let (terrain, version) = (Terrain::Flat, DataVersion::NEWEST);
    let plan = NewWorld { terrain, version, radius: 2, ..NewWorld::DEFAULT };
    plan.create(&folder, &Progress::default()).unwrap();
    folder
}

#[test]
fn every_kind_grows_whole_varies_and_stays_near_its_trunk() {
    let folder = newest_flat();
    for kind in TreeMix::names() {
        let mut shapes = BTreeSet::new();
        for seed in 0..5 {
            let garden = Garden::new(&folder);
            if *kind == "chorus_plant" {
                garden.fill([0, -61, 0], [0, -61, 0], "end_stone");
            }
            // The tree lies in four chunks.
            let (planted, changes) = garden.tree([0, -61, 0], kind, seed);
            assert!(planted.count() == 1 && changes.len() > 6, "{kind} {seed}: {planted:?}");
            assert!(changes.keys().all(|pos| pos.x.abs().max(pos.z.abs()) <= 10), "{kind} {seed}");
            assert_leaves_last(&garden.chunks().view(), &changes);
            assert_nothing_floats(&garden.chunks().view(), &changes);
            shapes.insert(changes);
        }
        assert!(shapes.len() >= 2, "{kind} has {} shapes", shapes.len());
    }
}

#[test]
fn a_forest_is_the_same_on_any_number_of_threads_and_replaces_only_plants() {
    let (_, folder) = make(Terrain::Hills, 4, 39);
    let selection = Selection::from(whole());
    let [one, four, other] = [(1, 1), (1, 4), (2, 4)].map(|(seed, threads)| {
        let garden = Garden::new(&folder);
        let trees = garden.trees("random");
        let (planted, changes) = garden
            .edit(seed, threads, |edit| planting::forest(edit, all_of(&selection, 8.0), &trees));
        assert!(planted.count() > 50 && planted.kinds.len() > 10, "{planted:?}");
        assert_leaves_last(&garden.chunks().view(), &changes);
        assert_nothing_floats(&garden.chunks().view(), &changes);
        changes
    });
    assert!(one == four && one != other);
    for (pos, [old, new]) in one {
        let is_allowed = match bare(old) {
            "grass_block" => matches!(bare(new), "dirt" | "rooted_dirt" | "podzol"),
            "water" | "seagrass" => new.holds_water() || bare(new).ends_with("_log"),
            name if name.ends_with("_leaves") => {
                new.kind() == old.kind() || bare(new).ends_with("_log")
            }
            _ => !old.is_solid() && BlockClass::of(old) != BlockClass::Liquid,
        };
        assert!(is_allowed, "{old} became {new} at {pos}");
    }
}

#[test]
fn trees_keep_their_distance_also_from_an_earlier_forest_and_across_regions() {
    let (_, folder) = make(Terrain::Flat, 5, 1);
    let (garden, mut trunks) = (Garden::new(&folder), Vec::new());
    for seed in 0..2 {
        let (planted, changes) =
            garden.forest(area([-70, -61, -70], [70, -61, 70]), "oak", 9.0, seed);
        let tried = planted.count() + planted.no_room;
        assert!(tried.abs_diff(141 * 141 * 9 / 100) < 150 && planted.count() > 20, "{planted:?}");
        let feet = Vec::from_iter(changes.keys().copied().filter(|pos| pos.y == -61));
        assert_eq!(feet.len() as u64, planted.count());
        trunks.extend(feet);
    }
    for (index, a) in trunks.iter().enumerate() {
        assert!(a.x.abs().max(a.z.abs()) <= 70);
        assert!(
            trunks[..index].iter().all(|b| (a.x - b.x).pow(2) + (a.z - b.z).pow(2) >= 16),
            "{a}"
        );
    }
}

#[test]
fn a_tree_without_soil_or_room_changes_nothing() {
    let folder = newest_flat();
    for (from, to, block, ground, no_soil) in [
        ([0, -61, 0], [0, -61, 0], "stone", [0, -61, 0], 1),
        ([0, -60, 0], [0, -60, 0], "water", [0, -61, 0], 1),
        ([0, -57, 0], [0, -57, 0], "glass", [0, -61, 0], 0),
        ([0, -60, 0], [0, -60, 0], "torch", [0, -61, 0], 0),
        ([0, -58, 0], [0, -58, 0], "oak_leaves[persistent=true]", [0, -61, 0], 0),
        ([0, 316, 0], [0, 316, 0], "dirt", [0, 316, 0], 0),
        // Its crown would reach into a chunk that is not generated.
        ([31, -61, 0], [31, -61, 0], "dirt", [31, -61, 0], 0),
    ] {
        let garden = Garden::new(&folder);
        garden.fill(from, to, block);
        let (planted, changes) = garden.tree(ground, "oak", 1);
        assert_eq!(
            (planted.no_soil, planted.no_room, changes.len()),
            (no_soil, 1 - no_soil, 0),
            "{block}"
        );
    }
}

#[test]
fn wide_trunks_and_roots_reach_the_ground_and_a_tall_plant_goes_whole() {
    let folder = newest_flat();
    let garden = Garden::new(&folder);
    garden.fill([0, -60, 0], [0, -59, 0], "dirt");
    garden.fill([1, -60, 1], [1, -60, 1], "tall_grass[half=lower]");
    garden.fill([1, -59, 1], [1, -59, 1], "tall_grass[half=upper]");
    garden.tree([0, -59, 0], "dark_oak", 1);
    let chunks = garden.chunks();
    assert!((-60..-56).all(|y| name(&chunks.view(), [1, y, 1].into()) == "dark_oak_log"));

    let garden = Garden::new(&folder);
    garden.fill([-9, -60, -9], [9, -58, 9], "water");
    let (_, changes) = garden.tree([0, -61, 0], "mangrove", 1);
    let roots =
        Vec::from_iter(changes.iter().filter(|(_, [_, new])| bare(*new) == "mangrove_roots"));
    assert!(roots.iter().filter(|(pos, _)| pos.y == -60).count() >= 3);
    assert!(roots.iter().all(|(pos, [_, new])| new.holds_water() == (pos.y <= -58)));
}

#[test]
fn flora_suits_its_ground_and_follows_the_density() {
    let (folder, selection) = (newest_flat(), Selection::from(whole()));
    let garden = Garden::new(&folder);
    garden.fill([-32, -61, -32], [-1, -61, -1], "sand");
    garden.fill([0, -61, -32], [15, -61, -1], "stone");
    garden.fill([-32, -62, 0], [-1, -61, 15], "water");
    let (planted, changes) =
        garden.edit(1, 2, |edit| planting::flora(edit, all_of(&selection, 50.0)));
    assert!((planted.count() + planted.no_room + planted.no_soil).abs_diff(2048) < 120);
    assert!(planted.no_soil.abs_diff(256) < 50, "{planted:?}");
    let chunks = garden.chunks();
    let view = chunks.view();
    for (&pos, &[old, new]) in &changes {
        let (below, plant) = (name(&view, pos.offset(0, -1, 0)), bare(new));
        let beside =
            |dy| Direction::HORIZONTAL.map(|side| name(&view, pos.step(side).offset(0, dy, 0)));
        assert_eq!(bare(old), if plant.ends_with("seagrass") { "water" } else { "air" });
        let survives = match (plant, new.get("half")) {
            (_, Some("upper")) => below == plant,
            (_, Some("lower")) => name(&view, pos.offset(0, 1, 0)) == plant,
            ("cactus", _) => matches!(below, "sand" | "cactus") && !beside(0).contains(&"cactus"),
            ("sugar_cane", _) => {
                below == plant
                    || beside(-1).iter().any(|it| *it == "water" || it.ends_with("seagrass"))
            }
            ("dead_bush" | "short_dry_grass" | "tall_dry_grass", _) => below == "sand",
            _ => matches!(below, "grass_block" | "dirt"),
        };
        assert!(survives, "{new} at {pos}");
    }
    for plant in ["short_grass", "tall_grass", "cactus", "dead_bush", "sugar_cane", "seagrass"] {
        assert!(planted.kinds.contains_key(plant), "no {plant}");
    }
}

#[test]
fn old_worlds_get_only_the_blocks_of_their_version() {
    let old = "1.16.5".parse().unwrap();
    assert_eq!(TreeMix::named("Cherry", old).unwrap_err(), TreeError::TooNew("Cherry".into(), old));
    assert!(TreeMix::named("cherry", "1.19.4".parse().unwrap()).is_err());
    assert!(!TreeMix::named("random", old).unwrap().to_string().contains("mangrove"));
    assert_eq!(TreeMix::named("minecraft:MegaRedwood", old).unwrap().to_string(), "mega_spruce");

    let Some(folder) = copy_world("1.16.5-forge") else { return };
    let garden = Garden::new(&folder);
    let (selection, trees) = (Selection::from(whole()), garden.trees("random"));
    let (planted, _) = garden.edit(1, 2, |edit| {
        let trees = planting::forest(edit, all_of(&selection, 10.0), &trees)?;
        let plants = planting::flora(edit, all_of(&selection, 30.0))?;
        assert_eq!(edit.skipped(), Default::default());
        Ok([trees.count(), plants.count()])
    });
    assert!(planted[0] > 5 && planted[1] > 100, "{planted:?}");
}
