//! The routes of the 3D view, without a page.

use std::collections::BTreeSet;

use chunkwright_testkit::mesh::{self, Face};
use serde_json::{Value, json};

use super::harness::{Editor, Response};
use crate::support::World;

/// A mesh body's header, and the faces of the sections that were sent.
fn decode(response: Response) -> (Value, Vec<Face>) {
    assert_eq!(response.status, 200, "{}", response.text());
    let (length, rest) = response.body.split_first_chunk().unwrap();
    let (header, mut vertices) = rest.split_at(u32::from_le_bytes(*length) as usize);
    assert_eq!(header.len() % 4, 0);
    let header: Value = serde_json::from_slice(header).unwrap();
    let owners = header["chunks"].as_array().map_or(std::slice::from_ref(&header), Vec::as_slice);
    let mut faces = Vec::new();
    for section in owners.iter().flat_map(sections).filter(|it| it["isSent"] == true) {
        let number = |key: &str| section[key].as_i64().unwrap();
        let length = (number("opaque") + number("translucent")) as usize * 96;
        let (pos, own) =
            (["x", "y", "z"].map(|it| number(it) as i32), vertices.split_off(..length));
        faces.extend(mesh::faces(pos, own.unwrap(), number("opaque") as usize));
    }
    assert!(vertices.is_empty());
    faces.sort();
    (header, faces)
}

fn sections(owner: &Value) -> &[Value] {
    owner["sections"].as_array().map_or(&[], Vec::as_slice)
}

/// Asks for all chunks of [`World::flat`], as a page that holds those of an earlier header.
fn meshes(editor: &Editor, held: &Value, preview: &Value) -> (Value, Vec<Face>) {
    let chunk = |index: i32| {
        let (x, z) = (index % 4 - 2, index / 4 - 2);
        let mut chunks = held["chunks"].as_array().into_iter().flatten();
        let held = chunks.find(|it| it["x"] == x && it["z"] == z).unwrap_or(&Value::Null);
        let hashes = Vec::from_iter(sections(held).iter().map(|section| &section["hash"]));
        json!({"x": x, "z": z, "isFar": false, "version": held["version"], "hashes": hashes})
    };
    let chunks = Vec::from_iter((0..16).map(chunk));
    decode(
        editor.post(
            "meshes",
            &json!({"dimension": "overworld", "preview": preview, "chunks": chunks}),
        ),
    )
}

#[track_caller]
fn run(editor: &Editor, commands: &[&str]) -> Value {
    let replies = commands.iter().map(|command| editor.run(command));
    replies
        .inspect(|reply| assert_eq!(reply["ok"], true, "{reply}"))
        .reduce(|_, last| last)
        .unwrap()
}

/// Copies a build that has no symmetry, and in which every block can be seen.
fn copy_build(editor: &Editor) {
    let blocks = "air,air,air,air,oak_stairs[facing=east],oak_log[axis=x],glass,stone_slab[type=top],structure_void";
    run(editor, &["//pos -20,-40,-20 -14,-38,-17", &format!("//set {blocks}")]);
    run(editor, &["//pos -21,-42,-20 -14,-38,-15", "//tp -19,-44,-22", "//copy", "//undo"]);
}

#[test]
fn an_edit_resends_only_the_sections_that_it_has_changed() {
    let world = World::flat();
    let editor = Editor::open(&world, &[]);
    run(&editor, &["//pos 3,-40,3 3,-40,3", "//set ice"]);
    let (held, faces) = meshes(&editor, &Value::Null, &Value::Null);
    assert_eq!(
        faces.iter().filter(|face| face.block[1] == -61 && face.normal()[1] == 1).count(),
        64 * 64
    );
    assert_eq!(meshes(&editor, &held, &Value::Null).0["chunks"], json!([]));

    run(&editor, &["//set glass"]);
    let (_, faces) = meshes(&editor, &held, &Value::Null);
    assert_eq!(Vec::from_iter(faces.iter().map(|face| face.block)), [[3, -40, 3]; 6]);
}

#[test]
fn a_preview_is_marked_until_it_has_gone() {
    let world = World::flat();
    let editor = Editor::open(&world, &[]);
    let (held, _) = meshes(&editor, &Value::Null, &Value::Null);
    run(&editor, &["//pos -1,-60,-1 -1,-60,-1"]);
    editor.post("submit", &json!({"command": "//set stone", "previewsEdits": true})).json();
    let id = &editor.get("state").json()["world"]["preview"]["id"];
    let marked = meshes(&editor, &held, id).1.into_iter().filter(|face| face.flags != 0);
    assert_eq!(
        Vec::from_iter(marked.map(|face| (face.block, face.flags))),
        [([-1, -60, -1], 1); 5]
    );

    editor.post("submit", &json!({"command": "//size", "previewsEdits": true})).json();
    assert_eq!(meshes(&editor, &held, id).0["chunks"], json!([]));
}

