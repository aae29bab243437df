//! The library, as a program outside would use it. Later releases must pass these unchanged.

use chunkwright::terrain::{self, Footprint, Materials, Mode};
use chunkwright::{Block, Error, NewWorld, Plan, Selection, View, World};
use chunkwright_testkit::{TempDir, files};

use crate::support;

fn block(text: &str) -> Block {
    text.parse().unwrap()
}

#[test]
fn a_saved_edit_is_one_step_of_the_programs_history() {
    let folder = support::World::flat();
    let before = folder.snapshot();
    let world = World::open(folder.path()).unwrap();
    let mut session = world.session("console").unwrap();
    session.run("//at 0,0,0 //ellipsoid 2").unwrap();
    let (ball, glass) = (session.selection().unwrap(), session.changer("glass").unwrap());
    let (core, stone) = (Selection::mould([[0, 0, 0]]).unwrap(), session.changer("stone").unwrap());
    let is_glass = session.mask("glass #existing").unwrap();
    let reply = session.edit("a ball", |edit| {
        edit.set(&ball, &glass)?;
        assert_eq!(edit.view()?.block([0, 2, 0])?, Some(block("glass")));
        edit.replace(&core, &is_glass, &stone)
    });
    assert_eq!(
        (reply.unwrap().changed, ball.count(), ball.positions().count()),
        (Some(81), 81, 81)
    );
    assert!(ball.contains([0, 2, 0]) && !ball.contains([0, 3, 0]) && !ball.contains([i32::MAX; 3]));
    world.save().unwrap();
    drop(world);

    assert_eq!(folder.overworld().block([0, 0, 0]), "minecraft:stone");
    assert!(support::message(&folder.last(&["history"])).contains("a ball"));
    folder.edit(&["undo"]);
    before.assert_same(&folder.snapshot());
}

#[test]
fn what_fails_is_cancelled_or_is_never_saved_leaves_no_trace() {
    let folder = support::World::flat();
    let before = folder.snapshot();
    let world = World::open(folder.path()).unwrap();
    let mut session = world.session("ada").unwrap();
    let (area, stone) =
        (Selection::cuboid([0; 3], [9; 3]).unwrap(), session.changer("stone").unwrap());
    let given_up = session.edit("half", |edit| edit.set(&area, &stone).and(Err(Error::new("no"))));
    assert_eq!(given_up.unwrap_err().message(), "no");
    session.progress().cancel();
    assert!(session.edit("cancelled", |edit| edit.set(&area, &stone)).is_err());
    assert!(session.view().unwrap().block([0; 3]).unwrap().unwrap().is_air());

    let progress = session.progress();
    assert_eq!(
        session.edit("unsaved", |edit| edit.set(&area, &stone)).unwrap().changed,
        Some(1000)
    );
    assert_eq!((progress.done(), progress.done() > 0), (progress.total(), true));
    drop(world);
    before.assert_same(&folder.snapshot());
}

#[test]
fn cancelling_an_edit_stops_a_terrain_tool_that_reads_it() {
    let folder = support::World::flat();
    let world = World::dry_run(folder.path()).unwrap();
    let mut session = world.session("ada").unwrap();
    let (progress, mut planned) = (session.progress(), None);
    let plot = chunkwright::terrain::Footprint::new([0, -60, 0], [9, 9], 0).unwrap();
    let _ = session.edit("seat", |edit| {
        progress.cancel();
        planned = Some(chunkwright::terrain::settle(&edit.view()?, &plot, 6, 1));
        Ok(())
    });
    assert_eq!(planned.unwrap().unwrap_err().message(), "cancelled");
}

#[test]
fn a_programs_edit_is_held_to_its_builders_zones() {
    let folder = support::World::flat();
    folder.edit(&["pos1 0,0,0", "pos2 9,9,9", "zone add plot", "zone grant plot ada"]);
    let before = files(folder.path());
    let world = World::dry_run(folder.path()).unwrap();
    let mut plan = Plan::default();
    (8..13).for_each(|x| plan.set([x, 0, 0], block("stone")).unwrap());
    let reply = world.session("ada").unwrap().edit("a row", |edit| edit.write(&plan)).unwrap();
    assert_eq!((reply.changed, reply.skipped["zone"]), (Some(2), 3));
    world.save().unwrap();
    assert!(files(folder.path()) == before);
}

