//! `POST /api/run`, previews and tiles, without a page.

use std::fs;

use chunkwright::__program::commands::registry;
use chunkwright_builder::Command;
use chunkwright_testkit::files;
use serde_json::json;

use super::harness::Editor;
use crate::support::{World, message};

/// The chunks' states and the pixels of the tile of region 0,0.
fn tile(editor: &Editor, parameters: &str) -> (Vec<u8>, Vec<u8>) {
    let mut states = editor.get(&format!("tile?dimension=overworld&x=0&z=0&{parameters}")).body;
    let picture = std::io::Cursor::new(states.split_off(1024));
    let mut reader = png::Decoder::new(picture).read_info().unwrap();
    let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
    reader.next_frame(&mut pixels).unwrap();
    (states, pixels)
}

#[test]
fn the_public_route_answers_as_the_shell_does_and_shares_its_history() {
    let (world, twin) = (World::flat(), World::flat());
    let editor = Editor::open(&world, &[]);
    let commands = ["//pos 0,-60,0 3,-59,3", "//size", "//set stone", "//distr", "//set stoen"];
    let shell = twin.run("edit", &[&["--json"], &commands[..4]].concat()).json();
    for (command, expected) in commands.iter().zip(shell) {
        assert_eq!(editor.run(command), expected, "{command}");
    }
    let failure = &twin.run("edit", &["--json", commands[4]]).json()[0];
    assert_eq!(editor.run(commands[4])["error"], failure["error"]);
    assert_eq!(world.overworld().block([3, -59, 3]), "minecraft:stone");

    // The lock is free between commands.
    assert_eq!(world.last(&["//undo"])["changed"], 32);
    assert_eq!(editor.run("//count stone")["count"], 0);
    assert_eq!(editor.run("//redo")["changed"], 32);

    let headers = ["Host: localhost", &editor.authorization()];
    assert_eq!(
        editor.send("POST /api/run", &headers, r#"{"command": "//size"}"#).json()["count"],
        32
    );
    let refused = editor.send("POST /api/run", &headers, "//size");
    assert!(refused.status == 400 && refused.text().contains("must be JSON"), "{}", refused.text());
}

#[test]
fn apply_makes_exactly_the_random_edit_that_was_previewed() {
    let world = World::flat();
    let editor = Editor::open(&world, &[]);
    editor.run("//pos 0,-60,0 31,-60,31");
    let before = files(world.path());
    let preview = editor.submit("//set red_wool,blue_wool,air", true);
    assert_eq!(preview["isPreview"], true);
    assert!(files(world.path()) == before);
    let id = &editor.get("state").json()["world"]["preview"]["id"];
    let shown = tile(&editor, &format!("preview={id}"));
    assert!(shown != tile(&editor, ""));

    let applied = editor.apply();
    assert_eq!((&applied["isPreview"], &applied["reply"]), (&json!(false), &preview["reply"]));
    assert!(shown == tile(&editor, ""));
    assert_eq!(editor.post("apply", &json!({"id": id})).status, 400);
}

#[test]
fn apply_only_previews_again_after_the_world_or_the_selection_has_changed() {
    let world = World::flat();
    let editor = Editor::open(&world, &[]);
    editor.run("//pos 0,-60,0 3,-60,3");
    assert_eq!(editor.submit("//set stone", true)["reply"]["changed"], 16);
    world.overworld().set_block([0, -60, 0], "minecraft:stone");
    let renewed = editor.apply();
    assert_eq!((&renewed["isPreview"], &renewed["reply"]["changed"]), (&json!(true), &json!(15)));

    editor.run("//pos 0,-60,0 1,-60,1");
    assert_eq!(editor.apply()["isPreview"], true);
    assert_eq!(world.overworld().block([1, -60, 1]), "minecraft:air");
    assert_eq!(editor.apply()["reply"]["changed"], 3);
    assert_eq!(world.overworld().block([1, -60, 1]), "minecraft:stone");
}

#[test]
fn whatever_deletes_chunks_or_entities_is_previewed_even_with_previews_off() {
    let world = World::flat();
    let editor = Editor::open(&world, &[]);
    editor.run("//pos 0,-64,0 15,319,15");
    for command in ["/summon zombie 1,-60,1", "//replace grass_block sand", "//copy -e"] {
        let answer = editor.submit(command, false);
        assert_eq!((&answer["isPreview"], &answer["reply"]["ok"]), (&json!(false), &json!(true)));
    }
    let before = files(world.path());
    let import = format!("//chunks import \"{}\" --offset 1,0 --overwrite", world.path().display());
    for command in
        [&import, "/butcher", "//cut -e", "//at 0,-60,0 /remove zombie 9", "//chunks delete"]
    {
        assert_eq!(editor.submit(command, false)["isPreview"], true, "{command}");
    }
    editor.run("//chunks select 1,1");
    for command in ["//chunks set InhabitedTime 5", "//chunks prune --margin 0 --forget --yes"] {
        let answer = editor.submit(command, false);
        assert!(answer["isPreview"] == true || answer["reply"]["chunks"] == 0, "{answer}");
    }
    assert!(files(world.path()) == before);
}

#[test]
fn the_answer_to_an_edit_has_the_state_that_stays() {
    let world = World::flat();
    let editor = Editor::open(&world, &[]);
    let old = editor.submit("//pos -1,-60,15 0,-60,15", false);
    let map = editor.get("map?dimension=overworld").json();
    let mut revision = old["state"]["world"]["filesRevision"].clone();
    for (command, block) in
        [("//set glowstone", "minecraft:glowstone"), ("//undo", "minecraft:air")]
    {
        let answer = editor.submit(command, false);
        assert_eq!(answer["reply"]["changed"], 2, "{answer}");
        assert_eq!(answer["state"], editor.get("state").json());
        assert_eq!(editor.get("block?dimension=overworld&x=-1&y=-60&z=15").json()["block"], block);
        assert_ne!(editor.get("map?dimension=overworld").json(), map);
        assert_ne!(answer["state"]["world"]["filesRevision"], revision);
        revision = answer["state"]["world"]["filesRevision"].clone();
        // A command that only reads looks at all files, and finds none that the edit has missed.
        assert_eq!(editor.submit("//size", false)["state"]["world"]["filesRevision"], revision);
    }
}

#[test]
fn a_block_has_the_properties_of_the_worlds_version() {
    let world = World::flat();
    let language = Editor::open(&world, &[]).get("language").json();
    let log = language["blocks"].as_array().unwrap().iter().find(|it| it["name"] == "oak_log");
    assert_eq!(log.unwrap()["properties"], json!([["axis", ["x", "y", "z"]]]));
}

#[test]
fn the_console_completes_the_names_of_arenas() {
    let world = World::flat();
    world.edit(&["/arena create cloud"]);
    let completion = Editor::open(&world, &[]).get("complete?command=/arena%20show%20c").json();
    assert_eq!(completion["candidates"], json!(["cloud"]));
}

#[test]
fn a_preview_closes_with_the_pages_next_command_or_a_change_of_dimension() {
    let world = World::flat();
    fs::create_dir_all(world.path().join("DIM-1/region")).unwrap();
    let editor = Editor::open(&world, &[]);
    let preview = || editor.get("state").json()["world"]["preview"].clone();
    editor.run("//pos 0,-61,0 1,-61,1");
    for next in ["//set stoen", "//set grass_block", "//undo", "//size"] {
        editor.submit("//set stone", true);
        editor.submit(next, true);
        assert_eq!(preview(), json!(null), "{next}");
    }
    editor.submit("//set stone", true);
    editor.post("discard", &json!({"id": 0})).json();
    editor.post("open", &json!({"path": world.path()})).json();
    editor.run("//size");
    assert_eq!(preview()["command"], "//set stone");
    assert_eq!(editor.run("//tp 0,64,0 --dim nether")["ok"], true);
    assert_eq!(preview(), json!(null));
}

#[test]
fn a_preview_or_a_query_leaves_the_session_as_it_was() {
    let world = World::flat();
    let editor = Editor::open(&world, &[]);
    editor.run("//pos 0,-61,0 1,-61,1");
    editor.run("//sandbox //set stone");
    let size = editor.run("//size");
    editor.submit("//move 5 up -s", true);
    editor.submit("//sandbox commit", true);
    for command in ["//desel", "//set gold_block", "//sandbox clear"] {
        assert_eq!(editor.post("query", &json!({"command": command})).json()["ok"], true);
    }
    assert_eq!(editor.run("//size"), size);
    assert_eq!(editor.run("//count grass_block")["count"], 4);
    assert_eq!(editor.run("//sandbox commit")["changed"], 4);
}

#[test]
fn read_only_refuses_every_command_that_could_write() {
    let world = World::flat();
    fs::remove_file(world.path().join("session.lock")).unwrap();
    let before = files(world.path());
    let editor = Editor::open(&world, &["--read-only"]);
    assert_eq!(editor.run("//pos 0,-61,0 1,-61,1")["ok"], true);
    for command in
        ["//set stone", "//copy", "//undo", "//zone add a", "/backup", "//at 0,0,0 //set sand"]
    {
        let reply = editor.run(command);
        assert!(reply["error"]["kind"] == "permission" && message(&reply).contains("--read-only"));
    }
    assert_eq!(editor.submit("//set stone", true)["reply"]["changed"], 4);
    assert_eq!(editor.submit("//chunks delete", false)["isPreview"], true);
    assert_eq!(editor.apply()["reply"]["ok"], false);
    let folder = editor.home.path().display().to_string();
    let made = editor.post("create", &json!({"folder": folder, "name": "a", "terrain": "flat"}));
    assert!(made.json()["Err"].as_str().unwrap().contains("--read-only"));
    assert!(files(world.path()) == before);
}

/// The editor runs such commands without the lock, so one that wrote would do nothing.
#[test]
fn only_commands_that_say_so_write_files() {
    let (start, mut unmarked) = (World::flat(), Vec::new());
    for command in registry().commands().filter(|it| !it.may_write() && !it.needs_server()) {
        let (example, version) = (command.example(), chunkwright_blocks::DataVersion::NEWEST);
        let is_own = |line: &&str| {
            registry().parse(line, version).is_ok_and(|it| std::ptr::eq(it.command(), command))
        };
        let Some(own) = example.iter().position(is_own) else { continue };
        let world = start.copy();
        let library = chunkwright::World::open(world.path()).unwrap();
        let mut session = library.session("console").unwrap();
        let mut run = |lines: &[&str]| {
            // An example that lacks a file or a player fails, and must not write then either.
            lines.iter().for_each(|line| drop(session.run(line)));
            library.save().unwrap();
            files(world.path())
        };
        if run(&[Command::EXAMPLE_SETUP, &example[..own]].concat()) != run(&example[own..=own]) {
            unmarked.push(command.name());
        }
    }
    assert!(unmarked.is_empty(), "these lack `.writes_files()`: {unmarked:?}");
}

#[test]
fn a_tile_agrees_with_the_rendered_map_and_is_cached_outside_the_world() {
    let Some(world) = World::real("26.1.2-paper") else { return };
    let before = files(world.path());
    let editor = Editor::open(&world, &[]);
    let (states, pixels) = tile(&editor, "");
    let finished = Vec::from_iter(world.overworld().finished_chunks());
    for (slot, &state) in (0..).zip(&states) {
        let chunk = [slot % 32, slot / 32];
        let is_stored = world.overworld().chunk(chunk).is_some();
        let expected = if finished.contains(&chunk) { 1 } else { 3 * u8::from(is_stored) };
        assert_eq!(state, expected, "{chunk:?}");
    }

    let file = editor.home.path().join("map.png");
    let corners = ["--box", "-16,-64,-16", "143,319,143"];
    world
        .run("render", &[&corners[..], &["--scale", "1", "-o", file.to_str().unwrap()]].concat())
        .ok();
    let mut reader =
        png::Decoder::new(std::io::Cursor::new(fs::read(file).unwrap())).read_info().unwrap();
    let mut rendered = vec![0; reader.output_buffer_size().unwrap()];
    reader.next_frame(&mut rendered).unwrap();
    for z in 0..128 {
        assert!(
            pixels[z * 512 * 4..][..128 * 4] == rendered[((z + 16) * 160 + 16) * 4..][..128 * 4]
        );
    }
    assert!(files(world.path()) == before);

    // A cached tile is used as it is, unless it is damaged or its region has changed.
    let cache = editor.home.path().join("cache/tiles");
    let times = || {
        Vec::from_iter(
            files(&cache).keys().map(|it| cache.join(it).metadata().unwrap().modified().unwrap()),
        )
    };
    let written = times();
    assert!(written.len() == 5 && tile(&editor, "").1 == pixels && times() == written);
    for (name, bytes) in files(&cache) {
        fs::write(cache.join(name), &bytes[..bytes.len() / 2]).unwrap();
    }
    assert!(tile(&editor, "").1 == pixels);
    world.edit(&["//pos 5,200,5 5,200,5", "//set red_wool"]);
    editor.run("//history");
    let [red, green, ..] = tile(&editor, "").1[(5 * 512 + 5) * 4..][..4] else { unreachable!() };
    assert!(red > 2 * green.min(100), "{red}, {green}");
}

#[test]
fn the_map_opens_on_a_block_even_if_the_spawn_is_empty() {
    let world = World::new(&["--terrain", "void", "--radius", "4"]);
    world.edit(&["//sel world", "//set air", "//pos 40,0,-40 42,0,-38", "//set stone"]);
    let editor = Editor::open(&world, &[]);
    assert_eq!(editor.get("start?dimension=overworld").json(), json!([40, -40]));
    let top = json!({"y": 0, "block": "minecraft:stone", "biome": "minecraft:the_void"});
    assert_eq!(editor.get("column?dimension=overworld&x=41&z=-39").json(), top);
    assert_eq!(editor.get("column?dimension=overworld&x=41&z=-39&ceiling=-1").json(), json!(null));
    for far in ["tile?x=2147483647", "values?z=-2147483648", "column?x=2147483647"] {
        assert_eq!(editor.get(&format!("{far}&dimension=overworld")).status, 400, "{far}");
    }
}

#[test]
fn a_world_that_cannot_be_opened_or_a_port_in_use_is_an_error() {
    let world = World::flat();
    let port = Editor::open(&world, &[]);
    world.run("open", &["--no-browser", "--port", &port.port.to_string()]).fails(1, &["--port"]);
    fs::write(world.path().join("level.dat"), "damaged").unwrap();
    world.run("open", &["--no-browser"]).fails(1, &["level.dat"]);
}
