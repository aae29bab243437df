//! Runs every command of the table, and compares its message with its JSON.
//!
//! No command is exempt. One whose example cannot run as it is gets other lines here, and those
//! must run that very command.

use std::fs::{self, File};

use chunkwright::__program::commands::registry;
use chunkwright_blocks::DataVersion;
use chunkwright_builder::Command;
use chunkwright_testkit::{fastnbt, nbt};
use flate2::write::GzEncoder;
use serde_json::{Value, json};

use super::hosted::Hosted;
use super::prose::only_in_prose;
use super::with_nether;
use crate::support::{Run, World};

/// The lines for a command without an example that runs it directly. They run in the world's folder.
fn fixture(name: &str) -> Option<&'static [&'static str]> {
    Some(match name {
        "/removeabove" => &["//tp 0,-58,0", "/removeabove 3"],
        "//tp player" => &["//tp player"],
        "/export" => &["/export chunkwright/exports/map.zip --prune"],
        "//chunks export" => &["//chunks export chunkwright/exports/part"],
        "//render" => &["//render plot.png"],
        _ => return None,
    })
}

/// The lines for a command whose example needs more on a server. They all run on one server, in the
/// order of the table, as Cid. Ann and Bob are there too.
fn server_fixture(name: &str) -> Option<&'static [&'static str]> {
    Some(match name {
        "/parkour" => &["/parkour", "/parkour leave"],
        "/parkour join" | "/parkour leave" => &["/parkour join sky", "/parkour leave"],
        "/parkour restart" => &["/parkour restart", "/parkour leave"],
        "/parkour top" => &["/parkour top runs"],
        "/parkour list" => &["/parkour list"],
        "/parkour stats" => &["/parkour stats", "/parkour stats Cid"],
        "//sandbox resume" => &[
            "//sandbox set glass",
            "//session close",
            "//session start",
            "//sandbox resume",
            "//sandbox clear",
        ],
        "//sandbox delete" => &["//sandbox create old", "//sandbox delete old"],
        "//sandbox list" => &["//sandbox create listed", "//sandbox list"],
        "/arena reset" => &["/arena reset Cid"],
        "//sandbox leave" => {
            &["//sandbox create maze", "//sandbox invite maze Cid", "//sandbox leave maze"]
        }
        "//session start" | "//session close" => &["//session close", "//session start"],
        "//session reset" => &["//session reset Cid"],
        "//minion list" => &["//minion create digger", "//minion list"],
        "//minion run" => &["//minion grant digger *", "//minion run digger //sphere air 5"],
        "/world" => &["/world nether", "/spawn"],
        "/oplist" => &["/op Ann", "/oplist"],
        "/banlist" => &["/ban Bob Lava", "/banlist"],
        "/whitelist on" => &["/whitelist add Cid", "/whitelist on"],
        _ => return None,
    })
}

/// Gives a world one player, as the game saves them.
fn save_player(world: &World) {
    let folder = world.path().join("playerdata");
    fs::create_dir_all(&folder).unwrap();
    let file = File::create(folder.join("00000000-0000-4000-8000-000000000001.dat")).unwrap();
    let player = nbt!({
        "Pos": [3.5, -60.0, 4.5],
        "Rotation": [90.0_f32, 10.0_f32],
        "Dimension": "minecraft:overworld",
    });
    fastnbt::to_writer(GzEncoder::new(file, Default::default()), &player).unwrap();
}

fn runs_on_server(command: &Command) -> bool {
    command.needs_server() || server_fixture(&command.name()).is_some()
}

/// What is wrong with the replies to the lines of a command.
fn faults_of(command: &Command, lines: &[&str], replies: Vec<Value>) -> Vec<String> {
    let is_own = |line: &str| {
        let parsed = registry().parse(line, DataVersion::NEWEST);
        parsed.is_ok_and(|it| std::ptr::eq(it.command(), command))
    };
    let mut faults = Vec::new();
    if !lines.iter().any(|line| is_own(line)) {
        faults.push(format!("`{}` has no example that runs it", command.name()));
    }
    if replies.len() != lines.len() {
        faults.push(format!("{lines:?} gave {} replies: {replies:?}", replies.len()));
    }
    for (line, mut reply) in lines.iter().zip(replies) {
        let [ok, message, _] = ["ok", "message", "warnings"]
            .map(|key| reply.as_object_mut().unwrap().remove(key).unwrap_or_default());
        let message = message.as_str().unwrap();
        let missing = only_in_prose(message, &reply);
        if ok != true {
            faults.push(format!("`{line}` failed: {message}"));
        } else if !missing.is_empty() {
            faults.push(format!("`{line}` lacks {missing:?}:\n{message}\n{reply}"));
        } else if is_own(line) && reply["rows"] == json!([]) {
            faults.push(format!("`{line}` lists nothing, so its rows go unchecked"));
        }
    }
    faults
}

#[test]
fn no_command_of_the_shell_has_its_result_only_in_prose() {
    let start = World::flat().with_dots();
    save_player(&start);
    let mut faults = Vec::new();
    for command in registry().commands().filter(|it| !runs_on_server(it)) {
        let (lines, world) = (fixture(&command.name()).unwrap_or(command.example()), start.copy());
        let world = world.for_example(&command.name());
        let arguments = [&["--json"], Command::EXAMPLE_SETUP, lines].concat();
        let replies = Run::of(world.command("edit", &arguments).current_dir(world.path())).json();
        let replies = replies.into_iter().skip(Command::EXAMPLE_SETUP.len()).collect();
        faults.extend(faults_of(command, lines, replies));
    }
    assert!(faults.is_empty(), "{}", faults.join("\n\n"));
}

#[test]
fn no_command_of_the_server_has_its_result_only_in_prose() {
    let world = with_nether();
    let enable = registry().commands().find(|it| it.name() == "/arena enable").unwrap();
    world.edit(&[Command::EXAMPLE_SETUP, enable.example()].concat());
    world.record_run("Cid", 3);
    let server = Hosted::start(&world);
    let mut commands = Vec::from_iter(registry().commands().filter(|it| runs_on_server(it)));
    commands.sort_by_key(|command| command.name() == "/stop");
    let mut faults = Vec::new();
    for command in commands {
        for line in Command::EXAMPLE_SETUP {
            let reply = server.run(line);
            assert_eq!(reply["ok"], true, "before `{}`: {reply}\n{faults:#?}", command.name());
        }
        let lines = server_fixture(&command.name()).unwrap_or(command.example());
        faults.extend(faults_of(command, lines, lines.iter().map(|it| server.run(it)).collect()));
    }
    assert!(faults.is_empty(), "{}", faults.join("\n\n"));
    server.wait_until_stopped();
}
