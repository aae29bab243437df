//! The directions and sides in the data of entities and block entities.

use crate::scene::{CORNER, VERSION, assert_has, only_block_entity, only_entity, scene, snbt};
use crate::support::state;
use chunkwright_clip::Placement;
use chunkwright_convert::read_state;
use chunkwright_geom::{Axis, Transform, Turn};
use chunkwright_nbt::Compound;
use glam::{DMat4, DQuat, DVec3};

const FLIP_EAST: Turn = Turn::flip(Axis::X);
const FLIP_UP: Turn = Turn::flip(Axis::Y);

fn turned(entity: &str, transform: impl Into<Transform>) -> Compound {
    only_entity(&Placement::new(scene(8, "stone", None, &[entity]), transform.into(), CORNER))
}

#[test]
fn entities_turn_and_change_sides() {
    let right = Turn::rotate(Axis::Y, 1);
    let anvil = |facing| format!(r#"{{Name:"minecraft:anvil",Properties:{{facing:{facing}}}}}"#);
    let falling = |facing| format!("id:falling_block,BlockState:{}", anvil(facing));
    for (old, turn, new) in [
        ("id:pig", right, "Rotation:[90f,0f]"),
        ("id:shulker,AttachFace:2b", right, "AttachFace:5b"),
        ("id:shulker_bullet,Dir:2,TXD:1d,TYD:2d,TZD:3d", right, "Dir:5,TXD:-3d,TYD:2d,TZD:1d"),
        ("id:fireball,power:[1d,2d,3d]", right, "power:[-3d,2d,1d]"),
        ("id:furnace_minecart,PushX:1d,PushZ:3d", right, "PushX:-3d,PushZ:1d"),
        (&falling("north"), right, &falling("east")),
        ("id:zombie,LeftHanded:0b", FLIP_EAST, "LeftHanded:1b"),
        ("id:zombie,LeftHanded:0b", FLIP_UP, "LeftHanded:0b"),
        ("id:mannequin", FLIP_EAST, "main_hand:left"),
        ("id:goat,HasLeftHorn:1b,HasRightHorn:0b", FLIP_EAST, "HasLeftHorn:0b,HasRightHorn:1b"),
        (
            "id:armor_stand,Pose:{Head:[1f,2f,3f],LeftArm:[4f,5f,6f]},equipment:{mainhand:{id:egg}}",
            FLIP_EAST,
            "Pose:{Head:[1f,-2f,-3f],RightArm:[4f,-5f,-6f]},equipment:{offhand:{id:egg}}",
        ),
        ("id:armor_stand,HandItems:[{id:egg},{}]", FLIP_EAST, "HandItems:[{},{id:egg}]"),
        ("id:armor_stand,Pose:{LeftArm:[4f,5f,6f]}", right, "Pose:{LeftArm:[4f,5f,6f]}"),
    ] {
        assert_has(
            &turned(&format!("{{Pos:[50.5d,1d,50.5d],{old}}}"), turn),
            &format!("{{{new}}}"),
        );
    }
}

#[test]
fn the_item_in_a_frame_points_where_the_turn_takes_it() {
    let right = Turn::rotate(Axis::Y, 1);
    for (facing, item, old, turn, new) in [
        (2, "arrow", 1, right, 1),
        (2, "arrow", 1, FLIP_EAST, 7),
        (2, "arrow", 1, Turn::flip(Axis::Z), 7),
        (2, "arrow", 1, FLIP_UP, 3),
        (1, "arrow", 1, right, 3),
        (0, "arrow", 1, right, 7),
        (1, "arrow", 0, Turn::flip(Axis::Z), 4),
        (1, "arrow", 0, FLIP_UP, 4),
        (1, "filled_map", 7, right, 4),
    ] {
        let frame = format!(
            "{{id:item_frame,Pos:[50.5d,1.5d,50.5d],block_pos:[I;50,1,50],Facing:{facing}b,
              Item:{{id:{item}}},ItemRotation:{old}b}}"
        );
        assert_eq!(turned(&frame, turn).int("ItemRotation"), Some(new), "{frame} {turn:?}");
    }
}

