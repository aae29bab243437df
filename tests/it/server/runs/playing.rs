//! Joining, scoring and falling.

use chunkwright_testkit::wire::{Client, Packet, RELEASES};
use serde_json::json;

use super::{hop, is_at, on, run_south, world};
use crate::server::building::click_slot;
use crate::server::harness::{Bots, Server};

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
fn a_visitor_is_helped_along_and_cannot_claim_a_block_out_of_reach() {
    let Some(bots) = Bots::start() else { return };
    let world = world("");
    let sunk = std::fs::read_to_string(world.arenas_conf()).unwrap();
    let sunk = sunk.replace("far { world = overworld", "sunk { world = mod:sea");
    std::fs::write(world.arenas_conf(), sunk).unwrap();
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
    ann.run("/parkour join sunk", "there is no arena `sunk`");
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

#[test]
fn a_fall_restarts_items_restart_and_leave_and_each_arena_has_its_boards() {
    let Some(bots) = Bots::start() else { return };
    let world = world("restart-on-fall = true");
    let server = Server::offline(&world, &[]);
    let [mut ann, mut bob] = ["Ann", "Bob"].map(|it| bots.join(&server, it));
    let use_slot = |bot: &crate::server::harness::Bot<'_>, slot: u8| {
        bot.write("held_item_slot", json!({"slotId": slot}));
        bot.write(
            "use_item",
            json!({"hand": "main_hand", "sequence": 0, "rotation": {"x": 0, "y": 0}}),
        );
    };
    bob.run("/parkour list", "short (line)");
    run_south(&mut ann, 2);
    bob.sees([0, 0, 3], "gold_block");
    bob.run("/parkour join short", "You run short");
    bob.sees([0, 0, 3], "air");
    bob.sees([5, 0, 3], "gold_block");
    assert_eq!(ann.block([5, 0, 3]).unwrap(), "minecraft:air");
    hop(&mut bob, [5, 0, 3], 1);
    use_slot(&bob, 7);
    bob.hears("You run short");
    use_slot(&bob, 8);
    bob.hears("You left the run");
    bob.sees([0, 0, 3], "gold_block");

    ann.go([0.5, -10.0, 6.5], [0.0; 2]);
    ann.hears("You fell, with a score of 2");
    is_at(&ann, [0.5, 1.0, 0.5]);
    hop(&mut ann, [0, 0, 3], 1);
    ann.run("/parkour stats bob", "best is 1, with 1 jump in 1 run");
    assert!(!ann.run("/parkour top --arena short", "1. Bob: 1").contains("Ann"));
    bob.run("/parkour difficulty easy", "easy");
    bob.run("/parkour difficulty arena", "arena");
    bob.run("/parkour join short", "(line, gold)");
    server.stop();
    assert_eq!(world.last(&["/parkour top jumps --difficulty line"])["rows"][0]["score"], 3);
}
