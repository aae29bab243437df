//! Parkour runs, as players meet them.

use chunkwright_testkit::wire::{Client, Packet, RELEASES};
use serde_json::json;

use super::building::{click_slot, open};
use super::harness::{Bot, Bots, Face, Server, wait_for};
use crate::docs::blocks;
use crate::support::World;

/// With the difficulty `line`, every jump goes three blocks straight ahead.
const LINE: &str = "[difficulties.line]
min-forward = 3
max-forward = 3
max-sideways = 0
min-rise = 0
max-rise = 0
[themes.gold]
blocks = ['gold_block']
";
const SPAWN: [f64; 3] = [0.5, -60.0, 0.5];

/// `south` starts at 0,0,0 and `east` at -6,0,6, so both have 0,0,6 as their second block. `short`
/// ends after two jumps. `far` is out of sight from the spawn.
pub(super) fn world(run_config: &str) -> World {
    let world = World::bounded();
    world.configure(&format!("{LINE}[run]\n{run_config}"));
    let arenas = [
        ("shut", "SOUTH", [9, 0, 0], [9, 2, 90], false),
        ("south", "SOUTH", [0, 0, 0], [0, 2, 90], true),
        ("east", "EAST", [-6, 0, 6], [90, 2, 6], true),
        ("short", "SOUTH", [5, 0, 0], [5, 2, 7], true),
        ("far", "SOUTH", [500, 0, 0], [500, 2, 90], true),
    ];
    let point = |[x, y, z]: [i32; 3]| format!("{{ x = {x}, y = {y}, z = {z} }}");
    let arenas = arenas.map(|(name, heading, start, corner, enabled)| {
        let (start, corner) = (point(start), point(corner));
        format!(
            "{name} {{ world = overworld, heading = {heading}, difficulty = line, theme = gold, \
             enabled = {enabled}, start {start}, corner-one {start}, corner-two {corner} }}"
        )
    });
    let text = format!("arenas {{\n{}\n}}", arenas.join("\n"));
    std::fs::write(world.path().join("chunkwright/arenas.conf"), text).unwrap();
    world
}

fn on([x, y, z]: [i32; 3]) -> [f64; 3] {
    [f64::from(x) + 0.5, f64::from(y + 1), f64::from(z) + 0.5]
}

#[track_caller]
fn is_at(bot: &Bot, place: [f64; 3]) {
    wait_for(|| {
        match serde_json::from_value::<[f64; 3]>(bot.state()["position"].take()).unwrap() {
            found if found == place => Ok(()),
            found => Err(format!("at {found:?}, not {place:?}")),
        }
    });
}

/// Claims to stand on a block until the server shows the score, which takes the time of a jump.
#[track_caller]
fn hop(bot: &mut Bot, block: [i32; 3], score: u32) {
    let (shown, text) = (bot.packets("action_bar").len(), format!("Score: {score}"));
    bot.go(on(block), [0.0; 2]);
    wait_for(|| {
        bot.touch_ground();
        let later = bot.packets("action_bar").split_off(shown);
        later.iter().find(|it| it["text"]["text"] == text).map(drop).ok_or(format!("{later:?}"))
    });
}

/// Starts a run of `south`, and scores so many jumps.
#[track_caller]
pub(super) fn run_south(bot: &mut Bot, jumps: u32) {
    bot.run("/parkour", "You run south");
    is_at(bot, on([0, 0, 0]));
    bot.sees([0, 0, 3], "gold_block");
    (1..=jumps).for_each(|jump| hop(bot, [0, 0, 3 * jump as i32], jump));
}

