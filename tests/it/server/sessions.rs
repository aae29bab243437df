//! Builder sessions and wands, as players and the console use them.

use chunkwright_testkit::wire::{Client, RELEASES};
use serde_json::{Value, json};

use super::harness::{Bot, Bots, Face, Server};
use crate::support::{World, message};

/// Without a pause between them, so that they run in order only if the server sees to it.
fn types(bot: &Bot<'_>, lines: &[&str]) {
    lines.iter().for_each(|line| bot.chat(line));
}

fn offered_commands(bot: &mut Bot<'_>) -> String {
    bot.packets("declare_commands").last().unwrap().to_string()
}

#[track_caller]
pub(super) fn completions(bot: &mut Bot<'_>, text: &str) -> Vec<Value> {
    bot.write("tab_complete", json!({"transactionId": 1, "text": text}));
    let answer = bot.gets("tab_complete", |_| true);
    answer["matches"].as_array().unwrap().iter().map(|it| it["match"].clone()).collect()
}

/// `[x, y, z]` is a place well inside the world's finished chunks.
fn select_edit_and_undo(bots: &Bots, world: &World, [x, y, z]: [i32; 3]) {
    world.configure("[sessions.groups.operators]\nblocks-per-tick = 100");
    let before = world.snapshot();
    let (corner, far) = ([x + 1, y, z + 1], [x - 2, y + 1, z - 2]);
    let mut server = Server::offline(world, &["Ann", "Bob"]);
    let [mut ann, mut bob] = ["Ann", "Bob"].map(|name| bots.join(&server, name));
    for bot in [&mut ann, &mut bob] {
        bot.run(&format!("//tp {x},{y},{z}"), "You are at");
        bot.believes("/position/0", json!(f64::from(x) + 0.5));
    }
    let old = world.overworld().block(corner);
    ann.run("//wand", "Left click");
    ann.believes("/slots/36/name", json!("wooden_axe"));
    ann.dig(corner);
    ann.hears(&format!("pos1 {},{y},{}", x + 1, z + 1));
    ann.click(far, Face::Up);
    ann.hears(&format!("pos2 {},{},{}", x - 2, y + 1, z - 2));
    ann.gets("world_particles", |it| it["x"] == x + 2 && it["y"] == y && it["z"] == z + 2);

    // Few blocks go as updates, and many as whole chunks.
    let count = |bot: &mut Bot<'_>| bot.packets("multi_block_change").len();
    bob.sees(corner, &old);
    ann.run("//set gold_block", "Changed 32 blocks");
    bob.sees(far, "gold_block");
    assert!(count(&mut bob) > 0);
    ann.run("//undo", "Undid 1 edit");
    bob.sees(corner, &old);
    types(&ann, &["//pos1 ~-8,~,~-8", "//pos2 ~8,~19,~8", "//set sponge"]);
    ann.gets("scoreboard_score", |it| it.to_string().contains("ann: //set"));
    server.logs("ann: //set is at");
    ann.hears("Changed 5,780 blocks");
    bob.sees([x + 8, y + 19, z + 8], "sponge");
    bob.sees(corner, "sponge");
    let is_shown =
        |bot: &mut Bot<'_>| bot.packets("scoreboard_objective").pop().unwrap()["action"] == 0;
    super::harness::wait_for(
        || if is_shown(&mut ann) { Err("the bar stays".into()) } else { Ok(()) },
    );
    assert!(
        bob.packets("world_particles").is_empty() && bob.packets("scoreboard_score").is_empty()
    );

    server.stop();
    assert_eq!(world.last(&["--session=Ann", "//undo 9"])["changed"], 5780);
    before.assert_same(&world.snapshot());
}

#[test]
fn a_player_selects_edits_and_undoes_in_a_new_world_and_a_real_one() {
    let Some(bots) = Bots::start() else { return };
    select_edit_and_undo(&bots, &World::bounded(), [0, -61, 0]);
    let Some(world) = World::real("26.2-fabric") else { return };
    select_edit_and_undo(&bots, &world, [0, 70, 80]);
}