#[test]
fn the_ghost_is_what_a_paste_puts_on_disk_however_it_is_turned() {
    let world = World::flat();
    let editor = Editor::open(&world, &[]);
    assert_eq!(editor.get("clip").json(), Value::Null);
    copy_build(&editor);
    let (at, mut versions) = ([-3, -20, 2], BTreeSet::new());
    for turn in
        ["//size", "//rotate 90", "//flip north", "//flip up", "//rotate 0 90", "//rotate 37"]
    {
        run(&editor, &[turn]);
        let (clip, (header, mut ghost)) =
            (editor.get("clip").json(), decode(editor.get("clip-mesh")));
        assert!(versions.insert(clip["version"].to_string()), "{turn}");
        assert_eq!((&clip["min"], &clip["max"]), (&header["min"], &header["max"]));
        assert_eq!(clip["origin"], json!([-19, -44, -22]));
        for face in &mut ghost {
            face.block = [0, 1, 2].map(|axis| face.block[axis] + at[axis]);
        }

        run(&editor, &["//tp -3,-20,2", "//paste"]);
        let (_, mut pasted) = meshes(&editor, &Value::Null, &Value::Null);
        pasted.retain(|face| face.block[1] > -61);
        assert!(!ghost.is_empty() && ghost == pasted, "{turn}");
        assert_eq!(
            built_blocks(&world, -34..-6),
            ghost.iter().map(|face| face.block).collect(),
            "{turn}"
        );
        run(&editor, &["//undo"]);
    }
}

/// The blocks near the origin, in these layers, that the independent reader finds on disk.
fn built_blocks(world: &World, layers: std::ops::Range<i32>) -> BTreeSet<[i32; 3]> {
    let (reader, span) = (world.overworld(), || -16..16);
    let positions = layers.flat_map(|y| span().flat_map(move |x| span().map(move |z| [x, y, z])));
    positions.filter(|&pos| reader.block(pos) != "minecraft:air").collect()
}

#[test]
fn the_settled_ghost_is_where_a_settled_paste_lands() {
    let world = World::flat();
    let editor = Editor::open(&world, &[]);
    assert_eq!(editor.get("settle?x=0&y=0&z=0").json(), Value::Null);
    copy_build(&editor);
    run(&editor, &["//pos -2,-60,-30 30,-56,30", "//set grass_block"]);
    let mut heights = BTreeSet::new();
    for (turn, x) in [("//size", -12), ("//rotate 90", 8), ("//flip up", 1), ("//rotate 200", -3)] {
        run(&editor, &[turn, &format!("//tp {x},-30,1")]);
        let y = editor.get(&format!("settle?x={x}&y=-30&z=1")).json().as_i64().unwrap() as i32;
        let (_, ghost) = decode(editor.get("clip-mesh"));
        assert_eq!(run(&editor, &["//paste --settle"])["position"], json!([x, y, 1]), "{turn}");
        let reader = world.overworld();
        for [dx, dy, dz] in ghost.iter().map(|face| face.block) {
            let block = reader.block([x + dx, y + dy, 1 + dz]);
            assert!(
                ["stairs", "log", "glass", "slab"].iter().any(|it| block.contains(it)),
                "{block}"
            );
        }
        heights.insert(y);
        run(&editor, &["//undo"]);
    }
    assert!(heights.len() > 2);
    assert_eq!(editor.get("settle?x=9000&y=0&z=0").json(), Value::Null);
}

#[test]
fn a_schematic_and_a_round_selection_have_meshes() {
    let world = World::flat();
    let editor = Editor::open(&world, &[]);
    assert_eq!(decode(editor.get("selection-mesh")).1, []);
    copy_build(&editor);
    run(&editor, &["/schematic save house"]);
    let (_, ghost) = decode(editor.get("clip-mesh"));
    run(&editor, &["/clearclipboard"]);
    assert!(decode(editor.get("clip-mesh?kind=schematic&name=house")).1 == ghost);
    assert!(editor.get("clip-mesh").text().contains("the clipboard is empty"));

    assert_eq!(decode(editor.get("selection-mesh")).1, []);
    run(&editor, &["//sel sphere", "//pos1 0,-30,0", "//pos2 4,-30,0", "//set stone"]);
    let places = |faces: Vec<Face>| {
        let above_ground = faces.into_iter().filter(|face| face.block[1] > -61);
        BTreeSet::from_iter(above_ground.map(|face| (face.block, face.normal())))
    };
    let ball = places(meshes(&editor, &Value::Null, &Value::Null).1);
    assert!(!ball.is_empty() && places(decode(editor.get("selection-mesh")).1) == ball);
}

#[test]
fn requests_past_the_limits_are_refused_with_the_cause() {
    let world = World::flat();
    let editor = Editor::open(&world, &[]);
    let chunk = |x: i32, is_far| json!({"x": x, "z": 0, "isFar": is_far});
    for (dimension, chunks, cause) in [
        ("overworld", vec![chunk(0, true); 1025], "at most 1024"),
        ("overworld", vec![chunk(0, false); 257], "256 are near"),
        ("overworld", vec![chunk(i32::MIN, true)], "beyond the world's edge"),
        ("moon", vec![chunk(0, true)], "moon"),
    ] {
        let response = editor.post("meshes", &json!({"dimension": dimension, "chunks": chunks}));
        assert!(response.status == 400 && response.text().contains(cause), "{}", response.text());
    }
    assert!(editor.get("settle?x=2147483647&y=0&z=0").text().contains("past the limit"));
}