#[test]
fn mineflayer_jumps_an_easy_course_falls_and_gets_everything_back() {
    let Some(bots) = Bots::start() else { return };
    let world = world("announce-seed = true");
    world.edit(&["/arena set south corner-one -9 -20 0", "/arena set south corner-two 9 20 90"]);
    let before = world.snapshot();
    let mut server = Server::offline(&world, &["Ann"]);
    let mut ann = bots.join(&server, "Ann");
    ann.hold("elytra");
    ann.go([4.25, -50.0, -7.0], [0.0; 2]);
    ann.run("/speed 3", "3 times");
    ann.run("/parkour difficulty EASY", "Your difficulty is easy");

    let greeting = ann.run("/parkour", "You run south (easy, gold). The seed is ");
    let seed = greeting.split([' ', '.']).find(|it| it.parse::<u64>().is_ok()).unwrap();
    let asked = format!("/arena course south --seed {seed} --jumps 10 --difficulty easy");
    server.type_line(&asked);
    let course: [[i32; 3]; 10] = std::array::from_fn(|index| {
        let line = server.logs(&format!(" {}: ", index + 1));
        serde_json::from_str(&format!("[{}]", line.rsplit(' ').nth(1).unwrap())).unwrap()
    });
    ann.believes("/mode", json!("adventure"));
    ann.believes("/slots/36", json!(null));
    assert_eq!(ann.packets("abilities").pop().unwrap()["flags"], 1);
    is_at(&ann, on([0, 0, 0]));
    ann.sees([0, 0, 0], "gold_block");
    for (score, block) in (1..).zip(course) {
        ann.sees(block, "gold_block");
        ann.leap(block);
        ann.gets("action_bar", |it| it["text"]["text"] == format!("Score: {score}"));
        ann.gets("sound_effect", |_| true);
    }
    ann.hears("10 jumps!");
    ann.sees(course[6], "air");
    ann.sees(course[7], "gold_block");

    let [x, y, z] = course[9];
    ann.leap([x + 3, y, z]);
    ann.hears("You fell, with a score of 10.");
    ann.gets("set_title_text", |it| it["text"]["text"] == "You fell");
    ann.hears("10 is your new best!");
    is_at(&ann, [4.25, -50.0, -7.0]);
    ann.believes("/mode", json!("creative"));
    ann.believes("/slots/36/name", json!("elytra"));
    assert!(ann.packets("abilities").pop().unwrap()["walkingSpeed"].as_f64() > Some(0.29));
    ann.sees(course[9], "air");
    ann.run("/parkour stats", "Your best is 10, with 10 jumps in 1 run.");
    server.run("parkour top daily", "1. Ann: 10");
    server.stop();
    before.assert_same(&world.snapshot());
}

#[test]
fn crossing_runs_keep_their_shared_block_and_no_edit_moves_them() {
    let Some(bots) = Bots::start() else { return };
    let (world, shared) = (world("blocks-behind = 0"), [0, 0, 6]);
    world.edit(&["//pos1 0,0,6", "//pos2 0,0,6", "//set oak_sign|under"]);
    let mut server = Server::offline(&world, &["Cid"]);
    let [mut ann, mut bob, mut cid] = ["Ann", "Bob", "Cid"].map(|it| bots.join(&server, it));
    run_south(&mut ann, 0);
    bob.run("/parkour join east", "You run east");
    cid.sees(shared, "gold_block");
    cid.sees([3, 0, 6], "gold_block");

    // It outlasts a click, an edit beneath, and its chunk being sent again.
    cid.run("/tp 1 1 7", "Teleported");
    cid.dig(shared);
    cid.click(shared, Face::Up);
    assert_eq!(cid.block(shared).unwrap(), "minecraft:gold_block");
    server.run("pos1 0,0,3", "0,0,3");
    server.run("pos2 1,0,3", "1,0,3");
    server.run("set glass", "Changed 2");
    cid.sees([1, 0, 3], "glass");
    cid.sees([0, 0, 3], "gold_block");
    server.run("pos1 0,-50,0", "0,-50,0");
    server.run("pos2 15,-40,15", "15,-40,15");
    server.run("set stone", "Changed");
    cid.sees([0, -50, 0], "stone");
    cid.sees(shared, "gold_block");

    server.run("arena set south heading NORTH", "south");
    server.run("arena delete east", "east");
    (1..=3).for_each(|jump| hop(&mut ann, [0, 0, 3 * jump as i32], jump));
    cid.sees([0, 0, 21], "gold_block");
    cid.sees([0, 0, 3], "glass");
    ann.run("/parkour leave", "with a score of 3");
    cid.sees([0, 0, 9], "air");
    cid.sees(shared, "gold_block");
    (1..=3).for_each(|jump| hop(&mut bob, [3 * jump as i32 - 6, 0, 6], jump));
    cid.sees(shared, "oak_sign");
    cid.gets("tile_entity_data", |it| it["nbtData"].to_string().contains("under"));
    bob.run("/parkour restart", "there is no arena `east`");
}

