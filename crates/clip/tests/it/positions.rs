//! The positions that entities, block entities and items store.

use crate::scene::{CORNER, FORMATS, assert_has, only_block_entity, only_entity, save, scene};
use crate::support::{at_corner, load};
use chunkwright_clip::{Clip, Placement};
use chunkwright_geom::{Axis, BlockPos, Bounds, Transform, Turn};
use chunkwright_testkit::TempDir;
use chunkwright_world::DimensionId;
use std::sync::Arc;

/// Fields in which `@` stands for an int array, `#` for `X`, `Y` and `Z`, `%` for a position in
/// the overworld, and `<x>`, `<y>` and `<z>` for single coordinates.
const IN_ENTITIES: &str = r#"
    leash:@, home_pos:@, sleeping_pos:@, hive_pos:@, flower_pos:@, bound_pos:@, anchor_pos:@,
    patrol_target:@, wander_target:@, beam_target:@,
    Leash:#, HivePos:#, FlowerPos:#, PatrolTarget:#, WanderTarget:#, BeamTarget:#, Target:#,
    SleepingX:<x>, SleepingY:<y>, SleepingZ:<z>, HomePosX:<x>, HomePosY:<y>, HomePosZ:<z>,
    TravelPosX:<x>, TravelPosY:<y>, TravelPosZ:<z>, BoundX:<x>, BoundY:<y>, BoundZ:<z>,
    TreasurePosX:<x>, TreasurePosY:<y>, TreasurePosZ:<z>, AX:<x>, AY:<y>, AZ:<z>,
    APX:<x>, APY:<y>, APZ:<z>, xTile:<x>, yTile:<y>, zTile:<z>,
    current_explosion_impact_pos:[<x>.5d,<y>.5d,<z>.5d],
    Brain:{memories:{
        "minecraft:home":{value:%}, "minecraft:job_site":%, "minecraft:liked_noteblock":{value:%},
        "minecraft:sniffer_explored_positions":{value:[@,@,@]},
        "minecraft:visited_block_positions":{value:[%,%],ttl:5L},
        "minecraft:breeze_jump_target":{value:@}}},
    equipment:{mainhand:{id:compass,components:{"minecraft:lodestone_tracker":{target:%}}}}"#;

