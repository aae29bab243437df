//! `/co` and its parameters, from the shell.

use crate::support::World;

#[test]
fn each_parameter_narrows_a_lookup_and_a_wrong_one_is_named() {
    let world = World::flat();
    world.edit(&[
        "--session",
        "ann",
        "/fill 0 -60 0 1 -60 1 stone",
        "/setblock 20 -61 20 air",
        "/summon pig 3,-60,3",
    ]);
    world.edit(&[
        "--session",
        "bob",
        "/setblock 0 -60 0 glass",
        "/setblock 0 0 0 oak_sign",
        "/setblock 0 0 0 oak_sign|Hi",
    ]);
    for (parameters, count) in [
        ("", 9),
        ("u:Ann", 6),
        ("user:ann,bob t:2.5h", 9),
        ("t:1h-2h", 0),
        ("r:5", 8),
        ("r:5x5", 6),
        ("r:#we", 2),
        ("r:#global a:+block", 6),
        ("a:-block", 2),
        ("a:sign,entity", 2),
        ("i:stone e:glass", 4),
        ("i:pig", 1),
    ] {
        let reply =
            world.last(&["//pos 0,-60,0 0,-60,0", &format!("/co lookup {parameters} #count")]);
        assert_eq!(reply["count"], count, "{parameters}");
    }
    let second = world.last(&["/co l u:ann --limit 4", "/co l 2 --limit 4"]);
    assert_eq!(
        (second["rows"].as_array().unwrap().len(), second["next_page"].is_null()),
        (2, true)
    );

    let before = world.snapshot();
    for (line, words) in [
        ("/co rollback u:ann", "the time is missing"),
        ("/co rollback u:anne t:1h", "anne"),
        ("/co rollback t: 1h", "needs a value"),
        ("/co rollback t:soon", "soon"),
        ("/co rollback t:1h i:stoen", "stone"),
        ("/co rollback t:1h x:1", "is no parameter"),
        ("/co purge t:1h u:ann", "one age"),
    ] {
        let run = world.run("edit", &[line]);
        assert!(run.code != Some(0) && run.stderr.contains(words), "{line}: {run:?}");
    }
    assert_eq!(world.last(&["/co rollback u:ann t:1h #preview"])["changed"], 3);
    assert_eq!(world.last(&["//sandbox co rollback u:ann t:1h"])["changed"], 3);
    before.assert_same(&world.snapshot());
    assert_eq!(world.last(&["/co rb u:ann t:1h r:#global"])["changed"], 4);
    assert_eq!(world.overworld().block([0, -60, 0]), "minecraft:glass");
}
