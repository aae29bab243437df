//! Which chunks get which sites, by `populate` and by the generator.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use chunkwright_chunk::Record;
use chunkwright_edit::{Editor, HistoryConfig, Job};
use chunkwright_fs::Disk;
use chunkwright_geom::{BlockPos, Bounds, ChunkPos, Seed};
use chunkwright_nbt::compound;
use chunkwright_terrain::sites::{SiteList, Source, populate};
use chunkwright_terrain::{Landscape, Terrain};
use chunkwright_testkit::TempDir;
use chunkwright_world::{
    Access, ChunkCache, DimensionId, Notes, Progress, Spill, Spool, View, World,
};

use crate::landscapes::make;
use crate::scene::{area, name, steps_to_log};

type Sites = BTreeSet<(String, BlockPos)>;

/// Sites that cross chunk borders, and often overlap.
const CROWDED: &str = "hall.txt 3 Land\ndot.txt 4 All\nhall.txt 9 Ocean";

fn give_list(world: &Path, list: &str) {
    let folder = world.join("chunkwright/sites");
    let row = "B(41,0) ".repeat(27);
    let hall =
        format!("\nG:2\n{}{row}C({{264,1}}) T(54,0) E(Pi,)", format!("{row}B(85,0)\n").repeat(20));
    fs::create_dir_all(&folder).unwrap();
    for (name, text) in [("dot.txt", "\nG:1\nB(57,0)"), ("hall.txt", &hall), (SiteList::FILE, list)]
    {
        fs::write(folder.join(name), text).unwrap();
    }
}

fn dry_run(folder: &TempDir) -> Editor {
    Editor::open(World::open(folder, Access::Read).unwrap(), &HistoryConfig::default()).unwrap()
}

/// Populates the columns from `west` to `east`.
fn scatter(editor: &Editor, west: i32, east: i32, threads: usize) -> Sites {
    scatter_with_skirts(editor, [west, east], threads, 0)
}

fn scatter_with_skirts(
    editor: &Editor,
    [west, east]: [i32; 2],
    threads: usize,
    skirt: u16,
) -> Sites {
    let (world, folder) = (editor.world(), SiteList::folder(editor.world()));
    let source = Source::read(&folder.join(SiteList::FILE)).unwrap();
    let list = SiteList::parse(&source, &Disk::list(&folder).unwrap(), world.version()).unwrap();
    let (dimension, progress) = (&DimensionId::overworld(), &Progress::default());
    let job =
        Job { builder: "a", command: "", dimension, seed: Seed::new(threads as u64), progress };
    let (selection, mut built) = (area([west, 0, -9999], [east, 0, 9999]).into(), Vec::new());
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
    let run = || {
        editor.edit(&job, |edit| {
            populate(edit, &list, &selection, false, skirt).map(|it| built = it.built)
        })
    };
    pool.install(run).unwrap();
    built.into_iter().collect()
}

#[track_caller]
fn assert_alike(a: &World, b: &World, chunks: impl Iterator<Item = ChunkPos>) {
    let [a, b] = [a, b].map(|world| ChunkCache::new(world, &DimensionId::overworld()).unwrap());
    for pos in chunks {
        let [ours, theirs] = [&a, &b].map(|it| it.chunk(pos).unwrap().unwrap());
        assert_eq!(ours.differences(&theirs).unwrap().count(), 0, "{pos}");
        assert_eq!(a.entities(pos).unwrap(), b.entities(pos).unwrap(), "{pos}");
    }
}

fn square(radius: i32) -> Bounds {
    area([-16 * radius, 0, -16 * radius], [16 * radius - 1, 0, 16 * radius - 1])
}

/// Generates and stores chunks one by one, as a server does.
fn grow(world: &World, chunks: impl Iterator<Item = ChunkPos>) {
    let (land, spool) = (Landscape::of(world).unwrap().unwrap(), Spool::new(Spill::Temporary));
    for pos in chunks {
        let records = land.chunk(world, pos).unwrap().into_iter();
        world.store().put(records.map(|(key, record)| (key, Some(spool.put(&record).unwrap()))));
    }
}