const IN_BLOCK_ENTITIES: &str = r#"
    exit_portal:@, ExitPortal:#, flower_pos:@, FlowerPos:#,
    bees:[{entity_data:{id:bee,flower_pos:@,hive_pos:@}}], Bees:[{EntityData:{HivePos:#}}],
    cursors:[{pos:[<x>,<y>,<z>]},{pos:@}], errors:[{pos:@}],
    listener:{event:{pos:[<x>.5f,<y>.5f,<z>.5f]},source:{pos:@}},
    SpawnData:{entity:{id:vex,Pos:[<x>.5d,<y>.5d,<z>.5d],bound_pos:@}},
    SpawnPotentials:[{data:{entity:{id:vex,bound_pos:@}}}],
    Items:[
        {id:compass,tag:{LodestonePos:#,LodestoneDimension:"minecraft:overworld"}},
        {id:shulker_box,components:{"minecraft:container":[{slot:0,item:{id:bundle,components:{
            "minecraft:bundle_contents":[
                {id:compass,components:{"minecraft:lodestone_tracker":{target:%}}}]}}}]}}]"#;

const INSIDE: [i32; 3] = [50, 1, 53];

fn fill(fields: &str, [x, y, z]: [i32; 3]) -> String {
    (fields.replace('%', r#"{dimension:"minecraft:overworld",pos:@}"#))
        .replace('@', "[I;<x>,<y>,<z>]")
        .replace('#', "{X:<x>,Y:<y>,Z:<z>}")
        .replace("<x>", &x.to_string())
        .replace("<y>", &y.to_string())
        .replace("<z>", &z.to_string())
}

/// A scene in which every stored position is `pos`.
fn pointing_at(pos: [i32; 3]) -> Arc<Clip> {
    let fields = fill(IN_ENTITIES, pos);
    let rider = format!("{{id:pig,Pos:[50.5d,1d,50.5d],{fields}}}");
    let mob = format!("{{id:pig,Pos:[50.5d,1d,50.5d],{fields},Passengers:[{rider}]}}");
    scene(8, "chest", Some(&format!("{{{}}}", fill(IN_BLOCK_ENTITIES, pos))), &[&mob])
}

#[track_caller]
fn assert_points_at(placement: &Placement, pos: [i32; 3]) {
    let mob = only_entity(placement);
    for entity in [&mob, mob.list("Passengers").unwrap().compounds().next().unwrap()] {
        assert_has(entity, &format!("{{{}}}", fill(IN_ENTITIES, pos)));
    }
    assert_has(&only_block_entity(placement), &format!("{{{}}}", fill(IN_BLOCK_ENTITIES, pos)));
}

#[test]
fn positions_inside_move_and_turn_with_the_clip_and_others_stay() {
    let at = BlockPos::new(100, 20, 200);
    for (transform, expected) in [
        (Transform::IDENTITY, [102, 21, 205]),
        (Turn::rotate(Axis::Y, 1).into(), [95, 21, 202]),
        (Transform::flip(Axis::X), [98, 21, 205]),
    ] {
        assert_points_at(&Placement::new(pointing_at(INSIDE), transform, at), expected);
        assert_points_at(&Placement::new(pointing_at([56, 1, 53]), transform, at), [56, 1, 53]);
    }
}

#[test]
fn every_format_keeps_track_of_which_positions_lie_inside() {
    let folder = TempDir::new().unwrap();
    // The last would lie inside if it counted from the corner.
    for (pos, expected) in [(INSIDE, [102, 21, 205]), ([9, 9, 99], [9, 9, 99]), ([2; 3], [2; 3])] {
        for format in FORMATS {
            let loaded = load(&save(&pointing_at(pos), format, &folder));
            assert_eq!(loaded.provenance().dimension(), Some("minecraft:overworld"));
            assert_points_at(&at_corner(loaded).shifted([100, 20, 200].into()), expected);
        }
    }
}

#[test]
fn a_position_with_a_dimension_moves_only_from_that_one_and_names_the_new_one() {
    let memory = |dimension: &str, x: i32| {
        let home = format!(r#"{{dimension:"minecraft:{dimension}",pos:[I;{x},1,50]}}"#);
        format!(r#"Brain:{{memories:{{"minecraft:home":{{value:{home}}}}}}}"#)
    };
    for (old, new) in [
        (memory("overworld", 50), memory("the_end", 66)),
        (memory("overworld", 20), memory("overworld", 20)),
        (memory("the_nether", 50), memory("the_nether", 50)),
    ] {
        let clip = scene(8, "stone", None, &[&format!("{{id:villager,Pos:[50d,1d,50d],{old}}}")]);
        let placement = Placement::in_place(clip).shifted([16, 0, 0].into());
        let villager = only_entity(&placement.in_dimension(&DimensionId::end()));
        assert_has(&villager, &format!("{{{new}}}"));
    }
}

#[test]
fn a_block_that_stays_behind_is_still_pointed_at_and_custom_data_is_left_alone() {
    let stays = r#"hive_pos:[I;50,1,50],data:{home_pos:[I;50,1,50]},
        Item:{components:{"minecraft:custom_data":{home_pos:[I;50,1,50]}}}"#;
    let bee = format!("{{id:bee,Pos:[53d,3d,53d],home_pos:[I;50,1,50],{stays}}}");
    let clip = scene(1, "stone", None, &[&bee]);
    let bee = only_entity(&Placement::new(clip, Transform::IDENTITY, CORNER.offset(16, 0, 0)));
    assert_has(&bee, &format!("{{home_pos:[I;66,1,50],{stays}}}"));
}

#[test]
fn a_mods_tag_that_has_the_name_of_an_entitys_position_is_left_alone() {
    // Mods often count these from the block or entity that has them.
    let points = "Points:[{Pos:@},{Pos:#},{block_pos:@,Target:#,Owner:#}]";
    let [in_block, in_entity] = [&format!("Target:#,{points}"), points].map(|it| fill(it, INSIDE));
    let cart = format!(r#"{{id:"somemod:cart",Pos:[50d,1d,50d],{in_entity}}}"#);
    let arm = format!(r#"{{id:"somemod:arm",{in_block}}}"#);
    let moved =
        Placement::in_place(scene(8, "chest", Some(&arm), &[&cart])).shifted([16; 3].into());
    assert_has(&only_block_entity(&moved), &arm);
    assert_has(&only_entity(&moved), &format!("{{Pos:[66d,17d,66d],{in_entity}}}"));
}

#[test]
fn a_clip_file_of_version_2_keeps_where_its_data_comes_from() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/samples/version-2.clip");
    let sample = Clip::open(path.as_ref()).unwrap();
    assert_eq!((sample.blocks(), sample.entities()), (256, 4));
    assert_eq!(sample.extent(), Some(Bounds::new([-5, 0, 0].into(), [7, 3, 7].into())));
    assert_eq!(sample.provenance().dimension(), Some("minecraft:overworld"));
    assert_eq!(sample.provenance().data_offset, [-48, 0, -48].into());
}
