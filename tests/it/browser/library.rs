//! The library of clips and schematics, uploads and downloads.

use std::fs;
use std::io::{Read, Write};
use std::net::TcpStream;
use std::path::Path;

use chunkwright_testkit::{corpus, files};
use serde_json::{Value, json};

use super::harness::{Editor, Response};
use crate::support::World;

fn upload(editor: &Editor, name: &str, bytes: &[u8]) -> Response {
    let start = format!("POST /api/upload?name={name}");
    editor.send(&start, &["Host: localhost", &editor.authorization()], bytes)
}

fn uploaded_path(editor: &Editor, name: &str, bytes: &[u8]) -> String {
    upload(editor, name, bytes).json()["path"].as_str().unwrap().into()
}

/// The width and the pixels of a thumbnail, which must fit its limit.
fn thumbnail(editor: &Editor, kind: &str, name: &str) -> (usize, Vec<[u8; 4]>) {
    let response = editor.get(&format!("thumbnail?kind={kind}&name={name}"));
    assert_eq!(response.status, 200, "{name}: {}", response.text());
    let mut reader = png::Decoder::new(std::io::Cursor::new(response.body)).read_info().unwrap();
    let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
    let frame = reader.next_frame(&mut bytes).unwrap();
    assert!(frame.width.max(frame.height) <= 256, "{name}: {frame:?}");
    (frame.width as usize, bytes.as_chunks().0.to_vec())
}

#[test]
fn the_library_lists_clips_and_schematics_and_draws_them_as_they_are_turned() {
    let world = World::flat();
    let bar = ["//tp 0,-60,0", "//pos 0,-60,0 9,-60,0", "//set red_wool", "//copy"];
    world.edit(&[&bar[..], &["//clip save bar", "/schematic save bar.litematic"]].concat());
    fs::write(world.path().join("chunkwright/schematics/notes.txt"), "").unwrap();
    let editor = Editor::open(&world, &[]);
    let (listed, before) = (editor.get("library").json(), files(world.path()));
    let names = listed.as_array().unwrap().iter().map(|it| json!([it["kind"], it["name"]]));
    assert_eq!(Value::from_iter(names), json!([["clip", "bar"], ["schematic", "bar.litematic"]]));

    // A bar along x runs down to the right, and one along z down to the left.
    let top_corners = |(width, pixels): (usize, Vec<[u8; 4]>)| {
        assert!(pixels.iter().all(|it| it[3] == 0 || it[0] > it[1].max(it[2])));
        let first = pixels.iter().position(|it| it[3] > 0).unwrap();
        first % width < width / 2
    };
    assert!(top_corners(thumbnail(&editor, "clip", "bar")));
    assert!(thumbnail(&editor, "clip", "bar") == thumbnail(&editor, "schematic", "bar.litematic"));
    assert!(files(world.path()) == before);
    assert_eq!(files(editor.home.path().join("cache/tiles")).len(), 2);

    editor.run("//rotate 90 --clip bar");
    assert_ne!(editor.get("library").json()[0]["version"], listed[0]["version"]);
    assert!(!top_corners(thumbnail(&editor, "clip", "bar")));
    for line in ["/clearclipboard", "//clip load bar", "//at 20,-60,0 //paste"] {
        assert_eq!(editor.run(line)["ok"], true, "{line}");
    }
    assert_eq!(world.overworld().block([20, -60, 9]), "minecraft:red_wool");
    assert!(editor.run("//clip save bar")["message"].as_str().unwrap().contains("already"));

    fs::write(world.path().join("chunkwright/schematics/bad.schem"), "no NBT").unwrap();
    for (kind, name) in [("schematic", "bad.schem"), ("schematic", "gone"), ("clip", "gone")] {
        let response = editor.get(&format!("thumbnail?kind={kind}&name={name}"));
        assert!(response.status == 400 && response.text().contains(name), "{}", response.text());
    }
}

#[test]
fn a_saved_copy_of_a_pending_move_leaves_the_source_alone() {
    let world = World::flat();
    let start = ["//tp 0,-60,0", "//pos 0,-60,0 0,-60,0", "//set stone", "//move", "//clip save a"];
    world.edit(&[&start[..], &["//clip load a", "//at 5,-60,0 //paste"]].concat());
    let blocks = [0, 5].map(|x| world.overworld().block([x, -60, 0]));
    assert_eq!(blocks, ["minecraft:stone"; 2]);
}