#[test]
fn over_10_000_chunks_a_rarity_of_n_gives_one_site_in_n() {
    let (_, folder) = make(Terrain::Flat, 50, 7);
    for rarity in [20, 100] {
        give_list(folder.path(), &format!("dot.txt {rarity} Plains\nhall.txt 200 Desert"));
        let editor = dry_run(&folder);
        let (sites, chance) = (scatter(&editor, -800, 799, 4), 1.0 / f64::from(rarity));
        let deviation = (10_000.0 * chance * (1.0 - chance)).sqrt();
        assert!(
            (sites.len() as f64 - 10_000.0 * chance).abs() < 3.0 * deviation,
            "{}",
            sites.len()
        );
        assert!(
            sites
                .iter()
                .all(|(name, pos)| name == "dot.txt"
                    && (pos.x & 15, pos.y, pos.z & 15) == (8, -60, 8))
        );
        assert_eq!(scatter(&editor, -800, 799, 4), Sites::new());

        let halves = dry_run(&folder);
        assert_eq!(&scatter(&halves, 0, 799, 1) | &scatter(&halves, -800, -1, 1), sites);
    }
}

#[test]
fn crowded_sites_are_the_same_in_any_order_and_never_overlap() {
    for (terrain, seed) in [(Terrain::Hills, 39), (Terrain::Flat, 1), (Terrain::Flat, 2)] {
        let (_, folder) = make(terrain, 5, seed);
        give_list(folder.path(), CROWDED);
        let whole = dry_run(&folder);
        let sites = scatter(&whole, -80, 79, 3);
        let side = |name: &str| if name == "dot.txt" { (0, 0) } else { (28, 20) };
        let areas = sites
            .iter()
            .map(|(name, at)| area([at.x, 0, at.z], [at.x + side(name).0, 0, at.z + side(name).1]));
        let areas = Vec::from_iter(areas);
        assert!(areas.iter().filter(|it| it.volume() > 1).count() > 3, "{sites:?}");
        for a in &areas {
            assert!(square(5).encloses(*a));
            assert_eq!(areas.iter().filter(|b| b.intersection(*a).is_some()).count(), 1);
        }
        for order in [[-80, -48, -16, 16, 48], [48, -16, 16, -80, -48]] {
            let parts = dry_run(&folder);
            let found = order.iter().flat_map(|&west| scatter(&parts, west, west + 31, 1));
            assert_eq!(Sites::from_iter(found), sites);
            assert_alike(whole.world(), parts.world(), square(5).chunks());
            assert_eq!(scatter(&parts, -80, 79, 1), Sites::new());
        }
    }
}

#[test]
fn sites_with_skirts_are_the_same_in_any_order_and_the_ground_rises_to_them() {
    let (_, folder) = make(Terrain::Flat, 5, 1);
    give_list(folder.path(), "hall.txt 5 Land");
    let (whole, parts) = (dry_run(&folder), dry_run(&folder));
    let sites = scatter_with_skirts(&whole, [-80, 79], 3, 6);
    let order = [48, -16, 16, -80, -48].into_iter();
    let found = order.flat_map(|west| scatter_with_skirts(&parts, [west, west + 31], 1, 6));
    assert_eq!(Sites::from_iter(found), sites);
    assert_alike(whole.world(), parts.world(), square(5).chunks());

    assert!(sites.len() > 1, "{sites:?}");
    let chunks = ChunkCache::new(whole.world(), &DimensionId::overworld()).unwrap();
    for (_, first) in sites {
        let names = [0, -1, -6].map(|dx| name(&chunks.view(), first.offset(dx, dx.signum(), 5)));
        assert_eq!(names, ["gold_block", "grass_block", "air"], "{first}");
    }
}

#[test]
fn a_later_run_adds_only_what_new_chunks_and_new_entries_bring() {
    let ((_, small), (_, large)) = (make(Terrain::Flat, 3, 5), make(Terrain::Flat, 6, 5));
    give_list(large.path(), CROWDED);
    let (explored, land) = (dry_run(&small), dry_run(&large));
    give_list(small.path(), CROWDED);
    let first = scatter(&explored, -999, 999, 1);
    give_list(small.path(), "");
    grow(
        explored.world(),
        square(6).chunks().filter(|it| !square(3).contains(it.section(0).origin())),
    );
    give_list(small.path(), CROWDED);
    let second = scatter(&explored, -999, 999, 1);
    assert!(!first.is_empty() && first.is_disjoint(&second));
    assert_eq!(&first | &second, scatter(&land, -999, 999, 1));

    give_list(small.path(), &format!("dot.txt 2 Plains\n{CROWDED}"));
    let third = scatter(&explored, -999, 999, 1);
    assert!(!third.is_empty() && third.iter().all(|(name, _)| name == "dot.txt"));
}

