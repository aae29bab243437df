use crate::{all_states, release, state, version};
use chunkwright_blocks::{BlockKind, BlockState, DataVersion, Tag};

#[test]
fn a_state_prints_all_its_properties() {
    assert_eq!(BlockState::AIR.to_string(), "minecraft:air");
    assert_eq!(
        state("oak_stairs[facing=east]").to_string(),
        "minecraft:oak_stairs[facing=east,half=bottom,shape=straight,waterlogged=false]"
    );
}

#[test]
fn every_state_is_reached_by_setting_its_properties() {
    for state in all_states() {
        let default = state.kind().default_state();
        let built =
            state.properties().try_fold(default, |built, (key, value)| built.with(key, value));
        assert_eq!(built, Some(state));
        assert!(state.properties().all(|(key, value)| state.get(key) == Some(value)));
        assert!(state.properties().map(|pair| pair.0).is_sorted());
    }
    assert_eq!(state("oak_log").with("axis", "w"), None);
    assert_eq!(state("oak_log").with("facing", "north"), None);
}

#[test]
fn air_solid_and_full_cube_are_told_apart() {
    for (text, expected) in [
        ("air", [true, false, false]),
        ("cave_air", [true, false, false]),
        ("void_air", [true, false, false]),
        ("water", [false, false, false]),
        ("poppy", [false, false, false]),
        ("oak_slab", [false, true, false]),
        ("oak_slab[type=double]", [false, true, true]),
        ("glass", [false, true, true]),
        ("red_shulker_box", [false, true, true]),
        ("mod:thing", [false, true, false]),
    ] {
        let state = state(text);
        assert_eq!([state.is_air(), state.is_solid(), state.is_full_cube()], expected, "{text}");
    }
}

#[test]
fn what_the_tables_lack_is_kept_as_it_was_spelled() {
    let old = release("1.16.5");
    for (name, properties) in [
        ("Mod:Thing", &[("a", "B"), ("c", "")][..]),
        ("minecraft:oak_log", &[("axis", "w")]),
        ("minecraft:oak_leaves", &[("waterlogged", "true")]),
        ("minecraft:grass_path", &[("snowy", "true")]),
        ("minecraft:cherry_planks", &[]),
        ("", &[]),
    ] {
        let state = old.read(name, properties);
        let spelling = old.write(state).unwrap();
        assert_eq!((spelling.name, &spelling.properties[..]), (name, properties));
        assert!(!state.is_vanilla());
        assert_eq!(old.nearest(state), Some(state));
    }
    assert_eq!(old.read("oak_log", &[("axis", "w")]).kind(), state("oak_log").kind());
}

#[test]
fn a_modded_state_is_one_state_on_every_thread_and_in_any_order() {
    let read = |properties: &[(&str, &str)]| release("26.3").read("mod:pipe", properties);
    let states = std::thread::scope(|scope| {
        let one = scope.spawn(|| read(&[("a", "1"), ("b", "2")]));
        [read(&[("b", "2"), ("a", "1")]), one.join().unwrap()]
    });
    assert_eq!(states[0], states[1]);
    assert_eq!(states[0].with("a", "3"), Some(read(&[("a", "3"), ("b", "2")])));
    assert_eq!(states[0].kind().default_state(), read(&[]));
    assert_eq!(states[0].kind().name(), "mod:pipe");
    assert_eq!(BlockKind::named("mod:pipe"), None);
}

#[test]
fn tags_include_the_members_of_their_tags() {
    let count = |name| Tag::named(name).unwrap().members().count();
    assert_eq!(count("minecraft:wool"), 16);
    assert_eq!(count("blocks_motion_in_heightmap"), 1000);
    assert_eq!(count("blocks_motion_in_heightmap_no_leaves"), 986);
    assert!(Tag::named("mineable/axe").unwrap().contains(state("birch_log").kind()));
    assert!(!Tag::named("logs").unwrap().contains(state("mod:log").kind()));
    assert!(Tag::names().all(|name| Tag::named(name).is_some()));
    assert!(Tag::named("wools").is_none());
}

#[test]
fn versions_go_by_their_release_names() {
    assert_eq!([version("1.14"), version("26.3")], [DataVersion::OLDEST, DataVersion::NEWEST]);
    let names = [4671, 1343, 2845].map(|number| DataVersion(number).to_string());
    assert_eq!(names, ["1.21.11", "1.12.2", "DataVersion 2845"]);
    let supported = [1951, 1952, 5023, 5024].map(|number| DataVersion(number).is_supported());
    assert_eq!(supported, [false, true, true, false]);
    let tables =
        [i32::MIN, 2845, 4790, i32::MAX].map(|number| DataVersion(number).release().name());
    assert_eq!(tables, ["1.13", "1.18", "26.1.2", "26.3"]);
    assert!("1.22".parse::<DataVersion>().unwrap_err().to_string().contains("`1.22`"));
}

#[test]
fn of_a_key_that_comes_twice_the_last_counts() {
    let release = DataVersion::NEWEST.release();
    for name in ["mod:fence", "minecraft:oak_fence"] {
        let twice = release.read(name, &[("west", "true"), ("east", "true"), ("west", "false")]);
        assert_eq!(twice, release.read(name, &[("east", "true"), ("west", "false")]));
    }
}
