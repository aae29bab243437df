//! The masks and changers that look around, against a model that judges one block at a time.

use crate::masks::{mix, overworld, passing, three_chunks};
use crate::session::{BUILDER, Session, block, cuboid, on_threads, spot, state};
use chunkwright_blocks::BlockState;
use chunkwright_edit::{Arrangement, Changer, Conditional, Margin, Mask, Neighbourhood, Slope};
use chunkwright_geom::{BlockPos, Bounds, Direction, Mould, SectionMask, Seed, Shape};
use chunkwright_pattern::{Noise, NoiseKind};
use chunkwright_world::{Progress, View};

/// The blocks of all three chunks, up to y = 31. `None` is the missing chunk, or one beyond.
struct Model(Vec<Option<BlockState>>);

impl Model {
    const AREA: Bounds = Bounds::new(BlockPos::new(-16, -64, -16), BlockPos::new(15, 31, 15));

    fn of(session: &Session) -> Self {
        let chunks = overworld(session);
        let (view, mut blocks) = (chunks.view(), vec![None; Self::AREA.volume() as usize]);
        Self::AREA.positions().for_each(|pos| blocks[Self::index(pos)] = view.block(pos).unwrap());
        Self(blocks)
    }

    fn index(pos: BlockPos) -> usize {
        (((pos.y + 64) * 32 + pos.z + 16) * 32 + pos.x + 16) as usize
    }

    fn get(&self, pos: BlockPos) -> Option<BlockState> {
        let inside = BlockPos::new(pos.x, pos.y.clamp(-64, 31), pos.z);
        let block = Self::AREA.contains(inside).then(|| self.0[Self::index(inside)]).flatten()?;
        Some(if inside == pos { block } else { BlockState::AIR })
    }

    /// Checks a mask on the blocks of `area`.
    #[track_caller]
    fn check(&self, session: &Session, area: Bounds, mask: &Mask, rule: impl Fn(BlockPos) -> bool) {
        let expected: Mould =
            area.positions().filter(|&it| self.get(it).is_some() && rule(it)).collect();
        assert!(passing(session, area, mask) == expected, "{mask:?}");
    }
}

fn around(neighbourhood: Neighbourhood) -> Mask {
    Mask::Around(Mask::Liquid.into(), neighbourhood)
}

fn steeper_than(min: f64, is_top_only: bool) -> Mask {
    Mask::Slope(Slope { range: min..=f64::MAX, is_top_only, is_ground: BlockState::is_solid })
}

#[test]
fn faces_are_counted_as_in_the_model() {
    let (_dir, session) = three_chunks();
    let liquids = mix(["water", "lava", "stone", "air"].map(block));
    session.try_set(cuboid([-16, -64, -16], [15, -40, 15]), &liquids).unwrap();
    let (model, area) = (Model::of(&session), cuboid([-16, -64, -3], [2, -46, 2]));
    let is_liquid = |pos| [Some(state("water")), Some(state("lava"))].contains(&model.get(pos));
    let liquid = Mould::from_iter(area.grown(1).positions().filter(|&pos| is_liquid(pos)));
    for sides in [&Direction::ALL[..], &Direction::HORIZONTAL] {
        for counts in [0..=0, 1..=8, 2..=3, 4..=4, 6..=6] {
            let mask = around(Neighbourhood::Faces(sides, counts.clone()));
            model.check(&session, area, &mask, |pos| {
                let count = sides.iter().filter(|&&side| liquid.contains(pos.step(side))).count();
                counts.contains(&(count as u8))
            });
        }
    }
}

#[test]
fn spheres_and_columns_reach_as_far_as_in_the_model() {
    let (_dir, session) = three_chunks();
    let drops = [[-1, -49, -1], [14, -64, -2], [-16, -17, 15], [-3, 0, 1], [-3, -31, 1]];
    drops.iter().for_each(|&pos| drop(session.set(spot(pos), "water")));
    let (model, drops) = (Model::of(&session), drops.map(BlockPos::from));
    // The small box holds no match, so all must be found outside it.
    for area in [Model::AREA, cuboid([1, -47, -9], [9, -30, -1])] {
        for radius in [1, 2, 7, 16] {
            model.check(&session, area, &around(Neighbourhood::Sphere(radius)), |pos| {
                let squared = |to| (pos - to).to_array().iter().map(|it| it * it).sum::<i32>();
                drops.iter().any(|&it| f64::from(squared(it)).sqrt() <= f64::from(radius) + 0.5)
            });
        }
    }
    let area = cuboid([-4, -60, -2], [-1, 20, 2]);
    for layers in [1, 2, 15, 16, 17, 40, 512] {
        let holds = |pos, sign| {
            (1..=i32::from(layers)).any(|n| drops.contains(&BlockPos::offset(pos, 0, sign * n, 0)))
        };
        model.check(&session, area, &around(Neighbourhood::Under(layers)), |pos| holds(pos, -1));
        model.check(&session, area, &around(Neighbourhood::Over(layers)), |pos| holds(pos, 1));
    }
}