#[test]
fn new_chunks_come_with_whole_sites_in_any_order() {
    for (terrain, radius) in [(Terrain::Flat, 5), (Terrain::Hills, 3)] {
        let (_, folder) = make(terrain, 1, 39);
        give_list(folder.path(), CROWDED);
        let mut chunks = Vec::from_iter(square(radius).chunks());
        chunks.retain(|it| !square(1).contains(it.section(0).origin()));
        let (a, b) = (dry_run(&folder), dry_run(&folder));
        grow(a.world(), chunks.iter().copied());
        chunks.sort_by_key(|&it| Seed::new(1).at_chunk(it));
        grow(b.world(), chunks.iter().copied());
        assert_alike(a.world(), b.world(), square(radius).chunks());
        if terrain == Terrain::Hills {
            continue;
        }

        // Each hall is whole as far as there are chunks, so none reaches into the old ones.
        let cache = ChunkCache::new(a.world(), &DimensionId::overworld()).unwrap();
        let is_gold = |pos| {
            cache.view().block(pos).unwrap().map(|it| it.kind().name() == "minecraft:gold_block")
        };
        let mut halls = 0;
        for corner in chunks.iter().map(|it| it.section(0).origin().offset(8, -59, 8)) {
            let starts = [(0, 0, true), (-1, 0, false), (0, -1, false)];
            if starts.iter().all(|&(x, z, gold)| is_gold(corner.offset(x, 0, z)) == Some(gold)) {
                let mut floor = Bounds::new(corner, corner.offset(26, 0, 20)).positions();
                assert!(floor.all(|pos| is_gold(pos) != Some(false)), "{corner}");
                let (chest, pig) = (corner.offset(27, 0, 20), corner.offset(28, 0, 20));
                if let Some(chunk) = cache.chunk(chest.chunk()).unwrap() {
                    assert_eq!(chunk.block_entities()[&chest].list("Items").unwrap().len(), 1);
                    assert_eq!(cache.entities(pig.chunk()).unwrap().len(), 1);
                    halls += 1;
                }
            }
        }
        assert!(halls > 3, "{halls}");
        let added = scatter(&a, -999, 999, 1);
        let near_old = |pos: &BlockPos| square(1).grown(29).contains(BlockPos { y: 0, ..*pos });
        assert!(added.iter().all(|(_, pos)| near_old(pos)), "{added:?}");
    }
}

#[test]
fn version_1_of_the_notes_is_read_and_a_newer_one_refused() {
    let (_, folder) = make(Terrain::Flat, 2, 3);
    give_list(folder.path(), CROWDED);
    let sample = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/samples/notes-1");
    let notes = folder.path().join("chunkwright/notes/minecraft/overworld");
    assert!(!scatter(&dry_run(&folder), -32, 31, 1).is_empty());
    fs::create_dir_all(&notes).unwrap();
    for file in Disk::list(&sample).unwrap() {
        fs::copy(&file, notes.join(file.file_name().unwrap())).unwrap();
    }
    assert_eq!(scatter(&dry_run(&folder), -32, 31, 1), Sites::new());

    let newer = Record::deflate(&compound! { "version" => 2 }.to_bytes());
    assert!(Notes::open(Some(&newer)).unwrap_err().to_string().contains("newer"));
}

#[test]
fn sites_fell_whole_trees_in_stored_chunks_and_in_new_ones() {
    let ((_, stored), (_, grown)) = (make(Terrain::Hills, 4, 39), make(Terrain::Hills, 1, 39));
    let [bare, populated] = [&stored; 2].map(dry_run);
    let floor = format!("\nG:1\n{}", format!("{}\n", "B(41,0) ".repeat(7)).repeat(7));
    for folder in [&stored, &grown] {
        give_list(folder.path(), "floor.txt 2 Land");
        fs::write(folder.path().join("chunkwright/sites/floor.txt"), &floor).unwrap();
    }
    scatter(&populated, -64, 63, 2);
    let grown = dry_run(&grown);
    grow(grown.world(), square(4).chunks());

    let logs = [&bare, &populated, &grown].map(|editor| {
        let chunks = ChunkCache::new(editor.world(), &DimensionId::overworld()).unwrap();
        let (view, mut logs) = (chunks.view(), 0);
        for pos in area([-56, 60, -56], [55, 110, 55]).positions() {
            let below = || name(&view, pos.offset(0, -1, 0));
            match name(&view, pos) {
                log if log.ends_with("_log") => {
                    logs += 1;
                    assert!(!matches!(below(), "air" | "gold_block"), "a log floats at {pos}");
                }
                leaf if leaf.ends_with("_leaves") => {
                    let stated = view.block(pos).unwrap().unwrap().get("distance").unwrap();
                    assert_eq!(steps_to_log(&view, pos), stated.parse().ok(), "a leaf at {pos}");
                    assert_ne!(below(), "gold_block", "{pos}");
                }
                _ => {}
            }
        }
        logs
    });
    assert!(logs[1] < logs[0] && logs[2] < logs[0] && logs[1] > logs[0] / 2, "{logs:?}");
}
