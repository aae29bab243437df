//! The game's own steps for entities since 1.14.

use crate::Thing::Entity;

/// An entity in an old version and in a new one. `ID` is short for one UUID in its new form.
type Row = (&'static str, &'static str, &'static str, &'static str);

fn check(rows: &[Row], assert: fn((&str, &str), (&str, &str))) {
    for (from, old, to, new) in rows {
        assert((from, old), (to, &new.replace(":ID", ":[I;0,1,0,2]")));
    }
}

#[test]
fn every_uuid_becomes_an_int_array_and_finds_its_way_back() {
    let halves = |id, old: &str, new| {
        let entity = |tags| format!(r#"{{id:"m:{id}",{tags}}}"#);
        Entity.both_ways(("1.15.2", &entity(old)), ("1.16.5", &entity(new)));
    };
    let owner = "Owner:[I;0,1,0,2]";
    let text = r#""00000000-0000-0001-0000-000000000002""#;
    halves("wolf", &format!("OwnerUUID:{text}"), owner);
    halves("snowball", "owner:{M:1L,L:2L}", owner);
    halves("arrow", "OwnerUUIDMost:1L,OwnerUUIDLeast:2L", owner);
    halves("evoker_fangs", "OwnerUUIDMost:1L,OwnerUUIDLeast:2L", owner);
    halves("llama_spit", "Owner:{OwnerUUIDMost:1L,OwnerUUIDLeast:2L}", owner);
    halves(
        "item",
        "Owner:{M:1L,L:2L},Thrower:{M:3L,L:4L}",
        "Owner:[I;0,1,0,2],Thrower:[I;0,3,0,4]",
    );
    halves("shulker_bullet", "Target:{M:1L,L:2L}", "Target:[I;0,1,0,2]");
    halves("fox", "TrustedUUIDs:[{M:1L,L:2L}]", "Trusted:[[I;0,1,0,2]]");
    halves("cow", "LoveCauseMost:1L,LoveCauseLeast:2L", "LoveCause:[I;0,1,0,2]");
    halves("bee", &format!("HurtBy:{text}"), "HurtBy:[I;0,1,0,2]");
    halves(
        "zombie_villager",
        "ConversionPlayerMost:1L,ConversionPlayerLeast:2L",
        "ConversionPlayer:[I;0,1,0,2]",
    );
}

#[test]
fn mobs_keep_the_details_of_their_type() {
    #[rustfmt::skip]
    const ROWS: &[Row] = &[
        ("1.15.2", r#"{id:"m:villager",Gossips:[{Type:"trading",TargetMost:1L,TargetLeast:2L}],
            Brain:{memories:{"m:home":{pos:[I;1,2,3],dimension:"m:overworld"},"m:last_slept":7L}},
            Attributes:[{Name:"generic.followRange",Base:16d}]}"#,
         "1.16.5", r#"{id:"m:villager",Gossips:[{Type:"trading",Target:ID}],
            Brain:{memories:{"m:home":{value:{pos:[I;1,2,3],dimension:"m:overworld"}},"m:last_slept":{value:7L}}},
            Attributes:[{Name:"m:generic.follow_range",Base:48d}]}"#),
        ("1.15.2", r#"{id:"m:shulker",Rotation:[180f,0f]}"#, "1.16.5", r#"{id:"m:shulker",Rotation:[0f,0f]}"#),
        ("1.18.2", r#"{id:"m:goat"}"#, "1.19.4", r#"{id:"m:goat",HasLeftHorn:1b,HasRightHorn:1b}"#),
        ("1.20.1", r#"{id:"m:mooshroom",EffectId:16,EffectDuration:100}"#,
         "26.2", r#"{id:"m:mooshroom",stew_effects:[{id:"m:night_vision",duration:100}]}"#),
        ("1.20.1", r#"{id:"m:cow",ActiveEffects:[{Id:1,HiddenEffect:{Id:1,Duration:9}}]}"#,
         "26.2", r#"{id:"m:cow",active_effects:[{id:"m:speed",hidden_effect:{id:"m:speed",duration:9}}]}"#),
        ("1.20.4", r#"{id:"m:donkey",Items:[{Slot:16b,id:"m:egg",Count:1b}],SaddleItem:{id:"m:saddle",Count:1b}}"#,
         "26.2", r#"{id:"m:donkey",Items:[{Slot:14b,id:"m:egg",count:1}],
            equipment:{saddle:{id:"m:saddle",count:1}},drop_chances:{saddle:2f}}"#),
        ("1.20.4", r#"{id:"m:llama",DecorItem:{id:"m:red_carpet",Count:1b}}"#,
         "26.2", r#"{id:"m:llama",equipment:{body:{id:"m:red_carpet",count:1}},drop_chances:{body:2f}}"#),
        ("1.20.4", r#"{id:"m:wolf",Health:15f,Attributes:[{Name:"m:generic.max_health",Base:20d}]}"#,
         "26.2", r#"{id:"m:wolf",Health:30f,attributes:[{id:"m:max_health",base:40d}]}"#),
        ("1.20.4", r#"{id:"m:pillager",PatrolTarget:{X:1,Y:2,Z:3}}"#, "26.2", r#"{id:"m:pillager",patrol_target:[I;1,2,3]}"#),
        ("1.20.4", r#"{id:"m:wandering_trader",WanderTarget:{X:1,Y:2,Z:3}}"#, "26.2", r#"{id:"m:wandering_trader",wander_target:[I;1,2,3]}"#),
        ("1.21.3", r#"{id:"m:warden",attributes:[{id:"m:follow_range",base:16d}]}"#,
         "26.2", r#"{id:"m:warden",attributes:[{id:"m:follow_range",base:24d}]}"#),
        ("1.21.4", r#"{id:"m:phantom",Size:9}"#, "26.2", r#"{id:"m:phantom",size:9}"#),
        ("1.21.4", r#"{id:"m:vex",LifeTicks:9}"#, "26.2", r#"{id:"m:vex",life_ticks:9}"#),
        ("1.21.4", r#"{id:"m:turtle",HasEgg:1b}"#, "26.2", r#"{id:"m:turtle",has_egg:1b}"#),
    ];
    check(ROWS, |old, new| Entity.both_ways(old, new));
}

#[test]
fn projectiles_clouds_and_tnt_keep_their_contents() {
    #[rustfmt::skip]
    const ROWS: &[Row] = &[
        ("1.20.2", r#"{id:"m:tnt",Fuse:500s}"#, "26.2", r#"{id:"m:tnt",fuse:500s,block_state:{Name:"m:tnt",Properties:{unstable:"false"}}}"#),
        ("1.20.2", r#"{id:"m:tnt",Fuse:500s}"#, "26.3", r#"{id:"m:tnt",fuse:500s,block_state:"m:tnt"}"#),
        ("1.20.2", r#"{id:"m:trident",Trident:{id:"m:trident",Count:1b}}"#, "26.2", r#"{id:"m:trident",item:{id:"m:trident",count:1}}"#),
        ("1.20.1", r#"{id:"m:arrow",Potion:"m:poison",CustomPotionEffects:[{Id:1}]}"#,
         "26.2", r#"{id:"m:arrow",item:{id:"m:tipped_arrow",count:1,
            components:{"m:potion_contents":{potion:"m:poison",custom_effects:[{id:"m:speed"}]}}}}"#),
        ("1.15.2", r#"{id:"m:potion",Potion:{id:"m:lingering_potion",Count:1b}}"#,
         "26.2", r#"{id:"m:lingering_potion",Item:{id:"m:lingering_potion",count:1}}"#),
        ("1.20.1", r#"{id:"m:area_effect_cloud",Color:5,Effects:[{Id:1}],Particle:"m:dust 1 0.5 0 2"}"#,
         "26.2", r#"{id:"m:area_effect_cloud",potion_duration_scale:0.25f,
            potion_contents:{custom_color:5,custom_effects:[{id:"m:speed"}]},
            custom_particle:{type:"m:dust",color:[1f,0.5f,0f],scale:2f}}"#),
    ];
    check(ROWS, |old, new| Entity.both_ways(old, new));
}

#[test]
fn the_games_repairs_are_made_on_the_way_forward() {
    #[rustfmt::skip]
    const ROWS: &[Row] = &[
        ("1.14", r#"{id:"m:villager",VillagerData:{level:3},Gossips:[{Type:"golem"}]}"#,
         "1.14.4", r#"{id:"m:villager",VillagerData:{level:3},Xp:50,Gossips:[]}"#),
        ("1.15.2", r#"{id:"m:arrow",player:0b}"#, "1.17.1", r#"{id:"m:arrow",pickup:0b}"#),
        ("1.20.4", r#"{id:"m:horse",ArmorItem:{id:"m:iron_horse_armor",Count:1b},
            ArmorItems:[{},{},{id:"m:iron_horse_armor",Count:1b},{}],ArmorDropChances:[0.085f,0.085f,0f,0.085f]}"#,
         "26.2", r#"{id:"m:horse",equipment:{body:{id:"m:iron_horse_armor",count:1}},drop_chances:{body:2f}}"#),
        ("1.21.2", r#"{id:"m:salmon",type:"small"}"#, "1.21.3", r#"{id:"m:salmon",type:"medium"}"#),
        ("1.20.6", r#"{id:"m:zombie",Attributes:[{Name:"m:generic.movement_speed",Modifiers:[
            {UUID:[I;-1850824106,929776792,-1822740609,1745290805],Name:"effect.minecraft.speed 0",Amount:0.2d},
            {UUID:[I;0,0,0,1],Name:"Random spawn bonus",Amount:1d},
            {UUID:[I;0,0,0,2],Name:"Random spawn bonus",Amount:2d}]}]}"#,
         "1.21.4", r#"{id:"m:zombie",attributes:[{id:"m:movement_speed",modifiers:[
            {id:"m:effect.speed",amount:0.2d},{id:"m:random_spawn_bonus",amount:3d}]}]}"#),
    ];
    check(ROWS, |old, new| Entity.becomes(old, new));
}

#[test]
fn only_a_type_that_lacks_a_step_is_named_in_a_warning() {
    use chunkwright_blocks::DataVersion;
    use chunkwright_convert::{Converter, Losses};

    let warnings = |from, to, entity| {
        let mut losses = Losses::default();
        Converter::new(DataVersion(from), DataVersion(to)).entity(crate::nbt(entity), &mut losses);
        String::from_iter(losses.iter().map(|(text, _)| text))
    };
    let frog = r#"{id:"m:frog",CanPickUpLoot:0b}"#;
    assert_eq!(warnings(3105, 5023, frog), "");
    assert!(warnings(3085, 5023, frog).ends_with("is missing (frog)"));
    assert!(warnings(5023, 3105, frog).ends_with("may be reset (frog)"));
    let cloud = r#"{id:"m:area_effect_cloud",Particle:"m:block stone"}"#;
    assert!(warnings(3700, 5023, cloud).ends_with("is missing (area_effect_cloud)"));
}
