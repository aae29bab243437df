//! Every command that can work long stops when it is cancelled. Work is measured in chunks read.

use std::path::Path;
use std::sync::Arc;
use std::thread::{self, ThreadId};

use chunkwright::__program::commands::registry;
use chunkwright_blocks::DataVersion;
use chunkwright_builder::{CommandError, ErrorKind, Name, Reply, Session, error_kind};
use chunkwright_chunk::{Layer, Record};
use chunkwright_edit::{Editor, HistoryConfig};
use chunkwright_geom::Seed;
use chunkwright_terrain::{NewWorld, Terrain};
use chunkwright_testkit::TempDir;
use chunkwright_world::{Access, DimensionId, Error, Key, Overlay, Progress, World};
use parking_lot::Mutex;

/// One chunk's work may read its neighbours, and the world has 64 chunks.
const MOST_LATE_READS: usize = 12;

/// Selects two layers of the whole world.
const SETUP: &str = "//tp 0,-60,0; //pos -64,-61,-64 63,-60,63";

/// The commands whose work grows with their arguments. Each is the last line of its script.
const LONG: &[&str] = &[
    "//ellipsoid 30; //size",
    "//mould filter rock default --only dirt,grass_block",
    "//mould filter all default",
    "//mould union all default",
    "//mould flood soil 0,-62,0",
    "//trim",
    "//set stone",
    "//replace stone",
    "//swap oak spruce",
    "//swap stone tuff",
    "//heightmap save land; //image land",
    "//update",
    "//count stone",
    "//distr",
    "//copy; //distr -c",
    "//walls stone",
    "//faces stone",
    "//line stone 2",
    "//convex -60,-60,-60 60,-60,0 -60,-60,60; //curve stone 2",
    "//snowsmooth",
    "//generatebiome desert x > 0",
    "//revolve 2",
    "//overlay stone",
    "//hollow",
    "//naturalize",
    "//smooth",
    "//sphere stone 60,1,60",
    "//hsphere stone 60,1,60",
    "//cyl stone 60",
    "//hcyl stone 60",
    "//cone stone 60",
    "//pyramid stone 50",
    "//hpyramid stone 50",
    "//generate stone x > 0",
    "//deform y -= 1",
    "/brush height 50; //stroke -10,-61,0 10,-61,0",
    "/brush layer 50 sand stone; //stroke 0,-61,0",
    "/brush blendball 40; //stroke 0,-61,0",
    "/brush paint cyl 50 20 item poppy; //stroke 0,-61,0",
    "/tool floodfill sand 60; //stroke 0,-61,0",
    "//setbiome desert",
    "//replacebiome $plains desert",
    "/biomeinfo",
    "//copy",
    "//cut",
    "//move",
    "//copy; //at ~,~5,~ //paste",
    "//copy; //paste",
    "//copy; //paste --settle --tolerance max",
    "//move 1 up",
    "//stack 1 up",
    "//copy; /schematic save land",
    "//copy; /schematic save land; /schematic load land",
    "//fill water 60",
    "//fillr water 60",
    "//cyl water 60; //drain 60",
    "//cyl water 2; /fixwater 60",
    "//cyl lava 2; /fixlava 60",
    "/removeabove 64 1",
    "/removebelow 64 2",
    "/removenear dirt 64",
    "/replacenear 64 dirt stone",
    "/extinguish 64",
    "/snow 60",
    "/thaw 60",
    "/green 60",
    "//find block dirt",
    "//find item diamond",
    "//find entity",
    "//find text shop",
    "//find builds",
    "//entities",
    "/summon cow; /remove cow",
    "/summon zombie; /butcher -1",
    "//chunks select InhabitedTime = 0",
    "//chunks add Empty",
    "//chunks remove Empty",
    "//chunks count Damaged",
    "//chunks show",
    "//chunks grow 1",
    "//chunks invert",
    "//chunks save land",
    "//chunks save land; //chunks load land",
    "//chunks list --sort size",
    "/listchunks",
    "/chunkinfo",
    "//chunks prune --margin 0",
    "//chunks delete",
    "/delchunks",
    "//chunks set InhabitedTime 1h",
    "//chunks blend",
    "//chunks delete; //chunks generate",
    "//set stone; //regen",
    "/summon cow; /data get entity cow",
    "/summon cow; /data merge entity cow {Silent:1b}",
    "/summon cow; /data modify entity cow Silent set value 1b",
    "/summon cow; /data merge entity cow {a:1}; /data remove entity cow a",
    "/check",
    "/repair",
    "//fixlighting",
    "//render view.png",
    "//render view.png --view iso",
    "/backup",
    "/backup; //set stone; //diff",
    "/backup; //set stone; //restore",
    "/backup; //chunks import latest --offset 1,0 --overwrite",
    "/backup; //chunks source latest",
    "//chunks export land",
    "/export land --prune",
    "//foundation",
    "//clearance",
    "//path gravel 40 -60,-60,-60 60,-60,60",
    "//path water 20 -60,-60,-60 60,-60,60 --ground --carve 2",
    "//erode lift",
    "//blob stone 60,4,60",
    "//fall",
    "//pos -30,-61,-30 30,-55,30; //set stone; //blendedge 30",
    "//heightmap save land",
    "//heightmap save land; //heightmap load land",
    "//site export land",
    "//site export land; //tp -64,-60,-64; //site build land",
    "//site check post",
    "//site check structList",
    "//site populate --all",
    "//site datapack",
    "//forest",
    "/forestgen 60",
    "//flora 50 -m grass_block",
    "/pumpkins 60",
    "/arena create sky; //outset 20; /arena set sky box; /arena set sky start here; \
     /arena set sky heading south; /arena course sky --seed 7",
    "//set stone; //undo",
    "//set stone; //undo; //redo",
    "//ellipsoid 30; //zone add dome",
    "//ellipsoid 30; //zone add dome; //zone show dome -s",
    "//zone add plot; //zone bypass off; //set stone; //leftovers select",
    "//zone add plot; //zone bypass off; //set stone; //zone bypass on; //leftovers apply",
    "/fill -64 -61 -64 63 -60 63 stone",
    "//set stone; /co lookup i:sand",
    "//set stone; /co near r:60 i:sand",
    "//set stone; /co rollback t:1h r:#we",
    "//set stone; /co rollback t:1h r:#we; /co restore t:1h r:#we",
    "//set stone; /co rollback t:1h r:#we #preview; /co apply",
    "//set stone; /co rollback t:1h r:#we; /co undo",
    "//plots create 41",
    "//plots create 60; /plot auto; //cyl stone 60; /plot clear",
    "//plots create 60; /plot auto; //cyl stone 60; /plot delete",
    "//plots create 200; /plot auto",
    "//plots create 200; //tp 9,-60,9; /plot claim",
    "//sandbox set stone",
    "//sandbox set stone; //sandbox commit",
];