#[test]
fn a_download_in_each_format_can_be_uploaded_and_pasted_elsewhere() {
    let (source, target) = (World::flat(), World::flat());
    source.overworld().put_chest([-3, -59, 2], &[("minecraft:diamond", 5)]);
    let before = files(source.path());
    let (from, to) = (Editor::open(&source, &["--read-only"]), Editor::open(&target, &[]));
    let download = |format: &str| from.post("download", &json!({"format": format}));
    assert!(download("schem").text().contains("nothing is selected"));
    from.run("//pos -4,-61,0 0,-58,3");
    let formats = ["sponge.3", "sponge.2", "litematic", "structure"];
    for (x, (format, extension)) in
        (0..).step_by(6).zip(formats.into_iter().zip(["schem", "schem", "litematic", "nbt"]))
    {
        let file = download(format);
        assert!(
            file.status == 200 && file.head.contains("chunkwright-warnings: []"),
            "{}",
            file.head
        );
        let path = uploaded_path(&to, &format!("My%20house.{extension}"), &file.body);
        assert!(thumbnail(&to, "schematic", &path).1.iter().any(|it| it[3] > 0));
        assert_eq!(to.run(&format!("/schematic load \"{path}\""))["blocks"], 5 * 4 * 4, "{format}");
        to.run(&format!("//at {x},-50,0 //paste"));
        assert!(target.overworld().block([x, -50, 0]).starts_with("minecraft:grass_block"));
        assert!(
            format!("{:?}", target.overworld().block_entity([x + 1, -48, 2])).contains("diamond")
        );
    }
    assert!(download("mcedit").text().starts_with("cannot save the selection: MCEdit"));
    assert_eq!(download("x").status, 400);
    from.run("//pos 900,0,0 900,0,0");
    assert!(download("schem").text().starts_with("the selection holds no block. Skipped 1"));
    assert!(files(source.path()) == before);
}

#[test]
fn an_upload_stays_in_its_own_folder_and_within_the_limits() {
    let world = World::flat();
    let editor = Editor::open(&world, &["--read-only"]);
    let paths = ["..%2F..%2Fa.PNG", "..%2F..%2Fa.PNG", "con.nbt"]
        .map(|it| uploaded_path(&editor, it, &[7; 2 << 20]));
    assert!(paths[0] != paths[1] && paths[0].ends_with("upload-______a.png"), "{paths:?}");
    assert!(paths.iter().all(|path| fs::read(path).unwrap() == [7; 2 << 20]));
    for name in ["a.exe", "schem", ""] {
        assert!(
            upload(&editor, name, b"").text().contains("not a schematic or a PNG picture"),
            "{name}"
        );
    }

    // The refusal comes before any of the body is sent.
    let mut stream = TcpStream::connect(("127.0.0.1", editor.port)).unwrap();
    let head = format!(
        "Host: localhost\r\n{}\r\nContent-Length: {}",
        editor.authorization(),
        (128 << 20) + 1
    );
    write!(stream, "POST /api/upload?name=a.schem HTTP/1.1\r\n{head}\r\n\r\n").unwrap();
    let mut status = [0; 12];
    stream.read_exact(&mut status).unwrap();
    assert_eq!(&status, b"HTTP/1.1 413");

    (0..62).for_each(|_| drop(uploaded_path(&editor, "a.png", b"")));
    assert_eq!(paths.map(|path| Path::new(&path).exists()), [false, true, true]);
}

#[test]
fn schematics_of_other_tools_have_thumbnails() {
    let Some(corpus) = corpus() else { return };
    let world = World::flat();
    let editor = Editor::open(&world, &[]);
    for name in [
        "litematic/multi-region01.litematic",
        "mcedit/house.schematic",
        "sponge1/public_pocket_0.schem",
        "sponge2/green-cottage.schem",
        "structure/test01.nbt",
    ] {
        let bytes = fs::read(corpus.join("schematics").join(name)).unwrap();
        let (_, pixels) = thumbnail(&editor, "schematic", &uploaded_path(&editor, name, &bytes));
        assert!(
            pixels.iter().any(|it| it[3] == 255) && pixels.iter().any(|it| it[3] == 0),
            "{name}"
        );
    }
}