#[test]
fn every_ending_is_recorded_and_gives_the_player_back() {
    let Some(bots) = Bots::start() else { return };
    let world = world("exhausted.message = '{score} in {arena}'");
    let mut server = Server::offline(&world, &["Ann"]);
    let (mut ann, mut bob) = (bots.join(&server, "Ann"), bots.join(&server, "Bob"));
    ann.hold("oak_door");
    let is_back = |ann: &Bot, place, mode: &str| {
        is_at(ann, place);
        ann.believes("/mode", json!(mode));
        ann.believes("/slots/36/name", json!("oak_door"));
    };

    ann.run("/parkour join short", "You run short");
    hop(&mut ann, [5, 0, 3], 1);
    hop(&mut ann, [5, 0, 6], 2);
    ann.hears("2 in short");
    is_back(&ann, SPAWN, "creative");
    run_south(&mut ann, 1);
    ann.run("//set stone", "during a run");
    ann.run("/parkour restart", "You run south");
    ann.run("/parkour leave", "You left the run, with a score of 0.");
    is_back(&ann, SPAWN, "creative");
    let there = [7.5, -60.0, 7.5];
    for (line, place, mode) in [
        ("/spawn", SPAWN, "creative"),
        ("/tp 7 -60 7", there, "creative"),
        ("/speed 2", there, "creative"),
        ("/gamemode survival", there, "survival"),
    ] {
        run_south(&mut ann, 0);
        ann.run(line, "You left the run");
        is_back(&ann, place, mode);
        bob.sees([0, 0, 3], "air");
    }
    run_south(&mut ann, 1);
    server.run("kick Ann", "Kicked");
    bob.sees([0, 0, 3], "air");
    let mut ann = bots.join(&server, "Ann");
    is_back(&ann, there, "survival");
    run_south(&mut ann, 1);
    ann.leave();
    server.logs("Ann left");

    bob.run("/parkour theme wool", "Your theme is wool");
    bob.run("/parkour", "(line, wool)");
    hop(&mut bob, [0, 0, 3], 1);
    server.stop();

    let mut server = Server::offline(&world, &["Bob"]);
    let [mut ann, mut bob] = ["Ann", "Bob"].map(|it| bots.join(&server, it));
    is_back(&ann, there, "survival");
    is_at(&bob, SPAWN);
    bob.believes("/mode", json!("creative"));
    ann.run("/parkour stats", "Your best is 2, with 5 jumps in 9 runs.");
    bob.run("/parkour stats", "Theme: wool");
    bob.run("/parkour", "(line, wool)");
    ann.run("/parkour top runs", "1. Ann: 9\n2. Bob: 1");
    server.run("parkour", "only for players");
}

#[test]
fn a_kill_leaves_the_world_and_the_player_as_before_the_run() {
    let Some(bots) = Bots::start() else { return };
    let world = world(&blocks("docs/parkour.md", "toml")[0][1..].join("\n"));
    world.edit(&["//pos1 0,0,0", "//pos2 0,0,20", "//set glass"]);
    let before = world.snapshot();
    let mut server = Server::offline(&world, &["Ann"]);
    let mut ann = bots.join(&server, "Ann");
    ann.hold("oak_door");
    ann.go([4.25, -50.0, -7.0], [0.0; 2]);
    run_south(&mut ann, 4);
    ann.sees([0, 0, 3], "glass");
    server.run("save-all", "Saved");
    drop(server);
    before.assert_same(&world.snapshot());

    let server = Server::offline(&world, &["Ann"]);
    let ann = bots.join(&server, "Ann");
    is_at(&ann, [4.25, -50.0, -7.0]);
    ann.believes("/mode", json!("creative"));
    ann.believes("/slots/36/name", json!("oak_door"));
}

#[test]
fn with_overwrite_a_course_leaves_air_outside_any_history() {
    let Some(bots) = Bots::start() else { return };
    let world = world("overwrite = true\nblocks-ahead = 1");
    world.edit(&["//pos1 0,0,0", "//pos2 0,0,20", "//set glass"]);
    let server = Server::offline(&world, &["Ann"]);
    let mut ann = bots.join(&server, "Ann");
    run_south(&mut ann, 4);
    ann.sees([0, 0, 3], "air");
    ann.run("/parkour leave", "score of 4");
    ann.run("//undo", "othing");
    server.stop();
    let saved = world.overworld();
    let air = Vec::from_iter((0..=20).filter(|&z| saved.block([0, 0, z]) == "minecraft:air"));
    assert_eq!(air, [3, 6, 9, 12, 15]);
}

#[test]
fn a_visitor_is_helped_along_and_cannot_claim_a_block_out_of_reach() {
    let Some(bots) = Bots::start() else { return };
    let world = world("");
    let server = Server::offline(&world, &[]);
    let [mut ann, mut bob] = ["Ann", "Bob"].map(|it| bots.join(&server, it));
    for (typed, offered) in [
        ("/parkour join s", json!(["short", "south"])),
        ("/parkour difficulty l", json!(["line"])),
        ("/parkour theme g", json!(["glow", "gold"])),
        ("/parkour top best w", json!(["weekly"])),
    ] {
        ann.write("tab_complete", json!({"transactionId": 1, "text": typed}));
        let matches = ann.gets("tab_complete", |_| true)["matches"].take();
        assert_eq!(
            json!(Vec::from_iter(matches.as_array().unwrap().iter().map(|it| &it["match"]))),
            offered
        );
    }
    ann.run("/parkour join shut", "there is no arena `shut`");
    ann.run("/parkour leave", "you are not in a run");
    ann.run("/parkour theme lava", "choose from stone");
    ann.run("/parkour top", "nobody yet");
    ann.chat("/parkour themes");
    let menu = ann.gets("open_window", |_| true)["windowId"].take();
    click_slot(&ann, &menu, 5, 0);
    ann.hears("Your theme is gold");

    run_south(&mut ann, 0);
    ann.go(on([0, 0, 12]), [0.0; 2]);
    ann.touch_ground();
    ann.hears("back on your block");
    is_at(&ann, on([0, 0, 0]));
    // Runners who would push each other do not see each other.
    run_south(&mut bob, 0);
    bob.believes("/players/Ann/position", json!(null));
    hop(&mut ann, [0, 0, 6], 2);
    bob.believes("/players/Ann/position", json!([0.5, 1, 6.5]));
    (0..200).for_each(|_| bob.chat("/parkour stats"));
    bob.hears("too fast");
}