#[test]
fn any_item_is_a_wand_and_a_visitor_changes_nothing() {
    let Some(bots) = Bots::start() else { return };
    let world = World::bounded();
    let before = world.snapshot();
    let mut server = Server::offline(&world, &["Ann"]);
    let [mut ann, mut cy] = ["Ann", "Cy"].map(|name| bots.join(&server, name));

    ann.run("//wand radius", "your hand is empty");
    ann.hold("stone");
    types(&ann, &["//wand center left", "//wand radius"]);
    ann.run("//wand list", "A right click with stone is radius.\n");
    ann.dig([1, -61, 0]);
    ann.click([1, -61, 3], Face::Up);
    ann.hears("center 1,-61,0, radii 3 x 3 x 3");
    ann.sees([1, -61, 0], "grass_block");
    ann.dig([20, -61, 0]);
    ann.run("//sel list", "center 1,-61,0");
    ann.run("//wand unbind", "Unbound center and radius");
    types(&ann, &["//sel cyl", "//wand"]);
    ann.hears("Left click");
    ann.dig([0, -61, 2]);
    ann.click([2, -60, 2], Face::Up);
    ann.hears("frustum, baseCenter 0,-61,2, radii 2");
    ann.run("/toggleeditwand", "now off");
    ann.click([0, -61, -3], Face::Down);
    ann.run("//size", "from -2,-61,2 to 2,-60,2");

    assert_eq!(completions(&mut ann, "//set oak_stairs[half="), ["bottom", "top"]);
    assert_eq!(completions(&mut ann, "//wand topRadius2"), ["topRadius2"]);
    assert!(completions(&mut cy, "//set sto").is_empty());
    assert!(offered_commands(&mut ann).contains("\"/set\""));
    assert!(!offered_commands(&mut cy).contains("\"/set\""));
    for line in ["//sphere stone 3", "//undo 1 ann", "//session start", "//minion create m"] {
        cy.run(line, "needs the permission");
    }
    cy.run("//cancel ann", "needs the permission");
    cy.hold("wooden_axe");
    cy.dig([0, -61, 1]);
    cy.run("//status", "has no session");

    world.configure("sessions.players.cy.permissions = ['*']");
    server.run("reload", "Reloaded");
    cy.run("//pos1", "pos1 0,-60,0");
    assert!(offered_commands(&mut cy).contains("\"/set\""));
    world.configure("");
    server.type_line("reload");
    cy.hears("session has been closed");
    cy.run("//pos2", "needs the permission");
    server.stop();
    before.assert_same(&world.snapshot());
}

#[test]
fn locked_sessions_need_their_password() {
    let Some(bots) = Bots::start() else { return };
    let world = World::bounded();
    let mut server = Server::offline(&world, &["Ann"]);
    let mut ann = bots.join(&server, "Ann");
    ann.run("//status", "an implicit session");
    ann.run("//session close", "until you leave");

    world.configure("sessions.lock = 'own'");
    server.type_line("reload");
    ann.hears("session has been closed");
    ann.run("//minion create m", "needs a builder session");
    ann.run("//session password tulip", "is set");
    types(&ann, &["//session start daisy", "//pos1"]);
    ann.hears("the password is wrong");
    ann.hears("needs a builder session");
    types(&ann, &["//session start tulip", "//pos1", "//pos2", "//set stone"]);
    ann.hears("Changed 1 block");
    ann.run("//status", "an explicit session");

    world.configure("sessions.lock = 'su'");
    server.run("reload", "cannot read");
    ann.run("//size", "1 block");
    world.configure("sessions.lock = 'global'");
    server.type_line("reload");
    ann.hears("session has been closed");
    server.run("//session global peony", "is set");
    ann.run("//session start tulip", "the password is wrong");
    ann.run("//session start peony", "is open");
    ann.run("//size", "nothing is selected");
    ann.run("//session close", "is closed");
    ann.run("//undo", "needs a builder session");

    let mut traces = server.stop().concat().into_bytes();
    traces.extend(
        chunkwright_testkit::files(world.path().join("chunkwright")).into_values().flatten(),
    );
    let traces = String::from_utf8_lossy(&traces);
    assert!(traces.contains("//set stone"));
    assert!(!["tulip", "daisy", "peony"].iter().any(|password| traces.contains(password)));
}

