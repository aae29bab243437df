//! A placement against a model that moves one block at a time.

use crate::scene::assert_has;
use crate::support::{self, Blocks, clip_of, random_blocks, state};
use chunkwright_clip::{Placement, entity};
use chunkwright_geom::{Axis, BlockPos, Bounds, Seed, Shape, Transform, Turn};
use chunkwright_nbt::{Compound, Value};
use chunkwright_world::View;

#[test]
fn blocks_and_block_entities_land_where_the_model_puts_them() {
    let odd = [(Axis::Y, 30.0), (Axis::Y, 45.0), (Axis::X, 100.0), (Axis::Z, -17.5)];
    let odd = odd.map(|(axis, degrees)| Transform::rotate(axis, degrees).unwrap());
    let plain = [Transform::IDENTITY; 8];
    for (case, transform) in
        (0..).zip(plain.into_iter().chain(odd).chain(Turn::all().map(Into::into)))
    {
        let seed = Seed(case);
        let draw =
            |n: u64| BlockPos::from([0, 1, 2].map(|i| (seed.derive(n * 3 + i).0 % 40) as i32 - 20));
        let (area, origin, at) = (Bounds::new(draw(1), draw(2)), draw(3), draw(4));
        let kinds = [1, 9, 40, 300][case as usize % 4];
        let source = random_blocks(seed, area, kinds, [100, 100, 70][case as usize % 3]);
        let placement = Placement::new(clip_of(&source, origin, &[]), transform, at);

        let from = |pos: BlockPos| origin + transform.source(pos - at);
        let turn = transform.nearest_turn();
        let bounds = placement.bounds().unwrap();
        let model = bounds.grown(2).positions();
        let model: Blocks =
            model.filter_map(|pos| Some((pos, source.get(&from(pos))?.turned(turn)))).collect();
        assert!(support::blocks(&placement) == model, "case {case}");
        assert_eq!(placement.count(), model.len() as u128);
        assert!(transform.as_turn().is_none() || model.len() == source.len());

        let chests = model.iter().filter(|(_, it)| it.kind() == state("chest").kind());
        let locks = support::block_entities(&placement);
        let locks = locks.iter().map(|(&pos, data)| (pos, data.str("Lock").unwrap().into_owned()));
        assert!(locks.eq(chests.map(|(&pos, _)| (pos, from(pos).to_string()))), "case {case}");
        for pos in area.grown(1).positions().step_by(37) {
            assert_eq!(placement.clip().block(pos).unwrap(), source.get(&pos).copied());
        }
    }
}

fn carried(entity: &str, transform: Transform) -> Compound {
    let area = Bounds::new([-8, 0, -8].into(), [8, 8, 8].into());
    let entity = entity.parse::<Value>().unwrap().as_compound().unwrap().clone();
    let clip = clip_of(&random_blocks(Seed(0), area, 1, 100), BlockPos::default(), &[entity]);
    let [entity] =
        support::entities(&Placement::new(clip, transform, [16, 0, 0].into())).try_into().unwrap();
    entity
}

#[test]
fn a_mirrored_painting_of_even_width_covers_the_mirrored_wall() {
    // It faces south, and covers x = 2 and 3.
    let painting =
        r#"{id:"minecraft:painting",facing:0b,Pos:[3d,5d,1.03125d],block_pos:[I;2,4,1]}"#;
    let mirrored = carried(painting, Transform::flip(Axis::X));
    assert_has(&mirrored, "{facing:0b,Pos:[14d,5d,1.03125d],block_pos:[I;13,4,1]}");
    let turned = carried(painting, Turn::rotate(Axis::Y, 1).into());
    assert_has(&turned, "{facing:1b,Pos:[15.96875d,5d,3d],block_pos:[I;15,4,2]}");
}

#[test]
fn a_frame_stays_in_its_block_at_any_angle() {
    let frame =
        r#"{id:"minecraft:item_frame",Facing:2b,Pos:[5.5d,1.5d,0.96875d],TileX:5,TileY:1,TileZ:0}"#;
    let turned = carried(frame, Transform::rotate(Axis::Y, 60.0).unwrap());
    assert_has(&turned, "{Facing:5b,Pos:[19.03125d,1.5d,4.5d],TileX:19,TileY:1,TileZ:4}");
}

#[test]
fn passengers_ride_along_and_lose_their_uuids() {
    let rider = "{id:pig,UUID:[I;1,2,3,4],Pos:[2.5d,2d,0.5d],Rotation:[0f,0f],leash:[I;1,1,0]}";
    let boat = format!("{{id:boat,UUID:[I;5,6,7,8],Pos:[2.5d,1d,0.5d],Passengers:[{rider}]}}");
    let mut boat = carried(&boat, Turn::rotate(Axis::Y, 1).into());
    let rider =
        |boat: &Compound| boat.list("Passengers").unwrap().compounds().next().unwrap().clone();
    assert_has(&rider(&boat), "{Pos:[16.5d,2d,2.5d],Rotation:[90f,0f],leash:[I;16,1,1]}");

    entity::strip_identity(&mut boat);
    assert!(!boat.contains("UUID") && !rider(&boat).contains("UUID"));
}