/// The commands whose work is small whatever their arguments are. A name that several commands
/// share stands once for each.
const QUICK: &str = "//sel, //sel world, //sel list, //sel use, //sel copy, //desel, //pos1, \
    //pos2, //baseCenter, //topCenter, //topCenterX, //topCenterY, //topCenterZ, //radius, \
    //radiusX, //radiusY, //radiusZ, //radius2, //freeRadius, //freeRadius2, //topRadius, \
    //topRadiusX, //topRadiusY, //topRadiusZ, //topRadius2, //center, //center, //rx, //ry, //rz, \
    //pos, //hpos1, //hpos2, //chunk, //cuboid shoot, //cuboid grow, //cylinder, \
    //cylinder frustum, //cylinder cone, //cylinder cylinder, //cylinder pl, //cylinder rot, \
    //polygon, //convex, /placement, /searchitem, //registry, //fast, //perf, //reorder, //timeout, \
    //watchdog, /worldedit version, /worldedit report, /worldedit help, /worldedit reload, \
    /worldedit trace, /worldedit cui, /worldedit tz, \
    //cylinder radius, //ellipsoid, //mould walk, //mould interact, //mould stop, //shift, \
    //expand, //expand vert, //contract, //outset, //inset, //calculate, /biomelist, /gmask, \
    //limit, //rotate, //flip, //clips, //clip save, //clip load, \
    /clearclipboard, /schematic list, /schematic delete, \
    /schematic formats, /summon, //ground, //level, /parkour, /parkour join, /parkour leave, \
    /parkour restart, /parkour difficulty, /parkour theme, /parkour themes, /parkour stats, \
    /parkour top, /arena create, /arena set, /arena enable, /arena disable, /arena list, \
    /snapshot list, /snapshot use, /snapshot sel, /snapshot before, /snapshot after, \
    /arena show, /arena tp, /arena edit, /arena delete, /arena reload, \
    /arena reset, //history, //clearhistory, //zone remove, //zone list, //zone grant, \
    //zone revoke, //zone bypass, //leftovers list, //leftovers drop, //sandbox clear, \
    //sandbox create, //sandbox invite, //sandbox kick, //sandbox breakable, //sandbox delete, \
    //sandbox leave, //sandbox list, //tp, //tp player, /toggleplace, //help, //session start, \
    //sel save, //sel load, //sel saved, //sel delete, \
    //help masks, //help patterns, //help expressions, //help selections, \
    //session close, //session password, //session global, //session reset, //status, //cancel, \
    /reload, //minion create, //minion close, //minion list, //minion tp, //minion grant, \
    //minion revoke, //wand, //wand list, //wand unbind, /toggleeditwand, //drawsel, \
    /brush sphere, /brush cylinder, /brush smooth, /mask, /material, /size, /range, /tool info, \
    /info, /tool repl, /repl, /tool farwand, /farwand, /brush none, /tool none, /none, /up, /ceil, \
    /brush set, /brush splatter, /brush height, /brush flatten, /brush heightmap, /brush raise, \
    /brush lower, /brush deform, /brush gravity, /brush snowsmooth, /brush blendball, /brush morph, \
    /brush erode, /brush dilate, /brush surface, /brush layer, /brush scatter, /brush forest, \
    /brush paint, /brush paint, /brush paint, /brush apply, /brush apply, /brush apply, \
    /brush snow, /brush biome, /brush extinguish, /brush butcher, /tracemask, /tool tree, /tree, \
    /tool deltree, /deltree, /tool stacker, /tool cycler, /cycler, /tool floodfill, /floodfill, \
    /tool lrbuild, /lrbuild, /tool selwand, /selwand, /tool navwand, /navwand, //, \
    /superpickaxe single, /superpickaxe area, /superpickaxe recursive, \
    /ascend, /descend, /thru, /jumpto, /unstuck, /tp, /tp, /tp, /tp, /spawn, /world, /gamemode, \
    /gamerule, /setworldspawn, /difficulty, /defaultgamemode, /worldname, /players list, \
    /players move, /players remove, \
    /setblock, /co inspect, /co purge, /co cancel, //builders, //zone tp, //plots remove, /plot trust, \
    /plot untrust, /plot home, /plot visit, /plot list, /plot info, //sandbox enter, //sandbox exit, \
    //sandbox resume, //sandbox share, //sandbox editable, /parkour list, /back, /sethome, /home, /homes, \
    /delhome, /setwarp, /warp, /warps, /delwarp, /nightvision, /ptime, /give, /give, /msg, \
    /speed, /time, /list, /say, /kick, /save-all, /stop, /tps, /op, /deop, /oplist, /ban, /pardon, \
    /banlist, /whitelist on, /whitelist off, /whitelist add, /whitelist remove, /whitelist list";

