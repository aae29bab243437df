//! Tab completion.

use chunkwright::__program::commands::registry;
use chunkwright_arena::ArenaRegistry;
use chunkwright_blocks::DataVersion;
use chunkwright_builder::{Mode, Names, Privileges};
use chunkwright_world::Access;

use crate::support::World;

#[test]
fn the_last_word_is_completed_by_what_may_stand_there() {
    let (selections, zones) = (vec!["Roof".parse().unwrap()], vec!["plot".to_owned()]);
    let mut names = Names { selections, zones, ..Names::default() };
    let (world, arenas) = (World::flat(), ArenaRegistry::default());
    world.edit(&["/arena create sky"]);
    arenas.load(&chunkwright_world::World::open(world.path(), Access::Read).unwrap()).unwrap();
    names.extensions.insert(arenas);
    for (line, expected) in [
        ("//cubo", &["//cuboid"][..]),
        ("CLEARH", &["clearhistory"]),
        ("//cuboid sh", &["//cuboid shoot"]),
        ("set stone --s", &["set stone --sel"]),
        ("set --sel ", &["set --sel roof"]),
        ("set --sel=roof andesite_w", &["set --sel=roof andesite_wall"]),
        ("sel use r", &["sel use roof"]),
        ("replace dirt 3%sand,minecraft:glows", &["replace dirt 3%sand,minecraft:glowstone"]),
        ("replace #exi", &["replace #existing"]),
        ("replace \"dirt !#sol", &["replace \"dirt !#solid"]),
        ("replace dirt,##anv", &["replace dirt,##anvil"]),
        ("replace >$beach,deser", &["replace >$beach,desert"]),
        ("replace #sel[r", &["replace #sel[roof]"]),
        ("replace =x<glows", &[]),
        ("replace #ang", &["replace #angle["]),
        ("replace #angle[0d][4", &["replace #angle[0d][40d]"]),
        ("replace #y[", &[]),
        ("replace #near[#above[dirt][2] !#liq", &["replace #near[#above[dirt][2] !#liquid"]),
        ("replace ~[oak_log[ax", &["replace ~[oak_log[axis="]),
        ("set #mask[#wall][#grad", &["set #mask[#wall][#gradient["]),
        ("set #repeat[#mask[#liq", &["set #repeat[#mask[#liquid"]),
        ("set #gradient[#blend[tuff][glows", &["set #gradient[#blend[tuff][glowstone"]),
        ("set #gradient[oak_log[axis=x],dirt][r", &["set #gradient[oak_log[axis=x],dirt][radial]"]),
        ("swap oak deepslate_t", &["swap oak deepslate_tile"]),
        ("set 2%##*anv", &["set 2%##*anvil"]),
        ("set ^glows", &["set ^glowstone"]),
        ("setbiome deser", &["setbiome desert"]),
        ("set #repeat[2*glows", &["set #repeat[2*glowstone"]),
        ("set oak_stairs[half=top, fa", &["set oak_stairs[half=top, facing="]),
        ("set oak_stairs[half=", &["set oak_stairs[half=bottom", "set oak_stairs[half=top"]),
        ("at 1 2 3 at ~,~,~ set glows", &["at 1 2 3 at ~,~,~ set glowstone"]),
        ("help cuboid sh", &["help cuboid shoot"]),
        ("set stone glows", &[]),
        ("zone grant p", &["zone grant plot"]),
        ("arena show sk", &["arena show sky"]),
        ("uxmparkour set sky corner-t", &["uxmparkour set sky corner-two"]),
        ("arena set sky corner1 ", &["arena set sky corner1 here"]),
        ("arena set sky theme wo", &["arena set sky theme wood", "arena set sky theme wool"]),
        ("arena course sky --difficulty h", &["arena course sky --difficulty hard"]),
    ] {
        let found = registry().complete(
            &Privileges::unlimited(Mode::Shell),
            line,
            DataVersion::NEWEST,
            &names,
        );
        let lines: Vec<_> =
            found.candidates.iter().map(|word| format!("{}{word}", &line[..found.start])).collect();
        assert_eq!(lines, expected);
    }
}

#[test]
fn only_the_blocks_of_the_version_are_offered() {
    let candidates = |version| {
        registry()
            .complete(&Privileges::unlimited(Mode::Shell), "set tuf", version, &Names::default())
            .candidates
    };
    assert!(candidates(DataVersion::OLDEST).is_empty());
    assert!(candidates(DataVersion::NEWEST).contains(&"tuff".to_owned()));
}
