//! `chunkwright render` and `//render`, judged by the pixels of the files that they write.

use std::fs;
use std::io::Cursor;
use std::path::Path;

use chunkwright_testkit::{Layer, TempDir, Value, files, nbt};

use serde_json::json;

use crate::support::{Run, World};

#[derive(Debug, PartialEq)]
struct Png {
    size: [u32; 2],
    bytes: Vec<u8>,
}

impl Png {
    fn open(path: &Path) -> Self {
        let decoder = png::Decoder::new(Cursor::new(fs::read(path).unwrap()));
        let mut reader = decoder.read_info().unwrap();
        let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
        let frame = reader.next_frame(&mut bytes).unwrap();
        Self { size: [frame.width, frame.height], bytes }
    }

    fn of(world: &World, options: &str) -> Self {
        Self::with_reply(world, options).0
    }

    fn with_reply(world: &World, options: &str) -> (Self, serde_json::Value) {
        let folder = TempDir::new().unwrap();
        let options: Vec<_> =
            options.split_whitespace().chain(["--json", "-o", "it.png"]).collect();
        let run = Run::of(world.command("render", &options).current_dir(&folder)).ok();
        (Self::open(&folder.path().join("it.png")), run.json().remove(0))
    }

    fn at(&self, x: u32, y: u32) -> [u8; 4] {
        self.bytes.as_chunks().0[(y * self.size[0] + x) as usize]
    }

    /// The strongest of red, green and blue, or a space for the background.
    fn hue(&self, x: u32, y: u32) -> char {
        let [red, green, blue, alpha] = self.at(x, y);
        if alpha == 0 { ' ' } else { (red, 'r').max((green, 'g')).max((blue, 'b')).1 }
    }

    fn brightness(&self, x: u32, y: u32) -> u32 {
        self.at(x, y)[..3].iter().copied().map(u32::from).sum()
    }
}

/// The pixel at which a point of the world lies, by the formulas of `docs/reference/pictures.md`.
fn pixel_of(reply: &serde_json::Value, point: [f64; 3]) -> [u32; 2] {
    let corner = |axis: usize| reply["corner"][axis].as_f64().unwrap();
    let from_corner = || [0, 1, 2].map(|axis| point[axis] - corner(axis));
    let place = match reply["angle"].as_str().map(|angle| (angle, from_corner())) {
        None => [point[0] - corner(0), point[2] - corner(1)],
        Some(("se", [x, y, z])) => [x - z, (x + z) / 2.0 - y],
        Some(("sw", [x, y, z])) => [x + z, (z - x) / 2.0 - y],
        Some(("nw", [x, y, z])) => [z - x, -(x + z) / 2.0 - y],
        Some((_, [x, y, z])) => [-x - z, (x - z) / 2.0 - y],
    };
    place.map(|it| (it * reply["scale"].as_f64().unwrap()) as u32)
}

/// A flat world with cuboids, each given as two corners and a block.
fn built(cuboids: &[&str]) -> World {
    let world = World::flat();
    let words =
        cuboids.iter().flat_map(|it| ["pos1", "pos2", "set"].into_iter().zip(it.split(' ')));
    let commands: Vec<_> = words.map(|(command, word)| format!("{command} {word}")).collect();
    world.edit(&commands.iter().map(String::as_str).collect::<Vec<_>>());
    world
}

#[test]
fn a_map_shows_blocks_where_they_are_with_shadows_and_depth() {
    let world = built(&[
        "-20,-60,10 -20,-50,10 red_wool",
        "5,-61,-9 5,-61,-9 water",
        "15,-61,-9 15,-63,-9 water",
    ]);
    let before = files(world.path());
    let map = Png::of(&world, "--scale 1");
    assert!(files(world.path()) == before);
    assert_eq!(map.size, [64, 64]);
    assert_eq!([map.hue(12, 42), map.hue(42, 12), map.hue(47, 23)], ['r', 'g', 'b']);
    assert!(map.brightness(14, 44) * 10 < map.brightness(10, 40) * 9, "no shadow");
    assert!(map.at(47, 23)[0] < map.at(37, 23)[0], "less of the bed shows in deep water");

    let part = Png::of(&world, "--box -19,0,11 -21,-64,10 --scale 4");
    assert_eq!(part.size, [12, 8]);
    for corners in ["-19 0 11 -21 -64 10", "-19,0,11 -21 -64 10", "-19, 0, 11 -21,-64,10"] {
        assert_eq!(Png::of(&world, &format!("--box {corners} --scale 4")).size, part.size);
    }
    assert_eq!([3, 4, 7, 8].map(|x| part.hue(x, 3)), ['g', 'r', 'r', 'g']);
    assert_eq!(Png::of(&world, "--box -20,-64,10 -20,-61,10").hue(0, 0), 'g');
}