#[test]
fn what_was_on_the_pointer_in_an_open_container_is_not_lost() {
    let Some(bots) = Bots::start() else { return };
    let world = world("");
    let chest = r#"//set chest{Items:[{Slot:0b,id:"minecraft:egg",count:3}]}"#;
    world.edit(&["//pos1 2,-60,0", "//pos2 2,-60,0", chest]);
    let server = Server::offline(&world, &["Ann"]);
    let mut ann = bots.join(&server, "Ann");
    let window = open(&mut ann, [2, -60, 0]);
    click_slot(&ann, &window, 0, 0);
    run_south(&mut ann, 0);
    ann.gets("close_window", |it| it["windowId"] == window);
    ann.run("/parkour leave", "You left");
    wait_for(|| {
        let slots = ann.state()["slots"].take();
        let eggs = json!({"name": "egg", "count": 3});
        slots.as_array().unwrap().contains(&eggs).then_some(()).ok_or(slots.to_string())
    });
}

#[test]
fn neither_old_moves_nor_sinking_before_the_chunks_are_there_is_a_fall() {
    let world = world("");
    let server = Server::offline(&world, &[]);
    for release in RELEASES {
        let mut client = Client::hello(server.address, release, "Ann").unwrap();
        client.play_until("set_health").unwrap();
        // With ten batches unanswered, no more chunks come.
        (0..10).for_each(|_| ignore_until(&mut client, |it| it.name == "chunk_batch_finished"));
        client.command("/parkour join far").unwrap();
        client.play_until("player_position").unwrap();
        client.go([500.5, -20.0, 0.5]).unwrap();
        client.send("chunk_batch_received", &64f32.to_be_bytes()).unwrap();
        let again = client.play_until("player_position").unwrap();
        assert_eq!(again.last().unwrap().position(), on([500, 0, 0]));

        client.command("/parkour restart").unwrap();
        ignore_until(&mut client, |it| it.name == "player_position");
        client.go([500.5, -20.0, 0.5]).unwrap();
        client.command("/parkour leave").unwrap();
        ignore_until(&mut client, |it| {
            assert!(!it.says("You fell"));
            it.says("You left the run")
        });
    }
}

#[test]
fn a_run_in_another_dimension_takes_the_player_there_and_back() {
    let (Some(bots), Some(world)) = (Bots::start(), World::real("26.1.2-paper")) else { return };
    world.configure(&format!("{LINE}[run]\nfell.sound = 'no.such.sound'"));
    let arena = "arenas { roof { world = nether, heading = SOUTH, difficulty = line, theme = gold
        start { x = 0, y = 200, z = 0 }
        corner-one { x = 0, y = 200, z = 0 }, corner-two { x = 0, y = 202, z = 90 } } }";
    std::fs::write(world.path().join("chunkwright/arenas.conf"), arena).unwrap();
    let mut server = Server::offline(&world, &["Ann"]);
    let mut ann = bots.join(&server, "Ann");
    let home = ann.state()["position"].take();
    ann.hold("oak_door");
    ann.run("/parkour", "You run roof");
    ann.gets("respawn", |it| it["worldState"]["name"] == "minecraft:the_nether");
    ann.gets("map_chunk", |_| true);
    ann.gets("position", |it| it["y"] == 201);
    hop(&mut ann, [0, 200, 3], 1);
    ann.go([0.5, 190.0, 3.5], [0.0; 2]);
    ann.gets("respawn", |it| it["worldState"]["name"] == "minecraft:overworld");
    ann.believes("/position", home);
    ann.believes("/slots/36/name", json!("oak_door"));
    server.logs("names the sound `no.such.sound`");
}

/// Answers nothing but keep-alives, up to and with the packet that fits.
fn ignore_until(client: &mut Client, fits: impl Fn(&Packet) -> bool) {
    loop {
        match client.receive().unwrap() {
            packet if fits(&packet) => return,
            packet if packet.name == "keep_alive" => {
                client.send(packet.name, &packet.fields()).unwrap();
            }
            _ => {}
        }
    }
}
