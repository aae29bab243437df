use super::*;
use chunkwright_blocks::{BlockKind, DataVersion};
use chunkwright_geom::Direction::{Down, East, North, South, Up, West};
use chunkwright_protocol::Item;

/// Stone below y = 0, and no room from y = 8 up.
#[derive(Default)]
struct TestWorld(BTreeMap<BlockPos, BlockState>);

const FLOOR: [i32; 3] = [0, -1, 0];
const HERE: [i32; 3] = [0, 0, 0];
const ABOVE: [i32; 3] = [0, 1, 0];
const EASTERN: [i32; 3] = [1, 0, 0];

fn state(text: &str) -> BlockState {
    DataVersion::NEWEST.release().parse(text).unwrap().state()
}

/// A click a little below and to the north-west of a face's middle, looking north and a little down.
fn aim(pos: [i32; 3], face: Direction) -> Aim {
    let look = Look { yaw: 180.0, pitch: 20.0 };
    Aim { pos: pos.into(), face, cursor: [0.4; 3], look, is_sneaking: false }
}

fn looking(yaw: f32, pitch: f32, aim: Aim) -> Aim {
    Aim { look: Look { yaw, pitch }, ..aim }
}

impl TestWorld {
    fn with(blocks: &[([i32; 3], &str)]) -> Self {
        Self(blocks.iter().map(|&(pos, text)| (pos.into(), state(text))).collect())
    }

    fn get(&self, pos: BlockPos) -> Option<BlockState> {
        let ground = if pos.y < 0 { state("stone") } else { BlockState::AIR };
        (pos.y < 8).then(|| self.0.get(&pos).copied().unwrap_or(ground))
    }

