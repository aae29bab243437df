//! What is timed.

use std::path::Path;

/// One run of `chunkwright` on a square world whose lowest chunk is 0,0.
#[derive(Clone, Debug)]
pub(crate) struct Job {
    pub(crate) name: &'static str,
    /// The world's side, in chunks.
    pub(crate) side: i32,
    /// The side of the square of chunks that the floor recompresses.
    pub(crate) floor_side: i32,
    /// A script that is run beforehand, untimed.
    pub(crate) setup: String,
    /// A script that is the floor in place of recompressing. It runs without that setup.
    pub(crate) own_floor: Option<String>,
    pub(crate) work: Work,
    /// The same job for the fastanvil peer, with the lowest and highest y.
    pub(crate) peer: Option<(&'static str, i32, i32)>,
    /// The most that it should take, as a multiple of the floor.
    pub(crate) goal: Option<f64>,
}

#[derive(Clone, Debug)]
pub(crate) enum Work {
    /// `edit`, with this script.
    Script(String),
    /// `render`, with this `--view`.
    Picture(&'static str),
}

pub(crate) fn all(corpus: &Path) -> Vec<Job> {
    let replace = |side| over(side, -64, 319, "replace stone andesite");
    let schematic = corpus.join("schematics/sponge2/large_schematic.schem");
    // Its origin lies 99, 228 and 19 blocks from its corner, so it fills 16 by 16 chunks.
    let load = format!("schem load \"{}\"\nat 99,228,19 paste\n", schematic.display());
    // A name that is no path lies in the world's own folder, which each run starts without.
    let save = |extension| format!("schem save a.{extension}");
    let structure = over(20, 0, 127, &format!("at 0,0,0 copy\n{}", save("nbt")));
    let load_structure = "schem load a.nbt\nat 0,5,0 paste\n".to_owned();
    let in_zones = over(64, 0, 127, "zone bypass off\nset stone");
    vec![
        Job { peer: Some(("fill", 0, 127)), ..job("fill", 64, over(64, 0, 127, "set stone"), 0.8) },
        Job { peer: Some(("replace", -64, 319)), ..job("replace", 64, replace(64), 1.1) },
        Job {
            peer: Some(("mix", 0, 127)),
            ..job("mix", 64, over(64, 0, 127, "set stone,andesite,cobblestone,gravel,tuff"), 1.4)
        },
        Job { setup: replace(64), ..job("undo", 64, "undo".into(), 0.3) },
        job("schematic", 16, load, 4.0),
        job("copy and paste", 64, over(64, -64, 319, "copy\nat ~3,~1,~5 paste"), 2.2),
        job("move", 64, over(64, 0, 127, "move 5 up"), 2.2),
        job("save schematic", 64, over(64, 0, 127, &format!("copy -b\n{}", save("schem"))), 2.5),
        job("fences", 64, over(64, 0, 127, "replace stone oak_fence"), 3.0),
        job("deform", 64, over(64, 0, 127, "deform y-=0.1*sin(x*5)"), 4.0),
        job("clearance", 64, "at 5,60,5 clearance 506 20 506\n".into(), 2.0),
        unrated("settle", 64, format!("{HOUSE}at 5,60,5 paste --settle --mode under_air\n")),
        unrated("save structure", 20, structure.clone()),
        Job { setup: structure, ..unrated("load structure", 20, load_structure) },
        unrated("turned paste", 64, over(64, 0, 127, TURNED)),
        unrated("thick shell", 16, "at 128,64,128 ellipsoid 300\nset stone --padding 64\n".into()),
        Job { work: Work::Picture("top"), ..job("top view", 64, String::new(), 1.0) },
        Job { work: Work::Picture("iso"), ..unrated("isometric view", 64, String::new()) },
        Job { floor_side: 1, ..unrated("one block", 64, single_blocks(1)) },
        job("10,000 single blocks", 96, single_blocks(10_000), 13.0),
        job("populate", 64, format!("site populate \"{SITES}\" --all\n"), 1.5),
        unrated("ten times the chunks", 203, replace(203)),
        round("sphere", format!("{SPHERE}set stone\n"), 2.0),
        round("oblique frustum", format!("{FRUSTUM}set stone\n"), 2.0),
        round("shell", format!("{SPHERE}set stone --padding 3\n"), 3.0),
        Job {
            setup: plots(),
            own_floor: Some(in_zones.clone()),
            ..job("1,000 zones", 64, in_zones, 1.2)
        },
        masked("masks: slope", "#angle[30d][90d] andesite"),
        masked("masks: faces", "\"stone ~[air][2][6]\" andesite"),
        masked("masks: near", "\"stone #near[water][8]\" andesite"),
        masked("masks: below", "\"stone #below[grass_block][16]\" andesite"),
        masked("masks: noise", "\"stone #simplex[8][0][50]\" andesite"),
        masked("masks: perlin list", "stone #perlin[8][andesite,tuff,cobblestone]"),
        masked("masks: voronoi list", "stone #voronoi[8][andesite,tuff,cobblestone]"),
        masked("masks: condition", "stone #mask[#angle[30d][90d]][andesite][tuff]"),
    ]
}

fn job(name: &'static str, side: i32, script: String, goal: f64) -> Job {
    Job { goal: Some(goal), ..unrated(name, side, script) }
}

/// A job without a goal.
fn unrated(name: &'static str, side: i32, script: String) -> Job {
    Job {
        name,
        side,
        floor_side: side,
        setup: String::new(),
        own_floor: None,
        work: Work::Script(script),
        peer: None,
        goal: None,
    }
}

/// A `//replace` with these arguments, whose floor is a plain one of the same chunks.
fn masked(name: &'static str, arguments: &str) -> Job {
    let replace = |arguments: &str| over(64, -64, 319, &format!("replace {arguments}"));
    Job { own_floor: Some(replace("stone andesite")), ..job(name, 64, replace(arguments), 3.0) }
}

/// A script of one-block edits, each in another of 96x96 chunks until those run out.
fn single_blocks(count: i32) -> String {
    let edit = |n: i32| {
        let at = format!("{},{},{}", n % 96 * 16 + 5, 200 + n / (96 * 96), n / 96 % 96 * 16 + 9);
        format!("pos1 {at}\npos2 {at}\nset glass\n")
    };
    (0..count).map(edit).collect()
}

/// A script that tiles 64x64 chunks with 1,000 zones, whose edges run through most of them.
fn plots() -> String {
    let plot = |n: i32| {
        let (x, z) = (n % 40 * 26, n / 40 * 41);
        let corners = format!("pos1 {x},-64,{z}\npos2 {},319,{}", x + 25, z + 40);
        format!("{corners}\nzone add plot{n}\nzone grant plot{n} console\n")
    };
    (0..1000).map(plot).collect()
}

/// One entry of rarity 20, whose site crosses chunk borders and gets a foundation.
pub(crate) const SITES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/sites/structList.txt");

/// Copies a building that is 506 wide and 20 high.
const HOUSE: &str = "pos1 0,0,0\npos2 505,19,505\nat 0,0,0 copy\n";

/// Pastes the selection, turned about its middle.
const TURNED: &str = "at 512,0,512 copy\nrotate 135\nat 512,0,512 paste";

/// It touches 320 chunks.
const SPHERE: &str = "at 256,100,258 ellipsoid 150\n";

/// It touches 328 chunks.
const FRUSTUM: &str = "baseCenter 200,-40,200\ntopCenter 350,250,300\nradiusY 330,-40,200\n\
                       cylinder radius top 70\n";

/// A job on one of those shapes, whose floor is 324 chunks.
fn round(name: &'static str, script: String, goal: f64) -> Job {
    Job { floor_side: 18, ..job(name, 32, script, goal) }
}

/// A script that runs `command` on these layers of the whole world.
fn over(side: i32, min_y: i32, max_y: i32, command: &str) -> String {
    let last = side * 16 - 1;
    format!("pos1 0,{min_y},0\npos2 {last},{max_y},{last}\n{command}\n")
}