#[test]
fn terrain_tools_read_a_schematic_as_they_read_a_world() {
    let folder = TempDir::new().unwrap();
    let world = NewWorld::hills().radius(1).seed(3).version("26.2").unwrap();
    let world = world.create(folder.path().join("world")).unwrap();
    assert_eq!(
        (world.version().as_str(), world.dimensions().next()),
        ("26.2", Some("minecraft:overworld"))
    );
    let mut session = world.session("console").unwrap().reaching_any_path();
    let file = folder.path().join("land.schem");
    let save = format!("/schematic save \"{}\"", file.display());
    for line in ["//pos1 -16,0,-16", "//pos2 15,150,15", "//at 0,0,0 //copy", &save] {
        session.run(line).unwrap();
    }
    let plans = [session.view().unwrap(), View::of_schematic(file).unwrap()].map(|view| {
        let [x, y, z] = terrain::ground(&view, [0, 150, 0], Mode::UnderAir).unwrap().unwrap();
        let mut materials = Materials::suiting(&view, [x, y, z]).unwrap();
        materials.surface = block("gold_block");
        let [above, below] = [y + 4, y - 2].map(|y| Footprint::new([x, y, z], [5, 5], 0).unwrap());
        let plate = terrain::foundation(&view, &above, 3, &materials, 1).unwrap();
        let cut = terrain::clearance(&view, &below, 4, &materials, 1).unwrap();
        assert!(plate.blocks().any(|it| it == ([x, y + 3, z], materials.surface)));
        assert!(cut.blocks().any(|(at, block)| at == [x, y, z] && block.is_air()));
        Vec::from_iter(plate.blocks().chain(cut.blocks()))
    });
    assert_eq!(plans[0], plans[1]);
}

#[test]
fn bad_input_gets_an_error_that_names_the_cause() {
    let folder = support::World::flat();
    let world = World::dry_run(folder.path()).unwrap();
    let mut session = world.session("ada").unwrap();
    let typo = session.changer("dirt,stoen").unwrap_err();
    assert_eq!(typo.span(), Some(5..10));
    let errors = [
        (typo, "stone"),
        (session.mask(&"[".repeat(100)).unwrap_err(), "64"),
        (session.run("/stop").unwrap_err(), "server"),
        (session.selection().unwrap_err(), "pos1"),
        (Selection::cuboid([0; 3], [i32::MIN; 3]).unwrap_err(), "30000000"),
        (world.session("../ada").unwrap_err(), "name"),
        (world.session_in("ada", "mod:moon").unwrap_err(), "mod:moon"),
        (World::open(folder.path().join("nothing")).unwrap_err(), "nothing"),
        (NewWorld::flat().radius(5000).create(folder.path().join("huge")).unwrap_err(), "1024"),
    ];
    for (error, word) in errors {
        assert!(error.to_string().contains(word), "no {word:?} in: {error}");
    }
}

#[test]
fn an_error_can_cross_a_panic_boundary() {
    let error = chunkwright::Error::new("no");
    assert_eq!(std::panic::catch_unwind(|| error.message().len()).ok(), Some(2));
    assert_eq!(std::panic::catch_unwind(move || error.to_string()).ok().as_deref(), Some("no"));
}

/// This only has to compile.
const _: () = {
    use std::panic::{RefUnwindSafe, UnwindSafe};
    const fn has_auto_traits<T: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe>() {}
    has_auto_traits::<chunkwright::Block>();
    has_auto_traits::<chunkwright::Error>();
    has_auto_traits::<chunkwright::NewWorld>();
    has_auto_traits::<chunkwright::Plan>();
    has_auto_traits::<chunkwright::Progress>();
    has_auto_traits::<chunkwright::Reply>();
};