#[test]
fn an_isometric_view_has_lit_faces_true_shapes_and_clear_glass() {
    let world = built(&["0,0,0 0,0,0 stone", "5,0,0 5,0,0 oak_slab", "9,0,0 9,0,0 glass"]);
    let of = |x| Png::of(&world, &format!("--view iso --scale 16 --box {x},0,0 {x},0,0"));
    let (cube, slab, glass) = (of(0), of(5), of(9));
    assert_eq!((cube.size, cube.at(0, 0)[3], cube.at(16, 4)[3]), ([32, 32], 0, 255));
    let [top, south, east] = [(16, 8), (8, 20), (24, 20)].map(|(x, y)| cube.brightness(x, y));
    assert!(top > south && south > east);
    assert_eq!([slab.hue(16, 4), slab.hue(16, 12)], [' ', 'r']);
    assert!((1..128).contains(&glass.at(16, 8)[3]));
}

#[test]
fn a_tower_casts_its_shadow_to_the_north_east() {
    let world = built(&["0,-60,0 0,-53,0 stone"]);
    let view = Png::of(&world, "--view iso --scale 4 --box -8,-61,-8 7,-50,7");
    // The grass 2.2 east and 2.6 north of the tower's middle, and its mirror image.
    let y = view.size[1] - 35;
    assert_eq!([view.hue(83, y), view.hue(44, y)], ['g', 'g']);
    assert!(view.brightness(83, y) * 10 < view.brightness(44, y) * 8);
}

const VIEWS: [&str; 5] =
    ["--view top", "--view iso", "--angle sw", "--angle 180", "--angle North-East"];

#[test]
fn the_reply_tells_at_which_pixel_a_block_is_in_every_view() {
    let world = built(&["-9,-55,3 -9,-55,3 red_wool", "6,-61,-4 6,-61,-4 blue_wool"]);
    for (view, angle) in
        VIEWS.into_iter().zip([None, Some("se"), Some("sw"), Some("nw"), Some("ne")])
    {
        for rest in ["--scale 4 --box -13,-62,-7 10,-50,5", "--scale 3"] {
            let (png, reply) = Png::with_reply(&world, &format!("{view} {rest}"));
            assert_eq!(
                (reply["angle"].as_str(), [&reply["width"], &reply["height"]]),
                (angle, png.size.map(|it| json!(it)).each_ref())
            );
            let tops = [[-8.5, -54.0, 3.5], [6.5, -60.0, -3.5], [5.5, -60.0, -3.5]];
            let hues = tops.map(|top| pixel_of(&reply, top)).map(|[x, y]| png.hue(x, y));
            assert_eq!(hues, ['r', 'b', 'g'], "{reply}");
        }
    }
    let reply = Png::with_reply(&world, "--box -99,-62,-7 10,-50,5").1;
    assert_eq!(reply["corner"], json!([-32, -7]));
    assert_eq!(reply["bounds"], json!({"min": [-32, -62, -7], "max": [10, -50, 5]}));
}

#[test]
fn an_angle_shows_what_turning_the_blocks_would() {
    let world =
        built(&["0,0,0 0,0,0 oak_stairs[facing=north]", "2,0,0 2,1,1 oak_stairs[facing=east]"]);
    let outline = |world: &World, options: &str| {
        let png = Png::of(world, &format!("{options} --scale 8 --box -3,0,-3 3,1,3"));
        Vec::from_iter(png.bytes.as_chunks::<4>().0.iter().map(|pixel| pixel[3]))
    };
    for degrees in [90, 180, 270] {
        let turned = world.copy();
        turned.edit(&[
            "tp 0,0,0",
            "pos -3,0,-3 3,1,3",
            "cut",
            &format!("rotate -{degrees}"),
            "paste",
        ]);
        let seen = outline(&world, &format!("--angle {degrees}"));
        assert!(seen == outline(&turned, "--view iso"), "{degrees}");
        assert!(seen != outline(&world, "--view iso"));
    }
}

