//! Grants, bypass and leftovers, for players' sessions.

use std::fs;

use chunkwright::__program::commands::registry;
use chunkwright_builder::{Body, Button, ClickAction};
use chunkwright_geom::Direction;
use chunkwright_world::Progress;

use super::{ANN, BOB, CORNERS, Player, config, open};
use crate::support::World;

#[test]
fn a_grant_waits_for_its_player_and_no_minion_or_namesake_takes_it() {
    let world = World::flat();
    world.grant("by-name", [0, 0, 0], [0, 1, 1], "Ann");
    world.grant("by-uuid", [1, 0, 0], [1, 0, 1], &ANN.to_uppercase());
    let editor = open(&world);
    let mut bob = Player::operator(&editor, "Bob", BOB);
    bob.fails("//minion create ann", "another builder's name");
    bob.fails(&format!("//minion create {ANN}"), "no minion can have");

    let sets = |name, uuid, block: &str, count: u8| {
        let mut player = Player::operator(&editor, name, uuid);
        let reply = player.does(&[CORNERS[0], CORNERS[1], &format!("//set {block}")]);
        assert!(reply.contains(&format!("Changed {count} blocks")), "{name}: {reply}");
    };
    sets("Ann", ANN, "stone", 6);
    sets("Anna", ANN, "sand", 6);
    sets("Ann", "00000000-0000-0000-0000-00000000000c", "dirt", 0);
    sets("console", "00000000-0000-0000-0000-00000000000d", "dirt", 0);
    assert_eq!(bob.does(&["//zone list"]).matches("granted to anna").count(), 2);
    bob.fails("//zone revoke by-name Ann", "not granted");
    bob.does(&["//zone revoke by-uuid Anna"]);
    sets("Anna", ANN, "clay", 4);
}

#[test]
fn bypass_ends_with_its_permission_and_a_budget_bounds_the_leftovers() {
    let world = World::flat();
    world.grant("plot", [0, 0, 0], [0, 1, 1], "Ann");
    let editor = open(&world);
    let mut ann = Player::operator(&editor, "Ann", ANN);
    ann.does(&[CORNERS[0], CORNERS[1], "//zone bypass on"]);
    for (budget, block, count) in
        [("max-blocks = 7", "sand", 0), ("history-size = 999", "dirt", 0), ("", "clay", 1)]
    {
        let group = format!("[sessions.groups.default]\npermissions = ['*', '-zone.*']\n{budget}");
        ann.0.prepare_for_command(
            config(&group).privileges("Ann", ANN, false, false),
            ann.0.place().clone(),
            None,
        );
        assert!(ann.does(&[&format!("//set {block}")]).contains("Changed 4 blocks. Skipped 4"));
        assert!(ann.does(&["//leftovers list"]).starts_with(&format!("You have {count} ")));
    }
    ann.fails("//zone bypass on", "chunkwright.zone.bypass");
    ann.fails("//zone grant plot Ann", "chunkwright.zone.admin");
}

#[test]
fn a_minion_that_is_named_after_a_newcomer_gets_no_grant_by_mistake() {
    let world = World::flat();
    let editor = open(&world);
    let mut bob = Player::operator(&editor, "Bob", BOB);
    bob.does(&["//minion create ann", CORNERS[0], CORNERS[1], "//zone add plot"]);
    let mut cy = Player::operator(&editor, "Cy", "00000000-0000-0000-0000-00000000000c");
    cy.fails("//zone grant plot Ann", "a minion of bob");
    assert!(cy.does(&["//zone list"]).contains("granted to nobody"));
    cy.does(&["//zone grant plot ann --minion", "//zone revoke plot ann"]);
    bob.does(&["//zone grant plot ann", "//zone revoke plot ann"]);

    let mut ann = Player::operator(&editor, "Ann", ANN);
    cy.does(&["//zone grant plot Ann"]);
    assert!(ann.does(&[CORNERS[0], CORNERS[1], "//set stone"]).contains("Changed 8 blocks"));
}

#[test]
fn strokes_outside_the_zones_push_out_only_their_own_leftovers() {
    let world = World::flat();
    world.grant("plot", [0, 0, 0], [0, 1, 1], "Ann");
    let editor = open(&world);
    let mut ann = Player::operator(&editor, "Ann", ANN);
    ann.does(&[CORNERS[0], CORNERS[1], "//set stone", "//tp 5,-50,5 0 90"]);
    let (privileges, place) =
        (config("").privileges("Ann", ANN, true, false), ann.0.place().clone());
    let (block, eyes, stick) = (place.position, [5.5, -48.4, 5.5], "minecraft:stick");
    let body = Body {
        block,
        eyes,
        feet: [5.5, -50.0, 5.5],
        held: Some(stick.into()),
        held_blocks: [None; 2],
        may_fly: true,
    };
    ann.0.prepare_for_command(privileges.clone(), place, Some(body));
    ann.does(&["/brush sphere sand 0"]);
    for _ in 0..33 {
        let action = ann.0.bindings().action(
            registry(),
            &privileges,
            (Some(stick), Button::Right),
            (block, Direction::Up),
        );
        let Some(ClickAction::Aim(stroke)) = action else { panic!("{action:?}") };
        ann.0.run(stroke, &editor, &Progress::default()).unwrap();
    }
    let list = ann.does(&["//leftovers list"]);
    assert!(list.contains("32 leftovers") && list.contains("//set stone"), "{list}");
}

#[test]
fn a_sandbox_and_a_leftover_outlast_a_save_that_fails() {
    let world = World::flat();
    world.grant("plot", [0, 0, 0], [0, 1, 1], "Ann");
    let editor = open(&world);
    let mut ann = Player::operator(&editor, "Ann", ANN);
    ann.does(&[CORNERS[0], CORNERS[1], "//set stone", "//zone bypass on", "//sandbox set sand"]);
    let cassettes =
        (1..50).map(|n| world.path().join(format!("chunkwright/history/{n:08}.cassette")));
    for (line, changed) in [("//leftovers apply", "Changed 4"), ("//sandbox commit", "Changed 8")] {
        let in_the_way = Vec::from_iter(cassettes.clone().filter(|it| fs::create_dir(it).is_ok()));
        ann.fails(line, "rolled back");
        in_the_way.iter().for_each(|it| fs::remove_dir(it).unwrap());
        assert!(ann.does(&[line]).contains(changed), "{line}");
    }
}