#[test]
fn slopes_are_those_of_the_model_on_hills_cliffs_and_in_caves() {
    let (_dir, session) = three_chunks();
    let hills = Mask::Noise(Noise::new(NoiseKind::Simplex, 14.0, Seed(1)), 0.0..=0.55);
    session
        .change(BUILDER, cuboid([-16, -64, -16], [15, -25, 15]), &hills, &block("stone"))
        .unwrap();
    session.set(cuboid([-5, -64, -2], [1, 20, -1]), "stone");
    let (model, area) = (Model::of(&session), cuboid([-16, -64, -16], [15, 21, 15]));
    let is = |pos, is_ground| model.get(pos).is_some_and(|it| it.is_air() != is_ground);
    let height = |mut pos: BlockPos| {
        let start = pos.y;
        if is(pos, false) {
            while is(pos, false) && pos.y > start - 16 {
                pos.y -= 1;
            }
        } else {
            while is(pos.step(Direction::Up), true) && pos.y < start + 16 {
                pos.y += 1;
            }
        }
        f64::from(pos.y)
    };
    let slope = |pos: BlockPos| {
        let across = |[x, z]: [i32; 2]| {
            let rise = height(pos.offset(x, 0, z)) - height(pos.offset(-x, 0, -z));
            rise.abs() / (2.0 * f64::from(x).hypot(z.into()))
        };
        [[1, 0], [0, 1], [1, 1], [1, -1]].map(across).into_iter().fold(0.0, f64::max)
    };
    for (min, is_top_only) in [(0.0, false), (0.4, true), (0.9, false), (2.2, true), (12.2, false)]
    {
        let sides =
            Direction::HORIZONTAL.into_iter().filter(|_| !is_top_only).chain([Direction::Up]);
        let is_open = |pos: BlockPos| sides.clone().any(|side| is(pos.step(side), false));
        let rule = |pos| is(pos, true) && is_open(pos) && slope(pos) >= min;
        assert!(area.positions().any(rule), "no slope reaches {min}");
        model.check(&session, area, &steeper_than(min, is_top_only), rule);
    }
}

#[test]
fn a_mask_locks_as_far_as_it_reaches() {
    let near = |mask: Mask, radius| Mask::Around(mask.into(), Neighbourhood::Sphere(radius));
    for (mask, margin) in [
        (around(Neighbourhood::Over(99)), Margin::None),
        (steeper_than(1.0, false), Margin::Neighbours),
        (near(Mask::Air, 16), Margin::Neighbours),
        (near(Mask::Surface, 16), Margin::Light),
    ] {
        assert_eq!(Margin::of(&mask), margin, "{mask:?}");
    }
}

#[test]
fn a_condition_sees_the_earlier_passes_in_every_chunk_and_draws_its_own_numbers() {
    let (_dir, session) = three_chunks();
    let (slab, then) = (cuboid([-8, 0, -12], [7, 3, -3]), block("gold_block"));
    let chosen = |mask| {
        Changer::Conditional(Conditional { mask, then: then.clone(), otherwise: None }.into())
    };
    let changer = chosen(Mask::Surface);
    let passes = session.run(BUILDER, &Progress::default(), |edit| {
        edit.change(&slab.into(), &Mask::Any, &block("stone"))?;
        edit.change(&slab.into(), &Mask::Any, &changer)
    });
    assert_eq!(passes.unwrap().changed, 16 * 4 * 10);
    let model = Model::of(&session);
    for pos in slab.positions() {
        let expected = if slab.grown(-1).contains(pos) { "stone" } else { "gold_block" };
        assert_eq!(model.get(pos), Some(state(expected)), "{pos}");
    }

    let (area, half) = (cuboid([-16, 16, -16], [-1, 79, -1]), Mask::Chance(0.5));
    let changed = session.change(BUILDER, area, &half, &chosen(half.clone())).unwrap().changed;
    assert!((changed as f64 / area.volume() as f64 - 0.25).abs() < 0.02);
}

#[test]
fn noise_in_a_list_is_the_same_on_any_number_of_threads_and_in_any_selection() {
    let noise = Arrangement::Noise(Noise::new(NoiseKind::Perlin, 5.0, Seed(1)));
    let changer = mix(["stone", "dirt", "sand"].map(block)).arranged(noise);
    let painted = |threads, area| {
        let (_dir, session) = three_chunks();
        on_threads(threads, || session.try_set(area, &changer)).unwrap();
        Model::of(&session)
    };
    let (whole, part) = (cuboid([-16, -8, -16], [15, 8, 15]), cuboid([-5, -3, -9], [3, 2, -1]));
    let [one, four, partial] = [painted(1, whole), painted(4, whole), painted(2, part)];
    assert!(one.0 == four.0 && part.positions().all(|pos| one.get(pos) == partial.get(pos)));
    let section = BlockPos::new(-1, 0, -1).section();
    let like_next = SectionMask::from_fn(|cell| {
        one.get(section.block(cell)) == one.get(section.block(cell).step(Direction::North))
    });
    // Blocks that were drawn one by one would agree a third of the time.
    assert!((like_next & &whole.mask(section)).count() > 9 * 256 / 2);
}