/// The long work of these is that of a command in [`LONG`].
const DELEGATING: &str = "//sandbox in, //minion run, /brush clipboard, /brush populateschematic";

#[test]
fn every_command_is_listed_as_long_or_as_quick() {
    let last = |script: &'static str| script.rsplit("; ").next().unwrap();
    let long =
        LONG.iter().map(|it| registry().parse(last(it), DataVersion::NEWEST).unwrap().command());
    let long = Vec::from_iter(long.map(std::ptr::from_ref));
    let mut listed = Vec::from_iter(QUICK.split(", ").chain(DELEGATING.split(", ")));
    for name in registry()
        .commands()
        .filter(|&it| !long.contains(&std::ptr::from_ref(it)))
        .map(|it| it.name())
    {
        let place = listed.iter().position(|&it| it == name);
        listed.remove(place.unwrap_or_else(|| panic!("add `{name}` to LONG or to QUICK")));
    }
    assert!(listed.is_empty(), "these are in LONG too, or are no commands: {listed:?}");
}

#[test]
fn long_commands_stop_soon_after_they_are_cancelled() {
    let folder = flat_world();
    let mut faults = Vec::new();
    for script in LONG {
        let (mut rig, mut lines) = (Rig::new(folder.path()), Vec::from_iter(script.split("; ")));
        let line = lines.pop().unwrap();
        for line in SETUP.split("; ").chain(lines) {
            rig.run(line, &Progress::default()).unwrap();
        }
        // A cancelled command changes nothing, so it can be tried again until it is not cancelled.
        for reads in [0, 1, 4, 16, 40, 80, 160, 320, usize::MAX] {
            let progress = rig.canceller.arm(reads);
            let result = rig.run(line, &progress);
            let late = rig.canceller.0.lock().late_reads;
            if late > MOST_LATE_READS || reads == 0 && result.is_ok() {
                faults.push(format!("{line}: cancelled at read {reads}, it read {late} more"));
            }
            let Err(error) = result else { break };
            assert_eq!(error.message, Error::Cancelled.to_string(), "{line}");
            assert_eq!(error_kind(&error), ErrorKind::Cancelled, "{line}");
            assert!(progress.check().is_err(), "{line}");
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn a_loop_is_cancelled_before_it_reaches_its_limit() {
    let folder = flat_world();
    // The query is the second read, so the command is cancelled inside the expression.
    for (line, reads) in [
        ("//calculate while (1);", 0),
        ("//count =queryAbs(60,0,60,0,0);while(1);", 2),
        ("//generate stone queryAbs(60,0,60,0,0); while (1);", 2),
        ("//deform queryAbs(60,0,60,0,0); while (1);", 2),
    ] {
        let mut rig = Rig::new(folder.path());
        rig.run("//pos 0,0,0 0,0,0", &Progress::default()).unwrap();
        for (reads, kind) in [(reads, ErrorKind::Cancelled), (usize::MAX, ErrorKind::Limit)] {
            let progress = rig.canceller.arm(reads);
            assert_eq!(error_kind(&rig.run(line, &progress).unwrap_err()), kind, "{line}");
        }
    }
}

/// A superflat of 8x8 chunks, with a list of sites.
fn flat_world() -> TempDir {
    let folder = TempDir::new().unwrap();
    let flat = NewWorld { terrain: Terrain::Flat, radius: 4, ..NewWorld::DEFAULT };
    flat.create(folder.path(), &Progress::default()).unwrap();
    let sites = folder.path().join("chunkwright/sites");
    std::fs::create_dir_all(&sites).unwrap();
    std::fs::write(sites.join("structList.txt"), "post.txt 1 all").unwrap();
    std::fs::write(sites.join("post.txt"), "A post\nG:1\nB(stone)").unwrap();
    folder
}

/// A dry run, whose reads pass a [`Canceller`].
struct Rig {
    editor: Editor,
    session: Session,
    canceller: Arc<Canceller>,
}

impl Rig {
    fn new(path: &Path) -> Self {
        let canceller = Arc::new(Canceller::default());
        let world = World::open(path, Access::Read).unwrap().through(vec![canceller.clone()]);
        let session = Session::new(Name::console(), &world, DimensionId::overworld(), Seed::new(1));
        let editor = Editor::open(world, &HistoryConfig::default()).unwrap();
        Self { editor, session: session.unwrap(), canceller }
    }

    fn run(&mut self, line: &str, progress: &Progress) -> Result<Reply, CommandError> {
        self.session.run(
            registry().parse(line, self.editor.world().version())?,
            &self.editor,
            progress,
        )
    }
}

/// Cancels a command at its nth read of a chunk, and counts the later reads of the same thread.
#[derive(Debug, Default)]
struct Canceller(Mutex<Countdown>);

#[derive(Debug, Default)]
struct Countdown {
    reads_left: usize,
    progress: Progress,
    cancelled_on: Option<ThreadId>,
    late_reads: usize,
}

impl Canceller {
    /// A progress that is cancelled at that read, or for 0 at once.
    fn arm(&self, reads_left: usize) -> Progress {
        let mut countdown = self.0.lock();
        *countdown = Countdown { reads_left, ..Countdown::default() };
        countdown.cancel_if_due();
        countdown.progress.clone()
    }
}

impl Countdown {
    fn cancel_if_due(&mut self) {
        if self.reads_left == 0 {
            self.progress.cancel();
            self.cancelled_on = Some(thread::current().id());
        }
    }
}

impl Overlay for Canceller {
    fn cover(&self, key: &Key, record: Option<Record>) -> Result<Option<Record>, Error> {
        let mut countdown = self.0.lock();
        if key.layer == Layer::Terrain && countdown.reads_left > 0 {
            countdown.reads_left -= 1;
            countdown.cancel_if_due();
        } else if key.layer == Layer::Terrain {
            countdown.late_reads +=
                usize::from(countdown.cancelled_on == Some(thread::current().id()));
        }
        Ok(record)
    }
}