#[test]
fn minions_work_within_their_owners_rights_and_hold_up_nobody() {
    let Some(bots) = Bots::start() else { return };
    let world = World::bounded();
    let config = |nodes: &str| {
        world.configure(&format!(
            "[sessions.groups.default]\npermissions = ['session.*', 'selection.*', {nodes}]\n\
             blocks-per-tick = 1\nmax-blocks = 9000"
        ));
    };
    config("'region.set'");
    let mut server = Server::offline(&world, &[]);
    let mut ann = bots.join(&server, "Ann");
    ann.run("//minion create ANN", "no minion can have");
    types(&ann, &["//minion create m", "//minion tp m -20,-50,-20", "//minion run m //pos1"]);
    ann.hears("pos1 -20,-50,-20");
    types(&ann, &["//minion run m //pos2", "//minion revoke m chunkwright.region.*"]);
    ann.run("//minion run m //set glass", "needs the permission chunkwright.region.set");
    ann.run("//minion grant m chunkwright.region.walls", "granting it needs");
    ann.chat("//minion grant m *");
    ann.run("//minion run m //walls glass", "needs the permission");
    ann.run("//minion run m //minion create n", "only for players and the console");
    ann.run("//minion run m //set glass", "Changed 1 block");
    ann.sees([-20, -50, -20], "glass");
    ann.chat("//minion run m //pos2 -30,300,-30");
    ann.run("//minion run m //set glass", "budget of 9000");

    // At one block a tick this would take minutes.
    let slow = ["//minion run m //pos2 -30,0,-30", "//minion run m //set sand"];
    types(&ann, &slow);
    ann.gets("scoreboard_score", |it| it.to_string().contains("m: //set"));
    types(&ann, &["//pos1 20,-50,20", "//pos2 20,-50,20", "//set stone"]);
    ann.hears("Changed 1 block");
    server.run("//minion list", "//set is at");
    (0..65).for_each(|_| ann.chat("//minion run m //size"));
    ann.hears("commands wait for m");
    ann.run("//cancel m", "Cancelling");
    ann.hears("cancelled");

    types(&ann, &[slow[1], "//minion list"]);
    ann.hears("//set is at");
    config("");
    server.type_line("reload");
    ann.hears("cancelled");
    ann.leave();
    server.logs("Ann left");
    server.run("//minion list", "0 minions");

    config("'region.set'");
    server.run("reload", "Reloaded");
    let ann = bots.join(&server, "Ann");
    types(&ann, &["//pos1 0,0,0", "//pos2 15,15,15", "//set sand"]);
    server.logs("ann: //set is at");
    server.stop();
    assert_eq!(world.last(&["//sel world", "//count sand"])["count"], 0);
    assert_eq!(world.last(&["--session=m", "//undo"])["changed"], 1);
}

