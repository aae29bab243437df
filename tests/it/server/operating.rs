//! The guide for operators, followed from its first line to its last.

use std::fs;

use chunkwright_testkit::wire::{Client, RELEASES};
use chunkwright_testkit::{TempDir, Tree};

use serde_json::json;

use super::harness::{Bot, Bots, Server};
use super::identity::session_server;
use crate::docs::blocks;
use crate::support::{Run, World, chunkwright};

const PAGE: &str = "docs/guide/operating.md";

/// The arguments of each line of a block.
fn program_lines(block: usize) -> Vec<Vec<String>> {
    let arguments = |line: &String| shlex::split(line).unwrap().split_off(1);
    blocks(PAGE, "sh")[block].iter().map(arguments).collect()
}

/// Types the lines of one of the guide's examples for players, and waits for these answers.
#[track_caller]
fn follows(bot: &mut Bot<'_>, example: usize, answers: &[&str]) {
    let lines = &blocks(PAGE, "game")[example];
    assert_eq!(lines.len(), answers.len());
    for (line, answer) in lines.iter().zip(answers) {
        bot.run(line, answer);
    }
}

fn plot_world() -> World {
    World::new(&Vec::from_iter(program_lines(0)[0][2..].iter().map(String::as_str)))
}

#[test]
fn without_a_config_everybody_builds_in_one_plot_of_their_own() {
    let Some(bots) = Bots::start() else { return };
    let world = plot_world();
    let server = Server::offline(&world, &[]);
    let mut ann = bots.join(&server, "Ann");
    ann.dig([1, -61, 1]);
    ann.hears("outside your zones");
    ann.run("/plot visit 30;-30", "is free");
    ann.sees([1464, -61, -1437], "polished_andesite");
    ann.run("/plot claim", "Claimed plot 30;-30");
    ann.gets("action_bar", |it| it.to_string().contains("Plot 30;-30, of ann"));
    ann.run("/plot auto", "you may own 1 plot");
    ann.run(
        "/fill 1444 -61 -1436 1485 -61 -1396 sand",
        "Changed 1,681 blocks. Skipped 41 outside your zones",
    );
    ann.run("//zone list", "You hold 1 zone");
    ann.run("//minion create digger", "Created");
    ann.run("/plot trust digger", "Trusted digger");
    ann.run("//minion run digger /setblock 1450 -60 -1430 stone", "Changed 1 block");
}

#[test]
fn the_guide_works_for_each_role_and_a_build_moves_to_a_real_server() {
    let (Some(bots), Some(survival)) = (Bots::start(), World::real("26.1.2-paper")) else { return };
    let build = plot_world();
    build.configure(&blocks(PAGE, "toml")[0].join("\n"));
    let (mut server, typed) = (Server::offline(&build, &[]), blocks(PAGE, "console"));
    typed[0].iter().for_each(|line| server.type_line(line));
    server.logs("Vic");
    let [mut ann, mut bob, mut vic, mut olga] =
        ["Ann", "Bob", "Vic", "Olga"].map(|it| bots.join(&server, it));

    follows(
        &mut ann,
        0,
        &["Claimed plot 0;0", "outside your zones", "Set the home", "Trusted bob"],
    );
    ann.run("/setblock 9 -60 9 oak_sign|Welcome", "Changed 1 block");
    for forbidden in
        ["//zone bypass on", "//undo 1 Bob", "/op Ann", "/arena list", "//plots remove"]
    {
        ann.run(forbidden, "chunkwright.");
    }
    follows(&mut bob, 1, &["Claimed plot -1;0", "owned by ann", "Changed"]);
    bob.dig([24, -60, 7]);
    bob.run("/plot clear", "chunkwright.others.plots");
    bob.run("/plot home", "owned by bob");
    bob.run("/setblock -20 -60 20 gold_block", "Changed 1 block");
    follows(&mut vic, 2, &["2 plots", "owned by ann", "Trusted: bob", "You whisper"]);
    vic.believes("/mode", json!("adventure"));
    vic.run("/plot auto", "chunkwright.");

    olga.run("//undo 2 Bob", "//zone bypass on");
    follows(
        &mut olga,
        3,
        &[
            "owned by ann",
            "bob broke bricks",
            "bypass is on",
            "In your preview",
            "Changed",
            "Untrusted bob",
        ],
    );
    ann.sees([24, -60, 7], "bricks");
    follows(&mut olga, 4, &["bob: 2 edits to undo", "Undid 2 edits"]);
    olga.run("/fill 48 0 0 148 100 100 stone", "Changed");
    bob.sees([-20, -60, 20], "air");
    bob.run("/setblock 24 -50 7 stone", "outside your zones");

    server.run("backup", ".zip");
    typed[1].iter().for_each(|line| server.type_line(line));
    server.logs("house.schem");
    ann.run("//pos 4,-60,4 5,-60,5", "5,-60,5");
    ann.run("//copy", "Copied");
    for harmful in ["/schematic save house -f", "/schematic delete house", "//clearhistory"] {
        ann.run(harmful, "chunkwright.");
    }

    let (before, folder) = (survival.snapshot(), TempDir::new().unwrap());
    let schematic = "chunkwright/schematics/house.schem";
    let copy = folder.path().join("build").join(schematic);
    fs::create_dir_all(copy.parent().unwrap()).unwrap();
    fs::copy(build.path().join(schematic), copy).unwrap();
    for line in program_lines(1) {
        let mut command = chunkwright();
        command.arg(&line[0]).arg(survival.path()).args(&line[2..]).current_dir(&folder);
        assert!(Run::of(&mut command).ok().stdout.contains("Changed 23 blocks"));
    }
    let pasted = survival.overworld();
    assert_eq!(pasted.block([120, 120, -40]), "minecraft:bricks");
    let sign = pasted.block_entity([105, 120, -35]).unwrap();
    assert!(format!("{:?}", sign.at("front_text")).contains("Welcome"));
    survival.edit(&["//undo"]);
    before.assert_same(&survival.snapshot());
}

#[test]
fn the_settings_for_velocity_make_the_server_ask_the_proxy() {
    let world = World::flat();
    let mock = format!("session-server = \"{}\"", session_server());
    world.configure(&format!("{}\n{mock}", blocks(PAGE, "toml")[1].join("\n")));
    let server = Server::start(&world, &[]);
    let mut client = Client::hello(server.address, RELEASES[0], "Ann").unwrap();
    assert!(client.receive().unwrap().says("velocity:player_info"));
}