#[test]
fn grid_lines_lie_at_their_coordinates_and_have_labels() {
    let world = World::flat();
    for view in VIEWS {
        let options = format!("{view} --scale 8 --box -13,-64,-7 20,-61,25");
        let (plain, plain_reply) = Png::with_reply(&world, &options);
        let (png, reply) = Png::with_reply(&world, &format!("{options} --grid"));
        let spacing = reply["grid"].as_f64().unwrap();
        assert!([8.0, 16.0].contains(&spacing) && plain_reply.get("grid").is_none(), "{reply}");
        let is_line = |x: f64, z: f64| {
            let [[a, b], [c, d]] = [&reply, &plain_reply].map(|it| pixel_of(it, [x, -60.0, z]));
            png.brightness(a, b) > plain.brightness(c, d) + 60
        };
        let lines =
            [is_line(0.0, 4.5), is_line(spacing, 4.5), is_line(4.5, 0.0), is_line(4.5, spacing)];
        assert_eq!(
            (lines, is_line(4.5, 4.5), is_line(1.0, 4.5)),
            ([true; 4], false, false),
            "{view}"
        );
        let text = png.bytes.as_chunks::<4>().0.iter().filter(|&&pixel| pixel == [255; 4]);
        assert!(text.count() > 100, "{view}");
    }
}

#[test]
fn a_dry_run_is_previewed_within_the_selection() {
    let (world, folder) = (World::flat(), TempDir::new().unwrap());
    let before = files(world.path());
    let script = [
        "--dry-run",
        "pos1 0,0,0",
        "pos2 3,0,1",
        "set blue_wool",
        "pos1 -2,0,0",
        "render a --scale 1",
    ];
    Run::of(world.command("edit", &script).current_dir(&folder)).ok();
    let map = Png::open(&folder.path().join("a.png"));
    assert_eq!((map.size, map.hue(1, 0), map.hue(2, 0)), ([6, 2], ' ', 'b'));
    assert!(files(world.path()) == before);
}

#[test]
fn a_far_chunk_scales_the_picture_down_and_a_damaged_one_is_named() {
    let world = World::flat();
    let mut overworld = world.overworld();
    let Some(Value::Compound(mut chunk)) = overworld.chunk([0, 0]) else { panic!() };
    chunk.insert("xPos".into(), nbt!(1_000_000));
    overworld.write(Layer::Terrain, [1_000_000, 0], &Value::Compound(chunk));
    let map = Png::of(&world, "");
    assert_eq!(map.size, [3908, 2]);
    assert_eq!([0, 2000, 3907].map(|x| map.hue(x, 1)), ['g', ' ', 'g']);
    let (gridded, reply) = Png::with_reply(&world, "--grid");
    assert_eq!((gridded.size, &reply["corner"]), (map.size, &json!([-4096, -4096])));

    overworld.write(Layer::Terrain, [0, 0], &nbt!({"DataVersion": 4671}));
    let file = world.path().join("map.png");
    let run =
        world.run("render", &["--box", "0,-64,0", "20,0,0", "-o", file.to_str().unwrap()]).ok();
    assert!(run.stderr.contains("damaged"), "{run:?}");
}

#[test]
fn the_nether_is_drawn_beneath_its_roof() {
    let Some(world) = World::real("26.2-fabric") else { return };
    let map = Png::of(&world, "--dimension nether --scale 1");
    let pixels = map.bytes.as_chunks::<4>().0;
    let lava = pixels.iter().filter(|pixel| pixel[0] > 200 && pixel[2] < 50).count();
    assert!(lava * 10 > pixels.len());
}

#[test]
fn bad_requests_say_why_and_write_nothing() {
    let world = World::flat();
    let before = files(world.path());
    for (options, code, cause) in [
        ("-o level.dat", 2, "end it with .png"),
        ("-o a.png --view side", 2, "top or iso"),
        ("-o a.png --angle 45", 2, "se, sw, nw or ne"),
        ("-o a.png --angle sw --view top", 1, "north at the top"),
        ("-o a.png --scale 0", 2, "1..=64"),
        ("-o a.png --box 0,0 1,1,1", 2, "x,y,z"),
        ("-o a.png --box 900,0,0 901,0,0", 1, "nothing to draw"),
        ("-o a.png --box 0,900,0 1,901,0", 1, "nothing to draw"),
        ("-o a.png --dimension mod:moon", 1, "mod:moon"),
        ("-o missing/a.png", 1, "cannot write"),
    ] {
        let options: Vec<_> = options.split(' ').collect();
        Run::of(world.command("render", &options).current_dir(world.path())).fails(code, &[cause]);
    }
    assert!(files(world.path()) == before);
}
