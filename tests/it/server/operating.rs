//! The guide for operators, followed from its first line to its last.

use std::fs;

use chunkwright_testkit::wire::{Client, RELEASES};
use chunkwright_testkit::{TempDir, Tree};

use super::harness::{Bots, Server};
use super::identity::session_server;
use crate::docs::blocks;
use crate::support::{Run, World, chunkwright};

const PAGE: &str = "docs/operating.md";

/// The arguments of each line of a block.
fn program_lines(block: usize) -> Vec<Vec<String>> {
    let arguments = |line: &String| shlex::split(line).unwrap().split_off(1);
    blocks(PAGE, "sh")[block].iter().map(arguments).collect()
}

#[test]
fn builders_get_plots_and_a_build_moves_to_a_real_server() {
    let (Some(bots), Some(survival)) = (Bots::start(), World::real("26.1.2-paper")) else { return };
    let build = World::new(&Vec::from_iter(program_lines(0)[0][2..].iter().map(String::as_str)));
    build.configure(&blocks(PAGE, "toml")[0].join("\n"));
    let (mut server, typed) = (Server::offline(&build, &[]), blocks(PAGE, "console"));
    typed[0].iter().for_each(|line| server.type_line(line));
    server.logs("Granted");
    server.logs("Granted");

    let mut ann = bots.join(&server, "Ann");
    ann.chat("//pos1 30,-60,0");
    ann.chat("//pos2 41,-60,0");
    ann.run("//set bricks", "Changed 2 blocks. Skipped 10 outside your zones");
    ann.run("//at 5,-60,5 //sphere oak_sign|Welcome 0", "Changed 1 block");
    for forbidden in ["//zone bypass on", "//undo 1 Bob", "/op Ann", "/arena list"] {
        ann.run(forbidden, "chunkwright.");
    }
    typed[1].iter().for_each(|line| server.type_line(line));
    server.logs("house.schem");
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
        assert!(Run::of(&mut command).ok().stdout.contains("Changed 3 blocks"));
    }
    let pasted = survival.overworld();
    assert_eq!(pasted.block([131, 120, -40]), "minecraft:bricks");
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