#[test]
fn block_entities_turn_and_change_sides() {
    let right = Turn::rotate(Axis::Y, 1);
    let log =
        |axis| format!(r#"blockState:{{Name:"minecraft:oak_log",Properties:{{axis:{axis}}}}}"#);
    for (block, old, turn, new) in [
        ("decorated_pot", "sherds:[a,b,c,d]", FLIP_EAST, "sherds:[a,c,b,d]"),
        ("decorated_pot", "sherds:[a,b,c,d]", right, "sherds:[a,b,c,d]"),
        ("decorated_pot", "sherds:{left:a,front:b}", FLIP_EAST, "sherds:{right:a,front:b}"),
        (
            "red_wall_banner",
            r#"patterns:[{pattern:"minecraft:stripe_left"},{pattern:cross}],Patterns:[{Pattern:ld}]"#,
            FLIP_EAST,
            r#"patterns:[{pattern:"minecraft:stripe_right"},{pattern:cross}],Patterns:[{Pattern:rud}]"#,
        ),
        (
            "moving_piston",
            &format!("facing:2,{}", log("x")),
            right,
            &format!("facing:5,{}", log("z")),
        ),
        ("suspicious_sand", "hit_direction:1b", FLIP_UP, "hit_direction:0b"),
        (
            "sculk_catalyst",
            "cursors:[{facings:[north,up]}]",
            right,
            "cursors:[{facings:[east,up]}]",
        ),
        (
            "jigsaw",
            "final_state:'oak_log[axis=x]'",
            right,
            "final_state:'minecraft:oak_log[axis=z]'",
        ),
        (
            "spawner",
            "SpawnData:{entity:{id:tnt,Motion:[1d,2d,3d]}}",
            right,
            "SpawnData:{entity:{id:tnt,Motion:[-3d,2d,1d]}}",
        ),
        (
            "structure_block",
            "mode:SAVE,posX:1,posY:1,posZ:2,sizeX:3,sizeY:4,sizeZ:5",
            right,
            "posX:-6,posY:1,posZ:1,sizeX:5,sizeY:4,sizeZ:3",
        ),
        (
            "structure_block",
            "mode:LOAD,posX:1,posY:1,posZ:2,rotation:CLOCKWISE_90,mirror:NONE",
            FLIP_EAST,
            "posX:-1,posY:1,posZ:2,rotation:CLOCKWISE_90,mirror:LEFT_RIGHT",
        ),
    ] {
        let clip = scene(2, block, Some(&format!("{{{old}}}")), &[]);
        let data = only_block_entity(&Placement::new(clip, turn.into(), CORNER));
        assert_has(&data, &format!("{{{new}}}"));
    }
}

#[test]
fn a_mirrored_block_display_stands_in_the_mirrored_cell_with_the_mirrored_block() {
    let display = "{id:block_display,Pos:[50d,1d,50d],
        block_state:{Name:oak_stairs,Properties:{facing:east}}}"
        .replace("oak_stairs", r#""minecraft:oak_stairs""#);
    let display = turned(&display, FLIP_EAST);
    assert_has(&display, "{Pos:[46d,1d,50d],Rotation:[0f,0f]}");
    assert_has(display.compound("transformation").unwrap(), "{translation:[0f,0f,0f]}");
    let shown = read_state(display.get("block_state").unwrap(), VERSION);
    assert_eq!(shown, Some(state("oak_stairs[facing=west]")));
}

/// From a display's model to the world, as the game draws it.
fn model_to_world(display: &Compound) -> DMat4 {
    let numbers = |data: &Compound, key| {
        Vec::from_iter(data.list(key).unwrap().iter().map(|it| it.as_float().unwrap()))
    };
    let own = match display.compound("transformation") {
        None => DMat4::from_cols_slice(&numbers(display, "transformation")).transpose(),
        Some(parts) => {
            let rotation = |key| DMat4::from_quat(DQuat::from_slice(&numbers(parts, key)));
            DMat4::from_translation(DVec3::from_slice(&numbers(parts, "translation")))
                * rotation("left_rotation")
                * DMat4::from_scale(DVec3::from_slice(&numbers(parts, "scale")))
                * rotation("right_rotation")
        }
    };
    let angles = numbers(display, "Rotation");
    DMat4::from_translation(DVec3::from_slice(&numbers(display, "Pos")))
        * DMat4::from_rotation_y(-angles[0].to_radians())
        * DMat4::from_rotation_x(angles[1].to_radians())
        * own
}

#[test]
fn any_display_fills_the_image_of_its_space_and_is_not_inside_out() {
    let parts = "{translation:[1f,-2f,0.5f],left_rotation:[0.1f,0.7f,0.1f,0.7f],
        scale:[2f,3f,0.5f],right_rotation:[0.6f,0f,0f,0.8f]}";
    let matrix = "[2f,1f,0f,1f,0f,3f,0f,-2f,0f,1f,1f,4f,0f,0f,0f,1f]";
    let odd = Transform::rotate(Axis::Y, 30.0).unwrap();
    let odd = [odd, odd.then(FLIP_EAST.into())];
    for (id, low, rotation, transformation) in [
        ("block_display", 0.0, "0f,0f", parts),
        ("block_display", 0.0, "20f,35f", parts),
        ("block_display", 0.0, "0f,0f", matrix),
        ("item_display", -0.5, "20f,35f", matrix),
        ("text_display", -0.5, "0f,0f", parts),
    ] {
        let display = format!(
            "{{id:{id},Pos:[50d,1d,50.25d],Rotation:[{rotation}],transformation:{transformation}}}"
        );
        let corners = |model: DMat4| {
            let corner = |bits: i32| [0, 1, 2].map(|axis| low + f64::from(bits >> axis & 1));
            Vec::from_iter((0..8).map(|bits| model.transform_point3(corner(bits).into())))
        };
        let origin = DVec3::from(CORNER.to_array().map(f64::from));
        for transform in Turn::all().map(Transform::from).chain(odd) {
            let new = model_to_world(&turned(&display, transform));
            assert!(new.determinant() > 0.0, "{display} {transform:?}");
            for old in corners(model_to_world(&snbt(&display))) {
                let image = DVec3::from(transform.point((old - origin).into())) + origin;
                let is_there = corners(new).iter().any(|corner| corner.distance(image) < 1e-3);
                assert!(is_there, "{display} {transform:?}");
            }
        }
    }
}