#[test]
fn after_a_kill_during_edits_history_and_world_agree() {
    let world = World::bounded();
    let before = world.snapshot();
    let mut server = Server::offline(&world, &[]);
    let areas = [("west", "-30,0,-30", "-18,9,30"), ("east", "18,0,-30", "30,9,30")];
    for (name, from, to) in areas {
        server.type_line(&format!("//minion create {name}"));
        server.type_line(&format!("//minion run {name} //pos1 {from}"));
        server.type_line(&format!("//minion run {name} //pos2 {to}"));
    }
    let blocks = ["stone", "sand", "glass"];
    for block in blocks.iter().cycle().take(300) {
        areas
            .iter()
            .for_each(|it| server.type_line(&format!("//minion run {} //set {block}", it.0)));
    }
    let reported = 8;
    (0..reported).for_each(|_| drop(server.logs("Changed 7,930 blocks")));
    drop(server);

    let mut kept = 0;
    for (name, from, to) in areas {
        let session = format!("--session={name}");
        let edits = message(&world.last(&[&session, "//history"])).lines().count() - 1;
        let last = edits.checked_sub(1).map_or("air", |index| blocks[index % 3]);
        let lines = [format!("//pos1 {from}"), format!("//pos2 {to}"), format!("//count {last}")];
        assert_eq!(world.last(&lines.each_ref().map(String::as_str))["count"], 7930);
        world.edit(&[&session, "//undo 300"]);
        kept += edits;
    }
    assert!(kept >= reported);
    before.assert_same(&world.snapshot());
}

#[test]
fn overlapping_edits_by_eight_builders_end_as_some_serial_order() {
    let Some(bots) = Bots::start() else { return };
    let world = World::bounded();
    world.configure("[sessions.groups.operators]\nblocks-per-tick = 100");
    let colours = ["red", "lime", "blue", "cyan", "pink", "gray", "black", "white"];
    // Four strips run each way across the chunks' borders, and each overlaps its neighbours.
    let strip = |index: usize| {
        let low = index as i32 % 4 * 6 - 15;
        if index < 4 { [-16, low, 15, low + 11] } else { [low, -16, low + 11, 15] }
    };
    let server = Server::offline(&world, &colours);
    let mut builders = colours.map(|name| bots.join(&server, name));
    for (index, builder) in builders.iter().enumerate() {
        let [west, north, east, south] = strip(index);
        builder.chat(&format!("//pos1 {west},-50,{north}"));
        builder.chat(&format!("//pos2 {east},-50,{south}"));
    }
    builders.iter().zip(colours).for_each(|(it, colour)| it.chat(&format!("//set {colour}_wool")));
    for builder in &mut builders {
        builder.hears("Changed 384 blocks");
    }
    server.stop();

    // In a serial order, the last edit shows whole, and each earlier one wherever no later one lies.
    let cells = |index| {
        let [west, north, east, south] = strip(index);
        (west..=east).flat_map(move |x| (north..=south).map(move |z| [x, -50, z]))
    };
    let (saved, mut covered) = (world.overworld(), std::collections::BTreeSet::new());
    let mut earlier = Vec::from_iter(0..colours.len());
    while !earlier.is_empty() {
        let last = earlier.iter().position(|&index| {
            let wool = format!("minecraft:{}_wool", colours[index]);
            cells(index).all(|cell| covered.contains(&cell) || saved.block(cell) == wool)
        });
        covered.extend(cells(earlier.remove(last.expect("one of the edits came last"))));
    }
}

#[test]
fn work_that_a_minion_never_gets_to_is_reported() {
    let world = World::bounded();
    world.configure("[sessions.groups.operators]\nblocks-per-tick = 1");
    let mut server = Server::offline(&world, &["Ann"]);
    let mut ann = Client::hello(server.address, RELEASES[0], "Ann").unwrap();
    ann.play_until("set_health").unwrap();
    for minion in ["elf", "imp"] {
        ann.command(&format!("//minion create {minion}")).unwrap();
        for _ in 0..2 {
            ann.command(&format!("//minion run {minion} //sphere stone 20")).unwrap();
        }
    }
    ann.command("//minion close elf").unwrap();
    while !ann.play().unwrap().says("Closed the minion elf, cancelling 2 commands") {}
    server.run("stop", "Stopping cancels 2 commands of imp");
    server.ends_cleanly();
}
