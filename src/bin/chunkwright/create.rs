//! `chunkwright new` and `chunkwright demo`.

use std::fs;
use std::path::Path;

use chunkwright_builder::counted;
use chunkwright_builder::{Name, Session};
use chunkwright_geom::Seed;
use chunkwright_render::{Subject, View};
use chunkwright_terrain::NewWorld;
use chunkwright_world::{Access, DimensionId, World};

use crate::cli::{NewOptions, Terrain};
use crate::monitor;
use crate::output::{Failure, Output};
use crate::runner::{Runner, lines_of};

const DEMO_SCRIPT: &str = concat!(
    include_str!("../../../examples/demo.txt"),
    "\n",
    include_str!("../../../examples/scatter.txt")
);
const DEMO_SITES: [(&str, &str); 5] = [
    ("boat.txt", include_str!("../../../examples/sites/boat.txt")),
    ("camp.txt", include_str!("../../../examples/sites/camp.txt")),
    ("structList.txt", include_str!("../../../examples/sites/structList.txt")),
    ("tower.txt", include_str!("../../../examples/sites/tower.txt")),
    ("well.txt", include_str!("../../../examples/sites/well.txt")),
];
const DEMO_ARENAS: &str = include_str!("../../../examples/arenas.conf");
/// The script's positions are chosen for this land.
const DEMO_WORLD: NewWorld = NewWorld { radius: 4, seed: Seed::new(39), ..NewWorld::DEFAULT };

pub(crate) fn new(options: &NewOptions, output: &mut Output) -> Result<(), Failure> {
    let NewOptions { ref world, terrain, radius, seed, game_version: version } = *options;
    let terrain = match terrain {
        Terrain::Hills => chunkwright_terrain::Terrain::Hills,
        Terrain::Flat => chunkwright_terrain::Terrain::Flat,
        Terrain::Void => chunkwright_terrain::Terrain::Void,
    };
    create(
        NewWorld { terrain, radius, seed: seed.unwrap_or_else(Seed::random), version },
        world,
        output,
    )
}

fn create(plan: NewWorld, path: &Path, output: &mut Output) -> Result<(), Failure> {
    let world = monitor::watch(|progress| plan.create(path, progress))?;
    let chunks = counted((2 * u64::from(plan.radius)).pow(2), "chunk");
    output.line(&format!("Made {}: a {} world of {chunks}.", path.display(), world.version()));
    Ok(())
}

pub(crate) fn demo(dir: &Path, output: &mut Output) -> Result<(), Failure> {
    // The script marks the world as the demo's. Such a world is built on again and not replaced,
    // since someone may have played in it.
    let (own_folder, plan) = (dir.join("chunkwright"), DEMO_WORLD);
    let script = own_folder.join("demo.txt");
    if !script.is_file() {
        create(plan, dir, output)?;
        let sites = own_folder.join("sites");
        let save = |(name, text)| fs::write(sites.join(name), text);
        fs::create_dir_all(&sites)
            .and_then(|()| DEMO_SITES.into_iter().try_for_each(save))
            .and_then(|()| fs::write(own_folder.join("arenas.conf"), DEMO_ARENAS))
            .and_then(|()| fs::write(&script, DEMO_SCRIPT))
            .map_err(|error| {
                Failure::new(format!("cannot write {}: {error}", own_folder.display()))
            })?;
    }
    let editor = chunkwright::config::open(dir, Access::Write)?;
    let session =
        Session::new(Name::console(), editor.world(), DimensionId::overworld(), plan.seed)?;
    let (before, after) = (dir.join("before.png"), dir.join("after.png"));
    if !before.exists() {
        draw(editor.world(), &before)?;
    }
    let mut runner = Runner { editor, session };
    let edits = runner.run(&lines_of("examples/demo.txt", DEMO_SCRIPT), output)?;
    draw(runner.editor.world(), &after)?;

    let program = std::env::args_os().next().unwrap_or("chunkwright".into());
    let (program, world) = (quoted(program.as_ref()), quoted(dir));
    output.line(&format!(
        "\nBuilt a tower, two houses and some sites in the hills, in {}. The script is in {}.\n\n\
         Look at it:  {} and {}\n\
         Undo it:     {program} edit {world} \"//undo {edits}\"\n\
         Build on:    {program} edit {world}\n\
         Parkour:     {program} serve {world}, join localhost in the game, and type /parkour\n\
         Play in it:  copy {world} into the game's saves folder, and open it with {} or later",
        counted(edits as u64, "edit"),
        script.display(),
        before.display(),
        after.display(),
        plan.version,
    ));
    Ok(())
}

fn draw(world: &World, path: &Path) -> Result<(), Failure> {
    let subject = Subject { world, dimension: &DimensionId::overworld(), area: None };
    let picture = monitor::watch(|progress| subject.draw(View::Iso, Some(4), progress))?;
    Ok(picture.save(&path.to_string_lossy().parse()?)?)
}

/// Double quotes keep a path with spaces together in every shell.
fn quoted(path: &Path) -> String {
    let text = path.display().to_string();
    if text.contains(' ') { format!("\"{text}\"") } else { text }
}