    fn run<T>(&mut self, work: impl FnOnce(&mut Plan<'_>) -> Option<T>) -> Option<T> {
        let world = |pos| self.get(pos);
        let mut plan = Plan::new(&world);
        let result = work(&mut plan)?;
        plan.settle();
        let changes = plan.changes;
        self.0.extend(changes);
        Some(result)
    }

    fn place(&mut self, block: &str, aim: Aim) -> Option<[i32; 3]> {
        self.run(|plan| plan.place(state(block).kind(), &aim)).map(BlockPos::to_array)
    }

    fn remove(&mut self, pos: [i32; 3]) {
        self.run(|plan| {
            plan.remove(pos.into());
            Some(())
        });
    }

    fn operate(&mut self, aim: Aim) -> bool {
        self.run(|plan| plan.operate(&aim).then_some(())).is_some()
    }

    /// Uses an item from above `HERE`, looking straight down.
    fn pour(&mut self, item: &str) {
        self.run(|plan| {
            plan.use_item(item, [0.5, 3.5, 0.5], Look { yaw: 0.0, pitch: 90.0 }, false)
        });
    }

    #[track_caller]
    fn has(&self, pos: [i32; 3], text: &str) {
        assert_eq!(self.get(pos.into()), Some(state(text)));
    }
}

#[test]
fn blocks_are_turned_as_in_the_game() {
    let (floor, ceiling, wall) = (aim(FLOOR, Up), aim(ABOVE, Down), aim(EASTERN, West));
    let high = Aim { cursor: [0.0, 0.8, 0.5], ..wall };
    let cases = [
        ("oak_stairs", floor, "oak_stairs[facing=north]"),
        ("oak_stairs", looking(-90.0, 0.0, high), "oak_stairs[facing=east,half=top]"),
        ("oak_stairs", looking(810.0, 0.0, ceiling), "oak_stairs[facing=west,half=top]"),
        ("oak_slab", wall, "oak_slab[type=bottom]"),
        ("oak_slab", high, "oak_slab[type=top]"),
        ("oak_log", wall, "oak_log[axis=x]"),
        ("furnace", floor, "furnace[facing=south]"),
        ("anvil", floor, "anvil[facing=east]"),
        ("piston", looking(0.0, 70.0, floor), "piston[facing=up]"),
        ("observer", looking(0.0, 70.0, floor), "observer[facing=down]"),
        ("crafter", looking(0.0, 70.0, floor), "crafter[orientation=up_south]"),
        ("hopper", wall, "hopper[facing=east]"),
        ("hopper", ceiling, "hopper[facing=down]"),
        ("end_rod", wall, "end_rod[facing=west]"),
        ("red_shulker_box", ceiling, "red_shulker_box[facing=down]"),
        ("oak_trapdoor", high, "oak_trapdoor[facing=west,half=top]"),
        ("oak_trapdoor", floor, "oak_trapdoor[facing=south,half=bottom]"),
        ("rail", looking(90.0, 0.0, floor), "rail[shape=east_west]"),
        ("oak_leaves", floor, "oak_leaves[persistent=true]"),
        ("torch", floor, "torch"),
        ("torch", ceiling, "torch"),
        ("soul_torch", wall, "soul_wall_torch[facing=west]"),
        ("ladder", floor, "ladder[facing=west]"),
        ("vine", wall, "vine[east=true]"),
        ("oak_sign", looking(200.0, 0.0, floor), "oak_sign[rotation=1]"),
        ("oak_sign", wall, "oak_wall_sign[facing=west]"),
        ("red_banner", looking(-90.0, 0.0, floor), "red_banner[rotation=4]"),
        ("player_head", floor, "player_head[rotation=8]"),
        ("player_head", wall, "player_wall_head[facing=west]"),
        ("oak_hanging_sign", looking(200.0, 0.0, ceiling), "oak_hanging_sign[rotation=0]"),
        ("oak_hanging_sign", wall, "oak_wall_hanging_sign[facing=south]"),
        ("tube_coral_fan", wall, "tube_coral_wall_fan[facing=west,waterlogged=false]"),
        ("lever", ceiling, "lever[face=ceiling,facing=north]"),
        ("stone_button", wall, "stone_button[face=wall,facing=west]"),
        ("lantern", ceiling, "lantern[hanging=true]"),
        ("lantern", floor, "lantern[hanging=false]"),
        ("bell", wall, "bell[attachment=single_wall,facing=east]"),
        ("pointed_dripstone", ceiling, "pointed_dripstone[vertical_direction=down]"),
    ];
    for (block, aim, expected) in cases {
        let mut yard = TestWorld::with(&[(ABOVE, "stone"), (EASTERN, "stone")]);
        assert_eq!(yard.place(block, aim), Some(HERE), "{block}");
        yard.has(HERE, expected);
    }
    assert_eq!(TestWorld::with(&[([0, 5, 0], "stone")]).place("torch", aim([0, 5, 0], Down)), None);
}

#[test]
fn every_block_can_be_placed_and_broken_without_a_trace() {
    let has_item = |kind: &BlockKind| Item::picked(*kind).and_then(|it| it.block()) == Some(*kind);
    for kind in BlockKind::all().filter(has_item) {
        let mut yard =
            TestWorld::with(&[([1, 0, 0], "stone"), ([1, 1, 0], "stone"), ([0, 2, 0], "stone")]);
        let before = yard.0.clone();
        let pos = [aim(FLOOR, Up), aim([0, 2, 0], Down)]
            .iter()
            .find_map(|aim| yard.run(|plan| plan.place(kind, aim)));
        let pos = pos.unwrap_or_else(|| panic!("{kind} cannot be placed"));
        assert!(!yard.get(pos).unwrap().is_air(), "{kind}");
        yard.remove(pos.to_array());
        yard.0.retain(|_, state| !state.is_air() && name(*state) != "water");
        assert_eq!(yard.0, before, "{kind}");
    }
}

#[test]
fn slabs_snow_and_candles_stack() {
    let mut yard = TestWorld::with(&[(HERE, "oak_slab[waterlogged=true]")]);
    assert_eq!(yard.place("stone_slab", aim(HERE, Up)), Some(ABOVE));
    assert_eq!(yard.place("oak_slab", aim(HERE, East)), Some(EASTERN));
    yard.place("oak_slab", aim(HERE, Up));
    yard.has(HERE, "oak_slab[type=double]");
    yard.place("oak_slab", Aim { cursor: [1.0, 0.9, 0.5], ..aim(HERE, East) });
    yard.has(EASTERN, "oak_slab[type=double]");

    let mut yard = TestWorld::with(&[(FLOOR, "grass_block"), (EASTERN, "candle[candles=3]")]);
    yard.place("snow", aim(FLOOR, Up));
    yard.has(FLOOR, "grass_block[snowy=true]");
    for _ in 0..8 {
        yard.place("snow", aim(HERE, Up));
    }
    yard.has(HERE, "snow[layers=8]");
    yard.has(ABOVE, "snow[layers=1]");
    yard.place("candle", aim(EASTERN, Up));
    yard.has(EASTERN, "candle[candles=4]");
    assert_eq!(yard.place("candle", aim([1, -1, 0], Up)), None);
}

#[test]
fn plants_and_water_give_way_and_water_stays() {
    let mut yard = TestWorld::with(&[(HERE, "tall_grass"), (ABOVE, "tall_grass[half=upper]")]);
    assert_eq!(yard.place("stone", aim(HERE, South)), Some(HERE));
    yard.has(ABOVE, "air");
    assert_eq!(yard.place("dirt", aim(FLOOR, Up)), None);

    let mut yard = TestWorld::with(&[(HERE, "water"), (EASTERN, "water[level=3]")]);
    yard.place("oak_slab", aim(FLOOR, Up));
    yard.place("oak_slab", aim([1, -1, 0], Up));
    yard.has(HERE, "oak_slab[waterlogged=true]");
    yard.has(EASTERN, "oak_slab");
    yard.remove(HERE);
    yard.has(HERE, "water");
}

#[test]
fn buckets_fill_and_empty() {
    let mut yard = TestWorld::default();
    for (item, here, above) in [
        ("lava_bucket", "lava", "air"),
        ("bucket", "air", "air"),
        ("lily_pad", "air", "air"),
        ("water_bucket", "water", "air"),
        ("water_bucket", "water", "air"),
        ("lily_pad", "water", "lily_pad"),
    ] {
        yard.pour(item);
        yard.has(HERE, here);
        yard.has(ABOVE, above);
    }
    let mut yard = TestWorld::with(&[(HERE, "oak_slab")]);
    yard.pour("water_bucket");
    yard.has(HERE, "oak_slab[waterlogged=true]");
    yard.pour("bucket");
    yard.has(HERE, "oak_slab");
}

#[test]
fn doors_and_beds_have_two_parts() {
    let mut yard = TestWorld::default();
    yard.place("oak_door", aim(FLOOR, Up));
    yard.place("oak_door", aim([1, -1, 0], Up));
    yard.has(EASTERN, "oak_door[hinge=right]");
    assert!(yard.operate(aim(ABOVE, South)));
    yard.has(HERE, "oak_door[hinge=left,open=true]");
    yard.has(ABOVE, "oak_door[half=upper,open=true]");
    yard.remove([1, 1, 0]);
    yard.has(EASTERN, "air");
    yard.place("iron_door", Aim { cursor: [0.9, 1.0, 0.5], ..aim([4, -1, 0], Up) });
    assert!(!yard.operate(aim([4, 0, 0], South)));
    yard.has([4, 0, 0], "iron_door[hinge=right]");

    let mut yard = TestWorld::with(&[([0, 6, 0], "stone"), ([1, 0, -1], "stone")]);
    assert_eq!(yard.place("oak_door", aim([0, 6, 0], Up)), None);
    assert_eq!(yard.place("red_bed", aim([1, -1, 0], Up)), None);
    yard.place("red_bed", aim(FLOOR, Up));
    yard.has([0, 0, -1], "red_bed[facing=north,part=head]");
    yard.remove([0, 0, -1]);
    yard.has(HERE, "air");
}

#[test]
fn gates_swing_away_and_levers_flip() {
    let mut yard = TestWorld::with(&[(HERE, "oak_fence_gate[facing=south]"), (EASTERN, "lever")]);
    assert!(yard.operate(aim(HERE, South)) && yard.operate(aim(EASTERN, South)));
    yard.has(HERE, "oak_fence_gate[facing=north,open=true]");
    yard.has(EASTERN, "lever[powered=true]");
    assert!(!yard.operate(aim(FLOOR, Up)));
}

#[test]
fn chests_pair_up_and_part() {
    let mut yard = TestWorld::with(&[(HERE, "chest[facing=south]")]);
    yard.place("chest", Aim { is_sneaking: true, ..aim([-1, -1, 0], Up) });
    yard.has(HERE, "chest[facing=south]");
    yard.remove([-1, 0, 0]);
    yard.place("chest", aim([1, -1, 0], Up));
    yard.has(HERE, "chest[facing=south,type=right]");
    yard.has(EASTERN, "chest[facing=south,type=left]");
    yard.remove(HERE);
    yard.has(EASTERN, "chest[facing=south]");
    yard.place("chest", Aim { is_sneaking: true, ..looking(-90.0, 0.0, aim(EASTERN, West)) });
    yard.has(HERE, "chest[facing=south,type=right]");
}

#[test]
fn neighbours_join_and_part_on_the_changed_side_only() {
    let mut yard = TestWorld::with(&[(EASTERN, "oak_fence[east=true]")]);
    yard.place("oak_fence", aim(FLOOR, Up));
    yard.has(HERE, "oak_fence[east=true]");
    yard.has(EASTERN, "oak_fence[east=true,west=true]");
    yard.remove(HERE);
    yard.has(EASTERN, "oak_fence[east=true]");

    let mut yard = TestWorld::with(&[(HERE, "oak_stairs[facing=north]")]);
    yard.place("oak_stairs", looking(-90.0, 0.0, aim(HERE, North)));
    yard.has(HERE, "oak_stairs[facing=north,shape=outer_right]");
    yard.remove([0, 0, -1]);
    yard.has(HERE, "oak_stairs[facing=north]");
}
